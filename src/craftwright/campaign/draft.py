"""A command being decided: changes gather here as events, and the stored campaign is not touched."""

import json
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, cast

from craftwright.campaign.events import Edit, Event, Move, reversal
from craftwright.campaign.records import (
    COIN,
    GM,
    Character,
    Hireling,
    Holder,
    Record,
    Source,
    Workshop,
    kind_of,
    parse_record,
)
from craftwright.campaign.storage import Storage
from craftwright.campaign.view import STASH_NAMES, R, View
from craftwright.core.errors import Illegal, TooLarge, quoted
from craftwright.core.names import key
from craftwright.core.numbers import MAX_AMOUNT

# Within each of these groups, no two records share a name.
_NAMESAKES: dict[str, tuple[type[Record], ...]] = {
    Character.kind: (Character, Hireling),
    Hireling.kind: (Character, Hireling),
    Workshop.kind: (Workshop,),
    Source.kind: (Source,),
}


class Draft(View):
    def __init__(self, book: Storage, by: str = GM) -> None:
        super().__init__(book)
        self.by = by
        self.events: list[Event] = []
        self.uses: set[str] = set()
        self.claims: set[str] = set()
        self.summary = ""
        self.target: int | None = None
        self.replaces: tuple[int, ...] = ()
        self.corrected_roll: int | None = None
        self.request: dict[str, Any] | None = None
        self.waits: dict[str, str] = {}
        self._records: dict[str, Record | None] = {}
        self._changed: dict[str, dict[str, None]] = {}
        self._numbers: dict[str, int] = {}
        self._edits: dict[str, Edit] = {}
        self._moves: list[Move] = []

    def maybe(self, record_id: str) -> Record | None:
        self.uses.add(record_id)
        if record_id not in self._records:
            self._records[record_id] = self.book.record(record_id)
        return self._records[record_id]

    def all(self, cls: type[R], owner: str | None = None, gone: bool = False) -> list[R]:
        found: dict[str, Record | None] = {
            record.id: record for record in self.book.records(cls.kind, owner, gone)
        }
        found |= {record_id: self._records[record_id] for record_id in self._changed.get(cls.kind, ())}
        return [
            cast(R, r)
            for r in found.values()
            if r and r.gone == gone and owner in (None, getattr(r, "owner", None))
        ]

    def add(self, cls: type[R], **fields: Any) -> R:
        # What a correction takes back and makes again keeps its number.
        if "id" not in fields and (
            freed := [i for i in self._changed.get(cls.kind, ()) if self._records[i] is None]
        ):
            fields["id"] = min(freed, key=lambda i: (len(i), i))
        if "id" not in fields:
            self._numbers[cls.kind] = (self._numbers.get(cls.kind) or self.book.last_number(cls.kind)) + 1
            fields["id"] = f"{cls.kind}:{self._numbers[cls.kind]}"
        record = cls(**fields)
        self._claim(record)
        self._keep(record.id, record)
        self._edits[record.id] = Edit(None, record.model_dump(mode="json"))
        return record

    def change(self, record: R, **fields: Any) -> R:
        """Set fields on the record as it now stands, which may be later than the one given."""
        old = self.get(type(record), record.id)
        fields = {name: value for name, value in fields.items() if getattr(old, name) != value}
        if not fields:
            return old
        new = old.model_copy(update=fields)
        if fields.keys() & {"name", "gone"}:
            self._claim(old)
            self._claim(new)
        before, after = (r.model_dump(mode="json", include=set(fields)) for r in (old, new))
        if earlier := self._edits.get(record.id):
            merged = Edit(
                before=earlier.before and before | earlier.before, after=(earlier.after or {}) | after
            )
        else:
            merged = Edit(before=before, after=after)
        self._edits[record.id] = merged
        self._keep(record.id, new)
        return new

    def move(self, holder_id: str, what: str, amount: Fraction | int, why: str) -> None:
        """Put coin or materials into a purse, or take them out. No purse goes below zero."""
        holder, coins = self.get(Holder, holder_id), self.rules.coins
        held = holder.purse.get(what, Fraction(0))
        if held + amount < 0:
            noun = "" if what == COIN else " of materials"
            raise Illegal(
                f"{holder.name} has {coins.show(held)}{noun}, and needs {coins.show(-amount)} for {why}.",
                f"Find {coins.show(-amount - held)} more first.",
            )
        if held + amount >= MAX_AMOUNT:
            raise TooLarge(
                f"That is more than {holder.name} can hold.", f"A purse stays below {MAX_AMOUNT:,}."
            )
        if amount:
            self._keep(holder_id, holder.model_copy(update={"purse": holder.purse | {what: held + amount}}))
            self._moves.append(Move(holder=holder_id, what=what, amount=Fraction(amount), why=why))

    @property
    def has_changes(self) -> bool:
        """Whether anything has changed since the last event."""
        return bool(self._edits or self._moves)

    def note(self, kind: str, text: str, *who: str, day: int | None = None, **facts: Any) -> None:
        """Close the changes made so far into an event."""
        people = tuple(dict.fromkeys((*who, *(move.holder for move in self._moves))))
        if day is None:
            first = self.maybe(people[0]) if people else None
            day = self.day_at(self.cursor(first)) if isinstance(first, Character) else self.today
        downtime = self.settings.downtime
        facts.setdefault("downtime", downtime and downtime.number)
        self.events.append(
            Event(
                kind=kind,
                text=text,
                day=day,
                who=people,
                moves=tuple(self._moves),
                edits=self._edits,
                **facts,
            )
        )
        self._edits, self._moves = {}, []

    def take_back(self, events: Sequence[Event], kind: str, text: str) -> None:
        """Reverse stored events, before this command has changed anything that they did."""
        self._edits, self._moves, documents = reversal(events, self.book.document, kind)
        for record_id, document in documents.items():
            self._keep(record_id, parse_record(record_id, json.dumps(document)) if document else None)
        jobs = {event.job for event in events} - {None}
        people = [person for event in events for person in event.who]
        self.note(kind, text, *dict.fromkeys(people), job=jobs.pop() if len(jobs) == 1 else None)

    def _keep(self, record_id: str, record: Record | None) -> None:
        self._records[record_id] = record
        self._changed.setdefault(kind_of(record_id), {})[record_id] = None

    def _claim(self, record: Record) -> None:
        if not (group := _NAMESAKES.get(record.kind)):
            return
        name = key(record.name)
        self.claims.add(f"name:{group[0].kind}:{name}")
        taken = [key(other.name) for cls in group for other in self.all(cls) if other.id != record.id]
        if not record.gone and name in taken + [key(n) for n in STASH_NAMES if Character in group]:
            raise Illegal(f"The name {quoted(record.name)} is taken.", "Choose another.", "name")
