"""A script that kills a command with SIGKILL at each of its SQL writes in turn, on a copy each time."""

import os
import shutil
import signal
import sqlite3
import sys
from contextlib import suppress
from itertools import count

from craftwise.cli.main import main


def dying_at(last):
    statements, connect = count(), sqlite3.connect

    def trace(statement):
        writes = not statement.startswith(("SELECT", "PRAGMA", "BEGIN"))
        if writes and next(statements) == last:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*args, **options):
        db = connect(*args, **options)
        db.execute("PRAGMA cache_size = 1")  # Changed pages then reach the file before the commit.
        db.set_trace_callback(trace)
        return db

    sqlite3.connect = traced


def run(path):
    with suppress(SystemExit):
        main([*sys.argv[1:], "--campaign", path])


def fresh(path):
    if sys.argv[1] != "new":
        shutil.copy("campaign.craftwise", path)
    return path


if __name__ == "__main__":
    run(fresh("whole.craftwise"))
    for last in count():
        if not (child := os.fork()):
            dying_at(last)
            run(fresh(f"killed-{last}.craftwise"))
            os._exit(0)
        if not os.WIFSIGNALED(os.waitpid(child, 0)[1]):
            break
