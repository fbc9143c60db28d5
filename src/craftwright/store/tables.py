"""A campaign's tables, within one transaction."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from pydantic import TypeAdapter

from craftwright import rulesets
from craftwright.campaign.commands.bench import Bench
from craftwright.campaign.state.events import (
    IRREVERSIBLE,
    REVERSALS,
    Correction,
    Entry,
    Event,
    Fold,
    Inconsistent,
)
from craftwright.campaign.state.records import Settings
from craftwright.campaign.state.storage import LoggedCommand, WorkEvent
from craftwright.campaign.state.view import View
from craftwright.core.model import Document, Exact
from craftwright.store.rows import EVENT_COLUMNS, EVENT_VALUES, dumps, event_of, event_row, loads, record_row

_LAST_WRITER = """(
    SELECT w.command FROM touches w JOIN commands c ON c.number = w.command
    WHERE w.record = {record} AND w.wrote = 1 AND c.undone_by IS NULL ORDER BY w.command DESC LIMIT 1
)"""
_IN_FORCE = "undone_by IS NULL AND corrected_by IS NULL"
_RECORDS = "FROM records INDEXED BY records_by_owner WHERE kind = ? AND gone = ?"
_HOURS = TypeAdapter(Exact)
_CORRECTION = TypeAdapter(Correction)


class Logged(NamedTuple):
    """An event with its place in the log. `void` says why it no longer counts, if it does not."""

    seq: int
    command: int
    void: str | None
    event: Event


class Tables:
    """The campaign's `Storage`, in SQLite."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection = connection

    def _one(self, query: str, *values: object) -> Any:
        row = self.connection.execute(query, values).fetchone()
        return row and row[0]

    def _logged_commands(self, where: str, *values: object) -> list[LoggedCommand]:
        query = f"SELECT number, verb, summary, undone_by, corrected_by FROM commands {where}"
        return [LoggedCommand(*row) for row in self.connection.execute(query, values)]

    @property
    def bench(self) -> Bench:
        if (name := loads(self.text(Settings.kind) or "{}").get("ruleset")) not in rulesets.NAMES:
            raise Inconsistent("it names no ruleset that is known here")
        return rulesets.bench(name)

    def view(self) -> View:
        return View(self, self.bench)

    def text(self, record_id: str) -> str | None:
        text: str | None = self._one("SELECT data FROM records WHERE id = ?", record_id)
        return text

    def document(self, record_id: str) -> Document | None:
        return None if (text := self.text(record_id)) is None else loads(text)

    def texts(
        self, kind: str, owner: str | None = None, gone: bool = False, holding: str = ""
    ) -> Iterator[tuple[str, str]]:
        whose = "AND owner = ?" if owner else ""
        query = f"SELECT id, data {_RECORDS} {whose} AND instr(data, ?) ORDER BY rowid"
        return self.connection.execute(query, (kind, gone, *filter(None, [owner]), holding))

    def all_texts(self) -> Iterator[tuple[str, str]]:
        return self.connection.execute("SELECT id, data FROM records WHERE data IS NOT NULL ORDER BY rowid")

    def count_articles(self) -> int:
        return int(self._one(f"SELECT count(*) {_RECORDS}", "article", False))

    def articles(self, parts: Sequence[str] = (), trade: str | None = None) -> Iterator[tuple[str, str]]:
        clauses = " AND instr(words, ?)" * len(parts) + (" AND trade = ?" if trade else "")
        query = f"SELECT substr(id, 9), words {_RECORDS} AND owner IS NULL {clauses} ORDER BY rowid"
        return self.connection.execute(query, ("article", False, *parts, *filter(None, [trade])))

    def last_number(self, kind: str) -> int:
        return self._one("SELECT max(number) FROM records WHERE kind = ? AND number IS NOT NULL", kind) or 0

    def last_entry(self) -> int:
        return self._one("SELECT max(seq) FROM entries") or 0

    def last_command(self) -> int:
        return self._one("SELECT max(number) FROM commands") or 0

    def command_of(self, entry: int) -> int | None:
        command: int | None = self._one("SELECT command FROM entries WHERE seq = ?", entry)
        return command

    def has_event(self, seq: int) -> bool:
        return bool(self._one("SELECT 1 FROM events WHERE seq = ?", seq))

    def first_entry_of(self, record_id: str) -> Document | None:
        """Return the stored entry that made a record."""
        query = """SELECT data FROM entries WHERE command =
            (SELECT min(command) FROM touches WHERE record = ? AND wrote = 1) ORDER BY seq"""
        return None if (data := self._one(query, record_id)) is None else loads(data)

    def count_events(self) -> int:
        return int(self._one("SELECT count(*) FROM events"))

    def last_turn(self, character: str) -> int:
        # Rolls that a correction replaced were never undone, so they do not count.
        query = """SELECT turn FROM events e JOIN commands c ON c.number = e.command
            WHERE who = ? AND turn IS NOT NULL AND corrected_by IS NULL ORDER BY turn DESC LIMIT 1"""
        return self._one(query, character) or 0

    def logged_command(self, command: int) -> LoggedCommand | None:
        return next(iter(self._logged_commands("WHERE number = ?", command)), None)

    def latest(self, undone: bool) -> LoggedCommand | None:
        where = "WHERE (undone_by IS NULL) = ? AND active IS NOT NULL ORDER BY active DESC LIMIT 1"
        return next(iter(self._logged_commands(where, not undone)), None)

    def later(self, command: int, touches: dict[str, bool] | None = None) -> list[LoggedCommand]:
        mine = "SELECT key AS record, value AS wrote FROM json_each(?2)"
        if touches is None:
            mine = "SELECT record, 1 AS wrote FROM touches WHERE command = ?1 AND wrote = 1 AND ?2 IS NULL"
        where = f"""WHERE undone_by IS NULL AND number IN (
            SELECT t.command FROM ({mine}) mine CROSS JOIN touches t
            WHERE t.record = mine.record AND t.wrote IN (1, 1 - mine.wrote) AND t.command > ?1)"""
        return self._logged_commands(where, command, None if touches is None else dumps(touches))

    def unsettled(self, command: int) -> list[LoggedCommand]:
        now = _LAST_WRITER.format(record="t.record")
        where = f"""WHERE number IN (
            SELECT max(coalesce(seen, 0), coalesce({now}, 0)) FROM touches t
            WHERE command = ? AND seen IS NOT {now})"""
        return self._logged_commands(where, command)

    def typed_rolls(self, character: str, turn: int | None) -> Iterator[tuple[int, str]]:
        query = f"""SELECT turn, job FROM events e JOIN commands c ON c.number = e.command
            WHERE who = ?1 AND turn IS NOT NULL AND source = 'typed' AND turn = coalesce(?2, turn)
            AND {_IN_FORCE} ORDER BY turn DESC"""
        return self.connection.execute(query, (character, turn))

    def ended_jobs(self, downtime: int, latest: int) -> list[tuple[str, int, bool]]:
        query = f"""SELECT job, max(entry), kind = 'finish'
            FROM events NOT INDEXED CROSS JOIN commands ON number = command
            WHERE seq > (SELECT max(seq) FROM events) - ?2 AND downtime = ?1 AND kind IN ('finish', 'abandon')
            AND job IS NOT NULL AND {_IN_FORCE} GROUP BY job ORDER BY 2"""
        rows = self.connection.execute(query, (downtime, latest))
        return [(job, entry, bool(is_finished)) for job, entry, is_finished in rows]

    def downtime_work(self) -> Iterator[WorkEvent]:
        # The search for the opening runs back from the log's end, so earlier downtimes are never read.
        in_force = f"CROSS JOIN commands ON number = command WHERE {_IN_FORCE}"
        query = f"""SELECT kind, job, day, who,
            ifnull(json_extract(facts, '$.hours'), 0), json_extract(facts, '$.correction')
            FROM events {in_force}
            AND seq > (SELECT seq FROM events {in_force} AND kind = 'downtime' ORDER BY seq DESC LIMIT 1)
            AND kind IN ('stint', 'correction', 'finish') AND job IS NOT NULL ORDER BY seq"""
        for kind, job, day, who, hours, corrected in self.connection.execute(query):
            hours = hours if isinstance(hours, int) else _HOURS.validate_python(hours)
            correction = _CORRECTION.validate_json(corrected) if corrected else None
            yield WorkEvent(kind, job, day, str(who).split(), hours, correction)

    def job_events(self, job: str, records: Sequence[str] = ()) -> Iterator[tuple[int, Event]]:
        query = f"""SELECT seq, {EVENT_COLUMNS}, edits FROM events CROSS JOIN commands ON number = command
            WHERE seq IN (
                SELECT seq FROM events WHERE job = ?1
                UNION SELECT e.seq FROM json_each(?2) wanted
                CROSS JOIN touches t ON t.record = wanted.value AND t.wrote = 1
                CROSS JOIN entries n ON n.command = t.command
                CROSS JOIN events e ON e.entry = n.seq AND e.edits IS NOT NULL
            ) AND {_IN_FORCE} AND kind NOT IN {REVERSALS} ORDER BY seq"""
        for row in self.connection.execute(query, (job, dumps(list(records)))):
            yield row[0], event_of(row[1:])

    def entries(self, command: int) -> list[tuple[Entry, list[Event]]]:
        return [(entry, list(events)) for entry, events in self.all_entries("WHERE command = ?", command)]

    def entries_between(self, after: int, last: int) -> list[Entry]:
        return [entry for entry, _ in self.all_entries("WHERE seq > ? AND seq <= ?", after, last)]

    def receipted(self, receipt: str) -> tuple[Entry, Iterator[Event]] | None:
        """Return the entry stored with this receipt, to which a worker may have added its attempt."""
        return next(self.all_entries("WHERE receipt BETWEEN ? AND ?", receipt, f"{receipt}~"), None)

    def stored_by(self, attempt: str) -> tuple[Entry, Iterator[Event]] | None:
        """Return the entry that a worker stored in this attempt."""
        return next(self.all_entries("WHERE receipt LIKE ?", f"%{attempt}"), None)

    def all_entries(self, where: str = "", *values: object) -> Iterator[tuple[Entry, Iterator[Event]]]:
        """Yield each entry and its events, oldest first. The events are read only as they are needed."""
        events = f"SELECT {EVENT_COLUMNS}, edits FROM events WHERE entry = ? ORDER BY seq"
        for seq, data in self.connection.execute(
            f"SELECT seq, data FROM entries {where} ORDER BY seq", values
        ):
            yield Entry.model_validate_json(data), map(event_of, self.connection.execute(events, (seq,)))

    def latest_commands(
        self, who: str | None, job: str | None, day: int | None, before: int | None, limit: int
    ) -> list[LoggedCommand]:
        """Return the latest commands, newest first, that have an event which matches these filters."""
        where = """WHERE number < ?4 AND (?2 IS NULL OR number IN (SELECT command FROM events WHERE job = ?2))
            AND EXISTS (
                SELECT 1 FROM entries n CROSS JOIN events e INDEXED BY events_by_entry ON e.entry = n.seq
                WHERE n.command = number AND kind != 'read' AND (?1 IS NULL OR instr(who || ' ', ?1 || ' '))
                AND (?2 IS NULL OR job = ?2) AND (?3 IS NULL OR day = ?3)
            ) ORDER BY number DESC LIMIT ?5"""
        return self._logged_commands(where, who, job, day, before or self.last_command() + 1, limit)

    def command_events(self, command: LoggedCommand, most_rolls: int) -> list[Logged]:
        """Return a command's events, oldest first, but only each job's latest rolls.

        Edits can be large, so they come only with an event that shows a record's number, as in "Axe #3".
        """
        query = f"""SELECT seq, {EVENT_COLUMNS}, CASE WHEN instr(text, '#') THEN edits END
        FROM events WHERE seq IN (
            SELECT seq FROM (
                SELECT e.seq, kind, facts,
                row_number() OVER (PARTITION BY job, kind ORDER BY e.seq DESC) AS nth
                FROM entries n CROSS JOIN events e ON e.entry = n.seq WHERE n.command = ?
            ) WHERE kind NOT IN ('roll', 'mishap') OR facts IS NOT NULL OR nth <= ?
        ) ORDER BY seq"""
        void = "corrected" if command.corrected_by else None
        if command.undone_by:
            void = "undone"
        rows = self.connection.execute(query, (command.number, most_rolls))
        return [Logged(row[0], command.number, void, event_of(row[1:])) for row in rows]

    def log(
        self,
        who: str | None = None,
        job: str | None = None,
        day: int | None = None,
        downtime: int | None = None,
        before: int | None = None,
        limit: int | None = None,
        counting: bool = False,
        having: str = "",
        after: int | None = None,
    ) -> Iterator[Logged]:
        """Yield the latest `limit` events, newest first, or else all of them, oldest first.

        With `after`, yield the first `limit` events after that one, oldest first.
        `counting` leaves out those that were undone or corrected. `having` names a column that must be filled
        in: `turn`, `facts` or `edits`. Edits are read only if it is `edits`.
        Events that only mark news as read are left out.
        """
        filters = {"job = ?": job, "day = ?": day, "downtime = ?": downtime, "seq < ?": before}
        filters["seq > ?"] = after
        filters["instr(who || ' ', ?)"] = who and f"{who} "
        used = {clause: value for clause, value in filters.items() if value is not None}
        clauses = [*used, f"{having or 1} IS NOT NULL", "kind != 'read'"]
        if counting:
            clauses.append(f"{_IN_FORCE} AND kind NOT IN {REVERSALS}")
        query = f"""SELECT seq, command,
            CASE WHEN undone_by THEN 'undone' WHEN corrected_by THEN 'corrected' END,
            {EVENT_COLUMNS}, {"edits" if having == "edits" else "NULL"}
            FROM events CROSS JOIN commands ON number = command
            WHERE {" AND ".join(clauses)} ORDER BY seq {"DESC" if limit and after is None else ""} LIMIT ?"""
        for row in self.connection.execute(query, (*used.values(), limit or -1)):
            yield Logged(row[0], row[1], row[2], event_of(row[3:]))

    def integrity_fault(self, quick: bool = False) -> str | None:
        verdict = self._one(f"PRAGMA {'quick_check' if quick else 'integrity_check'}(1)")
        return None if verdict == "ok" else " ".join(verdict.replace("*** in database main ***", "").split())

    def append(self, entry: Entry, events: Iterable[Event], receipt: str | None = None) -> None:
        """Add an entry to the log, and fold it into the other tables."""
        taken = dict(entry.numbers)
        after_entry, after_event = taken.pop("entry", None), taken.pop("event", None)
        seq = self.connection.execute(
            "INSERT INTO entries VALUES (? + 1, ?, ?, ?)",
            (after_entry, entry.command, receipt, entry.model_dump_json(exclude_defaults=True)),
        ).lastrowid
        # An empty row keeps a number from being given again, as it does for a record that was undone.
        self.connection.executemany(
            "INSERT OR IGNORE INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (record_row(f"{kind}:{number}", None) for kind, number in taken.items()),
        )
        fold, written = Fold(self.document), set[str]()

        def rows() -> Iterator[tuple[object, ...]]:
            for event in events:
                if event.edits or event.moves:
                    fold.apply(event.edits, event.moves)
                    written.update(event.written)
                yield event_row(event)

        event_seq = "NULL" if after_event is None else after_event + 1  # A restore has only one event.
        insert = f"INSERT INTO events VALUES ({event_seq}, {seq}, {entry.command}, {EVENT_VALUES})"
        self.connection.executemany(insert, rows())
        self.connection.executemany(
            """INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET gone = excluded.gone,
            owner = excluded.owner, words = excluded.words, trade = excluded.trade, data = excluded.data""",
            (record_row(record_id, document) for record_id, document in fold.changed.items()),
        )
        self._note_command(entry, seq, entry.touches(written))

    def _note_command(self, entry: Entry, seq: int | None, touches: dict[str, bool]) -> None:
        execute, reversible = self.connection.execute, entry.verb not in IRREVERSIBLE
        if reversible:
            self.connection.executemany(
                f"""INSERT INTO touches VALUES (?1, ?2, ?3, {_LAST_WRITER.format(record="?2")})
                ON CONFLICT DO UPDATE SET wrote = max(wrote, excluded.wrote)""",
                ((entry.command, record, wrote) for record, wrote in touches.items()),
            )
        execute(
            "INSERT INTO commands VALUES (?, ?, ?, NULL, NULL, ?) "
            "ON CONFLICT DO UPDATE SET active = excluded.active",
            (entry.command, entry.verb, entry.summary, seq if reversible else None),
        )
        corrector: int | None = entry.command
        replaced = entry.replaces
        if entry.target:
            undone_by = entry.command if entry.verb == "undo" else None
            update = "UPDATE commands SET undone_by = ?, active = ? WHERE number = ?"
            execute(update, (undone_by, seq, entry.target))
            first = self._one("SELECT data FROM entries WHERE command = ? ORDER BY seq", entry.target)
            corrector, replaced = None if undone_by else entry.target, loads(first).get("replaces", ())
        for number in replaced:
            execute("UPDATE commands SET corrected_by = ? WHERE number = ?", (corrector, number))
