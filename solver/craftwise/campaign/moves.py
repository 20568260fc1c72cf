"""The one way in which crafts, breaks, recipes and trades change the campaign's bags."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.moves import Action, AnyMove, Break, Step, judge
from craftwise.alchemy.referee import Foul, Move
from craftwise.campaign import books
from craftwise.campaign.party import Party, Saved, Slot
from craftwise.campaign.wording import in_words
from craftwise.report import dice_text


class Made(NamedTuple):
    steps: tuple[Step, ...]
    portents: tuple[Saved, ...]
    """Those that the crafts took, in order."""
    loans: tuple[Loan, ...]

    @property
    def uses(self) -> set[str]:
        """The items that had to be in hand, whether or not they were consumed."""
        return {item for step in self.steps for item in step.used}

    @property
    def lent(self) -> list[str]:
        """Such as "Bo lent Iron Plate"."""
        by_owner: dict[str, dict[str, int]] = {}
        for loan in self.loans:
            by_owner.setdefault(loan.owner, {})[loan.material] = loan.count
        return [f"{owner} lent {in_words(pieces)}" for owner, pieces in sorted(by_owner.items())]


def make_moves(party: Party, bench: Bench, actions: Sequence[Action]) -> Made:
    """Judge each move again, under the write lock, and change the bags. Each craft takes its saved portent.

    If the player saw exact pieces, those are the ones that change.
    """
    party.since.concerns(*(name for move, _ in actions for name in _subjects(move)))
    waiting = {formula: deque(queue) for formula, queue in party.waiting(bench.crafter).items()}
    breaks = any(isinstance(move, Break) for move, _ in actions)
    # A thing breaks into its true parts, even if some of them are a secret.
    true_bench = replace(bench, book=books.true_book(party.ledger)) if breaks else bench
    hand, steps, portents = bench.usable.copy(), [], []
    for move, times in actions:
        if isinstance(move, Move):
            portents.append(_portent_for(bench, move, waiting.get(move.formula)))
            party.use_up(portents[-1])
        steps.append(judge(true_bench if isinstance(move, Break) else bench, move, hand, times))
        hand.update(steps[-1].change)
    changes, loans = bag_changes(bench, steps)
    party.since.expect(changes)
    for change in changes:
        party.add(Slot(change.item, change.owner, change.soulbound), change.count)
    return Made(tuple(steps), tuple(portents), loans)


def _subjects(move: AnyMove) -> Iterable[str]:
    if isinstance(move, Break):
        return [move.item]
    return [move.formula, *move.used] if isinstance(move, Move) else move.recipe.mentions


def _portent_for(bench: Bench, move: Move, queue: deque[Saved] | None) -> Saved:
    if not queue:
        raise Foul(f"no portent is saved for {move.formula}")
    if move.portent not in bench.portents(queue[0].dice):
        raise Foul(f"the portent for {move.formula} is now {dice_text(queue[0].dice)}")
    return queue.popleft()
