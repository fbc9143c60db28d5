"""Working time. Amounts are exact hours."""

from fractions import Fraction

from pydantic import Field

from craftwright.core.errors import Ambiguous, quoted
from craftwright.core.model import Model
from craftwright.core.numbers import Typed, counted, measure, show


def is_short(hours: Fraction | float) -> bool:
    """Return whether a time is under an hour, and so is shown in minutes."""
    return 0 < hours < 1


def show_hours(hours: Fraction | float) -> str:
    """Return a time in hours, like `19 h`, or in minutes if it is under an hour."""
    return _minutes(hours) if is_short(hours) else f"{show(hours)} h"


def hours_in_words(hours: Fraction | float) -> str:
    """Return a time for a sentence, like `19 hours`, or in minutes if it is under an hour."""
    return _minutes(hours) if is_short(hours) else counted(hours, "hour")


def _minutes(hours: Fraction | float) -> str:
    return counted(max(round(hours * 60), 1), "minute")


class Calendar(Model):
    day_hours: int = Field(ge=1, le=24, description="Working hours in a day.")
    week_days: int = Field(ge=1, le=100, description="Working days in a week.")
    month_days: int = Field(ge=1, le=100, description="Working days in a month.")

    def read(self, time: Typed, bare_days: bool = False) -> Fraction:
        """Read a time such as `8` or `2 days 4h` as hours. With `bare_days`, a lone number means days."""
        day = Fraction(self.day_hours)
        spans = {
            "min mins minute minutes": Fraction(1, 60),
            "h hr hrs hour hours": Fraction(1),
            "d day days": day,
            "w wk wks week weeks": day * self.week_days,
            "mo month months": day * self.month_days,
        }
        units = {word: hours for spellings, hours in spans.items() for word in spellings.split()}
        return measure(time, units, day if bare_days else Fraction(1), "a time", "6h, 2 days or 3 weeks")

    def read_with_unit(self, time: Typed) -> Fraction:
        """Read a time as hours, and refuse a typed number with no unit, since it might mean days."""
        hours = self.read(time)
        if isinstance(time, str) and hours and not any(map(str.isalpha, time)):
            in_hours, in_days = counted(hours, "hour"), counted(hours, "day")
            raise Ambiguous(
                f"{quoted(time)} could mean {in_hours} or {in_days}.", "Write the one that you mean."
            )
        return hours

    def show(self, hours: Fraction | int) -> str:
        """Return an exact time in days and hours, like `19 days 2 h`. Less than an hour is in minutes."""
        days, rest = divmod(hours, self.day_hours)
        parts = [counted(days, "day")] if days else []
        return " ".join([*parts, show_hours(rest)] if rest or not days else parts)

    def roughly(self, hours: float) -> str:
        """Return an estimated time: in minutes or hours for a short job, and in days for a longer one."""
        if hours < 2 * self.day_hours:
            return hours_in_words(float(hours))
        return counted(float(hours) / self.day_hours, "day")
