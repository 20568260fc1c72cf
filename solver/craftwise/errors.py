"""The two ways in which Craftwise turns a request down."""


class TurnedDown(Exception):
    """`tip` says what to type instead. The page, which has fields for that, shows just the `message`."""

    def __init__(self, cause: str, *, place: str | None = None, tip: str | None = None) -> None:
        self.cause, self.place, self.tip = cause, place, tip
        self.message = f"{place}: {cause}" if place else cause
        super().__init__(f"{self.message}; {tip}" if tip else self.message)


class BadInput(TurnedDown, ValueError):
    """Something typed or read cannot be used. The message names the place and the cause; exit code 2."""


class Refused(TurnedDown):
    """The request is understood, but the rules or the state of play forbid it; exit code 1."""
