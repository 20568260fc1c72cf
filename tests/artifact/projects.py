"""Small projects for the tests, and playing one through the referee."""

import random

from craftwise.artifact.game import GAME
from craftwise.artifact.play import PLAY
from craftwise.dice.pools import roll, score
from craftwise.files.projects import Draft

# A twentieth of the text's successes, so that whole projects can be played many times.
SHORT = {
    "repeat_discount": 10,
    "successes_per_reveal": 3,
    "season_days": 4,
    "ratings": {str(dots): {"successes": total} for dots, total in enumerate((21, 63, 126), 1)},
}


def artificer(name="Ayla", kind="Solar", **changes):
    return {"name": name, "kind": kind, "intelligence": 5, "craft": 5, "lore": 5, "occult": 5} | changes


def project(artifacts, *crew, make=None, tables=None, **more):
    """The first artifact is made once, unless `make` says otherwise. Unnamed components are crafted."""
    data = {"make": make or {next(iter(artifacts)): 1}, "artifacts": artifacts, "crew": crew or [artificer()]}
    return Draft(GAME, data | {"unnamed": "craft"} | more, table_changes=tables or {}).setup()


def blade(*crew, make=1, tables=None, house_rules=None, **artifact):
    artifacts = {"Blade": {"rating": 1} | artifact}
    return project(artifacts, *crew, make={"Blade": make}, tables=tables, house_rules=house_rules or {})


def played(setup, state, seed):
    """Follows the advice to the end. Returns the last state and every event."""
    rng, events = random.Random(seed), []
    while turns := PLAY.turns(setup, state):
        state, happened = PLAY.referee(setup, state, turns[0], turns[0].pool and roll(turns[0].pool, rng), 1)
        events += happened
    return state, events


class Table:
    """A project in play, with the dice chosen by the test."""

    def __init__(self, setup):
        self.setup, self.state = setup, PLAY.start(setup)

    @property
    def turns(self):
        return PLAY.turns(self.setup, self.state)

    @property
    def standing(self):
        return PLAY.standing(self.setup, self.state)

    @property
    def progress(self):
        return self.standing.gauges[0].done

    def find_all(self):
        events = ()
        while finds := [turn.name for turn in self.turns if turn.name.startswith("find")]:
            events += self.take(name=finds[0])
        return events

    def take(self, successes=0, periods=1, name=None, botch=False):
        turn = next(turn for turn in self.turns if name in (None, turn.name))
        tens = max(0, successes - turn.pool.size) if turn.pool else 0
        faces = [10] * tens + [7] * (successes - 2 * tens) + [1 if botch else 2] * 200
        thrown = turn.pool and score(turn.pool, faces[: turn.pool.size])
        state, events = PLAY.referee(self.setup, self.state, turn, thrown, periods)
        self.state = PLAY.state.model_validate_json(state.model_dump_json())
        return events
