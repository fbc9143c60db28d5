"""Advice on a Bad Thing, as a report."""

from dataclasses import replace
from typing import cast

from craftwright.core.numbers import percent
from craftwright.engine.choices import Advice, AdvisedOption
from craftwright.rulesets.hourly.odds.advisor import Advisor, BadThingOption
from craftwright.rulesets.hourly.odds.limited import TIE
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.figures import BadThing
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.hourly.rules.wording import effect


def advise(job: HourlyJob, goal: HourlyGoal) -> Advice:
    """A job that is not at a choice is treated as if it had just met a complete failure."""
    job = replace(job, progress=replace(job.progress, pending="bad-thing"))
    plan, advisor = job.plan, Advisor(job, goal, ["best"], record=False)
    found, aiming = advisor.options(), goal.is_set and not advisor.obstacle
    options = []
    for option in found:
        name, does = option.name, effect(plan.rules, cast(BadThing, option.name))
        text = _chance_text(option, found[0]) if aiming else _cost_text(job, option, found)
        options.append(
            AdvisedOption(
                answer=name, label=name, effect=does, figures=text, chance=option.chance, cost=option.cost
            )
        )
    aim, more = "the most materials" if plan.activity == "gather" else "the least cost", ""
    if aiming:
        aim = f"the best chance to finish {goal.text(plan.rules)}"
    mint_in_reach = plan.take_mint and (job.progress.excelled or "complete-success" in plan.chances())
    if found[0].name == "mar" and mint_in_reach:
        more = f"That gives up Mint; the next best, {found[1].name}, keeps it."
    return Advice.of(aim, advisor.obstacle, options, more)


def _cost_text(job: HourlyJob, option: BadThingOption, every: list[BadThingOption]) -> str:
    coins, extra = job.plan.rules.coins, option.cost - min(other.cost for other in every)
    worse = f" ({coins.show(extra)} worse)" if extra >= 0.005 else ""
    if job.plan.activity == "gather":
        return f"nets about {coins.show(-option.cost)}{worse}"
    return f"costs about {coins.show(option.cost)}{worse}"


def _chance_text(option: BadThingOption, best: BadThingOption) -> str:
    chance, top = option.chance or 0, best.chance or 0
    text = f"{percent(chance)} for the goal"
    if option is best or percent(chance) != percent(top):
        return text
    if top - chance > TIE:
        return f"{text}, by a hair the worse"
    return f"{text}, but dearer" if option.cost > best.cost + 1e-9 else text
