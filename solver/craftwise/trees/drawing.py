"""A build tree as lines of text, Markdown, Mermaid or DOT. Names stay text in each."""

import re
from collections.abc import Iterator, Sequence

from craftwise.report import Tree


def _caption(node: Tree) -> str:
    return f"{node.label} ({node.note})" if node.note else node.label


def _numbered(roots: Sequence[Tree]) -> Iterator[tuple[int, int | None, int, Tree]]:
    """Each node from the top down, with its number, its parent's number and its depth."""
    waiting: list[tuple[int | None, int, Tree]] = [(None, 0, root) for root in reversed(roots)]
    number = 0
    while waiting:
        parent, depth, node = waiting.pop()
        yield number, parent, depth, node
        waiting += [(number, depth + 1, child) for child in reversed(node.children)]
        number += 1


def branches(root: Tree) -> Iterator[tuple[str, Tree]]:
    """Each node with the box-drawing characters that lead to it."""
    waiting = [("", "", root)]
    while waiting:
        lead, indent, node = waiting.pop()
        yield lead, node
        for place, child in enumerate(reversed(node.children)):
            waiting.append(
                (indent + ("├─ " if place else "└─ "), indent + ("│  " if place else "   "), child)
            )


def markdown_text(text: str) -> str:
    """`text` on one line, with all that Markdown could read as markup escaped."""
    escaped = re.sub(r"([\\`*_\[\]<>|~&#$@])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^([-+=])|^(\d+)([.)])(?= |$)", lambda m: f"{m[2] or ''}\\{m[1] or m[3]}", escaped)


def markdown(roots: Sequence[Tree]) -> str:
    return "\n".join(
        f"{'  ' * depth}- {markdown_text(_caption(node))}" for *_, depth, node in _numbered(roots)
    )


def _with_arrows(roots: Sequence[Tree]) -> Iterator[tuple[int, Tree, tuple[int, int] | None]]:
    """Each node with its number and, below a root, the ends of the arrow that joins it to its parent."""
    outward = False
    for number, parent, _, node in _numbered(roots):
        if parent is None:
            outward = node.outward
            yield number, node, None
        else:
            yield number, node, (parent, number) if outward else (number, parent)


def mermaid(roots: Sequence[Tree]) -> str:
    lines = ["flowchart LR"]
    for number, node, arrow in _with_arrows(roots):
        text = re.sub(r"[^\w ,.()×+'-]|_", lambda found: f"#{ord(found[0])};", _caption(node))
        lines.append(f'  n{number}["{text}"]')
        if arrow:
            lines.append(f"  n{arrow[0]} --> n{arrow[1]}")
    return "\n".join(lines)


def dot(roots: Sequence[Tree]) -> str:
    lines = ["digraph {", "  rankdir=LR", "  node [shape=box]"]
    for number, node, arrow in _with_arrows(roots):
        text = re.sub(r'(["\\])', r"\\\1", " ".join(_caption(node).split())).replace("&", "&amp;")
        lines.append(f'  n{number} [label="{text}"]')
        if arrow:
            lines.append(f"  n{arrow[0]} -> n{arrow[1]}")
    return "\n".join([*lines, "}"])
