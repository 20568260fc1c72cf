"""A form's contents as they were typed, and their way to and from a project's data.

Nothing is converted until the data is asked for, so a form with mistakes in it is shown again unchanged.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, takewhile
from typing import Any

from craftwise import names
from craftwise.api.setups import visible
from craftwise.errors import BadInput, TurnedDown
from craftwise.web.figures import figure
from craftwise.web.forms_shapes import Shape

MAX_FIELDS = 10_000
NONE_AT_ALL = "-"
"""In a list of names where a blank means "as usual"."""
_FEW = 4
"""A group of no more fields than this folds none away."""

Place = tuple[int | str, ...]


def unplaced(error: TurnedDown) -> TurnedDown:
    """Beside its field, an error need not say where it lies."""
    error.place = None
    return error


@dataclass
class Field:
    """One input, or a group or the rows of them. A row's own input, at `path` + "~", holds its `name`."""

    shape: Shape
    text: str = ""
    parts: list["Field"] = field(default_factory=list)
    name: str = ""
    path: str = ""
    error: TurnedDown | None = None
    name_error: TurnedDown | None = None
    focused: bool = False

    def walk(self) -> Iterator["Field"]:
        yield self
        for part in self.parts:
            yield from part.walk()

    def number(self, path: str = "project") -> "Field":
        """Give every field the path that its input goes by."""
        self.path = path
        for place, part in enumerate(self.parts):
            part.number(f"{path}.{part.shape.key or place}")
        return self

    @property
    def filled(self) -> bool:
        present = self.shape.kind == "maybe" and self.parts
        return bool(self.text.strip() or self.name.strip() or present) or any(e.filled for e in self.parts)

    @property
    def wanted(self) -> bool:
        """Whether there is an error or the cursor in it, so that it must be in view."""
        return any(each.error or each.name_error or each.focused for each in self.walk())

    @property
    def shown(self) -> bool:
        return self.shape.required or self.shape.usual or self.filled or self.wanted

    def split(self) -> tuple[list["Field"], list["Field"]]:
        """A group's fields in view, and those that are folded away."""
        folded = [part for part in self.parts if not part.shown]
        if len(self.parts) <= _FEW or len(folded) in (1, len(self.parts)):
            return self.parts, []
        return [part for part in self.parts if part.shown], folded

    @property
    def chosen(self) -> str:
        """What a tick box or a list of choices shows."""
        return self.text or ("" if self.shape.inherits else as_text(self.shape.default))

    def summary(self) -> tuple[str, str]:
        """A closed row's title, and a few of its values."""
        values = [each for each in self.parts if each.shape.is_value and each.text.strip()]
        title = self.name.strip() or (values.pop(0).text if values else "")
        return title, " · ".join(
            f"{each.shape.label} {', '.join(_lines(each.text))}".removesuffix(" yes") for each in values[:4]
        )

    def called(self, path: str) -> str:
        """The way to the input at `path`, in words."""
        words, each = [], self
        for step in path.removesuffix("~").split(".")[1:]:
            whole, each = each, next(part for part in each.parts if part.path.endswith(f".{step}"))
            if whole.shape.kind != "maybe":
                words.append(each.shape.label or each.name.strip() or f"row {int(step) + 1}")
        return ", ".join(words)

    def add_row(self) -> None:
        if len(self.parts) != self.shape.most:
            self.parts.append(row := blank(self.shape.parts[0]))
            inputs = (each for each in row.walk() if each.shape.is_value)
            (row if self.shape.kind == "named" else next(inputs)).focused = True


