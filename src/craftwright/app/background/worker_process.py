"""One worker process. Work and answers are pickled, and pass only between it and the server."""

import multiprocessing
import os
import pickle
import shutil
import signal
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from craftwright.core.errors import Refusal

# A fork server loads these once, so a new worker is ready at once and shares their memory.
_PRELOADED = ["craftwright.app.background.worker_preload"]
_NICENESS = 19
_LONGEST_SOCKET_FOLDER = 70  # Bytes. A socket's whole path is limited to about 100.


class WorkerAnswer(NamedTuple):
    """What a piece of work returned, or else what it raised."""

    value: Any = None
    error: BaseException | None = None


def _end_with_the_server(scratch: str) -> None:
    server = multiprocessing.parent_process()
    assert server
    server.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(0)


def _outcome_of(message: bytes) -> bytes:
    try:
        work: Callable[[], object] = pickle.loads(message)
        return pickle.dumps(WorkerAnswer(work()))
    except Refusal as refusal:
        return pickle.dumps(WorkerAnswer(error=refusal))
    except MemoryError:
        return pickle.dumps(WorkerAnswer(error=MemoryError()))
    except Exception:
        return pickle.dumps(WorkerAnswer(error=RuntimeError(f"A worker failed.\n{traceback.format_exc()}")))


def _serve(connection: Connection, most_bytes: int, scratch: str, low_priority: bool) -> None:
    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to handle.
    threading.Thread(target=_end_with_the_server, args=[scratch], daemon=True).start()
    if sys.platform != "win32" and low_priority:
        os.nice(_NICENESS)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (most_bytes, most_bytes))
    try:
        connection.send_bytes(b"ready")
        while True:
            connection.send_bytes(_outcome_of(connection.recv_bytes()))
    except (EOFError, OSError):  # The server has gone.
        shutil.rmtree(scratch, ignore_errors=True)


def _start_method() -> str:
    """Return how to start a worker. A fork server is quicker, but needs a socket in the temporary folder."""
    if sys.platform == "win32" or len(os.fsencode(tempfile.gettempdir())) > _LONGEST_SOCKET_FOLDER:
        return "spawn"
    return "forkserver"


@contextmanager
def _ctrl_c_blocked() -> Iterator[None]:
    """Block Ctrl-C for a process that is started in the block. It would print a traceback while loading."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # Starting this would let the signal through again.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


class WorkerProcess:
    """A process that does one piece of work at a time, and ends when the server does."""

    def __init__(self, most_bytes: int, low_priority: bool = True) -> None:
        """Start the process, and wait until it is ready."""
        context: Any = multiprocessing.get_context(_start_method())
        context.set_forkserver_preload(_PRELOADED)
        self._connection, theirs = context.Pipe()
        # A worker that is killed cannot remove its own temporary files, which may be copies of a campaign.
        self._scratch = tempfile.TemporaryDirectory(prefix=".craftwright-", ignore_cleanup_errors=True)
        arguments = theirs, most_bytes, self._scratch.name, low_priority
        self._process = context.Process(target=_serve, args=arguments, daemon=True)
        with _ctrl_c_blocked():
            self._process.start()
        theirs.close()
        self._connection.recv_bytes()

    @property
    def is_alive(self) -> bool:
        return bool(self._process.is_alive())

    def fileno(self) -> int:
        """Return the file number on which outcomes arrive, for an event loop to watch."""
        return int(self._connection.fileno())

    def begin(self, message: bytes) -> None:
        self._connection.send_bytes(message)

    def outcome(self, seconds: float | None) -> WorkerAnswer | None:
        """Wait this long for the outcome of the work. Raises EOFError or OSError if the process has died."""
        if not self._connection.poll(seconds):
            return None
        outcome: WorkerAnswer = pickle.loads(self._connection.recv_bytes())
        return outcome

    def kill(self) -> None:
        self._process.kill()
        self._process.join()
        self._connection.close()
        self._scratch.cleanup()
