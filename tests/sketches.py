"""A draft in which a test sets the scene directly, which is much quicker than playing up to it."""

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import Downtime, Item, JobRecord, Record
from craftwright.core.errors import Refusal

ANN, BO, CY, STASH = "character:1", "character:2", "character:3", "stash"


class Sketch(Draft):
    """`usual_job` has the ruleset's own fields for a job that the test does not describe."""

    def __init__(self, view, usual_job):
        super().__init__(view)
        self._usual_job = usual_job

    def set(self, record_id, **fields):
        return self.change(self.get(Record, record_id), **fields)

    def item(self, name="Vase", **fields):
        return self.add(Item, **{"name": name, "owner": ANN, "day": 1, "how": "found"} | fields)

    def new_job(self, name="Bow", **fields):
        usual = self._usual_job | {"name": name, "owner": ANN, "rank": len(self.jobs()) + 1}
        return self.add(JobRecord, **usual | fields)

    def open_downtime(self, days, **fields):
        self.set("campaign", downtime=Downtime(number=1, days=days, **fields))

    @property
    def told(self):
        return [event.text for event in self.events]


def refusal(action, *arguments, **options):
    """Return the refusal that an action must end in."""
    try:
        action(*arguments, **options)
    except Refusal as refused:
        return refused
    raise AssertionError("It was not refused.")
