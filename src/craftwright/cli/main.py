"""The `craftwright` process."""

import gc
import io
import os
import signal
import sys
from types import FrameType


def main() -> None:
    # Loading modules and price lists makes many objects and few cycles, so the collector can wait longer.
    gc.set_threshold(100_000, 50, 100)
    # Looking for Pydantic plugins, of which we use none, would read every installed package's metadata.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    for stream in (sys.stdout, sys.stderr, sys.stdin):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    interrupts = []

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupts.append(number)
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        from craftwright.cli.tree import build

        build(*sys.argv[1:2])(prog_name="craftwright")
    except (Exception, KeyboardInterrupt):
        # Ctrl-C inside a compiled library comes out as that library's own error.
        if not interrupts:
            raise
        sys.exit(130)
    finally:
        gc.freeze()  # Nor is there any use in a last collection on the way out.
