"""What a rehearsal made, so that long work is not played again under the write lock."""

from craftwright.campaign.state.draft import Draft, numbered
from craftwright.campaign.state.events import Entry
from craftwright.campaign.state.storage import Storage

_WORK = frozenset({"work", "answer"})


class Prepared:
    """The result of a rehearsal: a command's events, and the stored records that it read."""

    def __init__(self, verb: str, draft: Draft) -> None:
        self.events, self.waits = draft.events, draft.facts.get("waits", {})
        self._verb, self._part_of, self._last_entry = verb, draft.part_of, draft.storage.last_entry()
        self._entry = draft.entry(verb) if draft.events else None
        self._written = draft.written
        self._texts = {i: draft.storage.text(i) for i in draft.records_read | self._written}

    def still_holds(self, storage: Storage) -> bool:
        """Return whether the events can be stored in the campaign as it now stands.

        Work can be, if others have only worked meanwhile and changed nothing that it relied on. Work comes
        out the same in any order, so it does not matter that theirs is stored first.
        """
        since = storage.entries_between(self._last_entry, storage.last_entry())
        if since and not _WORK.issuperset([self._verb, *(entry.verb for entry in since)]):
            return False
        return all(storage.text(record_id) == text for record_id, text in self._texts.items())

    def entry(self, storage: Storage) -> Entry | None:
        """Return the entry to log now, or None if the command changes nothing."""
        return self._entry and numbered(self._entry, self._part_of, self._written, storage)
