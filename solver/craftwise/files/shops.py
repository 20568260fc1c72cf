"""A shop's file: trades written as recipes, or a price list, whose row "Lens, 5 gp" is `gp x5 -> Lens`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath

from craftwise import names
from craftwise.alchemy.items import MAX_COUNT, Book, Shop
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.book_sheets import listed_terms, products_in
from craftwise.files.documents import open_document
from craftwise.files.doubts import Answers, errors_at
from craftwise.files.entries import NOTHING, checked_name, checked_yield
from craftwise.files.lines import Line
from craftwise.files.numbers import is_number, read_number, read_whole
from craftwise.files.patterns import pattern
from craftwise.files.quoting import masked, unquoted
from craftwise.files.recipes import Recipes, Term, WrittenRecipe, read_recipe, terms
from craftwise.files.sheets.finder import TableFinder
from craftwise.files.sheets.headers import Layout, column, words_of
from craftwise.files.sheets.sheet import Row, Sheet, pass_over_table
from craftwise.files.sheets.tables import Table, is_figure, joined
from craftwise.files.spelling import Spelling
from craftwise.files.text import Source
from craftwise.report import counted

_COLUMNS = {
    "name": column(
        "name, item, item name, product, goods, wares, get, you get, receive, for sale",
        "ingredient, material, items, offer, good",
    ),
    "cost": column(
        "price, cost, unit price, buy, buy price, pay, you pay, give, you give", "value, ingredients, wants"
    ),
    "coin": column("coin, currency", "unit, in"),
    "count": column(
        "at most, limit, in stock, stock, available, qty available", "qty, quantity, count, amount, left, max"
    ),
    "yield": column("yield, bundle, pack, pack size, per", "makes"),
    "pays": column("pays, sell price, sell, sells for, buys for, buyback"),
    "tools": column("tool, tools"),
}
_NO_LIMIT = frozenset((*NOTHING - {"none"}, "unlimited", "no limit", "any", "many", "plenty", "∞", "yes"))
_EXAMPLES = 'A trade is "Shell x5 -> Pearl, at most 2"; a price is "Lens, 5 gp"'
_AMOUNT = r"[0-9](?:[0-9.,]*[0-9])?"
_COINS = pattern(rf"({_AMOUNT}) ?([^\W\d_x×][^0-9+,;]*|x\w[^0-9+,;]*)[,;+ ]*")
_LISTED = pattern(
    rf"(.+?)(?:[,;:]| [-–—]|\.{{2,}}) ?((?:{_AMOUNT} ?[^\W\d][^0-9,;]*)+?)"
    rf"(?:[,;] ?(?:(?:at most|limit) ?)?({_AMOUNT}))?",
    re.IGNORECASE,
)


def read_shops(
    sources: Sequence[Source], book: Book, *, columns: Iterable[str] = ()
) -> tuple[list[Shop], tuple[str, ...]]:
    """A shop for each file, named after it, and the account of the reading."""
    account, layout = Account(), Layout(_COLUMNS, Answers(columns))
    shops = [_ShopReader(book, layout, account).read(source) for source in sources]
    return shops, account.in_words()


class _ShopReader:
    def __init__(self, book: Book, layout: Layout, account: Account) -> None:
        self._book, self._layout, self._account, self._spelling = book, layout, account, Spelling(book)

    def read(self, source: Source) -> Shop:
        document = open_document(source, self._layout, self._account, quotes=True)
        written = [trade for line in document.lines for trade in self._line(line, line is document.lines[0])]
        for table in TableFinder(self._layout, self._is_known).tables(document.grids):
            written += self._table(table)
        if not written:
            raise BadInput(f"this shop has no trades. {_EXAMPLES}", place=source.name)
        trades = Recipes(written, self._is_known).read()
        for trade, each in zip(trades, written, strict=True):
            for group in filter(None, map(self._book.find_group, trade.gives)):
                raise BadInput(f'"{group}" is a group, so it cannot be what a trade gives', place=each.place)
        self._account.remark(source.name, f"read {counted(len(trades), 'trade')}")
        for name in sorted({name for trade in trades for name in trade.mentions}):
            if not self._is_known(name) and (meant := self._spelling.slip(name)):
                self._account.remark(source.name, f'the book has no "{name}", but it has "{meant}"')
        name = names.tidy(PurePath(source.name).stem.replace("_", " "))[: names.MAX_NAME]
        return Shop(name=name or "shop", trades=tuple(trade.spelt(self._spelt) for trade in trades))

    def _is_known(self, name: str) -> str | None:
        return self._book.find(name) or self._book.find_group(name)

    def _spelt(self, name: str) -> str:
        return self._is_known(name) or self._spelling.find(name) or name

    def _line(self, line: Line, is_first: bool) -> list[WrittenRecipe]:
        if line.is_comment:
            return []
        with errors_at(line.place):
            is_spare = line.is_heading or line.starts_struck
            if not is_spare and (trade := read_recipe(line) or self._priced(line)):
                return [trade]
            is_title = is_first and not line.bullet and not self._is_known(line.text)
            may_talk = is_title or line.text.endswith(":") or line.may_be_prose
            if not is_spare and (not may_talk or re.search("[0-9]", line.text)):
                raise BadInput(f'cannot read "{line.text}". {_EXAMPLES}')
        self._account.pass_over(line.file, "remark", line.text or "…", line.number)
        return []

    def _priced(self, line: Line) -> WrittenRecipe | None:
        line.check_length()
        if not (found := _LISTED.fullmatch(line.text.removesuffix("."))):
            return None
        limit = read_whole(found[3], "a limit", MAX_COUNT) if found[3] else None
        return WrittenRecipe(line.place, _payment(found[2], ""), products_in(unquoted(found[1])), limit=limit)

    def _table(self, table: Table) -> Iterator[WrittenRecipe]:
        if not table.header:
            for number, cells in table.body:
                text = ", ".join(filter(None, (joined([cell]) for cell in cells)))
                yield from self._line(Line(text, table.grid.place, number, may_be_prose=True), False)
            return
        sheet = Sheet(table, self._layout)
        sheet.take_as_answered("count", "cost")
        if not sheet.take_names(self._is_known):
            pass_over_table(table, self._account)
            return
        sheet.take_the_rest()
        self._take_a_coin_s_column(sheet)
        if sheet.positions.keys().isdisjoint(("cost", "pays")):
            raise BadInput('there is no "Price" column, with cells such as "5 gp"', place=table.place)
        read = 0
        for row in sheet.named_rows(self._account):
            with errors_at(row.place):
                trades = list(self._row(row))
            if not trades:
                row.pass_over(self._account, "unpriced row")
            read += bool(trades)
            yield from trades
        shown = {"cost": "price", "count": "limit", "pays": "what the shop pays"}
        sheet.account_for(self._account, read, shown)

    def _take_a_coin_s_column(self, sheet: Sheet) -> None:
        """The prices may stand under "gp" or "Price in gp". Other figures may be prices too."""
        if "cost" in sheet.positions:
            return
        figures = [index for index in sheet.free if sheet.has_figures(index)]
        priced = [index for index in figures if self._coin_of(sheet.table.headers[index])]
        if len(priced) == 1:
            sheet.positions["cost"] = priced[0]
        elif figures and "pays" not in sheet.positions:
            sheet.ask("cost", f"{sheet.quoted(priced or figures, 'or')} may be the price", priced or figures)

    def _coin_of(self, header: str) -> str:
        found = re.fullmatch(r".*\((?:in )?(.+)\)|.*(?:price|cost|pays) (?:in )?(.+)", words_of(header))
        coin = (found[1] or found[2]).removesuffix(" each") if found else header
        is_coin = self._spelling.find(coin) or re.fullmatch(
            "[cesgp]p|gold|silver|copper", coin, re.IGNORECASE
        )
        return coin if is_coin or (found and coin not in ("each", "base", "total")) else ""

    def _row(self, row: Row) -> Iterator[WrittenRecipe]:
        bundle = row.whole("yield", MAX_COUNT)
        name = row.text("name")
        goods = products_in(name) if bundle is None else [Term(name, checked_yield(bundle))]
        tools = listed_terms(row, "tools", commas=True)
        if row.text("cost").lower() not in NOTHING:
            stock = row.text("count").lower()
            is_sold_out = stock in ("no", "none", "sold out")
            limit = 0 if is_sold_out else None if stock in _NO_LIMIT else row.whole("count", MAX_COUNT)
            yield WrittenRecipe(row.place, self._price(row, "cost"), goods, tools, limit)
        if row.text("pays").lower() not in NOTHING and (paid := self._price(row, "pays")):
            yield WrittenRecipe(row.place, goods, paid, tools)

    def _price(self, row: Row, role: str) -> list[Term]:
        text = row.text(role)
        if is_number(text) and is_figure(text):
            text = f"{row.decimal(role, MAX_COUNT):f}" + "".join(re.findall("[$€£]", text))
        return _payment(masked(text), row.text("coin") or self._coin_of(row.sheet.header(role)))


def _payment(text: str, coin: str) -> list[Term]:
    """ "5 gp", "2 gp 5 sp", "Shell x5 + Pearl", or a bare figure in the `coin` given."""
    if re.match("[-−][0-9]", text):
        raise BadInput(f"a price cannot be negative ({text})")
    if text.lower() in ("free", "nothing", "0"):
        return []
    if found := re.fullmatch(f"({_AMOUNT})([$€£]?)", text):
        if not (coin := coin or found[2]):
            raise BadInput(
                f'say what "{text}" is paid in: write "{text} gp", or call the column "Price (gp)"'
            )
        return _coins(found[1], coin, ".")
    if re.search(r" (?:for|per) |/", text) and text[0].isdigit():
        raise BadInput(f'cannot read the price "{text}"; write a bundle in the name, as in "Arrow x20"')
    if _COINS.sub("", text):
        return terms(text)
    return [term for amount, name in _COINS.findall(text) for term in _coins(amount, name.strip(" ."), "")]


def _coins(amount: str, coin: str, mark: str) -> list[Term]:
    """Coins are pieces, so "1,500 gp" can only have a comma between its thousands."""
    is_grouped = re.fullmatch("[1-9][0-9]{0,2}(?:,[0-9]{3})+", amount)
    count = read_number(amount, "a price", MAX_COUNT, "." if is_grouped else mark, whole=True)
    if count != int(count):
        raise BadInput(f"{amount} {coin} is no whole number of pieces; use a smaller coin, or sell a bundle")
    return [Term(checked_name(coin.removesuffix(" each").removesuffix(" and")), int(count))] if count else []
