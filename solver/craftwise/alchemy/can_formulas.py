"""The rows of `can` for alchemy's formulas."""

from collections.abc import Sequence

from craftwise.alchemy import fixes
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Prospect
from craftwise.alchemy.chances import RollCosts
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.luck.feeding import may_prepare
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.optimise.deadline import Deadline


def formula_rows(
    bench: Bench,
    formulas: Sequence[str],
    deadline: Deadline,
    *,
    incense: bool,
    full_moon: bool,
    near_misses: bool,
    plans: bool,
) -> list[Prospect]:
    costs = RollCosts.of(bench, [Ask.making(bench.book, name) for name in formulas], deadline)
    direct = costs.odds(bench, formulas, incense=incense, full_moon=full_moon)
    prepared_odds, by_plan = [chance for chance, _ in direct], {}
    prepared_proven = (costs.proven & (plans or not may_prepare(bench))).tolist()
    if plans and may_prepare(bench):
        from craftwise.alchemy.luck.prepared import prepare

        prepared = prepare(bench, formulas, costs, deadline)
        prepared_odds = prepared.odds(bench, formulas, incense=incense, full_moon=full_moon)
        prepared_proven, by_plan = prepared.proven, prepared.by_plan
    unaided, proven = costs.unaided.tolist(), costs.proven.tolist()
    unsure = [name for at, name in enumerate(formulas) if direct[at][0] < 1 and proven[at]]
    near = fixes.near_misses(bench, unsure, deadline) if near_misses else {}
    return [
        Prospect(
            formula=name,
            odds=direct[at][0],
            cost=as_cost(unaided[at]) if unaided[at] < NEVER else None,
            expected_cost=direct[at][1],
            proven=proven[at],
            prepared_odds=prepared_odds[at],
            prepared_proven=prepared_proven[at] or prepared_odds[at] == 1,
            saved=bench.saved.get(name),
            near_miss=near.get(name),
            by_plan=by_plan.get(name),
        )
        for at, name in enumerate(formulas)
    ]


def formulas_using(bench: Bench, formulas: Sequence[str], material: str, deadline: Deadline) -> list[str]:
    """Those that some roll can make with a piece of `material`: as the core, toward a need, or as a tool."""
    book, values = bench.book, bench.book.items[material].values
    asks = {}
    for name in formulas if bench.usable[material] else ():
        formula = book.formulas[name]
        if any(material in book.members(tool) for tool in formula.tools):
            asks[name] = Ask.making(book, name)
        elif formula.core == material or any(map(min, values, formula.needs)):
            asks[name] = Ask.making(book, name, {material: 1})
    costs = RollCosts.of(bench, list(asks.values()), deadline)
    works = (costs.by_roll < NEVER).any(axis=0) | ~costs.proven
    return [name for name, possible in zip(asks, works, strict=True) if possible]
