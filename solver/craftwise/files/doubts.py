"""What a reader asks when a file could mean two things."""

from collections.abc import Sequence
from typing import NamedTuple

from craftwise.errors import BadInput


class Answer(NamedTuple):
    value: str
    """What to pass to the reader next time, such as "count=Left"."""
    meaning: str


class Doubt(BadInput):
    """A refusal that asks. Read again with one of the `answers` added to `columns`."""

    def __init__(
        self, cause: str, *, place: str, role: str, headers: Sequence[str], answers: Sequence[Answer]
    ) -> None:
        self.role, self.headers, self.answers = role, tuple(headers), tuple(answers)
        super().__init__(cause, place=place, tip=self._what_to_type())

    def _what_to_type(self) -> str:
        def typed(value: str) -> str:
            return value if value.replace("=", "").isalnum() else f'"{value}"'

        return "give " + ", or ".join(
            f"--column {typed(value)} ({meaning})" for value, meaning in self.answers
        )


class BlankCounts(Doubt):
    """A sheet has blanks among its counts. The answer goes to `blank_count`, not to `columns`."""

    def __init__(self, place: str) -> None:
        super().__init__(
            "the count is blank, which means one in a loot list and none in a catalogue",
            place=place,
            role="blank_count",
            headers=(),
            answers=[Answer("1", "a blank is one piece"), Answer("0", "a blank is none")],
        )

    def _what_to_type(self) -> str:
        return "fill it in, or say which with --blank-count 0|1"
