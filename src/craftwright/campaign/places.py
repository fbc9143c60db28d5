"""Deciding commands about workshops, sources, downtime and the campaign's settings."""

from collections.abc import Sequence

from craftwright.campaign.commands import (
    AddSource,
    AddWorkshop,
    CloseDowntime,
    Configure,
    EditSource,
    EditWorkshop,
    OpenDowntime,
    PassTime,
)
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import described, given, handle, note_changes, only
from craftwright.campaign.records import Character, Downtime, Source, Workshop
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, about, listed
from craftwright.core.names import find
from craftwright.core.numbers import Typed, counted, show
from craftwright.engine.pack import Pack
from craftwright.rulesets.workshop.rules.figures import WorkshopRules

MAX_DAYS = 36_500


def workshop_kinds(pack: Pack) -> list[str]:
    """Every kind of workshop that some article of the campaign could need."""
    own = [name for name, trade in pack.rules_for(WorkshopRules).trades.items() if trade.workshop == "own"]
    return sorted({test.tested for test in pack.tests}) + own


def _fittings(view: View, stars: int | None, kinds: Sequence[str] | None) -> dict[str, object]:
    fields: dict[str, object] = {}
    if stars is not None:
        view.pack.rules_for(WorkshopRules).masterwork.check_stars(stars)
        fields["stars"] = stars
    if kinds is not None:
        known = workshop_kinds(view.pack)
        with about("kinds"):
            remedy = "A kind is the skill that the workshop is fitted for."
            fields["kinds"] = tuple(
                dict.fromkeys(find(kind, known, "kind of workshop", remedy) for kind in kinds)
            )
    return fields


@handle.register
def add_workshop(command: AddWorkshop, draft: Draft) -> None:
    only(draft, "workshop", command)
    shop = draft.add(Workshop, name=command.name, **_fittings(draft, command.stars, command.kinds))
    draft.note(
        "workshop",
        f"New workshop: {shop.name}, {counted(shop.stars, 'star')}, "
        f"for {listed(shop.kinds) or 'general work'}.",
    )


@handle.register
def edit_workshop(command: EditWorkshop, draft: Draft) -> None:
    shop = draft.find(Workshop, command.workshop, "workshop")
    fields = given(command, "name") | _fittings(draft, command.stars, command.kinds)
    draft.change(shop, **fields)
    note_changes(draft, shop.name, described(fields, shop))


@handle.register
def add_source(command: AddSource, draft: Draft) -> None:
    only(draft, "hourly", command)
    source = draft.add(
        Source, name=command.name, suits=tuple(command.suits), in_community=command.in_community
    )
    draft.note("source", f"New source: {source.name}, which suits {listed(source.suits) or 'anything'}.")


@handle.register
def edit_source(command: EditSource, draft: Draft) -> None:
    source, fields = draft.find(Source, command.source, "source"), given(command, "name", "in_community")
    if command.suits is not None:
        fields["suits"] = tuple(command.suits)
    draft.change(source, **fields)
    note_changes(draft, source.name, described(fields, source))


@handle.register
def configure(command: Configure, draft: Draft) -> None:
    if command.fate:
        only(draft, "workshop", command, "fate")
    fields = given(command, "name", "fate", "virtual_only")
    changes = described(fields, draft.settings)
    draft.change(draft.settings, **fields)
    note_changes(draft, "The campaign", changes)


def _days(view: View, time: Typed) -> int:
    calendar = view.rules.calendar
    with about("days"):
        days = calendar.read(time, bare_days=True) / calendar.day_hours
        if days.denominator != 1 or not 1 <= days <= MAX_DAYS:
            raise Illegal(f"{counted(days, 'day')} will not do.", f"Give whole days, from 1 to {MAX_DAYS:,}.")
    if view.settings.downtime:
        raise Illegal("A downtime is open.", "Close it first.")
    return int(days)


@handle.register
def open_downtime(command: OpenDowntime, draft: Draft) -> None:
    only(draft, "workshop", command, "workshops")
    days, number = _days(draft, command.days), draft.settings.downtimes + 1
    shops = (
        None
        if command.workshops is None
        else tuple(draft.find(Workshop, n, "workshops").id for n in command.workshops)
    )
    downtime = Downtime(
        number=number,
        place=command.place,
        days=days,
        friendly=command.friendly,
        tools=command.tools,
        workshops=shops,
    )
    draft.change(draft.settings, downtime=downtime, downtimes=number, **draft.next_dawn())
    draft.note("downtime", f"Downtime begins: {downtime_text(draft)}.", day=draft.settings.day)


def downtime_text(view: View) -> str:
    """The open downtime in words."""
    downtime = view.settings.downtime
    assert downtime is not None
    text = counted(downtime.days, "day") + (f" at {downtime.place}" if downtime.place else "")
    if view.rules.ruleset == "workshop":
        shops = downtime.workshops
        return (
            text
            if shops is None
            else f"{text}, with {listed(map(view.name, shops)) or 'no workshop'} at hand"
        )
    place = "a friendly community" if downtime.friendly else "no friendly community"
    effect = "work is doubled" if downtime.friendly and downtime.tools else "work is not doubled"
    if (factor := view.rules.downtime_factor) != 2 and downtime.friendly and downtime.tools:
        effect = f"work counts {factor} times"
    return f"{text}, with {place} and {'proper' if downtime.tools else 'no proper'} tools, so {effect}"


@handle.register
def close_downtime(command: CloseDowntime, draft: Draft) -> None:
    settings, closing = draft.settings, draft.closing
    if settings.downtime is None:
        raise Illegal("No downtime is open.", "Open one first.")
    unused = [f"{c.name} {show(left)} h" for c in draft.all(Character) if (left := draft.hours_left(c))]
    day = settings.day + settings.downtime.days
    draft.change(settings, downtime=None, day=day, hour=closing)
    lost = f" Unused: {listed(unused)}." if unused else ""
    draft.note("downtime", f"Downtime ends.{lost}", day=day - 1, downtime=settings.downtime.number)


@handle.register
def pass_time(command: PassTime, draft: Draft) -> None:
    days = _days(draft, command.days)
    draft.change(draft.settings, **draft.next_dawn(days))
    draft.note(
        "time", f"{counted(days, 'day')} {'passes' if days == 1 else 'pass'}. It is day {draft.settings.day}."
    )
