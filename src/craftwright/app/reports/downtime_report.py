"""What everyone did in one downtime."""

from craftwright.campaign.commands.time import downtime_text, unused_text
from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import (
    COIN,
    ZERO,
    Character,
    Downtime,
    JobRecord,
    Settings,
    Stash,
    kind_of,
)
from craftwright.campaign.state.view import View
from craftwright.campaign.work.job_history import superseded
from craftwright.core.calendar import show_hours
from craftwright.core.card import Card, bullets, with_rows
from craftwright.core.errors import Illegal
from craftwright.core.model import Document, Report
from craftwright.store.rows import dumps
from craftwright.store.tables import Logged, Tables

_NOTABLE_KINDS = (
    "finish",
    "commission",
    "delivery",
    "abandon",
    "handover",
    "share",
    "buy",
    "sell",
    "mend",
    "noise",
    "correction",
    "adjustment",
)


def downtime_report(view: View, tables: Tables, number: int | None) -> Report:
    latest = view.settings.downtimes
    if not 1 <= (number := latest if number is None else number) <= latest:
        remedy = f"Choose 1 to {latest}." if latest else "Open one first."
        raise Illegal("There has been no such downtime.", remedy, "number")
    found = [e for e in tables.log(downtime=number, counting=True) if e.event.kind != "roll" or e.event.moves]
    replaced = superseded(view, (logged.event.job for logged in found))
    found = [logged for logged in found if logged.seq not in replaced or logged.event.moves]
    edits = [event for *_, event in tables.log(downtime=number, counting=True, having="edits")]
    opening, extensions = edits[0], [event for event in edits if event.kind == "extension"]
    settings = (extensions[-1] if extensions else opening).edits[Settings.kind].after or {}
    downtime = Downtime.model_validate(settings["downtime"])
    closing = next((e for *_, e in found[1:] if e.kind == "downtime"), None)
    people = dict.fromkeys(w for *_, e in found for w in e.who if kind_of(w) in (Character.kind, Stash.kind))
    lists = [bullets(view.name(who), _summary_for(view, tables, who, found)) for who in people]
    span = f"{view.settings.dates.span(opening.day, closing.day)}." if closing else "It is still open."
    card = Card(
        f"{view.settings.name}: downtime {number}",
        f"{downtime_text(view, downtime)}. {span}",
        tables=with_rows(*lists),
        notes=(f"Downtime ends. {unused_text(view, closing.unused)}",) if closing and closing.unused else (),
    )
    return Report(card=card)


def _as_it_stood(view: View, tables: Tables, job: str, last: int) -> JobRecord:
    """Rebuild a job's record as it was just after the event numbered `last`."""
    document: Document = {}
    for *_, event in tables.log(job=job, before=last + 1, counting=True, having="edits"):
        document = event.edits[job].applied(document) if job in event.edits else document
    record = view.parse(job, dumps(document))
    assert isinstance(record, JobRecord)
    return record


def _summary_for(view: View, tables: Tables, who: str, found: list[Logged]) -> list[str]:
    mine: list[Event] = [event for *_, event in found if who in event.who]
    hours, coins = sum((event.hours for event in mine), ZERO), view.rules.coins
    hours += sum(event.correction.hours.get(who, ZERO) for event in mine if event.correction)
    lines = [f"Worked {show_hours(hours)}."] if hours else []
    lines += [
        f"{view.settings.dates.heading(event.day)}: {event.text}"
        for event in mine
        if event.kind in _NOTABLE_KINDS
    ]
    ended = {event.job for *_, event in found if event.kind in ("finish", "abandon")}
    stints = {e.job: seq for seq, *_, e in found if e.kind in ("stint", "adjustment") and who in e.who}
    for job, last in stints.items():
        if job and job not in ended:
            progress = view.bench.progress(view, _as_it_stood(view, tables, job, last))[1]
            lines.append(f"Unfinished: {view.get(JobRecord, job).title}, {progress}.")
    moves = [move for event in mine for move in event.moves if move.holder == who]
    for label, is_coin in (("Coin", True), ("Materials", False)):
        if amounts := [move.amount for move in moves if (move.what == COIN) == is_coin]:
            came, went = (sum((abs(n) for n in amounts if n * sign > 0), ZERO) for sign in (1, -1))
            lines.append(f"{label}: {coins.show(came)} in, {coins.show(went)} out.")
    return lines
