"""Past a limit, a real process refuses clearly, within a cap on memory and on processor time."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import xlsxwriter

resource = pytest.importorskip("resource")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")

MEMORY, SECONDS = 1 << 30, 10
HUGE = 10**12
ARTIFICER = (
    'crew = [{name="A", kind="Solar", intelligence=5, craft=5, lore=5, occult=5, workshop="Master"}]\n'
)
CHARACTER = "character = {intelligence=10, resolve=4, science=8, crafts={ranged=6}}\n"
ARTISAN = "artisan = {intelligence=3, dexterity=3, perception=3, crafts=%d, workshop=2}\n"
CREW = 'crew = [{name="A", intelligence=4, perception=4, dexterity=4, craft=4, ability=4}]\n'


def capped(*arguments):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))

    command = [sys.executable, "-m", "craftwise", *arguments]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


def refused(ran, *words):
    assert (ran.returncode, ran.stdout) == (2, ""), ran.stderr[-500:]
    assert len(ran.stderr) < 1000
    assert [word for word in words if word not in ran.stderr] == []


def chain(entry, depth):
    return "".join(entry.format(level, level + 1) for level in range(depth))


FILES = {
    "file size": ("can --stock x.txt", lambda: "Oak Rod\n" * 1_300_000, "10 MB"),
    "rows": ("can --stock x.csv", lambda: "name\n" + "a\n" * 200_001, "200,000 rows"),
    "line": ("can --book x.txt", lambda: "Oak " * 500_000 + "[1 Wood]", "1,000"),
    "count": ("can --stock x.txt", lambda: f"Oak Rod x{HUGE}", "1,000,000,000"),
    "digits": ("can --stock x.csv", lambda: "name,count\nOak Rod," + "9" * 50_000, "1,000,000,000"),
    "element value": ("can --book x.txt", lambda: f"Sun [{HUGE} Fire]", "1,000,000"),
    "Capacity": ("can --book x.txt", lambda: f"Ark: [5 Wood], Capacity {HUGE}", "100"),
    "TOML nesting": ("wod plan x.toml", lambda: "item = " + "[" * 100_000, "TOML"),
    "artifact depth": (
        "artifact tree x.toml",
        lambda: (
            "make = {A0=1}\n" + ARTIFICER + chain('artifacts.A{} = {{rating=3, components=["A{}"]}}\n', 2000)
        ),
        "40",
    ),
    "artifact copies": (
        "artifact plan x.toml",
        lambda: f"make = {{A={HUGE}}}\n{ARTIFICER}artifacts.A = {{rating=5}}",
        "1000",
    ),
    "Overseer depth": (
        "overseer plan x.toml",
        lambda: (
            "want = {A0=1}\n"
            + CHARACTER
            + chain('items.A{} = {{price="D+100", craft="ranged", parts={{A{}=1}}}}\n', 2000)
            + 'items.A2000 = {price="5"}'
        ),
        "50",
    ),
    "dots": ("wod plan x.toml", lambda: ARTISAN % HUGE + "item = {complexity=1, rarity=3}", "crafts"),
    "successes": (
        "stages plan x.toml",
        lambda: (
            f'{CREW}project = {{name="Wall", difficulty=1, successes={HUGE}, interval="days", minimum=1}}'
        ),
        "successes",
    ),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_past_a_limit(limit):
    command, text, cause = FILES[limit]
    name = command.split()[-1]
    Path(name).write_text(text(), encoding="utf-8")
    refused(capped(*command.split()), name, cause)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plan", f"Shovel x{10**8}"], "100,000"),
        (["can", "--feat", "+5000 Capacity for Wood"], "100 slots"),
        (["dice", "odds", "--game", "exalted", "--pool", str(HUGE)], "200"),
        (["dice", "roll", "--game", "overseer", "--pool", str(HUGE)], "200"),
        (["dice", "odds", "--game", "wod", "--pool", "5", "--target", str(HUGE)], "target"),
        (["overseer", "quote", f"D+{HUGE}"], "10,000,000"),
    ],
)
def test_an_argument_past_a_limit(arguments, cause):
    refused(capped(*arguments), cause)


def test_a_small_workbook_with_a_cell_in_the_far_corner():
    with xlsxwriter.Workbook("x.xlsx") as workbook:
        tab = workbook.add_worksheet()
        tab.write(0, 0, "Name")
        tab.write(1_048_575, 16_383, "Oak Rod")
    refused(capped("can", "--stock", "x.xlsx"), "x.xlsx", "cells")


def test_a_small_workbook_that_unpacks_past_the_limit():
    with zipfile.ZipFile("x.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as workbook:
        workbook.writestr("xl/worksheets/sheet1.xml", b" " * 110_000_000)
    refused(capped("can", "--stock", "x.xlsx"), "x.xlsx", "100 MB")


def test_the_largest_figures_that_are_allowed_are_answered_within_the_same_caps():
    Path("book.txt").write_text(
        "Mote [1 Wood, 1 Fire]\nSun [1000000 Fire]\nArk: [90 Wood, 1000000 Fire], Capacity 100\n"
        + chain("Doll {} breaks into:\n- Doll {}\n", 2000),
        encoding="utf-8",
    )
    Path("stock.txt").write_text("Mote x1000000000\nSun x1000000000\nDoll 0", encoding="utf-8")
    ran = capped("can", "--book", "book.txt", "--stock", "stock.txt")
    assert "1,000,180" in ran.stdout, ran.stderr[-500:]
