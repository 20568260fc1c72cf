import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.errors import BadInput
from craftwise.overseer.prices import MAX_POINTS, Price, item_price, read_price


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("DD+1200", "DD+1200"),
        ("c + 2,000", "C+2000"),
        ("dc+2500", "CD+2500"),
        ("C + D + 2 500", "CD+2500"),
        ("C+2.000", "C+2000"),
        ("D + 500 points", "D+500"),
        ("D-Rank + 500 Reward Points", "D+500"),
        ("2 D-Ranks+1'200 pts", "DD+1200"),
        ("2×D 1200", "DD+1200"),
        ("1200+DD", "DD+1200"),
        ("\uff24\uff0b\uff11\uff10\uff10", "D+100"),
        ("B\u00a0+\u202f4\u202f000", "B+4000"),
        ("Unranked + 200", "200"),
        ("200.0", "200"),
        ("1.200,00", "1200"),
        ("DDD+900", "C+900"),
        ("DDDD", "CD"),
        ("AAA+1", "S+1"),
    ],
)
def test_prices_as_players_type_them(typed, clean):
    assert str(read_price(typed)) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "not a price"),
        ("F+100", "not a price"),
        ("D-100", "not a price"),
        ("D+", "not a price"),
        ("100+200", "not a price"),
        ("500D", "not a price"),
        ("1e3", "an E buys only materials"),
        ("D+12.5", "not a whole number"),
        ("D+12,34", "not a whole number"),
        ("D+1,200.000", "not a whole number"),
        ("2.000", "could be 2 or 2000"),
        ("D+99999999", "at most 10,000,000"),
        ("999S+S", "at most 999"),
        ("D" * 61, "at most 60 characters"),
        ("E+33", "an E buys only materials"),
        ("0", "more than nothing"),
    ],
)
def test_a_bad_price_names_its_fault(typed, cause):
    with pytest.raises(BadInput, match=cause):
        item_price(typed)


@given(st.integers(0, 243 * 999), st.integers(0, MAX_POINTS))
def test_a_price_reads_back_as_it_is_written(in_e, points):
    assert read_price(str(Price(in_e, points))) == Price(in_e, points)


@given(
    st.text("DCBASdcbas", min_size=1, max_size=5),
    st.integers(1, MAX_POINTS),
    st.sampled_from(["+", " + ", " ", "\t+\u00a0"]),
    st.sampled_from(["", ",", ".", " ", "'"]),
    st.sampled_from(["", " points", "pts", " RP"]),
)
def test_no_way_of_typing_changes_the_value(letters, points, plus, thousands, unit):
    typed = f"{letters}{plus}{f'{points:,}'.replace(',', thousands)}{unit}"
    assert read_price(typed) == Price(sum(3 ** "EDCBAS".index(each) for each in letters.upper()), points)


def test_fuzzed_text_is_a_price_or_a_clear_error():
    rng = random.Random(7)
    pieces = [*"DdCcBASEe0123456789 +,.'-×x*\n\x00²½٣\u017fİ", "000", "rank", "points", "unranked", "\u00a0"]
    read = 0
    for _ in range(20_000):
        typed = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            price = read_price(typed)
        except BadInput as error:
            assert "price" in str(error) or "points" in str(error)
        else:
            read += 1
            assert read_price(str(price)) == price
    assert read > 1000


@pytest.mark.parametrize("typed", ["d " * 29 + "?", "1 d " * 14 + "?", "1 " * 29 + "?", "9s" * 29 + "?"])
def test_a_long_near_miss_is_refused_without_endless_backtracking(typed):
    with pytest.raises(BadInput):
        read_price(typed)
