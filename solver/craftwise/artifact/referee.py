"""The referee of artifact creation: what one move at the table does to a project."""

import math
from collections import Counter
from functools import cached_property
from typing import Literal, NamedTuple

from craftwise.artifact.rules import Marks, TeamRoll, explosion_damage
from craftwise.artifact.schedule.tasks import Habits, Part, Practice, Task
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.state import ArtifactState, Work, packed, unpacked
from craftwise.dice.pools import Pool, Roll
from craftwise.dice.rules import gain
from craftwise.errors import Refused
from craftwise.play import Event, Turn
from craftwise.report import counted

Ruling = tuple[ArtifactState, tuple[Event, ...]]
TurnKind = Literal["study", "work", "find"]


class Position(NamedTuple):
    """Where a copy stands, or would if it were begun now."""

    work: Work
    marks: Marks
    start: int
    """When its next period would begin."""


class Referee:
    """The rules as they bear on one task in one state."""

    def __init__(self, staffing: Staffing, state: ArtifactState, task: Task) -> None:
        self.staffing, self.rules, self.state, self.task = staffing, staffing.rules, state, task
        self.copy = staffing.parts.copies[task.job]
        self.label = staffing.parts.label(self.copy)
        self.reusable = staffing.parts.nodes[self.copy.name].reusable
        self.begun = task.job in state.works

    @cached_property
    def team_roll(self) -> TeamRoll:
        return self.rules.team_roll(self.task.team, self.copy.artifact)

    @cached_property
    def position(self) -> Position:
        state, artifact = self.state, self.copy.artifact
        start = max(state.now, *(state.clocks[member] for member in self.task.team.members))
        if self.task.part != Part.DESIGN:
            start = max([start, *(state.arriving.get(need, 0) for need in self.copy.needs)])
        if work := state.works.get(self.task.job):
            return Position(work, self.rules.opening(artifact, work.practice)[0], start)
        lead, name = self.task.team.lead, self.copy.name
        practice = Practice.NEW if artifact.done else habits(self.staffing, state).practice(lead, name, start)
        marks, plans = self.rules.opening(artifact, practice)
        work = Work(practice=practice, progress=plans + artifact.done, bonus_rolls=artifact.study_rolls or 0)
        return Position(work, marks, start)

    @cached_property
    def uncrafted(self) -> bool:
        """Whether a crafted component is still missing."""
        return any(need in unpacked(self.state.runs).next_task for need in self.copy.needs)

    @cached_property
    def unfound(self) -> list[str]:
        if self.task.job in self.state.supplied:
            return []
        at_hand = Counter(self.state.found.get(self.task.job, ()))
        at_hand.update(name for name in self.state.tools if name in self.reusable)
        return list((Counter(self.copy.to_find) - at_hand).elements())

    @cached_property
    def findable(self) -> list[str]:
        """The components that are still to find, as far as the design has revealed them."""
        revealed = self._revealed(self.position.work.progress)
        return [name for name in dict.fromkeys(self.unfound) if name in revealed]

    def _revealed(self, progress: int) -> tuple[str, ...]:
        components = self.staffing.parts.nodes[self.copy.name].components
        practice = self.position.work.practice
        return components[: self.rules.revealed(self.copy.artifact, practice, progress, len(components))]

    def kinds(self) -> list[TurnKind]:
        """What can be done on this copy now, the most pressing first."""
        work, marks, _ = self.position
        artifact = self.copy.artifact
        find: list[TurnKind] = ["find"] if self.findable else []
        if work.progress >= marks.building and (self.unfound or self.uncrafted):
            return find
        unstudied = artifact.study and artifact.study_rolls is None and not self.begun
        return ["study" if unstudied else "work", *find]

    def pool(self, progress: int | None = None) -> Pool:
        work, marks, _ = self.position
        stage = marks.stage(work.progress if progress is None else progress)
        return self.team_roll.pool(stage, self.rules.tables.study_dice if work.bonus_rolls else 0)

    def find(self, name: str) -> Ruling:
        state, job = self.state, self.task.job
        if name in self.reusable:
            state = state.model_copy(update={"tools": (*state.tools, name)})
        else:
            state = state.model_copy(update={"found": state.found | {job: (*state.found.get(job, ()), name)}})
        return state, (Event(text=f"Found for {self.label}: {name}."),)

    def study(self, roll: Roll, difficulty: int) -> Ruling:
        """Studying takes no period of its own."""
        artifact = self.copy.artifact
        rolls = self.rules.bonus_rolls(artifact, roll.successes, difficulty)
        state, events = self._begin()
        if rolls:
            text = f"The study adds {self.rules.tables.study_dice} dice to the next {counted(rolls, 'roll')}."
            events.append(Event(text=text, tone="good"))
        else:
            text = f"The study fails against difficulty {difficulty}, and gives no bonus."
            events.append(Event(text=text, tone="warn"))
        if artifact.study == "dissection" and not rolls:
            events.append(Event(text="The dissected copy is destroyed."))
        work = self.position.work.model_copy(update={"bonus_rolls": rolls})
        return state.model_copy(update={"works": state.works | {self.task.job: work}}), tuple(events)

    def work(self, roll: Roll, difficulty: int, periods: int) -> Ruling:
        """One roll, counted for up to `periods` periods."""
        before, marks, start = self.position
        state, events = self._begin()
        added = gain(roll.successes, difficulty, self.team_roll.counting)
        explodes = roll.botch and before.bonus_rolls > 0 and self.copy.artifact.study == "dissection"
        spent = 1 if explodes else self._periods_that_count(added, periods)
        after = Work(
            practice=before.practice,
            progress=before.progress + added * spent,
            bonus_rolls=0 if explodes else max(0, before.bonus_rolls - spent),
            flaws=before.flaws + (roll.botch and before.progress < marks.building),
        )
        each = f" for each of {spent:,} periods" if spent > 1 else ""
        text = f"{self.label}: +{added:,}{each}, now {min(after.progress, marks.total):,} of {marks.total:,}."
        events += [Event(text=text), *self._happenings(roll, after, explodes)]
        if spent < periods and after.progress < marks.total:
            text = f"The roll counts for {spent:,} of the {periods:,} periods, as the work then changes."
            events.append(Event(text=text, tone="warn"))
        members = self.task.team.members
        clocks = tuple(
            start + spent if member in members else clock for member, clock in enumerate(state.clocks)
        )
        state = state.model_copy(update={"clocks": clocks, "works": state.works | {self.task.job: after}})
        if after.progress >= marks.building and self.task.part == Part.DESIGN:
            tasks = [task for task in unpacked(state.runs).tasks if task != self.task]
            state = state.model_copy(update={"runs": packed(tasks)})
        return state, tuple(events)

    def _periods_that_count(self, added: int, periods: int) -> int:
        """A roll stops counting where the pool changes, where building has to wait, and at the end."""
        work, marks, _ = self.position
        waits = self.task.part == Part.DESIGN or self.unfound or self.uncrafted
        stop = next(
            mark
            for mark in marks
            if mark > work.progress
            and (mark == marks.total or self.pool(mark) != self.pool() or (mark == marks.building and waits))
        )
        to_the_stop = math.ceil((stop - work.progress) / added) if added else periods
        return min(periods, to_the_stop, work.bonus_rolls or periods)

    def _begin(self) -> tuple[ArtifactState, list[Event]]:
        work, marks, start = self.position
        if self.begun or self.copy.artifact.done:
            return self.state, []
        after = habits(self.staffing, self.state)
        after.begin(self.task.team.lead, self.copy.name, start)
        repeat = ", as a repeat" if work.practice == Practice.REPEAT else ""
        plans = f", {work.progress:,} of them from plans" if work.progress else ""
        lead = self.rules.crew[self.task.team.lead].name
        text = f"{lead} begins {self.label}{repeat}: {marks.total:,} successes{plans}."
        return self.state.model_copy(update={"recent": after.recent}), [Event(text=text)]

    def _happenings(self, roll: Roll, after: Work, explodes: bool) -> list[Event]:
        before, marks, _ = self.position
        events = []
        if roll.botch:
            events.append(Event(text=f"A botch on {self.label}.", tone="warn"))
        if after.flaws > before.flaws:
            events.append(
                Event(text=f"The design of {self.label} now has a hidden flaw.", tone="bad", secret=True)
            )
        if explodes:
            damage = counted(explosion_damage(self.copy.artifact), "level")
            text = f"The dissected copy explodes: all at work take {damage} of lethal damage. The bonus ends."
            events.append(Event(text=text, tone="bad"))
        elif before.bonus_rolls and (not after.bonus_rolls or after.progress >= marks.total):
            destroyed = (
                " The dissected copy is destroyed." if self.copy.artifact.study == "dissection" else ""
            )
            events.append(Event(text=f"The study has no more to teach.{destroyed}"))
        if before.progress < marks.building:
            for name in self._revealed(after.progress)[len(self._revealed(before.progress)) :]:
                text = f"The design of {self.label} reveals a component: {name}."
                events.append(
                    Event(text=text, tone="good" if self.staffing.parts.nodes[name].named else "plain")
                )
            if after.progress >= marks.building:
                events.append(Event(text=f"The design of {self.label} is complete.", tone="good"))
        return events

    def finish(self) -> Ruling:
        """The copy has all its successes and all its components."""
        state, work, job = self.state, self.position.work, self.task.job
        arrivals = (state.arriving.get(need, 0) for need in self.copy.needs)
        end = max(state.now, state.clocks[self.task.team.lead], *arrivals)
        after = habits(self.staffing, state)
        after.finish(self.task.team.lead, self.copy.name, end)
        runs = packed(task for task in unpacked(state.runs).tasks if task.job != job)
        copies = self.staffing.parts.copies
        may_recur = {*self.rules.project.artifacts, *(copies[each].name for each in unpacked(runs).next_task)}
        made = ((self.copy.name, 1),) if self.staffing.parts.is_goal(self.copy) else ()
        events = [Event(text=f"{self.label} is finished, after period {end:,}.", tone="good", made=made)]
        if work.flaws:
            flaws = counted(work.flaws, "flaw")
            text = f"The design of {self.label} turns out to have {flaws}: the GM adds or worsens drawbacks."
            events.append(Event(text=text, tone="bad"))
        update = {
            "runs": runs,
            "works": {each: other for each, other in state.works.items() if each != job},
            "found": {each: found for each, found in state.found.items() if each != job},
            "supplied": tuple(each for each in state.supplied if each != job),
            "arriving": state.arriving | {job: end},
            "recent": after.recent,
            "known": tuple(sorted(each for each in after.known if each[1] in may_recur)),
        }
        return state.model_copy(update=update), tuple(events)


