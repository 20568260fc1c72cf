"""A plan in words: the tree, the steps to follow at the table, and what is spent and left."""

from collections.abc import Iterable, Mapping

from craftwise.alchemy.moves import Step
from craftwise.alchemy.plans.answer import Branch, Plan
from craftwise.alchemy.plans.planner import MAX_GOAL
from craftwise.alchemy.referee import Craft, Piece
from craftwise.report import (
    Block,
    Facts,
    Heading,
    Items,
    Line,
    Table,
    Tree,
    counted,
    dice_text,
    house_rule_lines,
    listed,
    number,
    times,
)


def report(answer: Plan) -> list[Block]:
    blocks = _plan(answer) if answer.works else _no_plan(answer)
    return [*blocks, *house_rule_lines(answer.house_rules)]


def _each(counts: Mapping[str, int]) -> list[str]:
    return [times(item, count) for item, count in counts.items()]


def _cost(cost: float | None) -> str:
    return number(cost or 0, 4)


def _plan(answer: Plan) -> list[Block]:
    steps = counted(answer.step_count or 0, "step")
    blocks: list[Block] = [
        Line(f"{listed(_each(answer.goals))}: cost {_cost(answer.cost)}, in {steps}.", "good")
    ]
    if answer.most and answer.goals[answer.most] == MAX_GOAL:
        blocks.append(Line(f"A plan stops at {MAX_GOAL:,} of one thing; more may be possible."))
    elif answer.most and answer.proven:
        blocks.append(Line(f"That is as many of {answer.most} as can be had."))
    if answer.left_out:
        more = [
            f"{n:,} more {item}" if item in answer.goals else times(item, n)
            for item, n in answer.left_out.items()
        ]
        verdict = "No room beside these for" if answer.proven else "Left out"
        blocks.append(Line(f"{verdict}: {'; '.join(more)}.", "warn"))
    if not answer.proven:
        least = answer.bound == answer.cost
        doubt = (
            "none costs less for these" if least else f"none for these costs less than {_cost(answer.bound)}"
        )
        larger = " A plan for more may exist." if answer.most or answer.left_out else ""
        blocks.append(
            Line(f"The search was cut short. This may not be the best plan, but {doubt}.{larger}", "warn")
        )
    facts = [
        ("Spent", _each(answer.spent or {}) or ["nothing"]),
        ("Left over", _each(answer.left or {})),
        (
            "Borrowed",
            [f"{times(loan.material, loan.count)} from {loan.owner}" for loan in answer.loans or ()],
        ),
    ]
    return [
        *blocks,
        *_trees(answer),
        Heading("Steps"),
        Items([_step(step) for step in answer.steps or ()], numbered=True),
        Facts([(label, ", ".join(words)) for label, words in facts if words]),
    ]


def _no_plan(answer: Plan) -> list[Block]:
    goals = listed(_each(answer.goals), "or" if answer.left_out else "and")
    if answer.works is None:
        least = f" Any plan costs at least {_cost(answer.bound)}." if answer.bound else ""
        return [Line(f"The search was cut short before it found a plan for {goals}.{least}", "warn")]
    blocks: list[Block] = [Line(f"No plan reaches {goals} from this stock.", "bad")]
    if answer.beyond_reach:
        blocks.append(
            Line(f"No known materials make {listed(answer.beyond_reach)} without a portent's help.")
        )
    elif not answer.shopping:
        known = "No known materials would help." if answer.shopping_proven else ""
        blocks.append(Line(known or "There was no time left to work out a shopping list."))
    else:
        rows = [(each.material, f"{each.count:,}", _cost(each.cost)) for each in answer.shopping]
        blocks += [Heading("Shopping list"), Table(["Item", ">Count", ">Cost"], rows)]
        if not answer.shopping_proven:
            blocks.append(Line("This list works, but the search for a cheaper one was cut short.", "warn"))
    return [*blocks, *_trees(answer)]


def _trees(answer: Plan) -> Iterable[Tree]:
    shown: set[tuple[str, str]] = set()

    def tree(branch: Branch, spare: bool = False) -> Tree:
        origin = (branch.source, branch.whole or branch.item)
        note = {"shopping": "to find", "craft": "crafted", "break": f"from {branch.whole}"}.get(
            branch.source, ""
        )
        if branch.source == "craft" and branch.total != branch.count:
            note += f", {branch.total:,} in all"
        if branch.total and origin in shown:
            note += ", as above"
        elif spare and branch.source == "craft":
            note += " along the way"
        if branch.children:
            shown.add(origin)
        return Tree(times(branch.item, branch.count), note, [tree(child) for child in branch.children])

    return [tree(root, root.item not in answer.goals) for root in answer.tree or ()]


def _step(step: Step) -> str:
    item = times(step.item, step.times)
    each = ", each" if step.times > 1 else ""
    if step.craft is None:
        return f"Break {item}{each} into {listed(_each(step.parts or {}))}."
    pieces = listed([_piece(piece, step.craft) for piece in step.craft.pieces]) or "no pieces"
    return f"Craft {item}{each} from {pieces}.{_portent(step.craft)}"


def _piece(piece: Piece, craft: Craft) -> str:
    notes = [
        f"{piece.value * piece.count:,} {piece.element}" if piece.element else "",
        "core" if piece.core else "",
        ("doubled" if piece.count == 1 else "one doubled") if piece.doubled else "",
        ("kept" if piece.kept == piece.count else "one kept") if piece.kept and craft.consumed else "",
    ]
    return f"{times(piece.material, piece.count)} ({', '.join(filter(None, notes))})"


def _portent(craft: Craft) -> str:
    helps = [f"Feats add {listed(feats)}."] if (feats := _added(craft, "feat")) else []
    if craft.category:
        does = [f"adds {listed(adds)}"] if (adds := _added(craft, "portent")) else []
        does += ["nothing is consumed"] if craft.pieces and not craft.consumed else []
        dice = dice_text(craft.dice or ())
        helps.append(f"Saved portent {dice}, as {craft.category}{': ' if does else ''}{'; '.join(does)}.")
    return "".join(f" {each}" for each in helps)


def _added(craft: Craft, by: str) -> list[str]:
    return [f"{getattr(total, by):,} {total.element}" for total in craft.totals if getattr(total, by)]
