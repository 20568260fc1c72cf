"""The alchemy answers as report blocks."""

from collections.abc import Sequence

from craftwise.alchemy.can import CanAnswer, Prospect
from craftwise.alchemy.odds import OddsAnswer, RollResult
from craftwise.alchemy.referee import Craft, Piece
from craftwise.alchemy.shopping import ShoppingList
from craftwise.alchemy.solve import Reroll, SolveAnswer
from craftwise.report import (
    Bars,
    Block,
    Heading,
    Items,
    Line,
    Table,
    counted,
    house_rule_lines,
    listed,
    number,
    percent,
)

LONG_SHOT = "A failed portent stays until the item is made: it is never rolled again."
_RITUALS = {
    (False, False): "none",
    (True, False): "incense",
    (False, True): "full moon",
    (True, True): "both",
}


def cost_text(cost: float | None, places: int = 4) -> str:
    return "–" if cost is None else number(cost, places)


def dice_text(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))


def times(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count:,}"


def pieces_text(craft: Craft) -> str:
    return ", ".join(times(name, count) for name, count in craft.used.items()) or "no pieces"


def sections(answer: CanAnswer) -> dict[str, list[Prospect]]:
    """The formulas as a player wants them sorted: sure, gambles, waiting, near, unknown and out."""
    found: dict[str, list[Prospect]] = {
        key: [] for key in ("sure", "gambles", "waiting", "near", "unknown", "out")
    }
    for row in sorted(answer.formulas, key=lambda row: -row.odds):
        if row.saved:
            found["waiting"].append(row)
        elif row.odds:
            found["sure" if row.odds == 1 else "gambles"].append(row)
        else:
            found["unknown" if not row.proven else "near" if hint(row) else "out"].append(row)
    return found


def hint(row: Prospect) -> str:
    """What stands between a formula and a sure thing."""
    return row.near_miss.text if row.near_miss else ""


def _chance(row: Prospect) -> str:
    return percent(row.odds) if row.proven else f"≥ {percent(row.odds)}"


def can_report(answer: CanAnswer, everything: bool = False) -> list[Block]:
    if answer.unlocked is not None:
        return [*unlocked_report(answer), *house_rule_lines(answer.house_rules)]
    found = sections(answer)
    blocks: list[Block] = []
    if rows := found["sure"]:
        cells = [(row.formula, cost_text(row.cost), cost_text(row.expected_cost, 2)) for row in rows]
        blocks += [Heading("Sure things"), Table(("Formula", ">Cost", ">Mean cost"), cells)]
    if rows := found["gambles"]:
        gambles = [(row.formula, _chance(row), cost_text(row.expected_cost, 2), hint(row)) for row in rows]
        blocks += [
            Heading("Gambles"),
            Table(("Formula", ">Chance", ">Mean cost", "Not sure because"), gambles),
        ]
        blocks.append(Line(LONG_SHOT, "warn"))
    if rows := found["waiting"]:
        cells = [
            (
                row.formula,
                dice_text(row.saved or ()),
                f"works, at cost {cost_text(row.expected_cost)}"
                if row.odds
                else hint(row) or "does not work yet",
            )
            for row in rows
        ]
        blocks += [Heading("Saved portents"), Table(("Formula", "Dice", "Now"), cells)]
    if rows := found["near"]:
        blocks += [
            Heading("Near misses"),
            Table(("Formula", "What is lacking"), [(r.formula, hint(r)) for r in rows]),
        ]
    if rows := found["unknown"]:
        blocks += [Heading("Not settled in time"), Items([row.formula for row in rows])]
    if (rows := found["out"]) and everything:
        blocks += [Heading("Out of reach"), Items([row.formula for row in rows])]
    elif rows:
        blocks.append(Line(f"{counted(len(rows), 'formula')} out of reach (--all lists them).", "quiet"))
    if not answer.formulas:
        blocks.append(Line("No formula matches."))
    if answer.incense or answer.full_moon:
        blocks.append(
            Line(f"Rituals: {_RITUALS[answer.incense, answer.full_moon]}, with best play.", "quiet")
        )
    if not answer.proven:
        blocks.append(Line("The time ran out: some odds may be higher, and some costs lower.", "warn"))
    return blocks + house_rule_lines(answer.house_rules)


