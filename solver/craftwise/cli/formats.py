"""`--format`: an answer that has a build tree, as Markdown, Mermaid or DOT."""

from collections.abc import Callable, Iterable

from pydantic import BaseModel

from craftwise.cli.options import Format
from craftwise.cli.styles import printable
from craftwise.cli.terminal import show, write
from craftwise.report import Block, Facts, Heading, Items, Line, Table, Tree
from craftwise.trees import drawing
from craftwise.trees.drawing import markdown_text


def show_as(answer: BaseModel, report: Callable[[], Iterable[Block]], as_json: bool, form: Format) -> None:
    """Mermaid and DOT hold the trees alone; Markdown holds all but the charts."""
    if as_json or form is Format.TEXT:
        show(answer, report, as_json)
    elif form is Format.MARKDOWN:
        write(printable("\n\n".join(filter(None, map(_markdown, report())))))
    else:
        draw = drawing.mermaid if form is Format.MERMAID else drawing.dot
        write(printable(draw([block for block in report() if isinstance(block, Tree)])))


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
