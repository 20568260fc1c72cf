"""A project as rows: what it began as, how far it has come, and the dice that wait for it."""

import json

from craftwise import names
from craftwise.campaign.ledger import Ledger, Row
from craftwise.campaign.sitting import SavedRoll, Sitting
from craftwise.errors import BadInput, Refused
from craftwise.model import Frozen, Name


class Listed(Frozen):
    name: Name
    game: str = ""
    over: bool = False
    turns: int = 0


def progress_row(row: Row, sitting: Sitting, over: bool) -> Row:
    counts = {"turns": sitting.turns, "rolls": sitting.rolls, "clock": sitting.clock, "over": over}
    return {"project": row["id"], "state": sitting.state.model_dump_json(), **counts}


def listing(ledger: Ledger) -> dict[int, Listed]:
    rows = ledger.db.execute(
        "SELECT id, name, game, over, turns FROM projects JOIN progress ON project = id ORDER BY id"
    )
    return {id: Listed(name=name, game=game, over=over, turns=turns) for id, name, game, over, turns in rows}


def project_row(ledger: Ledger, project: int) -> Row:
    return (ledger.row("projects", project) or {}) | (ledger.row("progress", project) or {})


def project_named(ledger: Ledger, typed: str | None) -> Row:
    projects = listing(ledger)
    if not projects:
        raise BadInput("this campaign has no project", tip='begin one with "craftwise project start"')
    ids = {each.name: project for project, each in projects.items()}
    if typed is None:
        going = [each.name for each in projects.values() if not each.over] or list(ids)[-1:]
        if len(going) > 1:
            raise BadInput(f"say which project: {', '.join(going)}")
        typed = going[0]
    return project_row(ledger, ids[names.choose("project", typed, ids)])


def refuse_twin(ledger: Ledger, name: str) -> None:
    if names.key(name) in (names.key(each.name) for each in listing(ledger).values()):
        raise Refused(f'there is a project called "{name}" already', tip="give this one another with --name")


def saved_rolls(ledger: Ledger, project: Row) -> dict[int, SavedRoll]:
    rows = ledger.db.execute(
        "SELECT * FROM saved_rolls WHERE project = ? ORDER BY roll", (names.key(project["name"]),)
    )
    return {
        row["roll"]: SavedRoll(row["turns"], row["turn"], row["intervals"], tuple(json.loads(row["faces"])))
        for row in rows
    }
