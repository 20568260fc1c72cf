"""`craftwise check`."""

import typer

from craftwise.alchemy.check_report import check_report
from craftwise.api.book_check import check
from craftwise.api.resolve import Where
from craftwise.cli.bench import Books, Columns, Stocks
from craftwise.cli.options import Campaign, Gm, Json, TimeLimit, examples
from craftwise.cli.terminal import note, show

app = typer.Typer()


@app.command("check", epilog=examples("check --book book.txt", "check --book book.txt --stock materials.csv"))
def check_command(
    book: Books = None,
    stock: Stocks = None,
    columns: Columns = None,
    gm: Gm = False,
    campaign: Campaign = None,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """For whoever writes a book: undefined cores, impossible formulas, cycles, loops and clashes."""
    where = Where.of(book=book, stock=stock, columns=columns, campaign=campaign, gm=gm)
    answer = check(where, time_limit=time_limit)
    for each in answer.notes:
        note(each)
    show(answer, lambda: check_report(answer), as_json)
