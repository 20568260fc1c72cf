"""The plan that a crafter is playing step by step. It is a row like any other, so undo takes it back too."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from pydantic import Field

from craftwise.alchemy.bags import BagChange
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.luck.play import Progress
from craftwise.alchemy.moves import Step
from craftwise.campaign.party import Party
from craftwise.model import Frozen


class UnderWay(Frozen):
    goals: dict[str, int]
    progress: Progress
    made: dict[str, int] = Field(default_factory=dict)
    """How many more of each goal its own steps have left. Loot and gifts count neither for nor against."""
    loans: tuple[Loan, ...] | None = None
    """What a sure plan may still borrow, of what it showed."""

    @property
    def left(self) -> dict[str, int]:
        return {
            name: n - self.made.get(name, 0) for name, n in self.goals.items() if n > self.made.get(name, 0)
        }

    def after(self, steps: Iterable[Step], progress: Progress, changes: Iterable[BagChange] = ()) -> UnderWay:
        made = Counter(self.made)
        for step in steps:
            made.update({name: count for name, count in step.change.items() if name in self.goals})
        lent = Counter({(loan.material, loan.owner): loan.count for loan in self.loans or ()})
        lent.update({(each.item, each.owner): each.count for each in changes if each.owner})
        loans = self.loans and tuple(
            Loan(material=item, owner=owner, count=n) for (item, owner), n in (+lent).items()
        )
        return self.model_copy(update={"made": dict(made), "progress": progress, "loans": loans})

    def progress_on(self, bench: Bench) -> Progress:
        """The stored progress, unless a goal has come or gone by other means, or an item has been renamed."""
        stored, names = self.progress, bench.book.items.keys()
        lacking = {
            name: stored.start.get(name, 0) + n - bench.usable[name] for name, n in stored.goals.items()
        }
        known = {
            *stored.start,
            *stored.crafted,
            *stored.gained,
            *(stored.origin.counts if stored.origin else ()),
        } <= names
        if known and +Counter(lacking) == Counter(self.left):
            return stored
        afresh = Progress.begin(bench, self.left, incense=stored.incense, full_moon=stored.full_moon)
        crafted, gained = (
            {n: c for n, c in each.items() if n in names} for each in (stored.crafted, stored.gained)
        )
        return afresh.model_copy(update={"crafted": crafted, "gained": gained})


def _row(crafter: str | None) -> str:
    return f"plan.{crafter or ''}"


def under_way(party: Party, crafter: str | None) -> UnderWay | None:
    """The crafter's plan, unless it is for something that is a secret from whoever is looking."""
    party.since.rely_on("the plan", "settings", _row(crafter))
    stored = party.ledger.setting(_row(crafter))
    plan = UnderWay.model_validate(stored) if stored else None
    return plan if plan and not any(map(party.ledger.hides, plan.goals)) else None


def store_plan(party: Party, crafter: str | None, plan: UnderWay | None, *, lasting: bool = False) -> None:
    """A plan that has reached its goals is dropped."""
    row = {"name": _row(crafter), "value": plan.model_dump_json()} if plan and plan.left else None
    party.ledger.replace("settings", [_row(crafter)], row, lasting=lasting)
