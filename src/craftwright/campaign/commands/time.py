"""Commands about downtime, the calendar and the campaign's settings."""

from fractions import Fraction
from math import ceil
from typing import Annotated

from pydantic import BeforeValidator, Field

from craftwright.campaign.commands.base import (
    Command,
    Rename,
    Serial,
    check_downtime,
    described,
    note_changes,
)
from craftwright.campaign.goods.market import sell_offered
from craftwright.campaign.goods.towns import move_party, town_at
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Character, Downtime
from craftwright.campaign.state.view import View
from craftwright.campaign.work.orders import question
from craftwright.core.calendar import show_hours
from craftwright.core.dates import Dates, read_months
from craftwright.core.errors import Illegal, Malformed, about, listed
from craftwright.core.model import Amount, Document, Label, Remark
from craftwright.core.numbers import Typed, counted
from craftwright.engine.options import Argument, Option, given

MAX_DAYS = 36_500
Days = Annotated[Amount, Argument("How many days, or like “3 weeks”.")]
Span = Annotated[Amount, Argument("How many days, or like “3 weeks” or “4 hours”.")]
_FREE_TIME = Option(
    "Whether players may work with no downtime open. If not, their work waits for the GM's yes.",
    flag="--free-time/--granted-time",
)


def _whole_days(view: View, time: Typed) -> int:
    calendar = view.rules.calendar
    with about("days"):
        days = calendar.read(time, bare_days=True) / calendar.day_hours
        if days.denominator != 1 or not 1 <= days <= MAX_DAYS:
            raise Illegal(f"{counted(days, 'day')} will not do.", f"Give whole days, from 1 to {MAX_DAYS:,}.")
    _check_none_open(view)
    return int(days)


def _check_none_open(view: View) -> None:
    if view.settings.downtime:
        raise Illegal("A downtime is open.", "Close it first, or extend it.")


def _open_downtime(view: View) -> Downtime:
    if view.settings.downtime is None:
        raise Illegal("No downtime is open.", "Open one first.")
    return view.settings.downtime


def _length(view: View, time: Typed, so_far: int = 0) -> Document:
    """Return the `days` and `hours` of a downtime that lasts this time, on top of any hours `so_far`."""
    calendar = view.rules.calendar
    with about("days"):
        hours = calendar.read(time, bare_days=True)
        days = ceil((so_far + hours) / calendar.day_hours)
        if hours.denominator != 1 or hours < 1 or days > MAX_DAYS:
            remedy = f"Give whole days or hours. A downtime lasts from 1 hour to {MAX_DAYS:,} days."
            raise Illegal(f"{calendar.show(hours)} will not do.", remedy)
    total = so_far + int(hours)
    return {"days": days, "hours": total if total % calendar.day_hours else None}


def _time_text(view: View, hours: int) -> str:
    days, rest = divmod(hours, view.rules.calendar.day_hours)
    return listed(counted(count, unit) for count, unit in ((days, "day"), (rest, "hour")) if count)


def loose_ends(view: View) -> list[str]:
    """Return a sentence for each character who has hours left in the downtime, and for each open question."""
    lines, asked = [], [job for job in view.jobs() if question(view, job)]
    for character in view.all(Character):
        if left := view.hours_left(character):
            lines.append(f"{character.name} has {counted(left, 'hour')} left.")
        theirs = (job for job in asked if job.owner == character.id)
        lines += [f"{character.name} has a question to answer about {job.name}." for job in theirs]
    return lines


def downtime_text(view: View, downtime: Downtime) -> str:
    place = f" at {downtime.place}" if downtime.place else ""
    length = _time_text(view, downtime.hours) if downtime.hours else counted(downtime.days, "day")
    return length + place + view.bench.conditions(view, downtime)


def unused_text(view: View, unused: dict[str, Fraction]) -> str:
    hours = [f"{view.name(who)} {show_hours(left)}" for who, left in unused.items()]
    return f"Unused: {listed(hours)}." if hours else ""


class BaseOpenDowntime(Command):
    """Open a downtime: days in a town, or a few hours at camp."""

    verb, words = "open-downtime", "downtime open"
    examples = ["14", '"3 weeks" --place Millbrook', '"4 hours" --place camp']
    days: Span
    place: Annotated[Remark, Option("Where it is spent. A town's name takes the party there.", "NAME")] = ""

    def conditions(self, view: View) -> Document:
        """Return the ruleset's own fields of the downtime."""
        return {}

    def _go_there(self, draft: Draft) -> list[str]:
        """Move the party to the downtime's place, and return what there is to say about that."""
        if not self.place:
            return []
        town, notes = town_at(draft, self.place), []
        if draft.town and not town:
            notes.append(f"{self.place} is not one of the towns, so the party leaves {draft.town.name}.")
        return notes + move_party(draft, town)

    def apply(self, draft: Draft) -> None:
        length = _length(draft, self.days)
        _check_none_open(draft)
        notes = self._go_there(draft)
        number, place = draft.settings.downtimes + 1, draft.town.name if draft.town else self.place
        downtime = Downtime(number=number, place=place, **length, **self.conditions(draft))
        draft.change(draft.settings, downtime=downtime, downtimes=downtime.number, **draft.next_dawn())
        text = " ".join([f"Downtime begins: {downtime_text(draft, downtime)}.", *notes])
        draft.note("downtime", text, day=draft.settings.day)


