"""The rows of `can` for the items that recipes make."""

from collections.abc import Mapping, Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Fix, Prospect, Reach
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.luck.brief import hint_for
from craftwise.alchemy.plans.scope import salvage, wholes_first
from craftwise.alchemy.recipes.makeable import Makeable, makeable
from craftwise.alchemy.recipes.reachable import reachable
from craftwise.optimise.deadline import Deadline


def recipe_rows(
    bench: Bench, items: Sequence[str], by_formula: Mapping[str, Prospect], deadline: Deadline
) -> dict[str, Prospect]:
    """An item that has a formula too keeps the better of its two rows."""
    rows = {}
    for name, found in makeable(bench, items, deadline).items():
        row, other = _row(name, found), by_formula.get(name)
        rows[name] = row if other is None else _either(row, other)
    for name in _behind_gambles(bench, {**by_formula, **rows}):
        if name in rows and not (rows[name].prepared_odds or rows[name].near_miss):
            fix = Fix(kind="gamble", text="it takes luck with a formula: plan gives the chance")
            rows[name] = rows[name].model_copy(update={"near_miss": fix})
    return rows


def _behind_gambles(bench: Bench, rows: Mapping[str, Prospect]) -> set[str]:
    """What recipes and trades could give if the gambles came off, and could not if they all failed."""
    sure = [name for name, row in rows.items() if name in bench.formulas and row.prepared_odds == 1]
    gambles = [name for name, row in rows.items() if name in bench.formulas and 0 < row.prepared_odds < 1]
    if not gambles:
        return set()
    supply = salvage(bench, bench.usable, wholes_first(bench))
    lucky, unlucky = (
        reachable(bench, supply, [*formulas, *bench.recipes]).pieces for formulas in (sure + gambles, sure)
    )
    return {name for name in lucky if lucky[name] > unlucky[name] == supply[name]}


def _row(name: str, found: Makeable) -> Prospect:
    cost = None if found.direct_cost is None else as_cost(found.direct_cost)
    by_plan = None
    if cost is None and found.works is not False:
        by_plan = Reach(works=found.works, hint=hint_for(name, found.actions) if found.works else None)
    return Prospect(
        formula=name,
        odds=0 if cost is None else 1,
        cost=cost,
        expected_cost=cost,
        prepared_odds=1 if found.works else 0,
        prepared_proven=found.works is not None,
        by_plan=by_plan,
    )


def _either(by_recipe: Prospect, by_formula: Prospect) -> Prospect:
    if by_recipe.cost is not None and (by_formula.cost is None or by_recipe.cost < by_formula.cost):
        return by_recipe.model_copy(update={"saved": by_formula.saved})
    if by_recipe.prepared_odds and by_formula.odds < 1:
        update = {"prepared_odds": 1.0, "prepared_proven": True, "by_plan": by_recipe.by_plan}
        return by_formula.model_copy(update=update)
    return by_formula
