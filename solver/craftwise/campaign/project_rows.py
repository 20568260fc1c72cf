"""A project as rows: what it began as, how far it has come, and the dice that wait for it."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Literal

from craftwise import names
from craftwise.campaign.games import game_named
from craftwise.campaign.ledger import Ledger, Row
from craftwise.campaign.rules import campaign_draft
from craftwise.campaign.sitting import SavedRoll, Sitting, Terms
from craftwise.errors import BadInput, Refused
from craftwise.files.projects import Draft
from craftwise.model import Frozen, Name, field_key


class Listed(Frozen):
    name: Name
    game: str = ""
    over: bool = False
    status: Literal["going", "finished", "failed"] = "going"
    turns: int = 0


def draft_columns(draft: Draft, taken: Mapping[str, int]) -> Row:
    """What `stored_draft` reads, and the components that the project has had from the bags."""
    columns = {
        "file": draft.data,
        "tables": draft.table_changes,
        "house_rules": draft.house_rules,
        "catalogue": draft.catalogue,
        "taken": taken,
    }
    return {column: json.dumps(dict(value)) for column, value in columns.items()}


def stored_draft(ledger: Ledger, row: Row) -> Draft:
    """A tracked project keeps the tables that it began under, and follows the campaign's house rules."""
    place = f"project {row['name']}"
    draft = replace(
        campaign_draft(ledger, game_named(row["game"])),
        data=json.loads(row["file"]),
        place=place,
        table_changes=json.loads(row["tables"]),
        tables_place=place,
        house_rules=json.loads(row["house_rules"]),
        catalogue=json.loads(row["catalogue"]),
    )
    return as_of_format(draft, row["format"])


def as_of_format(draft: Draft, version: int) -> Draft:
    """Up to format 2, an artifact project that did not say otherwise crafted its unnamed components."""
    if version > 2 or draft.game.name != "artifact" or "unnamed" in map(field_key, draft.data):
        return draft
    return replace(draft, data={**draft.data, "unnamed": "craft"})


def progress_row(row: Row, sitting: Sitting, over: bool) -> Row:
    counts = {"turns": sitting.turns, "rolls": sitting.rolls, "clock": sitting.clock, "over": over}
    return {"project": row["id"], "state": sitting.state.model_dump_json(), **counts}


def listing(ledger: Ledger) -> dict[int, Listed]:
    rows = ledger.db.execute(
        "SELECT id, name, game, over, turns, state FROM projects JOIN progress ON project = id ORDER BY id"
    )
    return {
        id: Listed(name=name, game=game, over=over, turns=turns, status=_ending(state) if over else "going")
        for id, name, game, over, turns, state in rows
    }


def _ending(state: str) -> Literal["finished", "failed"]:
    """A project fails only where its item is destroyed. Reading it here spares a list the games' imports."""
    return "failed" if json.loads(state).get("stage") == "destroyed" else "finished"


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
        raise Refused(
            f'there is a project called "{name}" already', "name", tip="give this one another with --name"
        )


def dice_key(name: str, game: str, goal: Iterable[str]) -> str:
    """Saved dice outlast their project, and pass to the next one of that name, game and item."""
    return json.dumps([names.key(name), game, sorted(map(names.key, goal))])


def dice_key_of(project: Row) -> str:
    return project["dice_key"] or names.key(project["name"])


def saved_rolls(ledger: Ledger, project: Row) -> dict[int, SavedRoll]:
    rows = ledger.db.execute(
        "SELECT * FROM saved_rolls WHERE project = ? ORDER BY roll", (dice_key_of(project),)
    )
    return {
        row["roll"]: SavedRoll(
            row["turns"],
            row["turn"],
            tuple(json.loads(row["faces"])),
            Terms(*(row[term] for term in Terms._fields)),
        )
        for row in rows
    }


def note_throws(ledger: Ledger, project: Row, thrown: dict[int, SavedRoll]) -> None:
    """Each roll is saved and used in one go, so that undo saves it again."""
    for place, (turns, turn, faces, terms) in thrown.items():
        key = {"project": dice_key_of(project), "roll": place}
        roll = {"turns": turns, "turn": turn, "faces": json.dumps(faces), "throws": 1}
        ledger.put("saved_rolls", key | roll | terms._asdict(), lasting=True)
        ledger.delete("saved_rolls", *key.values())
