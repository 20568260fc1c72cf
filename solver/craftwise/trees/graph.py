"""The graph of what is made of what: a mapping from each name to the names of its parts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import TYPE_CHECKING

from craftwise.errors import BadInput

if TYPE_CHECKING:
    import networkx as nx

Parts = Mapping[str, Iterable[str]]


def parts_first(parts: Parts) -> list[str]:
    """Every name, each after all of its parts, or `BadInput` that names a cycle.

    Every command runs this on its input, so it uses the standard library and spares the networkx import.
    """
    try:
        return list(TopologicalSorter({name: sorted(parts[name]) for name in sorted(parts)}).static_order())
    except CycleError as error:
        raise BadInput(f"a cycle of parts: {' → '.join(reversed(error.args[1]))}") from None


def graph_of(parts: Parts) -> nx.DiGraph[str]:
    """An edge runs from each whole to each of its parts."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(sorted(parts))
    graph.add_edges_from((name, part) for name in sorted(parts) for part in sorted(parts[name]))
    return graph


def cycles(parts: Parts) -> list[list[str]]:
    """One cycle from each knot of names that contain each other, starting at the knot's first name."""
    import networkx as nx

    graph = graph_of(parts)
    found = []
    for knot in nx.strongly_connected_components(graph):
        if len(knot) > 1 or graph.has_edge(min(knot), min(knot)):
            inside = graph_of({name: knot.intersection(parts[name]) for name in knot})
            found.append([edge[0] for edge in nx.find_cycle(inside, min(knot))])
    return sorted(found)
