"""Short hourly odds: a job's forecast in the status, and a crafter's daily profit under a pack."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache

from craftwright.core.errors import Refusal, TooLarge
from craftwright.core.model import Keyed
from craftwright.core.numbers import signed
from craftwright.engine.distribution import Distribution
from craftwright.engine.odds_text import time_to_go
from craftwright.engine.ruleset import Profits
from craftwright.engine.timing import LeftOver, Outlook
from craftwright.rulesets.hourly.odds.carryover import carryover
from craftwright.rulesets.hourly.odds.chain import hour_cost, rough_hours
from craftwright.rulesets.hourly.odds.forecast import Forecast, with_simplest_pace
from craftwright.rulesets.hourly.odds.report import advised_if_quick, follows_advice, plain_standing, taking
from craftwright.rulesets.hourly.odds.short import Figures, ShortJob
from craftwright.rulesets.hourly.options import HourlyChoices, HourlyGoal
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan

_BONUSES = (-1, 0, 1, 2, 3)
_PRICE = 100


def outlook(
    job: HourlyJob, choices: HourlyChoices, barred: Collection[str], owed: int, target: int
) -> Outlook:
    """A job's forecast for the status.

    Args:
        job: The job as it stands, or just the rest of it.
        choices: Its standing choices and goal.
        barred: The Bad Things that its crafter cannot pay for.
        owed: The price of waste that is not yet paid for.
        target: The whole job's target, of which `job` may hold only what remains.
    """
    standing = plain_standing(choices, job.plan.take_mint)

    def left_over(hours_left: float, ahead: Distribution | None) -> LeftOver | None:
        if not (rest := carryover(job, standing, int(hours_left), ahead)):
            return None
        return LeftOver(done=1 - (job.plan.target - rest.done) / target, hours=rest.hours, cost=rest.cost)

    @cache
    def alone(job: Keyed[HourlyJob]) -> Outlook:
        return _outlook(job.value, choices, barred, owed, None)

    @cache
    def short(things: tuple[str, ...]) -> ShortJob | None:
        table = ShortJob.of(job, things)
        return table if table and table.suits_a_queue else None

    def after(ahead: Distribution | None) -> Outlook:
        simplest = with_simplest_pace(job, ahead, lambda: short(("injury",))) if ahead else job
        if ahead and simplest.progress.doubled_hours:
            table = short(standing or ("injury",))
            found = _outlook(job, choices, barred, owed, ahead, table.after(ahead) if table else None)
        else:
            found = alone(Keyed((simplest.plan.doubled, simplest.progress), simplest))
        return found._replace(left_over=left_over, after=after if job.progress.doubled_hours else None)

    return after(None)


def _outlook(
    job: HourlyJob,
    choices: HourlyChoices,
    barred: Collection[str],
    owed: int,
    ahead: Distribution | None,
    known: Figures | None = None,
) -> Outlook:
    rules, standing, assumed = job.plan.rules, plain_standing(choices, job.plan.take_mint), ""
    best = advised_if_quick(job, choices, barred, ahead)
    if follows_advice(job, choices):
        assumed = ", following the advice" if best else f", {taking(standing)}"
    plain = Forecast(job, standing, HourlyGoal(), rough=True, ahead=ahead)
    try:
        if best:
            hours, end, cost = best.hours, None, best.cost.mean
        elif known:
            hours, end, cost = known
        elif not ahead and (table := ShortJob.of(job, standing)):
            hours, end, cost = table.alone()
        else:
            plain = plain if ahead else replace(plain, job=with_simplest_pace(job))
            hours, end, cost = plain.hours, plain.end if ahead else None, plain.mean("cost")
        text = time_to_go(hours, rules.calendar)
        if job.plan.activity == "gather":
            gain = best.work.mean if best else plain.mean("work")
            text += f". It should bring in about {rules.coins.estimate(gain)} more"
        elif job.plan.activity == "craft":
            text += f". The rest should cost about {rules.coins.estimate(cost + owed)}"
        return Outlook(f"{text}{assumed}.", hours, cost + owed, end=end, assumes="" if best else assumed)
    except TooLarge:
        mean = rough_hours(job, standing)
        text = f"About {rules.calendar.roughly(mean)} to go."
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
