"""The tokens in people's links, kept apart from any campaign so that no log, export or backup has one."""

import hashlib
import json
import secrets
import sqlite3
import threading
import weakref
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import NamedTuple

from craftwright.core.errors import Malformed
from craftwright.core.files import disk_errors

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = FULL;
CREATE TABLE IF NOT EXISTS links (
    name TEXT PRIMARY KEY, token TEXT NOT NULL, seats TEXT NOT NULL, label TEXT NOT NULL, made TEXT NOT NULL,
    slug TEXT NOT NULL, digest BLOB NOT NULL UNIQUE
);
CREATE INDEX IF NOT EXISTS links_by_slug ON links (slug);
"""


class StoredLink(NamedTuple):
    """A token and the seats that it opens. Its `name` is `HOLDER UID SLUG`, or a holder alone."""

    name: str
    token: str
    seats: list[str]
    label: str
    made: str


class Tokens:
    """One token for each named link, kept in a database that only its owner can read, or else in memory.

    Every look-up reads the database, so a link that one process revokes stops working in all of them.

    Args:
        path: The database is this path with the suffix `.db`. The JSON file in which earlier releases kept
            their tokens, with the suffix `.json`, is moved into it.
        renew: Whether to revoke every link first.
    """

    def __init__(self, path: Path | None = None, renew: bool = False) -> None:
        self.path = path.with_suffix(".db") if path else None
        self._write_lock = self._read_lock = threading.RLock()
        self.changes: Counter[str] = Counter()
        """How often this process has changed or removed a link of each campaign."""
        self._changing: list[str] = []
        if self.path is None:
            self._writer = self._reader = self._connect(":memory:")
            return
        old_file = self.path.with_suffix(".json")
        with disk_errors(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            if renew:
                for suffix in (".json", ".db", ".db-wal", ".db-shm"):
                    self.path.with_suffix(suffix).unlink(missing_ok=True)
            if not self.path.exists():
                self.path.touch(mode=0o600)
            # A look-up has its own connection, so that it never waits for a write to reach the disk.
            self._writer, self._reader = self._connect(self.path), self._connect(self.path)
            self._read_lock = threading.RLock()
            if old_file.exists():
                self._import_old_file(old_file)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            cause = f"The links cannot be kept: {error}."
            raise Malformed(cause, "Check that the server's disk has room and can be written to.") from None
        except sqlite3.DatabaseError:
            raise _unreadable(self.path) from None

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        with self._errors():
            connection = sqlite3.connect(path, check_same_thread=False, isolation_level=None)
            weakref.finalize(self, connection.close)
            connection.executescript(_SCHEMA)
        return connection

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Store all the changes made inside this block, or none of them."""
        with self._write_lock, self._errors():
            if self._writer.in_transaction:
                yield
                return
            with self._writer:
                self._writer.execute("BEGIN IMMEDIATE")
                yield
            self.changes.update(self._changing)
            self._changing.clear()

    def _import_old_file(self, old_file: Path) -> None:
        try:
            tokens = {str(name): str(token) for name, token in json.loads(old_file.read_bytes()).items()}
        except (ValueError, AttributeError):
            raise _unreadable(old_file) from None
        with self.transaction():
            for name, token in tokens.items():
                if not _select(self._writer, "name", name):
                    self._put(StoredLink(name, token, [name], "", date.today().isoformat()))
        old_file.unlink(missing_ok=True)

    def _put(self, link: StoredLink) -> None:
        self._changing.append(slug := _slug_in(link.name))
        row = link.name, link.token, json.dumps(link.seats), link.label, link.made, slug, _digest(link.token)
        self._writer.execute(
            "INSERT INTO links VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO UPDATE SET "
            "token=excluded.token, seats=excluded.seats, label=excluded.label, digest=excluded.digest",
            row,
        )

    def _read(self, column: str, value: str | bytes) -> list[StoredLink]:
        with self._read_lock, self._errors():
            return _select(self._reader, column, value)

    def find(self, token: str) -> StoredLink | None:
        """Return the link with this token. It is found by digest, so the time taken gives nothing away."""
        return next(iter(self._read("digest", _digest(token))), None)

    def named(self, name: str) -> StoredLink | None:
        return next(iter(self._read("name", name)), None)

    def of_campaign(self, slug: str) -> list[StoredLink]:
        """Return a campaign's links, oldest first."""
        return self._read("slug", slug)

    def save(
        self, name: str, seats: Sequence[str] | None = None, label: str | None = None, renew: bool = False
    ) -> StoredLink:
        """Make a link, or change what is given of one. It keeps its token unless it is renewed."""
        with self.transaction():
            new = StoredLink(name, secrets.token_urlsafe(24), [name], "", date.today().isoformat())
            link = next(iter(_select(self._writer, "name", name)), new)
            if renew:
                link = link._replace(token=new.token)
            if seats is not None:
                link = link._replace(seats=list(seats))
            if label is not None:
                link = link._replace(label=label)
            self._put(link)
        return link

    def token(self, name: str, renew: bool = False) -> str:
        """Return a link's token, making the link if need be. Renewing it revokes the old token."""
        if not renew and (link := self.named(name)):
            return link.token
        return self.save(name, renew=renew).token

    def remove(self, *names: str) -> None:
        with self.transaction():
            self._changing += map(_slug_in, names)
            self._writer.executemany("DELETE FROM links WHERE name = ?", [(name,) for name in names])

    def rename(self, old: str, new: str) -> None:
        """Move a token to another seat's name, unless that seat has a token already."""
        if link := self.named(old):
            with self.transaction():
                self.remove(old)
                if not _select(self._writer, "name", new):
                    self._put(link._replace(name=new, seats=[new]))


def _slug_in(name: str) -> str:
    return "".join(name.split(" ", 2)[2:])


def _select(connection: sqlite3.Connection, column: str, value: str | bytes) -> list[StoredLink]:
    query = f"SELECT name, token, seats, label, made FROM links WHERE {column} = ? ORDER BY rowid"
    rows = connection.execute(query, [value]).fetchall()
    return [StoredLink(name, token, json.loads(seats), *rest) for name, token, seats, *rest in rows]


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()


def _unreadable(path: Path | None) -> Malformed:
    return Malformed(f"The links in {path} cannot be read.", "Start with --new-links.")
