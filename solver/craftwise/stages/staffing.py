"""Choosing leads and helpers. The phases share no moment, so each is staffed by itself.

A best-first search changes one person's work at a time, guided by a rough model that ignores luck. Its
favourites then race in simulation, against everyone together and against leads with no helpers.

    Ayla leads all three design stages, and Bram helps     roughly 300 days
    Bram leads Insight, while Ayla leads the other two     roughly 240 days, so its neighbours are tried first
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice, product

import numpy as np

from craftwise.dice.progress_roll import ProgressRoll
from craftwise.optimise.deadline import Deadline, OutOfTime
from craftwise.stages.race import MOST_PLACES, Race
from craftwise.stages.staged import WAITING, Phase, Rota, Shift, Stage, StagedProject, Team, Teams, done_code

_LEADS = 5
"""How many of a stage's best leads are tried."""
_FULL_TEAMS = 3
_FEWEST_EXPLORED, _USUAL_MOST_EXPLORED, _MOST_EXPLORED = 700, 6_000, 200_000
_EXPLORED_A_TRIO = 4
"""The staffs to try roughly, for each way to give three stages a lead each."""
_WORTH_SIMULATING = 1.25
"""No staff is simulated that the rough model finds this much slower than its favourite."""


def choose_staff(project: StagedProject) -> Teams:
    """A team for each stage, with the usual effort. Those that the project gives are kept."""
    teams, _ = search_staff(project, Deadline(label="Choosing the staff"))
    return teams


def search_staff(project: StagedProject, deadline: Deadline) -> tuple[Teams, bool]:
    """The teams, and whether there was time for the usual effort. Each further round doubles it."""
    searches = [_Search(project, phase) for phase in project.phases]
    works = all(search.can_work for search in searches)
    effort, unsettled = 1, [search for search in searches if works and search.has_a_choice]
    with suppress(OutOfTime):
        while unsettled and (effort == 1 or deadline.thorough):
            for search in unsettled:
                search.improve(effort, deadline)
            effort, unsettled = 2 * effort, [search for search in unsettled if not search.settled]
    return tuple(team for search in searches for team in search.best), effort > 1 or not unsettled


def _rough_days(project: StagedProject, stage: Stage, shift: Shift) -> float:
    if shift == WAITING:
        return math.inf
    # Even where the minimum of rolls seems to decide, one more die makes a bad roll rarer.
    return (project.progress_roll(stage, shift.dice).rough_rolls + 2 / shift.dice) * shift.days


def _full_teams(project: StagedProject, stage: Stage) -> list[Team]:
    """Each possible lead with all the helpers that they may have, the fastest team first."""
    if given := project.given[stage]:
        return [given]
    able = [place for place, person in enumerate(project.crew) if stage.can_help(person)]
    able.sort(key=lambda place: -project.crew[place].craftsman_needs_no_tools)
    teams = [
        (lead, *[each for each in able if each != lead][: project.most_helpers(stage, lead)])
        for lead in range(len(project.crew))
    ]
    teams.sort(key=lambda team: (-project.shift(stage, team).dice, project.shift(stage, team).days))
    # Only a team that is faster than every stronger one can be the best. The exact means decide.
    days, quickest = {}, math.inf
    for team in teams:
        shift = project.shift(stage, team)
        if shift.days < quickest:
            quickest, roll = shift.days, project.progress_roll(stage, shift.dice)
            days[team] = math.inf if roll.hopeless or roll.can_sink else roll.rolls.mean * shift.days
    best = min(days, key=days.__getitem__)
    return sorted(
        teams, key=lambda team: (team != best, _rough_days(project, stage, project.shift(stage, team)))
    )


