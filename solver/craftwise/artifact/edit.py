"""Carrying an artifact project's progress over to an edited file, and scheduling what is left afresh.

A state knows its copies and crew by their places, which an edit shifts. So the work is matched up by name:
if "Gear #1" was finished and "Gear #2" begun, the edited project has one Gear finished and one begun.
"""

from collections import Counter
from collections.abc import Iterable

from craftwise import names
from craftwise.artifact.choice import choose, obstacles
from craftwise.artifact.parts import Copy, Parts
from craftwise.artifact.referee import Ruling, settled
from craftwise.artifact.schedule.tasks import Part, Practice, Task
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.state import ArtifactState, Work, packed, unpacked
from craftwise.errors import Refused
from craftwise.play import Event, Tally
from craftwise.report import times
from craftwise.trees.graph import parts_first

_SETTLED_ONCE_BEGUN = ("rating", "done", "study", "studied_rating", "study_rolls")

Family = tuple[str, bool]
"""Copies that can stand in for each other: those of one name that are all goals, or all components."""


def _family(parts: Parts, job: int) -> Family:
    return names.key(parts.copies[job].name), parts.is_goal(parts.copies[job])


def _families(parts: Parts, jobs: Iterable[int]) -> dict[Family, list[int]]:
    families: dict[Family, list[int]] = {}
    for job in jobs:
        families.setdefault(_family(parts, job), []).append(job)
    return families


def _finished(parts: Parts, state: ArtifactState) -> list[int]:
    to_come = unpacked(state.runs).next_task
    return [job for job in range(len(parts.copies)) if job not in to_come]


def _used_up(parts: Parts, copy: Copy, components: Iterable[str]) -> list[str]:
    return [name for name in components if name not in parts.nodes[copy.name].reusable]


def _found(parts: Parts, state: ArtifactState) -> Counter[str]:
    """The raw components found so far, whether or not they are built in yet; the reusable ones apart."""
    found = Counter(name for each in state.found.values() for name in each)
    for job in (*_finished(parts, state), *state.supplied):
        found.update(_used_up(parts, parts.copies[job], parts.copies[job].to_find))
    return found


def tally(staffing: Staffing, state: ArtifactState) -> Tally:
    parts = staffing.parts
    gathered, used_up = _found(parts, state) + Counter(state.tools), Counter[str]()
    for copy in (parts.copies[job] for job in _finished(parts, state)):
        gathered[copy.name] += not parts.is_goal(copy)
        used_up.update(_used_up(parts, copy, parts.nodes[copy.name].components))
    return Tally(gathered, used_up)


def carry_over(old: Staffing, new: Staffing, state: ArtifactState) -> Ruling:
    edit = _Edit(old, new, state)
    edit.match_finished()
    edit.match_begun()
    return settled(new, edit.state(), tuple(edit.events))


