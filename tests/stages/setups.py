"""Short ways to write a five-stage project."""

from craftwise.files.projects import Draft
from craftwise.stages.game import GAME

STAGES = ("insight", "design", "prototyping", "production", "calibration")


def person(name, attribute=4, craft=4, ability=4, **more):
    attributes = dict.fromkeys(("intelligence", "perception", "dexterity"), attribute)
    return {"name": name, **attributes, "craft": craft, "ability": ability} | more


def setup(crew, staff=None, *, stages=None, rules=None, **figures):
    """`staff` is a word for each stage, such as "AB C C A B": the lead's letter, then the helpers'."""
    project = (
        figures if "preset" in figures else {"difficulty": 2, "successes": 4, "interval": "months"} | figures
    )
    teams = {stage: list(word.strip("-")) for stage, word in zip(STAGES, (staff or "").split(), strict=False)}
    crew = [person(each) if isinstance(each, str) else each for each in crew]
    data = {"project": project, "crew": crew, "staff": teams, "stages": stages or {}}
    return Draft(GAME, data, house_rules=rules or {}).setup()


def random_crew(rng, size, charms=False):
    return [
        {
            "name": "ABCDEFGHIJKLMNOPQRSTUVWXYZ"[place],
            **{attribute: rng.randint(2, 5) for attribute in ("intelligence", "perception", "dexterity")},
            **{skill: rng.choice([0, 1, 2, 3, 4, 5, 5]) for skill in ("craft", "ability")},
            "craftsman_needs_no_tools": rng.choice([1, 1, 2, 3]) if charms else 1,
        }
        for place in range(size)
    ]
