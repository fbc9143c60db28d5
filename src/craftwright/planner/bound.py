"""A lower bound on the cost of a long list's plan, by column generation and branching (branch and price)."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from craftwright.planner.loads import TimeGrid, risk_of
from craftwright.planner.problem import Array, Load, Problem, Tick, Way
from craftwright.planner.relaxed import MasterProblem

_BUCKETS = 200  # The short jobs' mean hours are counted in these parts of a way's time.
_CELLS = 400  # The most steps in a time grid.
_ROUNDS = 150  # The most rounds of column generation for one node.
_MOST_SETS = 1000  # The most sets of long jobs that are worked out exactly.
_BARRED = 1e18  # The cost of a job that is not allowed.
_Settled = tuple[tuple[int, bool], ...]


class _Lateness:
    """A lower bound on the risk that any load of one way is late.

    There are too many loads to list. So every set of the longest jobs is worked out exactly, and sets of the
    shorter jobs are grouped by their total of mean hours. Each group is given the best chance, at each hour,
    of any set in it. That can only understate the risk, so the bound on cost stays true.
    """

    def __init__(self, way: Way, most_risk: float) -> None:
        grid, least = TimeGrid(way, _CELLS), way.idle * np.exp(-most_risk)
        unit, count = max(way.hours, 1e-9) / _BUCKETS, len(way.prospects)
        jobs = sorted(((n, p) for n, p in enumerate(way.prospects) if p), key=lambda job: job[1].hours.mean)
        rows, self.sets = grid.begun(way.ahead), np.zeros((1, count), bool)
        while jobs and len(rows) <= _MOST_SETS // 2:
            want, prospect = jobs.pop()
            more = grid.after(rows, prospect)
            kept = more.sum(1) >= least
            rows = np.vstack([rows, more[kept]])
            self.sets = np.vstack([self.sets, self.sets[kept] | (np.arange(count) == want)])
        self.weights, self.is_short = np.zeros(count, int), np.zeros(count, bool)
        best = np.zeros((2 * _BUCKETS + 1, grid.size))
        best[0] = 1
        for want, prospect in jobs:
            weight = min(round(prospect.hours.mean / unit), 2 * _BUCKETS)
            self.weights[want], self.is_short[want] = weight, True
            live = np.flatnonzero(best[:, -1] >= least)
            np.maximum.at(best, np.minimum(live + weight, len(best) - 1), grid.after(best[live], prospect))
        self.totals = np.flatnonzero(best[:, -1] >= least)
        chances = rows @ best[self.totals, ::-1].T
        chances[0, 0] = way.idle
        self.risks = np.where(chances >= least, risk_of(chances / way.idle), np.inf)

    def cheapest(self, longs: Array, shorts: Array, risk_price: float) -> tuple[float, Array, int, float]:
        """Return the best load's value, its long jobs, its short jobs' total of hours, and its risk.

        `longs` has the value of each want, and `shorts` the least value of short jobs for each total.
        """
        useful = np.flatnonzero(~self.sets[:, longs >= 0].any(1))
        values = (self.sets[useful] @ np.minimum(longs, 0))[:, None] + shorts[self.totals]
        values += (risk_price + 1e-12) * self.risks[useful]
        row, column = divmod(int(values.argmin()), len(self.totals))
        best = useful[row]
        return values[row, column], self.sets[best], self.totals[column], self.risks[best, column]


class Bound(NamedTuple):
    """One node of the branching: a lower bound for the plans that agree with `settled`.

    Attributes:
        value: No such plan costs less.
        risk_price: The dual price of risk: what one more unit of it would save.
        hints: The loads that the relaxation takes shares of, the largest share first.
        settled: The wants that branching has decided, each with whether it is made.
        split: The two branches to try next, or none if branching would not help.
        prices: The dual prices that gave the bound. The branches start from them.
        columns: The master problem's column for each hint.
    """

    value: float = 0
    risk_price: float = 0
    hints: tuple[Load, ...] = ()
    settled: _Settled = ()
    split: tuple[_Settled, ...] = ()
    prices: Array | None = None
    columns: Array | None = None


class BranchAndPrice:
    """The open nodes of the branching. Every plan falls under one, so the lowest bound holds for all."""

    def __init__(self, problem: Problem, unmade: Array, most_risk: float, tick: Tick) -> None:
        self._ways, self._unmade, self._most_risk, self._tick = problem.ways, unmade, most_risk, tick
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
        self._nodes = [self._generate_columns(Bound(), np.inf)]

    @property
    def lowest(self) -> Bound:
        return min(self._nodes, key=lambda node: node.value)

    def tighten(self, enough: float) -> None:
        """Replace the lowest node by its two branches. Work on each stops once its bound is `enough`."""
        if (low := self.lowest).split:
            halves = (low._replace(settled=low.settled + side) for side in low.split)
            others = [node for node in self._nodes if node is not low]
            self._nodes = others + [self._generate_columns(half, enough) for half in halves]

    def _solve_pricing(self, each: Array, risk_price: float) -> tuple[Array, Array, Array]:
        """Return the value, wants and risk of each way's best load, given what `each` want is worth to it.

        The short jobs are chosen as in a knapsack problem, by dynamic programming over their total hours.
        """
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

    def _branches(self, made: Array, settled: dict[int, bool]) -> tuple[_Settled, ...]:
        """Return two branches on the wants whose being only partly made weakens the bound most.

        Identical wants are interchangeable, so the branches are on how many of them are made.
        """
        alike: dict[object, list[int]] = {}
        for want, value in enumerate(self._unmade):
            if want not in settled:
                alike.setdefault((value, *(way.prospects[want] for way in self._ways)), []).append(want)
        savings = self._unmade - self._costs.min(0)

        def weakening(wants: list[int]) -> float:
            return float(abs(made[wants].sum() - round(made[wants].sum())) * savings[wants[0]])

        wants = max(alike.values(), key=weakening, default=[])
        if not wants or weakening(wants) < 1e-2:
            return ()
        count = min(int(made[wants].sum()), len(wants) - 1)
        return tuple((n, False) for n in wants[count:]), tuple((n, True) for n in wants[: count + 1])

    def _generate_columns(self, start: Bound, enough: float) -> Bound:
        """Return a node's bound, found by column generation.

        Each round adds every way's best load at the current dual prices, and takes the Lagrangian bound at
        those prices. The prices are smoothed towards the best so far, which saves rounds.
        """
        ways, people, most_risk, count = self._ways, self._people, self._most_risk, len(self._unmade)
        settled, scale = dict(start.settled), max(most_risk, 1e-6)
        unmade = self._unmade + [self._unmade.sum() if settled.get(want) else 0 for want in range(count)]
        values, makers = self._costs - unmade, np.array([way.maker for way in ways])
        values[:, [want for want, is_made in start.settled if not is_made]] = _BARRED
        master = MasterProblem(np.append(np.ones(count + people.shape[1]), most_risk / scale))
        found: list[Load] = []
        best_prices, best = np.zeros(count + people.shape[1] + 1), -np.inf
        if start.columns is not None and start.prices is not None:
            worth = np.array([values[ways.index(way), list(wants)].sum() for way, wants in start.hints])
            found += compress(start.hints, worth < 0)
            master.solve(start.columns[worth < 0], worth[worth < 0])
            best_prices = start.prices
        smoothed = best_prices
        for _ in range(_ROUNDS):
            self._tick()
            risk_price = smoothed[-1] / scale
            reduced, chosen, risks = self._solve_pricing(
                values + smoothed[:count] + risk_price * self._flaws, risk_price
            )
            reduced += people @ smoothed[count:-1]
            gains = sum(min(reduced[makers == maker].min(), 0) for maker in set(makers))
            if (value := unmade.sum() + gains - smoothed[:-1].sum() - risk_price * most_risk) > best:
                best, best_prices = value, smoothed
            found += [
                Load(w, tuple(np.flatnonzero(row).tolist())) for w, row in zip(ways, chosen, strict=True)
            ]
            columns = np.column_stack([chosen, people, risks / scale])
            prices = master.solve(columns, np.where(chosen, values, 0).sum(1))
            most = unmade.sum() + master.value
            if best >= enough or most - best < 1e-3 * abs(best):
                break
            smoothed = 0.7 * best_prices + 0.3 * prices
        order, made = master.basic_columns(), master.shares @ master.columns[:, :count]
        return Bound(
            max(float(best), start.value),
            float(best_prices[-1] / scale),
            tuple(found[n] for n in order),
            start.settled,
            self._branches(made, settled),
            best_prices,
            master.columns[order],
        )
