"""The sentences of a forecast, which every screen shows as they are."""

from fractions import Fraction
from typing import NamedTuple

from craftwright.core.calendar import is_short, show_hours
from craftwright.core.dates import Dates
from craftwright.core.numbers import counted, percent, show
from craftwright.engine.rules import Rules
from craftwright.engine.timing import Timing

ALL_STALLED = "None of the work can go on for now."
_NEGLIGIBLE = 0.005


class TimeNeeded(NamedTuple):
    """The `hours` that usually pass until a job ends, counting any work ahead, and the hours `left`."""

    hours: float
    left: float
    day_hours: int
    has_work_ahead: bool


def end_lines(timing: Timing, need: TimeNeeded, dates: Dates, rules: Rules) -> list[str]:
    """Return the sentences that say when a job should end, and whether it fits the downtime."""
    lines, chance = [], timing.p_done
    if timing.end_days and not timing.will_not_fit:
        lines.append(f"It should be finished on {dates.show(timing.end_days[50])}.")
        if chance is not None and chance < 1 - _NEGLIGIBLE:
            lines.append(f"Chance to finish in this downtime: {percent(chance)}.")
    elif chance is not None:
        lines += _will_not_fit(timing, chance, need, rules)
        lines.append(f"Worked without a break, it should be finished on {dates.show(timing.end_days[50])}.")
    return lines


def deadline_line(timing: Timing, deadline: str, assumes: str) -> str:
    """Return the sentence about a deadline, given in words, with anything that its chance `assumes`."""
    if timing.is_overdue:
        return f"Its deadline has passed. It was due by {deadline}."
    if timing.p_deadline is None:
        return f"It is due by {deadline}."
    return f"Chance to finish by {deadline}: {percent(timing.p_deadline)}{assumes}."


def _will_not_fit(timing: Timing, chance: float, need: TimeNeeded, rules: Rules) -> list[str]:
    lines = ["It will not be finished in this downtime."]
    if chance >= _NEGLIGIBLE:
        lines = [f"The chance of finishing it in this downtime is only {percent(chance)}."]
    unit, length = ("day", need.day_hours) if need.hours >= 2 * need.day_hours else ("hour", 1)
    subject = "With the work before it, it" if need.has_work_ahead else "It"
    lines.append(f"{subject} needs about {_roughly(need.hours / length, unit)}, {_left(need.left / length)}.")
    if rest := timing.left_over:
        lines.append(f"It should be about {min(rest.done, 0.99):.0%} done when the downtime ends.")
        cost = f" and cost about {rules.coins.estimate(rest.cost)}" if rest.cost > _NEGLIGIBLE else ""
        time = _roughly(rest.hours / length, unit)
        lines.append(f"In another downtime like this one, the rest would take about {time}{cost}.")
    return lines


def _roughly(amount: float, unit: str) -> str:
    return counted(round(amount) if amount >= 5 else amount, unit)


def _left(amount: float) -> str:
    if not amount:
        return "and none are left"
    return f"and {show(amount)} {'is' if show(amount) == '1' else 'are'} left"


def _exactly(amount: float, rules: Rules) -> str:
    return rules.coins.show(Fraction(amount).limit_denominator(10_000))


def queue_time(hours: float, left: float | None) -> str:
    if is_short(hours):
        needs = f"In all, the work needs about {show_hours(hours)}"
        return f"{needs}." if left is None else f"{needs}, with {counted(float(left), 'hour')} left."
    needs = f"In all, the work needs about {counted(float(hours), 'hour')}"
    return f"{needs}." if left is None else f"{needs}, {_left(left)}."


def queue_money(cost: float, name: str, means: float, rules: Rules, keeps_stock: bool) -> str:
    has = _exactly(means, rules) + (" in coin and materials" if keeps_stock else "")
    return f"It should cost about {rules.coins.estimate(cost)}, and {name} has {has}."


def coin_runs_out(name: str, cost: float, means: float, rules: Rules) -> str:
    return (
        f"{name} will probably run out of coin for wages and rent, and the work will then stop. "
        f"With materials, {name}'s work should cost about {rules.coins.estimate(cost)}, "
        f"and {name} has {_exactly(means, rules)}."
    )


def helper_is_short(name: str, free: float, needed: float) -> str:
    if not free:
        return f"{name} has no hours left for it in this downtime, so the work will have to wait."
    return (
        f"{name} has only about {counted(free, 'hour')} free in this downtime, and it needs {show(needed)}."
    )
