"""The moves that a way of play chooses among, each as what it needs of a bag and does to it.

A formula's handfuls are found by Lawler's method: find the best handful under each effect, and then ask
again with one piece fewer of each of its kinds in turn. Left to run, that finds every handful that has no
piece to spare. Asking also without the whole handful finds, early, those that later copies will need.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product

from craftwise.alchemy.bench import Offer
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.luck.kinds import Allowance, Kinds, Tally
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.rolls import (
    ANY_ROLL,
    BITS,
    KEEPS_A_PIECE,
    KEEPS_ALL,
    Effects,
    serving,
    telling_portents,
)
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action, AnyMove, Break, Follow, Step, judge
from craftwise.alchemy.portents import NO_HELP
from craftwise.alchemy.referee import Foul, Move
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import move_of
from craftwise.optimise.deadline import Deadline

_MOST_CHOICES_OF_MEMBERS = 4
_ASKS_AT_ONCE = 6
_TO_BE_MADE = 4
"""A piece that is not in the bag weighs so many times more."""
_WORK_A_SEARCH, _WORK_AN_ASK, _WORK_A_HANDFUL, _WORK_A_LOOK = 1.5, 0.15, 0.4, 0.0005
Caps = tuple[tuple[str, int], ...]


@dataclass(frozen=True, eq=False)
class MenuMove:
    """An *entry* of the menu: a move in kinds. `needs` and `change` are packed as a bag is."""

    move: AnyMove
    item: str
    effects: Effects
    """A craft can be made on any roll that allows one of these."""
    used: Mapping[str, int]
    consumed: Mapping[str, int]
    gives: Mapping[str, int]
    needs: int
    change: int


class Menu:
    def __init__(
        self,
        quest: Quest,
        formulas: Sequence[str],
        offers: Collection[Offer],
        seeds: Sequence[Action],
        work: Work,
    ) -> None:
        """`seeds` are moves of plans that are known to be of use. `work` limits the search for handfuls."""
        self.quest, self.formulas, self.seeds = quest, formulas, seeds
        self.kinds = kinds = Kinds(quest, formulas, offers)
        self._supply = Counter(dict.fromkeys(kinds.products, MAX_COUNT))
        for name, count in quest.scope.supply.items():
            if name in kinds.kind_of and name not in kinds.products:
                self._supply[kinds.kind_of[name]] += count
        self.complete = True
        """Whether every handful is here."""
        self.entries: list[MenuMove] = []
        for left, name in zip(range(len(formulas), 0, -1), formulas, strict=True):
            share = Work(work.left / left)
            work.left -= share.left
            known = [kinds.in_kinds(m) for m, _ in seeds if isinstance(m, Move) and m.formula == name]
            moves = [*filter(None, known), *self._handfuls(name, share)]
            for move in {frozenset(move.pieces.items()): move for move in moves}.values():
                self.entries += self._crafts(move)
            work.left += max(0, share.left)
        follows = [move for move, _ in seeds if isinstance(move, Follow) and move.offer in offers]
        follows += [move for offer in offers for move in self._follows(offer)]
        self._add([move for place, move in enumerate(follows) if move not in follows[:place]])
        used = {name for entry in self.entries for name in entry.used}
        breakable = [
            name for name in kinds.members if name in quest.bench.book.parts and quest.scope.supply[name]
        ]
        # A product that also goes into things could be used up and made again, and the new one then broken.
        self._add([Break(name) for name in breakable if name not in used & kinds.products])

    def actions(self, entry: MenuMove, hand: Counter[str]) -> list[Action]:
        """The entry as moves with real pieces, after any breaks that they need. `hand` follows the breaks."""
        breaks: list[Action] = []
        move, others = entry.move, Counter(entry.used)
        if isinstance(move, Move):
            others -= move.used
            move = self.kinds.in_materials(move, hand, breaks)
        taken = move.used if isinstance(move, Move) else Counter()
        for name in others.elements():
            self.kinds.take([name], hand, taken, breaks)
        return [*breaks, (move, 1)]

    def consumed(self, entry: MenuMove, move: AnyMove) -> Mapping[str, int]:
        """What the entry consumes, when it is made as this move with real pieces."""
        return move.consumed if isinstance(move, Move) and entry.consumed else entry.consumed

    def _handfuls(self, formula: str, work: Work) -> Iterator[Move]:
        bench, kinds = self.quest.bench, self.kinds
        portents = [
            each for each in telling_portents(bench, formula) if not BITS[each.effect] & KEEPS_A_PIECE
        ]
        groups = ((NO_HELP,), *((each.effect,) for each in portents))
        ask = Ask.of(bench.formulas[formula])
        slots = max(ask.most_pieces(effect, bench.feats) for (effect,) in groups)
        held = {kind: min(count, slots) for kind, count in self._supply.items()}
        # What is in the bag goes before what must be made, and weak pieces go before strong ones.
        weights = {
            kind: (1 + kinds.strength[kind]) * (1 if kinds.counts[kind] else _TO_BE_MADE) for kind in held
        }
        shelf = Shelf(Lot(weights[kind], kind, held[kind], bench.book.items[kind].values) for kind in held)

        searches = [_Lawler(held) for _ in groups]
        while asked := list(dict.fromkeys(caps for each in searches for caps in each.next_questions(work))):
            search = Search(
                shelf, bench.feats, [ask._replace(caps=caps) for caps in asked], groups, Deadline()
            )
            for (number, caps), (group, each) in product(enumerate(asked), enumerate(searches)):
                if caps in each.asked and not each.knows(caps):
                    move = move_of(bench, formula, None, shelf, search.placement(number, group))
                    each.learn(caps, move.used if move else None)
                    if move:
                        work.left -= _WORK_A_HANDFUL
                        yield replace(move, pieces=dict(sorted(move.pieces.items())))
            if not work.allows(_WORK_A_SEARCH + _WORK_AN_ASK * len(asked)):
                break
        self.complete &= not any(each.waiting for each in searches)

    def _crafts(self, move: Move) -> Iterator[MenuMove]:
        """The handful as it is and, if it needs no help, under the portents that keep pieces."""
        bench = self.quest.bench
        effects = serving(bench, move)
        formula = bench.formulas[move.formula]
        tools = [[n for n in bench.book.members(tool) if self._supply[n]] for tool in formula.tools]
        for chosen in islice(product(*tools), _MOST_CHOICES_OF_MEMBERS if effects else 0):
            used, gives = move.used + Counter(set(chosen)), {move.formula: formula.makes}
            yield self._entry(move, move.formula, used, move.used, gives, effects)
            if effects == ANY_ROLL and move.used:
                yield self._entry(move, move.formula, used, {}, gives, KEEPS_ALL)
                for kept in move.used:
                    consumed = move.used - Counter([kept])
                    yield self._entry(
                        replace(move, kept=kept), move.formula, used, consumed, gives, KEEPS_A_PIECE
                    )

    def _follows(self, offer: Offer) -> Iterator[Follow]:
        """With all of a group's pieces of one member."""
        book, takes = self.quest.bench.book, offer.recipe.takes
        groups = [name for name in takes if name in book.groups]
        choices = product(*([name for name in book.members(g) if self._supply[name]] for g in groups))
        for members in islice(choices, _MOST_CHOICES_OF_MEMBERS):
            chosen = {group: {name: takes[group]} for group, name in zip(groups, members, strict=True)}
            yield Follow(offer.recipe, chosen, offer.shop)

    def _add(self, moves: Sequence[Break | Follow]) -> None:
        for move in moves:
            try:
                step: Step = judge(self.quest.bench, move, self._supply)
            except Foul:
                continue
            self.entries.append(self._entry(move, step.item, step.used, step.consumed, step.gives, ANY_ROLL))

    def _entry(
        self,
        move: AnyMove,
        item: str,
        used: Mapping[str, int],
        consumed: Mapping[str, int],
        gives: Mapping[str, int],
        effects: Effects,
    ) -> MenuMove:
        kinds = self.kinds
        allowance: dict[Tally, int] = {}
        if not isinstance(move, Move):
            tally = Allowance(move.item if isinstance(move, Break) else move.offer)
            allowance = {tally: 1} if tally in kinds.counts else {}
        needs = kinds.packed(used) + kinds.packed(allowance)
        change = kinds.packed(kinds.merged(gives)) - kinds.packed(consumed) - kinds.packed(allowance)
        return MenuMove(move, item, effects, used, consumed, gives, needs, change)


