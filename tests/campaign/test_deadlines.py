"""A deadline is a point on the calendar, and stays there."""

import json
import shutil
from fractions import Fraction
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, submit


def start_shield(campaign, within, price=60, **more):
    choices = {"within_hours": within, "bad_thing": "injury"}
    campaign.do(c.Start(who="Mira", name="shield", price=price, choices=choices, **more))


def timing(campaign, name="Mira"):
    return who(campaign, name).jobs[-1].timing


def test_days_that_pass_bring_a_deadline_nearer(hourly):
    start_shield(hourly, "12 days")
    hourly.do(c.PassTime(days=7))
    five_days = cw.Choices(within_hours=40, bad_thing="injury")
    alone = cw.forecast(cw.hourly_craft("shield", 60, edu=1, dex=2), five_days).p_within
    assert 0.05 < alone < 0.95
    assert timing(hourly).deadline_day == 12
    assert timing(hourly).p_deadline == pytest.approx(alone) == hourly.forecast("shield").p_within


def test_a_deadline_that_has_passed_says_so_and_the_work_goes_on(hourly):
    start_shield(hourly, "12 days")
    hourly.do(c.PassTime(days=27))
    odds = hourly.forecast("shield")
    assert (odds.p_within, odds.timing.p_deadline, odds.timing.is_overdue) == (0, 0, True)
    assert "Its deadline has passed. It was due by the end of day 12." in odds.card.lead
    assert hourly.do(c.Work(who="Mira", seed=1, choices={"bad_thing": "best"})).finished


def test_work_on_another_job_uses_up_the_time(hourly):
    hourly.do(c.Start(who="Mira", name="cart", price=200, choices={"bad_thing": "injury"}))
    start_shield(hourly, "12 days")
    assert timing(hourly).p_deadline < 0.001
    hourly.do(c.Work(who="Mira", job="cart", seed=1))
    assert (timing(hourly).is_overdue, hourly.forecast("shield").p_within) == (True, 0)


def test_a_deadline_counts_from_the_day_on_which_it_is_set(hourly):
    start_shield(hourly, None)
    hourly.do(c.PassTime(days=10))
    done = hourly.do(c.EditJob(job="shield", choices={"within_hours": "3 days"}))
    assert "due by the end of day 13" in done.summary
    hourly.do(c.Undo())
    assert timing(hourly).deadline_day is None


def test_a_deadline_can_be_a_day_but_not_a_past_one(hourly):
    hourly.do(c.PassTime(days=10))
    with pytest.raises(cw.Refusal, match="day 9 has passed"):
        start_shield(hourly, "day 9")
    start_shield(hourly, "Day 20")
    assert timing(hourly).deadline_day == 20


def test_a_deadline_can_be_a_date(hourly):
    hourly.do(c.EditCalendar(months=["Thaw 10", "Sowing 30"]))
    start_shield(hourly, "2 sowing")
    assert timing(hourly).deadline_day == 12
    assert "by the end of 2 Sowing" in hourly.forecast("shield").card.lead


def test_another_players_work_moves_no_deadline(hourly):
    hourly.do(c.OpenDowntime(days=10))
    hourly.do(c.Adjust(who="Tobin", materials="+200", reason="a find"))
    hourly.do(c.Start(who="Tobin", name="cart", price=100, choices={"bad_thing": "injury"}))
    hourly.do(c.Work(who="Tobin", hours=40, seed=1))
    start_shield(hourly, "6 days")
    assert timing(hourly).deadline_day == 6


def test_saving_other_choices_on_the_page_leaves_the_deadline_where_it_is(hourly):
    start_shield(hourly, 30)
    hourly.do(c.PassTime(days=9))
    client, _ = client_for(hourly)
    assert 'value="day 4"' in client.get("/job/1").text
    submit(client, "/job/1", "choices", **{"choices.within_hours": "day 4", "choices.budget": "90"})
    with hourly.view() as view:
        assert (view.job("1").deadline, view.job("1").choices["budget"]) == (Fraction(19, 4), "90")


@pytest.mark.parametrize(("passed", "diamonds"), [(0, "0"), (10, "2")])
def test_advice_spends_diamonds_on_speed_as_the_day_nears(workshop, passed, diamonds):
    workshop.do(c.Start(who="Brand", name="broadsword", choices={"within_hours": "30 days"}))
    if passed:
        workshop.do(c.PassTime(days=passed))
    workshop.do(c.Work(who="Brand", dice="35"))
    assert workshop.advise("broadsword").best == diamonds


def test_a_format_2_deadline_counts_from_the_day_its_job_was_started(tmp_path):
    old = Path(__file__).parents[1] / "store/fixtures/v2/hourly.craft"
    campaign = cw.Campaign(shutil.copy(old, tmp_path))
    job = json.loads(campaign.export_text())["records"]["job:6"]
    started = campaign.log(job="6").events[0].day
    assert (int(Fraction(job["deadline"])), job["choices"]) == (
        started + 3,
        {"bad_thing": ["best"], "budget": "30"},
    )
    campaign.verify()