class ExtendDowntime(Command):
    """Make the open downtime longer, for everyone."""

    verb, words, examples = "extend-downtime", "downtime extend", ["3", '"4 hours"']
    days: Span
    downtime: Annotated[Serial | None, Option("Extend it only if this is the open downtime's number.")] = None

    def apply(self, draft: Draft) -> None:
        check_downtime(draft, self.downtime)
        downtime, day_hours = _open_downtime(draft), draft.rules.calendar.day_hours
        longer = downtime.model_copy(update=_length(draft, self.days, downtime.length(day_hours)))
        draft.change(draft.settings, downtime=longer)
        more = _time_text(draft, longer.length(day_hours) - downtime.length(day_hours))
        last_day = draft.date(draft.settings.day + longer.days - 1)
        draft.note("extension", f"The downtime is extended by {more}. It now ends on {last_day}.")


class CloseDowntime(Command):
    """Close the downtime. Unused hours are lost."""

    verb, words, confirm = "close-downtime", "downtime close", "always"

    def remarks(self, view: View) -> list[str]:
        if lines := loose_ends(view):
            return [*lines, "Any hours that have not been used are lost."]
        return ["Everyone has used their hours, and no question is waiting."]

    def apply(self, draft: Draft) -> None:
        settings, downtime = draft.settings, _open_downtime(draft)
        sell_offered(draft)
        unused = {c.id: left for c in draft.all(Character) if (left := draft.hours_left(c))}
        day = settings.day + downtime.days
        dawn = settings.hour + downtime.days * draft.rules.calendar.day_hours
        draft.change(settings, downtime=None, day=day, hour=dawn)
        text = f"Downtime ends. {unused_text(draft, unused)}".strip()
        draft.note("downtime", text, day=day - 1, downtime=downtime.number, unused=unused)
        draft.facts["summary"] = text


class PassTime(Command):
    """Move the calendar on by days in which no one works."""

    verb, words, examples = "pass-time", "pass", ["10"]
    days: Days

    def apply(self, draft: Draft) -> None:
        days = _whole_days(draft, self.days)
        draft.change(draft.settings, **draft.next_dawn(days))
        passing = counted(days, "day passes", "days pass")
        draft.note("time", f"{passing}. It is {draft.date(draft.settings.day)}.")


class BaseConfigure(Command):
    """Change the campaign's name or settings."""

    verb = "configure"
    name: Rename = None
    virtual_only: Annotated[
        bool | None, Option("Whether players must use virtual dice.", flag="--virtual-only/--any-dice")
    ] = None
    free_time: Annotated[bool | None, _FREE_TIME] = None

    def apply(self, draft: Draft) -> None:
        changes = described(given(self), draft.settings)
        draft.change(draft.settings, **given(self))
        note_changes(draft, draft.settings.name, changes)


_Lists = Annotated[
    tuple[Annotated[str, Field(max_length=20_000)], ...],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]
_MONTHS = Option("The months in order, each with its days, like “Thaw 30, Sowing 31”.", "LIST")


class EditCalendar(Command):
    """Name the months and set the date. This changes what the days are called, and no time passes."""

    verb, words = "edit-calendar", "calendar"
    examples = ['--months "Thaw 30, Sowing 31, Midsummer 1" --starts "12 Thaw 720"', '--today "3 Sowing"']
    months: Annotated[_Lists, _MONTHS] = ()
    starts: Annotated[Label | None, Option("The date of the campaign's first day.", "DATE")] = None
    today: Annotated[Label | None, Option("Or today's date, in a campaign under way.", "DATE")] = None
    numbered: Annotated[bool, Option("Forget the months, and go back to numbered days.")] = False

    def _dates(self, view: View) -> Dates:
        if self.numbered:
            if given(self, "months", "starts", "today"):
                raise Malformed("Numbered days have no months or dates.", "Leave one out.", "numbered")
            return Dates()
        if self.starts and self.today:
            raise Malformed("The starting date and today's date fix each other.", "Give only one.", "today")

        dates, date = view.settings.dates, self.starts or self.today
        with about("months"):
            months = read_months(self.months, view.rules.calendar.month_days) or dates.months
            if not months:
                raise Malformed("The months have no names yet.", "List them, like Thaw 30, Sowing 31.")
            if date is None:
                return dates.with_months(months)
        with about("starts" if self.starts else "today"):
            return dates.with_date(1 if self.starts else view.today, date, months)

    def apply(self, draft: Draft) -> None:
        dates = self._dates(draft)
        today = f"It is {dates.show(draft.today)}."
        if dates == draft.settings.dates:
            raise Illegal(f"That would change nothing. {today}", "Give other months, or another date.")
        draft.change(draft.settings, dates=dates)
        if dates.months:
            days, months = counted(dates.year_days, "day"), counted(len(dates.months), "month")
            draft.note("edit", f"{today} The year has {days}, in {months}.")
        else:
            draft.note("edit", f"{today} The days are numbered again.")
