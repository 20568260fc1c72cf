"""Why not: the smallest changes that would make a craft work, each one proved by solving with it made."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add
from typing import Literal

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_CAPACITY, Book, Values
from craftwise.alchemy.portents import Effect, Portent
from craftwise.alchemy.referee import Short, referee
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask, Placement, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.model import add_craft
from craftwise.alchemy.search.moves import effect_of, move_of, weightless_shelf
from craftwise.model import Frozen
from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline

NEAR = 3
"""A formula is a near miss if it is at most this much short."""
_MOST_SIZES = 24
_SLOTS = ("one slot", "two slots", "three slots")


class Fix(Frozen):
    kind: Literal["core", "short", "slots", "piece"]
    text: str
    material: str | None = None
    elements: dict[str, int] | None = None
    """How much is short, or what the one more piece must give."""
    slots: int | None = None


def _by_name(book: Book, values: Sequence[int]) -> dict[str, int]:
    return {name: value for name, value in zip(book.elements, values, strict=True) if value}


def _no_core(bench: Bench, core: str) -> Fix:
    held = any(holding.item == core and holding.count for holding in bench.stock)
    return Fix(kind="core", text=f"no {core}{' that may be used' * held}", material=core)


def _short(book: Book, values: Sequence[int]) -> Fix:
    return Fix(kind="short", text=f"{book.in_words(values)} short", elements=_by_name(book, values))


def _slots_short(slots: int) -> Fix:
    return Fix(
        kind="slots", text=f"{_SLOTS[slots - 1] if slots <= 3 else f'{slots} slots'} short", slots=slots
    )


def _one_piece(book: Book, values: Sequence[int]) -> Fix:
    text = f"any piece of {book.in_words(values)} or more would do"
    return Fix(kind="piece", text=text, elements=_by_name(book, values))


def _only(element: int, amount: int) -> Values:
    return tuple(amount * (e == element) for e in range(5))  # type: ignore[return-value]


def _known_sizes(book: Book) -> list[Values]:
    """The sizes that pieces come in, smallest first; an even spread of them where there are many."""
    sizes = []
    for element, values in enumerate(zip(*(item.values for item in book.items.values()), strict=True)):
        known = sorted(set(values) - {0}, reverse=True)
        sizes += [_only(element, size) for size in known[:: len(known) // _MOST_SIZES + 1]]
    return sorted(sizes, key=max)


def near_misses(bench: Bench, formulas: Sequence[str], deadline: Deadline) -> dict[str, Fix]:
    """The one small thing that would make each formula sure, under its saved portent if it has one."""
    alike: dict[tuple[Effect, ...], list[str]] = {}
    for name in formulas:
        saved = bench.portents(bench.saved[name]) if name in bench.saved else [None]
        alike.setdefault(tuple(map(effect_of, saved)), []).append(name)
    found: dict[str, Fix] = {}
    for helps, some in alike.items():
        found |= _near_misses(bench, some, helps, deadline)
    return found


@lru_cache(maxsize=4096)
def _together(helps: tuple[Effect, ...], fix: Effect) -> tuple[Effect, ...]:
    return tuple(
        replace(
            each,
            adds=tuple(map(add, each.adds, fix.adds)),
            extra_slots=each.extra_slots + fix.extra_slots,
        )
        for each in helps
    )


def _near_misses(
    bench: Bench, formulas: Sequence[str], helps: tuple[Effect, ...], deadline: Deadline
) -> dict[str, Fix]:
    """Every fix but the core is put to the search as an effect, so that one search tries them all."""
    book = bench.book
    shortfalls = [
        tuple(elements.count(e) for e in range(5))
        for total in range(1, NEAR + 1)
        for elements in combinations_with_replacement(range(5), total)
    ]
    effects = [Effect(adds=adds) for adds in shortfalls]  # type: ignore[arg-type]
    effects.insert(5, Effect(extra_slots=1))
    effects += [Effect(adds=size, extra_slots=-1) for size in _known_sizes(book) if max(size) > NEAR]
    asks, lacks_core = [], []
    for name in formulas:
        formula = book.formulas[name]
        lacks_core.append(bool(formula.core and not bench.usable[formula.core]))
        gift = book.items[formula.core].values if formula.core and lacks_core[-1] else None
        asks.append(Ask.of(formula) if gift is None else Ask(formula.needs, formula.capacity, gift=gift))
    groups = tuple(_together(helps, fix) for fix in (Effect(), *effects))
    works = Search(weightless_shelf(bench, bench.usable), bench.feats, asks, groups, deadline).weight < NEVER
    found, made = {}, {}
    for number, first in enumerate(works.argmax(axis=1).tolist()):
        name, no_core, any_works = formulas[number], lacks_core[number], works[number, first]
        if any_works and no_core and not first:
            found[name] = _no_core(bench, book.formulas[name].core or "")
        elif any_works and first and not no_core:
            if first not in made:
                effect = effects[first - 1]
                describe = _one_piece if effect.extra_slots else _short
                made[first] = _slots_short(1) if effect.extra_slots > 0 else describe(book, effect.adds)
            found[name] = made[first]
    return found


def why_not(
    bench: Bench,
    formula: str,
    ask: Ask,
    portents: Sequence[Portent | None],
    held: Mapping[str, int],
    deadline: Deadline,
) -> list[Fix]:
    """A missing core, if any; and then, with the core in hand, each other way to make up what is lacking."""
    book, core = bench.book, bench.book.formulas[formula].core
    fixes = []
    if core and (not held.get(core) or (core, 0) in ask.caps):
        fixes.append(_no_core(bench, core))
        held, ask = {**held, core: 1}, ask._replace(caps=tuple(cap for cap in ask.caps if cap[0] != core))
    shelf, effects = weightless_shelf(bench, held), tuple(map(effect_of, portents))
    most_slots = min(sum(ask.needs) + sum(count for _, count in ask.musts), MAX_CAPACITY)
    sizes = [_only(e, size) for size in range(1, _MOST_SIZES + 1) for e in range(5)]
    sizes += [size for size in _known_sizes(book) if max(size) > _MOST_SIZES]
    sizes = [size for size in sizes if any(map(min, size, ask.needs))]
    roomier = [ask._replace(extra_slots=slots) for slots in range(min(most_slots, 2 * ask.capacity + 3) + 1)]
    asks = [*roomier, *(ask._replace(gift=size) for size in sizes)]
    works = (Search(shelf, bench.feats, asks, (effects,), deadline).weight[:, 0] < NEVER).tolist()
    if works[0]:
        return fixes
    if short := _least_short(bench, formula, ask, portents, shelf, held, deadline):
        fixes.append(_short(book, short))
    if any(works[: len(roomier)]):
        fixes.append(_slots_short(works.index(True)))
    smallest = {size.index(max(size)): size for size, ok in zip(sizes[::-1], works[::-1], strict=False) if ok}
    return fixes + [
        _one_piece(book, size) for size in sorted(smallest.values(), key=lambda s: (max(s), s[::-1]))
    ]


def _least_short(
    bench: Bench,
    formula: str,
    ask: Ask,
    portents: Sequence[Portent | None],
    shelf: Shelf,
    held: Mapping[str, int],
    deadline: Deadline,
) -> tuple[int, ...] | None:
    """The least shortfall in all. Extra sixes stand in for it, and the referee then names it."""

    def short_by(portent: Portent | None, placement: Placement) -> tuple[int, ...]:
        try:
            referee(bench, move_of(bench, formula, portent, shelf, placement), held)
        except Short as foul:
            return foul.short
        return ()

    def aided(portent: Portent | None, more: int) -> Effect:
        return replace(effect_of(portent), adds_anywhere=effect_of(portent).adds_anywhere + more)

    tries = [(portent, more) for more in range(1, NEAR + 2) for portent in portents]
    search = Search(shelf, bench.feats, [ask], tuple((aided(*each),) for each in tries), deadline)
    for group, (portent, _) in enumerate(tries):
        if (placement := search.placement(0, group)) is not None:
            return short_by(portent, placement)
    shortfalls = []
    for portent in portents:
        model = cp_sat.new_model()
        craft = add_craft(model, shelf, ask, bench.feats, aided(portent, sum(ask.needs)), search.useful)
        solution = cp_sat.minimise(model, sum(craft.sixes), deadline=deadline)
        if solution.works:
            shortfalls.append(short_by(portent, craft.placement(solution)))
    return min(shortfalls, key=sum, default=None)
