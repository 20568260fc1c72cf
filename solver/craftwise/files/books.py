"""Reads a book's files, of any kind, into one book."""

from collections.abc import Sequence

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.book_sheets import BookSheet, book_layout
from craftwise.files.definitions import Definitions
from craftwise.files.documents import open_document
from craftwise.files.doubts import Answers
from craftwise.files.entries import Entry, ValuesReader
from craftwise.files.notation import Written, read_book_lines
from craftwise.files.recipes import WrittenGroup, WrittenRecipe
from craftwise.files.sheets.finder import TableFinder
from craftwise.files.sheets.sheet import no_header
from craftwise.files.text import SAVE_AS_UTF8, Source
from craftwise.report import counted, listed


def read_book_files(
    sources: Sequence[Source], definitions: Definitions, answers: Answers, *, may_be_empty: bool
) -> Account:
    account = Account()
    layout = book_layout(definitions.elements, answers)
    documents = [open_document(source, layout, account, quotes=True) for source in sources]
    elements = [each for document in documents for each in document.take_elements()]
    for each in elements:
        definitions.name_elements(*each)
    layout, values = book_layout(definitions.elements, answers), ValuesReader(definitions.elements)

    written: list[list[Written]] = []
    for document in documents:
        said, passed = read_book_lines(document.lines, values)
        for line in passed:
            kind = "remark" if line.may_be_prose else "heading"
            account.pass_over(line.file, kind, line.text or "…", line.number)
        written.append(said)
    known = {names.key(each.name) for said in written for each in said if isinstance(each, Entry)}

    def is_item(name: str) -> object:
        return names.key(name) in known or definitions.book.find(name)

    for document, said in zip(documents, written, strict=True):
        for table in TableFinder(layout).tables(document.grids):
            said += BookSheet(table, layout, values, is_item).read(account)
        _account_for(document.source, said, account)
        if document.grids and not said and not elements and not account.columns:
            raise no_header(document.source.name, document.grids)
    if sources and not (any(written) or elements or may_be_empty):
        cause = 'this book has no material, formula or recipe. A line reads like "Oak Rod [1 Wood]"'
        raise BadInput(cause, place=listed([source.name for source in sources[:5]]))
    definitions.add_book([each for said in written for each in said])
    return account


def _account_for(source: Source, said: Sequence[Written], account: Account) -> None:
    entries = [each for each in said if isinstance(each, Entry)]
    counts = {
        "material": len({names.key(entry.name) for entry in entries if entry.values is not None}),
        "formula": sum(bool(entry.formula) for entry in entries),
        "breakdown": sum(bool(entry.parts) for entry in entries),
        "recipe": sum(isinstance(each, WrittenRecipe) for each in said),
        "group": sum(isinstance(each, WrittenGroup) for each in said),
    }
    read = [counted(count, kind) for kind, count in counts.items() if count]
    account.remark(source.name, f"read {listed(read) if read else counted(len(entries), 'item')}")
    if not source.is_unicode and (odd := [entry.name for entry in entries if not entry.name.isascii()]):
        account.remark(source.name, f'this is not UTF-8. If "{odd[0]}" looks wrong, {SAVE_AS_UTF8}')
