from craftwise.files.projects import read_tables, setup_of
from craftwise.wod.game import GAME

TABLES = read_tables(GAME)


def work(*, complexity=1, rarity=8, kind="melee", item=None, tables=TABLES, rules=None, **rest):
    """A project with 9 dice for every roll. Other keywords are the artisan's, or whole tables."""
    sections = {name: rest.pop(name) for name in ("blueprint", "willpower", "upgrade") if name in rest}
    data = {
        "artisan": {"intelligence": 3, "dexterity": 3, "perception": 3, "crafts": 4, "workshop": 2} | rest,
        "item": {"kind": kind, "complexity": complexity, "rarity": rarity} | (item or {}),
    }
    return setup_of(GAME, data | sections, tables=tables, house_rules=rules)


def plan(**project):
    return GAME.plan(work(**project))
