"""The assignment formulation: each copy of a craft has its own columns, where the network would be vast.

    copy 1:  2·plates + ingots ≥ 3 Metal,  rods ≥ 1 Wood,  plates + ingots + rods ≤ 3 slots;  copy 2: the same

It is small, but the copies can be swapped for each other, which makes many of them slow to prove.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import comb

from craftwise.alchemy.plans.network import Cover, Fill, Grade, Need, Tray, Way
from craftwise.optimise.program import Program

MAX_COPIES = 100
_ARCS_A_COPY = 20_000
"""With this many arcs for each copy, and for five more, assignments are the quicker."""
_SLOTS_A_COPY, _SLOTS_A_COPY_IF_FEW = 10, 7
"""With more, the network has so many paths to each filling that assignments are proven sooner."""
_FEW_CRAFTS = 12
Copy = Mapping[int, Sequence[Grade]]
"""The grades that each of a copy's columns stands for."""


def _rest(way: Way) -> tuple[tuple[Need, ...], int]:
    """The needs and the slots that a job's way leaves, once its first pieces are down."""
    match way[-1:]:
        case (Fill(_, needs, slots),):
            return needs, slots
        case (Cover(_, element, need, slots),):
            return (Need(element, need, 0),), slots
    return (), 0


def is_vast(tray: Tray, ways: Sequence[Way], copies: int, crafts_in_all: int) -> bool:
    """By the slots, and by an estimate of the arcs: every value from every amount, in each slot."""
    slots_a_copy = _SLOTS_A_COPY_IF_FEW if crafts_in_all <= _FEW_CRAFTS else _SLOTS_A_COPY
    for needs, slots in map(_rest, ways):
        if slots > slots_a_copy * copies:
            return True
        for element, need, own_slots in needs:
            values, pieces = len(tray.grades[element]), slots + own_slots
            amounts = min(need, comb(values + (need - 1) // tray.grades[element][0].value, values))
            if values * pieces * amounts > _ARCS_A_COPY * (copies + 5):
                return True
    return False


def add_copy(program: Program, job_row: int, tray: Tray, ways: Sequence[Way]) -> Copy:
    """At most one more craft for the job, which starts in one of its `ways`."""
    chosen = {program.column(1): way for way in ways}
    program.at_least(dict.fromkeys(chosen, -1), -1)
    program.rows[job_row][0].update(dict.fromkeys(chosen, 1))
    copy = {column: [want for want in way if isinstance(want, Grade)] for column, way in chosen.items()}

    room: dict[int, int] = {}
    lacking: dict[int, dict[int, int]] = {}
    own_room: dict[int, dict[int, int]] = {}
    for column, way in chosen.items():
        needs, room[column] = _rest(way)
        for element, need, own_slots in needs:
            lacking.setdefault(element, {})[column] = -need
            own_room.setdefault(element, {})[column] = own_slots
    most = max(room.values())
    for element, short in lacking.items():
        pieces = {
            program.column(most + max(own_room[element].values())): grade for grade in tray.grades[element]
        }
        copy |= {column: [grade] for column, grade in pieces.items()}
        shared_slots = program.column(most)
        room[shared_slots] = -1
        program.at_least({column: grade.value for column, grade in pieces.items()} | short)
        program.at_least(own_room[element] | {shared_slots: 1} | dict.fromkeys(pieces, -1))
    program.at_least(room)
    for column, grades in copy.items():
        for grade, count in Counter(grades).items():
            program.rows[grade.row][0][column] = -count
    return copy
