"""`craftwise overseer`: Terror Infinity's crafting."""

from typing import Any

from craftwise.api import games
from craftwise.cli import options as o
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import argument, option, trait
from craftwise.cli.terminal import note
from craftwise.overseer.report import can_report, plan_report, quote_report, reading_report

app = Commands("overseer", "Terror Infinity: buy an item, or make it?", o.SETUP)
KINDS = "technological, magical, elixir or treasure"
TRAITS = (
    trait("--kind KIND", KINDS, str),
    trait("--intelligence N", "Intelligence"),
    trait("--skill --science --occult N", "Science or Occult"),
    trait("--crafts N", "dots in the craft that makes it"),
    trait("--resolve N", "Resolve"),
    trait("--tools RANK", "the highest Rank that the tools in hand make", str),
)


@app.add(
    argument("PRICE", "Such as DD+1200, c + 2,000 or 200.", list[str]),
    option("--kind KIND", f"{KINDS}."),
    examples=["overseer quote DD+1200", "overseer quote C+2000 --kind elixir"],
)
def quote(run: Run, price: list[str], **asked: Any) -> None:
    """What making an item of this price takes: blueprint, DCs, materials, prerequisites and tools."""
    run.show(games.overseer_quote(" ".join(price), **asked), quote_report)


@app.add(
    argument("FILE", "A TOML file, a sample's name, or a price.", field="project"),
    *TRAITS,
    *o.CATALOGUE,
    o.TIME_LIMIT,
    o.FORMAT,
    examples=[
        "overseer plan gauss-pistol",
        "overseer plan mine.toml --catalogue shop.csv",
        "overseer plan C+2000 --intelligence 11 --skill 8 --crafts 6",
    ],
)
def plan(run: Run, **asked: Any) -> None:
    """What to buy and what to make, down to the tools, with the bill, the steps and the time.

    The samples are armoury, electromagnetic-shield, elixir and gauss-pistol.
    """
    traits = {each.name: asked.pop(each.name, None) for each in TRAITS}
    answer = games.overseer_plan(traits=traits, **asked)
    note(*answer.account)
    run.show(answer, plan_report)


@app.add(
    o.PROJECT, *o.CATALOGUE, examples=["overseer can armoury", "overseer can mine.toml --catalogue shop.xlsx"]
)
def can(run: Run, **asked: Any) -> None:
    """Which items the character can make, sorted by saving, and why not the rest."""
    answer = games.overseer_can(**asked)
    note(*answer.account)
    run.show(answer, can_report)


@app.add(
    o.PROJECT,
    argument("ITEM", "The item whose blueprint is read."),
    *o.CATALOGUE,
    examples=['overseer read armoury "Rail Cannon"'],
)
def read(run: Run, **asked: Any) -> None:
    """When to rest while reading a blueprint: a rule of thumb, and the exact table."""
    answer = games.overseer_read(**asked)
    note(*answer.account)
    run.show(answer, reading_report)
