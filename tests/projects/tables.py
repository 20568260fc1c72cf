"""A small project of each game, as data, and a campaign that is playing one."""

from copy import deepcopy

from craftwise.api.campaign import Campaign
from craftwise.api.setups import open_draft
from tests.artifact.projects import artificer
from tests.stages.setups import person


def sample(game, name):
    return open_draft(game, name).tidied()


RING = {
    "make": {"Ring": 1},
    "crew": [artificer()],
    "artifacts": {"Ring": {"rating": 1, "components": ["Ruby", "Gold"]}},
}
SWORD = {
    "make": {"Sword": 1},
    "crew": [artificer(excellency=4)],
    "artifacts": {
        "Sword": {"rating": 2, "components": ["Hilt", "Hilt", "Ore"]},
        "Hilt": {"rating": 1, "components": ["Bone", "Forge"], "reusable": ["Forge"]},
    },
}
SHIP = {
    "project": {"name": "Ship", "difficulty": 2, "successes": 6, "interval": "weeks"},
    "crew": [person("Ann")],
}
KATANA, ARMOURY, PISTOL = (
    sample("wod", "katana"),
    sample("overseer", "armoury"),
    sample("overseer", "gauss-pistol"),
)


def changed(data, **changes):
    """`changed(RING, crew__0__craft=6)`; None takes the key out. A space in a key is typed as "_s_"."""
    data = deepcopy(data)
    for path, value in changes.items():
        *way, last = (int(key) if key.isdigit() else key.replace("_s_", " ") for key in path.split("__"))
        table = data
        for key in way:
            table = table[key] if isinstance(key, int) else table.setdefault(key, {})
        if value is None:
            del table[last]
        else:
            table[last] = value
    return data


def new_campaign(**options):
    campaign = Campaign(seed=0)
    campaign.new(**options)
    return campaign


def playing(game, data, **options):
    campaign = new_campaign()
    campaign.projects.start(game, data, "Work", **options)
    return campaign


def give(campaign, pieces, crafter=None):
    campaign.loot.add([f"{name} x{count}" for name, count in pieces.items()], owner=crafter)


def held(campaign, *items):
    """The pieces of these items, as {(item, owner): count}."""
    return {(e.item, e.owner): e.count for e in campaign.bench().stock if e.item in items and e.count}
