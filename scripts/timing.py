"""What every benchmark shares: timing a call or a whole command, and printing a ratio beside its target."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CRAFTWISE = str(Path(sys.executable).with_name("craftwise"))
# As on a user's machine: bytecode is cached, and no campaign is lying about.
_ENVIRONMENT = {
    name: value
    for name, value in os.environ.items()
    if name not in ("PYTHONDONTWRITEBYTECODE", "CRAFTWISE_CAMPAIGN")
}


def seconds(work, runs=5):
    """The median time of `work()`."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def output(*command):
    """Runs a command in an empty folder, and returns what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        words = [str(word) for word in command]
        return subprocess.run(
            words, check=True, capture_output=True, text=True, cwd=folder, env=_ENVIRONMENT
        ).stdout


def command_seconds(*arguments, runs=5):
    """The median time of a whole `craftwise` command, after one run to warm the caches."""
    output(CRAFTWISE, *arguments)
    return seconds(lambda: output(CRAFTWISE, *arguments), runs)


def peak_megabytes(*arguments):
    """A command's peak memory. A child inherits its parent's figure, so a small process starts it."""
    program = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    bytes_each = 1 if sys.platform == "darwin" else 1024
    return int(output(sys.executable, "-c", program, CRAFTWISE, *arguments)) * bytes_each / 2**20


def ratio(label, slow, fast, *, at_least=None, at_most=None):
    """Prints `slow / fast` as a row of a Markdown table."""
    value = slow / fast
    met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
    target = f"≥ {at_least:,}×" if at_least else f"≤ {at_most:,}×" if at_most else ""
    shown = f"{value:,.0f}" if value >= 20 else f"{value:.2f}"
    print(
        f"| {label} | {slow:,.3f} s / {fast:,.4f} s | {shown}× | {target}{'' if met else ', missed'} |",
        flush=True,
    )
