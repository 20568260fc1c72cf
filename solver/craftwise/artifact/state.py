"""A project in play, as a campaign stores it. It holds only the tasks to come and the work in hand."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from pydantic import Field

from craftwise.artifact.schedule.tasks import Part, Practice, Task, Team
from craftwise.model import Frozen

Run = tuple[int, int, int, int, int]
"""Like tasks on consecutive copies: the first copy, how many, the `Part`, the lead, the helpers as bits."""


class Work(Frozen):
    """A copy that has been begun."""

    practice: Practice
    progress: int
    bonus_rolls: int = 0
    flaws: int = 0
    """For the GM's eyes only."""


class ArtifactState(Frozen):
    """Copies and crew go by their places in `Parts.copies` and the project's crew. Times are in periods."""

    runs: tuple[Run, ...]
    now: int = 0
    """Every team has rolled for all periods before this."""
    clocks: tuple[int, ...]
    """The periods that each of the crew has been accounted for."""
    works: dict[int, Work]
    found: dict[int, tuple[str, ...]] = Field(default_factory=dict)
    """The raw components that have been found for each unfinished copy, but for the reusable ones."""
    supplied: tuple[int, ...] = ()
    """The unfinished copies for which all were found at once, as in a campaign of format 2."""
    tools: tuple[str, ...] = ()
    """The reusable components that have been found."""
    arriving: dict[int, int]
    """The copies that were finished later than `now`, and when."""
    recent: dict[int, dict[str, float]]
    known: tuple[tuple[int, str], ...]
    """As in `Habits`."""


def packed(tasks: Iterable[Task]) -> tuple[Run, ...]:
    runs: list[Run] = []
    for job, part, team in tasks:
        what = int(part), team.lead, sum(1 << helper for helper in team.helpers)
        if runs and runs[-1][2:] == what and runs[-1][0] + runs[-1][1] == job:
            runs[-1] = (runs[-1][0], runs[-1][1] + 1, *what)
        else:
            runs.append((job, 1, *what))
    return tuple(runs)


class Queue(NamedTuple):
    tasks: list[Task]
    next_task: dict[int, Task]
    """Of each unfinished copy."""
    heads: list[Task]
    """The tasks that are first in line for all of their team."""


@lru_cache(maxsize=8)
def unpacked(runs: tuple[Run, ...]) -> Queue:
    tasks: list[Task] = []
    heads = []
    spoken_for = 0
    for first, count, part, lead, helpers in runs:
        team = Team(lead, tuple(member for member in range(helpers.bit_length()) if helpers >> member & 1))
        tasks += [Task(job, Part(part), team) for job in range(first, first + count)]
        if not spoken_for & (helpers | 1 << lead):
            heads.append(tasks[-count])
        spoken_for |= helpers | 1 << lead
    return Queue(tasks, {task.job: task for task in reversed(tasks)}, heads)
