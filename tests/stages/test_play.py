import random

import pytest

from craftwise.dice.faces import read_faces
from craftwise.dice.pools import roll, score
from craftwise.errors import Refused
from craftwise.play import Turn
from craftwise.stages.play import PLAY
from tests.stages.setups import person, setup

ALICE = ["8,8,7,5,4,2", "0,9,8,8,4,1", "5,5,4,3,2,2", "7,7,7,6,4,4", "9,8,7,5,3,1"]


class Table:
    """A project in play, whose state is stored and read back after every turn."""

    def __init__(self, *args, **figures):
        self.setup = setup(*args, **figures)
        self.state = PLAY.start(self.setup)

    @property
    def turns(self):
        return PLAY.turns(self.setup, self.state)

    @property
    def next(self):
        """The stage, the day and the dice of the next roll."""
        turn = self.turns[0]
        return turn.name, pytest.approx(self.state.tracks[turn.name].due), turn.pool.dice

    @property
    def progress(self):
        return [track.progress for track in self.state.tracks.values()]

    def take(self, turn, thrown=None):
        state, events = PLAY.referee(self.setup, self.state, turn, thrown, 1)
        self.state = PLAY.state.model_validate_json(state.model_dump_json())
        return " ".join(event.text for event in events)

    def enter(self, faces):
        return self.take(self.turns[0], score(self.turns[0].pool, faces))

    def roll(self, *successes):
        for each in successes:
            tens, sevens = divmod(each, 2)
            said = self.enter([10] * tens + [7] * sevens + [2] * (self.turns[0].pool.dice - tens - sevens))
        return said


def test_alice_is_done_in_week_5():
    table = Table([person("Alice", 3, 3, 3)], minimum=3)
    said = [table.enter(read_faces(faces)) for faces in ALICE]
    assert [text.split()[1] for text in said] == ["+1,", "+3,", "−2,", "+1,", "+1,"]
    assert ["is done" in text for text in said] == [False] * 4 + [True]
    assert "must hold them" in said[1]
    assert "delayed" in said[2]
    assert PLAY.elapsed(table.setup, table.state) == 5 * 7
    assert table.next == ("design", 6 * 7, 6)


@pytest.mark.parametrize(("floor", "progress"), [(True, 0), (False, -2)])
def test_a_botch_costs_what_a_roll_of_0_does_and_is_a_setback(floor, progress):
    table = Table("A", rules={"progress_floor": floor})
    assert "setback" in table.enter([1] + [2] * 7)
    assert table.progress[0] == progress
    assert "Insight has had 1 setback." in PLAY.standing(table.setup, table.state).notes


def test_progress_may_pass_the_requirement_and_so_survive_a_bad_roll():
    table = Table("A", minimum=2)
    table.roll(9)
    assert table.progress[0] == 7
    assert "done, on time" in table.roll(0)


def test_a_stage_cannot_rise_above_the_one_before_it():
    table = Table("ABC", "A B C A B")
    assert "the rest is lost" in table.roll(4, 9)
    table.roll(3)
    assert table.progress[:3] == [2, 2, 1]


def test_a_stage_skips_its_roll_when_level_or_ahead_and_the_skip_is_not_one_of_its_rolls():
    table = Table("ABC", "A B C A B")
    table.roll(2)
    assert table.next == ("insight", 14, 8)
    table.roll(4, 4, 4, 1)
    assert table.progress[:3] == [1, 2, 2]
    assert table.next == ("insight", 28, 8)
    assert table.state.tracks["design"].rolls == 1


def test_the_cap_lifts_as_soon_as_the_stage_before_is_done():
    table = Table("ABC", "A B C A B")
    table.roll(6, 10)
    assert table.progress[:2] == [4, 8]


def test_production_waits_for_all_three_design_stages():
    table = Table("ABC", "A B C C C", stages={"insight": {"minimum": 2}})
    table.roll(6, 6, 6)
    assert table.next == ("insight", 14, 8)
    table.roll(2)
    assert table.next == ("production", 14 + 28, 8)


def test_calibration_rolls_at_the_moment_of_productions_roll_and_then_at_its_own_pace():
    table = Table("AB", "A A A A B")
    table.roll(6, 6, 6, 5)
    assert table.next == ("calibration", 21 + 28, 8)
    table.roll(3)
    assert table.next == ("calibration", 21 + 35, 8)
    table.roll(4)
    assert table.next == ("production", 21 + 56, 8)


def test_a_stage_whose_lead_helps_an_earlier_one_waits():
    table = Table("AB", "AB B B A A")
    table.roll(5)
    assert table.next == ("insight", 14, 9)
    table.roll(3)
    assert table.next == ("design", 21, 8)


def test_a_stage_rolls_without_a_helper_who_was_busy_in_that_interval():
    table = Table("AB", "A BA B A A")
    table.roll(6)
    assert table.next == ("design", 7, 8)
    table.roll(3)
    assert table.next == ("design", 14, 9)


def test_a_waiting_stage_takes_a_helper_who_is_freed_at_the_same_moment():
    table = Table("AB", "A B AB A A")
    table.roll(6, 6)
    assert table.next == ("prototyping", 14, 9)


def test_a_helper_with_the_charm_speeds_a_stage_only_once_free():
    table = Table(["B", person("A", craftsman_needs_no_tools=2)], "A BA B A A")
    table.roll(6)
    assert table.next == ("design", 7, 8)
    table.roll(3)
    assert table.next == ("design", 10.5, 9)


def test_requirements_are_ticked_off_before_production():
    table = Table("A", requirements=["Smithy", "Iron", "Coal"], have=["coal"])
    assert [turn.name for turn in table.turns] == ["insight", "tick 1", "tick 2"]
    table.take(table.turns[2])
    assert "Production waits for: Smithy" in table.roll(6, 6, 6)
    assert [turn.label for turn in table.turns] == ["Tick off: Smithy"]
    assert PLAY.standing(table.setup, table.state).forecast.mean > 28
    table.take(table.turns[0])
    assert table.next == ("production", 21 + 28, 8)


def test_a_roll_out_of_turn_is_refused():
    table = Table("A")
    with pytest.raises(Refused, match="not the turn"):
        table.take(Turn(name="design", label=""), score(table.turns[0].pool, [7] * 8))


@pytest.mark.parametrize(("preset", "unit"), [("Wooden Shelf", "hour"), ("Plate-and-Chain", "day")])
def test_the_advised_turns_finish_a_project(preset, unit):
    table, rng = Table("ABC", preset=preset), random.Random(1)
    while table.turns:
        standing = PLAY.standing(table.setup, table.state)
        assert (standing.status, standing.unit) == ("going", unit)
        assert 0 <= standing.forecast.median <= standing.forecast.p90
        said = table.take(table.turns[0], table.turns[0].pool and roll(table.turns[0].pool, rng))
    standing = PLAY.standing(table.setup, table.state)
    assert f"{preset} is finished" in said
    assert (standing.status, standing.forecast) == ("finished", None)
    assert all(gauge.done >= gauge.total for gauge in standing.gauges)


def test_a_hopeless_project_has_no_forecast_and_says_why():
    table = Table([person("A", 2, 2, 2)], preset="Automaton")
    standing = PLAY.standing(table.setup, table.state)
    assert standing.forecast is None
    assert "less than an even chance" in standing.notes[0]
