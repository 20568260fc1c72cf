"""What every command does alike: options, slips, asking, encodings and help."""

import io
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from craftwise.cli import main
from tests.test_docs import commands

CRAFTWISE = [sys.executable, "-m", "craftwise"]
needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pseudo-terminals")


def typing(keys, *args):
    """Runs the command with a terminal for its input and pipes for its output, as `| tail` does."""
    keyboard, terminal = os.openpty()
    try:
        os.write(keyboard, keys.encode())
        return subprocess.run(
            [*CRAFTWISE, *args], stdin=terminal, capture_output=True, encoding="utf-8", timeout=120
        )
    finally:
        os.close(keyboard)
        os.close(terminal)


@pytest.fixture
def held(craftwise):
    craftwise("new")
    craftwise("stock", "add", "Oak Rod", "Iron Plate", "Iron Ingot")
    return lambda: {row["item"]: row["count"] for row in craftwise("stock", "list", "--json").json["stock"]}


@pytest.mark.parametrize(
    "args",
    [
        "give Ruby --to Ash --to Bo",
        "give Ruby --to Ash --from Bo --crafter Cy",
        "plan --most Shovel --most=Tent",
        "update --must-learn --know-all",
        "update --tables wod=a.toml --tables WoD=b.toml",
        "can --house-rule lunar_only_445=true --house-rule lunar-only-445=false",
        "--campaign a.craftwise log --campaign b.craftwise",
    ],
)
def test_an_option_with_one_value_is_refused_twice(craftwise, args):
    ran = craftwise(*args.split())
    assert (ran.code, "only once" in ran.err) == (2, True)


def test_a_question_takes_a_part_of_a_name_that_no_other_has(craftwise):
    breastplate = "Hyper Dimensional Mythrite Breastplate"
    assert craftwise("solve", "breastplate", "--json").json["formula"] == breastplate
    assert craftwise("plan", "shov x2", "--json").json["goals"] == {"Shovel": 2}
    assert craftwise("solve", "r").code == 2


def test_a_script_never_acts_on_a_part_of_a_name(craftwise, held):
    before = held()
    assert [craftwise(*args).code for args in (["craft", "shov"], ["plan", "shov", "--apply"])] == [2, 2]
    assert held() == before


@needs_a_terminal
@pytest.mark.parametrize(("keys", "left"), [("y\n", False), ("n\n", True), ("\n", True)])
def test_an_action_takes_a_part_of_a_name_once_it_is_confirmed(held, keys, left):
    assert 'Did you mean "Oak Rod"?' in typing(keys, "stock", "remove", "rod x1").stderr
    assert ("Oak Rod" in held()) == left


@needs_a_terminal
def test_a_plan_is_shown_and_asked_about_though_its_output_is_piped(held):
    before = held()
    ran = typing("n\n", "plan", "Shovel", "--apply")
    assert ("Oak Rod" in ran.stderr, "?" in ran.stderr, held()) == (True, True, before)


def test_redirected_output_is_utf8_whatever_the_environment_says():
    Path("book.txt").write_text("Щит: [1 Wood], Capacity 1, Core n/a", encoding="utf-8")
    locale = os.environ | {"PYTHONIOENCODING": "cp1252"}
    ran = subprocess.run([*CRAFTWISE, "can", "--all", "--book", "book.txt"], env=locale, capture_output=True)
    assert "Щит" in ran.stdout.decode("utf-8")


def test_a_closed_input_is_no_terminal(craftwise, held, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert craftwise("plan", "Shovel", "--apply").code == 0
    assert held()["Shovel"] == 1


@pytest.mark.parametrize(
    "args", [["can", "--stock"], ["can", "--book"], ["log", "--campaign"], ["wod", "plan"]]
)
def test_a_path_that_cannot_be_read_is_one_line(craftwise, args):
    ran = craftwise(*args, "x" * 5000)
    assert (ran.code, ran.err.count("\n")) == (2, 1)


def test_typer_reads_the_arguments_itself_so_that_windows_expands_them(monkeypatch):
    passed = []
    monkeypatch.setattr(sys, "argv", ["craftwise", "can", "--stock", "*.csv"])
    monkeypatch.setattr(main.Craftwise, "main", lambda _, args, **__: passed.append(args))
    main.main()
    assert passed == [None]


def test_help_names_no_python_types_and_lists_every_command_under_a_task(craftwise):
    root = typer.main.get_command(main.build_app())
    assert set(root.commands) == set(main.MODULES)
    assert all(task in craftwise("--help").out for task in main.TASKS)
    for name, _ in commands(root, "craftwise"):
        assert not re.search(r"<[a-z ]+>", craftwise(*name.split()[1:], "--help").out), name


def test_ctrl_c_at_a_question_is_no_refusal(craftwise, held, monkeypatch):
    class Keyboard(io.StringIO):
        def readline(self, *_):
            raise KeyboardInterrupt

    monkeypatch.setattr("craftwise.cli.terminal.someone_is_typing", lambda: True)
    monkeypatch.setattr(sys, "stdin", Keyboard())
    assert craftwise("plan", "Shovel", "--apply").code == 130
