"""Advice on the split of diamonds, as a report."""

from fractions import Fraction

from craftwright.core.errors import Illegal
from craftwright.core.numbers import counted, percent, signed
from craftwright.engine.choices import Advice, AdvisedOption
from craftwright.rulesets.workshop.odds.endings import splits
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.job import WorkshopJob


def advise(job: WorkshopJob, choices: WorkshopChoices, most_hours: Fraction | None = None) -> Advice:
    """`most_hours` is how long the job can take in all, and still end in the open downtime."""
    goal = goal_of(job, choices)
    if not (job.need and job.need.purpose == "fast"):
        remedy = "Advice comes after a masterwork roll of the test."
        raise Illegal("There are no diamonds to split.", remedy, "dice")
    rules, options = job.plan.rules, []
    for split in splits(job, goal):
        figures = [] if split.chance is None else [f"{percent(split.chance)} for the goal"]
        is_late = most_hours is not None and split.hours > most_hours + 1e-9
        figures.append(
            rules.calendar.roughly(split.hours) + (", too long for this downtime" if is_late else "")
        )
        if split.value is None:
            figures.append(f"{signed(split.gain)} quality on average")
        else:
            daily = split.value / split.hours * rules.calendar.day_hours
            figures.append(f"worth about {rules.coins.show(split.value)} ({rules.coins.show(daily)} a day)")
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
    if options[0].chance:
        return Advice.of(f"the best chance to finish {goal.text(rules)}", None, options)
    aim = f"the most {'quality' if options[0].value is None else 'value'}{' a day' if goal.per_day else ''}"
    return Advice.of(aim, f"No split can finish it {goal.text(rules)}." if goal.is_set else None, options)
