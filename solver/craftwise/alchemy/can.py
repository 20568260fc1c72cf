"""`can`: every formula, with its chance and its cost."""

from collections.abc import Iterator, Sequence
from typing import Any

from craftwise import names, progress
from craftwise.alchemy import fixes
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.chances import RollCosts, chance_and_cost
from craftwise.alchemy.fixes import Fix
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.plans.reach import Reach, reach
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline

_AT_ONCE = 2_000


class Prospect(Frozen):
    """One formula. The first four fields are always of one direct craft."""

    formula: str
    odds: float
    cost: Cost | None
    """With no portent's help."""
    expected_cost: float | None
    """Over the rolls that work."""
    proven: bool = True
    """If not, the time ran out, and the odds are at least these."""
    saved: tuple[int, ...] | None = None
    near_miss: Fix | None = None
    """The one small thing that would make it sure."""
    by_plan: Reach | None = None
    """How a plan would make it with no fresh portent, where no direct craft does."""


class Unlocked(Frozen):
    formula: str
    odds_before: float
    odds: float
    cost_before: Cost | None
    cost: Cost | None


class CanAnswer(Frozen):
    formulas: tuple[Prospect, ...]
    """By name."""
    unlocked: tuple[Unlocked, ...] | None = None
    """What some loot has made likelier or cheaper."""
    incense: bool
    full_moon: bool
    proven: bool
    house_rules: dict[str, object]


def can(
    bench: Bench,
    *,
    incense: bool = False,
    full_moon: bool = False,
    name: str | None = None,
    uses: str | None = None,
    before: Bench | None = None,
    advice: bool = True,
    time_limit: float | None = None,
) -> CanAnswer:
    """`name` keeps the formulas whose names contain it, and `uses` those that can put that material to use.

    `before` is the same bench without some loot, to tell what the loot unlocks. `advice=False` leaves out
    near misses and what a plan would reach.
    """
    deadline = Deadline.after(time_limit)
    formulas = list(bench.formulas)
    if name:
        formulas = [each for each in formulas if names.key(name) in names.key(each)]
    if uses:
        formulas = _using(bench, formulas, bench.book.item_named(uses), deadline)
    rows = _rows(bench, formulas, incense, full_moon, deadline)
    if advice:
        unsure = [row["formula"] for row in rows if row["cost"] is None and row["odds"] < 1 and row["proven"]]
        near: dict[str, Fix] = {}
        for some in _batches(unsure):
            near |= fixes.near_misses(bench, some, deadline)
        reached = reach(bench, unsure)
        for row in rows:
            row["near_miss"], row["by_plan"] = near.get(row["formula"]), reached.get(row["formula"])
    prospects = tuple(Prospect(**row) for row in rows)
    unlocked = None
    if before:
        earlier = _rows(
            before, [each for each in formulas if each in before.formulas], incense, full_moon, deadline
        )
        unlocked = _unlocked({row["formula"]: row for row in earlier}, prospects)
    return CanAnswer(
        formulas=prospects,
        unlocked=unlocked,
        incense=incense,
        full_moon=full_moon,
        proven=all(each.proven for each in prospects),
        house_rules=bench.house_rules.changed(),
    )


def _batches(formulas: Sequence[str]) -> Iterator[Sequence[str]]:
    """The search's memory grows with the formulas that it is given at once."""
    for first in range(0, len(formulas), _AT_ONCE):
        progress.tick("Searching", first, len(formulas))
        yield formulas[first : first + _AT_ONCE]


def _rows(
    bench: Bench, formulas: Sequence[str], incense: bool, full_moon: bool, deadline: Deadline
) -> list[dict[str, Any]]:
    return [
        row for some in _batches(formulas) for row in _some_rows(bench, some, incense, full_moon, deadline)
    ]


def _some_rows(
    bench: Bench, formulas: Sequence[str], incense: bool, full_moon: bool, deadline: Deadline
) -> list[dict[str, Any]]:
    costs = RollCosts.of(bench, [Ask.making(bench.book, each) for each in formulas], deadline)
    scores, throws = costs.fresh(bench, incense, full_moon)
    rows = []
    for number, (formula, score, unaided, proven) in enumerate(
        zip(formulas, scores.tolist(), costs.unaided.tolist(), costs.proven.tolist(), strict=True)
    ):
        saved = bench.saved.get(formula)
        odds, mean = chance_and_cost(costs.under(number, saved)) if saved else chance_and_cost(score, throws)
        cost = as_cost(unaided) if unaided < NEVER else None
        rows.append(
            {
                "formula": formula,
                "odds": odds,
                "cost": cost,
                "expected_cost": mean,
                "proven": proven,
                "saved": saved,
            }
        )
    return rows


def _using(bench: Bench, formulas: Sequence[str], material: str, deadline: Deadline) -> list[str]:
    """The formulas that some roll can make with a piece of `material` as the core, or toward a need."""
    if not bench.usable[material]:
        return []
    values = bench.book.items[material].values
    suited = [
        each
        for each in formulas
        if bench.formulas[each].core == material or any(map(min, values, bench.formulas[each].needs))
    ]
    costs = RollCosts.of(bench, [Ask.making(bench.book, each, {material: 1}) for each in suited], deadline)
    works = (costs.by_roll < NEVER).any(axis=0) | ~costs.proven
    return [each for each, possible in zip(suited, works, strict=True) if possible]


def _unlocked(before: dict[str, dict[str, Any]], after: Sequence[Prospect]) -> tuple[Unlocked, ...]:
    changes = []
    for row in after:
        was = before.get(row.formula, {"odds": 0.0, "cost": None})
        cheaper = row.cost is not None and (was["cost"] is None or row.cost < was["cost"])
        if row.odds > was["odds"] or cheaper:
            changes.append(
                Unlocked(
                    formula=row.formula,
                    odds_before=was["odds"],
                    odds=row.odds,
                    cost_before=was["cost"],
                    cost=row.cost,
                )
            )
    return tuple(sorted(changes, key=lambda each: each.odds_before - each.odds))
