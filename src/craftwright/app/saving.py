"""Putting a job away as text, and taking it out again."""

from functools import cache

from pydantic import TypeAdapter, ValidationError

from craftwright.core.errors import Malformed
from craftwright.core.model import Model
from craftwright.hourly import job as hourly
from craftwright.odds.goal import Job
from craftwright.workshop import job as workshop
from craftwright.workshop.begin import job_for
from craftwright.workshop.plan import Plan


class _SavedWorkshopJob(Model):
    plan: Plan
    answers: workshop.Answers


@cache
def _saved() -> TypeAdapter[hourly.Job | _SavedWorkshopJob]:
    return TypeAdapter(hourly.Job | _SavedWorkshopJob)


def dump_job(job: Job) -> str:
    """A job at any point, with its rules, as JSON."""
    saved = job if isinstance(job, hourly.Job) else _SavedWorkshopJob(plan=job.plan, answers=job.answers)
    return _saved().dump_json(saved).decode()


def load_job(text: str) -> Job:
    """The job that `dump_job` wrote."""
    try:
        saved = _saved().validate_json(text)
    except ValidationError:
        raise Malformed("That is not a saved job.", "Give the text that dump_job returned.") from None
    return saved if isinstance(saved, hourly.Job) else job_for(saved.plan, saved.answers)
