"""Markdown notes as grids and lines, each under its headings."""

import re
from collections.abc import Sequence
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.lines import MAX_PARAGRAPH, Line, read_lines
from craftwise.files.sheets.grids import STRUCK_OUT, Grid, GridRow, text_grid

MAX_LINES = 20_000
MAX_DEPTH = 20

_WIKI_LINK = re.compile(r"(!?)\[\[(?:[^\[\]|]*/)?([^\[\]|#\\]*)(?:#[^\[\]|\\]*)?(?:\\?\|([^\[\]]*))?\]\]")
_COMMENT = re.compile(r"%%.*?%%|<!--.*?(?:-->|\Z)", re.DOTALL)
_MARKUP = re.compile(r"[*_~`\[<&\\]")
_STRIKES = {"s_open": 1, "s_close": -1, "<del>": 1, "</del>": -1, "<s>": 1, "</s>": -1}
_STRUCK = "\ufffc"
"""Stands where struck-out text was."""


def read_notes(
    name: str, lines: Sequence[str], account: Account, *, quotes: bool
) -> tuple[list[Grid], list[Line]]:
    if len(lines) > MAX_LINES:
        raise BadInput(f"Markdown notes can have at most {MAX_LINES:,} lines", place=name)
    for number, line in enumerate(lines, 1):
        Line(line, name, number).check_length(MAX_PARAGRAPH)
    notes = _Notes(name, _without_extensions(name, lines, account), account, quotes)
    notes.read()
    return notes.grids, notes.lines


def _without_extensions(name: str, lines: Sequence[str], account: Account) -> list[str]:
    """What note-taking programs add to Markdown: front matter, comments, highlights and `[[links|shown]]`."""
    text = "\n".join(lines)
    if front := re.match(r"(---|\+\+\+) *\n(?:[\w-]+ ?[:=].*\n(?:.*\n)*?)?(?:\1|\.\.\.) *(?:\n|$)", text):
        account.pass_over(name, "front matter", " ".join(front[0].split()[1:-1]))
        text = "\n" * front[0].count("\n") + text[front.end() :]
    for comment in _COMMENT.findall(text):
        account.pass_over(name, "comment", " ".join(comment.split()))
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    text = re.sub(r"==(\w[^=\n]*)==", r"\1", text)
    text = re.sub(r"(?<=\S)\[\^\w+\]| \^[\w-]+$", "", text, flags=re.MULTILINE)  # Footnote and block marks.
    return _WIKI_LINK.sub(lambda link: "" if link[1] else link[3] or link[2], text).split("\n")


