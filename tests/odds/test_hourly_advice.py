from itertools import product

import pytest

import craftwright as cw
from tests.odds import brute
from tests.odds.test_hourly_forecasts import ODD_RULES, assert_same, craft

THINGS = ("injury", "waste", "tools", "mar")


def failed(job):
    return job.advance("complete-failure")


@pytest.mark.parametrize(
    ("job", "hours", "budget", "mint"),
    [
        (craft(8, 0), 9, 22, False),
        (craft(8, 0), 9, 22, True),
        (craft(9, 0), 12, None, False),
        (craft(9, 0), None, 15, True),
        (craft(14, -1, downtime=True), 16, 12, False),
        (craft(12, 0, pack=ODD_RULES), 6, 17, True),
        (craft(12, 0, pack=ODD_RULES), None, 14, False),
        (cw.hourly_salvage("pot", 20, "dented", edu=0, dex=0), 8, 12, False),
    ],
)
def test_every_options_chance_matches_a_search_of_the_whole_tree(job, hours, budget, mint):
    job = failed(job)
    advice = cw.advise(job, cw.Choices(within_hours=hours, budget=budget, mint=mint))
    expected = {
        t: brute.best_chance(
            job.advance(t),
            hours or 99,
            budget or 10**6,
            mint,
            THINGS[:3] if budget else ("injury", "noise"),
        )
        for t in THINGS
        if t in job.need.options
    }
    assert {option.answer: option.chance for option in advice.options} == pytest.approx(expected, abs=1e-11)
    expected.pop("mar", None)
    assert expected[advice.best] == pytest.approx(max(expected.values()), abs=1e-11)


def test_advice_for_a_goal_beats_or_equals_every_policy():
    job, goal = failed(craft(4, 0, take_mint=False)), cw.Choices(within_hours=4, budget=14)
    # A choice can matter only in hours 1 to 3, so a policy is an option for each hour and amount of work.
    places, chances = [(1, 0), (2, 0), (2, 1), (2, 3), (3, 0)], {}
    for policy in product(("injury", "tools", "mar"), repeat=len(places)):
        table = dict(zip(places, policy, strict=True))

        def chance(here, table=table):
            p = here.progress
            if p.hours > 4 or p.cost > 14 or here.need is None or (p.hours == 4 and here.remaining > 0):
                return float(here.need is None and p.hours <= 4 and p.cost <= 14)
            if isinstance(here.need, cw.Choice):
                thing = table.get((p.hours, p.work), "mar")
                return chance(
                    here.advance(
                        thing if thing in here.need.options else "tools" if p.coin == 0 else "injury"
                    )
                )
            return sum(
                float(part) * chance(here.advance(outcome))
                for outcome, part in here.plan.chances(p.edge).items()
            )

        chances[policy] = chance(job)
    options = {option.answer: option.chance for option in cw.advise(job, goal).options}
    for first in ("injury", "tools", "mar"):
        assert options[first] == pytest.approx(
            max(c for policy, c in chances.items() if policy[0] == first), abs=1e-12
        )


@pytest.mark.parametrize("mint", [False, True])
def test_advice_without_limits_equals_the_best_of_every_policy(mint):
    job, results = (
        failed(
            craft(
                2,
                1,
                take_mint=mint,
                pack=cw.File(
                    "p.toml", b'extends = "hourly"\nbad_things = { tools_cost = 1, injury_slight = 2 }'
                ),
            )
        ),
        [],
    )
    fresh = [(work, False) for work in (0, 1)]
    for policy in product(*[("injury", "tools", "mar")] * 2, *[("injury", "tools")] * 2):
        table = dict(zip([*fresh, (0, True), (1, True)], policy, strict=True))
        ended = brute.endings(
            job, lambda here, table=table: table[here.progress.work, here.progress.marred], 80
        )
        results.append(
            sum(
                chance * (cw.HourlyJob(job.plan, p).mint if mint else 1 - p.cost)
                for p, chance in ended.items()
            )
        )
    best = cw.advise(job, cw.Choices(mint=mint)).options[0]
    assert (best.chance if mint else -best.cost) == pytest.approx(max(results), abs=1e-8)


