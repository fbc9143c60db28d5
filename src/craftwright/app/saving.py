"""Putting a job away as text, and taking it out again."""

from functools import cache

from pydantic import TypeAdapter, ValidationError

from craftwright.core.errors import Malformed
from craftwright.core.model import Model
from craftwright.engine.choices import Job
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.workshop.rules import job as workshop
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan


class _SavedWorkshopJob(Model):
    plan: WorkshopPlan
    answers: workshop.Answers


@cache
def _saved() -> TypeAdapter[hourly.HourlyJob | _SavedWorkshopJob]:
    return TypeAdapter(hourly.HourlyJob | _SavedWorkshopJob)


def dump_job(job: Job) -> str:
    """A job at any point, with its rules, as JSON."""
    saved = (
        job if isinstance(job, hourly.HourlyJob) else _SavedWorkshopJob(plan=job.plan, answers=job.answers)
    )
    return _saved().dump_json(saved).decode()


def load_job(text: str) -> Job:
    """The job that `dump_job` wrote."""
    try:
        saved = _saved().validate_json(text)
    except ValidationError:
        raise Malformed("That is not a saved job.", "Give the text that dump_job returned.") from None
    return saved if isinstance(saved, hourly.HourlyJob) else job_for(saved.plan, saved.answers)
