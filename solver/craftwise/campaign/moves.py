"""The one way in which crafts, breaks, recipes and trades change the campaign's bags."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bags import BagChange, bag_changes
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.moves import Action, AnyMove, Break, Playthrough, Step
from craftwise.alchemy.referee import Foul, Move
from craftwise.campaign import books
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.party import Party, Pile, Saved
from craftwise.campaign.shops import note_trade
from craftwise.campaign.wording import as_deed, in_words, who
from craftwise.report import dice_text, listed


class Made(NamedTuple):
    party: Party
    crafter: str | None
    steps: Sequence[Step]
    portents: tuple[Saved, ...]
    """Those that the crafts took, in order."""
    changes: tuple[BagChange, ...]
    loans: tuple[Loan, ...]

    def in_words(self, how: Callable[[Saved], str] = lambda _: "") -> list[str]:
        """A phrase for each step. `how` says how a portent was come by, such as "typed"."""
        dice = (", ".join(filter(None, [dice_text(saved.dice), how(saved)])) for saved in self.portents)
        return [as_deed(step, next(dice) if step.craft else "") for step in self.steps]

    def record(self, action: str, text: str = "", details: Iterable[str] = ()) -> Done:
        """End the action with an entry that has the loans, the dice, and all that was in hand.

        With no `text`, it tells each step.
        """
        text = text or f"{who(self.crafter)} {listed(self.in_words())}"
        lent: dict[str, dict[str, int]] = {}
        for loan in self.loans:
            lent.setdefault(loan.owner, {})[loan.material] = loan.count
        return self.party.ledger.record(
            action,
            "; ".join([text, *(f"{owner} lent {in_words(lent[owner])}" for owner in sorted(lent))]),
            crafter=self.crafter,
            details=details,
            dice=[saved.dice for saved in self.portents],
            uses=sum((step.used for step in self.steps), Counter[str]()),
        )


def make_moves(party: Party, bench: Bench, actions: Sequence[Action]) -> Made:
    """Judge each move again, under the write lock, and change the bags. Each craft takes its saved portent.

    If the player saw exact pieces, those are the ones that change.
    """
    must_be_in_the_book(party, bench, [name for move, _ in actions for name in _subjects(move)])
    waiting = {formula: deque(queue) for formula, queue in party.waiting(bench.crafter).items()}
    portents = [_portent_for(bench, move, waiting) for move, _ in actions if isinstance(move, Move)]
    if all(isinstance(move, Break) for move, _ in actions):
        # A thing breaks into its true parts, even if some are a secret. No plan breaks such a thing.
        bench = replace(bench, book=books.true_book(party.ledger, party.only))
    steps = Playthrough(bench, actions).steps
    for saved in portents:
        party.use_up(saved)
    for step in steps:
        note_trade(party.ledger, step)
    changes, loans = bag_changes(bench, steps)
    party.since.expect(changes)
    for change in changes:
        party.add(Pile(change.item, change.owner, change.soulbound), change.count)
    return Made(party, bench.crafter, steps, tuple(portents), changes, loans)


def must_be_in_the_book(party: Party, bench: Bench, shown: Sequence[str]) -> None:
    party.since.concerns(*shown)
    if gone := [name for name in shown if name not in bench.book.items and name not in bench.book.groups]:
        raise OutOfDate(f"{gone[0]} is no longer in the book")


def _subjects(move: AnyMove) -> Iterable[str]:
    if isinstance(move, Break):
        return [move.item]
    return [move.formula, *move.used] if isinstance(move, Move) else move.recipe.mentions


def _portent_for(bench: Bench, move: Move, waiting: dict[str, deque[Saved]]) -> Saved:
    if not (queue := waiting.get(move.formula)):
        raise Foul(f"no portent is saved for {move.formula}")
    if move.portent not in bench.portents(queue[0].dice):
        raise Foul(f"the portent for {move.formula} is now {dice_text(queue[0].dice)}")
    return queue.popleft()
