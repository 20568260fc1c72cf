"""The one resolver for the dice games: from a project's TOML, a sample or a form's data to a setup.

Tables are the bundled ones, under the campaign's changes, under a `tables` file. House rules are the
campaign's, under the project's own, under those that are given with the question.
"""

from __future__ import annotations

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import InstanceOf

from craftwise import names
from craftwise.errors import BadInput, about
from craftwise.files.text import Source
from craftwise.game import A, Game, H, P, Setup, T
from craftwise.model import field_key, validated

AnySetup = Setup[Any, Any, Any]
Data = Mapping[str, Any]
GivenProject = str | InstanceOf[PathLike] | InstanceOf[Source] | Data  # type: ignore[type-arg]
"""A path or a sample's name, an upload, or the data that such a file holds."""


def read_toml(source: Source) -> dict[str, Any]:
    """Text pasted from chat has non-breaking spaces, which TOML forbids and nobody can see."""
    lines = re.split(r"\r\n?|\n", source.text().replace("\N{NO-BREAK SPACE}", " "))
    try:
        return tomllib.loads("\n".join(lines))
    except (ValueError, RecursionError) as error:
        at = re.search(r"at line (\d+), column \d+\)$", str(error))
        line = f": {lines[int(at[1]) - 1].strip()[:80]}" if at else ""
        raise BadInput(f"this is not valid TOML: {error}{line}", place=source.name) from None


def samples(game: str) -> list[str]:
    """The names of the game's bundled projects."""
    found = (file.name for file in files("craftwise.recipes").joinpath(game).iterdir())
    return sorted(
        name.removesuffix(".toml") for name in found if name.endswith(".toml") and name != "tables.toml"
    )


def is_a_name(typed: str | PathLike[str]) -> bool:
    """Whether it stands for something built in: it has no suffix, and there is no such file."""
    return not Path(typed).suffix and not os.path.isfile(typed)  # noqa: PTH113 (no error for a long name)


def sample_name(typed: str) -> str:
    return names.key(typed).replace(" ", "-")


def sample_source(game: str, name: str) -> Source:
    sample = names.choose("file or sample", sample_name(name), samples(game))
    return Source.bundled("recipes", f"{game}/{sample}.toml")


def project_source(game: str, path: str | PathLike[str]) -> Source:
    """The file at `path`, or the sample of that name."""
    return sample_source(game, str(path)) if is_a_name(path) else Source.at(path)


