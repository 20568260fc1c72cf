"""What a reader asks when a file could mean two things, and the user's answers."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple, Self

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.quoting import unmasked
from craftwise.report import listed

ROLES = ("name", "count", "cost", "owner", "ingredients")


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


class errors_at:
    """`with errors_at(place):` gives that place to any `BadInput` raised inside that has none."""

    def __init__(self, place: str) -> None:
        self.place = place

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, BadInput) and not error.place:
            # The error itself goes on, as an `Unknown` has the name that was meant.
            error.cause, error.place = unmasked(error.cause), self.place


class Answers:
    """The user's `--column ROLE=HEADER`s. Each holds for every table that has the header."""

    def __init__(self, typed: Iterable[str] = ()) -> None:
        self._headers: dict[str, dict[str, str]] = {role: {} for role in ROLES}
        self.nones: set[str] = set()
        self._used: set[tuple[str, str]] = set()
        for answer in typed:
            role, _, header = map(names.tidy, answer.partition("="))
            if not header:
                raise BadInput(f'a column is given as ROLE=HEADER, such as "count=Left", not "{answer}"')
            role = names.choose("role", role, ROLES)
            if header.lower() == "none":
                self.nones.add(role)
                continue
            several = header.split(",") if role in ("owner", "ingredients") else []
            self._headers[role] |= {names.key(each): header for each in (header, *several)}

    def headers(self, role: str) -> Collection[str]:
        return self._headers[role]

    def say(self, role: str, header: str) -> bool:
        """Whether the user has given this header that role."""
        if typed := self._headers.get(role, {}).get(names.key(header)):
            self._used.add((role, typed))
        return bool(typed)

    def ask(
        self, role: str, cause: str, place: str, headers: Sequence[str], answers: Sequence[Answer], none: str
    ) -> None:
        """Raises a `Doubt`, unless the user has answered `none`, which here has the meaning given."""
        if role not in self.nones:
            answers = [*answers[:10], Answer(f"{role}=none", none)]
            raise Doubt(cause, place=place, role=role, headers=headers, answers=answers)
        self._used.add((role, "none"))

    def is_held(self, header: str, cause: str, place: str) -> bool:
        """Asks whether what stands under the header, such as a wishlist, goes into the bags."""
        if self.say("name", header):
            return True
        self.ask(
            "name", cause, place, [header], [Answer(f"name={header}", "add it to the bags")], "pass it over"
        )
        return False

    def ask_about_people(self, people: Sequence[str], place: str) -> None:
        some = listed([f'"{each}"' for each in people[:10]])
        cause = f"{some} may be {'crafters, each with their bag' if len(people) > 1 else 'a crafter'}"
        answer = Answer(f"owner={', '.join(people)}", "yes, into their bags")
        self.ask("owner", cause, place, people, [answer], "no, they name no owner")

    def unasked_nones(self) -> list[str]:
        """The roles given as `none` that settled no doubt, and so can only mean to leave a column unread."""
        return sorted(role for role in self.nones if (role, "none") not in self._used)

    def unmatched(self) -> list[tuple[str, str]]:
        given = {(role, typed) for role, headers in self._headers.items() for typed in headers.values()}
        return sorted(given - self._used)
