"""What an edit changes in a project's file, in words for the journal."""

from collections.abc import Iterator, Mapping
from typing import Any

from craftwise.report import listed

MOST_LINES = 30


def changes_in_words(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[str]:
    """Such as "crew, Ayla, craft: 5 → 6." A whole table that came or went takes one line."""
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
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        for key in {**before, **after}:
            yield from _changes(before.get(key), after.get(key), (*path, key))
    elif isinstance(before or after, Mapping):
        rows = before or after
        plain = not any(isinstance(value, Mapping | list) for value in rows.values()) and "name" not in rows
        what = f" ({listed([f'{key} {value}' for key, value in rows.items()])})" if plain else ""
        yield f"{'Removed' if before else 'Added'} {where}{what}."
    elif before or after or (before is not None and after is not None):
        yield f"{where[0].upper()}{where[1:]}: {_shown(before)} → {_shown(after)}."


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return listed(list(map(str, value))) or "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "not given" if value is None else str(value)
