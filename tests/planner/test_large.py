"""The search for long lists, on lists short enough for the best plan to be known."""

from math import log

import numpy as np
import pytest

from craftwright.planner import large
from craftwright.planner.large import LargeSearch
from craftwright.planner.problem import Problem, Way
from craftwright.planner.search import Search
from tests.planner.made_up import (
    RICH,
    alone,
    flaky,
    given,
    is_legal,
    job,
    least_cost,
    made_by,
    mean_cost,
    never_stop,
    prices_of,
    random_problem,
    risk_of_plan,
    solved,
)


def searching(problem, tick=never_stop):
    return LargeSearch(problem, prices_of(problem), False, tick)


@pytest.mark.parametrize("seed", range(5))
def test_the_best_plan_of_a_short_list_is_found(seed):
    problem, plans = solved(seed, 4, 3)
    cost = least_cost(plans, 0.15)

    found = searching(problem).best(0.15, RICH)

    assert is_legal(found.plan)
    assert risk_of_plan(found.plan) <= 0.15
    assert found.bound - 1e-6 <= cost <= mean_cost(problem, found.plan) + 1e-6 <= 1.02 * cost
    assert all(load.wants and list(load.wants) == sorted(load.wants) for load in found.plan)


@pytest.mark.parametrize("seed", range(3))
def test_a_longer_lists_plan_is_within_two_hundredths_of_the_best(seed):
    problem = random_problem(seed, wants=12, makers=4)
    cost, search = Search(problem).best(0.8).cost, searching(problem)

    found = search.best(-log(0.8), RICH)
    quick = search.best(-log(0.8), RICH, is_quick=True)

    for each, most in (found, 1.02), (quick, 1.2):
        assert is_legal(each.plan)
        assert risk_of_plan(each.plan) <= -log(0.8)
        assert mean_cost(problem, each.plan) <= most * cost
    assert 0.92 * cost <= found.bound <= cost + 1e-6
    assert (quick.bound, quick.is_proved) == (0, False)


@pytest.mark.parametrize("seed", range(6))
def test_a_quick_search_finds_the_best_plan_for_two_makers_and_a_few_wants(seed):
    whole = random_problem(seed, wants=3)
    problem = Problem(whole.prices, [ways[0] for ways in whole.makers], RICH)

    found = searching(problem).best(-log(0.8), RICH, is_quick=True)

    assert mean_cost(problem, found.plan) == pytest.approx(Search(problem).best(0.8).cost)


@pytest.mark.parametrize("seed", range(6))
def test_a_quick_search_keeps_to_the_risk_and_gives_no_one_two_tasks(seed):
    found = searching(random_problem(seed, wants=10, makers=4)).best(0.2, RICH, is_quick=True)

    assert is_legal(found.plan)
    assert risk_of_plan(found.plan) <= 0.2
    assert len(found.plan) > 1


@pytest.mark.parametrize("seed", range(3))
def test_the_safest_plan_makes_what_it_must_at_the_least_risk(seed):
    problem, plans = solved(seed, 4, 3)
    least = min(risk for _, risk, plan in plans if made_by(plan) == [0, 1, 2, 3])

    found = LargeSearch(problem, np.full(4, 9.0), True, never_stop).best(2, 9)

    assert made_by(found.plan) == [0, 1, 2, 3]
    assert risk_of_plan(found.plan) == pytest.approx(least, abs=1e-7)


def test_a_plan_that_meets_its_bound_is_proved_but_must_beat_the_worst():
    problem = Problem([50, 60, 70], [alone(job(6, 10), job(5, 10), job(5, 10))], RICH)

    found = searching(problem).best(0, 70.5)

    assert (given(found.plan), found.bound, found.is_proved) == ({(0,): (1, 2)}, pytest.approx(70), True)
    assert searching(problem).best(0, 70).plan is None


@pytest.mark.parametrize(("spare", "least", "most"), [(0.25, 1048, 1049), (0.5, 1060 / 1.02, 1060)])
def test_branching_goes_on_until_the_plan_is_within_two_hundredths_of_the_bound(spare, least, most):
    # The best plan costs 1,060. Spare risk would make part of the second want, and so save 11 or 22 more.
    ways = [alone(flaky(0.9, 10), None, None), alone(None, flaky(0.9, 10), None, maker=1)]

    found = searching(Problem([106, 54, 996], ways, RICH)).best(-log(0.9) * (1 + spare), RICH)

    assert (given(found.plan), found.is_proved) == ({(0,): (0,)}, False)
    assert least <= found.bound <= most + 1e-6


