"""The three kinds of d10 pool: what a handful of faces comes to, and rolling one."""

import random
from collections.abc import Sequence
from typing import Annotated, Literal, get_args

from pydantic import Field

from craftwise.errors import BadInput
from craftwise.model import Frozen, any_case
from craftwise.report import counted

MAX_POOL = 200
MAX_SUCCESSES = 1_000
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
    ones_cancel: bool = True
    """`wod`: off under the house rule by which a 1 takes no success away."""
    double_nines: bool = False
    """`exalted`: the house rule under which a 9 is two successes, like a 10."""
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
            least, doubled = self.difficulty, face == 10 and self.specialty
        elif self.game == "exalted":
            least, doubled = 7, face == 10 or (face == 9 and self.double_nines)
        else:
            least, doubled = 10 if self.chance_die and first else 8, False
        if face < least:
            return 0
        return 2 if doubled else 1

    def adds_die(self, face: int) -> bool:
        return self.game == "overseer" and face == 10

    @property
    def cancels(self) -> bool:
        """Whether each 1 takes a success away."""
        return self.game == "wod" and self.ones_cancel

    def additional_for(self, hits: int) -> int:
        return self.additional if self.game == "overseer" and hits and not self.chance_die else 0

    def botches(self, hits: int, ones: int) -> bool:
        if self.game == "overseer" or self.automatic:
            return False
        if self.game == "wod" and self.botch_on_more_ones:
            return ones > hits
        return ones > 0 and hits == 0

    def result(self, hits: int, ones: int) -> tuple[int, bool]:
        """The successes of a roll whose dice show `hits` and `ones`, and whether it is a botch."""
        if self.botches(hits, ones):
            return 0, True
        left = max(0, hits - ones) if self.cancels else hits
        return left + self.automatic + self.additional_for(hits), False


class Roll(Frozen):
    faces: tuple[int, ...]
    """Empty for a roll that the table gave as its successes."""
    successes: int
    """In all, with the automatic and the additional ones."""
    botch: bool
    ones: int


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


def from_successes(pool: Pool, successes: int, *, botch: bool = False, ones: int | None = None) -> Roll:
    """A roll that the table has counted itself.

    `successes` is what the dice alone came to, after any 1s cancelled. The pool's automatic and additional
    successes are added here, as they are to faces.
    """
    if not 0 <= successes <= MAX_SUCCESSES:
        raise BadInput(f"a roll has 0 to {MAX_SUCCESSES:,} successes, not {successes}")
    dice = counted(pool.size, "die", "dice")
    if ones is None:
        ones = 1 if botch else 0
    if not 0 <= ones <= pool.size:
        raise BadInput(f"{dice} cannot show {counted(ones, 'one')}")
    if botch and pool.game == "overseer":
        raise BadInput("an Overseer roll never botches: give its count of 1s")
    if botch and (successes or not ones):
        raise BadInput("a botch has no successes, and at least one 1")
    # Successes that are left have outlasted every 1. With none left, only the table knows if a die succeeded.
    hits = successes + ones if pool.cancels and not botch else successes
    if successes and not pool.adds_die(10) and hits > (pool.size - ones) * pool.hits(10):
        with_ones = f" with {counted(ones, 'one')}" if ones else ""
        raise BadInput(f"{dice} cannot come to {counted(successes, 'success', 'successes')}{with_ones}")
    in_all, botched = pool.result(hits, ones)
    return Roll(faces=(), successes=in_all, botch=botched, ones=ones)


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
