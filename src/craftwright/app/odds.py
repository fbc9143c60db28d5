"""Odds and advice for a job of either ruleset."""

from dataclasses import replace
from typing import TYPE_CHECKING, overload

from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal
from craftwright.core.model import Model, Report
from craftwright.core.needs import Choice
from craftwright.core.numbers import counted, percent, signed
from craftwright.engine.choices import Choices, Goal, Job
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.wording import effect
from craftwright.rulesets.workshop.odds.endings import splits
from craftwright.rulesets.workshop.odds.report import WorkshopOdds, workshop_odds
from craftwright.rulesets.workshop.rules import job as workshop

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.odds.report import HourlyOdds


@overload
def forecast(job: hourly.HourlyJob, choices: Choices | None = None) -> "HourlyOdds": ...
@overload
def forecast(job: workshop.WorkshopJob, choices: Choices | None = None) -> WorkshopOdds: ...
def forecast(job: Job, choices: Choices | None = None) -> "HourlyOdds | WorkshopOdds":
    """The exact odds of a job from where it stands, under these standing choices."""
    if not isinstance(job, hourly.HourlyJob):
        return workshop_odds(job, choices or Choices())
    from craftwright.rulesets.hourly.odds.report import hourly_odds  # Only these need NumPy.

    return hourly_odds(job, choices or Choices())


class Option(Model):
    """One answer to a choice.

    `chance` is of the goal, and `cost` is the mean if the rest is played for cheapness.
    """

    answer: str
    label: str
    effect: str
    figures: str
    chance: float | None
    cost: float | None = None
    hours: float | None = None
    value: float | None = None


class Advice(Report):
    """The options, the best first."""

    goal: str
    best: str
    impossible: str | None
    options: list[Option]


def advise(job: Job, choices: Choices | None = None) -> Advice:
    """Which Bad Thing to take, or how to split the diamonds, for the goal in `choices`.

    An hourly job that is not at a choice is treated as if it had just met a complete failure.
    """
    goal = (choices or Choices()).goal(job)
    if isinstance(job, hourly.HourlyJob):
        aim, impossible, options = _bad_things(
            replace(job, progress=replace(job.progress, pending="bad-thing")), goal
        )
    elif isinstance(job.need, Choice) and job.need.purpose == "fast":
        aim, impossible, options = _splits(job, goal)
    else:
        raise Illegal("There are no diamonds to split.", "Advice comes after a masterwork roll of the test.")
    lead = f"{impossible} " if impossible else ""
    lead += f"For {aim}: {options[0].label}."
    if isinstance(job, hourly.HourlyJob) and options[0].answer == "mar" and not _cannot_be_mint(job):
        lead += f" That gives up Mint; the next best, {options[1].label}, keeps it."
    rows = tuple((option.label, option.effect, option.figures) for option in options)
    card = Card("Advice", lead, tables=(Table("", ("Option", "Effect", "From here"), rows),))
    return Advice(card=card, goal=aim, best=options[0].answer, impossible=impossible, options=options)


def _cannot_be_mint(job: hourly.HourlyJob) -> bool:
    return not job.plan.take_mint or not (job.progress.excelled or "complete-success" in job.plan.chances())


def _bad_things(job: hourly.HourlyJob, goal: Goal) -> tuple[str, str | None, list[Option]]:
    from craftwright.rulesets.hourly.odds.advisor import Advisor
    from craftwright.rulesets.hourly.odds.limited import TIE

    advisor, rules, gathering = Advisor(job, goal), job.plan.rules, job.plan.activity == "gather"
    found = advisor.options()
    cheapest, options = min(option.cost for option in found), []
    for option in found:
        extra = option.cost - cheapest
        cost = (
            f"{'nets' if gathering else 'costs'} about "
            f"{rules.coins.show(-option.cost if gathering else option.cost)}"
        )
        cost += f" ({rules.coins.show(extra)} worse)" if extra >= 0.005 else ""
        figures = cost
        if option.chance is not None and not advisor.obstacle:
            # The cheapest way on is not the way to the goal, so its cost is not shown beside the chance.
            figures, short = f"{percent(option.chance)} for the goal", (found[0].chance or 0) - option.chance
            if option is not found[0] and percent(option.chance) == percent(found[0].chance or 0):
                figures += (
                    ", by a hair the worse"
                    if short > TIE
                    else ", but dearer"
                    if option.cost > found[0].cost + 1e-9
                    else ""
                )
        what = effect(rules, option.name)  # type: ignore[arg-type]
        options.append(
            Option(
                answer=option.name,
                label=option.name,
                effect=what,
                figures=figures,
                chance=option.chance,
                cost=option.cost,
            )
        )
    aim = "the most materials" if gathering else "the least cost"
    return (
        f"the best chance to finish {goal.text(rules)}" if goal.is_set and not advisor.obstacle else aim,
        advisor.obstacle,
        options,
    )


def _splits(job: workshop.WorkshopJob, goal: Goal) -> tuple[str, str | None, list[Option]]:
    rules, options = job.plan.rules, []
    for split in splits(job, goal):
        figures = [] if split.chance is None else [f"{percent(split.chance)} for the goal"]
        figures.append(rules.calendar.roughly(split.hours))
        if split.value is None:
            figures.append(f"{signed(split.gain)} quality on average")
        else:
            daily = split.value / split.hours * rules.calendar.day_hours
            figures.append(f"worth about {rules.coins.show(split.value)} ({rules.coins.show(daily)} a day)")
        rolls = job.diamonds_for(job.reading.sv) - split.fast
        options.append(
            Option(
                answer=str(split.fast),
                label=f"{split.fast} on speed",
                effect=counted(rolls, "masterwork roll"),
                figures="; ".join(figures),
                chance=split.chance,
                hours=split.hours,
                value=split.value,
            )
        )
    hopeless = goal.is_set and not options[0].chance
    aim = f"the most {'quality' if options[0].value is None else 'value'}{' a day' if goal.per_day else ''}"
    if goal.is_set and not hopeless:
        aim = f"the best chance to finish {goal.text(rules)}"
    return aim, f"No split can finish it {goal.text(rules)}." if hopeless else None, options
