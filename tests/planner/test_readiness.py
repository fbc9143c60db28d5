"""The exact chance that a plan is ready, and the coin that each maker needs for it."""

import random
from itertools import product
from math import prod

import numpy as np
import pytest

from craftwright.core.errors import TooLarge
from craftwright.planner.problem import Load, Problem
from craftwright.planner.readiness import Readiness, purses_needed, readiness
from tests.planner.made_up import RICH, alone, endings_in_time, flaky, gamble, job, random_job

CHEAP_OR_DEAR = gamble((1, 10, 0.6), (2, 20, 0.3), (99, 50, 0.1))  # Its dearest ending is too late.


def judged(*ways, bought=0, coin=RICH, **money):
    """The problem, plan and readiness when each way makes the want of its number, and one more is bought."""
    problem = Problem([None] * len(ways) + [bought], ways, coin, **money)
    plan = tuple(Load(way, (way.maker,)) for way in ways)
    return problem, plan, readiness(problem, plan)


def chance_of(*ways, **money):
    return pytest.approx(judged(*ways, **money)[2].chance)


@pytest.mark.parametrize(
    ("chance", "in_time", "money"),
    [(0.2, (0.5, 0.8), 0.5), (0.41, (0.5, 0.8), 1), (0, (1, 0), None), (1e-9, (1e-9, 1), 1)],
)
def test_the_chance_of_the_money_is_what_time_leaves_unexplained(chance, in_time, money):
    found = Readiness(chance, dict(enumerate(in_time)), {})

    assert (found.in_time_chance, found.money_chance) == pytest.approx((prod(in_time), money))


@pytest.mark.parametrize(
    ("coin", "chance", "purse"),
    [(6, 0, 0), (16, 0, 0), (17, 0.6, 10), (26, 0.6, 10), (27, 0.9, 20), (56, 0.9, 20), (57, 0.9, 50)],
)
def test_a_maker_has_the_coin_that_is_left_after_the_shopping(coin, chance, purse):
    found = judged(alone(CHEAP_OR_DEAR), bought=7, coin=coin)[2]

    assert found == (pytest.approx(chance), {0: pytest.approx(0.9)}, {0: purse})


@pytest.mark.parametrize(("budget", "chance"), [(6, 0), (16, 0), (17, 0.6), (26, 0.6), (27, 0.9), (57, 0.9)])
@pytest.mark.parametrize("unit", [1, 0.25])
def test_the_budget_covers_the_shopping_and_the_work(unit, budget, chance):
    assert chance_of(alone(CHEAP_OR_DEAR), bought=7, budget=budget, smallest_coin=unit) == chance


@pytest.mark.parametrize(("money", "chance"), [(7, 1), (6.75, 0)])
def test_shopping_alone_may_use_the_last_farthing(money, chance):
    for limits in {"coin": money}, {"budget": money}, {"cash": money}:
        assert judged(bought=7, **limits)[2] == (chance, {}, {})


@pytest.mark.parametrize(
    ("coin", "chance", "purse"),
    [(2.25, 0, 0), (2.5, 0.6, 2.5), (12.25, 0.6, 2.5), (12.5, 0.9, 12.5), (43, 0.9, 42.5)],
)
def test_a_makers_own_stock_pays_first(coin, chance, purse):
    found = judged(alone(CHEAP_OR_DEAR, stock=7.5), coin=coin, smallest_coin=0.25)[2]

    assert (found.chance, found.purses) == (pytest.approx(chance), {0: purse})


@pytest.mark.parametrize(("coin", "chance", "purse"), [(3.75, 0, 0), (4, 0.9, 4), (99, 0.9, 4)])
def test_stock_cannot_pay_for_ingredients(coin, chance, purse):
    found = judged(alone(CHEAP_OR_DEAR, stock=99, supplies=[4]), coin=coin, smallest_coin=0.25)[2]

    assert (found.chance, found.purses) == (pytest.approx(chance), {0: purse})


@pytest.mark.parametrize(
    ("cash", "materials", "chance"),
    [(13.5, 7, 0.6), (13.25, 99, 0), (99, 6.75, 0), (99, 16.75, 0.6), (99, 17, 0.9)],
)
def test_where_coin_buys_no_materials_it_pays_only_for_shopping_fees_and_ingredients(cash, materials, chance):
    crafter = alone(CHEAP_OR_DEAR, None, supplies=[3, 0])
    artisan = alone(None, job(1, 3.5), maker=1, takes_fees=True, supplies=[0, 1])

    assert (
        chance_of(crafter, artisan, bought=7, cash=cash, coin=cash + materials, smallest_coin=0.25) == chance
    )


def test_work_that_is_never_in_time_needs_no_coin():
    problem, plan, found = judged(alone(job(11, 5)))

    assert found == (0, {0: 0}, {0: 0})
    assert purses_needed(problem, plan, found) == {0: 0}


def test_a_queue_may_end_on_the_last_hour_but_no_later():
    third = gamble((10 / 3, 1, 0.5), (10 / 3 + 0.01, 1, 0.25), (99, 9, 0.25))
    way = alone(third, ahead=(third, third))

    assert chance_of(way, coin=3) == 0.125


