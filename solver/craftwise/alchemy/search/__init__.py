"""The search for single crafts. docs/design.md explains how the parts fit."""

from craftwise.alchemy.search.moves import Found, best_move, cheapest_moves

__all__ = ["Found", "best_move", "cheapest_moves"]
