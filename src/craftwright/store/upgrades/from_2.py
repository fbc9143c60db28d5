"""The upgrade from format 2 to format 3."""

from collections.abc import Iterable, Iterator

from craftwright.campaign.events import Edit, Fold
from craftwright.core.model import Document
from craftwright.store.upgrades.step import StoredLog


def _in_format_3(record_id: str, old: Document) -> Document:
    """Return a whole record as format 3 stores it.

    A field that is removed or renamed is dealt with here, and the log's edits then follow by themselves.
    A new field with a default needs nothing.
    """
    return old


class From2:
    """Folds the old events into old records, and gives each change as one between new records."""

    def __init__(self) -> None:
        self._old = Fold(lambda _: None)
        self._new: dict[str, Document | None] = {}

    def log(self, old: StoredLog) -> StoredLog:
        for entry, events in old:
            yield entry, self._events(events)

    def record(self, record_id: str, old: Document) -> Document:
        return _in_format_3(record_id, old)

    def _events(self, events: Iterable[Document]) -> Iterator[Document]:
        for event in events:
            edits = {i: self._edit(i, Edit(**edit)) for i, edit in event.get("edits", {}).items()}
            yield event | {"edits": {i: {"before": e.before, "after": e.after} for i, e in edits.items()}}

    def _edit(self, record_id: str, edit: Edit) -> Edit:
        old_before, new_before = self._old[record_id], self._new.get(record_id)
        self._old.apply({record_id: edit}, ())
        old = self._old[record_id]
        new = self._new[record_id] = old and self.record(record_id, old)
        if (new_before, new) == (old_before, old):
            return edit
        return Edit.between(new_before, new)
