"""Connections to SQLite, and waiting for its locks."""

import logging
import sqlite3
import threading
import time
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import TypeVar

from craftwright.core.effort import before_waiting
from craftwright.core.errors import Refusal
from craftwright.core.files import PathLike

T = TypeVar("T")

_PATIENCE = 600

notices = logging.getLogger("craftwright")
notices.addHandler(logging.NullHandler())
stopping = threading.Event()
"""Ends every wait. A server sets it, since Ctrl-C reaches only the main thread."""


def file_uri(path: PurePath) -> str:
    """Return an absolute path as SQLite takes it. The server of a Windows share must be part of the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else f"file://{uri.removeprefix('file:')}"


def connect(path: Path, options: str = "mode=rw") -> sqlite3.Connection:
    """Open a connection without reading the file. With `mode=rw`, a missing file is not created."""
    # SQLite's own wait ignores Ctrl-C, so it is kept short, and `patiently` repeats it.
    uri = f"{file_uri(path.absolute())}?{options}"
    try:
        return sqlite3.connect(uri, uri=True, timeout=0.1, isolation_level=None, check_same_thread=False)
    except sqlite3.Error as error:  # Nothing has been read yet, so this says nothing about what is in it.
        raise Refusal(f"{path} cannot be opened: {error}.", "Check the path and its permissions.") from error


def pragma(connection: sqlite3.Connection, name: str) -> int:
    """Return a number from the database's header, such as `user_version`."""
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def error_code(error: sqlite3.Error) -> int:
    """Return SQLite's primary result code. An error without one comes from text that could not be decoded."""
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF


def patiently(name: PathLike, attempt: Callable[[], T]) -> T:
    """Repeat an attempt while the file is locked, and say so after a second."""
    began, told = time.monotonic(), False
    while (waited := time.monotonic() - began) < _PATIENCE:
        if waited > 1 and not told:
            notices.warning("Waiting for another program to finish with %s…", name)
            told = True
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if error_code(error) != sqlite3.SQLITE_BUSY:
                raise
        before_waiting.get()()
        if stopping.is_set():
            break
    raise Refusal(f"{name} is still in use.", "Close the program that has it locked, and try again.")