def test_a_maker_who_is_given_nothing_must_still_finish_and_pay_for_what_is_on_the_list():
    busy = alone(None, ahead=(CHEAP_OR_DEAR, job(1, 500)), wanted=1)
    elsewhere = alone(None, maker=1, ahead=(job(1, 500),))

    found = readiness(Problem([0], [busy, elsewhere], 15), ())

    assert found == (pytest.approx(0.6), {0: pytest.approx(0.9)}, {0: 10})


@pytest.mark.parametrize(
    ("coin", "budget", "chance"), [(99, 9, 0), (99, 10, 0.48), (99, 20, 0.72), (39, 20, 0), (40, 20, 0.48)]
)
def test_a_job_that_is_not_on_the_list_takes_coin_but_none_of_the_budget(coin, budget, chance):
    other = flaky(0.8, 30)
    way = alone(CHEAP_OR_DEAR, ahead=(other,), aside=30, budgeted=(other.in_exactly(1),))

    assert chance_of(way, coin=coin, budget=budget) == chance


@pytest.mark.parametrize(("stock", "supplies", "purse"), [(0, 0, 20), (7.5, 0, 12.5), (18, 3, 3), (99, 0, 0)])
def test_a_purse_need_not_cover_endings_after_the_deadline(stock, supplies, purse):
    way = alone(CHEAP_OR_DEAR, stock=stock, supplies=[supplies])

    assert purses_needed(*judged(way, smallest_coin=0.25)) == {0: purse}


def test_a_purse_is_never_more_than_the_share_of_the_coin():
    assert purses_needed(*judged(alone(CHEAP_OR_DEAR), coin=15)) == {0: 10}


def test_a_purse_ignores_a_cost_too_rare_to_matter():
    rarely_dear = gamble((1, 10, 1 - 1e-13), (1, 20, 1e-13), (99, 50, 1e-13))

    assert judged(alone(rarely_dear), coin=30)[2].purses == {0: 10}
    assert purses_needed(*judged(alone(rarely_dear))) == {0: 10}


@pytest.mark.parametrize("seed", range(12))
def test_the_coin_is_shared_out_for_the_best_chance(seed):
    rng = random.Random(seed)
    ways = [
        alone(*[random_job(rng)] * 3, hours=14, maker=n, ahead=(random_job(rng),), stock=rng.randint(0, 5))
        for n in range(3)
    ]
    endings = [endings_in_time(tuple(Load(way, (0,)).queue), 14) for way in ways]
    needs = [[max(cost - way.stock, 0) for cost, _ in each] for way, each in zip(ways, endings, strict=True)]
    coin = rng.randint(sum(map(min, needs)), sum(map(max, needs)))

    def chance_with(purses, budget=RICH):
        funded = (
            [(cost, chance) for cost, chance in each if cost <= purse + way.stock]
            for each, purse, way in zip(endings, purses, ways, strict=True)
        )
        return sum(prod(p for _, p in all_) for all_ in product(*funded) if sum(c for c, _ in all_) <= budget)

    found, tight = judged(*ways, coin=coin)[2], judged(*ways, coin=coin, budget=coin)[2]

    best = max(chance_with(purses) for purses in product(*needs) if sum(purses) <= coin)
    assert sum(found.purses.values()) <= coin
    assert [found.chance, chance_with(found.purses.values())] == pytest.approx([best, best])
    assert tight.chance == pytest.approx(chance_with(tight.purses.values(), coin))


@pytest.mark.parametrize("step", [1, 3])
def test_jobs_with_hundreds_of_endings_are_added_up_exactly(step):
    # Each job takes 2 to 21 hours and, whatever it takes, costs one of 17 sums.
    costs = 5 + step * np.arange(17)
    spread = gamble(*((hours, cost, 1 / 340) for hours in range(2, 22) for cost in costs))
    in_time = sum(a + b <= 30 for a, b in product(range(2, 22), repeat=2)) / 400
    coin = 10 + 21 * step
    paid = (np.add.outer(costs, costs) <= coin).mean()

    assert chance_of(alone(spread, hours=30, ahead=(spread,)), coin=coin) == in_time * paid


def test_costs_with_many_values_are_added_up_exactly_for_the_budget():
    costs = 5 + np.arange(321)
    spread = gamble(*((1, cost, 1 / 321) for cost in costs))
    ways = [alone(spread, spread, maker=maker) for maker in range(2)]

    assert chance_of(*ways, budget=400) == (np.add.outer(costs, costs) <= 400).mean()


@pytest.mark.parametrize("widths", [(150, 900), (900, 150)])
def test_a_narrow_and_a_wide_spread_of_costs_are_added_up_exactly(widths):
    spreads = [gamble(*((1, cost, 1 / width) for cost in range(width))) for width in widths]
    ways = [alone(spread, spread, maker=maker) for maker, spread in enumerate(spreads)]

    assert chance_of(*ways, budget=400) == (np.add.outer(*map(np.arange, widths)) <= 400).mean()


def test_costs_that_are_spread_too_widely_are_refused():
    spread = gamble(*((1, cost**2, 1 / 3000) for cost in range(3000)))

    with pytest.raises(TooLarge, match="spread too widely"):
        judged(alone(spread, ahead=(spread,)), coin=100)