def _overlaid(base: Data, changes: Data) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table, with keys matched in any case."""
    merged = dict(base)
    spelling = {field_key(key): key for key in base}
    for typed, value in changes.items():
        key = spelling.get(field_key(typed), typed)
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = _overlaid(merged[key], value) if both_tables else value
    return merged


@dataclass(frozen=True)
class Draft:
    """All that a setup is made from, as plain data that a campaign can keep."""

    game: Game[Any, Any, Any, Any]
    data: Data = field(default_factory=dict)
    place: str | None = None
    table_changes: Data = field(default_factory=dict)
    tables_place: str | None = None
    """Where the last of those changes came from."""
    campaign_rules: Mapping[str, object] = field(default_factory=dict)
    house_rules: Mapping[str, object] = field(default_factory=dict)
    catalogue: Mapping[str, Data] = field(default_factory=dict)
    sheets: tuple[str, ...] = ()
    account: tuple[str, ...] = ()
    """What was read from the catalogue's sheets, and what was passed over."""

    def of(self, project: GivenProject) -> Draft:
        if isinstance(project, Mapping):
            return replace(self, data=project, place=None)
        source = project if isinstance(project, Source) else project_source(self.game.name, project)
        return replace(self, data=read_toml(source), place=source.name)

    def under(self, tables: Source | None, house_rules: Mapping[str, object]) -> Draft:
        draft = replace(self, house_rules={**self.house_rules, **house_rules})
        if not tables:
            return draft
        changes = _overlaid(self.table_changes, read_toml(tables))
        return replace(draft, table_changes=changes, tables_place=tables.name)

    def with_catalogue(self, sheets: Sequence[Source], columns: Sequence[str]) -> Draft:
        """With no `sheets`, it keeps the catalogue that it has."""
        if not sheets:
            return self
        from craftwise.files.account import Account
        from craftwise.files.catalogue import read_catalogue

        account = Account()
        with about("catalogue"):
            if self.game.name != "overseer":
                raise BadInput("only an Overseer project takes a catalogue")
            items = read_catalogue(sheets, columns, account)
        rows = {name: item.model_dump(mode="json", exclude_unset=True) for name, item in items.items()}
        return replace(self, catalogue=rows, sheets=tuple(e.name for e in sheets), account=account.in_words())

    @cached_property
    def tables(self) -> Any:
        bundled = read_toml(Source.bundled("recipes", f"{self.game.name}/tables.toml"))
        return validated(self.game.tables, _overlaid(bundled, self.table_changes), self.tables_place)

    @property
    def rules(self) -> Any:
        """The house rules, but for any that the project sets itself."""
        return self._rules_with({})

    def _rules_with(self, own: Data) -> Any:
        with about("house_rules"):
            return self.game.house_rules().under({**self.campaign_rules, **own, **self.house_rules})

    @cached_property
    def _checked(self) -> tuple[Any, Data]:
        """The project, and apart from it the rules that its `[house_rules]` set."""
        project, fields = dict(self.data), self.game.project.model_fields
        typed = next((key for key in project if field_key(key) == "house_rules"), "house_rules")
        place = f"{self.place or 'project'}, house_rules"
        own = validated(self.game.house_rules, project.pop(typed, {}), place)
        known = [*fields, "house_rules"]
        for key in project:
            if field_key(key) not in fields and names.nearest(key, known) == "house_rules":
                raise BadInput(names.unknown("key", key, known), place=self.place)
        checked = validated(self.game.project, project, self.place)
        return checked, own.model_dump(mode="json", exclude_unset=True)

    def _with_listed_items(self, project: Any) -> Any:
        """What the project says of an item goes over the catalogue's row."""
        if not self.catalogue:
            return project
        from craftwise.overseer.project import Item

        items = {names.key(name): (name, item) for name, item in project.items.items()}
        for listed_as, row in self.catalogue.items():
            name, own = items.get(names.key(listed_as), (listed_as, Item()))
            items[names.key(name)] = name, validated(Item, {**row, **own.model_dump(exclude_unset=True)})
        return project.model_copy(update={"items": dict(items.values())})

    def setup(self) -> AnySetup:
        tables = self.tables
        project, own_rules = self._checked
        place = " with ".join(filter(None, [self.place, *self.sheets])) or None
        return Setup(self._with_listed_items(project), tables, self._rules_with(own_rules), place)

    def tidied(self) -> dict[str, Any]:
        """The project's data, checked, with its keys and choices as the models spell them."""
        project, own_rules = self._checked
        data = project.model_dump(mode="json", exclude_unset=True, exclude_none=True)
        return {**data, "house_rules": dict(own_rules)}

    def in_full(self) -> dict[str, Any]:
        """As `tidied`, with the defaults and the catalogue's rows, so that it compares by meaning."""
        project, own_rules = self._checked
        return {**self._with_listed_items(project).model_dump(mode="json"), "house_rules": own_rules}

    def edited_from(self, old: Draft) -> Draft:
        """A house rule that an edit changes in the file goes over one that was given to `start`."""
        (_, now), (_, before) = self._checked, old._checked
        kept = {rule: given for rule, given in self.house_rules.items() if now.get(rule) == before.get(rule)}
        return replace(self, house_rules=kept)

    def toml(self) -> str:
        import tomli_w

        data = self.tidied()
        return tomli_w.dumps({key: value for key, value in data.items() if value or key != "house_rules"})


def read_project(
    game: Game[P, T, H, A],
    path: str | PathLike[str],
    *,
    tables: str | PathLike[str] | None = None,
    house_rules: Mapping[str, object] | None = None,
) -> Setup[P, T, H]:
    """A project file, or a sample by name, by itself. `craftwise.read_project` also takes a campaign."""
    return Draft(game).of(path).under(Source.at(tables) if tables else None, house_rules or {}).setup()
