"""Hourly odds in brief: a job's line in the status, and what a pack pays."""

from collections.abc import Collection
from dataclasses import replace

from craftwright.core.errors import Refusal, TooLarge
from craftwright.core.numbers import signed
from craftwright.engine.charts import Outlook, usually
from craftwright.engine.distribution import Distribution
from craftwright.engine.ruleset import Profits
from craftwright.rulesets.hourly.odds.chain import hour_cost, rough_hours
from craftwright.rulesets.hourly.odds.followed import is_quick
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.odds.report import advised, follows_advice, plain_standing
from craftwright.rulesets.hourly.options import HourlyChoices, HourlyGoal, goal_of
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan

_BONUSES = (-1, 0, 1, 2, 3)
_PRICE = 100


def outlook(job: HourlyJob, choices: HourlyChoices, barred: Collection[str], owed: int) -> Outlook:
    """`owed` is the price of waste that is not yet paid for."""
    rules, standing, best, assumed = job.plan.rules, plain_standing(choices, job.plan.take_mint), None, ""
    if follows_advice(job, choices):
        best = advised(job, choices, barred) if is_quick(job, goal_of(job, choices)) else None
        assumed = ", following the advice" if best else f", taking {', then '.join(standing) or 'injury'}"
    plain = Forecast(job, standing, HourlyGoal(), rough=True)
    try:
        hours, cost = (best.hours, best.cost.mean) if best else (plain.hours, plain.mean("cost"))
        text = usually(hours, rules.calendar, " more")
        if job.plan.activity == "gather":
            text = f"About {rules.coins.show(best.work.mean if best else plain.mean('work'))} more to come"
        elif job.plan.activity == "craft":
            text += f"; about {rules.coins.show(cost + owed)} more"
        return Outlook(f"{text}{assumed}.", hours, cost + owed)
    except TooLarge:
        mean = rough_hours(job, standing)
        text = f"About {rules.calendar.roughly(mean)} more."
        return Outlook(text, Distribution.of([(mean, 1.0)]), mean * hour_cost(job) + owed)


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
    profit = _PRICE - forecast.mean("cost")
    return profit / forecast.mean("hours") * plan.rules.calendar.day_hours
