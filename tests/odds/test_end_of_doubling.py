"""Forecasts and advice for a job whose doubling ends part of the way through."""

from collections import defaultdict

import pytest

import craftwright as cw
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.carryover import carryover
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.options import HourlyGoal
from tests.odds import brute
from tests.odds.test_hourly_forecasts import ODD_RULES, craft


def doubled(price, bonus, hours, **more):
    return craft(price, bonus, downtime=True, **more).doubled_for(hours)


def assert_table(distribution, pairs):
    expected, found = defaultdict(float), distribution.as_table()
    for value, chance in pairs:
        expected[value] += chance
    assert max(abs(found.get(value, 0) - expected[value]) for value in {*found, *expected}) < 1e-10


def test_a_shield_is_doubled_for_only_the_two_days_of_its_downtime():
    odds = cw.odds(doubled(150, 1, 16), cw.Choices(bad_thing=["injury"], within_hours=96))
    assert odds.mean_hours == pytest.approx(93.5905512, abs=1e-7)
    assert odds.p_within == pytest.approx(0.5960820, abs=1e-7)


@pytest.mark.parametrize(
    ("job", "things"),
    [
        (doubled(13, 1, 3), "injury"),
        (doubled(12, 1, 9), "mar,tools"),
        (doubled(9, 1, 2).advance("complete-failure"), "waste"),
        (doubled(12, 1, 2, pack=ODD_RULES), "tools"),
        (cw.hourly_salvage("pot", 40, "dented", edu=1, dex=1, downtime=True).doubled_for(2), "injury"),
    ],
)
def test_a_forecast_matches_playing_out_every_throw(job, things):
    ends = brute.endings(job, brute.standing(things)).items()
    forecast = Forecast(job, things.split(","), HourlyGoal(hours=7, budget=16, mint=True))
    assert_table(forecast.hours, ((end.hours - job.progress.hours, p) for end, p in ends))
    assert_table(forecast.cost, ((end.cost - job.progress.cost, p) for end, p in ends))
    within = [(end, p) for end, p in ends if end.hours <= 7 and end.cost <= 16]
    assert forecast.p_within == pytest.approx(sum(p for _, p in within), abs=1e-10)
    met = sum(p for end, p in within if cw.HourlyJob(job.plan, end).mint)
    assert forecast.p_goal == pytest.approx(met, abs=1e-10)


def test_gathering_yields_double_only_until_the_downtime_ends():
    def mean(hours, downtime, doubled_hours=99):
        job = cw.hourly_gather(hours, edu=1, dex=1, downtime=downtime).doubled_for(doubled_hours)
        return Forecast(job, ["tools"], HourlyGoal()).work.mean

    assert mean(30, True, 12) == pytest.approx(mean(12, True) + mean(18, False))


@pytest.mark.parametrize("things", ["injury", "tools"])
def test_work_ahead_in_the_queue_uses_up_the_doubled_hours(things):
    waits, goal = {2: 0.5, 9: 0.3, 14: 0.2}, HourlyGoal(hours=25, budget=30)
    queued = Forecast(doubled(30, 1, 12), [things], goal, ahead=Distribution.of(waits.items()))
    alone = {w: Forecast(doubled(30, 1, 12 - w), [things], HourlyGoal(25 - w, 30)) for w in waits}
    for mark, counts_the_wait in (("hours", False), ("cost", False), ("end", True)):
        pairs = [
            (value + wait * counts_the_wait, chance * waits[wait])
            for wait, forecast in alone.items()
            for value, chance in getattr(forecast, mark).as_table().items()
        ]
        assert_table(getattr(queued, mark), pairs)
    assert queued.p_within == pytest.approx(sum(waits[w] * alone[w].p_within for w in waits), abs=1e-10)


def test_a_huge_job_saves_one_hour_for_each_doubled_hour():
    # With repairs every hour is alike, so a doubled hour is worth two on average.
    plain = Forecast(craft(1_000_000, 1), ["tools"], HourlyGoal())
    helped = Forecast(doubled(1_000_000, 1, 240), ["tools"], HourlyGoal())
    assert helped.hours.mean == pytest.approx(plain.hours.mean - 240, abs=1e-4)
    assert helped.cost.mean / helped.hours.mean == pytest.approx(plain.cost.mean / plain.hours.mean)


def test_the_carryover_is_the_part_of_a_doubled_job_that_falls_after_the_downtime():
    job = doubled(60, 1, 16)
    whole = Forecast(job.under_lasting_conditions(), ["injury"], HourlyGoal()).hours
    late = {hours - 16: chance for hours, chance in whole.as_table().items() if hours > 16}
    rest = carryover(job, ["injury"], 16)
    assert rest.chance == pytest.approx(sum(late.values()))
    assert rest.hours == pytest.approx(sum(hours * chance for hours, chance in late.items()) / rest.chance)
    assert rest.cost == pytest.approx(rest.hours)
    assert carryover(job, ["injury"], 400) is None


def test_the_carryover_says_how_far_the_job_gets():
    gathered = cw.odds(cw.hourly_gather(16, edu=1, dex=1, downtime=True)).mean_gained_cp
    assert carryover(doubled(500, 1, 16), ["injury"], 16).done == pytest.approx(gathered)
