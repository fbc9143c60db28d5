"""Giving each rulebook in a log the id that its contents call for.

A rulebook's id is a digest of its rules, and caches that all campaigns share rely on that. Someone may have
edited the rules in an export, so this step is taken for every log that is restored or upgraded.
"""

from collections.abc import Iterable, Iterator

from craftwright.campaign.state.records import JobRecord, Rulebook, RulesInForce, kind_of, rulebook_id_of
from craftwright.core.model import Document
from craftwright.store.replay import StoredLog

_FIELDS_WITH_AN_ID = {
    Rulebook.kind: ("id",),
    RulesInForce.kind: ("rulebook", "base"),
    JobRecord.kind: ("rulebook",),
}


class TrueRulebookIds:
    def __init__(self) -> None:
        self._true_ids: dict[str, str] = {}

    def log(self, old: StoredLog) -> StoredLog:
        for entry, events in old:
            yield entry, self._events(events)

    def record(self, record_id: str, old: Document) -> Document:
        fields = _FIELDS_WITH_AN_ID.get(kind_of(record_id), ())
        return old | {name: self._true_ids[old[name]] for name in fields if old.get(name) in self._true_ids}

    def _events(self, events: Iterable[Document]) -> Iterator[Document]:
        for event in events:
            yield event | {"edits": dict(self._edits(event["edits"]))} if event.get("edits") else event

    def _edits(self, edits: Document) -> Iterator[tuple[str, Document]]:
        repeats = set()
        for record_id, edit in edits.items():
            if kind_of(record_id) == Rulebook.kind:
                true_id = rulebook_id_of(edit["after"]["rules"])
                if true_id in self._true_ids.values():  # It was edited to be the same as an earlier one.
                    repeats.add(record_id)
                self._true_ids[record_id] = true_id
        for record_id, edit in edits.items():
            if record_id not in repeats:
                sides = {side: fields and self.record(record_id, fields) for side, fields in edit.items()}
                yield self._true_ids.get(record_id, record_id), sides
