"""Run with the Python of an installed Craftwise, outside the checkout: every game's samples, and the page."""

import html
import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path

import craftwise
from craftwise.files.projects import samples

CRAFTWISE = str(Path(sys.executable).with_name("craftwise"))


def answer(*arguments):
    return json.loads(
        subprocess.run([CRAFTWISE, *arguments, "--json"], check=True, stdout=subprocess.PIPE).stdout
    )


def main():
    assert "site-packages" in craftwise.__file__, "this is the checkout, not an installed copy"
    assert any(row["odds"] == 1 for row in answer("can")["formulas"])
    assert answer("plan", "Shovel")["works"]
    assert 0 < answer("plan", "Tent")["chance"] < 1
    sample = answer("sample")
    files = ("--book", sample["book"], "--stock", sample["stock"], "--shop", sample["shop"])
    assert answer("plan", "--best", *files)["works"]
    for game in ("artifact", "overseer", "wod", "stages"):
        assert samples(game), f"no samples of {game} were installed"
        for sample in samples(game):
            assert "house_rules" in answer(game, "plan", sample)
    with subprocess.Popen([CRAFTWISE, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stdout if (found := re.search(r"http://[^/\s]+", line))
            )
            fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
            page = fetch(address).read().decode()
            assert "Shovel" in page
            links = re.findall(r'(?:href|src)="(/[^"#]*)', page)
            for link in {link.partition("?")[0]: link for link in links}.values():
                assert fetch(address + html.unescape(link)).read()
        finally:
            server.terminate()
    print("The installed copy works.")


if __name__ == "__main__":
    main()
