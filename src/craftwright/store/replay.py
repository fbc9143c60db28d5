"""Replaying a log, which is how a campaign is verified, restored and upgraded."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from fractions import Fraction
from itertools import zip_longest
from pathlib import Path

from pydantic import ValidationError

from craftwright.campaign.state.events import Entry, Event, Inconsistent
from craftwright.campaign.state.records import Character, Holder, Rulebook, Stash
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.store.tables import Tables

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"Crft")
_ORDERS = {
    "sqlite_master": "name",
    "records": "id",
    "commands": "number",
    "touches": "command, record",
    "events": "seq",
}
StoredLog = Iterable[tuple[Document, Iterable[Document]]]
"""Each entry with its events, as an export holds them. Both are read once, in order."""


def install_schema(connection: sqlite3.Connection) -> None:
    """Make the tables, within the transaction that is open or a new one."""
    schema = (Path(__file__).parent / "schema.sql").read_text(encoding="utf-8")
    header = f"PRAGMA application_id = {APPLICATION_ID};\nPRAGMA user_version = {FORMAT_VERSION};\n"
    for statement in (("" if connection.in_transaction else "BEGIN;\n") + header + schema).split(";\n"):
        connection.execute(statement)


@contextmanager
def reading_a_log() -> Iterator[None]:
    """Turn any of the errors that a damaged log can cause into `Inconsistent`."""
    try:
        yield
    except (ValidationError, Refusal, LookupError, TypeError, ValueError, AttributeError, ArithmeticError):
        raise Inconsistent("its log cannot be read") from None


def replay(
    entries: Iterable[tuple[Entry, Iterable[Event]]], tables: Tables, receipts: Iterable[str | None] = ()
) -> None:
    """Append a log to empty tables, each entry with its receipt if given, and check that it can be read."""
    receipts = iter(receipts)
    with reading_a_log():
        for entry, events in entries:
            try:
                tables.append(entry, events, next(receipts, None))
            except Inconsistent as error:
                raise Inconsistent(f"in command {entry.command}, {error}") from None
        view = tables.view()
        for row in tables.all_texts():
            if isinstance(record := view.parse(*row), Rulebook):
                view.rulebook(record.id)


def verify(tables: Tables) -> None:
    """Replay the log into empty tables, and compare each with the stored one."""
    if fault := tables.integrity_fault():
        raise Inconsistent("part of it is garbled") from sqlite3.DatabaseError(fault)
    with closing(sqlite3.connect("", isolation_level=None)) as scratch:
        install_schema(scratch)
        replay(tables.all_entries(), Tables(scratch))
        for table, order in _ORDERS.items():
            query = f"SELECT {'name, sql' if order == 'name' else '*'} FROM {table} ORDER BY {order}"
            for stored, replayed in zip_longest(tables.connection.execute(query), scratch.execute(query)):
                if stored != replayed:
                    row = (stored or replayed)[0]
                    raise Inconsistent(f"{row} in its {table} is not what the log comes to")
    _check_balances(tables)


def _check_balances(tables: Tables) -> None:
    """Check that every purse is the sum of its moves, and that every gift arrives whole."""
    sums: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for logged in tables.log(counting=True, having="facts"):
        for move in logged.event.moves:
            sums[move.holder, move.what] += move.amount
        if sum(move.amount for move in logged.event.moves if move.why == "gifts"):
            raise Inconsistent(f"a gift in command {logged.command} does not arrive whole")
    view = tables.view()
    holders: list[Holder] = [*view.all(Stash), *view.all(Character), *view.all(Character, gone=True)]
    purses = {(holder.id, what): amount for holder in holders for what, amount in holder.purse.items()}
    for holder, what in sums.keys() | purses.keys():
        if sums[holder, what] != purses.get((holder, what), 0):
            raise Inconsistent(f"the {what} of {holder} does not add up")
