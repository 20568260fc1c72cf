"""`craftwise plan`."""

from dataclasses import replace
from typing import Annotated

import typer

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.planner import plan, plan_most, plan_together
from craftwise.alchemy.plans.report import report
from craftwise.alchemy.portents import read_portent
from craftwise.cli.bench import BlankCount, Books, Crafter, Feat, Stocks, open_bench
from craftwise.cli.formats import show_as
from craftwise.cli.options import AsFormat, Campaign, Format, HouseRule, Json, Seed, TimeLimit, examples
from craftwise.cli.terminal import note
from craftwise.errors import BadInput, Refused
from craftwise.files.alchemy import read_pieces
from craftwise.optimise.deadline import TIME_LIMIT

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
def plan_command(
    goals: Annotated[
        list[str] | None, typer.Argument(metavar="GOAL", help='What to end with more of: "Shovel x2".')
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
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    crafter: Crafter = None,
    feat: Feat = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    time_limit: TimeLimit = TIME_LIMIT,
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
    if most and together:
        raise BadInput("--most and --together ask different questions; give one of them")
    if apply and (book or stock or saved or feat or house_rule):
        raise BadInput(
            "--apply acts on the campaign, without --book, --stock, --saved, --feat or --house-rule"
        )
    if apply:
        from craftwise.api.resolve import open_campaign
        from craftwise.cli.acting import agreed, show_done

        opened = open_campaign(campaign, seed)
        bench = opened.bench(crafter)
    else:
        bench = open_bench(book, stock, blank_count, crafter, feat, house_rule, campaign)
        bench = _with_saved(bench, saved or [])
    wanted = read_pieces(goals or (), bench.book)
    if most:
        answer = plan_most(bench, most, wanted, time_limit=time_limit)
    else:
        answer = (plan_together if together else plan)(bench, wanted, time_limit=time_limit)
    if not (apply and as_json):
        show_as(answer, lambda: report(answer), as_json, form)
    if form in (Format.MERMAID, Format.DOT) and not (as_json or (answer.works and answer.proven)):
        note("No plan reaches this." if answer.proven else "The search was cut short.")
    if answer.works is False and wanted.total() > 1 and not (most or together or as_json):
        note("To see how much of this fits, add --together.")
    if apply and not answer.works:
        raise Refused("there is no plan to apply")
    if apply and agreed("Carry it out?", yes, as_json):
        show_done(opened.crafting.apply(answer, crafter=crafter), as_json)


def _with_saved(bench: Bench, typed: list[str]) -> Bench:
    saved = dict(bench.saved)
    for each in typed:
        name, equals, dice = each.rpartition("=")
        if not equals:
            raise BadInput(f'a saved portent is written FORMULA=DICE, such as "Shovel=3,4,6", not "{each}"')
        formula, hand = bench.formula_named(name), read_portent(dice)
        if saved.setdefault(formula, hand) != hand:
            raise BadInput(f'"{formula}" already has the saved portent {",".join(map(str, saved[formula]))}')
    return replace(bench, saved=saved)
