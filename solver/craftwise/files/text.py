"""A file's bytes and text. Readers take a `Source`, so that a path and an upload are read alike."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

from craftwise.errors import BadInput
from craftwise.files.patterns import pattern

MAX_FILE_BYTES = 10_000_000
MAX_ROWS = 200_000
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")
SAVE_AS_UTF8 = 'save it as UTF-8 (in Excel, as "CSV UTF-8"; in Notepad, choose it under Encoding)'

_INVISIBLE = pattern("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def visible(text: str) -> str:
    """Without the invisible marks that come along with pasted text, and would keep two names apart."""
    return text if text.isascii() else _INVISIBLE.sub("", text)


@dataclass(frozen=True)
class Source:
    """`name` is what messages call it; its suffix tells the kind of file."""

    name: str
    data: bytes
    is_bundled: bool = False

    def __post_init__(self) -> None:
        if len(self.data) > MAX_FILE_BYTES:
            raise BadInput(f"a file can be at most {MAX_FILE_BYTES // 1_000_000} MB", place=self.name)

    @classmethod
    def at(cls, path: str | PathLike[str]) -> "Source":
        try:
            with Path(path).open("rb") as file:
                return cls(str(path), file.read(MAX_FILE_BYTES + 1))
        except OSError as error:
            raise BadInput(f"cannot be read ({error.strerror})", place=str(path)) from None

    @classmethod
    def typed(cls, name: str, lines: Iterable[str]) -> "Source":
        return cls(name, "\n".join(lines).encode("utf-8-sig", "replace"))

    @classmethod
    def bundled(cls, folder: str, name: str) -> "Source":
        """A file that ships with Craftwise, in `materials` or `recipes`."""
        from importlib.resources import files

        data = files(f"craftwise.{folder}").joinpath(name).read_bytes()
        return cls(f"{folder}/{name}", data, is_bundled=True)

    @property
    def suffix(self) -> str:
        return Path(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04") or self.suffix in (".xlsx", ".xlsm", ".ods")

    @property
    def is_unicode(self) -> bool:
        """If not, its text is right only if it was saved in Western Europe's code page."""
        return self.data.isascii() or self.is_workbook or self._decoded[1] != "cp1252"

    def text(self) -> str:
        return self._decoded[0]

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        if self.is_bundled:
            return self.data.decode("utf-8"), "utf_8"
        import charset_normalizer

        # Next to no sample, and no limit on "mess": a list full of × and • looks like noise to the library,
        # which then prefers mojibake. This way the encoding that decodes the whole file wins, UTF-8 first.
        best = charset_normalizer.from_bytes(
            self.data,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=["utf_8", "utf_16", "cp1252"],
            preemptive_behaviour=False,
        ).best()
        if best is None or "\0" in str(best):
            raise BadInput(
                f"this is not text in UTF-8, UTF-16 or Windows-1252; {SAVE_AS_UTF8}", place=self.name
            )
        return str(best), best.encoding

    def lines(self) -> list[str]:
        """The lines, as an editor numbers them."""
        text = visible(self.text())
        lines = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n\x1a").split("\n", MAX_ROWS)
        if len(lines) > MAX_ROWS and lines.pop().strip(" \t\n,;"):
            raise BadInput(f"a file can have at most {MAX_ROWS:,} rows", place=self.name)
        return lines
