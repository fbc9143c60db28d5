"""Dates: what the days of a campaign are called.

A campaign counts its days from 1, and stores only those numbers. The months give the days their names,
so naming or renaming the months never moves anything.
"""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pydantic import Field

from craftwright.core.errors import Illegal, Malformed, TooLarge, quoted
from craftwright.core.model import Label, Model
from craftwright.core.names import find, key, label, visible
from craftwright.core.numbers import counted

MAX_MONTHS = 100
MAX_MONTH_DAYS = 1_000

_MONTH = re.compile(r"(?P<name>\D*?[^\d\s+−-])(?:[\s=:(]+(?P<days>\d{1,9})(?: ?days?)?\)?)?", re.IGNORECASE)
_DAY_NUMBER = re.compile(r"(?:day ?)?(\d{1,9}|\d{1,3}(?:,\d{3}){1,2})", re.IGNORECASE)
_DAY = r"(?P<day>\d{1,4})(?:st|nd|rd|th|\.)?"
_NAME = r"(?P<month>\D+?)"
_YEAR = r"(?:[, ]+(?:year )?(?P<year>\d{1,6}))?"
_DAY_FIRST = re.compile(rf"(?:the )?{_DAY} ?(?:of )?{_NAME}{_YEAR}", re.IGNORECASE)
_MONTH_FIRST = re.compile(rf"{_NAME} {_DAY}{_YEAR}", re.IGNORECASE)
_NAME_ALONE = re.compile(rf"{_NAME}{_YEAR}", re.IGNORECASE)


class Month(Model):
    """A month and its length. A festival between months is a month of one day."""

    name: Label
    days: int = Field(ge=1)


def read_months(texts: Iterable[str], usual_days: int) -> tuple[Month, ...]:
    """Read months as people list them, like `Thaw 30, Sowing 31, Midsummer 1`.

    Args:
        texts: The list, whole or in parts.
        usual_days: The length of a month that is given none.

    Returns:
        The months, in the order given.
    """
    months: dict[str, Month] = {}
    # A length ends an entry, whether or not a comma follows it.
    entries = re.split(r"[,;\n]|(?<=[\d)])\s+(?!days?\b)(?=[^\W\d])", ",".join(texts))
    for entry in filter(None, map(str.strip, entries)):
        if not (found := _MONTH.fullmatch(entry)):
            remedy = "Write a name with no digits and then its days, like Thaw 30."
            raise Malformed(f"{quoted(entry)} is not a month and its length.", remedy)
        name, days = visible(label(found["name"])), int(found["days"] or usual_days)
        if not 1 <= days <= MAX_MONTH_DAYS:
            raise Illegal(f"{name} cannot have {days:,} days.", f"Give it from 1 to {MAX_MONTH_DAYS:,}.")
        if key(name) in months:
            raise Illegal(f"Two months are called {quoted(name)}.", "Give each its own name.")
        if len(months) == MAX_MONTHS:
            raise TooLarge("That is too many months.", f"A year can have up to {MAX_MONTHS}.")
        months[key(name)] = Month(name=name, days=days)
    return tuple(months.values())


