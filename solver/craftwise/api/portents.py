"""Rolling portents and keeping them. Dice are in the file before anyone sees them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.luck.feeding import crafts_for
from craftwise.alchemy.portents import hand
from craftwise.api.acting import PartyAction, acting
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import PortentDice, Request, Settings, takes
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party, Pile, Saved
from craftwise.campaign.wording import who, whose
from craftwise.dice.faces import read_faces
from craftwise.dice.hands import Hand
from craftwise.dice.pools import throw
from craftwise.errors import BadInput, Refused, about
from craftwise.model import Frozen
from craftwise.report import dice_text, listed, times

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
        return cls.model_validate(saved, from_attributes=True)


class Outlook(Waiting):
    works: bool | None
    """With what is held now. None if the time ran out."""
    category: str | None = None
    cost: Cost | None = None
    place: int
    """1 for the next craft of its formula, 2 for the one after that."""
    waits: str | None = None
    """Why it cannot be used whatever is held, such as that its formula is retired."""


class PortentList(Frozen):
    portents: tuple[Outlook, ...]


class Rolled(Done):
    portent: Waiting


def _d6s(dice: Any) -> tuple[int, ...]:
    return read_faces(str(dice) if isinstance(dice, str | int) else ",".join(map(str, dice)), 6)


D6s = Annotated[tuple[int, ...], BeforeValidator(_d6s)]


class DiceToReroll(Request):
    """Under a full moon. As typed: "2" for the die that shows 2, or "2=5" if it fell on 5 at the table."""

    faces: D6s
    fell: D6s | None = None

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        if not isinstance(given, str):
            return given
        faces, equals, fell = given.partition("=")
        return {"faces": faces, "fell": fell if equals else None}

    @model_validator(mode="after")
    def _a_face_for_each_die(self) -> Self:
        if self.fell is not None and len(self.fell) != len(self.faces):
            raise BadInput("give one new face for each die that was rerolled")
        return self


class RollPortent(PartyAction):
    formula: str
    dice: PortentDice | None = None
    """The table's. With none, Craftwise rolls."""
    crafter: str | None = None
    incense: bool = False
    """Four dice always mean incense."""
    full_moon: bool = False

    @model_validator(mode="after")
    def _incense_is_four_dice(self) -> Self:
        if self.incense and self.dice and len(self.dice) != 4:
            raise BadInput("with incense a portent is four dice", "dice")
        return self


class OnPortent(PartyAction):
    """An action on the portent that is saved for a formula."""

    formula: str
    crafter: str | None = None


class RollAgain(PartyAction):
    formula: str
    reroll: DiceToReroll
    crafter: str | None = None
    house_rules: Settings | None = None


class Portents(CampaignPart):
    def queue(self, formula: str, *, crafter: str | None = None) -> tuple[Waiting, ...]:
        """The portents that the next crafts of `formula` take, in order. Undo can leave more than one."""
        with self._file.reading() as ledger:
            party = Party(ledger)
            queue = party.waiting(party.crafter(crafter)).get(party.book.item_named(formula), ())
        return tuple(map(Waiting.of, queue))

    def list(self, crafter: str | None = None, formula: str | None = None) -> PortentList:
        """Everyone's portents, or one crafter's or formula's, and whether each would work now."""
        with self._file.reading() as ledger:
            party = Party(ledger)
            named = party.crafter(crafter)
            people = [named] if named else [None, *party.crafters]
            queues = [(party.bench(each), queue) for each in people if (queue := party.waiting(each))]
        found: dict[int, Outlook] = {}
        for bench, by_formula in queues:
            asked = {name: queue for name, queue in by_formula.items() if formula in (None, name)}
            for outlook in _outlooks(bench, asked):
                found.setdefault(outlook.id, outlook)
        return PortentList(portents=tuple(found.values()))

    @takes(RollPortent)
    def roll(self, request: RollPortent) -> Rolled:
        """Roll a portent, or take the table's dice, and save it. One that is saved already stands."""
        with acting(self._file, request) as party:
            return roll_in(party, self._file, request)

    @takes(RollAgain)
    def reroll(self, request: RollAgain) -> Rolled:
        """Under a full moon, reroll some of a fresh portent's dice."""
        with acting(self._file, request) as party:
            crafter, saved = _saved(party, request)
            faces, typed = request.reroll.faces, request.reroll.fell
            fell = typed or throw(len(faces), 6, self._file.rng)
            after = rerolled(saved, faces, fell, party.rules(request.house_rules).reroll_together)
            after = replace(after, throws=saved.throws + (not typed))
            party.ledger.put("portents", after.as_row())
            text = (
                f"{who(crafter)} rerolled {dice_text(faces)} to {dice_text(fell)} "
                f"({'typed' if typed else self._file.rolled}); "
                f"the portent for {saved.formula} is {dice_text(after.dice)}"
            )
            done = party.ledger.record("reroll", text, crafter=crafter, dice=[fell])
            return Rolled(**dict(done), portent=Waiting.of(after))

    @takes(OnPortent)
    def stand(self, request: OnPortent) -> Done:
        """Give up the rerolls that are left. That is for good, so undo has no part in it."""
        with acting(self._file, request) as party:
            crafter, saved = _saved(party, request)
            if not saved.rerollable:
                return Done(entry=None, notes=(f"{dice_text(saved.dice)} stands already.",))
            party.ledger.put("portents", replace(saved, moon_sets=None).as_row(), lasting=True)
            text = f"{who(crafter)} let {dice_text(saved.dice)} stand for {saved.formula}"
            return party.ledger.record("stand", text, crafter=crafter, undoable=False)

    @takes(OnPortent)
    def clear(self, request: OnPortent) -> Done:
        """For the GM: strike out the next portent for a formula, on the record."""
        with acting(self._file, request) as party:
            crafter, saved = _saved(party, request)
            party.use_up(saved)
            dice = dice_text(saved.dice)
            text = f"The GM cleared {crafter or 'the party'}'s portent for {saved.formula}, {dice}"
            return party.ledger.record("clear", text, crafter=crafter, dice=[saved.dice])


