"""The account of a reading: what was read from each file, as what, and what was passed over."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import PurePath

from craftwise.report import counted

MAX_NAMED = 20
"""Of one kind of thing in one file. The rest are counted."""
_MAX_QUOTED = 3


class Account:
    def __init__(self) -> None:
        self.columns: dict[str, dict[str, str]] = {}
        """For each table, the header that each thing was read from."""
        self._rows: Counter[tuple[str, str]] = Counter()
        self._remarks: dict[str, None] = {}
        self._passed: dict[str, dict[str, dict[int | str, str]]] = {}

    def read_table(self, place: str, row: int, columns: Mapping[str, str], rows: int) -> None:
        if self.columns.setdefault(place, dict(columns)) != columns:
            self.columns[f"{place}, row {row}"] = dict(columns)
        shown = (
            each if each.lower() == role.lower() else f"{each} (as {role})" for role, each in columns.items()
        )
        self._rows[place, _some(list(shown))] += rows

    def remark(self, place: str, remark: str) -> None:
        self._remarks[f"{_short(place)}: {remark}."] = None

    def pass_over(self, place: str, kind: str, text: str, row: int | None = None) -> None:
        """`kind` is a noun such as "title" or "column", and `text` is what stands there."""
        self._passed.setdefault(place, {}).setdefault(kind, {})[row or text] = text

    def in_words(self) -> tuple[str, ...]:
        return (
            *(
                f"Columns read from {_short(place)}: {columns}. {counted(rows, 'row')}."
                for (place, columns), rows in self._rows.items()
            ),
            *self._remarks,
            *(
                f"Passed over in {_short(place)}: {'; '.join(_named(*each) for each in kinds.items())}."
                for place, kinds in self._passed.items()
            ),
        )


def _short(place: str) -> str:
    return PurePath(place).name


def _named(kind: str, passed: Mapping[int | str, str]) -> str:
    rows = sorted(row for row in passed if isinstance(row, int))
    texts = [f'"{text[:39]}…"' if len(text) > 40 else f'"{text}"' for text in passed.values()]
    kind += "s" * (len(passed) > 1)
    if not rows:
        return f"{kind} {_some(texts)}"
    where = f"row{'s' * (len(rows) > 1)} {row_ranges(rows)}"
    return f"{kind} {_some(texts)} ({where})" if len(rows) <= _MAX_QUOTED else f"{kind} in {where}"


def row_ranges(rows: Sequence[int]) -> str:
    """`[1, 2, 3, 7]` as "1–3, 7"."""
    runs = ([row for _, row in run] for _, run in groupby(enumerate(rows), lambda each: each[1] - each[0]))
    return _some([f"{run[0]}–{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs])


def _some(words: Sequence[str]) -> str:
    more = f" and {len(words) - MAX_NAMED:,} more" if len(words) > MAX_NAMED else ""
    return ", ".join(words[:MAX_NAMED]) + more
