"""The best single craft, for the greedy baseline and the tests."""

from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import best_moves, best_of
from craftwise.optimise.deadline import Deadline


def best_move(bench, formula, portents, held=None):
    asks = [(formula, Ask.making(bench.book, formula))]
    return best_of(best_moves(bench, asks, portents, bench.usable if held is None else held, Deadline())[0])
