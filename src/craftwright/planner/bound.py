"""A cost that no plan of a long list can beat, and the loads that come nearest to it."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from craftwright.planner.loads import Clock, risk_of
from craftwright.planner.problem import Array, Load, Problem, Tick, Way
from craftwright.planner.relaxed import MasterProblem

_BUCKETS, _CELLS, _ROUNDS, _MOST_SETS, _BARRED = 200, 400, 150, 1000, 1e18
_Settled = tuple[tuple[int, bool], ...]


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
    """It holds for the plans that make, or do not make, the wants `settled`.

    `hints` are the loads that it makes shares of, the largest share first, and `split` is the two sides of
    the choice whose being partly taken does most to weaken it.
    """

    value: float = 0
    risk_price: float = 0
    hints: tuple[Load, ...] = ()
    settled: _Settled = ()
    split: tuple[_Settled, ...] = ()
    prices: Array | None = None
    columns: Array | None = None  # One for each hint.


class Bounds:
    """Every plan falls under one of these cases, so the lowest of their bounds holds for all."""

    def __init__(self, problem: Problem, outside: Array, most_risk: float, tick: Tick) -> None:
        self._ways, self._outside, self._most_risk, self._tick = problem.ways, outside, most_risk, tick
        ways, known = problem.ways, {}
        for way in ways:
            tick()
            if way.likeness not in known:
                known[way.likeness] = _Lateness(way, most_risk)
        self._lateness = [known[way.likeness] for way in ways]
        self._weights = np.array([one.weights for one in self._lateness])
        self._is_short = np.array([one.is_short for one in self._lateness])
        self._costs = np.array([[p.cost if p else _BARRED for p in way.prospects] for way in ways])
        self._flaws = np.array([[float(risk_of(p.fills)) if p else 0 for p in way.prospects] for way in ways])
        self._people = np.array([[n in way.people for n in range(problem.people)] for way in ways])
        self._cases = [self._solved(Bound(), np.inf)]

    @property
    def lowest(self) -> Bound:
        return min(self._cases, key=lambda case: case.value)

    def tighten(self, enough: float) -> None:
        """Take the lowest case apart."""
        if (low := self.lowest).split:
            halves = (low._replace(settled=low.settled + side) for side in low.split)
            others = [case for case in self._cases if case is not low]
            self._cases = others + [self._solved(half, enough) for half in halves]

    def _cheapest(self, each: Array, risk_price: float) -> tuple[Array, Array, Array]:
        """Each way's load of least value: that value, its wants and its risk."""
        weights, rows, took = self._weights, np.arange(len(each)), {}
        least = np.full((len(each), 1 + max(one.totals[-1] for one in self._lateness)), _BARRED)
        least[:, 0] = 0
        for want in np.flatnonzero((worthwhile := self._is_short & (each < 0)).any(0)):
            before = np.arange(least.shape[1]) - weights[:, [want]]
            more = least[rows[:, None], before.clip(0)] + each[:, [want]]
            took[want] = (more < least) & (before >= 0) & worthwhile[:, [want]]
            least = np.where(took[want], more, least)
        answers = (one.cheapest(each[n], least[n], risk_price) for n, one in enumerate(self._lateness))
        values, chosen, bucket, risks = map(np.array, zip(*answers, strict=True))
        for want in reversed(took):
            chosen[:, want] |= (is_taken := took[want][rows, bucket])
            bucket = bucket - weights[:, want] * is_taken
        return values, chosen, risks + (self._flaws * chosen).sum(1)

    def _split(self, made: Array, settled: dict[int, bool]) -> tuple[_Settled, ...]:
        """Of wants that are alike, it matters only how many are made: so many or fewer, or else more."""
        alike: dict[object, list[int]] = {}
        for want, value in enumerate(self._outside):
            if want not in settled:
                alike.setdefault((value, *(way.prospects[want] for way in self._ways)), []).append(want)
        savings = self._outside - self._costs.min(0)

        def doubt(wants: list[int]) -> float:
            return float(abs(made[wants].sum() - round(made[wants].sum())) * savings[wants[0]])

        wants = max(alike.values(), key=doubt, default=[])
        if not wants or doubt(wants) < 1e-2:
            return ()
        count = min(int(made[wants].sum()), len(wants) - 1)
        return tuple((n, False) for n in wants[count:]), tuple((n, True) for n in wants[: count + 1])

    def _solved(self, start: Bound, enough: float) -> Bound:
        """Price the wants, people and risk, and add each way's best load at those prices until none gains."""
        ways, people, most_risk, count = self._ways, self._people, self._most_risk, len(self._outside)
        settled, scale = dict(start.settled), max(most_risk, 1e-6)
        outside = self._outside + [self._outside.sum() if settled.get(want) else 0 for want in range(count)]
        values, makers = self._costs - outside, np.array([way.maker for way in ways])
        values[:, [want for want, is_made in start.settled if not is_made]] = _BARRED
        master = MasterProblem(np.append(np.ones(count + people.shape[1]), most_risk / scale))
        found: list[Load] = []
        steadiest, best = np.zeros(count + people.shape[1] + 1), -np.inf
        if start.columns is not None and start.prices is not None:
            worth = np.array([values[ways.index(way), list(wants)].sum() for way, wants in start.hints])
            found += compress(start.hints, worth < 0)
            master.solve(start.columns[worth < 0], worth[worth < 0])
            steadiest = start.prices
        asked = steadiest
        for _ in range(_ROUNDS):
            self._tick()
            risk_price = asked[-1] / scale
            reduced, chosen, risks = self._cheapest(
                values + asked[:count] + risk_price * self._flaws, risk_price
            )
            reduced += people @ asked[count:-1]
            gains = sum(min(reduced[makers == maker].min(), 0) for maker in set(makers))
            if (value := outside.sum() + gains - asked[:-1].sum() - risk_price * most_risk) > best:
                best, steadiest = value, asked
            found += [
                Load(w, tuple(np.flatnonzero(row).tolist())) for w, row in zip(ways, chosen, strict=True)
            ]
            columns = np.column_stack([chosen, people, risks / scale])
            prices = master.solve(columns, np.where(chosen, values, 0).sum(1))
            most = outside.sum() + master.value
            if best >= enough or most - best < 1e-3 * abs(best):
                break
            asked = 0.7 * steadiest + 0.3 * prices
        order, made = master.basic_columns(), master.shares @ master.columns[:, :count]
        return Bound(
            max(float(best), start.value),
            float(steadiest[-1] / scale),
            tuple(found[n] for n in order),
            start.settled,
            self._split(made, settled),
            steadiest,
            master.columns[order],
        )
