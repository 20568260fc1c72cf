import itertools
import random
import threading

import pytest

from craftwise import progress
from craftwise.errors import BadInput
from craftwise.optimise import scip
from craftwise.optimise.cp_sat import minimise, new_model, weighted
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.glop import Relaxation
from craftwise.optimise.integer import minimise_program
from craftwise.optimise.program import Program, total
from craftwise.optimise.solution import Patience


@pytest.fixture(params=["SCIP", "CP-SAT"])
def _each_solver(request, monkeypatch):
    if request.param == "CP-SAT":
        monkeypatch.setattr(scip, "_LARGEST_WEIGHT", 0)


def market_split():
    """Feasible at once, and hours from a proof."""
    rng, program = random.Random(1), Program()
    picks, misses = [program.column(1) for _ in range(60)], {}
    for _ in range(7):
        weights = {pick: rng.randrange(100) for pick in picks}
        miss = program.column(10_000)
        program.exactly(weights | {miss: 1}, sum(weights.values()) // 2)
        misses[miss] = 1
    return program, misses


@pytest.mark.usefixtures("_each_solver")
def test_programs_agree_with_trying_everything():
    rng = random.Random(0)
    for _ in range(20):
        program = Program()
        columns = [program.column(3) for _ in range(4)]
        objective, *sums = ({column: rng.randint(-5, 5) for column in columns} for _ in range(3))
        program.at_least(sums[0], 9)
        program.exactly(sums[1], 4)
        allowed = [
            total(objective, values)
            for values in itertools.product(range(4), repeat=4)
            if total(sums[0], values) >= 9 and total(sums[1], values) == 4
        ]
        found = minimise_program(program, objective, deadline=Deadline())
        assert (found.proven, found.works, found.bound) == (True, bool(allowed), min(allowed, default=None))


@pytest.mark.usefixtures("_each_solver")
@pytest.mark.parametrize("seconds", [0, 0.2])
def test_a_search_cut_short_is_neither_proven_nor_impossible(seconds):
    found = minimise_program(*market_split(), deadline=Deadline(seconds))
    assert not found.proven
    assert found.works is not False


@pytest.mark.usefixtures("_each_solver")
def test_ctrl_c_stops_a_solve_and_leaves_nothing_running():
    threads, ticks = threading.active_count(), []

    def press_ctrl_c(*tick):
        ticks.append(tick)
        raise KeyboardInterrupt  # A real signal is ignored where the tests run in the background.

    with progress.watched(press_ctrl_c), pytest.raises(KeyboardInterrupt):
        minimise_program(*market_split(), deadline=Deadline(3600))
    assert (len(ticks), threading.active_count()) == (1, threads)


def test_a_difference_of_one_in_a_trillion_counts():
    program = Program()
    dear, cheap = program.column(1), program.column(1)
    program.at_least({dear: 1, cheap: 1}, 1)
    assert minimise_program(program, {dear: 10**12 + 1, cheap: 10**12}, deadline=Deadline()).best == (0, 1)


def test_overflow_is_bad_input_and_not_unknown():
    program = Program()
    with pytest.raises(BadInput, match="too large"):
        minimise_program(program, {program.column(10**9, low=10**8): 10**13}, deadline=Deadline())


def test_bounds_that_no_good_solution_nears_are_no_overflow():
    program = Program()
    dear, cheap = program.column(10**9), program.column(2)
    program.at_least({dear: 1, cheap: 1}, 3)
    assert minimise_program(program, {dear: 10**13, cheap: 1}, deadline=Deadline()).best == (1, 2)


def test_later_objectives_only_break_ties():
    model = new_model()
    x, y = model.new_int_var(0, 5, "x"), model.new_int_var(0, 5, "y")
    model.add(x + y >= 7)
    found = minimise(model, x + y, x, deadline=Deadline())
    assert (found[x], found[y], found.bound) == (2, 5, 7)


def test_a_relaxation_prices_its_rows_and_takes_new_columns():
    program = Program()
    column = program.column(10)
    row = program.at_least({column: 2}, 3)
    relaxation = Relaxation(program)
    relaxation.aim_at({column: 4})
    relaxed = relaxation.minimise(Deadline())
    assert (relaxed.value, relaxed.duals[row]) == pytest.approx((6, 2))
    relaxation.aim_at({column: 4, relaxation.column({row: 1}): 1})
    assert relaxation.minimise(Deadline()).value == pytest.approx(3)


def test_a_difference_of_one_counts_where_floats_cannot_hold_it():
    rng = random.Random(0)
    for _ in range(30):
        model = new_model()
        costs = [2**55 + rng.randrange(4) for _ in range(8)]
        picks = [model.new_bool_var("") for _ in costs]
        model.add(sum(picks) == 3)
        for pick in picks:
            model.add_hint(pick, pick.index < 3)
        found = minimise(model, weighted(picks, costs), deadline=Deadline())
        assert (found.proven, found.bound) == (True, sum(sorted(costs)[:3]))


def test_a_search_stops_at_a_solution_that_is_good_enough():
    program, objective = market_split()
    found = minimise_program(
        program, objective, deadline=Deadline(3600), patience=Patience(good_enough=10**6)
    )
    assert (found.works, found.proven) == (True, False)
