"""Standard output and error that never raise, whatever their encoding and wherever they lead."""

import codecs
import io
import os
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import TextIO

_STAND_INS = str.maketrans(
    dict(zip("−–—×÷⁄†“”‘’«»·•£█▉▊▋▌▍▎▏", '---x//*""\'\'""-*L#####|||', strict=True))
    | {"≤": "<=", "≥": ">=", "±": "+/-", "²": "^2", "€": "EUR"}
)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Return the nearest ASCII to a character that the terminal lacks."""
    assert isinstance(error, UnicodeEncodeError)
    text, at = error.object, error.start
    plain = unicodedata.normalize("NFKD", text[at].translate(_STAND_INS))
    if "⁄" in plain and text[at - 1 : at].isdecimal():
        plain = f" {plain}"  # 2½ is not 21/2.
    return plain.translate(_STAND_INS).encode("ascii", "ignore").decode() or "?", at + 1


codecs.register_error("stand-in", _stand_in)


class Outlet(io.TextIOWrapper):
    """An output stream that notes its first failure and drops the rest, so that a command still finishes."""

    failure: OSError | None = None

    def __init__(self, stream: TextIO | None) -> None:
        # A closed stream is given a descriptor that refuses writes, as its own would.
        self._stream = stream = stream or os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
        encoding = stream.encoding if stream.isatty() else "utf-8"
        super().__init__(stream.buffer, encoding, "stand-in", line_buffering=bool(stream.line_buffering))

    def write(self, text: str) -> int:
        self._attempt(partial(super().write, text))
        return len(text)

    def flush(self) -> None:
        self._attempt(super().flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self.failure = error
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
