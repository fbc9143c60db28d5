"""Reading the log: as lines, as money, as a ledger, and as the report of a downtime."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from craftwright.app.status import Prompt
from craftwright.campaign.events import Entry, Event, Move, Throw
from craftwright.campaign.records import COIN, MATERIALS, Character, JobRecord, Stash, kind_of
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted, show
from craftwright.exchange.ledger import to_csv
from craftwright.store.book import Logged

_BRIEF = 24
_ROUTINE = ("roll", "mishap", "payment", "wait")


class Posting(Model):
    holder: str
    what: str
    amount: Number
    why: str


class Line(Model):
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
            marks += [f"{throw.source} roll {throw.turn}"] + ["rolled again after an undo"] * throw.again
        return marks


class Log(Report):
    """Oldest first. `earlier` is the `before` that gives the page before this one."""

    events: list[Line]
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


class Money(Report):
    """Coin in (+) and out (−), by reason and by job."""

    by_reason: dict[str, Number]
    by_job: dict[str, Number]
    balance: Number


def _what(view: View, move: Move) -> str:
    return move.what if move.what in (COIN, MATERIALS) else f"materials from {view.name(move.what)}"


def log_report(view: View, found: Sequence[Logged], limit: int) -> Log:
    lines = [
        Line(
            seq=seq,
            command=command,
            void=void,
            result=event.card,
            moves=[
                Posting(holder=view.name(m.holder), what=_what(view, m), amount=m.amount, why=m.why)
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
    lead = (
        "Nothing in the log matches."
        if not lines
        else f"The latest {counted(len(lines), 'event')}."
        if more
        else ""
    )
    card = Card("Log", lead, tables=(Table("", ("Command", "Day", "What happened"), rows),) if rows else ())
    return Log(card=card, events=lines, earlier=lines[0].seq if more else None)


def done_report(entry: Entry | None, waits: Iterable[str], prompts: list[Prompt]) -> Done:
    """A long stint is told by its summary and its last few hours; the log has the rest."""
    events = [event for event in entry.events if event.kind != "wait"] if entry else []
    told = events if len(events) <= _BRIEF else [event for event in events if event.kind not in _ROUTINE]
    lines = [
        event.text + " (Rolled again after an undo.)" * bool(event.throw and event.throw.again)
        for event in told
    ]
    if len(told) < len(events):
        lines.append(
            f"The log has all {counted(sum(bool(e.throw and e.throw.turn) for e in events), 'roll')}."
        )
    summary, waits = (
        entry.summary if entry else "Nothing new: the campaign has all of that already.",
        list(waits),
    )
    asked = [f"{prompt.name}, {prompt.job_title}: {prompt.question}" for prompt in prompts]
    tables = [Table("", ("",), tuple((line,) for line in lines))] if lines and lines != [summary] else []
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


def money_report(view: View, found: Iterable[Logged], who: str | None) -> Money:
    by_reason: dict[str, Fraction] = defaultdict(Fraction)
    by_job: dict[str, Fraction] = defaultdict(Fraction)
    for *_, event in found:
        for move in event.moves:
            if move.what == COIN and who in (None, move.holder):
                by_reason[move.why] += move.amount
                if event.job:
                    by_job[event.job] += move.amount
    coins, total = view.rules.coins, sum(by_reason.values(), Fraction())
    reasons = {why: amount for why, amount in sorted(by_reason.items(), key=lambda pair: pair[1]) if amount}
    jobs = {
        view.get(JobRecord, job).title: amount
        for job, amount in sorted(by_job.items(), key=lambda pair: pair[1])
    }
    spent = [f"{coins.show(-amount)} on {why}" for why, amount in reasons.items() if amount < 0]
    tables = [
        Table(
            title,
            (head, "Coin"),
            tuple((name, ("+" if n > 0 else "") + coins.show(n)) for name, n in amounts.items()),
        )
        for title, head, amounts in (("In and out", "Reason", reasons), ("By job", "Job", jobs))
        if amounts
    ]
    title = f"Where {view.name(who)}'s money went" if who else "Where the money went"
    card = Card(
        title, f"Spent {listed(spent) or 'nothing'}. In all: {coins.show(total)}.", tables=tuple(tables)
    )
    return Money(card=card, by_reason=reasons, by_job=jobs, balance=total)


def ledger_csv(view: View, found: Iterable[Logged]) -> str:
    def rows() -> Iterator[tuple[str | int | Fraction, ...]]:
        balances: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
        for _, command, _, event in found:
            for move in event.moves:
                balances[move.holder, move.what] += move.amount
                job, balance = view.name(event.job) if event.job else "", balances[move.holder, move.what]
                yield (
                    command,
                    event.day,
                    view.name(move.holder),
                    _what(view, move),
                    move.amount,
                    balance,
                    move.why,
                    job,
                    event.text,
                )

    unit = view.rules.coins.symbol
    return to_csv(
        (
            "command",
            "day",
            "holder",
            "what",
            f"amount ({unit})",
            f"balance ({unit})",
            "reason",
            "job",
            "event",
        ),
        rows(),
    )


def downtime_number(view: View, number: int | None) -> int:
    latest = view.settings.downtimes
    if not 1 <= (latest if number is None else number) <= latest:
        raise Illegal(
            "There has been no such downtime.",
            f"Choose 1 to {latest}." if latest else "Open one first.",
            "number",
        )
    return number or latest


def downtime_report(view: View, number: int, found: Iterable[Logged]) -> Report:
    events = [logged.event for logged in found]
    marks = [event for event in events if event.kind == "downtime"]
    people = dict.fromkeys(
        who for event in events for who in event.who if kind_of(who) in (Character.kind, Stash.kind)
    )
    tables = [
        Table(view.name(who), ("",), tuple((line,) for line in _doings(view, who, events))) for who in people
    ]
    closed = len(marks) > 1
    lead = marks[0].text.removeprefix("Downtime begins: ") + (
        f" Days {marks[0].day} to {marks[-1].day}." if closed else " It is still open."
    )
    notes = (marks[-1].text,) if closed and "Unused" in marks[-1].text else ()
    return Report(
        card=Card(
            f"{view.settings.name}: downtime {number}",
            lead,
            tables=tuple(t for t in tables if t.rows),
            notes=notes,
        )
    )


def _doings(view: View, who: str, events: list[Event]) -> list[str]:
    mine, coins = [event for event in events if who in event.who], view.rules.coins
    ended = {event.job for event in events if event.kind in ("finish", "abandon")}
    stints = {event.job: event for event in mine if event.kind == "stint"}
    hours = sum((event.hours for event in mine), Fraction())
    lines = [f"Worked {show(hours)} h."] if hours else []
    lines += [
        f"Day {e.day}: {e.text}"
        for e in mine
        if e.kind in ("finish", "abandon", "buy", "sell", "mend", "noise")
    ]
    for job, stint in stints.items():
        if job and job not in ended:
            lines.append(f"Unfinished: {view.get(JobRecord, job).title}, {stint.progress}.")
    for label, is_coin in (("Coin", True), ("Materials", False)):
        amounts = [
            m.amount for event in mine for m in event.moves if m.holder == who and (m.what == COIN) == is_coin
        ]
        if amounts:
            came, went = (sum((abs(n) for n in amounts if n * sign > 0), Fraction()) for sign in (1, -1))
            lines.append(f"{label}: {coins.show(came)} in, {coins.show(went)} out.")
    return lines
