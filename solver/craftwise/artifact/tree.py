"""What goes into a project: its artifacts, what there is to find, and the successes that are left to roll."""

from craftwise.artifact.parts import Parts
from craftwise.artifact.project import Artifact
from craftwise.artifact.rules import ArtifactSetup, Rules
from craftwise.artifact.schedule.tasks import Practice
from craftwise.game import names_its_file
from craftwise.model import Frozen


class Component(Frozen):
    """An artifact or a raw component, with its totals over the whole tree."""

    name: str
    named: bool
    rating: int | None
    """None for a raw component."""
    count: int
    """How many to craft or find."""
    owned: int
    """How many owned ones are put to use."""
    successes: int | None
    components: tuple[str, ...]
    """Those of one copy; none if all that are needed are owned."""
    reusable: tuple[str, ...]
    plans: int
    """The successes that plans give the first copy."""
    done: int
    revealed: int
    """How many of its components are known from the design so far."""
    resources: int | None
    repair_difficulty: int | None
    """In the workshop of the first of the crew."""


class ToFind(Frozen):
    name: str
    named: bool
    count: int
    reusable: bool
    used_in: tuple[str, ...]


class ArtifactTree(Frozen):
    make: dict[str, int]
    artifacts: int
    raw_components: int
    successes: int
    """Left to roll, in one artificer's best order."""
    repeats: int
    components: tuple[Component, ...]
    to_find: tuple[ToFind, ...]
    notes: tuple[str, ...]
    house_rules: dict[str, object]


@names_its_file
def tree(setup: ArtifactSetup, parts: Parts | None = None) -> ArtifactTree:
    rules, parts = Rules(setup), parts or Parts(setup.project, setup.tables)
    practices = _first_copies(rules, parts)
    components = [_component(rules, parts, name, practices.get(name, Practice.NEW)) for name in parts.totals]
    users: dict[str, dict[str, None]] = {}
    for whole in components:
        for name in whole.components:
            users.setdefault(name, {})[whole.name] = None
    to_find = [
        ToFind(
            name=each.name,
            named=each.named,
            count=each.count,
            reusable=not parts.totals[each.name].consumed,
            used_in=tuple(users[each.name]),
        )
        for each in components
        if each.rating is None and each.count
    ]
    crafted = [each for each in components if each.rating and each.count]
    return ArtifactTree(
        make=dict(parts.wanted),
        artifacts=sum(each.count for each in crafted),
        raw_components=sum(each.count for each in to_find),
        successes=sum(each.successes or 0 for each in crafted),
        repeats=sum(each.count - (practices.get(each.name) != Practice.REPEAT) for each in crafted),
        components=tuple(components),
        to_find=tuple(to_find),
        notes=tuple(parts.loose_ends()),
        house_rules=setup.house_rules.changed(),
    )


def _first_copies(rules: Rules, parts: Parts) -> dict[str, Practice]:
    """What the first of the crew brings to the first copy of the artifact that they last made."""
    habits = rules.habits()
    practices = {}
    for name, artifact, _ in parts.to_craft():
        if name in habits.recent.get(0, ()) and not artifact.done:
            crafted = [
                parts.totals[part] for part in parts.nodes[name].components if parts.nodes[part].artifact
            ]
            waits = any(total.to_get > total.wanted for total in crafted)
            too_late = waits and not rules.needs_design(artifact, Practice.REPEAT)
            practices[name] = Practice.KNOWN if too_late else habits.practice(0, name, 0)
    return practices


def _left(rules: Rules, artifact: Artifact, practice: Practice) -> int:
    marks, plans = rules.opening(artifact, practice)
    return marks.total - plans


def _component(rules: Rules, parts: Parts, name: str, practice: Practice) -> Component:
    (artifact, named, components, reusable), total = parts.nodes[name], parts.totals[name]
    successes = resources = repair = None
    plans = revealed = 0
    if artifact:
        row = rules.tables.ratings[artifact.rating]
        plans = rules.opening(artifact, practice)[1]
        first = _left(rules, artifact, practice) - artifact.done
        successes = (
            first + (total.to_get - 1) * _left(rules, artifact, Practice.REPEAT) if total.to_get else 0
        )
        revealed = rules.revealed(artifact, practice, plans + artifact.done, len(components))
        resources = row.resources
        repair = (
            rules.repair_difficulty(artifact, 0) if rules.crew else None if artifact.magitech else row.repair
        )
    return Component(
        name=name,
        named=named,
        rating=artifact.rating if artifact else None,
        count=total.to_get,
        owned=total.owned,
        successes=successes,
        components=components if total.to_get else (),
        reusable=tuple(sorted(reusable)) if total.to_get else (),
        plans=plans,
        done=artifact.done if artifact else 0,
        revealed=revealed,
        resources=resources,
        repair_difficulty=repair,
    )
