"""Play mixed with edits, renames, hiding, undo and redo, against a model that knows items by what they are.

Whatever an item is called by now, the model calls it "kelp" or "net". So a piece, a portent or a core that
a rename or an undo leaves behind shows as a difference.
"""

import random
from itertools import count

import pytest

from craftwise.api.campaign import Campaign
from craftwise.errors import Refused, TurnedDown
from tests.campaign.parties import source

BOOK = """
Qkelp [2 Water]
Qpearl [3 Water], hidden
Qnet: [2 Water], Capacity 1, Core Qkelp
Qnet breaks into: Qkelp, Qpearl
Qcrown: [90 Fire], Capacity 1, Core Qpearl
Qkelp x2 -> Qrope
"""
THINGS = ("kelp", "pearl", "net", "crown", "rope")
TYPED = (1, 1, 2)


class Table:
    def __init__(self, rng):
        self.rng = rng
        self.players = Campaign(seed=1)
        self.gm = self.players.viewed(gm=True)
        self.gm.new(source(BOOK), source("Qkelp x2, owner Ash"), crafters=["Ash", "Bo"], must_learn=True)
        self.state = {("name", each): f"Q{each}" for each in THINGS}
        self.state |= {("bag", "kelp", "Ash"): 2, ("hidden", "pearl"): True, ("water", "kelp"): 2}
        self.called = {each: {f"Q{each}"} for each in THINGS}
        self.fresh_names = (f"Z{number}z" for number in count())
        self.done, self.undone, self.rolled = {}, [], None
        self.gm.crafters.learn(["Qcrown"], everyone=True)

    def pick(self, *choices):
        return self.rng.choice(choices)

    def name(self, thing):
        return self.state["name", thing]

    def held(self, thing):
        return sum(self.state.get(("bag", thing, owner), 0) for owner in ("Ash", "Bo"))

    def did(self, entry, facts=(), bags=()):
        """Note each fact's old and new value. Coming to hold a thing reveals it."""
        if entry:
            changes = dict(facts) | {key: self.state.get(key, 0) + more for key, more in dict(bags).items()}
            changes |= {("hidden", key[1]): None for key, more in dict(bags).items() if more > 0}
            changes = {key: (self.state.get(key), new) for key, new in changes.items()}
            self.done[entry.id] = {key: pair for key, pair in changes.items() if pair[0] != pair[1]}
            self.undone.clear()
            self.apply(self.done[entry.id])

    def apply(self, changes, backwards=False):
        for key, (old, new) in changes.items():
            old, new = (new, old) if backwards else (old, new)
            self.state[key] = (self.state.get(key) or 0) + (new or 0) - (old or 0) if key[0] == "bag" else new

    def attempt(self, action, allowed):
        if allowed:
            return action().entry
        with pytest.raises(TurnedDown):
            action()
        return None

    def find(self):
        thing, owner, pieces = (
            self.pick(*THINGS, "kelp", "net"),
            self.pick("Ash", "Ash", "Bo"),
            self.pick(1, 2),
        )
        done = self.players.loot.add(f"{self.name(thing).lower()} x{pieces}", owner=owner)
        self.did(done.entry, bags={("bag", thing, owner): pieces})

    def lose_all(self):
        thing, owner = self.pick(*THINGS), self.pick("Ash", "Bo")
        pieces = self.state.get(("bag", thing, owner), 0)
        entry = self.attempt(
            lambda: self.players.stock.remove({self.name(thing): pieces}, owner=owner), pieces
        )
        self.did(entry, bags={("bag", thing, owner): -pieces})

    def break_a_net(self):
        if not (self.state.get(("bag", "net", "Ash"))):
            return
        done = self.players.stock.break_down(self.name("net"), crafter="Ash")
        self.did(
            done.entry,
            bags={("bag", each, "Ash"): 1 for each in ("kelp", "pearl")} | {("bag", "net", "Ash"): -1},
        )

    def may_make_a_net(self):
        return not any(map(self.state.get, [("hidden", "net"), ("hidden", "kelp"), ("retired", "net")]))

    def learn(self):
        entry = self.attempt(
            lambda: self.players.crafters.learn([self.name("net")], crafter="Ash"), self.may_make_a_net()
        )
        self.did(entry, {("learnt", "net"): True})

    def type_in_a_portent(self):
        if not (self.state.get(("learnt", "net"))):
            return
        entry = self.attempt(
            lambda: self.players.portents.roll(self.name("net"), TYPED, crafter="Ash"), self.may_make_a_net()
        )
        self.did(entry, {("portent", "net"): TYPED})

    def make_a_net(self):
        if not (self.state.get(("learnt", "net")) and self.state.get(("bag", "kelp", "Ash"))):
            return
        entry = self.attempt(
            lambda: self.players.crafting.craft(self.name("net"), TYPED, crafter="Ash"), self.may_make_a_net()
        )
        self.did(entry, {("portent", "net"): None}, {("bag", "net", "Ash"): 1, ("bag", "kelp", "Ash"): -1})

    def roll_dice_that_stay_for_ever(self):
        if self.rolled or self.state.get(("retired", "crown")):
            return
        self.rolled = self.gm.portents.roll(self.name("crown"), crafter="Ash").portent.dice
        self.undone.clear()

    def rename(self):
        thing = self.pick(*THINGS)
        self.called[thing].add(new := next(self.fresh_names))
        self.did(self.players.book.rename(self.name(thing), new).entry, {("name", thing): new})

    def revalue(self):
        water = self.pick(2, 3, 4)
        self.did(
            self.players.book.set(f"{self.name('kelp')} [{water} Water]").entry, {("water", "kelp"): water}
        )

    def hide_or_reveal(self):
        thing = self.pick(*THINGS)
        hidden = self.state.get(("hidden", thing))
        edit = self.players.book.reveal if hidden else self.players.book.hide
        self.did(
            self.attempt(lambda: edit(self.name(thing)), not self.held(thing)),
            {("hidden", thing): None if hidden else True},
        )

    def retire_or_restore(self):
        thing = self.pick("net", "crown", "rope")
        retired = self.state.get(("retired", thing))
        edit = self.players.book.restore if retired else self.players.book.retire
        self.did(edit(self.name(thing)).entry, {("retired", thing): None if retired else True})

    def undo(self):
        if not (self.done):
            return
        entry = self.pick(max(self.done), *sorted(self.done)[-4:])
        try:
            self.players.journal.undo(earlier=entry)
        except Refused as refusal:
            assert entry != max(self.done)
            self.says_no_secret(str(refusal))
        else:
            self.undone.append(self.done.pop(entry))
            self.apply(self.undone[-1], backwards=True)

    def redo(self):
        if entry := self.attempt(self.players.journal.redo, self.undone):
            self.done[entry.id] = self.undone.pop()
            self.apply(self.done[entry.id])

    def says_no_secret(self, text):
        secret = [name for each in THINGS if self.state.get(("hidden", each)) for name in self.called[each]]
        assert not [name for name in secret if name.lower() in text.lower()]

    def nothing_is_stranded_or_lost(self):
        state, name, bench = self.state, self.name, self.gm.bench("Ash")
        items = bench.book.items
        assert items.keys() == set(map(name, THINGS))
        assert {(each.item, each.owner): each.count for each in bench.stock} == {
            (name(key[1]), key[2]): pieces for key, pieces in state.items() if key[0] == "bag" and pieces
        }
        for thing in THINGS:
            marks = [bool(state.get((mark, thing))) for mark in ("hidden", "retired")]
            assert [items[name(thing)].hidden, items[name(thing)].retired] == marks
        assert (items[name("net")].formula.core, items[name("kelp")].values[4]) == (
            name("kelp"),
            state["water", "kelp"],
        )
        assert set(bench.book.parts[name("net")]) == {name("kelp"), name("pearl")}
        assert [each.mentions for each in bench.book.recipes] == [[name("rope"), name("kelp")]]
        assert (name("net") in bench.known) == bool(
            state.get(("learnt", "net")) and not state.get(("retired", "net"))
        )
        waiting = {name("net"): state.get(("portent", "net")), name("crown"): self.rolled}
        saved = {each.formula: each.dice for each in self.gm.portents.list().portents}
        assert saved == {formula: dice for formula, dice in waiting.items() if dice}

    def nothing_is_leaked(self):
        players = self.players
        answers = [
            players.journal.log(None),
            players.book.show(),
            players.portents.list(),
            players.crafters.list(),
        ]
        self.says_no_secret(" ".join(each.model_dump_json() for each in [*answers, players.stock.list()]))


PLAY = (Table.find, Table.lose_all, Table.break_a_net, Table.learn, Table.type_in_a_portent, Table.make_a_net)
EDITS = (Table.rename, Table.revalue, Table.hide_or_reveal, Table.hide_or_reveal, Table.retire_or_restore)
STEPS = (*PLAY, *EDITS, Table.lose_all, Table.roll_dice_that_stay_for_ever, Table.redo, *[Table.undo] * 6)


@pytest.mark.parametrize("seed", range(5))
def test_nothing_is_stranded_lost_or_leaked(seed):
    table = Table(random.Random(seed))
    for _ in range(100):
        table.pick(*STEPS)(table)
        table.nothing_is_stranded_or_lost()
        table.nothing_is_leaked()
