"""The table's dice, as they are tapped in, and the rituals that go with them. dice.html draws both."""

from flask import Blueprint, request

from craftwise.errors import BadInput
from craftwise.web.visit import whole

blueprint = Blueprint("dice", __name__)


def tapped(name: str, count: int) -> list[int] | None:
    """None if Craftwise is to roll. Once any die is tapped it never does, whichever button was pressed."""
    faces = [request.form.get(f"{name}-{place + 1}") for place in range(count)]
    if not any(faces) and "tapped" not in request.form:
        return None
    if not all(faces):
        raise BadInput("tap a face for each die")
    return [whole(face or "", 1, 6) for face in faces]


@blueprint.app_template_global()
def rituals() -> dict[str, str]:
    """Those that are ticked, for an address that carries them on."""
    return {name: "on" for name in ("incense", "full_moon") if name in request.values}
