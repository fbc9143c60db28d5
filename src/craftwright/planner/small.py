"""The proved search, for short lists: every load that each maker can bear, joined one maker at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from craftwright.planner.loads import Clock, Loads, loads
from craftwright.planner.masks import disjoint_pairs, least_with, sums
from craftwright.planner.problem import Array, Found, Load, Plan, Problem, Tick, Way, wants_in
from craftwright.planner.relaxed import MasterProblem

MAX_WANTS = 16
_QUICK_PAIRS, _FIRST_PAIRS, _MOST_PAIRS = 20_000, 300_000, 1_500_000_000
_MOST_PLANS = 20_000


class _Table(NamedTuple):
    """Loads, or sets of them. A mask has a bit for each want and then each person; `picks` lead back."""

    masks: Array
    values: Array
    risks: Array
    excess: Array
    picks: Array

    def at(self, places: Array) -> "_Table":
        return _Table(*(column[places] for column in self))


def _undominated(table: _Table) -> _Table:
    """Without any that has the same mask as another, and is no cheaper and no safer."""
    table = table.at(np.lexsort((table.risks, table.values.round(9), table.masks)))
    groups = np.cumsum(np.append(0, np.diff(table.masks) != 0))
    lowered = table.risks - groups * (table.risks.max() + 1)
    return table.at(np.append(True, lowered[1:] < np.minimum.accumulate(lowered)[:-1] - 1e-12))


class _Priced(NamedTuple):
    """A bound, and each maker's loads with their excess over it at the `prices` of wants, people and risk.

    `still` has, for each maker and each set of wants left, the least excess that the later ones must add.
    It serves only for gaps up to `within`.
    """

    bound: float
    tables: list[_Table]
    prices: Array
    still: list[Array] | None = None
    within: float = 0

    def to_come(self, maker: int, masks: Array) -> Array | float:
        """The least excess that must yet be added to plans that are settled as far as this maker."""
        return self.still[maker][~masks & len(self.still[0]) - 1] if self.still else 0


Known = dict[Way, Loads]


def every_load(problem: Problem, most_risk: float, tick: Tick) -> Known:
    alike = {}
    for way in problem.ways:
        tick()
        if way.likeness not in alike:
            alike[way.likeness] = loads(way, Clock(way), range(len(problem.prices)), most_risk)
    return {way: alike[way.likeness] for way in problem.ways}


class SmallSearch:
    """The plans that can be made of some `known` loads. `outside` values each want that no one makes.

    A plan's value is its cost, or with `safest` its risk.
    """

    def __init__(self, problem: Problem, outside: Array, known: Known, safest: bool, tick: Tick) -> None:
        self._outside, self._tick = outside, tick
        self._wants, self._makers = range(len(outside)), problem.makers
        self._bits, self._tables = len(outside) + problem.people, []
        for ways in self._makers:
            parts = []
            for number, way in enumerate(ways):
                masks, costs, risks = known[way]
                values = (risks if safest else costs) - sums(outside, masks)
                busy = np.where(masks > 0, sum(1 << len(outside) + person for person in way.people), 0)
                part = _Table(masks | busy, values, risks, values, np.full(len(masks), number))
                parts.append(part.at((masks > 0) | (number == 0)))
            self._tables.append(_Table(*map(np.concatenate, zip(*parts, strict=True))))

    def _priced(self, most_risk: float) -> _Priced:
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
                bits, whose = (
                    table.masks[best, None] >> np.arange(self._bits) & 1,
                    makers[[maker] * len(best)],
                )
                columns.append(np.column_stack([bits, whose, table.risks[best] / scale]))
                values.append(table.values[best])
            used = prices
            paid = prices[: self._bits].sum() + prices[-1] * most_risk / scale
            if not sum(map(len, values)):
                break
            prices = master.solve(np.vstack(columns), np.concatenate(values))
        bound = self._outside.sum() + sum(reduced.min() for reduced in priced) - paid
        tables = [table._replace(excess=r - r.min()) for table, r in zip(tables, priced, strict=True)]
        return _Priced(float(bound), tables, used)

    def _looking_ahead(self, priced: _Priced, gap: float) -> _Priced:
        """With the later makers' best sharing of each set of wants. A want left over costs its price."""
        count = len(self._wants)
        still = [sums(priced.prices[:count], np.arange(1 << count))]
        for table in reversed(priced.tables[1:]):
            self._tick()
            table = table.at(np.argsort(table.excess))
            masks = table.masks & (1 << count) - 1
            firsts = np.sort(np.unique(masks, return_index=True)[1])
            still.insert(0, least_with(still[0], masks[firsts], table.excess[firsts], gap))
        return priced._replace(still=still, within=gap)

    def _joined(
        self, priced: _Priced, most_risk: float, gap: float, pairs: int, every: bool
    ) -> tuple[_Table, bool]:
        """The plans that can be within a gap of the bound, and whether none was left out for want of time."""
        plans, is_whole = _Table._make([np.zeros(1, int), *np.zeros((3, 1)), np.zeros((1, 0), int)]), True

        for maker, table in enumerate(priced.tables):
            order = np.flatnonzero(table.excess <= gap)
            order = order[np.argsort(table.excess[order], kind="stable")]
            # Many plans can tie in their excess. Those that have saved most are the likeliest to end well.
            promise = (plans.excess + priced.to_come(max(maker - 1, 0), plans.masks)).round(10)
            more, plans = table.at(order), plans.at(np.lexsort((plans.values, promise)))
            reach = np.searchsorted(more.excess, gap - plans.excess, "right")
            count = max(int(np.searchsorted(reach.cumsum(), pairs)), 1)
            is_whole &= count >= len(reach)
            kept = np.argsort(-reach[:count], kind="stable")
            plans, parts = plans.at(kept), []
            for a, b in disjoint_pairs(plans.masks, more.masks, reach[kept], self._bits):
                self._tick()
                fits = plans.risks[a] + more.risks[b] <= most_risk
                a, b = a[fits], b[fits]
                fits = (
                    plans.excess[a] + more.excess[b] + priced.to_come(maker, plans.masks[a] | more.masks[b])
                    <= gap
                )
                a, b = a[fits], b[fits]
                totals = [mine[a] + theirs[b] for mine, theirs in zip(plans[:4], more[:4], strict=True)]
                part = _Table._make([*totals, np.column_stack([plans.picks[a], order[b]])])
                if len(a):
                    parts.append(part if every else _undominated(part))
            if not parts:
                return plans.at(np.zeros(0, int)), is_whole
            plans = _Table(*map(np.concatenate, zip(*parts, strict=True)))
            if every and len(plans.masks) > _MOST_PLANS:
                plans, is_whole = plans.at(np.argsort(plans.excess)[:_MOST_PLANS]), False
            plans = plans if every or len(parts) == 1 else _undominated(plans)
        return plans, is_whole

    def _plan(self, tables: list[_Table], picks: Array) -> Plan:
        chosen = zip(self._makers, tables, picks, strict=True)
        found = (Load(ways[t.picks[n]], wants_in(int(t.masks[n]), self._wants)) for ways, t, n in chosen)
        return tuple(load for load in found if load.wants)

    def best(self, most_risk: float, worst: float, is_quick: bool = False) -> Found:
        """The plan of least value, if that is below `worst`. Of equals, it leans to the safer."""
        priced = self._priced(most_risk)
        bound, tables = priced.bound, priced.tables
        whole, plan, hair, is_hard = self._outside.sum(), None, 1e-9 * max(abs(bound), 1), False
        gap, pairs = max(abs(bound) * 1e-3, hair), _QUICK_PAIRS if is_quick else _FIRST_PAIRS
        while (room := worst - bound - hair) > 0:
            if is_hard and priced.within < min(gap, room):
                priced = self._looking_ahead(priced, min(gap, room))
            plans, is_whole = self._joined(priced, most_risk, min(gap, room), pairs, every=False)
            if len(plans.masks):
                best = np.lexsort((plans.risks, plans.values.round(9)))[0]
                if whole + plans.values[best] < worst - hair:
                    plan, worst = self._plan(tables, plans.picks[best]), whole + plans.values[best]
            if not (is_whole or is_quick or is_hard):
                is_hard = True
            elif gap < worst - bound - hair:
                gap *= 2 if plan else 4
            elif is_whole or worst <= bound + hair:
                break
            elif is_quick or pairs == _MOST_PAIRS:
                return Found(plan, bound, False)
            else:
                pairs = _MOST_PAIRS
        return Found(plan, worst, True)

    def every(
        self, most_risk: float, worst: float
    ) -> tuple[Iterator[tuple[float, float, Callable[[], Plan]]], bool]:
        """Each plan with a value below `worst`, the least first, with its risk; and whether that is all."""
        priced = self._priced(most_risk)
        bound, tables = priced.bound, priced.tables
        if worst <= bound:
            return iter(()), True
        plans, is_whole = self._joined(priced, most_risk, worst - bound, _MOST_PLANS * 50, every=True)
        values = plans.values + self._outside.sum()
        order = (n for n in np.lexsort((plans.risks, values.round(9))) if values[n] < worst)
        return (
            (values[n], plans.risks[n], partial(self._plan, tables, plans.picks[n])) for n in order
        ), is_whole