def unlocked_report(answer: CanAnswer) -> list[Block]:
    if not answer.unlocked:
        return [Line("This loot makes nothing likelier or cheaper.")]

    def change(before: str, after: str) -> str:
        return after if before == after else f"{before} → {after}"

    rows = [
        (
            each.formula,
            change(percent(each.odds_before), percent(each.odds)),
            change(cost_text(each.cost_before), cost_text(each.cost)),
        )
        for each in answer.unlocked
    ]
    return [Heading("What this loot unlocks"), Table(("Formula", ">Chance", ">Cost"), rows)]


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


def failure_report(answer: SolveAnswer) -> list[Block]:
    blocks: list[Block] = []
    texts = [fix.text for fix in answer.fixes]
    if len(texts) > 1 and answer.fixes[0].kind == "core":
        blocks += [Line(f"There is {texts[0]}. Even with one:"), Items(texts[1:])]
    elif texts:
        blocks.append(Items(texts))
    if answer.shopping:
        blocks.append(Line(f"Under these dice, get {shopping_text(answer.shopping)}."))
    if answer.shopping_for_sure and answer.shopping_for_sure.buy:
        blocks.append(Line(f"To be sure of it, get {shopping_text(answer.shopping_for_sure)}."))
    return blocks


def advice_report(answer: SolveAnswer) -> list[Block]:
    """All that goes with a craft that works, but for the craft itself."""
    blocks: list[Block] = []
    if answer.borrowed:
        loans = [f"{times(loan.material, loan.count)} from {loan.owner}" for loan in answer.borrowed]
        blocks.append(Line(f"Borrow {listed(loans)}."))
    if burns := answer.burns:
        for core, formulas in burns.cores.items():
            blocks.append(Line(f"This burns the last {core}, the core of {listed(formulas)}.", "warn"))
        it = "it" if len(burns.cores) == 1 else "them all"
        if spared := burns.spared:
            under = f" under {spared.craft.category}" if spared.craft.category else ""
            extra = f"{cost_text(spared.extra_cost)} more" if spared.extra_cost else "the same cost"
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
    elif answer.works is None:
        blocks = [Heading(f"{answer.formula}: the time ran out before a craft was found or ruled out")]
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


def odds_report(answer: OddsAnswer) -> list[Block]:
    mean = "" if answer.expected_cost is None else f", at a mean cost of {cost_text(answer.expected_cost, 2)}"
    if answer.saved:
        verdict = f"works, at cost {cost_text(answer.expected_cost)}" if answer.odds else "does not work yet"
        heading = Heading(f"{answer.formula}: the saved portent {dice_text(answer.saved)} {verdict}")
        return [heading, *house_rule_lines(answer.house_rules)]
    ritual = f" (rituals: {_RITUALS[answer.incense, answer.full_moon]})" * (
        answer.incense or answer.full_moon
    )
    blocks: list[Block] = [
        Heading(f"{answer.formula}: {'at least ' * (not answer.proven)}{percent(answer.odds)}{ritual}{mean}")
    ]
    if answer.odds:
        rows = [
            (
                _RITUALS[each.incense, each.full_moon],
                percent(each.odds),
                each.fraction,
                cost_text(each.expected_cost, 2),
            )
            for each in answer.rituals
        ]
        blocks += [Table(("Rituals", ">Chance", ">Exactly", ">Mean cost"), rows), *_chart(answer)]
    else:
        blocks.append(
            Line("No roll makes it; solve says what is lacking." if answer.proven else "The time ran out.")
        )
    if 0 < answer.odds < 1:
        blocks.append(Line(LONG_SHOT, "warn"))
    return blocks + house_rule_lines(answer.house_rules)


def _chart(answer: OddsAnswer) -> list[Block]:
    by_cost: dict[float | None, list[RollResult]] = {}
    for roll in sorted(answer.rolls, key=lambda roll: (roll.cost is None, roll.cost)):
        by_cost.setdefault(roll.cost, []).append(roll)
    rows = []
    for cost, rolls in by_cost.items():
        throws = sum(roll.throws for roll in rolls)
        dice = ", ".join("".join(map(str, roll.dice)) for roll in rolls)
        categories = ", ".join(dict.fromkeys(roll.category for roll in rolls if roll.category))
        if len(rolls) > 10:
            which = categories or "every other roll"
        else:
            which = f"{categories}: {dice}" if categories and len(categories + dice) < 44 else dice
        rows.append(
            ("fails" if cost is None else f"cost {cost_text(cost)}", throws / 216, f"{throws:>3}  {which}")
        )
    return [Heading("Of the 216 throws of three dice"), Bars(rows)]
