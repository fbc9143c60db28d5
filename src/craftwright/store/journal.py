"""The journal that a crash leaves beside a campaign.

SQLite rolls it back into whatever file has that name, and so ruins a backup that was put there since.
Nothing in a journal says which file it came from, so we find out by trying on a copy.
"""

import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from craftwright.core.errors import Malformed
from craftwright.core.files import free_path, marks, scratch_file, sync
from craftwright.store.connection import connect, error_code, notices

Check = Callable[[Path], None]
"""Raises `Malformed` unless a scratch file, which it may change, is a sound campaign."""


def journal_of(path: Path) -> Path:
    return Path(f"{path.resolve()}-journal")


def has_crashed(path: Path) -> bool:
    """Return whether the next connection that may write would roll a journal back."""
    # Every transaction asks this. Only a link's journal is elsewhere, and finding out where is slow.
    if os.access(journal_of(path) if path.is_symlink() else f"{path}-journal", os.F_OK):
        try:
            with closing(connect(path, "mode=ro")) as probe:
                probe.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            if error_code(error) == sqlite3.SQLITE_BUSY:
                raise
            return error.sqlite_errorcode == sqlite3.SQLITE_READONLY_ROLLBACK
    return False


def recover_copy(path: Path, copy: Path, check: Check) -> bool:
    """Make a sound copy of a crashed file, and return whether the journal was needed for that."""
    # Closing a plain file drops this process's locks on it, but no one holds any on a crashed file.
    shutil.copyfile(path, copy)
    try:
        check(copy)
    except Malformed:
        shutil.copyfile(path, copy)
        shutil.copyfile(journal_of(path), journal_of(copy))
        with suppress(sqlite3.DatabaseError), closing(connect(copy)) as trial:
            if trial.execute("PRAGMA integrity_check(1)").fetchone() == ("ok",):
                return True
        raise
    return False


def recover(path: Path, check: Check) -> None:
    """Roll back a journal that the file needs, and set aside one that it does not."""
    while has_crashed(path):
        # An empty database is a lock that holds between threads and processes, on every system.
        lock = Path(f"{path.resolve()}-recovery")
        with closing(connect(lock, "mode=rwc")) as turn:
            turn.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
            try:
                if has_crashed(path):
                    _recover_alone(path, check)
            finally:
                with suppress(OSError):
                    lock.unlink()


def _recover_alone(path: Path, check: Check) -> None:
    tried = marks(path)
    with scratch_file() as copy:
        needed = recover_copy(path, copy, check)
    if marks(path) != tried:  # A backup was put back meanwhile.
        return
    if needed:
        with closing(connect(path)) as connection:
            connection.execute("PRAGMA schema_version")
    else:
        sync(path)
        set_aside(path)


def set_aside(path: Path) -> None:
    """Move any journal out of this file's way. A file that was moved may still need it, so it is kept."""
    if (journal := journal_of(path)).exists():
        kept = journal.rename(free_path(journal.parent, f"{journal.name}-kept"))
        notices.warning(
            "A crash left a journal that %s does not need. It is now %s. If you moved the crashed campaign "
            "away, put this beside it as its name plus -journal; otherwise you can delete it.",
            path,
            kept,
        )