class _Search:
    def __init__(self, project: StagedProject, phase: Phase) -> None:
        self.project, self.phase = project, phase
        # With no floor a weak start digs a hole, and a Charm makes it matter when an interval begins.
        charms = any(person.craftsman_needs_no_tools > 1 for person in project.crew)
        self.waiting_is_worst = project.rules.progress_floor and not charms
        self.full = [_full_teams(project, stage) for stage in phase]
        self.leads = [self._leads(stage, full) for stage, full in zip(phase, self.full, strict=True)]
        self.rotas: dict[Teams, Rota] = {}
        self.staffs: dict[Rota, Teams] = {}
        """The smallest staff found for each rota."""
        self.rough: dict[Rota, float] = {}
        self.queue: list[tuple[float, Teams]] = []
        self.expanded: Counter[Rota] = Counter()
        self._rough_days = cache(partial(_rough_days, project))
        self._legal = cache(self._within_the_rules)
        self.best = tuple(full[0] for full in self.full)
        self.strongest = self._try(self.best)
        self.can_work = self._works(self.strongest)
        self.settled = False
        """Whether more effort would change nothing."""

    @property
    def has_a_choice(self) -> bool:
        """A stage that can sink has no mean time, so it simply gets the strongest team."""
        given = all(self.project.given[stage] for stage in self.phase)
        return not (given or len(self.project.crew) == 1 or any(roll.can_sink for roll in self._rolls))

    @property
    def _rolls(self) -> list[ProgressRoll]:
        stages = zip(self.phase, self.strongest, strict=True)
        return [self.project.progress_roll(stage, row[-1].dice) for stage, row in stages]

    def _leads(self, stage: Stage, full: Sequence[Team]) -> list[int]:
        """The best leads with all their helpers, and the best with none."""
        project = self.project
        alone = sorted(
            (team[:1] for team in full),
            key=lambda team: (
                _rough_days(project, stage, project.shift(stage, team)),
                -project.shift(stage, team).dice,
            ),
        )
        return list(dict.fromkeys(team[0] for team in [*alone[:_LEADS], *full[:_LEADS]]))

    def improve(self, effort: int, deadline: Deadline) -> None:
        deadline.check()
        lone_leads = [
            [self.project.given[stage]] if self.project.given[stage] else [(lead,) for lead in leads[:_LEADS]]
            for stage, leads in zip(self.phase, self.leads, strict=True)
        ]
        apart = [self._try(teams) for teams in product(*lone_leads)]
        for teams in product(*(full[:_FULL_TEAMS] for full in self.full)):
            self._try(teams)
        usual = np.clip(
            _EXPLORED_A_TRIO * len(self.project.crew) ** 3, _FEWEST_EXPLORED, _USUAL_MOST_EXPLORED
        )
        self._explore(min(len(self.rotas) + usual * effort, _MOST_EXPLORED), deadline)
        rolls_a_run = max(1, sum(roll.rolls.mean for roll in self._rolls))
        race = Race(self.project, self.phase, rolls_a_run, effort, deadline)
        limit = _WORTH_SIMULATING * min(self.rough.values())
        close = {rota: None for rota, days in self.rough.items() if days <= limit}
        apart = [rota for rota in apart if rota in close]
        field = [self._try(self.best), *self._promising(apart, 1), *self._promising(close, race.places)]
        winner, clear = race.run(self._promising(field, len(field)))
        self.best = self.staffs[winner]
        self.settled = clear and not self.queue and race.places == MOST_PLACES

    def _try(self, teams: Teams) -> Rota:
        if teams not in self.rotas:
            rota = self.rotas[teams] = self.project.rota(self.phase, teams)
            if rota not in self.rough:
                self.rough[rota], self.staffs[rota] = self._rough_end(rota), teams
            elif sum(map(len, teams)) < sum(map(len, self.staffs[rota])):
                self.staffs[rota] = teams
            heapq.heappush(self.queue, (self.rough[rota], teams))
        return self.rotas[teams]

    def _rough_end(self, rota: Rota) -> float:
        """The days if each stage ran at a steady pace, never ahead of the one before, and ended after it."""
        shares, day = [0.0] * len(rota), 0.0
        for first, stage in enumerate(self.phase):
            last = rota[first][-1]
            days = (1 - shares[first]) * self._rough_days(stage, last)
            if days == math.inf:
                return days
            shares[first] = 1
            for place in range(first + 1, len(rota)):
                later, before = self.phase[place], self.phase[place - 1]
                pace = self._rough_days(later, rota[place][done_code([True] * first)])
                most = min(1, shares[place - 1] * (before.successes or 1e9) / max(1, later.successes))
                gained = days / pace if pace else 1
                # Luck makes a stage trail the one before it: a twentieth of the way, and half a roll.
                trail = 0.05 + 0.5 * rota[place][-1].days / (self._rough_days(later, rota[place][-1]) or 1)
                shares[place] = max(shares[place], min(shares[place] + gained, most - trail))
            day += days
        return day

    def _explore(self, most: int, deadline: Deadline) -> None:
        while self.queue and len(self.rotas) < most:
            deadline.check()
            _, teams = heapq.heappop(self.queue)
            # Many staffs have one rota, and their neighbours are much alike.
            self.expanded[self.rotas[teams]] += 1
            if self.expanded[self.rotas[teams]] <= 2:
                for other in self._neighbours(teams):
                    self._try(other)

    def _neighbours(self, teams: Teams) -> Iterator[Teams]:
        """One person helps on other stages than now, or takes over a stage, or two people trade places."""
        project, free = self.project, [not self.project.given[stage] for stage in self.phase]
        kinds = {}  # One person stands for all who have the same work and could do the same.
        for person, traits in enumerate(project.crew):
            roles = tuple((person == team[0], person in team) for team in teams)
            skills = tuple(stage.can_help(traits) for stage in self.phase)
            kinds[roles, skills, traits.craftsman_needs_no_tools] = person
        for person in kinds.values():
            choices = [
                self._with_or_without(stage, team, person) if is_free else [team]
                for stage, team, is_free in zip(self.phase, teams, free, strict=True)
            ]
            yield from product(*choices)
        for place, stage in enumerate(self.phase):
            for lead in self.leads[place] if free[place] else ():
                old, *helpers = teams[place]
                yield (*teams[:place], self._legal(stage, (lead, *helpers, old)), *teams[place + 1 :])
                trade = {old: lead, lead: old}
                yield tuple(
                    self._legal(each, tuple(trade.get(p, p) for p in team)) if is_free else team
                    for each, team, is_free in zip(self.phase, teams, free, strict=True)
                )

    def _with_or_without(self, stage: Stage, team: Team, person: int) -> list[Team]:
        lead, *helpers = team
        most = self.project.most_helpers(stage, lead)
        if person in helpers:
            return [team, tuple(each for each in team if each != person)]
        if person == lead or not most or not stage.can_help(self.project.crew[person]):
            return [team]
        leaving = [None] if len(helpers) < most else helpers[:6]
        return [team, *((lead, *sorted({*helpers, person}.difference([out]))) for out in leaving)]

    def _within_the_rules(self, stage: Stage, team: Team) -> Team:
        able = dict.fromkeys(p for p in team if p != team[0] and stage.can_help(self.project.crew[p]))
        return (team[0], *sorted(list(able)[: self.project.most_helpers(stage, team[0])]))

    def _promising(self, rotas: Iterable[Rota], count: int) -> list[Rota]:
        """The roughly fastest, without any that another matches in every interval and in every pool."""
        ranked = sorted(dict.fromkeys(rotas), key=self.rough.__getitem__)
        quick = list(islice(filter(self._works, ranked), 6 * count))
        by_pace: dict[tuple[float, ...], dict[Rota, list[int]]] = {}
        for rota in quick:
            shifts = [shift for row in rota for shift in row]
            pace = () if self.waiting_is_worst else tuple(each.days for each in shifts)
            by_pace.setdefault(pace, {})[rota] = [each.dice for each in shifts]
        unbeaten = set()
        for group in by_pace.values():
            dice = np.array(list(group.values()), np.int16)
            matched_by = (dice[:, None] <= dice).all(axis=2).sum(axis=1)  # Each matches itself.
            unbeaten |= {rota for rota, matches in zip(group, matched_by, strict=True) if matches == 1}
        return [rota for rota in quick if rota in unbeaten][:count]

    def _works(self, rota: Rota) -> bool:
        return not any(
            self.project.progress_roll(stage, row[-1].dice).hopeless
            for stage, row in zip(self.phase, rota, strict=True)
        )
