"""A name is planted in every role that an item can have, played with, and then hidden."""

import shlex
import shutil
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest
import typer

from craftwise.cli.main import build_app
from craftwise.errors import Refused
from tests.book.tables import BOOK, STOCK, book, seen, table
from tests.campaign.parties import bags, source
from tests.web.pages import Page, gm_and_player

PLANTED = "Zyxquar"
SLIP = "Zyxqar"
SECRETS = f"""
{PLANTED} [9 Fire, 9 Metal]
{PLANTED}: [2 Water], Capacity 2
{PLANTED} breaks into: Oak Rod
Wand: [1 Fire], Capacity 2, Core {PLANTED}
Hook: [2 Water], Capacity 2, Tool {PLANTED}
Geode breaks into: {PLANTED}, Iron Plate
{PLANTED} + Kelp -> Soup
Oak Rod -> Chip + {PLANTED}
Spark is any of: {PLANTED}
Spark -> Flame
Map [], note: Shows where {PLANTED} grows
"""
OPEN = """
Anvil: [9 Metal, 9 Fire], Capacity 2
Fuel is any of: Oak Rod, {0}
Fuel -> Cinder
"""


@pytest.fixture
def campaign():
    campaign = table(
        BOOK + SECRETS + OPEN.format(PLANTED),
        STOCK + "Geode,1,Ash\nMap,1,Bo",
        must_learn=True,
        house_rules={"incense_item": PLANTED},
    )
    campaign.crafters.learn(book(campaign).learnable, everyone=True)
    campaign.crafting.craft(PLANTED, (1, 1, 2), crafter="Ash")
    campaign.stock.give(PLANTED, "Bo")
    campaign.journal.undo()
    campaign.stock.set(PLANTED, keep=5, owner="Bo")
    campaign.stock.remove(PLANTED, owner="Ash")
    campaign.portents.roll(PLANTED, crafter="Ash")
    campaign.portents.roll("Wand", (1, 2, 2), crafter="Ash")
    campaign.shops.add(source(f"Kelp -> {PLANTED}\n{PLANTED} -> Iron Plate\nKelp -> Oak Rod", "Quay.txt"))
    campaign.book.hide(PLANTED)
    campaign.book.set(f"{PLANTED}, cost 70")
    return campaign


def every_command(group=None):
    group = group or typer.main.get_command(build_app())
    for name, command in group.commands.items():
        yield from (
            [name, *rest] for rest in (every_command(command) if hasattr(command, "commands") else [[]])
        )


ASKED = f"""
can --crafter Ash; can --loot Geode; can --uses Kelp; can --uses {SLIP}; can --stock bags.csv
can --book full.txt
solve Anvil --roll 1,2,2; solve Net --protect {SLIP}; odds Anvil --incense
plan Anvil --crafter Ash; plan Cinder
plan --most Cinder; plan --best; plan Flame; plan Hook; plan "Iron Plate"; craft Wand --crafter Ash
craft {SLIP} --crafter Ash; craft Anvil --crafter Ash --incense; roll {SLIP} --crafter Ash
portents --clear Wand --crafter Ash; learn {SLIP} --crafter Ash; unlearn {SLIP} --crafter Ash
give {SLIP} --to Bo
stock add {SLIP}; stock import bags.csv --preview; stock set {SLIP} 1; stock export out.csv
log --all; log --item {SLIP}; log --item Kelp; log --crafter Ash; undo 3; undo --earlier 3; undo --earlier 8
book show Fuel; book show Map; book show --search z; book export out.txt; book export out.csv
book add "Lure: [1 Wood], Capacity 1, Core {SLIP}"; book set "{SLIP} [1 Wood]"; book rename {SLIP} Other
book set "Oak Rod breaks into: Geode"; book set "Kelp [1 Fire]" --preview; book set "Fuel is any of: Kelp"
update --book plain.txt; update --book plain.txt --preview; update --house-rule incense_item=Kelp
check --stock bags.csv; shop list Quay; trade {SLIP} --crafter Ash; trade "Iron Plate" --crafter Ash
plan Anvil --book gm.txt --stock bags.csv; can --book gm.txt --stock bags.csv
"""


