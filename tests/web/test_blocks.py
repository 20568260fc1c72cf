from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.report import Bars, Curve, Facts, Gantt, Heading, Items, Line, Span, Table, Tree
from craftwise.web import charts
from craftwise.web.blocks import render_blocks
from tests.web.filling import parsed

NAME = '"><script>&amp;</svg>'


def drawn(*blocks):
    return parsed(render_blocks(blocks))


@pytest.mark.parametrize(
    "block",
    [
        Heading(NAME),
        Line(NAME, "bad"),
        Facts([(NAME, NAME)]),
        Table([NAME], [[NAME]]),
        Items([NAME]),
        Bars([(NAME, 0.5, NAME)]),
        Curve(NAME, [(1, 0.5)]),
        Tree(NAME, NAME, [Tree(NAME)] * 100),
        Gantt(NAME, [Span(NAME, NAME, 0, 1)]),
    ],
    ids=lambda block: type(block).__name__,
)
def test_a_name_stays_text_and_nothing_is_styled_inline(block):
    page = drawn(block)
    assert NAME in page.text
    assert not page.all("script", "style")
    assert not any("style" in each.attributes for each in page.all())


def test_empty_charts_draw_nothing():
    assert not drawn(Curve("day", []), Gantt("day", []), Bars([]), Table(["A"], []), Items([])).all("svg")


def test_a_curve_is_placed_by_its_figures_and_told_in_words():
    page = drawn(Curve("day", [(2, 0.1), (3, 0.5), (6, 1.0)]))
    assert page.one("polyline").attributes["points"].split() == ["0.0,90.0", "25.0,50.0", "100.0,0.0"]
    assert "10% by day 2, 50% by day 3, 100% by day 6" in page.one("svg", role="img").attributes["aria-label"]
    assert [cell.text for cell in page.all("td")] == ["2", "10%", "3", "50%", "6", "100%"]


def test_a_long_curve_keeps_both_of_its_ends():
    dots = charts.plot(Curve("day", [(day, day / 10_000) for day in range(10_001)])).dots
    assert (len(dots), dots[0].time, dots[-1].time) == (charts.MAX_POINTS_DRAWN, "0", "10,000")


@given(st.floats(0, 1e18), st.one_of(st.just(0), st.floats(1e-3, 1e18)))
def test_an_axis_has_a_few_ticks_that_differ_and_lie_on_it(first, length):
    axis = charts.axis(first, first + length)
    places, labels = zip(*axis.labels(), strict=True)
    assert 1 <= len(set(labels)) == len(labels) <= 8
    assert all(0 <= place <= 100 for place in places)


def test_a_gantt_bar_runs_from_its_start_to_its_end():
    chart = charts.timeline(
        Gantt("day", [Span("A", "late", 5, 20), Span("B", "b", 0, 0), Span("A", "early", 0, 5)])
    )
    assert chart.lanes["A"] == [("early", "0–5", [(0, 25)]), ("late", "5–20", [(25, 75)])]
    assert chart.lanes["B"][0].bars[0][1] > 0


def test_thousands_of_jobs_are_packed_into_their_lanes_and_all_listed():
    page = drawn(Gantt("day", [Span(f"Team {job % 3}", f"Job {job}", job, job + 3) for job in range(3000)]))
    assert len(page.all("rect")) < 1000
    assert len(page.one("tbody").all("tr")) == 3000


trees = st.recursive(
    st.builds(Tree, st.text("ab ", min_size=1, max_size=90)),
    lambda parts: st.builds(
        Tree, st.text("ab ", max_size=90), st.text("c ", max_size=40), st.lists(parts, max_size=4)
    ),
)


@given(trees, st.sampled_from([charts.outline, charts.columns]))
def test_a_trees_boxes_are_inside_the_drawing_and_never_overlap(tree, layout):
    width, height, boxes = layout(tree)
    assert all(box.x + box.width <= width + 0.1 and box.y + box.height <= height for box in boxes)
    for a, b in combinations(boxes, 2):
        assert a.x + a.width <= b.x or b.x + b.width <= a.x or a.y + a.height <= b.y or b.y + b.height <= a.y


def test_a_huge_tree_says_what_is_not_drawn_and_is_given_whole_as_text():
    page = drawn(Tree("Top", "", [Tree(f"Part {n}", "", [Tree(f"Bit {n}")]) for n in range(500)]))
    drawing = page.all("svg")[0]
    assert len(drawing.all("rect")) == charts.MAX_NODES_DRAWN
    assert "+ 441 not drawn" in drawing.text
    assert len(page.one("pre").raw_text.splitlines()) == 1001


def test_a_very_deep_tree_still_fits_a_phone():
    tree = Tree("Ore")
    for _ in range(2000):
        tree = Tree("Ingot", "", [tree])
    boxes = charts.outline(tree).boxes
    assert all(a.x < b.x and b.width > 150 for a, b in pairwise(boxes))
    assert "Ore" in drawn(tree).one("pre").text


def test_a_long_table_or_list_folds_its_tail_and_loses_nothing():
    lines = [str(n) for n in range(200)]
    page = drawn(Table([">N"], [[n] for n in lines]), Items(lines, numbered=True))
    for tag in ("td", "li"):
        assert [each.text for each in page.all(tag)] == lines
        assert sum(each.in_view for each in page.all(tag)) == 40
    assert [each.attributes["start"] for each in page.all("ol")] == ["1", "41"]


def test_a_long_name_is_cut_sooner_in_broad_letters_and_keeps_its_end():
    thin, broad = (charts.shortened(letter * 50 + " part 2", 30) for letter in "aW")
    assert thin.endswith("… part 2") and broad.endswith("… part 2")
    assert len(broad) < len(thin) == 30
