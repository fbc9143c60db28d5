"""The campaign file: making it, opening it, and running one transaction on it.

It uses a rollback journal, not a write-ahead log, so that between transactions the one file is
the whole campaign and can be copied as a backup.
"""

import os
import sqlite3
import weakref
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from pydantic import ValidationError

from craftwright.campaign.events import Inconsistent
from craftwright.core.errors import Malformed, Refusal, Unknown
from craftwright.core.files import MEGABYTE, PathLike, creating, disk_errors
from craftwright.store.book import SqlBook

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"Crft")
CHECKED_ON_OPENING = 4 * MEGABYTE
_PATIENCE = 600


class Damaged(Malformed):
    def __init__(self, path: PathLike, detail: object) -> None:
        super().__init__(
            f"{path} is damaged: {detail}.", "It was left as it is. Go back to a copy or an export of it."
        )


def _connect(path: Path) -> sqlite3.Connection:
    # mode=rw never creates a file.
    connection = sqlite3.connect(
        f"{path.absolute().as_uri()}?mode=rw",
        uri=True,
        timeout=_PATIENCE,
        isolation_level=None,
        check_same_thread=False,
    )
    # EXTRA also syncs the journal's removal, which is the moment of commit; fullfsync matters on macOS.
    connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA trusted_schema = OFF")
    return connection


@contextmanager
def _explained(path: PathLike) -> Iterator[None]:
    try:
        yield
    except (Inconsistent, ValidationError, UnicodeDecodeError) as error:
        raise Damaged(
            path, error if isinstance(error, Inconsistent) else "a record cannot be read"
        ) from error
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise _foreign(path) from None
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
            raise Damaged(path, error) from error
        remedy = (
            "Nothing was changed. Check that the disk has room, "
            "and that you may write to the file and its folder."
        )
        raise Refusal(f"{path} cannot be used: {error}.", remedy) from error


def _foreign(path: PathLike) -> Refusal:
    return Malformed(
        f"{path} is not a Craftwright campaign.", "Check the path. An export is opened with `restore`."
    )


def _close_all(idle: list[tuple[object, sqlite3.Connection]]) -> None:
    for _, connection in idle:
        connection.close()


class Database:
    """Safe to share between threads: no two transactions have one connection at once."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise Unknown(
                f"There is no campaign at {path}.", "Check the path, or make one with `craftwright new`."
            )
        self._idle: list[tuple[object, sqlite3.Connection]] = []
        weakref.finalize(self, _close_all, self._idle)
        with self.transaction() as book:
            if self.path.stat().st_size <= CHECKED_ON_OPENING and (fault := book.integrity_fault(quick=True)):
                raise Damaged(path, fault)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[SqlBook]:
        """All of the block's writes are kept, or none. Writers wait their turn."""
        with _explained(self.path), self._connection() as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            self._check_format(connection)
            yield SqlBook(connection)
            connection.execute("COMMIT")

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        """Connecting costs as much as a small query, so one is kept while no one else touches the file.

        It holds no lock. Windows keeps none, since there an open file cannot be moved.
        """
        try:
            marks, connection = self._idle.pop()
        except IndexError:
            connection = _connect(self.path)
        else:
            if marks != self._marks():
                connection.close()
                connection = _connect(self.path)
        with ExitStack() as unless_kept:
            unless_kept.callback(connection.close)
            yield connection
            if os.name == "posix" and not self._idle:
                self._idle.append((self._marks(), connection))
                unless_kept.pop_all()

    def _marks(self) -> object:
        with disk_errors(self.path):
            file = self.path.stat()
        return os.getpid(), file.st_ino, file.st_size, file.st_ctime_ns

    def _check_format(self, connection: sqlite3.Connection) -> None:
        if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
            raise _foreign(self.path)
        check_version(self.path, connection.execute("PRAGMA user_version").fetchone()[0])

    def copy(self) -> bytes:
        """The whole file as it stands at one moment."""
        with self.transaction() as book:
            return book.connection.serialize()


def check_version(path: PathLike, version: object) -> None:
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise Malformed(
            f"{path} has format version {version}, "
            f"which is newer than this Craftwright reads ({FORMAT_VERSION}).",
            "Upgrade Craftwright. The file was left as it is.",
        )
    if version != FORMAT_VERSION:
        raise Damaged(path, "it has no format version")


def install_schema(connection: sqlite3.Connection) -> None:
    schema = (Path(__file__).parent / "schema.sql").read_text(encoding="utf-8")
    header = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
    connection.executescript(f"BEGIN; {header} {schema}")


@contextmanager
def new_database(path: PathLike) -> Iterator[SqlBook]:
    """Fill a new file. It appears whole or not at all, and never in place of another."""
    with creating(path) as draft, _explained(path):
        draft.touch()
        with closing(_connect(draft)) as connection:
            install_schema(connection)
            yield SqlBook(connection)
            connection.execute("COMMIT")
