"""`check`: what is wrong with a book, and what to change."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from craftwise import names
from craftwise.alchemy.bench import Bench, Holding
from craftwise.alchemy.items import MAX_COUNT, Book
from craftwise.alchemy.loops import CutShort, Loop, gaining_loops
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import weightless_shelf
from craftwise.dice.hands import hands
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import counted, listed, number
from craftwise.trees.graph import cycles

_MOST_SUGGESTIONS = 50
MOST_LUCKY_LOOPS = 50


class Problem(Frozen):
    kind: Literal[
        "clash",
        "undefined_core",
        "undefined_tool",
        "cycle",
        "unmakeable",
        "loop",
        "lucky_loop",
        "no_breakdown",
    ]
    item: str
    message: str


class CheckAnswer(Frozen):
    problems: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    """What the rules allow, but the GM may not have meant."""
    proven: bool
    """If not, the search was cut short, and there may be more."""
    materials: int
    formulas: int
    recipes: int
    notes: tuple[str, ...] = ()
    """On how the book was read."""


def check(
    book: Book, clashes: Iterable[tuple[str, str]] = (), *, time_limit: float | None = None
) -> CheckAnswer:
    """`clashes` are the item and the message of each clash that reading the book turned up."""
    deadline = Deadline.after(time_limit)
    problems = [Problem(kind="clash", item=item, message=message) for item, message in clashes]
    problems += _undefined(book)
    items = dict(book.items)
    sound = book
    while found := cycles(sound.parts):
        for cycle in found:
            way_round = " → ".join([*cycle, cycle[0]])
            message = f"breaking it down never ends ({way_round}); take one of these out of a list of parts"
            problems.append(Problem(kind="cycle", item=cycle[0], message=message))
            items |= {name: items[name].model_copy(update={"parts": ()}) for name in cycle}
        sound = Book(elements=book.elements, items=items, recipes=book.recipes, groups=book.groups)
    warnings, proven = list[Problem](), True
    try:
        problems += _unmakeable(sound, deadline)
        for loop in gaining_loops(sound, deadline):
            if loop.sure:
                problems.append(_sure_loop(loop))
            elif len(warnings) == MOST_LUCKY_LOOPS:
                raise CutShort
            else:
                warnings.append(_lucky_loop(loop))
    except CutShort:
        proven = False
    return CheckAnswer(
        problems=tuple(problems),
        warnings=(*sorted(warnings, key=lambda each: names.key(each.item)), *_unbreakable(book)),
        proven=proven,
        recipes=len(book.recipes),
        materials=sum(any(item.values) for item in book.items.values()),
        formulas=len(book.formulas),
    )


def _undefined(book: Book) -> Iterator[Problem]:
    defined = [name for name, item in book.items.items() if item.defined]
    lacking = [
        (name, needed, needed == formula.core)
        for name, formula in book.formulas.items()
        for needed in dict.fromkeys(formula.mentions)
        if needed in book.items and not book.items[needed].defined
    ]
    for place, (name, needed, is_core) in enumerate(lacking):
        meant = names.nearest(needed, defined) if place < _MOST_SUGGESTIONS else None
        advice = f'did you mean "{meant}"? If not, define it' if meant else "define it"
        role, values = ("the core", f"1 {book.elements[0]}") if is_core else ("a tool", "")
        message = f'nothing defines "{needed}", {role} of {name}; {advice}, as in {needed} [{values}]'
        yield Problem(kind="undefined_core" if is_core else "undefined_tool", item=name, message=message)


def _unbreakable(book: Book) -> Iterator[Problem]:
    for name in book.formulas:
        if name not in book.parts:
            message = f'it has no breakdown, so one that is found gives nothing; add "{name} breaks into:"'
            yield Problem(kind="no_breakdown", item=name, message=message)


def _unmakeable(book: Book, deadline: Deadline) -> Iterator[Problem]:
    """An undefined core is left out here, since nobody can say what it would give."""
    if not book.formulas:
        return
    bench = Bench(book, tuple(Holding(item=name, count=MAX_COUNT) for name in book.items))
    asks = {
        name: Ask.of(formula)
        if formula.core and book.items[formula.core].defined
        else Ask(formula.needs, formula.capacity)
        for name, formula in book.formulas.items()
    }
    every = tuple(dict.fromkeys(each.effect for dice in hands(3) for each in bench.portents(dice)))
    search = Search(
        weightless_shelf(bench, bench.usable), bench.feats, list(asks.values()), (every,), deadline
    )
    for place, (name, ask) in enumerate(asks.items()):
        if search.bound[place, 0] == NEVER:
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


def _listed(pieces: Mapping[str, float]) -> str:
    return listed([_times(name, count) for name, count in sorted(pieces.items())]) or "nothing"


def _times(name: str, count: float) -> str:
    return name if count == 1 else f"{name} ×{number(count) if count >= 0.005 else f'{count:.1g}'}"


def _sure_loop(loop: Loop) -> Problem:
    steps = []
    for step, count in loop.steps:
        if step.kind == "break":
            steps.append(f"break {_times(step.item, count)}")
        elif step.kind != "choice":
            made = step.item if step.gives == {step.item: 1} else _listed(step.gives)
            made = _times(made, count) if made == step.item else made + f", {count:,} times," * (count > 1)
            each = " each" if count > 1 else ""
            steps.append(
                f"{'craft' if step.kind == 'craft' else 'make'} {made} from {_listed(step.takes)}{each}"
            )
    message = f"a loop gains {_listed(loop.gain)} each time round ({'; '.join(steps)}); {_remedy(loop)}"
    return Problem(kind="loop", item=loop.steps[0][0].item, message=message)


def _lucky_loop(loop: Loop) -> Problem:
    counts: dict[tuple[str, str], float] = {}
    for step, count in loop.steps:
        if step.kind != "choice":
            verb = "make" if step.kind == "recipe" else step.kind
            counts[verb, step.item] = counts.get((verb, step.item), 0) + count
    steps = "; ".join(f"{verb} {_times(item, round(count, 6))}" for (verb, item), count in counts.items())
    pieces = sum(loop.gain.values())
    amount = counted(pieces, "piece") if pieces >= 0.005 else "a little"
    message = (
        f"under portents a loop gains {amount} a round on average: {_listed(loop.gain)} ({steps}); "
        f"if that is too much, {_remedy(loop)}"
    )
    return Problem(kind="lucky_loop", item=loop.steps[0][0].item, message=message)


def _remedy(loop: Loop) -> str:
    first = loop.steps[0][0]
    if first.kind == "break":
        return f"give {first.item} fewer parts, or raise the needs"
    return "raise its needs" if first.kind == "craft" else "have a recipe take more, or give less"
