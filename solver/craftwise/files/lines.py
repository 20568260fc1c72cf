"""The lines of a list or a book, without their bullets and comments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.patterns import pattern
from craftwise.files.quoting import masked, unmasked

MAX_LINE = 1_000
MAX_PARAGRAPH = 10_000
"""For a line of Markdown."""
MAX_LISTING = 50_000
"""For the line of a recipe or a group, which may list many names."""

_BULLET = pattern(
    r"(?:[-*+>–—](?: |$)|[•◦▪▫●○■□‣\u2043·∙►▶→✓✔☐☑☒✅\uf0b7] ?|[0-9]{1,6}[.)] )++"
    r"(?:\[[ xX/-]\] )?|\[[ xX/-]\] "
)
_HEADING = pattern(r"#+ (.{1,200})")
_AFTER_A_NOTE = pattern(r"(?:, (?:hidden|retired|unidentified|cost [0-9.]+))+$", re.IGNORECASE)
_COMMENT_OR_NOTE = pattern(r" # |[,;] ?note: ?", re.IGNORECASE)


@dataclass(slots=True)
class Line:
    """One line's text, and what its markup and its neighbours say of it."""

    text: str
    file: str
    number: int
    indent: int = 0
    bullet: bool = False
    after_gap: bool = False
    note: str = ""
    headings: tuple[str, ...] = ()
    """Those that it stands under, the nearest last."""
    may_be_prose: bool = False
    """In Markdown, a paragraph may list things or just talk."""
    is_heading: bool = False
    is_comment: bool = False
    starts_struck: bool = False

    @property
    def place(self) -> str:
        return f"{self.file}, row {self.number}"

    def check_length(self, most: int = MAX_LINE) -> None:
        if len(self.text) > most:
            raise BadInput(f"this line can have at most {most:,} characters", place=self.place)


def read_lines(file: str, numbered: Iterable[tuple[int, str]], *, quotes: bool = False) -> list[Line]:
    """The lines that say something. With `quotes`, their quoted names are masked."""
    lines, gap = [], False
    for number, raw in numbered:
        text, note = names.tidy(raw), ""
        if text.startswith(("#", "```")):
            if heading := _HEADING.fullmatch(text):
                lines.append(Line(heading[1], file, number, is_comment=True))
            continue
        if bullet := not text[:1].isalpha() and _BULLET.match(text):
            text = text[bullet.end() :]
        if quotes and '"' in text and len(text) <= MAX_LISTING:
            text = masked(text)
        if ("#" in text or "note:" in text.lower()) and (aside := _COMMENT_OR_NOTE.search(text)):
            text, note = text[: aside.start()], "" if "#" in aside[0] else unmasked(text[aside.end() :])
            if remarks := _AFTER_A_NOTE.search(note[-MAX_LINE:]):
                text, note = text + remarks[0], note.removesuffix(remarks[0])
        if "**" in text and len(text) <= MAX_LINE:
            text = re.sub(r"\*\*(.+?)\*\*", r"\1", text).strip()
        if "\t" in raw and re.search(r"\t[0-9]+$", raw.rstrip()):
            text = " x".join(text.rsplit(" ", 1))
        if says_something := text.strip("-=_* "):
            lines.append(Line(text, file, number, len(raw) - len(raw.lstrip()), bool(bullet), gap, note))
        gap = not says_something
    return lines
