"""The campaign file: making it, opening it, and running one transaction on it.

It uses a rollback journal, not a write-ahead log, so that between transactions the one file is
the whole campaign and can be copied as a backup.
"""

import os
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

from pydantic import ValidationError

from craftwright.campaign.state.events import Inconsistent
from craftwright.core.effort import before_waiting
from craftwright.core.errors import Malformed, Refusal, Unknown
from craftwright.core.files import MEGABYTE, PathLike, creating, disk_errors, free_path, marks, scratch_file
from craftwright.store.connection import connect, error_code, notices, patiently, pragma
from craftwright.store.journal import recover, set_aside
from craftwright.store.numbering import NumbersNote, note_restore
from craftwright.store.replay import APPLICATION_ID, FORMAT_VERSION, install_schema, verify
from craftwright.store.tables import Tables

CUT_OFF = "it is cut off, or part of it is garbled"
CHECKED_ON_OPENING = 4 * MEGABYTE
# EXTRA also syncs the journal's removal, which is the moment of commit; fullfsync matters on macOS.
# A write that spilled from the cache would shut readers out from then on, not only while it commits.
_SETTINGS = ("synchronous = EXTRA", "fullfsync = ON", "trusted_schema = OFF", "cache_spill = OFF")


class Damaged(Malformed):
    def __init__(self, path: PathLike, detail: object) -> None:
        remedy = "It was left as it is. Put a backup in its place: craftwright restore BACKUP FILE --replace"
        super().__init__(f"{path} is damaged: {detail}.", remedy)


class TooNew(Malformed):
    """A later release wrote the file, which may well be sound."""


@contextmanager
def explained(path: PathLike) -> Iterator[None]:
    """Turn what goes wrong with a file into a refusal that names it."""
    try:
        yield
    except (Inconsistent, ValidationError, UnicodeDecodeError) as error:
        detail = error if isinstance(error, Inconsistent) else "a record cannot be read"
        raise Damaged(path, detail) from error
    except sqlite3.Error as error:
        code = error_code(error)
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from None
        if code == sqlite3.SQLITE_CORRUPT:
            raise Damaged(path, CUT_OFF) from error
        if code in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT):
            raise Damaged(path, error) from error
        remedy = "Nothing was changed. Check that the disk has room, and that you may write to the folder."
        raise Refusal(f"{path} cannot be used: {error}.", remedy) from error


def _foreign(path: PathLike) -> Refusal:
    cause = f"{path} is not a Craftwright campaign."
    return Malformed(cause, "Check the path. An export is opened with `restore`.")


def _close_all(idle: list[tuple[object, sqlite3.Connection]]) -> None:
    for _, connection in idle:
        connection.close()


