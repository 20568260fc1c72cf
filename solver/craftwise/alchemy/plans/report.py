"""A plan in words: the tree, the steps to follow at the table, and what is spent and left."""

from collections.abc import Iterable, Iterator, Mapping

from craftwise.alchemy.luck.report import find_blocks, gamble_blocks, saving_blocks
from craftwise.alchemy.moves import Step
from craftwise.alchemy.plans.answer import MAX_GOAL, Branch, Plan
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
    if not answer.steps:
        found = "Nothing is" if answer.proven else "The search was cut short before it found anything that is"
        return [
            Line(f"{found} worth more than it would cost to make from this stock.", "warn"),
            *_obstacles(answer),
        ]
    gain = "" if answer.gain is None else f"gain {_cost(answer.gain)}, "
    steps = counted(answer.step_count or 0, "step")
    blocks = [
        Line(f"{listed(_each(answer.goals))}: {gain}cost {_cost(answer.cost)}, in {steps}.", "good"),
        *_how_many(answer),
        *([] if answer.proven else [Line(_doubt(answer), "warn")]),
        *saving_blocks(answer),
    ]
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
        Items([step_in_words(step) for step in answer.steps or ()], numbered=True),
        Facts([(label, ", ".join(words)) for label, words in facts if words]),
    ]


def _how_many(answer: Plan) -> Iterator[Line]:
    if answer.unlimited:
        yield Line(f"A loop gains from nothing, so the supply of {listed(answer.unlimited)} is unlimited.")
    elif MAX_GOAL in answer.goals.values() and (answer.most or answer.gain is not None):
        yield Line(f"A plan stops at {MAX_GOAL:,} of one thing; more may be possible.")
    elif answer.most and answer.proven:
        yield Line(f"That is as many of {answer.most} as can be had.")
    if answer.left_out:
        more = [
            f"{n:,} more {item}" if item in answer.goals else times(item, n)
            for item, n in answer.left_out.items()
        ]
        verdict = "No room beside these for" if answer.proven and answer.gain is None else "Left out"
        yield Line(f"{verdict}: {'; '.join(more)}.", "warn")


def _doubt(answer: Plan) -> str:
    if answer.gain is not None:
        limit = "" if answer.gain_bound is None else f", but none gains more than {_cost(answer.gain_bound)}"
    elif answer.bound == answer.cost:
        limit = ", but none costs less for these"
    else:
        limit = f", but none for these costs less than {_cost(answer.bound)}"
    larger = " A plan for more may exist." if answer.most or (answer.left_out and answer.gain is None) else ""
    return f"The search was cut short. This may not be the best plan{limit}.{larger}"


def _no_plan(answer: Plan) -> list[Block]:
    goals = listed(_each(answer.goals), "or" if answer.left_out else "and")
    gamble = gamble_blocks(answer)
    if answer.too_long:
        return [
            Line(f"A plan for {goals} would go round a loop too often to be listed. Ask for fewer.", "warn")
        ]
    if answer.works is None:
        least = f" Any plan costs at least {_cost(answer.bound)}." if answer.bound else ""
        said = f"The search was cut short before it found a plan for {goals}.{least}"
        return [*gamble, Line(said, "warn", tip="--time-limit searches for longer.")]
    no_plan = "No sure plan" if answer.luck and answer.chance is None else "No plan"
    blocks: list[Block] = [*gamble] or [Line(f"{no_plan} reaches {goals} from this stock.", "bad")]
    blocks += _obstacles(answer)
    if answer.shopping:
        rows = [(each.material, f"{each.count:,}", _cost(each.cost)) for each in answer.shopping]
        heading = "Shopping list, to be sure" if gamble else "Shopping list"
        blocks += [Heading(heading), Table(["Item", ">Count", ">Cost"], rows)]
        if not answer.shopping_proven:
            blocks.append(Line("This list works, but the search for a cheaper one was cut short.", "warn"))
    blocks += find_blocks(answer)
    return blocks if gamble else [*blocks, *_trees(answer)]


def _obstacles(answer: Plan) -> list[Line]:
    lines = []
    if answer.not_learnt:
        lines.append(f"{answer.crafter or 'The party'} has not learnt to make {listed(answer.not_learnt)}.")
    if answer.retired:
        lines.append(f"The book has retired {listed(answer.retired)}, which can no longer be made.")
    if answer.beyond_reach:
        lines.append(f"No known materials make {listed(answer.beyond_reach)} without a portent's help.")
    if not (lines or answer.shopping or answer.shopping_proven is None):
        cut_short = "The search for a shopping list was cut short."
        lines.append("No known materials would help." if answer.shopping_proven else cut_short)
    return [Line(line) for line in lines]


def _trees(answer: Plan) -> Iterable[Tree]:
    shown: set[tuple[str | None, ...]] = set()

    def tree(branch: Branch, spare: bool = False) -> Tree:
        origin = (branch.source, branch.whole or branch.item, branch.shop)
        notes = ["tool" if branch.tool else "", _source(branch)]
        if branch.source != "break" and branch.total not in (None, branch.count):
            notes.append(f"{branch.total:,} in all")
        if branch.total and origin in shown:
            notes.append("as above")
        elif spare and branch.source != "break":
            notes[-1] += " along the way"
        if branch.children:
            shown.add(origin)
        children = [tree(child) for child in branch.children]
        return Tree(times(branch.item, branch.count), ", ".join(filter(None, notes)), children)

    return [tree(root, root.item not in answer.goals) for root in answer.tree or ()]


def _source(branch: Branch) -> str:
    if branch.source == "break":
        return f"from {branch.whole}"
    if branch.whole:
        return f"with the {branch.whole}"
    words = {"stock": "", "shopping": "to find", "trade": f"traded at {branch.shop}"}
    return words.get(branch.source, "crafted")


def step_in_words(step: Step) -> str:
    tools = f", with {listed(step.tools)}" if step.tools else ""
    if step.recipe:
        takes, gives = listed(_each(step.all_consumed)) or "nothing", listed(_each(step.all_given))
        repeats = f", in {step.times:,} steps" if step.times > 1 else ""
        if step.shop:
            return f"At {step.shop}, trade {takes} for {gives}{tools}{repeats}."
        return f"Craft {gives} from {takes}{tools}{repeats}."
    each = ", each" if step.times > 1 else ""
    if step.craft is None:
        return f"Break {times(step.item, step.times)}{each} into {listed(_each(step.gives))}."
    if each and step.craft.makes > 1:
        each = f", each {step.craft.makes:,}"
    pieces = listed([_piece(piece, step.craft) for piece in step.craft.pieces]) or "no pieces"
    made = listed(_each(step.all_given))
    return f"Craft {made}{each} from {pieces}{tools}.{_portent(step.craft)}"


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
