"""The one way in which crafts, breaks, recipes and trades change the campaign's bags."""

from collections import Counter, deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench, Loan
from craftwise.alchemy.items import Book
from craftwise.alchemy.moves import Action, AnyMove, Break, Step, judge
from craftwise.alchemy.referee import Foul, Move
from craftwise.campaign import books
from craftwise.campaign.answers import Done
from craftwise.campaign.party import Party, Pile, Saved
from craftwise.campaign.shops import note_trade
from craftwise.campaign.wording import as_deed, in_words
from craftwise.report import dice_text


class Made(NamedTuple):
    steps: tuple[Step, ...]
    portents: tuple[Saved, ...]
    """Those that the crafts took, in order."""
    loans: tuple[Loan, ...]

    def in_words(self, how: Callable[[Saved], str] = lambda _: "") -> list[str]:
        """A phrase for each step. `how` says how a portent was come by, such as "typed"."""
        dice = (", ".join(filter(None, [dice_text(saved.dice), how(saved)])) for saved in self.portents)
        return [as_deed(step, next(dice) if step.craft else "") for step in self.steps]

    def record(
        self, party: Party, action: str, crafter: str | None, text: str, details: Iterable[str] = ()
    ) -> Done:
        """End the action with an entry that has `text`, the loans, the dice, and all that was in hand."""
        lent: dict[str, dict[str, int]] = {}
        for loan in self.loans:
            lent.setdefault(loan.owner, {})[loan.material] = loan.count
        return party.ledger.record(
            action,
            "; ".join([text, *(f"{owner} lent {in_words(lent[owner])}" for owner in sorted(lent))]),
            crafter=crafter,
            details=details,
            dice=[saved.dice for saved in self.portents],
            uses=sum((step.used for step in self.steps), Counter[str]()),
        )


def make_moves(party: Party, bench: Bench, actions: Sequence[Action]) -> Made:
    """Judge each move again, under the write lock, and change the bags. Each craft takes its saved portent.

    If the player saw exact pieces, those are the ones that change.
    """
    party.since.concerns(*(name for move, _ in actions for name in _subjects(move)))
    waiting = {formula: deque(queue) for formula, queue in party.waiting(bench.crafter).items()}
    portents = [_portent_for(bench, move, waiting) for move, _ in actions if isinstance(move, Move)]
    breaks = any(isinstance(move, Break) for move, _ in actions)
    steps = judge_all(bench, actions, books.true_book(party.ledger, party.only) if breaks else None)
    for saved in portents:
        party.use_up(saved)
    for step in steps:
        note_trade(party.ledger, step)
    changes, loans = bag_changes(bench, steps)
    party.since.expect(changes)
    for change in changes:
        party.add(Pile(change.item, change.owner, change.soulbound), change.count)
    return Made(steps, tuple(portents), loans)


def judge_all(bench: Bench, actions: Iterable[Action], true_book: Book | None = None) -> tuple[Step, ...]:
    """One after another. A thing breaks into the parts of the `true_book`, even if some are a secret."""
    breaking = replace(bench, book=true_book) if true_book else bench
    hand, steps = bench.usable.copy(), []
    for move, times in actions:
        steps.append(judge(breaking if isinstance(move, Break) else bench, move, hand, times))
        hand.update(steps[-1].change)
    return tuple(steps)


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
