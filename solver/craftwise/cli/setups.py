"""How every dice game's commands find their project, tables and house rules."""

from pathlib import Path

from craftwise.files.projects import read_project, read_tables, read_toml
from craftwise.files.text import Source
from craftwise.game import A, Game, H, P, Setup, T
from craftwise.house_rules import read_settings


def open_rules(
    game: Game[P, T, H, A], tables: Path | None, house_rule: list[str] | None, campaign: Path | None
) -> tuple[T, H]:
    """For a command that takes no project."""
    overrides = [(str(tables), read_toml(Source.at(tables)))] if tables else []
    return read_tables(game, overrides), game.house_rules().under(read_settings(house_rule or ()))


def open_setup(
    game: Game[P, T, H, A],
    file: str,
    tables: Path | None,
    house_rule: list[str] | None,
    campaign: Path | None,
) -> Setup[P, T, H]:
    return read_project(game, file, tables=tables, house_rules=read_settings(house_rule or ()))
