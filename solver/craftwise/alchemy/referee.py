"""The referee: applies the rules to one craft. It knows no solver, and every solver answers to it."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Book, Cost, as_cost
from craftwise.alchemy.portents import NO_HELP, Effect, Portent
from craftwise.errors import Refused
from craftwise.model import Frozen


class Foul(Refused):
    """A move that the rules do not allow."""


class Short(Foul):
    """A craft that is in order, but for how much of each element it is `short`."""

    def __init__(self, book: Book, short: Sequence[int]) -> None:
        super().__init__(f"{book.in_words(short)} short")
        self.short = tuple(short)


@dataclass(frozen=True)
class Move:
    """These pieces for this formula, under this portent."""

    formula: str
    pieces: Mapping[tuple[str, int | None], int]
    """How many pieces of each material count for each element; None for a piece with no elements."""
    portent: Portent | None = None
    kept: str | None = None
    """The material of which a portent that keeps one piece keeps one."""

    @property
    def used(self) -> Counter[str]:
        return _by_material((material, count) for (material, _), count in self.pieces.items())

    @property
    def consumed(self) -> Counter[str]:
        if self.portent and self.portent.effect.keeps_all:
            return Counter()
        return self.used - Counter([self.kept]) if self.kept else self.used


class Piece(Frozen):
    material: str
    element: str | None
    count: int
    value: int
    """What each of them gives to that element."""
    cost: Cost
    """Of each."""
    core: bool
    doubled: bool
    """One of them counts double."""
    kept: int
    """How many of them are not consumed."""


class Total(Frozen):
    element: str
    need: int
    pieces: int
    portent: int
    feat: int


class Craft(Frozen):
    """A craft that the referee has passed, with all that a GM needs to check it by eye."""

    formula: str
    category: str | None
    dice: tuple[int, ...] | None
    """The three that allow the category."""
    soulbound: bool
    pieces: tuple[Piece, ...]
    totals: tuple[Total, ...]
    slots_used: int
    slots: int
    consumed: dict[str, int]
    cost: Cost
    makes: int = 1
    tools: tuple[str, ...] = ()
    """The pieces that serve as the formula's tools."""

    @property
    def used(self) -> Counter[str]:
        """The pieces that take a slot, whether they are consumed or kept."""
        return _by_material((piece.material, piece.count) for piece in self.pieces)


def _by_material(pieces: Iterable[tuple[str, int]]) -> Counter[str]:
    used: Counter[str] = Counter()
    for material, count in pieces:
        used[material] += count
    return +used


def referee(bench: Bench, move: Move, held: Mapping[str, int] | None = None) -> Craft:
    """The craft that `move` comes to, or `Foul`. `held` is what is in hand, if not the bench's stock."""
    book, formula = bench.book, bench.book.formulas[move.formula]
    effect = move.portent.effect if move.portent else NO_HELP
    held = bench.usable if held is None else held
    pieces = sorted(
        ((material, element, count) for (material, element), count in move.pieces.items() if count),
        key=lambda piece: (-1 if piece[1] is None else piece[1], piece[0]),
    )
    used = move.used
    placed, given, largest = [0] * 5, [0] * 5, [("", 0)] * 5
    for material, element, count in pieces:
        values = book.items[material].values
        if count < 0 or (any(values) if element is None else not values[element]):
            raise Foul(f"{material} must count for one of its own elements")
        if element is not None:
            placed[element] += count
            given[element] += count * values[element]
            largest[element] = max(largest[element], (material, values[element]), key=lambda each: each[1])

    must_hold(used, held)
    tools = tools_in_hand(bench, formula.tools, held, used)
    if formula.core and not used[formula.core]:
        raise Foul(f"{move.formula} needs {formula.core} as its core")
    slots = effect.slots(formula.capacity) + bench.feats.capacity + sum(map(min, placed, bench.feats.slots))
    if used.total() > slots:
        raise Foul(f"{used.total()} pieces do not fit in {slots} slots")
    if move.kept and not (effect.keeps_piece and used[move.kept]):
        raise Foul(f"this portent cannot keep {move.kept}")

    lacking = [need - feat for need, feat in zip(formula.needs, bench.feats.adds, strict=True)]
    bonus, doubled = _portents_part(effect, lacking, given, [value for _, value in largest])
    short = [max(0, lack - own - extra) for lack, own, extra in zip(lacking, given, bonus, strict=True)]
    if any(short):
        raise Short(book, short)

    consumed = move.consumed
    first = {material: element for material, element, _ in reversed(pieces)}
    return Craft(
        formula=move.formula,
        category=move.portent.category if move.portent else None,
        dice=move.portent.dice if move.portent else None,
        soulbound=bool(move.portent and move.portent.soulbound),
        pieces=tuple(
            Piece(
                material=material,
                element=None if element is None else book.elements[element],
                count=count,
                value=0 if element is None else book.items[material].values[element],
                cost=as_cost(book.costs[material]),
                core=material == formula.core and element == first[material],
                doubled=element is not None and element == doubled and material == largest[element][0],
                kept=count if effect.keeps_all else int(material == move.kept and element == first[material]),
            )
            for material, element, count in pieces
        ),
        totals=tuple(
            Total(
                element=name,
                need=formula.needs[e],
                pieces=given[e],
                portent=bonus[e],
                feat=bench.feats.adds[e],
            )
            for e, name in enumerate(book.elements)
            if formula.needs[e] or given[e]
        ),
        slots_used=used.total(),
        slots=slots,
        consumed=dict(sorted(consumed.items())),
        cost=as_cost(book.cost_of(consumed)),
        makes=formula.makes,
        tools=tools,
    )


def must_hold(used: Mapping[str, int], held: Mapping[str, int]) -> None:
    for name, count in used.items():
        if count > held.get(name, 0):
            raise Foul(f"this takes {count:,} of {name}, and {held.get(name, 0):,} can be used")


def tools_in_hand(
    bench: Bench, tools: Iterable[str], held: Mapping[str, int], used: Mapping[str, int]
) -> tuple[str, ...]:
    """A piece for each tool, beside the pieces that are `used`; if possible, one that is not borrowed."""
    pieces = set()
    for tool in tools:
        spare = {name: held.get(name, 0) - used.get(name, 0) for name in bench.book.members(tool)}
        if max(spare.values()) < 1:
            second = any(used.get(name) for name in spare)
            raise Foul(f"this takes {'a second ' if second else ''}{tool} as a tool")
        own = [name for name in spare if spare[name] > bench.usable[name] - bench.own[name]]
        pieces.add(min(own or (name for name in spare if spare[name] > 0)))
    return tuple(sorted(pieces))


def _portents_part(
    effect: Effect, lacking: Sequence[int], given: Sequence[int], largest: Sequence[int]
) -> tuple[list[int], int | None]:
    """What the portent adds to each element where it helps most, and the element whose piece it doubles."""
    choices = []
    for piece, element in product(
        (None, *range(5)) if effect.doubles_piece else (None,),
        (None, *range(5)) if effect.doubles_element else (None,),
    ):
        bonus, anywhere, short = [], effect.adds_anywhere, 0
        for e in range(5):
            from_pieces = (given[e] + largest[e] * (e == piece)) * (2 if e == element else 1)
            gap = max(0, lacking[e] - from_pieces - effect.adds[e])
            placed = min(gap, anywhere)
            anywhere -= placed
            short += gap - placed
            bonus.append(from_pieces - given[e] + effect.adds[e] + placed)
        choices.append((short, bonus, piece))
    _, bonus, piece = min(choices, key=lambda choice: choice[0])
    return bonus, piece
