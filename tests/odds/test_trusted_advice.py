import pytest

import craftwright as cw
from tests.odds import brute
from tests.odds.test_hourly_forecasts import assert_same, craft, house
from tests.support import data, ok


def test_mint_is_still_served_once_the_deadline_is_lost():
    advice = cw.advise(craft(150), cw.Choices(within_hours=5, mint=True))
    assert "The deadline is lost" in advice.card.lead
    assert advice.options[-1].answer == "mar"


def test_a_job_too_large_to_solve_has_odds_that_name_their_assumption():
    odds = cw.forecast(craft(1500), cw.Choices(bad_thing="best", within_hours=1600, budget=1700))
    assert "taking injury" in odds.card.lead


def test_a_goal_alone_leads_with_the_odds_of_the_advice():
    goal = {"within_hours": 14, "mint": True}
    alone, best, hurt = (
        cw.forecast(craft(20), cw.Choices(bad_thing=t, **goal)) for t in ((), "best", "injury")
    )
    assert alone.card.lead == best.card.lead
    assert (alone.advised_p_goal, alone.p_goal) == (best.p_goal, hurt.p_goal)


def test_materials_cost_their_price():
    job = craft(5, 0, pack=house("materials_price = 3"))
    ended = brute.endings(craft(5, 0), lambda _: "waste")
    odds = cw.forecast(job, cw.Choices(bad_thing="waste"))
    assert_same(odds.cost, ((3 * p.cost, chance) for p, chance in ended.items()))


@pytest.fixture
def table(tmp_path):
    at = f"-c {tmp_path / 'game.db'}"
    ok(f"new {tmp_path / 'game.db'} --rules hourly")
    ok(f"{at} character add Mira --edu 0 --dex 0 --materials 300")
    return at


def test_tools_come_last_for_a_crafter_with_no_coin(table):
    ok(f"{table} start Mira bow --price 20 --within-hours 18")
    last = data(f"{table} advise 1")["options"][-1]
    assert last["answer"] == "tools"
    assert "work would stop" in last["figures"]


def test_a_deadline_counts_the_work_ahead(table):
    ok(f"{table} start Mira cup --price 4 --bad-thing injury")
    ok(f"{table} start Mira bow --price 6 --bad-thing injury --within-hours 11 --mint")
    ahead = cw.forecast(craft(4, 0)).hours
    alone = [
        cw.forecast(craft(6, 0), cw.Choices(bad_thing="injury", within_hours=h, mint=True))
        for h in range(1, 11)
    ]
    expected = sum(ahead.as_table().get(11 - h, 0) * odds.p_goal for h, odds in enumerate(alone, 1))
    assert data(f"{table} odds 2")["p_goal"] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_best_in_play_takes_what_fresh_advice_would(seed):
    choices = cw.Choices(bad_thing="best", within_hours=12, budget=30, mint=True)
    job = craft(14, -1)
    played = cw.play(job, seed=seed, choices=choices)
    asked = cw.play(job, seed=seed, ask=lambda here, _: cw.advise(here, choices).best)
    assert (played.bad_things, played.hours) == (asked.bad_things, asked.hours)
