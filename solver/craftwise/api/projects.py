"""The project tracker, written once for the four dice games.

An action is worked out on a snapshot and written only if nobody else has moved the project since, so the
write lock is never held while dice are rolled or a forecast is made, and no die is seen before it is stored.
"""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import TYPE_CHECKING

from craftwise.api.campaign import CampaignPart
from craftwise.api.project_answers import Played, ProjectFile, ProjectList, Status
from craftwise.api.project_edits import changes_in_words
from craftwise.api.project_reports import taken_lines
from craftwise.api.project_requests import (
    ClearDice,
    Downtime,
    DropProject,
    EditProject,
    OnProject,
    StartProject,
    TakeTurn,
)
from craftwise.api.requests import takes
from craftwise.api.setups import game_named, game_of
from craftwise.campaign import formats
from craftwise.campaign.answers import Done, Entry, OutOfDate
from craftwise.campaign.games import play_of
from craftwise.campaign.ledger import Ledger, Row
from craftwise.campaign.project_rows import (
    Listed,
    as_of_format,
    dice_key,
    dice_key_of,
    draft_columns,
    listing,
    note_throws,
    progress_row,
    project_named,
    project_row,
    refuse_twin,
    saved_rolls,
    stored_draft,
)
from craftwise.campaign.rules import campaign_draft
from craftwise.campaign.seen import Since
from craftwise.campaign.sitting import Sitting
from craftwise.errors import BadInput, Refused, about
from craftwise.files.projects import AnySetup, Draft
from craftwise.game import names_its_file, time_in_words
from craftwise.model import validated
from craftwise.play import Event
from craftwise.report import counted, dice_text

if TYPE_CHECKING:
    from craftwise.campaign.project_bags import ProjectBags

_STILL_CRAFTS = 'As when it began, it crafts its unnamed components. Say unnamed = "find" to change that.'
_NOTHING_IN_THE_BAGS = "The bags have no further component to spare for it."


@dataclass
class _Outcome:
    """What an action comes to, besides what it did to the sitting."""

    action: str = ""
    """Empty if there was nothing to do."""
    text: str = ""
    details: Sequence[str] = ()
    notes: Sequence[str] = ()
    events: Sequence[Event] = ()
    spent: Mapping[str, int] = field(default_factory=dict)
    """Pieces that leave the bags."""
    columns: Row = field(default_factory=dict)
    """Changes to the project's own row."""


def _bags(ledger: Ledger, row: Row) -> "ProjectBags":
    """Imported late: most turns touch no bag."""
    from craftwise.campaign.project_bags import ProjectBags

    return ProjectBags(ledger, row["crafter"])


def _signed(ledger: Ledger, request: OnProject, text: str) -> tuple[str, str | None]:
    """An entry's text, with the crafter who asked for it, if any."""
    if not request.by:
        return text, None
    from craftwise.campaign.party import Party

    crafter = Party(ledger).crafter(request.by, "by")
    is_play = isinstance(request, TakeTurn | Downtime)
    return f"{crafter}, on {text}" if is_play else f"{text}, by {crafter}", crafter


def _setup(draft: Draft, taken: Mapping[str, int]) -> AnySetup:
    """What has come out of the bags is owned, whatever the file says."""
    setup = draft.setup()
    return replace(setup, project=play_of(draft.game).owning(setup.project, taken)) if taken else setup


def _taken(row: Row) -> Counter[str]:
    return Counter(json.loads(row["taken"]))


