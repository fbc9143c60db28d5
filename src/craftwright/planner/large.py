"""The search for long lists: a bound that no plan can beat, and a plan improved two makers at a time."""

import random
from collections.abc import Sequence
from functools import partial
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from craftwright.planner.loads import Clock, loads, risk_of
from craftwright.planner.problem import Array, Found, Load, Plan, Problem, Tick, Way, wants_in
from craftwright.planner.relaxed import Packing

_BUCKETS, _CELLS, _ROUNDS, _AT_ONCE = 400, 400, 150, 9
_BARRED, _CLOSE, _MOST_SPLITS = 1e18, 1.015, 4


def _weights(way: Way) -> Array:
    """Each want's mean hours, in coarse buckets."""
    unit = max(way.hours, 1e-9) / _BUCKETS
    return np.array([min(round(p.hours.mean / unit), 2 * _BUCKETS) if p else 0 for p in way.prospects])


def _least_risks(way: Way, most_risk: float) -> Array:
    """For each total of weights, a risk of lateness below that of every set of wants with that total.

    The best chance by each hour among such sets is itself a distribution, and adding a job keeps its lead.
    """
    clock, least = Clock(way, _CELLS), way.idle * np.exp(-most_risk)
    best = np.zeros((2 * _BUCKETS + 1, clock.size))
    best[0] = clock.begun(way.ahead).cumsum()
    for prospect, weight in zip(way.prospects, _weights(way), strict=True):
        if prospect and len(live := np.flatnonzero(best[:, -1] >= least)):
            later = clock.after(best[live], prospect)
            fits = live + weight < len(best)
            best[live[fits] + weight] = np.maximum(best[live[fits] + weight], later[fits])
            best[-1] = np.maximum(best[-1], later[~fits].max(0, initial=0))
    return np.where(best[:, -1] >= least, risk_of(best[:, -1] / way.idle), _BARRED)


class _Bound(NamedTuple):
    value: float
    risk_price: float
    hints: list[Load]
    settled: dict[int, bool]  # It holds for the plans that make, or do not make, these wants.
    split: int | None = None  # The want whose being partly made does most to weaken it.
    prices: Array | None = None
    columns: Array | None = None  # One for each hint.


def _lateness(ways: Sequence[Way], most_risk: float, tick: Tick) -> Array:
    known = {}
    for way in ways:
        tick()
        if way.likeness not in known:
            known[way.likeness] = _least_risks(way, most_risk)
    lateness = np.array([known[way.likeness] for way in ways])
    return lateness[:, : max(np.flatnonzero((lateness < _BARRED).any(0)), default=0) + 1]


