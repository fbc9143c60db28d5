"""Every screen gives the same forecast, and it warns before anything is paid."""

import html
from itertools import pairwise
from urllib.parse import urlencode

import pytest

from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import data, ok, who
from tests.web.serving import client_for

SHIELD = {"name": "shield", "price": 150, "choices": {"within_hours": "12 days", "bad_thing": "injury"}}


def two_doubled_days(campaign):
    campaign.do(c.OpenDowntime(days=2, friendly=True, tools=True))


def assert_every_screen_agrees(campaign, start, query):
    """Start a job, and return its odds once the planner and every later screen have given the same."""
    client, _ = client_for(campaign)
    planned, screens = campaign.forecast(start), {"planner": client.get(f"/plan?{query}").text}
    campaign.do(start)
    job = who(campaign, start.who).jobs[-1]
    screens |= {path: client.get(path).text for path in ("/", "/bench/1", f"/job/{job.number}")}
    screens["odds"] = ok(f"-c {campaign.path} odds {job.number}")
    screens["status"] = " ".join(cell for t in campaign.status().card.tables for r in t.rows for cell in r)
    for name, text in screens.items():
        for line in planned.timing.lines:
            assert line.rstrip(".") in " ".join(html.unescape(text).split()), name
    in_json = data(f"-c {campaign.path} status")["characters"][0]["jobs"][-1]
    assert in_json["timing"] == planned.timing.model_dump(mode="json")
    assert job.mean_hours_left == pytest.approx(planned.mean_hours)
    if "budget" not in start.choices:
        assert job.timing.p_deadline == pytest.approx(planned.p_within)
    assert 0.01 < planned.p_within < 0.99
    return planned


@pytest.mark.parametrize("work_ahead", [0, 20])
def test_every_screen_gives_the_same_hourly_figures(hourly, work_ahead):
    two_doubled_days(hourly)
    if work_ahead:
        hourly.do(c.Start(who="Mira", name="knife", price=work_ahead, choices={"bad_thing": "injury"}))
    query = "who=character:1&name=shield&price=150&choices.within_hours=12+days&choices.bad_thing=injury"
    odds = assert_every_screen_agrees(hourly, c.Start(who="Mira", **SHIELD), query)
    assert who(hourly, "Mira").jobs[-1].mean_cost_left == pytest.approx(odds.mean_cost_cp)
    if not work_ahead:
        assert (odds.mean_hours, odds.p_within) == pytest.approx((93.5905512, 0.5960820))


@pytest.mark.parametrize(
    ("price", "choices", "assumed"),
    [
        (300, {"within_hours": "26 days", "bad_thing": "best"}, "taking injury"),
        (300, {"within_hours": "26 days"}, "taking injury"),
        (150, {"within_hours": "12 days", "budget": 110, "bad_thing": "best"}, "taking injury"),
        (150, {"within_hours": "12 days", "bad_thing": "best"}, "following the advice"),
    ],
)
def test_every_screen_assumes_the_same_bad_things(hourly, price, choices, assumed):
    two_doubled_days(hourly)
    query = urlencode({"price": price} | {f"choices.{key}": value for key, value in choices.items()})
    start = c.Start(who="Mira", name="shield", price=price, choices=choices)
    odds = assert_every_screen_agrees(hourly, start, f"who=character:1&name=shield&{query}")
    assert who(hourly, "Mira").jobs[0].mean_cost_left == pytest.approx(odds.mean_cost_cp)
    assert assumed in odds.card.lead
    assert assumed in str(data(f"-c {hourly.path} status"))


@pytest.mark.parametrize("bad_thing", ["injury", "waste", "tools", "mar,injury", "best"])
def test_each_job_of_a_queue_that_outlasts_doubling_has_the_figures_of_its_plan(hourly, bad_thing):
    hourly.do(c.OpenDowntime(days=5, friendly=True, tools=True))
    for price in (3, 21, 20, 45, 20):
        choices = {"bad_thing": bad_thing, "within_hours": "5 days"}
        start = c.Start(who="Mira", name="peg", price=price, choices=choices)
        planned = hourly.forecast(start)
        hourly.do(start)
        job = who(hourly, "Mira").jobs[-1]
        assert (job.mean_hours_left, job.mean_cost_left, job.timing.p_deadline) == pytest.approx(
            (planned.mean_hours, planned.mean_cost_cp, planned.p_within), abs=1e-8
        )


