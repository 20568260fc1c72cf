"""`check`'s answer as report blocks."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from craftwise.report import Block, Heading, Line, Table, counted, listed

if TYPE_CHECKING:
    from craftwise.alchemy.check import CheckAnswer, Problem

_MOST_NAMED = 12


def check_report(answer: CheckAnswer) -> list[Block]:
    size = [counted(answer.materials, "material"), counted(answer.formulas, "formula")]
    if answer.recipes:
        size = [*(size if answer.materials or answer.formulas else ()), counted(answer.recipes, "recipe")]
    found = counted(len(answer.problems), "problem") if answer.problems else "No problems"
    warned = f", {'and' if answer.problems else 'but'} {counted(len(answer.warnings), 'warning')}"
    blocks: list[Block] = [Heading(f"{found} in {listed(size)}{warned if answer.warnings else ''}")]
    blocks += _table(answer.problems, "Kind")
    blocks += _table([each for each in answer.warnings if each.kind != "no_breakdown"], "Warning")
    if whole := [each.item for each in answer.warnings if each.kind == "no_breakdown"]:
        more = [f"{len(whole) - _MOST_NAMED:,} more"] if len(whole) > _MOST_NAMED else []
        named = listed([*whole[:_MOST_NAMED], *more])
        blocks.append(Line(f"No breakdown is given for {counted(len(whole), 'formula')}: {named}.", "warn"))
    if not answer.proven:
        blocks.append(Line("The search was cut short, so there may be more.", "warn"))
    return blocks


def _table(problems: Sequence[Problem], kind: str) -> list[Block]:
    rows = [(each.kind.replace("_", " "), each.item, each.message) for each in problems]
    return [Table((kind, "Item", "What to change"), rows)] if rows else []
