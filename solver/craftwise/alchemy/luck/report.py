"""A plan's chances as report blocks."""

from collections.abc import Sequence

from craftwise.alchemy.luck.answer import DiceAdvice, Luck
from craftwise.alchemy.plans.answer import Plan
from craftwise.report import Block, Facts, Line, Tree, listed, number, percent, times

_MOST_ROLLS_LISTED = 8
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}


def gamble_blocks(answer: Plan) -> list[Block]:
    """Nothing, unless the goals have some chance and no sure plan."""
    luck = answer.luck
    if answer.works or not answer.chance or luck is None:
        return []
    goals = listed([times(item, count) for item, count in answer.goals.items()])
    rituals = listed([*["incense"] * luck.incense, *["a full moon"] * luck.full_moon])
    how = "if you roll first" if answer.roll_first else "with the saved dice"
    facts = [
        ("Roll first", _roll_first(answer)),
        ("Mean cost", "" if answer.expected_cost is None else f"about {_rough(answer.expected_cost)}"),
        ("A failure spends", _at_stake(luck) if answer.chance < 1 else ""),
    ]
    return [
        Line(f"{goals}: {chance_text(answer)}, {how}{f' (with {rituals})' if rituals else ''}.", "warn"),
        Facts([fact for fact in facts if fact[1]]),
        Tree(goals, percent(answer.chance), [*_first_roll(answer, luck), *_stages(luck)]),
    ]


def find_blocks(answer: Plan) -> list[Block]:
    find = answer.luck and answer.luck.best_find
    if not find:
        return []
    outcome = "make it sure" if find.chance == 1 else f"raise the chance to at least {percent(find.chance)}"
    return [Line(f"The best single find is one {find.material}, which would {outcome}.")]


def saving_blocks(answer: Plan) -> list[Block]:
    if not answer.roll_first or answer.expected_cost is None or answer.cost is None:
        return []
    saving = answer.cost - answer.expected_cost
    if saving < 0.01 * answer.cost:
        return []
    return [
        Line(
            f"Roll for {listed(answer.roll_first)} first, and plan again: "
            f"that saves about {_rough(saving)} on average, for a cost of {_rough(answer.expected_cost)}."
        )
    ]


def chance_text(answer: Plan) -> str:
    chance, error = answer.chance or 0, answer.chance_error or 0
    if answer.luck and answer.luck.estimated:
        return f"about {percent(chance)} (estimated, ±{number(100 * error, 1)} points)"
    low, high = percent(max(0, chance - error)), percent(chance + error)
    return percent(chance) if low == high else f"between {low} and {high}"


def _rough(cost: float) -> str:
    return number(cost, 0 if cost >= 20 else 1 if cost >= 1 else 2)


def _roll_first(answer: Plan) -> str:
    goals = [name for name in answer.roll_first if name in answer.goals]
    helpers = [name for name in answer.roll_first if name not in answer.goals]
    return (
        f"{listed(goals)}; if need be, {listed(helpers)}" if goals and helpers else listed(goals or helpers)
    )


def _at_stake(luck: Luck) -> str:
    if not luck.at_stake:
        return "nothing"
    pieces = ", ".join(times(item, count) for item, count in luck.at_stake.items())
    return f"about {_rough(luck.lost)} on average, out of {pieces}"


def _first_roll(answer: Plan, luck: Luck) -> list[Tree]:
    if not luck.options:
        return []
    most = max(luck.options, key=lambda option: len(option.rolls))
    branches = [
        Tree(
            _rolls(option, luck.options, option is most),
            f"{percent(option.share)} of rolls",
            [Tree(option.advice, _then(option.chance))],
        )
        for option in sorted(luck.options, key=lambda option: option is most)
    ]
    return [Tree(f"Roll for {answer.roll_first[0]}", "", branches)]


def _then(chance: float) -> str:
    return "" if not chance else "then sure" if chance == 1 else f"then {percent(chance)}"


def _rolls(option: DiceAdvice, options: Sequence[DiceAdvice], is_the_rest: bool) -> str:
    """Where the rolls are many, those that are not listed elsewhere are named by a face that they show."""
    if is_the_rest:
        return "any other roll" if len(options) > 1 else "any roll"
    rolls, words = set(option.rolls), []
    others = {dice for each in options if each is not option for dice in each.rolls}
    for face in range(1, 7) if len(rolls) > _MOST_ROLLS_LISTED else ():
        showing = {dice for dice in rolls if face in dice}
        if len(showing) > 1 and not any(face in dice for dice in others):
            words.append(f"any {face}")
            rolls -= showing
    return ", ".join([*words, *("".join(map(str, dice)) for dice in sorted(rolls))])


def _stages(luck: Luck) -> list[Tree]:
    branches = [
        Tree(
            f"{_ORDINALS.get(place, f'{place}th')}: {stage.item or 'as the dice decide'}",
            _about(stage.chance),
        )
        for place, stage in enumerate(luck.stages, 1)
    ]
    return [Tree("Piece by piece", "each once those before it are made", branches)] if branches else []


def _about(chance: float) -> str:
    return "nearly always" if chance >= 0.995 else f"about {max(1, round(100 * chance))}%"
