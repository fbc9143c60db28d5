"""The search for long lists: large neighbourhood search, starting from the loads of the relaxation."""

import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from craftwright.planner.bound import Bound, BranchAndPrice
from craftwright.planner.loads import Loads, TimeGrid, loads
from craftwright.planner.problem import Array, Found, Load, Problem, Tick, Way, wants_in
from craftwright.planner.small import SmallSearch

_AT_ONCE = 9  # How many wants one step reassigns.
_CLOSE = 1.0199  # The search stops within 2% of the bound.
_MOST_BITS = 62  # The wants and people that one mask can hold.
_ROUNDS = 6


class _Assignment(NamedTuple):
    """A maker's load in the plan that is being improved, and its risk."""

    load: Load
    risk: float

    @property
    def people(self) -> set[int]:
        return set(self.load.way.people if self.load.wants else ())


class LargeSearch:
    """Finds a good plan, and a lower bound that says how far from the best it can be.

    A plan's value is its cost, or with `safest` its risk. Each want that no one makes adds its value in
    `unmade`.
    """

    def __init__(self, problem: Problem, unmade: Array, safest: bool, tick: Tick) -> None:
        self._problem, self._unmade, self._safest, self._tick = problem, unmade, safest, tick
        self._grids: dict[Way, TimeGrid] = {}
        self._met = {way: [Loads(np.zeros(1, int), np.zeros(1), np.zeros(1))] for way in problem.ways}
        self._last = Bound()  # A quick search begins from where the last full one did.

    def _options(
        self, way: Way, free: list[int], kept: list[int], most_risk: float
    ) -> tuple[Array, Array, Array]:
        """Return the masks, values and risks of the sets of `free` wants that a way can add to `kept`.

        These loads are also remembered for `_recombine`.
        """
        grid = self._grids[way] = self._grids.get(way) or TimeGrid(way)
        masks, costs, risks = loads(way, grid, free, most_risk, kept)
        saved = (bits := masks[:, None] >> np.arange(len(free)) & 1) @ self._unmade[free]
        fixed = sum(prospect.cost for prospect in Load(way, tuple(kept)).prospects)
        placed = bits @ (1 << np.array(free, int)) + sum(1 << want for want in kept)
        self._met[way].append(Loads(placed, costs + fixed, risks))
        return masks, (risks if self._safest else costs + fixed) - saved, risks

    def _improve_pair(
        self, assigned: dict[int, _Assignment], rng: random.Random, most_risk: float, risk_price: float
    ) -> None:
        """Take a few wants from two random makers and the shops, and reassign them in the best way."""
        makers = rng.sample(self._problem.makers, min(2, len(self._problem.makers)))
        pair = [assigned[ways[0].maker] for ways in makers]
        others = [each for each in assigned.values() if all(each is not one for one in pair)]
        busy = set().union(*(each.people for each in others))
        made = {want for each in assigned.values() for want in each.load.wants}
        free = [want for one in pair for want in rng.sample(one.load.wants, min(len(one.load.wants), 3))]
        rest = [want for want in range(len(self._unmade)) if want not in made]
        free += rng.sample(rest, min(len(rest), _AT_ONCE - len(free)))
        room, sides = max(most_risk - sum(each.risk for each in others), 0), []
        for ways, one in zip(makers, pair, strict=True):
            kept = [want for want in one.load.wants if want not in free]
            usable = [w for w in ways if busy.isdisjoint(w.people) and all(w.prospects[n] for n in kept)]
            if not usable:
                return
            way = one.load.way if one.load.way in usable and rng.random() < 0.6 else rng.choice(usable)
            sides.append((way, kept, *self._options(way, free, kept, most_risk)))
        nobody: Any = Way(-1, (), 0, []), [], np.zeros(1, int), np.zeros(1), np.zeros(1)
        (way, kept, masks, values, risks), (way2, kept2, masks2, values2, risks2) = [*sides, nobody][:2]
        fits = (masks[:, None] & masks2 == 0) & (risks[:, None] + risks2 <= room + 1e-12)
        if not set(way.people).isdisjoint(way2.people):
            fits &= ((masks == 0) & (not kept))[:, None] | ((masks2 == 0) & (not kept2))
        totals = (values + risk_price * risks)[:, None] + values2 + risk_price * risks2
        totals[~fits] = np.inf
        now = sum(self._value(one, free) + risk_price * one.risk for one in pair)
        if totals.size and totals.min() <= now + 1e-9:
            best = np.unravel_index(totals.argmin(), totals.shape)
            for (way, kept, masks, _, risks), n in zip(sides, best, strict=False):
                load = Load(way, (*kept, *wants_in(int(masks[n]), free)))
                assigned[way.maker] = _Assignment(load, float(risks[n]))

    def _value(self, one: _Assignment, free: list[int]) -> float:
        own = one.risk if self._safest else sum(prospect.cost for prospect in one.load.prospects)
        return own - float(sum(self._unmade[want] for want in one.load.wants if want in free))

    def _recombine(self, assigned: dict[int, _Assignment], most_risk: float) -> None:
        """Replace the plan by a better one made of loads met so far, if the exact search quickly finds one.

        This is set packing. It is the only step that can move risk among many makers at once.
        """
        if len(self._unmade) + self._problem.people > _MOST_BITS:
            return
        for parts in self._met.values():
            met = Loads(*map(np.concatenate, zip(*parts, strict=True)))
            parts[:] = [Loads(*(column[np.unique(met.masks, return_index=True)[1]] for column in met))]
        known = {way: parts[0] for way, parts in self._met.items()}
        search = SmallSearch(self._problem, self._unmade, known, self._safest, self._tick)
        if (plan := search.best(most_risk, self._total(assigned), is_quick=True).plan) is not None:
            assigned |= self._starting_plan((), most_risk)
            for load in plan:
                masks, _, risks = known[load.way]
                risk = risks[masks == sum(1 << n for n in load.wants)][0]
                assigned[load.way.maker] = _Assignment(load, float(risk))

    def _total(self, assigned: dict[int, _Assignment]) -> float:
        everything = list(range(len(self._unmade)))
        return float(self._unmade.sum()) + sum(self._value(each, everything) for each in assigned.values())

    def _starting_plan(self, hints: Sequence[Load], most_risk: float) -> dict[int, _Assignment]:
        """Build a plan greedily from the hints, dropping wants from any load that is too risky."""
        assigned = {ways[0].maker: _Assignment(Load(ways[0], ()), 0) for ways in self._problem.makers}
        for way, wants in hints:
            made = {want for each in assigned.values() for want in each.load.wants}
            if all(each.people.isdisjoint(way.people) for each in assigned.values()):
                kept = [want for want in wants if want not in made]
                room = most_risk - sum(each.risk for each in assigned.values())
                while kept and not len(risk := self._options(way, [], kept, room / 2)[2]):
                    kept.remove(min(kept, key=self._unmade.__getitem__))
                if kept:
                    assigned[way.maker] = _Assignment(Load(way, tuple(kept)), float(risk[0]))
        return assigned

    def best(self, most_risk: float, worst: float, is_quick: bool = False) -> Found:
        """Return a good plan within `most_risk`, if one is found with a value below `worst`."""
        bound, bounds, rng = self._last._replace(value=0), None, random.Random(0)
        if not (self._safest or is_quick):
            bounds = BranchAndPrice(self._problem, self._unmade, most_risk, self._tick)
            bound = self._last = bounds.lowest
        best = self._starting_plan((), most_risk)
        for _ in range(1 if is_quick else _ROUNDS):
            assigned = self._starting_plan(bound.hints, most_risk)
            steps = (2 if is_quick else 3) * len(self._unmade)
            for step in range(steps):
                self._tick()
                # At first risk has its price, so that no maker takes all that there is to share.
                risk_price = bound.risk_price if step < 0.7 * steps else 0
                self._improve_pair(assigned, rng, most_risk, risk_price + 1e-7)
            best = min(best, assigned, key=self._total)
            if not is_quick:
                for way, wants in bound.hints:  # So that these loads, and their parts, are among those met.
                    self._options(way, list(wants[:_AT_ONCE]), list(wants[_AT_ONCE:]), most_risk)
                self._recombine(best, most_risk)
            if bounds and bound.value * _CLOSE < self._total(best) < worst:
                bounds.tighten(self._total(best) / _CLOSE)
                bound = bounds.lowest
            if self._total(best) <= bound.value * _CLOSE:
                break
        value, loaded = self._total(best), (each.load for each in best.values() if each.load.wants)
        plan = tuple(Load(load.way, tuple(sorted(load.wants))) for load in loaded)
        return Found(plan if value < worst else None, bound.value, value <= bound.value * (1 + 1e-9))
