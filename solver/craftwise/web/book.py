"""The book: browsed by everyone, and edited by the GM."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from io import BytesIO

from flask import Blueprint, abort, render_template, request, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from craftwise.api import book_reports
from craftwise.api.book import Edited
from craftwise.errors import TurnedDown
from craftwise.report import Block
from craftwise.web.blocks import render_blocks
from craftwise.web.guards import gm_only
from craftwise.web.mistakes import beside, sentence
from craftwise.web.uploads import answers, uploaded
from craftwise.web.visit import campaign, play, see
from craftwise.web.wording import address, chips

MOST_LISTED = 200
MOST_USES = 12
MARKS = ("hide", "reveal", "retire", "restore")

blueprint = Blueprint("book", __name__)


@blueprint.app_template_filter()
def element_chips(values: Mapping[str, int], elements: tuple[str, ...]) -> Markup:
    return chips(tuple(values.get(element, 0) for element in elements), elements)


@blueprint.get("/book")
def show(outlook: Sequence[Block] = ()) -> str:
    search = request.args.get("search", "")
    most = None if "all" in request.args else MOST_LISTED
    book = campaign().book.show(search)
    return render_template("book.html", book=book, search=search, most=most, outlook=outlook)


@blueprint.get("/book/item")
def item(outlook: Sequence[Block] = ()) -> str:
    page = campaign().book.page(request.values["name"])
    most = None if "all" in request.args else MOST_USES
    return render_template("book_item.html", page=page, most=most, outlook=outlook)


@blueprint.get("/book/export.<any(txt, csv, xlsx):kind>")
def export(kind: str) -> ResponseReturnValue:
    data, exported = campaign().book.as_file(kind)
    return send_file(BytesIO(data), as_attachment=True, download_name=exported.file)


def _typed_edit() -> Callable[..., Edited]:
    """The lines of an item's page replace what it showed. Those of the book's page are added."""
    book, form = campaign().book, request.form
    if "name" in form:
        return partial(book.set, form["lines"], instead_of=form["name"], was=form.getlist("was"))
    return partial(book.add, form["lines"], hidden="hidden" in form)


def _outlook() -> Sequence[Block]:
    return book_reports.edited_report(_typed_edit()(preview=True, outlook=True))


@blueprint.post("/book/edit")
@gm_only
def edit() -> ResponseReturnValue:
    form_page = item if "name" in request.form else show
    with beside("lines"):
        if "preview" in request.form:
            return form_page(_outlook())
        play(_typed_edit())
        name = request.form.get("name", "")
        stays = name and campaign().book.has(name)
        return see(address("/book/item", name=name) if stays else "/book")
    return form_page(), 400


@blueprint.post("/book/outlook")
@gm_only
def outlook() -> ResponseReturnValue:
    """For static/book.js, as the GM types."""
    try:
        return {"html": render_blocks(_outlook(), 3)}
    except TurnedDown as error:
        return {"hint": sentence(error)}


@blueprint.route("/book/replace", methods=["GET", "POST"])
@gm_only
def replace() -> ResponseReturnValue:
    """The whole book, from files. It is replaced only as the last preview showed."""
    settings = campaign().settings
    if request.method != "POST":
        return render_template("book_replace.html")
    with beside("book"):
        files = uploaded("book", needed="choose the book's file")
        update = partial(settings.update, files, columns=answers()["columns"])
        if "shown" in request.form:
            play(update, shown=request.form["shown"])
            return see("/book")
        preview = update(preview=True)
        report = book_reports.changed_report(preview)
        return render_template("book_replace.html", preview=report, digest=preview.digest)
    return render_template("book_replace.html"), 400


@blueprint.post("/book/rename")
@gm_only
def rename() -> ResponseReturnValue:
    with beside("new"):
        play(campaign().book.rename, request.form["name"], request.form["new"])
        return see(address("/book/item", name=request.form["new"]))
    return item(), 400


@blueprint.post("/book/mark")
@gm_only
def mark() -> ResponseReturnValue:
    name, how = request.form["name"], request.form["mark"]
    if how not in MARKS:
        abort(400)
    play(getattr(campaign().book, how), name)
    return see(address("/book/item", name=name))
