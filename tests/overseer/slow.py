"""The rules worked out the slow way, sharing no code with the package."""

import math
from collections import Counter, defaultdict
from functools import cache
from itertools import permutations, product

from tests.overseer.projects import NEEDS

TINY = 1e-17
IN_D = {"D": 1, "C": 3, "B": 9, "A": 27}
VALUE = {"Unranked": 1, "D": 1, "C": 2, "B": 3, "A": 4}
TOOLS = {"C": "D+500", "B": "C+1000", "A": "B+2000"}
REFINING = {"Unranked": 3, "D": 7, "C": 18, "B": 36, "A": 47}


def additional(attribute, skill=0):
    return len(range(6, attribute + 1, 5)) + len([step for step in (5, 10, 11, 13, 15) if skill >= step])


@cache
def roll(dice, extra):
    """The chance of each (successes, 1s)."""
    die = Counter()
    for tens in range(17):
        for hit, one, share in ((0, 1, 0.1), (0, 0, 0.6), (1, 0, 0.2)):
            die[tens + hit * (dice > 0 or tens > 0), one] += share * 0.1**tens
    if dice <= 0:
        return die
    shown = {(0, 0): 1.0}
    for _ in range(dice):
        grown = Counter()
        for ((hits, ones), chance), ((hit, one), share) in product(shown.items(), die.items()):
            if chance * share > TINY:
                grown[hits + hit, ones + one] += chance * share
        shown = grown
    return {(hits + extra * (hits > 0), ones): chance for (hits, ones), chance in shown.items()}


@cache
def successes(dice, extra):
    chances = Counter()
    for (hits, _), chance in roll(dice, extra).items():
        chances[hits] += chance
    return chances


@cache
def attempt(dice, extra, dc, limit=None):
    """The chance of success and of failure by 1s, and the mean number of rolls."""
    going, made, spoiled, rolls, mean = {(0, 0): 1.0}, 0.0, 0.0, 0, 0.0
    while going and rolls != limit:
        mean += sum(going.values())
        after = Counter()
        for ((total, ones), chance), ((hits, more), share) in product(
            going.items(), roll(dice, extra).items()
        ):
            if total + hits >= dc:
                made += chance * share
            elif ones + more > dc:
                spoiled += chance * share
            elif chance * share > TINY:
                after[total + hits, ones + more] += chance * share
        going, rolls = after, rolls + 1
    return made, spoiled, mean


def reading_hours(dice, extra, resolve, dc, rests=None):
    """The least mean hours or, given `rests(left, studied, penalty)`, the mean under that rule."""
    will = successes(resolve, additional(resolve))
    longest = 25
    hours = defaultdict(float)
    for left in range(1, dc + 1):

        def tired(left, studied, penalty):
            later = min(studied + 1, longest)
            return sum(
                chance * hours[left, later, min(dice, penalty + max(0, 2 + studied - hits))]
                for hits, chance in will.items()
            )

        states = list(product(range(longest, -1, -1), range(dice + 1)))
        onward = {
            (studied, penalty): sum(
                chance * hours["tired", left - hits, studied, penalty]
                for hits, chance in successes(dice - penalty, extra).items()
                if 0 < hits < left
            )
            for studied, penalty in states
        }
        change = 1
        while change > 1e-11:
            change = 0
            for studied, penalty in states:
                hours["tired", left, studied, penalty] = same = tired(left, studied, penalty)
                study = 1 + onward[studied, penalty] + successes(dice - penalty, extra)[0] * same
                rest = 8 + hours[left, 0, 0]
                best = min(study, rest) if rests is None else rest if rests(left, studied, penalty) else study
                change = max(change, abs(best - hours[left, studied, penalty]))
                hours[left, studied, penalty] = best
    return hours[dc, 0, 0]


