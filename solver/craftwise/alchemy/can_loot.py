"""What some loot unlocks: better odds, direct or prepared, a lower cost, or more copies."""

from collections import Counter
from collections.abc import Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Prospect, Unlocked
from craftwise.alchemy.luck.feeding import feeding, solve_work
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.answer import MAX_GOAL
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.scope import Prospects
from craftwise.optimise.deadline import Deadline

_BRANCHES = 100


def unlocked_by_loot(
    before: Bench, earlier: Sequence[Prospect], after: Bench, rows: Sequence[Prospect], work: Work
) -> tuple[tuple[Unlocked, ...], int]:
    """The changes, and for how many items the work ran out before their copies were counted."""
    nothing = Prospect(formula="", odds=0, cost=None, expected_cost=None, prepared_odds=0)
    was = dict.fromkeys((row.formula for row in rows), nothing) | {row.formula: row for row in earlier}
    then, now = Prospects(before), Prospects(after)
    loot = now.supply - then.supply
    copies: dict[str, tuple[int, int]] = {}
    uncounted = 0
    for name in sorted(
        (row.formula for row in rows if _is_sure(row)), key=lambda n: -_appetite(after, n, loot)
    ):
        if work.left > 0 and loot.keys().isdisjoint(feeding(now, [name]).scope([name]).inputs):
            continue
        fewer = _most(then, name, work) if _is_sure(was[name]) else 0
        if fewer is not None and (more := _most(now, name, work)) is not None:
            copies[name] = fewer, more
        elif _is_sure(was[name]):
            uncounted += 1
    changes = (_change(was[row.formula], row, copies.get(row.formula)) for row in rows)
    return tuple(sorted(filter(None, changes), key=_smallness)), uncounted


def _is_sure(row: Prospect) -> bool:
    return row.cost is not None or bool(row.by_plan and row.by_plan.works) or bool(row.saved and row.odds)


def _appetite(bench: Bench, name: str, loot: Counter[str]) -> float:
    """The share of an item's needs that the loot goes straight toward. The hungriest are counted first."""
    book = bench.book
    if formula := bench.formulas.get(name):
        given = [sum(book.items[each].values[e] * count for each, count in loot.items()) for e in range(5)]
        return sum(map(min, given, formula.needs)) / max(1, sum(formula.needs))
    takes = (book.members(part.item) for recipe in book.makers.get(name, ()) for part in recipe.ingredients)
    return any(not loot.keys().isdisjoint(members) for members in takes)


def _most(prospects: Prospects, item: str, work: Work) -> int | None:
    """The most that a sure plan makes, if that can be settled."""
    if work.left <= 0:
        return None
    from craftwise.alchemy.plans.find import find

    question = PlanQuestion(prospects.bench, {item: (1, MAX_GOAL)}, prospects=feeding(prospects, [item]))
    work.left -= solve_work(question.scope)
    found = find(question, lambda model: model.most_of(item), Deadline(), nodes=_BRANCHES)
    return found.goals.get(item, 0) if found.proven else None


def _change(was: Prospect, row: Prospect, copies: tuple[int, int] | None) -> Unlocked | None:
    cheaper = row.cost is not None and (was.cost is None or row.cost < was.cost)
    likelier = row.odds > was.odds or (row.prepared_odds > was.prepared_odds and was.prepared_proven)
    if not (likelier or cheaper or (copies and copies[1] > copies[0])):
        return None
    return Unlocked(
        formula=row.formula,
        odds_before=was.odds,
        odds=row.odds,
        cost_before=was.cost,
        cost=row.cost,
        prepared_odds_before=was.prepared_odds,
        prepared_odds=row.prepared_odds,
        copies_before=copies[0] if copies else None,
        copies=copies[1] if copies else None,
    )


def _smallness(change: Unlocked) -> tuple[float, float, int, str]:
    return (
        change.prepared_odds_before - change.prepared_odds,
        change.odds_before - change.odds,
        (change.copies_before or 0) - (change.copies or 0),
        change.formula,
    )
