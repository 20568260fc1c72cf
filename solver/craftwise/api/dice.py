"""The roller by itself. These commands are mostly start-up time, so this imports next to nothing."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from craftwise.campaign import located
from craftwise.dice.faces import read_faces
from craftwise.dice.rules import DiceRules
from craftwise.dice.throws import Throw as Throw
from craftwise.dice.throws import Thrown, throw_dice
from craftwise.dice.throws import report as _roll_report
from craftwise.errors import BadInput, about
from craftwise.house_rules import read_settings
from craftwise.model import validated

if TYPE_CHECKING:
    from craftwise.dice.question import DiceOdds
    from craftwise.report import Block

HouseRules = Mapping[str, object] | Iterable[str] | None
Campaign = str | PathLike[str] | None


def _rules(house_rules: HouseRules, campaign: Campaign) -> DiceRules:
    settings: dict[str, object] = {}
    if path := located(Path(campaign) if campaign else None):
        from craftwise.campaign.ledger import CampaignFile
        from craftwise.campaign.rules import house_rules_for

        with CampaignFile(path).reading() as ledger:
            settings = house_rules_for(ledger, DiceRules)
    with about("house_rules"):
        return DiceRules().under({**settings, **read_settings(house_rules)})


def dice_odds(
    game: str, pool: int, *, house_rules: HouseRules = None, campaign: Campaign = None, **more: Any
) -> DiceOdds:
    """The odds of one roll, and of reaching a `target`. `more` has the command's other options."""
    from craftwise.dice import question

    asked = validated(question.Question, {"game": game, "pool": pool} | more)
    return question.dice_odds(asked, _rules(house_rules, campaign))


def dice_roll(
    game: str,
    pool: int | None = None,
    *,
    faces: str | Sequence[int] | None = None,
    seed: int | None = None,
    house_rules: HouseRules = None,
    campaign: Campaign = None,
    **more: Any,
) -> Thrown:
    """Roll a `pool`, or count the `faces` that the table rolled. `more` has the command's other options."""
    with about("faces"):
        if faces is None and pool is None:
            raise BadInput(
                "there are no dice",
                tip="give --pool to roll them here, or --faces for dice rolled at the table",
            )
        if faces is not None and seed is not None:
            raise BadInput(
                "--seed is for dice rolled here, and --faces for dice rolled at the table; give one"
            )
        typed = read_faces(faces) if isinstance(faces, str) else faces
    throw = validated(Throw, {"game": game, "pool": pool} | more)
    return throw_dice(throw, _rules(house_rules, campaign), faces=typed, seed=seed)


def report(answer: DiceOdds | Thrown) -> list[Block]:
    if isinstance(answer, Thrown):
        return _roll_report(answer)
    from craftwise.dice import question

    return question.report(answer)
