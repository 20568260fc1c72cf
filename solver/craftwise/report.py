"""What an answer looks like, free of any medium: the terminal, Markdown and the page all draw these blocks.

Every string in a block is plain text. Whoever draws a block escapes it.
They are named tuples, as every command loads them and dataclasses are slower to define.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

Tone = Literal["plain", "good", "warn", "bad", "quiet"]


class Heading(NamedTuple):
    text: str


class Line(NamedTuple):
    """A sentence or a short paragraph."""

    text: str
    tone: Tone = "plain"
    tip: str = ""
    """What to type for more. Only the terminal shows it."""


class Facts(NamedTuple):
    """Labelled values, one to a line."""

    facts: Sequence[tuple[str, str]]


class Table(NamedTuple):
    """A header that starts with ">" marks a column of numbers, which is set flush right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]


class Items(NamedTuple):
    items: Sequence[str]
    numbered: bool = False


class Bars(NamedTuple):
    """A bar chart. Each row is a label, a share of the full width from 0 to 1, and a caption."""

    rows: Sequence[tuple[str, float, str]]


class Curve(NamedTuple):
    """The chance of being finished by each time, in `unit` (a singular noun such as "day")."""

    unit: str
    points: Sequence[tuple[float, float]]


class Tree(NamedTuple):
    """One node of a build tree, with all that goes into it."""

    label: str
    note: str = ""
    children: Sequence["Tree"] = ()
    outward: bool = False
    """At a root: its branches follow from it, as choices do, and do not go into it."""


class Span(NamedTuple):
    lane: str
    label: str
    start: float
    end: float


class Gantt(NamedTuple):
    unit: str
    spans: Sequence[Span]


Block = Heading | Line | Facts | Table | Items | Bars | Curve | Tree | Gantt


def number(value: float, places: int = 2) -> str:
    """1234.5 as "1,234.5": at most `places` decimals, and no trailing zeros."""
    text = f"{value:,.{places}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(chance: float) -> str:
    """A chance, never rounded to a certainty that it is not."""
    if 0 < chance < 0.0005:
        return "<0.1%"
    if 0.9995 <= chance < 1 - 1e-12:
        return ">99.9%"
    return f"{number(100 * chance, 1)}%"


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """`counted(2, "day")` is "2 days"."""
    return f"{number(count)} {noun if count == 1 else plural or noun + 's'}"


def times(name: str, count: int) -> str:
    """`times("Ruby", 2)` is "Ruby ×2"."""
    return name if count == 1 else f"{name} ×{count:,}"


def dice_text(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))


def listed(words: Sequence[str], joint: str = "and") -> str:
    """`["a", "b", "c"]` as "a, b and c"."""
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def house_rule_lines(changed: Mapping[str, object]) -> list[Block]:
    settings = ", ".join(f"{name}={str(value).lower() or '(none)'}" for name, value in changed.items())
    return [Line(f"House rules: {settings}", "quiet")] if changed else []
