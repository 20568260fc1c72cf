"""Requests: what is asked for, as a frozen model that is checked whole before anything is done.

class Give(Action):
    pieces: Pieces
    to: Name

@takes(Give)
def give(self, request: Give) -> Done: ...

campaign.stock.give("Ruby x2", to="Bo")
"""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import update_wrapper
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Concatenate, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, ValidationError

from craftwise import names
from craftwise.dice.faces import read_faces
from craftwise.errors import BadInput
from craftwise.files.text import Source
from craftwise.house_rules import read_settings
from craftwise.model import Frozen, InvalidFields

if TYPE_CHECKING:
    from craftwise.alchemy.items import Book


class Request(Frozen):
    @classmethod
    def of(cls, **fields: Any) -> Self:
        """The request, or `BadInput` whose `field` is the first that is wrong."""
        try:
            return cls(**fields)
        except ValidationError as invalid:
            first = invalid.errors()[0]
            if not isinstance(own := first.get("ctx", {}).get("error"), BadInput):
                raise InvalidFields(invalid, None) from None
            own.path = (*first["loc"][:1], *own.path)
            raise own from None

    def but(self, **changes: Any) -> dict[str, Any]:
        """Its fields with these changes, as arguments for the function that does the work."""
        return dict(self) | changes


class Action(Request):
    token: str | None = None
    """An action that is given one acts once: a repeat raises `AlreadyDone`."""


class Question(Request):
    time_limit: Annotated[float, Field(ge=0, allow_inf_nan=True)] | None = None
    """In seconds. With none, a search makes its usual effort."""


Subject = TypeVar("Subject")
Asked = TypeVar("Asked", bound=Request)
Answer = TypeVar("Answer")


def takes(
    kind: type[Asked],
) -> Callable[[Callable[[Subject, Asked], Answer]], Callable[Concatenate[Subject, ...], Answer]]:
    """Lets a function of a subject (`self`, or a bench) and a request be given the request's fields.

    They may come by position, in the order of the class's own fields, with inherited ones last.
    """
    own = list(inspect.get_annotations(kind))
    fields = sorted(kind.model_fields, key=lambda name: name not in own)

    def wrap(function: Callable[[Subject, Asked], Answer]) -> Callable[Concatenate[Subject, ...], Answer]:
        first = function.__code__.co_varnames[0]

        def call(*given: Any, **named: Any) -> Answer:
            if not given and first not in named:
                raise TypeError(f"{function.__name__}() needs a {first}")
            subject, *args = given or [named.pop(first)]
            if len(args) == 1 and isinstance(args[0], kind) and not named:
                return function(subject, args[0])
            if len(args) > len(fields):
                raise TypeError(f"{function.__name__}() takes at most {', '.join(fields)}")
            return function(subject, kind.of(**dict(zip(fields, args, strict=False)), **named))

        update_wrapper(call, function)
        call.__doc__ = (
            f"{inspect.getdoc(function) or ''}\n\nIt takes {', '.join(fields)}: see `{kind.__name__}`."
        )
        return call

    return wrap


def _portent(dice: Any) -> tuple[int, ...]:
    from craftwise.alchemy.portents import hand

    return hand(_faces(dice, sides=6))


def _faces(dice: Any, sides: int = 10) -> tuple[int, ...]:
    return read_faces(str(dice), sides) if isinstance(dice, str | int) else tuple(dice)


def _source(file: Any) -> Any:
    return Source.at(file) if isinstance(file, str | PathLike) else file


def several(given: Any) -> Any:
    """Lets a list of one be given as just that one, and an empty one as None."""
    return [given] if isinstance(given, str | PathLike | Source) else given or ()


def _once_each(files: tuple[Source, ...]) -> tuple[Source, ...]:
    if twice := [file.name for file, times in Counter(files).items() if times > 1]:
        raise BadInput("this file is named twice, and would count twice", place=twice[0])
    return files


def _book_files(files: Any) -> list[Source]:
    from craftwise.files.alchemy import book_sources

    return [
        source
        for file in several(files)
        for source in ([file] if isinstance(file, Source) else book_sources(file))
    ]


def _pieces(pieces: Any) -> Any:
    return list(pieces.items()) if isinstance(pieces, Mapping) else several(pieces)


Faces = Annotated[tuple[int, ...], BeforeValidator(_faces)]
"""Dice of any kind, as numbers or as typed: "8,0,3"."""
PortentDice = Annotated[tuple[int, ...], BeforeValidator(_portent)]
"""Three dice, or four with incense. They come out sorted."""
File = Annotated[InstanceOf[Source], BeforeValidator(_source)]
"""A path, which is read as the request is made, or an upload."""
Files = Annotated[tuple[File, ...], BeforeValidator(several), AfterValidator(_once_each)]
BookFiles = Annotated[tuple[File, ...], BeforeValidator(_book_files)]
"""A folder stands for the books in it."""
Settings = Annotated[dict[str, object], BeforeValidator(read_settings)]
"""A mapping, or pairs as typed: "NAME=VALUE"."""
Words = Annotated[tuple[str, ...], BeforeValidator(several)]
Pieces = Annotated[tuple[str | tuple[str, int], ...], BeforeValidator(_pieces)]
"""Items with their counts, or as typed: "Iron Ingot x3". `counted` reads them against a book."""


def counted(
    pieces: Iterable[str | tuple[str, int]], book: Book, *, unstated: int = 1, partly: bool = False
) -> Counter[str]:
    """The pieces, read as loot is. A name with no count stands for `unstated` of them.

    A question reads names `partly`: any part will do, if no other name has it. An action never does.
    """
    from craftwise.alchemy.items import MAX_COUNT
    from craftwise.files.spelling import Spelling

    counts, spelling = Counter[str](), Spelling(book)
    for each in pieces:
        if isinstance(each, str):
            name, count = spelling.split(names.tidy(each))
            count = unstated if name == names.tidy(each) else count
        else:
            name, count = each
        if not 1 <= count <= MAX_COUNT:
            raise BadInput(f'a count is from 1 to {MAX_COUNT:,}, not {count:,} of "{name}"')
        name = spelling.find(name) or (meant_by(name, book, book.items) if partly else name)
        counts[book.item_named(name)] += count
    return counts


def meant_by(typed: str, book: Book, among: Iterable[str]) -> str:
    """What a question takes `typed` for: a whole name, or else the only one `among` these that has it."""
    return book.find(typed) or names.completed(typed, among) or typed
