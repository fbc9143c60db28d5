"""Hourly odds in brief: a job's line in the status, and what a pack pays."""

from dataclasses import replace

from craftwright.core.errors import Refusal, TooLarge
from craftwright.core.numbers import signed
from craftwright.engine.charts import Outlook, usually
from craftwright.engine.distribution import Distribution
from craftwright.engine.ruleset import Profits
from craftwright.rulesets.hourly.odds.chain import rough_hours
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.odds.report import plain_standing
from craftwright.rulesets.hourly.options import HourlyChoices, HourlyGoal
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan

_BONUSES = (-1, 0, 1, 2, 3)
_PRICE = 100


def outlook(job: HourlyJob, choices: HourlyChoices) -> Outlook:
    rules, standing = job.plan.rules, plain_standing(choices)
    forecast = Forecast(job, standing, HourlyGoal(), rough=True)
    try:
        if job.plan.activity == "gather":
            return Outlook(f"About {rules.coins.show(forecast.mean('work'))} more to come.", forecast.hours)
        text = usually(forecast.hours, rules.calendar, " more")
        if job.plan.activity == "craft":
            text += f"; about {rules.coins.show(forecast.mean('cost'))} more"
        return Outlook(f"{text}.", forecast.hours)
    except TooLarge:
        mean = rough_hours(job, standing)
        return Outlook(f"About {rules.calendar.roughly(mean)} more.", Distribution.of([(mean, 1.0)]))


def profits(rules: HourlyRules) -> Profits:
    plan = HourlyPlan(rules, "craft", "item", _PRICE, 0, 0)
    plans = {"ordinary": plan, "downtime": replace(plan, doubled=True)}
    a_day = {kind: {signed(n): _profit(plans[kind], n) for n in _BONUSES} for kind in plans}
    method = f"For an item of {rules.coins.show(_PRICE)}, sold at its price, with injury as every Bad Thing."
    return Profits("Work", a_day, method)


def _profit(plan: HourlyPlan, bonus: int) -> float | None:
    try:
        forecast = Forecast(HourlyJob(replace(plan, edu=bonus, dex=bonus)), (), HourlyGoal())
    except Refusal:
        return None
    profit = _PRICE - forecast.mean("cost") * plan.rules.materials_price
    return profit / forecast.mean("hours") * plan.rules.calendar.day_hours
