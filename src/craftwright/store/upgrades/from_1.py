"""The upgrade from format 1 to format 2.

It writes each record through today's class, so it gives only the fields that are still stored.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import chain, pairwise
from typing import Any

from craftwright import rulesets
from craftwright.campaign.state.draft import rulebook_for
from craftwright.campaign.state.events import REVERSALS, Edit
from craftwright.campaign.state.records import kind_of
from craftwright.campaign.state.view import period_of
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.store.replay import StoredLog
from craftwright.store.rows import dumps


class From1:
    """Replays the old log, upgrades each record that an event changes, and logs the new differences."""

    def __init__(self) -> None:
        self._old: dict[str, Document | None] = {}
        self._new: dict[str, Document | None] = {}
        self._rulebooks: dict[str, Document] = {}
        self._rules: list[Any] = []
        self._ids: dict[str, str] = {}
        self._edits: dict[str, Edit] = {}
        self._periods: dict[str, str] = {}
        self._batches: dict[str, int] = {}

    def log(self, old: StoredLog) -> StoredLog:
        for entry, events in old:
            yield {name: value for name, value in entry.items() if name != "events"}, self._events(events)

    def _events(self, events: Iterable[Document]) -> Iterator[Document]:
        changed: dict[str, None] = {}
        for old, following in pairwise(chain(events, [{}])):
            event = {name: value for name, value in old.items() if name not in ("progress", "edits")}
            edits = old.get("edits", {})
            if old["kind"] == "downtime" and not edits["campaign"]["after"]["downtime"]:
                event["unused"] = self._unused(Fraction(edits["campaign"]["after"]["hour"]))
            for record_id, edit in edits.items():
                self._old[record_id] = edit["after"] and (self._old.get(record_id) or {}) | edit["after"]
                if "waiting" in (edit["after"] or ()) and event["kind"] not in REVERSALS:
                    now = self._old["campaign"] or {}
                    self._periods[record_id] = period_of(now["day"], (now["downtime"] or {}).get("number", 0))
            changed |= dict.fromkeys(edits)
            # As now, what a run of rolls changes is told once, by the event that ends it.
            if not (old.get("throw") and following.get("job") == old.get("job")):
                changes, changed = self._changes(changed), {}
                event["edits"] = {i: {"before": e.before, "after": e.after} for i, e in changes.items()}
            yield event

    def _unused(self, closing: Fraction) -> Document:
        start = Fraction((self._old["campaign"] or {})["hour"])
        people = [r for i, r in self._old.items() if kind_of(i) == "character" and r and not r["gone"]]
        left = {old["id"]: closing - max(start, Fraction(old["cursor"])) for old in people}
        return {who: hours for who, hours in left.items() if hours > 0}

    def _changes(self, changed: Iterable[str]) -> dict[str, Edit]:
        self._edits = {}
        for record_id in changed:
            old = self._old[record_id]
            new = old and self.record(record_id, old)
            if (edit := Edit.between(self._new.get(record_id), new)).before or edit.after:
                self._edits[record_id] = edit
            self._new[record_id] = new
        return self._edits

    def record(self, record_id: str, old: Document) -> Document:
        kind, ruleset = kind_of(record_id), (self._old["rules"] or {})["rules"]["ruleset"]
        self._bench = bench = rulesets.bench(ruleset)
        new = old | {"spent_to": old.get("cursor")}
        if kind == "campaign":
            new["ruleset"] = ruleset
            if downtime := old["downtime"]:
                new["downtime"] = {("at_hand" if k == "workshops" else k): v for k, v in downtime.items()}
        elif kind == "rules":
            new["rulebook"] = self._keep_rules(old["rules"], whole=True)
        elif kind == "job":
            new["choices"] = _given(old["choices"])
            if order := old["waiting"]:
                options = {} if order["buy"] is None else {"buy": order["buy"]}
                kept = {name: value for name, value in order.items() if name not in ("buy", "drawn")}
                kept |= {"choices": _given(order["choices"]), "options": options}
                new |= {"waiting": kept | {"period": self._periods[record_id]}, "drawn": order["drawn"]}
        elif kind == "proposal" and old["command"].get("verb") == "start" and "count" in old["command"]:
            batch = self._batches.setdefault(record_id, self._batch(old["command"]))
            new["command"] = old["command"] | {"count": old["command"]["count"] * batch}
        # Version 1 gave every record the fields of both rulesets.
        new, cls = bench.upgrade(kind, new, self._keep_rules, self._rules), bench.kinds[kind]
        return cls.model_validate({name: new[name] for name in cls.model_fields if name in new}).stored()

    def _batch(self, start: Document) -> int:
        """Return how many articles one job makes. Format 1 counted jobs, and format 2 counts articles."""
        listing = self._old.get(f"article:{key(start['name'])}") or {}
        return int(start.get("design", {}).get("batch") or listing.get("article", {}).get("batch", 1))

    def _keep_rules(self, old: Document, whole: bool = False) -> str:
        """Return the id of a rulebook for these rules. A job's may be only part of an earlier rulebook."""
        if (text := dumps([old, whole])) not in self._ids:
            rules = self._bench.ruleset.rules.model_validate(old)
            book = rulebook_for(rules.model_dump(mode="json"))
            wholes = (
                i for i, kept in reversed(self._rulebooks.items()) if not whole and _is_part(book.rules, kept)
            )
            self._ids[text] = found = next(wholes, book.id)
            if found not in self._rulebooks:
                self._rulebooks[found], self._edits[found] = book.rules, Edit(None, book.stored())
                self._rules.append(rules)
        return self._ids[text]


def _is_part(part: Document, whole: Document) -> bool:
    return all(
        value == whole[name]
        or (name != "coins" and isinstance(value, dict) and value.items() <= whole[name].items())
        for name, value in part.items()
    )


def _given(choices: Document) -> Document:
    return {name: v for name, v in choices.items() if v is not None and v is not False and v != []}
