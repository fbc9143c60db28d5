"""Advice on the split of diamonds, as a report."""

from fractions import Fraction

from craftwright.core.errors import Illegal
from craftwright.core.numbers import counted, percent, signed
from craftwright.engine.choices import Advice, AdvisedOption
from craftwright.rulesets.workshop.odds.endings import splits
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.job import WorkshopJob


def advise(job: WorkshopJob, choices: WorkshopChoices, most_hours: Fraction | None = None) -> Advice:
    """Compare the ways to split the diamonds. A job longer than `most_hours` misses the open downtime."""
    goal = goal_of(job, choices)
    if not (job.need and job.need.purpose == "fast"):
        remedy = "Advice comes after a masterwork roll of the test."
        raise Illegal("There are no diamonds to split.", remedy, "dice")
    rules, options = job.plan.rules, []
    found = splits(job, goal)
    is_goal_sure = all(split.chance is not None and split.chance > 1 - 1e-9 for split in found)
    for split in found:
        figures = []
        if split.chance is not None and not is_goal_sure:
            figures.append(f"{percent(split.chance)} for the goal")
        is_late = most_hours is not None and split.hours > most_hours + 1e-9
        time = f"{rules.calendar.roughly(split.hours)} from start to finish"
        figures.append(f"{time}, too long for this downtime" if is_late else time)
        if split.value is None:
            figures.append(f"{signed(split.gain)} quality on average")
        else:
            daily = split.value / split.hours * rules.calendar.day_hours
            estimate = rules.coins.estimate
            figures.append(f"worth about {estimate(split.value)} ({estimate(daily)} a day)")
        option = AdvisedOption(
            answer=str(split.fast),
            label=f"{split.fast} on speed",
            effect=counted(job.diamonds_for(job.reading.sv) - split.fast, "masterwork roll"),
            figures="; ".join(figures),
            chance=split.chance,
            hours=split.hours,
            value=split.value,
        )
        options.append(option)
    if options[0].chance and not is_goal_sure:
        return Advice.of(f"the best chance to finish {goal.text(rules)}", None, options)
    aim = f"the most {'quality' if options[0].value is None else 'value'}{' a day' if goal.per_day else ''}"
    if is_goal_sure:
        what = "goal" if goal.quality_text else "deadline"
        return Advice.of(aim, None, options, f"Every choice meets its {what}: to finish {goal.text(rules)}.")
    return Advice.of(aim, f"No split can finish it {goal.text(rules)}." if goal.is_set else None, options)
