"""One artifact and one artificer, asked about with no file."""

from collections.abc import Mapping
from typing import Any

from craftwise.artifact.project import Artificer
from craftwise.artifact.tables import MAX_RATING, Tables
from craftwise.errors import BadInput

USUAL_DOTS = 5


def project(
    typed: int | str, given: Mapping[str, Any], tables: Tables
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its data, and what had to be assumed. `given` has keys of an artificer and of an artifact."""
    if (rating := {str(dots): dots for dots in tables.ratings}.get(str(typed))) is None:
        raise BadInput(f"an artifact has 1 to {MAX_RATING} dots, not {typed}", "rating")
    dots = max(USUAL_DOTS, tables.ratings[rating].minimum)
    usual = {"kind": "Solar", "intelligence": USUAL_DOTS, "craft": dots, "lore": dots, "occult": dots}
    assumed = {key: value for key, value in (usual | {"workshop": "Master"}).items() if key not in given}
    artificer = {key: value for key, value in given.items() if key in Artificer.model_fields}
    artifact = {key: value for key, value in given.items() if key not in artificer}
    name = f"{rating}-dot artifact"
    crew = [{"name": "Artificer"} | assumed | artificer]
    return {"make": {name: 1}, "crew": crew, "artifacts": {name: {"rating": rating} | artifact}}, assumed
