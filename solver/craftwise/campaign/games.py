"""The four dice games by name. Each is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from craftwise import names

if TYPE_CHECKING:
    from craftwise.game import Game
    from craftwise.play import Play

GAMES = ("artifact", "overseer", "wod", "stages")
AnyGame: TypeAlias = "Game[Any, Any, Any, Any]"
AnyPlay: TypeAlias = "Play[Any, Any, Any, Any]"


def game_named(typed: str) -> AnyGame:
    game: AnyGame = import_module(f"craftwise.{names.choose('game', typed, GAMES)}.game").GAME
    return game


def play_of(game: AnyGame) -> AnyPlay:
    play: AnyPlay = import_module(f"craftwise.{game.name}.play").PLAY
    return play
