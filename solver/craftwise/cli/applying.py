"""`craftwise plan --apply`: asking first, and taking the table's dice step by step."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from craftwise.alchemy.plans.report import report
from craftwise.api import reports
from craftwise.api.applying import NextStep, check_rolls, dice_for, is_one_action, must_agree, must_be_a_plan
from craftwise.cli.terminal import complain, confirm, note, preview, prompt, show
from craftwise.errors import BadInput
from craftwise.report import Line

if TYPE_CHECKING:
    from craftwise.alchemy.bench import Bench
    from craftwise.alchemy.plans.answer import Plan
    from craftwise.api.campaign import Campaign


@dataclass
class Applying:
    campaign: Campaign
    crafter: str | None
    gamble: bool
    own_dice: bool
    rolls: list[str]
    """The table's dice, for the next rolls in turn."""
    afresh: bool
    asks: bool
    """Whether someone is there to be asked."""
    as_json: bool

    def run(
        self, goals: Sequence[str] | None, planned: Callable[[Bench], Plan], draw: Callable[[Plan], None]
    ) -> None:
        """Take up the plan for `goals`, if it is under way, or else show and begin the `planned` one."""
        plans, asks = self.campaign.plans, self.asks
        self.crafter = self.campaign.crafters.actor(self.crafter)
        self.own_dice = self.own_dice or bool(self.rolls)
        check_rolls(None, self.rolls)
        if goals and not self.afresh and (step := plans.under_way(self.crafter, goals)):
            note(
                f"Taking up the plan where it was left (--afresh starts again). {reports.still_to_make(step)}"
            )
            if step.action != "stop" and not self._agreed(step.gamble, "Go on with it?"):
                return
        else:
            seen = self.campaign.journal.position()
            plan = planned(self.campaign.bench(self.crafter))
            check_rolls(plan, self.rolls)
            if asks:
                preview(report(plan))
            elif not self.as_json:
                draw(plan)
            must_be_a_plan(plan)
            if asks and (at_stake := reports.at_stake(plan)):
                preview([Line(at_stake, "warn")])
            if not self._agreed(not plan.works, "Carry it out?"):
                return
            if is_one_action(plan) and not self.own_dice:
                done = plans.apply(plan, self.crafter, afresh=True, seen=seen)
                show(done, lambda: reports.applied_report(done), self.as_json)
                return
            for each in plans.begin(plan, self.crafter, gamble=True, seen=seen).notes:
                note(each)
        tell = (lambda done: preview([Line(f"{done.entry.text}.")] if done.entry else [])) if asks else None
        applied = plans.carry_on(self.crafter, self._ask if self.own_dice else None, tell)
        show(applied, lambda: reports.applied_report(applied, told=asks), self.as_json)
        if self.rolls:
            note(f"These dice were not called for, and are not saved: {'; '.join(self.rolls)}.")

    def _agreed(self, is_gamble: bool, question: str) -> bool:
        if self.asks:
            return confirm(question, default=self.gamble or not is_gamble)
        if is_gamble:
            must_agree(self.gamble)
        return True

    def _ask(self, step: NextStep) -> bool | str:
        if step.action == "make":
            if self.asks:
                preview([Line(step.text)])
            return not self.asks or confirm("Go on?")
        if self.rolls or not self.asks:
            return self.rolls.pop(0) if self.rolls else False
        while True:
            typed = prompt(f'{step.text} How did they fall? ("roll" lets Craftwise; "stop")').strip().lower()
            if typed in ("roll", "stop"):
                return typed == "roll"
            try:
                dice_for(step, typed)
                return typed
            except BadInput as error:
                complain(str(error), as_json=False)
