"""The artifact rules and a scheduler, written again as plainly as possible. Nothing here uses the product."""

import itertools
import math
from collections import Counter
from functools import cache

DIFFICULTY = {1: 3, 2: 4, 3: 5}
WORKSHOP = {"Rudimentary": -4, "Basic": -2, "Master": 0, "Flawless": 2, "Ideal": 4}
OWN_MATERIAL = {"Solar": "Orichalcum", "Lunar": "Moonsilver", "Dragon-Blooded": "Jade", "Mortal": None}


@cache
def successes(dice):
    chances = {0: 1.0}
    for _ in range(max(dice, 1)):
        grown = Counter()
        for shown, chance in chances.items():
            for more, share in enumerate((0.6, 0.3, 0.1)):
                grown[shown + more] += chance * share
        chances = grown
    return chances


def botch(dice):
    return 0.6 ** max(dice, 1) - 0.5 ** max(dice, 1)


def roll_of(lead, helpers, artifact):
    """The dice in theory, design and building; the automatic successes; the difficulty."""
    dice, shop = lead["intelligence"] + lead["craft"], WORKSHOP[lead.get("workshop", "Master")]
    material = artifact.get("material")
    attuned = material is None or material in [OWN_MATERIAL[each["kind"]] for each in (lead, *helpers)]
    penalty = 0 if attuned else 1 if material == "Soulsteel" else 2
    kinds = Counter(each["kind"] for each in helpers)
    hired = lead.get("assistants", {})
    automatic = (
        (kinds["Mortal"] + hired.get("mortal", 0)) // 5
        + (kinds["Dragon-Blooded"] + hired.get("terrestrial", 0)) // 2
        + (kinds["Solar"] + kinds["Lunar"]) * 4
    )
    return (
        (dice + max(shop, 0), dice + shop, dice + shop - penalty),
        automatic,
        DIFFICULTY[artifact["rating"]],
    )


def dice_at(pools, progress, total):
    return pools[(progress >= math.ceil(total / 4)) + (progress >= math.ceil(total / 2))]


@cache
def mean(roll, total, start, target):
    pools, automatic, difficulty = roll
    left = {}
    for progress in range(target - 1, start - 1, -1):
        moves = [
            (shown + automatic - difficulty, chance)
            for shown, chance in successes(dice_at(pools, progress, total)).items()
            if shown + automatic > difficulty
        ]
        rising = sum(chance for _, chance in moves)
        onward = sum(chance * left.get(progress + gain, 0) for gain, chance in moves)
        left[progress] = (1 + onward) / rising if rising else math.inf
    return left.get(start, 0)


def walk(roll, total, start, bonus_rolls, explodes):
    """The chance of finishing on each roll, of a hidden flaw and of an explosion, state by state."""
    pools, automatic, difficulty = roll
    states = {(start, rolls, False): chance for rolls, chance in bonus_rolls.items()}
    finished, flaw, explosion = [0.0], 0.0, 0.0
    while sum(states.values()) > 1e-11:
        after = Counter()
        finished.append(0.0)
        for (progress, rolls, flawed), chance in states.items():
            dice = dice_at(pools, progress, total) + 6 * (rolls > 0)
            botched = 0 if automatic else botch(dice)
            blows = explodes and rolls > 0
            explosion += chance * botched * blows
            after[progress, 0 if blows else max(rolls - 1, 0), flawed or progress < total / 2] += (
                chance * botched
            )
            for shown, share in successes(dice).items():
                reached = progress + max(0, shown + automatic - difficulty)
                weight = chance * (share - botched * (shown == 0))
                if reached >= total:
                    finished[-1] += weight
                    flaw += weight * flawed
                else:
                    after[reached, max(rolls - 1, 0), flawed] += weight
        states = {state: chance for state, chance in after.items() if chance > 1e-18}
    return finished, flaw, explosion


def soonest(crew, jobs, totals):
    """The least time, on mean times, over every order of designs and buildings and every team for each.

    Each job is an artifact and the jobs that it needs. There are no repeats.
    """
    best = math.inf

    def go(free, leads, ends):
        nonlocal best
        if max(free) >= best:
            return
        if len(ends) == len(jobs):
            best = max(free)
        for job, (artifact, needs) in enumerate(jobs):
            total = totals[artifact["rating"]]
            half = math.ceil(total / 2)
            building = job in leads
            if job in ends or (building and any(need not in ends for need in needs)):
                continue
            for lead in [leads[job]] if building else range(len(crew)):
                others = [each for each in range(len(crew)) if each != lead]
                for size in range(len(crew)):
                    for helpers in itertools.combinations(others, size):
                        roll = roll_of(crew[lead], [crew[each] for each in helpers], artifact)
                        time = mean(roll, total, 0, half)
                        start = max(free[each] for each in (lead, *helpers))
                        if building:
                            time = mean(roll, total, 0, total) - time
                            start = max([start, *(ends[need] for need in needs)])
                        if time < math.inf:
                            end = start + time
                            now = [end if each in (lead, *helpers) else was for each, was in enumerate(free)]
                            go(now, leads | {job: lead}, ends | {job: end} if building else ends)

    go([0.0] * len(crew), {}, {})
    return best
