"""The log as lines."""

from collections.abc import Sequence

from craftwright.app.reports.finished import Finished, finished_by
from craftwright.campaign.state.events import REVERSALS, Move, Throw
from craftwright.campaign.state.records import COIN, MATERIALS
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import superseded
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, quoted
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted
from craftwright.store.tables import Logged, Tables


class Posting(Model):
    holder: str
    holder_id: str
    what: str
    amount: Number
    why: str


class LogLine(Model):
    """One event. `void` is `undone` or `corrected` if it no longer counts.

    `targets` are the commands that an undo or a redo took back or put back.
    """

    seq: int
    command: int
    day: int
    date: str
    kind: str
    text: str
    void: str | None
    who: list[str]
    job: str | None
    hours: Number
    throw: Throw | None
    moves: list[Posting]
    result: Card | None
    finished: Finished | None
    targets: list[int]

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


class Feed(Report):
    """The next events, oldest first. `last` is the `after` of the next call; `latest` ends the whole log."""

    events: list[LogLine]
    last: int
    more: bool
    latest: int

    @property
    def results_to_show(self) -> list[Card]:
        return [event.result for event in self.events if event.result and not event.void]


def what_moved(view: View, move: Move) -> str:
    return move.what if move.what in (COIN, MATERIALS) else f"materials from {view.name(move.what)}"


def _targets(view: View, logged: Logged) -> list[int]:
    if logged.event.kind not in REVERSALS:
        return []
    entry, _ = view.storage.entries(logged.command)[0]
    return [entry.target] if entry.target else list(entry.replaces)


def log_line(view: View, logged: Logged) -> LogLine:
    seq, command, void, event = logged
    return LogLine(
        seq=seq,
        command=command,
        date=view.date(event.day),
        void=void,
        result=event.card,
        finished=None if void else finished_by(view, event),
        targets=_targets(view, logged),
        moves=[
            Posting(
                holder=view.name(m.holder),
                holder_id=m.holder,
                what=what_moved(view, m),
                amount=m.amount,
                why=m.why,
            )
            for m in event.moves
        ],
        **{name: getattr(event, name) for name in ("day", "kind", "text", "who", "job", "hours", "throw")},
    )


def _lines(view: View, found: Sequence[Logged]) -> list[LogLine]:
    """The lines of these events. Any that a correction has replaced are marked."""
    replaced = superseded(view, (logged.event.job for logged in found))
    return [
        log_line(view, each._replace(void="corrected") if each.seq in replaced else each) for each in found
    ]


def _card(view: View, lines: list[LogLine], lead: str) -> Card:
    dates = view.settings.dates
    rows = tuple(
        (
            str(line.command),
            dates.cell(line.day),
            line.text + (f" [{'; '.join(line.marks)}]" if line.marks else ""),
        )
        for line in lines
        if line.kind != "wait"
    )
    return Card(
        "Log", lead, tables=(Table("", ("Number", dates.column, "What happened"), rows),) if rows else ()
    )


def log_report(view: View, found: Sequence[Logged], limit: int) -> Log:
    lines = _lines(view, found[:limit][::-1])
    more = len(found) > limit
    lead = f"The latest {counted(len(lines), 'event')}." if more else ""
    if not lines:
        lead = "Nothing in the log matches."
    return Log(card=_card(view, lines, lead), events=lines, earlier=lines[0].seq if more else None)


def feed_report(view: View, tables: Tables, after: int, limit: int) -> Feed:
    # No number is given twice, so a reader whose last event was lost with a restore is always found out.
    latest = next(tables.log(limit=1)).seq
    if after and not (0 < after <= latest and tables.has_event(after)):
        remedy = f"If a backup was put back, start again from 0. The latest event is {latest}."
        raise Illegal(f"The log has no event {quoted(after)}.", remedy, "after")
    lines = _lines(view, list(tables.log(after=after, limit=limit)))
    last = lines[-1].seq if lines else after
    card = _card(view, lines, "" if lines else "Nothing new has happened.")
    return Feed(card=card, events=lines, last=last, more=last < latest, latest=latest)
