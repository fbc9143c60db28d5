"""The lower bound for long lists: never above the best plan, and no lower than it need be."""

import random
from math import log

import pytest

from craftwright.planner import bound
from craftwright.planner.bound import BranchAndPrice
from craftwright.planner.problem import Problem, Way
from tests.planner.made_up import (
    RICH,
    alone,
    every_plan,
    flaky,
    gamble,
    job,
    least_cost,
    mean_cost,
    never_stop,
    prices_of,
    solved,
)

TENTH = -log(0.9)  # The risk of a job that fails one time in ten.


@pytest.fixture(params=["exactly", "one exactly", "by their hours"])
def jobs_weighed(request, monkeypatch):
    """Only a long list has jobs that are grouped by their hours, unless the limit is lowered."""
    most = {"exactly": 1000, "one exactly": 2, "by their hours": 0}[request.param]
    monkeypatch.setattr(bound, "_MOST_SETS", most)


def bounding(prices, ways, risk):
    problem = Problem(prices, ways, RICH)
    return BranchAndPrice(problem, prices_of(problem), risk, never_stop)


def just_below(cost):
    """Work on a bound stops within a thousandth of the most that it could reach."""
    return pytest.approx(cost * 0.9995, abs=cost * 0.000501)


@pytest.mark.usefixtures("jobs_weighed")
class TestByHand:
    def test_one_maker_takes_the_jobs_that_save_most_in_the_time(self):
        # The best 10 hours are 4 + 6, which save 110. The last two jobs would only lose money, or be late.
        jobs = job(4, 10), job(5, 10), job(6, 10), job(3, 10), None, job(0.01, 35), job(30, 1)
        lowest = bounding([50, 55, 80, 30, 7, 30, 90], [alone(*jobs)], 0).lowest

        assert lowest.value == just_below(342 - 110)
        assert (lowest.hints[0].wants, lowest.split) == ((0, 2), ())

    def test_work_in_hand_takes_its_hours_first(self):
        way = alone(job(3, 10), job(4, 10), job(5, 10), ahead=(flaky(0.9, 0, hours=3),), wanted=1)

        assert bounding([50, 60, 70], [way], 0.01).lowest.value == just_below(180 - 90)

    def test_a_maker_whose_queue_fills_the_time_is_given_nothing(self):
        ways = [alone(job(1, 10), job(1, 10), ahead=(job(11, 0),)), alone(job(6, 10), job(6, 10), maker=1)]

        assert bounding([50, 60], ways, 0.1).lowest.value == just_below(110 - 50)

    def test_a_maker_with_no_time_is_given_nothing(self):
        assert bounding([50], [alone(job(1, 10), hours=0)], 0.1).lowest.value == just_below(50)

    def test_one_helper_is_not_counted_twice(self):
        ways = []
        for maker in range(2):
            ways += [alone(*[job(10, 10)] * 5, maker=maker), Way(maker, (maker, 2), 10, [job(5, 10)] * 5)]

        assert bounding([50] * 5, ways, 0).lowest.value == just_below(250 - 3 * 40)

    @pytest.mark.parametrize("risky", [flaky(0.9, 10, hours=6), gamble((6, 10, 0.9), (11, 10, 0.1))])
    def test_risk_is_shared_out_at_a_price_until_branching_makes_the_wants_whole(self, risky):
        # There is risk enough for one and a half of the two jobs, which save 90 and 40.
        bounds = bounding([100, 50], [alone(risky, None), alone(None, risky, maker=1)], 1.5 * TENTH)

        assert bounds.lowest.value == just_below(150 - 90 - 20)
        assert bounds.lowest.risk_price == pytest.approx(40 / TENTH, rel=0.01)
        assert bounds.lowest.split == (((1, False),), ((1, True),))
        assert [hint.wants for hint in bounds.lowest.hints if hint.wants] == [(0,), (1,)]

        bounds.tighten(RICH)
        assert (bounds.lowest.value, bounds.lowest.settled) == (just_below(60), ((1, False),))

        bounds.tighten(RICH)
        assert (bounds.lowest.value, bounds.lowest.split) == (just_below(60), ())


