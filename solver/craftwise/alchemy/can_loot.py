"""What some loot unlocks: better odds, direct or prepared, a lower cost, or more copies."""

from collections.abc import Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Prospect, Unlocked
from craftwise.alchemy.luck.feeding import feeding, solve_work
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.find import find
from craftwise.alchemy.plans.planner import MAX_GOAL
from craftwise.alchemy.plans.question import Question
from craftwise.alchemy.plans.scope import Prospects
from craftwise.optimise.deadline import Deadline

_WORK = 700
_BRANCHES = 100


def unlocked_by_loot(
    before: Bench, earlier: Sequence[Prospect], after: Bench, rows: Sequence[Prospect], deadline: Deadline
) -> tuple[tuple[Unlocked, ...], int]:
    """The changes, and for how many items the copies were left uncounted."""
    was_by_name = {row.formula: row for row in earlier}
    nothing = Prospect(formula="", odds=0, cost=None, expected_cost=None, prepared_odds=0)
    then, now, work = Prospects(before), Prospects(after), Work.within(deadline, _WORK)
    loot = (after.usable - before.usable).keys()
    changes, uncounted = [], 0
    # Copies are counted first where they are all that there could be to tell.
    for row in sorted(rows, key=lambda row: -was_by_name.get(row.formula, nothing).prepared_odds):
        was, copies = was_by_name.get(row.formula, nothing), None
        if _is_sure(row) and work.left <= 0:
            uncounted += _is_sure(was)
        elif _is_sure(row) and not loot.isdisjoint(feeding(now, [row.formula]).scope([row.formula]).inputs):
            copies = (
                _most(then, row.formula, work, deadline) if _is_sure(was) else 0,
                _most(now, row.formula, work, deadline),
            )
            if None in copies:
                copies, uncounted = None, uncounted + _is_sure(was)
        cheaper = row.cost is not None and (was.cost is None or row.cost < was.cost)
        likelier = row.odds > was.odds or (row.prepared_odds > was.prepared_odds and was.prepared_proven)
        if likelier or cheaper or (copies and copies[0] != copies[1]):
            changes.append(
                Unlocked(
                    formula=row.formula,
                    odds_before=was.odds,
                    odds=row.odds,
                    cost_before=was.cost,
                    cost=row.cost,
                    prepared_odds_before=was.prepared_odds,
                    prepared_odds=row.prepared_odds,
                    copies_before=copies and copies[0],
                    copies=copies and copies[1],
                )
            )
    return tuple(sorted(changes, key=_smallness)), uncounted


def _is_sure(row: Prospect) -> bool:
    return row.cost is not None or bool(row.by_plan and row.by_plan.works) or bool(row.saved and row.odds)


def _most(prospects: Prospects, item: str, work: Work, deadline: Deadline) -> int | None:
    question = Question(prospects.bench, {item: (1, MAX_GOAL)}, prospects=feeding(prospects, [item]))
    work.left -= solve_work(question.scope)
    found = find(question, lambda model: [model.shortfall(item)], deadline, nodes=_BRANCHES)
    return found.goals.get(item, 0) if found.proven else None


def _smallness(change: Unlocked) -> tuple[float, float, int, str]:
    return (
        change.prepared_odds_before - change.prepared_odds,
        change.odds_before - change.odds,
        (change.copies_before or 0) - (change.copies or 0),
        change.formula,
    )
