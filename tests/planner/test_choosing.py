"""Which plan is chosen when time or money is short, and what is claimed for it."""

from dataclasses import replace

import pytest

from craftwright.planner import search
from craftwright.planner.problem import Load, Problem, Way
from craftwright.planner.readiness import readiness
from craftwright.planner.search import Search
from craftwright.planner.small import MAX_WANTS
from tests.planner.made_up import RICH, alone, flaky, gamble, given, job, solved

ERRATIC = gamble((1, 0, 0.7), (1, 40, 0.3))  # Its mean cost is 12.


def makers_of_one_want(*jobs, price=None, coin=RICH, padding=0, **money):
    """One want, and a maker for each job. Wants that are free to buy can lengthen the list."""
    ways = [alone(each, *[None] * padding, maker=maker) for maker, each in enumerate(jobs)]
    return Search(Problem([price] + [0] * padding, ways, coin, **money))


def summary(outcome):
    """Who works, the mean cost, the chance, and whether the plan is proved the best."""
    cost, chance = round(outcome.cost, 6), round(outcome.readiness.chance, 6)
    return [load.way.maker for load in outcome.plan], cost, chance, outcome.is_optimal


@pytest.mark.parametrize(
    ("confidence", "expected"),
    [
        (0.8, ([0], 10, 0.8)),
        (0.800001, ([1], 20, 0.9)),
        (0.9, ([1], 20, 0.9)),
        (0.91, ([], 50, 1)),
        (1, ([], 50, 1)),
    ],
)
def test_the_cheapest_plan_with_the_chance_asked_for_is_chosen(confidence, expected):
    planner = makers_of_one_want(flaky(0.8, 10), flaky(0.9, 20), price=50)

    best = planner.best(confidence)

    assert (*summary(best), best.bound) == (*expected, True, pytest.approx(expected[1]))
    assert summary(planner.quick_best(confidence)) == (*expected, False)


def test_one_search_answers_for_higher_and_lower_chances_in_any_order():
    planner = makers_of_one_want(flaky(0.8, 10), flaky(0.9, 20), price=50)

    assert [planner.best(confidence).cost for confidence in (0.95, 0.85, 0.5, 0.85)] == pytest.approx(
        [50, 20, 10, 20]
    )


@pytest.mark.parametrize("cost", [0, 0.5, 5000])
def test_what_is_not_sold_is_made_whatever_it_costs(cost):
    assert summary(makers_of_one_want(job(1, cost)).best(0.9)) == ([0], cost, 1, True)


@pytest.mark.parametrize(
    ("prices", "ways", "coin", "expected"),
    [
        ([20, 30], [], 50, ([], 50, 1, True)),
        ([20, 30], [], 49, ([], 50, 0, True)),
        ([], [alone()], 0, ([], 0, 1, True)),
        ([], [alone(ahead=(ERRATIC,), wanted=1)], 0, ([], 0, 0.7, True)),
    ],
)
def test_with_no_makers_or_no_wants_there_is_only_one_plan(prices, ways, coin, expected):
    assert summary(Search(Problem(prices, ways, coin)).best(0.9)) == expected


@pytest.mark.parametrize("jobs", [[], [None], [job(11, 1)], [flaky(1e-7, 1)]])
def test_there_is_no_plan_if_something_can_be_neither_bought_nor_made(jobs):
    planner = makers_of_one_want(*jobs)

    assert (planner.best(0.9), planner.quick_best(0.9)) == (None, None)


@pytest.mark.parametrize("padding", [0, MAX_WANTS])
def test_when_time_is_short_the_likeliest_plan_is_chosen_and_then_the_cheapest(padding):
    jobs = flaky(0.6, 30), flaky(0.5, 1), flaky(0.6, 20), flaky(0.6, 40)

    best = makers_of_one_want(*jobs, padding=padding).best(0.9)

    assert (*summary(best), best.bound) == ([2], 20, 0.6, not padding, None)


@pytest.mark.parametrize(
    ("confidence", "expected"), [(0.72, ([1], 10, 0.72)), (0.73, ([], 50, 0.8)), (0.9, ([], 50, 0.8))]
)
def test_work_in_hand_uses_up_some_of_the_risk(confidence, expected):
    ways = [alone(None, ahead=(flaky(0.8, 0),), wanted=1), alone(flaky(0.9, 10), maker=1)]

    assert summary(Search(Problem([50], ways, RICH)).best(confidence)) == (*expected, True)


