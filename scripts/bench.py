"""`python -m scripts.bench` runs every benchmark in turn, and prints a table for each."""

import subprocess
import sys

RATIOS = {
    "Alchemy": "alchemy",
    "Plans": "plans",
    "Plans that count the dice": "luck",
    "Recipes": "recipes",
    "Dice and World of Darkness": "dice",
    "Artifacts": "artifact",
    "Overseer": "overseer",
    "Five stages": "stages",
    "The campaign": "campaign",
    "The page": "page",
}


def rows(name):
    ran = subprocess.run(
        [sys.executable, "-m", f"scripts.bench_{name}"], check=True, stdout=subprocess.PIPE, text=True
    )
    return [line for line in ran.stdout.splitlines() if line.startswith("|")]


def main():
    for title, name in RATIOS.items():
        print(
            f"## {title}\n",
            "| What | Measured | Ratio | Target |",
            "|---|--:|--:|---|",
            *rows(name),
            sep="\n",
            end="\n\n",
            flush=True,
        )
    print("## Each interface, and ten times the size\n", *rows("faces"), sep="\n")


if __name__ == "__main__":
    main()
