"""`craftwise project`: any of the four dice games, from plan to finished item."""

from typing import Annotated

import typer

from craftwise.api import project_reports as reports
from craftwise.api.project_answers import Played
from craftwise.api.resolve import open_campaign
from craftwise.api.setups import GAMES
from craftwise.cli.acting import show_done
from craftwise.cli.options import Campaign, Gm, HouseRule, Json, Seed, Tables, examples
from craftwise.cli.setups import Catalogue, Columns
from craftwise.cli.styles import printable
from craftwise.cli.terminal import show, write
from craftwise.errors import BadInput
from craftwise.report import listed

app = typer.Typer(name="project", help="Play a project of any dice game at the table.")

Which = Annotated[str | None, typer.Argument(metavar="[NAME]", help="The project, if several are under way.")]
FromBags = Annotated[
    bool, typer.Option("--from-bags", help="Take the components that the bags hold, and count them as owned.")
]


def _before_a_file(words: list[str], what: str) -> tuple[str | None, str]:
    """The `what`, which may be left out, and the file."""
    if len(words) > 2:
        raise BadInput(f"give a {what} and one file")
    return words[0] if len(words) == 2 else None, words[-1]


def _show(played: Played, as_json: bool) -> None:
    show(played, lambda: reports.played_report(played), as_json)


@app.command(epilog=examples("project start wod katana", "project start amulet.toml --name Amulet"))
def start(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[GAME] FILE",
            help=f"A TOML file or a sample's name, after its game if need be: {listed(GAMES, 'or')}.",
        ),
    ],
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="What to call it, if not after its file.")
    ] = None,
    crafter: Annotated[
        str | None, typer.Option("--crafter", metavar="NAME", help="Whose bag gets what is made.")
    ] = None,
    from_bags: FromBags = False,
    catalogue: Catalogue = None,
    column: Columns = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Begin a project. The campaign keeps a copy of its file."""
    played = open_campaign(campaign).projects.start(
        *_before_a_file(words, "game"),
        name=name,
        crafter=crafter,
        from_bags=from_bags,
        tables=tables,
        house_rules=house_rule,
        catalogue=catalogue,
        columns=column,
    )
    _show(played, as_json)


@app.command(epilog=examples("project edit katana my-katana.toml"))
def edit(
    words: Annotated[
        list[str],
        typer.Argument(
            metavar="[NAME] FILE", help="The changed file, after the project if several are under way."
        ),
    ],
    from_bags: FromBags = False,
    catalogue: Catalogue = None,
    column: Columns = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Play on under a changed file: another crew, dots, workshop, plans, components or goal."""
    name, file = _before_a_file(words, "project")
    projects = open_campaign(campaign).projects
    _show(projects.edit(name, file, from_bags=from_bags, catalogue=catalogue, columns=column), as_json)


@app.command(epilog=examples("project export katana > my-katana.toml"))
def export(name: Which = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """Print the project's file as it stands, to change and give to `project edit`."""
    answer = open_campaign(campaign).projects.export(name)
    if as_json:
        show(answer, list, as_json)
    else:
        write(printable(answer.toml.rstrip()))


@app.command("list", epilog=examples("project list"))
def list_projects(campaign: Campaign = None, as_json: Json = False) -> None:
    """The campaign's projects."""
    answer = open_campaign(campaign).projects.list()
    show(answer, lambda: reports.list_report(answer), as_json)


@app.command(epilog=examples("project status", "project status katana --gm"))
def status(name: Which = None, gm: Gm = False, campaign: Campaign = None, as_json: Json = False) -> None:
    """Progress, what to roll next, and the forecast from here."""
    answer = open_campaign(campaign, gm=gm).projects.status(name)
    show(answer, lambda: reports.status_report(answer), as_json)


@app.command(
    epilog=examples(
        "project roll",
        "project roll katana --faces 8,0,3,1,7,7",
        "project roll --successes 4 --extra 2",
        "project roll --turn willpower",
        "project roll --periods 28",
    )
)
def roll(
    name: Which = None,
    faces: Annotated[
        str | None, typer.Option("--faces", "--roll", metavar="DICE", help="The dice from the table.")
    ] = None,
    successes: Annotated[
        int | None, typer.Option(metavar="N", help="What the dice came to, in place of their faces.")
    ] = None,
    botch: Annotated[bool, typer.Option("--botch", help="The roll was a botch.")] = False,
    ones: Annotated[
        int | None, typer.Option(metavar="N", help="With --successes: how many dice showed a 1.")
    ] = None,
    extra: Annotated[
        int | None, typer.Option(metavar="N", help="Dice more, or fewer, for this roll.")
    ] = None,
    difficulty: Annotated[
        int | None, typer.Option(metavar="N", help="Another difficulty, for this roll.")
    ] = None,
    from_bags: Annotated[
        bool, typer.Option("--from-bags", help="The component that this turn finds comes out of the bags.")
    ] = False,
    turn: Annotated[
        str | None, typer.Option("--turn", metavar="TURN", help="Take this turn, not the advised one.")
    ] = None,
    periods: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Artifacts: this one roll counts for N periods.")
    ] = None,
    gm: Gm = False,
    seed: Seed = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Take the next turn: enter the table's dice, or let Craftwise roll."""
    played = open_campaign(campaign, seed, gm).projects.play(
        name,
        faces,
        turn=turn,
        successes=successes,
        botch=botch,
        ones=ones,
        extra=extra,
        difficulty=difficulty,
        intervals=periods,
        from_bags=from_bags,
    )
    _show(played, as_json)


@app.command(epilog=examples("project downtime --for 28", "project downtime katana --finish"))
def downtime(
    name: Which = None,
    length: Annotated[
        float | None,
        typer.Option("--for", metavar="TIME", help="How long, in the project's days, hours or periods."),
    ] = None,
    finish: Annotated[bool, typer.Option("--finish", help="Roll until the project is over.")] = False,
    supplied: Annotated[
        bool, typer.Option("--supplied", help="Take components as found, and requirements as met.")
    ] = False,
    gm: Gm = False,
    seed: Seed = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Roll a whole downtime, turn by advised turn, as one action."""
    if finish == (length is not None):
        raise BadInput("say how long the downtime is with --for, or else give --finish")
    _show(open_campaign(campaign, seed, gm).projects.downtime(name, length, supplied=supplied), as_json)


@app.command(epilog=examples("project drop katana"))
def drop(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The project.")],
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Give a project up, or clear away one that is over."""
    show_done(open_campaign(campaign).projects.drop(name), as_json)


@app.command(epilog=examples("project clear katana"))
def clear(name: Which = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """For the GM: strike out the dice that an undo left saved, on the record."""
    show_done(open_campaign(campaign).projects.clear(name), as_json)
