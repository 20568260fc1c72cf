from craftwise.report import Tree
from craftwise.trees import drawing

BLADE = Tree("Blade", "2-dot", [Tree("Hilt", "", [Tree("Wood")]), Tree("Gem")])
TRICKY = Tree('a"]; x --> y\n<b>*c*</b> \\')


def test_branches():
    lines = [lead + node.label for lead, node in drawing.branches(BLADE)]
    assert lines == ["Blade", "├─ Hilt", "│  └─ Wood", "└─ Gem"]


def test_markdown_nests_its_lists():
    assert drawing.markdown([BLADE]) == "- Blade (2-dot)\n  - Hilt\n    - Wood\n  - Gem"


def test_arrows_run_from_part_to_whole_in_each_tree():
    for draw, arrow in ((drawing.mermaid, "-->"), (drawing.dot, "->")):
        edges = [
            line.split()[::2]
            for line in draw([BLADE, Tree("Bow", "", [Tree("Yew")])]).splitlines()
            if arrow in line
        ]
        assert edges == [["n1", "n0"], ["n2", "n1"], ["n3", "n0"], ["n5", "n4"]]


def test_names_stay_text():
    assert drawing.markdown([TRICKY]) == r'- a"\]; x --\> y \<b\>\*c\*\</b\> \\'
    assert drawing.markdown_text("1. - one") == r"1\. - one"
    _, node = drawing.mermaid([TRICKY]).splitlines()
    assert not set(node.removeprefix('  n0["').removesuffix('"]')) & set('"[]<>*\\')
    assert r'  n0 [label="a\"]; x --> y <b>*c*</b> \\"]' in drawing.dot([TRICKY]).splitlines()


def test_a_deep_tree_needs_no_recursion():
    tree = Tree("leaf")
    for _ in range(2000):
        tree = Tree("whole", "", [tree])
    assert len(list(drawing.branches(tree))) == drawing.dot([tree]).count("label") == 2001


def test_arrows_lead_into_what_is_built_and_out_of_a_choice():
    trees = [Tree("Sword", "", [Tree("Ingot")]), Tree("Roll", "", [Tree("1 1 1")], outward=True)]
    assert [line.strip() for line in drawing.mermaid(trees).splitlines() if "-->" in line] == [
        "n1 --> n0",
        "n2 --> n3",
    ]
