"""`craftwise check`."""

import typer

from craftwise.alchemy.check import check, check_report
from craftwise.campaign import located
from craftwise.cli.bench import Books, Stocks
from craftwise.cli.options import Campaign, Json, TimeLimit, examples
from craftwise.cli.terminal import note, show
from craftwise.files.alchemy import Clash, book_sources, load, read_book, starter_book
from craftwise.optimise.deadline import TIME_LIMIT

app = typer.Typer()


@app.command("check", epilog=examples("check --book book.txt", "check --book book.txt --stock materials.csv"))
def check_command(
    book: Books = None,
    stock: Stocks = None,
    campaign: Campaign = None,
    time_limit: TimeLimit = TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """For whoever writes a book: undefined cores, impossible formulas, cycles, loops and clashes."""
    clashes: list[Clash] = []
    if stock:
        checked = load(book or (), stock, blank_count=0, clashes=clashes).book
    elif not book and (path := located(campaign)):
        from craftwise.api.resolve import open_campaign

        checked = open_campaign(path).bench().book
    else:
        if not book:
            note("Checking the starter book. Give --book for your own.")
        checked = read_book(book_sources(book or ()) or starter_book(), clashes=clashes)
    answer = check(checked, [(each.item, each.message) for each in clashes], time_limit=time_limit)
    show(answer, lambda: check_report(answer), as_json)
