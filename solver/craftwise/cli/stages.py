"""`craftwise stages`: Exalted projects in five stages."""

from typing import Any

from craftwise.api import games
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import CAMPAIGN, PROJECT, SEED, SETUP, TABLES, TIME_LIMIT
from craftwise.stages.report import presets_report, report

app = Commands("stages", "Plan an Exalted project in five stages.")


@app.add(
    PROJECT, SEED, TIME_LIMIT, *SETUP, examples=["stages plan automaton", "stages plan amulet.toml --json"]
)
def plan(run: Run, **asked: Any) -> None:
    """How long a project takes, who should work on which stage, and what holds it up."""
    run.show(games.stages_plan(**asked), report)


@app.add(TABLES, CAMPAIGN, examples=["stages presets"])
def presets(run: Run, **asked: Any) -> None:
    """List the projects that a file can name as its preset."""
    run.show(games.stages_presets(**asked), presets_report)
