from craftwise.files.projects import Draft
from craftwise.wod.game import GAME


def work(*, complexity=1, rarity=8, kind="melee", item=None, tables=None, rules=None, **rest):
    """A project with 9 dice for every roll. Other keywords are the artisan's, or whole tables."""
    sections = {name: rest.pop(name) for name in ("blueprint", "willpower", "upgrade") if name in rest}
    data = {
        "artisan": {"intelligence": 3, "dexterity": 3, "perception": 3, "crafts": 4, "workshop": 2} | rest,
        "item": {"kind": kind, "complexity": complexity, "rarity": rarity} | (item or {}),
    }
    return Draft(GAME, data | sections, table_changes=tables or {}, house_rules=rules or {}).setup()


def plan(**project):
    return GAME.plan(work(**project))
