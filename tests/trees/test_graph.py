from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.errors import BadInput
from craftwise.trees.graph import cycles, parts_first
from craftwise.trees.totals import totals

NAMES = "abcdef"
ACYCLIC = st.fixed_dictionaries(
    {name: st.lists(st.sampled_from(NAMES[place + 1 :]), max_size=3) for place, name in enumerate(NAMES[:-1])}
)


@given(ACYCLIC)
def test_each_name_comes_after_its_parts(parts):
    order = parts_first(parts)
    assert all(order.index(part) < order.index(name) for name in parts for part in parts[name])
    assert cycles(parts) == []


def test_a_cycle_is_named_from_whole_to_part():
    with pytest.raises(BadInput, match=r"a → b → c → a|b → c → a → b|c → a → b → c"):
        parts_first({"a": ["b"], "b": ["c"], "c": ["a", "d"]})


def test_each_knot_gives_one_cycle():
    assert cycles({"a": ["b"], "b": ["a", "c"], "c": ["c"], "d": ["a"]}) == [["a", "b"], ["c"]]


@given(
    ACYCLIC,
    st.dictionaries(st.sampled_from(NAMES), st.integers(1, 3), min_size=1),
    st.dictionaries(st.sampled_from(NAMES), st.integers(0, 4)),
    st.sets(st.sampled_from(NAMES)),
)
def test_totals_are_those_of_getting_one_piece_at_a_time(parts, wanted, owned, tools):
    tools -= set(wanted)
    shelf, got = Counter(owned), Counter()

    def get(name):
        got[name] += 1
        for part in parts.get(name, ()):
            if shelf[part]:
                shelf[part] -= 1
            else:
                get(part)
        shelf.update(part for part in parts.get(name, ()) if part in tools)

    # Tools have no parts and are picked up last, so that none is held while it is needed further down.
    parts = {name: sorted(made, key=tools.__contains__) for name, made in parts.items() if name not in tools}
    for name in Counter(wanted).elements():
        get(name)
    found = totals(wanted, parts, dict.fromkeys(parts, tools), owned)
    assert {name: total.to_get for name, total in found.items() if total.to_get} == got


def test_a_tool_is_kept_apart_from_those_that_are_used_up():
    found = totals({"a": 2, "b": 2}, {"a": ["jig"], "b": ["jig"]}, {"a": ["jig"]}, {"jig": 1})
    assert found["jig"] == (0, 2, 1, 1)
