"""The alchemy questions: can, solve, odds and check."""

from typing import Any

from craftwise.api import alchemy
from craftwise.api.resolve import Opened, Where, open_bench
from craftwise.cli import options as o
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import argument, flag, option
from craftwise.cli.terminal import note

app = Commands()
FORMULA = argument("FORMULA", "What to make.")


def where_from(asked: dict[str, Any]) -> Where:
    """Takes out of `asked` the options that say where the bench comes from."""
    return Where.of(**{field: asked.pop(field) for field in Where.model_fields if field in asked})


def opened(asked: dict[str, Any]) -> Opened:
    """That bench, once the user has been told how it was read."""
    found = open_bench(where_from(asked))
    note(*found.notes)
    return found


@app.add(
    argument("[NAME]", "Only formulas with this in their names."),
    option("--uses MATERIAL", "Only formulas that can use this material."),
    option("--loot ITEM|FILE", "Show what this loot would unlock. Repeatable.", list[str]),
    flag("--all", "List what is out of reach, too.", "everything"),
    o.INCENSE,
    o.FULL_MOON,
    o.TIME_LIMIT,
    *o.BENCH,
    examples=["can", "can --book book.txt --stock bags.xlsx --incense", 'can --loot "Dragon Scale x2"'],
)
def can(run: Run, everything: bool = False, **asked: Any) -> None:
    """What can we make? Every formula, with its chance and its cost."""
    from craftwise.alchemy.can_report import can_report

    found = opened(asked)
    answer = alchemy.can(found.bench, before=found.before, **asked)
    if (uses := asked.get("uses")) and not answer.formulas:
        note(f'Nothing can use {uses} from the bags. To see what one would unlock, give --loot "{uses}".')
    run.show(answer, lambda answer: can_report(answer, everything or bool(asked.get("name"))))


@app.add(
    FORMULA,
    option("--roll DICE", "The portent: three dice, or four with incense.", field="dice"),
    o.CATEGORY,
    o.FULL_MOON,
    option("--rerolled DICE", "The faces of the dice that have had their reroll."),
    o.PROTECT,
    option("--insist ITEM", "Use this piece. Repeatable.", list[str]),
    o.TIME_LIMIT,
    *o.BENCH,
    examples=[
        "solve Shovel --roll 4,5,6",
        'solve Shovel --roll 1,2,4,6 --protect "Iron Plate"',
        "solve Shovel --roll 2,3,5 --full-moon --rerolled 5",
    ],
)
def solve(run: Run, rerolled: str = "", **asked: Any) -> None:
    """The cheapest way to make a formula under the dice that you rolled."""
    from craftwise.alchemy.reports import solve_report

    bench = opened(asked).bench
    run.show(alchemy.solve(bench, rerolled=rerolled or (), **asked), solve_report)


@app.add(
    FORMULA,
    o.INCENSE,
    o.FULL_MOON,
    o.TIME_LIMIT,
    *o.BENCH,
    examples=["odds Shovel", 'odds "Ruby Ring" --incense --full-moon'],
)
def odds(run: Run, **asked: Any) -> None:
    """The chance that a formula works, which rolls make it, and what the rituals would add."""
    from craftwise.alchemy.odds_report import odds_report

    bench = opened(asked).bench
    run.show(alchemy.odds(bench, **asked), odds_report)


@app.add(
    o.BOOK,
    o.STOCK,
    o.COLUMNS,
    o.GM,
    o.CAMPAIGN,
    o.TIME_LIMIT,
    examples=["check --book book.txt", "check --book book.txt --stock materials.csv"],
)
def check(run: Run, **asked: Any) -> None:
    """For whoever writes a book: undefined cores, impossible formulas, cycles, loops and clashes."""
    from craftwise.alchemy.check_report import check_report
    from craftwise.api.book_check import check

    where = where_from(asked)
    answer = check(where, **asked)
    note(*answer.notes)
    run.show(answer, check_report)
