"""Carrying a plan out in the campaign, by the way of play whose chance was shown.

A sure plan with Craftwise's dice is one action: see `api/at_once.py`. Any other is begun, and then each roll
and each craft is an action of its own, so that the plan can be left, undone in part, and taken up again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from pydantic import Field

from craftwise.alchemy.bags import BagChange, bag_changes
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.luck import play
from craftwise.alchemy.moves import Playthrough, Step
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.report import step_in_words
from craftwise.api.acting import PartyAction, acting, all_changes, owning_up
from craftwise.api.at_once import apply_at_once
from craftwise.api.campaign import CampaignPart
from craftwise.api.plans_as_shown import (
    refuse_if_overtaken,
    refuse_if_short_of_incense,
    refuse_other_choices,
    refuse_other_incense,
)
from craftwise.api.portents import D6s, Portents, RollPortent, incense_to_burn, roll_in, rolls_for
from craftwise.api.requests import Pieces, counted, takes
from craftwise.campaign.answers import Done, Entry, OutOfDate
from craftwise.campaign.moves import make_moves
from craftwise.campaign.party import Saved
from craftwise.campaign.seen import Seen
from craftwise.campaign.under_way import UnderWay, store_plan, under_way
from craftwise.campaign.wording import in_words, to_borrow, who
from craftwise.errors import BadInput, Refused, about
from craftwise.model import Frozen
from craftwise.report import dice_text


class NextStep(Frozen):
    """Where a plan that is under way stands, and what its way of play does next."""

    crafter: str | None
    goals: dict[str, int]
    left: dict[str, int]
    gamble: bool
    """Whether it may still fail."""
    action: Literal["roll", "reroll", "make", "stop"]
    text: str
    formula: str | None = None
    """What is rolled for."""
    dice: int = 0
    """How many dice are thrown."""
    steps: tuple[Step, ...] = ()
    changes: tuple[BagChange, ...] = ()
    seen: Seen = Field(exclude=True)
    """Hand it to `step`, with the `formula`."""


class Applied(Done):
    """`entry` is the last of the `entries`, and `changes` is what they all come to."""

    reached: bool
    entries: tuple[Entry, ...]
    next: NextStep | None = None
    """Where the plan was left, if it has not reached its goals."""


class Apply(PartyAction):
    plan: Plan
    crafter: str | None = None
    """The plan's own, if none is named."""
    gamble: bool = False
    """Agree to a plan that may fail."""
    afresh: bool = False
    """Do not take up a plan for the same goals that is under way."""


class CarryOn(PartyAction):
    crafter: str | None = None
    ask: Callable[[NextStep], Any] | None = None
    """Called before each step. It gives False to leave the plan there, the table's dice, or else True."""
    tell: Callable[[Done], Any] | None = None
    """Called after each step."""


class TakeStep(PartyAction):
    dice: D6s | None = None
    """The table's, for a roll or a reroll. With none, Craftwise rolls."""
    formula: str | None = None
    """What the player saw was to be rolled for."""
    crafter: str | None = None


class OnPlan(PartyAction):
    crafter: str | None = None
    goals: Pieces | None = None
    """Only a plan for just these."""


class _State(NamedTuple):
    """The next step, as it is shown and as the way of play gave it."""

    shown: NextStep
    plan: UnderWay
    decided: play.Roll | play.Make | None
    faces: tuple[int, ...] = ()
    """Those to reroll."""