def as_text(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return "\n".join(value)
    return "" if value is None else str(value).removesuffix(".0" if isinstance(value, float) else "")


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _value(shape: Shape, text: str) -> Field:
    says_nothing = shape.kind in ("flag", "choice") and not shape.inherits and text == as_text(shape.default)
    return Field(shape, "" if says_nothing else text)


def blank(shape: Shape) -> Field:
    """With one empty row wherever there are usually some."""
    starts_with_one = shape.kind in ("list", "named") and (shape.required or shape.usual)
    return Field(
        shape, parts=[blank(part) for part in shape.parts if shape.kind == "group" or starts_with_one]
    )


def holding(shape: Shape, data: Any) -> Field:
    """The form that shows `data`, which is a valid model's dump."""
    if shape.is_value:
        return _value(shape, NONE_AT_ALL if data == [] and shape.default is None else as_text(data))
    if shape.kind == "group":
        return Field(shape, parts=[holding(part, (data or {}).get(part.key)) for part in shape.parts])
    if shape.kind == "maybe":
        return Field(shape, parts=[] if data is None else [holding(shape.parts[0], data)])
    rows = Field(shape)
    for name, row in data.items() if isinstance(data, Mapping) else (("", row) for row in data or ()):
        rows.parts.append(holding(shape.parts[0], row))
        rows.parts[-1].name = name
    return rows


def sent(shape: Shape, form: Mapping[str, str], path: str = "project") -> Field:
    """The form as a browser sent it. A box that is not ticked sends nothing."""
    if shape.is_value:
        return _value(shape, form.get(path, "no" if shape.kind == "flag" and not shape.inherits else ""))
    if shape.kind == "group":
        return Field(shape, parts=[sent(part, form, f"{path}.{part.key}") for part in shape.parts])
    rows = Field(shape)
    for row in takewhile(lambda row: f"{row}~" in form, (f"{path}.{place}" for place in count())):
        rows.parts.append(sent(shape.parts[0], form, row))
        rows.parts[-1].name = form[f"{row}~"]
    return rows


def refuse_too_large(form: Field, place: str | None = None) -> Field:
    if sum(1 for _ in form.walk()) > MAX_FIELDS:
        cause = f"a form can have at most {MAX_FIELDS:,} fields; the commands take larger projects"
        raise BadInput(cause, place=place)
    return form


class FormData:
    """A form's data, as its TOML would have it, and the way back from a place in the data to its field."""

    def __init__(self, form: Field) -> None:
        self._form = form
        self._fields: dict[Place, Field] = {}
        self.data: dict[str, Any] = self._read(form, ())

    def _read(self, each: Field, place: Place) -> Any:
        self._fields[place] = each
        if each.shape.is_value:
            return _typed(each.shape, visible(each.text).strip())
        if each.shape.kind == "group":
            for part in each.parts:
                self._fields[(*place, part.shape.key)] = part
            return {
                part.shape.key: self._read(part, (*place, part.shape.key))
                for part in each.parts
                if part.filled or (part.shape.required and not part.shape.is_value)
            }
        if each.shape.kind == "maybe":
            return self._read(each.parts[0], place)
        # Empty rows are passed over, but for one to carry the errors where some are needed.
        rows = [row for row in each.parts if row.filled] or each.parts[:1]
        if each.shape.kind == "list":
            return [self._read(row, (*place, at)) for at, row in enumerate(rows)]
        by_key: dict[str, tuple[str, Any]] = {}
        for row in rows:
            if not (name := names.tidy(visible(row.name))):
                row.name_error = BadInput("this needs a name")
            elif names.key(name) in by_key:
                row.name_error = BadInput(f'"{name}" is listed twice')
            else:
                by_key[names.key(name)] = name, self._read(row, (*place, name))
        return dict(by_key.values())

    def blame(self, errors: Mapping[Place, TurnedDown]) -> None:
        """Put each error beside its field. A list that is short only of its bad rows is not blamed too."""
        above = {place[:depth] for place in errors for depth in range(len(place))}
        for place, error in errors.items():
            known = next(place[:end] for end in range(len(place), -1, -1) if place[:end] in self._fields)
            each = self._fields[known]
            if place in above or any(row.name_error for row in each.parts if each.shape.kind == "named"):
                continue
            typed = getattr(error, "typed", "")
            if place[-1:] == ("[key]",) or (each.name and names.key(each.name) == names.key(typed)):
                each.name_error = unplaced(error)
            elif each.shape.has_rows and not each.filled and each.shape.kind != "maybe":
                each.error = BadInput("add at least one")
            elif each.shape.is_value and not each.text.strip() and error.cause.startswith("this "):
                each.error = BadInput("this is needed")
            else:
                each.error = unplaced(error)

    @property
    def faulty(self) -> bool:
        return any(each.error or each.name_error for each in self._form.walk())


def _typed(shape: Shape, text: str) -> Any:
    """What is not of its field's type stays text, for the model to accept or refuse."""
    if shape.kind == "lines":
        return [] if text == NONE_AT_ALL else _lines(text)
    if shape.kind == "flag":
        return {"yes": True, "no": False}.get(text, text)
    return figure(text) if shape.kind in ("whole", "number", "mixed") else text
