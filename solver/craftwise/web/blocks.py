"""Report blocks as HTML."""

from collections.abc import Iterable
from functools import cache

from flask import Blueprint
from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from craftwise.report import Block, number
from craftwise.trees.drawing import branches
from craftwise.web import charts

MAX_ROWS_UNFOLDED = 40
"""A longer table or list shows its start, and the rest is one tap away."""

blueprint = Blueprint("blocks", __name__)


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("craftwise.web"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(charts=charts, branches=branches, number=number, most=MAX_ROWS_UNFOLDED)
    return environment.get_template("blocks.html")


@blueprint.app_template_global()
def render_blocks(blocks: Iterable[Block], level: int = 2) -> Markup:
    """Safe to put in a page. Each heading is of that `level`."""
    return Markup(_template().render(blocks=[(type(each).__name__, each) for each in blocks], level=level))
