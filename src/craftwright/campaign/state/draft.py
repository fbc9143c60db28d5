"""A command being decided: changes gather here as events, and the stored campaign is not touched."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from fractions import Fraction
from typing import Any, cast

from craftwright.campaign.state.events import (
    Edit,
    Entry,
    Event,
    Fold,
    Move,
    reversal,
    undo_dependency,
)
from craftwright.campaign.state.records import (
    COIN,
    GM,
    ZERO,
    Character,
    Holder,
    Item,
    Listing,
    Owned,
    Record,
    Rulebook,
    kind_of,
    rulebook_id_of,
)
from craftwright.campaign.state.rehearsal import Rehearsal
from craftwright.campaign.state.storage import Storage
from craftwright.campaign.state.view import STASH_NAMES, R, View
from craftwright.core.effort import count_step
from craftwright.core.errors import Illegal, TooLarge, quoted
from craftwright.core.model import Document
from craftwright.core.names import key
from craftwright.core.numbers import MAX_AMOUNT


def rulebook_for(rules: Document) -> Rulebook:
    return Rulebook(id=rulebook_id_of(rules), name="Rules", rules=rules)


def numbered(entry: Entry, part_of: int | None, written: set[str], storage: Storage) -> Entry:
    """Give an entry the number of its command, which is usually the next.

    An answer is `part_of` the command that asked the question, so that they are undone together. It gets a
    number of its own if a command in between depends on that one, or on the same records as the answer.
    """
    number = storage.last_command() + 1
    earlier = storage.logged_command(part_of) if part_of else None
    if earlier and not (earlier.undone_by or earlier.corrected_by):
        clashes = storage.later(earlier.number) or storage.later(earlier.number, entry.touches(written))
        number = number if clashes else earlier.number
    return entry.model_copy(update={"command": number})


class Draft(View):
    """A view that can be changed. `facts` are the fields that the command adds to its log entry.

    In a `dry_run` a command must roll no dice. It stops where it would roll, sets `dice_decide`, and puts in
    `most_hours` the most time that the rest could take from each person.

    `records_read` has the id of each record that was looked up, though not of those only listed by `all`.
    `undo_dependency` says which earlier commands each of them keeps from being undone. To look a record up
    without depending on it, use `as_stored` or `only_looking`.
    """

    def __init__(
        self, view: View, by: str = GM, dry_run: bool = False, rehearsal: Rehearsal | None = None
    ) -> None:
        super().__init__(view.storage, view.bench)
        self.by, self.dry_run, self.rehearsal = by, dry_run, rehearsal or Rehearsal()
        self.dice_decide = False
        self.most_hours: dict[str, Fraction | None] = {}
        self.events: list[Event] = []
        self.records_read: set[str] = set()
        self.facts: Document = {}
        self.part_of: int | None = None
        self._claims: set[str] = set()
        self._changed: dict[str, dict[str, Record | None]] = {}
        self._numbers: dict[str, int] = {}
        self._fold = Fold(view.storage.document)
        self._edited: dict[str, set[str] | None] = {}
        self._moves: list[Move] = []

    @contextmanager
    def only_looking(self) -> Iterator[None]:
        """Read records, with the draft's changes, without adding them to `records_read`."""
        before = set(self.records_read)
        try:
            yield
        finally:
            self.records_read = before

    def maybe(self, record_id: str) -> Record | None:
        """Return a record as the draft has it, or None. Either way, its id goes into `records_read`."""
        self.records_read.add(record_id)
        changed = self._changed.get(kind_of(record_id), ())
        return changed[record_id] if changed and record_id in changed else super().maybe(record_id)

    @property
    def written(self) -> set[str]:
        """The ids of the records that the command's events change."""
        return {i for event in self.events if event.edits or event.moves for i in event.written}

    def all(self, cls: type[R], owner: str | None = None, gone: bool = False) -> list[R]:
        stored = {record.id: record for record in super().all(cls, owner, gone)}
        found = stored | self._changed.get(cls.kind, {})
        present = (cast(R, record) for record in found.values() if record and record.gone == gone)
        return [record for record in present if owner in (None, getattr(record, "owner", None))]

    def items_with_due_days(self) -> list[Item]:
        changed = self._changed.get(Item.kind, {})
        items = ({item.id: item for item in super().items_with_due_days()} | changed).values()
        return [item for item in items if isinstance(item, Item) and item.due and not item.gone]

    def add(self, cls: type[R], **fields: Any) -> R:
        """Create a record of the ruleset's own class for this kind. With no `id`, it gets the next number."""
        if "id" not in fields:
            last = self._numbers.get(cls.kind) or self.storage.last_number(cls.kind)
            self._numbers[cls.kind] = last + 1
            fields["id"] = f"{cls.kind}:{last + 1}"
        if issubclass(cls, Owned):
            fields["is_tentative"] = self.dry_run
        record = cast(R, self.bench.kinds[cls.kind](**fields))
        self._claim_name(record)
        self._keep(record.id, record)
        self._edited[record.id] = None
        return record

    def keep_rules(self, rules: Any) -> str:
        """Store a set of rules unless it is stored already, and return its id."""
        book = rulebook_for(rules.model_dump(mode="json"))
        return (self.maybe(book.id) or self.add(Rulebook, **dict(book))).id

    def change(self, record: R, **fields: Any) -> R:
        """Set fields on the draft's latest version of a record, and return the new version."""
        old = self.get(type(record), record.id)
        if not (fields := {name: value for name, value in fields.items() if getattr(old, name) != value}):
            return old
        new = old.model_copy(update=fields)
        if fields.keys() & {"name", "gone"}:
            self._claim_name(old)
            self._claim_name(new)
        self._keep(record.id, new)
        if (edited := self._edited.setdefault(record.id, set())) is not None:
            edited.update(fields)
        return new

    def move(self, holder_id: str, what: str, amount: Fraction | int, why: str) -> None:
        """Put coin or materials into a purse, or take them out. No purse goes below zero."""
        if not amount:
            return
        holder = self.get(Holder, holder_id)
        held = holder.purse.get(what, ZERO)
        if (now := held + amount) < 0:
            coins, noun = self.rules.coins, "" if what == COIN else " of materials"
            cause = f"{holder.name} has {coins.show(held)}{noun}, and needs {coins.show(-amount)} for {why}."
            raise Illegal(cause, f"Find {coins.show(-now)} more first.")
        if now >= MAX_AMOUNT:
            cause = f"That is more than {holder.name} can hold."
            raise TooLarge(cause, f"A purse stays below {MAX_AMOUNT:,}.")
        self._keep(holder_id, holder.model_copy(update={"purse": holder.purse | {what: now}}))
        self._moves.append(Move(holder_id, what, Fraction(amount), why))

    @property
    def has_changes(self) -> bool:
        """Whether anything has changed since the last event."""
        return bool(self._edited or self._moves)

    def note(self, kind: str, text: str, *who: str, day: int | None = None, **facts: Any) -> None:
        """Log an event, which holds all the changes made since the last one."""
        people = tuple(dict.fromkeys((*who, *(move.holder for move in self._moves))))
        if day is None:
            first = self.maybe(people[0]) if people else None
            day = self.day_at(self.spent_to(first)) if isinstance(first, Character) else self.day_of(None)
        if "downtime" not in facts and (downtime := self.settings.downtime):
            facts["downtime"] = downtime.number
        self.events.append(Event(kind, text, day, who=people, **facts))
        self._close(self.events[-1])

    def discard(self) -> None:
        """Forget everything, so that nothing is stored."""
        self.events, self._edited, self._moves = [], {}, []

    def amend(self) -> None:
        """Add any changes that are not yet logged to the last event, unless it has changes already."""
        if self.events and not (self.events[-1].edits or self.events[-1].moves):
            self._close(self.events[-1])

    def _close(self, event: Event) -> None:
        """Move the changes made since the last event into this one."""
        for record_id, fields in self._edited.items():
            now = self.get(Record, record_id).stored(*fields or ())
            now.pop("purse", None)
            # Old values are taken as stored, since a parsed record would fill in defaults.
            was = None if fields is None else self._fold[record_id] or {}
            event.edits[record_id] = Edit(was and {k: was[k] for k in was if k in (fields or ())}, now)
        event.moves, self._edited, self._moves = tuple(self._moves), {}, []
        # No command changes a listing twice, and an import may have many thousands, which arrive checked.
        self._fold.apply({i: e for i, e in event.edits.items() if kind_of(i) != Listing.kind}, event.moves)

    def take_back(self, events: Sequence[Event], kind: str, text: str) -> None:
        """Log one event that reverses these stored events. Call it before changing the same records."""
        edits, moves = reversal(events, self._fold.__getitem__, kind)
        for move in moves:
            holder = self.maybe(move.holder)
            if isinstance(holder, Holder) and (short := -move.amount - holder.purse.get(move.what, ZERO)) > 0:
                cause = f"That would take {self.rules.coins.show(short)} more than {holder.name} has now."
                raise Illegal(cause, "Undo what it was spent on first, or make an adjustment instead.")
        self._fold.apply(edits, moves)
        for record_id in {*edits, *(move.holder for move in moves)}:
            document = self._fold[record_id]
            self._keep(record_id, None if document is None else self.parse(record_id, json.dumps(document)))
        jobs, people = {event.job for event in events} - {None}, (p for event in events for p in event.who)
        self.note(kind, text, *dict.fromkeys(people), job=jobs.pop() if len(jobs) == 1 else None)
        self.events[-1].edits, self.events[-1].moves = edits, tuple(moves)
        # Undoing work winds its people's time back, but in the log it must still follow that work.
        self.events[-1].day = max(event.day for event in (*events, self.events[-1]))

    def entry(self, verb: str) -> Entry:
        """Return the log entry that will be stored with the draft's events."""
        for record_id, document in self._fold.changed.items():  # Nothing is stored that cannot be read back.
            if document is not None:
                self.parse(record_id, json.dumps(document))
        written, uses = self.written, set(filter(None, map(undo_dependency, self.records_read)))
        entry = Entry(
            command=self.storage.last_command() + 1,
            verb=verb,
            by=self.by,
            time=datetime.now(UTC).isoformat(timespec="seconds"),
            nonce=secrets.token_hex(4),
            uses=tuple(sorted(uses - written)),
            claims=tuple(sorted(self._claims)),
            summary=self.facts.pop("summary", self.events[0].text),
            **self.facts,
        )
        return numbered(entry, self.part_of, written, self.storage)

    def _keep(self, record_id: str, record: Record | None) -> None:
        count_step()
        self._changed.setdefault(kind_of(record_id), {})[record_id] = record

    def _claim_name(self, record: Record) -> None:
        """Note that the command takes or frees a record's name, and refuse a name that is in use."""
        if not record.namespace:
            return
        name = key(record.name)
        kinds = [cls for cls in self.bench.kinds.values() if cls.namespace == record.namespace]
        self._claims.add(f"name:{record.namespace}:{name}")
        taken = {key(other.name) for cls in kinds for other in self.all(cls) if other.id != record.id}
        if record.namespace == Character.namespace:
            taken |= STASH_NAMES
        if name in taken and not record.gone:
            raise Illegal(f"The name {quoted(record.name)} is taken.", "Choose another.", "name")