class Plans(CampaignPart):
    @takes(Apply)
    def apply(self, request: Apply) -> Applied:
        """Carry a plan out with Craftwise's dice. One for the same goals that is under way is taken up."""
        plan, crafter = request.plan, request.crafter or request.plan.crafter
        _refuse_unless_agreed(plan, request.gamble)
        if not request.afresh and self.under_way(crafter, plan.goals):
            return self.carry_on(crafter, token=request.token, seen=request.seen)
        if is_one_action(plan):
            done = apply_at_once(self._file, plan, crafter, request)
            return Applied(**dict(done), reached=True, entries=tuple(filter(None, [done.entry])))
        self.begin(request)
        return self.carry_on(crafter)

    @takes(Apply)
    def begin(self, request: Apply) -> Done:
        """Start to play a plan step by step, in place of any that the crafter had under way."""
        plan = request.plan
        _refuse_unless_agreed(plan, request.gamble)
        with acting(self._file, request) as party:
            crafter = party.actor(request.crafter or plan.crafter)
            incense, moon = (plan.luck.incense, plan.luck.full_moon) if plan.luck else (False, False)
            bench = party.bench(crafter)
            goals = counted(plan.goals.items(), bench.book)
            if plan.works:
                refuse_if_overtaken(party, bench, plan)
            if not is_one_action(plan):
                refuse_other_choices(party, bench, plan)
            if incense:
                rolls = rolls_for(bench, goals)
                refuse_other_incense(party, bench, rolls)
                refuse_if_short_of_incense(bench, plan, rolls)
            progress = play.Progress.begin(bench, goals, incense=incense, full_moon=moon)
            earlier = under_way(party, crafter)
            notes = [f"This takes the place of the plan for {in_words(earlier.goals)}."] if earlier else []
            store_plan(party, crafter, UnderWay(goals=goals, progress=progress, loans=plan.loans))
            text = f"{who(crafter)} began a plan for {in_words(goals)}"
            return party.ledger.record("plan", text, crafter=crafter, notes=notes)

    @takes(OnPlan)
    def under_way(self, request: OnPlan) -> NextStep | None:
        """The next step of the crafter's plan, if one is under way."""
        state = self._state(request, request.crafter, request.goals)
        return state.shown if state else None

    @takes(TakeStep)
    def step(self, request: TakeStep) -> Done:
        """Take that one step."""
        if not (state := self._state(request, request.crafter)):
            raise Refused("no plan is under way")
        if request.seen and (request.formula != state.shown.formula or state.shown.action == "stop"):
            self._refuse_a_stale_step(request)
        return self._take(
            state, request.dice and dice_for(state.shown, request.dice), request.token, request.seen
        )

    @takes(CarryOn)
    def carry_on(self, request: CarryOn) -> Applied:
        """Take the steps of the plan that is under way, until it ends or `ask` says to stop."""
        entries: list[Entry] = []
        first = PartyAction(token=request.token, seen=request.seen)
        with owning_up(entries):
            while (state := self._state(first, request.crafter)) and state.shown.action != "stop":
                if not (answer := request.ask(state.shown) if request.ask else True):
                    break
                dice = None if answer is True else dice_for(state.shown, answer)
                done, first = self._take(state, dice, first.token, first.seen), PartyAction()
                entries += filter(None, [done.entry])
                if request.tell:
                    request.tell(done)
        if not (state or entries):
            raise Refused("no plan is under way")
        if state and state.shown.action == "stop" and first.seen and first.seen.changes:
            self._refuse_a_stale_step(first)
        return Applied(
            entry=entries[-1] if entries else None,
            changes=all_changes(entries),
            reached=state is None,
            entries=tuple(entries),
            next=state.shown if state else None,
        )

    @takes(OnPlan)
    def drop(self, request: OnPlan) -> Done:
        """Give up the plan that is under way. What it has made and rolled stays."""
        with acting(self._file, request) as party:
            crafter = party.actor(request.crafter)
            if not (plan := under_way(party, crafter)):
                return Done(entry=None, notes=("No plan is under way.",))
            store_plan(party, crafter, None)
            text = f"{who(crafter)} gave up the plan for {in_words(plan.goals)}"
            return party.ledger.record("plan", text, crafter=crafter)

    def _refuse_a_stale_step(self, request: PartyAction) -> None:
        with acting(self._file, request, write=False):
            raise OutOfDate("that is no longer the plan's next step")

    def _state(self, request: PartyAction, typed: str | None, goals: Pieces | None = None) -> _State | None:
        with acting(self._file, request, write=False) as party:
            crafter, position = party.crafter(typed), party.ledger.position()
            if not (plan := under_way(party, crafter)):
                return None
            bench = party.bench(crafter)
            with about("goals"):
                is_meant = goals is None or counted(goals, bench.book) == plan.goals
            if not is_meant or not plan.goals.keys() <= bench.book.items.keys():
                return None
            if plan.progress.incense:
                refuse_other_incense(party, bench, rolls=1)
            fresh = [queue[0] for queue in party.waiting(crafter).values() if queue[0].rerollable]
        return _next(bench.borrowing_only(plan.loans), plan, fresh, position, incense_to_burn(bench))

    def _take(
        self, state: _State, dice: tuple[int, ...] | None, token: str | None = None, seen: Seen | None = None
    ) -> Done:
        shown, decided, crafter = state.shown, state.decided, state.shown.crafter
        if shown.action == "stop":
            raise Refused(shown.text)
        request = PartyAction(token=token, seen=seen if seen and seen.changes is not None else shown.seen)
        if decided is None:
            reroll = {"faces": state.faces, "fell": dice}
            return Portents(self._file).reroll(shown.formula, reroll, crafter, **dict(request))
        with acting(self._file, request) as party:
            under_way(party, crafter)  # Refuses if another has taken this step meanwhile.
            if isinstance(decided, play.Roll):
                store_plan(party, crafter, state.plan.after((), decided.progress), lasting=True)
                rituals = {"incense": shown.dice == 4, "full_moon": shown.formula in decided.full_moon}
                return roll_in(
                    party,
                    self._file,
                    RollPortent.of(formula=shown.formula, dice=dice, crafter=crafter, **rituals),
                )
            made = make_moves(party, state.plan.progress.freeing(party.bench(crafter)), decided.actions)
            store_plan(party, crafter, state.plan.after(made.steps, decided.progress, made.changes))
            return made.record("plan")


