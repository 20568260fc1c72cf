"""Every format's kept sample opens whole."""

import json
import sqlite3
from contextlib import closing
from decimal import Decimal

import pytest

from craftwise.alchemy.bench import Feats
from craftwise.alchemy.items import Formula
from craftwise.campaign import formats
from craftwise.errors import Refused
from tests.campaign.parties import bags, sample, saved

BREASTPLATE = "Hyper Dimensional Mythrite Breastplate"
every_format = pytest.mark.parametrize("version", range(1, formats.VERSION + 1))


@every_format
def test_the_book_and_the_rules_are_whole(version, craftwise):
    campaign = sample(version)
    bench = campaign.bench("Bo")
    assert bench.book.formulas[BREASTPLATE] == Formula(
        needs=(2, 6, 0, 12, 6), capacity=6, core="Mythrite Lodestone"
    )
    assert bench.book.parts == {"Shovel": ["Iron Ingot", "Iron Plate", "Oak Rod"]}
    assert bench.book.items["Odd Gem"].values == (0, 0, 3, 0, 0)
    assert bench.book.items["Ruby"].cost == Decimal("12.5")
    assert not bench.book.items["Río Token"].defined
    assert bench.house_rules.changed() == {"reroll_together": True, "incense_item": ""}
    assert bench.feats == Feats(adds=(0, 0, 0, 0, 1), slots=(1, 0, 0, 0, 0))
    assert bench.known == {"Shovel"}
    assert campaign.bench("Ash").known == {"Shovel", "Ruby Ring", BREASTPLATE}
    assert campaign.settings.summary().tables == {"wod": {"difficulty": {"crafting": 5}}}
    assert craftwise("wod", "plan", "katana", "--json").json["crafting"]["difficulty"] == 6


@every_format
def test_the_bags_the_portents_and_the_journal_are_whole(version):
    campaign = sample(version)
    held = bags(campaign)
    assert (held["Shovel, Ash, Soulbound"], held["Río Token"], held["Ruby, Cy"]) == (1, 2, 2)
    assert campaign.bench().usable["Ruby"] == 1
    assert saved(campaign) == [(BREASTPLATE, (1, 2, 2, 3))]
    entries = campaign.journal.log(None).entries
    assert [(each.id, each.action) for each in entries[:12] if each.undone] == [(8, "give")]
    assert [each.dice for each in entries[:12] if each.action == "craft"] == [((4, 4, 5),), ((1, 2, 3),)]


@every_format
def test_every_action_can_still_be_undone(version):
    campaign = sample(version)
    while campaign.journal.log().next_undo:
        campaign.journal.undo()
    assert bags(campaign) == {
        "Hardened Leather Straps, Ash": 1,
        "Iron Ingot, Ash": 3,
        "Mythrite Lodestone, Ash": 1,
        "Steam Elemental Heart, Ash": 1,
        "Iron Plate, Bo": 1,
        "Shotgun Barrel, Bo": 1,
        "Shovel, Bo": 1,
        "Ruby, Cy": 2,
        "Spirit Coral, Cy": 1,
    }
    assert saved(campaign) == [("Shovel", (1, 2, 3))]
    assert campaign.bench("Bo").feats == Feats()


def test_format_1_is_read_as_it_is_and_upgraded_by_its_first_change(craftwise):
    campaign = sample(1)
    untouched, log, bench = campaign.path.read_bytes(), campaign.journal.log(None), campaign.bench("Ash")
    assert campaign.projects.list().projects == ()
    assert craftwise("stock", "remove", "Ruby x9").code == 1
    assert campaign.path.read_bytes() == untouched
    craftwise("project", "start", "wod", "katana")
    assert (campaign.journal.log(None).entries[:-1], campaign.bench("Ash")) == (log.entries, bench)
    assert campaign.projects.downtime().project.next == ()


def test_the_projects_of_format_2_go_on_from_where_they_stood():
    projects = sample(2).viewed(gm=True).projects
    ring = projects.status("ring")
    assert (ring.elapsed, ring.gauges[0].done, len(ring.secrets)) == (11, 50, 1)
    assert projects.status("hearthstone-amulet").elapsed == 21
    assert projects.status("gauss-pistol").turns > 1
    katana = projects.status("katana")
    assert (katana.elapsed, projects.play("katana").played[0].roll.faces) == (1, katana.saved)
    for each in projects.list().projects:
        assert projects.downtime(each.name, supplied=True).project.next == ()


@pytest.mark.parametrize("version", [1, 2])
def test_an_old_entry_is_undone_from_under_later_ones_and_redone(version):
    campaign = sample(version)
    campaign.loot.add("río token")
    campaign.journal.undo(earlier=5)
    assert (bags(campaign)["Río Token"], "Odd Gem" in bags(campaign)) == (1, False)
    campaign.journal.redo()
    assert (bags(campaign)["Río Token"], campaign.bench().book.items["Odd Gem"].values[2]) == (3, 3)
    with pytest.raises(Refused, match="#12: Bo made Shovel"):
        campaign.journal.undo(earlier=10)


def test_an_old_campaigns_incense_stays_free_when_an_old_house_rule_is_undone():
    campaign = sample(1)
    was = json.dumps([["settings", ["house_rules"], {"name": "house_rules", "value": "{}"}]])
    with closing(sqlite3.connect(campaign.path)) as db, db:
        db.execute(
            "INSERT INTO journal (at, action, text, details, dice, changes, reversal) "
            "VALUES ('2027-01-02T03:44:30+00:00', 'update', 'The GM updated it', '[]', '[]', '[]', ?)",
            (was,),
        )
    assert campaign.journal.log().next_undo.gm_only
    campaign.journal.undo()
    assert campaign.bench().house_rules.changed() == {"incense_item": ""}


def test_the_recipes_secrets_and_shops_of_format_3_are_whole():
    campaign = sample(3)
    bench, whole = campaign.bench("Cy"), campaign.viewed(gm=True).whole_book()
    assert [each.mentions for each in whole.recipes] == [["Rope", "Chaff", "Fibre", "Knife"]]
    assert (whole.members("Fibre"), whole.items["Seaweed"].note) == (("Flax", "Seaweed"), "Slimy")
    assert (whole.formulas["Dart"].makes, whole.formulas["Dart"].tools) == (4, ("Knife",))
    assert (
        whole.items["Old Boot"].retired,
        "Star Shard" in whole.items.keys() - bench.book.items.keys(),
    ) == (True, True)
    assert [book.items["Strange Egg"].values[1] for book in (whole, bench.book)] == [5, 0]
    assert "Star Shard" not in campaign.journal.log(None).model_dump_json()
    assert [trade.limit for trade in bench.shops[0].trades] == [1]
    assert (bench.feats.capacity, bench.usable["Knife"]) == (1, 0)
    campaign.journal.redo()
    assert bags(campaign)["Pearl, Bo"] == 1
    assert campaign.projects.downtime("revolver", supplied=True).project.next == ()
