import numpy as np
import pytest

from craftwise.artifact.schedule.bounds import lower_bound
from craftwise.artifact.schedule.dispatch import list_schedule, policies
from craftwise.artifact.schedule.encoding import Encoding
from craftwise.artifact.schedule.genetic import GeneticAlgorithm
from craftwise.artifact.schedule.tasks import Habits, Job, Modes, Part, Problem, Task, Team, Timetable
from craftwise.artifact.staffing import Staffing
from craftwise.dice.simulate import generator
from craftwise.optimise.deadline import Deadline
from tests.artifact.projects import artificer, blade

AYLA, BRAM = Team(0), Team(1)


def three_tasks():
    """Each takes Ayla 10 periods, or Bram 20."""
    modes = Modes((AYLA, BRAM), np.broadcast_to([10.0, 20.0], (3, 3, 2)), divisible=False, lean=2)
    return Problem([Job(name, (), modes) for name in "abc"], 2, Habits(0))


def test_the_bound_finds_the_wages_at_which_no_one_is_cheaper():
    assert lower_bound(three_tasks(), known_end=30) == pytest.approx(20, abs=0.01)


def test_evolution_shares_out_what_one_person_had():
    problem = three_tasks()
    all_brams = Timetable(problem, [Task(job, Part.WHOLE, BRAM) for job in range(3)])
    algorithm = GeneticAlgorithm(Encoding(problem, alone=False), generator())
    assert algorithm.run([all_brams], 20, Deadline()).end == 20


def test_schedules_timed_all_at_once_end_when_their_timetables_do():
    crew = [artificer(name, "Dragon-Blooded", intelligence=4 + n) for n, name in enumerate("ABC")]
    problem = Staffing(blade(*crew, rating=3)).problem
    tables = [list_schedule(problem, policy, Deadline()) for policy in policies(problem)]
    encoding = Encoding(problem, alone=False)
    population = encoding.encode(tables)
    ends = encoding.evaluate(population).end
    assert ends == pytest.approx([encoding.decode(population, row).end for row in range(len(tables))])
    assert all(ends <= [table.end + 1e-6 for table in tables])
    assert len(set(ends.round())) > 5
