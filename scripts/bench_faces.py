"""Each feature through the command, Python and the page, at a usual size and at ten times that.

The page is timed through Flask's client, with the campaign changed before each run so that nothing is reused.
"""

import random
import sys
import tempfile
from io import BytesIO
from pathlib import Path
from urllib.parse import urlencode

import tomli_w

import craftwise
from craftwise.campaign.games import game_named
from craftwise.dice.question import Question, dice_odds
from craftwise.files.text import Source
from craftwise.web import jobs
from craftwise.web.app import create_app
from scripts import bench_artifact, bench_overseer, bench_stages
from scripts.generate import generate
from scripts.timing import command_seconds, peak_megabytes, seconds

RUNS = 3


def alchemy(folder, scale, seed):
    """Yields each feature's name, its command, its Python call and its request."""
    book, stock = generate("ordinary", 200 * scale, 200 * scale, seed).write(folder)
    campaign = craftwise.Campaign(folder / "campaign.craftwise")
    campaign.new([Source.at(book)], [Source.at(stock)])
    bench, client = campaign.bench(), create_app(campaign).test_client()
    rows = craftwise.can(bench).formulas
    sure, out = (pick(rows, key=lambda row: row.odds).formula for pick in (max, min))
    goals = [row.formula for row in rows if row.cost is not None and not bench.formulas[row.formula].core][:3]
    campaign.portents.roll(sure, (2, 4, 5))

    def page(path, **query):
        def get():
            campaign.loot.add("Stuff 0000")
            assert client.get(f"{path}?{urlencode(query, doseq=True)}").status_code == 200

        return get

    size, at = f"{200 * scale:,} × {200 * scale:,}", ("--campaign", campaign.path)
    yield f"`can`, {size}", ("can", *at), lambda: craftwise.can(bench), page("/")
    yield (
        f"`solve`, {size}",
        ("solve", sure, *at),
        lambda: craftwise.solve(bench, sure, (2, 4, 5)),
        page("/formula", name=sure),
    )
    yield (
        f"`solve` that fails, {size}",
        ("solve", out, *at),
        lambda: craftwise.solve(bench, out),
        page("/formula", name=out),
    )
    yield f"`odds`, {size}", ("odds", out, *at), lambda: craftwise.odds(bench, out), None
    yield f"`check`, {size}", ("check", *at), lambda: craftwise.check(bench.book), None
    yield (
        f"`plan`, 3 goals, {size}",
        ("plan", *goals, *at),
        lambda: craftwise.plan(bench, dict.fromkeys(goals, 1)),
        page("/plans", goal=goals, count=[1] * len(goals)),
    )
    yield f"`stock list`, {size}", ("stock", "list", *at), campaign.stock.list, page("/bags")


def dice_games(folder, scale, seed):
    rng = random.Random(seed)
    client = create_app(craftwise.Campaign(folder / "none.craftwise")).test_client()
    artisan = dict.fromkeys(("intelligence", "dexterity", "perception"), 4) | {"crafts": 8, "workshop": 5}
    projects = {
        ("artifact", f"{scale} × 4 dots, two crew"): bench_artifact.project(
            rng, ["Solar", "Mortal"], 4, scale
        ),
        ("overseer", f"{20 * scale} items"): bench_overseer.project(rng, 20 * scale, parts=True),
        ("wod", f"Rarity {3 * scale}"): {"artisan": artisan, "item": {"complexity": 2, "rarity": 3 * scale}},
        ("stages", f"a crew of {3 * scale}"): bench_stages.automaton(rng, 3 * scale),
    }
    for (name, size), project in projects.items():
        game, file = game_named(name), folder / f"{name}.toml"
        file.write_text(tomli_w.dumps(project))

        def upload(name=name, file=file):
            sent = {"do": "open", "file": (BytesIO(file.read_bytes()), file.name)}
            assert b'id="answer"' in client.post(f"/games/{name}", data=sent, follow_redirects=True).data

        def call(game=game, file=file):
            return game.plan(craftwise.read_project(game, file))

        yield f"`{name} plan`, {size}", (name, "plan", file), call, upload
    question = Question(game="exalted", pool=10, target=420 * scale)
    command = ("dice", "odds", "--game", "exalted", "--pool", 10, "--target", question.target)
    yield f"`dice odds`, to {question.target:,}", command, lambda: dice_odds(question), None


def main():
    seed = random.randrange(10**6)
    print(f"seed {seed}", file=sys.stderr)
    jobs.PATIENCE_SECONDS = jobs.MAX_SECONDS
    print("| Feature | Command | Its memory | Python | Page |\n|---|--:|--:|--:|--:|")
    for features in (alchemy, dice_games):
        with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as tenfold:
            for pair in zip(features(Path(usual), 1, seed), features(Path(tenfold), 10, seed), strict=True):
                for label, command, call, request in pair:
                    cells = [
                        label,
                        f"{1000 * command_seconds(*command, runs=RUNS):,.0f} ms",
                        f"{peak_megabytes(*command):,.0f} MB",
                        *(
                            f"{1000 * seconds(work, RUNS):,.0f} ms" if work else ""
                            for work in (call, request)
                        ),
                    ]
                    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
