"""`craftwise artifact`: the component tree of an Exalted artifact, and a plan to build it."""

from typing import Any

from craftwise.api import games
from craftwise.artifact import report, tree_report
from craftwise.cli import options as o
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import argument, flag, trait

app = Commands("artifact", "Exalted artifacts: component trees and schedules.", (o.FORMAT, *o.SETUP))
FILE = argument("[FILE]", "A TOML file, or the name of a sample.", field="project")
FULL = flag("--full", "List every artifact, however many there are.")
TRAITS = (
    trait("--material NAME", "its magical material", str),
    trait("--plans PLANS", '"complete", or the successes of partial plans', str),
    flag("--magitech", "With no file: it is magitech."),
    trait("--kind KIND", "the artificer's kind, such as Solar", str),
    trait("--intelligence N", "Intelligence"),
    trait("--craft N", "Craft"),
    trait("--lore N", "Lore"),
    trait("--occult N", "Occult"),
    trait("--excellency N", "dice from Excellencies"),
    trait("--workshop NAME", "the workshop, such as Basic", str),
)


@app.add(
    FILE,
    trait("--rating DOTS", "the full tree of an artifact with these dots"),
    FULL,
    examples=["artifact tree sentinel-armour", "artifact tree --rating 4 --format mermaid"],
)
def tree(run: Run, full: bool = False, **asked: Any) -> None:
    """Show what goes into an artifact, and what there is to find."""
    run.show(games.artifact_tree(**asked), lambda answer: tree_report.report(answer, full))


@app.add(
    FILE,
    trait("--rating DOTS", "one artifact with these dots"),
    *TRAITS,
    FULL,
    o.TIME_LIMIT,
    examples=[
        "artifact plan sentinel-armour",
        "artifact plan --rating 3 --intelligence 4 --craft 5 --workshop Basic",
    ],
)
def plan(run: Run, full: bool = False, **asked: Any) -> None:
    """Plan who leads and assists on what, and say when it will be done."""
    traits = {each.name: asked.pop(each.name, None) for each in TRAITS}
    answer = games.artifact_plan(traits=traits, **asked)
    if run.draws_a_graph:
        run.show(answer.tree, lambda tree: tree_report.report(tree, full))
    else:
        run.show(answer, lambda answer: report.report(answer, full))