class _Notes:
    def __init__(self, name: str, source: list[str], account: Account, quotes: bool) -> None:
        self.grids: list[Grid] = []
        self.lines: list[Line] = []
        self._name, self._source, self._account, self._quotes = name, source, account, quotes
        self._parser = MarkdownIt("commonmark", {"maxNesting": 3 * MAX_DEPTH})
        self._parser.enable(["table", "strikethrough"])
        self._headings: dict[int, str] = {}

    def read(self) -> None:
        # Most lines have no markup, so `_plain` parses those that have, which takes a third of the time.
        with self._parser.reset_rules():
            tokens = self._parser.disable("inline").parse("\n".join(self._source))
        for index, token in enumerate(tokens):
            row = token.map[0] + 1 if token.map else 0
            if token.level > 2 * MAX_DEPTH + 2 and row:
                raise BadInput(f"lists can be nested at most {MAX_DEPTH} deep", place=self._place(row))
            if token.type == "heading_open":
                self._heading(token, tokens[index + 1].content, row)
            elif token.type == "paragraph_open":
                is_bullet = index > 0 and tokens[index - 1].type == "list_item_open"
                self._paragraph(tokens[index + 1].content, row, is_bullet)
            elif token.type == "table_open":
                self._table(tokens, index)
            elif token.type == "fence" and token.info.strip() not in ("", "text", "txt"):
                self._account.pass_over(self._name, "code block", token.info.strip(), row)
            elif token.type in ("fence", "code_block"):
                self._paragraph(token.content, row + (token.type == "fence"), is_bullet=False)
            elif token.type == "html_block":
                self._paragraph(re.sub(r"<[^<>\n]*>", "", token.content), row, is_bullet=False)

    def _heading(self, token: Token, content: str, row: int) -> None:
        """A rule straight under a list of names makes all of them a heading, which was hardly meant."""
        if token.markup == "-" and re.search(r"\n|\b[x×]?[0-9]+x?\b.*[^0-9]$|[x×][0-9]+$|\[", content):
            self._paragraph(content, row, is_bullet=False)
            return
        level, text = int(token.tag[1]), self._plain(content).replace(_STRUCK, "").strip()
        self._headings = {each: above for each, above in self._headings.items() if each < level}
        self._headings[level] = text
        headings = tuple(self._headings.values())
        self.lines.append(Line(text, self._name, row, is_heading=True, headings=headings))

    def _place(self, row: int) -> str:
        return f"{self._name}, row {row}"

    def _paragraph(self, content: str, row: int, is_bullet: bool) -> None:
        """A table typed straight under a bullet is part of its paragraph."""
        lines = map(self._plain, content.rstrip("\n").split("\n"))
        for _, run in groupby(lines, lambda text: "|" in text):
            self._run_of_lines(texts := list(run), row, is_bullet)
            row, is_bullet = row + len(texts), False

    def _run_of_lines(self, texts: Sequence[str], row: int, is_bullet: bool) -> None:
        headings = tuple(self._headings.values())
        if len(texts) > 1 and all("|" in text for text in texts):
            rows = [text.strip("| ").replace(_STRUCK, STRUCK_OUT) for text in texts]
            self.grids.append(text_grid(self._name, rows, "|", row)._replace(headings=headings))
            return
        for line in read_lines(self._name, enumerate(texts, row), quotes=self._quotes):
            source = self._source[line.number - 1]
            line.indent, line.headings = len(source) - len(source.lstrip()), headings
            line.bullet |= is_bullet and line.number == row
            line.after_gap = line.number > 1 and not self._source[line.number - 2].strip()
            line.may_be_prose = not line.bullet
            line.starts_struck = bool(re.match(rf"(?:[0-9]+ ?[x×]? ?)?{_STRUCK}", line.text))
            line.text = " ".join(line.text.replace(_STRUCK, " ").split()).strip(",; ")
            if line.text or line.starts_struck:
                self.lines.append(line)

    def _table(self, tokens: Sequence[Token], index: int) -> None:
        rows: list[GridRow] = []
        cells: list[str] = []
        while (token := tokens[index]).type != "table_close":
            index += 1
            if token.type == "tr_open" and token.map:
                rows.append((token.map[0] + 1, cells := []))
            elif token.type == "inline":
                text = self._plain(token.content)
                cells.append(text.replace(_STRUCK, "").strip() or (STRUCK_OUT if _STRUCK in text else ""))
            elif token.type == "tr_close":
                # The parser drops the cells that a row has beyond its header's.
                written = re.split(r"(?<!\\)\|", self._source[rows[-1][0] - 1].strip("> ").removeprefix("|"))
                if "".join(written[len(cells) :]).strip():
                    raise BadInput("this row has more cells than the header", place=self._place(rows[-1][0]))
        filled = [row for row in rows if any(row[1])]
        above = [line for line in self.lines[-1:] if line.may_be_prose and line.number >= rows[0][0] - 2]
        caption = [line.text for line in above if len(line.text.split()) < 5]
        self.grids.append(Grid(self._name, filled, headings=(*self._headings.values(), *caption)))

    def _plain(self, markup: str) -> str:
        """The text as it is shown, less what is struck out."""
        if not _MARKUP.search(markup):
            return markup
        shown, struck = [], 0
        for token in self._parser.parseInline(markup)[0].children or ():
            if change := _STRIKES.get(token.content if token.type == "html_inline" else token.type):
                struck += change
                shown.append(_STRUCK * (change > 0))
            elif token.type in ("text", "code_inline") and struck <= 0:
                shown.append(token.content)
            elif token.content.startswith("<br"):
                shown.append("; ")
        return "".join(shown)
