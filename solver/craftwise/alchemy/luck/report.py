"""A plan's chances as report blocks."""

from collections.abc import Sequence
from itertools import compress, groupby

from craftwise.alchemy.luck.answer import MOST_CRAFTS, DiceAdvice, Luck
from craftwise.alchemy.plans.answer import Plan
from craftwise.report import Block, Facts, Line, Tree, listed, number, percent, times

_MOST_ROLLS_LISTED, _MOST_AT_STAKE_LISTED = 8, 10
_MORE_TIME = "A longer --time-limit, or none, gives it."
_ORDINALS = {1: "1st", 2: "2nd", 3: "3rd"}


def gamble_blocks(answer: Plan) -> list[Block]:
    """Nothing, unless the goals have some chance and no sure plan."""
    luck = answer.luck
    if answer.works or not answer.chance or luck is None:
        return []
    goals = listed([times(item, count) for item, count in answer.goals.items()])
    rituals = listed(list(compress(("incense", "a full moon"), (luck.incense, luck.full_moon))))
    how = "if you roll first" if answer.roll_first else "with the saved dice"
    how += f" (with {rituals})" if rituals else ""
    facts = [
        ("Roll first", _roll_first(answer)),
        ("Mean cost", _mean_cost(answer, luck)),
        ("A failure spends", _at_stake(answer, luck)),
    ]
    return [
        Line(f"{goals}: {chance_text(answer)}, {how}.", "warn"),
        Facts([fact for fact in facts if fact[1]]),
        Tree(goals, _chance(answer), [*_first_roll(answer, luck), *_stages(luck)], outward=True),
    ]


def find_blocks(answer: Plan) -> list[Block]:
    """What follows the shopping list: the best find, or why something about the dice is missing."""
    luck = answer.luck
    if luck is None:
        return []
    if luck.cut_short:
        what = "its chance" if answer.chance is None else "the rest"
        return [Line(f"The time ran out before {what} was worked out.", "warn", tip=_MORE_TIME)]
    if answer.chance is None:
        return [
            Line(f"Lucky dice may still do it. No chance is worked out past {MOST_CRAFTS} crafts.", "warn")
        ]
    if (find := luck.best_find) is None:
        return []
    at_least = percent(min(find.chance, 0.999))
    outcome = "make it sure" if find.chance == 1 else f"raise the chance to at least {at_least}"
    return [Line(f"The best single find is one {find.material}, which would {outcome}.")]


def saving_blocks(answer: Plan) -> list[Block]:
    if answer.luck and answer.luck.cut_short:
        return [Line("The time ran out before what rolling first saves was worked out.", "quiet")]
    if not (answer.roll_first and answer.luck) or answer.expected_cost is None or answer.cost is None:
        return []
    if answer.expected_cost > 0.99 * answer.cost:
        return []
    roll, saving = listed(answer.roll_first), _rough(answer.cost - answer.expected_cost)
    cost = _mean_cost(answer, answer.luck)
    return [
        Line(f"Roll for {roll} first, and plan again: that saves about {saving}, for a mean cost of {cost}.")
    ]


def chance_text(answer: Plan) -> str:
    if answer.luck and answer.luck.estimated:
        return (
            f"{_chance(answer)} (estimated, ±{number(max(0.1, 100 * (answer.chance_error or 0)), 1)} points)"
        )
    return _chance(answer)


def _chance(answer: Plan) -> str:
    chance, error = answer.chance or 0, answer.chance_error or 0
    if answer.luck and answer.luck.estimated:
        return f"about {percent(chance)}"
    low, high = percent(max(0, chance - error)), percent(min(1, chance + error))
    return high if low == high or high.startswith("<") else f"between {low} and {high}"


def _mean_cost(answer: Plan, luck: Luck) -> str:
    if answer.expected_cost is None:
        return ""
    if not luck.cost_estimated:
        return number(answer.expected_cost, 2)
    error = "" if luck.cost_error is None else f", ±{_rough(luck.cost_error)}"
    return f"about {_rough(answer.expected_cost)} (estimated{error})"


def _rough(cost: float) -> str:
    return number(cost, 0 if cost >= 10 else 1 if cost >= 0.1 else 2)


def _roll_first(answer: Plan) -> str:
    goals = [name for name in answer.roll_first if name in answer.goals]
    helpers = [name for name in answer.roll_first if name not in answer.goals]
    return (
        f"{listed(goals)}; if need be, {listed(helpers)}" if goals and helpers else listed(goals or helpers)
    )


def _at_stake(answer: Plan, luck: Luck) -> str:
    if not luck.at_stake:
        is_unknown = luck.cut_short and answer.expected_cost is None
        return "" if is_unknown or answer.chance == 1 else "nothing"
    pieces = [times(item, count) for item, count in luck.at_stake.items()]
    if len(pieces) > _MOST_AT_STAKE_LISTED + 1:
        pieces[_MOST_AT_STAKE_LISTED:] = [f"{len(pieces) - _MOST_AT_STAKE_LISTED} other things"]
    return f"about {_rough(luck.lost)} on average, out of {listed(pieces)}"


def _first_roll(answer: Plan, luck: Luck) -> list[Tree]:
    if not luck.options:
        then = [Tree("plan again, with those dice saved")]
        return [Tree(f"Roll for {listed(answer.roll_first)}", "", then)] if answer.roll_first else []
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
    """Pieces in a row that read the same share a line."""
    branches, lines = [], [(stage.item or "any goal", _about(stage.chance)) for stage in luck.stages]
    for (item, odds), run in groupby(enumerate(lines, 1), key=lambda each: each[1]):
        first, *others = (_ORDINALS.get(place, f"{place}th") for place, _ in run)
        branches.append(Tree(f"{' to '.join([first, *others[-1:]])}: {item}", odds))
    return [Tree("Piece by piece", "each once those before it are made", branches)] if branches else []


def _about(chance: float) -> str:
    return "nearly always" if chance >= 0.995 else f"about {max(1, round(100 * chance))}%"
