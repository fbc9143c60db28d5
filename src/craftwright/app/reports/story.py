"""The log as a story: a line for each thing done, grouped by day."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from pydantic import Field

from craftwright.app.reports.log import LogLine, log_line, marking_corrected
from craftwright.app.reports.plain_text import without_numbers
from craftwright.campaign.changes.deeds import Deed, deeds_of, name_for_undo, payments
from craftwright.campaign.state.events import IRREVERSIBLE, REVERSALS, Event
from craftwright.campaign.state.storage import LoggedCommand
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Table
from craftwright.core.model import Model, Report
from craftwright.store.tables import Logged, Tables

_MOST_ROLLS = 10


class Reversal(Model):
    """An undo or redo that can be asked for. `what` names everything that it would take back or put back."""

    verb: Literal["undo", "redo"]
    command: int
    what: str


class StoryLine(Model):
    """One thing that was done. `void` is `undone` or `corrected` if it no longer counts.

    `rolls` has its latest rolls and choices, and `has_more_rolls` says that the job's log has earlier ones.
    `coin` says what was paid and received, and `result` is the card of a job that it finished.
    """

    seq: int
    command: int
    text: str
    void: str | None
    job: str | None
    coin: list[str]
    rolls: list[LogLine]
    has_more_rolls: bool
    result: Card | None
    reversal: Reversal | None
    plain_text: str = Field(default="", exclude=True)


class StoryDay(Model):
    day: int
    date: str
    lines: list[StoryLine]


class Story(Report):
    """A page of the story, oldest first. `earlier` is the `before` that gives the page before this one.

    `undo` and `redo` are what those commands would act on now, if they were given no number.
    """

    days: list[StoryDay]
    earlier: int | None
    undo: Reversal | None
    redo: Reversal | None


def _reversal(view: View, command: LoggedCommand, deeds: Sequence[Deed]) -> Reversal | None:
    if command.verb in IRREVERSIBLE or command.corrected_by:
        return None
    events = [event for deed in deeds for event in deed.events]
    what = without_numbers(view, name_for_undo(deeds, command.summary), events)
    return Reversal(verb="redo" if command.undone_by else "undo", command=command.number, what=what)


def _events(tables: Tables, command: LoggedCommand) -> list[Logged]:
    # One more than is shown, to learn whether there are more.
    return tables.command_events(command, most_rolls=_MOST_ROLLS + 1)


def _next_reversal(view: View, tables: Tables, undone: bool) -> Reversal | None:
    command = tables.latest(undone)
    if command is None or (undone and command.undone_by != tables.last_command()):
        return None
    return _reversal(view, command, deeds_of(view, [logged.event for logged in _events(tables, command)]))


def _line(view: View, deed: Deed, found: list[Logged], reversal: Reversal | None) -> StoryLine:
    rolls = [logged for logged in found if logged.event.throw]
    results = [logged.event.card for logged in found if logged.event.card and not logged.void]
    moves = (move for event in deed.events if event.kind not in REVERSALS for move in event.moves)
    return StoryLine(
        seq=found[0].seq,
        command=found[0].command,
        text=deed.text,
        plain_text=without_numbers(view, deed.text, deed.events),
        void=next((logged.void for logged in found if logged.void), None),
        job=deed.events[-1].job,
        coin=payments(view, moves),
        rolls=[log_line(view, logged) for logged in rolls[-_MOST_ROLLS:]],
        has_more_rolls=len(rolls) > _MOST_ROLLS,
        result=results[0] if len(results) == 1 else None,
        reversal=reversal,
    )


def _card(days: list[StoryDay], is_partial: bool) -> Card:
    if not days:
        return Card("Log", "Nothing in the log matches.")
    tables = []
    for day in days:
        rows = (
            (str(line.command), line.text + (f" [{line.void}]" if line.void else "")) for line in day.lines
        )
        tables.append(Table(day.date, ("", ""), tuple(rows)))
    note = "To undo something, give the number beside it. To see every roll, use “log --rolls”."
    return Card("Log", "This is the latest part." if is_partial else "", tables=tuple(tables), notes=(note,))


def story_report(
    view: View,
    tables: Tables,
    *,
    who: str | None,
    job: str | None,
    day: int | None,
    before: int | None,
    limit: int,
) -> Story:
    """Return the story of the latest commands that match the filters.

    Args:
        view: The campaign.
        tables: Where its log is stored.
        who: The id of the only person to tell of.
        job: The id of the only job to tell of.
        day: The only day to tell of. Work that ran through that day is included.
        before: Tell only commands with a lower number than this.
        limit: How many lines are wanted. A command is never split, so there may be a few more.
    """

    def matches(event: Event) -> bool:
        return (not who or who in event.who) and job in (None, event.job) and day in (None, event.day)

    lines: list[tuple[int, StoryLine]] = []
    earlier = None
    for command in tables.latest_commands(who, job, day, before, limit + 1):
        if len(lines) >= limit:
            earlier = command.number + 1
            break
        found = marking_corrected(view, _events(tables, command))
        by_event = {id(logged.event): logged for logged in found}
        deeds = deeds_of(view, [logged.event for logged in found])
        reversal = _reversal(view, command, deeds)
        # If no deed matches, the match was a roll that `_events` left out, so all are shown.
        for deed in [deed for deed in deeds if any(map(matches, deed.events))] or deeds:
            own = [by_event[id(event)] for event in deed.events]
            lines.append((deed.day, _line(view, deed, own, reversal)))
    lines.sort(key=lambda pair: (pair[0], pair[1].seq))
    days = [
        StoryDay(day=number, date=view.settings.dates.heading(number), lines=[line for _, line in pairs])
        for number, pairs in groupby(lines, key=lambda pair: pair[0])
    ]
    return Story(
        card=_card(days, earlier is not None),
        days=days,
        earlier=earlier,
        undo=_next_reversal(view, tables, undone=False),
        redo=_next_reversal(view, tables, undone=True),
    )
