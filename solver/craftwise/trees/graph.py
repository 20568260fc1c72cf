"""The graph of what is made of what: a mapping from each name to the names of its parts.

A *knot* is a strongly connected component. With Block → Ingot, Ingot → Block and Sword → Ingot, the knots
are {Block, Ingot} and then {Sword}. Importing a graph library would outlast most questions.
"""

from collections.abc import Hashable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from craftwise.errors import BadInput

Node = TypeVar("Node", bound=Hashable)
Parts = Mapping[str, Iterable[str]]


def parts_first(parts: Parts) -> list[str]:
    """Every name, each after all of its parts, or `BadInput` that names a cycle."""
    try:
        return list(TopologicalSorter({name: sorted(parts[name]) for name in sorted(parts)}).static_order())
    except CycleError as error:
        raise BadInput(f"a cycle of parts: {' → '.join(reversed(error.args[1]))}") from None


def postorder(parts: Mapping[Node, Iterable[Node]], roots: Iterable[Node]) -> list[Node]:
    """All that a depth-first search from `roots` reaches, in the order in which it leaves them."""
    finished: list[Node] = []
    seen: set[Node] = set()
    path: list[Node] = []
    to_visit = [iter(roots)]
    while to_visit:
        for node in to_visit[-1]:
            if node not in seen:
                seen.add(node)
                path.append(node)
                to_visit.append(iter(parts.get(node, ())))
                break
        else:
            to_visit.pop()
            if path:
                finished.append(path.pop())
    return finished


def knots(needs: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """The keys of `needs` in knots, each after the knots that it needs, by Kosaraju's two searches."""
    needed_by: dict[Node, list[Node]] = {node: [] for node in needs}
    for node, needed in needs.items():
        for each in needed:
            if each in needed_by:
                needed_by[each].append(node)

    found: list[list[Node]] = []
    waiting = set(needs)
    for first in reversed(postorder(needed_by, needed_by)):
        if first in waiting:
            waiting.remove(first)
            knot = [first]
            for node in knot:
                for each in needs[node]:
                    if each in waiting:
                        waiting.remove(each)
                        knot.append(each)
            found.append(knot)
    return found


def cycles(parts: Parts) -> list[list[str]]:
    """One cycle from each knot of names that contain each other, found by a walk from its first name."""
    found = []
    for knot in map(set, knots(parts)):
        name: str | None = min(knot)
        walked: dict[str, int] = {}
        while name is not None and name not in walked:
            walked[name] = len(walked)
            name = min(knot.intersection(parts[name]), default=None)
        if name is not None:
            found.append(list(walked)[walked[name] :])
    return sorted(found)
