import random
import statistics

import pytest

from craftwise.dice.pools import roll, score
from craftwise.errors import Refused
from craftwise.overseer.designs import Workshop
from craftwise.overseer.plan import plan
from craftwise.overseer.play import PLAY
from craftwise.overseer.steps import Errand
from craftwise.overseer.times import time_of
from tests.overseer.projects import character, item, project


class Table:
    def __init__(self, setup, state=None):
        self.setup, self.state, self.events = setup, state or PLAY.start(setup), []

    @property
    def turns(self):
        return {turn.name: turn for turn in PLAY.turns(self.setup, self.state)}

    def take(self, name, *faces):
        """The dice that are not given show a 2."""
        turn = self.turns[name]
        dice = turn.pool and score(turn.pool, [*faces, *[2] * (turn.pool.size - len(faces))])
        self.state, self.events = PLAY.referee(self.setup, self.state, turn, dice, 1)
        self.state = PLAY.state.model_validate_json(self.state.model_dump_json())
        return " ".join(event.text for event in self.events)

    def play_out(self, rng):
        while turns := PLAY.turns(self.setup, self.state):
            dice = turns[0].pool and roll(turns[0].pool, rng)
            self.state, _ = PLAY.referee(self.setup, self.state, turns[0], dice, 1)
        return self.state

    @property
    def standing(self):
        return PLAY.standing(self.setup, self.state)


def test_penalties_add_up_and_a_rest_clears_them_but_keeps_the_progress():
    table = Table(project({"Shield": item("D+1500", blueprint="found")}, who=character("D")))
    assert list(table.turns) == ["study"]
    table.take("study", 8, 9)
    assert "DC 2" in table.turns["resolve"].label
    table.take("resolve", 8)
    table.take("study")
    assert "penalty is now 4" in table.take("resolve")
    assert table.turns["study"].pool.dice == 10
    table.take("rest")
    assert (table.turns["study"].pool.dice, table.state.work.successes, table.state.hours) == (14, 4, 10)
    table.take("study")
    assert "DC 2" in table.turns["resolve"].label


def test_an_exhausted_reader_has_a_chance_die_and_is_advised_to_rest():
    table = Table(project({"Shield": item("D+1500", blueprint="found")}, who=character("D")))
    for _ in range(30):
        table.take("study")
        table.take("resolve")
    assert list(table.turns) == ["rest", "study"] and table.turns["study"].pool.chance_die
    assert table.standing.forecast.mean > 10 / 24


def test_1s_past_the_dc_lose_the_materials_unless_the_roll_reaches_it():
    table = Table(project({"Gun": item("D+200", blueprint="read")}))
    table.take("buy")
    assert table.take("make", 1, 1) == ""
    assert "materials are lost" in table.take("make", 1)
    table.take("buy")
    assert "Made Gun" in table.take("make", 1, 1, 1, 1, 8)
    assert (table.standing.status, table.standing.elapsed, str(table.state.spent)) == (
        "finished",
        3,
        "EE+132",
    )
    assert table.turns == {} and table.standing.forecast is None


def refining(price, **more):
    items = {"Pill": item(price, "elixir crafting", blueprint="read")}
    table = Table(project(items, who=character(tools={"magical": "B"}), **more))
    table.take("buy")
    return table


def test_refining_takes_the_full_time_however_soon_the_dc_is_reached():
    table = refining("D+100")
    table.take("refine", 8)
    assert (table.standing.status, table.standing.elapsed) == ("finished", 7)


@pytest.mark.parametrize(("any_failure", "then"), [(False, "buy"), (True, "furnace")])
def test_running_out_of_time_calls_for_no_furnace_check(any_failure, then):
    table = refining("D+100", house_rules={"furnace_check_on_any_failure": any_failure})
    said = [table.take("refine") for _ in range(6)]
    assert "time ran out" in said[-1] and (list(table.turns), table.standing.elapsed) == ([then], 7)


def test_leaving_the_furnace_fails_at_once():
    table = refining("D+100")
    table.take("refine")
    assert "failed" in table.take("leave") and table.standing.elapsed == 1


