"""Workshop odds in brief: a job's line in the status."""

from fractions import Fraction
from functools import partial
from math import fsum

from craftwright.core.numbers import percent
from craftwright.engine.distribution import Distribution
from craftwright.engine.odds_text import time_to_go
from craftwright.engine.timing import LeftOver, Outlook
from craftwright.rulesets.workshop.odds.effects import effect_prospects
from craftwright.rulesets.workshop.odds.endings import Endings, Rates, courses, design_left, hours_and_means
from craftwright.rulesets.workshop.options import WorkshopChoices, WorkshopGoal, goal_of
from craftwright.rulesets.workshop.rules.job import WorkshopJob

_CERTAIN = 1e-9


def _still_to_pay(ends: Endings, worked: Fraction, paid: Fraction, rates: Rates) -> float:
    wages = fsum(rates.still_due(result, worked) * p for result, p in ends.results) if any(rates) else 0
    materials = ends.materials.mean - paid if ends.materials else 0
    return max(materials + wages, 0.0)


def _left_over(
    hours: Distribution, worked: float, rate: float, hours_left: float, ahead: Distribution | None
) -> LeftOver | None:
    """Return how far a job gets if the downtime ends first, or None if it is sure to finish.

    Its materials are paid at the start, so the rest costs only `rate` an hour.
    """
    given = [(hours_left, 1.0)]
    if ahead:
        given = [(max(hours_left - h, 0), p) for h, p in zip(ahead.values, ahead.chances, strict=True)]
    chance = done = rest = 0.0
    # Rounding to whole hours hardly changes these means, and keeps a long queue quick.
    for spent, p in Distribution.of((round(h) if ahead else h, p) for h, p in given).as_table().items():
        for needed, q in zip(hours.values, hours.chances, strict=True):
            if needed > spent:
                chance += p * q
                done += p * q * (worked + spent) / (worked + needed)
                rest += p * q * (needed - spent)
    return LeftOver(done=done / chance, hours=rest / chance, cost=rest / chance * rate) if chance else None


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
    time = f"{time_to_go(hours, calendar)}."
    if fast is None and job.need and job.need.purpose == "fast":
        time = f"At most {calendar.roughly(hours.mean)} to go."
    left_over = partial(_left_over, hours, float(worked), float(rates.making))
    if job.plan.is_built:
        return Outlook(time, hours, cost, ends.of(lambda r: design_left(r, worked)), left_over)
    if effect := job.plan.trade.effect:
        return Outlook(f"{time} {effect_prospects(ends, effect)}", hours, cost, left_over=left_over)
    text = " ".join(filter(None, [time, _quality_text(ends.finer, job.plan.activity == "craft")]))
    return Outlook(text, hours, cost, left_over=left_over)


def _quality_text(chance: float, is_craft: bool) -> str:
    """Say how likely a craft is to be better than ordinary, or a repair to restore anything."""
    if chance < _CERTAIN:
        return "" if is_craft else "It will restore nothing."
    if chance > 1 - _CERTAIN:
        return "It will be of better quality." if is_craft else "It will restore quality."
    sentence = f"{percent(chance)} chance {'of better quality' if is_craft else 'that the repair works'}."
    return sentence[0].upper() + sentence[1:]


def most_needed(job: WorkshopJob) -> tuple[Fraction, Fraction]:
    """Return the most hours and materials that the whole job can take, whatever is rolled or chosen."""
    # Fate may yet undo a roll, so one that waits for its shift counts as not made.
    unsure = {"shift": "test", "design-shift": "design"}.get(job.need.purpose if job.need else "")
    job = type(job)(job.plan, {purpose: faces for purpose, faces in job.answers.items() if purpose != unsure})
    hours = materials = Fraction(0)
    for course in courses(job, None, WorkshopGoal()):
        least, most = course.job.result, {amount: extras[-1][0] for amount, extras in course.extras.items()}
        more_hours = sum(course.rise(amount, "hours") * n for amount, n in most.items())
        more_materials = sum(course.rise(amount, "materials") * n for amount, n in most.items())
        hours = max(hours, least.hours + more_hours)
        materials = max(materials, (least.materials or Fraction(0)) + more_materials)
    return hours, materials
