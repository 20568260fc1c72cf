"""Why not: the smallest changes that would make a craft work, each one proved by solving with it made."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations_with_replacement
from operator import add

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Fix
from craftwise.alchemy.items import MAX_CAPACITY, Book, Values
from craftwise.alchemy.portents import Effect, Portent
from craftwise.alchemy.referee import Move, Short, referee
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import effect_of, move_of, weightless_shelf
from craftwise.optimise.deadline import Deadline

NEAR = 3
"""A formula is a near miss if it is at most this much short."""
_SHORTFALLS: list[Values] = [
    tuple(elements.count(e) for e in range(5))  # type: ignore[misc]
    for total in range(1, NEAR + 1)
    for elements in combinations_with_replacement(range(5), total)
]
_MOST_SIZES = 24
_SLOTS = ("one slot", "two slots", "three slots")


def _by_name(book: Book, values: Sequence[int]) -> dict[str, int]:
    return {name: value for name, value in zip(book.elements, values, strict=True) if value}


def _missing(bench: Bench, formula: str, held: Mapping[str, int]) -> list[Fix]:
    """The core and the tools of which there is no piece."""
    core, tools = bench.book.formulas[formula].core, bench.book.formulas[formula].tools

    def fix(name: str, *, is_tool: bool) -> Fix:
        kept = any(each.count and each.item in bench.book.members(name) for each in bench.stock)
        text = f"no {name}{' as a tool' if is_tool else ''}{' that may be used' if kept else ''}"
        return Fix(kind="tool" if is_tool else "core", text=text, material=name)

    fixes = [fix(core, is_tool=False)] if core and not held.get(core) else []
    for tool in tools:
        members = bench.book.members(tool)
        if sum(held.get(name, 0) for name in members) <= (core in members and not fixes):
            fixes.append(fix(tool, is_tool=True))
    return fixes


def _short(book: Book, values: Sequence[int], *, fits: bool) -> Fix:
    """Where pieces of just that much do not fit, only a portent or a feat makes it up."""
    text = f"{book.in_words(values)} short{'' if fits else ', with too few slots free'}"
    return Fix(kind="short", text=text, elements=_by_name(book, values))


def _with_pieces_for(ask: Ask, short: Sequence[int]) -> Ask:
    """What is left to make once a piece for each element that is short has taken its slot."""
    needs = tuple(max(0, need - amount) for need, amount in zip(ask.needs, short, strict=True))
    return ask._replace(needs=needs, extra_slots=ask.extra_slots - sum(map(bool, short)))  # type: ignore[arg-type]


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
    """Each fix is put to the search as an effect, so that one search tries them all.

    A shortfall leads only if pieces for it would fit. Otherwise one larger piece does, if any would do.
    """
    book, shelf = bench.book, weightless_shelf(bench, bench.usable)
    # The smallest fix first: none, 1 of an element, a slot, up to `NEAR` in all, and then one more piece.
    effects = [
        Effect(),
        *(Effect(adds=adds) for adds in _SHORTFALLS if sum(adds) == 1),
        Effect(extra_slots=1),
    ]
    effects += [Effect(adds=adds) for adds in _SHORTFALLS if sum(adds) > 1]
    first_piece = len(effects)
    sizes = [_only(e, size) for size in range(1, NEAR + 1) for e in range(5)]
    sizes += [size for size in _known_sizes(book) if max(size) > NEAR]
    effects += [Effect(adds=size, extra_slots=-1) for size in sizes]

    missing = {name: _missing(bench, name, bench.usable) for name in formulas}
    asks = {name: _as_if_held(book, name, missing[name]) for name in formulas if len(missing[name]) < 2}
    groups = tuple(_together(helps, fix) for fix in effects)
    works = Search(shelf, bench.feats, list(asks.values()), groups, deadline).weight < NEVER
    firsts, pieces = (
        works.argmax(axis=1).tolist(),
        (first_piece + works[:, first_piece:].argmax(axis=1)).tolist(),
    )
    found: dict[str, Fix] = {}
    shortfalls = {}
    for number, (name, first, piece) in enumerate(zip(asks, firsts, pieces, strict=True)):
        if missing[name]:
            found |= {name: missing[name][0]} if works[number, 0] else {}
        elif (
            first and works[number, piece] and (first == piece or effects[first].adds != effects[piece].adds)
        ):
            found[name] = _one_piece(book, effects[piece].adds)
        elif first and effects[first].extra_slots:
            found[name] = _slots_short(1)
        elif first:
            shortfalls[name] = effects[first].adds
    with_pieces = [_with_pieces_for(asks[name], short) for name, short in shortfalls.items()]
    fits = (
        Search(shelf, bench.feats, with_pieces, (helps,), deadline).weight[:, 0] < NEVER if shortfalls else ()
    )
    for (name, short), fit in zip(shortfalls.items(), fits, strict=True):
        found[name] = _short(book, short, fits=fit)
    return found


def _as_if_held(book: Book, name: str, missing: Sequence[Fix]) -> Ask:
    ask = Ask.making(book, name)
    for fix in missing:
        if fix.kind == "core":
            ask = ask._replace(musts=(), gift=book.items[fix.material or ""].values)
        else:
            ask = ask._replace(tools=tuple(t for t in ask.tools if t != book.members(fix.material or "")))
    return ask


def why_not(
    bench: Bench,
    formula: str,
    ask: Ask,
    portents: Sequence[Portent | None],
    held: Mapping[str, int],
    deadline: Deadline,
) -> list[Fix]:
    """Any missing core and tools; then, with those in hand, each other way to make up what is lacking.

    One that a player can act on comes first.
    """
    book = bench.book
    fixes = _missing(bench, formula, {name: n for name, n in held.items() if (name, 0) not in ask.caps})
    for fix in fixes:
        name = book.members(fix.material or "")[0]
        held = {**held, name: held.get(name, 0) + 1 if fix.kind == "tool" else 1}
        ask = ask._replace(caps=tuple(cap for cap in ask.caps if cap != (name, 0)))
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
    smallest = {size.index(max(size)): size for size, ok in zip(sizes[::-1], works[::-1], strict=False) if ok}
    pieces = [_one_piece(book, size) for size in sorted(smallest.values(), key=lambda s: (max(s), s[::-1]))]
    slots = [_slots_short(works.index(True))] if any(works[: len(roomier)]) else []
    if not (short := _least_short(bench, formula, ask, portents, shelf, held, deadline)):
        return fixes + pieces + slots
    if Search(shelf, bench.feats, [_with_pieces_for(ask, short)], (effects,), deadline).weight[0, 0] < NEVER:
        return [*fixes, _short(book, short, fits=True), *slots, *pieces]
    return [*fixes, *pieces, _short(book, short, fits=False), *slots]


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

    def short_by(move: Move) -> tuple[int, ...]:
        try:
            referee(bench, move, held)
        except Short as foul:
            return foul.short
        return ()

    def aided(portent: Portent | None, more: int) -> Effect:
        return replace(effect_of(portent), adds_anywhere=effect_of(portent).adds_anywhere + more)

    tries = [(portent, more) for more in range(1, NEAR + 2) for portent in portents]
    search = Search(shelf, bench.feats, [ask], tuple((aided(*each),) for each in tries), deadline)
    for group, (portent, _) in enumerate(tries):
        if move := move_of(bench, formula, portent, shelf, search.placement(0, group)):
            return short_by(move)
    from craftwise.alchemy.search.model import add_craft
    from craftwise.optimise import cp_sat

    shortfalls = []
    for portent in portents:
        model = cp_sat.new_model()
        craft = add_craft(model, shelf, ask, bench.feats, aided(portent, sum(ask.needs)), search.useful)
        solution = cp_sat.minimise(model, sum(craft.sixes), deadline=deadline)
        if solution.works and (move := move_of(bench, formula, portent, shelf, craft.placement(solution))):
            shortfalls.append(short_by(move))
    return min(shortfalls, key=sum, default=None)
