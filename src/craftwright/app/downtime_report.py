"""What everyone did in one downtime."""

from collections.abc import Iterable
from fractions import Fraction

from craftwright.campaign.events import Event
from craftwright.campaign.records import COIN, Character, JobRecord, Stash, kind_of
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal
from craftwright.core.model import Report
from craftwright.core.numbers import show
from craftwright.store.tables import Logged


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
