"""`craftwise plan`."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.alchemy.plans.report import report
from craftwise.api.plans import plan
from craftwise.api.resolve import Where, open_campaign
from craftwise.cli.bench import FullMoon, Incense, opened, with_where
from craftwise.cli.formats import show_as
from craftwise.cli.options import AsFormat, Format, Json, Seed, TimeLimit, examples
from craftwise.cli.terminal import note
from craftwise.errors import BadInput

if TYPE_CHECKING:
    from craftwise.alchemy.plans.answer import Plan

app = typer.Typer()


@app.command(
    "plan",
    epilog=examples(
        'plan "Shovel x2" "Ruby Ring"',
        'plan Shovel --saved "Shovel=3,4,6" --format mermaid',
        "plan --most Shovel",
        'plan "Ruby Ring" "Shovel x9" --together',
        'plan --best "Ruby Ring x2=40" "Shovel=6"',
        "plan Tent --apply --gamble",
    ),
)
@with_where
def plan_command(
    where: Where,
    goals: Annotated[
        list[str] | None, typer.Argument(metavar="GOAL...", help='What to end with more of: "Shovel x2".')
    ] = None,
    most: Annotated[
        str | None, typer.Option(metavar="ITEM", help="Make as many of this as possible, beside any goals.")
    ] = None,
    together: Annotated[
        bool,
        typer.Option("--together", help="If not all goals fit, plan those that do. The first comes first."),
    ] = False,
    best: Annotated[
        bool,
        typer.Option("--best", help='What is worth making? Goals are wishes, with worths: "Scope x2=40".'),
    ] = False,
    saved: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMULA=DICE", help='A portent that is waiting: "Shovel=3,4,6". Repeatable.'),
    ] = None,
    incense: Incense = False,
    full_moon: FullMoon = False,
    time_limit: TimeLimit = None,
    form: AsFormat = Format.TEXT,
    apply: Annotated[
        bool,
        typer.Option("--apply", help="Carry the plan out in the campaign, rolling each craft's portent."),
    ] = False,
    gamble: Annotated[bool, typer.Option("--gamble", help="With --apply, try a plan that may fail.")] = False,
    own_dice: Annotated[
        bool, typer.Option("--own-dice", help="With --apply, take the table's dice, step by step.")
    ] = False,
    rolls: Annotated[
        list[str] | None,
        typer.Option("--roll", metavar="DICE", help="With --apply, the table's next roll. Repeatable."),
    ] = None,
    afresh: Annotated[
        bool, typer.Option("--afresh", help="With --apply, start again, though the plan is under way.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="With --apply, do not ask first.")] = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """The cheapest way to several things at once: what to break, what to craft, and from which pieces."""
    if apply and (where.book or where.stock or where.shops or saved or where.feats or where.house_rules):
        raise BadInput(
            "--apply acts on the campaign, without --book, --stock, --shop, --saved, --feat or --house-rule"
        )
    if (gamble or own_dice or rolls or afresh) and not apply:
        raise BadInput("--gamble, --own-dice, --roll and --afresh go with --apply")
    planned = partial(
        plan,
        goals=goals,
        most=most,
        together=together,
        best=best,
        incense=incense,
        full_moon=full_moon,
        whole_names=apply,
        time_limit=time_limit,
    )

    def draw(answer: "Plan") -> None:
        show_as(answer, lambda: report(answer), as_json, form)

    if apply:
        from craftwise.cli.acting import may_ask
        from craftwise.cli.applying import Applying

        campaign = open_campaign(where.campaign, seed, where.gm)
        applying = Applying(
            campaign,
            where.crafter,
            gamble,
            own_dice,
            list(rolls or ()),
            afresh,
            may_ask(yes, as_json),
            as_json,
        )
        applying.run(None if most or together or best else goals, planned, draw)
        return
    draw(answer := planned(opened(where).bench))
    if (
        form in (Format.MERMAID, Format.DOT)
        and not as_json
        and not (answer.proven if answer.works else answer.chance)
    ):
        none = "No sure plan reaches this." if answer.chance is None else "No plan reaches this."
        note(none if answer.proven else "The search was cut short.")
    if answer.works is False and sum(answer.goals.values()) > 1 and not (most or together or as_json):
        note("To see how much of this fits, add --together.")
