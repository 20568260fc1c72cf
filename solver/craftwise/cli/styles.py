"""Text made safe for a terminal, and coloured."""

import os
import re

# Control characters and direction overrides in a name could rewrite what the terminal shows.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"good": "32", "warn": "33", "bad": "31", "quiet": "2", "strong": "1", "chart": "36"}


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def styled(text: str, tone: str) -> str:
    """`typer.echo` drops the colour again wherever it is not writing to a terminal."""
    if tone not in _STYLES or os.environ.get("NO_COLOR"):
        return printable(text)
    return f"\x1b[{_STYLES[tone]}m{printable(text)}\x1b[0m"
