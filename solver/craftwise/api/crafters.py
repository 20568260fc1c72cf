"""Who crafts: their feats, and the formulas that they have learnt."""

from collections.abc import Callable, Iterable
from operator import sub

from pydantic import Field

from craftwise import names
from craftwise.alchemy.bench import Feats
from craftwise.api.acting import PartyAction, acting
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import Words, takes
from craftwise.campaign.answers import Done
from craftwise.campaign.party import PARTY, Party, Pile
from craftwise.campaign.wording import in_words, who
from craftwise.errors import BadInput, Refused, about
from craftwise.model import Frozen, Name, validated
from craftwise.report import listed


class Crafter(Frozen):
    name: Name | None
    """None while nobody has been named."""
    feats: tuple[str, ...] = ()
    formulas: tuple[str, ...] | None = None
    """None where everyone knows the whole book."""
    pieces: int = 0


class Roster(Frozen):
    crafters: tuple[Crafter, ...]
    must_learn: bool


class Join(PartyAction):
    name: str
    feats: Words = ()


class Leave(PartyAction):
    name: str = Field(min_length=1)


class ChangeFeats(PartyAction):
    feats: Words
    crafter: str | None = None
    remove: bool = False


class Learn(PartyAction):
    formulas: Words
    """To learn an item is to learn its formula and its recipes."""
    crafter: str | None = None
    everyone: bool = False


class Crafters(CampaignPart):
    def names(self) -> list[str]:
        with self._file.reading() as ledger:
            return Party(ledger).crafters

    def actor(self, typed: str | None) -> str | None:
        """Who is meant to act. Where there are several crafters, one must be named."""
        with self._file.reading() as ledger:
            return Party(ledger).actor(typed)

    def list(self) -> Roster:
        with self._file.reading() as ledger:
            party = Party(ledger)
            holdings = party.holdings()
            people: Iterable[str | None] = party.crafters or [None]
            crafters = tuple(
                Crafter(
                    name=name,
                    feats=tuple(party.feats(name).in_words(party.book)),
                    formulas=None if (known := party.known(name)) is None else tuple(sorted(known)),
                    pieces=sum(each.count for each in holdings if each.owner == name),
                )
                for name in people
            )
            return Roster(crafters=crafters, must_learn=ledger.setting("must_learn"))

    @takes(Join)
    def add(self, request: Join) -> Done:
        """Add a crafter."""
        with about("name"):
            name = checked_name(request.name)
        with acting(self._file, request) as party:
            with about("name"):
                if not party.enrol([name]):
                    raise Refused(f"{party.crafter(name)} is in the party already")
            details = party.bind_unowned()
            party.set_feats(name, party.feats(name, request.feats))
            details += [f"Feat: {each}" for each in party.feats(name).in_words(party.book)]
            return party.ledger.record("crafter", f"{name} joined the party", crafter=name, details=details)

    @takes(Leave)
    def remove(self, request: Leave) -> Done:
        """Their portents and what they have learnt wait for them, should they come back."""
        with acting(self._file, request) as party:
            crafter = party.actor(request.name, "name")
            bag = party.in_bag(crafter)
            if held := {each.item: each.count for each in bag if each.count}:
                raise Refused(
                    f"{crafter} still has {in_words(held)}; give that away or remove it first", "name"
                )
            for each in bag:
                party.hold(Pile.of(each), 0, 0)
            party.ledger.delete("crafters", crafter)
            return party.ledger.record("crafter", f"{crafter} left the party", crafter=crafter, gm_only=True)

    @takes(ChangeFeats)
    def feat(self, request: ChangeFeats) -> Done:
        """Feats add up: a second "+1 Metal" makes "+2 Metal"."""
        with acting(self._file, request) as party:
            crafter = party.actor(request.crafter)
            with about("feats"):
                named = Feats.read(request.feats, party.book)
                if not (words := listed(named.in_words(party.book))):
                    raise BadInput("name a feat of +1 or more")
            now = (
                _without(party.feats(crafter), named)
                if request.remove
                else party.feats(crafter, request.feats)
            )
            if now is None:
                raise Refused(f"{who(crafter)} does not have {words}", "feats")
            party.set_feats(crafter, now)
            return party.ledger.record(
                "feat",
                f"{who(crafter)} {'lost' if request.remove else 'gained'} {words}",
                crafter=crafter,
                details=[f"Feats now: {', '.join(now.in_words(party.book)) or 'none'}"],
            )

    @takes(Learn)
    def learn(self, request: Learn) -> Done:
        """What `everyone` learns is known to those who join later too."""
        return self._each_formula(request, "learn", _learn, "knows {} already")

    @takes(Learn)
    def unlearn(self, request: Learn) -> Done:
        """Take back what was learnt. Where everyone knew it, the others go on knowing it."""
        return self._each_formula(request, "unlearn", _unlearn, "does not know {}")

    def _each_formula(
        self, request: Learn, action: str, change: Callable[[Party, str | None, str], bool], why_not: str
    ) -> Done:
        with acting(self._file, request) as party:
            crafter = None if request.everyone else party.actor(request.crafter)
            wanted = _learnable(party, request.formulas)
            if not party.ledger.setting("must_learn"):
                return Done(entry=None, notes=("In this campaign everyone knows the whole book.",))
            changed = [item for item in wanted if change(party, crafter, item)]
            notes = tuple(f"{who(crafter)} {why_not.format(item)}." for item in wanted if item not in changed)
            if not changed:
                return Done(entry=None, notes=notes)
            text = f"{who(crafter)} {'learnt' if action == 'learn' else 'unlearnt'} {listed(changed)}"
            return party.ledger.record(action, text, crafter=crafter, notes=notes)


def _learn(party: Party, crafter: str | None, item: str) -> bool:
    """False if it is known already."""
    if _knowers(party, item).keys() & {"", names.key(crafter or "")}:
        return False
    party.ledger.put("learnt", {"crafter": crafter or "", "formula": item})
    return True


def _unlearn(party: Party, crafter: str | None, item: str) -> bool:
    """False if it was not known."""
    knowers = _knowers(party, item)
    theirs = [key for key in knowers if not crafter or key in ("", names.key(crafter))]
    for key in theirs:
        party.ledger.delete("learnt", *knowers[key])
    if crafter and "" in knowers:
        for other in party.crafters:
            if other != crafter:
                party.ledger.put("learnt", {"crafter": other, "formula": item})
    return bool(theirs)


def _without(had: Feats, lost: Feats) -> Feats | None:
    adds, slots = tuple(map(sub, had.adds, lost.adds)), tuple(map(sub, had.slots, lost.slots))
    capacity = had.capacity - lost.capacity
    return None if min(*adds, *slots, capacity) < 0 else Feats(adds, slots, capacity)


def _learnable(party: Party, typed: Iterable[str]) -> list[str]:
    with about("formulas"):
        if not (found := [names.choose("formula or recipe", each, party.book.learnable) for each in typed]):
            raise BadInput("name at least one formula or recipe")
    return list(dict.fromkeys(found))


def _knowers(party: Party, item: str) -> dict[str, tuple[str, str]]:
    """The key of each row that says that the item is learnt, by its crafter; "" stands for everyone."""
    return {
        names.key(row["crafter"]): (row["crafter"], row["formula"])
        for row in party.ledger.rows("learnt")
        if names.key(row["formula"]) == names.key(item)
    }


def checked_name(typed: str) -> str:
    name = str(validated(Crafter, {"name": typed}).name)
    if names.key(name) == PARTY:
        raise BadInput(f'"{name}" is the name of the bag that everyone shares')
    return name
