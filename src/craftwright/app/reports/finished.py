"""A finished job in numbers and ids, for programs."""

from fractions import Fraction

from craftwright.app.reports.inventory import ItemStatus, item_status
from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import Item, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.model import Model, Number, fields_named
from craftwright.core.verdict import Outcome, Verdict


class Finished(Model):
    """A finished job. `item` is what it made, repaired or salvaged, as that now stands.

    `cost` is all that was paid for it, and `gained` the materials that it brought in. The items that it
    used up were worth `ingredients_worth`, which is no part of `cost`. `result` says its
    `outcome` in a sentence, and `reason` says why it is no better.
    """

    job: str
    name: str
    who: str
    hours: Number
    cost: Number
    gained: Number
    ingredients_worth: Number = Fraction(0)
    item: ItemStatus | None
    outcome: Outcome
    result: str
    reason: str


def verdict_of(view: View, event: Event) -> Verdict | None:
    """Return how an event's job came out, or None if it is not finished."""
    job = view.maybe(event.job) if event.job else None
    return view.bench.verdict(view, job) if isinstance(job, JobRecord) and job.gone else None


def finished_by(view: View, event: Event) -> Finished | None:
    """Return the job that an event finished, unless that has since been undone or corrected."""
    job = view.maybe(event.job) if event.kind == "finish" and event.job else None
    if not isinstance(job, JobRecord) or not (verdict := verdict_of(view, event)):
        return None
    return Finished(
        job=job.id,
        who=job.owner,
        hours=Fraction(job.hours_done),
        item=item_status(view, [view.get(Item, each) for each in job.item_ids]) if job.item else None,
        outcome=verdict.outcome,
        result=verdict.text,
        reason=verdict.reason,
        **fields_named(job, "name", "cost", "gained", "ingredients_worth"),
    )
