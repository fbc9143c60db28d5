"""The risk of every load, against working through every ending."""

import random
from math import exp, log

import numpy as np
import pytest

from craftwright.planner.loads import TimeGrid, loads, risk_of
from craftwright.planner.problem import wants_in
from tests.planner.made_up import alone, chance_in_time, flaky, gamble, job, random_job


def by_mask(found):
    return {int(mask): (cost, risk) for mask, cost, risk in zip(*found, strict=True)}


def test_a_risk_is_never_negative_or_infinite():
    assert risk_of(np.array([1.5, 1, exp(-2), 0])) == pytest.approx([0, 0, 2, 300 * log(10)])


@pytest.mark.parametrize(("wanted", "kept"), [(0, ()), (1, ()), (0, (5,)), (1, (5,))])
@pytest.mark.parametrize("seed", range(3))
def test_the_loads_are_all_the_sets_within_the_risk(seed, wanted, kept):
    rng, wants = random.Random(seed), [4, 0, 2, 1, 3]
    jobs, ahead = [random_job(rng) if n != 2 else None for n in range(6)], (flaky(0.9, 5), random_job(rng))
    way, idle, expected = alone(*jobs, hours=19, ahead=ahead, wanted=wanted), 0.9**wanted, {}
    for mask in range(2 ** len(wants)):
        if all(new := [jobs[want] for want in wants_in(mask, wants)]):
            queue = [*ahead, *(jobs[want] for want in kept), *new] if new or kept else ahead[:wanted]
            if (chance := chance_in_time(queue, 19) / idle) >= exp(-0.9):
                expected[mask] = pytest.approx((sum(each.cost for each in new), -log(chance)), abs=1e-9)

    assert by_mask(loads(way, TimeGrid(way), wants, 0.9, kept)) == expected


def test_with_no_risk_allowed_a_load_may_fill_the_time_exactly():
    way = alone(job(10, 1), job(4, 2), job(6, 4), job(10.5, 8))

    assert by_mask(loads(way, TimeGrid(way), range(4), 0)) == {
        0: (0, 0),
        1: (1, 0),
        2: (2, 0),
        4: (4, 0),
        6: (6, 0),
    }


@pytest.mark.parametrize("hours", [0, 3])
def test_a_maker_with_too_little_time_for_anything_has_only_the_empty_load(hours):
    way = alone(job(4, 1), job(5, 1), hours=hours)

    assert TimeGrid(way).size == 1
    assert by_mask(loads(way, TimeGrid(way), range(2), 5)) == {0: (0, 0)}


@pytest.mark.parametrize("endings", [12, 13, 30])
def test_jobs_with_many_endings_add_up_like_those_with_few(endings):
    spread = gamble(*((hours, 0, 1 / endings) for hours in range(1, endings + 1)))
    one = np.array([0] + [1 / endings] * endings + [0] * 40)

    row = TimeGrid(alone(spread, hours=30)).begun([spread, spread, spread])

    assert row[0] == pytest.approx(np.convolve(np.convolve(one, one), one)[:31], abs=1e-12)


def test_the_grids_step_is_the_longest_that_divides_every_time_before_the_deadline():
    first, second = gamble((3, 0, 0.5), (6, 0, 0.25), (13, 0, 0.25)), job(4.5, 0)

    grid = TimeGrid(alone(first, hours=9, ahead=(second,)))

    assert grid.begun([first]).tolist() == [[0, 0, 0.5, 0, 0.25, 0, 0]]
    assert grid.begun([first, second]).tolist() == [[0, 0, 0, 0, 0, 0.5, 0]]


def test_a_grid_has_no_more_cells_than_allowed_and_rounds_times_down():
    short, long = job(1, 0), job(7, 0)

    grid = TimeGrid(alone(short, long, hours=10), most_cells=5)

    assert (grid.begun([short]).tolist(), grid.begun([long]).tolist()) == (
        [[1, 0, 0, 0, 0]],
        [[0, 0, 0, 1, 0]],
    )
