"""Making sure that no number is given out twice, even after a backup is put back.

Open pages, buttons and readers of the event feed hold the numbers of items, jobs, commands and events.
A backup has never heard of the later ones, and would give them to other things. So putting one back adds a
`restore` entry to the log, and all numbering goes on from the highest numbers given before.

A backup can also be copied over the file by hand. To notice that, a campaign that has been served or followed
has a small hidden note beside it, which holds its highest numbers.
"""

import hashlib
import json
import secrets
import sqlite3
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from pydantic import ValidationError

from craftwright.campaign.state.events import Entry, Event, Inconsistent
from craftwright.campaign.state.records import GM, Settings
from craftwright.core.files import note_beside, write_note
from craftwright.core.model import Document, Model
from craftwright.store.rows import loads
from craftwright.store.tables import Tables

_HIGHEST = (
    "SELECT 'entry', max(seq) FROM entries",
    "SELECT 'event', max(seq) FROM events",
    "SELECT 'command', max(number) FROM commands",
    "SELECT kind, max(number) FROM records WHERE number IS NOT NULL GROUP BY kind",
)


class LogEnd(NamedTuple):
    """The number and the fingerprint of a log's last entry."""

    entry: int
    fingerprint: str


class _Note(Model):
    uid: str
    end: LogEnd
    numbers: dict[str, int]


def fingerprint(entry: Document) -> str:
    """Return a short hash that identifies a stored entry, and that no upgrade of the format changes."""
    parts = [entry.get(name, "") for name in ("command", "time", "summary", "nonce")]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]


def log_end(tables: Tables) -> LogEnd:
    row = tables.connection.execute("SELECT seq, data FROM entries ORDER BY seq DESC LIMIT 1").fetchone()
    if row is None:
        raise Inconsistent("its log is empty")
    return LogEnd(row[0], fingerprint(loads(row[1])))


def has_entry(tables: Tables, end: LogEnd) -> bool:
    """Return whether this log holds the entry that another ended with, and so all that came before it."""
    row = tables.connection.execute("SELECT data FROM entries WHERE seq = ?", (end.entry,)).fetchone()
    return row is not None and fingerprint(loads(row[0])) == end.fingerprint


class Origin(NamedTuple):
    """Identifies a character, even if another copy of the campaign gave its number to someone else."""

    mark: str
    is_before_format_3: bool

    def matches(self, mark: str) -> bool:
        """Return whether a seat with this mark is for the character. Earlier releases gave seats no mark."""
        return mark == self.mark if mark else self.is_before_format_3


def origin_of(tables: Tables, record_id: str) -> Origin:
    if (entry := tables.first_entry_of(record_id)) is None:
        return Origin("", is_before_format_3=False)
    return Origin(fingerprint(entry), is_before_format_3="nonce" not in entry)


def uid_of(tables: Tables) -> str:
    return str((tables.document(Settings.kind) or {}).get("uid", ""))


def highest_numbers(tables: Tables) -> dict[str, int]:
    """Return the highest number of each kind, leaving out any that a damaged file cannot tell."""
    numbers: dict[str, int] = {}
    for query in _HIGHEST:
        with suppress(sqlite3.DatabaseError):
            numbers |= {kind: n for kind, n in tables.connection.execute(query) if isinstance(n, int)}
    return numbers


def note_restore(tables: Tables, *given: dict[str, int]) -> None:
    """Log that a backup was put back, and make all numbering go on from the highest numbers `given`."""
    known = (highest_numbers(tables), *given)
    numbers = {kind: max(each.get(kind, 0) for each in known) for some in known for kind in some}
    text = "A backup was put back. Anything done after it was made is no longer in the campaign."
    entry = Entry(
        command=numbers.pop("command") + 1,
        verb="restore",
        summary=text,
        by=GM,
        time=datetime.now(UTC).isoformat(timespec="seconds"),
        nonce=secrets.token_hex(4),
        numbers=numbers,
    )
    tables.append(entry, [Event("restore", text, tables.view().today)])


def _lost_numbers(note: _Note | None, tables: Tables) -> dict[str, int]:
    if note is None or has_entry(tables, note.end) or note.uid != uid_of(tables):
        return {}
    was_skipped = tables.command_of(note.end.entry) is None and tables.last_entry() > note.end.entry
    return {} if was_skipped else note.numbers


class NumbersNote:
    """The hidden note beside a campaign. Without it the campaign is still whole."""

    def __init__(self, campaign: Path) -> None:
        self._campaign, self._path = campaign, note_beside(campaign, "numbers")

    def exists(self) -> bool:
        return self._path.exists()

    def _read(self) -> _Note | None:
        try:
            return _Note.model_validate_json(self._path.read_bytes())
        except (OSError, ValidationError):
            return None

    def numbers(self, uid: str) -> dict[str, int]:
        """Return the highest numbers noted for the campaign with this id."""
        note = self._read()
        return note.numbers if note and note.uid == uid else {}

    def lost_numbers(self, tables: Tables) -> dict[str, int]:
        """Return the noted numbers if a backup has been put back and its log does not yet say so."""
        return _lost_numbers(self._read(), tables)

    def update(self, tables: Tables) -> bool:
        """Note the highest numbers and return True, or return False if the note is ahead of the log.

        Call it within a read transaction. No one can commit meanwhile, so the note never goes backwards.
        """
        if _lost_numbers(old := self._read(), tables):
            return False
        end = log_end(tables)
        if old is None or old.end != end:
            uid = uid_of(tables)
            # What a damaged file can no longer tell stays as it was noted.
            noted = old.numbers if old and old.uid == uid else {}
            note = _Note(uid=uid, end=end, numbers=noted | highest_numbers(tables))
            write_note(self._path, note.model_dump_json(), like=self._campaign)
        return True
