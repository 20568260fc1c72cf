"""`craftwise plan --apply`: asking first, and taking the table's dice step by step."""

from dataclasses import dataclass, field

from craftwise.alchemy.plans.report import report
from craftwise.api import applying, reports
from craftwise.api.applying import Applied, NextStep
from craftwise.api.plans import Goals, plan
from craftwise.cli.commands import Run
from craftwise.cli.options import Format
from craftwise.cli.terminal import complain, confirm, note, preview, prompt
from craftwise.errors import BadInput
from craftwise.report import Line


@dataclass
class Applying:
    run: Run
    crafter: str | None
    gamble: bool = False
    own_dice: bool = False
    rolls: list[str] = field(default_factory=list)
    """The table's dice, for the next rolls in turn."""
    afresh: bool = False

    def carry_out(self, asked: Goals) -> None:
        """Take up the plan for these goals, if it is under way, or else show one and begin it."""
        run, campaign, asks = self.run, self.run.campaign, self.run.asks
        plans, crafter = campaign.plans, campaign.crafters.actor(self.crafter)
        own_dice = self.own_dice or bool(self.rolls)
        applying.check_rolls(None, self.rolls)
        seen: object
        starts_again = self.afresh or asked.most or asked.together or asked.best
        if asked.goals and not starts_again and (step := plans.under_way(crafter, asked.goals)):
            note(
                f"Taking up the plan where it was left (--afresh starts again). {reports.still_to_make(step)}"
            )
            if asks and step.action != "stop" and not own_dice:
                preview([Line(f"Next: {step.text}")])
            if step.action != "stop" and not self._agreed(step.gamble, "Go on with it?"):
                return
            seen = step.seen
        else:
            seen = campaign.journal.position()
            shown = plan(bench := campaign.bench(crafter), asked)
            applying.check_rolls(shown, self.rolls)
            if asks:
                preview(report(shown))
            elif not run.as_json:
                run.show(shown, report)
            applying.must_be_a_plan(shown)
            if asks and (at_stake := reports.at_stake(shown, bench)):
                preview([Line(at_stake, "warn")])
            if not self._agreed(not shown.works, "Carry it out?"):
                return
            if applying.is_one_action(shown) and not own_dice:
                self._show(plans.apply(shown, crafter, afresh=True, seen=seen), told=False)
                return
            note(*plans.begin(shown, crafter, gamble=True, seen=seen).notes)
            seen = None
        tell = (lambda done: preview([Line(f"{done.entry.text}.")] if done.entry else [])) if asks else None
        self._show(plans.carry_on(crafter, self._ask if own_dice else None, tell, seen=seen), told=asks)
        if self.rolls:
            note(f"These dice were not called for, and are not saved: {'; '.join(self.rolls)}.")

    def _show(self, applied: Applied, told: bool) -> None:
        self.run.format = Format.TEXT  # Only the plan had a tree to draw.
        self.run.show(applied, lambda applied: reports.applied_report(applied, told=told))

    def _agreed(self, is_gamble: bool, question: str) -> bool:
        if self.run.asks:
            return confirm(question, default=self.gamble or not is_gamble)
        if is_gamble:
            applying.must_agree(self.gamble)
        return True

    def _ask(self, step: NextStep) -> bool | str:
        if step.action == "make":
            if self.run.asks:
                preview([Line(step.text)])
            return not self.run.asks or confirm("Go on?")
        if self.rolls or not self.run.asks:
            return self.rolls.pop(0) if self.rolls else False
        while True:
            typed = prompt(f'{step.text} How did they fall? ("roll" lets Craftwise; "stop")').strip().lower()
            if typed in ("roll", "stop"):
                return typed == "roll"
            try:
                applying.dice_for(step, typed)
                return typed
            except BadInput as error:
                complain(str(error))