def test_advice_is_not_greedy():
    # Injury is free now, yet for this crafter slight costs more hours than the tools cost coin.
    job = failed(
        craft(40, -4, pack=cw.File("p.toml", b'extends = "hourly"\nbad_things.tools_cost = 1'), marred=True)
    )
    assert cw.advise(job).best == "tools"


def test_the_cheapest_cost_of_a_huge_job_agrees_with_its_forecast():
    job = failed(craft(10**6, marred=True))
    assert cw.advise(job).options[0].cost == pytest.approx(
        cw.forecast(job, cw.Choices(bad_thing="injury")).mean_cost_cp, rel=1e-10
    )


def test_noise_is_left_out_until_it_is_allowed_or_priced():
    job = failed(craft(50))
    assert "noise" not in [option.answer for option in cw.advise(job).options]
    assert cw.advise(job, cw.Choices(noise_price=0)).best == "noise"
    assert cw.advise(job, cw.Choices(noise_price=50)).options[-2].answer == "noise"


def test_mint_is_never_marred_away():
    assert cw.advise(failed(craft(50)), cw.Choices(mint=True)).options[-1].answer == "mar"
    choices = cw.Choices(bad_thing="best", mint=True)
    taken = {thing for s in range(10) for thing in cw.play(craft(40, 0), seed=s, choices=choices).bad_things}
    assert taken
    assert "mar" not in taken


@pytest.mark.parametrize("goal", [{}, {"within_hours": 8, "mint": True}, {"within_hours": 7}])
def test_the_forecast_under_best_is_that_of_following_the_advice(goal):
    job, choices = craft(6, 0), cw.Choices(bad_thing="best", **goal)
    known = {}

    def advised(here):
        p = here.progress
        place = (p.work, p.marred, p.excelled, min(p.hours, 9) if goal else 0)
        if place not in known:
            known[place] = cw.advise(here, choices).best
        return known[place]

    ended, found = brute.endings(job, advised), cw.forecast(job, choices)
    assert_same(found.hours, ((p.hours, chance) for p, chance in ended.items()))
    assert_same(found.cost, ((p.cost, chance) for p, chance in ended.items()))
    if goal:
        assert found.p_goal == pytest.approx(
            brute.best_chance(job, goal["within_hours"], 999, "mint" in goal, ("injury", "tools")),
            abs=1e-10,
        )


def test_following_the_advice_under_a_budget_gives_the_best_chance_there_is():
    found = cw.forecast(craft(8, 0), cw.Choices(bad_thing="best", within_hours=9, budget=22, mint=True))
    assert found.p_goal == pytest.approx(brute.best_chance(craft(8, 0), 9, 22, True), abs=1e-10)


def test_gathering_is_advised_for_the_most_materials():
    job = failed(cw.hourly_gather(8, edu=0, dex=0))
    assert -cw.advise(job).options[0].cost == pytest.approx(
        cw.forecast(job, cw.Choices(bad_thing="injury")).mean_gained_cp
    )


def test_a_goal_too_large_to_solve_is_advised_by_a_simpler_rule():
    assert "simpler rule" in cw.advise(craft(1500), cw.Choices(within_hours=1600, budget=1700)).card.lead


def test_under_best_an_impossible_or_loose_goal_is_answered_for_a_large_job():
    assert cw.forecast(craft(1000), cw.Choices(bad_thing="best", within_hours=10)).impossible
    assert cw.advise(craft(100), cw.Choices(budget=100_000, noise_price=5)).options[0].chance == 1


def test_noise_costs_its_price_under_any_standing_choice():
    plain, followed = (
        cw.forecast(craft(20, 0), cw.Choices(bad_thing=things, noise_price=5))
        for things in ("noise", "noise,best")
    )
    assert plain.mean_cost_cp == pytest.approx(followed.mean_cost_cp) != pytest.approx(plain.mean_hours)
