"""Loot: pasted or uploaded, previewed, taken in, and what it unlocked."""

import base64
import binascii
from typing import Any, cast

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can import can
from craftwise.alchemy.can_report import unlocked_report
from craftwise.api.loot import Imported, Mode
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.party import PARTY
from craftwise.errors import BadInput, Refused
from craftwise.files.alchemy import BlankCounts
from craftwise.files.columns import columns_in_words
from craftwise.files.text import Source
from craftwise.report import Table, counted
from craftwise.web.jobs import slow
from craftwise.web.visit import act, bench, campaign, fingerprint, see, tell, whole
from craftwise.web.wording import formula_address

MOST_UNLOCKED = 12

blueprint = Blueprint("loot", __name__, url_prefix="/loot")


def uploaded(field: str) -> list[Source]:
    return [Source(file.filename, file.read()) for file in request.files.getlist(field) if file.filename]


def blank_count() -> int | None:
    return whole(typed, 0, 1) if (typed := request.form.get("blank")) else None


@blueprint.get("")
def blank_form() -> ResponseReturnValue:
    campaign()
    return render_template("loot.html")


@blueprint.post("")
@slow("Reading the loot", back="/loot")
def send() -> ResponseReturnValue:
    """Takes the loot in only if it would do just what the last preview showed; else it is previewed."""
    form, sheet, stale = request.form, None, None
    try:
        sheet = _sheet()
        if "take" in form:
            before = bench()
            try:
                done = act(lambda token: _take(sheet, token))
            except OutOfDate as error:
                stale = error
            else:
                if done and done.entry:
                    _tell_unlocked(before)
                return see("/")
        preview = _bring_in(sheet, preview=True)
    except (BadInput, Refused) as error:
        in_text = form["text"].strip() and (not sheet or sheet.name not in str(error))
        field = "text" if in_text or not (sheet or request.files.get("file")) else "file"
        unclear = isinstance(error, BlankCounts)
        return _form(sheet, errors={"blank" if unclear else field: error}), 400
    columns = columns_in_words(preview.columns)
    return _form(sheet, preview=preview, seen=_effect(preview), stale=stale, columns=columns)


def _form(sheet: Source | None, **shown: Any) -> str:
    """A browser cannot be made to upload a file again, so the form carries the one that it was given."""
    carried = base64.urlsafe_b64encode(sheet.data).decode() if sheet else ""
    return render_template("loot.html", sheet=sheet, carried=carried, **shown)


def _sheet() -> Source | None:
    if new := uploaded("file"):
        return new[0]
    if not (name := request.form.get("carried-name")):
        return None
    try:
        return Source(name, base64.urlsafe_b64decode(request.form["carried"]))
    except (binascii.Error, ValueError):
        abort(400)


def _bring_in(sheet: Source | None, *, preview: bool, token: str | None = None) -> Imported:
    form = request.form
    pasted = [Source("the loot", form["text"].encode("utf-8-sig"))] if form["text"].strip() else []
    if not (sources := [*pasted, *filter(None, [sheet])]):
        raise BadInput("type or paste some loot, or choose a file")
    return campaign().loot.bring_in(
        sources,
        cast(Mode | None, form.get("mode") or (None if sheet else "add")),
        owner=form.get("owner") or PARTY,
        blank_count=blank_count(),
        preview=preview,
        token=token,
    )


def _effect(preview: Imported) -> str:
    """Loot adds the same whatever others have done since; new counts overwrite what they did."""
    changes = [(each.item, each.owner, each.soulbound, each.after - each.before) for each in preview.changes]
    return fingerprint(preview.mode, changes, preview.details)


def _take(sheet: Source | None, token: str) -> Done:
    form, preview = request.form, _bring_in(sheet, preview=True, token=token)
    if _effect(preview) != form["take"]:
        raise OutOfDate("this is not what the last preview showed, so nothing has changed yet")
    if sheet or preview.columns or preview.mode != "add":
        return _bring_in(sheet, preview=False, token=token)
    return campaign().loot.add(form["text"], owner=form.get("owner") or PARTY, token=token)


def _tell_unlocked(before: Bench) -> None:
    answer = can(bench(), before=before, advice=False)
    rows = [row for block in unlocked_report(answer) if isinstance(block, Table) for row in block.rows]
    links = [
        (formula_address(name), name, chance if "→" in chance else f"cost {cost}")
        for name, chance, cost in rows[:MOST_UNLOCKED]
    ]
    more = [f"The {len(links)} biggest changes of {counted(len(rows), 'formula')}:"] * (
        len(rows) > len(links)
    )
    if links:
        tell("What this loot unlocked", "plain", more, links)
    else:
        tell("This loot makes nothing likelier or cheaper.", "quiet")
