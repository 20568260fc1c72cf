"""Random play through the command and the page alike, with pages that are left open and pressed later.

The model is a count and a Keep for each pile. Every action must change the bags by just what was shown, and
be refused, with nothing changed, only if the pieces that it showed are no longer there to be had.
"""

import contextlib
import io
import json
import tempfile
from collections import Counter
from functools import partial
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch
from urllib.parse import urlencode

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from craftwise.cli.main import main
from craftwise.web.app import create_app
from craftwise.web.visit import CRAFTER
from tests.campaign.parties import source, started
from tests.web.pages import Page

PEOPLE = ("Ash", "Bo", "Cy")
PARTS = ("Iron Plate", "Oak Rod", "Iron Ingot")
START = {
    ("Oak Rod", "Ash", False): 1,
    ("Oak Rod", None, False): 2,
    ("Iron Ingot", "Ash", False): 2,
    ("Iron Ingot", "Cy", False): 1,
    ("Iron Plate", "Bo", False): 1,
    ("Iron Plate", "Cy", False): 2,
    ("Shovel", "Ash", False): 1,
    ("Shovel", "Ash", True): 1,
    ("Shovel", "Bo", False): 1,
    ("Shovel", None, False): 1,
}
people = st.sampled_from(PEOPLE)
piles = st.sampled_from(list(START))
deeds = st.tuples(st.sampled_from(["add", "remove", "give", "break", "keep"]), piles, people)
sheets = st.dictionaries(st.sampled_from([*PARTS, "Shovel"]), st.integers(1, 3), min_size=1)
modes = st.sampled_from(["add", "set", "replace"])


class Open(NamedTuple):
    """A form on a page that has been drawn, and what it showed that it would do."""

    page: Page
    action: str
    typed: dict
    changes: dict
    still_holds: object
    keeps: dict
    button: str | None = None
    refusal: tuple = ("Since then: #", "Nothing was spent")


