"""`craftwise stages`: Exalted projects in five stages."""

import typer

from craftwise.api import games
from craftwise.cli.options import Campaign, HouseRule, Json, ProjectFile, Seed, Tables, TimeLimit, examples
from craftwise.cli.terminal import show
from craftwise.stages.report import presets_report, report

app = typer.Typer(name="stages", help="Plan an Exalted project in five stages.", no_args_is_help=True)


@app.command(epilog=examples("stages plan automaton", "stages plan amulet.toml --json"))
def plan(
    file: ProjectFile,
    seed: Seed = None,
    time_limit: TimeLimit = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """How long a project takes, who should work on which stage, and what holds it up."""
    answer = games.stages_plan(
        file, seed=seed or 0, time_limit=time_limit, tables=tables, house_rules=house_rule, campaign=campaign
    )
    show(answer, lambda: report(answer), as_json)


@app.command(epilog=examples("stages presets"))
def presets(tables: Tables = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """List the projects that a file can name as its preset."""
    answer = games.stages_presets(tables=tables, campaign=campaign)
    show(answer, lambda: presets_report(answer), as_json)
