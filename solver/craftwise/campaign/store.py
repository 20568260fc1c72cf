"""The SQLite file: making one, refusing what is not one, and a transaction for each action.

It keeps SQLite's rollback journal, not a write-ahead log, so that at rest it is one file to move or send.
Each transaction has a connection of its own, so threads share nothing.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from craftwise.campaign import formats
from craftwise.errors import BadInput, Refused

MAX_WAIT_SECONDS = 60
_NOT_A_CAMPAIGN = "this is not a Craftwise campaign"
_UNUSABLE = {
    sqlite3.SQLITE_BUSY: f"is still locked by another program after {MAX_WAIT_SECONDS} seconds",
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full",
    sqlite3.SQLITE_READONLY: "or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check its folder and its permissions",
}


@contextmanager
def transaction(path: Path, *, write: bool) -> Iterator[sqlite3.Connection]:
    """One consistent view of the campaign. What is written is kept only if the block ends without error.

    A file of an older format is upgraded by the first action that changes it. Reading leaves it as it is.
    """
    if not path.is_file():
        raise BadInput('there is no campaign here; start one with "craftwise new"', place=str(path))
    with _explained(path), closing(_connect(path, "rw")) as db:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        version = _check_format(db, path)
        if version < formats.VERSION and not write:
            with closing(_connect(path, "memory")) as copy:
                db.backup(copy)
                _upgrade(copy, version)
                yield copy
            return
        if version < formats.VERSION:
            _upgrade(db, version)
        yield db
        db.commit()


@contextmanager
def creation(path: Path) -> Iterator[sqlite3.Connection]:
    """A new file's first transaction. The file appears whole or not at all, and never over another."""
    refuse_to_overwrite(path)
    draft = path.with_name(f".{os.urandom(8).hex()}.craftwise-draft")
    try:
        with _explained(path), closing(_connect(draft, "rwc")) as db:
            db.execute("BEGIN IMMEDIATE")
            db.execute(f"PRAGMA application_id = {formats.APPLICATION_ID}")
            _upgrade(db, 0)
            yield db
            db.commit()
        try:
            os.link(draft, path)
        except OSError:
            # The name is taken, or the disk has no hard links, as on a FAT memory stick.
            path.touch(exist_ok=False)
            draft.replace(path)
    except OSError as error:
        raise Refused(f"{path} cannot be made ({error.strerror})") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise Refused(
            f"{path} already exists, and is never overwritten", tip="name another file with --campaign"
        )


def _connect(path: Path, mode: str) -> sqlite3.Connection:
    uri = f"{path.absolute().as_uri()}?mode={mode}"
    db = sqlite3.connect(uri, uri=True, timeout=MAX_WAIT_SECONDS, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def _check_format(db: sqlite3.Connection, path: Path) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if db.execute("PRAGMA application_id").fetchone()[0] != formats.APPLICATION_ID or version < 1:
        raise BadInput(_NOT_A_CAMPAIGN, place=str(path))
    if version > formats.VERSION:
        raise BadInput(
            f"this campaign is from a newer release (format {version}; this one reads up to "
            f"{formats.VERSION}). Upgrade Craftwise to open it",
            place=str(path),
        )
    return version


def _upgrade(db: sqlite3.Connection, version: int) -> None:
    for step in formats.STEPS[version:]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {formats.VERSION}")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # The upper bits only refine the cause.
        if code == sqlite3.SQLITE_NOTADB:
            raise BadInput(_NOT_A_CAMPAIGN, place=str(path)) from None
        if code == sqlite3.SQLITE_CORRUPT:
            raise BadInput("this file is damaged or cut short; use a copy of it", place=str(path)) from None
        if code in _UNUSABLE:
            raise Refused(f"{path} {_UNUSABLE[code]}. Nothing was changed") from None
        raise
