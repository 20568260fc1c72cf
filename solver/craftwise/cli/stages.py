"""`craftwise stages`: Exalted projects in five stages."""

import typer

from craftwise.cli.options import Campaign, HouseRule, Json, ProjectFile, Seed, Tables, examples
from craftwise.cli.setups import open_rules, open_setup
from craftwise.cli.terminal import show

app = typer.Typer(name="stages", help="Plan an Exalted project in five stages.", no_args_is_help=True)


@app.command(epilog=examples("stages plan automaton", "stages plan amulet.toml --json"))
def plan(
    file: ProjectFile,
    seed: Seed = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """How long a project takes, who should work on which stage, and what holds it up."""
    from craftwise.stages import plan as planner
    from craftwise.stages.game import GAME

    answer = planner.plan(open_setup(GAME, file, tables, house_rule, campaign), seed or 0)
    show(answer, lambda: GAME.report(answer), as_json)


@app.command(epilog=examples("stages presets"))
def presets(tables: Tables = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """List the projects that a file can name as its preset."""
    from craftwise.stages.game import GAME
    from craftwise.stages.report import Presets, presets_report

    answer = Presets(presets=open_rules(GAME, tables, None, campaign)[0].presets)
    show(answer, lambda: presets_report(answer), as_json)
