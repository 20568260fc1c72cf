"""Who crafts: their feats, and the formulas that they have learnt."""

from collections.abc import Iterable
from operator import sub

from craftwise import names
from craftwise.alchemy.bench import Feats
from craftwise.campaign.answers import Done
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import PARTY, Party, feats_in_words, who
from craftwise.errors import BadInput, Refused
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


class Crafters:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def names(self) -> list[str]:
        with self._file.reading() as ledger:
            return Party(ledger).crafters

    def list(self) -> Roster:
        with self._file.reading() as ledger:
            party = Party(ledger)
            holdings = party.holdings()
            people: Iterable[str | None] = party.crafters or [None]
            crafters = tuple(
                Crafter(
                    name=name,
                    feats=tuple(feats_in_words(party.feats(name), party.book)),
                    formulas=None if (known := party.known(name)) is None else tuple(sorted(known)),
                    pieces=sum(each.count for each in holdings if each.owner == name),
                )
                for name in people
            )
            return Roster(crafters=crafters, must_learn=ledger.setting("must_learn"))

    def add(self, name: str, feats: Iterable[str] = (), *, token: str | None = None) -> Done:
        name = checked_name(name)
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            if not party.enrol([name]):
                raise Refused(f"{party.crafter(name)} is in the party already")
            details = party.bind_unowned()
            party.set_feats(name, party.feats(name, feats))
            details += [f"Feat: {each}" for each in feats_in_words(party.feats(name), party.book)]
            return ledger.record("crafter", f"{name} joined the party", crafter=name, details=details)

    def remove(self, name: str, *, token: str | None = None) -> Done:
        """Their portents and what they have learnt wait for them, should they come back."""
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = party.actor(name)
            if held := [each.item for each in party.holdings() if each.owner == crafter]:
                raise Refused(f"{crafter} still has {held[0]}; give away or remove what is in the bag first")
            ledger.delete("crafters", crafter)
            return ledger.record("crafter", f"{crafter} left the party", crafter=crafter)

    def feat(
        self,
        feats: Iterable[str],
        *,
        crafter: str | None = None,
        remove: bool = False,
        token: str | None = None,
    ) -> Done:
        """Feats add up: a second "+1 Metal" makes "+2 Metal"."""
        feats = tuple(feats)
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = party.actor(crafter)
            had, named = party.feats(crafter), Feats.read(feats, party.book)
            if not (words := listed(feats_in_words(named, party.book))):
                raise BadInput("name a feat of +1 or more")
            if remove:
                now = Feats(tuple(map(sub, had.adds, named.adds)), tuple(map(sub, had.slots, named.slots)))
                if min(*now.adds, *now.slots) < 0:
                    raise Refused(f"{who(crafter)} does not have {words}")
            else:
                now = party.feats(crafter, feats)
            party.set_feats(crafter, now)
            return ledger.record(
                "feat",
                f"{who(crafter)} {'lost' if remove else 'gained'} {words}",
                crafter=crafter,
                details=[f"Feats now: {', '.join(feats_in_words(now, party.book)) or 'none'}"],
            )

    def learn(
        self,
        formulas: Iterable[str],
        *,
        crafter: str | None = None,
        everyone: bool = False,
        token: str | None = None,
    ) -> Done:
        """What `everyone` learns is known to those who join later too."""
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = None if everyone else party.actor(crafter)
            wanted = list(dict.fromkeys(map(party.book.formula_named, formulas)))
            known = party.known(crafter)
            if known is None:
                return Done(entry=None, notes=("In this campaign everyone knows the whole book.",))
            new = [
                name
                for name in wanted
                if (not ledger.row("learnt", "", name) if everyone else name not in known)
            ]
            notes = tuple(f"{who(crafter)} knows {name} already." for name in wanted if name not in new)
            if not new:
                return Done(entry=None, notes=notes)
            for name in new:
                ledger.put("learnt", {"crafter": crafter or "", "formula": name})
            return ledger.record(
                "learn", f"{who(crafter)} learnt {listed(new)}", crafter=crafter, notes=notes
            )


def checked_name(typed: str) -> str:
    name = str(validated(Crafter, {"name": typed}).name)
    if names.key(name) == PARTY:
        raise BadInput(f'"{name}" is the name of the bag that everyone shares')
    return name
