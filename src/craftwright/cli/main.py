"""The `craftwright` process."""

import gc
import io
import logging
import os
import signal
import sys

from craftwright.cli.streams import Outlet

OUTPUT_LOST, INTERRUPTED, PIPE_CLOSED = 74, 130, 141


def main() -> None:
    # Loading modules and price lists makes many objects and few cycles, so the collector can wait longer.
    gc.set_threshold(100_000, 50, 100)
    # Looking for Pydantic plugins, of which we use none, would read every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding=None if sys.stdin.isatty() else "utf-8", errors="replace")
    sys.stdout = output = Outlet(sys.stdout)
    sys.stderr = Outlet(sys.stderr)
    logging.getLogger("craftwright").addHandler(logging.StreamHandler())
    interrupted = finished = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        sys.unraisablehook = lambda _: None  # Python would print one that lands in a finalizer.
        if not finished:
            raise KeyboardInterrupt

    try:
        signal.signal(signal.SIGINT, interrupt)
        from craftwright.cli.tree import build

        app = build(sys.argv[1:])
        gc.freeze()  # The modules are never freed, so the collector need not look through them.
        try:
            app(prog_name="craftwright")
        finally:
            output.flush()
    except BaseException as ending:
        finished = True
        if isinstance(ending, SystemExit):
            sys.exit(ending.code or _status_of(output))
        # Ctrl-C inside a compiled library comes out as that library's own error.
        if interrupted:
            sys.exit(INTERRUPTED)
        raise
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # There is nothing left to stop.
        gc.freeze()  # Nor is there any use in a last collection on the way out.


def _status_of(output: Outlet) -> int:
    """Return the exit status of a command that was carried out."""
    if output.failure is None:
        return 0
    if isinstance(output.failure, BrokenPipeError):  # Its reader, such as `head`, has had enough.
        return PIPE_CLOSED
    cause = f"The command was carried out, but its output could not be written: {output.failure.strerror}."
    print(f"{cause}\nAny change that it made is stored. Check where the output goes.", file=sys.stderr)
    return OUTPUT_LOST
