"""No command imports what it does not use."""

import subprocess
import sys
from graphlib import TopologicalSorter

import grimp
import pytest

GAMES = {f"craftwise.{name}" for name in ("alchemy", "artifact", "overseer", "wod", "stages")}
HEAVY = {"ortools", "flask", "python_calamine", "xlsxwriter", "sqlite3", "numpy", "rich.console"}
LISTING = """
import sys
from craftwise.cli.main import main
try:
    main()
except SystemExit as stop:
    assert not stop.code
print(*sys.modules, file=sys.stderr)
"""


def imported(command):
    ran = subprocess.run(
        [sys.executable, "-c", LISTING, *command.split()], capture_output=True, text=True, check=True
    )
    return (GAMES | HEAVY) & set(ran.stderr.split())


@pytest.mark.parametrize(
    ("command", "needs"),
    [
        ("--version", set()),
        ("can", {"craftwise.alchemy", "numpy"}),
        ("solve Shovel --roll 4,5,6", {"craftwise.alchemy", "numpy"}),
        ("plan Shovel", {"craftwise.alchemy", "ortools", "numpy"}),
        ("dice roll --game wod --pool 5", set()),
        ("dice odds --game exalted --pool 10 --target 420", {"numpy"}),
        ("artifact tree --rating 3", {"craftwise.artifact"}),
        ("overseer quote D+100", {"craftwise.overseer", "numpy"}),
        ("wod plan katana", {"craftwise.wod", "numpy"}),
        ("stages plan barn", {"craftwise.stages", "numpy"}),
    ],
)
def test_a_question(command, needs):
    assert imported(command) <= needs


def test_the_campaigns_bookkeeping(craftwise):
    craftwise("new")
    assert imported("stock add Ruby") == imported("stock list") == {"craftwise.alchemy", "sqlite3"}
    assert imported("log") <= {"sqlite3"}


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions count too."""
    graph = grimp.build_graph("craftwise", exclude_type_checking_imports=True, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 200
