"""The exact chance that a plan is ready, in time and money together, and the coin that each maker needs."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import TICKS
from craftwright.engine.prospect import Prospect
from craftwright.planner.problem import Array, Load, Plan, Problem, in_time, purchases

_NEGLIGIBLE, _FEW_PAIRS, _MOST_CELLS = 1e-11, 100_000, 8_000_000
Sparse = tuple[Array, Array]
"""Points with whole coordinates, one to a row, and the chance of each."""


class Readiness(NamedTuple):
    """How likely a plan is to be ready, and what each maker needs for it.

    Attributes:
        chance: The chance that everything is made in time and can be paid for.
        in_time: By maker, the chance that their work is done in time and as wanted.
        purses: By maker, the coin that they should begin with.
    """

    chance: float
    in_time: dict[int, float]
    purses: dict[int, float]

    @property
    def in_time_chance(self) -> float:
        """The chance that everything is done in time and as wanted, if money were no object."""
        return prod(self.in_time.values())

    @property
    def money_chance(self) -> float | None:
        """The chance that the money lasts when the work is done in time. None if it never is."""
        return min(self.chance / self.in_time_chance, 1) if self.in_time_chance >= 1e-9 else None


def _merged(points: Array, chances: Array) -> Sparse:
    """Combine equal points, adding up their chances."""
    if not len(chances):
        return points, chances
    keys = np.ravel_multi_index(tuple(points.T), tuple(points.max(0) + 1))
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return points[first], np.bincount(places, chances)


def _plus(one: Sparse, other: Sparse) -> Sparse:
    """Return the convolution of two distributions: pair by pair, or by FFT where that is less work."""
    (a, p), (b, q) = one, other
    if len(p) * len(q) > _FEW_PAIRS:
        shifted = [points - points.min(0) for points in (a, b)]
        step = np.maximum(np.gcd.reduce(np.vstack(shifted)), 1)
        shape = tuple(((shifted[0].max(0) + shifted[1].max(0)) // step // 16 + 1) * 16)
        if min(len(p) * len(q), prod(shape)) > _MOST_CELLS:
            cause = "The cost of this plan is spread too widely to work out."
            raise TooLarge(cause, "Plan fewer things at once.")
        if prod(shape) < len(p) * len(q):
            grids, axes = np.zeros((2, *shape)), range(len(shape))
            for grid, points, chances in zip(grids, shifted, (p, q), strict=True):
                grid[tuple((points // step).T)] = chances
            total = np.fft.irfftn(np.fft.rfftn(grids[0]) * np.fft.rfftn(grids[1]), shape, axes)
            return np.argwhere(total > 1e-16) * step + a.min(0) + b.min(0), total[total > 1e-16]
    return _merged((a[:, None] + b).reshape(-1, a.shape[1]), np.outer(p, q).ravel())


_in_time = lru_cache(maxsize=4096)(in_time)


def _endings(queue: tuple[Prospect, ...], hours: float, coin: float) -> Sparse:
    """Return the joint distribution of a queue's ticks and smallest coins, without its late endings."""
    if not queue:
        return np.zeros((1, 2), int), np.ones(1)
    joint = queue[-1].joint
    points = np.column_stack([np.array(joint.hours) * TICKS, np.array(joint.costs) / coin])
    last_job = _merged(np.rint(points).astype(int), np.array(joint.chances))
    points, chances = _plus(_endings(queue[:-1], hours, coin), last_job)
    kept = points[:, 0] <= round(hours * TICKS) + len(queue) // 2
    return points[kept], chances[kept]


@lru_cache(maxsize=4096)
def _costs(queue: tuple[Prospect, ...], hours: float, coin: float) -> Sparse:
    """Return the distribution of a queue's cost in smallest coins, without its late endings."""
    points, chances = _endings(queue, hours, coin)
    return _merged(points[:, 1:], chances)


def _allocate_coin(needs: Sequence[Array], chances: Sequence[Array], coin: int) -> list[int] | None:
    """Share out the coin for the best chance that every maker has enough (a multiple-choice knapsack).

    Returns the index of the amount to give each maker among their rising `needs`, or None if no sharing has a
    real chance.
    """
    last = [int(np.searchsorted(each, each[-1] - _NEGLIGIBLE)) for each in chances]
    if sum(need[n] for need, n in zip(needs, last, strict=True)) <= coin:
        return last
    spent, odds, picks = np.zeros(1, int), np.ones(1), np.zeros((1, 0), int)
    for need, chance, n in zip(needs, chances, last, strict=True):
        a, b = np.nonzero((spent[:, None] + need[: n + 1] <= coin) & (np.outer(odds, chance[: n + 1]) > 1e-9))
        if not len(a):
            return None
        order = np.lexsort((-odds[a] * chance[b], spent[a] + need[b]))
        joined = (odds[a] * chance[b])[order]
        kept = order[np.append(True, joined[1:] > np.maximum.accumulate(joined)[:-1])]
        a, b = a[kept], b[kept]
        spent, odds, picks = spent[a] + need[b], odds[a] * chance[b], np.column_stack([picks[a], b])
    return [int(n) for n in picks[-1]]


