"""`craftwise artifact`: the component tree of an Exalted artifact, and a plan to build it."""

from typing import Annotated

import typer

from craftwise.artifact import report, tree_report
from craftwise.artifact.game import GAME
from craftwise.artifact.project import Project, of_rating
from craftwise.artifact.tables import MAX_RATING
from craftwise.artifact.tree import tree
from craftwise.cli.formats import show_as
from craftwise.cli.options import AsFormat, Campaign, Format, HouseRule, Json, ProjectFile, Tables, examples
from craftwise.cli.setups import open_rules, open_setup
from craftwise.errors import BadInput
from craftwise.game import Setup
from craftwise.model import validated

app = typer.Typer(
    name="artifact", help="Exalted artifacts: component trees and schedules.", no_args_is_help=True
)

Full = Annotated[bool, typer.Option("--full", help="List every artifact, however many there are.")]


@app.command(
    "tree", epilog=examples("artifact tree sentinel-armour", "artifact tree --rating 4 --format mermaid")
)
def show_tree(
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE]", help="A TOML file, or the name of a sample.")
    ] = None,
    rating: Annotated[
        int | None,
        typer.Option("--rating", min=1, max=MAX_RATING, help="The full tree of an artifact with these dots."),
    ] = None,
    full: Full = False,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Show what goes into an artifact, and what there is to find."""
    if file is not None and rating is None:
        setup = open_setup(GAME, file, tables, house_rule, campaign)
    elif rating is not None and file is None:
        setup = Setup(validated(Project, of_rating(rating)), *open_rules(GAME, tables, house_rule, campaign))
    else:
        raise BadInput("give either a file (or the sample, sentinel-armour) or --rating")
    answer = tree(setup)
    show_as(answer, lambda: tree_report.report(answer, full), as_json, form)


@app.command("plan", epilog=examples("artifact plan sentinel-armour", "artifact plan daiklave.toml --full"))
def show_plan(
    file: ProjectFile,
    full: Full = False,
    time_limit: Annotated[
        float | None,
        typer.Option(
            "--time-limit", metavar="SECONDS", min=0, help="Search this long for a sooner schedule."
        ),
    ] = None,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Plan who leads and assists on what, and say when it will be done."""
    from craftwise.artifact.plan import plan

    setup = open_setup(GAME, file, tables, house_rule, campaign)
    answer = plan(setup, time_limit)
    if form in (Format.MERMAID, Format.DOT):
        show_as(answer, lambda: tree_report.report(answer.tree, full), as_json, form)
    else:
        show_as(answer, lambda: report.report(answer, full), as_json, form)
