"""The log's events, and how to apply them to records. That needs no rules, since they hold only results."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from pydantic import ConfigDict, Field, with_config

from craftwright.campaign.state.records import ZERO, Rulebook, is_holder, kind_of
from craftwright.core.card import Card
from craftwright.core.model import Document, Exact, Model, Signed

Documents = dict[str, Document | None]
REVERSALS = ("undo", "redo", "reversal")
"""The kinds of event that only take back or put back what other events did."""
HANDOVER = "handover"
"""The kind of event in which a job passes to another crafter."""
IRREVERSIBLE = ("new", "undo", "redo", "dismiss", "restore")
PRESENCE = "present:"
"""A prefix for a holder's id. Together they stand for the fact that the holder is in the campaign."""


def undo_dependency(record_id: str) -> str | None:
    """Return what a command depends on, for undo, if it read this record without changing it.

    An earlier command that changed what is returned cannot be undone until the reader is.
    """
    if kind_of(record_id) == Rulebook.kind:
        return None  # It never changes, and is never taken back.
    if is_holder(record_id):
        return PRESENCE + record_id  # Otherwise every purchase would wait on the buyer's other commands.
    return record_id


class Inconsistent(Exception):
    """An event does not fit the state that it is folded into."""


@dataclass(slots=True)
class Move:
    """Coin or materials into a purse (+) or out of it (−)."""

    holder: str
    what: str
    amount: Signed
    why: str


@dataclass(slots=True)
class Edit:
    """A record's changed fields, as stored. A field that is missing on one side has its default there.

    `before` is None for a new record, and `after` is None for one whose creation was undone.
    """

    before: Document | None
    after: Document | None

    @classmethod
    def between(cls, before: Document | None, after: Document | None) -> "Edit":
        """Return the edit that turns one record into another. Purses are left out, as moves change those."""

        def differing(mine: Document | None, other: Document | None) -> Document | None:
            theirs = other or {}
            return mine and {
                k: v for k, v in mine.items() if k != "purse" and (k not in theirs or theirs[k] != v)
            }

        return cls(differing(before, after), differing(after, before))

    @property
    def comes_or_goes(self) -> bool:
        return self.before is None or self.after is None or "gone" in self.before | self.after

    def applied(self, document: Document | None) -> Document:
        kept = {k: v for k, v in (document or {}).items() if k not in (self.before or ())}
        return kept | (self.after or {})


@dataclass(slots=True)
class Throw:
    """A roll or a choice, as it is logged.

    `turn` is its number among its crafter's rolls, and `again` marks a roll repeated after an undo.
    `outcome` is the ruleset's name for the result, if it has one.
    """

    purpose: str
    answer: tuple[int, ...] | str
    source: Literal["virtual", "typed", "chosen"]
    by: str
    sides: int | None = None
    turn: int | None = None
    again: bool = False
    outcome: str | None = None


@dataclass(slots=True)
class Correction:
    """What a correction did to a job's rolls, each given by its number, and to each person's hours.

    The earlier lines of the `replaced` rolls no longer count. Those that the job still needs are logged
    again after this event, along with the rolls that were `added`.
    """

    replaced: tuple[int, ...]
    added: tuple[int, ...] = ()
    hours: dict[str, Signed] = field(default_factory=dict)


@with_config(ConfigDict(extra="forbid", defer_build=True))
@dataclass(slots=True)
class Event:
    """One line of the log, with the changes that it made.

    `text` is only ever shown. When a downtime closes, `unused` has the hours that each person had left.
    """

    kind: str
    text: str
    day: int
    downtime: int | None = None
    who: tuple[str, ...] = ()
    job: str | None = None
    throw: Throw | None = None
    hours: Exact = ZERO
    unused: dict[str, Exact] | None = None
    moves: tuple[Move, ...] = ()
    card: Card | None = None
    edits: dict[str, Edit] = field(default_factory=dict)
    correction: Correction | None = None
    caption: tuple[str, str] | None = None  # On a command's last roll: its result, and the sum behind it.
    number_hint: str = ""  # The part of `text` that only gives a number to type, which pages leave out.

    @property
    def created(self) -> list[str]:
        """The ids of the records that the event made."""
        return [record_id for record_id, edit in self.edits.items() if edit.before is None]

    @property
    def written(self) -> set[str]:
        """The ids of the records that the event changed, which later commands may depend on.

        Payments do not count, because they can be undone in any order.
        """
        edited = {i for i in self.edits if kind_of(i) != Rulebook.kind}
        return edited | {PRESENCE + i for i in edited if is_holder(i) and self.edits[i].comes_or_goes}


