import random

import pytest

from craftwright.core.dates import Dates, Month, read_months
from craftwright.core.errors import Refusal

MONTHS = read_months(["Thaw 30, High Sun 31, Midsummer 1, Frost 28"], 30)
DATES = Dates().with_date(1, "12 Thaw 720", MONTHS)


@pytest.mark.parametrize(
    ("day", "date"),
    [
        (1, "12 Thaw 720"),
        (19, "30 Thaw 720"),
        (20, "1 High Sun 720"),
        (51, "Midsummer 720"),
        (79, "28 Frost 720"),
        (80, "1 Thaw 721"),
    ],
)
def test_days_run_through_months_festivals_and_years(day, date):
    assert DATES.show(day) == date


def test_days_are_numbered_until_the_months_are_named():
    assert (Dates().show(1200), Dates().heading(3), Dates().read("Day 1,200", 1)) == (
        "day 1,200",
        "Day 3",
        1200,
    )


def test_years_without_a_number_are_counted_from_the_second():
    assert [Dates(months=MONTHS).show(day) for day in (1, 91)] == ["1 Thaw", "1 Thaw, year 2"]


@pytest.mark.parametrize(
    "typed",
    [
        "Thaw 30, High Sun 31",
        "Thaw=30;High Sun: 31",
        "Thaw (30 days) High Sun (31)",
        "Thaw\nHigh Sun 31 days,",
    ],
)
def test_months_are_read_as_people_list_them(typed):
    assert read_months([typed], 30) == MONTHS[:2]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Thaw 0", "cannot have 0 days"),
        ("Thaw 1001", "cannot have 1,001 days"),
        ("Thaw -3", "not a month and its length"),
        ("Thaw 3, thaw 4", "Two months"),
        ("30", "not a month and its length"),
        (",".join("a" * n for n in range(1, 102)), "too many months"),
    ],
)
def test_bad_months_are_refused(typed, cause):
    with pytest.raises(Refusal, match=cause):
        read_months([typed], 30)


@pytest.mark.parametrize(
    "typed", ["3 High Sun", "the 3rd of high sun", "High Sun 3, 720", " 3  HIGH-SUN 720", "day 22"]
)
def test_a_date_is_read_as_people_type_it(typed):
    assert (DATES.is_date(typed), DATES.read(typed, 1)) == (True, 22)


@pytest.mark.parametrize("typed", ["12", "12 days", "3 weeks", "1 month"])
def test_a_length_of_time_is_no_date(typed):
    assert not DATES.is_date(typed)


def test_a_date_without_a_year_is_the_next_one_or_the_last_one():
    assert [DATES.read("12 Thaw", 50), DATES.read("12 Thaw", 50, past=True)] == [91, 1]
    assert DATES.read("12 Thaw", 91) == DATES.read("12 Thaw", 91, past=True) == 91


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("31 Thaw", "It has 30 days"),
        ("3 Frots", "Did you mean “Frost”"),
        ("Frost", "Give the day and the month"),
        ("1 Thaw 720", "It began on 12 Thaw 720"),
    ],
)
def test_a_date_that_does_not_exist_is_refused(typed, said):
    with pytest.raises(Refusal, match=said):
        DATES.read(typed, 1)


def test_every_date_shown_reads_back_as_its_day():
    dice = random.Random(1)
    for _ in range(300):
        months = tuple(Month(name=name, days=dice.choice([1, 2, 30])) for name in ("Ash", "Elm Tide", "Yew"))
        offset = dice.randrange(sum(month.days for month in months))
        dates = Dates(months=months, offset=offset, year=dice.choice([None, 0, 1, 720]))
        day = dice.randint(1, 400)
        assert dates.read(dates.show(day), 1) == day
        if dates.year is not None:
            assert Dates().with_date(day, dates.show(day), months) == dates
