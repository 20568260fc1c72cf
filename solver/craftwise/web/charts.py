"""Where things go in the drawings. `templates/blocks.html` turns these figures into SVG.

Text is never scaled, so it reads the same on any screen: a curve and a Gantt chart are placed in percent of
their width, and a tree and a Gantt chart have one layout for phones and another for wider screens.
"""

import math
import textwrap
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rich.cells import cell_len

from craftwise.report import Curve, Gantt, Span, Tree, counted, number, percent

MAX_NODES_DRAWN = 60
MAX_GANTT_ROWS = 40
MAX_POINTS_DRAWN = 120
MAX_COLUMNS = 4

_LETTER, _SMALL_LETTER = 6.9, 6.4
"""The width in pixels of a letter of the drawings' text, on the generous side."""
_LINE, _PADDING, _GAP, _INDENT = 17, 7, 6, 16
_NARROW, _WIDE, _COLUMN_GAP = 300, 740, 20
_LEAST_BAR = 0.4
"""In percent, so that the shortest job is still seen."""


def _breadth(text: str) -> float:
    """About how many ordinary letters would be as wide, as SVG neither wraps nor measures text."""
    return sum(1.7 if each in "MWmw" else 1.25 if each.isupper() else cell_len(each) for each in text)


def shortened(text: str, letters: int) -> str:
    """Cut in the middle, as the names of like jobs differ at their ends."""
    if _breadth(text) <= letters:
        return text
    start, end = text[:letters], text[-7:]
    while start and _breadth(f"{start}…{end}") > letters:
        start = start[:-1]
    return f"{start.rstrip()}…{end}"


class Axis(NamedTuple):
    first: float
    last: float
    ticks: Sequence[float]

    def at(self, value: float) -> float:
        """In percent of the width."""
        return round(100 * (value - self.first) / (self.last - self.first), 2)

    def labels(self) -> list[tuple[float, str]]:
        return [(self.at(tick), number(tick, 3) if tick < 1e7 else f"{tick:.4g}") for tick in self.ticks]


def axis(first: float, last: float) -> Axis:
    """Round ticks, few enough for a phone."""
    if last - first < 0.01 * max(last, 1):
        margin = max(1, 0.01 * last)
        first, last = max(0, first - margin), last + margin
    rough = (last - first) / (7 if last < 1_000 else 5 if last < 100_000 else 3)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
    ticks = range(math.ceil(first / step - 1e-9), math.floor(last / step + 1e-9) + 1)
    return Axis(first, last, [tick * step for tick in ticks])


class Dot(NamedTuple):
    x: float
    y: float
    time: str
    chance: str


class Plot(NamedTuple):
    axis: Axis
    dots: Sequence[Dot]
    summary: str

    @property
    def figures(self) -> list[tuple[str, str]]:
        return [(dot.time, dot.chance) for dot in self.dots]


