"""The job on a crafter's bench, with what the page shows of it."""

from contextlib import suppress
from typing import NamedTuple

from craftwright.app.campaign import Campaign
from craftwright.app.status import CharacterStatus, JobStatus
from craftwright.campaign.events import Event
from craftwright.campaign.records import JobRecord
from craftwright.core.errors import Refusal
from craftwright.core.model import Document, Report
from craftwright.engine.ruleset import Job

_LATEST_ROLLS = 32
_QUICK_HOURS = 300
"""The bench is drawn after every roll, so a longer job's full odds are left to its own page."""


class Workpiece(NamedTuple):
    """A job under way. `job` is its ruleset's own, and `rolls` are the latest in force, oldest first."""

    status: JobStatus
    job: Job
    choices: Document
    rolls: list[Event]
    odds: Report | None


def workpiece(campaign: Campaign, crafter: CharacterStatus) -> Workpiece | None:
    """The job that asks a question, or else the next one. None if there is none that can be worked out."""
    if not crafter.jobs:
        return None
    status, odds = next((job for job in crafter.jobs if job.prompt), crafter.jobs[0]), None
    try:
        with campaign.view() as view:
            record = view.owned(JobRecord, str(status.number))
            job = view.bench.job(view, record)
    except Refusal:
        return None
    if status.mean_hours_left is not None and status.mean_hours_left <= _QUICK_HOURS:
        with suppress(Refusal):
            odds = campaign.forecast(status.id)
    return Workpiece(status, job, record.choices, campaign.latest_rolls(status.id, _LATEST_ROLLS), odds)
