"""Choosing leads and helpers. The phases share no moment, so each is staffed by itself.

A rough model that ignores luck explores staffs one change at a time. Its favourites then race in
simulation against the two plain plans, and the winners' neighbours race until none is better.
"""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np

from craftwise import progress
from craftwise.stages.job import WAITING, Phase, Rota, Shift, Stage, StagedProject, Team, Teams, done_code
from craftwise.stages.race import FEWEST_RUNS, ROLLS_A_HEAT, Race

_LEADS = 5
"""How many of a stage's best leads are tried."""
_EXPLORED = 6_000
_RACED = 240
_RACES = 3
_HEATS = 8
_ROLLS_IN_A_ROW = 3_000
"""A heat takes a step for each roll of the phase, however few its runs, so a long phase gets few heats."""


def choose_staff(project: StagedProject) -> Teams:
    """A team for each stage. Those that the project gives are kept."""
    searches = [_Search(project, phase) for phase in project.phases]
    works = all(search.can_work for search in searches)
    return tuple(team for search in searches for team in (search.best() if works else search.strongest))


def _rough_days(project: StagedProject, stage: Stage, shift: Shift) -> float:
    return math.inf if shift == WAITING else project.progress_roll(stage, shift.dice).rough_rolls * shift.days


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
        self.strongest = tuple(full[0] for full in self.full)
        self.can_work = self._works(self._try(self.strongest))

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

    def best(self) -> Teams:
        plain = self._try(self.strongest)
        rolls = [
            self.project.progress_roll(s, row[-1].dice) for s, row in zip(self.phase, plain, strict=True)
        ]
        if all(self.project.given[s] for s in self.phase) or any(roll.can_sink for roll in rolls):
            return self.strongest
        # No staff that the rough model finds this much slower is worth simulating.
        limit = 1.25 * sum(roll.rolls.mean * row[-1].days for roll, row in zip(rolls, plain, strict=True))
        alone = [
            [self.project.given[stage]] if self.project.given[stage] else [(lead,) for lead in leads[:_LEADS]]
            for stage, leads in zip(self.phase, self.leads, strict=True)
        ]
        lone_leads = self._promising({self._try(teams): None for teams in product(*alone)}, limit, 12)
        for teams in product(*(full[:3] for full in self.full)):
            self._try(teams)
        self._explore()
        length = max(1, sum(roll.rolls.mean for roll in rolls))
        return self.staffs[self._fastest([plain, *lone_leads], limit, length)]

    def _fastest(self, plain: Sequence[Rota], limit: float, length: float) -> Rota:
        places = int(min(_RACED, max(8, ROLLS_A_HEAT / (FEWEST_RUNS * length))))
        field = [*plain, *self._promising(self.rough, limit, places)]
        heats = max(2, int(_ROLLS_IN_A_ROW / length))
        if heats < _HEATS:
            field = self._promising(field, math.inf, len(field))
            if len(field) == 1:
                return field[0]
        race, raced = Race(self.project, self.phase, length), set[Rota]()
        for _ in range(min(_RACES, math.ceil(heats / _HEATS))):
            raced.update(field)
            means = race.run(list(dict.fromkeys(field)), min(heats, _HEATS))
            winners = list(means)[:3]
            near = [self._try(teams) for rota in winners for teams in self._neighbours(self.staffs[rota])]
            fresh = self._promising(near, 1.03 * means[winners[0]], places // 2, winners)
            if not (fresh := [rota for rota in fresh if rota not in raced]):
                break
            field = [*winners, *fresh]
        return winners[0]

    def _try(self, teams: Teams) -> Rota:
        if teams not in self.rotas:
            rota = self.rotas[teams] = self.project.rota(self.phase, teams)
            if rota not in self.rough:
                self.rough[rota], self.staffs[rota] = self._rough_end(rota), teams
            elif sum(map(len, teams)) < sum(map(len, self.staffs[rota])):
                self.staffs[rota] = teams
        return self.rotas[teams]

    def _rough_end(self, rota: Rota) -> float:
        """The days if each stage ran at a steady pace, never ahead of the one before, and ended after it."""
        shares, day = [0.0] * len(rota), 0.0
        for first, stage in enumerate(self.phase):
            last = rota[first][-1]
            days = (1 - shares[first]) * _rough_days(self.project, stage, last)
            if days == math.inf:
                return days
            shares[first] = 1
            for place in range(first + 1, len(rota)):
                later, before = self.phase[place], self.phase[place - 1]
                pace = _rough_days(self.project, later, rota[place][done_code([True] * first)])
                most = min(1, shares[place - 1] * (before.successes or 1e9) / max(1, later.successes))
                gained = days / pace if pace else 1
                # Luck makes a stage trail the one before it: a twentieth of the way, and half a roll.
                trail = 0.05 + 0.5 * rota[place][-1].days / (
                    _rough_days(self.project, later, rota[place][-1]) or 1
                )
                shares[place] = max(shares[place], min(shares[place] + gained, most - trail))
            day += days
        return day

    def _explore(self) -> None:
        queue = [(self.rough[rota], teams) for teams, rota in self.rotas.items()]
        heapq.heapify(queue)
        expanded: dict[Rota, int] = {}
        while queue and len(self.rotas) < _EXPLORED:
            progress.tick("Choosing the staff")
            teams = heapq.heappop(queue)[1]
            rota = self.rotas[teams]
            expanded[rota] = expanded.get(rota, 0) + 1
            if expanded[rota] <= 2:
                for other in self._neighbours(teams):
                    if other not in self.rotas:
                        heapq.heappush(queue, (self.rough[self._try(other)], other))

    def _neighbours(self, teams: Teams) -> Iterator[Teams]:
        """One person helps on other stages than now, or takes over a stage, or two people trade places."""
        project, free = self.project, [not self.project.given[stage] for stage in self.phase]
        kinds = {}
        for person, traits in enumerate(project.crew):
            roles = tuple(person in team and 1 + (person == team[0]) for team in teams)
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

    def _legal(self, stage: Stage, team: Team) -> Team:
        able = dict.fromkeys(p for p in team if p != team[0] and stage.can_help(self.project.crew[p]))
        return (team[0], *sorted(list(able)[: self.project.most_helpers(stage, team[0])]))

    def _promising(
        self, rotas: Iterable[Rota], limit: float, count: int, rivals: Sequence[Rota] = ()
    ) -> list[Rota]:
        """The roughly fastest, without any that another matches in every interval and in every pool."""
        quick = [rota for rota in dict.fromkeys(rotas) if self.rough[rota] <= limit and self._works(rota)]
        quick.sort(key=self.rough.__getitem__)
        pools: dict[tuple[float, ...], dict[Rota, list[int]]] = {}
        for rota in [*rivals, *quick[: 6 * count]]:
            shifts = [shift for row in rota for shift in row]
            pace = () if self.waiting_is_worst else tuple(each.days for each in shifts)
            pools.setdefault(pace, {})[rota] = [each.dice for each in shifts]
        unbeaten = set()
        for group in pools.values():
            dice = np.array(list(group.values()), np.int16)
            matched = (dice[:, None] <= dice).all(axis=2).sum(axis=1)
            unbeaten |= {rota for rota, matches in zip(group, matched, strict=True) if matches == 1}
        return [rota for rota in quick if rota in unbeaten][:count]

    def _works(self, rota: Rota) -> bool:
        return not any(
            self.project.progress_roll(stage, row[-1].dice).hopeless
            for stage, row in zip(self.phase, rota, strict=True)
        )