def test_no_command_names_it(campaign, craftwise):
    Path("bags.csv").write_text(f"name,count\n{SLIP},1", encoding="utf-8")
    Path("plain.txt").write_text(BOOK, encoding="utf-8")
    Path("full.txt").write_text(BOOK + SECRETS, encoding="utf-8")
    campaign.viewed(gm=True).book.export("gm.txt")
    shutil.copy(campaign.path, "kept")
    alchemical = [
        each
        for each in every_command()
        if each[0] not in ("serve", "artifact", "overseer", "wod", "stages", "dice")
    ]
    commands = [[*words, *given] for words in alchemical for given in ([], [SLIP], ["Wand"])]
    commands += [shlex.split(each) for line in ASKED.strip().splitlines() for each in line.split(";")]
    answered = 0
    for words in commands:
        for form in ([], ["--json"]):
            shutil.copy("kept", campaign.path)
            ran = craftwise(*words, *form)
            written = [path.read_text(encoding="utf-8") for path in Path().glob("out.*")]
            assert PLANTED.lower() not in " ".join([ran.out, ran.err, *written]).lower(), words
            answered += ran.code == 0
            for path in Path().glob("out.*"):
                path.unlink()
            if "Usage:" in ran.err:
                break
    assert answered > 80
    for words in (["book"], ["log"], ["can"], ["portents"]):
        assert PLANTED in craftwise(*words, "--gm").out


def crawl(client):
    """Every page and download that links lead to, by address."""
    waiting = [
        "/",
        f"/book?search={SLIP}",
        f"/book/item?name={SLIP}",
        f"/formula?name={SLIP}",
        f"/journal?item={SLIP}",
    ]
    found = {}
    for address in waiting:
        if address.partition("#")[0] in found or not address.startswith("/") or address.startswith("/games"):
            continue
        reply = client.get(address, follow_redirects=True)
        if reply.mimetype == "text/html":
            page = Page(client, address, reply)
            waiting += page.links
            found[address.partition("#")[0]] = page.html
        elif reply.data.startswith(b"PK"):
            workbook = ZipFile(BytesIO(reply.data))
            found[address] = str([workbook.read(name) for name in workbook.namelist()])
        else:
            found[address] = reply.text
    return found


def test_no_page_names_it_but_the_gms(campaign):
    gm, player = gm_and_player(campaign)
    player.post("/party/as", data={"crafter": "Ash", "back": "/"})
    pages = crawl(player)
    pages["loot"] = Page(player, "/loot").send("/loot", text=f"{SLIP}\nGeode").html
    pages["undo"] = player.post("/undo", data={"once": "1", "earlier": 3}, follow_redirects=True).text
    assert len(pages) > 40
    assert [address for address, text in pages.items() if PLANTED.lower() in text.lower()] == []
    assert all(PLANTED in Page(gm, address).html for address in ("/book", "/journal"))


def test_the_players_book_is_the_one_that_never_had_it(campaign):
    campaign.shops.remove("Quay")
    players = seen(campaign)
    campaign.path.rename("other")
    without = book(table(BOOK + OPEN.replace(", {0}", "") + "Map []\nGeode []"))
    assert players.model_dump() == without.model_dump()


def test_coming_to_hold_it_reveals_it_for_good(campaign):
    campaign.stock.break_down("Geode", crafter="Ash")
    assert (bags(campaign)[f"{PLANTED}, Ash"], "Wand" in seen(campaign).formulas) == (1, True)
    with pytest.raises(Refused, match="cannot be hidden"):
        campaign.book.hide(PLANTED)
    campaign.stock.remove(PLANTED)
    assert PLANTED in seen(campaign).items
    campaign.journal.undo()
    assert PLANTED not in campaign.journal.undo().model_dump_json()
    assert PLANTED not in seen(campaign).items


def test_it_stays_secret_after_it_has_left_the_book():
    campaign = table()
    campaign.book.add(f"{PLANTED} [3 Fire], hidden")
    campaign.journal.undo()
    assert PLANTED not in campaign.journal.log().model_dump_json()
    assert PLANTED in campaign.journal.log(gm=True).model_dump_json()


def test_a_longer_name_that_holds_it_is_no_secret():
    campaign = table()
    campaign.book.add("Net Weight [2 Metal]")
    campaign.book.hide("Net")
    assert [entry.text for entry in campaign.journal.log(2).entries] == [
        "The GM added Net Weight to the book",
        "The GM hid something secret",
    ]


@pytest.mark.parametrize("command", ["can", "new"])
def test_notes_on_files_lose_a_secret_and_nothing_else(command, craftwise):
    written = f"Ore [], hidden\n{PLANTED} [], hidden\nOre Cart []\n{PLANTED.lower()} in an Ore Cart:"
    Path("book.txt").write_text(written, encoding="utf-8")
    Path("bag.txt").write_text(f"Oregano\n{SLIP}", encoding="utf-8")
    ran = craftwise(command, "--book", "book.txt", "--stock", "bag.txt")
    assert {
        'Passed over in book.txt: heading "something secret in an Ore Cart:" (row 4).',
        'bag.txt, row 1: nothing defines "Oregano", so it has no elements',
        f'bag.txt, row 2: nothing defines "{SLIP}", so it has no elements',
    } <= set((ran.out + ran.err).splitlines())


