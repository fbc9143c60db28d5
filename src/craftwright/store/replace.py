"""Putting a backup in the place of a campaign that may be in use, or damaged."""

import os
import shutil
import sqlite3
from contextlib import ExitStack, closing, suppress
from datetime import date
from functools import partial
from pathlib import Path

from craftwright.campaign.state.events import Inconsistent
from craftwright.core.errors import Illegal, Malformed
from craftwright.core.files import File, PathLike, creating, disk_errors, free_path, scratch_file
from craftwright.store.archive import restore
from craftwright.store.connection import connect, error_code, patiently, pragma
from craftwright.store.copies import is_database
from craftwright.store.database import Database, check_sound, check_version, explained, new_file
from craftwright.store.journal import journal_of, recover
from craftwright.store.numbering import NumbersNote, highest_numbers, note_restore, uid_of
from craftwright.store.replay import APPLICATION_ID
from craftwright.store.tables import Tables

_UNREADABLE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
_MORE_EVENTS_THAN_ANY_GAME = 1_000_000


def replace_campaign(source: File | PathLike, path: PathLike) -> Path | None:
    """Put a backup or an export in a campaign's place, all at once.

    Returns:
        Where the old file is kept, or None if there was none.
    """
    with disk_errors(path):
        target = Path(path).resolve()
        if not target.exists():
            restore(source, path)
            return None
        check_replaceable(source, path)
        kept = free_path(target.parent, f"{target.name}.replaced-{date.today()}")
        with scratch_file() as backup, explained(path):
            restore(source, backup)
            if not _replace_under_lock(backup, target, kept):
                _replace_unreadable(backup, target, kept)
    return kept


def check_replaceable(source: File | PathLike, path: PathLike) -> None:
    """Refuse to replace an existing file with itself, or if it is not a campaign."""
    if not isinstance(source, File) and Path(source).exists() and Path(path).samefile(source):
        raise Illegal(f"{path} cannot replace itself.", "Name the backup first, and then the campaign.")
    if not _may_be_a_campaign(Path(path).resolve()):
        raise _not_a_campaign(path)


def check_same_campaign(uid: str, backups_uid: str, target: Path) -> None:
    """Refuse a backup of another campaign. An empty `uid` is one that could not be read."""
    if uid not in ("", backups_uid):
        cause = f"That backup is of another campaign, so {target.name} was not replaced."
        raise Illegal(cause, "Choose one of this campaign's backups, or restore it under a new name.")


def _not_a_campaign(path: PathLike) -> Illegal:
    cause = f"{path} is not a Craftwright campaign, so it is not replaced."
    return Illegal(cause, "Name the backup first, and then the campaign.")


def _may_be_a_campaign(path: Path) -> bool:
    if not path.is_file():
        return False
    # A campaign that has lost its first page is known only by its name, or by its tables' text.
    return path.suffix == ".craft" or is_database(path) or b'campaign{"id":"campaign"' in path.read_bytes()


def _lock(path: Path) -> sqlite3.Connection:
    """Make one attempt to shut out every other reader and writer until the connection is closed."""
    recover(path, partial(check_sound, name=path))
    with ExitStack() as unless_locked:
        connection = unless_locked.enter_context(closing(connect(path)))
        connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")
        unless_locked.pop_all()
        return connection


def _replace_under_lock(backup: Path, target: Path, kept: Path) -> bool:
    """Rewrite the file in one SQLite transaction. Return False if it is too damaged for SQLite to lock.

    Other programs wait their turn as they do for any write, and then see the backup.
    """
    if not target.stat().st_size:  # Locking it would make it a new database.
        return False
    try:
        connection = patiently(target, partial(_lock, target))
    except Malformed:  # A crash left it so that even its journal cannot mend it.
        return False
    except sqlite3.Error as error:
        if error_code(error) in _UNREADABLE:
            return False
        raise
    with closing(connection):
        if pragma(connection, "application_id") != APPLICATION_ID:
            raise _not_a_campaign(target)
        check_version(target, max(pragma(connection, "user_version"), 1))
        old, uid = Tables(connection), ""
        with suppress(sqlite3.DatabaseError, Inconsistent):
            uid = uid_of(old)
        _continue_numbering(backup, target, uid, highest_numbers(old))
        with new_file(kept, like=target) as copy:
            connection.backup(copy)
        with closing(connect(backup)) as new:
            new.backup(connection)
    return True


def _replace_unreadable(backup: Path, target: Path, kept: Path) -> None:
    """Swap the files. No program can be writing to one that SQLite cannot read."""
    _continue_numbering(backup, target, "", {})
    with creating(kept, like=target) as draft:
        shutil.copyfile(target, draft)
    with creating(target, overwrite=True, like=target) as draft:
        shutil.copyfile(backup, draft)
        if os.path.lexists(journal := journal_of(target)):
            journal.rename(journal_of(kept))


def _continue_numbering(backup: Path, target: Path, uid: str, numbers: dict[str, int]) -> None:
    """Log the restore in the scratch copy of the backup, given what could be read of the old file."""
    with Database(backup, target).transaction(write=True) as tables:
        check_same_campaign(uid, uid_of(tables), target)
        noted = NumbersNote(target).numbers(uid_of(tables))
        if "event" not in numbers | noted:
            numbers = numbers | {"event": highest_numbers(tables)["event"] + _MORE_EVENTS_THAN_ANY_GAME}
        note_restore(tables, numbers, noted)
