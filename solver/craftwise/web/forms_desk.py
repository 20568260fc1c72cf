"""What can be done with a game's form: open, check, plan, save and track it, or edit a tracked project."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from typing import TypeVar

from flask import render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.api import games
from craftwise.api.faces import AlreadyDone, OutOfDate
from craftwise.api.project_answers import Played
from craftwise.api.setups import Draft, open_draft, samples
from craftwise.errors import BadInput, Refused, TurnedDown
from craftwise.model import InvalidFields, validated
from craftwise.report import Block, Line
from craftwise.web import forms
from craftwise.web.forms_shapes import Shape, shape_of, with_house_rules
from craftwise.web.jobs import Stopped
from craftwise.web.mistakes import errors
from craftwise.web.visit import act, campaign, crafter, has_campaign, see

Answer = TypeVar("Answer")


@cache
def form_shape(game: str) -> Shape:
    bare = open_draft(game)
    seen = [games.sample(bare, name).tidied() for name in samples(game)]
    return with_house_rules(shape_of(bare.game.project, seen), bare.game.house_rules)


def _is_tracked(name: str) -> bool:
    return any(names.key(each.name) == names.key(name) for each in campaign().projects.list().projects)


@dataclass
class Desk:
    """One game's form, under the tables and house rules of `draft`, and what has come of it.

    Mistakes that are in no field of the project go into `errors`: "title", "track", "campaign", "answer".
    """

    draft: Draft
    form: forms.Field
    title: str = ""
    from_bags: bool = False
    editing: bool = False
    """Whether it shows the tracked project called `title`."""
    seen: str | None = None
    """Where the journal stood when the form was first drawn."""
    report: list[Block] | None = None

    @classmethod
    def blank(cls, game: str) -> "Desk":
        draft = open_draft(game, campaign=campaign().path if has_campaign() else None)
        return cls(draft, forms.blank(form_shape(game)))

    @classmethod
    def of_project(cls, name: str) -> "Desk":
        draft = campaign().projects.draft(name)
        return cls(draft, forms.blank(form_shape(draft.game.name)), name, editing=True)

    def fill(self, draft: Draft) -> None:
        self.form = forms.refuse_too_large(forms.holding(self.form.shape, draft.tidied()), draft.place)

    def _attempt(self, work: Callable[[Draft], Answer], otherwise: str) -> Answer | None:
        """What `work` makes of the form. If that is None, each mistake now stands beside its field."""
        typed, game = forms.FormData(self.form), self.draft.game
        project = {key: value for key, value in typed.data.items() if key != "house_rules"}
        for model, data, place in (
            (game.project, project, ()),
            (game.house_rules, typed.data.get("house_rules", {}), ("house_rules",)),
        ):
            try:
                validated(model, data)
            except InvalidFields as invalid:
                typed.blame({(*place, *path): error for path, error in invalid.errors.items()})
        try:
            return None if typed.faulty else work(self.draft.of(typed.data))
        except TurnedDown as error:
            if error.path and error.path[0] in game.project.model_fields:
                typed.blame({error.path: error})
            else:
                errors()["title" if error.field == "name" else otherwise] = forms.unplaced(error)
        except Stopped as stopped:
            errors()[otherwise] = BadInput(str(stopped))
        return None

    def plan(self, notes: tuple[str, ...] = ()) -> None:
        game = self.draft.game
        if answer := self._attempt(lambda draft: game.plan(draft.setup()), "answer"):
            self.report = [*(Line(note, "warn") for note in notes), *game.report(answer)]

    def check(self) -> None:
        self._attempt(Draft.setup, "track")

    def save(self) -> ResponseReturnValue | None:
        if not (text := self._attempt(Draft.toml, "track")):
            return None
        stem = re.sub(r"[^\w-]+", "-", self.title[: names.MAX_NAME // 4]).strip("-") or self.draft.game.name
        return send_file(BytesIO(text.encode()), "application/toml", True, f"{stem}.toml")

    def track(self) -> ResponseReturnValue | None:
        """Start the project or, if it is being edited, store the changes."""
        if has_campaign() and names.tidy(self.title):
            return self._attempt(self._store, "track")
        self.check()
        if has_campaign():
            errors()["title"] = BadInput("to track the project, give it a name")
        else:
            errors()["campaign"] = BadInput("a project is tracked in a campaign")
        return None

    def _store(self, draft: Draft) -> ResponseReturnValue:
        projects, name = campaign().projects, names.tidy(self.title)

        def store(token: str) -> Played:
            try:
                if self.editing:
                    return projects.edit(
                        name, draft.data, self.from_bags, seen=self.seen, by=crafter(), token=token
                    )
                return projects.start(
                    draft.game.name, draft.data, name, crafter(), self.from_bags, token=token
                )
            except AlreadyDone as repeat:
                if repeat.entry.undone or not _is_tracked(name):
                    raise Refused(
                        "this form was sent before, and that was taken back; send it again"
                    ) from None
                raise
            except OutOfDate:
                self.seen = None  # Having been told, the player may send it again.
                raise

        act(store)
        return see(url_for("projects.tracker", name=name))

    def change_rows(self, action: str, path: str) -> None:
        for each in list(self.form.number().walk()):
            if each.shape.has_rows and action == "add" and each.path == path:
                each.add_row()
            elif each.shape.has_rows and action == "remove" and each.path == path.rpartition(".")[0]:
                each.parts, each.focused = [row for row in each.parts if row.path != path], True

    def suggestions(self) -> dict[str, list[str]]:
        """A field is offered the names in the table that is called after it; a row, those of other rows."""
        tables = {
            k.removesuffix("s"): list(rows) for k, rows in self.draft.tables if isinstance(rows, Mapping)
        }
        described = [e for e in self.form.parts if e.shape.kind == "named" and not e.shape.parts[0].is_value]
        return tables | {"rows": [row.name for each in described for row in each.parts]}

    def page(self) -> ResponseReturnValue:
        faults = [
            (each.path + suffix, fault)
            for each in self.form.number().walk()
            for suffix, fault in (("~", each.name_error), ("", each.error))
            if fault
        ]
        inherited = self.draft.rules.model_dump(mode="json")
        page = render_template(
            "game.html",
            desk=self,
            game=self.draft.game,
            samples=samples(self.draft.game.name),
            faults=faults,
            inherited={key: forms.as_text(value) for key, value in inherited.items()},
            suggestions=self.suggestions(),
        )
        return page, 400 if faults or errors() else 200
