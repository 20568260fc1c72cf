"""`craftwise project`: any of the four dice games, from plan to finished item."""

from typing import Any

from craftwise.api import project_reports as reports
from craftwise.api.setups import GAMES
from craftwise.cli import options as o
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import argument, flag, option
from craftwise.cli.styles import printable
from craftwise.cli.terminal import write
from craftwise.errors import BadInput
from craftwise.report import listed

app = CampaignCommands("project", "Play a project of any dice game at the table.")
WHICH = argument("[NAME]", "The project, if several are under way.")
FROM_BAGS = flag("--from-bags", "Take the components that the bags hold, and count them as owned.")


def _before_a_file(words: list[str], what: str) -> tuple[str | None, str]:
    """The `what`, which may be left out, and the file."""
    if len(words) > 2:
        raise BadInput(f"give a {what} and one file")
    return words[0] if len(words) == 2 else None, words[-1]


@app.add(
    argument(
        "[GAME] FILE",
        f"A TOML file or a sample's name, after its game if need be: {listed(GAMES, 'or')}.",
        list[str],
        "words",
    ),
    option("--name NAME", "What to call it, if not after its file."),
    option("--crafter NAME", "Whose bag gets what is made."),
    FROM_BAGS,
    *o.CATALOGUE,
    o.TABLES,
    o.HOUSE_RULES,
    examples=["project start wod katana", "project start amulet.toml --name Amulet"],
)
def start(run: Run, words: list[str], **asked: Any) -> None:
    """Begin a project. The campaign keeps a copy of its file."""
    run.show(run.campaign.projects.start(*_before_a_file(words, "game"), **asked), reports.played_report)


@app.add(
    argument(
        "[NAME] FILE", "The changed file, after the project if several are under way.", list[str], "words"
    ),
    FROM_BAGS,
    *o.CATALOGUE,
    examples=["project edit katana my-katana.toml"],
)
def edit(run: Run, words: list[str], **asked: Any) -> None:
    """Play on under a changed file: another crew, dots, workshop, plans, components or goal."""
    run.show(run.campaign.projects.edit(*_before_a_file(words, "project"), **asked), reports.played_report)


@app.add(WHICH, examples=["project export katana > my-katana.toml"])
def export(run: Run, name: str | None = None) -> None:
    """Print the project's file as it stands, to change and give to `project edit`."""
    answer = run.campaign.projects.export(name)
    if run.as_json:
        run.show(answer, lambda _: [])
    else:
        write(printable(answer.toml.rstrip()))


@app.add(examples=["project list"])
def list_(run: Run) -> None:
    """The campaign's projects."""
    run.show(run.campaign.projects.list(), reports.list_report)


@app.add(WHICH, examples=["project status", "project status katana --gm"])
def status(run: Run, name: str | None = None) -> None:
    """Progress, what to roll next, and the forecast from here."""
    run.show(run.campaign.projects.status(name), reports.status_report)


@app.add(
    WHICH,
    option("--faces --roll DICE", "The dice from the table."),
    option("--successes N", "What the dice came to, in place of their faces.", int),
    flag("--botch", "The roll was a botch."),
    option("--ones N", "With --successes: how many dice showed a 1.", int),
    option("--extra N", "Dice more, or fewer, for this roll.", int),
    option("--difficulty N", "Another difficulty, for this roll.", int),
    flag("--from-bags", "The component that this turn finds comes out of the bags."),
    option("--turn TURN", "Take this turn, not the advised one."),
    option("--periods N", "Artifacts: this one roll counts for N periods.", int, "intervals", min=1),
    o.SEED,
    examples=[
        "project roll",
        "project roll katana --faces 8,0,3,1,7,7,2,9,5",
        "project roll --successes 4 --extra 2",
        "project roll --turn willpower",
        "project roll --periods 28",
    ],
)
def roll(run: Run, **asked: Any) -> None:
    """Take the next turn: enter the table's dice, or let Craftwise roll."""
    run.show(run.campaign.projects.play(**asked), reports.played_report)


@app.add(
    WHICH,
    option("--for TIME", "How long, in the project's days, hours or periods.", float, "length"),
    flag("--finish", "Roll until the project is over."),
    flag("--supplied", "Take components as found, and requirements as met."),
    o.SEED,
    examples=["project downtime --for 28", "project downtime katana --finish"],
)
def downtime(run: Run, finish: bool = False, **asked: Any) -> None:
    """Roll a whole downtime, turn by advised turn, as one action."""
    if finish == ("length" in asked):
        raise BadInput("say how long the downtime is with --for, or else give --finish")
    run.show(run.campaign.projects.downtime(**asked), reports.played_report)


@app.add(argument("NAME", "The project."), examples=["project drop katana"])
def drop(run: Run, name: str) -> None:
    """Give a project up, or clear away one that is over."""
    run.show_done(run.campaign.projects.drop(name))


@app.add(WHICH, examples=["project clear katana"])
def clear(run: Run, name: str | None = None) -> None:
    """For the GM: strike out the dice that an undo left saved, on the record."""
    run.show_done(run.campaign.projects.clear(name))
