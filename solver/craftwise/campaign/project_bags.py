"""What a project takes out of the bags, and what it puts into them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from craftwise.campaign import books
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Party, Pile
from craftwise.campaign.wording import in_words, whose
from craftwise.errors import Refused
from craftwise.names import MAX_NAME
from craftwise.play import Event


class ProjectBags:
    """A project draws on its crafter's bag and then the party's, never on what is kept."""

    def __init__(self, ledger: Ledger, crafter: str) -> None:
        self._ledger, self._party, self._crafter = ledger, Party(ledger), crafter

    @cached_property
    def owner(self) -> str | None:
        """The party, for a project that no crafter started, or whose crafter has left."""
        return self._crafter if self._crafter in self._party.crafters else None

    def _spelt(self, name: str) -> str:
        # The names that a project gives to unnamed components can be longer than a player's may.
        return books.spelling(self._ledger, name) or name[:MAX_NAME]

    def free(self, name: str) -> int:
        return sum(each.free for each in self._party.own(self._spelt(name), self.owner) if not each.soulbound)

    def take(self, counts: Mapping[str, int]) -> list[str]:
        """Like `put` and `receive`, it returns lines for the journal."""
        lines = []
        for name, count in counts.items():
            if self.free(name) < count:
                where = f"{whose(self.owner)} or the party's" if self.owner else whose(None)
                raise Refused(f"there is no {name} to spare in {where}", "from_bags")
            for held in self._party.own(self._spelt(name), self.owner):
                if pieces := 0 if held.soulbound else min(count, held.free):
                    self._party.add(Pile.of(held), -pieces)
                    lines.append(f"Out of {whose(held.owner)}: {in_words({held.item: pieces})}.")
                    count -= pieces
        return lines

    def put(self, counts: Mapping[str, int], how: str = "Into") -> list[str]:
        spelt = Counter[str]()
        for name, count in counts.items():
            spelt[self._spelt(name)] += count
        for name, count in spelt.items():
            self._party.add(Pile(name, self.owner), count)
        return [f"{how} {whose(self.owner)}: {in_words(spelt)}."] if spelt else []

    def receive(self, events: Iterable[Event]) -> list[str]:
        made = Counter[str]()
        for event in events:
            made.update(dict(event.made))
            if event.reworked and not books.is_held(self._ledger, self._spelt(event.reworked)):
                made[event.reworked] = 1
        return self.put(made)
