"""A craft and `solve`'s advice as report blocks, and the wording that alchemy's reports share."""

from collections.abc import Sequence
from itertools import takewhile

from craftwise.alchemy.can_report import LONG_SHOT, cost_text
from craftwise.alchemy.plans.report import step_in_words
from craftwise.alchemy.referee import Craft, Piece
from craftwise.alchemy.rerolls import Reroll
from craftwise.alchemy.shopping import ShoppingList
from craftwise.alchemy.solve import SolveAnswer
from craftwise.alchemy.solve_recipe import Lack
from craftwise.report import (
    Block,
    Heading,
    Items,
    Line,
    Table,
    counted,
    dice_text,
    house_rule_lines,
    listed,
    percent,
    times,
)

_MOST_RECIPES = 5


def pieces_text(craft: Craft) -> str:
    return ", ".join(times(name, count) for name, count in craft.used.items()) or "no pieces"


def piece_note(piece: Piece) -> str:
    one = "" if piece.count == 1 else "one "
    kept = "kept" if piece.kept == piece.count else "one kept"
    notes = ("core", piece.core), (f"{one}doubled", piece.doubled), (kept, piece.kept)
    return ", ".join(note for note, applies in notes if applies)


def craft_report(craft: Craft) -> list[Block]:
    """A craft laid out so that a GM can check it by eye."""
    pieces = [
        (
            times(piece.material, piece.count),
            f"{piece.value * piece.count} {piece.element}" if piece.element else "–",
            cost_text(piece.cost * (piece.count - piece.kept)),
            piece_note(piece),
        )
        for piece in craft.pieces
    ]
    feats = any(total.feat for total in craft.totals)
    totals = [
        (
            total.element,
            str(total.pieces),
            f"+{total.portent}" if total.portent else "",
            *([f"+{total.feat}" if total.feat else ""] if feats else []),
            str(total.pieces + total.portent + total.feat),
            str(total.need),
        )
        for total in craft.totals
    ]
    return [
        Table(("Piece", "Gives", ">Cost", ""), pieces) if pieces else Line("It takes no pieces."),
        Table(("Element", ">Pieces", ">Portent", *([">Feat"] if feats else []), ">Total", ">Need"), totals),
        Line(f"{craft.slots_used} of {counted(craft.slots, 'slot')} used."),
        *([Line(f"It takes {listed(craft.tools)} in hand as a tool, and keeps it.")] if craft.tools else []),
        *([Line(f"It makes {craft.makes:,}.")] if craft.makes > 1 else []),
        *([Line("It is Soulbound: only its crafter can hold or use it.")] if craft.soulbound else []),
    ]


def reroll_report(reroll: Reroll) -> list[Block]:
    def action(faces: Sequence[int]) -> str:
        return f"reroll {listed([f'a {face}' for face in faces])}" if faces else "stop"

    rows = [
        (action(each.reroll), percent(each.odds), cost_text(each.expected_cost, 2)) for each in reroll.choices
    ]
    return [Heading(f"Full moon: {action(reroll.best)}"), Table(("Choice", ">Chance", ">Mean cost"), rows)]


def shopping_text(shopping: ShoppingList) -> str:
    bought = listed([times(each.material, each.count) for each in shopping.buy])
    return f"{bought} (cost {cost_text(shopping.cost)}{'' if shopping.proven else ', not proven cheapest'})"


def _lack_text(lack: Lack) -> str:
    takes, short = (listed([times(*each) for each in counts.items()]) for counts in (lack.takes, lack.short))
    tools = f", with {listed(lack.tools)}" if lack.tools else ""
    return f"from {takes or 'nothing'}{tools}: short of {short or 'pieces for all of it at once'}"


def failure_report(answer: SolveAnswer) -> list[Block]:
    blocks: list[Block] = []
    texts = [fix.text for fix in answer.fixes] + [_lack_text(lack) for lack in answer.lacks[:_MOST_RECIPES]]
    if len(answer.lacks) > _MOST_RECIPES:
        texts.append(counted(len(answer.lacks) - _MOST_RECIPES, "other recipe"))
    missing = [fix.text for fix in takewhile(lambda fix: fix.kind in ("core", "tool"), answer.fixes)]
    if 0 < len(missing) < len(texts):
        blocks.append(
            Line(f"There is {listed(missing)}. Even with {'one' if len(missing) == 1 else 'those'}:")
        )
        del texts[: len(missing)]
    elif missing:
        texts = [listed(missing)]
    if texts:
        blocks.append(Items([texts[0], *(f"or {text}" for text in texts[1:])]))
    if answer.by_plan and answer.by_plan.works:
        blocks.append(Line(f"A plan makes it from what you hold: {answer.by_plan.hint}.", "good"))
    elif answer.by_plan:
        blocks.append(Line("A plan may make it from what you hold; try plan before you shop."))
    if answer.shopping:
        blocks.append(Line(f"Under these dice, get {shopping_text(answer.shopping)}."))
    if answer.shopping_for_sure and answer.shopping_for_sure.buy:
        blocks.append(Line(f"To be sure of it, get {shopping_text(answer.shopping_for_sure)}."))
    return blocks


