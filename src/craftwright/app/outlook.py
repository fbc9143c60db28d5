"""A job's forecast in one line, quick enough for every page."""

from dataclasses import replace
from functools import lru_cache

from craftwright.app.saving import dump_job, load_job
from craftwright.core.errors import Refusal, TooLarge
from craftwright.core.numbers import percent
from craftwright.engine.charts import usually
from craftwright.engine.choices import Choices, Goal, Job
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import rough_hours
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.workshop.odds.endings import hours_and_finer


def outlook(job: Job, choices: Choices, worked: float) -> tuple[str | None, float | None]:
    """The line, and the mean hours left."""
    if isinstance(job, hourly.HourlyJob):
        # Only what bears on the future is kept, so that like jobs share a forecast.
        rest = replace(job.plan, name="", target=max(job.remaining, 0))
        job = hourly.HourlyJob(rest, replace(job.progress, hours=0, work=0, materials=0, coin=0))
    return _forecast(dump_job(job), choices.model_dump_json(), worked)


@lru_cache(maxsize=2048)
def _forecast(saved_job: str, saved_choices: str, worked: float) -> tuple[str | None, float | None]:
    job, choices = load_job(saved_job), Choices.model_validate_json(saved_choices)
    coins, calendar = job.plan.rules.coins, job.plan.rules.calendar
    if not isinstance(job, hourly.HourlyJob):
        try:
            total, finer = hours_and_finer(job, choices.fast, choices.goal(job))
        except TooLarge as refusal:
            return refusal.cause, None
        left = (max(hours - worked, 0) for hours in total.values)
        hours = Distribution.of(zip(left, total.chances, strict=True))
        luck = (
            ""
            if job.plan.is_built
            else (
                f"; {percent(finer)} to "
                f"{'be finer than plain' if job.plan.activity == 'craft' else 'restore quality'}"
            )
        )
        time = usually(hours, calendar, " more")
        if choices.fast is None and job.need and job.need.purpose == "fast":
            time = f"At most {calendar.roughly(hours.mean)} more"
        return f"{time}{luck}.", hours.mean
    from craftwright.rulesets.hourly.odds.forecast import Forecast
    from craftwright.rulesets.hourly.odds.report import plain_standing

    standing = plain_standing(choices)
    try:
        forecast = Forecast(job, standing, Goal(), rough=True)
    except Refusal as refusal:
        return refusal.cause, None
    try:
        if job.plan.activity == "gather":
            return f"About {coins.show(forecast.mean('work'))} more to come.", float(job.remaining)
        cost = f"; about {coins.show(forecast.mean('cost'))} more" if job.plan.activity == "craft" else ""
        return f"{usually(forecast.hours, calendar, ' more')}{cost}.", forecast.hours.mean
    except TooLarge:
        mean = rough_hours(job, standing)
        return f"About {calendar.roughly(mean)} more.", mean