class _Lawler:
    """The search for all handfuls under one effect. A question is the most that may be used of some kinds."""

    def __init__(self, held: Mapping[str, int]) -> None:
        self._held = held
        self.waiting: deque[Caps] = deque([()])
        self.asked: list[Caps] = []
        self._seen: set[Caps] = {()}
        self._remainders: set[Caps] = {()}
        self._handfuls: list[Counter[str]] = []
        self._too_tight: list[Caps] = []

    def next_questions(self, work: Work) -> list[Caps]:
        """The next few that no earlier answer settles."""
        self.asked = []
        while self.waiting and len(self.asked) < _ASKS_AT_ONCE and work.left > -_WORK_A_SEARCH:
            caps = self.waiting.popleft()
            work.left -= _WORK_A_LOOK * (1 + len(self._handfuls) + len(self._too_tight))
            if not self.knows(caps):
                self.asked.append(caps)
        return self.asked

    def knows(self, caps: Caps) -> bool:
        for handful in self._handfuls:
            if all(handful[kind] <= cap for kind, cap in caps):
                self._branch(caps, handful)
                return True
        most = {**self._held, **dict(caps)}
        return any(all(most[kind] <= cap for kind, cap in tight) for tight in self._too_tight)

    def learn(self, caps: Caps, handful: Counter[str] | None) -> None:
        if handful is None:
            self._too_tight.append(caps)
        else:
            self._handfuls.append(handful)
            self._branch(caps, handful)

    def _branch(self, caps: Caps, handful: Counter[str]) -> None:
        def narrowed(changes: Mapping[str, int]) -> Caps:
            return tuple(sorted({**dict(caps), **changes}.items()))

        branches = [narrowed({kind: count - 1}) for kind, count in handful.items()]
        if caps in self._remainders:
            most = {**self._held, **dict(caps)}
            branches.insert(0, narrowed({kind: most[kind] - count for kind, count in handful.items()}))
            self._remainders.add(branches[0])
        self.waiting += [each for each in dict.fromkeys(branches) if each not in self._seen]
        self._seen.update(branches)
