"""Events and records as rows of the campaign's tables."""

import json
from typing import Any

from pydantic import TypeAdapter

from craftwright.campaign.state.events import Edit, Event, Inconsistent
from craftwright.campaign.state.records import Listing, kind_of
from craftwright.core.effort import count_step
from craftwright.core.model import Document
from craftwright.engine.pack import search_text

EVENT = TypeAdapter(Event)
EVENT_COLUMNS = (
    "kind, text, day, downtime, who, job, purpose, answer, source, sides, turn, again, outcome, facts"
)
# sqlite3 is slow to bind None or bytes, which matters when a command has many events.
EVENT_VALUES = "?, ?, ?, nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), nullif(?, '')"
_EDITS = TypeAdapter(dict[str, Edit], config={"defer_build": True})
_FACTS = {"hours", "unused", "moves", "card", "correction", "caption", "number_hint"}
_NO_THROW = (None,) * 7
dumps = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def loads(text: str) -> Document:
    try:
        document = json.loads(text)
    except (ValueError, TypeError):
        document = None
    if not isinstance(document, dict):
        raise Inconsistent("a record cannot be read")
    return document


def event_row(event: Event) -> tuple[object, ...]:
    thrown: tuple[object, ...] = _NO_THROW
    if throw := event.throw:
        answer = throw.answer if isinstance(throw.answer, str) else bytearray(throw.answer)
        thrown = throw.purpose, answer, throw.source, throw.sides, throw.turn, int(throw.again), throw.outcome
    facts = edits = ""
    is_described = event.card or event.caption or event.number_hint
    if is_described or event.moves or event.unused or event.hours.numerator or event.correction:
        facts = EVENT.dump_json(event, include=_FACTS, exclude_defaults=True).decode()
    if event.edits:
        edits = _EDITS.dump_json(event.edits).decode()
    who = " ".join(event.who)
    return event.kind, event.text, event.day, event.downtime or 0, who, event.job, *thrown, facts, edits


def event_of(row: tuple[Any, ...]) -> Event:
    """Return the event in a row, which holds `EVENT_COLUMNS` and then the edits or None."""
    count_step()
    return EVENT.validate_python(event_document(row))


def event_document(row: tuple[Any, ...]) -> Document:
    """Return the event in such a row as plain data, without checking it."""
    kind, text, day, downtime, who, job, purpose, answer, *rest_of_throw, facts, edits = row
    fields = {"kind": kind, "text": text, "day": day, "downtime": downtime, "job": job}
    fields["who"] = str(who).split()
    if purpose:
        source, sides, turn, again, outcome = rest_of_throw
        answer = tuple(answer) if isinstance(answer, bytes) else answer
        thrown = {"purpose": purpose, "answer": answer, "source": source, "sides": sides, "turn": turn}
        fields["throw"] = thrown | {"by": who, "again": again, "outcome": outcome}
    if edits:
        fields["edits"] = loads(edits)
    return fields | loads(facts) if facts else fields


def record_row(record_id: str, document: Document | None) -> tuple[object, ...]:
    kind, number = kind_of(record_id), record_id.partition(":")[2]
    is_numbered = number.isdecimal() and len(number) < 15 and kind != Listing.kind
    place = record_id, kind, int(number) if is_numbered else None
    if document is None:
        return *place, None, None, None, None, None
    words = trade = None
    if kind == Listing.kind:
        trade = document["article"].get("trade", "")
        words = search_text(document["name"], trade)
    return *place, document.get("gone", False), document.get("owner"), words, trade, dumps(document)