def is_one_action(plan: Plan) -> bool:
    """With Craftwise's dice. Rituals go step by step, as undo must leave their incense burnt."""
    return bool(plan.works) and not (plan.luck and (plan.luck.incense or plan.luck.full_moon))


def dice_for(step: NextStep, typed: object) -> tuple[int, ...]:
    """The table's dice, checked for this step."""
    dice = TakeStep.of(dice=typed).dice or ()
    if len(dice) != step.dice:
        raise BadInput(f"this step takes {step.dice or 'no'} dice, not {len(dice)}", "dice")
    return dice


def check_rolls(plan: Plan | None, typed: Iterable[object]) -> None:
    """Before anything is written: each is dice, and as many as some step of the `plan` can take."""
    rituals = plan and plan.luck
    for dice in (TakeStep.of(dice=each).dice or () for each in typed):
        fits = len(dice) == 3 or (rituals and (rituals.full_moon or (rituals.incense and len(dice) == 4)))
        if plan and not fits:
            raise BadInput(f"a portent is three dice, or four with --incense, not {dice_text(dice)}", "dice")


def _refuse_unless_agreed(plan: Plan, gamble: bool) -> None:
    must_be_a_plan(plan)
    if not plan.works:
        must_agree(gamble)


def must_be_a_plan(plan: Plan) -> None:
    if plan.steps if plan.works else plan.chance:
        return
    if not plan.works and (not plan.proven or (plan.luck and plan.luck.cut_short)):
        raise Refused("the search was cut short before it found a plan", tip="give a longer --time-limit")
    raise Refused("there is no plan to apply")


def must_agree(gamble: bool) -> None:
    if not gamble:
        raise Refused(
            "this plan may fail, and lose what it has spent", "gamble", tip="to try it, give --gamble"
        )


def _next(bench: Bench, plan: UnderWay, fresh: list[Saved], position: int, burns: str) -> _State:
    bench = plan.progress.freeing(bench)
    progress = plan.progress_on(bench)
    decided = play.next_step(bench, progress)
    is_sure = isinstance(decided, play.Roll | play.Make) and decided.progress.sure

    def shown(action: Any, text: str, **more: Any) -> NextStep:
        whose = {"crafter": bench.crafter, "goals": plan.goals, "left": plan.left, "gamble": not is_sure}
        seen = Seen.of(position, more.get("changes", ()))
        return NextStep(action=action, text=text, seen=seen, **whose, **more)

    for saved in fresh if progress.full_moon else ():
        # The way of play advises on rerolls as part of its roll, so it is asked as if that were to come.
        others = {name: dice for name, dice in bench.saved.items() if name != saved.formula}
        roll = play.next_step(replace(bench, saved=others), progress)
        if isinstance(roll, play.Roll) and (faces := roll.reroll(saved.formula, saved.dice, saved.rerolled)):
            text = f"Reroll {dice_text(faces)} of {dice_text(saved.dice)}, for {saved.formula}."
            return _State(shown("reroll", text, formula=saved.formula, dice=len(faces)), plan, None, faces)
    if isinstance(decided, play.Roll):
        formula = decided.formulas[0]
        dice = 4 if formula in decided.incense else 3
        if dice == 4 and bench.incense and not burns:
            without = plan.after((), progress.model_copy(update={"incense": False}))
            return _next(bench, without, [], position, burns)
        text = f"Roll {dice} dice for {formula}{f', burning {burns}' if dice == 4 and burns else ''}."
        return _State(shown("roll", text, formula=formula, dice=dice), plan, decided)
    if isinstance(decided, play.Make):
        steps = Playthrough(bench, decided.actions).steps
        changes, loans = bag_changes(bench, steps)
        text = " ".join([*map(step_in_words, steps), *map(to_borrow, loans)])
        return _State(shown("make", text, steps=steps, changes=changes), plan, decided)
    text = decided.text if isinstance(decided, play.Stop) else "There is nothing left to do."
    return _State(shown("stop", text), plan, None)