class Entry(Model):
    """The log's record of one transaction, apart from its events.

    Attributes:
        command: The command's number. If it stops to ask a question, the later entries share the number.
        uses: The ids of the records that it depends on.
        claims: The names that it took or freed.
        waits: Why each crafter stopped work.
        via: A front end that has already told its users about it.
        nonce: A random value that tells it from an identical entry in another copy of the campaign.
        numbers: When a backup is restored, the highest number that each kind of record had been given.
    """

    command: int = Field(ge=1)
    verb: str
    summary: str
    by: str
    time: str
    target: int | None = None
    replaces: tuple[int, ...] = ()
    request: Document | None = None
    uses: tuple[str, ...] = ()
    claims: tuple[str, ...] = ()
    waits: dict[str, str] = {}
    via: str = ""
    nonce: str = ""
    numbers: dict[str, int] = {}

    def touches(self, written: Iterable[str]) -> dict[str, bool]:
        """Map each id or name that the entry depends on to whether it also changed it.

        `written` has the ids that its events changed.
        """
        return dict.fromkeys(self.uses, False) | dict.fromkeys(sorted({*written, *self.claims}), True)


class Fold:
    """Applies events to records in memory. `read` supplies any record that no event has changed yet."""

    def __init__(self, read: Callable[[str], Document | None]) -> None:
        self._read = read
        self.changed: Documents = {}

    def __getitem__(self, record_id: str) -> Document | None:
        return self.changed[record_id] if record_id in self.changed else self._read(record_id)

    def apply(self, edits: dict[str, Edit], moves: Iterable[Move]) -> None:
        for record_id, edit in edits.items():
            if edit.after is not None:
                self.changed[record_id] = edit.applied(self._expect(record_id, edit))
        for move in moves:
            self._move(move)
        for record_id, edit in edits.items():
            if edit.after is None:
                self._expect(record_id, edit)
                self.changed[record_id] = None

    def _expect(self, record_id: str, edit: Edit) -> Document | None:
        now, before = self[record_id], edit.before
        if now is None or before is None:
            fits = now is before
        else:
            fits = before == {name: now[name] for name in (*before, *(edit.after or ())) if name in now}
        if not fits:
            raise Inconsistent(f"{record_id} is not as the event found it")
        return now

    def _move(self, move: Move) -> None:
        if (holder := self[move.holder]) is None:
            raise Inconsistent(f"{move.holder} has no purse")
        holder = dict(holder)
        purse = dict(holder.pop("purse", ()))
        balance = Fraction(purse.pop(move.what, 0)) + move.amount
        if balance < 0:
            raise Inconsistent(f"the {move.what} of {move.holder} falls below zero")
        if balance:
            purse[move.what] = int(balance) if balance.denominator == 1 else str(balance)
        self.changed[move.holder] = holder | {"purse": purse} if purse else holder


def reversal(
    events: Sequence[Event], read: Callable[[str], Document | None], why: str
) -> tuple[dict[str, Edit], list[Move]]:
    """Return the edits and moves that would take these events back, added up for each record."""
    fold = Fold(read)
    totals: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for event in reversed(events):
        written = event.written
        fold.apply({i: Edit(e.after, e.before) for i, e in event.edits.items() if i in written}, ())
        for move in event.moves:
            totals[move.holder, move.what] -= move.amount
    edits = {record_id: Edit.between(read(record_id), after) for record_id, after in fold.changed.items()}
    return (
        {record_id: edit for record_id, edit in edits.items() if edit.before or edit.after},
        [Move(holder, what, amount, why) for (holder, what), amount in totals.items() if amount],
    )
