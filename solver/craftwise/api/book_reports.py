"""The book, and the GM's changes, as report blocks."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from craftwise.api.reports import changes_report, details_report
from craftwise.report import Block, Facts, Heading, Items, Line, Table, counted, number, percent, times

if TYPE_CHECKING:
    from craftwise.api.book import Edited, Exported
    from craftwise.api.book_changes import Changed
    from craftwise.api.book_pages import Contents, Page, ShownFormula, ShownItem, ShownRecipe

_MOST_USES = 30


def changed_report(changed: Changed) -> list[Block]:
    """A preview leaves nothing out, as it is what the user agrees to."""
    blocks: list[Block] = []
    if changed.entry:
        blocks += [Line(f"{changed.entry.text}.", "good"), *details_report(changed.details)]
    elif changed.details:
        blocks += [Line("A preview; nothing has changed."), Items(changed.details)]
    if not changed.entry or changed.entry.action != "new":
        blocks += changes_report(changed.changes)
    blocks += [Line(line, "quiet") for line in changed.account]
    return blocks + [Line(note, "warn") for note in changed.notes]


def edited_report(edited: Edited) -> list[Block]:
    return changed_report(edited) + _outlook_report(edited)


def _outlook_report(edited: Edited) -> list[Block]:
    rows = [
        (each.item, *(("" if each.proven else "≥") + percent(odds) for odds in (each.odds_before, each.odds)))
        for each in edited.outlook
    ]
    return [Table(("The party could make", ">Before", ">After"), rows)] if rows else []


def export_report(exported: Exported) -> list[Block]:
    blocks: list[Block] = [Line(f"Wrote {counted(exported.items, 'item')} to {exported.file}.", "good")]
    if exported.left_out:
        left_out = f"It leaves out {counted(exported.left_out, 'item')} that the players cannot see."
        blocks.append(Line(left_out, "warn", tip="Give --gm for the whole book."))
    return blocks


def contents_report(book: Contents) -> list[Block]:
    columns = {
        "Item": [each.name for each in book.items],
        "Elements": [_elements(each) for each in book.items],
        ">Cost": [number(each.cost, 4) for each in book.items],
        ">Held": [f"{each.held:,}" if each.held else "" for each in book.items],
        "Notes": ["; ".join(filter(None, (*_marks(each), each.note))) for each in book.items],
    }
    used = {header: cells for header, cells in columns.items() if any(cells)}
    sections: dict[str, Block | None] = {
        "Items": Table(list(used), list(zip(*used.values(), strict=True))) if used else None,
        "Formulas": _lines([f"{e.name}: {_formula(e.formula)}" for e in book.items if e.formula]),
        "Breakdowns": _lines([f"{e.name}: {_pieces(e.breaks_into)}" for e in book.items if e.breaks_into]),
        "Groups": _lines([f"{name} is any of: {', '.join(each)}" for name, each in book.groups.items()]),
        "Recipes": _lines(list(map(_recipe, book.recipes))),
    }
    blocks = [each for title, block in sections.items() if block for each in (Heading(title), block)]
    return blocks or [Line("Nothing in the book has that in its name.")]


def page_report(page: Page) -> list[Block]:
    facts = {"Any of": ", ".join(page.members)}
    if item := page.item:
        holders = (
            f"{each.owner or 'the party'} {each.count:,}{' (Soulbound)' if each.soulbound else ''}"
            for each in page.holders
        )
        facts = {
            "Note": item.note,
            "Marked": ", ".join(_marks(item)),
            "Elements": _elements(item),
            "Cost": number(item.cost, 4),
            "Formula": _formula(item.formula) if item.formula else "",
            "Breaks into": _pieces(item.breaks_into),
            "Part of": ", ".join(page.part_of),
            "Held by": ", ".join(holders) or "nobody",
        }
    facts["In groups"] = ", ".join(page.groups)
    blocks: list[Block] = [Heading(page.name), Facts([each for each in facts.items() if each[1]])]
    if page.recipes:
        blocks += [Heading("Recipes"), Items(list(map(_recipe, page.recipes)))]
    if uses := page.goes_into:
        blocks += [Heading("Goes into"), Table(("Item", "As"), [(e.item, e.role) for e in uses[:_MOST_USES]])]
    if len(uses) > _MOST_USES:
        blocks.append(Line(f"And {len(uses) - _MOST_USES:,} more.", "quiet", tip="--json has them all."))
    return blocks


def _marks(item: ShownItem) -> list[str]:
    return [mark for mark in ("hidden", "retired", "unidentified") if getattr(item, mark)]


def _elements(item: ShownItem) -> str:
    return _values(item.elements) or ("?" if item.unidentified else "")


def _values(values: Mapping[str, int]) -> str:
    return ", ".join(f"{value} {element}" for element, value in values.items())


def _formula(formula: ShownFormula) -> str:
    words = [f"[{_values(formula.needs)}]", f"Capacity {formula.capacity}"]
    words += [f"Core {formula.core}"] if formula.core else []
    words += [f"Makes {formula.makes:,}"] if formula.makes > 1 else []
    words += [f"Tool {' + '.join(formula.tools)}"] if formula.tools else []
    return ", ".join(words)


def _recipe(recipe: ShownRecipe) -> str:
    tools = f", Tool {' + '.join(recipe.tools)}" if recipe.tools else ""
    return f"{_pieces(recipe.ingredients) or 'nothing'} → {_pieces(recipe.products)}{tools}"


def _pieces(counts: Mapping[str, int]) -> str:
    return " + ".join(times(name, count) for name, count in counts.items())


def _lines(lines: list[str]) -> Block | None:
    return Items(lines) if lines else None
