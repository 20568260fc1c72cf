"""An artifact plan's schedule as a Gantt chart, with what each team rolls."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from craftwise.artifact.answer import ArtifactPlan, Stint
from craftwise.artifact.tree import ArtifactTree
from craftwise.report import Block, Gantt, Heading, Line, Span, Table, counted

_MOST_BARS = 36
_LONGEST_LABEL = 40


def report(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    """A long schedule has a bar for each branch of the tree or, failing that, for each team and rating."""
    stints = plan.schedule
    one_team = len(_grouped(stints, _team)) == 1
    branch = _branches(plan.tree)
    groupings: list[Callable[[Stint], Hashable]] = [
        id,
        lambda stint: (_team(stint), stint.artifact),
        lambda stint: branch[stint.artifact] if one_team else id(stint),
        lambda stint: (_team(stint), stint.rating),
    ]
    for grouping in groupings:
        bars = _grouped(stints, grouping)
        if full or len(bars) <= _MOST_BARS:
            break
    copies = {each.name: each.count for each in plan.tree.components}
    yield Heading("Schedule")
    if any(stint.assistants for stint in stints):
        yield Line("The first name in each team leads, and the others assist.", "quiet")
    yield Gantt(
        "period",
        [Span(_team(bar[0]), _label(bar, copies), round(bar[0].start), round(bar[-1].end)) for bar in bars],
    )
    if len(bars) < len(stints):
        yield Line("Some bars span several artifacts.", "quiet", tip="--full lists each.")
    yield Heading("Each period's roll")
    rolls = {
        (_team(stint), f"{stint.rating}-dot", _dice(stint), str(stint.automatic), str(stint.difficulty)): None
        for theirs in _grouped(stints, _team)
        for stint in sorted(theirs, key=lambda stint: stint.rating)
    }
    yield Table(["Team", "Artifact", "Dice", ">Automatic", ">Difficulty"], list(rolls))
    sums = {f"{_team(stint)}, building: {stint.sum}.": None for stint in stints if "building" in stint.dice}
    yield from (Line(each, "quiet") for each in sums)


def _grouped(stints: Iterable[Stint], key: Callable[[Stint], Hashable]) -> list[list[Stint]]:
    groups: dict[Hashable, list[Stint]] = {}
    for stint in stints:
        groups.setdefault(key(stint), []).append(stint)
    return list(groups.values())


def _branches(tree: ArtifactTree) -> dict[str, str]:
    """For each name, the first component of a goal that it goes into; a goal is a branch by itself."""
    branch = {name: name for name in tree.make}
    for whole in reversed(tree.components):
        for name in whole.components:
            branch[name] = name if whole.name in tree.make or name in tree.make else branch[whole.name]
    return branch


def _team(stint: Stint) -> str:
    return " + ".join((stint.lead, *stint.assistants))


def _short(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _label(bar: Sequence[Stint], copies: dict[str, int]) -> str:
    last = bar[-1]
    name = _short(last.artifact)
    count = len({(stint.artifact, stint.number) for stint in bar})
    if count == 1:
        number = f" #{last.number}" if copies[last.artifact] > 1 else ""
        part = "" if len(bar) > 1 or last.part == "whole" else f", {last.part}"
        return name + number + part + (", repeat" if last.repeat else "")
    if all(stint.artifact == last.artifact for stint in bar):
        return f"{name} ×{count:,}"
    if all(stint.rating == last.rating for stint in bar):
        return f"{count:,} artifacts of {counted(last.rating, 'dot')}"
    return f"{name} and {count - 1:,} more"


def _dice(stint: Stint) -> str:
    if len(set(stint.dice.values())) == 1:
        return str(max(stint.dice.values()))
    return ", ".join(f"{dice} {stage}" for stage, dice in stint.dice.items())
