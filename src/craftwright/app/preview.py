"""A preview: what a command will do, in figures and as a short list, before it is given."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from math import ceil
from typing import Literal

from craftwright.app.work_time import calendar_lines, likely_hours
from craftwright.campaign.commands.base import Command
from craftwright.campaign.commands.proposals import in_words
from craftwright.campaign.commands.terms import Terms
from craftwright.campaign.effects import Effects, ItemEffect, JobEffect
from craftwright.campaign.records import Stash
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted

_MOST_LINES_OF_A_KIND = 12


class PreviewItem(Model):
    """Identical items that someone gains, or loses if `count` is negative. Those on order are `due`."""

    who: str
    name: str
    count: int
    state: str
    due: int | None = None


class PreviewJob(Model):
    """Jobs of someone's that start, change or end, and who helps with those that start."""

    who: str
    name: str
    count: int
    change: Literal["starts", "changes", "ends"]
    helpers: list[str]


class Preview(Report):
    """What a command will do. People are given by name, except in `needs`.

    Attributes:
        summary: The command in one sentence.
        lines: The rest of the preview as a short list of sentences.
        coin: What each holder is certain to gain. It is negative when they pay.
        materials: The same, for raw materials.
        hours: The hours that each character is certain to spend. It is negative when they save some.
        most_hours: The most further hours that it can take from each, or None if nothing limits that.
        items: The items that are certain to be gained or lost.
        jobs: The jobs that start, change or end.
        warnings: What would stop a new job part-way. These are among the `lines` too.
        dice_decide: Whether dice that are still to be rolled decide the rest.
        needs: Who must agree first: `gm`, or characters' ids. It is empty if the command acts at once.
        waits_for: Those people in words.
        needs_confirming: Whether a person should see this preview before the command is given.
        terms: A mark to give to `Campaign.do`, which then acts only if this preview still holds.
    """

    summary: str
    lines: list[str]
    coin: dict[str, Number]
    materials: dict[str, Number]
    hours: dict[str, Number]
    most_hours: dict[str, Number | None]
    items: list[PreviewItem]
    jobs: list[PreviewJob]
    dice_decide: bool
    needs: list[str]
    waits_for: str
    needs_confirming: bool
    terms: str
    warnings: list[str] = []

    def with_warnings(self, warnings: list[str]) -> "Preview":
        """Return this preview with warnings, which a person should see before they give the command."""
        if not warnings:
            return self
        lines = [*self.lines, *warnings]
        card = replace(self.card, tables=(Table("", ("",), tuple((line,) for line in lines)),))
        return self.model_copy(
            update={"card": card, "lines": lines, "warnings": warnings, "needs_confirming": True}
        )


class Changed(Illegal):
    """A command would no longer do what its preview showed. `preview` says what it would do now."""

    def __init__(self, preview: Preview) -> None:
        cause = "Things have changed since you looked, so nothing was done."
        super().__init__(cause, f"Check it again. {' '.join([preview.summary, *preview.lines])}")
        self.preview = preview


def preview_of(view: View, command: Command, terms: Terms) -> Preview:
    """Return a command's terms as a report, with names in place of ids."""
    effects, name, lines = terms.effects, view.name, lines_of(view, terms)
    waits_for = in_words(view, terms.needs)
    card = Card(
        "Preview",
        terms.summary,
        tables=(Table("", ("",), tuple((line,) for line in lines)),) if lines else (),
        notes=(f"It waits until {waits_for} {'agree' if terms.needs[1:] else 'agrees'}.",)
        if waits_for
        else (),
    )
    return Preview(
        card=card,
        summary=terms.summary,
        lines=lines,
        coin={name(who): amount for who, amount in effects.coin.items()},
        materials={name(who): amount for who, amount in effects.materials.items()},
        hours={name(who): hours for who, hours in effects.hours.items()},
        most_hours={name(who): hours for who, hours in effects.most_hours.items()},
        items=[
            PreviewItem(who=name(i.who), name=i.name, count=i.count, state=i.state, due=i.due)
            for i in effects.items
        ],
        jobs=[
            PreviewJob(
                who=name(j.who),
                name=j.name,
                count=j.count,
                change=j.change,
                helpers=list(map(name, j.helpers)),
            )
            for j in effects.jobs
        ],
        dice_decide=effects.dice_decide,
        needs=list(terms.needs),
        waits_for=waits_for,
        needs_confirming=command.needs_confirming(effects),
        terms=terms.mark,
    )