def _bound(
    problem: Problem,
    outside: Array,
    most_risk: float,
    lateness: Array,
    start: _Bound,
    enough: float,
    tick: Tick,
) -> _Bound:
    """Price the wants, people and risk, and add each way's best load at those prices until none gains."""
    ways, count, settled = problem.ways, len(outside), start.settled
    weights, bought = np.array([_weights(way) for way in ways]), [n for n in settled if not settled[n]]
    costs = np.array([[p.cost if p else _BARRED for p in way.prospects] for way in ways])
    savings = np.maximum(outside - costs.min(0), 0)
    costs[:, bought] = _BARRED
    outside = outside + [outside.sum() if settled.get(want) else 0 for want in range(count)]
    values = costs - outside
    flaws = np.array([[float(risk_of(p.fills)) if p else 0 for p in way.prospects] for way in ways])
    people = np.zeros((len(ways), 1 + max(n for way in ways for n in way.people)))
    for row, way in zip(people, ways, strict=True):
        row[list(way.people)] = 1
    scale, rows, makers = max(most_risk, 1e-6), np.arange(len(ways)), np.array([way.maker for way in ways])
    before = np.arange(lateness.shape[1]) - weights.T[:, :, None]
    packing, found = Packing(np.append(np.ones(count + people.shape[1]), most_risk / scale)), list[Load]()
    steadiest, best = np.zeros(count + people.shape[1] + 1), -np.inf
    if start.columns is not None and start.prices is not None:
        usable = start.columns[:, bought].sum(1) == 0
        found += compress(start.hints, usable)
        worth = np.array([sum(values[ways.index(way), list(wants)]) for way, wants in found])
        packing.solve(start.columns[usable], worth)
        steadiest = start.prices
    asked = prices = steadiest
    for _ in range(_ROUNDS):
        tick()
        each, risk_price = values + asked[:count] + asked[-1] / scale * flaws, asked[-1] / scale
        least, took = np.full(lateness.shape, _BARRED), []
        least[:, 0] = 0
        for want in range(count):
            more = (
                np.where(before[want] >= 0, least[rows[:, None], before[want].clip(0)], _BARRED)
                + each[:, [want]]
            )
            took.append(more < least)
            least = np.minimum(least, more)
        totals = least + np.where(lateness < _BARRED, risk_price * lateness, _BARRED)
        bucket, reduced = totals.argmin(1), totals.min(1) + people @ asked[count:-1]
        gains = sum(min(reduced[makers == maker].min(), 0) for maker in set(makers))
        if (value := outside.sum() + gains - asked[:-1].sum() - risk_price * most_risk) > best:
            best, steadiest = value, asked
        risks, chosen = lateness[rows, bucket].clip(0, most_risk), np.zeros(values.shape, bool)
        for want in reversed(range(count)):
            chosen[:, want] = took[want][rows, bucket]
            bucket = bucket - weights[:, want] * chosen[:, want]
        columns = np.column_stack([chosen, people, (risks + (flaws * chosen).sum(1)) / scale])
        worth = np.where(chosen, values, 0).sum(1)
        found += [
            Load(way, tuple(np.flatnonzero(row).tolist())) for way, row in zip(ways, chosen, strict=True)
        ]
        prices = packing.solve(columns, worth)
        most = outside.sum() + packing.values[packing.basis] @ packing.shares
        if best >= enough or most - best < (4e-3 if settled else 5e-4) * abs(best):
            break
        asked = 0.7 * steadiest + 0.3 * prices
    first = len(prices)
    order = [packing.basis[n] - first for n in np.argsort(-packing.shares) if packing.basis[n] >= first]
    made = (packing.shares * (packing.basis >= first)) @ packing.columns[packing.basis, :count]
    doubt = np.minimum(made, 1 - made) * savings * [want not in settled for want in range(count)]
    return _Bound(
        max(float(best), start.value),
        float(steadiest[-1] / scale),
        [found[n] for n in order],
        settled,
        int(doubt.argmax()) if doubt.max() > 1e-3 else None,
        steadiest,
        packing.columns[first:][order],
    )


class _Held(NamedTuple):
    load: Load
    risk: float

    @property
    def people(self) -> set[int]:
        return set(self.load.way.people if self.load.wants else ())


