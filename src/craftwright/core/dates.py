"""Dates: what the days of a campaign are called.

A campaign counts its days from 1, and stores only those numbers. The months give the days their names,
so naming or renaming the months never moves anything.
"""

from pydantic import Field

from craftwright.core.model import Label, Model


class Month(Model):
    """A month and its length. A festival between months is a month of one day."""

    name: Label
    days: int = Field(ge=1)


class Dates(Model):
    """The names of a campaign's days. With no months, the days are only numbered.

    Attributes:
        months: The months of a year, in order.
        offset: How many days of its year had passed before the campaign's first day.
        year: The number of the year in which the campaign starts, if the GM gave one.
    """

    months: tuple[Month, ...] = ()
    offset: int = 0
    year: int | None = None

    @property
    def year_days(self) -> int:
        return sum(month.days for month in self.months)

    def show(self, day: int) -> str:
        """Return a day as it reads in a sentence: `12 Thaw 720`, or `day 12` if there are no months."""
        if not self.months:
            return f"day {day:,}"
        years_on, into_month = divmod(self.offset + day - 1, self.year_days)
        for month in self.months:
            if into_month < month.days:
                break
            into_month -= month.days
        date = month.name if month.days == 1 else f"{into_month + 1} {month.name}"
        if self.year is not None:
            return f"{date} {self.year + years_on}"
        return f"{date}, year {years_on + 1}" if years_on else date

    def heading(self, day: int) -> str:
        """Return a day as it reads on its own or at the start of a sentence: `12 Thaw 720`, or `Day 12`."""
        return self.show(day) if self.months else f"Day {day:,}"

    def cell(self, day: int) -> str:
        """Return a day as it reads in a table, under the heading `column`: `12 Thaw 720`, or `12`."""
        return self.show(day) if self.months else str(day)

    @property
    def column(self) -> str:
        return "Date" if self.months else "Day"
