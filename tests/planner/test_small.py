"""The exact search, against a list of every plan."""

from math import log

import numpy as np
import pytest

from craftwright.planner import small
from craftwright.planner.problem import Problem, Way
from craftwright.planner.small import SmallSearch, every_load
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

RISKS = 0.02, 0.15, 0.7


def searching(problem, unmade=None, safest=False):
    unmade = prices_of(problem) if unmade is None else unmade
    return SmallSearch(problem, unmade, every_load(problem, max(RISKS), never_stop), safest, never_stop)


def is_proved_best(problem, found, cost, risk):
    assert is_legal(found.plan)
    assert risk_of_plan(found.plan) <= risk
    assert (mean_cost(problem, found.plan), found.bound) == pytest.approx((cost, cost))
    return found.is_proved


@pytest.mark.parametrize("makers", [2, 3])
@pytest.mark.parametrize("seed", range(5))
def test_the_cheapest_plan_within_the_risk_is_found_and_proved(seed, makers):
    problem, plans = solved(seed, 4, makers)
    search = searching(problem)

    for risk in RISKS:
        assert is_proved_best(problem, search.best(risk, RICH), least_cost(plans, risk), risk)


@pytest.mark.parametrize("seed", range(8))
def test_a_search_that_must_look_ahead_finds_the_same_cost(seed, monkeypatch):
    problem = random_problem(seed, wants=7, makers=4)
    search = searching(problem)
    costs = [search.best(risk, RICH).bound for risk in RISKS]

    monkeypatch.setattr(small, "_FIRST_PAIRS", 1)

    for risk, cost in zip(RISKS, costs, strict=True):
        assert is_proved_best(problem, search.best(risk, RICH), cost, risk)


@pytest.mark.parametrize("is_quick", [False, True])
def test_a_search_that_runs_out_of_work_claims_no_more_than_it_knows(is_quick, monkeypatch):
    searches = [searching(random_problem(seed, wants=7, makers=4)) for seed in range(4)]
    costs = [search.best(0.15, RICH).bound for search in searches]
    for limit in ["_QUICK_PAIRS"] if is_quick else ["_FIRST_PAIRS", "_MOST_PAIRS"]:
        monkeypatch.setattr(small, limit, 2)

    found = [search.best(0.15, RICH, is_quick) for search in searches]

    assert not all(each.is_proved for each in found)
    for each, cost in zip(found, costs, strict=True):
        assert 0.8 * cost < each.bound <= cost + 1e-6
        assert not each.is_proved or each.bound == pytest.approx(cost)


def test_only_a_plan_that_beats_the_worst_is_returned():
    problem, plans = solved(0)
    search, cost = searching(problem), least_cost(plans, 0.15)

    for worst in cost, cost - 0.01, 0:
        assert search.best(0.15, worst) == (None, worst, True)
    assert is_proved_best(problem, search.best(0.15, cost + 0.01), cost, 0.15)


@pytest.mark.parametrize("seed", range(5))
def test_the_safest_plan_makes_what_it_must_at_the_least_risk(seed):
    problem, plans = solved(seed, 4, 3)
    least = min(risk for _, risk, plan in plans if {0, 1, 2} <= set(made_by(plan)))

    found = searching(problem, np.array([9.0, 9, 9, 0]), safest=True).best(0.7, 9)

    assert {0, 1, 2} <= set(made_by(found.plan))
    assert (risk_of_plan(found.plan), found.bound) == pytest.approx((least, least), abs=1e-7)


@pytest.mark.parametrize("seed", range(5))
def test_every_plan_below_a_cost_is_listed_once_and_in_order(seed):
    problem, plans = solved(seed)
    worst = least_cost(plans, 0.15) + 30.001

    found, is_complete = searching(problem).every(0.15, worst)

    expected = [(cost, risk, plan) for cost, risk, plan in plans if risk <= 0.15 and cost < worst]
    assert [(cost, risk, build()) for cost, risk, build in found] == [
        (pytest.approx(cost), pytest.approx(risk, abs=1e-9), plan) for cost, risk, plan in expected
    ]
    assert is_complete


