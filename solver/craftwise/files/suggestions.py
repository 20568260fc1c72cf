"""The nearest known name for each of many unknown ones, without comparing every pair."""

from collections import Counter
from collections.abc import Iterable, Sequence

from craftwise import names

_SHORTLIST = 12
_RAREST = 8


def _pairs(name: str) -> set[str]:
    padded = f" {names.key(name)} "
    return {padded[at : at + 2] for at in range(len(padded) - 1)}


def nearest_each(unknown: Sequence[str], known: Iterable[str]) -> list[str | None]:
    """Only the known names that share most of a name's rarest letter pairs are compared with it."""
    holders: dict[str, list[str]] = {pair: [] for name in unknown for pair in _pairs(name)}
    for name in sorted(known, key=lambda name: (len(name), name)) if unknown else ():
        for pair in _pairs(name) & holders.keys():
            holders[pair].append(name)
    found = []
    for name in unknown:
        shared: Counter[str] = Counter()
        held = sorted((len(holders[pair]), pair) for pair in _pairs(name) if holders[pair])
        for _, pair in held[:_RAREST]:
            shared.update(holders[pair])
        found.append(names.nearest(name, (each for each, _ in shared.most_common(_SHORTLIST))))
    return found
