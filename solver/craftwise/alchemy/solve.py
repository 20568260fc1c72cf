"""`solve`: the cheapest way to make one formula under the dice that were rolled."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from pydantic import Field, InstanceOf

from craftwise.alchemy import alternatives
from craftwise.alchemy.alternatives import Alternative, BurntCores
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.fixes import Fix, why_not
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.plans.reach import Reach, reach
from craftwise.alchemy.portents import Portent, category_named, hand
from craftwise.alchemy.referee import Craft, Foul, Move, Piece, referee, tools_in_hand
from craftwise.alchemy.rerolls import Reroll, reroll_advice
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import Found, best_moves, best_of
from craftwise.alchemy.shopping import ShoppingList, shopping_list
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import dice_text, listed

_REACH_SECONDS = 2.0
Pieces = Mapping[str, int] | Iterable[str]
"""Materials with their counts, or one name for each piece."""


class Option(Frozen):
    """A category that the dice allow, and the best craft under it."""

    category: str
    works: bool | None
    craft: Craft | None
    extra_cost: Cost | None


class SolveAnswer(Frozen):
    formula: str
    learnt: bool
    works: bool | None
    """None if the time ran out before anything was found."""
    category: str | None
    cost: Cost | None
    proven: bool
    bound: Cost | None
    pieces: tuple[Piece, ...]
    dice: tuple[int, ...] | None
    saved: tuple[int, ...] | None
    craft: Craft | None
    move: InstanceOf[Move] | None = Field(default=None, exclude=True)
    borrowed: tuple[Loan, ...] = ()
    categories: tuple[Option, ...] = ()
    runners_up: tuple[Alternative, ...] = ()
    burns: BurntCores | None = None
    fixes: tuple[Fix, ...] = ()
    by_plan: Reach | None = None
    """How a plan would make it under these dice. If one would, there is nothing to shop for."""
    shopping: ShoppingList | None = None
    """To make it under these dice."""
    shopping_for_sure: ShoppingList | None = None
    reroll: Reroll | None = None
    house_rules: dict[str, object]


def solve(
    bench: Bench,
    formula: str,
    dice: Sequence[int] | None = None,
    *,
    category: str | None = None,
    full_moon: bool = False,
    rerolled: Sequence[int] = (),
    protect: Pieces = (),
    insist: Pieces = (),
    exactly: Pieces | None = None,
    advice: bool = True,
    runners_up: int = 3,
    time_limit: float | None = None,
) -> SolveAnswer:
    """With no `dice`, a saved portent applies, or else none.

    `protect` leaves so many pieces of a material alone, or all of them if only names are given. `insist`
    puts pieces in the craft, and `exactly` uses those and no others. Under a `full_moon`, `rerolled` holds
    the faces of the dice that have had their reroll. `advice=False` leaves out all but the craft itself.
    """
    deadline = Deadline.after(time_limit)
    name = bench.book.formula_named(formula)
    learnt = name in bench.formulas
    rolled = bench.saved.get(name) if dice is None else hand(dice)
    if (full_moon or rerolled) and dice is None:
        raise BadInput("a full moon's advice needs the dice just rolled", tip="give --roll")
    ask = _ask(bench, name, protect, insist if exactly is None else exactly)
    held = bench.usable if exactly is None else _counted(bench, exactly)
    if exactly is not None:
        with suppress(Foul):  # The search sees just these pieces, so the tools are looked for here.
            tools_in_hand(bench, bench.book.formulas[name].tools, bench.usable, held)
            ask = ask._replace(tools=())

    def best_under(portents: Sequence[Portent | None]) -> Sequence[Found]:
        if not learnt:
            return [Found(None, proven=True)] * len(portents)
        return best_moves(bench, [(name, ask)], portents, held, deadline)[0]

    category, moonlit = category and category_named(category), bool(full_moon or rerolled)
    offered: Sequence[Portent | None] = bench.portents(rolled) if rolled else [None]
    wanted = _wanted(bench, rolled, category, moonlit)
    found = best_under(offered)
    best = best_of([each for each, portent in zip(found, offered, strict=True) if portent in wanted])
    craft = referee(bench, best.move) if best.move else None
    answer = SolveAnswer(
        formula=name,
        learnt=learnt,
        works=best.works,
        category=craft.category if craft else None,
        cost=craft.cost if craft else None,
        proven=best.proven,
        bound=None if best.works is False else as_cost(best.bound),
        pieces=craft.pieces if craft else (),
        dice=rolled,
        saved=bench.saved.get(name),
        craft=craft,
        move=best.move,
        borrowed=bench.loans(best.move.used) if best.move else (),
        categories=tuple(_option(bench, p, each, best) for p, each in zip(offered, found, strict=True) if p),
        reroll=reroll_advice(bench, rolled, rerolled, category, best_under)
        if learnt and rolled and moonlit
        else None,
        house_rules=bench.house_rules.changed(),
    )
    if not (advice and learnt and wanted) or best.works is None:
        return answer
    if craft:
        count = runners_up if craft.consumed and exactly is None else 0
        if exactly is not None:  # Any other pieces may spare a core.
            ask = _ask(bench, name, protect, ())
        return answer.model_copy(
            update={
                "burns": alternatives.burnt_cores(bench, ask, best, craft, wanted, deadline),
                "runners_up": tuple(alternatives.runners_up(bench, ask, best, wanted, count, deadline)),
            }
        )
    more: dict[str, object] = {"fixes": tuple(why_not(bench, name, ask, wanted, held, deadline))}
    by_plan = None
    # A plan knows nothing of a forced category, or of pieces that are protected or insisted on.
    if category is None and exactly is None and ask == Ask.making(bench.book, name):
        under_dice = replace(bench, saved={**bench.saved, name: rolled}) if rolled else bench
        more["by_plan"] = by_plan = reach(under_dice, [name], time_limit=_REACH_SECONDS).get(name)
    if exactly is None and not (by_plan and by_plan.works):
        more["shopping_for_sure"] = shopping_list(bench, name, ask, [None], held, deadline)
        more["shopping"] = shopping_list(bench, name, ask, wanted, held, deadline) if rolled else None
    return answer.model_copy(update=more)


def _counted(bench: Bench, pieces: Pieces) -> Counter[str]:
    counts: Counter[str] = Counter()
    for typed, count in Counter([pieces] if isinstance(pieces, str) else pieces).items():
        counts[bench.book.item_named(typed)] += count
    return +counts


def _ask(bench: Bench, formula: str, protect: Pieces, insist: Pieces) -> Ask:
    musts = _counted(bench, insist)
    caps = {
        name: max(0, bench.usable[name] - count) if isinstance(protect, Mapping) else 0
        for name, count in _counted(bench, protect).items()
        if bench.usable[name]
    }
    for name, count in musts.items():
        if count > caps.get(name, bench.usable[name]):
            raise BadInput(f"{caps.get(name, bench.usable[name])} of {name} can be used, not {count}")
    return Ask.making(bench.book, formula, musts)._replace(caps=tuple(sorted(caps.items())))


def _wanted(bench: Bench, dice: Hand | None, category: str | None, moonlit: bool) -> list[Portent | None]:
    """Under a full moon, a category that the dice do not allow may yet come with a reroll."""
    if not dice:
        if category:
            raise BadInput(f"{category} needs dice that allow it", tip="give --roll")
        return [None]
    if not (wanted := bench.wanted(dice, category)) and not moonlit:
        allowed = listed([each.category for each in bench.portents(dice)], "or")
        raise BadInput(f"{dice_text(dice)} allows {allowed}, not {category}")
    return [*wanted]


def _option(bench: Bench, portent: Portent, found: Found, best: Found) -> Option:
    return Option(
        category=portent.category,
        works=found.works,
        craft=referee(bench, found.move) if found.move else None,
        extra_cost=as_cost(found.cost - best.cost) if found.move and best.move else None,
    )
