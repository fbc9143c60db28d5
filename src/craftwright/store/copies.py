"""Copies of a campaign: backups, restoring one, and which export a new one may replace."""

import hashlib
import json
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import date
from functools import partial
from pathlib import Path

from craftwright.campaign.state.events import Inconsistent
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.files import File, PathLike, creating, disk_errors, free_path, scratch_file
from craftwright.store.connection import connect, error_code, patiently, pragma
from craftwright.store.database import CUT_OFF, Damaged, check_sound, copy_pages, explained
from craftwright.store.journal import has_crashed, recover_copy, set_aside
from craftwright.store.numbering import LogEnd, has_entry, log_end
from craftwright.store.replay import FORMAT_VERSION
from craftwright.store.tables import Tables

_SMALLEST_PAGE = 512


def backup_path(path: Path) -> Path:
    """Return a free name beside the campaign, with today's date in it."""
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
            return bool(pragma(connection, "page_count"))
    except Refusal:
        return False
    except sqlite3.Error as error:
        return error_code(error) == sqlite3.SQLITE_CORRUPT


def is_older(path: PathLike | None) -> bool:
    """Return whether opening this campaign would upgrade it."""
    with suppress(sqlite3.Error, Refusal), closing(connect(Path(path or ""), "mode=ro")) as connection:
        return 0 < pragma(connection, "user_version") < FORMAT_VERSION
    return False


@contextmanager
def checked_copy(source: File | PathLike, upgrade: bool = False) -> Iterator[Path]:
    """Yield a scratch copy of a campaign, once its pages and a replay of its log are found sound.

    The source is never changed. A copy of an older format stays in that format, unless `upgrade` is set.
    """
    name = source.name if isinstance(source, File) else source
    with ExitStack() as scratch:
        with disk_errors(name), explained(name):
            copy = tried = scratch.enter_context(scratch_file())
            if isinstance(source, File):
                if len(source.data) % _SMALLEST_PAGE:  # SQLite would fill out the last page with zeros.
                    raise Damaged(name, CUT_OFF)
                copy.write_bytes(source.data)
            else:
                patiently(name, partial(_copy, Path(source), copy))
            if is_older(copy) and not upgrade:
                tried = shutil.copyfile(copy, copy.with_name("upgraded"))
            check_sound(tried, name)
        yield copy


def check_file(path: PathLike) -> None:
    """Raise a refusal unless the file is a sound campaign."""
    with checked_copy(path):
        pass


def place_copy(copy: Path, path: PathLike, like: PathLike | None, overwrite: bool = False) -> None:
    """Copy a scratch file to `path`, with the permissions of the file `like`."""
    with creating(path, overwrite, like) as draft:
        shutil.copyfile(copy, draft)
        if not os.path.lexists(path):
            set_aside(Path(path))


def back_up(source: Path, path: PathLike) -> None:
    """Copy a campaign to a new file, if it is sound."""
    with checked_copy(source) as copy:
        place_copy(copy, path, like=source)


def _copy(source: Path, copy: Path) -> None:
    if has_crashed(source):
        recover_copy(source, copy, partial(check_sound, name=source))
    else:
        copy_pages(source, copy)


def end_of_log(backup: Path) -> LogEnd | None:
    """Return how a backup's log ends, or None if there is no such file or its pages are damaged."""
    with suppress(sqlite3.Error, Refusal, Inconsistent), closing(connect(backup, "mode=ro")) as connection:
        if not (tables := Tables(connection)).integrity_fault():
            return log_end(tables)
    return None


def continues(copy: Path, end: LogEnd) -> bool:
    """Return whether a checked copy holds the whole of the log that ended at `end`."""
    with closing(connect(copy, "mode=ro")) as connection:
        return has_entry(Tables(connection), end)


def log_mark(tables: Tables, entries: int = -1) -> dict[str, object]:
    """Return a fingerprint of the log, or of its first `entries`, for an export's first line."""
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
    """Return whether `path` is an export of this campaign. Refuse one that has commands the log lacks."""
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
