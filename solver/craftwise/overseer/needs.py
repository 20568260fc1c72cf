"""All that the wanted items can draw in, down their parts and tools, and what rules every plan out."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from craftwise.errors import BadInput
from craftwise.overseer.designs import Workshop
from craftwise.overseer.making import why_not_made

MAX_COPIES = 100_000
MAX_PLAN_ITEMS = 2_000


@dataclass(frozen=True)
class Wanted:
    want: Mapping[str, int]
    repairs: Mapping[str, int] = field(default_factory=dict)
    must_make: bool = False
    """Whether buying what is wanted is ruled out."""

    def can_buy(self, shop: Workshop, name: str) -> bool:
        return shop.items[name].for_sale and not (self.must_make and name in self.want)


def _needed(shop: Workshop, wanted: Wanted, is_made: Callable[[str], bool]) -> dict[str, int]:
    """The copies to get of each item, after those owned, if those that `is_made` picks are made."""
    as_parts: Counter[str] = Counter()
    needed: dict[str, int] = {}
    waiting = set(wanted.want)
    while waiting:
        top = max(shop.heights[name] for name in waiting)
        for name in sorted(name for name in waiting if shop.heights[name] == top):
            waiting.remove(name)
            needed[name] = wanted.want.get(name, 0) + max(0, as_parts[name] - shop.items[name].owned)
            if needed[name] > MAX_COPIES:
                raise BadInput(
                    f'a plan can need at most {MAX_COPIES:,} of an item, and "{name}" passes that', "want"
                )
            if needed[name] and is_made(name):
                as_parts.update({part: each * needed[name] for part, each in shop.parts[name].items()})
                waiting.update(shop.parts[name])
    return needed


def most_needed(shop: Workshop, wanted: Wanted) -> dict[str, int]:
    """The most copies that any plan could get of each item and set of tools."""
    most = _needed(shop, wanted, lambda name: not why_not_made(shop, name))
    if len(most) > MAX_PLAN_ITEMS:
        raise BadInput(
            f"a plan can have at most {MAX_PLAN_ITEMS:,} different items, not {len(most):,}", "want"
        )
    worked_on = [shop[name] for name in (*most, *wanted.repairs) if not shop[name].why_not]
    essences = {design.essence for design in worked_on if design.quote.tools}
    tools = [name for name, (essence, _) in shop.tool_sets.items() if essence in essences]
    return dict.fromkeys(wanted.repairs, 0) | most | {name: 1 - shop.items[name].owned for name in tools}


def obstacles(shop: Workshop, wanted: Wanted) -> list[str]:
    """Why no plan exists, budgets aside; nothing if one does, as tools can always be bought."""

    def forced(name: str) -> bool:
        return not wanted.can_buy(shop, name)

    needed = _needed(shop, wanted, lambda name: forced(name) and not why_not_made(shop, name))
    found = [
        f"{name} is not for sale and cannot be made: {'; '.join(why_not_made(shop, name))}"
        for name, count in needed.items()
        if count and forced(name) and why_not_made(shop, name)
    ]
    return found + [
        f"{name} cannot be repaired: {'; '.join(shop[name].why_not)}"
        for name in wanted.repairs
        if shop[name].why_not
    ]
