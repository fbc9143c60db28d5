"""A job's deadline: a point on the calendar, fixed when it is set.

It is stored as a number of days. 13 is the dawn of day 13, and so the end of day 12; 13½ is that day's noon.
The odds know no calendar, so they are given the hours of work that still fit before that point.
"""

from fractions import Fraction
from math import ceil

from craftwright.campaign.state.records import ZERO, JobRecord, Order, Worker
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, about
from craftwright.core.model import Amount, Document
from craftwright.core.names import words
from craftwright.core.numbers import counted
from craftwright.engine.choices import BaseChoices

WITHIN = "within_hours"


def last_day(deadline: Fraction) -> int:
    """Return the last day on which work can still meet a deadline."""
    return max(ceil(deadline) - 1, 1)


def deadline_text(view: View, deadline: Fraction) -> str:
    """Return a deadline as it follows “by”: `the end of day 12`, or `4 hours into day 13`."""
    day, part = divmod(deadline, 1)
    if part:
        return f"{counted(part * view.rules.calendar.day_hours, 'hour')} into {view.date(day)}"
    return f"the end of {view.date(day - 1)}" if day > 1 else f"the start of {view.date(day)}"


def hours_gone(view: View, job: JobRecord) -> Fraction:
    """Return the time from the dawn of the campaign's present day until the job can next be worked."""
    gone = []
    for who in job.people:
        worker = view.get(Worker, who)
        if view.settings.downtime and who != job.owner:
            # Joint jobs come first in a downtime, however much of their own work a helper has entered.
            gone.append(sum(view.shared_time(worker).values(), ZERO))
        else:
            gone.append(view.spent_to(worker) - view.settings.hour)
    return max(gone)


def _now(view: View, job: JobRecord) -> Fraction:
    return view.settings.day + hours_gone(view, job) / int(view.rules.calendar.day_hours)


def hours_until(view: View, job: JobRecord, deadline: Fraction) -> Fraction:
    """Return the hours that a job's people can work before a deadline. It is negative once that is past."""
    return (deadline - _now(view, job)) * view.calendar(*job.people).day_hours


def _read(view: View, job: JobRecord, typed: Amount) -> Fraction:
    """Read a deadline that is typed as a length of time from now, or as its last day."""
    if job.deadline is not None and typed == view.date(last_day(job.deadline)):
        return job.deadline  # A form sends back the day that it was drawn with.
    today, calendar = view.day_of(job.owner), view.calendar(*job.people)
    if not _names_a_day(view, str(typed)):
        return max(_now(view, job), Fraction(today)) + calendar.read(typed) / calendar.day_hours
    if (day := view.settings.dates.read(str(typed), today)) < today:
        cause = f"It is {view.date(today)} already, so {view.date(day)} has passed."
        raise Illegal(cause, "Give a later day.")
    return Fraction(day + 1)


def _names_a_day(view: View, text: str) -> bool:
    """Return whether text is like `day 12` or `12 Thaw`, and not a length of time."""
    typed = words(text)
    months = (words(month.name) for month in view.settings.dates.months)
    return text.strip().casefold().startswith("day") or any(set(month) <= set(typed) for month in months)


def fix_deadline(view: View, job: JobRecord, choices: Document) -> Document:
    """Return the `choices` and `deadline` to store for choices that have just been typed for a job."""
    rest = dict(choices)
    typed = rest.pop(WITHIN, None)
    with about(WITHIN):
        return {"choices": rest, "deadline": None if typed is None else _read(view, job, typed)}


def as_typed(view: View, job: JobRecord) -> Document:
    """Return a job's choices as a form shows them. Typed in again, they leave its deadline where it is."""
    if job.deadline is None:
        return job.choices
    return job.choices | {WITHIN: view.date(last_day(job.deadline))}


def under_order(job: JobRecord, order: Order | None) -> JobRecord:
    """Return a job with its choices and deadline overridden by any that a `work` command gave."""
    if order is None:
        return job
    deadline = job.deadline if order.deadline is None else order.deadline
    return job.model_copy(update={"choices": job.choices | order.choices, "deadline": deadline})


def supposing(view: View, job: JobRecord, typed: Document) -> JobRecord:
    """Return a job as it would be if these typed choices overrode its own."""
    job = under_order(job, job.waiting).model_copy(update={"waiting": None})
    return under_order(job, Order(period=view.period, **fix_deadline(view, job, typed)))


def choices_document(view: View, job: JobRecord) -> Document:
    """Return a job's choices, with its deadline given as hours of work from the job's start."""
    if job.deadline is None:
        return job.choices
    return job.choices | {WITHIN: str(max(job.hours_done + hours_until(view, job, job.deadline), ZERO))}


def choices_of(view: View, job: JobRecord) -> BaseChoices:
    """Return the choices that a job's forecast and advice follow now."""
    job = under_order(job, job.waiting)
    choices = view.bench.ruleset.read_choices(choices_document(view, job))
    return choices if job.deadline is None else choices.due_by(deadline_text(view, job.deadline))
