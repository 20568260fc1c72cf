"""What can be done with a game's form: open, check, plan, save and track it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from pathlib import PurePath
from typing import Any

import tomli_w
from flask import Response, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.campaign.games import AnyGame, game_named
from craftwise.errors import BadInput, Refused
from craftwise.files.projects import read_tables, read_toml, samples, setup_of
from craftwise.files.text import Source
from craftwise.game import Setup
from craftwise.model import InvalidFields, field_key, validated
from craftwise.report import Block
from craftwise.web import forms
from craftwise.web.forms_shapes import Shape, shape_of, with_house_rules
from craftwise.web.jobs import Stopped
from craftwise.web.visit import act, campaign, has_campaign, see


def sample_source(game: str, name: str) -> Source:
    return Source.bundled("recipes", f"{game}/{names.choose('sample', name, samples(game))}.toml")


def _data_in(game: AnyGame, source: Source) -> dict[str, Any]:
    """A project's file, checked, with its keys and choices as the models spell them."""
    data = read_toml(source)
    project: dict[str, Any] = setup_of(game, data, source.name).project.model_dump(
        mode="json", exclude_unset=True
    )
    own: object = next((table for key, table in data.items() if field_key(key) == "house_rules"), {})
    rules = validated(game.house_rules, own)
    return project | {"house_rules": rules.model_dump(mode="json", exclude_unset=True)}


@cache
def form_shape(name: str) -> Shape:
    game = game_named(name)
    seen = [_data_in(game, sample_source(name, sample)) for sample in samples(name)]
    return with_house_rules(shape_of(game.project, seen), game.house_rules)


def _tracked(name: str) -> bool:
    return any(names.key(each.name) == names.key(name) for each in campaign().projects.list().projects)


@dataclass
class Desk:
    """One game's form, under the campaign's tables and house rules, and what has come of it."""

    game: AnyGame
    form: forms.Field
    title: str = ""
    report: list[Block] | None = None
    errors: dict[str, str] = field(default_factory=dict)
    """Those that belong to no field of the project: "title", "file", "track" and "answer"."""

    def __post_init__(self) -> None:
        settings = campaign().settings.summary() if has_campaign() else None
        changes = settings.tables.get(self.game.name) if settings else None
        self.tables = read_tables(self.game, [("the campaign's tables", changes)] if changes else [])
        every_rule = settings.house_rules if settings else {}
        self.rules = {
            key: value for key, value in every_rule.items() if key in self.game.house_rules.model_fields
        }

    def open(self, source: Source) -> None:
        form = forms.holding(self.form.shape, _data_in(self.game, source))
        self.form, self.title = forms.refuse_too_large(form, source.name), PurePath(source.name).stem

    def check(self) -> tuple[forms.Reading, Setup[Any, Any, Any] | None]:
        """The setup is None if the form has mistakes, which it now shows."""
        reading = forms.Reading(self.form)
        project = {key: value for key, value in reading.data.items() if key != "house_rules"}
        for model, data, place in (
            (self.game.project, project, ()),
            (self.game.house_rules, reading.data.get("house_rules", {}), ("house_rules",)),
        ):
            try:
                validated(model, data)
            except InvalidFields as error:
                reading.blame({(*place, *path): cause for path, cause in error.fields.items()})
        if reading.faulty:
            return reading, None
        return reading, setup_of(self.game, reading.data, tables=self.tables, table_rules=self.rules)

    def plan(self) -> None:
        reading, setup = self.check()
        try:
            self.report = self.game.report(self.game.plan(setup)) if setup else None
        except BadInput as error:
            reading.blame({(): error.message})
        except (Refused, Stopped) as error:
            self.errors["answer"] = str(error)

    def save(self) -> Response | None:
        reading, setup = self.check()
        if not setup:
            return None
        stem = re.sub(r"[^\w-]+", "-", self.title[: names.MAX_NAME // 4]).strip("-") or self.game.name
        text = tomli_w.dumps(reading.data)
        return send_file(BytesIO(text.encode()), "application/toml", True, f"{stem}.toml")

    def track(self) -> ResponseReturnValue | None:
        reading, setup = self.check()
        if not has_campaign():
            self.errors["track"] = "a project is tracked in a campaign, and none has been started"
        elif not (name := names.tidy(self.title)) or len(name) > names.MAX_NAME:
            self.errors["title"] = f"to track the project, give it a name of at most {names.MAX_NAME} letters"
        elif setup:
            projects = campaign().projects
            try:
                act(lambda token: projects.start(self.game.name, reading.data, name=name, token=token))
                return see(
                    url_for("projects.tracker", name=name) if _tracked(name) else url_for("games.index")
                )
            except BadInput as error:
                reading.blame({(): error.message})
            except (Refused, Stopped) as error:
                taken = {"title": "another project has this name"}
                self.errors |= taken if _tracked(name) else {"track": str(error)}
        return None

    def change_rows(self, action: str, path: str) -> None:
        for each in list(self.form.number().walk()):
            if each.shape.has_rows and action == "add" and each.path == path:
                each.add_row()
            elif each.shape.has_rows and action == "remove" and each.path == path.rpartition(".")[0]:
                each.parts, each.focused = [row for row in each.parts if row.path != path], True

    def suggestions(self) -> dict[str, list[str]]:
        """A field is offered the names in the table that is called after it; a row, those of other rows."""
        tables = {key.removesuffix("s"): list(rows) for key, rows in self.tables if isinstance(rows, Mapping)}
        described = [e for e in self.form.parts if e.shape.kind == "named" and not e.shape.parts[0].is_value]
        return tables | {"rows": [row.name for each in described for row in each.parts]}

    def page(self) -> ResponseReturnValue:
        faults = [
            (each.path + suffix, cause)
            for each in self.form.number().walk()
            for suffix, cause in (("~", each.name_error), ("", each.error))
            if cause
        ]
        inherited = self.game.house_rules().under(self.rules).model_dump(mode="json")
        page = render_template(
            "game.html",
            desk=self,
            samples=samples(self.game.name),
            faults=faults,
            inherited={key: forms.as_text(value) for key, value in inherited.items()},
            suggestions=self.suggestions(),
        )
        return page, 400 if faults or self.errors else 200
