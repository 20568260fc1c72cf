"""The base of every input and answer, and how a failed validation is put into words."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic import model_validator as validator

from craftwise import names
from craftwise.errors import BadInput


class Frozen(BaseModel):
    """An immutable model. Its validator is built on first use, which keeps commands quick to start."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


def field_key(typed: str) -> str:
    """What "Fire Rate", "fire-rate" and "fire_rate" have in common."""
    return names.key(typed).replace("-", "_").replace(" ", "_")


def _counts_a_bool(typed: object, read: object) -> bool:
    """Whether pydantic took a true or false for 1 or 0."""
    if isinstance(typed, Mapping) and isinstance(read, dict):
        return any(map(_counts_a_bool, typed.values(), read.values()))
    if isinstance(typed, list | tuple) and isinstance(read, tuple):
        return any(map(_counts_a_bool, typed, read))
    return isinstance(typed, bool) and type(read) in (int, float)


class Typed(Frozen):
    """A model that people write by hand: keys match in any case, and a misspelt one is an error."""

    @validator(mode="wrap")
    @classmethod
    def _match_keys(cls, data: Any, build: Callable[[Any], Self]) -> Self:
        if not isinstance(data, Mapping):
            return build(data)
        matched = {}
        for typed, value in data.items():
            field = field_key(str(typed))
            if field not in cls.model_fields:
                raise ValueError(names.unknown("key", str(typed), cls.model_fields))
            if field in matched:
                raise ValueError(f'"{field}" is given twice')
            matched[field] = value
        model = build(matched)
        for field, value in matched.items():
            if _counts_a_bool(value, getattr(model, field)):
                raise ValueError(f'"{field}" takes numbers, not true or false')
        return model


def _name(text: str) -> str:
    if not (name := names.tidy(text)):
        raise ValueError("a name cannot be blank")
    return name


Name = Annotated[str, Field(max_length=names.MAX_NAME), AfterValidator(_name)]


one_or_more = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
"""Lets a list of one name be written as just the name."""


def any_case(what: str, choices: Iterable[str]) -> BeforeValidator:
    """Lets a `Literal` field take its choices in any case, and suggest the nearest for a slip."""
    known = tuple(choices)
    return BeforeValidator(
        lambda value: names.choose(what, value, known) if isinstance(value, str) else value
    )


_PLAIN_WORDS = {
    r"^Field required": "this is missing",
    r"^Input should be a valid integer.*": "this should be a whole number",
    r"^Input should be a valid number.*": "this should be a number, such as 2 or 2.5",
    r"^Input should be a valid boolean.*": "this should be true or false",
    r"^Input should be a valid string.*": "this should be text, in quotes",
    r"^Input should be a valid tuple.*": "this should be a list, in square brackets",
    r"^Input should be a valid dictionary.*": "this should be a table of keys and values",
    r"^(Input|String|Tuple|Dictionary|Value) should": "this should",
    r"greater than or equal to": "at least",
    r"less than or equal to": "at most",
    r" after validation": "",
}


def _plainly(message: str) -> str:
    """Pydantic's messages speak of Python's types. The project's own stand as they are."""
    if (own := message.removeprefix("Value error, ")) != message:
        return own
    for pattern, words in _PLAIN_WORDS.items():
        message = re.sub(pattern, words, message)
    return message


class InvalidFields(BadInput):
    """A failed validation. `errors` has the fault of each bad field, by its path, for forms."""

    def __init__(self, error: ValidationError, place: str | None) -> None:
        self.errors: dict[tuple[str | int, ...], BadInput] = {}
        for each in error.errors():
            own = each.get("ctx", {}).get("error")
            fault = own if isinstance(own, BadInput) else BadInput(_plainly(each["msg"]))
            self.errors[(*each["loc"], *fault.path)] = fault
        causes = [f"{path_in_words(path)}: {e}" if path else str(e) for path, e in self.errors.items()]
        super().__init__("; ".join(causes[:5]), *next(iter(self.errors)), place=place)


def path_in_words(path: tuple[int | str, ...]) -> str:
    return "".join(f" #{part + 1}" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


M = TypeVar("M", bound=BaseModel)


def validated(model: type[M], data: object, place: str | None = None) -> M:
    """`data` as a `model`, or `InvalidFields` that names `place` and each bad field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InvalidFields(error, place) from None
