"""Runs every fenced block of the manual, page by page, each page in an empty folder.

A block with a title is written to that file. In a console block each `$ craftwise` line is run, and the
lines under it must be among its output, in order; `...` stands for lines left out. Python is executed.
"""

import re
import shlex
import subprocess
from pathlib import Path

import pytest
import typer

import craftwise as package
from craftwise.cli.main import build_app

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASE = "a94c72e"
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
TIME_OF_DAY = re.compile(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d\S*")


def words(text):
    return [TIME_OF_DAY.sub("", " ".join(line.split())) for line in text.splitlines() if line.strip()]


def run_console(block, craftwise, compare=True):
    for typed, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
        program, *arguments = shlex.split(typed)
        assert program == "craftwise", typed
        ran = craftwise(*arguments)
        assert (ran.code != 0) == ("Error:" in shown), f"{typed}\n{ran.err}"
        notes, output = words(ran.err), iter(words(ran.out))
        for line in words(shown) if compare else ():
            assert line == "..." or line in notes or line in output, (
                f"{typed}\nlacks: {line}\n{ran.err}{ran.out}"
            )


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```" in page.read_text()], ids=lambda page: page.name
)
def test_every_example_gives_what_the_page_shows(page, craftwise):
    run_page(page.name, page.read_text(encoding="utf-8"), craftwise)


def run_page(name, text, craftwise, compare=True):
    names = {}
    for language, title, block in BLOCK.findall(text):
        if title:
            Path(title).write_text(block, encoding="utf-8")
        elif language == "console":
            run_console(block, craftwise, compare)
        elif language == "python":
            exec(compile(block, name, "exec"), names)


def as_released(*arguments):
    """What git says of the last release, or nothing where there is no history."""
    try:
        ran = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, encoding="utf-8")
    except OSError:
        return ""
    return ran.stdout


@pytest.mark.parametrize(
    "page", [page.split(":")[1] for page in as_released("grep", "-l", "```", RELEASE, "--", "*.md").split()]
)
def test_every_example_of_the_released_manual_still_runs(page, craftwise):
    run_page(page, as_released("show", f"{RELEASE}:{page}"), craftwise, compare=False)


def commands(command, name):
    inside = getattr(command, "commands", {})
    return [each for word in inside for each in commands(inside[word], f"{name} {word}")] or [(name, command)]


def test_every_command_and_option_is_documented():
    manual = "\n".join(page.read_text() for page in PAGES)
    missing = []
    for name, command in commands(typer.main.get_command(build_app()), "craftwise"):
        if name not in manual and f"`{name.removeprefix('craftwise ')}" not in manual:
            missing.append(name)
        options = [max(each.opts, key=len) for each in command.params]
        missing += [
            f"{name} {option}" for option in options if option.startswith("--") and option not in manual
        ]
    assert not missing


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text()))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"docs/{page.name}" not in PAGES[0].read_text()] == []


def test_the_python_page_and_the_package_name_the_same_calls():
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    assert [name for name in dir(package) if name not in page or not getattr(package, name)] == []
    parts = re.findall(r"^\| `.*` \| `(\w+)` \| (`.*`) \|$", page, re.MULTILINE)
    assert len(parts) > 10
    for part, calls in parts:
        assert set(re.findall(r"\w+", calls)) <= set(dir(getattr(package.Campaign(), part)))
