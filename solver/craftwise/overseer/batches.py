"""Packing cheap Unranked items into the fewest days, as a flow through the points of one day's making."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from craftwise.overseer.designs import Workshop

if TYPE_CHECKING:
    from craftwise.optimise.cp_sat import Model, Sum, Variable
    from craftwise.optimise.solution import Solution


class Packing:
    """A day is a path from 0 points, and an arc adds one item. Dearer items go first, so paths are unique."""

    def __init__(self, model: Model, shop: Workshop, made: Mapping[str, Variable], most: int) -> None:
        points = {name: shop[name].price.points for name in made}
        self._made, self._points = made, points
        self._leaving: dict[int, dict[int, Variable]] = defaultdict(dict)
        arriving: dict[int, list[Sum]] = defaultdict(list)
        for size in sorted(set(points.values()), reverse=True):
            arcs = []
            for used in range(shop.tables.batch_points - size + 1):
                if used == 0 or used in arriving:
                    arcs.append(model.new_int_var(0, most, ""))
                    self._leaving[used][size] = arcs[-1]
                    arriving[used + size].append(arcs[-1])
            model.add(sum(arcs) == sum(made[name] for name in made if points[name] == size))
        for used, leaving in self._leaving.items():
            if used:
                model.add(sum(leaving.values()) <= sum(arriving[used]))
        self.days = model.new_int_var(0, most, "")
        model.add(self.days == sum(self._leaving[0].values()))

    def batches(self, solution: Solution) -> list[dict[str, int]]:
        flows = {
            used: Counter({size: solution[arc] for size, arc in leaving.items()})
            for used, leaving in self._leaving.items()
        }
        waiting: dict[int, list[str]] = defaultdict(list)
        for name in sorted(self._made, reverse=True):
            waiting[self._points[name]] += [name] * solution[self._made[name]]
        batches = []
        for _ in range(solution[self.days]):
            used, batch = 0, Counter[str]()
            while size := next((size for size, flow in flows.get(used, {}).items() if flow), 0):
                flows[used][size] -= 1
                batch[waiting[size].pop()] += 1
                used += size
            batches.append(dict(sorted(batch.items())))
        return batches
