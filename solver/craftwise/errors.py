"""The two ways in which Craftwise turns a request down."""

from collections.abc import Iterator
from contextlib import contextmanager


class TurnedDown(Exception):
    """`tip` says what to type instead. The page, which has fields for that, shows just the `message`."""

    def __init__(
        self, cause: str, *path: str | int, place: str | None = None, tip: str | None = None
    ) -> None:
        """`path` is the field that it is about, such as `"to"`, or `"crew", 0, "name"`."""
        super().__init__(cause)
        self.cause, self.path, self.place, self.tip = cause, path, place, tip

    def __str__(self) -> str:
        return f"{self.message}; {self.tip}" if self.tip else self.message

    @property
    def message(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause

    @property
    def field(self) -> str | None:
        """The field that this is about, such as "to" or "crew.0.name"."""
        return ".".join(map(str, self.path)) or None


class BadInput(TurnedDown, ValueError):
    """Something typed or read cannot be used. The message names the place and the cause; exit code 2."""


class Unknown(BadInput):
    """A name that nothing defines. A face may offer `meant` in place of what was `typed`."""

    typed: str
    meant: str | None


class Refused(TurnedDown):
    """The request is understood, but the rules or the state of play forbid it; exit code 1."""


@contextmanager
def about(*path: str | int) -> Iterator[None]:
    """Whatever is turned down inside is about this field. An inner `about` names a part of it."""
    try:
        yield
    except TurnedDown as error:
        error.path = (*path, *error.path)
        raise