def refuse_other_dice(saved: Saved, dice: Hand | None) -> None:
    if dice not in (None, saved.dice):
        mistyped = "" if saved.throws else "undo it if it was mistyped, "
        raise Refused(
            f"{dice_text(saved.dice)} is saved for {saved.formula}, and a saved portent is never rolled "
            f"again. Craft with it, {mistyped}or ask the GM to clear it",
            "dice",
        )


def roll_in(party: Party, file: CampaignFile, request: RollPortent, rules: Settings | None = None) -> Rolled:
    crafter = party.actor(request.crafter)
    party.since.concerns(request.formula)
    with about("formula"):
        formula = Bench(party.book, (), crafter, known=party.known(crafter)).formula_named(request.formula)
    if saved := party.portent(crafter, formula):
        refuse_other_dice(saved, request.dice)
        note = f"{dice_text(saved.dice)} is saved for {formula} already, and stands until that is made."
        return Rolled(entry=None, notes=(note,), portent=Waiting.of(saved))
    dice = request.dice or hand(throw(4 if request.incense else 3, 6, file.rng))
    how = ["typed" if request.dice else file.rolled]
    if len(dice) == 4:
        how.append(_burn_incense(party, crafter, rules, thrown=not request.dice))
    if request.full_moon:
        how.append("full moon")
    saved = save(party, crafter, formula, dice, thrown=not request.dice, full_moon=request.full_moon)
    text = f"{who(crafter)} saved the portent {dice_text(dice)} for {formula} ({', '.join(how)})"
    done = party.ledger.record("roll", text, crafter=crafter, dice=[dice])
    return Rolled(**dict(done), portent=Waiting.of(saved))


def rolls_for(bench: Bench, goals: Mapping[str, int]) -> int:
    """How many rolls the goals themselves may take. A plan counts on incense for each."""
    crafts = crafts_for(bench, goals)
    return sum(count - (name in bench.saved) for name, count in crafts.items() if name in bench.formulas)


def incense_to_burn(bench: Bench, rolls: int = 1) -> str:
    """Such as "Heartwood Incense ×2 from Bo's bag", for so many rolls. Empty if none would be."""
    burnt = []
    for holding in bench.holdings.get(bench.incense or "", ()):
        if count := min(rolls, holding.free):
            burnt.append(f"{times(holding.item, count)} from {whose(holding.owner)}")
            rolls -= count
    return listed(burnt)


