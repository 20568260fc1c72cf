"""The alchemy questions: can, solve and odds."""

import os
from dataclasses import replace
from typing import Annotated

import typer

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can import can
from craftwise.alchemy.can_report import can_report
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.odds import odds
from craftwise.alchemy.odds_report import odds_report
from craftwise.alchemy.portents import read_portent
from craftwise.alchemy.reports import solve_report
from craftwise.alchemy.solve import solve
from craftwise.cli.bench import (
    BlankCount,
    Books,
    Crafter,
    Feat,
    FullMoon,
    Incense,
    Protect,
    Stocks,
    open_bench,
)
from craftwise.cli.options import Campaign, HouseRule, Json, TimeLimit, examples
from craftwise.cli.terminal import note, show
from craftwise.dice.pools import read_faces
from craftwise.files.alchemy import read_pieces, read_stock
from craftwise.files.text import Source
from craftwise.optimise.deadline import TIME_LIMIT

app = typer.Typer()
Formula = Annotated[str, typer.Argument(metavar="FORMULA", help="What to make.")]


@app.command(
    "can",
    epilog=examples("can", "can --book book.txt --stock bags.xlsx --incense", 'can --loot "Dragon Scale x2"'),
)
def can_command(
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only formulas with this in their names.")
    ] = None,
    uses: Annotated[
        str | None, typer.Option(metavar="MATERIAL", help="Only formulas that can use this material.")
    ] = None,
    loot: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM|FILE", help="Show what this loot would unlock. Repeatable."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List what is out of reach, too.")] = False,
    incense: Incense = False,
    full_moon: FullMoon = False,
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    crafter: Crafter = None,
    feat: Feat = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    time_limit: TimeLimit = TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """What can we make? Every formula, with its chance and its cost."""
    bench = open_bench(book, stock, blank_count, crafter, feat, house_rule, campaign)
    looted = _with_loot(bench, loot, blank_count) if loot else bench
    if uses and not looted.usable[material := looted.book.item_named(uses)]:
        note(f'No {material} can be used. To see what one would unlock, give --loot "{material}".')
    answer = can(
        looted,
        incense=incense,
        full_moon=full_moon,
        name=name,
        uses=uses,
        before=bench if loot else None,
        time_limit=time_limit,
    )
    show(answer, lambda: can_report(answer, everything or bool(name)), as_json)


def _with_loot(bench: Bench, loot: list[str], blank_count: int | None) -> Bench:
    sources = [Source.at(each) if os.path.isfile(each) else Source("--loot", each.encode()) for each in loot]  # noqa: PTH113
    loaded = read_stock(bench.book, sources, blank_count=blank_count)
    for each in loaded.notes:
        note(each)
    return replace(bench, book=loaded.book, stock=bench.stock + loaded.stock)


@app.command(
    "solve",
    epilog=examples(
        "solve Shovel --roll 4,5,6",
        'solve Shovel --roll 1,2,4,6 --protect "Iron Plate"',
        "solve Shovel --roll 2,3,5 --full-moon --rerolled 5",
    ),
)
def solve_command(
    formula: Formula,
    roll: Annotated[
        str | None, typer.Option(metavar="DICE", help="The portent: three dice, or four with incense.")
    ] = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Use this category.")] = None,
    full_moon: FullMoon = False,
    rerolled: Annotated[
        str | None, typer.Option(metavar="DICE", help="The faces of the dice that have had their reroll.")
    ] = None,
    protect: Protect = None,
    insist: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Use this piece. Repeatable.")
    ] = None,
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    crafter: Crafter = None,
    feat: Feat = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    time_limit: TimeLimit = TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """The cheapest way to make a formula under the dice that you rolled."""
    bench = open_bench(book, stock, blank_count, crafter, feat, house_rule, campaign)
    answer = solve(
        bench,
        formula,
        None if roll is None else read_portent(roll),
        category=category,
        full_moon=full_moon,
        rerolled=read_faces(rerolled) if rerolled else (),
        protect=read_pieces(protect or (), bench.book, unstated=MAX_COUNT),
        insist=read_pieces(insist or (), bench.book),
        time_limit=time_limit,
    )
    show(answer, lambda: solve_report(answer), as_json)


@app.command("odds", epilog=examples("odds Shovel", 'odds "Ruby Ring" --incense --full-moon'))
def odds_command(
    formula: Formula,
    incense: Incense = False,
    full_moon: FullMoon = False,
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    crafter: Crafter = None,
    feat: Feat = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    time_limit: TimeLimit = TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """The chance that a formula works, which rolls make it, and what the rituals would add."""
    bench = open_bench(book, stock, blank_count, crafter, feat, house_rule, campaign)
    answer = odds(bench, formula, incense=incense, full_moon=full_moon, time_limit=time_limit)
    show(answer, lambda: odds_report(answer), as_json)