def test_identical_wants_are_branched_on_by_how_many_are_made():
    jobs = [flaky(0.9, 10, hours=6)] * 4
    bounds = bounding([50] * 4, [alone(*jobs, maker=n) for n in range(4)], 2.25 * TENTH)
    assert bounds.lowest.value == just_below(200 - 2.25 * 40)
    assert bounds.lowest.split == (((2, False), (3, False)), ((0, True), (1, True), (2, True)))

    bounds.tighten(RICH)
    assert bounds.lowest.value == just_below(200 - 2 * 40)


def test_a_want_is_held_to_being_made_in_the_branch_that_says_so():
    # The first job saves more for its risk, but the second saves more, and there is no room for both.
    ways = [alone(flaky(0.9, 10), None), alone(None, flaky(0.81, 10), maker=1)]
    bounds = bounding([70, 110], ways, 2 * TENTH + 1e-9)
    assert bounds.lowest.value == just_below(180 - 60 - 50)

    bounds.tighten(RICH)

    assert (bounds.lowest.value, bounds.lowest.settled) == (just_below(80), ((1, True),))


def test_work_on_a_branch_stops_once_it_is_high_enough_but_never_below_its_parent():
    ways = [alone(flaky(0.9, 10), None), alone(None, flaky(0.9, 10), maker=1)]
    bounds = bounding([100, 50], ways, 1.5 * TENTH)
    parent = bounds.lowest.value

    bounds.tighten(0)

    assert parent <= bounds.lowest.value < 50


@pytest.mark.usefixtures("jobs_weighed")
@pytest.mark.parametrize("seed", range(3))
def test_the_bound_rises_towards_the_best_cost_and_never_passes_it(seed):
    problem, plans = solved(seed, 4, 3)
    cost, bounds = least_cost(plans, 0.15), bounding(problem.prices, problem.ways, 0.15)
    values = [bounds.lowest.value]
    for _ in range(2):
        bounds.tighten(cost)
        values.append(bounds.lowest.value)

    assert values == sorted(values)
    assert 0.9 * cost <= values[-1] <= cost + 1e-6


def test_work_on_a_bound_stops_when_it_can_rise_no_further():
    ways = [alone(flaky(0.9, 10), None), alone(None, flaky(0.9, 10), maker=1)]
    problem, ticks = Problem([100, 50], ways, RICH), []

    bounds = BranchAndPrice(problem, prices_of(problem), 0.15, lambda: ticks.append(1))
    assert len(problem.ways) < len(ticks) < 50

    ticks.clear()
    bounds.tighten(0)
    assert len(ticks) == 2  # One round for each branch, whose bound is already enough.


def test_the_want_that_is_branched_on_is_the_one_whose_share_saves_most():
    # The first maker's risky job saves 90, and the sure one 40. Half the risk left goes to that risky job.
    ways = [alone(job(6, 110), flaky(0.9, 10, hours=6), None), alone(None, None, flaky(0.9, 10), maker=1)]

    lowest = bounding([150, 100, 500], ways, 1.5 * TENTH).lowest

    assert lowest.value == just_below(750 - 490 - 45 - 20)
    assert lowest.split == (((1, False),), ((1, True),))


@pytest.mark.usefixtures("jobs_weighed")
@pytest.mark.parametrize("seed", range(4))
def test_with_sure_jobs_and_one_maker_the_bound_is_the_best_cost(seed):
    rng = random.Random(seed)
    jobs = [job(rng.randint(1, 7), rng.randint(5, 30)) for _ in range(7)]
    prices = [rng.randint(10, 60) for _ in jobs]
    problem = Problem(prices, [alone(*jobs)], RICH)
    cost = least_cost(every_plan(problem), 0)

    lowest = bounding(prices, problem.ways, 0).lowest

    assert lowest.value == just_below(cost)
    assert mean_cost(problem, lowest.hints[:1]) == cost
