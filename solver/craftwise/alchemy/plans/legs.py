"""A plan's *outline*, and how to branch on it when counts that balance cannot be put in order.

With one Bucket, "Bucket -> Milk" three times and "Milk x3 -> Cake + Bucket x3" balance, but no Cake can ever
start. Every real plan either has no Cake, or is three legs: anything but a Cake, one Cake with all its
ingredients in hand, and then anything. Each of the two is a tighter model, and together they lose no plan.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from craftwise.alchemy.recipes.reachable import Task


@dataclass(frozen=True)
class Leg:
    """A stretch of a plan, in which the model knows how often each task is done, but not in what order."""

    banned: frozenset[Task] = frozenset()
    one_of: frozenset[Task] = frozenset()
    """If any are given, the leg is one single step, of one of these."""
    begun: frozenset[Task] = frozenset()
    """Formulas that have been crafted before, so that their saved portents are gone."""

    def allows(self, task: Task) -> bool:
        return task not in self.banned and (not self.one_of or task in self.one_of)


@dataclass(frozen=True)
class Outline:
    """What one model takes for granted about the plan."""

    legs: tuple[Leg, ...] = (Leg(),)
    tools: frozenset[str] = frozenset()
    """Each of these is in hand at some time."""


class Stuck(NamedTuple):
    """Where the steps could not be put in order."""

    leg: int
    tasks: frozenset[Task]
    fresh: bool
    """None of these tasks had been done yet."""


def around_tools(outline: Outline, missing: Mapping[str, frozenset[Task]], behind: set[str]) -> list[Outline]:
    """Either all the missing tools are got, and those `behind` them, or one is not, and nothing uses it."""
    without = []
    for tool, users in missing.items():
        legs = tuple(replace(leg, banned=leg.banned | users) for leg in outline.legs)
        without.append(replace(outline, legs=legs))
        outline = replace(outline, tools=outline.tools | {tool})
    return [replace(outline, tools=outline.tools | behind), *without]


def around_step(outline: Outline, stuck: Stuck) -> list[Outline]:
    """Either the first (or last) of the stuck tasks' steps has a leg of its own, or there are none."""
    earlier, leg, later = outline.legs[: stuck.leg], outline.legs[stuck.leg], outline.legs[stuck.leg + 1 :]
    without = replace(leg, banned=leg.banned | stuck.tasks)
    step = replace(leg, one_of=stuck.tasks)
    if leg.one_of:
        before, after = [], []
    elif stuck.fresh or (later and later[0].one_of & stuck.tasks):
        before, after = [without], [leg]
    else:
        before, after = [leg], [without]
    begun = stuck.tasks if len(stuck.tasks) == 1 else frozenset()
    rest = (replace(each, begun=each.begun | begun) for each in (*after, *later))
    return [
        replace(outline, legs=(*earlier, *before, step, *rest)),
        replace(outline, legs=(*earlier, without, *later)),
    ]
