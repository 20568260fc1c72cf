"""The questions about one craft: can, solve and odds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import InstanceOf

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.api.requests import Faces, Pieces, PortentDice, Question, counted, meant_by, takes
from craftwise.errors import about

if TYPE_CHECKING:
    from craftwise.alchemy.can_answer import CanAnswer
    from craftwise.alchemy.odds import OddsAnswer
    from craftwise.alchemy.solve import SolveAnswer


class CanQuestion(Question):
    name: str | None = None
    """Only the formulas with this in their names."""
    uses: str | None = None
    """Only those that can put this material to use."""
    incense: bool = False
    full_moon: bool = False
    before: InstanceOf[Bench] | None = None
    """The same bench without some loot, to tell what the loot unlocks."""
    advice: bool = True
    """False leaves out near misses and what plans would reach or, with loot, counts fewer extra copies."""


@takes(CanQuestion)
def can(bench: Bench, request: CanQuestion) -> CanAnswer:
    """Every formula, with its chance and its cost."""
    from craftwise.alchemy.can import can

    with about("uses"):
        uses = request.uses and bench.book.item_named(meant_by(request.uses, bench.book, bench.book.items))
    return can(bench, **request.but(uses=uses))


class SolveQuestion(Question):
    formula: str
    dice: PortentDice | None = None
    """With none, a saved portent applies, or else no portent at all."""
    category: str | None = None
    full_moon: bool = False
    rerolled: Faces = ()
    """Under a full moon, the faces of the dice that have had their reroll."""
    protect: Pieces = ()
    """Left alone: so many pieces, or all of a material that has no count."""
    insist: Pieces = ()
    exactly: Pieces | None = None
    """These pieces, and no others."""
    runners_up: int = 3
    advice: bool = True
    """False leaves out all but the craft itself."""


@takes(SolveQuestion)
def solve(bench: Bench, request: SolveQuestion) -> SolveAnswer:
    """The cheapest way to make one formula under the dice that were rolled."""
    from craftwise.alchemy.solve import solve

    asked = request.but(formula=_made(bench, request.formula))
    for field, unstated in (("protect", MAX_COUNT), ("insist", 1), ("exactly", 1)):
        with about(field):
            if asked[field] is not None:
                some = [each for each in asked[field] if isinstance(each, str) or each[1]]
                asked[field] = counted(some, bench.book, unstated=unstated, partly=True)
    return solve(bench, **asked)


class OddsQuestion(Question):
    formula: str
    incense: bool = False
    full_moon: bool = False


@takes(OddsQuestion)
def odds(bench: Bench, request: OddsQuestion) -> OddsAnswer:
    """The chance that a formula works, which rolls make it, and what the rituals would add."""
    from craftwise.alchemy.odds import odds

    return odds(bench, **request.but(formula=_made(bench, request.formula)))


def _made(bench: Bench, typed: str) -> str:
    """An item that a formula or a recipe makes."""
    book = bench.book
    made = book.formulas.keys() | book.makers.keys()
    name = meant_by(typed, book, made)
    with about("formula"):
        if not book.find(name):
            raise names.Unknown("formula", typed, sorted(made))
        return name if name in book.makers else book.formula_named(name)