class Database:
    """A campaign file. Safe to share between threads: no two transactions have one connection at once."""

    def __init__(self, path: PathLike, name: PathLike | None = None) -> None:
        """`name` is what messages call the file, if it is a scratch copy of the user's."""
        self.path, self._name, self._is_scratch = Path(path), name or path, name is not None
        if not self.path.is_file():
            cause = f"There is no campaign at {path}."
            raise Unknown(cause, "Check the path, or make one with `craftwright new`.")
        self._idle: list[tuple[object, sqlite3.Connection]] = []
        self._numbers = NumbersNote(self.path)
        weakref.finalize(self, _close_all, self._idle)
        with self.transaction() as tables:
            if self.path.stat().st_size <= CHECKED_ON_OPENING and tables.integrity_fault(quick=True):
                raise Damaged(self._name, CUT_OFF)

    @property
    def marks(self) -> object:
        """A value that changes whenever the file is changed or replaced."""
        return marks(self.path)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[Tables]:
        """Run a block in one transaction, so that all of its writes are kept or none. Writers take turns."""
        with explained(self._name), self._checking_any_damage(), ExitStack() as unless_kept:
            connection = patiently(self._name, partial(self._begin, write))
            unless_kept.callback(connection.close)
            tables, is_noted = Tables(connection), write and self._numbers.exists()
            if is_noted and (lost := self._numbers.lost_numbers(tables)):
                note_restore(tables, lost)
            yield tables
            if write:
                before_waiting.get()()
            patiently(self._name, connection.commit)
            if is_noted:
                # The command is stored, so this must not fail. If another is committing, it will note both.
                with suppress(sqlite3.Error, Inconsistent):
                    connection.execute("BEGIN")
                    self._numbers.update(tables)
                connection.rollback()
            # Connecting costs as much as a small query, so one is kept while no one else touches the file.
            # It holds no lock. Windows keeps none, since there an open file cannot be moved.
            if os.name == "posix" and not self._idle:
                with suppress(OSError):
                    self._idle.append(((os.getpid(), marks(self.path)), connection))
                    unless_kept.pop_all()

    @contextmanager
    def _checking_any_damage(self) -> Iterator[None]:
        """Check the file before it is called damaged, since a fault in Craftwright can look the same."""
        try:
            yield
        except (Inconsistent, ValidationError, UnicodeDecodeError, sqlite3.Error) as error:
            if self._is_scratch or not _suggests_damage(error) or not self._is_sound():
                raise
            cause = f"Craftwright could not do that, because of a fault of its own ({error})."
            remedy = "Nothing was changed, and the campaign is sound. Please report it."
            raise Refusal(cause, remedy) from error

    def _is_sound(self) -> bool:
        try:
            with scratch_file() as copy:
                patiently(self._name, partial(copy_pages, self.path, copy))
                check_sound(copy, self._name)
        except (Malformed, sqlite3.Error):
            return False
        return True

    def guard_numbers(self) -> None:
        """From now on, give no number twice even if a backup is copied over the file by hand."""
        with self.transaction() as tables:
            if self._numbers.update(tables):
                return
        with self.transaction(write=True):
            pass  # Any write first logs that a backup was put back.

    def _begin(self, write: bool) -> sqlite3.Connection:
        """Try once to begin a transaction, after recovering from any crash and upgrading an older file."""
        with disk_errors(self._name), ExitStack() as unless_begun:
            recover(self.path, partial(check_sound, name=self._name))
            kept = self._take_idle()
            connection = kept or connect(self.path)
            unless_begun.callback(connection.close)
            unless_begun.callback(connection.rollback)  # Closing alone would wait for any open cursor.
            if not kept:
                connection.executescript("".join(f"PRAGMA {setting};" for setting in _SETTINGS))
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            if pragma(connection, "application_id") != APPLICATION_ID:
                raise _foreign(self._name)
            check_version(self._name, version := pragma(connection, "user_version"))
            if version < FORMAT_VERSION:
                self._upgrade(connection)
                connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            unless_begun.pop_all()
            return connection

    def _upgrade(self, connection: sqlite3.Connection) -> None:
        """Rewrite an older file in one transaction, which is committed only once a copy of it is safe."""
        from craftwright.store.upgrades import upgrade_file

        if self.path.match("*.format-*-backup"):
            raise Refusal(f"{self.path} is kept from before an upgrade.", "`restore` it under another name.")
        connection.executescript("BEGIN IMMEDIATE")
        version = pragma(connection, "user_version")
        if version < FORMAT_VERSION:  # Unless another process has just upgraded it.
            upgrade_file(connection, version)
            if not self._is_scratch:
                kept = free_path(self.path.parent, f"{self.path.name}.format-{version}-backup")
                with new_file(kept, like=self.path) as copy, closing(connect(self.path, "mode=ro")) as old:
                    old.backup(copy)
                text = "%s is upgraded, and older releases cannot open it now. The old file is kept as %s."
                notices.warning(text, self.path, kept)
        patiently(self._name, connection.commit)
        with suppress(sqlite3.OperationalError):  # It only gives back the room that the old tables took.
            connection.execute("VACUUM")

    def release(self) -> None:
        """Close the connection that is kept between transactions. The next one opens another."""
        with suppress(IndexError):
            self._idle.pop()[1].close()

    def _take_idle(self) -> sqlite3.Connection | None:
        """Return the idle connection, unless the file has changed or the process has forked since."""
        now = os.getpid(), marks(self.path)
        with suppress(IndexError):
            then, connection = self._idle.pop()
            if then == now:
                return connection
            connection.close()
        return None

    @contextmanager
    def snapshot(self) -> Iterator[Tables]:
        """Yield a private copy of the campaign, so that a long read holds no one up."""
        # SQLite keeps a database with no name in a temporary file, which not even a kill leaves behind.
        with explained(self._name), closing(sqlite3.connect("", isolation_level=None)) as copy:
            with self.transaction() as tables:
                tables.connection.backup(copy)
            copy.executescript("PRAGMA trusted_schema = OFF; BEGIN")
            with self._checking_any_damage():
                yield Tables(copy)


def _suggests_damage(error: Exception) -> bool:
    if isinstance(error, sqlite3.Error):
        return error_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)
    return True


def copy_pages(source: Path, copy: Path) -> None:
    """Make one attempt to copy a database as it stands at one moment. The copy is not synced to the disk."""
    with closing(connect(source, "mode=ro")) as original, closing(connect(copy, "mode=rwc")) as out:
        original.executescript("BEGIN; PRAGMA schema_version")
        out.execute("PRAGMA synchronous = OFF")
        original.backup(out)


def check_sound(copy: Path, name: PathLike) -> None:
    """Raise `Malformed` unless a scratch copy of the file called `name` is a sound campaign."""
    with Database(copy, name).transaction() as tables:
        verify(tables)


def check_version(path: PathLike, version: object) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        cause = f"{path} has format version {version}, newer than this Craftwright reads ({FORMAT_VERSION})."
        raise TooNew(cause, "Upgrade Craftwright. The file was left as it is.")
    if version not in range(1, FORMAT_VERSION + 1):
        raise Damaged(path, "it has no format version")


@contextmanager
def new_file(path: PathLike, like: PathLike | None = None) -> Iterator[sqlite3.Connection]:
    """Yield a new database, which appears at `path` only once it is whole. Nothing is overwritten."""
    with creating(path, like=like) as draft:
        with explained(path), closing(connect(draft, "mode=rwc")) as connection:
            connection.execute("PRAGMA synchronous = OFF")  # It is synced once, when it is whole.
            yield connection
        if not os.path.lexists(path):
            set_aside(Path(path))


@contextmanager
def new_database(path: PathLike, like: PathLike | None = None) -> Iterator[Tables]:
    """Fill a new campaign file."""
    with new_file(path, like) as connection:
        install_schema(connection)
        yield Tables(connection)
        connection.commit()
