"""Small projects for the tests."""

from craftwise.files.projects import Draft
from craftwise.overseer.game import GAME

TABLES = Draft(GAME).tables
SCIENCE = [
    "Classical Physics",
    "Mechanics",
    "Energetics",
    "Metallurgy",
    "Optics",
    "Chemistry",
    "Biology",
    "Maths",
]
OCCULT = ["Taoist Arts", "Runes", "Curses", "Herbs", "Stars", "Spirits", "Wards", "Omens"]
NEEDS = {"Unranked": (5, 4, 1), "D": (7, 6, 2), "C": (10, 8, 4), "B": (14, 10, 6), "A": (19, 13, 8)}


def character(rank="C", **changes):
    """Someone who just meets the prerequisites of `rank`, in both skills."""
    intelligence, skill, specialties = NEEDS[rank]
    return {
        "intelligence": intelligence,
        "resolve": 4,
        "science": skill,
        "occult": skill,
        "magical_crafting": True,
        "crafts": {"ranged": 6, "device": 6, "elixir crafting": 3, "immortal artifice": 3},
        "specialties": {"science": SCIENCE[:specialties], "occult": OCCULT[:specialties]},
    } | changes


def item(price, craft="ranged", **more):
    return {"price": price, "craft": craft, **more}


def project(items, want=None, who=None, **more):
    """One of each item is wanted, unless `want` says otherwise."""
    want = dict.fromkeys(items, 1) if want is None else want
    return Draft(GAME, {"want": want, "character": who or character(), "items": items, **more}).setup()


def counts(plan):
    """Each item's (make, buy)."""
    return {each.item: (each.make, each.buy) for each in plan.items if each.make or each.buy}
