"""Crafting, by a formula under its portent, or by a recipe."""

from craftwise import names
from craftwise.api.acting import acting, owning_up
from craftwise.api.by_recipe import follow
from craftwise.api.campaign import CampaignPart
from craftwise.api.craft_request import Crafted, MakeItem
from craftwise.api.requests import counted, takes
from craftwise.api.under_portent import PortentCraft
from craftwise.errors import Unknown, about


class Crafting(CampaignPart):
    @takes(MakeItem)
    def craft(self, request: MakeItem) -> Crafted:
        """Craft under the saved portent, else the table's dice, else a fresh roll. A failure saves them.

        A recipe rolls nothing. It goes before a formula if it is cheaper, unless dice are in play.
        """
        with acting(self._file, request, write=False) as party, about("formula"):
            book = party.book
            try:
                ((item, count),) = counted([request.formula], book).items()
            except Unknown as error:
                raise names.Unknown("formula", error.typed, book.learnable) from None
        by_recipe = follow(self._file, request, item, count) if item in book.makers else None
        craft = PortentCraft(self._file, request, item, count)
        with owning_up(craft.entries):
            return by_recipe or craft.run()
