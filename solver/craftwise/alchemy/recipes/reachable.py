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
    return Needs({formula.core: 1} if formula.core else {}, formula.tools, {task: formula.makes})


class Reachable(NamedTuple):
    pieces: Counter[str]
    """The most that there could ever be of each item, and of each group."""
    times: dict[Task, int]
    """The most times that each task could be done. Those that never can are left out."""


def reachable(bench: Bench, supply: Mapping[str, int], tasks: Iterable[Task]) -> Reachable:
    tasks = list(tasks)
    needs = [needs_of(bench, task) for task in tasks]
    users: dict[str, list[int]] = defaultdict(list)
    for number, (takes, tools, _) in enumerate(needs):
        for name in {*takes, *tools}:
            users[name].append(number)
    groups_of: dict[str, list[str]] = defaultdict(list)
    for group in bench.book.groups:
        for member in bench.book.members(group):
            groups_of[member].append(group)

    pieces: Counter[str] = Counter()
    waiting, queued = deque(range(len(tasks))), set(range(len(tasks)))
    times, rises = [0] * len(tasks), [0] * len(tasks)

    def gain(item: str, count: int) -> None:
        for name in (item, *groups_of.get(item, ())):
            pieces[name] += count
            woken = [user for user in users.get(name, ()) if user not in queued]
            waiting.extend(woken)
            queued.update(woken)

    for item, count in supply.items():
        gain(item, count)
    while waiting:
        number = waiting.popleft()
        queued.remove(number)
        task, (takes, tools, gives) = tasks[number], needs[number]
        most = min([MAX_TIMES, *[pieces.get(name, 0) // count for name, count in takes.items()]])
        if most <= times[number] or not all(map(pieces.get, tools)):
            continue
        rises[number] += 1
        # A portent may keep a formula's core, so the cores set no limit.
        if rises[number] > _RISES_BEFORE_WIDENING or isinstance(task, str):
            most = MAX_TIMES
        if isinstance(task, Offer) and task.shop and (limit := bench.recipes[task]) is not None:
            most = min(most, limit)
        if more := most - times[number]:
            times[number] = most
            for item, count in gives.items():
                gain(item, count * more)
    return Reachable(pieces, {task: most for task, most in zip(tasks, times, strict=True) if most})
