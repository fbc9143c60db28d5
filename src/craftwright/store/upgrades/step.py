"""What one upgrade step is: it turns a log of one format version into a log of the next."""

from collections.abc import Iterable
from typing import Protocol

from craftwright.core.model import Document

StoredLog = Iterable[tuple[Document, Iterable[Document]]]
"""Each entry with its events, as an export holds them. Both are read once, in order."""


class Step(Protocol):
    """The whole log is rewritten, and not only the records, so that old commands can still be undone."""

    def log(self, old: StoredLog) -> StoredLog:
        """Return the same log in the next format, with as many entries and events as before."""

    def record(self, record_id: str, old: Document) -> Document:
        """Return a record in the next format, as it stands after the part of the log read so far."""
