"""Rolling portents and keeping them. Dice are in the file before anyone sees them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.portents import hand, taken_unasked
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party, Saved, who
from craftwise.dice.hands import Hand
from craftwise.dice.pools import throw
from craftwise.errors import BadInput, Refused
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import dice_text

MOON_LASTS = timedelta(hours=1)
"""A portent is no longer fresh after this long, so rerolls cannot be put by until there is better loot."""


class Waiting(Frozen):
    """A saved portent."""

    id: int
    crafter: str | None
    formula: str
    dice: tuple[int, ...]
    typed: bool
    """All its dice came from the table, so undo can take it back."""
    rerolled: tuple[int, ...]
    """The faces now on the dice that have had their reroll."""
    rerollable: tuple[int, ...]

    @classmethod
    def of(cls, saved: Saved) -> "Waiting":
        return cls(
            id=saved.id,
            crafter=saved.crafter,
            formula=saved.formula,
            dice=saved.dice,
            typed=not saved.throws,
            rerolled=saved.rerolled,
            rerollable=saved.rerollable,
        )


class Prospect(Waiting):
    works: bool | None
    """With what is held now. None if the time ran out."""
    category: str | None = None
    cost: Cost | None = None
    place: int
    """1 for the next craft of its formula, 2 for the one after that."""


class PortentList(Frozen):
    portents: tuple[Prospect, ...]


class Rolled(Done):
    portent: Waiting


class Portents:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def waiting(self, formula: str, *, crafter: str | None = None) -> Waiting | None:
        """The portent that the next craft of `formula` takes."""
        with self._file.reading() as ledger:
            party = Party(ledger)
            saved = party.portent(party.crafter(crafter), party.book.formula_named(formula))
        return Waiting.of(saved) if saved else None

    def list(self, crafter: str | None = None) -> PortentList:
        """Everyone's portents, or one crafter's, and whether each would work now."""
        with self._file.reading() as ledger:
            party = Party(ledger)
            named = party.crafter(crafter)
            people = [named] if named else [None, *party.crafters]
            queues = [(party.bench(each), queue) for each in people if (queue := party.waiting(each))]
        found: dict[int, Prospect] = {}
        for bench, by_formula in queues:
            for prospect in _prospects(bench, by_formula):
                found.setdefault(prospect.id, prospect)
        return PortentList(portents=tuple(found.values()))

    def roll(
        self,
        formula: str,
        dice: Sequence[int] | None = None,
        *,
        crafter: str | None = None,
        incense: bool = False,
        full_moon: bool = False,
        token: str | None = None,
    ) -> Rolled:
        """Roll a portent, or take the table's `dice`, and save it. One that is saved already stands."""
        with self._file.acting(token) as ledger:
            return roll_in(Party(ledger), self._file, formula, dice, crafter, incense, full_moon)

    def reroll(
        self,
        formula: str,
        faces: Sequence[int],
        new: Sequence[int] | None = None,
        *,
        crafter: str | None = None,
        showing: Sequence[int] | None = None,
        joins: Iterable[int] = (),
        house_rules: Mapping[str, object] | None = None,
        token: str | None = None,
    ) -> Rolled:
        """Under a full moon, reroll the dice that show `faces`. `new` is how they fell at the table.

        With `showing`, only if the portent's dice are still those. One undo covers the entries it `joins`.
        """
        if not faces or (new is not None and (len(new) != len(faces) or not set(new) <= set(range(1, 7)))):
            raise BadInput(
                "name the dice to reroll, and for dice from the table a new face of 1 to 6 for each"
            )
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = party.actor(crafter)
            saved = _saved(party, crafter, formula)
            if showing is not None and hand(showing) != saved.dice:
                raise OutOfDate(f"the portent is now {dice_text(saved.dice)}")
            if not saved.rerollable:
                raise Refused(
                    f"{dice_text(saved.dice)} stands: only a fresh portent has a full moon's rerolls"
                )
            if not Counter(faces) <= Counter(saved.rerollable):
                raise Refused(
                    f"each die is rerolled once at most; those left are {dice_text(saved.rerollable)}"
                )
            rules = party.bench(crafter, house_rules=house_rules).house_rules
            fell = throw(len(faces), 6, self._file.rng) if new is None else tuple(new)
            after = replace(
                saved,
                dice=hand([*(Counter(saved.dice) - Counter(faces)).elements(), *fell]),
                throws=saved.throws + (new is None),
                rerolled=tuple(sorted(saved.rerolled + fell)),
                moon_sets=None if rules.reroll_together else saved.moon_sets,
            )
            ledger.put("portents", after.as_row())
            ledger.take_over(joins)
            how = self._file.rolled if new is None else "typed"
            text = (
                f"{who(crafter)} rerolled {dice_text(faces)} to {dice_text(fell)} ({how}); "
                f"the portent for {saved.formula} is {dice_text(after.dice)}"
            )
            done = ledger.record("reroll", text, crafter=crafter, dice=[fell])
            return Rolled(**dict(done), portent=Waiting.of(after))

    def stand(self, formula: str, *, crafter: str | None = None) -> None:
        """Give up the rerolls that are left. That is for good, so undo has no part in it."""
        with self._file.acting() as ledger:
            party = Party(ledger)
            if saved := party.portent(party.actor(crafter), party.book.formula_named(formula)):
                ledger.put("portents", replace(saved, moon_sets=None).as_row(), lasting=True)

    def clear(self, formula: str, *, crafter: str | None = None, token: str | None = None) -> Done:
        """For the GM: strike out the next portent for `formula`, on the record."""
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = party.actor(crafter)
            saved = _saved(party, crafter, formula)
            use_up(party, saved)
            dice = dice_text(saved.dice)
            text = f"The GM cleared {crafter or 'the party'}'s portent for {saved.formula}, {dice}"
            return ledger.record("clear", text, crafter=crafter, dice=[saved.dice])


