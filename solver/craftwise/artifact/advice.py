"""What helps most: the periods that each of a few changes to the project would save."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from craftwise.artifact.answer import Help
from craftwise.artifact.project import Artificer, Project
from craftwise.artifact.schedule.dispatch import Policy, list_schedule, together
from craftwise.artifact.schedule.tasks import Practice, Timetable
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.tables import TIERS
from craftwise.optimise.deadline import Deadline, OutOfTime

Change = tuple[Literal["workshop", "assistant", "plans", "component"], str, Project]

_JOBS_TO_TRY = 1_500
_FEWEST_OF_A_KIND, _MOST_OF_A_KIND = 2, 30
_MOST_LEADS = 4


class Helps(NamedTuple):
    helps: list[Help]
    """The changes that save time, best first."""
    exact: bool
    """Whether one team does everything in turn, before each change and after it. Otherwise the savings
    compare quick schedules on mean times."""
    complete: bool
    """Whether there was time to try every change."""


def advise(staffing: Staffing, plan: Timetable, policy: Policy | None, deadline: Deadline) -> Helps:
    helps, exact, complete = [], False, True
    try:
        before, in_turn = _quick_end(staffing, policy, deadline)
        exact = in_turn and abs(before - plan.end) < 1e-6
        for kind, words, project in _changes(staffing, plan):
            after, in_turn = _quick_end(staffing.changed(project), policy, deadline)
            exact = exact and in_turn
            if before - after >= 0.005:
                helps.append(Help(kind=kind, change=words, saved=before - after))
    except OutOfTime:
        complete = False
    return Helps(sorted(helps, key=lambda each: -round(each.saved, 6)), exact, complete)


def _quick_end(staffing: Staffing, policy: Policy | None, deadline: Deadline) -> tuple[float, bool]:
    """The end of a quick schedule, and whether one team does everything in turn in it."""
    deadline.check()
    serial = together(staffing.problem).end
    split = policy and list_schedule(staffing.problem, policy, deadline)
    deadline.check()
    if split and split.end < serial - 1e-6:
        return split.end, False
    return serial, True


def _changes(staffing: Staffing, plan: Timetable) -> Iterator[Change]:
    project, parts = staffing.setup.project, staffing.parts
    most = min(max(_JOBS_TO_TRY // len(parts.copies), _FEWEST_OF_A_KIND), _MOST_OF_A_KIND)
    led: dict[int, float] = {}
    own: dict[str, float] = {}
    for task, _, start, end in plan.bookings:
        name = parts.copies[task.job].name
        led[task.team.lead] = led.get(task.team.lead, 0) + end - start
        own[name] = own.get(name, 0) + end - start
    for lead in sorted(led, key=lambda lead: -led[lead])[: min(most // 2, _MOST_LEADS)]:
        yield from _for_lead(staffing, lead)
    named = sorted((name for name in own if parts.nodes[name].named), key=lambda name: -own[name])
    for name in [name for name in named if project.artifacts[name].plans != "complete"][:most]:
        artifact = project.artifacts[name]
        marks, plans = staffing.rules.opening(artifact, Practice.NEW)
        done = max(0, plans + artifact.done - marks.building)
        artifacts = project.artifacts | {
            name: artifact.model_copy(update={"plans": "complete", "done": done})
        }
        yield "plans", f"complete plans for {name}", project.model_copy(update={"artifacts": artifacts})
    for name in _worth_finding(staffing, own)[:most]:
        owned = dict(parts.owned) | {name: parts.owned[name] + 1}
        which = "one " if parts.totals[name].to_get > 1 else ""
        yield (
            "component",
            f"finding {which}{name} instead of crafting it",
            project.model_copy(update={"own": owned}),
        )


def _for_lead(staffing: Staffing, lead: int) -> Iterator[Change]:
    project, workshops = staffing.setup.project, staffing.setup.tables.workshops
    member = staffing.rules.crew[lead]

    def crewed(sheet: Artificer) -> Project:
        return project.model_copy(update={"crew": (*project.crew[:lead], sheet, *project.crew[lead + 1 :])})

    better = [name for name in workshops if workshops[name].dice > workshops[member.workshop].dice]
    for name in sorted(better, key=lambda name: workshops[name].dice)[:1]:
        cost = f" ({workshops[name].to_build})" if workshops[name].to_build else ""
        words = f"{'an' if name[0] in 'AEIOU' else 'a'} {name} workshop for {member.name}{cost}"
        yield "workshop", words, crewed(member.sheet.model_copy(update={"workshop": name}))
    hired = member.sheet.assistants
    for tier in TIERS[:-1]:
        per = staffing.setup.tables.tiers[tier].per
        for more in dict.fromkeys((1, per - getattr(hired, tier) % per)):
            assistants = hired.model_copy(update={tier: getattr(hired, tier) + more})
            who = tier if tier == "mortal" else tier.title()
            extra = f"one more {who} assistant" if more == 1 else f"{more} more {who} assistants"
            words = f"{extra} for {member.name}"
            yield "assistant", words, crewed(member.sheet.model_copy(update={"assistants": assistants}))


def _worth_finding(staffing: Staffing, own: dict[str, float]) -> list[str]:
    """The crafted components, by the time that one takes in all. An unnamed one stands for its like."""
    parts = staffing.parts
    below: dict[str, float] = {}
    candidates = []
    for name, _, count in parts.to_craft():
        node = parts.nodes[name]
        crafted = [part for part in node.components if part in below]
        below[name] = own[name] / count + sum(below[part] for part in crafted)
        candidates += [part for part in crafted if parts.nodes[part].named]
        candidates += [part for part in crafted if node.named and not parts.nodes[part].named][:1]
    useful = [
        name for name in dict.fromkeys(candidates) if parts.totals[name].to_get > parts.totals[name].wanted
    ]
    return sorted(useful, key=lambda name: -below[name])
