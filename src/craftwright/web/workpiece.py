"""The job on a crafter's bench, with what the page shows of it."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from craftwright.app.campaign import Campaign
from craftwright.app.forecasts.queues import Queues
from craftwright.app.reports.status import CharacterStatus, JobStatus
from craftwright.campaign.state.events import Event
from craftwright.campaign.state.records import JobRecord
from craftwright.campaign.work.deadlines import choices_of
from craftwright.core.errors import Refusal
from craftwright.core.model import Document, Report
from craftwright.engine.ruleset import Job

_LATEST_ROLLS = 32
_QUICK_HOURS = 300
"""The bench is drawn after every roll, so a longer job's full odds are left to its own page."""


@dataclass
class Workpiece:
    """A job under way, as the bench shows it. Its odds are worked out only if the page asks for them.

    `job` is the ruleset's own object, and `rolls` are the latest that still count, oldest first.
    """

    campaign: Campaign
    status: JobStatus
    job: Job
    choices: Document
    rolls: list[Event]

    @property
    def _is_quick(self) -> bool:
        return self.status.mean_hours_left is not None and self.status.mean_hours_left <= _QUICK_HOURS

    @cached_property
    def odds(self) -> Report | None:
        if self._is_quick:
            with suppress(Refusal):
                return cast(Report, self.campaign.forecast(self.status.id))
        return None

    @cached_property
    def chance_of_best(self) -> float | None:
        if self._is_quick:
            with suppress(Refusal):
                with self.campaign.view() as view:
                    record = view.job(self.status.id)
                    chance = view.bench.chance_of_best(view, record, choices_of(view, record))
                    is_first = all(record.order <= other.order for other in view.jobs(record.owner))
                    queues = None if is_first and not record.helpers else Queues.around(view, [record])
                return chance(queues.ahead(record.id) if queues else None)
        return None


def workpiece(campaign: Campaign, crafter: CharacterStatus) -> Workpiece | None:
    """Return the job that waits for an answer, or else the next one. None if there is none to show."""
    if not crafter.jobs:
        return None
    status = next((job for job in crafter.jobs if job.prompt), crafter.jobs[0])
    try:
        with campaign.view() as view:
            record = view.owned(JobRecord, str(status.number))
            job = view.bench.job(view, record)
    except Refusal:
        return None
    return Workpiece(campaign, status, job, record.choices, campaign.latest_rolls(status.id, _LATEST_ROLLS))