def plot(curve: Curve) -> Plot:
    count = min(len(curve.points), MAX_POINTS_DRAWN)
    points = [curve.points[(len(curve.points) - 1) * each // max(count - 1, 1)] for each in range(count)]
    times = axis(points[0][0], points[-1][0])
    dots = [Dot(times.at(t), round(100 - 100 * p, 2), number(t), percent(p)) for t, p in points]
    told = dict.fromkeys((dots[0], dots[len(dots) // 2], dots[-1]))
    summary = ", ".join(f"{dot.chance} by {curve.unit} {dot.time}" for dot in told)
    return Plot(times, dots, f"The chance of being finished: {summary}.")


class Row(NamedTuple):
    label: str
    times: str
    bars: Sequence[tuple[float, float]]
    """The start and the width of each, in percent."""


class Timeline(NamedTuple):
    axis: Axis
    lanes: dict[str, list[Row]]
    packed: bool
    """There were too many jobs for a row each, so each lane has one."""

    def margins(self) -> tuple[int, int]:
        """On a wide screen, the percent of the width that the names take, and the times."""
        rows = [row for lane in self.lanes.values() for row in lane]
        names, times = max(_breadth(row.label) for row in rows), max(len(row.times) for row in rows)
        return min(round(names * 1.05), 36) + 2, min(round(times * 1.1), 30) + 2


def timeline(chart: Gantt) -> Timeline:
    times = axis(0, max(span.end for span in chart.spans))
    lanes: dict[str, list[Span]] = {span.lane: [] for span in chart.spans}
    for span in sorted(chart.spans, key=lambda span: span.start):
        lanes[span.lane].append(span)
    packed = len(chart.spans) > MAX_GANTT_ROWS
    rows = {
        lane: [_row(counted(len(spans), "job"), spans, times)]
        if packed
        else [_row(span.label, [span], times) for span in spans]
        for lane, spans in lanes.items()
    }
    return Timeline(times, rows, packed)


def _row(label: str, spans: Sequence[Span], times: Axis) -> Row:
    bars: list[tuple[float, float]] = []
    for span in spans:
        start, end = min(times.at(span.start), 100 - _LEAST_BAR), times.at(span.end)
        if bars and end - bars[-1][0] < 3 * _LEAST_BAR:
            start = bars.pop()[0]
        bars.append((start, round(max(end - start, _LEAST_BAR), 2)))
    ends = spans[0].start, max(span.end for span in spans)
    return Row(label, "–".join(number(each, 1 if each < 100 else 0) for each in ends), bars)


@dataclass
class Box:
    node: Tree
    depth: int
    parent: "Box | None" = field(repr=False)
    children: list["Box"] = field(default_factory=list)
    x: float = 0
    y: float = 0
    width: float = 0
    label: Sequence[str] = ()
    note: Sequence[str] = ()
    link: str = ""
    """The path from its parent."""

    @property
    def height(self) -> float:
        return _LINE * (len(self.label) + len(self.note)) + 2 * _PADDING

    def place(self, x: float, y: float, width: float) -> None:
        self.x, self.y, self.width = x, y, width
        hidden = len(self.node.children) - len(self.children)
        self.label = _wrapped(self.node.label, width, _LETTER)
        self.note = _wrapped(self.node.note, width, _SMALL_LETTER) + [f"+ {hidden:,} not drawn"] * bool(
            hidden
        )


class Diagram(NamedTuple):
    width: float
    height: float
    boxes: Sequence[Box]

    @property
    def whole(self) -> bool:
        return all(len(box.children) == len(box.node.children) for box in self.boxes)


def _wrapped(text: str, width: float, letter: float) -> list[str]:
    letters = (width - 2 * _PADDING - 2) / letter * len(text) / max(_breadth(text), len(text), 1)
    return textwrap.wrap(text, max(int(letters), 4), max_lines=3, placeholder="…")


def _boxes(root: Tree) -> list[Box]:
    """The nodes nearest the root, each before its parts."""
    top = Box(root, 0, None)
    waiting, room = deque([top]), MAX_NODES_DRAWN - 1
    while waiting:
        box = waiting.popleft()
        box.children = [Box(node, box.depth + 1, box) for node in box.node.children[:room]]
        room -= len(box.children)
        waiting += box.children

    def downwards(box: Box) -> list[Box]:
        return [box, *(each for child in box.children for each in downwards(child))]

    return downwards(top)


def outline(root: Tree, width: float = _NARROW) -> Diagram:
    """Each part below its whole, and set in from it."""
    boxes, y = _boxes(root), 0.0
    indent = min(_INDENT, width * 0.45 / max(1, *(box.depth for box in boxes)))
    for box in boxes:
        box.place(round(box.depth * indent, 1), y, round(width - box.depth * indent, 1))
        y += box.height + _GAP
        if whole := box.parent:
            box.link = f"M{whole.x + indent / 2:g} {whole.y + whole.height:g}V{y - _GAP - box.height / 2:g}"
            box.link += f"H{box.x:g}"
    return Diagram(width, y - _GAP, boxes)


def columns(root: Tree) -> Diagram:
    """Each part to the right of its whole, unless the tree is too deep for that."""
    boxes = _boxes(root)
    count = 1 + max(box.depth for box in boxes)
    if count > MAX_COLUMNS:
        return outline(root, _WIDE * 0.7)
    width = min(240, (_WIDE + _COLUMN_GAP) // count - _COLUMN_GAP)
    y = bottom = 0.0
    for box in boxes:
        first_part = box.parent and box.parent.children[0] is box
        y = y if first_part or not box.parent else bottom + _GAP
        box.place(box.depth * (width + _COLUMN_GAP), y, width)
        bottom = max(bottom, y + box.height)
        if whole := box.parent:
            level = _PADDING + _LINE / 2
            box.link = f"M{whole.x + width:g} {whole.y + level:g}h{_COLUMN_GAP / 2:g}V{y + level:g}H{box.x:g}"
    return Diagram(count * (width + _COLUMN_GAP) - _COLUMN_GAP, bottom, boxes)
