"""Events are facts: faces, amounts and changed fields. Folding them needs no rules."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from pydantic import Field

from craftwright.core.card import Card
from craftwright.core.model import Exact, Model, Signed

Document = dict[str, Any]
Documents = dict[str, Document | None]


class Inconsistent(Exception):
    """An event does not fit the state that it is folded into."""


class Move(Model):
    """Coin or materials into a purse (+) or out of it (−)."""

    holder: str
    what: str
    amount: Signed
    why: str


@dataclass(frozen=True, slots=True)
class Edit:
    """A record's changed fields. `before` is None for a new record, and `after` for one taken back."""

    before: Document | None
    after: Document | None


class Throw(Model):
    """The answer to a job's need.

    `turn` counts its crafter's rolls; `again` marks one remade after an undo.
    """

    purpose: str
    answer: tuple[int, ...] | str
    source: Literal["virtual", "typed", "chosen"]
    by: str
    sides: int | None = None
    turn: int | None = None
    again: bool = False


class Event(Model):
    kind: str
    text: str
    day: int
    downtime: int | None = None
    who: tuple[str, ...] = ()
    job: str | None = None
    hours: Exact = Fraction(0)
    progress: str | None = None
    throw: Throw | None = None
    moves: tuple[Move, ...] = ()
    card: Card | None = None
    edits: dict[str, Edit] = {}

    @property
    def written(self) -> set[str]:
        return {*self.edits, *(move.holder for move in self.moves)}


class Entry(Model):
    """One transaction. The parts of a command that stopped to ask share its number.

    `uses` are the records that it read, and `claims` the names that it took or freed.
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
    events: tuple[Event, ...]

    @property
    def written(self) -> set[str]:
        return set(self.claims).union(*(event.written for event in self.events))


REVERSALS = ("undo", "redo", "reversal")
"""The kinds of event that only take back or put back what other events did."""


class Fold:
    """The records that a run of events has changed, over those that `read` supplies."""

    def __init__(self, read: Callable[[str], Document | None]) -> None:
        self._read = read
        self.changed: Documents = {}

    def __getitem__(self, record_id: str) -> Document | None:
        return self.changed[record_id] if record_id in self.changed else self._read(record_id)

    def apply(self, edits: dict[str, Edit], moves: Iterable[Move]) -> None:
        for record_id, edit in edits.items():
            if edit.after is not None:
                self.changed[record_id] = self._expect(record_id, edit.before) | edit.after
        for move in moves:
            self._move(move)
        for record_id, edit in edits.items():
            if edit.after is None:
                self._expect(record_id, edit.before)
                self.changed[record_id] = None

    def _expect(self, record_id: str, fields: Document | None) -> Document:
        now = self[record_id]
        if (now is None) != (fields is None) or (
            now and fields and any(now.get(k) != v for k, v in fields.items())
        ):
            raise Inconsistent(f"{record_id} is not as the event found it")
        return now or {}

    def _move(self, move: Move) -> None:
        holder = self[move.holder]
        if holder is None or "purse" not in holder:
            raise Inconsistent(f"{move.holder} has no purse")
        purse = dict(holder["purse"])
        balance = Fraction(purse.pop(move.what, 0)) + move.amount
        if balance < 0:
            raise Inconsistent(f"the {move.what} of {move.holder} falls below zero")
        if balance:
            purse[move.what] = int(balance) if balance.denominator == 1 else str(balance)
        self.changed[move.holder] = holder | {"purse": purse}


def reversal(
    events: Sequence[Event], read: Callable[[str], Document | None], why: str
) -> tuple[dict[str, Edit], list[Move], Documents]:
    """The net edits and moves that take these events back, and the records as they then stand."""
    fold = Fold(read)
    totals: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for event in reversed(events):
        back = [move.model_copy(update={"amount": -move.amount}) for move in reversed(event.moves)]
        fold.apply({i: Edit(before=edit.after, after=edit.before) for i, edit in event.edits.items()}, back)
        for move in back:
            totals[move.holder, move.what] += move.amount
    edits = {}
    for record_id, after in fold.changed.items():
        before = read(record_id)
        if before and after:
            if fields := [name for name in after if name != "purse" and after[name] != before[name]]:
                edits[record_id] = Edit(
                    before={n: before[n] for n in fields}, after={n: after[n] for n in fields}
                )
        elif before or after:
            edits[record_id] = Edit(before=_penniless(before), after=_penniless(after))
    moves = [Move(holder=holder, what=what, amount=n, why=why) for (holder, what), n in totals.items() if n]
    return edits, moves, fold.changed


def _penniless(record: Document | None) -> Document | None:
    """A purse is filled and emptied only by moves."""
    return record | {"purse": {}} if record and "purse" in record else record
