"""Through a real `craftwise serve`: the first page, beside a long plan too; open pages; a busy table."""

import html
import json
import random
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from threading import Event
from urllib.parse import urlencode, urlsplit

from craftwise.alchemy.can import can
from craftwise.api.campaign import Campaign
from craftwise.files.alchemy import sample_party
from scripts.generate import generate
from scripts.timing import CRAFTWISE, ratio, seconds

CLIENTS, ACTIONS = 8, 10


@contextmanager
def served(case=None):
    """With no case, the sample party."""
    with tempfile.TemporaryDirectory() as folder:
        campaign = Campaign(Path(folder, "campaign.craftwise"))
        campaign.new(*(case.write(folder) if case else ((), sample_party())))
        command = [CRAFTWISE, "serve", "--port", "0", "--json", "--campaign", campaign.path]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                yield campaign, urlsplit(json.loads(server.stdout.readline())["address"]).port
            finally:
                server.terminate()


def ask(port, path, headers=(), **form):
    """Returns the page, and where it sends the browser next."""
    with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        headers = {"Content-Type": "application/x-www-form-urlencoded", **dict(headers)}
        connection.request("POST" if form else "GET", path, urlencode(form) or None, headers)
        reply = connection.getresponse()
        assert reply.status < 400, (path, reply.status)
        return reply.read().decode(), reply.getheader("Location")


def first_page(campaign, port, runs=15):
    """`can` and the first page, side by side. The stock changes each time, so that neither remembers."""
    alone, paged = [], []
    for _ in range(runs):
        campaign.loot.add("Stuff 0000")
        bench = campaign.bench()
        alone.append(seconds(lambda: can(bench), 1))  # noqa: B023
        paged.append(seconds(lambda: whole_page(port, "/"), 1))
    return statistics.median(alone), statistics.median(paged)


def whole_page(port, path, **form):
    """As a browser gets it: through any redirect, and at the end of any wait."""
    page, elsewhere = ask(port, path, **form)
    if elsewhere:
        return whole_page(port, elsewhere)
    while "data-progress" in page and not json.loads(ask(port, f"{path}/progress")[0])["ended"]:
        time.sleep(0.05)
    return whole_page(port, path) if "data-progress" in page else page


def beside_a_plan(seed):
    case = generate("ordinary", 200, 200, seed).for_plans(3)
    with served(case) as (campaign, port):
        _, idle = first_page(campaign, port)
        sure = [row.formula for row in can(campaign.bench()).formulas if row.cost is not None]
        goals = {"goal": sure, "count": [20] * len(sure), "aim": "together"}
        _, job = ask(port, f"/plans?{urlencode(goals, doseq=True)}")
        assert job, "the plan was not a long one"
        _, busy = first_page(campaign, port)
        assert not json.loads(ask(port, f"{job}/progress")[0])["ended"], "the plan ended too soon"
        ratio("first page beside a long plan / alone", busy, idle)
        started = time.perf_counter()
        ask(port, f"{job}/cancel", cancel=1)
        while not json.loads(ask(port, f"{job}/progress")[0])["ended"]:
            time.sleep(0.02)
        print(f"| cancelling that plan | {time.perf_counter() - started:.3f} s | | |")


def busy_table(campaign, port):
    def add_loot(client):
        for action in range(ACTIONS):
            form = {"text": "Stuff 0001", "once": f"{client}-{action}"}
            seen = re.search(r'name="take" value="(\w+)"', whole_page(port, "/loot", **form))[1]
            whole_page(port, "/loot", **form, take=seen)

    before, started = campaign.bench().usable["Stuff 0001"], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(add_loot, range(CLIENTS)))
    took, lost = (
        time.perf_counter() - started,
        before + CLIENTS * ACTIONS - campaign.bench().usable["Stuff 0001"],
    )
    print(
        f"| {CLIENTS} clients at once, {ACTIONS} loots each | {took:.1f} s | no error, {lost} lost | 0 lost |"
    )


