from pathlib import Path

import pytest

from craftwise.api.setups import read_project
from craftwise.errors import BadInput
from craftwise.files.catalogue import read_catalogue
from craftwise.files.text import Source
from craftwise.overseer.game import GAME
from craftwise.overseer.plan import plan
from craftwise.overseer.play import PLAY
from tests.overseer.projects import character, project

CLEAN = """Name,Price,Craft,Specialties,Parts,For sale,Blueprint
Rifle,DD+1200,ranged,"Energetics, Mechanics",Coil x2,,
Coil,1200,device,,,no,found
"""


def read(text, encoding="utf-8"):
    return read_catalogue([Source("shop.csv", text.encode(encoding))])


def test_each_column_is_read():
    rifle, coil = read(CLEAN).values()
    assert (rifle.price, rifle.specialties, rifle.parts) == (
        "DD+1200",
        ("Energetics", "Mechanics"),
        {"Coil": 2},
    )
    assert (rifle.for_sale, coil.for_sale, rifle.blueprint, coil.blueprint) == (True, False, "buy", "found")


def test_a_sheet_as_people_keep_it_gives_the_same_items():
    kept = (
        "Our shop\r\n\r\nITEM NAME;Rank;Reward Points;Notes;craft;Specialty;Components;Sold;Blueprint\r\n"
        "Rifle;dd;1.200;loud;ranged;Energetics, Mechanics;2× Coil;Yes;-\r\n;;;;;;;;\r\n"
        "Coil;Unranked;1200,0;;device;-;;FALSE;Found\r\n"
    )
    assert read(kept, "utf-16") == read(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Craft\nGun,ranged", 'no "Price" column'),
        ("Name,Price\nGun,D+100\nAxe,cheap", 'row 3: "cheap" is not a price'),
        ("Name,Price,Craft\nGun,,ranged", "row 2: the price is blank"),
        ("Name,Price\nGun,D+100\ngun,D+200", "row 3: .* differs from its entry at shop.csv, row 2"),
        ("Name,Price,Rank\nGun,D+100,C", "row 2: the Rank"),
        ("Name,Price,Essence\nGun,D+100,magcal", 'row 2: .*did you mean "magical"'),
        ("Name,Price\nGun,C+2,000", "row 2: this row has more cells"),
    ],
)
def test_a_bad_sheet_names_the_row_and_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        read(text)


def with_the_sheet(items):
    data = {"want": dict.fromkeys(items, 1), "character": character(), "items": items}
    return read_project("overseer", data, catalogue=Source("shop.csv", CLEAN.encode()))


def test_what_a_sheet_has_besides_is_not_passed_over_in_silence(craftwise):
    Path("shop.csv").write_text("Name,Price,Colour\nDart,30,red", encoding="utf-8")
    assert "Colour" in craftwise("overseer", "can", "gauss-pistol", "--catalogue", "shop.csv").err


def test_the_projects_own_entry_goes_over_the_row():
    rifle = with_the_sheet({"rifle": {"price": "DD+900", "blueprint": "read"}}).project.items["rifle"]
    assert (rifle.price, rifle.blueprint, rifle.craft) == ("DD+900", "read", "ranged")


def test_can_sorts_by_saving_and_says_why_not(craftwise):
    Path("shop.csv").write_text(
        "Name,Price,Craft\nDart,30,ranged\nTank,B+4000,ranged\nRifle,DD+1200,ranged", encoding="utf-8"
    )
    ran = craftwise("overseer", "can", "gauss-pistol", "--catalogue", "shop.csv", "--json")
    offers = ran.json["items"]
    assert [offer["item"] for offer in offers] == ["Rifle", "Gauss Pistol", "Dart", "Tank"]
    assert offers[0]["saving"] == pytest.approx({"rank_cost": 4 / 3, "points": 782}, abs=0.01)
    assert (
        "needs Intelligence 14" in craftwise("overseer", "can", "gauss-pistol", "--catalogue", "shop.csv").out
    )


def test_an_item_that_the_sheet_prices_needs_no_price_of_its_own():
    setup = project({"Rifle": {"blueprint": "read"}})
    rifle = plan(with_the_sheet({"Rifle": {"blueprint": "read"}})).items[0]
    assert (rifle.item, rifle.price, rifle.reading_hours) == ("Rifle", "DD+1200", 0)
    with pytest.raises(BadInput, match=r"items\.Rifle\.price: this is missing"):
        plan(setup)


@pytest.mark.parametrize(
    ("want", "sheets", "cause"),
    [
        ("Rifel = 1", [], '^mine.toml: want.Rifel: unknown item "Rifel"'),
        ("Rifel = 1", [CLEAN], '^mine.toml with shop.csv: want.Rifel: .*did you mean "Rifle"'),
        ("Rifle = true", [CLEAN], '^mine.toml: "want" takes numbers'),
    ],
)
def test_a_fault_names_its_files_once_whether_planned_or_played(want, sheets, cause):
    Path("mine.toml").write_text(
        f"want = {{ {want} }}\n[Character]\nintelligence = 7\nresolve = 4\n[House-Rules]", encoding="utf-8"
    )
    for question in (plan, PLAY.start):
        with pytest.raises(BadInput, match=cause):
            question(
                read_project(
                    GAME, "mine.toml", catalogue=[Source("shop.csv", text.encode()) for text in sheets]
                )
            )
