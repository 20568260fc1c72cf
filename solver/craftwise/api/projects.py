"""The project tracker, written once for the four dice games.

Turns are played on a snapshot and written only if nobody else has moved the project since, so the write
lock is never held while dice are rolled or a forecast is made, and no die is seen before it is in the file.
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, Literal

from craftwise import names
from craftwise.campaign import rules
from craftwise.campaign.answers import Done, Entry, OutOfDate
from craftwise.campaign.games import game_named, play_of
from craftwise.campaign.ledger import CampaignFile, Row
from craftwise.campaign.project_rows import (
    Listed,
    listing,
    progress_row,
    project_named,
    project_row,
    refuse_twin,
    saved_rolls,
)
from craftwise.campaign.sitting import Sitting, Taken
from craftwise.errors import BadInput, Refused
from craftwise.files.projects import overlaid, read_tables, read_toml, setup_of
from craftwise.files.text import Source
from craftwise.game import Setup, Standing, Turn, names_its_file
from craftwise.model import Frozen, field_key, validated
from craftwise.report import counted, dice_text


class ProjectList(Frozen):
    projects: tuple[Listed, ...]


class Status(Standing):
    name: str
    game: str
    turns: int
    """How many have been played."""
    next: tuple[Turn, ...]
    """The advised turn first."""
    saved: tuple[int, ...] | None
    """The dice that the next roll takes, if Craftwise rolled them and that was undone."""
    secrets: tuple[str, ...]
    """Empty unless the GM asked."""
    house_rules: dict[str, object]


class Played(Done):
    played: tuple[Taken, ...] = ()
    project: Status


class Projects:
    """A project goes by its name, which may be left out while only one is under way."""

    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def list(self) -> ProjectList:
        with self._file.reading() as ledger:
            return ProjectList(projects=tuple(listing(ledger).values()))

    def start(
        self,
        game: str,
        project: Source | Mapping[str, Any],
        *,
        name: str | None = None,
        tables: Source | None = None,
        house_rules: Mapping[str, object] | None = None,
        catalogue: Sequence[Source] = (),
        token: str | None = None,
    ) -> Played:
        """Begin a project from its TOML file, or the same data. It keeps the tables that it began under."""
        chosen = game_named(game)
        place, data = (project.name, read_toml(project)) if isinstance(project, Source) else (None, project)
        name = validated(Listed, {"name": name or (PurePath(place).stem if place else chosen.name)}).name
        with self._file.reading(token) as ledger:
            refuse_twin(ledger, name)
            changes = overlaid(rules.table_changes(ledger, chosen.name), read_toml(tables) if tables else {})
            table_rules = rules.house_rules_for(ledger, chosen.house_rules)
        figures = read_tables(chosen, [(tables.name if tables else str(self._file.path), changes)])
        setup = setup_of(
            chosen, data, place, tables=figures, table_rules=table_rules, house_rules=house_rules
        )
        if catalogue:
            setup = _with_catalogue(chosen.name, setup, catalogue)
            own_rules = {key: value for key, value in data.items() if field_key(key) == "house_rules"}
            data = setup.project.model_dump(mode="json", exclude_unset=True) | own_rules
        state = names_its_file(play_of(chosen).start)(setup)
        sitting = Sitting(play_of(chosen), setup, state, 0, 0, 0, {}, self._file.rng)
        standing, over = sitting.standing(), not sitting.offered()
        with self._file.acting(token) as ledger:
            refuse_twin(ledger, name)
            project_id = ledger.next_id("projects")
            row = {"id": project_id, "name": name, "game": chosen.name}
            stored = {"file": dict(data), "tables": changes, "house_rules": dict(house_rules or {})}
            ledger.put("projects", row | {column: json.dumps(value) for column, value in stored.items()})
            ledger.put("progress", progress_row(row, sitting, over))
            done = ledger.record("project", f"Started the project {name} ({chosen.name})", project=project_id)
            sitting.saved = saved_rolls(ledger, row)
        return Played(**dict(done), project=self._status(row, sitting, standing, gm=False))

    def status(self, name: str | None = None, *, gm: bool = False) -> Status:
        """Progress, what to roll next, and the forecast from here."""
        row, sitting = self._open(name, None)
        return self._status(row, sitting, sitting.standing(), gm)

    def history(self, name: str | None = None, last: int = 30) -> tuple[Entry, ...]:
        """The project's last entries that have not been undone, oldest first."""
        with self._file.reading() as ledger:
            where = "WHERE project = ? AND undone_by IS NULL ORDER BY id DESC LIMIT ?"
            return tuple(reversed(ledger.entries(where, project_named(ledger, name)["id"], last)))

    def play(
        self,
        name: str | None = None,
        faces: Sequence[int] | None = None,
        *,
        turn: str | None = None,
        intervals: int | None = None,
        after: int | None = None,
        gm: bool = False,
        token: str | None = None,
    ) -> Played:
        """Take the advised turn, or the `turn` named, with the table's `faces` or a fresh roll.

        With `after`, only if just that many turns have been played.
        """

        def one_turn(sitting: Sitting) -> None:
            sitting.take(sitting.choose(turn, with_dice=faces is not None), faces, intervals)

        return self._sit(name, one_turn, "turn", after, gm, token)

    def downtime(
        self,
        name: str | None = None,
        length: float | None = None,
        *,
        supplied: bool = False,
        after: int | None = None,
        gm: bool = False,
        token: str | None = None,
    ) -> Played:
        """Roll the advised turns for `length` of the project's units of time, or to its end, as one action.

        It stops where a component must be found or a requirement met, unless those count as `supplied`.
        """
        if length is not None and not (math.isfinite(length) and length > 0):
            raise BadInput("a downtime's length is a number above 0")

        def all_turns(sitting: Sitting) -> str | None:
            sitting.choose(None, with_dice=False)
            return sitting.spend(length, supplied)

        return self._sit(name, all_turns, "downtime", after, gm, token)

    def drop(self, name: str, *, token: str | None = None) -> Done:
        """Give a project up, or clear away one that is over. Its entries stay in the journal."""
        with self._file.acting(token) as ledger:
            row = project_named(ledger, name)
            ledger.delete("progress", row["id"])
            ledger.delete("projects", row["id"])
            return ledger.record("project", f"Dropped the project {row['name']}")

    def clear(self, name: str | None = None, *, token: str | None = None) -> Done:
        """For the GM: strike out the dice that undo left saved, on the record."""
        with self._file.acting(token) as ledger:
            row = project_named(ledger, name)
            if not (saved := saved_rolls(ledger, row)):
                raise Refused(f"no dice are saved for {row['name']}")
            for place in saved:
                ledger.delete("saved_rolls", names.key(row["name"]), place)
            text = f"The GM cleared {counted(len(saved), 'saved roll')} of {row['name']}"
            dice = [each.faces for each in saved.values()]
            return ledger.record("clear", text, dice=dice, details=[dice_text(each) for each in dice])

    def _open(self, name: str | None, token: str | None) -> tuple[Row, Sitting]:
        with self._file.reading(token) as ledger:
            row = project_named(ledger, name)
            game, saved = game_named(row["game"]), saved_rolls(ledger, row)
            table_rules = rules.house_rules_for(ledger, game.house_rules)
        place = f"{self._file.path}, project {row['name']}"
        setup = setup_of(
            game,
            json.loads(row["file"]),
            place,
            tables=read_tables(game, [(place, json.loads(row["tables"]))]),
            table_rules=table_rules,
            house_rules=json.loads(row["house_rules"]),
        )
        play = play_of(game)
        state = validated(play.state, json.loads(row["state"]), place)
        return row, Sitting(
            play, setup, state, row["turns"], row["rolls"], row["clock"], saved, self._file.rng
        )

    def _sit(
        self,
        name: str | None,
        work: Callable[[Sitting], str | None],
        action: Literal["turn", "downtime"],
        after: int | None,
        gm: bool,
        token: str | None,
    ) -> Played:
        done = None
        while done is None:
            row, sitting = self._open(name, token)
            if after not in (None, sitting.turns):
                raise OutOfDate(f"{row['name']} has moved on since; look at it again")
            stopped = work(sitting)
            standing = sitting.standing()
            done = self._write(row, sitting, action, standing.unit, token)
        played = tuple(
            each.model_copy(update={"events": tuple(e for e in each.events if gm or not e.secret)})
            for each in sitting.taken
        )
        return Played(
            entry=done.entry,
            notes=(stopped,) if stopped else (),
            played=played,
            project=self._status(row, sitting, standing, gm),
        )

    def _write(self, row: Row, sitting: Sitting, action: str, unit: str, token: str | None) -> Done | None:
        """None if another action got in first."""
        if not sitting.taken and sitting.clock == row["clock"]:
            return Done(entry=None)
        now = progress_row(row, sitting, over=not sitting.offered())
        lines = [line for each in sitting.taken for line in _lines(each, self._file.rolled)]
        if action == "turn":
            text, *lines = lines
        else:
            rolls = counted(sitting.rolls - row["rolls"], "roll")
            text = f"a downtime of {counted(sitting.clock - row['clock'], unit)}, with {rolls}"
        with self._file.acting(token) as ledger:
            if project_row(ledger, row["id"]) != row or saved_rolls(ledger, row) != sitting.saved:
                return None
            ledger.put("progress", now)
            for place, thrown in sitting.thrown.items():
                key = {"project": names.key(row["name"]), "roll": place}
                saved = key | thrown._asdict() | {"faces": json.dumps(thrown.faces), "throws": 1}
                # Saved and used in one go, so that undo saves it again.
                ledger.put("saved_rolls", saved, lasting=True)
                ledger.delete("saved_rolls", *key.values())
            return ledger.record(
                action,
                f"{row['name']}: {text}",
                details=lines,
                dice=[each.roll.faces for each in sitting.taken if each.roll],
                project=row["id"],
                secrets=[event.text for each in sitting.taken for event in each.events if event.secret],
            )

    def _status(self, row: Row, sitting: Sitting, standing: Standing, gm: bool) -> Status:
        secrets: Sequence[str] = ()
        if gm:
            with self._file.reading() as ledger:
                where = "WHERE project = ? AND secrets != '[]' AND undone_by IS NULL ORDER BY id"
                secrets = [
                    each for entry in ledger.entries(where, row["id"], gm=True) for each in entry.secrets
                ]
        saved = sitting.saved.get(sitting.rolls)
        return Status(
            **dict(standing),
            name=row["name"],
            game=row["game"],
            turns=sitting.turns,
            next=sitting.offered(),
            saved=saved.faces if saved else None,
            secrets=tuple(secrets),
            house_rules=sitting.setup.house_rules.changed(),
        )


def turn_in_words(taken: Taken, rolled: str = "rolled") -> str:
    several = f", for {taken.intervals:,} periods" * (taken.intervals > 1)
    if not (roll := taken.roll):
        return taken.label + several
    faces = dice_text(roll.faces) or "no dice"
    how = rolled if taken.dice_were == "rolled" else taken.dice_were
    return f"{taken.label}{several}: {faces} ({how}), {counted(roll.successes, 'success', 'successes')}"


def _with_catalogue(game: str, setup: Setup[Any, Any, Any], sheets: Sequence[Source]) -> Setup[Any, Any, Any]:
    if game != "overseer":
        raise BadInput("only an Overseer project takes a catalogue")
    from craftwise.files.catalogue import with_catalogue

    return with_catalogue(setup, sheets)


def _lines(taken: Taken, rolled: str) -> list[str]:
    return [turn_in_words(taken, rolled), *(event.text for event in taken.events if not event.secret)]
