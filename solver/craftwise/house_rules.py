"""House rules: the switches for what a game's text leaves open."""

from collections.abc import Iterable, Mapping
from typing import Self

from craftwise import names
from craftwise.errors import BadInput
from craftwise.model import Typed, field_key, validated


class HouseRules(Typed):
    """One game's switches. No two games use one name, so that a campaign can keep them in one list."""

    def changed(self) -> dict[str, object]:
        """The rules that are off their defaults, which every answer lists."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def under(self, settings: Mapping[str, object]) -> Self:
        """These rules with `settings` laid over them."""
        for name in settings:
            if name not in type(self).model_fields:
                raise BadInput(names.unknown("house rule", name, type(self).model_fields))
        return validated(type(self), self.model_dump() | dict(settings), "house rule")


def read_settings(
    typed: Mapping[str, object] | Iterable[str] | None, form: str = "a house rule is written NAME=VALUE"
) -> Mapping[str, object]:
    """Settings for `HouseRules.under`, from a mapping, or from one `NAME=VALUE` pair or several."""
    if isinstance(typed, Mapping):
        return typed
    settings: dict[str, str] = {}
    for pair in [typed] if isinstance(typed, str) else typed or ():
        name, equals, value = map(str.strip, pair.partition("="))
        if not equals:
            raise BadInput(f'{form}, not "{pair}"')
        if settings.setdefault(field_key(name), value) != value:
            raise BadInput(f"{name} can be given only once")
    return settings
