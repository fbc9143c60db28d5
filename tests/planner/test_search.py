"""The search for the party's plan, on made-up problems whose best plans are known."""

import random

import pytest

from craftwright.engine.prospect import Prospect
from craftwright.planner.problem import Problem, Way
from craftwright.planner.search import Search
from craftwright.planner.small import MAX_WANTS
from tests.planner.made_up import job

TOO_MANY_TO_PROVE = MAX_WANTS + 4


@pytest.mark.parametrize("wants", [10, TOO_MANY_TO_PROVE])
@pytest.mark.parametrize("makers", [2, 3])
def test_a_helper_works_for_only_one_maker(makers, wants):
    # A maker has time for one job alone, or for three with the helper. Each job saves 90.
    helper, alone, helped = makers, [job(12, 10)] * wants, [job(4, 10)] * wants
    ways = []
    for maker in range(makers):
        ways += [Way(maker, (maker,), 12, alone), Way(maker, (maker, helper), 12, helped)]

    best = Search(Problem([100] * wants, ways, coin=10_000)).best(0.9)

    assert sum(helper in load.way.people for load in best.plan) == 1
    assert best.cost == pytest.approx(100 * wants - 90 * (3 + makers - 1))


@pytest.mark.parametrize("wants", [10, TOO_MANY_TO_PROVE])
@pytest.mark.parametrize("seed", range(5))
def test_no_person_or_want_is_in_two_loads(seed, wants):
    rng, ways = random.Random(seed), []
    for maker in range(3):
        hours = [rng.randint(3, 8) for _ in range(wants)]
        alone, helped = [job(2 * each, 10) for each in hours], [job(each, 10) for each in hours]
        ways.append(Way(maker, (maker,), 14, alone))
        ways += [Way(maker, (maker, helper), 14, helped) for helper in (3, 4)]
    prices = [rng.randint(30, 120) for _ in range(wants)]

    plan = Search(Problem(prices, ways, coin=10_000)).best(0.9).plan

    assert sorted(person for load in plan for person in load.way.people) == [0, 1, 2, 3, 4]
    made = [want for load in plan for want in load.wants]
    assert len(made) == len(set(made))


def test_a_long_lists_bound_is_the_best_cost_when_no_job_is_split():
    # Each of two makers has time for exactly five jobs, so the ten dearest wants are the ones to make.
    prices = [50 + 5 * n for n in range(TOO_MANY_TO_PROVE)]
    ways = [Way(maker, (maker,), 20, [job(4, 10)] * len(prices)) for maker in range(2)]
    cheapest = sum(prices[:-10]) + 10 * 10

    best = Search(Problem(prices, ways, coin=10_000)).best(0.9)

    assert 0.99 * cheapest <= best.bound <= cheapest + 1e-6 <= best.cost + 2e-6


@pytest.mark.parametrize("seed", range(4))
def test_a_long_lists_bound_is_close_below_the_proved_best_cost(seed):
    rng = random.Random(seed)
    prices = [rng.randint(30, 120) for _ in range(10)]

    def risky_job():
        hours, cost = rng.randint(3, 9), rng.randint(5, 25)
        return Prospect.of([(hours, cost, 0.8, True), (hours + 3, cost, 0.2, True)])

    jobs = [[risky_job() for _ in prices] for _ in range(2)]

    def best_with(padding):
        """Wants that are free to buy, and that no one can make, lengthen the list and change no cost."""
        ways = [Way(maker, (maker,), 24, own + [None] * padding) for maker, own in enumerate(jobs)]
        return Search(Problem(prices + [0] * padding, ways, coin=10_000)).best(0.9)

    proved, long = best_with(0), best_with(MAX_WANTS)

    assert proved.is_optimal
    assert 0.97 * proved.cost <= long.bound <= proved.cost + 1e-6
