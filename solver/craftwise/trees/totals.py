"""How many of everything a build tree takes, once what is owned has come off."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from craftwise.trees.graph import postorder


class Total(NamedTuple):
    wanted: int
    """Asked for. What is owned never comes off this."""
    consumed: int
    kept: int
    """Needed as a tool and not used up, beyond those that were asked for."""
    owned: int
    """How many of the owned ones are put to use."""

    @property
    def to_get(self) -> int:
        return self.wanted + self.consumed + self.kept - self.owned


def totals(
    wanted: Mapping[str, int],
    parts: Mapping[str, Sequence[str]],
    reusable: Mapping[str, Collection[str]],
    owned: Mapping[str, int],
) -> dict[str, Total]:
    """The total of each name that is needed, each after its parts. `parts` has no cycle.

    A part that is listed twice is needed twice. `reusable` names the parts that each whole does not use up.
    """
    consumed: Counter[str] = Counter()
    kept: Counter[str] = Counter()
    found = {}
    for name in reversed(postorder(parts, wanted)):
        asked = wanted.get(name, 0)
        if not (asked or consumed[name] or kept[name]):
            continue
        tools = max(0, kept[name] - asked)
        total = Total(asked, consumed[name], tools, min(owned.get(name, 0), consumed[name] + tools))
        found[name] = total
        for part, count in Counter(parts.get(name, ()) if total.to_get else ()).items():
            if part in reusable.get(name, ()):
                kept[part] = max(kept[part], count)
            else:
                consumed[part] += count * total.to_get
    return dict(reversed(found.items()))
