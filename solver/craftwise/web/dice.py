"""The table's dice, as they are tapped in, and the rituals that go with them. dice.html draws both."""

from flask import Blueprint, request

from craftwise.errors import BadInput
from craftwise.web.figures import whole

blueprint = Blueprint("dice", __name__)


def any_tapped(name: str) -> bool:
    """A die that has since been put away counts, as the button still says "Use these dice"."""
    return any(field.startswith(f"{name}-") for field in request.form)


def tapped(name: str, count: int) -> list[int] | None:
    """None if Craftwise is to roll. Once any die is tapped it never does, whichever button was pressed."""
    if not any_tapped(name) and "tapped" not in request.form:
        return None
    faces = [request.form.get(f"{name}-{place + 1}") for place in range(count)]
    if not all(faces):
        raise BadInput("tap a face for each die")
    return [whole(face or "", 1, 6) for face in faces]


@blueprint.app_template_global()
def rituals() -> dict[str, str]:
    """Those that are ticked, for an address that carries them on."""
    return {name: "on" for name in ("incense", "full_moon") if name in request.values}
