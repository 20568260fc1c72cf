"""The crafters, their feats and what they have learnt."""

from typing import Any

from craftwise.api import reports
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import FEATS, WHO, argument, flag

app = CampaignCommands()
crafter = CampaignCommands("crafter", "The party's crafters and their feats.")
app.add_typer(crafter)
NAME = argument("NAME", "The crafter.")


@crafter.add(examples=["crafter list"])
def list_(run: Run) -> None:
    """Everyone, with their feats and formulas."""
    run.show(run.campaign.crafters.list(), reports.roster_report)


@crafter.add(NAME, FEATS, examples=["crafter add Ash", 'crafter add Bo --feat "+1 Metal"'])
def add(run: Run, **asked: Any) -> None:
    """Add a crafter."""
    run.show_done(run.campaign.crafters.add(**asked))


@crafter.add(NAME, examples=["crafter remove Ash"])
def remove(run: Run, name: str) -> None:
    """Remove a crafter whose bag is empty."""
    run.show_done(run.campaign.crafters.remove(name))


@crafter.add(
    argument("FEAT...", 'Such as "+1 Metal", "+1 Capacity" or "+1 Capacity for Wood".', list[str], "feats"),
    WHO,
    flag("--remove", "Take the feat away."),
    examples=['crafter feat "+1 Metal" --crafter Ash', 'crafter feat "+1 Metal" --remove'],
)
def feat(run: Run, **asked: Any) -> None:
    """Give a crafter a feat."""
    run.show_done(run.campaign.crafters.feat(**asked))


@app.add(
    argument("FORMULA...", "What is learnt.", list[str], "formulas"),
    WHO,
    flag("--everyone", "The whole party learns it."),
    examples=["learn Shovel --crafter Ash", 'learn Shovel "Ruby Ring" --everyone'],
)
def learn(run: Run, **asked: Any) -> None:
    """Learn formulas or recipes, in a campaign where they must be learnt."""
    run.show_done(run.campaign.crafters.learn(**asked))


@app.add(
    argument("FORMULA...", "What is no longer known.", list[str], "formulas"),
    WHO,
    flag("--everyone", "The whole party forgets it."),
    examples=["unlearn Shovel --crafter Ash", "unlearn Shovel --everyone"],
)
def unlearn(run: Run, **asked: Any) -> None:
    """Take back formulas or recipes that were learnt."""
    run.show_done(run.campaign.crafters.unlearn(**asked))
