"""News for helpers: a job has ended, so the time that was set aside for it is theirs again.

This is read from the log and not stored, so undoing the end of the job takes the news back too.
"""

from collections.abc import Iterator

from craftwright.campaign.state.records import Character, JobRecord, kind_of
from craftwright.campaign.state.view import View
from craftwright.core.model import Model

_LATEST_EVENTS = 5_000
"""How far back the log is searched, so that a long campaign's pages stay quick."""


class ReturnedTime(Model):
    """News about a `job` that has ended, shown to its helper `to` until they dismiss it by its `entry`."""

    job: str
    text: str
    to: str
    entry: int


def returned_time(view: View) -> Iterator[ReturnedTime]:
    """Yield the news for each helper who still has time left in the open downtime, the oldest first."""
    stored = view.as_stored()
    if not stored.settings.downtime:
        return
    for job_id, entry, is_finished in stored.storage.ended_jobs(stored.downtime_number, _LATEST_EVENTS):
        job = stored.get(JobRecord, job_id)
        if not job.gone:  # A correction has reopened it.
            continue
        ending = "is finished" if is_finished else "was abandoned"
        text = f"{stored.name(job.owner)}'s work on {job.name} {ending}."
        text += " Any of your time that it did not use is free again."
        for who in job.helpers:
            if kind_of(who) == Character.kind and stored.hours_left(stored.get(Character, who)):
                yield ReturnedTime(job=job.id, text=text, to=who, entry=entry)
