"""The shape of a form, read off a pydantic model's JSON schema."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import BaseModel

Kind = Literal[
    "text", "whole", "number", "mixed", "flag", "choice", "lines", "group", "list", "named", "maybe"
]
"""`lines` is a list of names, `named` a table of rows by name, and `maybe` a group that may be absent."""

_KINDS: dict[str, Kind] = {"string": "text", "integer": "whole", "number": "number", "boolean": "flag"}


@dataclass(frozen=True)
class Shape:
    kind: Kind
    key: str = ""
    description: str = ""
    required: bool = False
    default: Any = None
    choices: Sequence[str] = ()
    least: float | None = None
    most: float | None = None
    """The bounds of a number, or the most rows."""
    parts: Sequence["Shape"] = ()
    """A group's fields, or the one shape of every row."""
    usual: bool = False
    """Most projects fill it in, so it is never folded away."""
    inherits: bool = False
    """Left blank it follows the campaign, so giving the default is not the same as leaving it out."""

    @property
    def label(self) -> str:
        return self.key.replace("_", " ").capitalize()

    @property
    def hint(self) -> str:
        return "" if self.description.rstrip(".") == self.label else self.description

    @property
    def has_rows(self) -> bool:
        return self.kind in ("list", "named", "maybe")

    @property
    def is_value(self) -> bool:
        return not self.parts


@dataclass
class _Reader:
    definitions: Mapping[str, Any]

    def shape(self, schema: Mapping[str, Any], seen: Sequence[Any]) -> Shape:
        """`seen` is what the samples have in this place."""
        if "$ref" in schema:
            return self.shape(self.definitions[schema["$ref"].rpartition("/")[2]], seen)
        if "anyOf" in schema:
            first, *others = (
                self.shape(each, seen) for each in schema["anyOf"] if each.get("type") != "null"
            )
            if others:
                return Shape("mixed", choices=[word for each in (first, *others) for word in each.choices])
            return Shape("maybe", most=1, parts=[first]) if first.kind == "group" else first
        if "enum" in schema or "const" in schema:
            return Shape("choice", choices=schema.get("enum") or [schema["const"]])
        if "properties" in schema:
            return Shape("group", parts=[self._field(schema, key, seen) for key in schema["properties"]])
        if schema["type"] == "object":
            row = self.shape(schema["additionalProperties"], [row for each in seen for row in each.values()])
            return Shape("named", most=schema.get("maxProperties"), parts=[row])
        if schema["type"] == "array":
            row = self.shape(schema["items"], [row for each in seen for row in each])
            return (
                Shape("lines")
                if row.kind == "text"
                else Shape("list", most=schema.get("maxItems"), parts=[row])
            )
        return Shape(_KINDS[schema["type"]], least=schema.get("minimum"), most=schema.get("maximum"))

    def _field(self, group: Mapping[str, Any], key: str, seen: Sequence[Any]) -> Shape:
        schema, given = group["properties"][key], [each[key] for each in seen if key in each]
        return replace(
            self.shape(schema, given),
            key=key,
            description=schema.get("description", "").replace("`", ""),
            required=key in group.get("required", ()),
            default=schema.get("default"),
            usual=2 * len(given) > len(seen),
        )


def shape_of(model: type[BaseModel], samples: Sequence[Mapping[str, Any]] = ()) -> Shape:
    schema = model.model_json_schema()
    return replace(_Reader(schema.get("$defs", {})).shape(schema, samples), required=True)


def with_house_rules(project: Shape, rules: type[BaseModel]) -> Shape:
    """A project as its file has it, with a table of house rules that go over the campaign's."""
    switches = [replace(each, inherits=True) for each in shape_of(rules).parts]
    description = "For this project alone. A rule that is left as it is follows the campaign."
    return replace(
        project, parts=[*project.parts, Shape("group", "house_rules", description, parts=switches)]
    )