def keep_open(port, path, crafter, closed, shown):
    """As static/live.js does. `shown` gets the time at which each position in the journal first showed."""
    cookie, stamp = {"Cookie": f"craftwise-crafter={crafter}"}, ask(port, "/pulse")[0]
    time.sleep(random.random() / 2)
    while not closed.wait(0.5):
        if (now := ask(port, "/pulse", cookie)[0]) != stamp:
            stamp = now
            ask(port, path, cookie | {"Craftwise-Refresh": "1"})
            shown.setdefault(int(stamp.split()[-1]), time.perf_counter())


def among_open_pages(label, campaign, port, item, rounds=3, actions=5):
    """A ninth player adds a piece and gets the first page, at random moments: alone, then among eight."""
    crafters = [f"P{number}" for number in range(CLIENTS)]
    for name in crafters:
        campaign.crafters.add(name)
    formula = next(row.formula for row in can(campaign.bench()).formulas if row.cost is not None)
    paths = ["/"] * 4 + ["/bags", "/bags", "/journal", "/formula?" + urlencode({"name": formula})]

    def act():
        time.sleep(random.uniform(0.2, 1.2))
        started = time.perf_counter()
        ask(port, "/bags/step", name=item, owner="", by=1)
        whole_page(port, "/")
        return campaign.journal.position(), started, time.perf_counter() - started

    act()
    alone, among, lags = [], [], []
    for _ in range(rounds):
        alone += [act()[2] for _ in range(actions)]
        closed, shown = Event(), [{} for _ in paths]
        with ThreadPoolExecutor(CLIENTS) as pool:
            pages = [
                pool.submit(keep_open, port, *each[:2], closed, each[2])
                for each in zip(paths, crafters, shown, strict=True)
            ]
            acts = [act() for _ in range(actions)]
            time.sleep(3)
            closed.set()
        for page in pages:
            page.result()
        among += [took for _, _, took in acts]
        for position, started, _ in acts:
            lags += [min(at for seen, at in each.items() if seen >= position) - started for each in shown]
    ratio(
        f"an action among {CLIENTS} open pages / alone, {label}",
        statistics.mean(among),
        statistics.mean(alone),
        at_most=1.5,
    )
    print(f"| the longest until an open page had it | {max(lags):.2f} s | | ≤ 2 s |")


def other_pages(label, campaign, port):
    formula = next(row.formula for row in can(campaign.bench()).formulas if row.cost is not None)
    address = "/formula?" + urlencode({"name": formula})
    times = {"first page again": seconds(lambda: whole_page(port, "/"))}
    times["a formula"] = seconds(lambda: whole_page(port, address))
    campaign.portents.roll(formula, (2, 4, 5))
    assert f"Craft {formula}" in html.unescape(whole_page(port, address))
    times["under a portent"] = seconds(lambda: whole_page(port, address))
    times["bags"] = seconds(lambda: whole_page(port, "/bags"))
    print(f"| {label} | {', '.join(f'{name} {took:.3f} s' for name, took in times.items())} | | |")


def main():
    seed = random.randrange(10**6)
    print(f"The page, seed {seed}")
    for kind, materials, formulas in ("ordinary", 200, 200), ("contested", 200, 200), ("ordinary", 500, 1000):
        label = f"{kind} {materials} × {formulas}"
        with served(generate(kind, materials, formulas, seed)) as (campaign, port):
            alone, paged = first_page(campaign, port, 15 if kind == "ordinary" else 5)
            ratio(f"first page / can, {label}", paged, alone, at_most=2 if formulas == 200 else None)
            other_pages(label, campaign, port)
            if (kind, formulas) == ("ordinary", 200):
                busy_table(campaign, port)
                among_open_pages(label, campaign, port, "Stuff 0000")
    with served() as (campaign, port):
        among_open_pages("the sample party", campaign, port, "Coal")
    beside_a_plan(seed)


if __name__ == "__main__":
    main()
