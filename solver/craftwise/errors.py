"""The two ways in which Craftwise turns a request down."""


class BadInput(ValueError):
    """Something typed or read cannot be used. The message names the place and the cause; exit code 2."""

    def __init__(self, cause: str, *, place: str | None = None) -> None:
        super().__init__(f"{place}: {cause}" if place else cause)
        self.cause = cause
        self.place = place


class Refused(Exception):
    """The request is understood, but the rules or the state of play forbid it; exit code 1."""
