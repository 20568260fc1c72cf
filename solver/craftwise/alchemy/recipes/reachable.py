"""Forward reachability: what could ever be made, and at most how often, if no two things competed.

    2 Logs;  Log -> Planks x4;  Planks x5 -> Boat;  Planks x9 -> Hut     at most 8 Planks and 1 Boat; no Hut

It only rules things out. A count that keeps rising, as it does round a cycle, is *widened* to no limit.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from craftwise.alchemy.bench import Bench, Offer

MAX_TIMES = 1_000_000_000
_RISES_BEFORE_WIDENING = 6

Task = str | Offer
"""A formula, by its name, or a recipe or a trade."""


class Needs(NamedTuple):
    """What a task names. A formula's other pieces, which it asks for by element, are left out."""

    takes: Mapping[str, int]
    tools: tuple[str, ...]
    gives: Mapping[str, int]


def needs_of(bench: Bench, task: Task) -> Needs:
    if isinstance(task, Offer):
        return Needs(task.recipe.takes, task.recipe.tools, task.recipe.gives)
    formula = bench.formulas[task]
    return Needs({formula.core: 1} if formula.core else {}, formula.tools, gives_of(bench, task))


def gives_of(bench: Bench, task: Task) -> Mapping[str, int]:
    return task.recipe.gives if isinstance(task, Offer) else {task: bench.formulas[task].makes}


class Reachable(NamedTuple):
    pieces: Counter[str]
    """The most that there could ever be of each item and of each group, in the order first reached."""
    times: dict[Task, int]
    """The most times that each task could be done. Those that never can are left out."""


def reachable(bench: Bench, supply: Mapping[str, int], tasks: Iterable[Task]) -> Reachable:
    """Each task waits for more of the one thing that holds it back, and is then looked at again."""
    tasks = list(tasks)
    groups_of: dict[str, list[str]] = defaultdict(list)
    for group in bench.book.groups:
        for member in bench.book.members(group):
            groups_of[member].append(group)

    pieces: Counter[str] = Counter()
    ready = deque(range(len(tasks)))
    waiting_for: dict[str | None, list[int]] = defaultdict(list)
    times, rises = [0] * len(tasks), [0] * len(tasks)

    def gain(item: str, count: int) -> None:
        for name in (item, *groups_of.get(item, ())):
            pieces[name] = pieces.get(name, 0) + count
            ready.extend(waiting_for.pop(name, ()))

    for item, count in supply.items():
        gain(item, count)
    while ready:
        number = ready.popleft()
        task = tasks[number]
        most, scarcest = _most_times(bench, task, pieces)
        waiting_for[scarcest].append(number)
        if most <= times[number]:
            continue
        rises[number] += 1
        if rises[number] > _RISES_BEFORE_WIDENING:
            most = MAX_TIMES
        if isinstance(task, Offer) and task.shop and (limit := bench.recipes[task]) is not None:
            most = min(most, limit)
        if more := most - times[number]:
            times[number] = most
            for item, count in gives_of(bench, task).items():
                gain(item, count * more)
    return Reachable(pieces, {task: most for task, most in zip(tasks, times, strict=True) if most})


def _most_times(bench: Bench, task: Task, pieces: Mapping[str, int]) -> tuple[int, str | None]:
    """How often `pieces` allow the task, and the name that holds it to that, if any does."""
    if isinstance(task, str):
        # A portent may keep a formula's core, so one is enough, as with a tool.
        cores, tools, _ = needs_of(bench, task)
        lacking = [name for name in (*cores, *tools) if not pieces.get(name)]
        return (0, lacking[0]) if lacking else (MAX_TIMES, None)
    for tool in task.recipe.tools:
        if not pieces.get(tool):
            return 0, tool
    most, scarcest = MAX_TIMES, None
    for part in task.recipe.ingredients:
        if (times := pieces.get(part.item, 0) // part.count) < most:
            most, scarcest = times, part.item
    return most, scarcest
