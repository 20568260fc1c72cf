"""The four dice games by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import Any

from craftwise import names
from craftwise.game import Game, Play

GAMES = ("artifact", "overseer", "wod", "stages")
AnyGame = Game[Any, Any, Any, Any]
AnyPlay = Play[Any, Any, Any, Any]


def game_named(typed: str) -> AnyGame:
    game: AnyGame = import_module(f"craftwise.{names.choose('game', typed, GAMES)}.game").GAME
    return game


def play_of(game: AnyGame) -> AnyPlay:
    play: AnyPlay = import_module(f"craftwise.{game.name}.play").PLAY
    return play
