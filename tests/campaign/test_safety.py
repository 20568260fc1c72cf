"""Nothing is lost: to writers at once, to a kill, to a full disk or to the wrong file."""

import json
import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from craftwise import progress
from craftwise.api.campaign import Campaign
from craftwise.campaign import formats
from craftwise.errors import BadInput, Refused
from tests.campaign.parties import BOOK, ONE_SHOVEL, bags, sample, saved, started

COMMAND = [sys.executable, "-m", "craftwise"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")


def test_16_commands_at_once_all_succeed_and_spend_no_piece_twice():
    campaign = started("Oak Rod x5\nIron Ingot x5\nIron Plate x5")
    commands = [["craft", "Shovel", "--roll", "2,2,5"]] * 8 + [["stock", "add", "Ruby"]] * 8
    running = [subprocess.Popen([*COMMAND, *words, "--json"], stdout=subprocess.PIPE) for words in commands]
    answers = [json.loads(each.communicate()[0]) for each in running]
    assert [each.returncode for each in running] == [0] * 16
    assert sum(answer["made"] for answer in answers[:8]) == 5
    assert (bags(campaign), saved(campaign)) == ({"Ruby": 8, "Shovel": 5}, [("Shovel", (2, 2, 5))])


@pytest.mark.parametrize("typed", [True, False])
def test_threads_share_a_campaign_and_each_craft_has_its_own_dice(typed):
    campaign = started("Oak Rod x16\nIron Ingot x16\nIron Plate x16")
    hands = [(1 + each % 6, 1 + each // 6, 2) if typed else None for each in range(16)]
    with ThreadPoolExecutor(16) as pool:
        crafts = list(pool.map(lambda dice: campaign.crafting.craft("Shovel", dice), hands))
    assert all(each.made for each in crafts)
    expected = {"Oak Rod": 16, "Iron Ingot": 16, "Iron Plate": 16, "Shovel": 16}
    for item, count in (pair for each in crafts for pair in each.solution.craft.consumed.items()):
        expected[item] -= count
    assert bags(campaign) == {item: count for item, count in expected.items() if count}
    rolls = [each for each in campaign.journal.log(None).entries if each.action == "roll"]
    assert (len(rolls), saved(campaign)) == (0 if typed else 16, [])


def test_taps_at_once_with_one_token_act_once():
    campaign = started("Oak Rod x8\nIron Ingot x8\nIron Plate x8")
    with ThreadPoolExecutor(8) as pool:
        taps = [pool.submit(campaign.crafting.craft, "Shovel", token="tap") for _ in range(8)]
    assert sorted(type(tap.exception()).__name__ for tap in taps) == ["AlreadyDone"] * 7 + ["NoneType"]
    assert (bags(campaign)["Shovel"], saved(campaign)) == (1, [])


def killed_copies(*command):
    script = Path(__file__).with_name("killing.py")
    subprocess.run([sys.executable, script, *command], check=True, capture_output=True)
    return [Campaign(path) for path in Path().glob("killed-*.craftwise")]


def state(campaign):
    return bags(campaign), saved(campaign), [each.text for each in campaign.journal.log().entries]


@posix_only
@pytest.mark.parametrize("command", [("craft", "Shovel", "--roll", "2,2,5"), ("undo",)])
def test_a_kill_at_any_write_leaves_the_state_before_or_after(command):
    campaign = started(ONE_SHOVEL)
    campaign.loot.add(f"Token {'x' * 150} {each}" for each in range(12 if command == ("undo",) else 1))
    before = state(campaign)
    states = [state(each) for each in killed_copies(*command)]
    after = state(Campaign("whole.craftwise"))
    assert before != after
    assert (states.count(after), states.count(before)) == (1, len(states) - 1)
    assert len(states) > 5


@posix_only
def test_a_kill_between_the_roll_and_the_craft_leaves_the_dice_saved():
    before = bags(started(ONE_SHOVEL))
    copies = killed_copies("craft", "Shovel", "--seed", "4")
    found = {(bags(each) == before, *saved(each)) for each in copies}
    assert found == {(True,), (True, ("Shovel", (1, 2, 3))), (False,)}


@posix_only
def test_a_kill_during_new_leaves_no_campaign():
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    (finished,) = killed_copies("new", "--book", "book.txt")
    assert len(finished.bench().formulas) == 2


@posix_only
@pytest.mark.parametrize("room", [0, 20_000])
def test_a_full_disk_leaves_the_state_before(room):
    import resource

    campaign = started(ONE_SHOVEL)
    before, most = state(campaign), campaign.path.stat().st_size + room if room else 0
    Path("loot.txt").write_text(
        "\n".join(f"Gem {'x' * 100} {each} [1 Earth]" for each in range(500)), encoding="utf-8"
    )
    ran = subprocess.run(
        [*COMMAND, "stock", "import", "loot.txt"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most)),
        capture_output=True,
        text=True,
    )
    assert (ran.returncode, "disk" in ran.stderr, "Traceback" in ran.stderr) == (1, True, False)
    assert state(campaign) == before


@posix_only
def test_a_full_disk_leaves_the_last_export():
    import resource

    started(ONE_SHOVEL).stock.export("bags.csv")
    before = Path("bags.csv").read_bytes()
    ran = subprocess.run(
        [*COMMAND, "stock", "export", "bags.csv", "--overwrite"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20)),
        capture_output=True,
    )
    assert (ran.returncode, Path("bags.csv").read_bytes(), len(list(Path().iterdir()))) == (1, before, 2)


@pytest.mark.parametrize("lock", ["BEGIN IMMEDIATE", "BEGIN EXCLUSIVE"])
def test_the_wait_for_the_lock_comes_back_to_python_where_it_can_be_interrupted(lock):
    def ctrl_c(*_):
        raise KeyboardInterrupt

    campaign = started()
    with closing(sqlite3.connect(campaign.path)) as other, progress.watched(ctrl_c):
        other.execute(lock)
        with pytest.raises(KeyboardInterrupt):
            campaign.crafters.add("Ash")
    assert campaign.crafters.names() == []


@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE holdings",
        "ALTER TABLE items DROP COLUMN needs",
        "UPDATE items SET elements = '[1,'",
        "UPDATE items SET elements = '{}', needs = '7'",
        "UPDATE holdings SET count = 'many'",
        "UPDATE settings SET value = 'x'",
        "DELETE FROM settings",
    ],
)
def test_a_damaged_campaign_is_an_error_of_one_line(statement, craftwise):
    with closing(sqlite3.connect(started("Ruby").path)) as db:
        db.executescript(statement)
    for command in (["stock", "add", "Ruby"], ["stock", "list"], ["can"], ["craft", "Shovel"]):
        ran = craftwise(*command)
        assert (ran.code, "damaged" in ran.err, ran.err.count("\n")) == (2, True, 1)