class LargeSearch:
    """`outside` values each want that no one makes. A plan's value is its cost, or with `safest` its risk."""

    def __init__(self, problem: Problem, outside: Array, safest: bool, tick: Tick) -> None:
        self._problem, self._outside, self._safest, self._tick = problem, outside, safest, tick
        self._clocks: dict[Way, Clock] = {}
        self._last = _Bound(0, 0, [], {})  # A quick search begins from where the last full one did.

    def _options(
        self, way: Way, free: list[int], kept: list[int], most_risk: float
    ) -> tuple[Array, Array, Array]:
        clock = self._clocks[way] = self._clocks.get(way) or Clock(way)
        masks, costs, risks = loads(way, clock, free, most_risk, kept)
        saved = (masks[:, None] >> np.arange(len(free)) & 1) @ self._outside[free]
        fixed = sum(prospect.cost for prospect in Load(way, tuple(kept)).prospects)
        return masks, (risks if self._safest else costs + fixed) - saved, risks

    def _reshare(
        self, held: dict[int, _Held], rng: random.Random, most_risk: float, risk_price: float
    ) -> None:
        """Share some wants out afresh between two makers and the market, in the best way."""
        makers = rng.sample(self._problem.makers, min(2, len(self._problem.makers)))
        pair = [held[ways[0].maker] for ways in makers]
        others = [each for each in held.values() if all(each is not one for one in pair)]
        busy = set().union(*(each.people for each in others))
        made = {want for each in held.values() for want in each.load.wants}
        free = [want for one in pair for want in rng.sample(one.load.wants, min(len(one.load.wants), 3))]
        rest = [want for want in range(len(self._outside)) if want not in made]
        free += rng.sample(rest, min(len(rest), _AT_ONCE - len(free)))
        room, sides = max(most_risk - sum(each.risk for each in others), 0), []
        for ways, one in zip(makers, pair, strict=True):
            kept = [want for want in one.load.wants if want not in free]
            usable = [w for w in ways if busy.isdisjoint(w.people) and all(w.prospects[n] for n in kept)]
            if not usable:
                return
            way = one.load.way if one.load.way in usable and rng.random() < 0.6 else rng.choice(usable)
            sides.append((way, kept, *self._options(way, free, kept, room + 1e-12)))
        nobody: Any = Way(-1, (), 0, []), [], np.zeros(1, int), np.zeros(1), np.zeros(1)
        (way, kept, masks, values, risks), (way2, kept2, masks2, values2, risks2) = [*sides, nobody][:2]
        fits = (masks[:, None] & masks2 == 0) & (risks[:, None] + risks2 <= room + 1e-12)
        if not set(way.people).isdisjoint(way2.people):
            fits &= ((masks == 0) & (not kept))[:, None] | ((masks2 == 0) & (not kept2))
        totals = np.where(
            fits, (values + risk_price * risks)[:, None] + values2 + risk_price * risks2, np.inf
        )
        now = sum(self._value(one, free) + risk_price * one.risk for one in pair)
        if totals.size and totals.min() <= now + 1e-9:
            best = np.unravel_index(totals.argmin(), totals.shape)
            for (way, kept, masks, _, risks), n in zip(sides, best, strict=False):
                held[way.maker] = _Held(Load(way, (*kept, *wants_in(int(masks[n]), free))), float(risks[n]))

    def _value(self, one: _Held, free: list[int]) -> float:
        own = one.risk if self._safest else sum(prospect.cost for prospect in one.load.prospects)
        return own - float(sum(self._outside[want] for want in one.load.wants if want in free))

    def _improved(self, bound: _Bound, most_risk: float, effort: int) -> tuple[float, Plan]:
        """A plan begun from a bound's hints, and its value. `effort` is the steps to take for each want."""
        held = {ways[0].maker: _Held(Load(ways[0], ()), 0) for ways in self._problem.makers}
        for way, wants in bound.hints:
            made = {want for each in held.values() for want in each.load.wants}
            if all(each.people.isdisjoint(way.people) for each in held.values()):
                kept = [want for want in wants if want not in made]
                while kept and not len(risk := self._options(way, [], kept, most_risk / len(held) * 1.3)[2]):
                    kept.remove(min(kept, key=self._outside.__getitem__))
                if kept and sum(each.risk for each in held.values()) + risk[0] <= most_risk:
                    held[way.maker] = _Held(Load(way, tuple(kept)), float(risk[0]))
        rng, steps = random.Random(0), len(self._outside) * effort
        for step in range(steps):
            self._tick()
            # At first risk has its price, so that no maker takes all that there is to share.
            self._reshare(
                held, rng, most_risk, bound.risk_price * max(0, min(1, 4 - 5 * step / steps)) + 1e-7
            )
        everything = list(range(len(self._outside)))
        value = self._outside.sum() + sum(self._value(each, everything) for each in held.values())
        plan = tuple(
            Load(each.load.way, tuple(sorted(each.load.wants))) for each in held.values() if each.load.wants
        )
        return value, plan

    def best(self, most_risk: float, worst: float, is_quick: bool = False) -> Found:
        """A good plan, if one is found with a value below `worst`."""
        if self._safest or is_quick:
            value, plan = self._improved(self._last, most_risk, 2 if is_quick else 8)
            return Found(plan if value < worst else None, 0, value <= 0)
        lateness = _lateness(self._problem.ways, most_risk, self._tick)
        bound = partial(_bound, self._problem, self._outside, most_risk, lateness, tick=self._tick)
        low = self._last = bound(_Bound(0, 0, [], {}), np.inf)
        (value, plan), cases = self._improved(low, most_risk, 12), [low]
        # Where a few wants carry much of the risk, the bound makes parts of them. So take each case apart.
        for _ in range(_MOST_SPLITS):
            if low.split is None or low.value * _CLOSE >= value or value >= worst:
                break
            halves = (low._replace(settled=low.settled | {low.split: made}) for made in (False, True))
            cases = [case for case in cases if case is not low] + [bound(h, value / _CLOSE) for h in halves]
            low = min(cases, key=lambda case: case.value)
        if low.settled and low.value * _CLOSE < value * (1 - 1e-9):
            value, plan = min((value, plan), self._improved(low, most_risk, 12), key=lambda found: found[0])
        return Found(plan if value < worst else None, low.value, value <= low.value * (1 + 1e-9))
