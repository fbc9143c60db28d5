"""Copies of a campaign: backups, restoring one, and which export a new one may replace."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from datetime import date
from functools import partial
from pathlib import Path

from craftwright.core.errors import Illegal
from craftwright.core.files import File, PathLike, creating, disk_errors, free_path, scratch_file
from craftwright.store.connection import connect, error_code, patiently
from craftwright.store.database import CUT_OFF, Damaged, Database, check_sound, explained
from craftwright.store.journal import has_crashed, recover_copy
from craftwright.store.replay import FORMAT_VERSION
from craftwright.store.tables import Tables

_SMALLEST_PAGE = 512


def backup_path(path: Path) -> Path:
    """A free name beside the campaign, with today's date in it."""
    return free_path(path.parent, f"{path.stem}-{date.today()}", path.suffix)


def is_database(source: File | PathLike) -> bool:
    if isinstance(source, File):
        return source.data.startswith(b"SQLite format 3")
    with disk_errors(source):
        if not Path(source).is_file():
            return False
    # SQLite must be the one to look: closing a plain file would drop this process's locks on it.
    try:
        with closing(connect(Path(source), "mode=ro&immutable=1")) as connection:
            return bool(connection.execute("PRAGMA page_count").fetchone()[0])
    except sqlite3.Error as error:
        return error_code(error) == sqlite3.SQLITE_CORRUPT


def is_older(path: PathLike | None) -> bool:
    """Whether opening this campaign would upgrade it."""
    with suppress(sqlite3.Error), closing(connect(Path(path or ""), "mode=ro")) as connection:
        return bool(0 < connection.execute("PRAGMA user_version").fetchone()[0] < FORMAT_VERSION)
    return False


def copy_as_it_is(source: Path, path: Path) -> None:
    with explained(source), creating(path) as draft:
        patiently(source, partial(_copy, source, draft))


def restore_backup(source: File | PathLike, path: PathLike) -> None:
    """Make a new campaign file from another, which must be sound and is never changed."""
    name = source.name if isinstance(source, File) else source
    with disk_errors(name), explained(name), scratch_file() as copy:
        if isinstance(source, File):
            if len(source.data) % _SMALLEST_PAGE:  # SQLite would fill out the last page with zeros.
                raise Damaged(name, CUT_OFF)
            copy.write_bytes(source.data)
        else:
            patiently(name, partial(_copy, Path(source), copy))
        check_sound(copy, name)
        Database(copy, name).backup(path)


def _copy(source: Path, copy: Path) -> None:
    if has_crashed(source):
        recover_copy(source, copy, partial(check_sound, name=source))
        return
    with closing(connect(source, "mode=ro")) as original, closing(connect(copy, "mode=rwc")) as out:
        original.executescript("BEGIN; PRAGMA schema_version")
        original.backup(out)


def log_mark(tables: Tables, entries: int = -1) -> dict[str, object]:
    """A fingerprint of the log, or of its first entries, for an export's first line."""
    rows = tables.connection.execute("SELECT command, data FROM entries ORDER BY seq LIMIT ?", (entries,))
    return _mark(json.loads(data) | {"command": command} for command, data in rows)


def _mark(entries: Iterable[dict[str, object]]) -> dict[str, object]:
    count, digest = 0, hashlib.sha256()
    for entry in entries:
        count += 1
        # Only what no upgrade of the format will change.
        digest.update(json.dumps([entry["command"], entry["time"], entry["summary"]]).encode())
    return {"entries": count, "digest": digest.hexdigest()[:32]}


def replaces_export(tables: Tables, uid: str, path: PathLike) -> bool:
    """Whether the path holds an export of this campaign. One with anything that the log lacks is refused."""
    with disk_errors(path):
        if not Path(path).is_file() or is_database(path):
            return False
        with Path(path).open("rb") as stream:
            try:
                heading = json.loads(stream.readline(1000).rstrip(b",\r\n") + b"}")
                if heading["uid"] != uid:
                    return False
                if "digest" not in heading:  # The first release wrote no mark, and one entry a line.
                    heading = _mark(json.loads(n.rstrip(b",\r\n")) for n in stream if n.startswith(b"{"))
                ours = log_mark(tables, int(heading["entries"]))
            except (ValueError, KeyError, TypeError, OverflowError):
                return False
    if ours["digest"] != heading["digest"]:
        cause = f"{path} holds commands that this copy of the campaign lacks, so it is not replaced."
        raise Illegal(cause, "Choose another name, or `restore` it to see what it holds.")
    return True
