"""A component tree as report blocks."""

from collections import Counter
from collections.abc import Sequence

from craftwise.artifact.tree import ArtifactTree, Component, ToFind
from craftwise.report import Block, Heading, Line, Table, Tree, counted, house_rule_lines, listed

_UNFOLDED_UP_TO = 45


def summary(answer: ArtifactTree) -> str:
    repeats = f", with {counted(answer.repeats, 'repeat')}" if answer.repeats else ""
    return (
        f"{counted(answer.artifacts, 'artifact')} to craft, "
        f"{counted(answer.raw_components, 'raw component')} to find, "
        f"and {counted(answer.successes, 'success', 'successes')} to roll{repeats}."
    )


def report(answer: ArtifactTree, full: bool = False) -> list[Block]:
    """In a large tree, unnamed components are drawn as one node for each level, unless it is to be `full`."""
    return [
        Line(summary(answer)),
        *trees(answer, fold=not full and len(answer.components) > _UNFOLDED_UP_TO),
        *to_find(answer),
        *(Line(note, "warn") for note in answer.notes),
        *house_rule_lines(answer.house_rules),
    ]


def to_find(answer: ArtifactTree) -> list[Block]:
    rows = [_found_row(each) for each in answer.to_find if each.named]
    unnamed: Counter[int | None] = Counter()
    ratings = {each.name: each.rating for each in answer.components}
    for each in answer.to_find:
        if not each.named:
            unnamed[ratings[each.used_in[0]]] += each.count
    rows += [
        [f"{count:,}", "unnamed components" if count > 1 else "unnamed component", f"{rating}-dot artifacts"]
        for rating, count in unnamed.items()
    ]
    return [Heading("To find"), Table([">Count", "Component", "For"], rows)] if rows else []


def _found_row(each: ToFind) -> list[str]:
    return [f"{each.count:,}", f"{each.name} (reusable)" if each.reusable else each.name, a_few(each.used_in)]


def a_few(names: Sequence[str]) -> str:
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3:,} more"])


def trees(answer: ArtifactTree, fold: bool) -> list[Tree]:
    """A shared component is drawn where it first appears, with its totals over the whole tree."""
    by_name = {each.name: each for each in answer.components}
    drawn: set[str] = set()

    def node(each: Component, listed_times: int = 1, reusable: bool = False) -> Tree:
        if each.name in drawn:
            times = f"{listed_times} for each, " if listed_times > 1 else ""
            return Tree(each.name, f"{times}{'reusable, ' if reusable else ''}counted above")
        drawn.add(each.name)
        parts = Counter(each.components)
        folded = [by_name[name] for name in parts if fold and not by_name[name].named]
        children = [
            node(by_name[name], times, name in each.reusable)
            for name, times in parts.items()
            if by_name[name].named or not fold
        ]
        return Tree(each.name, _note(each, reusable), [*children, *level(folded)])

    def level(unnamed: Sequence[Component]) -> list[Tree]:
        if not unnamed:
            return []
        rating, owned = unnamed[0].rating, sum(each.owned for each in unnamed)
        what = f"unnamed {rating}-dot artifact" if rating else "unnamed component"
        successes = sum(each.successes or 0 for each in unnamed)
        note = (f"{successes:,} successes" if rating else "to find") + (
            f", {owned:,} more owned" if owned else ""
        )
        below = level([by_name[name] for each in unnamed for name in each.components])
        return [Tree(counted(sum(each.count for each in unnamed), what), note, below)]

    return [node(by_name[name]) for name in answer.make]


def _note(each: Component, reusable: bool) -> str:
    words = [f"{each.rating}-dot"] if each.rating else []
    if each.count and not each.rating:
        words.append(f"{each.count:,} to find" if each.count > 1 or each.owned else "to find")
    elif each.count:
        words += [f"{each.count:,} to craft"] if each.count > 1 or each.owned else []
        words.append(counted(each.successes or 0, "success", "successes"))
        words += [f"besides {each.plans:,} from plans"] if each.plans else []
        words += [f"{each.done:,} done"] if each.done else []
        if 0 < each.revealed < len(each.components):
            words.append(f"{each.revealed} of {len(each.components)} components revealed")
    if each.owned:
        words.append(f"{each.owned:,} owned" if each.count or each.owned > 1 else "owned")
    return ", ".join([*words, "reusable"] if reusable else words)
