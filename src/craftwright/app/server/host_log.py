"""The log that a running server or bot writes for its host: dated lines, with no token in them."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from craftwright.core.names import printable

_LONG_WORD = re.compile(r"[A-Za-z0-9_-]{24,}")
_ORDINARY_NAME = re.compile(r"[a-z0-9_-]+|[A-Z_]+|_?(?:[A-Z][a-z]{2,})+")


def _hide_tokens(text: str) -> str:
    """Hide each long run of random letters, which is how our tokens and Discord's look."""
    return _LONG_WORD.sub(lambda word: word[0] if _ORDINARY_NAME.fullmatch(word[0]) else "[hidden]", text)


class _Formatter(logging.Formatter):
    """Our own messages hold no token, but a library's message or a traceback might."""

    def format(self, record: logging.LogRecord) -> str:
        lines = _hide_tokens(super().format(record)).splitlines()
        # Only the start of an entry is at the margin, so nothing that a user typed can pass for one.
        return "\n    ".join(map(printable, lines))


@contextmanager
def logging_for_host(*, with_activity: bool = False) -> Iterator[None]:
    """Write warnings and errors, ours and every library's, to standard error during this block.

    Args:
        with_activity: Whether to write ordinary events too, such as a start, a stop or a change.
    """
    root, ours, handler = logging.getLogger(), logging.getLogger("craftwright"), logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)-7s %(message)s", "%Y-%m-%d %H:%M:%S"))
    # discord.py warns at every start that it cannot play sound.
    logging.getLogger("discord").setLevel(logging.ERROR)
    handlers, level = ours.handlers, ours.level
    ours.handlers = []
    ours.setLevel(logging.INFO if with_activity else logging.WARNING)
    root.addHandler(handler)
    try:
        yield
    finally:
        root.removeHandler(handler)
        ours.handlers = handlers
        ours.setLevel(level)
