"""The sample for a game of recipes alone."""

from pathlib import Path
from typing import Any

from craftwise.api.sample import SampleFiles, write_sample
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import argument
from craftwise.report import Block, Items, Line

app = Commands()


@app.add(argument("[FOLDER]", "Where its files go.", Path), examples=["sample", "sample my-game"])
def sample(run: Run, **asked: Any) -> None:
    """Write a small fantasy game's recipes, bags and shop, to try and to edit."""
    run.show(write_sample(**asked), _report)


def _report(written: SampleFiles) -> list[Block]:
    book, stock, shop = (f'"{path}"' if " " in path else path for _, path in written)
    commands = [
        f"new --book {book} --stock {stock}",
        f"shop add {shop}",
        "can",
        "plan Longsword --crafter Ash",
    ]
    return [
        Line(f"Wrote {written.book}, {written.stock} and {written.shop}. Try:", "good"),
        Items([f"craftwise {each}" for each in commands], numbered=True),
    ]