def test_an_exploded_furnace_is_bought_again():
    table = refining("C+50")
    table.take("refine", 1, 1)
    assert table.standing.elapsed == 18 and "holds" in table.take("furnace", 10)
    table.take("buy")
    table.take("refine", 1, 1)
    assert "15 lethal damage within 20 m" in table.take("furnace", 1)
    assert "B-Rank magical tools" in table.take("buy")
    assert str(table.state.spent) == "CDD+1032"


def test_repair_carries_successes_over():
    items = {"Car": item("D+100", blueprint="read", structure=8, hardness=5)}
    table = Table(project(items, {}, repair={"Car": 2}))
    table.take("buy")
    assert table.take("repair", 8, 8, 8, 8, 8) == "1 of 2 Structure restored."
    assert "repaired" in table.take("repair", 8)
    assert (table.standing.unit, table.standing.elapsed, table.state.spent.points) == ("hour", 2, 26)


def test_the_referee_refuses_what_the_rules_forbid():
    with pytest.raises(Refused, match="not for sale"):
        PLAY.start(project({"Relic": item("D+100", for_sale=False)}))
    table = Table(project({"Gun": item("D+100")}))
    stale = table.turns["buy"]
    table.take("buy")
    with pytest.raises(Refused, match="cannot be done now"):
        PLAY.referee(table.setup, table.state, stale, None, 1)
    no_tools = PLAY.state(steps=[Errand(action="make", items={"Gun": 1})])
    table = Table(project({"Gun": item("C+100", blueprint="read")}), no_tools)
    table.take("buy")
    with pytest.raises(Refused, match="needs C-Rank technological tools"):
        table.take("make", 8)


def agrees(values, mean):
    return abs(statistics.fmean(values) - mean) < 3.5 * statistics.stdev(values) / len(values) ** 0.5 + 1e-4


WEAK = character("Unranked", resolve=1, crafts={"ranged": 0, "elixir crafting": 0})
RISKY = {"furnace_check_on_any_failure": True}
PROJECTS = {
    "rests": project({"Tome": item("2500")}, who=WEAK | {"crafts": {"ranged": 20}}),
    "1s": project({"Dart": item("40"), "Net": item("60"), "Bow": item("90")}, who=WEAK),
    "refining": project({"Pill": item("400", "elixir crafting", blueprint="read")}, who=WEAK),
    "repair": project({"Car": item("500", structure=9, hardness=3)}, {}, WEAK, repair={"Car": 3}),
    "furnace": project(
        {"Pill": item("C+4200", "elixir crafting", blueprint="read", for_sale=False)},
        who=character(crafts={"elixir crafting": 0}, tools={"magical": "A"}),
        house_rules=RISKY,
        d_worth=0,
    ),
}


@pytest.mark.parametrize("name", PROJECTS)
def test_simulated_play_agrees_with_the_exact_odds(name):
    setup, rng = PROJECTS[name], random.Random(name)
    best, start = plan(setup), PLAY.start(setup)
    ends = [Table(setup, start).play_out(rng) for _ in range(80 if name == "furnace" else 250)]
    days = [end.hours / 24 for end in ends]
    assert agrees(days, best.days.mean)
    time, median = time_of(Workshop(setup), start.steps), round(best.days.median * 24)
    assert agrees([end.hours <= median for end in ends], time.by(median))
    assert all(chance == time.by(day * 24) for day, chance in best.curve)
    assert min(end.spent.points for end in ends) == best.points
    points = [end.spent.points for end in ends]
    assert agrees(points, best.mean.points)


@pytest.mark.parametrize(
    ("name", "moves"),
    [
        ("rests", [("buy",), ("study", 8), ("resolve",), ("study", 8, 8)]),
        ("refining", [("buy",), ("refine", 8, 8, 1, 1, 1)]),
        ("repair", [("buy",), ("study", 8, 8, 8, 8, 8), ("buy",), ("repair", 8, 8, 8, 8)]),
    ],
)
def test_simulated_play_agrees_with_the_forecast_from_here(name, moves):
    table, rng = Table(PROJECTS[name]), random.Random(name)
    for move in moves:
        table.take(*move)
    now = table.standing
    ends = [Table(table.setup, table.state).play_out(rng) for _ in range(300)]
    assert agrees([PLAY.elapsed(table.setup, end) - now.elapsed for end in ends], now.forecast.mean)
