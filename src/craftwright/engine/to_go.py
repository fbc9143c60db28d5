"""The time that a job still needs, in one sentence."""

from craftwright.core.calendar import Calendar, is_short, show_hours
from craftwright.core.numbers import counted
from craftwright.engine.distribution import Distribution


def time_to_go(hours: Distribution, calendar: Calendar) -> str:
    """Return `About 9 days to go.`, from the median. A short job is counted in hours."""
    middle = hours.percentile(50)
    if not middle:
        return "Almost done."
    if is_short(middle):
        return f"{'About ' if hours.values[1:] else ''}{show_hours(middle)} to go."
    unit, length = ("hour", 1) if middle < 2 * calendar.day_hours else ("day", calendar.day_hours)
    amount = middle / length
    if len(hours.values) == 1 and amount == round(amount):
        return f"{counted(round(amount), unit)} to go."
    return f"About {counted(max(round(amount), 1), unit)} to go."
