"""The steps of a plan: what each needs, what it costs, and what it leaves in hand. No solver is involved."""

from collections import Counter
from typing import Literal

from pydantic import Field

from craftwise.errors import Refused
from craftwise.model import Frozen
from craftwise.overseer.designs import Design, Furnace, Workshop
from craftwise.overseer.prices import Price
from craftwise.overseer.project import Blueprint
from craftwise.report import listed, times

HOURS_IN_A_DAY = 24


class Errand(Frozen):
    """`items` counts what is bought, what one making yields, or the Structure that is repaired."""

    action: Literal["buy", "blueprint", "read", "rest", "make", "repair"]
    items: dict[str, int] = Field(default_factory=dict)
    times: int = 1

    @property
    def name(self) -> str:
        """Only a batch has several items, and they all roll alike."""
        return next(iter(self.items))

    @property
    def what(self) -> str:
        return listed([times(name, count) for name, count in self.items.items()])


class Holdings(Frozen):
    """What has changed since the project was written: counts of items, and the state of blueprints."""

    items: dict[str, int] = Field(default_factory=dict)
    blueprints: dict[str, Blueprint] = Field(default_factory=dict)

    def count(self, shop: Workshop, name: str) -> int:
        return self.items.get(name, shop.items[name].owned)

    def blueprint(self, shop: Workshop, name: str) -> Blueprint:
        return self.blueprints.get(name, shop.items[name].blueprint)

    def changed(self, shop: Workshop, changes: dict[str, int]) -> "Holdings":
        counts = {name: self.count(shop, name) + change for name, change in changes.items()}
        if short := [name for name, count in counts.items() if count < 0]:
            raise Refused(f"there is not enough {listed(short)} in hand")
        return self.model_copy(update={"items": self.items | counts})

    def tools(self, shop: Workshop, design: Design) -> str | None:
        """The least set held that serves; None for the free tools."""
        serving = shop.tools_for(design)
        held = next((name for name in serving if self.count(shop, name)), None)
        if serving and held is None:
            raise Refused(f"{design.name} needs {serving[0]}")
        return held

    def furnace(self, shop: Workshop, design: Design) -> Furnace:
        return shop.furnace(self.tools(shop, design))


def price_of(shop: Workshop, step: Errand) -> Price:
    """What a step costs each time that it is tried."""
    total = Price()
    for name, count in step.items.items():
        design = shop[name]
        each = {
            "buy": design.price,
            "blueprint": design.blueprint_price,
            "make": design.materials,
            "repair": design.repair_price,
        }
        total += each.get(step.action, Price()) * count
    return total


def carry_out(shop: Workshop, held: Holdings, step: Errand) -> Holdings:
    """What is in hand once a step has succeeded, or `Refused` if the rules do not allow it."""
    for name in step.items:
        _check(shop, held, step, shop[name])
    if step.action in ("blueprint", "read"):
        state = "found" if step.action == "blueprint" else "read"
        return held.model_copy(update={"blueprints": held.blueprints | {step.name: state}})
    if step.action == "make":
        used: Counter[str] = Counter()
        for name, count in step.items.items():
            used.subtract({part: each * count * step.times for part, each in shop[name].parts.items()})
        held = held.changed(shop, used)
    if step.action in ("buy", "make"):
        return held.changed(shop, {name: count * step.times for name, count in step.items.items()})
    return held


def _check(shop: Workshop, held: Holdings, step: Errand, design: Design) -> None:
    if step.action in ("buy", "blueprint"):
        if not design.item.for_sale:
            raise Refused(f"{design.name} is not for sale")
        return
    if design.why_not:
        raise Refused(f"{design.name}: {'; '.join(design.why_not)}")
    needed = "found" if step.action == "read" else "read"
    if held.blueprint(shop, design.name) != needed:
        raise Refused(f"the blueprint of {design.name} must be {needed} first")
    if step.action != "read":
        held.tools(shop, design)
    if step.action == "make" and sum(step.items.values()) > 1:
        points = sum(shop[name].price.points * count for name, count in step.items.items())
        same_roll = design.craft == shop[step.name].craft
        if not design.quote.per_batch or not same_roll or points > shop.tables.batch_points:
            raise Refused(f"{step.what} cannot share one day's making")
