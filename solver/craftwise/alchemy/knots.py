"""Strongly connected components, by Kosaraju's two searches. A *knot* is one of them.

With Block → Ingot, Ingot → Block and Sword → Ingot, the knots are {Block, Ingot} and then {Sword}.
Every question on a book with recipes needs them, and importing networkx would outlast the question.
"""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def knots(needs: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """The keys of `needs` in knots, each after the knots that it needs. Other nodes are ignored."""
    needed_by: dict[Node, list[Node]] = {node: [] for node in needs}
    for node, needed in needs.items():
        for each in needed:
            if each in needed_by:
                needed_by[each].append(node)

    found: list[list[Node]] = []
    waiting = set(needs)
    for first in reversed(_in_postorder(needed_by)):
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


def _in_postorder(edges: Mapping[Node, list[Node]]) -> list[Node]:
    finished: list[Node] = []
    seen: set[Node] = set()
    for root in edges:
        if root in seen:
            continue
        seen.add(root)
        path = [(root, iter(edges[root]))]
        while path:
            for node in path[-1][1]:
                if node not in seen:
                    seen.add(node)
                    path.append((node, iter(edges[node])))
                    break
            else:
                finished.append(path.pop()[0])
    return finished