def test_there_is_no_plan_if_work_in_hand_cannot_be_in_time():
    assert Search(Problem([50], [alone(job(1, 1), ahead=(job(11, 0),), wanted=1)], RICH)).best(0.9) is None


@pytest.mark.parametrize("limit", ["coin", "budget"])
@pytest.mark.parametrize(
    ("money", "expected", "bound"),
    [
        (40, ([0], 12, 1, True), 12),
        (39, ([2], 20, 1, True), 20),
        (19, ([1], 15, 0.8, True), None),
        (14, ([0], 12, 0.7, True), None),
    ],
)
def test_when_money_is_short_a_steadier_cost_can_beat_a_lower_mean(limit, money, expected, bound):
    planner = makers_of_one_want(ERRATIC, flaky(0.8, 15), job(1, 20), job(1, 25), price=30, **{limit: money})

    best = planner.best(0.9)

    assert (summary(best), best.bound) == (expected, pytest.approx(bound))


@pytest.mark.parametrize("limit", ["coin", "budget"])
def test_a_plan_whose_mean_cost_is_far_past_the_money_can_still_be_the_likeliest(limit):
    # The second job's mean of 200 is as far past the money as its variance allows.
    long_shot = gamble((1, 0, 0.8), (1, 1000, 0.2))
    planner = makers_of_one_want(gamble((1, 0, 0.79), (1, 20, 0.21)), long_shot, price=5, **{limit: 0})

    assert summary(planner.best(0.9)) == ([1], 200, 0.8, True)


@pytest.mark.parametrize("budget", [None, 20])
def test_a_makers_stock_counts_towards_what_can_be_afforded(budget):
    ways = [alone(job(1, 10)), alone(job(1, 20), maker=1, stock=18)]

    assert summary(Search(Problem([15], ways, 2, budget)).best(0.9)) == ([1], 20, 1, True)


def test_when_nothing_can_be_paid_for_the_cheapest_plan_that_is_in_time_is_chosen():
    planner = makers_of_one_want(flaky(0.5, 10), flaky(0.95, 20), job(1, 30), price=40, coin=5)

    assert summary(planner.best(0.9)) == ([1], 20, 0, True)


@pytest.mark.parametrize(("most", "expected"), [(3, ([2], 20, 1, True)), (2, ([], 30, 1, False))])
def test_only_so_many_plans_are_checked_for_money(most, expected, monkeypatch):
    monkeypatch.setattr(search, "_MOST_TRIED", most)
    planner = makers_of_one_want(ERRATIC, ERRATIC, job(1, 20), flaky(0.5, 13), price=30, coin=35)

    best = planner.best(0.9)

    assert (summary(best), best.bound) == (expected, pytest.approx(20 if best.is_optimal else 12))


@pytest.mark.parametrize(("padding", "is_proved"), [(MAX_WANTS - 1, True), (MAX_WANTS, False)])
def test_a_long_list_that_is_short_of_money_gets_a_safer_plan_but_no_proof(padding, is_proved):
    erratic = gamble((1, 0, 0.7), (1, 40, 0.25))

    best = makers_of_one_want(erratic, job(1, 20), price=30, coin=35, padding=padding).best(0.9)

    assert summary(best) == ([1], 20, 1, is_proved)


@pytest.mark.parametrize("seed", range(4))
def test_with_little_money_no_other_plan_is_better(seed):
    rich, plans = solved(seed, 3)
    for spare in -3, 4, 15:
        problem = replace(rich, coin=round(plans[0][0]) + spare)
        chances = [min(readiness(problem, plan).chance, 0.8) for *_, plan in plans]

        best = Search(problem).best(0.8)

        assert min(best.readiness.chance, 0.8) == pytest.approx(max(chances))
        assert not max(chances) or best.cost == pytest.approx(plans[chances.index(max(chances))][0])
        assert best.is_optimal


