"""Forecasts and advice for a job whose doubling ends part of the way through."""

from collections import defaultdict

import pytest

import craftwright as cw
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.carryover import carryover
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.odds.standing import BadThingChooser
from craftwright.rulesets.hourly.options import HourlyGoal
from tests.odds import brute
from tests.odds.test_hourly_forecasts import ODD_RULES, craft
from tests.support import data, ok


def doubled(price, bonus, hours, **more):
    return craft(price, bonus, downtime=True, **more).doubled_for(hours)


def assert_table(distribution, pairs):
    expected, found = defaultdict(float), distribution.as_table()
    for value, chance in pairs:
        expected[value] += chance
    assert max(abs(found.get(value, 0) - expected[value]) for value in {*found, *expected}) < 1e-10


def test_a_shield_is_doubled_for_only_the_two_days_of_its_downtime():
    odds = cw.forecast(doubled(150, 1, 16), cw.Choices(bad_thing=["injury"], within_hours=96))
    assert odds.mean_hours == pytest.approx(93.5905512, abs=1e-7)
    assert odds.p_within == pytest.approx(0.5960820, abs=1e-7)


def test_a_campaign_doubles_only_the_hours_left_in_its_downtime(tmp_path):
    at = f"-c {tmp_path / 'game.db'}"
    ok(f"new {tmp_path / 'game.db'} --rules hourly")
    ok(f"{at} character add Mira --edu 1 --dex 1 --coin 500")
    ok(f"{at} downtime open 2 --friendly --tools")
    odds = data(f'{at} start Mira shield --price 150 --within "12 days" --bad-thing injury --odds')
    assert (odds["mean_hours"], odds["p_within"]) == pytest.approx((93.5905512, 0.5960820), abs=1e-7)
    ok(f"{at} start Mira shield --price 150 --bad-thing injury")
    ok(f"{at} work Mira --hours 16 --outcomes {','.join(['partial'] * 16)}")
    ordinary = cw.forecast(craft(150 - 32, 1))
    assert data(f"{at} odds 1")["mean_hours"] == pytest.approx(ordinary.mean_hours)


@pytest.mark.parametrize(
    ("job", "things"),
    [
        (doubled(11, 2, 2), "injury"),
        (doubled(8, 2, 5), "mar,tools"),
        (doubled(5, 2, 2).advance("complete-failure"), "waste"),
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
    gathered = cw.forecast(cw.hourly_gather(16, edu=1, dex=1, downtime=True)).mean_gained_cp
    assert carryover(doubled(500, 1, 16), ["injury"], 16).done == pytest.approx(gathered)


def failed(job):
    return job.advance("complete-failure")


@pytest.mark.parametrize(
    ("job", "hours", "budget", "mint"),
    [
        (doubled(13, 0, 3), 7, 19, False),
        (doubled(13, 0, 4), 6, 17, True),
        (doubled(14, 0, 3), 8, None, False),
        (doubled(11, 0, 3), None, 12, True),
        (doubled(13, 0, 9), 5, 16, False),
        (doubled(20, 0, 3, pack=ODD_RULES), 6, 17, False),
    ],
)
def test_each_options_chance_matches_a_search_of_the_whole_tree(job, hours, budget, mint):
    job, choices = failed(job), cw.Choices(within_hours=hours, budget=budget, mint=mint, bad_thing=["best"])
    later = ("injury", "waste", "tools") if budget else ("injury", "noise")
    expected = {
        thing: brute.best_chance(job.advance(thing), hours or 99, budget or 10**6, mint, later)
        for thing in ("injury", "waste", "tools", "mar")
    }
    advice = cw.advise(job, choices)
    assert {option.answer: option.chance for option in advice.options} == pytest.approx(expected, abs=1e-11)
    del expected["mar"]
    assert expected[advice.best] == pytest.approx(max(expected.values()), abs=1e-11)
    assert cw.forecast(job, choices).p_goal == pytest.approx(expected[advice.best], abs=1e-9)


def test_the_cheapest_advice_costs_what_following_it_costs():
    job = failed(doubled(40, 0, 6))
    advice = cw.advise(job, cw.Choices())
    followed = cw.forecast(job, cw.Choices(bad_thing=["best"]))
    assert advice.options[0].cost == pytest.approx(followed.mean_cost_cp)
    assert followed.mean_cost_cp == pytest.approx(Forecast(job, ["injury"], HourlyGoal()).cost.mean)


def test_playing_by_the_advice_meets_a_goal_as_often_as_is_forecast():
    job, choices = doubled(14, 0, 3), cw.Choices(within_hours=9, budget=19, bad_thing=["best"])
    choose, found = BadThingChooser(job, choices), {}

    def chance(here):
        if here.progress.hours > 9 or here.progress.cost > 19:
            return 0
        if here.need is None:
            return 1
        if isinstance(here.need, cw.Choice):
            return known(here.advance(choose(here, here.need)))
        return sum(p * known(after) for after, p in brute.branches(here))

    def known(here):
        if here.progress not in found:
            found[here.progress] = chance(here)
        return found[here.progress]

    assert chance(job) == pytest.approx(cw.forecast(job, choices).p_goal, abs=1e-9)


@pytest.mark.parametrize("goal", [{}, {"within_hours": 30}, {"budget": 35}])
def test_advice_mars_an_item_only_when_mint_has_been_declined(goal):
    choices = cw.Choices(**goal)
    advice = cw.advise(failed(craft(40, 1).advance("complete-success")), choices)
    assert advice.best != "mar"
    assert advice.options[-1].answer == "mar" and advice.options[-1].cost > 0
    assert cw.advise(failed(craft(40, 1, take_mint=False)), choices).best == "mar"


def test_following_the_advice_keeps_every_chance_of_mint():
    job = craft(12, 1)
    p_mint = cw.forecast(job, cw.Choices(bad_thing=["best"])).p_mint
    assert p_mint == pytest.approx(cw.forecast(job, cw.Choices(bad_thing=["injury"])).p_mint)
