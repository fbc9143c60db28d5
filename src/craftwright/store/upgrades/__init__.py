"""Upgrading campaigns and exports of older formats, one version at a time."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from craftwright.campaign.state.events import Entry, Inconsistent
from craftwright.campaign.state.records import Rulebook, kind_of
from craftwright.core.model import Document
from craftwright.store.replay import FORMAT_VERSION, StoredLog, install_schema, reading_a_log, replay
from craftwright.store.rows import EVENT, EVENT_COLUMNS, event_document, loads
from craftwright.store.tables import Tables
from craftwright.store.upgrades.from_1 import From1
from craftwright.store.upgrades.from_2 import From2
from craftwright.store.upgrades.rulebooks import TrueRulebookIds


class Step(Protocol):
    """An upgrade by one format version. It rewrites the whole log, so old commands can still be undone."""

    def log(self, old: StoredLog) -> StoredLog:
        """Return the same log in the next format, with as many entries and events as before."""

    def record(self, record_id: str, old: Document) -> Document:
        """Return a record in the next format, as it stands after the part of the log read so far."""


_STEPS: dict[int, Callable[[], Step]] = {1: From1, 2: From2}
_TABLES = ("entries", "events", "commands", "touches", "records")


def upgrade_log(
    version: int,
    log: StoredLog,
    records: Iterable[tuple[str, Document]],
    tables: Tables,
    receipts: Iterable[str | None] = (),
) -> None:
    """Fill empty tables from a log of this format version or any older one.

    Raises:
        Inconsistent: If the log does not come to the records that were stored with it.
    """
    steps: list[Step] = [*(_STEPS[each]() for each in range(version, FORMAT_VERSION)), TrueRulebookIds()]
    for step in steps:
        log = step.log(log)
    entries = ((Entry.model_validate(entry), map(EVENT.validate_python, events)) for entry, events in log)
    replay(entries, tables, receipts)
    # Format 1 had no rulebook records, so an upgrade may add some.
    expected = {record_id for record_id, _ in tables.all_texts() if kind_of(record_id) != Rulebook.kind}
    with reading_a_log():
        for record_id, record in records:
            expected.discard(record_id)
            upgraded = record
            for step in steps:
                upgraded = step.record(record_id, upgraded)
            if upgraded != tables.document(upgraded["id"]):
                raise Inconsistent(f"{record_id} is not what its log comes to")
    if expected:
        raise Inconsistent("its records are not what its log comes to")


def upgrade_file(connection: sqlite3.Connection, version: int) -> None:
    """Rewrite an older database, within the transaction that is open on it."""
    execute = connection.execute
    if fault := Tables(connection).integrity_fault():
        raise Inconsistent(fault)
    for kind, name in execute(
        "SELECT type, name FROM sqlite_master WHERE type != 'table' AND sql NOT NULL"
    ).fetchall():
        execute(f'DROP {kind} "{name}"')
    for table in _TABLES:
        execute(f"ALTER TABLE {table} RENAME TO old_{table}")
    install_schema(connection)
    execute("CREATE INDEX old_events_by_entry ON old_events (entry)")

    def events(entry: int) -> Iterator[Document]:
        query = "SELECT {}, edits FROM old_events WHERE entry = ? ORDER BY seq"
        if version == 1:
            rows = execute(query.format("data"), (entry,))
            return (loads(data) | {"edits": loads(edits)} for data, edits in rows)
        return map(event_document, execute(query.format(EVENT_COLUMNS), (entry,)))

    entries = execute("SELECT seq, data FROM old_entries ORDER BY seq")
    records = execute("SELECT id, data FROM old_records WHERE data IS NOT NULL")
    log = ((loads(data), events(seq)) for seq, data in entries)
    receipts = []
    if version > 1:  # They are kept so that a request that is repeated after the upgrade still acts once.
        receipts = [receipt for (receipt,) in execute("SELECT receipt FROM old_entries ORDER BY seq")]
    upgrade_log(version, log, ((i, loads(data)) for i, data in records), Tables(connection), receipts)
    for table in _TABLES:
        execute(f"DROP TABLE old_{table}")
