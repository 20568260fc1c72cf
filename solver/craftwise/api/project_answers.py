"""What the tracker answers."""

from craftwise.campaign.answers import Done
from craftwise.campaign.project_rows import Listed
from craftwise.campaign.sitting import Taken
from craftwise.model import Frozen
from craftwise.play import Standing, Turn


class ProjectList(Frozen):
    projects: tuple[Listed, ...]


class Status(Standing):
    name: str
    game: str
    crafter: str | None
    """Whose bag gets what is made; None for the party's."""
    turns: int
    """How many have been played."""
    next: tuple[Turn, ...]
    """The advised turn first."""
    saved: tuple[int, ...] | None
    """The dice that the next roll takes, if Craftwise rolled them and that was undone."""
    taken: dict[str, int]
    """The components that it has had from the bags, and owns."""
    secrets: tuple[str, ...]
    """Empty unless the GM is looking."""
    house_rules: dict[str, object]


class Played(Done):
    played: tuple[Taken, ...] = ()
    bags: tuple[str, ...] = ()
    """The `changes`, in words."""
    project: Status


class ProjectFile(Frozen):
    toml: str
