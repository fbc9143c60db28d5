"""The log event by event: in pages for people, and as a feed for programs."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import takewhile

from pydantic import Field

from craftwright.app.reports.finished import Finished, finished_by
from craftwright.campaign.state.events import REVERSALS, Move, Throw
from craftwright.campaign.state.records import COIN, MATERIALS
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import superseded
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import Illegal, quoted
from craftwright.core.model import Model, Number, Report, fields_named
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

    `targets` are the commands that an undo or a redo took back or put back. If some of the cost of a spell
    of work was logged with earlier events, `moves_in_all` has the whole of it.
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
    moves_in_all: list[Posting] = Field(default=[], exclude=True)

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


def _posting(view: View, move: Move) -> Posting:
    holder, what = view.name(move.holder), what_moved(view, move)
    return Posting(holder=holder, holder_id=move.holder, what=what, amount=move.amount, why=move.why)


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
        moves=[_posting(view, move) for move in event.moves],
        **fields_named(event, "day", "kind", "text", "who", "job", "hours", "throw"),
    )


def marking_corrected(view: View, found: Sequence[Logged]) -> list[Logged]:
    """Return these events, with any that a correction has replaced marked as void."""
    replaced = superseded(view, (logged.event.job for logged in found))
    return [each._replace(void="corrected") if each.seq in replaced else each for each in found]


def _card(view: View, lines: list[LogLine], lead: str) -> Card:
    dates, rows = view.settings.dates, []
    for line in lines:
        if line.kind != "wait":
            marks = f" [{'; '.join(line.marks)}]" if line.marks else ""
            rows.append((str(line.command), dates.cell(line.day), line.text + marks))
    table = Table("", ("Number", dates.column, "What happened"), tuple(rows))
    return Card("Log", lead, tables=with_rows(table))


def _with_whole_cost(view: View, tables: Tables, logged: Logged) -> LogLine:
    """Return an event's line. For a spell of work, add in what was logged as each of its days ended."""
    line = log_line(view, logged)
    if line.kind != "stint" or line.hours <= 1:
        return line
    earlier = tables.log(job=line.job, before=line.seq, limit=line.seq, having="facts")
    same_spell = takewhile(lambda each: each.command == line.command and each.event.kind != "stint", earlier)
    parts = [move for *_, event in same_spell if event.kind in ("day", "payment") for move in event.moves]
    totals: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
    for move in (*parts, *logged.event.moves):
        totals[move.holder, move.what] += move.amount
    in_all = [_posting(view, Move(*purse, amount, "work")) for purse, amount in totals.items() if amount]
    return line.model_copy(update={"moves_in_all": in_all}) if parts else line


def log_report(view: View, tables: Tables, found: Sequence[Logged], limit: int) -> Log:
    lines = [_with_whole_cost(view, tables, each) for each in marking_corrected(view, found[:limit][::-1])]
    more = len(found) > limit
    lead = f"The latest {counted(len(lines), 'event')}." if more else ""
    if not lines:
        lead = "Nothing in the log matches."
    return Log(card=_card(view, lines, lead), events=lines, earlier=lines[0].seq if more else None)


def feed_report(view: View, tables: Tables, after: int, limit: int) -> Feed:
    # Event numbers are never reused, so if a restore lost the reader's last event, `after` is not found.
    latest = next(tables.log(limit=1)).seq
    if after and not (0 < after <= latest and tables.has_event(after)):
        remedy = f"If a backup was put back, start again from 0. The latest event is {latest}."
        raise Illegal(f"The log has no event {quoted(after)}.", remedy, "after")
    found = marking_corrected(view, list(tables.log(after=after, limit=limit)))
    lines = [log_line(view, each) for each in found]
    last = lines[-1].seq if lines else after
    card = _card(view, lines, "" if lines else "Nothing new has happened.")
    return Feed(card=card, events=lines, last=last, more=last < latest, latest=latest)
