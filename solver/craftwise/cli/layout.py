"""Report blocks as lines for a terminal. Padding by hand keeps a table of a thousand rows instant."""

import math
import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence

from craftwise.cli.styles import printable, styled
from craftwise.report import (
    Bars,
    Block,
    Curve,
    Facts,
    Gantt,
    Heading,
    Items,
    Line,
    Table,
    Tree,
    number,
    percent,
)
from craftwise.trees.drawing import branches

_CURVE_ROWS = 8


def lay_out(blocks: Iterable[Block]) -> Iterator[str]:
    width = min(max(shutil.get_terminal_size((100, 24)).columns, 40), 120)
    before: Block | None = None
    for block in blocks:
        runs_on = isinstance(before, Heading) or (
            isinstance(before, Line) and isinstance(block, Line | Items)
        )
        if before and (isinstance(block, Heading) or not runs_on):
            yield ""
        yield from _lines(block, width)
        before = block


def _lines(block: Block, width: int) -> Iterable[str]:
    match block:
        case Heading(text):
            return [styled(text, "strong")]
        case Line(text, tone, tip):
            return [styled(line, tone) for line in _wrapped(f"{text} {tip}" if tip else text, width)]
        case Facts(facts):
            return _columns(facts, [False, False], width)
        case Table(header, rows):
            flush_right = [name.startswith(">") for name in header]
            top, *body = _columns([[name.removeprefix(">") for name in header], *rows], flush_right, width)
            return [styled(top, "quiet"), *body]
        case Items(items, numbered):
            marks = [f"{place + 1}." if numbered else "-" for place in range(len(items))]
            return _columns(list(zip(marks, items, strict=True)), [True, False], width, gap=" ")
        case Bars(rows):
            return _bars(rows, width)
        case Curve(unit, points):
            shown = [
                points[(len(points) - 1) * row // (_CURVE_ROWS - 1)] for row in range(_CURVE_ROWS) if points
            ]
            return _bars([(f"by {unit} {number(t)}", p, percent(p)) for t, p in dict.fromkeys(shown)], width)
        case Tree():
            return [
                styled(lead, "quiet")
                + printable(node.label)
                + (styled(f"  {node.note}", "quiet") if node.note else "")
                for lead, node in branches(block)
            ]
        case Gantt():
            return _gantt(block, width)


def cell_len(text: str) -> int:
    """The columns that text takes. Only wide or combining characters need rich's tables."""
    if text.isascii():
        return len(text)
    import rich.cells

    return rich.cells.cell_len(text)


def _wrapped(text: str, width: int) -> list[str]:
    if len(text) <= width:
        return [text]
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False) or [""]


def _padded(text: str, width: int, flush_right: bool = False) -> str:
    padding = " " * (width - cell_len(text))
    return padding + text if flush_right else text + padding


def _columns(
    rows: Sequence[Sequence[str]], flush_right: Sequence[bool], width: int, gap: str = "  "
) -> list[str]:
    """Rows in line with each other; the last column wraps."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    lines = []
    for *row, last in cells:
        lead = "  " + "".join(_padded(cell, widths[i], flush_right[i]) + gap for i, cell in enumerate(row))
        if flush_right[-1]:
            last = _padded(last, widths[-1], flush_right=True)
        first, *more = _wrapped(last, max(24, width - cell_len(lead)))
        lines += [(lead + first).rstrip(), *(" " * cell_len(lead) + line for line in more)]
    return lines


def _bars(rows: Sequence[tuple[str, float, str]], width: int) -> Iterator[str]:
    labels = max((cell_len(label) for label, _, _ in rows), default=0)
    room = max(10, min(30, width - labels - max((cell_len(caption) for *_, caption in rows), default=0) - 6))
    for label, share, caption in rows:
        whole, eighths = divmod(round(min(max(share, 0), 1) * room * 8), 8)
        bar = ("█" * whole + " ▏▎▍▌▋▊▉"[eighths].strip()).ljust(room)
        yield f"  {printable(_padded(label, labels))}  {styled(bar, 'chart')}  {printable(caption)}".rstrip()


def _gantt(chart: Gantt, width: int) -> Iterator[str]:
    """One row for each span, lane by lane."""
    end = max((span.end for span in chart.spans), default=0) or 1
    lanes = {lane: place for place, lane in enumerate(dict.fromkeys(span.lane for span in chart.spans))}
    spans = sorted(chart.spans, key=lambda span: (lanes[span.lane], span.start))
    lane_width = max(map(cell_len, lanes), default=0)
    label_width = max((cell_len(span.label) for span in spans), default=0)
    times = [f"{number(span.start, 1)}–{number(span.end, 1)}" for span in spans]
    room = max(12, min(40, width - lane_width - label_width - max(map(len, times), default=0) - 8))
    for place, span in enumerate(spans):
        first = min(room - 1, int(span.start / end * room))
        bar = ("·" * first + "█" * max(1, math.ceil(span.end / end * room) - first)).ljust(room, "·")
        lane = "" if place and spans[place - 1].lane == span.lane else span.lane
        lead = printable(f"  {_padded(lane, lane_width)}  {_padded(span.label, label_width)}  ")
        yield f"{lead}{styled(bar, 'chart')}  {times[place]}"
    yield styled(f"  in {chart.unit}s", "quiet")
