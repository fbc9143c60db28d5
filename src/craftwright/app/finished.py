"""A finished job in numbers and ids, for programs."""

from fractions import Fraction

from craftwright.app.inventory import ItemStatus, item_status
from craftwright.campaign.events import Event
from craftwright.campaign.records import Item, JobRecord
from craftwright.campaign.view import View
from craftwright.core.model import Model, Number


class Finished(Model):
    """A finished job. `item` is what it made, repaired or salvaged, as that now stands.

    `cost` is all that it used up, and `gained` the materials that it brought in.
    """

    job: str
    name: str
    who: str
    hours: Number
    cost: Number
    gained: Number
    item: ItemStatus | None


def finished_by(view: View, event: Event) -> Finished | None:
    """The job that an event finished, unless that has been taken back."""
    job = view.maybe(event.job) if event.kind == "finish" and event.job else None
    if not isinstance(job, JobRecord) or not job.gone:
        return None
    return Finished(
        job=job.id,
        name=job.name,
        who=job.owner,
        hours=Fraction(job.hours_done),
        cost=job.cost,
        gained=job.gained,
        item=item_status(view, [view.get(Item, each) for each in job.item_ids]) if job.item else None,
    )
