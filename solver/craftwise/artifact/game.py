"""Exalted artifact creation, as the commands and the page know it."""

from craftwise.artifact.answer import ArtifactPlan
from craftwise.artifact.project import Project
from craftwise.artifact.report import report
from craftwise.artifact.rules import ArtifactSetup
from craftwise.artifact.tables import ArtifactRules, Tables
from craftwise.game import Game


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
)
