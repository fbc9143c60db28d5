"""How long work between downtimes should take, and how far it would move the calendar."""

from collections.abc import Iterator
from fractions import Fraction

from craftwright.app.forecasts.queues import Queues
from craftwright.campaign.commands.terms import Terms
from craftwright.campaign.state.effects import Effects
from craftwright.campaign.state.records import ZERO, Worker
from craftwright.campaign.state.view import View
from craftwright.core.errors import Refusal


def likely_hours(view: View, terms: Terms) -> dict[str, Fraction]:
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


def calendar_lines(view: View, effects: Effects, hours: dict[str, Fraction]) -> Iterator[str]:
    """Yield a sentence that says where these hours of work leave the calendar, if they move it."""
    ends = (view.spent_to(view.get(Worker, who)) + spent / view.pace(who) for who, spent in hours.items())
    if (day := max(map(view.day_at, ends), default=0)) > view.today:
        about = "about " if effects.dice_decide else ""
        yield f"That moves the calendar from {view.date(view.today)} to {about}{view.date(day)}."
