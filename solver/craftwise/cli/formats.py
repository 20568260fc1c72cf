"""`--format`: an answer that has a build tree, as Markdown, Mermaid or DOT."""

from collections.abc import Iterable

from craftwise.cli.options import Format
from craftwise.cli.styles import printable
from craftwise.report import Block, Facts, Heading, Items, Line, Table, Tree
from craftwise.trees import drawing
from craftwise.trees.drawing import markdown_text


def formatted(blocks: Iterable[Block], form: Format) -> str:
    """Mermaid and DOT hold the trees alone; Markdown holds all but the charts."""
    if form is Format.MARKDOWN:
        return printable("\n\n".join(filter(None, map(_markdown, blocks))))
    draw = drawing.mermaid if form is Format.MERMAID else drawing.dot
    return printable(draw([block for block in blocks if isinstance(block, Tree)]))


def _markdown(block: Block) -> str:
    match block:
        case Heading(text):
            return f"## {markdown_text(text)}"
        case Line(text):
            return markdown_text(text)
        case Facts(facts):
            return "\n".join(
                f"- **{markdown_text(label)}**: {markdown_text(value)}" for label, value in facts
            )
        case Items(items, numbered):
            return "\n".join(
                f"{f'{place}.' if numbered else '-'} {markdown_text(item)}"
                for place, item in enumerate(items, 1)
            )
        case Table(header, rows):
            lines = [
                [markdown_text(name.removeprefix(">")) for name in header],
                ["--:" if name.startswith(">") else "---" for name in header],
                *([markdown_text(cell) for cell in row] for row in rows),
            ]
            return "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Tree():
            return drawing.markdown([block])
    return ""