def test_a_new_book_neither_reveals_a_secret_nor_wipes_it_out_unseen(campaign):
    before = book(campaign)
    campaign.book.export("players.txt")
    campaign.settings.update("players.txt")
    assert book(campaign).model_dump() == before.model_dump()
    gm = campaign.viewed(gm=True)
    gm.settings.update(source(BOOK + SECRETS))
    assert book(campaign).items[PLANTED].hidden
    assert f"Gone: {PLANTED}." in gm.settings.update(source(BOOK)).details


@pytest.mark.parametrize("true_values_come", ["first", "later"])
def test_unidentified_loot_has_no_elements_until_it_is_revealed(true_values_come, craftwise):
    campaign = table(BOOK + "Torch: [7 Fire], Capacity 1")
    steps = [("book", "add", "Egg [7 Fire], note: Hatches"), ("stock", "add", "egg [?]")]
    for words in steps if true_values_come == "first" else reversed(steps):
        assert craftwise(*words).code == 0
    for words in (["stock"], ["log"], ["book", "show", "Egg"], ["book", "export", "out.txt"]):
        ran = craftwise(*words)
        assert not any(secret in ran.out for secret in ("7 Fire", "Hatches"))
    assert "gg [?]" in Path("out.txt").read_text(encoding="utf-8")
    assert not craftwise("solve", "Torch", "--json").json["works"]
    craftwise("book", "reveal", "Egg")
    assert craftwise("solve", "Torch", "--json").json["works"]
    campaign.journal.undo()
    assert not craftwise("solve", "Torch", "--json").json["works"]


def test_not_even_the_gm_crafts_with_what_is_unidentified():
    gm = table(BOOK + "Torch: [7 Fire], Capacity 1").viewed(gm=True)
    gm.loot.add("Egg [?]")
    gm.book.set("Egg [7 Fire]")
    assert gm.book.page("Egg").item.elements == {"Fire": 7}
    assert not gm.crafting.craft("Torch", (3, 4, 5), crafter="Ash").made
    gm.book.reveal("Egg")
    assert gm.crafting.craft("Torch", crafter="Ash").made


def test_loot_neither_identifies_a_piece_nor_tells_whether_it_guessed_right():
    campaign = table()
    campaign.loot.add("Egg [?]")
    campaign.book.set("Egg [7 Fire]")
    for guess in ("Egg [7 Fire]", "Egg [1 Wood]"):
        (note,) = campaign.loot.add(guess).notes
        assert note.startswith("Egg is unidentified")


def test_loot_that_is_not_taken_in_tells_nothing_of_a_secret(craftwise):
    campaign = table()
    campaign.book.add([f"{PLANTED} [9 Fire], hidden", f"Wand: [1 Fire], Capacity 2, Core {PLANTED}"])
    ran = craftwise("stock", "add", f"{PLANTED} [1 Fire]")
    assert (ran.code, "9 Fire" in ran.err) == (2, False)
    assert not campaign.loot.add(PLANTED, preview=True).details


@pytest.mark.parametrize("name", ["Ash", "Water"])
def test_a_crafter_or_an_element_is_not_masked_for_a_hidden_namesake(name):
    campaign = table()
    campaign.crafters.feat("+1 Water", "Ash")
    campaign.stock.give("Knife", "Ash")
    campaign.stock.remove("Oak Rod", "Ash")
    campaign.journal.undo()
    open_to_all = [entry.text for entry in campaign.journal.log().entries]
    campaign.book.add(f"{name} [1 Fire]")
    campaign.loot.add(f"{name} x2")
    campaign.stock.remove(f"{name} x2")
    campaign.book.hide(name)
    texts = [entry.text for entry in campaign.journal.log().entries]
    assert texts[:-4] == open_to_all
    assert not any(name in text for text in texts[-4:])


@pytest.mark.parametrize("mark", ["hidden", "unidentified"])
@pytest.mark.parametrize("command", ["can", "check", "new"])
def test_a_clash_with_a_stock_does_not_quote_a_secret(craftwise, mark, command):
    Path("book.txt").write_text(f"Gem [3 Earth], {mark}", encoding="utf-8")
    Path("stock.txt").write_text("Gem [1 Wood] x2", encoding="utf-8")
    ran = craftwise(command, "--book", "book.txt", "--stock", "stock.txt")
    said = " ".join((ran.out + ran.err).split())
    assert ("a secret one in book.txt, row 1" in said, "3 Earth" in said) == (True, False)
