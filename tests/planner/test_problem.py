"""What a problem and a plan say about themselves."""

import pytest

from craftwright.planner.problem import (
    Load,
    Problem,
    Way,
    cost_of,
    in_time,
    paid_at_once,
    purchases,
    total_hours,
    wants_in,
)
from tests.planner.made_up import alone, flaky, gamble, job

COIN_FLIP = gamble((2, 0, 0.5), (4, 0, 0.5))


def test_the_hours_of_jobs_add_up():
    assert (total_hours([]).mean, total_hours([]).at_most(0)) == (0, 1)
    assert total_hours([COIN_FLIP, job(3, 0)]).mean == pytest.approx(6)


@pytest.mark.parametrize(("hours", "chance"), [(4.99, 0), (5, 0.2), (6.99, 0.2), (7, 0.6), (9, 0.8)])
def test_jobs_are_in_time_if_all_succeed_by_the_last_hour(hours, chance):
    assert in_time([COIN_FLIP, COIN_FLIP, flaky(0.8, 0)], hours) == pytest.approx(chance)


@pytest.mark.parametrize(("wanted", "chance"), [(0, 1), (1, 0.8), (2, 0.4)])
def test_an_idle_maker_need_only_reach_the_jobs_that_are_on_the_list(wanted, chance):
    assert alone(hours=3, ahead=(flaky(0.8, 0), COIN_FLIP), wanted=wanted).idle == pytest.approx(chance)


def test_new_work_waits_for_the_whole_queue():
    listed, other, new = job(1, 1), job(2, 2), job(3, 3)
    way = alone(new, ahead=(listed, other), wanted=1)

    assert (Load(way, ()).queue, Load(way, (0,)).queue) == ([listed], [listed, other, new])


def test_only_the_first_job_of_a_load_has_the_edge_on_the_next_roll():
    usual, opening = [job(1, n) for n in range(3)], [job(2, n) for n in range(3)]

    assert Load(alone(*usual, opening=opening), (2, 0, 1)).prospects == [opening[2], usual[0], usual[1]]
    assert Load(alone(*usual), (2, 0)).prospects == [usual[2], usual[0]]


def test_a_plan_costs_what_it_buys_and_what_it_makes():
    jobs = job(1, 3), job(1, 5), job(1, 7), None, None
    smith, joiner = alone(*jobs, supplies=[1, 2, 4, 0, 0]), alone(*jobs, maker=1)
    problem = Problem([100, 200, 400, 800, None], [smith, joiner], 0)
    plan = Load(smith, (0, 1)), Load(joiner, (2,))

    assert (purchases(problem, ()), purchases(problem, plan)) == (1500, 800)
    assert (paid_at_once(problem, plan), cost_of(problem, plan)) == (803, 815)


def test_a_problem_knows_its_makers_and_helpers():
    first, second = job(1, 1), job(2, 2)
    ways = [alone(first), Way(0, (0, 4), 10, [None]), alone(second, maker=1)]
    problem = Problem([9], ways, 0)

    assert (problem.makers, problem.people) == ([ways[:2], ways[2:]], 5)
    assert problem.prospects_of(0) == [first, second]
    assert Problem([9], [], 0).people == 1


@pytest.mark.parametrize(("cash", "spendable"), [(None, 50), (0, 0), (20, 20)])
def test_only_cash_can_be_spent_in_the_shops(cash, spendable):
    assert Problem([], [], 50, cash=cash).spendable == spendable


def test_a_mask_picks_wants_by_their_places():
    assert wants_in(0b1101, [7, 3, 9, 4, 5]) == (7, 9, 4)
