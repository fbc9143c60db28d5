"""The sentences that odds begin with: how long a job takes, what it costs, and whether to buy instead."""

from fractions import Fraction
from math import ceil

from craftwright.core.calendar import Calendar, is_short, show_hours
from craftwright.core.card import Figure
from craftwright.core.money import Coinage
from craftwright.core.numbers import counted, percent
from craftwright.engine.distribution import Distribution

# Making and buying cost about the same if they differ by no more than this share of the price.
_SAME_COST = 0.02
_SLOW_PERCENTILE = 90


def _unit(hours: Distribution, calendar: Calendar) -> tuple[str, int]:
    """Return the unit that suits a job's length, and the hours in it."""
    if hours.percentile(50) < 2 * calendar.day_hours:
        return "hour", 1
    return "day", calendar.day_hours


def usual_time(hours: Distribution, calendar: Calendar) -> str:
    """Return how long a job usually takes, like `about 9 days`. A time that is certain has no `about`."""
    unit, length = _unit(hours, calendar)
    usual = hours.percentile(50) / length
    if is_short(usual):
        return show_hours(usual) if len(hours.values) == 1 else f"about {show_hours(usual)}"
    if len(hours.values) == 1:
        return counted(Fraction(f"{usual:.2f}"), unit)
    return f"about {counted(round(usual) if usual >= 2 else float(usual), unit)}"


def time_to_go(hours: Distribution, calendar: Calendar) -> str:
    """Return `About 9 days to go`, from the median. A short job is counted in hours."""
    middle = hours.percentile(50)
    if not middle:
        return "Almost done"
    if is_short(middle):
        return f"{'About ' if hours.values[1:] else ''}{show_hours(middle)} to go"
    unit, length = _unit(hours, calendar)
    amount = middle / length
    if len(hours.values) == 1 and amount == round(amount):
        return f"{counted(round(amount), unit)} to go"
    return f"About {counted(max(round(amount), 1), unit)} to go"


def time_figure(hours: Distribution, calendar: Calendar) -> Figure:
    """Return the usual time as a figure, whose working says how long a slow job takes."""
    unit, length = _unit(hours, calendar)
    slow, working = ceil(hours.percentile(_SLOW_PERCENTILE) / length), ""
    if len(hours.values) > 1:
        working = f"{percent(hours.at_most(slow * length))} chance of {counted(slow, unit)} or less"
    return Figure("Time", usual_time(hours, calendar), working)


def usual_amount(amount: Distribution, coins: Coinage) -> str:
    """Return a sum of money, like `about 73 cp`. A sum that is certain has no `about`."""
    if len(amount.values) == 1:
        return coins.show(Fraction(f"{amount.mean:.4f}"))
    return f"about {coins.estimate(amount.mean)}"


def make_or_buy(cost: float, price: Fraction | int, time: str, coins: Coinage) -> str:
    """Say whether making an article is cheaper than buying it.

    Args:
        cost: The mean cost of making it.
        price: What it costs to buy.
        time: How long making it takes, in words.
        coins: The game's coins.
    """
    saving = float(price - cost)
    if abs(saving) <= _SAME_COST * price:
        return f"Making it costs about the same as buying it, and takes {time}."
    if saving < 0:
        return f"Buying it is cheaper, by about {coins.estimate(-saving)}. Making it takes {time}."
    return f"Making it saves about {coins.estimate(saving)}, and takes {time}."