def _burn_incense(party: Party, crafter: str | None, rules: Settings | None, thrown: bool) -> str:
    """What the journal says of it."""
    if not (item := party.book.find(party.rules(rules).incense_item)):
        return "incense"
    party.since.concerns(item)
    party.since.rely_on("the list of house rules", "settings", "house_rules")
    held, shown = (
        Bench(party.book, holdings, crafter).holdings.get(item, [])
        for holdings in (party.as_seen(party.holdings(item)), party.holdings_then(item))
    )
    if not held:
        raise Refused(f"a roll with incense burns one {item}, and there is none that can be used", "incense")
    if held[0].bag != shown[0].bag:
        raise OutOfDate(f"the {item} in {whose(shown[0].owner)} can no longer be burnt", "incense")
    # Craftwise's dice stay saved through any undo, and so their incense stays burnt.
    count, keep = party.held(Pile.of(held[0]))
    party.hold(Pile.of(held[0]), count - 1, keep, lasting=thrown)
    return f"burning {item} from {whose(held[0].owner)}"


def save(
    party: Party, crafter: str | None, formula: str, dice: Hand, *, thrown: bool, full_moon: bool = False
) -> Saved:
    moon_sets = datetime.now(UTC) + MOON_LASTS if full_moon else None
    saved = Saved(party.ledger.next_id("portents"), crafter, formula, dice, int(thrown), moon_sets=moon_sets)
    party.ledger.put("portents", saved.as_row())
    return saved


def rerolled(saved: Saved, faces: Hand, fell: Hand, together: bool) -> Saved:
    """The portent once the dice that show `faces` have been rerolled, if the rules allow that."""
    with about("reroll"):
        if not saved.rerollable:
            raise Refused(f"{dice_text(saved.dice)} stands: only a fresh portent has a full moon's rerolls")
        if not Counter(faces) <= Counter(saved.dice):
            raise Refused(
                f"the portent is {dice_text(saved.dice)}, so it has no {dice_text(faces)} to reroll"
            )
        if not Counter(faces) <= Counter(saved.rerollable):
            raise Refused(f"each die is rerolled once at most; those left are {dice_text(saved.rerollable)}")
    return replace(
        saved,
        dice=hand([*(Counter(saved.dice) - Counter(faces)).elements(), *fell]),
        rerolled=tuple(sorted(saved.rerolled + fell)),
        moon_sets=None if together else saved.moon_sets,
    )


def _saved(party: Party, request: OnPortent | RollAgain) -> tuple[str | None, Saved]:
    """Who acts, and their next portent, as they saw it. A portent may outlive its formula."""
    crafter, typed = party.actor(request.crafter), names.key(request.formula)
    party.since.concerns(request.formula)
    queues = {names.key(name): queue for name, queue in party.waiting(crafter).items()}
    with about("formula"):
        if typed not in queues:
            formula = party.book.formula_named(request.formula)
            raise Refused(f"{who(crafter)} has no saved portent for {formula}")
    saved = queues[typed][0]
    party.since.rely_on(f"the portent for {saved.formula}", "portents", saved.id)
    for then in map(Saved.of, filter(None, party.since.rows_then("portents").values())):
        if (then.formula, then.crafter) == (saved.formula, saved.crafter) and then.id < saved.id:
            raise OutOfDate(f"the portent that was shown for {saved.formula} is gone")
    return crafter, saved


def _outlooks(bench: Bench, queues: dict[str, list[Saved]]) -> list[Outlook]:
    """One search for each different hand, however many formulas it waits for."""
    from craftwise.alchemy.search.asks import Ask
    from craftwise.alchemy.search.moves import FoundMove, best_moves, best_of
    from craftwise.optimise.deadline import Deadline

    wanted: dict[Hand, dict[str, Ask]] = {}
    for formula in queues.keys() & bench.formulas.keys():
        for saved in queues[formula]:
            wanted.setdefault(saved.dice, {})[formula] = Ask.making(bench.book, formula)
    best: dict[tuple[str, Hand], FoundMove] = {}
    deadline = Deadline()
    for dice, asks in wanted.items():
        options = best_moves(bench, list(asks.items()), bench.wanted(dice), bench.usable, deadline)
        best |= {(formula, dice): best_of(each) for formula, each in zip(asks, options, strict=True)}
    return [
        Outlook(
            **dict(Waiting.of(saved)),
            works=(found := best.get((formula, saved.dice), FoundMove(None, True))).works,
            category=found.best.portent.category if found.best and found.best.portent else None,
            cost=as_cost(found.cost) if found.best else None,
            place=place,
            waits=_why_it_waits(bench, formula),
        )
        for formula in sorted(queues)
        for place, saved in enumerate(queues[formula], 1)
    ]


def _why_it_waits(bench: Bench, formula: str) -> str | None:
    if formula in bench.formulas:
        return None
    if formula in bench.book.formulas:
        return "its formula has not been learnt"
    item = bench.book.items.get(formula)
    return "its formula is retired" if item and item.retired else "the book has no formula for it now"
