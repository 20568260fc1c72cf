"""The sample for a game of recipes alone."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise.api.sample import SampleFiles, write_sample
from craftwise.cli.options import Json, examples
from craftwise.cli.terminal import show
from craftwise.report import Block, Items, Line

app = typer.Typer()


@app.command(epilog=examples("sample", "sample my-game"))
def sample(
    folder: Annotated[Path, typer.Argument(metavar="[FOLDER]", help="Where its files go.")] = Path("fantasy"),
    as_json: Json = False,
) -> None:
    """Write a small fantasy game's recipes, bags and shop, to try and to edit."""
    written = write_sample(folder)
    show(written, lambda: _report(written), as_json)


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
