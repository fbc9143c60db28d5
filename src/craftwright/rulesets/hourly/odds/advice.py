"""Advice on a Bad Thing, as a report."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import cast

from craftwright.core.errors import TooLarge
from craftwright.core.numbers import percent
from craftwright.engine.choices import Advice, AdvisedOption
from craftwright.rulesets.hourly.odds.advisor import Advisor, BadThingOption, obstacle
from craftwright.rulesets.hourly.odds.chain import check_length
from craftwright.rulesets.hourly.odds.followed import BestForecast, is_quick
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.odds.limited import TIE
from craftwright.rulesets.hourly.odds.unlimited import MAX_DISTANCES
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.figures import BadThing
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.hourly.rules.wording import effect


def advise(job: HourlyJob, goal: HourlyGoal, unpaid: Mapping[str, str]) -> Advice:
    """Rank the Bad Things for a job. If it is not waiting for that choice, advise as if it were.

    `unpaid` has the Bad Things that the crafter cannot afford, with the reasons. They are listed last.
    """
    job = replace(job, progress=replace(job.progress, pending="bad-thing"))
    check_length(job, ["best"])
    plan, advisor = job.plan, Advisor(job, goal, ["best"], unpaid)
    (aim, found), more = advisor.options(job), []
    if aim and plan.activity != "gather":
        if followed := _with_costs_of_advice(job, advisor, found):
            found = followed
        else:
            more.append("Each cost is the least to expect; chasing the goal may cost more.")
    options = []
    for option in found:
        name, does = option.name, effect(plan.rules, cast(BadThing, option.name))
        text, chance = _cost_text(job, option, found), option.chance
        if aim:
            text = f"{_chance_text(option, found[0], 'the goal' if aim == goal else 'that')}; {text}"
        if goal in advisor.too_large(job):
            if (chance := _chance_with_injuries(job.advance(name), goal)) is not None:
                text += f"; {percent(chance)} for the whole goal, with injuries after"
        elif goal.is_set and aim != goal:
            chance = 0.0
        if not option.is_advisable:
            text += "; not advised, as it gives up Mint"
        options.append(
            AdvisedOption(answer=name, label=name, effect=does, figures=text, chance=chance, cost=option.cost)
        )
    for name, why in unpaid.items():
        does = effect(plan.rules, cast(BadThing, name))
        options.append(AdvisedOption(answer=name, label=name, effect=does, figures=why, chance=None))
    served = "the most materials" if plan.activity == "gather" else "the least cost"
    if aim:
        served = f"the best chance to finish {aim.text(plan.rules)}"
    if goal.is_set and aim != goal:
        more.insert(0, _shortfall(job, advisor, aim))
    if not advisor.settled(aim):
        more.append(f"The job is too long to solve, so it is judged as if {MAX_DISTANCES:,} were left.")
    if not advisor.sees_doubling_end:
        more.append("The downtime is so long that the job is judged as if its work were always doubled.")
    return Advice.of(served, obstacle(job, goal), options, " ".join(more))


def _with_costs_of_advice(
    job: HourlyJob, advisor: Advisor, found: list[BadThingOption]
) -> list[BadThingOption]:
    """Return the options with the mean cost of following the advice after each, or [] if that is slow."""
    if is_quick(job, advisor.goal):
        with suppress(TooLarge):
            return [o._replace(cost=BestForecast(job, advisor, first=o.name).cost.mean) for o in found]
    return []


def _chance_with_injuries(job: HourlyJob, goal: HourlyGoal) -> float | None:
    with suppress(TooLarge):
        return Forecast(job, ["injury"], goal, rough=True).p_goal
    return None


def _shortfall(job: HourlyJob, advisor: Advisor, aim: HourlyGoal | None) -> str:
    """Say which parts of the goal the advice has given up, and why."""
    goal, kept = advisor.goal, aim or HourlyGoal()
    parts = {
        "Mint": goal.mint and not kept.mint,
        "the deadline": goal.hours != kept.hours,
        "the budget": goal.budget != kept.budget,
    }
    dropped = [part for part, is_dropped in parts.items() if is_dropped]
    names = " and ".join(dropped)
    if goal in advisor.too_large(job):
        return f"The whole goal is too large to solve, so a simpler rule sets {names} aside for now."
    return f"{names[0].upper()}{names[1:]} {'are' if dropped[1:] else 'is'} lost."


def _cost_text(job: HourlyJob, option: BadThingOption, every: list[BadThingOption]) -> str:
    coins, extra = job.plan.rules.coins, option.cost - min(o.cost for o in every if o.is_advisable)
    if job.plan.activity == "gather":
        if option.cost > 0:
            return f"the rest of the trip loses about {coins.estimate(option.cost)}"
        return f"the rest of the trip gains about {coins.estimate(-option.cost)}"
    worse = f" ({coins.show(extra)} worse)" if extra >= 0.005 and option.chance is None else ""
    return f"costs about {coins.show(option.cost)}{worse}"


def _chance_text(option: BadThingOption, best: BadThingOption, aim: str) -> str:
    chance, top = option.chance or 0, best.chance or 0
    text = f"{percent(chance)} for {aim}"
    if percent(chance) == percent(top) and top - chance > TIE:
        return f"{text}, by a hair the worse"
    return text
