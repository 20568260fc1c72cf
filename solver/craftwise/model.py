"""The base of every input and answer, and how a failed validation is put into words."""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic import model_validator as validator

from craftwise import names
from craftwise.errors import BadInput


class Frozen(BaseModel):
    """An immutable model. Its validator is built on first use, which keeps commands quick to start."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


class Typed(Frozen):
    """A model that people write by hand: keys match in any case, and a misspelt one is an error."""

    @validator(mode="before")
    @classmethod
    def _match_keys(cls, data: Any) -> Any:
        if not isinstance(data, Mapping):
            return data
        matched = {}
        for typed, value in data.items():
            field = names.key(str(typed)).replace("-", "_").replace(" ", "_")
            if field not in cls.model_fields:
                raise ValueError(names.unknown("key", str(typed), cls.model_fields))
            if field in matched:
                raise ValueError(f'"{field}" is given twice')
            matched[field] = value
        return matched


def _name(text: str) -> str:
    if not (name := names.tidy(text)):
        raise ValueError("a name cannot be blank")
    return name


Name = Annotated[str, Field(max_length=names.MAX_NAME), AfterValidator(_name)]


def any_case(what: str, choices: Iterable[str]) -> BeforeValidator:
    """Lets a `Literal` field take its choices in any case, and suggest the nearest for a slip."""
    known = tuple(choices)
    return BeforeValidator(
        lambda value: names.choose(what, value, known) if isinstance(value, str) else value
    )


class InvalidFields(BadInput):
    """A failed validation. `fields` maps the path of each bad field to its cause, for forms."""

    def __init__(self, error: ValidationError, place: str | None) -> None:
        self.fields = {each["loc"]: each["msg"].removeprefix("Value error, ") for each in error.errors()}
        causes = [f"{_path(path)}: {cause}" if path else cause for path, cause in self.fields.items()]
        super().__init__("; ".join(causes[:5]), place=place)


def _path(path: tuple[int | str, ...]) -> str:
    return "".join(f" #{part + 1}" if isinstance(part, int) else f".{part}" for part in path).lstrip(".")


M = TypeVar("M", bound=BaseModel)


def validated(model: type[M], data: object, place: str | None = None) -> M:
    """`data` as a `model`, or `InvalidFields` that names `place` and each bad field."""
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise InvalidFields(error, place) from None
