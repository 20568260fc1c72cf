"""`can`: everything that a formula or a recipe makes, with its chance and its cost."""

from collections.abc import Sequence
from functools import partial

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import CanAnswer, Prospect
from craftwise.optimise.deadline import Deadline

_COPIES, _FEW_COPIES = 700, 100
"""The work for counting the extra copies that loot allows."""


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
    """`api.alchemy.CanQuestion` describes the arguments. Names are as the book spells them."""
    deadline = Deadline.after(time_limit)
    items = _makeable(bench)
    if name:
        items = [each for each in items if names.key(name) in names.key(each)]
    if uses:
        items = _using(bench, items, uses, deadline)
    rows_of = partial(
        _rows, deadline=deadline, incense=incense, full_moon=full_moon, plans=advice or bool(before)
    )
    rows, unlocked, uncounted = rows_of(bench, items, near_misses=advice), None, 0
    if before:
        from craftwise.alchemy.can_loot import unlocked_by_loot
        from craftwise.alchemy.luck.work import Work

        work = Work.within(deadline, _COPIES if advice else _FEW_COPIES)
        known = set(_makeable(before))
        earlier = rows_of(before, [each for each in items if each in known], near_misses=False)
        unlocked, uncounted = unlocked_by_loot(before, earlier, bench, rows, work)
    return CanAnswer(
        formulas=tuple(rows),
        unlocked=unlocked,
        uncounted=uncounted,
        rolls_portents=bool(bench.book.formulas) or not bench.book.recipes,
        incense=incense,
        full_moon=full_moon,
        proven=all(each.proven for each in rows),
        house_rules=bench.house_rules.changed(),
    )


def _by_recipe(bench: Bench) -> set[str]:
    return {part.item for recipe, shop in bench.recipes if not shop for part in recipe.products}


def _makeable(bench: Bench) -> list[str]:
    by_recipe = _by_recipe(bench)
    return [name for name in bench.book.items if name in bench.formulas or name in by_recipe]


def _rows(
    bench: Bench, items: Sequence[str], deadline: Deadline, *, plans: bool, **options: bool
) -> list[Prospect]:
    """The search for formulas is imported only for a book that has some, as NumPy is slow to load."""
    rows = {}
    if formulas := [name for name in items if name in bench.formulas]:
        from craftwise.alchemy.can_formulas import formula_rows

        rows = {row.formula: row for row in formula_rows(bench, formulas, deadline, plans=plans, **options)}
    if bench.recipes:
        from craftwise.alchemy.can_recipes import recipe_rows

        by_recipe = _by_recipe(bench)
        rows |= recipe_rows(bench, [name for name in items if name in by_recipe], rows, deadline)
    return [rows[name] for name in items]


def _using(bench: Bench, items: Sequence[str], material: str, deadline: Deadline) -> list[str]:
    using = {
        product
        for recipe, _ in (bench.recipes if bench.usable[material] else ())
        if any(material in bench.book.members(name) for name in (*recipe.takes, *recipe.tools))
        for product in recipe.gives
    }
    if formulas := [name for name in items if name in bench.formulas]:
        from craftwise.alchemy.can_formulas import formulas_using

        using.update(formulas_using(bench, formulas, material, deadline))
    return [name for name in items if name in using]