class Table(RuleBasedStateMachine):
    @initialize()
    def begin(self):
        self.folder = tempfile.TemporaryDirectory()
        rows = (f"{item},{n},{owner or 'Party'},{'yes' * bound}" for (item, owner, bound), n in START.items())
        self.campaign = started("name,count,owner,soulbound\n" + "\n".join(rows), Path(self.folder.name, "c"))
        self.campaign.shops.add(source("Iron Plate -> Iron Ingot x2", "Smith.txt"))
        app = create_app(self.campaign)
        self.browsers = {name: app.test_client() for name in PEOPLE}
        for name, browser in self.browsers.items():
            browser.set_cookie(CRAFTER, name)
        self.bags, self.keeps, self.open, self.before = Counter(START), Counter(), [], {}

    def teardown(self):
        """Every page that is still open is pressed, however stale."""
        with self.folder:
            while self.open:
                self.press(-1, twice=False)
                self.the_bags_are_as_shown()

    def free(self, pile):
        return max(0, self.bags[pile] - self.keeps[pile])

    def state(self, pile):
        return self.bags[pile], self.keeps[pile]

    def change(self, changes, keeps=()):
        self.before[self.campaign.journal.position()] = self.bags.copy(), self.keeps.copy()
        self.bags.update(changes)
        for pile, keep in dict(keeps).items():
            self.keeps[pile] = keep

    def command(self, *words):
        out = io.StringIO()
        with contextlib.redirect_stdout(out), contextlib.redirect_stderr(out):
            try:
                main([*words, "--campaign", str(self.campaign.path)])
            except SystemExit as stopped:
                return stopped.code, " ".join(out.getvalue().split())

    def meaning(self, deed, pile, person):
        """The changes to counts and to Keeps, or None if the rules forbid it."""
        item, owner, bound = pile
        to = (item, person, False)
        if deed == "add":
            return {pile: 1}, {}
        if deed == "remove":
            return ({pile: -1}, {}) if self.bags[pile] else None
        if deed == "keep":
            return {}, {pile: 1 - min(1, self.keeps[pile])}
        if deed == "give":
            if bound or owner == person or not self.bags[pile]:
                return None
            kept = int(not self.free(pile))
            left = self.keeps[pile] - kept if self.bags[pile] > 1 else 0
            return {pile: -1, to: 1}, {pile: left, to: self.keeps[to] + kept}
        if item == "Shovel" and self.free(pile) and (not bound or owner == person):
            return {pile: -1} | {(part, owner, False): 1 for part in PARTS}, {}
        return None

    @rule(chosen=deeds)
    def type_a_command(self, chosen):
        deed, pile, person = chosen
        item, owner, bound = pile
        if deed in ("remove", "break") and not bound and self.bags[item, owner, True]:
            return  # With no --soulbound these take either kind, the plain first.
        whose = ["--from" if deed == "break" else "--owner", owner or "party", *["--soulbound"] * bound]
        words = {
            "add": ["stock", "set", item, str(self.bags[pile] + 1), *whose]
            if bound
            else ["stock", "add", item, *whose],
            "remove": ["stock", "remove", item, *whose],
            "keep": ["stock", "set", item, "--keep", str(1 - min(1, self.keeps[pile])), *whose],
            "give": ["give", item, "--to", person, *whose],
            "break": ["break", item, "--crafter", person, *whose],
        }[deed]
        meant = self.meaning(deed, pile, person)
        code, said = self.command(*words)
        assert (code == 0) == bool(meant), said
        if meant:
            self.change(*meant)

    @rule(chosen=deeds)
    def open_an_items_page(self, chosen):
        deed, pile, person = chosen
        item, owner, bound = pile
        if not (meant := self.meaning(deed, pile, person)):
            return
        query = urlencode({"name": item, "owner": owner or "", "soulbound": "1" * bound})
        page, shown, was_free = (
            Page(self.browsers[person], f"/bags/item?{query}"),
            self.state(pile),
            self.free(pile),
        )
        action, typed = {
            "add": ("/bags/set", {"count": str(self.bags[pile] + 1)}),
            "remove": ("/bags/set", {"count": str(self.bags[pile] - 1)}),
            "keep": ("/bags/set", {"keep": str(meant[1].get(pile))}),
            "give": ("/bags/give", {"to": person}),
            "break": ("/bags/break", {}),
        }[deed]

        def still_holds():
            takes_a_free_piece = deed == "break" or (deed == "give" and self.free(pile))
            return bool(self.free(pile)) if takes_a_free_piece else self.state(pile) == shown

        assert was_free or deed != "break"
        self.open.append(Open(page, action, typed, meant[0], still_holds, lambda: self.meaning(*chosen)[1]))

    def drawn(self, pieces, crafter):
        """The crafter's own first, then the party's, then the others' by name."""
        changes = Counter()
        for item in Counter(pieces).elements():
            bags = [(item, owner, False) for owner in (crafter, None, *PEOPLE)]
            changes[next(pile for pile in bags if self.free(pile) + changes[pile] > 0)] -= 1
        return changes

    def roll(self, crafter):
        if not self.campaign.portents.queue("Shovel", crafter=crafter):
            self.command("roll", "Shovel", "--roll", "2,2,5", "--crafter", crafter)
            self.change({})
        return self.campaign.portents.queue("Shovel", crafter=crafter)[0]

    def can_be_had(self, changes):
        return all(self.free(pile) >= -count for pile, count in changes.items())

    def can_be_made(self, changes, crafter, portent, any_alike=False):
        """A craft's page names its portent. A plan's names only the dice, which are always the same here."""
        queue = self.campaign.portents.queue("Shovel", crafter=crafter)
        return self.can_be_had(changes) and bool(queue) and (any_alike or queue[0] == portent)

    @rule(crafter=people)
    def open_a_craft(self, crafter):
        portent, page = self.roll(crafter), Page(self.browsers[crafter], "/formula?name=Shovel")
        if "/formula/craft" not in page.forms:
            return
        changes = self.drawn(page.forms["/formula/craft"].values.getlist("use"), crafter)
        assert all(f"from {owner}" in page.text for _, owner, _ in changes if owner not in (crafter, None))

        still_holds = partial(self.can_be_made, changes, crafter, portent)
        made = {("Shovel", crafter, False): 1}
        self.open.append(Open(page, "/formula/craft", {}, dict(changes) | made, still_holds, dict))

    @rule(crafter=people)
    def open_a_plan(self, crafter):
        """Just a plan of one craft under saved dice, as fresh dice may make any other cheaper."""
        portent, page = self.roll(crafter), Page(self.browsers[crafter], "/plans?goal=Shovel")
        form = page.forms.get("/plans/apply")
        plan = json.loads(form.values["steps"]) if form else {}
        if plan.get("step_count") != 1:
            return
        changes = {(e["item"], e["owner"], e["soulbound"]): e["count"] for e in plan["changes"]}
        assert changes == dict(self.drawn(plan["spent"], crafter)) | {("Shovel", crafter, False): 1}
        holds = partial(self.can_be_made, changes, crafter, portent, any_alike=True)
        self.open.append(Open(page, "/plans/apply", {}, changes, holds, dict))

    def recount(self, sheet, mode, owner):
        """What a sheet does to one bag: the changes to its counts, and the Keeps that it ends."""
        stated = {(item, owner, False): count for item, count in sheet.items()}
        if mode == "add":
            return stated, {}
        emptied = [pile for pile in {*self.bags, *self.keeps} if mode == "replace" and pile[1] == owner]
        changes = {pile: stated.get(pile, 0) - self.bags[pile] for pile in {*stated, *emptied}}
        return {pile: n for pile, n in changes.items() if n}, {
            pile: 0 for pile in emptied if self.keeps[pile]
        }

    @rule(sheet=sheets, mode=modes, owner=people)
    def import_a_sheet(self, sheet, mode, owner):
        file = Path(self.folder.name, "sheet.csv")
        file.write_text(
            "name,count\n" + "".join(f"{item},{n}\n" for item, n in sheet.items()), encoding="utf-8"
        )
        meant = self.recount(sheet, mode, owner)
        code, said = self.command("stock", "import", str(file), f"--{mode}", "--crafter", owner)
        assert code == 0, said
        if any(meant):
            self.change(*meant)

    @rule(sheet=sheets, mode=modes, owner=people)
    def preview_loot(self, sheet, mode, owner):
        if not any(meant := self.recount(sheet, mode, owner)):
            return
        typed = {"text": "\n".join(f"{item} x{n}" for item, n in sheet.items()), "mode": mode, "owner": owner}
        page, keeps = Page(self.browsers[owner], "/loot").send("/loot", **typed), self.keeps.copy()

        def still_holds():
            return self.recount(sheet, mode, owner) == meant and all(
                self.keeps[e] == keeps[e] for e in meant[1]
            )

        refusal = ("not what the last preview showed",)
        self.open.append(Open(page, "/loot", typed, meant[0], still_holds, meant[1].copy, "take", refusal))

    @rule(crafter=people, on_the_page=st.booleans())
    def trade(self, crafter, on_the_page):
        can_pay = any(self.free(("Iron Plate", owner, False)) for owner in (None, *PEOPLE))
        changes = dict(self.drawn(["Iron Plate"] * can_pay, crafter)) | {("Iron Ingot", crafter, False): 2}
        if on_the_page and can_pay:
            page = Page(self.browsers[crafter], "/shops").follow("/shops/trade")
            holds = partial(self.can_be_had, changes)
            self.open.append(Open(page, "/shops/trade", {"back": "/shops"}, changes, holds, dict))
        else:
            code, said = self.command("trade", "Iron Ingot", "--crafter", crafter)
            assert (code == 0) == can_pay, said
            if can_pay:
                self.change(changes)

    @precondition(lambda self: self.open)
    @rule(which=st.integers(0, 9), twice=st.booleans())
    def press(self, which, twice):
        form = self.open.pop(which % len(self.open))
        holds = form.still_holds()
        keeps = form.keeps() if holds else {}
        answer = form.page.send(form.action, form.button, **form.typed)
        if holds:
            self.change(form.changes, keeps)
        else:
            assert [words for words in form.refusal if words not in answer.text] == []
        if twice:
            form.page.send(form.action, form.button, **form.typed)

    @rule(crafter=people, meanwhile=st.lists(deeds, max_size=2))
    def craft_on_a_terminal_while_others_play(self, crafter, meanwhile):
        self.roll(crafter)
        shown = []

        def think_it_over(answer):
            shown.append(self.drawn(answer.craft.consumed, crafter))
            lenders = {owner for _, owner, _ in shown[0]} - {crafter, None}
            assert {loan.owner for loan in answer.borrowed} == lenders
            for each in meanwhile:
                self.type_a_command(each)
            return True

        with (
            patch("craftwise.cli.craft._confirm", think_it_over),
            patch("craftwise.cli.terminal.someone_is_typing", lambda: True),
        ):
            code, said = self.command("craft", "Shovel", "--crafter", crafter)
        if shown and self.can_be_had(shown[0]):
            assert code == 0, said
            self.change(dict(shown[0]) | {("Shovel", crafter, False): 1})
        elif shown:
            assert (code, "Since then: #" in said, "Nothing was spent" in said) == (1, True, True)

    @rule()
    def undo(self):
        if (last := self.campaign.journal.log(0).next_undo).action != "shop":
            assert self.command("undo")[0] == 0
            self.bags, self.keeps = self.before[last.id]

    @invariant()
    def the_bags_are_as_shown(self):
        held = {(e.item, e.owner, e.soulbound): (e.count, e.keep) for e in self.campaign.stock.list().stock}
        assert held == {pile: self.state(pile) for pile in {*+self.bags, *+self.keeps}}


TestTable = Table.TestCase
TestTable.settings = settings(max_examples=15, stateful_step_count=30, phases=[Phase.generate])
