"""Crafting by a formula: the search runs on a snapshot, and its move is judged again under the write lock."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import AnyMove, judge
from craftwise.alchemy.solve import SolveAnswer, allows_instead, solve
from craftwise.api.acting import acting, all_changes, join_up
from craftwise.api.craft_request import Crafted, MakeItem
from craftwise.api.portents import DiceToReroll, Portents, refuse_other_dice, rerolled, roll_in, save
from craftwise.campaign.answers import Done, Entry, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.moves import make_moves
from craftwise.campaign.party import Saved
from craftwise.campaign.seen import Overtaken, Seen
from craftwise.campaign.wording import in_words, who
from craftwise.errors import BadInput, Refused, about
from craftwise.report import dice_text, listed

MAX_CRAFTS = 100
"""Under portents, in one request. Each has its own roll and its own search."""


def shown(bench: Bench, answer: SolveAnswer, position: int) -> Seen:
    """What a player sees who is shown this answer, to be handed to `craft` as its `seen`."""
    return Seen.of(position, bag_changes(bench, [judge(bench, answer.move)] if answer.move else []).changes)


@dataclass
class PortentCraft:
    """One request to craft. `_look` sets the state of play, again after each thing that is written."""

    file: CampaignFile
    request: MakeItem
    formula: str
    wanted: int
    entries: list[Entry] = field(default_factory=list)
    """All that it has put in the journal."""
    bench: Bench = field(init=False)
    saved: Saved | None = field(init=False)
    position: int = field(init=False)
    protect: Counter[str] = field(init=False)
    exactly: Counter[str] | None = field(init=False)

    def run(self) -> Crafted:
        self._look()
        self._check()
        if self.request.reroll:
            self._reroll(self.request.reroll)
        count = 0
        while True:
            answer, made = self._one_craft()
            count += self.bench.formulas[self.formula].makes if made else 0
            if not made or count >= self.wanted:
                return self._answer(answer, count)
            self.request = self.request.model_copy(update={"token": None, "seen": None})
            self._look()

    def _look(self) -> None:
        request = self.request
        with acting(self.file, request, write=False) as party:
            self.position = party.ledger.position()
            self.bench = bench = party.bench(party.actor(request.crafter), house_rules=request.house_rules)
            with about("formula"):
                bench.formula_named(self.formula)
            party.since.concerns(self.formula)
            self.saved = party.portent(bench.crafter, self.formula)
            if request.portent not in (None, self.saved and self.saved.id):
                raise OutOfDate(f"that portent for {self.formula} has been used or taken back")
            if self.saved:
                refuse_other_dice(self.saved, request.dice)
            self.protect, self.exactly = request.protected(party), request.insisted_on(party)
            if short := (self.exactly or Counter()) - bench.usable:
                raise OutOfDate(f"{who(bench.crafter)} is short of {in_words(short)}", "exactly")

    def _check(self) -> None:
        """Whatever else can be found wrong with the request is, before any dice are written."""
        request, bench = self.request, self.bench
        crafts = -(-self.wanted // bench.formulas[self.formula].makes)
        if crafts > MAX_CRAFTS:
            raise BadInput(
                f"that is more than {MAX_CRAFTS} crafts", "formula", tip="use craftwise plan --apply"
            )
        if crafts > 1 and (
            request.dice or request.reroll or request.exactly or (request.seen and request.seen.changes)
        ):
            raise BadInput(
                "each craft has its own dice and pieces, so name those for one at a time", "formula"
            )
        if both := (self.exactly or Counter()) - (bench.usable - self.protect):
            raise BadInput(f"{min(both)} cannot be both used and protected", "protect")
        dice, rerolls_left = request.dice, request.full_moon
        if (reroll := request.reroll) and reroll.fell and self.saved:
            after = rerolled(self.saved, reroll.faces, reroll.fell, bench.house_rules.reroll_together)
            dice, rerolls_left = after.dice, bool(after.rerollable)
        if dice and not rerolls_left and not bench.wanted(dice, request.category):
            raise BadInput(f"{dice_text(dice)} {allows_instead(bench, dice, request.category)}", "category")

    def _one_craft(self) -> tuple[SolveAnswer, bool]:
        """If nobody was shown what another action then takes away, this just tries again."""
        while True:
            self._get_dice()
            answer = self._solve(advice=True)
            if not answer.move or (self.request.confirm and not self.request.confirm(answer)):
                self._fail(answer)
                return answer, False
            try:
                self._spend(answer, answer.move)
                return answer, True
            except Overtaken:
                if self.request.confirm or self.request.seen:
                    raise
                self._look()

    def _get_dice(self) -> None:
        request = self.request
        # Typed dice are no secret, so unless something comes between, they are written with the outcome.
        can_wait = request.dice and len(request.dice) == 3 and not (request.confirm or request.full_moon)
        while self.saved is None and not can_wait:
            self._roll()
            self._look()
        while self._moon_shines and self.saved and (request.choose or self.saved.throws):
            advice = self._solve(advice=False)
            best = DiceToReroll(faces=advice.reroll.best) if advice.reroll and advice.reroll.best else None
            if reroll := request.choose(advice) if request.choose else best:
                self._reroll(reroll)
            else:
                self._stand()
                self._look()

    @property
    def _moon_shines(self) -> bool:
        asked = self.request.full_moon or self.request.reroll
        return bool(asked and self.saved and self.saved.rerollable)

    def _roll(self) -> None:
        request = self.request.model_copy(update={"formula": self.formula})
        with acting(self.file, request) as party:
            party.ledger.token = None  # It is kept for the spending.
            self._note(roll_in(party, self.file, request, request.house_rules))

    def _reroll(self, reroll: DiceToReroll) -> None:
        portents, crafter, rules = Portents(self.file), self.bench.crafter, self.request.house_rules
        self._note(portents.reroll(self.formula, reroll, crafter, rules, seen=self.position))
        self.request = self.request.model_copy(update={"dice": None})
        self._look()

    def _stand(self) -> None:
        self._note(Portents(self.file).stand(self.formula, self.bench.crafter, seen=self.position))

    def _note(self, done: Done) -> None:
        if done.entry:
            self.entries.append(done.entry)

    def _solve(self, advice: bool) -> SolveAnswer:
        request, saved, moon = self.request, self.saved, self._moon_shines
        if saved and not moon and not self.bench.wanted(saved.dice, request.category):
            with about("category"):
                allows = allows_instead(self.bench, saved.dice, request.category)
                raise Refused(f"{dice_text(saved.dice)} is saved, and {allows}")
        just_rolled = self.entries and self.entries[-1].action != "craft"
        return solve(
            replace(self.bench, saved={}) if just_rolled else self.bench,
            self.formula,
            saved.dice if saved else request.dice,
            category=request.category,
            full_moon=moon,
            rerolled=saved.rerolled if saved and moon else (),
            protect=self.protect,
            exactly=self.exactly,
            advice=advice,
            runners_up=0,
            time_limit=request.time_limit,
        )

    def _fail(self, answer: SolveAnswer) -> None:
        """The dice stay saved. Their rerolls stay open only for the table to make, after a failure."""
        request = self.request
        if self.saved is None:
            self._roll()
        if self.exactly is not None and not answer.works and not self._moon_shines:
            why = "; or ".join(fix.text for fix in answer.fixes) or "they do not make it"
            refusal = OutOfDate if request.seen or request.portent else Refused
            with acting(self.file, request, write=False), about("exactly"):
                raise refusal(
                    f"the referee turns these pieces down: {why}. {dice_text(answer.dice or ())} stays saved"
                )
        if self.saved and self.saved.rerollable and (answer.works or not self._moon_shines):
            self._stand()

    def _spend(self, answer: SolveAnswer, move: AnyMove) -> None:
        request, used, crafter = self.request, self.saved, self.bench.crafter
        seen = request.seen or Seen(position=self.position)
        if seen.changes is None:
            seen = shown(self.bench, answer, seen.position)
        with acting(self.file, request, seen=seen) as party:
            party.since.concerns(self.formula)
            saved = party.portent(party.actor(crafter), self.formula)
            if (saved and (saved.id, saved.dice)) != (used and (used.id, used.dice)):
                raise OutOfDate(f"the portent for {self.formula} is no longer the one that was shown")
            if not saved:
                save(party, crafter, self.formula, request.dice or (), thrown=False)
            made = make_moves(party, party.bench(crafter, house_rules=request.house_rules), [(move, 1)])
            join_up(party, self.entries)
            how = "typed" if used is None else "saved" if answer.saved else ""
            text = f"{who(crafter)} {listed(made.in_words(lambda _: how))}"
            if earlier := sum(entry.action == "craft" for entry in self.entries):
                text += f" (craft {earlier + 1} in a row)"
            rules = [f"House rule for this craft: {k}={v}." for k, v in (request.house_rules or {}).items()]
            self._note(made.record("craft", text, details=rules))

    def _answer(self, answer: SolveAnswer, count: int) -> Crafted:
        request = self.request
        crafts = [entry for entry in self.entries if entry.action == "craft"]
        rolls = [entry for entry in self.entries if entry.action in ("roll", "reroll")]
        idle_ritual = (request.incense or request.full_moon) and answer.saved and not (rolls or answer.reroll)
        return Crafted(
            entry=next(reversed(crafts or rolls), None),
            changes=all_changes(self.entries),
            notes=("A ritual does nothing for a portent that was saved before.",) if idle_ritual else (),
            made=count >= self.wanted,
            count=count,
            formula=self.formula,
            dice=answer.dice or (),
            rolls=tuple(rolls),
            crafts=tuple(crafts),
            solution=answer,
        )