class _Date(NamedTuple):
    """A date as it was typed. `into_year` is how many days of its year come before it."""

    into_year: int
    year: int | None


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
        years_on, into_year = divmod(self.offset + day - 1, self.year_days)
        month, number = self._month_and_day(into_year)
        date = month.name if month.days == 1 else f"{number} {month.name}"
        if self.year is not None:
            return f"{date} {self.year + years_on}"
        return f"{date}, year {years_on + 1}" if years_on else date

    def heading(self, day: int) -> str:
        """Return a day as it reads on its own or at the start of a sentence: `12 Thaw 720`, or `Day 12`."""
        return self.show(day) if self.months else f"Day {day:,}"

    def span(self, first: int, last: int) -> str:
        """Return a run of days as it reads on its own: `From 1 Thaw to 9 Thaw`, or `Days 1 to 9`."""
        if first == last:
            return self.heading(first)
        if self.months:
            return f"From {self.show(first)} to {self.show(last)}"
        return f"Days {first:,} to {last:,}"

    def cell(self, day: int) -> str:
        """Return a day as it reads in a table, under the heading `column`: `12 Thaw 720`, or `12`."""
        return self.show(day) if self.months else str(day)

    @property
    def column(self) -> str:
        return "Date" if self.months else "Day"

    @property
    def months_text(self) -> str:
        """The months as they would be typed: `Thaw 30, Sowing 31`."""
        return ", ".join(f"{month.name} {month.days}" for month in self.months)

    def is_date(self, text: object) -> bool:
        """Return whether a text names a day, like `12 Thaw` or `day 12`, and not a length of time."""
        typed = " ".join(str(text).split())
        if typed.lower().startswith("day") and _DAY_NUMBER.fullmatch(typed):
            return True
        names = {key(month.name) for month in self.months}
        forms = (form.fullmatch(typed) for form in (_DAY_FIRST, _MONTH_FIRST, _NAME_ALONE))
        return any(found and key(found["month"]) in names for found in forms)

    def read(self, text: str | int, today: int, *, past: bool = False) -> int:
        """Return the day that someone typed, as a date or as a number.

        Args:
            text: Like `12 Thaw 720`, `Thaw 12th`, `day 40` or `40`.
            today: The day from which to look, if the date has no year.
            past: Whether such a date is the last one up to today, and not the next one from today.

        Returns:
            The day's number, counted from the campaign's first day.
        """
        typed = " ".join(str(text).split())
        if number := _DAY_NUMBER.fullmatch(typed):
            return int(number[1].replace(",", ""))
        if not self.months:
            raise Malformed(f"{quoted(text)} is not a day.", "Give its number. The months have no names yet.")
        date = self._parse(typed)
        day = date.into_year - self.offset + 1
        if date.year is not None:
            day += (date.year - self._first_year) * self.year_days
        elif past:
            day = today - (today - day) % self.year_days
        else:
            day = today + (day - today) % self.year_days
        if day < 1:
            raise Illegal(f"{quoted(text)} is before the campaign.", f"It began on {self.show(1)}.")
        return day

    def with_date(self, day: int, text: str, months: tuple[Month, ...]) -> "Dates":
        """Return the dates in which one day of the campaign has the date that was typed, in these months."""
        new = Dates(months=months)
        date = new._parse(" ".join(text.split()))
        years_back, offset = divmod(date.into_year - (day - 1), new.year_days)
        year = date.year
        if year is None and self.year is not None:  # The day stays in the year that it was in.
            year = self.year + (self.offset + day - 1) // self.year_days
        if year is not None and (year := year + years_back) < 0:
            raise Illegal("The campaign would have begun before the year 0.", "Give a later year.")
        return Dates(months=months, offset=offset, year=year)

    def with_months(self, months: tuple[Month, ...]) -> "Dates":
        """Return other months with the same starting date. A renamed month is known by its place."""
        if not self.months:
            return Dates(months=months)
        first, number = self._month_and_day(self.offset)
        names = [key(month.name) for month in months]
        place = names.index(key(first.name)) if key(first.name) in names else self.months.index(first)
        if place >= len(months) or number > months[place].days:
            cause = f"The campaign began on {self.show(1)}, and these months have no such day."
            raise Illegal(cause, "Give a new starting date as well.")
        offset = sum(month.days for month in months[:place]) + number - 1
        return Dates(months=months, offset=offset, year=self.year)

    @property
    def _first_year(self) -> int:
        return 1 if self.year is None else self.year

    def _month_and_day(self, into_year: int) -> tuple[Month, int]:
        for month in self.months:
            if into_year < month.days:
                break
            into_year -= month.days
        return month, into_year + 1

    def _parse(self, typed: str) -> _Date:
        # The number after a festival is a year, so a festival is looked for first.
        festivals = {key(month.name) for month in self.months if month.days == 1}
        found = _NAME_ALONE.fullmatch(typed)
        if not (found and key(found["month"]) in festivals):
            found = _DAY_FIRST.fullmatch(typed) or _MONTH_FIRST.fullmatch(typed)
        if not found:
            remedy = f"Give the day and the month, like {self.show(1)}."
            raise Malformed(f"{quoted(typed)} is not a date.", remedy)
        names = [month.name for month in self.months]
        place = names.index(find(found["month"], names, "month"))
        month, number = self.months[place], int(found.groupdict().get("day", 1))
        if not 1 <= number <= month.days:
            raise Illegal(f"There is no {number} {month.name}.", f"It has {counted(month.days, 'day')}.")
        into_year = sum(earlier.days for earlier in self.months[:place]) + number - 1
        return _Date(into_year, int(found["year"]) if found["year"] else None)
