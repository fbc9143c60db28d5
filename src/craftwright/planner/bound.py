"""A cost that no plan of a long list can beat, and the loads that come nearest to it."""

from typing import NamedTuple

import numpy as np

from craftwright.planner.loads import Clock, risk_of
from craftwright.planner.problem import Array, Load, Problem, Tick, Way
from craftwright.planner.relaxed import Packing

_BUCKETS, _CELLS, _ROUNDS, _MOST_SETS, _BARRED = 200, 400, 150, 600, 1e18


class _Lateness:
    """For any load of a way, a risk of lateness that is no more than its true one.

    Each set of the long jobs is taken exactly. The short ones count by their total of mean hours: the
    best chance by each hour among sets with one total is a distribution, and adding a job keeps its lead.
    """

    def __init__(self, way: Way, most_risk: float) -> None:
        clock, least = Clock(way, _CELLS), way.idle * np.exp(-most_risk)
        unit, count = max(way.hours, 1e-9) / _BUCKETS, len(way.prospects)
        jobs = sorted(((n, p) for n, p in enumerate(way.prospects) if p), key=lambda job: job[1].hours.mean)
        rows, self.sets = clock.begun(way.ahead), np.zeros((1, count), bool)
        while jobs and len(rows) <= _MOST_SETS // 2:
            want, prospect = jobs.pop()
            more = clock.after(rows, prospect)
            kept = more.sum(1) >= least
            rows = np.vstack([rows, more[kept]])
            self.sets = np.vstack([self.sets, self.sets[kept] | (np.arange(count) == want)])
        self.weights, self.is_short = np.zeros(count, int), np.zeros(count, bool)
        best = np.zeros((2 * _BUCKETS + 1, clock.size))
        best[0] = 1
        for want, prospect in jobs:
            weight = min(round(prospect.hours.mean / unit), 2 * _BUCKETS)
            self.weights[want], self.is_short[want] = weight, True
            live = np.flatnonzero(best[:, -1] >= least)
            np.maximum.at(best, np.minimum(live + weight, len(best) - 1), clock.after(best[live], prospect))
        self.totals = np.flatnonzero(best[:, -1] >= least)
        chances = rows @ best[self.totals, ::-1].T
        chances[0, 0] = way.idle
        self.risks = np.where(chances >= least, risk_of(chances / way.idle), np.inf)

    def cheapest(self, longs: Array, shorts: Array, risk_price: float) -> tuple[float, Array, int, float]:
        """The least value, given that of each want and each total: with its set, total and risk."""
        useful = np.flatnonzero(~self.sets[:, longs >= 0].any(1))
        values = (self.sets[useful] @ np.minimum(longs, 0))[:, None] + shorts[self.totals]
        values += (risk_price + 1e-12) * self.risks[useful]
        row, column = divmod(int(values.argmin()), len(self.totals))
        return (
            values[row, column],
            self.sets[useful[row]],
            self.totals[column],
            self.risks[useful[row], column],
        )


class Bound(NamedTuple):
    """`hints` are the loads that it makes shares of, the largest share first."""

    value: float
    risk_price: float
    hints: list[Load]


def bound_of(problem: Problem, outside: Array, most_risk: float, tick: Tick) -> Bound:
    """Price the wants, people and risk, and add each way's best load at those prices until none gains."""
    ways, count, known = problem.ways, len(outside), {}
    for way in ways:
        tick()
        if way.likeness not in known:
            known[way.likeness] = _Lateness(way, most_risk)
    lateness = [known[way.likeness] for way in ways]
    weights, is_short = np.array([one.weights for one in lateness]), np.array([o.is_short for o in lateness])
    width = 1 + max(one.totals[-1] for one in lateness)
    values = np.array([[p.cost if p else _BARRED for p in way.prospects] for way in ways]) - outside
    flaws = np.array([[float(risk_of(p.fills)) if p else 0 for p in way.prospects] for way in ways])
    people = np.zeros((len(ways), 1 + max(n for way in ways for n in way.people)))
    for row, way in zip(people, ways, strict=True):
        row[list(way.people)] = 1
    scale, rows, makers = max(most_risk, 1e-6), np.arange(len(ways)), np.array([way.maker for way in ways])
    before = np.arange(width) - weights.T[:, :, None]
    packing, found = Packing(np.append(np.ones(count + people.shape[1]), most_risk / scale)), []
    steadiest, best = np.zeros(count + people.shape[1] + 1), -np.inf
    asked = prices = steadiest
    for _ in range(_ROUNDS):
        tick()
        each, risk_price = values + asked[:count] + asked[-1] / scale * flaws, asked[-1] / scale
        least, took = np.full((len(ways), width), _BARRED), {}
        least[:, 0] = 0
        for want in np.flatnonzero((worthwhile := is_short & (each < 0)).any(0)):
            more = least[rows[:, None], before[want].clip(0)] + each[:, [want]]
            took[want] = (more < least) & (before[want] >= 0) & worthwhile[:, [want]]
            least = np.where(took[want], more, least)
        answers = (one.cheapest(each[n], least[n], risk_price) for n, one in enumerate(lateness))
        reduced, chosen, bucket, risks = map(np.array, zip(*answers, strict=True))
        reduced += people @ asked[count:-1]
        gains = sum(min(reduced[makers == maker].min(), 0) for maker in set(makers))
        if (value := outside.sum() + gains - asked[:-1].sum() - risk_price * most_risk) > best:
            best, steadiest = value, asked
        for want in reversed(took):
            chosen[:, want] |= (is_taken := took[want][rows, bucket])
            bucket = bucket - weights[:, want] * is_taken
        columns = np.column_stack([chosen, people, (risks + (flaws * chosen).sum(1)) / scale])
        found += [
            Load(way, tuple(np.flatnonzero(row).tolist())) for way, row in zip(ways, chosen, strict=True)
        ]
        prices = packing.solve(columns, np.where(chosen, values, 0).sum(1))
        if outside.sum() + packing.values[packing.basis] @ packing.shares - best < 5e-4 * abs(best):
            break
        asked = 0.7 * steadiest + 0.3 * prices
    first = len(prices)
    order = [packing.basis[n] - first for n in np.argsort(-packing.shares) if packing.basis[n] >= first]
    return Bound(float(best), float(steadiest[-1] / scale), [found[n] for n in order])