def typed_hand(dice: Sequence[int] | None, incense: bool) -> Hand | None:
    if dice is not None and incense and len(dice) != 4:
        raise BadInput("with incense a portent is four dice")
    return None if dice is None else hand(dice)


def refuse_other_dice(saved: Saved, dice: Hand | None) -> None:
    if dice not in (None, saved.dice):
        raise Refused(
            f"{dice_text(saved.dice)} is saved for {saved.formula}, and a saved portent is never rolled "
            f"again. Craft with it, {'undo it if it was mistyped, ' * (not saved.throws)}"
            "or ask the GM to clear it"
        )


def roll_in(
    party: Party,
    file: CampaignFile,
    formula: str,
    dice: Sequence[int] | None,
    crafter: str | None,
    incense: bool,
    full_moon: bool,
) -> Rolled:
    crafter, typed = party.actor(crafter), typed_hand(dice, incense)
    formula = party.bench(crafter).formula_named(formula)
    if saved := party.portent(crafter, formula):
        refuse_other_dice(saved, typed)
        return Rolled(entry=None, portent=Waiting.of(saved))
    saved = save(
        party, crafter, formula, typed or hand(throw(3 + incense, 6, file.rng)), not typed, full_moon
    )
    how = [
        "typed" if typed else file.rolled,
        *["incense"] * (len(saved.dice) == 4),
        *["full moon"] * full_moon,
    ]
    text = f"{who(crafter)} saved the portent {dice_text(saved.dice)} for {formula} ({', '.join(how)})"
    done = party.ledger.record("roll", text, crafter=crafter, dice=[saved.dice])
    return Rolled(**dict(done), portent=Waiting.of(saved))


def save(
    party: Party, crafter: str | None, formula: str, dice: Hand, thrown: bool, full_moon: bool = False
) -> Saved:
    moon_sets = datetime.now(UTC) + MOON_LASTS if full_moon else None
    saved = Saved(party.ledger.next_id("portents"), crafter, formula, dice, int(thrown), moon_sets=moon_sets)
    party.ledger.put("portents", saved.as_row())
    return saved


def use_up(party: Party, saved: Saved) -> None:
    """If undo gives it back, it is no longer fresh."""
    party.ledger.put("portents", replace(saved, moon_sets=None).as_row(), lasting=True)
    party.ledger.delete("portents", saved.id)


def _saved(party: Party, crafter: str | None, formula: str) -> Saved:
    """A portent outlives its formula, should the GM take that out of the book."""
    queues = {names.key(name): queue for name, queue in party.waiting(crafter).items()}
    if names.key(formula) not in queues:
        raise Refused(f"{who(crafter)} has no saved portent for {party.book.formula_named(formula)}")
    return queues[names.key(formula)][0]


def _prospects(bench: Bench, queues: dict[str, list[Saved]]) -> list[Prospect]:
    """One search for each different hand, however many formulas it waits for."""
    from craftwise.alchemy.search.asks import Ask
    from craftwise.alchemy.search.moves import Found, best_moves, best_of
    from craftwise.optimise.deadline import TIME_LIMIT

    wanted: dict[Hand, dict[str, Ask]] = {}
    for formula in queues.keys() & bench.formulas.keys():
        for saved in queues[formula]:
            wanted.setdefault(saved.dice, {})[formula] = Ask.making(bench.book, formula)
    best: dict[tuple[str, Hand], Found] = {}
    deadline = Deadline(TIME_LIMIT)
    for dice, asks in wanted.items():
        portents = taken_unasked(dice)
        options = best_moves(bench, list(asks.items()), portents, bench.usable, deadline)
        best |= {(formula, dice): best_of(each) for formula, each in zip(asks, options, strict=True)}
    return [
        Prospect(
            **dict(Waiting.of(saved)),
            works=(found := best.get((formula, saved.dice), Found(None, True))).works,
            category=found.move.portent.category if found.move and found.move.portent else None,
            cost=as_cost(found.cost) if found.move else None,
            place=place,
        )
        for formula in sorted(queues)
        for place, saved in enumerate(queues[formula], 1)
    ]
