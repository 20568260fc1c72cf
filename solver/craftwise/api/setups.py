"""The one resolver for the dice games: from a file, a sample or a form to a setup.

Tables are the bundled ones, under the campaign's changes, under the `tables` file. House rules are the
campaign's, under the project's own, under `house_rules`.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from craftwise import names
from craftwise.api.requests import File, Files, Request, Settings, Words
from craftwise.campaign.games import GAMES as GAMES
from craftwise.campaign.games import AnyGame as AnyGame
from craftwise.campaign.games import game_named as game_named
from craftwise.errors import BadInput, about
from craftwise.files.projects import is_a_name, project_source, read_tables, read_toml, sample_name, setup_of
from craftwise.files.projects import samples as samples
from craftwise.files.text import Source
from craftwise.files.text import visible as visible
from craftwise.game import Setup
from craftwise.model import field_key, validated
from craftwise.report import listed

if TYPE_CHECKING:
    from craftwise.campaign.ledger import Ledger, Row

AnySetup = Setup[Any, Any, Any]
Data = Mapping[str, Any]
GivenFile = str | PathLike[str] | Source
GivenProject = GivenFile | Data
"""A path or a sample's name, an upload, or the data that such a file holds."""


class Under(Request):
    """What a project is planned or played under, besides the campaign."""

    tables: File | None = None
    house_rules: Settings = {}  # noqa: RUF012 (pydantic copies it)
    catalogue: Files = ()
    """Overseer: sheets of more items."""
    columns: Words = ()
    """Answers to a doubt about one of those sheets, such as "owned=Left"."""


class Options(TypedDict, total=False):
    """The fields of `Under`, as they may be given, and the campaign."""

    tables: GivenFile | None
    house_rules: Mapping[str, object] | Iterable[str] | None
    catalogue: GivenFile | Iterable[GivenFile] | None
    columns: Iterable[str] | None
    campaign: str | PathLike[str] | None


