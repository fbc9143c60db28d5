"""A command's terms in words: as sentences, and as what it takes from and gives to each person."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from math import ceil
from typing import NamedTuple, TypeVar

from craftwright.app.forecasts.queues import Queues
from craftwright.campaign.commands.terms import Terms
from craftwright.campaign.state.effects import Effects, ItemEffect, JobEffect
from craftwright.campaign.state.records import ZERO, Stash, Worker
from craftwright.campaign.state.view import View
from craftwright.core.calendar import hours_in_words
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Model

T = TypeVar("T")
_MOST_LINES_OF_A_KIND = 12


class Effect(Model):
    """What a command takes from one person and what it gives them, in short phrases. `who` is their id."""

    who: str
    name: str
    takes: list[str]
    gives: list[str]


class Wording(NamedTuple):
    """A command's terms in words.

    Attributes:
        lines: Everything, as sentences.
        shares: What each person gives up and gets.
        notes: The sentences that the shares do not cover.
    """

    lines: list[str]
    shares: list[Effect]
    notes: list[str]


class _Line(NamedTuple):
    """A sentence, with a short phrase for anything that it `takes` from one person or `gives` them."""

    text: str
    who: str = ""
    takes: str = ""
    gives: str = ""


def wording_of(view: View, terms: Terms) -> Wording:
    """Return a command's terms in words."""
    effects, likely = terms.effects, _likely_hours(view, terms)
    jobs, items = list(_job_lines(view, terms)), list(_item_lines(view, effects))
    amounts = [*_purse_lines(view, effects), *_hours_lines(view, effects, likely)]
    calendar = map(_Line, _calendar_lines(view, effects, likely))
    few_jobs = _first_few(jobs, lambda more: _Line(f"There are {more:,} more changes to jobs."))
    few_items = _first_few(items, lambda more: _Line(f"There are {more:,} more changes to items."))
    lines = [*few_jobs, *amounts, *calendar, *few_items]
    remarks = list(map(_Line, terms.remarks))
    lines = remarks + lines if terms.remarks_come_first else lines + remarks
    notes = [line.text for line in lines if not line.who]
    shares = _shares(view, [*amounts, *items, *_unrolled_work(terms)])
    return Wording([line.text for line in lines], shares, notes)


def time_asked(view: View, terms: Terms) -> str:
    """Return sentences that say how long a command's work will take. They are empty if it is not work."""
    if not terms.jobs_worked:
        return ""
    return " ".join(line.text for line in _hours_lines(view, terms.effects, _likely_hours(view, terms)))


def _unrolled_work(terms: Terms) -> Iterator[_Line]:
    """Yield what work takes and gives, with no amounts, since its dice have not been rolled yet."""
    if terms.effects.dice_decide:
        for owner in dict.fromkeys(job.owner for job in terms.jobs_worked):
            yield _Line("", owner, takes="Any materials and coin that the work uses")
        for owner, name in dict.fromkeys((job.owner, job.name) for job in terms.jobs_worked):
            yield _Line("", owner, gives=f"Progress on {name}")


def _shares(view: View, lines: list[_Line]) -> list[Effect]:
    and_more = "and {:,} more".format
    return [
        Effect(
            who=who,
            name=_who(view, who),
            takes=_first_few([line.takes for line in lines if line.who == who and line.takes], and_more),
            gives=_first_few([line.gives for line in lines if line.who == who and line.gives], and_more),
        )
        for who in dict.fromkeys(line.who for line in lines if line.who)
    ]


def _first_few(everything: list[T], rest: Callable[[int], T]) -> list[T]:
    """Cut a long list short. `rest` makes the last entry from the number that were left out."""
    if (more := len(everything) - _MOST_LINES_OF_A_KIND) <= 1:
        return everything
    return [*everything[:_MOST_LINES_OF_A_KIND], rest(more)]


def _who(view: View, who: str) -> str:
    return "the party's stash" if who == Stash.kind else view.name(who)


def _subject(view: View, who: str) -> str:
    """Return a holder's name as it begins a sentence."""
    return "The party's stash" if who == Stash.kind else view.name(who)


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
        yield f"To finish, the rolls must add up to its price: {coins.show(job.size.price)} of work{each}."
    elif job.size and job.size.hours:
        yield f"That is {hours_in_words(job.size.hours)}{each} if the work goes normally."
    if job.size and job.size.cost_a_day:
        yield f"Wages and rent come to {coins.show(coins.payable(job.size.cost_a_day))} a day."


def _job_lines(view: View, terms: Terms) -> Iterator[_Line]:
    for job in terms.effects.jobs:
        # A summary of work or of an edit names its job already.
        if job.change == "changes":
            continue
        if text := " ".join(each for each in _job_sentences(view, job) if each != terms.summary):
            yield _Line(text)