class Projects(CampaignPart):
    """A project goes by its name, which may be left out while only one is under way."""

    def list(self) -> ProjectList:
        with self._file.reading() as ledger:
            return ProjectList(projects=tuple(listing(ledger).values()))

    def status(self, name: str | None = None) -> Status:
        """Progress, what to roll next, and the forecast from here."""
        with self._file.reading() as ledger:
            row = project_named(ledger, name)
            sitting = self._sitting(ledger, row)
        return self._status(row, sitting)

    def history(self, name: str | None = None, last: int = 30) -> tuple[Entry, ...]:
        """The project's last entries that have not been undone, oldest first."""
        with self._file.reading() as ledger:
            where = "WHERE project = ? AND undone_by IS NULL ORDER BY id DESC LIMIT ?"
            return tuple(reversed(ledger.entries(where, project_named(ledger, name)["id"], last)))

    def draft(self, name: str | None = None) -> Draft:
        """The project's data, with the tables and house rules that it is played under."""
        with self._file.reading() as ledger:
            return stored_draft(ledger, project_named(ledger, name))

    def export(self, name: str | None = None) -> ProjectFile:
        """The project's file as it stands, to change and give to `edit`. It has none of the progress."""
        return ProjectFile(toml=self.draft(name).toml())

    @takes(StartProject)
    def start(self, request: StartProject) -> Played:
        """Begin a project. It keeps a copy of its file, and the tables that it began under."""
        from craftwise.campaign.party import Party

        with about("game"):
            game = game_named(request.game or game_of(request.project))
        with self._file.reading(request.token) as ledger:
            draft, crafter = campaign_draft(ledger, game), Party(ledger).crafter(request.crafter)
        draft = draft.of(request.project)
        name = request.name or validated(Listed, {"name": PurePath(draft.place or game.name).stem}).name
        with self._file.reading() as ledger:
            refuse_twin(ledger, name)
        draft = request.applied_to(draft)
        row: Row = {"name": name, "game": game.name, "crafter": crafter or "", "format": formats.VERSION}
        taken = self._from_bags(row, draft, Counter(), Counter()) if request.from_bags else Counter()
        play, setup = play_of(game), _setup(draft, taken)
        sitting = Sitting(play, setup, names_its_file(play.start)(setup), self._file.rng)
        sitting.standing()  # A forecast that fails, or is stopped, must do so before anything is written.
        row |= draft_columns(draft, taken) | {"dice_key": dice_key(name, game.name, play.goal(setup))}
        notes = [*draft.account, *([_NOTHING_IN_THE_BAGS] if request.from_bags and not taken else [])]
        with self._file.acting(request.token) as ledger:
            refuse_twin(ledger, name)
            row["id"] = ledger.next_id("projects")
            outcome = _Outcome(
                "project", f"Started the project {name}", notes=notes, spent=taken, columns=row
            )
            done, bags = _write(ledger, row, sitting, outcome, crafter)
            sitting.saved = saved_rolls(ledger, row)
        return self._played(row, sitting, done, bags)

    @takes(EditProject)
    def edit(self, request: EditProject) -> Played:
        """Play on under a changed file. Progress and history stay; the schedule is made afresh."""

        def change(row: Row, sitting: Sitting) -> _Outcome:
            if not sitting.offered():
                raise Refused("this project is over; start another")
            old = self.draft(row["name"])
            written = old.of(request.project).with_catalogue(request.catalogue, request.columns)
            new = as_of_format(written, row["format"])
            notes = [*new.account] if new is written else [_STILL_CRAFTS]
            new = new.edited_from(old)
            taken = had = _taken(row)
            if request.from_bags:
                taken = self._from_bags(row, new, had, sitting.tally().gathered)
                notes += [_NOTHING_IN_THE_BAGS] if taken == had else []
            details = changes_in_words(old.in_full(), new.in_full())
            details += ["It has a new catalogue."] if new.catalogue != old.catalogue else []
            if not details and taken == had:
                return _Outcome(notes=["Nothing has changed.", *notes])
            events = sitting.edit(_setup(new, taken))
            return _Outcome(
                "edit",
                f"Edited the project {row['name']}",
                [*details, *(event.text for event in events)],
                notes,
                events,
                spent=taken - had,
                columns=draft_columns(new, taken),
            )

        return self._sit(request, change)

    @takes(TakeTurn)
    def play(self, request: TakeTurn) -> Played:
        """Take the advised turn, or the one that is named, with the table's dice or a fresh roll."""

        def one_turn(row: Row, sitting: Sitting) -> _Outcome:
            turn = sitting.choose(request.turn, with_dice=request.dice is not None)
            if request.from_bags and not turn.component:
                raise BadInput(f'"{turn.name}" uses up no component', "from_bags")
            sitting.take(turn, request.dice, request.terms)
            text, *details = taken_lines(sitting.taken[0], self._file.rolled)
            spent = {turn.component: 1} if request.from_bags and turn.component else {}
            return _Outcome("turn", f"{row['name']}: {text}", details, spent=spent)

        return self._sit(request, one_turn)

    @takes(Downtime)
    def downtime(self, request: Downtime) -> Played:
        """Roll the advised turns, as one action. It stops at whatever the table must settle."""

        def all_turns(row: Row, sitting: Sitting) -> _Outcome:
            sitting.choose(None, with_dice=False)
            stopped = sitting.spend(request.length, request.supplied)
            notes = [stopped] if stopped else []
            if not sitting.taken and sitting.clock == row["clock"]:
                return _Outcome(notes=notes)
            length = time_in_words(sitting.clock - row["clock"], sitting.standing().unit)
            rolls = counted(sitting.rolls - row["rolls"], "roll")
            details = [line for each in sitting.taken for line in taken_lines(each, self._file.rolled)]
            return _Outcome(
                "downtime", f"{row['name']}: a downtime of {length}, with {rolls}", details, notes
            )

        return self._sit(request, all_turns)

    @takes(DropProject)
    def drop(self, request: DropProject) -> Done:
        """Give a project up, or clear away one that is over. What it still holds goes into a bag."""
        with self._file.acting(request.token) as ledger:
            row, bags = _as_seen(ledger, request.name, request), list[str]()
            if not row["over"]:
                gathered, used_up = self._sitting(ledger, row).tally()
                bags = _bags(ledger, row).put(_taken(row) + gathered - used_up)
            ledger.delete("progress", row["id"])
            ledger.delete("projects", row["id"])
            text, crafter = _signed(ledger, request, f"Dropped the project {row['name']}")
            return ledger.record("project", text, crafter=crafter, details=bags)

    @takes(ClearDice)
    def clear(self, request: ClearDice) -> Done:
        """For the GM: strike out the dice that undo left saved, on the record."""
        with self._file.acting(request.token) as ledger:
            row = _as_seen(ledger, request.name, request)
            if not (saved := saved_rolls(ledger, row)):
                raise Refused(f"no dice are saved for {row['name']}")
            for place in saved:
                ledger.delete("saved_rolls", dice_key_of(row), place)
            text = f"The GM cleared {counted(len(saved), 'saved roll')} of {row['name']}"
            dice = [each.faces for each in saved.values()]
            details = [dice_text(each) for each in dice]
            return ledger.record("clear", text, dice=dice, details=details, gm_only=True)

    def _from_bags(self, row: Row, draft: Draft, had: Counter[str], gathered: Counter[str]) -> Counter[str]:
        """All that the project will have had from the bags, once it takes what it can put to use."""
        needs = names_its_file(play_of(draft.game).needs)
        with self._file.reading() as ledger:
            bags = _bags(ledger, row)
            available = had + Counter({name: bags.free(name) for name in needs(draft.setup())})
        return had | (available & (Counter(needs(_setup(draft, available))) - gathered))

    def _sitting(self, ledger: Ledger, row: Row) -> Sitting:
        draft = stored_draft(ledger, row)
        play, setup = play_of(draft.game), _setup(draft, _taken(row))
        state = validated(play.state, json.loads(row["state"]), draft.place)
        counts = row["turns"], row["rolls"], row["clock"]
        return Sitting(play, setup, state, self._file.rng, *counts, saved_rolls(ledger, row))

    def _sit(
        self, request: EditProject | TakeTurn | Downtime, work: Callable[[Row, Sitting], _Outcome]
    ) -> Played:
        while True:
            with self._file.reading(request.token) as ledger:
                row = _as_seen(ledger, request.name, request)
                sitting = self._sitting(ledger, row)
            outcome = work(row, sitting)
            if not outcome.action:
                return self._played(row, sitting, Done(entry=None, notes=tuple(outcome.notes)))
            sitting.standing()  # As in `start`.
            with self._file.acting(request.token) as ledger:
                if project_row(ledger, row["id"]) != row or saved_rolls(ledger, row) != sitting.saved:
                    continue  # Another action got in first.
                row |= outcome.columns
                outcome.text, crafter = _signed(ledger, request, outcome.text)
                done, bags = _write(ledger, row, sitting, outcome, crafter)
            return self._played(row, sitting, done, bags)

    def _played(self, row: Row, sitting: Sitting, done: Done, bags: Sequence[str] = ()) -> Played:
        played = tuple(
            each.model_copy(update={"events": tuple(e for e in each.events if self._file.gm or not e.secret)})
            for each in sitting.taken
        )
        return Played(**dict(done), played=played, bags=tuple(bags), project=self._status(row, sitting))

    def _status(self, row: Row, sitting: Sitting) -> Status:
        secrets: Sequence[str] = ()
        if self._file.gm:
            with self._file.reading() as ledger:
                where = "WHERE project = ? AND secrets != '[]' AND undone_by IS NULL ORDER BY id"
                secrets = [each for entry in ledger.entries(where, row["id"]) for each in entry.secrets]
        saved = sitting.saved.get(sitting.rolls)
        return Status(
            **dict(sitting.standing()),
            name=row["name"],
            game=row["game"],
            crafter=row["crafter"] or None,
            turns=sitting.turns,
            next=sitting.offered(),
            saved=saved.faces if saved else None,
            taken=_taken(row),
            secrets=tuple(secrets),
            house_rules=sitting.setup.house_rules.changed(),
        )


