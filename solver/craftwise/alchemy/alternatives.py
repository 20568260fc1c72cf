"""Other ways to the same item: the next cheapest, and the cheapest that spares another formula's core."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Craft, referee
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import FoundMove, best_moves, best_of
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline


class Alternative(Frozen):
    craft: Craft
    extra_cost: Cost


class BurntCores(Frozen):
    """The best craft consumes the last piece of each of `cores`, which these other formulas need."""

    cores: dict[str, tuple[str, ...]]
    spared: Alternative | None
    """The best craft that leaves one of each; None if there is none."""


def alternative(bench: Bench, found: FoundMove, best: FoundMove) -> Alternative | None:
    if found.best is None:
        return None
    return Alternative(craft=referee(bench, found.best), extra_cost=as_cost(found.cost - best.cost))


def _capped(ask: Ask, caps: Mapping[str, int]) -> Ask:
    merged = dict(ask.caps)
    for material, cap in caps.items():
        merged[material] = min(cap, merged.get(material, cap))
    return ask._replace(caps=tuple(sorted(merged.items())))


def _materials(found: FoundMove) -> Counter[str]:
    return found.best.used if found.best else Counter()


def runners_up(
    bench: Bench,
    ask: Ask,
    best: FoundMove,
    portents: Sequence[Portent | None],
    count: int,
    deadline: Deadline,
) -> list[Alternative]:
    """The next `count` crafts, each of which does without some piece of every craft before it."""
    assert best.best is not None
    formula, shown = best.best.formula, [_materials(best)]
    waiting: list[tuple[FoundMove, Ask]] = []
    tried, found, chosen = {ask}, best, []
    for _ in range(8 * count):
        split = [_capped(ask, {material: used - 1}) for material, used in sorted(_materials(found).items())]
        split = [each for each in split if each not in tried]
        tried.update(split)
        moves = best_moves(bench, [(formula, each) for each in split], portents, bench.usable, deadline)
        waiting += [(best_of(each), its_ask) for each, its_ask in zip(moves, split, strict=True)]
        waiting = sorted((each for each in waiting if each[0].best), key=lambda each: each[0].rank)
        if not waiting:
            break
        found, ask = waiting.pop(0)
        if not any(before <= _materials(found) for before in shown):
            shown.append(_materials(found))
            chosen.append(found)
        if len(chosen) == count:
            break
    return [each for found in chosen if (each := alternative(bench, found, best))]


def burnt_cores(
    bench: Bench,
    ask: Ask,
    best: FoundMove,
    craft: Craft,
    portents: Sequence[Portent | None],
    deadline: Deadline,
) -> BurntCores | None:
    left = Counter[str]()
    for holding in bench.stock:
        if holding.item in craft.consumed and not (holding.soulbound and holding.owner != bench.crafter):
            left[holding.item] += holding.count
    cores: dict[str, list[str]] = {}
    for name, formula in bench.formulas.items():
        core = formula.core
        if core and name != craft.formula and 0 < left[core] == craft.consumed[core]:
            cores.setdefault(core, []).append(name)
    if not cores:
        return None
    sparing = _capped(ask, {core: left[core] - 1 for core in cores})
    (options,) = best_moves(bench, [(craft.formula, sparing)], portents, bench.usable, deadline)
    options += _keeping_a_core(
        bench, craft.formula, ask, {core: left[core] for core in cores}, portents, deadline
    )
    return BurntCores(
        cores={core: tuple(names) for core, names in sorted(cores.items())},
        spared=alternative(bench, best_of(options), best),
    )


def _keeping_a_core(
    bench: Bench,
    formula: str,
    ask: Ask,
    cores: Mapping[str, int],
    portents: Sequence[Portent | None],
    deadline: Deadline,
) -> list[FoundMove]:
    """Crafts that use the last of a core, under a portent that keeps one piece and so gives it back."""
    options = []
    for portent in portents:
        if portent and portent.effect.keeps_piece:
            paying = replace(portent, effect=replace(portent.effect, keeps_piece=False))
            for core in cores:
                using = _capped(ask, {other: held - 1 for other, held in cores.items() if other != core})
                using = using._replace(musts=tuple(({core: 1} | dict(ask.musts)).items()))
                ((found,),) = best_moves(bench, [(formula, using)], [paying], bench.usable, deadline)
                if found.best:
                    move = replace(found.best, portent=portent, kept=core)
                    options.append(replace(found, best=move, cost=found.cost - bench.book.costs[core]))
    return options
