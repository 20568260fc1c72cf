"""How every dice game's commands find their project, tables and house rules."""

from pathlib import Path
from typing import Any

from craftwise.campaign import located
from craftwise.files.projects import project_source, read_tables, read_toml, setup_of
from craftwise.files.text import Source
from craftwise.game import A, Game, H, P, Setup, T
from craftwise.house_rules import HouseRules, read_settings


def campaign_house_rules(kind: type[HouseRules], campaign: Path | None) -> dict[str, object]:
    """Those of the campaign's house rules that `kind` has; none if there is no campaign."""
    if not (path := located(campaign)):
        return {}
    from craftwise.campaign.ledger import CampaignFile
    from craftwise.campaign.rules import house_rules_for

    with CampaignFile(path).reading() as ledger:
        return house_rules_for(ledger, kind)


def _tables(game: Game[P, T, H, A], file: Path | None, campaign: Path | None) -> T:
    """The bundled tables, under the campaign's changes, under the file's."""
    overrides: list[tuple[str, dict[str, Any]]] = []
    if path := located(campaign):
        from craftwise.campaign.ledger import CampaignFile
        from craftwise.campaign.rules import table_changes

        with CampaignFile(path).reading() as ledger:
            overrides.append((str(path), table_changes(ledger, game.name)))
    if file:
        overrides.append((str(file), read_toml(Source.at(file))))
    return read_tables(game, overrides)


def open_rules(
    game: Game[P, T, H, A], tables: Path | None, house_rule: list[str] | None, campaign: Path | None
) -> tuple[T, H]:
    """For a command that takes no project."""
    settings = campaign_house_rules(game.house_rules, campaign) | read_settings(house_rule or ())
    return _tables(game, tables, campaign), game.house_rules().under(settings)


def open_setup(
    game: Game[P, T, H, A],
    file: str,
    tables: Path | None,
    house_rule: list[str] | None,
    campaign: Path | None,
) -> Setup[P, T, H]:
    source = project_source(game.name, file)
    return setup_of(
        game,
        read_toml(source),
        source.name,
        tables=_tables(game, tables, campaign),
        table_rules=campaign_house_rules(game.house_rules, campaign),
        house_rules=read_settings(house_rule or ()),
    )
