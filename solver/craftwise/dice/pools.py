"""The three kinds of d10 pool: what a handful of faces comes to, and rolling one."""

import random
import re
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from craftwise.errors import BadInput
from craftwise.model import Frozen, any_case
from craftwise.report import counted

MAX_POOL = 200
PoolKind = Literal["wod", "exalted", "overseer"]


class Pool(Frozen):
    """A pool of d10s. An Exalted difficulty is not part of it: that comes off the successes afterwards."""

    game: Annotated[PoolKind, any_case("game", get_args(PoolKind))]
    dice: int = Field(ge=-MAX_POOL, le=MAX_POOL)
    difficulty: int = Field(default=6, ge=2, le=10)
    """`wod`: the least face that succeeds."""
    specialty: bool = False
    """`wod`: a 10 is two successes."""
    botch_on_more_ones: bool = False
    """`wod`: the house rule under which more 1s than successes is a botch."""
    automatic: int = Field(default=0, ge=0, le=10_000)
    """Successes that no die can take away, and that prevent a botch: Willpower, or assistants."""
    additional: int = Field(default=0, ge=0, le=MAX_POOL)
    """`overseer`: successes added to a roll that has at least one."""

    @property
    def chance_die(self) -> bool:
        return self.game == "overseer" and self.dice <= 0

    @property
    def size(self) -> int:
        """How many dice are thrown first."""
        return max(self.dice, 0 if self.game == "wod" else 1)

    def hits(self, face: int, first: bool = True) -> int:
        """The successes that one die shows, before any 1 cancels them. An added die is not `first`."""
        if self.game == "wod":
            return (face >= self.difficulty) + (face == 10 and self.specialty)
        if self.game == "exalted":
            return (face >= 7) + (face == 10)
        return int(face >= (10 if self.chance_die and first else 8))

    def adds_die(self, face: int) -> bool:
        return self.game == "overseer" and face == 10

    def result(self, hits: int, ones: int) -> tuple[int, bool]:
        """The successes of a roll whose dice show `hits` and `ones`, and whether it is a botch."""
        if self.game == "overseer":
            return hits + self.automatic + (self.additional if hits and not self.chance_die else 0), False
        cancels = self.game == "wod"
        botch = ones > hits if cancels and self.botch_on_more_ones else ones > 0 and hits == 0
        return max(0, hits - ones * cancels) + self.automatic, botch and not self.automatic


class Roll(Frozen):
    faces: tuple[int, ...]
    successes: int
    botch: bool
    ones: int


def read_faces(typed: str) -> tuple[int, ...]:
    """Dice as typed at the table, such as "8,0,3" or "[4 5 6]". A 0 is a 10."""
    words = [word for word in re.split(r"[\s,;]+", typed.strip().strip("[]()")) if word]
    if not words or not all(re.fullmatch(r"[0-9]{1,2}", word) for word in words):
        raise BadInput(f'dice are written as numbers with commas between them, such as 4,5,6, not "{typed}"')
    return tuple(int(word) or 10 for word in words)


def score(pool: Pool, faces: Sequence[int]) -> Roll:
    """What `faces` come to. They are the whole pool, with any dice that 10s added."""
    faces = tuple(face or 10 for face in faces)
    if bad := [face for face in faces if not 1 <= face <= 10]:
        raise BadInput(f"a d10 shows 1 to 10 (or 0 for 10), not {bad[0]}")
    added = sum(map(pool.adds_die, faces))
    if len(faces) != pool.size + added:
        more = f", and {added} more for its 10s" if added else ""
        raise BadInput(f"this roll takes {counted(pool.size, 'die', 'dice')}{more}, not {len(faces)}")
    hits = sum(pool.hits(face, first=place < pool.size) for place, face in enumerate(faces))
    successes, botch = pool.result(hits, faces.count(1))
    return Roll(faces=faces, successes=successes, botch=botch, ones=faces.count(1))


def throw(count: int, sides: int, rng: random.Random) -> tuple[int, ...]:
    return tuple(rng.randint(1, sides) for _ in range(count))


def roll(pool: Pool, rng: random.Random) -> Roll:
    faces: list[int] = []
    count = pool.size
    while count:
        thrown = throw(count, 10, rng)
        faces += thrown
        count = sum(map(pool.adds_die, thrown))
    return score(pool, faces)
