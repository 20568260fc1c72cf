"""What a dice game's project is opened with. `files/projects.py` resolves that to a setup."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import Any

from craftwise.api.requests import File, Files, Request, Settings, Words
from craftwise.campaign.games import GAMES as GAMES
from craftwise.campaign.games import AnyGame
from craftwise.campaign.games import game_named as game_named
from craftwise.errors import BadInput, about
from craftwise.files.projects import AnySetup, GivenProject, is_a_name, sample_name
from craftwise.files.projects import Draft as Draft
from craftwise.files.projects import samples as samples
from craftwise.files.text import visible as visible
from craftwise.model import field_key
from craftwise.report import listed


class Under(Request):
    """What a project is planned or played under, besides the campaign."""

    tables: File | None = None
    house_rules: Settings = {}  # noqa: RUF012 (pydantic copies it)
    columns: Words = ()
    """Answers to a doubt about a catalogue's sheet, such as "owned=Left"."""
    catalogue: Files = ()
    """Overseer: sheets of more items."""

    def applied_to(self, draft: Draft) -> Draft:
        return draft.under(self.tables, self.house_rules).with_catalogue(self.catalogue, self.columns)


def open_draft(
    game: str | AnyGame,
    project: GivenProject | None = None,
    *,
    campaign: str | PathLike[str] | None = None,
    **fields: Any,
) -> Draft:
    """It takes the fields of `Under`. With no `project`, it still has the tables and the house rules."""
    with about("game"):
        draft = Draft(game_named(game) if isinstance(game, str) else game)
    under = Under.of(**fields)
    if campaign:
        from craftwise.campaign.ledger import CampaignFile
        from craftwise.campaign.rules import campaign_draft

        with CampaignFile(Path(campaign)).reading() as ledger:
            draft = campaign_draft(ledger, draft.game)
    return under.applied_to(draft if project is None else draft.of(project))


def read_project(game: str | AnyGame, project: GivenProject, **options: Any) -> AnySetup:
    """A project's file or a sample, ready for its game's `plan`. With no `campaign`, none applies."""
    return open_draft(game, project, **options).setup()


def game_of(project: GivenProject) -> str:
    """The one game that has a sample of this name or, for a file, most of its keys."""
    if isinstance(project, str | PathLike) and is_a_name(project):
        fits = {game: int(sample_name(str(project)) in samples(game)) for game in GAMES}
    else:
        keys = set(map(field_key, Draft(game_named(GAMES[0])).of(project).data))
        fits = {game: len(keys & game_named(game).project.model_fields.keys()) for game in GAMES}
    best = [game for game in GAMES if fits[game] == max(fits.values())]
    if len(best) > 1:
        raise BadInput(f"give the game ({listed(GAMES, 'or')}), and then its file or sample", "game")
    return best[0]
