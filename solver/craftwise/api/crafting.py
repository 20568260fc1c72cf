"""Crafting: the search runs on a snapshot, and the referee judges its move again under the write lock."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.portents import category_named
from craftwise.alchemy.referee import Craft, Foul, Move, referee
from craftwise.alchemy.solve import SolveAnswer, solve
from craftwise.api.bags import Pieces, counted_pieces, in_words
from craftwise.api.portents import Portents, refuse_other_dice, roll_in, save, typed_hand, use_up
from craftwise.campaign.answers import Done, Entry, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party, Saved, Slot, who
from craftwise.dice.hands import Hand
from craftwise.errors import Refused
from craftwise.files.alchemy import read_pieces
from craftwise.report import dice_text, listed

if TYPE_CHECKING:
    from craftwise.alchemy.plans.answer import Plan

Confirm = Callable[[SolveAnswer], bool]
ChooseReroll = Callable[[SolveAnswer], tuple[Sequence[int], Sequence[int] | None]]
"""Given the advice: the faces to reroll (none to stop), and how they fell if the table rolled them."""


class Crafted(Done):
    made: bool
    formula: str
    dice: tuple[int, ...]
    rolls: tuple[Entry, ...]
    """The rolls and rerolls that this call put in the journal before it spent anything."""
    solution: SolveAnswer


class Overtaken(Exception):
    """Another action took the portent or the pieces while the search ran."""


@dataclass
class Attempt:
    """One try at a craft, with everything that was asked of it."""

    file: CampaignFile
    formula: str
    dice: Hand | None
    crafter: str | None
    incense: bool
    full_moon: bool
    category: str | None
    exactly: Pieces | None
    protect: Sequence[str]
    house_rules: Mapping[str, object]
    portent: int | None
    confirm: Confirm | None
    choose: ChooseReroll | None
    time_limit: float | None
    token: str | None
    protected: Counter[str] = field(default_factory=Counter)
    rolls: list[Entry] = field(default_factory=list)

    def run(self) -> Crafted:
        bench, saved = self._look()
        # Typed dice are no secret, so unless there is a pause they are written with the outcome.
        if saved is None and (self.dice is None or self.confirm or self.full_moon):
            self._roll()
            bench, saved = self._look_again()
        if saved and self.full_moon and (self.choose or saved.throws):
            bench, saved = self._play_the_moon(bench, saved)
        answer = self._solve(bench, saved)
        if answer.move and (self.confirm is None or self.confirm(answer)):
            return self._answer(self._spend(answer.move, saved), answer, made=True)
        if saved is None:
            self._roll()
        elif saved.rerollable and (answer.works or not self.full_moon):
            Portents(self.file).stand(self.formula, crafter=self.crafter)
        if self.exactly is not None and not answer.works:
            why = "; or ".join(fix.text for fix in answer.fixes) or "they do not make it"
            refusal = Refused if self.portent is None else OutOfDate
            raise refusal(
                f"the referee turns these pieces down: {why}. {dice_text(answer.dice or ())} stays saved"
            )
        return self._answer(Done(entry=self.rolls[-1] if self.rolls else None), answer, made=False)

    def _look(self) -> tuple[Bench, Saved | None]:
        """The state of play. Whatever can be found wrong with the request is, before any dice are rolled."""
        with self.file.reading(self.token) as ledger:
            party = Party(ledger)
            self.crafter = party.actor(self.crafter)
            bench = party.bench(self.crafter, house_rules=self.house_rules)
            self.formula = bench.formula_named(self.formula)
            saved = party.portent(self.crafter, self.formula)
        if self.portent is not None and (saved is None or saved.id != self.portent):
            raise OutOfDate(f"that portent for {self.formula} has been used or taken back")
        if saved:
            refuse_other_dice(saved, self.dice)
        if self.category:
            category_named(self.category)
        self.protected = read_pieces(self.protect, bench.book, unstated=MAX_COUNT)
        if self.exactly:
            self.exactly = counted_pieces(self.exactly, bench.book)
            if short := self.exactly - bench.usable:
                raise OutOfDate(f"{who(self.crafter)} is short of {in_words(short)}")
        return bench, saved

    def _look_again(self) -> tuple[Bench, Saved]:
        bench, saved = self._look()
        if saved is None:
            raise Overtaken
        return bench, saved

    def _roll(self) -> None:
        with self.file.acting(self.token) as ledger:
            ledger.token = None  # It is kept for the spending.
            party = Party(ledger)
            rolled = roll_in(
                party, self.file, self.formula, self.dice, self.crafter, self.incense, self.full_moon
            )
        self.rolls += filter(None, [rolled.entry])

    def _play_the_moon(self, bench: Bench, saved: Saved) -> tuple[Bench, Saved]:
        portents = Portents(self.file)
        while saved.rerollable:
            advice = solve(
                bench,
                self.formula,
                saved.dice,
                full_moon=True,
                rerolled=saved.rerolled,
                protect=self.protected,
                advice=False,
                time_limit=self.time_limit,
            )
            best = advice.reroll.best if advice.reroll else ()
            faces, fell = self.choose(advice) if self.choose else (best, None)
            if faces:
                joins = [entry.id for entry in self.rolls]
                rolled = portents.reroll(
                    self.formula,
                    faces,
                    fell,
                    crafter=self.crafter,
                    showing=saved.dice,
                    joins=joins,
                    house_rules=self.house_rules,
                )
                self.rolls += filter(None, [rolled.entry])
                self.dice = None
            else:
                portents.stand(self.formula, crafter=self.crafter)
            bench, saved = self._look_again()
        return bench, saved

    def _solve(self, bench: Bench, saved: Saved | None) -> SolveAnswer:
        if saved and self.category:
            allowed = [each.category for each in bench.portents(saved.dice)]
            if (wanted := category_named(self.category)) not in allowed:
                raise Refused(
                    f"{dice_text(saved.dice)} is saved, and allows {listed(allowed, 'or')}, not {wanted}"
                )
        rerolls_left = bool(saved and saved.rerollable and self.full_moon)
        return solve(
            replace(bench, saved={}) if self.rolls else bench,
            self.formula,
            saved.dice if saved else self.dice,
            category=self.category,
            full_moon=rerolls_left,
            rerolled=saved.rerolled if saved and rerolls_left else (),
            protect=self.protected,
            exactly=self.exactly,
            runners_up=0,
            time_limit=self.time_limit,
        )

    def _spend(self, move: Move, used: Saved | None) -> Done:
        with self.file.acting(self.token) as ledger:
            party = Party(ledger)
            saved = party.portent(party.actor(self.crafter), self.formula)
            if saved is None and used is None and self.dice:
                saved = save(party, self.crafter, self.formula, self.dice, thrown=False)
            elif saved is None or used is None or (saved.id, saved.dice) != (used.id, used.dice):
                raise Overtaken
            bench = party.bench(self.crafter, house_rules=self.house_rules)
            craft = judged(bench, move, saved.dice, bench.usable)
            pay(party, bench, craft.consumed)
            party.add(Slot(self.formula, self.crafter, craft.soulbound), 1)
            use_up(party, saved)
            ledger.take_over(entry.id for entry in self.rolls)
            how = "typed" if used is None else "" if self.rolls else "saved"
            text = f"{who(self.crafter)} made {how_made(craft, saved.dice, how)}"
            rules = [
                f"House rule for this craft: {name}={value}." for name, value in self.house_rules.items()
            ]
            return ledger.record("craft", text, crafter=self.crafter, details=rules, dice=[saved.dice])

    def _answer(self, done: Done, answer: SolveAnswer, made: bool) -> Crafted:
        idle_ritual = (
            (self.incense or self.full_moon) and not self.rolls and answer.saved and not answer.reroll
        )
        return Crafted(
            entry=done.entry,
            changes=done.changes,
            notes=("A ritual does nothing for a portent that was saved before.",) if idle_ritual else (),
            made=made,
            formula=self.formula,
            dice=answer.dice or (),
            rolls=tuple(self.rolls),
            solution=answer,
        )


class Crafting:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def craft(
        self,
        formula: str,
        dice: Sequence[int] | None = None,
        *,
        crafter: str | None = None,
        incense: bool = False,
        full_moon: bool = False,
        category: str | None = None,
        exactly: Pieces | None = None,
        protect: Sequence[str] = (),
        house_rules: Mapping[str, object] | None = None,
        portent: int | None = None,
        confirm: Confirm | None = None,
        choose: ChooseReroll | None = None,
        time_limit: float | None = None,
        token: str | None = None,
    ) -> Crafted:
        """Craft under the saved portent, else the table's `dice`, else a fresh roll. Failure saves them.

        `exactly` uses those pieces or refuses; `portent` is the id of the saved portent that the player saw.
        `confirm` is asked before anything is spent. Under a `full_moon`, `choose` picks the rerolls; without
        it Craftwise plays its own dice as well as it can, and leaves the table's dice to the table.
        """
        attempt = Attempt(
            self._file, formula, typed_hand(dice, incense), crafter, incense, full_moon, category, exactly,
            protect, house_rules or {}, portent, confirm, choose, time_limit, token,
        )  # fmt: skip
        while True:
            try:
                return attempt.run()
            except Overtaken:
                if confirm:
                    raise OutOfDate(
                        "another action took those pieces or that portent; nothing was spent"
                    ) from None
                attempt.rolls.clear()

    def apply(self, plan: "Plan", *, crafter: str | None = None, token: str | None = None) -> Done:
        """Carry out just this plan, as one action, or refuse if the stock no longer allows it."""
        from craftwise.api.applying import apply

        return apply(self._file, plan, crafter or plan.crafter, token)


def judged(bench: Bench, move: Move, dice: Hand, held: Counter[str]) -> Craft:
    """The referee's word on a move that was found on an earlier view of the campaign."""
    if move.formula not in bench.formulas or (move.portent and move.portent not in bench.portents(dice)):
        raise Overtaken
    try:
        if not move.used <= held:
            raise Overtaken
        return referee(bench, move, held)
    except Foul:
        raise Overtaken from None


def pay(party: Party, bench: Bench, pieces: dict[str, int]) -> None:
    for item, count in pieces.items():
        for bag, taken in bench.draw(item, count):
            party.add(Slot.of(bag), -taken)


def how_made(craft: Craft, dice: Hand, how: str) -> str:
    what = f"{'a Soulbound ' * craft.soulbound}{craft.formula}"
    under = ", ".join(filter(None, (dice_text(dice), how)))
    return f"{what} under {craft.category or 'no category'} ({under}), spending {in_words(craft.consumed)}"
