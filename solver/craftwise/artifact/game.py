"""Exalted artifact creation, as the commands and the page know it."""

from craftwise.artifact.answer import ArtifactPlan
from craftwise.artifact.project import Project
from craftwise.artifact.report import report
from craftwise.artifact.rules import ArtifactSetup
from craftwise.artifact.tables import ArtifactRules, Tables
from craftwise.game import EXALTED_DICE, Game


def _plan(setup: ArtifactSetup, time_limit: float | None = None) -> ArtifactPlan:
    """Imported here, so that drawing a tree does not load the scheduler."""
    from craftwise.artifact.plan import plan

    return plan(setup, time_limit)


GAME = Game(
    name="artifact",
    title="Exalted artifacts",
    project=Project,
    tables=Tables,
    house_rules=ArtifactRules,
    plan=_plan,
    report=report,
    base_rules=(
        EXALTED_DICE,
        "A period adds the successes over the Craft Difficulty. Automatic successes prevent a botch.",
        "Solars are attuned to orichalcum, Lunars to moonsilver, Sidereals to starmetal, the Dragon-Blooded "
        "to jade and Abyssals to soulsteel.",
        "A month is 28 days, a season 84 and a year 420.",
    ),
)