def _busy(problem: Problem, plan: Plan) -> list[Load]:
    """Return a load for each maker who has work to get through, even if the plan gives them no more."""
    given = {load.way.maker: load for load in plan}
    everyone = (given.get(ways[0].maker, Load(ways[0], ())) for ways in problem.makers)
    return [load for load in everyone if load.queue]


def _own_costs(load: Load, unit: float, funded: float) -> Sparse:
    """Return the cost of just the list's jobs, for a maker who has others to get through first.

    The chances are scaled to `funded`, the chance that the maker is in time and can pay for all of them.
    """
    queue = (*load.way.budgeted, *load.prospects)[: len(load.queue)]
    points, chances = _costs(queue, load.way.hours, unit)
    return points, chances * funded / chances.sum()


def readiness(problem: Problem, plan: Plan) -> Readiness:
    """Return the exact chance that a plan is ready, in time and money together.

    Each maker pays for their own work, so the party's coin is shared out beforehand. A job that is not on the
    list takes coin only if its maker must get through it to reach one that is.
    """
    busy, unit = _busy(problem, plan), problem.smallest_coin
    timely = {load.way.maker: _in_time(tuple(load.queue), load.way.hours) for load in busy}
    spent = purchases(problem, plan)
    coin, budget = problem.coin - spent, np.inf if problem.budget is None else problem.budget - spent
    most = {load.way.maker: sum(prospect.most for prospect in load.queue) for load in busy}
    ample = {load.way.maker: max(most[load.way.maker] - load.way.stock, load.supplies) for load in busy}
    failed = Readiness(0, timely, dict.fromkeys(timely, 0))
    if problem.cash is not None:
        fees = sum(prospect.cost for load in plan if load.way.takes_fees for prospect in load.prospects)
        fees += sum(load.supplies for load in plan if not load.way.takes_fees)
        if spent + fees > problem.cash + 1e-9:
            return failed
        coin = problem.coin - problem.cash + round(fees / unit) * unit
    if min(coin, budget) < -1e-9 or prod(timely.values()) < 1e-9:
        return failed
    if sum(ample.values()) <= coin and sum(most.values()) <= budget:
        return Readiness(prod(timely.values()), timely, ample)
    costs = [_costs(tuple(load.queue), load.way.hours, unit) for load in busy]
    needs = [
        np.maximum(c[:, 0] - int(load.way.stock / unit), round(load.supplies / unit))
        for load, (c, _) in zip(busy, costs, strict=True)
    ]
    if (picks := _allocate_coin(needs, [p.cumsum() for _, p in costs], int(coin / unit + 1e-9))) is None:
        return failed
    funded = [
        (c[need <= need[n]], p[need <= need[n]]) for (c, p), need, n in zip(costs, needs, picks, strict=True)
    ]
    chance = prod(chances.sum() for _, chances in funded)
    if sum(points[-1, 0] for points, _ in funded) * unit > budget:
        charged = [
            _own_costs(load, unit, chances.sum()) if load.way.aside else (points, chances)
            for load, (points, chances) in zip(busy, funded, strict=True)
        ]
        total, chances = reduce(_plus, charged)
        chance = chances[total[:, 0] * unit <= budget + 1e-9].sum()
    purses = {load.way.maker: float(need[n] * unit) for load, need, n in zip(busy, needs, picks, strict=True)}
    return Readiness(min(float(chance), 1), timely, purses)


def purses_needed(problem: Problem, plan: Plan, found: Readiness) -> dict[int, float]:
    """Return each maker's purse, cut to the most that they could spend before the deadline."""
    needs = dict(found.purses)
    for load in _busy(problem, plan) if found.chance else ():
        points, chances = _costs(tuple(load.queue), load.way.hours, problem.smallest_coin)
        last = np.searchsorted(chances.cumsum(), chances.sum() - _NEGLIGIBLE)
        most = points[min(last, len(points) - 1), 0] * problem.smallest_coin - load.way.stock
        needs[load.way.maker] = min(needs[load.way.maker], max(float(most), load.supplies))
    return needs
