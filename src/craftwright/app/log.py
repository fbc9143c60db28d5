"""The log as lines, and what one command did."""

from collections.abc import Sequence

from craftwright.app.status import Prompt
from craftwright.campaign.events import Entry, Event, Move, Throw
from craftwright.campaign.records import COIN, MATERIALS
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted
from craftwright.store.tables import Logged

_BRIEF = 24
_ROUTINE = ("roll", "mishap", "payment")
_UNTOLD = ("wait", "day")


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


class Done(Report):
    """What a command did. `waits` says why a crafter stopped; `results` are the cards of finished jobs."""

    command: int | None
    summary: str
    lines: list[str]
    waits: list[str]
    prompts: list[Prompt]
    results: list[Card]
    proposed: bool = False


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


def done_report(entry: Entry | None, every: list[Event], waits: list[str], prompts: list[Prompt]) -> Done:
    """A long stint is told by its summary and what was notable in it; the log has the rest."""
    events = [event for event in every if event.kind not in _UNTOLD]
    told = events if len(events) <= _BRIEF else [event for event in events if event.kind not in _ROUTINE]
    lines = [f"{e.text} (Rolled again after an undo.)" if e.throw and e.throw.again else e.text for e in told]
    if len(told) < len(events):
        rolls = sum(bool(e.throw and e.throw.turn) for e in events)
        lines.append(f"The log has all {counted(rolls, 'roll')}.")
    idle = "The work still waits." if prompts else "Nothing new: the campaign has all of that already."
    summary = entry.summary if entry else idle
    rest = lines[1:] if lines[:1] == [summary] else lines
    asked = [
        f"{prompt.name}, {prompt.job_title}: {prompt.question}"
        + (f" ({', '.join(prompt.options)})" if prompt.kind == "choice" else "")
        for prompt in prompts
    ]
    tables = [Table("", ("",), tuple((line,) for line in rest))] if rest else []
    tables += [Table("Waiting", ("",), tuple((line,) for line in waits + asked))] if waits or asked else []
    return Done(
        card=Card(summary, tables=tuple(tables)),
        command=entry.command if entry else None,
        summary=summary,
        lines=lines,
        waits=waits,
        prompts=prompts,
        results=[event.card for event in events if event.card],
        proposed=entry is not None and entry.verb == "propose",
    )
