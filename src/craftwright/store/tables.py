"""A campaign's tables, within one transaction."""

import json
import sqlite3
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from craftwright.campaign.events import REVERSALS, Document, Edit, Entry, Event, Fold, Inconsistent
from craftwright.campaign.history import IRREVERSIBLE
from craftwright.campaign.records import Listing, Record, kind_of, parse_record
from craftwright.campaign.storage import Standing

_STANDING = "SELECT number, verb, summary, undone_by, corrected_by FROM commands"
_LAST_WRITER = """(
    SELECT w.command FROM touches w JOIN commands c ON c.number = w.command
    WHERE w.record = {record} AND w.wrote = 1 AND c.undone_by IS NULL ORDER BY w.command DESC LIMIT 1
)"""
_EDITS = TypeAdapter(dict[str, Edit], config={"defer_build": True})

# Records are immutable, so one parsed from the same text can serve every transaction.
_parsed = lru_cache(maxsize=4096)(parse_record)
_dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


class Logged(NamedTuple):
    """An event with its place in the log. `void` says why it no longer counts, if it does not."""

    seq: int
    command: int
    void: str | None
    event: Event


class Tables:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection
        self._records: dict[str, Record | None] = {}
        self._lists: dict[tuple[str, str | None, bool], list[Record]] = {}

    def _one(self, query: str, *values: object) -> Any:
        row = self.connection.execute(query, values).fetchone()
        return row and row[0]

    def _standings(self, where: str, *values: object) -> list[Standing]:
        return [Standing(*row) for row in self.connection.execute(f"{_STANDING} {where}", values)]

    def document(self, record_id: str) -> Document | None:
        text = self._one("SELECT data FROM records WHERE id = ?", record_id)
        return None if text is None else _loads(text)

    def record(self, record_id: str) -> Record | None:
        if record_id not in self._records:
            text = self._one("SELECT data FROM records WHERE id = ?", record_id)
            self._records[record_id] = None if text is None else _parsed(record_id, text)
        return self._records[record_id]

    def records(self, kind: str, owner: str | None = None, gone: bool = False) -> list[Record]:
        if (kind, owner, gone) not in self._lists:
            where, values = ("AND owner = ?", (kind, gone, owner)) if owner else ("", (kind, gone))
            query = (
                "SELECT id, data FROM records INDEXED BY records_by_owner WHERE kind = ? AND gone = ? "
                f"{where} ORDER BY rowid"
            )
            found = [_parsed(*row) for row in self.connection.execute(query, values)]
            self._lists[kind, owner, gone] = found
            self._records |= {record.id: record for record in found}
        return self._lists[kind, owner, gone]

    def catalogue_version(self) -> tuple[str, int]:
        """Differs whenever the rules or the articles may."""
        kinds = "('campaign', 'rules', 'article', 'import', 'undo', 'redo')"
        latest = self._one(
            f"SELECT max(seq) FROM events INDEXED BY events_of_catalogue WHERE kind IN {kinds}"
        )
        return self._one(
            "SELECT data FROM entries WHERE seq = (SELECT entry FROM events WHERE seq = ?)", latest
        ), latest

    def last_number(self, kind: str) -> int:
        return self._one("SELECT max(number) FROM records WHERE kind = ?", kind) or 0

    def last_entry(self) -> int:
        return self._one("SELECT max(seq) FROM entries") or 0

    def last_command(self) -> int:
        return self._one("SELECT max(number) FROM commands") or 0

    def last_turn(self, character: str) -> int:
        # Rolls that a correction replaced were never undone, so they do not count.
        query = """SELECT turn FROM events e JOIN commands c ON c.number = e.command
            WHERE roller = ? AND turn IS NOT NULL AND corrected_by IS NULL ORDER BY turn DESC LIMIT 1"""
        return self._one(query, character) or 0

    def standing(self, command: int) -> Standing | None:
        return next(iter(self._standings("WHERE number = ?", command)), None)

    def latest(self, undone: bool) -> Standing | None:
        where = "WHERE (undone_by IS NULL) = ? AND active IS NOT NULL ORDER BY active DESC LIMIT 1"
        return next(iter(self._standings(where, not undone)), None)

    def later(self, command: int, part: Entry | None = None) -> list[Standing]:
        if part is None:
            mine = "SELECT record, 1 AS wrote FROM touches WHERE command = ?1 AND wrote = 1 AND ?2 IS NULL"
            touched = None
        else:
            mine = "SELECT key AS record, value AS wrote FROM json_each(?2)"
            touched = _dumps(dict.fromkeys(part.uses, 0) | dict.fromkeys(part.written, 1))
        where = f"""WHERE undone_by IS NULL AND number IN (
            SELECT t.command FROM ({mine}) mine CROSS JOIN touches t
            WHERE t.record = mine.record AND t.wrote IN (1, 1 - mine.wrote) AND t.command > ?1)"""
        return self._standings(where, command, touched)

    def unsettled(self, command: int) -> list[Standing]:
        now = _LAST_WRITER.format(record="t.record")
        where = f"""WHERE number IN (
            SELECT max(coalesce(seen, 0), coalesce({now}, 0)) FROM touches t
            WHERE command = ? AND seen IS NOT {now})"""
        return self._standings(where, command)

    def typed_roll(self, character: str, turn: int | None) -> int | None:
        query = """SELECT command FROM events e JOIN commands c ON c.number = e.command
            WHERE roller = ?1 AND turn IS NOT NULL AND typed AND turn = coalesce(?2, turn)
            AND undone_by IS NULL AND corrected_by IS NULL ORDER BY turn DESC LIMIT 1"""
        command: int | None = self._one(query, character, turn)
        return command

    def entries(self, command: int) -> list[Entry]:
        return list(self._entries("WHERE command = ?", command))

    def all_entries(self) -> Iterator[Entry]:
        return self._entries("")

    def receipted(self, receipt: str) -> Entry | None:
        """The entry that a request with this receipt made."""
        return next(self._entries("WHERE receipt = ?", receipt), None)

    def _entries(self, where: str, *values: object) -> Iterator[Entry]:
        for seq, data in self.connection.execute(
            f"SELECT seq, data FROM entries {where} ORDER BY seq", values
        ):
            rows = self.connection.execute(
                "SELECT data, edits FROM events WHERE entry = ? ORDER BY seq", (seq,)
            )
            events = [_loads(event) | {"edits": _loads(edits)} for event, edits in rows]
            yield Entry.model_validate(_loads(data) | {"events": events})

    def log(
        self,
        who: str | None = None,
        job: str | None = None,
        day: int | None = None,
        downtime: int | None = None,
        before: int | None = None,
        limit: int | None = None,
        counting: bool = False,
    ) -> Iterator[Logged]:
        """Events without their edits: the latest `limit`, newest first, or else all of them, oldest first.

        `counting` keeps only those in force.
        """
        filters = {
            "instr(who, ?)": who and f" {who} ",
            "job = ?": job,
            "day = ?": day,
            "downtime = ?": downtime,
            "seq < ?": before,
        }
        used = {clause: value for clause, value in filters.items() if value is not None}
        in_force = (
            [f"undone_by IS NULL AND corrected_by IS NULL AND kind NOT IN {REVERSALS}"] if counting else []
        )
        query = f"""SELECT seq, command, undone_by, corrected_by, data
            FROM events CROSS JOIN commands ON number = command
            WHERE {" AND ".join([*used, *in_force]) or "1"} ORDER BY seq {"DESC" if limit else ""} LIMIT ?"""
        for seq, command, undone, corrected, data in self.connection.execute(
            query, (*used.values(), limit or -1)
        ):
            yield Logged(
                seq,
                command,
                "undone" if undone else "corrected" if corrected else None,
                Event.model_validate_json(data),
            )

    def all_documents(self) -> Iterator[tuple[str, Document]]:
        rows = self.connection.execute("SELECT id, data FROM records WHERE data IS NOT NULL ORDER BY rowid")
        return ((record_id, _loads(data)) for record_id, data in rows)

    def integrity_fault(self, quick: bool = False) -> str | None:
        verdict = self._one(f"PRAGMA {'quick_check' if quick else 'integrity_check'}(1)")
        return None if verdict == "ok" else " ".join(verdict.replace("*** in database main ***", "").split())

    def append(self, entry: Entry, receipt: str | None = None) -> None:
        """Add an entry to the log, and fold it into the other tables."""
        seq = self.connection.execute(
            "INSERT INTO entries (command, receipt, data) VALUES (?, ?, ?)",
            (entry.command, receipt, entry.model_dump_json(exclude={"events"}, exclude_defaults=True)),
        ).lastrowid
        self.connection.executemany(
            "INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((seq, entry.command, *_event_row(event)) for event in entry.events),
        )
        fold = Fold(self.document)
        for event in entry.events:
            fold.apply(event.edits, event.moves)
        self.connection.executemany(
            """INSERT INTO records VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET gone = excluded.gone, owner = excluded.owner, data = excluded.data""",
            (_record_row(record_id, document) for record_id, document in fold.changed.items()),
        )
        self._note_command(entry, seq)
        self._records.clear()
        self._lists.clear()

    def _note_command(self, entry: Entry, seq: int | None) -> None:
        execute, reversible = self.connection.execute, entry.verb not in IRREVERSIBLE
        if reversible:
            touched = dict.fromkeys(entry.uses, 0) | dict.fromkeys(sorted(entry.written), 1)
            self.connection.executemany(
                f"""INSERT INTO touches VALUES (?1, ?2, ?3, {_LAST_WRITER.format(record="?2")})
                ON CONFLICT DO UPDATE SET wrote = max(wrote, excluded.wrote)""",
                ((entry.command, record, wrote) for record, wrote in touched.items()),
            )
        execute(
            """INSERT INTO commands VALUES (?, ?, ?, NULL, NULL, ?)
            ON CONFLICT DO UPDATE SET active = excluded.active""",
            (entry.command, entry.verb, entry.summary, seq if reversible else None),
        )
        corrector: int | None = entry.command
        replaced = entry.replaces
        if entry.target:
            undone_by = entry.command if entry.verb == "undo" else None
            execute(
                "UPDATE commands SET undone_by = ?, active = ? WHERE number = ?",
                (undone_by, seq, entry.target),
            )
            first = self._one("SELECT data FROM entries WHERE command = ? ORDER BY seq", entry.target)
            corrector, replaced = None if undone_by else entry.target, _loads(first).get("replaces", ())
        for number in replaced:
            execute("UPDATE commands SET corrected_by = ? WHERE number = ?", (corrector, number))


def _loads(text: str) -> Document:
    try:
        document = json.loads(text)
    except (ValueError, TypeError):
        document = None
    if not isinstance(document, dict):
        raise Inconsistent("a record cannot be read")
    return document


def _event_row(event: Event) -> tuple[object, ...]:
    throw = event.throw
    return (
        event.kind,
        event.day,
        event.downtime,
        f" {' '.join(event.who)} ",
        event.job,
        throw and throw.by,
        throw and throw.turn,
        throw is not None and throw.source == "typed",
        event.model_dump_json(exclude={"edits"}, exclude_defaults=True),
        _EDITS.dump_json(event.edits).decode(),
    )


def _record_row(record_id: str, document: Document | None) -> tuple[object, ...]:
    kind, number = kind_of(record_id), record_id.partition(":")[2]
    place = record_id, kind, int(number) if number.isdecimal() and kind != Listing.kind else None
    if document is None:
        return *place, None, None, None
    text = _dumps(document)
    # Nothing is stored that could not be read back. Articles, which come in thousands, arrive checked.
    if kind != Listing.kind:
        _parsed(record_id, text)
    return *place, document["gone"], document.get("owner"), text
