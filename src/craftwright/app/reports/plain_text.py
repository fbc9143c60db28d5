"""Logged sentences as pages show them. A page has links, so no one needs a number to type."""

import re
from collections.abc import Iterator, Sequence

from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import Item, JobRecord
from craftwright.campaign.state.view import View


def without_numbers(view: View, text: str, events: Sequence[Event] = ()) -> str:
    """Return a sentence without the numbers of its items, jobs and proposals.

    A number is dropped only where it follows the name of the record that has it, so an item that someone
    has called "Sword #1" keeps its name. The sentence's `events` supply the names of records since undone.
    """
    for event in events:
        text = text.replace(event.number_hint, "", 1)
    changes = {}
    for number in re.findall(r"#(\d{1,18})", text):
        for kind in (Item.kind, JobRecord.kind):
            for name in _names_of(view, f"{kind}:{number}", events):
                changes[f"{name} #{number}"] = name
    # The longest goes first, so that "Sword #1 #2" is not taken for item 1, which may be a "Sword".
    found = sorted((each for each in changes if each in text), key=len, reverse=True)
    if not found:
        return text
    return re.sub(rf"(?:{'|'.join(map(re.escape, found))})(?!\d)", lambda match: changes[match[0]], text)


def _names_of(view: View, record_id: str, events: Sequence[Event]) -> Iterator[str]:
    """Yield the name that a record has now, and any that it had in these events."""
    if record := view.maybe(record_id):
        yield record.name
    for edit in (event.edits[record_id] for event in events if record_id in event.edits):
        yield from (fields["name"] for fields in (edit.before, edit.after) if fields and "name" in fields)
