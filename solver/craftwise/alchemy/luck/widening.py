"""Fits expectimax to a fixed amount of work, by iterative broadening.

A small game is searched in full, which is best play. A larger one is searched narrowly, and then ever more
broadly until the work runs out. Either way the chance is exactly that of the moves which the search chose.
If even the narrowest search is too large, play looks one piece ahead, and its chance is sampled.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from craftwise.alchemy.luck.expectimax import Breadth, Expectimax, OutOfWork
from craftwise.alchemy.luck.kinds import Kinds
from craftwise.alchemy.luck.menu import Menu
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.sampling import hand_after, playouts, wilson_interval
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action, Follow
from craftwise.alchemy.referee import Move

_MENU, _SEARCH, _RESCUES, _RUNS = 100, 400, 150, 500
"""The work for each part."""
_FEWEST_RUNS, _MOST_RUNS, _RUNS_FOR_DEAD_ENDS = 50, 10_000, 200
_SMALL_GAME = 100_000
"""With at most so many bags, the full search is tried first."""
_MOST_OFFERS = 12
_POOR_CHANCE = 0.2
"""Below this, copies that were searched with no helpers are taken to need them."""
_NARROW_TO_BROAD = (
    Breadth(rolls_helpers=False, window=1, beam=1),
    Breadth(rolls_helpers=False, window=2, beam=2),
    Breadth(rolls_helpers=False, window=4, beam=2),
    Breadth(window=4, beam=2),
    Breadth(),
)
_MYOPIC = _NARROW_TO_BROAD[0]._replace(myopic=True)


def search_in_full(quest: Quest, seeds: Sequence[Action]) -> Policy | None:
    """With every move on the menu, if the game is small."""
    formulas, offers = [*quest.leads, *quest.helpers], quest.scope.offers
    if len(offers) > _MOST_OFFERS or Kinds(quest, formulas, offers).bags_at_most() > _SMALL_GAME:
        return None
    try:
        return _exact(Menu(quest, formulas, offers, seeds, Work(4 * _MENU)), Breadth(), Work(2 * _SEARCH))
    except OutOfWork:
        return None


def search_in_part(
    quest: Quest, seeds: Sequence[Action], effort: float, *, helped: bool = False
) -> Policy | None:
    """With the helpers and recipes that `seeds` use. `effort` scales the work.

    Unless they must be `helped`, copies are first searched with no helpers, which reaches much further.
    """
    leads = _hardest_first(quest)
    helpers = sorted({move.formula for move, _ in seeds if isinstance(move, Move)} - set(leads))
    offers = list({move.offer: None for move, _ in seeds if isinstance(move, Follow)})
    policies: list[Policy] = []
    for some in ([], helpers) if helpers and quest.has_copies and not helped else (helpers,):
        menu = Menu(quest, leads + some, offers, seeds, Work(effort * _MENU))
        is_poor = all(policy.chance < _POOR_CHANCE for policy in policies)
        found = list(_broadening(menu, Work(effort * _SEARCH / (1 if is_poor else 3))))
        policies += found
    if is_poor and not found and not quest.one_roll_each:
        policies += filter(None, [_myopic(menu, Work(effort * _RUNS))])
    return max(reversed(policies), key=lambda policy: policy.at_least, default=None)


def with_rescues(policy: Policy) -> Policy:
    """Searches again if the sure planner finds a way on from some dead ends, with the moves it took."""
    quest, search = policy.quest, policy.search
    if search is None or search.is_best_play or policy.estimated:
        return policy
    if search.breadth == _NARROW_TO_BROAD[0] and set(search.menu.formulas) <= set(quest.goals):
        return policy  # The goals alone took all the work, so none is left for a helper.
    lost = (run for run in playouts(search, _RUNS_FOR_DEAD_ENDS, _RESCUES) if not run.won)
    rescues: list[Action] = []
    for run in islice(lost, int(_RESCUES / quest.solve_work)):
        there = quest.holding(hand_after(search.menu, run.moves)).with_dice(run.dice)
        rescues += there.likeliest({}).best or ()
    again = search_in_part(quest, [*policy.seeds, *rescues], 1, helped=True) if rescues else None
    return again if again and again.at_least > policy.at_least else policy


def _broadening(menu: Menu, work: Work) -> Iterator[Policy]:
    goals = sum(name in menu.quest.goals for name in menu.formulas)
    has_helpers = goals < len(menu.formulas)
    breadths = (
        each._replace(window=min(each.window, goals), rolls_helpers=each.rolls_helpers and has_helpers)
        for each in _NARROW_TO_BROAD
    )
    try:
        for breadth in dict.fromkeys(breadths):
            yield _exact(menu, breadth, work)
    except OutOfWork:
        return


def _exact(menu: Menu, breadth: Breadth, work: Work) -> Policy:
    search = Expectimax(menu, breadth, work)
    return Policy(menu.quest, search.chance({}), search=search, seeds=menu.seeds)


def _myopic(menu: Menu, work: Work) -> Policy | None:
    try:
        search = Expectimax(menu, _MYOPIC, work)
    except OutOfWork:
        return None
    wins = [run.won for run in playouts(search, _MOST_RUNS, work.left)]
    if len(wins) < _FEWEST_RUNS:
        return None
    chance, error = wilson_interval(sum(wins), len(wins))
    return Policy(menu.quest, chance, error, estimated=True, search=search, seeds=menu.seeds)


def _hardest_first(quest: Quest) -> list[str]:
    """So that a failure comes early, with little spent."""
    bench = quest.bench
    costs = quest.direct_costs(quest.leads)
    scores, _ = costs.fresh(bench, incense=False, full_moon=False)
    odds = dict(zip(quest.leads, scores.real.tolist(), strict=True))
    return sorted(quest.leads, key=odds.__getitem__)
