"""What a plan must keep to beyond the rules of each move: breaks come first, and no roll is counted on."""

from collections import Counter
from collections.abc import Iterable, Mapping

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import Action, Break, Playthrough
from craftwise.alchemy.referee import Foul, Move


def play(bench: Bench, actions: Iterable[Action], bought: Mapping[str, int] | None = None) -> Playthrough:
    """Raises `Foul` at the first action that the rules of a plan do not allow."""
    played = Playthrough(bench, hand=bench.usable + Counter(bought) if bought else None)
    crafted: set[str] = set()
    has_begun = False
    for move, times in actions:
        played.make(move, times)
        if isinstance(move, Move):
            _check_portent(bench, move, times, first=move.formula not in crafted)
            crafted.add(move.formula)
        elif isinstance(move, Break) and has_begun:
            raise Foul(f"{move.item} is not there to break before the crafting starts")
        has_begun = not isinstance(move, Break)
    return played


def _check_portent(bench: Bench, move: Move, times: int, first: bool) -> None:
    if first and move.formula in bench.saved:
        if times > 1 or move.portent not in bench.portents(bench.saved[move.formula]):
            raise Foul(f"the first {move.formula}, and only the first, takes its saved portent")
    elif move.portent:
        raise Foul("a plan counts on no portent that has not been rolled")