def _purse_lines(view: View, effects: Effects) -> Iterator[_Line]:
    for purse, losing, noun in ((effects.coin, "pays", ""), (effects.materials, "gives up", " of materials")):
        for who, change in purse.items():
            amount = view.rules.coins.show(abs(change)) + noun
            if change < 0:
                yield _Line(f"{_subject(view, who)} {losing} {amount}.", who, takes=amount)
            else:
                yield _Line(f"{_subject(view, who)} gets {amount}.", who, gives=amount)


def _hours_lines(view: View, effects: Effects, likely: dict[str, Fraction]) -> Iterator[_Line]:
    """Yield each person's hours. Someone with an estimate for the whole work gets only that figure."""
    estimated = {who for who, most in effects.most_hours.items() if most is None and who in likely}
    for who, hours in effects.hours.items():
        name = view.name(who)
        if over := effects.hours_over.get(who, 0):
            yield _Line(f"{name} worked {hours_in_words(over)} less than the log says.")
        time = hours_in_words(abs(hours + over))
        if hours + over < 0:
            yield _Line(f"{name} gets back {time}.", who, gives=f"{time} back")
        elif hours + over > 0 and who not in estimated:
            yield _Line(f"{name} spends {time}.", who, takes=time)
    for who, most in effects.most_hours.items():
        name = view.name(who)
        if who in estimated:
            time = hours_in_words(max(round(likely[who]), 1))
            text = f"{name} works until it is done, which should take about {time}."
            yield _Line(text, who, takes=f"About {time}, until it is done")
        elif most is None:
            text = f"{name} works until it is done. The dice decide how long that takes."
            yield _Line(text, who, takes="As long as the work takes")
        elif who in effects.hours:
            time = hours_in_words(ceil(most))
            yield _Line(f"It may take up to {time} more of {name}'s time.", who, takes=f"Up to {time} more")
        else:
            time = hours_in_words(ceil(most))
            yield _Line(f"It takes up to {time} of {name}'s time.", who, takes=f"Up to {time}")


def _with_state(item: ItemEffect) -> str:
    return _times(item.count, item.name) + (f" ({item.state})" if item.state else "")


def _item_lines(view: View, effects: Effects) -> Iterator[_Line]:
    gains = [item for item in effects.items if item.count > 0]
    for lost in (item for item in effects.items if item.count < 0):
        same = (
            gain for gain in gains if (gain.who, gain.name, gain.count) == (lost.who, lost.name, -lost.count)
        )
        if changed := next(same, None):
            gains.remove(changed)
            yield _Line(_change_sentence(view, lost, changed))
        else:
            what = _with_state(lost)
            yield _Line(f"{_subject(view, lost.who)} gives up {what}.", lost.who, takes=what)
    for gain in gains:
        what = _with_state(gain)
        yield _Line(f"{_subject(view, gain.who)} gets {what}.", gain.who, gives=what)


def _change_sentence(view: View, before: ItemEffect, after: ItemEffect) -> str:
    whose = f"{_subject(view, before.who)}'s {_times(before.count, before.name)}"
    if before.state != after.state:
        return f"{whose} will go from “{before.state or 'sound'}” to “{after.state or 'sound'}”."
    worth = "an unknown sum" if after.value_each is None else view.rules.coins.show(after.value_each)
    return f"{whose} will be worth {worth}{' each' if after.count > 1 else ''}."


def _likely_hours(view: View, terms: Terms) -> dict[str, Fraction]:
    """Return the hours that a command's work should take from each person, if no downtime is open.

    Work that goes on until it is done takes the forecast's mean. Someone is left out if it has none.
    """
    if view.settings.downtime or not terms.jobs_worked:
        return {}
    effects, hours = terms.effects, {}
    for who in effects.hours | effects.most_hours:
        if (most := effects.most_hours.get(who, ZERO)) is not None:
            hours[who] = effects.hours.get(who, ZERO) + most
            continue
        jobs = [job for job in terms.jobs_worked if who in job.people]
        queues = Queues(view, jobs)
        outlooks = [queues.outlook(job.id) for job in jobs]
        means = [outlook.hours.mean for outlook in outlooks if not isinstance(outlook, Refusal | None)]
        if jobs and len(means) == len(jobs):
            hours[who] = Fraction(sum(means))
    return hours


def _calendar_lines(view: View, effects: Effects, hours: dict[str, Fraction]) -> Iterator[str]:
    """Yield a sentence that says where these hours of work leave the calendar, if they move it."""
    ends = (view.spent_to(view.get(Worker, who)) + spent / view.pace(who) for who, spent in hours.items())
    if (day := max(map(view.day_at, ends), default=0)) > view.today:
        about = "about " if effects.dice_decide else ""
        yield f"That moves the calendar from {view.date(view.today)} to {about}{view.date(day)}."
