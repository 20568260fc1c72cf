"""`craftwise plan`."""

from typing import Any

from craftwise.alchemy.plans.report import report
from craftwise.api import plans
from craftwise.api.resolve import open_campaign
from craftwise.cli import options as o
from craftwise.cli.alchemy import opened, where_from
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import argument, flag, option
from craftwise.cli.terminal import note
from craftwise.errors import BadInput

app = Commands()
APPLYING = (
    flag("--gamble", "With --apply, try a plan that may fail."),
    flag("--own-dice", "With --apply, take the table's dice, step by step."),
    option("--roll DICE", "With --apply, the table's next roll. Repeatable.", list[str], "rolls"),
    flag("--afresh", "With --apply, start again, though the plan is under way."),
)


@app.add(
    argument("[GOAL...]", 'What to end with more of: "Shovel x2".', list[str], "goals"),
    option("--most ITEM", "Make as many of this as possible, beside any goals."),
    flag("--together", "If not all goals fit, plan those that do. The first comes first."),
    flag("--best", 'What is worth making? Goals are wishes, with worths: "Scope x2=40".'),
    option("--saved FORMULA=DICE", 'A portent that is waiting: "Shovel=3,4,6". Repeatable.', list[str]),
    o.INCENSE,
    o.FULL_MOON,
    o.TIME_LIMIT,
    o.FORMAT,
    flag("--apply", "Carry the plan out in the campaign, rolling each craft's portent."),
    *APPLYING,
    flag("--yes -y", "With --apply, do not ask first."),
    o.SEED,
    *o.BENCH,
    examples=[
        'plan "Shovel x2" "Ruby Ring"',
        'plan Shovel --saved "Shovel=3,4,6" --format mermaid',
        "plan --most Shovel",
        'plan "Ruby Ring" "Shovel x9" --together',
        'plan --best "Ruby Ring x2=40" "Shovel=6"',
        "plan Tent --apply --gamble",
    ],
)
def plan(run: Run, apply: bool = False, seed: int | None = None, **asked: Any) -> None:
    """The cheapest way to several things at once: what to break, what to craft, and from which pieces."""
    how = {each.name: asked.pop(each.name) for each in APPLYING if each.name in asked}
    if apply:
        from craftwise.cli.applying import Applying

        if asked.keys() & {"book", "stock", "shops", "saved", "feats", "house_rules"}:
            raise BadInput(
                "--apply acts on the campaign, "
                "without --book, --stock, --shop, --saved, --feat or --house-rule"
            )
        where = where_from(asked)
        run.campaign = open_campaign(where.campaign, seed, where.gm)
        Applying(run, where.crafter, **how).carry_out(plans.Goals.of(**asked, whole_names=True))
        return
    if how:
        raise BadInput("--gamble, --own-dice, --roll and --afresh go with --apply")
    bench, request = opened(asked).bench, plans.Goals.of(**asked)
    run.show(answer := plans.plan(bench, request), report)
    if run.draws_a_graph and not (answer.proven if answer.works else answer.chance):
        none = "No sure plan reaches this." if answer.chance is None else "No plan reaches this."
        note(none if answer.proven else "The search was cut short.")
    if (
        answer.works is False
        and sum(answer.goals.values()) > 1
        and not (request.most or request.together or run.as_json)
    ):
        note("To see how much of this fits, add --together.")
