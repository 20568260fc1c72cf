"""`craftwise plan`."""

from typing import Annotated

import typer

from craftwise.alchemy.plans.report import report
from craftwise.api.plans import plan
from craftwise.api.resolve import Where, open_campaign
from craftwise.cli.bench import opened, with_where
from craftwise.cli.formats import show_as
from craftwise.cli.options import AsFormat, Format, Json, Seed, TimeLimit, examples
from craftwise.cli.terminal import confirm, note, preview
from craftwise.errors import BadInput, Refused

app = typer.Typer()


@app.command(
    "plan",
    epilog=examples(
        'plan "Shovel x2" "Ruby Ring"',
        'plan Shovel --saved "Shovel=3,4,6" --format mermaid',
        "plan --most Shovel",
        'plan "Ruby Ring" "Shovel x9" --together',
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
    saved: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMULA=DICE", help='A portent that is waiting: "Shovel=3,4,6". Repeatable.'),
    ] = None,
    time_limit: TimeLimit = None,
    form: AsFormat = Format.TEXT,
    apply: Annotated[
        bool,
        typer.Option("--apply", help="Carry the plan out in the campaign, rolling each craft's portent."),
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
    campaign = open_campaign(where.campaign, seed, where.gm) if apply else None
    bench = campaign.bench(where.crafter) if campaign else opened(where).bench
    answer = plan(bench, goals, most, together, whole_names=apply, time_limit=time_limit)
    if campaign and answer.works:
        from craftwise.cli.acting import may_ask, show_done

        if may_ask(yes, as_json):
            preview(report(answer))
            if not confirm("Carry it out?"):
                return
        elif not as_json:
            show_as(answer, lambda: report(answer), as_json, form)
        show_done(campaign.crafting.apply(answer, crafter=where.crafter), as_json)
        return
    if not (apply and as_json):
        show_as(answer, lambda: report(answer), as_json, form)
    if form in (Format.MERMAID, Format.DOT) and not (as_json or (answer.works and answer.proven)):
        note("No plan reaches this." if answer.proven else "The search was cut short.")
    if answer.works is False and sum(answer.goals.values()) > 1 and not (most or together or as_json):
        note("To see how much of this fits, add --together.")
    if apply:
        raise Refused("there is no plan to apply")