def advice_report(answer: SolveAnswer) -> list[Block]:
    """All that goes with a craft that works, but for the craft itself."""
    blocks: list[Block] = []
    if answer.borrowed:
        lent: dict[str, list[str]] = {}
        for loan in answer.borrowed:
            lent.setdefault(loan.owner, []).append(times(loan.material, loan.count))
        loans = "; ".join(f"{listed(pieces)} from {owner}" for owner, pieces in lent.items())
        blocks.append(Line(f"Borrow {loans}."))
    if burns := answer.burns:
        for core, formulas in burns.cores.items():
            blocks.append(Line(f"This burns the last {core}, the core of {listed(formulas)}.", "warn"))
        it = "it" if len(burns.cores) == 1 else "them all"
        if spared := burns.spared:
            under = f" under {spared.craft.category}" if spared.craft.category else ""
            extra = f"{cost_text(abs(spared.extra_cost))} {'more' if spared.extra_cost > 0 else 'less'}"
            extra = extra if spared.extra_cost else "the same cost"
            blocks.append(Line(f"To spare {it}, use {pieces_text(spared.craft)}{under}, for {extra}."))
        else:
            blocks.append(Line(f"No craft spares {it}."))
    if answer.runners_up:
        rows = [
            (f"+{cost_text(e.extra_cost)}", e.craft.category or "–", pieces_text(e.craft))
            for e in answer.runners_up
        ]
        blocks += [Heading("Runners-up"), Table((">Extra", "Category", "Pieces"), rows)]
    return blocks


def _categories(answer: SolveAnswer) -> list[Block]:
    if len(answer.categories) < 2 or not any(option.works for option in answer.categories):
        return []
    rows = [
        (
            option.category,
            cost_text(option.craft.cost if option.craft else None),
            f"{option.extra_cost:+,}" if option.extra_cost else "",
            pieces_text(option.craft) + " (Soulbound; only on request)" * option.craft.soulbound
            if option.craft
            else "does not work"
            if option.works is False
            else "not settled in time",
        )
        for option in answer.categories
    ]
    return [Heading("Each category"), Table(("Category", ">Cost", ">Extra", "Pieces"), rows)]


def not_learnt(formula: str) -> Heading:
    return Heading(f"{formula} cannot be made: its formula has not been learnt")


def solve_report(answer: SolveAnswer) -> list[Block]:
    dice = f"{'the saved ' * (answer.dice == answer.saved)}{dice_text(answer.dice)}" if answer.dice else None
    blocks: list[Block]
    if craft := answer.craft:
        under = f"under {craft.category} ({dice})" if dice else "with no portent's help"
        blocks = [Heading(f"{answer.formula}: cost {cost_text(craft.cost)} {under}"), *craft_report(craft)]
        if not answer.proven:
            blocks.append(
                Line(f"The time ran out. No craft costs less than {cost_text(answer.bound)}.", "warn")
            )
        blocks += advice_report(answer)
    elif step := answer.step:
        made = times(answer.formula, step.gives[answer.formula])
        blocks = [
            Heading(f"{made}: cost {cost_text(answer.cost)}"),
            Line(step_in_words(step)),
            *advice_report(answer),
        ]
    elif not answer.learnt:
        blocks = [not_learnt(answer.formula)]
    elif answer.works is None:
        blocks = [Heading(f"{answer.formula}: the time ran out before a craft was found or ruled out")]
    elif answer.lacks:
        blocks = [Heading(f"{answer.formula} cannot be made in one step"), *failure_report(answer)]
    else:
        under = f"under {dice}" if dice else "without a portent's help"
        blocks = [Heading(f"{answer.formula} does not work {under}"), *failure_report(answer)]
        if not dice:
            blocks.append(Line(f"A portent may help, as odds shows. {LONG_SHOT}", "quiet"))
    blocks += _categories(answer)
    if answer.reroll:
        blocks += reroll_report(answer.reroll)
    if answer.saved and answer.saved != answer.dice:
        blocks.append(Line(f"The saved portent, {dice_text(answer.saved)}, is the one that counts.", "warn"))
    return blocks + house_rule_lines(answer.house_rules)
