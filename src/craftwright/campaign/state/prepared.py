"""Storing the draft that a rehearsal made, so that long work is not played again under the write lock."""

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.storage import Storage

_WORK = frozenset({"work", "answer"})


class Prepared:
    """A command's draft, made on a private copy of the campaign, with the records that it relied on."""

    def __init__(self, verb: str, draft: Draft) -> None:
        self.verb, self.draft = verb, draft
        self._last_entry = draft.storage.last_entry()
        written = (event.written for event in draft.events if event.edits or event.moves)
        relied_on = draft.relied_on.union(*written)
        self._texts = {record_id: draft.storage.text(record_id) for record_id in relied_on}

    def still_holds(self, storage: Storage) -> bool:
        """Return whether the draft can be stored in the campaign as it now stands.

        It can if others have only worked meanwhile, and changed nothing that it relied on. Work comes out
        the same in any order, so it does not matter that theirs is stored first.
        """
        since = storage.entries_between(self._last_entry, storage.last_entry())
        if any(entry.verb not in _WORK for entry in since):
            return False
        return all(storage.text(record_id) == text for record_id, text in self._texts.items())
