"""What the campaign's actions and lists answer. None of these is stored as it stands."""

from datetime import datetime

from craftwise.errors import Refused
from craftwise.model import Frozen


class Change(Frozen):
    """What an action does to the count of one item in one bag."""

    item: str
    owner: str | None
    soulbound: bool
    before: int
    after: int


class Entry(Frozen):
    """One action in the journal."""

    id: int
    at: datetime
    action: str
    crafter: str | None
    text: str
    details: tuple[str, ...]
    dice: tuple[tuple[int, ...], ...]
    """The faces of each roll that it made or used."""
    changes: tuple[Change, ...]
    undone: bool
    secrets: tuple[str, ...] = ()
    """Empty unless the GM asked."""
    undoable: bool = False
    """Whether there is anything to take back. Dice that Craftwise rolled stay saved."""
    gm_only: bool = False
    """On a shared page, only the GM can undo it."""


class Log(Frozen):
    entries: tuple[Entry, ...]
    """Oldest first."""
    earlier: int
    """How many entries come before these."""
    next_undo: Entry | None
    next_redo: Entry | None = None
    """The undo that `redo` would take back."""


class Done(Frozen):
    entry: Entry | None
    """None if there was nothing to change."""
    changes: tuple[Change, ...] = ()
    notes: tuple[str, ...] = ()


class AlreadyDone(Refused):
    """An action came again with a token that has been used. `entry` is what it did the first time."""

    def __init__(self, entry: Entry) -> None:
        super().__init__(f"this has been done already: {entry.text}")
        self.entry = entry


class OutOfDate(Refused):
    """The campaign no longer allows what the player was shown."""