@pytest.mark.parametrize(("worst", "costs"), [(5, []), (30, []), (31, [30]), (70, [30]), (71, [30, 70])])
def test_a_plan_that_costs_the_worst_is_not_listed(worst, costs):
    problem = Problem([50, 100], [alone(job(5, 10), job(5, 20))], RICH)

    found, is_complete = searching(problem).every(0, worst)

    assert ([cost for cost, *_ in found], is_complete) == (costs, True)


@pytest.mark.parametrize("most", [4, 3])
def test_a_list_of_plans_that_is_cut_short_says_so(most, monkeypatch):
    monkeypatch.setattr(small, "_MOST_PLANS", most)
    problem = Problem([50, 100], [alone(job(5, 10), job(5, 20))], RICH)

    found, is_complete = searching(problem).every(0, RICH)

    costs = [cost for cost, *_ in found]
    assert (costs[0], len(costs), is_complete) == (30, most, most == 4)


@pytest.mark.parametrize("chances", [(0.9, 0.95, 0.92), (0.95, 0.9, 0.92), (0.9, 0.92, 0.95)])
def test_between_plans_of_equal_cost_the_safer_is_chosen(chances):
    ways = [alone(flaky(chance, 10), maker=maker) for maker, chance in enumerate(chances)]

    found = searching(Problem([50], ways, RICH)).best(0.7, RICH)

    assert given(found.plan) == {(chances.index(0.95),): (0,)}


def test_a_dearer_part_of_a_plan_is_kept_if_it_leaves_more_risk_for_the_rest():
    firsts = flaky(0.9, 10), flaky(0.91, 11)
    ways = [alone(first, None, maker=maker) for maker, first in enumerate(firsts)]
    problem = Problem([50, 50], [*ways, alone(None, flaky(0.9, 10), maker=2)], RICH)

    found = searching(problem).best(-log(0.815), RICH)

    assert given(found.plan) == {(1,): (0,), (2,): (1,)}


@pytest.mark.parametrize("want", range(2))
def test_a_helper_is_kept_busy_by_any_one_want(want):
    jobs = [[job(1, 10) if n == own else None for n in range(2)] for own in range(2)]
    ways = [way for n in range(2) for way in (alone(None, None, maker=n), Way(n, (n, 2), 10, jobs[n]))]

    found = searching(Problem([60 if n == want else 50 for n in range(2)], ways, RICH)).best(0, RICH)

    assert given(found.plan) == {(want, 2): (want,)}


def test_a_safest_plan_with_no_risk_at_all_is_found():
    problem = Problem([None], [alone(flaky(0.999, 1)), alone(job(1, 9), maker=1)], RICH)

    found = searching(problem, np.array([9.0]), safest=True).best(0.7, 9)

    assert (given(found.plan), found.bound, found.is_proved) == ({(1,): (0,)}, pytest.approx(0), True)


def test_a_saving_of_a_ten_thousandth_is_not_overlooked():
    ways = [alone(job(1, 1000.0001)), alone(flaky(0.99, 1000), maker=1)]

    assert given(searching(Problem([2000], ways, RICH)).best(0.1, RICH).plan) == {(1,): (0,)}


@pytest.mark.parametrize("pairs", [1, 300_000])
def test_no_more_than_a_few_rounds_are_needed_to_prove_a_plan(pairs, monkeypatch):
    monkeypatch.setattr(small, "_FIRST_PAIRS", pairs)
    problem, ticks = random_problem(1, wants=7, makers=4), []
    known = every_load(problem, 0.15, never_stop)

    SmallSearch(problem, prices_of(problem), known, False, lambda: ticks.append(1)).best(0.15, RICH)

    assert 4 < len(ticks) < 50


def test_hundreds_of_plans_are_all_listed():
    ways = [alone(*[job(1, 10)] * 5, maker=maker) for maker in range(3)]

    found, is_complete = searching(Problem([50] * 5, ways, RICH)).every(0, RICH)

    assert (len(list(found)), is_complete) == (4**5, True)
