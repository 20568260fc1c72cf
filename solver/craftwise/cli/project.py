"""`craftwise project`: any of the four dice games, from plan to finished item."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise import names
from craftwise.api import project_reports as reports
from craftwise.api.projects import Played
from craftwise.api.resolve import open_campaign
from craftwise.campaign.games import GAMES, game_named
from craftwise.cli.acting import show_done
from craftwise.cli.options import Campaign, Gm, HouseRule, Json, Seed, Tables, examples
from craftwise.cli.terminal import show
from craftwise.dice.pools import read_faces
from craftwise.errors import BadInput
from craftwise.files.projects import project_source, read_toml, samples
from craftwise.files.text import Source
from craftwise.house_rules import read_settings
from craftwise.model import field_key
from craftwise.report import listed

app = typer.Typer(name="project", help="Play a project of any dice game at the table.")

Which = Annotated[str | None, typer.Argument(metavar="[NAME]", help="The project, if several are under way.")]


def _show(played: Played, as_json: bool) -> None:
    show(played, lambda: reports.played_report(played), as_json)


def _game_of(file: str) -> str:
    """The one game that has a sample of this name or, for a file, most of its keys."""
    if Path(file).suffix or Path(file).is_file():
        keys = set(map(field_key, read_toml(Source.at(file))))
        fits = {game: len(keys & game_named(game).project.model_fields.keys()) for game in GAMES}
    else:
        fits = {game: int(names.key(file).replace(" ", "-") in samples(game)) for game in GAMES}
    best = [game for game in GAMES if fits[game] == max(fits.values())]
    if len(best) > 1:
        raise BadInput(f"give the game ({listed(GAMES, 'or')}), and then its file or sample", place=file)
    return best[0]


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
    catalogue: Annotated[
        list[Path] | None,
        typer.Option("--catalogue", "--catalog", metavar="SHEET", help="Overseer: more items. Repeatable."),
    ] = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Begin a project. The campaign keeps a copy of its file."""
    if len(words) > 2:
        raise BadInput("give a game and one file")
    game = names.choose("game", words[0], GAMES) if len(words) == 2 else _game_of(words[0])
    played = open_campaign(campaign).projects.start(
        game,
        project_source(game, words[-1]),
        name=name,
        tables=Source.at(tables) if tables else None,
        house_rules=read_settings(house_rule or ()),
        catalogue=[Source.at(sheet) for sheet in catalogue or ()],
    )
    _show(played, as_json)


@app.command("list", epilog=examples("project list"))
def list_projects(campaign: Campaign = None, as_json: Json = False) -> None:
    """The campaign's projects."""
    answer = open_campaign(campaign).projects.list()
    show(answer, lambda: reports.list_report(answer), as_json)


@app.command(epilog=examples("project status", "project status katana --gm"))
def status(name: Which = None, gm: Gm = False, campaign: Campaign = None, as_json: Json = False) -> None:
    """Progress, what to roll next, and the forecast from here."""
    answer = open_campaign(campaign).projects.status(name, gm=gm)
    show(answer, lambda: reports.status_report(answer), as_json)


@app.command(
    epilog=examples(
        "project roll",
        "project roll katana --faces 8,0,3,1,7,7",
        "project roll --turn willpower",
        "project roll --periods 28",
    )
)
def roll(
    name: Which = None,
    faces: Annotated[
        str | None, typer.Option("--faces", "--roll", metavar="DICE", help="The dice from the table.")
    ] = None,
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
    typed = None if faces is None else read_faces(faces)
    _show(
        open_campaign(campaign, seed).projects.play(name, typed, turn=turn, intervals=periods, gm=gm), as_json
    )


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
    _show(open_campaign(campaign, seed).projects.downtime(name, length, supplied=supplied, gm=gm), as_json)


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
