"""What can this character make, and what would each item save?"""

from collections.abc import Hashable, Mapping

from craftwise import progress
from craftwise.errors import BadInput
from craftwise.game import names_its_file
from craftwise.optimise.result import Result
from craftwise.overseer.answers import ItemOdds, Offer, Offers
from craftwise.overseer.choices import choose
from craftwise.overseer.designs import OverseerSetup, Workshop
from craftwise.overseer.needs import Wanted, obstacles
from craftwise.overseer.plan import item_odds, readable
from craftwise.overseer.project import Budget
from craftwise.overseer.schedule import Choices, bill_of, schedule


@names_its_file
def can(setup: OverseerSetup) -> Offers:
    """Every item, each priced as if it were the only one made. The greatest saving comes first."""
    shop = setup.prepared(Workshop)
    if not shop.project.items:
        raise BadInput("there are none", "items", tip="list them under [items], or give a catalogue")
    tables = readable(shop, shop.items)
    solved: dict[Hashable, tuple[str, Result[Choices]]] = {}
    offers = []
    for place, name in enumerate(sorted(shop.project.items)):
        progress.tick("Pricing the items", place, len(shop.project.items))
        offers.append(_offer(shop, item_odds(shop, name, tables), solved))

    def order(offer: Offer) -> tuple[object, ...]:
        if offer.saving is None:
            return 1, len(offer.why_not)
        return 0, *(-round(each, 9) for each in offer.saving.order(shop.project.d_worth))

    proven = all(search.proven for _, search in solved.values())
    return Offers(items=tuple(sorted(offers, key=order)), proven=proven, house_rules=shop.rules.changed())


def _offer(shop: Workshop, odds: ItemOdds, solved: dict[Hashable, tuple[str, Result[Choices]]]) -> Offer:
    name, design = odds.item, shop[odds.item]
    wanted = Wanted({name: 1}, must_make=True)
    if reasons := odds.why_not or tuple(obstacles(shop, wanted)):
        return Offer(**dict(odds) | {"why_not": reasons}, can_make=False)
    # Items that need the same things first are best prepared for in the same way.
    tools = tuple(shop.tools_for(design))
    furnaces = round((odds.furnace_lost or 0) / (odds.chance or 1), 9) if tools else 0
    needs = (tuple(design.parts.items()), tools, furnaces, design.quote.per_batch is None)
    if needs not in solved:
        solved[needs] = name, choose(shop, wanted, Budget())
    like, search = solved[needs]
    if search.best is None:
        return Offer(**dict(odds), can_make=True)
    choices = _renamed(search.best, like, name)
    mean = bill_of(shop, schedule(shop, choices, {})).mean
    first = tuple(sorted({*choices.make, *choices.buy} - {name}))
    return Offer(**dict(odds), can_make=True, mean=mean, saving=design.price.times() - mean, first=first)


def _renamed(choices: Choices, old: str, new: str) -> Choices:
    def rename(counts: Mapping[str, int]) -> dict[str, int]:
        return {new if name == old else name: count for name, count in counts.items()}

    return Choices(rename(choices.make), choices.buy, tuple(map(rename, choices.batches)))