class Thing:
    """An item whose price has its highest letter first, and no three of a letter."""

    def __init__(self, data, who):
        self.data = data
        letters, _, points = data["price"].rpartition("+")
        self.ranks, self.points = sum(IN_D[letter] for letter in letters), int(points)
        self.rank = letters[:1] or "Unranked"
        self.refined = data["craft"] in ("elixir crafting", "immortal artifice")
        self.essence = "magical" if self.refined else data.get("essence", "technological")
        full = VALUE[self.rank] + 0.5 * (len(letters) > 1)
        self.blueprint = math.ceil(full * self.points / 100) * (data.get("blueprint", "buy") == "buy")
        self.for_sale = data.get("for_sale", True)
        self.makeable = (
            who["intelligence"] >= NEEDS[self.rank][0]
            and data["craft"] in who["crafts"]
            and (self.for_sale or data.get("blueprint", "buy") != "buy")
        )
        self.dc = math.ceil((VALUE[self.rank] if self.refined else full) * self.points / 100)
        self.who = who

    def odds(self):
        skill = self.who["crafts"][self.data["craft"]]
        limit = REFINING[self.rank] // 2 * 2 if self.refined else None
        pool = self.who["intelligence"] + skill + 1, additional(self.who["intelligence"], skill)
        return attempt(*pool, self.dc, limit)


def every_plan(items, want, who, any_failure=False):
    """For each way to buy or make, (mean Ranks, mean points, Ranks, points). Items precede their parts."""
    things = {name: Thing(data, who) for name, data in items.items()}
    essences = sorted({thing.essence for thing in things.values() if thing.rank in TOOLS and thing.makeable})
    sets = {
        (essence, rank): Thing({"price": price, "craft": "device", "essence": essence}, who)
        for essence in essences
        for rank, price in TOOLS.items()
    }
    owned = set(who.get("tools", {}).items())

    def furnace(thing, held):
        serving = [key for key in sets if key in held and key[0] == thing.essence]
        return next((sets[key] for key in serving if VALUE[key[1]] >= VALUE[thing.rank]), None)

    def can_work(thing, held):
        return thing.makeable and (thing.rank not in TOOLS or furnace(thing, held) is not None)

    def splits(names, used):
        if not names:
            yield []
            return
        thing = things[names[0]]
        needed = want.get(names[0], 0) + max(0, used[names[0]] - thing.data.get("owned", 0))
        for made in range(needed + 1):
            if (made == needed or thing.for_sale) and (not made or thing.makeable):
                parts = Counter({part: each * made for part, each in thing.data.get("parts", {}).items()})
                for rest in splits(names[1:], used + parts):
                    yield [(thing, made, needed - made), *rest]

    all_splits = list(splits(list(things), Counter()))
    for ways in product(("none", "buy", "make"), repeat=len(sets)):
        got = {key: way for key, way in zip(sets, ways, strict=True) if way != "none"}
        bought = owned | {key for key, way in got.items() if way == "buy"}
        if owned & set(got) or not any(
            all(can_work(sets[key], bought | set(order[:place])) for place, key in enumerate(order))
            for order in permutations(set(got) - bought)
        ):
            continue
        held = owned | set(got)
        tools = [(sets[key], int(way == "make"), int(way == "buy")) for key, way in got.items()]
        for split in all_splits:
            if all(can_work(thing, held) and thing.odds()[0] >= 1e-6 for thing, made, _ in split if made):
                yield _bill(tools + split, lambda thing, held=held: furnace(thing, held), any_failure)


def _bill(split, furnace, any_failure):
    mean_ranks = mean_points = ranks = points = 0
    for thing, made, bought in split:
        once = thing.ranks * bought, thing.points * bought + thing.blueprint * (made > 0)
        materials = thing.ranks / 3 * made, thing.points // 3 * made
        chance, spoiled, _ = thing.odds() if made else (1, 0, 0)
        ranks, points = ranks + once[0] + materials[0], points + once[1] + materials[1]
        mean_ranks += once[0] + materials[0] / chance
        mean_points += once[1] + materials[1] / chance
        if made and thing.refined and thing.rank in TOOLS:
            lost = made * (1 - chance if any_failure else spoiled) / chance / 10
            mean_ranks += lost * furnace(thing).ranks
            mean_points += lost * furnace(thing).points
    return mean_ranks, mean_points, ranks, points


def fewest_days(sizes, room=100):
    """Bin packing, by trying every bin for every item."""

    def pack(left, bins):
        if not left:
            return len(bins)
        fits = [place for place, used in enumerate(bins) if used + left[0] <= room]
        tried = [[*bins[:place], bins[place] + left[0], *bins[place + 1 :]] for place in fits]
        return min(pack(left[1:], each) for each in [*tried, [*bins, left[0]]])

    return pack(sizes, [])