@pytest.mark.parametrize(
    ("unhelped", "people"),
    [(flaky(0.9, 10), (1,)), (flaky(0.89, 10), (1, 3)), (job(1, 10.01), (1, 3)), (None, (1, 3))],
)
def test_a_helper_is_kept_only_if_the_plan_is_dearer_or_too_risky_without(unhelped, people):
    ways = [
        alone(job(1, 5), None, None),
        alone(None, unhelped, None, maker=1),
        Way(1, (1, 0), 10, [None, job(1, 10), None]),  # This helper has work of their own.
        Way(1, (1, 3), 10, [None, job(1, 10), None]),
        alone(None, None, job(1, 7), maker=2),
    ]

    best = Search(Problem([50, 50, 50], ways, RICH)).best(0.9)

    assert list(given(best.plan).items()) == [((0,), (0,)), (people, (1,)), ((2,), (2,))]
    assert (best.cost, best.readiness.chance) == pytest.approx((22, 0.9 if people == (1,) else 1))


@pytest.mark.parametrize(("hours", "is_calm"), [(10, True), (11, False)])
def test_haste_is_dropped_if_there_is_time_to_spare(hours, is_calm):
    calm = alone(job(hours, 8))
    hasty = alone(job(5, 10), calmer=lambda: calm)

    best = Search(Problem([50], [hasty], RICH)).best(0.9)

    assert (best.plan, best.cost) == ((Load(calm if is_calm else hasty, (0,)),), 8 if is_calm else 10)


def test_as_a_last_resort_what_is_not_sold_goes_to_whoever_is_least_late_with_it():
    jobs = job(20, 1), job(20, 1), job(20, 1), job(20, 1), None
    ways = [
        alone(*jobs, hours=10),
        Way(0, (0, 3), 99, jobs),
        alone(*jobs, hours=15, maker=1),
        alone(*[None] * 5, hours=99, maker=2),
    ]

    plan = Search(Problem([None, 5, None, None, None], ways, 0)).last_resort_plan()

    assert given(plan) == {(0,): (2,), (1,): (0, 3)}


def test_the_likeliest_plan_is_not_swapped_for_a_cheaper_one_that_cannot_be_paid_for():
    erratic = gamble((1, 0, 0.5), (1, 40, 0.1))
    planner = makers_of_one_want(erratic, flaky(0.6 + 1e-10, 20), coin=30)

    assert summary(planner.best(0.9)) == ([1], 20, 0.6, True)


def test_the_likeliest_plan_buys_what_it_can_however_dear():
    ways = [alone(flaky(0.6, 10), flaky(0.99, 1), job(1, 1))]

    best = Search(Problem([None, 5000, 50], ways, RICH)).best(0.9)

    assert (given(best.plan), best.cost) == ({(0,): (0, 2)}, pytest.approx(5011))


def test_a_plan_that_is_a_long_shot_is_still_offered():
    best = makers_of_one_want(flaky(2e-6, 1), flaky(1e-5, 9)).best(0.9)

    assert summary(best) == ([1], 9, 1e-5, True)


def test_the_cost_of_work_that_is_not_on_the_list_does_not_hide_a_plan_within_the_budget():
    other = job(1, 30)
    busy = alone(job(1, 20), maker=1, ahead=(other,), aside=30, budgeted=(other.in_exactly(1),))
    ways = [alone(ERRATIC), busy]

    assert summary(Search(Problem([21], ways, RICH, budget=20)).best(0.9)) == ([1], 20, 1, True)


def test_a_search_can_be_stopped():
    def stop():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        Search(Problem([50], [alone(job(1, 10))], RICH), stop).best(0.9)


def test_when_both_time_and_money_are_short_the_likeliest_plan_counts_both():
    erratic = gamble((1, 0, 0.5), (1, 40, 0.3))

    best = makers_of_one_want(erratic, flaky(0.6, 20), flaky(0.55, 15), coin=30).best(0.9)

    assert summary(best) == ([1], 20, 0.6, True)


def test_when_money_is_short_even_a_farthing_is_saved():
    best = makers_of_one_want(ERRATIC, job(1, 19.75), price=20, coin=20, smallest_coin=0.25).best(0.9)

    assert summary(best) == ([1], 19.75, 1, True)


def test_a_long_list_that_is_short_of_money_may_be_better_off_with_a_riskier_plan():
    best = makers_of_one_want(flaky(0.6, 10), price=30, coin=20, padding=MAX_WANTS).best(0.9)

    assert summary(best) == ([0], 10, 0.6, False)


def test_a_long_list_keeps_its_first_plan_if_no_other_is_likelier():
    erratic = gamble((1, 0, 0.7), (1, 40, 0.27))

    best = makers_of_one_want(erratic, price=39, coin=35, padding=MAX_WANTS).best(0.965)

    assert (best.readiness.chance, best.is_optimal) == (pytest.approx(0.7), False)
