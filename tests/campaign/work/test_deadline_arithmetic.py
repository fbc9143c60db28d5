"""Reading, showing and counting down to a deadline."""

from fractions import Fraction

import pytest

from craftwright import commands as c
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import JobRecord, Order
from craftwright.campaign.work import deadlines
from tests.sketches import ANN, BO, refusal


@pytest.fixture
def day_3(sketch):
    """Ann is 2 hours into day 3."""
    sketch.set("campaign", day=3, hour=Fraction(16))
    sketch.set(ANN, spent_to=Fraction(18))
    return sketch


@pytest.mark.parametrize(
    ("deadline", "last_day", "text"),
    [
        ("1", 1, "the start of day 1"),
        ("2", 1, "the end of day 1"),
        ("13", 12, "the end of day 12"),
        ("27/2", 13, "4 hours into day 13"),
    ],
)
def test_a_deadline_is_shown_by_its_last_day(sketch, deadline, last_day, text):
    deadline = Fraction(deadline)
    assert (deadlines.last_day(deadline), deadlines.deadline_text(sketch, deadline)) == (last_day, text)


@pytest.mark.parametrize(
    ("typed", "day_hours", "deadline", "hours"),
    [
        ("6 h", None, 4, 6),
        ("2 days", None, 5.25, 16),
        ("6 h", 4, 4.75, 6),
        ("day 3", None, 4, 6),
        (" Day 5", 4, 6, 11),
    ],
)
def test_a_deadline_is_typed_as_a_time_from_now_or_as_a_day(day_3, typed, day_hours, deadline, hours):
    day_3.set(ANN, day_hours=day_hours)
    job = day_3.new_job()
    fixed = deadlines.fix_deadline(day_3, job, {"within_hours": typed, "mint": "take"})
    assert fixed == {"choices": {"mint": "take"}, "deadline": deadline}
    assert deadlines.hours_until(day_3, job, fixed["deadline"]) == hours


def test_a_time_is_counted_from_today_even_for_someone_who_has_been_idle(day_3):
    day_3.set(BO, spent_to=Fraction(36))
    assert deadlines.fix_deadline(day_3, day_3.new_job(), {"within_hours": "4 h"})["deadline"] == 5.5


def test_a_day_that_has_passed_is_refused_unless_it_is_the_deadline_already(day_3):
    job = day_3.new_job(deadline=Fraction(5, 2))
    shown = deadlines.as_typed(day_3, job)
    assert (shown, deadlines.fix_deadline(day_3, job, shown)["deadline"]) == ({"within_hours": "day 2"}, 2.5)
    refused = refusal(deadlines.fix_deadline, day_3, day_3.new_job(deadline=Fraction(9)), shown)
    assert (refused.cause, refused.field) == ("It is day 3 already, so day 2 has passed.", "within_hours")


@pytest.mark.parametrize(("deadline", "hours"), [(4, "11"), (3, "3"), (2, "0")])
def test_the_odds_are_given_the_hours_done_and_those_that_still_fit(day_3, deadline, hours):
    job = day_3.new_job(hours=5, deadline=Fraction(deadline))
    assert deadlines.choices_document(day_3, job) == {"within_hours": hours}


def test_an_order_overrides_only_what_it_gives(day_3):
    waiting = Order(period="3/0", choices={"bad_thing": "noise", "budget": 4}, deadline=7)
    job = day_3.new_job(choices={"bad_thing": "tools", "noise_price": 2}, deadline=9, waiting=waiting)
    kept, moved = (
        deadlines.supposing(day_3, job, typed) for typed in ({"budget": 5}, {"within_hours": "day 4"})
    )
    assert kept.choices == {"bad_thing": "noise", "noise_price": 2, "budget": 5}
    assert (kept.deadline, moved.deadline, kept.waiting, job.choices_now["bad_thing"]) == (
        7,
        5,
        None,
        "noise",
    )


def test_a_helpers_own_work_delays_a_job_only_between_downtimes(forge_sketch):
    forge_sketch.set(ANN, spent_to=Fraction(5))
    forge_sketch.set(BO, spent_to=Fraction(30), shared={"job:8": 3, "job:9": 4}, shared_in=1)
    job = forge_sketch.new_job(assistants=(BO,))
    assert deadlines.hours_gone(forge_sketch, job) == 30
    forge_sketch.open_downtime(9)
    assert deadlines.hours_gone(forge_sketch, job) == 7
    forge_sketch.set(ANN, spent_to=Fraction(8))
    assert deadlines.hours_gone(forge_sketch, job) == 8


def test_a_months_name_makes_a_deadline_a_date(hourly):
    hourly.do(c.EditCalendar(months=["Thaw=30", "High Sun=30"]))
    with hourly.view() as view:
        job = Draft(view).add(
            JobRecord, name="Bow", owner=ANN, rulebook="", rank=1, activity="craft", target=9
        )
        fixed = [
            deadlines.fix_deadline(view, job, {"within_hours": typed}) for typed in ("2 High Sun", "2 days")
        ]
        assert [each["deadline"] for each in fixed] == [33, 3]