def test_someone_who_lags_between_downtimes_is_given_no_day_before_today(hourly):
    hourly.do(c.Start(who="Mira", name="shield", price=150, choices={"bad_thing": "injury"}))
    hourly.do(c.Work(who="Mira", hours=60, seed=1))
    start = c.Start(who="Tobin", name="peg", price=2, choices={"bad_thing": "injury"})
    planned = hourly.forecast(start).timing
    hourly.do(start)
    assert who(hourly, "Tobin").jobs[0].timing == planned
    assert {*planned.start_days.values(), *planned.end_days.values()} == {8}


def test_every_screen_gives_the_same_workshop_figures(workshop):
    workshop.do(c.OpenDowntime(days=10))
    workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
    start = c.Start(who="Brand", name="spear", choices={"within_hours": "12 days", "fast": 0})
    query = "who=character:1&name=spear&choices.within_hours=12+days&choices.fast=0"
    assert_every_screen_agrees(workshop, start, query)


@on_a_server
async def test_discord_gives_the_same_figures(server):
    await hourly_table(server)
    server.campaign.do(c.CloseDowntime())
    two_doubled_days(server.campaign)
    server.campaign.do(c.SetArticle(name="shield", price=150))
    more = "--bad-thing injury"
    said = [await server.say(server.ann, "job plan", name="shield", within="12 days", more=more)]
    await server.press(server.ann, "Start it")
    said += [await server.say(server.ann, "job odds", job="shield"), await server.say(server.ann, "status")]
    lines = who(server.campaign, "Mira").jobs[0].timing.lines
    assert lines[-1] == "Chance to finish by the end of day 32: 60%."
    for each in said:
        assert all(line.rstrip(".") in each.text.replace("\\", "") for line in lines), each.text


def test_an_hourly_job_that_will_not_fit_says_how_far_it_gets(hourly):
    two_doubled_days(hourly)
    timing = hourly.forecast(c.Start(who="Mira", **SHIELD)).timing
    assert timing.lines[:2] == [
        "It will not be finished in this downtime.",
        "It needs about 12 days, and 2 are left.",
    ]
    # Doubled throughout, the shield takes about 55 hours, and 16 of them are in this downtime.
    assert timing.left_over.hours == pytest.approx(55 - 16, abs=1)
    assert timing.left_over.done == pytest.approx(16 / 55, abs=0.01)


def test_a_workshop_job_that_will_not_fit_says_what_the_rest_costs(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage=2))
    workshop.do(c.OpenDowntime(days=2))
    odds = workshop.forecast(c.Start(who="Brand", name="spear", assistants=["Tam"], choices={"fast": 0}))
    rest = odds.timing.left_over
    assert (rest.hours, rest.cost) == pytest.approx((odds.mean_hours - 20, odds.mean_wages_d - 4))


def test_a_long_queue_has_days_for_every_job(hourly):
    hourly.do(c.Start(who="Mira", name="peg", price=20, count=30, choices={"bad_thing": "injury"}))
    jobs = who(hourly, "Mira").jobs
    assert jobs[0].timing.start_days == {10: 1, 50: 1, 90: 1}
    for before, job in pairwise(jobs):
        assert job.timing.end_days[10] <= job.finish_day <= job.timing.end_days[90]
        assert 0 <= job.timing.start_days[50] - before.finish_day <= 1
    assert jobs[-1].finish_day == pytest.approx(30 * jobs[0].mean_hours_left / 8, abs=1)


def test_wages_that_outrun_the_purse_are_told_before_the_materials_are_paid(workshop):
    workshop.do(c.Hire(name="Tam", ml=50, wage=2))
    workshop.do(c.Hire(name="Hild", ml=50, wage=40))
    assert workshop.preview(c.Start(who="Brand", name="spear", assistants=["Tam"])).warnings == []
    preview = workshop.preview(c.Start(who="Brand", name="spear", assistants=["Hild"]))
    (warning,) = preview.warnings
    assert "Brand will probably run out of coin for wages" in warning
    assert warning in preview.lines
    assert preview.needs_confirming


@pytest.mark.parametrize(("worked", "told"), [(20, "has no hours left"), (15, "has only about 5 hours")])
def test_a_helper_who_lacks_the_hours_is_told_of_before_the_job_starts(workshop, worked, told):
    workshop.do(c.OpenDowntime(days=2))
    start = c.Start(who="Brand", name="spear", assistants=["Isolde"])
    assert workshop.preview(start).warnings == []
    workshop.do(c.EditCharacter(who="Isolde", skills={"mineralogy": 40}))
    workshop.do(c.Start(who="Isolde", name="spear", choices={"fast": 0}))
    workshop.do(c.Work(who="Isolde", hours=worked, seed=1))
    (warning,) = workshop.preview(start).warnings
    assert f"Isolde {told}" in warning
