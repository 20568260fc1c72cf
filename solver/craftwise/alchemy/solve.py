"""`solve`: the cheapest way to make one formula under the dice that were rolled."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import Field, InstanceOf

from craftwise.alchemy import alternatives
from craftwise.alchemy.alternatives import Alternative, BurntCores
from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.can_answer import Fix, Reach
from craftwise.alchemy.can_recipes import recipe_rows
from craftwise.alchemy.fixes import why_not
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.moves import Follow, Step, judge
from craftwise.alchemy.plans.reach import reach
from craftwise.alchemy.portents import Portent, category_named
from craftwise.alchemy.recipes.direct import offers_for
from craftwise.alchemy.referee import Craft, Foul, Move, Piece, referee, tools_in_hand
from craftwise.alchemy.rerolls import Reroll, reroll_advice
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import FoundMove, best_moves, best_of
from craftwise.alchemy.shopping import ShoppingList, shopping_list
from craftwise.alchemy.solve_recipe import Lack, best_step, lacks
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import dice_text, listed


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
    category: str | None = None
    cost: Cost | None
    proven: bool
    bound: Cost | None
    pieces: tuple[Piece, ...] = ()
    dice: tuple[int, ...] | None = None
    saved: tuple[int, ...] | None = None
    craft: Craft | None = None
    step: Step | None = None
    """In place of `craft`, where a recipe is followed."""
    move: InstanceOf[Move] | InstanceOf[Follow] | None = Field(default=None, exclude=True)
    lacks: tuple[Lack, ...] = ()
    """If none of the item's recipes can be followed: what each is short of."""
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


@dataclass(frozen=True)
class Wishes:
    """What the player wants of the craft, beyond that it be cheap. Names are as the book spells them."""

    category: str | None = None
    full_moon: bool = False
    rerolled: Sequence[int] = ()
    protect: Mapping[str, int] = field(default_factory=dict)
    insist: Mapping[str, int] = field(default_factory=dict)
    exactly: Counter[str] | None = None
    advice: bool = True
    runners_up: int = 3


def solve(
    bench: Bench,
    formula: str,
    dice: Hand | None = None,
    *,
    time_limit: float | None = None,
    **wishes: Any,
) -> SolveAnswer:
    """`wishes` are the fields of `Wishes`, which `api.alchemy.SolveQuestion` describes and checks.

    An item with a formula and recipes goes by the formula if dice are in play, and else by the cheaper.
    """
    asked, deadline = Wishes(**wishes), Deadline.after(time_limit)
    wants_dice = dice is not None or asked.category or asked.full_moon or asked.insist
    if formula not in bench.book.formulas:
        if wants_dice:
            raise BadInput(
                f'"{formula}" is made by a recipe, which rolls no portent and names its own pieces'
            )
        return _by_recipe(bench, formula, asked, deadline)
    by_formula = _by_formula(bench, formula, dice, asked, deadline)
    if wants_dice or formula in bench.saved or formula not in bench.book.makers:
        return by_formula
    return min(by_formula, _by_recipe(bench, formula, asked, deadline), key=_cost_of_each)


def _cost_of_each(answer: SolveAnswer) -> float:
    if answer.step:
        return (answer.cost or 0) / answer.step.change[answer.formula]
    return answer.craft.cost / answer.craft.makes if answer.craft else math.inf


def _by_recipe(bench: Bench, name: str, asked: Wishes, deadline: Deadline) -> SolveAnswer:
    move = best_step(bench, name, bench.usable, asked.protect, asked.exactly)
    step, learnt = judge(bench, move) if move else None, bool(offers_for(bench, name))
    cost = as_cost(bench.book.cost_of(step.consumed)) if step else None
    by_plan = None
    if learnt and not step and asked.advice and not asked.protect and asked.exactly is None:
        by_plan = recipe_rows(bench, [name], {}, deadline)[name].by_plan
    return SolveAnswer(
        formula=name,
        learnt=learnt,
        works=bool(step),
        cost=cost,
        proven=True,
        bound=cost,
        step=step,
        move=move,
        lacks=() if step else lacks(bench, name, asked.protect),
        borrowed=bag_changes(bench, [step]).loans if step else (),
        by_plan=by_plan,
        house_rules=bench.house_rules.changed(),
    )


def _by_formula(bench: Bench, name: str, dice: Hand | None, asked: Wishes, deadline: Deadline) -> SolveAnswer:
    protect, exactly, moonlit = asked.protect, asked.exactly, bool(asked.full_moon or asked.rerolled)
    learnt = name in bench.formulas
    rolled = dice or bench.saved.get(name)
    if moonlit and dice is None:
        raise BadInput("a full moon's advice needs the dice just rolled", tip="give --roll")
    ask = _ask(bench, name, protect, asked.insist if exactly is None else exactly)
    held = bench.usable if exactly is None else exactly
    if exactly is not None:
        with suppress(Foul):  # The search sees just these pieces, so the tools are looked for here.
            tools_in_hand(bench, bench.book.formulas[name].tools, bench.usable, held)
            ask = ask._replace(tools=())

    def best_under(portents: Sequence[Portent | None]) -> Sequence[FoundMove]:
        if not learnt:
            return [FoundMove(None, proven=True)] * len(portents)
        return best_moves(bench, [(name, ask)], portents, held, deadline)[0]

    category = asked.category and category_named(asked.category)
    offered: Sequence[Portent | None] = bench.portents(rolled) if rolled else [None]
    wanted = _wanted(bench, rolled, category, moonlit)
    found = best_under(offered)
    best = best_of([each for each, portent in zip(found, offered, strict=True) if portent in wanted])
    step = judge(bench, best.best) if best.best else None
    craft = step.craft if step else None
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
        move=best.best,
        borrowed=bag_changes(bench, [step]).loans if step else (),
        categories=tuple(_option(bench, p, each, best) for p, each in zip(offered, found, strict=True) if p),
        reroll=reroll_advice(bench, rolled, asked.rerolled, category, best_under)
        if learnt and rolled and moonlit
        else None,
        house_rules=bench.house_rules.changed(),
    )
    if not (asked.advice and learnt and wanted) or best.works is None:
        return answer
    if craft:
        count = asked.runners_up if craft.consumed and exactly is None else 0
        if exactly is not None:  # Any other pieces may spare a core.
            ask = _ask(bench, name, protect, {})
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
        more["by_plan"] = by_plan = reach(under_dice, [name]).get(name)
    if exactly is None and not (by_plan and by_plan.works):
        more["shopping_for_sure"] = shopping_list(bench, name, ask, [None], held, deadline)
        more["shopping"] = shopping_list(bench, name, ask, wanted, held, deadline) if rolled else None
    return answer.model_copy(update=more)


def _ask(bench: Bench, formula: str, protect: Mapping[str, int], musts: Mapping[str, int]) -> Ask:
    caps = {name: max(0, bench.usable[name] - count) for name, count in protect.items() if bench.usable[name]}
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
        raise BadInput(f"{dice_text(dice)} {allows_instead(bench, dice, category)}")
    return [*wanted]


def allows_instead(bench: Bench, dice: Hand, category: str | None) -> str:
    return f"allows {listed([each.category for each in bench.portents(dice)], 'or')}, not {category}"


def _option(bench: Bench, portent: Portent, found: FoundMove, best: FoundMove) -> Option:
    return Option(
        category=portent.category,
        works=found.works,
        craft=referee(bench, found.best) if found.best else None,
        extra_cost=as_cost(found.cost - best.cost) if found.best and best.best else None,
    )
