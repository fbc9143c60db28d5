"""Workshop odds in brief: a job's line in the status."""

from fractions import Fraction
from math import fsum

from craftwright.core.numbers import percent
from craftwright.engine.charts import Outlook, usually
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.workshop.odds.endings import Endings, Rates, courses, design_left, hours_and_means
from craftwright.rulesets.workshop.options import WorkshopChoices, WorkshopGoal, goal_of
from craftwright.rulesets.workshop.rules.job import WorkshopJob


def _still_to_pay(ends: Endings, worked: Fraction, paid: Fraction, rates: Rates) -> float:
    wages = fsum(rates.still_due(result, worked) * p for result, p in ends.results) if any(rates) else 0
    materials = ends.materials.mean - paid if ends.materials else 0
    return max(materials + wages, 0.0)


def outlook(
    job: WorkshopJob, choices: WorkshopChoices, worked: Fraction, paid: Fraction, rates: Rates
) -> Outlook:
    goal, fast = goal_of(job, choices), choices.fast
    if fast is None and (goal.is_set or goal.per_day):
        fast = "best"  # The bench will advise for this goal, and the full odds follow that advice too.
    total, ends = hours_and_means(job, fast, goal)
    cost = _still_to_pay(ends, worked, paid, rates)
    left, calendar = (max(hours - float(worked), 0) for hours in total.values), job.plan.rules.calendar
    hours = Distribution.of(zip(left, total.chances, strict=True))
    time = usually(hours, calendar, " more")
    if fast is None and job.need and job.need.purpose == "fast":
        time = f"At most {calendar.roughly(hours.mean)} more"
    if job.plan.is_built:
        return Outlook(f"{time}.", hours, cost, ends.of(lambda r: design_left(r, worked)))
    aim = "be finer than plain" if job.plan.activity == "craft" else "restore quality"
    return Outlook(f"{time}; {percent(ends.finer)} to {aim}.", hours, cost)


def most_needed(job: WorkshopJob) -> tuple[Fraction, Fraction]:
    """The most hours and materials that a job can come to in all, whatever is rolled or chosen."""
    # Fate may yet undo a roll, so one that waits for its shift counts as not made.
    unsure = {"shift": "test", "design-shift": "design"}.get(job.need.purpose if job.need else "")
    job = type(job)(job.plan, {purpose: faces for purpose, faces in job.answers.items() if purpose != unsure})
    hours = materials = Fraction(0)
    for course in courses(job, None, WorkshopGoal()):
        least, most = course.job.result, {amount: extras[-1][0] for amount, extras in course.extras.items()}
        hours = max(hours, least.hours + sum(course.rise(a, "hours") * n for a, n in most.items()))
        materials = max(
            materials,
            (least.materials or Fraction(0)) + sum(course.rise(a, "materials") * n for a, n in most.items()),
        )
    return hours, materials