def lines_of(view: View, terms: Terms) -> list[str]:
    """Return a command's terms as a short list of sentences."""
    effects, likely = terms.effects, likely_hours(view, terms)
    # A summary of work or of an edit names its job already.
    told = (_job_sentences(view, job) for job in effects.jobs if job.change != "changes")
    unsaid = (" ".join(each for each in sentences if each != terms.summary) for sentences in told)
    jobs = [line for line in unsaid if line]
    lines = [
        *_shortened(jobs, "job"),
        *_purse_lines(view, effects),
        *_hours_lines(view, effects, likely),
        *calendar_lines(view, effects, likely),
        *_shortened(list(_item_lines(view, effects)), "item"),
    ]
    return [line[:1].upper() + line[1:] if line.startswith("the ") else line for line in lines] + [
        *terms.remarks
    ]


def _shortened(lines: list[str], noun: str) -> list[str]:
    if (more := len(lines) - _MOST_LINES_OF_A_KIND) <= 1:
        return lines
    return [*lines[:_MOST_LINES_OF_A_KIND], f"There are {more:,} more changes to {noun}s."]


def _who(view: View, who: str) -> str:
    return "the party's stash" if who == Stash.kind else view.name(who)


def _times(count: int, name: str) -> str:
    return name if abs(count) == 1 else f"{abs(count):,} × {name}"


def _job_sentences(view: View, job: JobEffect) -> Iterator[str]:
    who, what, coins = view.name(job.who), _times(job.count, job.name), view.rules.coins
    if job.change == "ends":
        yield f"{who}'s work on {what} ends."
        return
    if job.taken_over:
        yield f"{who} takes over {what}."
        return
    each = " each" if job.count > 1 else ""
    yield f"{who}'s work on {what} is reopened." if job.again else f"{who} starts {what}."
    if job.item_owner and job.item_owner != job.who:
        yield f"It is for {_who(view, job.item_owner)}."
    if job.helpers:
        yield f"{listed(map(view.name, job.helpers))} will help."
    if job.size and job.size.price is not None:
        yield f"That is {coins.show(job.size.price)} of work{each}."
    elif job.size and job.size.hours:
        yield f"That is {_hours(job.size.hours)}{each} if the work goes normally."
    if job.size and job.size.cost_a_day:
        yield f"Wages and rent come to {coins.show(coins.payable(job.size.cost_a_day))} a day."


def _purse_lines(view: View, effects: Effects) -> Iterator[str]:
    show = view.rules.coins.show
    for who, amount in effects.coin.items():
        yield f"{_who(view, who)} {'pays' if amount < 0 else 'gets'} {show(abs(amount))}."
    for who, amount in effects.materials.items():
        yield f"{_who(view, who)} {'gives up' if amount < 0 else 'gets'} {show(abs(amount))} of materials."


def _hours(hours: Fraction | int) -> str:
    return counted(hours, "hour")


def _hours_lines(view: View, effects: Effects, likely: dict[str, Fraction]) -> Iterator[str]:
    for who, hours in effects.hours.items():
        if over := effects.hours_over.get(who, 0):
            yield f"{view.name(who)} worked {_hours(over)} less than the log says."
        if rest := hours + over:
            yield f"{view.name(who)} {'gets back' if rest < 0 else 'spends'} {_hours(abs(rest))}."
    for who, most in effects.most_hours.items():
        if most is None and who in likely:
            hours_in_all = _hours(max(round(likely[who]), 1))
            yield f"{view.name(who)} works until it is done, which should take about {hours_in_all}."
        elif most is None:
            yield f"{view.name(who)} works until it is done. The dice decide how long that takes."
        elif who in effects.hours:
            yield f"It may take up to {_hours(ceil(most))} more of {view.name(who)}'s time."
        else:
            yield f"It takes up to {_hours(ceil(most))} of {view.name(who)}'s time."


def _item_lines(view: View, effects: Effects) -> Iterator[str]:
    gains = [item for item in effects.items if item.count > 0]
    for lost in (item for item in effects.items if item.count < 0):
        who, what = _who(view, lost.who), _times(lost.count, lost.name)
        same = (
            gain for gain in gains if (gain.who, gain.name, gain.count) == (lost.who, lost.name, -lost.count)
        )
        if changed := next(same, None):
            gains.remove(changed)
            yield _change_line(view, lost, changed)
        else:
            yield f"{who} gives up {what}{f' ({lost.state})' if lost.state else ''}."
    for gain in gains:
        state = f" ({gain.state})" if gain.state else ""
        yield f"{_who(view, gain.who)} gets {_times(gain.count, gain.name)}{state}."


def _change_line(view: View, before: ItemEffect, after: ItemEffect) -> str:
    whose = f"{_who(view, before.who)}'s {_times(before.count, before.name)}"
    if before.state != after.state:
        return f"{whose} goes from “{before.state or 'sound'}” to “{after.state or 'sound'}”."
    worth = "an unknown sum" if after.value_each is None else view.rules.coins.show(after.value_each)
    return f"{whose} will be worth {worth}{' each' if after.count > 1 else ''}."
