"""A wish list's deadline, which is a day on the calendar."""

from fractions import Fraction
from math import ceil
from typing import NamedTuple

from craftwright.campaign.state.records import ZERO, Character, WishList
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Malformed, TooLarge, about
from craftwright.core.model import Amount

MAX_HOURS = 10_000


class Deadline(NamedTuple):
    """The list is `due` at the dawn of a day. `until` is the hour on each worker's clock when time is up."""

    due: int
    until: dict[str, Fraction]


def party_day(view: View) -> int:
    """Return the latest day that every character has reached."""
    return min((view.day_of(each.id) for each in view.all(Character)), default=view.day_of(None))


def is_followed(view: View) -> bool:
    """Return whether the status shows a wish list. It does so until the day after the list was due."""
    return any(party_day(view) <= kept.due for kept in view.all(WishList))


def kept_deadline(view: View, kept: WishList) -> Deadline:
    last = max(kept.until.values(), default=ZERO)
    return Deadline(kept.due, {worker.id: kept.until.get(worker.id, last) for worker in view.workers()})


def _hours_from(view: View, today: int, within: Amount) -> Fraction:
    """Return the hours from the start of today to a deadline, typed as a length of time or its last day."""
    dates, calendar = view.settings.dates, view.rules.calendar
    if not dates.is_date(within):
        return Fraction(calendar.read_with_unit(within))
    if (last := dates.read(str(within), today)) < today:
        raise Illegal(
            f"It is {view.date(today)} already, so {view.date(last)} has passed.", "Give a later day."
        )
    return Fraction((last + 1 - today) * calendar.day_hours)


def new_deadline(view: View, within: Amount | None, seat: str) -> Deadline:
    """Return the deadline that was typed, or else the end of the open downtime.

    Time counts from a player's own day. For the GM it counts from the day that everyone has reached.
    """
    settings, day_hours = view.settings, int(view.rules.calendar.day_hours)
    today = view.day_of(seat) if isinstance(view.maybe(seat), Character) else party_day(view)
    start = settings.hour + (today - settings.day) * day_hours
    with about("within"):
        end = view.closing if within is None else start + _hours_from(view, today, within)
        if end is None:
            raise Malformed("No deadline was given.", "Say how long there is, like “40 days”.")
        if end - start > MAX_HOURS:
            raise TooLarge(
                f"A plan looks at most {MAX_HOURS // day_hours:,} days ahead.", "Plan it in parts."
            )
    due = settings.day + ceil((end - settings.hour) / day_hours)
    return Deadline(due, {worker.id: end for worker in view.workers()})