def _as_seen(ledger: Ledger, name: str | None, request: OnProject) -> Row:
    row = project_named(ledger, name)
    with Since(ledger, request.seen) as since:
        since.rely_on(f"the project {row['name']}", "projects", row["id"])
        # Turns that were taken meanwhile are no hindrance to an edit.
        if not isinstance(request, EditProject):
            since.rely_on(f"the project {row['name']}", "progress", row["id"])
            since.rely_on("the list of house rules", "settings", "house_rules")
        if isinstance(request, ClearDice):
            rolled_for = {project for project, _ in since.rows_then("saved_rolls")}
            if dice_key_of(row) in rolled_for:
                raise OutOfDate("the saved dice are no longer those that were shown")
    return row


def _write(
    ledger: Ledger, row: Row, sitting: Sitting, outcome: _Outcome, crafter: str | None
) -> tuple[Done, list[str]]:
    """Store an action, and return it with what it did to the bags."""
    over = not sitting.offered()
    events = [*outcome.events, *(event for each in sitting.taken for event in each.events)]
    ledger.put("projects", (ledger.row("projects", row["id"]) or {}) | outcome.columns)
    ledger.put("progress", progress_row(row, sitting, over))
    note_throws(ledger, row, sitting.thrown)
    lines: list[str] = []
    if over or outcome.spent or any(event.made for event in events):
        bags = _bags(ledger, row)
        lines += bags.take(outcome.spent)
        if over and (taken := _taken(row)):
            lines += bags.put(taken - sitting.tally().used_up, "Back into")
        lines += bags.receive(events)
    done = ledger.record(
        outcome.action,
        outcome.text,
        crafter=crafter,
        details=[*outcome.details, *lines],
        notes=outcome.notes,
        dice=[each.roll.faces for each in sitting.taken if each.roll and each.roll.faces],
        project=row["id"],
        secrets=[event.text for event in events if event.secret],
    )
    return done, lines
