"""The log as lines."""

from collections.abc import Sequence

from craftwright.campaign.events import Move, Throw
from craftwright.campaign.records import COIN, MATERIALS
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted
from craftwright.store.tables import Logged


class Posting(Model):
    holder: str
    what: str
    amount: Number
    why: str


class LogLine(Model):
    """One event. `void` is `undone` or `corrected` if it no longer counts."""

    seq: int
    command: int
    day: int
    kind: str
    text: str
    void: str | None
    job: str | None
    throw: Throw | None
    moves: list[Posting]
    result: Card | None

    @property
    def marks(self) -> list[str]:
        throw, marks = self.throw, [self.void] if self.void else []
        if throw and throw.turn:
            marks.append(f"{throw.source} roll {throw.turn}")
        return [*marks, "rolled again after an undo"] if throw and throw.again else marks


class Log(Report):
    """A page of events, oldest first. `earlier` is the `before` that gives the page before this one."""

    events: list[LogLine]
    earlier: int | None


def what_moved(view: View, move: Move) -> str:
    return move.what if move.what in (COIN, MATERIALS) else f"materials from {view.name(move.what)}"


def log_report(view: View, found: Sequence[Logged], limit: int) -> Log:
    lines = [
        LogLine(
            seq=seq,
            command=command,
            void=void,
            result=event.card,
            moves=[
                Posting(holder=view.name(m.holder), what=what_moved(view, m), amount=m.amount, why=m.why)
                for m in event.moves
            ],
            **{name: getattr(event, name) for name in ("day", "kind", "text", "job", "throw")},
        )
        for seq, command, void, event in reversed(found[:limit])
    ]
    rows = tuple(
        (str(line.command), str(line.day), line.text + (f" [{'; '.join(line.marks)}]" if line.marks else ""))
        for line in lines
    )
    more = len(found) > limit
    lead = f"The latest {counted(len(lines), 'event')}." if more else ""
    if not lines:
        lead = "Nothing in the log matches."
    card = Card("Log", lead, tables=(Table("", ("Command", "Day", "What happened"), rows),) if rows else ())
    return Log(card=card, events=lines, earlier=lines[0].seq if more else None)
