"""Whether a long journal or a vast stock slows a command, and what a campaign costs beside files."""

import random
import shutil
import sqlite3
import statistics
import tempfile
from contextlib import closing
from pathlib import Path

from craftwise.api.campaign import Campaign
from craftwise.files.projects import project_source
from scripts.generate import generate
from scripts.timing import CRAFTWISE, output, ratio, seconds

ENTRIES = 100_000
ROWS = 200_000
RUNS = 5


def lengthen(campaign):
    """Plays a few real actions and undos, then repeats their entries until the journal is long enough."""
    for each in range(10):
        campaign.loot.add("Village Token x2", token=f"token {each}")
        campaign.stock.remove("Village Token x2")
        campaign.loot.add("Village Token")
        campaign.journal.undo()
    columns = "at, action, crafter, text, details, dice, changes, undone_by, reversal, closed"
    with closing(sqlite3.connect(campaign.path)) as db, db:
        while (length := db.execute("SELECT count(*) FROM journal").fetchone()[0]) < ENTRIES:
            db.execute(
                f"INSERT INTO journal ({columns}, token) SELECT {columns}, hex(randomblob(16)) FROM journal "
                "WHERE action NOT IN ('new', 'project') LIMIT ?",
                (ENTRIES - length,),
            )


def fill(campaign):
    """Adds one real find, then copies its rows under other names until the stock is vast."""
    campaign.loot.add("Gem 0 [2 Earth]")
    with closing(sqlite3.connect(campaign.path)) as db, db:
        for table, name in (("items", "name"), ("holdings", "item")):
            cursor = db.execute(f"SELECT * FROM {table} WHERE key = 'gem 0'")
            row = dict(zip((each[0] for each in cursor.description), cursor.fetchone(), strict=True))
            copies = (row | {name: f"Gem {each}", "key": f"gem {each}"} for each in range(1, ROWS))
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join(f':{each}' for each in row)})", copies)


def side_by_side(one, other):
    """The median times of two commands, run turn about so that both meet the same machine."""
    rounds = [
        [seconds(lambda words=words: output(CRAFTWISE, *words), runs=1) for words in (one, other)]
        for _ in range(RUNS + 1)
    ]
    return [statistics.median(times) for times in zip(*rounds[1:], strict=True)]


def main():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        generate("ordinary", 200, 200, random.randrange(10**9)).write(folder)
        book, stock = folder / "book.txt", folder / "stock.csv"
        short = Campaign(folder / "short.craftwise")
        short.new(book, stock)
        short.projects.start("stages", project_source("stages", "automaton"))
        long = Campaign(shutil.copy(short.path, folder / "long.craftwise"))
        lengthen(long)
        formula = next(iter(short.bench().formulas))
        for words in (
            ["can"],
            ["stock", "list"],
            ["stock", "add", "Village Token"],
            ["undo"],
            ["craft", formula, "--roll", "3,4,6"],
            ["portents"],
            ["log"],
            ["project", "roll"],
        ):
            label = " ".join(words[: 2 if words[0] in ("stock", "project") else 1])
            times = side_by_side(*([*words, "--campaign", each.path] for each in (long, short)))
            ratio(f"`{label}`: {ENTRIES:,} journal entries / none", *times, at_most=1.2)
        vast = Campaign(shutil.copy(short.path, folder / "vast.craftwise"))
        fill(vast)
        times = side_by_side(
            *(["stock", "add", "Village Token", "--campaign", e.path] for e in (vast, short))
        )
        ratio(f"`stock add`: {ROWS:,} rows held / 200", *times, at_most=2)
        times = side_by_side(["can", "--campaign", short.path], ["can", "--book", book, "--stock", stock])
        ratio("`can`, 200 × 200: from the campaign / from files", *times)


if __name__ == "__main__":
    main()