def habits(staffing: Staffing, state: ArtifactState) -> Habits:
    return Habits(staffing.rules.season, state.recent, set(state.known)).copy()


def ready(staffing: Staffing, state: ArtifactState) -> list[Referee]:
    """The tasks that the schedule allows now, the one that is furthest behind first."""
    heads = [Referee(staffing, state, task) for task in unpacked(state.runs).heads]
    allowed = [head for head in heads if head.task.part == Part.DESIGN or not head.uncrafted]
    return sorted(allowed, key=lambda head: head.position.start)


def apply(staffing: Staffing, state: ArtifactState, turn: Turn, roll: Roll | None, periods: int) -> Ruling:
    """A turn is named like "work", "work-3" or, for any but the first thing to find, "find-3 Ruby"."""
    word, _, component = turn.name.partition(" ")
    kind, _, number = word.partition("-")
    task = unpacked(state.runs).next_task.get(int(number or 1) - 1)
    referee = task and Referee(staffing, state, task)
    if not referee or kind not in referee.kinds() or (component and component not in referee.findable):
        raise Refused("that cannot be done now")
    if kind == "find":
        state, events = referee.find(component or referee.findable[0])
    elif roll is None or turn.difficulty is None:
        raise Refused("that takes a roll")
    elif kind == "study":
        state, events = referee.study(roll, turn.difficulty)
    else:
        state, events = referee.work(roll, turn.difficulty, periods)
    return settled(staffing, state, events)


def wait(staffing: Staffing, state: ArtifactState, periods: int) -> Ruling:
    clocks = tuple(max(clock, state.now) + periods for clock in state.clocks)
    state = state.model_copy(update={"clocks": clocks, "now": state.now + periods})
    return settled(staffing, state, (Event(text=f"No one works for {counted(periods, 'period')}."),))


def settled(staffing: Staffing, state: ArtifactState, events: tuple[Event, ...]) -> Ruling:
    """Finishes what has all its successes and components, and moves `now` on to the next roll."""
    for job, work in sorted(state.works.items()):
        marks, _ = staffing.rules.opening(staffing.parts.copies[job].artifact, work.practice)
        if work.progress < marks.total:
            continue
        referee = Referee(staffing, state, unpacked(state.runs).next_task[job])
        if not (referee.unfound or referee.uncrafted):
            state, more = referee.finish()
            events += more
    heads = ready(staffing, state)
    now = heads[0].position.start if heads else max(state.clocks)
    arriving = {job: when for job, when in state.arriving.items() if when > now}
    return state.model_copy(update={"now": now, "arriving": arriving}), events
