import json

import pytest

from craftwise.errors import BadInput
from tests.files.reading import bags, stock


def actor(fields="system", **more):
    items = [
        {"name": "Oak Rod", fields: {"quantity": 1}},
        {"name": "oak rod", fields: {"quantity": {"value": "2"}}},
        {"name": "Second Wind", "type": "feat", fields: {}},
        {"name": "Purse", fields: {"quantity": 1, "currency": {"gp": 2}}},
    ]
    return json.dumps({"name": "Ash", "items": items, fields: {"currency": {"gp": 10, "sp": 0}}} | more)


@pytest.mark.parametrize("fields", ["system", "data"])
def test_an_actor_s_items_and_coins_go_into_their_bag(fields):
    loaded = stock(actor(fields), "ash.json")
    assert bags(loaded) == "Ash: Oak Rod 3, Ash: Purse 1, Ash: gp 12"
    assert '"Second Wind"' in loaded.account[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"Oak Rod": 3}', "JSON, but no Foundry VTT actor"),
        ('{"name": "Ash", "items": [{"name": "Ruby", "quantity": 2}]}', "JSON, but no Foundry VTT actor"),
        ('{"name": "Ash",\n"items": [', "row 2: this is not valid JSON"),
        ('[{"a":' * 100_000, "nested too deeply"),
        (actor(items=[{"name": "Ruby", "system": {"quantity": 1.5}}]), "item 1: .* whole number"),
    ],
    ids=lambda value: value[:20],
)
@pytest.mark.parametrize("name", ["a.json", "the loot"])
def test_other_json_is_refused_as_json(text, message, name):
    with pytest.raises(BadInput, match=message):
        stock(text, name)
