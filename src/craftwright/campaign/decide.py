"""From a command to the entry that records it."""

from craftwright.campaign import (
    adoption,
    goods,
    history,
    people,
    places,
    planning,
    proposals,
    replanning,
    work,
)
from craftwright.campaign.commands import Command
from craftwright.campaign.draft import Draft
from craftwright.campaign.events import Entry
from craftwright.campaign.handlers import handle

DECIDERS = adoption, goods, history, people, places, planning, proposals, replanning, work
"""Importing these modules is what fills the table behind `handle`."""


def decide(command: Command, draft: Draft) -> None:
    """Put a command's events on the draft, or refuse it."""
    handle(command, draft)


def entry_for(draft: Draft, verb: str, time: str, part_of: int | None = None) -> Entry:
    """The draft as one transaction of the log.

    It joins the command `part_of`, unless someone else has meanwhile built on that command or on
    what this touches.
    """
    book = draft.book
    entry = Entry(
        command=book.last_command() + 1,
        verb=verb,
        summary=draft.summary or draft.events[0].text,
        by=draft.by,
        time=time,
        target=draft.target,
        replaces=draft.replaces,
        request=draft.request,
        uses=tuple(sorted(draft.uses.difference(*(event.written for event in draft.events)))),
        claims=tuple(sorted(draft.claims)),
        events=tuple(draft.events),
    )
    earlier = book.standing(part_of) if part_of else None
    if (
        earlier
        and not earlier.undone_by
        and not book.later(earlier.number)
        and not book.later(earlier.number, entry)
    ):
        return entry.model_copy(update={"command": earlier.number})
    return entry
