"""The dice games' TOML: projects, the bundled samples, and tables that a GM may override."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Any

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.text import Source
from craftwise.game import A, Game, H, P, Setup, T
from craftwise.model import field_key, validated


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


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it, table by table, with keys matched in any case."""
    merged = dict(base)
    spelling = {field_key(key): key for key in base}
    for typed, value in changes.items():
        key = spelling.get(field_key(typed), typed)
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlaid(merged[key], value) if both_tables else value
    return merged


def read_tables(game: Game[P, T, H, A], overrides: Sequence[tuple[str, Mapping[str, Any]]] = ()) -> T:
    """The bundled tables under each override in turn; an override is its place and its data."""
    bundled = Source.bundled("recipes", f"{game.name}/tables.toml")
    data = read_toml(bundled)
    for _, changes in overrides:
        data = overlaid(data, changes)
    return validated(game.tables, data, overrides[-1][0] if overrides else bundled.name)


def setup_of(
    game: Game[P, T, H, A],
    data: Mapping[str, Any],
    place: str | None = None,
    *,
    tables: T | None = None,
    table_rules: Mapping[str, object] | None = None,
    house_rules: Mapping[str, object] | None = None,
) -> Setup[P, T, H]:
    """A project's data, checked. Its `[house_rules]` go over `table_rules`, and `house_rules` over both."""
    project = dict(data)
    typed = next((key for key in project if field_key(key) == "house_rules"), "house_rules")
    own = validated(game.house_rules, project.pop(typed, {}), f"{place or 'project'}, house_rules")
    for key in project:
        if field_key(key) not in game.project.model_fields:
            known = [*game.project.model_fields, "house_rules"]
            if names.nearest(key, known) == "house_rules":
                raise BadInput(names.unknown("key", key, known), place=place)
    rules = game.house_rules().under(table_rules or {}).under(own.model_dump(exclude_unset=True))
    checked = validated(game.project, project, place)
    return Setup(checked, tables or read_tables(game), rules.under(house_rules or {}), place)


def read_project(
    game: Game[P, T, H, A],
    path: str | PathLike[str],
    *,
    tables: str | PathLike[str] | None = None,
    house_rules: Mapping[str, object] | None = None,
) -> Setup[P, T, H]:
    """A project file, or a sample by name, by itself. `craftwise.read_project` also takes a campaign."""
    source = project_source(game.name, path)
    overrides = [(str(tables), read_toml(Source.at(tables)))] if tables else []
    return setup_of(
        game, read_toml(source), source.name, tables=read_tables(game, overrides), house_rules=house_rules
    )