@dataclass(frozen=True)
class Draft:
    """All that a setup is made from, as plain data that a campaign can keep."""

    game: AnyGame
    data: Data = field(default_factory=dict)
    place: str | None = None
    table_changes: tuple[tuple[str, Data], ...] = ()
    """Each with the place that it came from."""
    campaign_rules: Mapping[str, object] = field(default_factory=dict)
    house_rules: Mapping[str, object] = field(default_factory=dict)
    catalogue: Mapping[str, Data] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    account: tuple[str, ...] = ()
    """What was read from the catalogue's sheets, and what was passed over."""

    @classmethod
    def in_campaign(cls, game: AnyGame, ledger: Ledger) -> Draft:
        from craftwise.campaign import rules

        changes = ("the campaign's tables", rules.table_changes(ledger, game.name))
        settings = rules.house_rules_for(ledger, game.house_rules)
        return cls(game, table_changes=(changes,), campaign_rules=settings)

    @classmethod
    def stored(cls, row: Row, ledger: Ledger) -> Draft:
        """A tracked project keeps the tables that it began under, and follows the campaign's house rules."""
        place = f"project {row['name']}"
        return replace(
            cls.in_campaign(game_named(row["game"]), ledger),
            data=json.loads(row["file"]),
            place=place,
            table_changes=((place, json.loads(row["tables"])),),
            house_rules=json.loads(row["house_rules"]),
            catalogue=json.loads(row["catalogue"]),
        ).as_of_format(row["format"])

    def as_of_format(self, version: int) -> Draft:
        """Up to format 2, an artifact project that did not say otherwise crafted its unnamed components."""
        if version > 2 or self.game.name != "artifact" or "unnamed" in map(field_key, self.data):
            return self
        return replace(self, data={**self.data, "unnamed": "craft"})

    def of(self, project: GivenProject) -> Draft:
        if isinstance(project, Mapping):
            return replace(self, data=project, place=None)
        source = project if isinstance(project, Source) else project_source(self.game.name, project)
        return replace(self, data=read_toml(source), place=source.name)

    def under(self, under: Under) -> Draft:
        changes = [(under.tables.name, read_toml(under.tables))] if under.tables else []
        draft = replace(
            self,
            table_changes=(*self.table_changes, *changes),
            house_rules={**self.house_rules, **under.house_rules},
        )
        if not under.catalogue:
            return draft
        from craftwise.files.account import Account
        from craftwise.files.catalogue import read_catalogue

        account = Account()
        with about("catalogue"):
            if self.game.name != "overseer":
                raise BadInput("only an Overseer project takes a catalogue")
            items = read_catalogue(under.catalogue, under.columns, account)
        return replace(
            draft,
            account=account.in_words(),
            sheets=tuple(sheet.name for sheet in under.catalogue),
            catalogue={
                name: item.model_dump(mode="json", exclude_unset=True) for name, item in items.items()
            },
        )

    @cached_property
    def tables(self) -> Any:
        return read_tables(self.game, self.table_changes)

    @property
    def rules(self) -> Any:
        """The house rules, but for any that the project sets itself."""
        return self.game.house_rules().under({**self.campaign_rules, **self.house_rules})

    def _without_catalogue(self) -> AnySetup:
        return setup_of(
            self.game,
            self.data,
            self.place,
            tables=self.tables,
            table_rules=self.campaign_rules,
            house_rules=self.house_rules,
        )

    def setup(self) -> AnySetup:
        """What the project says of an item goes over the catalogue's row."""
        setup = self._without_catalogue()
        if not self.catalogue:
            return setup
        from craftwise.overseer.project import Item

        items = {names.key(name): (name, item) for name, item in setup.project.items.items()}
        for listed_as, row in self.catalogue.items():
            name, own = items.get(names.key(listed_as), (listed_as, Item()))
            items[names.key(name)] = name, validated(Item, {**row, **own.model_dump(exclude_unset=True)})
        project = setup.project.model_copy(update={"items": dict(items.values())})
        return replace(
            setup, project=project, place=" with ".join(filter(None, [self.place, *self.sheets])) or None
        )

    def tidied(self) -> dict[str, Any]:
        """The project's data, checked, with its keys and choices as the models spell them."""
        project: dict[str, Any] = self._without_catalogue().project.model_dump(
            mode="json", exclude_unset=True, exclude_none=True
        )
        return project | {"house_rules": self._own_rules()}

    def _own_rules(self) -> dict[str, Any]:
        own: object = next((table for key, table in self.data.items() if field_key(key) == "house_rules"), {})
        return dict(validated(self.game.house_rules, own).model_dump(mode="json", exclude_unset=True))

    def in_full(self) -> dict[str, Any]:
        """As `tidied`, with the defaults and the catalogue's rows, so that it compares by meaning."""
        project: dict[str, Any] = self.setup().project.model_dump(mode="json")
        return project | {"house_rules": self._own_rules()}

    def edited_from(self, old: Draft) -> Draft:
        """A house rule that an edit changes in the file goes over one that was given to `start`."""
        self.setup()  # A fault in the file's rules is told with the file's name.
        changed = {rule for rule, _ in self._own_rules().items() ^ old._own_rules().items()}
        return replace(self, house_rules={k: v for k, v in self.house_rules.items() if k not in changed})

    def toml(self) -> str:
        import tomli_w

        data = self.tidied()
        return tomli_w.dumps({key: value for key, value in data.items() if value or key != "house_rules"})


def open_draft(game: str | AnyGame, project: GivenProject | None = None, **options: Unpack[Options]) -> Draft:
    """With no `project`, it still has the tables and the house rules. With no `campaign`, none applies."""
    with about("game"):
        chosen = game_named(game) if isinstance(game, str) else game
    path, draft = options.pop("campaign", None), Draft(chosen)
    under = Under.of(**options)
    if path:
        from craftwise.campaign.ledger import CampaignFile

        with CampaignFile(Path(path)).reading() as ledger:
            draft = Draft.in_campaign(chosen, ledger)
    return (draft if project is None else draft.of(project)).under(under)


def read_project(game: str | AnyGame, project: GivenProject, **options: Unpack[Options]) -> AnySetup:
    """A project's file, or a sample by name, ready for its game's `plan`."""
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
        with about("game"):
            raise BadInput(f"give the game ({listed(GAMES, 'or')}), and then its file or sample")
    return best[0]
