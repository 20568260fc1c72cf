"""Random actions and undos, against a model that keeps whole snapshots where the campaign keeps rows."""

import tempfile
from collections import Counter
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from craftwise.alchemy.plans.planner import plan
from craftwise.errors import Refused
from tests.campaign.parties import started

PARTS = ("Iron Plate", "Oak Rod", "Iron Ingot")
people = st.sampled_from(["Ash", "Bo"])
items = st.sampled_from([*PARTS, "Ruby", "Shovel"])
formulas = st.sampled_from(["Shovel", "Shovel", "Ruby Ring"])
hands = st.sampled_from([(1, 2, 2), (4, 4, 5), (1, 3, 5), (4, 5, 6), (2, 2, 2)])
counts = st.integers(1, 3)


class Portent(NamedTuple):
    serial: int
    crafter: str
    formula: str
    dice: tuple
    typed: bool


class Table(RuleBasedStateMachine):
    @initialize(seed=st.integers(0, 99))
    def begin(self, seed):
        self.folder = tempfile.TemporaryDirectory()
        stock = "name,count,owner\nOak Rod,2,Ash\nIron Ingot,3,Ash\nIron Plate,2,Bo\nShovel,1,Bo"
        self.campaign = started(stock, Path(self.folder.name, "c"), seed)
        self.bags = Counter(
            {
                ("Oak Rod", "Ash", False): 2,
                ("Iron Ingot", "Ash", False): 3,
                ("Iron Plate", "Bo", False): 2,
                ("Shovel", "Bo", False): 1,
            }
        )
        self.portents, self.history, self.serials = set(), [], count()

    def teardown(self):
        self.folder.cleanup()

    def remember(self):
        """Each action's snapshot: the bags and portents before it, and the dice that it rolled."""
        self.history.append((self.bags.copy(), self.portents.copy(), rolled := set()))
        return rolled

    def next_portent(self, crafter, formula):
        return min((p for p in self.portents if (p.crafter, p.formula) == (crafter, formula)), default=None)

    def reach(self, item, crafter):
        other = "Bo" if crafter == "Ash" else "Ash"
        return [(item, crafter, False), (item, crafter, True), (item, other, False)]

    def draw(self, item, crafter):
        slot = next(slot for slot in self.reach(item, crafter) if self.bags[slot] > 0)
        self.bags[slot] -= 1
        return slot

    @rule(item=items, n=counts, owner=people)
    def add(self, item, n, owner):
        self.campaign.loot.add(f"{item} x{n}", owner=owner)
        self.remember()
        self.bags[item, owner, False] += n

    @rule(item=items, n=counts, giver=people)
    def give(self, item, n, giver):
        to = "Bo" if giver == "Ash" else "Ash"
        if self.bags[item, giver, False] < n:
            with pytest.raises(Refused):
                self.campaign.stock.give({item: n}, to, giver=giver)
            return
        self.campaign.stock.give({item: n}, to, giver=giver)
        self.remember()
        self.bags.update({(item, giver, False): -n, (item, to, False): n})

    @rule(item=items, owner=people)
    def remove(self, item, owner):
        slots = [slot for slot in self.reach(item, owner)[:2] if self.bags[slot]]
        if not slots:
            with pytest.raises(Refused):
                self.campaign.stock.remove(item, owner=owner)
            return
        self.campaign.stock.remove(item, owner=owner)
        self.remember()
        self.bags[slots[0]] -= 1

    @rule(crafter=people)
    def break_a_shovel(self, crafter):
        if not any(self.bags[slot] for slot in self.reach("Shovel", crafter)):
            with pytest.raises(Refused):
                self.campaign.stock.break_down("Shovel", crafter=crafter)
            return
        self.campaign.stock.break_down("Shovel", crafter=crafter)
        self.remember()
        _, owner, _ = self.draw("Shovel", crafter)
        self.bags.update((part, owner, False) for part in PARTS)

    @rule(formula=formulas, crafter=people, typed=st.none() | hands, yes=st.sampled_from([None, True, False]))
    def craft(self, formula, crafter, typed, yes):
        portent = self.next_portent(crafter, formula)
        options = {
            "crafter": crafter,
            "category": "Lunar" if typed == (4, 4, 5) else None,
            "confirm": None if yes is None else lambda _: yes,
        }
        if portent and typed not in (None, portent.dice):
            with pytest.raises(Refused, match="never rolled again"):
                self.campaign.crafting.craft(formula, typed, **options)
            return
        crafted = self.campaign.crafting.craft(formula, typed, **options)
        assert crafted.dice == (portent.dice if portent else typed or crafted.dice)
        assert crafted.made == (crafted.solution.works and yes is not False)
        if crafted.made or not portent:
            rolled = self.remember()
        if not portent:
            portent = Portent(next(self.serials), crafter, formula, crafted.dice, bool(typed))
            self.portents.add(portent)
            rolled |= set() if typed else {portent}
        if crafted.made:
            self.portents.remove(portent)
            for item in Counter(crafted.solution.craft.consumed).elements():
                self.draw(item, crafter)
            self.bags[formula, crafter, typed == (4, 4, 5)] += 1

    @rule(crafter=people, n=st.integers(1, 2))
    def apply_a_plan(self, crafter, n):
        best = plan(self.campaign.bench(crafter), {"Shovel": n}, shopping=False)
        if not best.works:
            return
        done = self.campaign.plans.apply(best)
        rolled = self.remember()
        for dice in done.entry.dice:
            if portent := self.next_portent(crafter, "Shovel"):
                assert dice == portent.dice
                self.portents.remove(portent)
            else:
                rolled.add(Portent(next(self.serials), crafter, "Shovel", dice, False))
        gained = 0
        for change in done.changes:
            assert self.bags[change.item, change.owner, change.soulbound] == change.before
            assert change.owner == crafter or (change.after < change.before and not change.soulbound)
            self.bags[change.item, change.owner, change.soulbound] = change.after
            gained += (change.after - change.before) * (change.item == "Shovel")
        assert gained == n

    @rule(formula=formulas, crafter=people)
    def clear(self, formula, crafter):
        if portent := self.next_portent(crafter, formula):
            self.campaign.portents.clear(formula, crafter=crafter)
            self.remember()
            self.portents.remove(portent)

    @rule(times=counts)
    def undo(self, times):
        for _ in range(times):
            if not self.history:
                with pytest.raises(Refused, match="nothing to undo"):
                    self.campaign.journal.undo()
                return
            self.campaign.journal.undo()
            self.bags, before, rolled = self.history.pop()
            self.portents = before | rolled | {each for each in self.portents if not each.typed}

    @invariant()
    def agrees(self):
        held = {(e.item, e.owner, e.soulbound): e.count for e in self.campaign.stock.list().stock}
        assert held == +self.bags
        listed = sorted(self.campaign.portents.list().portents, key=lambda each: each.id)
        assert [(e.crafter, e.formula, e.dice, e.typed) for e in listed] == [
            each[1:] for each in sorted(self.portents)
        ]


TestTable = Table.TestCase
TestTable.settings = settings(max_examples=15, stateful_step_count=30)