@pytest.mark.parametrize("fault", [ValueError, TypeError, KeyError, sqlite3.ProgrammingError])
@pytest.mark.parametrize("version", range(1, formats.VERSION + 1))
def test_a_fault_of_ours_is_not_blamed_on_a_sound_file(fault, version, monkeypatch):
    def failing(*_, **__):
        raise fault

    campaign = sample(version)
    before = campaign.path.read_bytes()
    monkeypatch.setattr("craftwise.campaign.ledger.Ledger.record", failing)
    with pytest.raises(fault) as raised:
        campaign.crafters.add("Di")
    assert (raised.type, campaign.path.read_bytes()) == (fault, before)


@posix_only
def test_an_export_replaces_nothing_but_an_ordinary_file():
    os.mkfifo("pipe")
    Path("bags.csv").symlink_to("pipe")
    with pytest.raises(Refused, match="not an ordinary file"):
        started("Ruby").stock.export("bags.csv", overwrite=True)
    assert Path("pipe").is_fifo()


@pytest.mark.parametrize(
    "spoilt", ["crafters SET slots = '[9]'", "crafters SET capacity = 'x'", "journal SET uses = '[9]'"]
)
def test_damage_is_named_though_it_only_shows_later_in_play(spoilt):
    campaign = sample(3)
    with closing(sqlite3.connect(campaign.path)) as db:
        db.executescript(f"UPDATE {spoilt}")
    with pytest.raises(BadInput, match="seems damaged"):
        campaign.journal.undo(earlier=5) if "journal" in spoilt else campaign.portents.list()


def another_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.executescript("CREATE TABLE holdings (x); PRAGMA user_version = 1")


def from_a_newer_release(path):
    started(path=path)
    with closing(sqlite3.connect(path)) as db:
        db.execute(f"PRAGMA user_version = {formats.VERSION + 1}")


def cut_short(path):
    started(path=path)
    path.write_bytes(path.read_bytes()[:5000])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("name,count\nRuby,1\n" * 20), "not a Craftwise campaign"),
        (lambda path: path.touch(), "not a Craftwise campaign"),
        (another_database, "not a Craftwise campaign"),
        (from_a_newer_release, "newer release"),
        (cut_short, "damaged"),
    ],
)
def test_a_file_that_cannot_be_used_is_refused_untouched(make, cause, craftwise):
    path = Path("odd ?#%.db")
    make(path)
    before = path.read_bytes()
    for command in (["stock", "add", "Ruby"], ["undo"], ["can"], ["wod", "plan", "katana"]):
        ran = craftwise(*command, "--campaign", path)
        assert (ran.code, cause in ran.err) == (2, True)
    assert craftwise("new", "--campaign", path).code == 1
    assert (path.read_bytes(), list(Path().iterdir())) == (before, [path])


def test_no_command_but_new_makes_a_file(craftwise):
    assert "craftwise new" in craftwise("undo").err
    assert craftwise("new", "--stock", "missing.csv").code == 2
    assert craftwise("new", "--campaign", "no/such/folder.craftwise").code == 1
    assert list(Path().iterdir()) == []


def test_new_works_on_a_disk_without_hard_links(monkeypatch):
    def no_links(*_):
        raise PermissionError

    monkeypatch.setattr(os, "link", no_links)
    assert bags(started("Ruby")) == {"Ruby": 1}
    monkeypatch.setattr("craftwise.campaign.store.refuse_to_overwrite", lambda _: None)
    with pytest.raises(Refused):
        started("Oak Rod")
    assert (bags(Campaign()), len(list(Path().iterdir()))) == ({"Ruby": 1}, 1)
