"""Export, restore and verify: all three rest on replaying the log."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from fractions import Fraction
from itertools import zip_longest

from pydantic import ValidationError

from craftwright.campaign.events import Entry, Inconsistent
from craftwright.campaign.records import Holder, Listing, Settings
from craftwright.campaign.view import View
from craftwright.core.errors import Malformed
from craftwright.core.files import MEGABYTE, File, PathLike, creating
from craftwright.store.copies import is_database, log_mark, replaces_export, restore_backup
from craftwright.store.database import FORMAT_VERSION, Damaged, check_version, install_schema, new_database
from craftwright.store.tables import Tables

FORMAT = "craftwright-campaign"
MAX_BYTES = 500 * MEGABYTE


def _heading(book: Tables) -> str:
    heading = {"format": FORMAT, "version": FORMAT_VERSION, "uid": View(book).settings.uid}
    return json.dumps(heading | log_mark(book)).removesuffix("}") + ",\n"


def export_lines(book: Tables) -> Iterator[str]:
    """The export, a line at a time: the log, then the records that it comes to."""
    yield _heading(book)
    yield '"log": ['
    for n, entry in enumerate(book.all_entries()):
        yield f"{',' * bool(n)}\n{entry.model_dump_json(exclude_defaults=True)}"
    yield '\n],\n"records": {'
    for n, (record_id, document) in enumerate(book.all_documents()):
        yield f"{',' * bool(n)}\n{json.dumps(record_id)}: {json.dumps(document, ensure_ascii=False)}"
    yield "\n}}\n"


def export(book: Tables, path: PathLike) -> None:
    """Write the export. It may replace an earlier export of this campaign, and nothing else."""
    earlier = replaces_export(book, View(book).settings.uid, path)
    with creating(path, overwrite=earlier) as draft, draft.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(export_lines(book))


def restore(source: File | PathLike, path: PathLike) -> None:
    """Make a new campaign file from an export, or from another campaign file."""
    if is_database(source):
        restore_backup(source, path)
        return
    file = File.read(source, MAX_BYTES)
    try:
        document = json.loads(file.data)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise Malformed(f"{file.name} is not a whole Craftwright export or campaign.", "Give a whole one.")
    check_version(file.name, document.get("version"))
    with new_database(path) as book:
        try:
            _replay((Entry.model_validate(entry) for entry in document["log"]), book)
            if dict(book.all_documents()) != document["records"] or book.record(Settings.kind) is None:
                raise Inconsistent("its records are not what its log comes to")
        except Inconsistent as error:
            raise Damaged(file.name, error) from None
        except (ValidationError, KeyError, TypeError, OverflowError):
            raise Damaged(file.name, "its log cannot be read") from None


def _replay(entries: Iterable[Entry], book: Tables) -> None:
    for entry in entries:
        try:
            book.append(entry)
        except Inconsistent as error:
            raise Inconsistent(f"in command {entry.command}, {error}") from None
    for gone in (False, True):
        book.records(Listing.kind, gone=gone)  # Reading them is what checks them.


def verify(book: Tables) -> tuple[int, int]:
    """Replay the log into an empty book, and compare every table. Returns the commands and events checked."""
    if fault := book.integrity_fault():
        raise Inconsistent(fault)
    with closing(sqlite3.connect("", isolation_level=None)) as scratch:
        install_schema(scratch)
        _replay(book.all_entries(), Tables(scratch))
        for table, order in (
            ("records", "id"),
            ("commands", "number"),
            ("touches", "command, record"),
            ("events", "seq"),
        ):
            query = f"SELECT * FROM {table} ORDER BY {order}"
            for stored, replayed in zip_longest(book.connection.execute(query), scratch.execute(query)):
                if stored != replayed:
                    raise Inconsistent(
                        f"{(stored or replayed)[0]} in its {table} is not what the log comes to"
                    )
    _check_balances(book)
    return book.last_command(), book.connection.execute("SELECT count(*) FROM events").fetchone()[0]


def _check_balances(book: Tables) -> None:
    """Every purse is the sum of the moves still in force, and every gift arrives whole."""
    sums: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for logged in book.log(counting=True):
        for move in logged.event.moves:
            sums[move.holder, move.what] += move.amount
        if sum(move.amount for move in logged.event.moves if move.why == "gifts"):
            raise Inconsistent(f"a gift in command {logged.command} does not arrive whole")
    holders = [
        r for kind in ("character", "stash") for gone in (False, True) for r in book.records(kind, gone=gone)
    ]
    purses = {
        (h.id, what): amount for h in holders if isinstance(h, Holder) for what, amount in h.purse.items()
    }
    for holder, what in sums.keys() | purses.keys():
        if sums[holder, what] != purses.get((holder, what), Fraction(0)):
            raise Inconsistent(f"the {what} of {holder} does not add up")
