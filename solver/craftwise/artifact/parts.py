"""A project's component graph: every artifact and raw component in it, and each copy that is to be made."""

from collections import Counter
from collections.abc import Iterator
from copy import copy as shallow_copy
from functools import cached_property
from itertools import count
from typing import NamedTuple

from craftwise import names
from craftwise.artifact.project import Artifact, Project
from craftwise.artifact.tables import Tables
from craftwise.errors import BadInput
from craftwise.trees.totals import totals

MAX_KINDS = 50_000
MAX_ARTIFACTS = 6_000


class Node(NamedTuple):
    artifact: Artifact | None
    """None for a component that is found."""
    named: bool
    components: tuple[str, ...] = ()
    reusable: frozenset[str] = frozenset()


class Copy(NamedTuple):
    """One artifact to make. Work already done and study belong to the first copy alone."""

    name: str
    number: int
    artifact: Artifact
    needs: tuple[int, ...]
    """The copies that must be finished before it is built."""
    to_find: tuple[str, ...]
    """The raw components that must be found before it is built."""


class Parts:
    def __init__(self, project: Project, tables: Tables) -> None:
        self._project, self._tables = project, tables
        self._spelling = {names.key(name): name for name in project.artifacts}
        for artifact in project.artifacts.values():
            for name in artifact.components:
                self._spelling.setdefault(names.key(name), name)
        self._nameless: dict[tuple[object, ...], Artifact] = {}
        self._as_magitech = self._magitech_trees()
        self.nodes: dict[str, Node] = {}
        self.wanted = self._counts(project.make)
        for name in self.wanted:
            self._add(name)
        self.owned = self._counts(project.own)
        self.totals = totals(
            self.wanted,
            {name: node.components for name, node in self.nodes.items()},
            {name: node.reusable for name, node in self.nodes.items()},
            self.owned,
        )

    def _spelt(self, name: str) -> str:
        return self._spelling.get(names.key(name), name)

    def _magitech_trees(self) -> set[str]:
        """The magitech artifacts and, all the way down, their crafted components, which follow them."""
        artifacts = self._project.artifacts
        waiting = [name for name, artifact in artifacts.items() if artifact.magitech]
        found = set(waiting)
        while waiting:
            whole = artifacts[waiting.pop()]
            for part in map(self._spelt, whole.components if whole.unnamed != "find" else ()):
                if part in artifacts and part not in found:
                    found.add(part)
                    waiting.append(part)
        return found

    def _counts(self, typed: dict[str, int]) -> Counter[str]:
        counts: Counter[str] = Counter()
        for name, number in typed.items():
            counts[self._spelt(name)] += number
        return counts

    def _add(self, name: str) -> None:
        if name not in self.nodes:
            self._expand(name, self._project.artifacts.get(name), named=True)

    def _expand(self, name: str, artifact: Artifact | None, named: bool) -> None:
        if len(self.nodes) >= MAX_KINDS:
            raise BadInput(f"a tree can have at most {MAX_KINDS:,} different artifacts and components")
        if artifact is None:
            self.nodes[name] = Node(None, named)
            return
        listed = tuple(map(self._spelt, artifact.components))
        fresh = self._fresh_names(f"{name} part " if named else f"{name}.", len(listed) + 1)
        others = [next(fresh) for _ in range(len(listed), self._tables.ratings[artifact.rating].components)]
        self.nodes[name] = Node(
            artifact, named, (*listed, *others), frozenset(map(self._spelt, artifact.reusable))
        )
        for part in listed:
            self._add(part)
        below = self._below(name, artifact)
        for part in others:
            self._expand(part, below, named=False)

    def _fresh_names(self, stem: str, first: int) -> Iterator[str]:
        for number in count(first):
            name = f"{stem}{number}"
            if (key := names.key(name)) not in self._spelling:
                self._spelling[key] = name
                yield name

    def _below(self, name: str, whole: Artifact) -> Artifact | None:
        """What the unnamed components of `whole` are, if they are crafted."""
        ruling = "craft" if name in self._as_magitech else "find"
        if whole.rating == 1 or (whole.unnamed or self._project.unnamed or ruling) == "find":
            return None
        key = whole.rating, whole.craft, whole.magitech
        if key not in self._nameless:
            self._nameless[key] = Artifact(
                rating=whole.rating - 1, craft=whole.craft, magitech=whole.magitech, unnamed="craft"
            )
        return self._nameless[key]

    def to_craft(self) -> Iterator[tuple[str, Artifact, int]]:
        """Each artifact with how many to make, after its components."""
        for name, total in self.totals.items():
            if total.to_get and (artifact := self.nodes[name].artifact):
                yield name, artifact, total.to_get

    @cached_property
    def copies(self) -> list[Copy]:
        """Each after those that it needs. A stored project counts on this order."""
        if (number := sum(number for *_, number in self.to_craft())) > MAX_ARTIFACTS:
            raise BadInput(f"a plan can have at most {MAX_ARTIFACTS:,} artifacts, not {number:,}")
        copies: list[Copy] = []
        first: dict[str, int] = {}
        used: Counter[str] = Counter()
        for name, artifact, number in self.to_craft():
            first[name] = len(copies)
            later = artifact.model_copy(update=_FIRST_COPY_ONLY) if number > 1 else artifact
            for copy in range(number):
                pieces = list(self._pieces(self.nodes[name], used))
                needs = tuple(first[part] + piece for part, piece in pieces if part in first)
                to_find = tuple(part for part, _ in pieces if part not in first)
                copies.append(Copy(name, copy + 1, later if copy else artifact, needs, to_find))
        return copies

    def _pieces(self, node: Node, used: Counter[str]) -> Iterator[tuple[str, int]]:
        """Which piece of each component a copy takes, among those not yet in hand.

        The owned pieces come first, then those that are made or found. Of all these, the first are kept as
        tools, the next are consumed, and the last are what was asked for.
        """
        tools: Counter[str] = Counter()
        for part in node.components:
            total = self.totals[part]
            if part in node.reusable:
                piece = tools[part] + (0 if tools[part] < total.kept else total.consumed)
                tools[part] += 1
                if self.owned[part] - total.owned > piece - total.kept - total.consumed >= 0:
                    continue
            else:
                piece = total.kept + used[part]
                used[part] += 1
            if piece >= total.owned:
                yield part, piece - total.owned

    def label(self, copy: Copy) -> str:
        return f"{copy.name} #{copy.number}" if self.totals[copy.name].to_get > 1 else copy.name

    def is_goal(self, copy: Copy) -> bool:
        """Whether it is one of those that were asked for, and not a component."""
        total = self.totals[copy.name]
        return copy.number > total.to_get - total.wanted

    def only(self, copies: list[Copy]) -> "Parts":
        """The same tree with just these copies to make, for scheduling what is left of a project."""
        rest = shallow_copy(self)
        rest.copies = copies
        return rest

    def loose_ends(self) -> list[str]:
        """Entries and owned things that the tree never mentions, which may be slips of the pen."""
        found = [name for name, node in self.nodes.items() if node.named and not node.artifact]
        named = [name for name, node in self.nodes.items() if node.named]
        entries = [name for name in self._project.artifacts if name not in self.nodes]
        owned = [name for name, number in self.owned.items() if number and name not in self.nodes]
        notes = []
        for unused, what, like in ((entries, "has an entry", found), (owned, "is owned", named)):
            for name in unused[:_MOST_NOTES]:
                near = names.nearest(name, like)
                notes.append(
                    f'"{name}" {what}, but nothing here needs it.' + (f' Is it "{near}"?' if near else "")
                )
            if len(unused) > _MOST_NOTES:
                notes.append(f"The same goes for {len(unused) - _MOST_NOTES:,} more.")
        return notes


_FIRST_COPY_ONLY = {"done": 0, "study": None, "studied_rating": None, "study_rolls": None}
_MOST_NOTES = 5
