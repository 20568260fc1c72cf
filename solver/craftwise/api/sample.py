"""The sample for a game of recipes alone: a book, the party's bags and a shop."""

from os import PathLike
from pathlib import Path

from craftwise.errors import Refused
from craftwise.files.text import Source
from craftwise.model import Frozen


class SampleFiles(Frozen):
    book: str
    stock: str
    shop: str


_NAMES = SampleFiles.model_construct(book="book.txt", stock="bags.csv", shop="Market.csv")


def fantasy_sample() -> dict[str, Source]:
    """Its `book`, `stock` and `shop`."""
    return {role: Source.bundled("recipes", f"fantasy/{name}") for role, name in _NAMES}


def write_sample(folder: str | PathLike[str] = "fantasy") -> SampleFiles:
    """Copies it to a folder, to be tried and edited. A file that has been edited is never overwritten."""
    files = {Path(folder, Path(source.name).name): source.data for source in fantasy_sample().values()}
    for path, data in files.items():
        if path.exists() and path.read_bytes() != data:
            raise Refused(f"{path} exists, and is not the sample's", tip="name another folder")
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, data in files.items():
        path.write_bytes(data)
    return SampleFiles(**{role: Path(folder, name).as_posix() for role, name in _NAMES})
