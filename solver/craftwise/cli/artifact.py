"""`craftwise artifact`: the component tree of an Exalted artifact, and a plan to build it."""

from typing import Annotated

import typer

from craftwise.api import games
from craftwise.artifact import report, tree_report
from craftwise.cli.formats import show_as
from craftwise.cli.options import AsFormat, Campaign, Format, HouseRule, Json, Tables, TimeLimit, examples
from craftwise.cli.setups import trait

app = typer.Typer(
    name="artifact", help="Exalted artifacts: component trees and schedules.", no_args_is_help=True
)

Full = Annotated[bool, typer.Option("--full", help="List every artifact, however many there are.")]
File = Annotated[str | None, typer.Argument(metavar="[FILE]", help="A TOML file, or the name of a sample.")]


@app.command(
    "tree", epilog=examples("artifact tree sentinel-armour", "artifact tree --rating 4 --format mermaid")
)
def show_tree(
    file: File = None,
    rating: Annotated[int | None, trait("the full tree of an artifact with these dots", "DOTS")] = None,
    full: Full = False,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Show what goes into an artifact, and what there is to find."""
    answer = games.artifact_tree(
        file, rating=rating, tables=tables, house_rules=house_rule, campaign=campaign
    )
    show_as(answer, lambda: tree_report.report(answer, full), as_json, form)


@app.command(
    "plan",
    epilog=examples(
        "artifact plan sentinel-armour",
        "artifact plan --rating 3 --intelligence 4 --craft 5 --workshop Basic",
    ),
)
def show_plan(
    file: File = None,
    rating: Annotated[int | None, trait("one artifact with these dots", "DOTS")] = None,
    material: Annotated[str | None, trait("its magical material", "NAME")] = None,
    plans: Annotated[str | None, trait('"complete", or the successes of partial plans', "PLANS")] = None,
    magitech: Annotated[bool, typer.Option("--magitech", help="With no file: it is magitech.")] = False,
    kind: Annotated[str | None, trait("the artificer's kind, such as Solar", "KIND")] = None,
    intelligence: Annotated[int | None, trait("Intelligence")] = None,
    craft: Annotated[int | None, trait("Craft")] = None,
    lore: Annotated[int | None, trait("Lore")] = None,
    occult: Annotated[int | None, trait("Occult")] = None,
    excellency: Annotated[int | None, trait("dice from Excellencies")] = None,
    workshop: Annotated[str | None, trait("the workshop, such as Basic", "NAME")] = None,
    full: Full = False,
    time_limit: TimeLimit = None,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Plan who leads and assists on what, and say when it will be done."""
    traits = {
        "material": material,
        "plans": plans,
        "magitech": magitech or None,
        "kind": kind,
        "intelligence": intelligence,
        "craft": craft,
        "lore": lore,
        "occult": occult,
        "excellency": excellency,
        "workshop": workshop,
    }
    answer = games.artifact_plan(
        file,
        rating=rating,
        traits=traits,
        time_limit=time_limit,
        tables=tables,
        house_rules=house_rule,
        campaign=campaign,
    )
    if form in (Format.MERMAID, Format.DOT):
        show_as(answer, lambda: tree_report.report(answer.tree, full), as_json, form)
    else:
        show_as(answer, lambda: report.report(answer, full), as_json, form)
