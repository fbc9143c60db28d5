"""Commands about downtime, the calendar and the campaign's settings."""

from fractions import Fraction
from typing import Annotated

from craftwright.campaign.commands.base import Command, Rename, described, note_changes
from craftwright.campaign.draft import Draft
from craftwright.campaign.market import sell_offered
from craftwright.campaign.records import Character, Downtime
from craftwright.campaign.towns import move_party, town_at
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, about, listed
from craftwright.core.model import Amount, Document, Remark
from craftwright.core.numbers import Typed, counted, show
from craftwright.engine.options import Argument, Option, given

MAX_DAYS = 36_500
Days = Annotated[Amount, Argument("How many days, or like “3 weeks”.")]


def _days(view: View, time: Typed) -> int:
    calendar = view.rules.calendar
    with about("days"):
        days = calendar.read(time, bare_days=True) / calendar.day_hours
        if days.denominator != 1 or not 1 <= days <= MAX_DAYS:
            raise Illegal(f"{counted(days, 'day')} will not do.", f"Give whole days, from 1 to {MAX_DAYS:,}.")
    if view.settings.downtime:
        raise Illegal("A downtime is open.", "Close it first.")
    return int(days)


def downtime_text(view: View, downtime: Downtime) -> str:
    place = f" at {downtime.place}" if downtime.place else ""
    return counted(downtime.days, "day") + place + view.bench.conditions(view, downtime)


def unused_text(view: View, unused: dict[str, Fraction]) -> str:
    hours = [f"{view.name(who)} {show(left)} h" for who, left in unused.items()]
    return f"Unused: {listed(hours)}." if hours else ""


class BaseOpenDowntime(Command):
    """Open so many days of downtime."""

    verb, words = "open-downtime", "downtime open"
    examples = ["14", '"3 weeks" --place Millbrook']
    days: Days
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
        notes = self._go_there(draft)
        number, where = draft.settings.downtimes + 1, {"place": draft.town.name if draft.town else self.place}
        downtime = Downtime(number=number, days=_days(draft, self.days), **where, **self.conditions(draft))
        draft.change(draft.settings, downtime=downtime, downtimes=downtime.number, **draft.next_dawn())
        text = " ".join([f"Downtime begins: {downtime_text(draft, downtime)}.", *notes])
        draft.note("downtime", text, day=draft.settings.day)


class CloseDowntime(Command):
    """Close the downtime. Unused hours are lost."""

    verb, words, confirm = "close-downtime", "downtime close", "always"

    def remarks(self, view: View) -> list[str]:
        return ["Any hours that have not been used are lost."]

    def apply(self, draft: Draft) -> None:
        settings = draft.settings
        if settings.downtime is None:
            raise Illegal("No downtime is open.", "Open one first.")
        sell_offered(draft)
        unused = {c.id: left for c in draft.all(Character) if (left := draft.hours_left(c))}
        day = settings.day + settings.downtime.days
        draft.change(settings, downtime=None, day=day, hour=draft.closing)
        text = f"Downtime ends. {unused_text(draft, unused)}".strip()
        draft.note("downtime", text, day=day - 1, downtime=settings.downtime.number, unused=unused)
        draft.facts["summary"] = text


class PassTime(Command):
    """Move the calendar on by days in which no one works."""

    verb, words, examples = "pass-time", "pass", ["10"]
    days: Days

    def apply(self, draft: Draft) -> None:
        days = _days(draft, self.days)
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

    def apply(self, draft: Draft) -> None:
        changes = described(given(self), draft.settings)
        draft.change(draft.settings, **given(self))
        note_changes(draft, draft.settings.name, changes)
