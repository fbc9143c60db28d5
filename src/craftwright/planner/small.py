"""The exact search, for short lists: dynamic programming over makers, pruned by a Lagrangian bound."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from craftwright.planner.loads import Loads, TimeGrid, loads
from craftwright.planner.masks import disjoint_pairs, least_with, sums
from craftwright.planner.problem import Array, Found, Load, Plan, Problem, Tick, Way, wants_in
from craftwright.planner.relaxed import MasterProblem

MAX_WANTS = 16
_QUICK_PAIRS, _FIRST_PAIRS, _MOST_PAIRS = 20_000, 300_000, 1_500_000_000
_MOST_PLANS = 20_000


class _Table(NamedTuple):
    """Loads or partial plans, one to a row.

    A mask has a bit for each want and then for each person. `excess` is the reduced cost: the least that the
    row adds to the lower bound. `picks` has a load's way, or a partial plan's load for each maker.
    """

    masks: Array
    values: Array
    risks: Array
    excess: Array
    picks: Array

    def at(self, places: Array) -> "_Table":
        return _Table(*(column[places] for column in self))


def _undominated(table: _Table) -> _Table:
    """Return the Pareto front: drop each row that is no cheaper and no safer than another with its mask."""
    table = table.at(np.lexsort((table.risks, table.values.round(9), table.masks)))
    groups = np.cumsum(np.append(0, np.diff(table.masks) != 0))
    lowered = table.risks - groups * (table.risks.max() + 1)
    return table.at(np.append(True, lowered[1:] < np.minimum.accumulate(lowered)[:-1] - 1e-12))


class _Relaxation(NamedTuple):
    """A lower bound, the dual prices that give it, and each maker's loads with their reduced costs.

    `lookahead` has, for each maker and each set of wants left, the least excess that the later makers must
    add. It is valid only for gaps up to `within`.
    """

    bound: float
    tables: list[_Table]
    prices: Array
    lookahead: list[Array] | None = None
    within: float = 0

    def to_come(self, maker: int, masks: Array) -> Array | float:
        """Return the least excess that the makers after this one must add to each partial plan."""
        return self.lookahead[maker][~masks & len(self.lookahead[0]) - 1] if self.lookahead else 0


Known = dict[Way, Loads]


def every_load(problem: Problem, most_risk: float, tick: Tick) -> Known:
    """Return all the loads that each way can take within `most_risk`."""
    alike = {}
    for way in problem.ways:
        tick()
        if way.likeness not in alike:
            alike[way.likeness] = loads(way, TimeGrid(way), range(len(problem.prices)), most_risk)
    return {way: alike[way.likeness] for way in problem.ways}


class SmallSearch:
    """Finds the best plan that can be made of the `known` loads, and proves it the best.

    A plan's value is its cost, or with `safest` its risk. Each want that no one makes adds its value in
    `unmade`.
    """

    def __init__(self, problem: Problem, unmade: Array, known: Known, safest: bool, tick: Tick) -> None:
        self._unmade, self._tick = unmade, tick
        self._wants, self._makers = range(len(unmade)), problem.makers
        self._bits, self._tables = len(unmade) + problem.people, []
        for ways in self._makers:
            parts = []
            for number, way in enumerate(ways):
                masks, costs, risks = known[way]
                values = (risks if safest else costs) - sums(unmade, masks)
                busy = np.where(masks > 0, sum(1 << len(unmade) + person for person in way.people), 0)
                part = _Table(masks | busy, values, risks, values, np.full(len(masks), number))
                parts.append(part.at((masks > 0) | (number == 0)))
            self._tables.append(_Table(*map(np.concatenate, zip(*parts, strict=True))))

    def _relax(self, most_risk: float) -> _Relaxation:
        """Solve the linear relaxation by column generation, and give every load its reduced cost."""
        tables = [table.at(table.risks <= most_risk) for table in self._tables]
        makers, scale = np.eye(len(tables)), max(most_risk, 1e-6)
        master = MasterProblem(np.append(np.ones(self._bits + len(tables)), most_risk / scale))
        prices = np.zeros(self._bits + len(tables) + 1)
        for _ in range(40):
            self._tick()
            priced = [
                t.values + sums(prices[: self._bits], t.masks) + prices[-1] / scale * t.risks for t in tables
            ]
            columns, values = [], []
            for maker, (table, reduced) in enumerate(zip(tables, priced, strict=True)):
                best = np.argpartition(reduced, min(150, len(reduced) - 1))[:150]
                best = best[reduced[best] + prices[self._bits + maker] < -1e-7]
                bits = table.masks[best, None] >> np.arange(self._bits) & 1
                whose = makers[[maker] * len(best)]
                columns.append(np.column_stack([bits, whose, table.risks[best] / scale]))
                values.append(table.values[best])
            used = prices
            paid = prices[: self._bits].sum() + prices[-1] * most_risk / scale
            if not sum(map(len, values)):
                break
            prices = master.solve(np.vstack(columns), np.concatenate(values))
        bound = self._unmade.sum() + sum(reduced.min() for reduced in priced) - paid
        tables = [table._replace(excess=r - r.min()) for table, r in zip(tables, priced, strict=True)]
        return _Relaxation(float(bound), tables, used)

    def _with_lookahead(self, priced: _Relaxation, gap: float) -> _Relaxation:
        """Add a table of the least that the later makers must add, which prunes partial plans sooner.

        A want that is left over adds its dual price.
        """
        count = len(self._wants)
        lookahead = [sums(priced.prices[:count], np.arange(1 << count))]
        for table in reversed(priced.tables[1:]):
            self._tick()
            table = table.at(np.argsort(table.excess))
            masks = table.masks & (1 << count) - 1
            firsts = np.sort(np.unique(masks, return_index=True)[1])
            lookahead.insert(0, least_with(lookahead[0], masks[firsts], table.excess[firsts], gap))
        return priced._replace(lookahead=lookahead, within=gap)

    def _plans_within(
        self, priced: _Relaxation, most_risk: float, gap: float, pairs: int, every: bool
    ) -> tuple[_Table, bool]:
        """Return the plans within `gap` of the bound, and whether the search was complete.

        Partial plans are extended one maker at a time, trying at most `pairs` extensions for each. Dominated
        plans are dropped, unless `every` is set.
        """
        plans, is_complete = _Table._make([np.zeros(1, int), *np.zeros((3, 1)), np.zeros((1, 0), int)]), True

        for maker, table in enumerate(priced.tables):
            order = np.flatnonzero(table.excess <= gap)
            order = order[np.argsort(table.excess[order], kind="stable")]
            # Many plans can tie in their excess. Those that have saved most are the likeliest to end well.
            promise = (plans.excess + priced.to_come(max(maker - 1, 0), plans.masks)).round(10)
            more, plans = table.at(order), plans.at(np.lexsort((plans.values, promise)))
            reach = np.searchsorted(more.excess, gap - plans.excess, "right")
            count = max(int(np.searchsorted(reach.cumsum(), pairs)), 1)
            is_complete &= count >= len(reach)
            kept = np.argsort(-reach[:count], kind="stable")
            plans, parts = plans.at(kept), []
            for a, b in disjoint_pairs(plans.masks, more.masks, reach[kept], self._bits):
                self._tick()
                fits = plans.risks[a] + more.risks[b] <= most_risk
                a, b = a[fits], b[fits]
                to_come = priced.to_come(maker, plans.masks[a] | more.masks[b])
                fits = plans.excess[a] + more.excess[b] + to_come <= gap
                a, b = a[fits], b[fits]
                totals = [mine[a] + theirs[b] for mine, theirs in zip(plans[:4], more[:4], strict=True)]
                part = _Table._make([*totals, np.column_stack([plans.picks[a], order[b]])])
                if len(a):
                    parts.append(part if every else _undominated(part))
            if not parts:
                return plans.at(np.zeros(0, int)), is_complete
            plans = _Table(*map(np.concatenate, zip(*parts, strict=True)))
            if every and len(plans.masks) > _MOST_PLANS:
                plans, is_complete = plans.at(np.argsort(plans.excess)[:_MOST_PLANS]), False
            plans = plans if every or len(parts) == 1 else _undominated(plans)
        return plans, is_complete

    def _plan(self, tables: list[_Table], picks: Array) -> Plan:
        chosen = zip(self._makers, tables, picks, strict=True)
        found = (Load(ways[t.picks[n]], wants_in(int(t.masks[n]), self._wants)) for ways, t, n in chosen)
        return tuple(load for load in found if load.wants)

    def best(self, most_risk: float, worst: float, is_quick: bool = False) -> Found:
        """Return the plan of least value, if that is below `worst`. Ties tend to go to the safer plan.

        The gap above the bound is widened until it is sure to hold the best plan.
        """
        priced = self._relax(most_risk)
        bound, tables = priced.bound, priced.tables
        whole, plan, tolerance, is_hard = self._unmade.sum(), None, 1e-9 * max(abs(bound), 1), False
        gap, pairs = max(abs(bound) * 1e-3, tolerance), _QUICK_PAIRS if is_quick else _FIRST_PAIRS
        while (room := worst - bound - tolerance) > 0:
            if is_hard and priced.within < min(gap, room):
                priced = self._with_lookahead(priced, min(gap, room))
            plans, is_complete = self._plans_within(priced, most_risk, min(gap, room), pairs, every=False)
            if len(plans.masks):
                best = np.lexsort((plans.risks, plans.values.round(9)))[0]
                if whole + plans.values[best] < worst - tolerance:
                    plan, worst = self._plan(tables, plans.picks[best]), whole + plans.values[best]
            if not (is_complete or is_quick or is_hard):
                is_hard = True
            elif gap < worst - bound - tolerance:
                gap *= 2 if plan else 4
            elif is_complete or worst <= bound + tolerance:
                break
            elif is_quick or pairs == _MOST_PAIRS:
                return Found(plan, bound, False)
            else:
                pairs = _MOST_PAIRS
        return Found(plan, worst, True)

    def every(
        self, most_risk: float, worst: float
    ) -> tuple[Iterator[tuple[float, float, Callable[[], Plan]]], bool]:
        """Return the plans with a value below `worst`, the least first, and whether that is all of them.

        Each comes as its value, its risk and a function that builds it.
        """
        priced = self._relax(most_risk)
        bound, tables = priced.bound, priced.tables
        if worst <= bound:
            return iter(()), True
        gap = worst - bound
        plans, is_complete = self._plans_within(priced, most_risk, gap, _MOST_PLANS * 50, every=True)
        values = plans.values + self._unmade.sum()
        order = (n for n in np.lexsort((plans.risks, values.round(9))) if values[n] < worst)
        found = ((values[n], plans.risks[n], partial(self._plan, tables, plans.picks[n])) for n in order)
        return found, is_complete