def test_a_maker_who_is_given_nothing_is_free_to_help():
    slow = [job(10, 10)] * 4
    ways = [alone(*slow), Way(0, (0, 1), 10, [job(2, 10)] * 4), alone(*slow, maker=1)]

    for is_quick in False, True:
        found = searching(Problem([50] * 4, ways, RICH)).best(0, RICH, is_quick)
        assert is_legal(found.plan)
        assert is_quick or given(found.plan) == {(0, 1): (0, 1, 2, 3)}


def test_a_list_too_long_to_recombine_still_gets_a_plan():
    jobs = [job(5, 10) if want % 20 == 1 else None for want in range(62)]
    problem = Problem([20 + want for want in range(62)], [alone(*jobs)], RICH)

    assert given(searching(problem).best(0, RICH).plan) == {(0,): (41, 61)}


@pytest.mark.parametrize(("is_quick", "steps"), [(True, 2), (False, 3)])
def test_a_search_takes_a_few_steps_for_each_want_and_stops_once_it_is_close(is_quick, steps):
    problem, ticks = Problem([50] * 20, [alone(*[job(5, 10)] * 20)], RICH), []

    found = searching(problem, lambda: ticks.append(1)).best(0, RICH, is_quick)

    assert len(made_by(found.plan)) == 2
    assert 20 * steps <= len(ticks) <= 20 * steps + (0 if is_quick else 60)


@pytest.mark.parametrize("makers", [1, 2, 3])
def test_a_quick_search_uses_all_the_risk_that_there_is(makers):
    ways = [alone(*[flaky(0.9, 10)] * 6, maker=maker) for maker in range(makers)]

    found = searching(Problem([50] * 6, ways, RICH)).best(-3.01 * log(0.9), RICH, is_quick=True)

    assert len(made_by(found.plan)) == 3


def test_a_quick_search_moves_a_want_to_whoever_makes_it_for_less():
    ways = [alone(*[job(1, 10 if want % 3 == n else 20) for want in range(9)], maker=n) for n in range(3)]

    found = searching(Problem([50] * 9, ways, RICH)).best(0, RICH, is_quick=True)

    assert given(found.plan) == {(0,): (0, 3, 6), (1,): (1, 4, 7), (2,): (2, 5, 8)}


@pytest.mark.parametrize("seed", range(4))
def test_in_a_quick_search_two_makers_never_share_a_helper(seed):
    jobs = [job(2, 10)] * (7 + seed)
    ways = [way for n in range(2) for way in (alone(*[None] * len(jobs), maker=n), Way(n, (n, 2), 10, jobs))]

    found = searching(Problem([50] * len(jobs), ways, RICH)).best(0, RICH, is_quick=True)

    assert [len(load.wants) for load in found.plan] == [5]


def test_a_load_of_more_wants_than_one_step_moves_is_kept_whole():
    problem = Problem([50] * 24, [alone(*[job(1, 10)] * 24, hours=12, maker=n) for n in range(2)], RICH)

    found = searching(problem).best(0, RICH)

    assert (made_by(found.plan), found.is_proved) == (list(range(24)), True)


def test_many_risky_loads_together_stay_within_the_risk():
    ways = [alone(*(flaky(0.9, 10) if want == n else None for want in range(8)), maker=n) for n in range(8)]

    found = searching(Problem([50] * 8, ways, RICH)).best(-4.9 * log(0.9), RICH)

    assert len(made_by(found.plan)) == 4


@pytest.mark.parametrize("wants", range(1, 5))
@pytest.mark.parametrize("safer", range(2))
def test_a_quick_search_takes_any_saving_and_between_equals_the_safer_maker(safer, wants):
    ways = [alone(*[flaky(0.95 if n == safer else 0.9, 10)] * wants, maker=n) for n in range(2)]

    found = searching(Problem([10.01] * wants, ways, RICH)).best(2, RICH, is_quick=True)

    assert given(found.plan) == {(safer,): tuple(range(wants))}


@pytest.mark.parametrize("safest", [False, True])
def test_recombining_the_loads_met_so_far_improves_plans(safest, monkeypatch):
    def values():
        for problem in (random_problem(seed, wants=8, makers=5) for seed in (3, 5, 6, 7)):
            unmade = np.full(8, 9.0) if safest else prices_of(problem)
            plan = LargeSearch(problem, unmade, safest, never_stop).best(2 if safest else 0.2, RICH).plan
            yield risk_of_plan(plan) if safest else mean_cost(problem, plan)

    monkeypatch.setattr(large, "_ROUNDS", 1)
    recombined = np.array(list(values()))
    monkeypatch.setattr(large, "_MOST_BITS", 0)
    plain = np.array(list(values()))

    assert all(recombined <= plain + 1e-9)
    assert recombined.sum() < 0.97 * plain.sum()
