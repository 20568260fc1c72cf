"""Follows a way of play with seeded dice, on a bench alone."""

from dataclasses import replace

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.luck.chance import with_chances
from craftwise.alchemy.luck.play import Done, Make, Progress, Roll, next_step
from craftwise.alchemy.moves import judge
from craftwise.alchemy.plans.planner import plan


def chances(bench, goals, **rituals):
    return with_chances(bench, plan(bench, goals, shopping=False), **rituals)


def thrown(step, formula, rng):
    dice, rerolled = [rng.randint(1, 6) for _ in range(3 + (formula in step.incense))], []
    while again := step.reroll(formula, tuple(dice), tuple(rerolled)):
        for face in again:
            dice.remove(face)
            rerolled.append(rng.randint(1, 6))
            dice.append(rerolled[-1])
    return tuple(dice)


def take(bench, step, rng):
    """The bench after a step, and its progress as it would be stored."""
    saved, hand = dict(bench.saved), bench.usable.copy()
    if isinstance(step, Roll):
        assert saved.keys().isdisjoint(step.formulas)
        saved |= {name: thrown(step, name, rng) for name in step.formulas}
    for move, times in step.actions if isinstance(step, Make) else ():
        made = judge(bench, move, hand, times)
        hand.update(made.change)
        if made.craft:
            assert times == 1
            assert move.portent in bench.portents(saved.pop(made.item))
    stock = tuple(Holding(item=name, count=count) for name, count in hand.items())
    stored = Progress.model_validate_json(step.progress.model_dump_json())
    return replace(bench, stock=stock, saved=saved), stored


def play_out(bench, progress, rng):
    """Whether the goals were reached, and the bench at the end."""
    while isinstance(step := next_step(bench, progress), Roll | Make):
        bench, progress = take(bench, step, rng)
    return step == Done(), bench