class _Edit:
    def __init__(self, old: Staffing, new: Staffing, state: ArtifactState) -> None:
        self.old, self.new, self.was = old, new, state
        self.spelling = {names.key(name): name for name in new.parts.nodes}
        self.families = _families(new.parts, range(len(new.parts.copies)))
        self.origin: dict[int, int] = {}
        """For each new copy that is finished or begun, the old one that it is."""
        self.works: dict[int, Work] = {}
        self.events: list[Event] = []
        places = {names.key(member.name): place for place, member in enumerate(new.rules.crew)}
        self.staying = {
            before: places[key]
            for before, member in enumerate(old.rules.crew)
            if (key := names.key(member.name)) in places
        }
        """From old places in the crew to new ones."""

    def _pair(self, family: Family, before: list[int], first: set[int]) -> tuple[dict[int, int], list[int]]:
        """New copies for the old ones, and the old ones left over. Those in `first` are matched first."""
        numbers = {self.old.parts.copies[job].number for job in before}
        free = [job for job in self.families.get(family, ()) if job not in self.origin]
        free.sort(key=lambda job: (job not in first, self.new.parts.copies[job].number not in numbers))
        pairs = dict(zip(sorted(free[: len(before)]), before, strict=False))
        for job, origin in pairs.items():
            self._check_same(self.old.parts.copies[origin], self.new.parts.copies[job], _SETTLED_ONCE_BEGUN)
        self.origin |= pairs
        return pairs, before[len(pairs) :]

    def _check_same(self, before: Copy, after: Copy, keys: Iterable[str]) -> None:
        was, now = self.old.parts.nodes[before.name].artifact, self.new.parts.nodes[after.name].artifact
        for key in keys:
            if getattr(was, key) != getattr(now, key):
                raise Refused(
                    f"{before.name} has been rolled for, so its {key.replace('_', ' ')} stays",
                    "artifacts",
                    after.name,
                    key,
                )

    def _check_may_go(self, copy: Copy, done: str) -> None:
        """Only a component that an owned piece has made needless may drop out."""
        if self.old.parts.is_goal(copy):
            raise Refused(
                f"{self.old.parts.label(copy)} {done}, so it stays among the things to make", "make"
            )
        if names.key(copy.name) not in self.spelling:
            raise Refused(f"{copy.name} {done}, so it stays among the components", "artifacts")

    def _top_down(self) -> list[str]:
        """Every artifact of either tree, each before its components."""
        graph: dict[str, set[str]] = {}
        for parts in (self.old.parts, self.new.parts):
            for copy in parts.copies:
                needs = (names.key(parts.copies[need].name) for need in copy.needs)
                graph.setdefault(names.key(copy.name), set()).update(needs)
        return parts_first(graph)[::-1]

    def match_finished(self) -> None:
        """From the top down, so that the components of a finished whole are the finished ones."""
        old, new = self.old.parts, self.new.parts
        finished = _families(old, _finished(old, self.was))
        built_in: set[int] = set()
        gone_with_their_whole: Counter[str] = Counter()
        for family in ((key, goal) for key in self._top_down() for goal in (True, False)):
            before = finished.get(family, [])
            gone = before[len(before) - (0 if family[1] else gone_with_their_whole[family[0]]) :]
            pairs, spare = self._pair(family, before[: len(before) - len(gone)], built_in)
            built_in.update(need for job in pairs for need in new.copies[job].needs)
            for copy in (old.copies[job] for job in (*spare, *gone)):
                needs = (old.copies[need].name for need in copy.needs)
                gone_with_their_whole.update(map(names.key, _used_up(old, copy, needs)))
            if spare:
                self._set_free(old.copies[spare[0]], len(spare))
        for job in sorted(built_in - self.origin.keys())[:1]:
            self._refuse_unmade(new.copies[job].name)

    def _set_free(self, copy: Copy, count: int) -> None:
        self._check_may_go(copy, "is finished")
        name = self.spelling[names.key(copy.name)]
        if self.new.parts.owned[name] > self.old.parts.owned[copy.name]:
            raise Refused(f"the project has made {name} already, so do not list it as owned too", "own")
        self.events.append(Event(text=f"No longer needed: {times(name, count)}.", made=((name, count),)))

    def _refuse_unmade(self, name: str) -> None:
        raise Refused(f"a finished artifact would lack {name}: what went into it stays as it was", "own")

    def match_begun(self) -> None:
        for family, before in _families(self.old.parts, sorted(self.was.works)).items():
            pairs, spare = self._pair(family, before, set())
            self.works |= {job: self._carried(origin, job) for job, origin in pairs.items()}
            for copy in (self.old.parts.copies[job] for job in spare):
                self._check_may_go(copy, "has been rolled for")
                text = f"{self.old.parts.label(copy)} is no longer needed, so its work is set aside."
                self.events.append(Event(text=text, tone="warn"))

    def _carried(self, origin: int, job: int) -> Work:
        """Plans that are found add their successes, but never any of the building's."""
        work, before, after = (
            self.was.works[origin],
            self.old.parts.copies[origin],
            self.new.parts.copies[job],
        )
        marks, had = self.old.rules.opening(before.artifact, work.practice)
        more = self.new.rules.opening(after.artifact, work.practice)[1] - had
        if more < 0:
            raise Refused(
                f"the work on {after.name} has built on {had:,} successes of plans, so they stay",
                "artifacts",
                after.name,
                "plans",
            )
        if work.progress > marks.building:
            self._check_same(before, after, ["material"])
        progress = max(work.progress, min(work.progress + more, marks.building))
        if progress > work.progress:
            text = f"The plans take {after.name} from {work.progress:,} to {progress:,} successes."
            self.events.append(Event(text=text, tone="good"))
        return work.model_copy(update={"progress": progress})

    def _left(self) -> list[int]:
        return [
            job for job in range(len(self.new.parts.copies)) if job in self.works or job not in self.origin
        ]

    def _shared_out(self) -> dict[int, tuple[str, ...]]:
        """The components that were found: to the finished copies, then the begun ones, then the rest."""
        parts, left = self.new.parts, set(self._left())
        pool = Counter({names.key(name): count for name, count in _found(self.old.parts, self.was).items()})
        found: dict[int, tuple[str, ...]] = {}
        for job in sorted(range(len(parts.copies)), key=lambda job: (job in left, job not in self.works)):
            for name in _used_up(parts, parts.copies[job], parts.copies[job].to_find):
                if pool[names.key(name)]:
                    pool[names.key(name)] -= 1
                    found[job] = (*found.get(job, ()), name)
                elif job not in left:
                    self._refuse_unmade(name)
        return {job: each for job, each in found.items() if job in left}

    def _to_schedule(self, job: int, places: dict[int, int]) -> Copy:
        """A copy as the scheduler takes it, with the work so far as successes already rolled."""
        copy = self.new.parts.copies[job]
        artifact = copy.artifact
        if work := self.works.get(job):
            discount = self.new.rules.opening(artifact, Practice.NEW)[0].total
            discount -= self.new.rules.opening(artifact, work.practice)[0].total
            so_far = {"plans": 0, "done": work.progress + discount // 2, "study_rolls": work.bonus_rolls}
            artifact = artifact.model_copy(update=so_far)
        return copy._replace(artifact=artifact, needs=tuple(places[e] for e in copy.needs if e in places))

    def _tasks(self) -> list[Task]:
        left = self._left()
        if not left:
            return []
        places = {job: place for place, job in enumerate(left)}
        rest = Staffing(self.new.setup, self.new.parts.only([self._to_schedule(job, places) for job in left]))
        if reasons := obstacles(rest):
            raise Refused(" ".join(reasons), "crew")
        tasks = [task._replace(job=left[task.job]) for task in choose(rest).table.tasks]
        return [task for task in tasks if task.part != Part.DESIGN or not self._designed(task.job)]

    def _designed(self, job: int) -> bool:
        if not (work := self.works.get(job)):
            return False
        marks, _ = self.new.rules.opening(self.new.parts.copies[job].artifact, work.practice)
        return work.progress >= marks.building

    def _clocks(self, tasks: list[Task]) -> tuple[int, ...]:
        """Whoever takes a copy over starts once the periods that were rolled for it have passed."""
        was, clocks = self.was, [self.was.now] * len(self.new.rules.crew)
        for before, place in self.staying.items():
            clocks[place] = was.clocks[before]
        for job in self.works:
            lead_before = unpacked(was.runs).next_task[self.origin[job]].team.lead
            lead = next(task.team.lead for task in tasks if task.job == job)
            clocks[lead] = max(clocks[lead], was.clocks[lead_before])
        return tuple(clocks)

    def state(self) -> ArtifactState:
        was, found, tasks = self.was, self._shared_out(), self._tasks()
        newcomers = self.new.rules.habits()
        recent = {
            lead: {name: when + was.now for name, when in last.items()}
            for lead, last in newcomers.recent.items()
            if lead not in self.staying.values()
        }
        recent |= {self.staying[lead]: last for lead, last in was.recent.items() if lead in self.staying}
        known = {(self.staying[lead], name) for lead, name in was.known if lead in self.staying}
        return ArtifactState(
            runs=packed(tasks),
            now=was.now,
            clocks=self._clocks(tasks),
            works=self.works,
            found=found,
            tools=tuple(self.spelling.get(names.key(name), name) for name in was.tools),
            arriving={job: was.arriving[old] for job, old in self.origin.items() if old in was.arriving},
            recent=recent,
            known=tuple(sorted(known | newcomers.known)),
        )
