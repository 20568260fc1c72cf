"""The SQLite file: making one, refusing what is not one, and a transaction for each action.

It keeps SQLite's rollback journal, not a write-ahead log, so that at rest it is one file to move or send.
Each transaction has a connection of its own, so threads share nothing.
"""

import os
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from craftwise import progress
from craftwise.campaign import formats
from craftwise.errors import BadInput, Refused, TurnedDown

ReadThrough = Callable[[sqlite3.Connection], None]
"""Reads every row, and raises only if the file is damaged."""
MAX_WAIT_SECONDS = 60
_NOT_A_CAMPAIGN = "this is not a Craftwise campaign"
_SIGNS_OF_DAMAGE = (sqlite3.Error, ValueError, TypeError, LookupError, AttributeError, ArithmeticError)
_UNUSABLE = {
    sqlite3.SQLITE_BUSY: f"is still locked by another program after {MAX_WAIT_SECONDS} seconds",
    sqlite3.SQLITE_FULL: "cannot be written, as the disk is full",
    sqlite3.SQLITE_IOERR: "cannot be read or written; the disk may be full",
    sqlite3.SQLITE_READONLY: "or its folder is read-only",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened; check its folder and its permissions",
}


@contextmanager
def transaction(path: Path, read_through: ReadThrough, *, write: bool) -> Iterator[sqlite3.Connection]:
    """One consistent view of the campaign. What is written is kept only if the block ends without error.

    A file of an older format is upgraded by the first action that changes it. Reading leaves it as it is.
    """
    if not path.is_file():
        raise BadInput('there is no campaign here; start one with "craftwise new"', place=str(path))
    with _explained(path, read_through), closing(_connect(path.absolute())) as db:
        _when_unlocked(db, "BEGIN IMMEDIATE" if write else "BEGIN")
        version = _check_format(db, path)
        if version < formats.VERSION and not write:
            with _upgraded_copy(db, version) as copy:
                yield copy
            return
        if version < formats.VERSION:
            formats.upgrade(db, version)
        yield db
        if db.in_transaction:
            _when_unlocked(db, "COMMIT")


@contextmanager
def _upgraded_copy(db: sqlite3.Connection, version: int) -> Iterator[sqlite3.Connection]:
    with closing(_connect(":memory:")) as copy:
        db.backup(copy)
        formats.upgrade(copy, version)
        yield copy


@contextmanager
def creation(path: Path) -> Iterator[sqlite3.Connection]:
    """A new file's first transaction. The file appears whole or not at all, and never over another."""
    refuse_to_overwrite(path)
    with _drafted(path) as draft, _explained(path), closing(_connect(draft)) as db:
        db.execute("BEGIN IMMEDIATE")
        db.execute(f"PRAGMA application_id = {formats.APPLICATION_ID}")
        formats.upgrade(db, 0)
        yield db
        db.commit()


def refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise Refused(
            f"{path} already exists, and is never overwritten", tip="name another file with --campaign"
        )


def write_whole(path: Path, data: bytes, overwrite: bool, *, campaign: Path) -> None:
    """Write an export of `campaign`. If that fails, any file that was there is left as it was."""
    if os.path.lexists(path) and not overwrite:
        raise Refused(f"{path} already exists", tip="give --overwrite to replace it")
    if path.exists() and not path.is_file():
        raise Refused(f"{path} is not an ordinary file, and is never replaced")
    if path.exists() and path.samefile(campaign):
        raise Refused(f"{path} is the campaign itself")
    with _drafted(path, overwrite) as draft, draft.open("xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _drafted(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """A name to write under. The file takes the name `path` only once the block has ended without error."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{os.urandom(8).hex()}.craftwise-draft")
    try:
        yield draft
        if overwrite and target.exists():
            shutil.copymode(target, draft)
            draft.replace(target)
            return
        try:
            os.link(draft, target)
        except OSError:
            # The name is taken, or the disk has no hard links, as on a FAT memory stick.
            target.touch(exist_ok=False)
            draft.replace(target)
    except OSError as error:
        raise Refused(f"{path} cannot be written ({error.strerror})") from None
    finally:
        if os.path.lexists(draft):
            draft.unlink()


def _connect(file: Path | str) -> sqlite3.Connection:
    """By its plain name, as SQLite takes no `file:` address of a Windows share."""
    db = sqlite3.connect(file, timeout=0.1, isolation_level=None)
    db.row_factory = sqlite3.Row
    return db


def _when_unlocked(db: sqlite3.Connection, statement: str) -> sqlite3.Cursor:
    """SQLite hears no Ctrl-C while it waits for a lock, so it is let wait only a moment at a time."""
    give_up = time.monotonic() + MAX_WAIT_SECONDS
    while True:
        try:
            return db.execute(statement)
        except sqlite3.Error as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > give_up:
                raise
        progress.tick("Waiting for another program to finish with the campaign")


def _check_format(db: sqlite3.Connection, path: Path) -> int:
    version: int = _when_unlocked(db, "PRAGMA user_version").fetchone()[0]
    if db.execute("PRAGMA application_id").fetchone()[0] != formats.APPLICATION_ID or version < 1:
        raise BadInput(_NOT_A_CAMPAIGN, place=str(path))
    if version > formats.VERSION:
        raise BadInput(
            f"this campaign is from a newer release (format {version}; this one reads up to "
            f"{formats.VERSION}). Upgrade Craftwise to open it",
            place=str(path),
        )
    return version


@contextmanager
def _explained(path: Path, read_through: ReadThrough | None = None) -> Iterator[None]:
    """A spoilt row fails wherever it comes to be used. A fault of ours looks alike, and is let through."""
    try:
        yield
    except TurnedDown:
        raise
    except _SIGNS_OF_DAMAGE as error:
        if _code(error) == sqlite3.SQLITE_NOTADB:
            raise BadInput(_NOT_A_CAMPAIGN, place=str(path)) from None
        if _code(error) in _UNUSABLE:
            raise Refused(f"{path} {_UNUSABLE[_code(error)]}. Nothing was changed") from None
        is_corrupt = _code(error) == sqlite3.SQLITE_CORRUPT
        damage = error if is_corrupt else read_through and _damage(path, read_through)
        if not damage:
            raise
        raise BadInput(f"this file seems damaged ({damage}); use a copy of it", place=str(path)) from error


def _damage(path: Path, read_through: ReadThrough) -> str | None:
    """What first goes wrong in reading the whole file, if anything does."""
    try:
        with closing(_connect(path.absolute())) as db:
            _when_unlocked(db, "BEGIN")
            with _upgraded_copy(db, _check_format(db, path)) as copy:
                read_through(copy)
    except _SIGNS_OF_DAMAGE as error:
        return str(error).partition("\n")[0]
    return None


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The upper bits only refine the cause.
