"""An artifact plan's schedule as a Gantt chart, with what each team rolls."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from craftwise.artifact.answer import ArtifactPlan, Shift
from craftwise.artifact.tree import ArtifactTree
from craftwise.report import Block, Gantt, Heading, Line, Span, Table, counted

_MOST_BARS = 36
_LONGEST_LABEL = 40


def report(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    """A long schedule has a bar for each branch of the tree or, failing that, for each team and rating."""
    shifts = plan.schedule
    one_team = len(_grouped(shifts, _team)) == 1
    branch = _branches(plan.tree)
    groupings: list[Callable[[Shift], Hashable]] = [
        id,
        lambda shift: (_team(shift), shift.artifact),
        lambda shift: branch[shift.artifact] if one_team else id(shift),
        lambda shift: (_team(shift), shift.rating),
    ]
    for grouping in groupings:
        bars = _grouped(shifts, grouping)
        if full or len(bars) <= _MOST_BARS:
            break
    copies = {each.name: each.count for each in plan.tree.components}
    yield Heading("Schedule")
    if any(shift.assistants for shift in shifts):
        yield Line("The first name in each team leads, and the others assist.", "quiet")
    yield Gantt(
        "period",
        [Span(_team(bar[0]), _label(bar, copies), round(bar[0].start), round(bar[-1].end)) for bar in bars],
    )
    if len(bars) < len(shifts):
        yield Line("Some bars span several artifacts.", "quiet", tip="--full lists each.")
    yield Heading("Each period's roll")
    rolls = {
        (_team(shift), f"{shift.rating}-dot", _dice(shift), str(shift.automatic), str(shift.difficulty)): None
        for theirs in _grouped(shifts, _team)
        for shift in sorted(theirs, key=lambda shift: shift.rating)
    }
    yield Table(["Team", "Artifact", "Dice", ">Automatic", ">Difficulty"], list(rolls))
    sums = {f"{_team(shift)}, building: {shift.sum}.": None for shift in shifts if "building" in shift.dice}
    yield from (Line(each, "quiet") for each in sums)


def _grouped(shifts: Iterable[Shift], key: Callable[[Shift], Hashable]) -> list[list[Shift]]:
    groups: dict[Hashable, list[Shift]] = {}
    for shift in shifts:
        groups.setdefault(key(shift), []).append(shift)
    return list(groups.values())


def _branches(tree: ArtifactTree) -> dict[str, str]:
    """For each name, the first component of a goal that it goes into; a goal is a branch by itself."""
    branch = {name: name for name in tree.make}
    for whole in reversed(tree.components):
        for name in whole.components:
            branch[name] = name if whole.name in tree.make or name in tree.make else branch[whole.name]
    return branch


def _team(shift: Shift) -> str:
    return " + ".join((shift.lead, *shift.assistants))


def _short(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _label(bar: Sequence[Shift], copies: dict[str, int]) -> str:
    last = bar[-1]
    name = _short(last.artifact)
    count = len({(shift.artifact, shift.number) for shift in bar})
    if count == 1:
        number = f" #{last.number}" if copies[last.artifact] > 1 else ""
        part = "" if len(bar) > 1 or last.part == "whole" else f", {last.part}"
        return name + number + part + (", repeat" if last.repeat else "")
    if all(shift.artifact == last.artifact for shift in bar):
        return f"{name} ×{count:,}"
    if all(shift.rating == last.rating for shift in bar):
        return f"{count:,} artifacts of {counted(last.rating, 'dot')}"
    return f"{name} and {count - 1:,} more"


def _dice(shift: Shift) -> str:
    if len(set(shift.dice.values())) == 1:
        return str(max(shift.dice.values()))
    return ", ".join(f"{dice} {stage}" for stage, dice in shift.dice.items())
