"""`check`: what is wrong with a book, and what to change."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Literal

from craftwise import names
from craftwise.alchemy.bench import Bench, Holding
from craftwise.alchemy.items import MAX_COUNT, Book
from craftwise.alchemy.loops import CutShort, Loop, gain_of, gaining_loops
from craftwise.alchemy.portents import portents
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import weightless_shelf
from craftwise.dice.hands import hands
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import Block, Heading, Line, Table, counted, listed, times
from craftwise.trees.graph import cycles

_MOST_SUGGESTIONS = 50


class Problem(Frozen):
    kind: Literal["clash", "undefined_core", "cycle", "unmakeable", "loop"]
    item: str
    message: str


class CheckAnswer(Frozen):
    problems: tuple[Problem, ...]
    proven: bool
    """If not, the time ran out, and there may be more."""
    materials: int
    formulas: int


def check(
    book: Book, clashes: Iterable[tuple[str, str]] = (), *, time_limit: float | None = None
) -> CheckAnswer:
    """`clashes` are the item and the message of each clash that reading the book turned up."""
    deadline = Deadline.after(time_limit)
    problems = [Problem(kind="clash", item=item, message=message) for item, message in clashes]
    problems += _undefined_cores(book)
    items = dict(book.items)
    sound = book
    while found := cycles(sound.parts):
        for cycle in found:
            way_round = " → ".join([*cycle, cycle[0]])
            message = f"breaking it down never ends ({way_round}); take one of these out of a list of parts"
            problems.append(Problem(kind="cycle", item=cycle[0], message=message))
            items |= {name: items[name].model_copy(update={"parts": ()}) for name in cycle}
        sound = Book(elements=book.elements, items=items)
    proven = True
    try:
        problems += _unmakeable(sound, deadline)
        problems += map(_loop_problem, gaining_loops(sound, deadline))
    except CutShort:
        proven = False
    return CheckAnswer(
        problems=tuple(problems),
        proven=proven,
        materials=sum(any(item.values) for item in book.items.values()),
        formulas=len(book.formulas),
    )


def _undefined_cores(book: Book) -> Iterator[Problem]:
    defined = [name for name, item in book.items.items() if item.defined]
    lacking = [
        (name, f.core) for name, f in book.formulas.items() if f.core and not book.items[f.core].defined
    ]
    for number, (name, core) in enumerate(lacking):
        meant = names.nearest(core, defined) if number < _MOST_SUGGESTIONS else None
        advice = f'did you mean "{meant}"? If not, define it' if meant else "define it"
        message = (
            f'nothing defines "{core}", the core of {name}; {advice}, as in {core} [1 {book.elements[0]}]'
        )
        yield Problem(kind="undefined_core", item=name, message=message)


def _unmakeable(book: Book, deadline: Deadline) -> Iterator[Problem]:
    """An undefined core is left out here, since nobody can say what it would give."""
    bench = Bench(book, tuple(Holding(item=name, count=MAX_COUNT) for name in book.items))
    asks = {
        name: Ask.of(formula)
        if formula.core and book.items[formula.core].defined
        else Ask(formula.needs, formula.capacity)
        for name, formula in book.formulas.items()
    }
    every = tuple(dict.fromkeys(each.effect for dice in hands(3) for each in portents(dice)))
    search = Search(
        weightless_shelf(bench, bench.usable), bench.feats, list(asks.values()), (every,), deadline
    )
    for number, (name, ask) in enumerate(asks.items()):
        if search.bound[number, 0] == NEVER:
            yield Problem(kind="unmakeable", item=name, message=_why_unmakeable(book, ask))
    if (search.bound < search.weight).any():
        raise CutShort


def _why_unmakeable(book: Book, ask: Ask) -> str:
    best = [max(values) for values in zip(*(item.values for item in book.items.values()), strict=True)]
    opening = "no known materials can meet it under any portent"
    if absent := [
        name for name, need, most in zip(book.elements, ask.needs, best, strict=True) if need and not most
    ]:
        return f"{opening}; add a material with {listed(absent)}, or drop that need"
    slots = sum(-(-need // most) for need, most in zip(ask.needs, best, strict=True) if need) + len(ask.musts)
    return f"{opening}; lower its needs, add stronger materials, or raise its Capacity ({slots} is enough)"


def _listed(pieces: Counter[str]) -> str:
    return listed([times(name, count) for name, count in sorted(pieces.items())]) or "nothing"


def _loop_problem(loop: Loop) -> Problem:
    steps = [
        f"break {times(step.item, count)}"
        if step.breaks
        else f"craft {times(step.item, count)} from {_listed(step.takes)}{' each' * (count > 1)}"
        for step, count in loop
    ]
    first = loop[0][0]
    change = f"give {first.item} fewer parts, or raise the needs" if first.breaks else "raise its needs"
    message = f"a loop gains {_listed(gain_of(loop))} each time round ({'; '.join(steps)}); {change}"
    return Problem(kind="loop", item=first.item, message=message)


def check_report(answer: CheckAnswer) -> list[Block]:
    size = f"{counted(answer.materials, 'material')} and {counted(answer.formulas, 'formula')}"
    blocks: list[Block] = [
        Heading(f"{counted(len(answer.problems), 'problem') if answer.problems else 'No problems'} in {size}")
    ]
    if answer.problems:
        rows = [(each.kind.replace("_", " "), each.item, each.message) for each in answer.problems]
        blocks.append(Table(("Kind", "Item", "What to change"), rows))
    if not answer.proven:
        blocks.append(Line("The time ran out, so there may be more.", "warn"))
    return blocks
