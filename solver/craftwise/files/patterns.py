"""Regular expressions that are compiled when first used: the readers have many, and a file needs few."""

import re
from typing import Any, cast


class _Later:
    def __init__(self, text: str, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, method: str) -> Any:
        setattr(self, method, bound := getattr(re.compile(self._text, self._flags), method))
        return bound


def pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    return cast(re.Pattern[str], _Later(text, flags))
