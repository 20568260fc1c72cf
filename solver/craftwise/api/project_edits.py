"""What an edit changes in a project's file, in words for the journal."""

from collections.abc import Iterator, Mapping
from typing import Any

from craftwise.report import listed, number

MOST_LINES = 30


def changes_in_words(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Such as "Crew, Ayla, craft: 5 → 6." A whole table that came or went takes one line."""
    lines = list(_changes(before, after, ()))
    if len(lines) > MOST_LINES:
        lines[MOST_LINES - 1 :] = [f"And {len(lines) - MOST_LINES + 1:,} more changes."]
    return lines


def _by_name(value: Any) -> Any:
    """A list of people is compared person by person."""
    if isinstance(value, list) and value and all(isinstance(row, Mapping) for row in value):
        return {row.get("name", f"row {place}"): row for place, row in enumerate(value, 1)}
    return value


def _changes(before: Any, after: Any, path: tuple[str, ...]) -> Iterator[str]:
    before, after = _by_name(before), _by_name(after)
    if before == after:
        return
    where = ", ".join(path).replace("_", " ")
    where = where[:1].upper() + where[1:]
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        for key in {**before, **after}:
            yield from _changes(before.get(key), after.get(key), (*path, key))
    elif isinstance(before, Mapping) or isinstance(after, Mapping):
        yield f"{where}: {'removed' if before else 'added'}."
    else:
        yield f"{where}: {_shown(before)} → {_shown(after)}."


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return listed(list(map(str, value))) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return number(value)
    return "not given" if value is None else str(value)
