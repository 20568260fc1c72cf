"""The crafters, their feats and what they have learnt."""

from typing import Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import Who, show_done
from craftwise.cli.bench import Feat
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import show

app = typer.Typer()
crafter_app = typer.Typer(name="crafter", help="The party's crafters and their feats.")
app.add_typer(crafter_app)

Named = Annotated[str, typer.Argument(metavar="NAME", help="The crafter.")]


@crafter_app.command("list", epilog=examples("crafter list"))
def list_crafters(campaign: Campaign = None, gm: Gm = False, as_json: Json = False) -> None:
    """Everyone, with their feats and formulas."""
    roster = open_campaign(campaign, gm=gm).crafters.list()
    show(roster, lambda: reports.roster_report(roster), as_json)


@crafter_app.command(epilog=examples("crafter add Ash", 'crafter add Bo --feat "+1 Metal"'))
def add(
    name: Named, feat: Feat = None, campaign: Campaign = None, gm: Gm = False, as_json: Json = False
) -> None:
    """Add a crafter."""
    show_done(open_campaign(campaign, gm=gm).crafters.add(name, feat or ()), as_json)


@crafter_app.command(epilog=examples("crafter remove Ash"))
def remove(name: Named, campaign: Campaign = None, gm: Gm = False, as_json: Json = False) -> None:
    """Remove a crafter whose bag is empty."""
    show_done(open_campaign(campaign, gm=gm).crafters.remove(name), as_json)


@crafter_app.command(
    epilog=examples('crafter feat "+1 Metal" --crafter Ash', 'crafter feat "+1 Metal" --remove')
)
def feat(
    feats: Annotated[
        list[str],
        typer.Argument(
            metavar="FEAT...", help='Such as "+1 Metal", "+1 Capacity" or "+1 Capacity for Wood".'
        ),
    ],
    crafter: Who = None,
    take_away: Annotated[bool, typer.Option("--remove", help="Take the feat away.")] = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Give a crafter a feat."""
    show_done(open_campaign(campaign, gm=gm).crafters.feat(feats, crafter=crafter, remove=take_away), as_json)


@app.command(epilog=examples("learn Shovel --crafter Ash", 'learn Shovel "Ruby Ring" --everyone'))
def learn(
    formulas: Annotated[list[str], typer.Argument(metavar="FORMULA...", help="What is learnt.")],
    crafter: Who = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="The whole party learns it.")] = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Learn formulas or recipes, in a campaign where they must be learnt."""
    show_done(
        open_campaign(campaign, gm=gm).crafters.learn(formulas, crafter=crafter, everyone=everyone), as_json
    )


@app.command(epilog=examples("unlearn Shovel --crafter Ash", "unlearn Shovel --everyone"))
def unlearn(
    formulas: Annotated[list[str], typer.Argument(metavar="FORMULA...", help="What is no longer known.")],
    crafter: Who = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="The whole party forgets it.")] = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Take back formulas or recipes that were learnt."""
    show_done(
        open_campaign(campaign, gm=gm).crafters.unlearn(formulas, crafter=crafter, everyone=everyone), as_json
    )
