"""The plan of least mean cost that is ready with the chance asked for, or else the likeliest."""

from contextlib import suppress
from functools import partial
from math import log, prod, sqrt
from typing import NamedTuple

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.planner.large import LargeSearch
from craftwright.planner.problem import Array, Found, Load, Plan, Problem, Tick, Way, cost_of
from craftwright.planner.readiness import Readiness, readiness
from craftwright.planner.small import MAX_WANTS, SmallSearch, every_load

_HOPELESS, _MOST_TRIED, _HAIR = 1e-6, 400, 1e-11
_LADDER = (0.999, 0.99, 0.95, 0.9, 0.75, 0.5, 0.2)


class Outcome(NamedTuple):
    """A plan, its mean cost and its chance. No plan with the chance asked for costs less than `bound`."""

    plan: Plan
    cost: float
    readiness: Readiness
    is_optimal: bool = False
    bound: float | None = None

    def reaches(self, confidence: float) -> bool:
        return self.readiness.chance >= confidence - _HAIR


class Search:
    """The searches of one problem. Each looks at time alone, and what it finds is then tried exactly."""

    def __init__(self, problem: Problem, tick: Tick = lambda: None) -> None:
        self.problem, self._tick = problem, tick
        wants = range(len(problem.prices))
        self._dearest = sum(
            max([problem.prices[n] or 0, *(p.cost for p in problem.prospects_of(n))]) for n in wants
        )
        self._idle = prod(ways[0].idle for ways in problem.makers)
        self._small: tuple[float, SmallSearch] | None = None
        self._large: dict[bool, LargeSearch] = {}

    def _risk(self, chance: float) -> float:
        return log(max(self._idle, 1e-300) / chance) + _HAIR

    def _searcher(self, risk: float, safest: bool = False) -> tuple[SmallSearch | LargeSearch, float]:
        """With it, the value of a want that cannot be had: more than that of any whole plan."""
        beyond = 2 * (risk if safest else self._dearest) + 1
        outside = np.array(
            [beyond if price is None else 0 if safest else price for price in self.problem.prices]
        )
        if len(outside) > MAX_WANTS:
            return self._large.setdefault(
                safest, LargeSearch(self.problem, outside, safest, self._tick)
            ), beyond
        if safest:
            return self._all_of(outside, risk, safest), beyond
        if not self._small or self._small[0] < risk:
            self._small = risk, self._all_of(outside, risk, safest)
        return self._small[1], beyond

    def _all_of(self, outside: Array, risk: float, safest: bool) -> SmallSearch:
        known = every_load(self.problem, risk, self._tick)
        return SmallSearch(self.problem, outside, known, safest, self._tick)

    def _best(self, chance: float, safest: bool = False, is_quick: bool = False) -> Found:
        if (risk := self._risk(chance)) < 0:
            return Found(None, 0, True)
        if not (self.problem.ways and self.problem.prices):
            return Found(None if None in self.problem.prices else (), cost_of(self.problem, ()), True)
        searcher, beyond = self._searcher(risk, safest)
        return searcher.best(risk, beyond, is_quick)

    def tried(self, plan: Plan) -> Outcome:
        return Outcome(plan, cost_of(self.problem, plan), readiness(self.problem, plan))

    def anyhow(self) -> Plan:
        """Whatever cannot be bought, given to whoever would end it soonest, however late that is."""
        given: dict[Way, list[int]] = {ways[0]: [] for ways in self.problem.makers}

        def lateness(way: Way, want: int) -> float:
            return sum(p.hours.mean for p in Load(way, (*given[way], want)).queue) - way.hours

        for want in (want for want, price in enumerate(self.problem.prices) if price is None):
            if able := [way for way in given if way.prospects[want]]:
                given[min(able, key=partial(lateness, want=want))].append(want)
        return tuple(Load(way, tuple(wants)) for way, wants in given.items() if wants)

    def roughly(self, confidence: float) -> Outcome | None:
        """A cheap plan that has the time for this chance, without the proof."""
        plan = self._best(confidence, is_quick=True).plan
        return None if plan is None else self.tried(plan)

    def best(self, confidence: float) -> Outcome | None:
        """None if no plan has any real chance."""
        found = self._best(confidence)
        if found.plan is not None and (first := self.tried(found.plan)).reaches(confidence):
            return self._plainest(first._replace(is_optimal=found.is_proved, bound=found.bound), confidence)
        if (safest := self._best(_HOPELESS, safest=True)).plan is None:
            return None
        likeliest = self.tried(safest.plan)
        chance = likeliest.readiness.in_time_chance
        if not likeliest.reaches(confidence) and likeliest.reaches(chance):  # Time alone is what is short.
            cheapest = self._best(chance * (1 - 1e-9))
            if cheapest.plan is not None and (equal := self.tried(cheapest.plan)).reaches(
                chance * (1 - 1e-9)
            ):
                likeliest = equal
            return likeliest._replace(is_optimal=safest.is_proved and cheapest.is_proved)
        known = [likeliest, *([] if found.plan is None else [first])]
        with suppress(TooLarge):
            ladder = _LADDER if len(self.problem.prices) <= MAX_WANTS else _LADDER[1::2]
            known += filter(None, map(self.roughly, reversed(ladder)))
        best = self._exhausted(max(known, key=lambda outcome: _merit(outcome, confidence)), confidence)
        if not best.reaches(confidence):
            return best
        return self._plainest(best._replace(bound=best.cost if best.is_optimal else found.bound), confidence)

    def _exhausted(self, best: Outcome, confidence: float) -> Outcome:
        """Where money is short too, try every plan that could be better, cheapest first."""
        problem, floor = self.problem, max(min(best.readiness.chance, confidence), _HOPELESS)
        if not problem.ways or not problem.prices or self._risk(floor) < 0:
            return best._replace(is_optimal=True)
        searcher, beyond = self._searcher(self._risk(floor))
        if not isinstance(searcher, SmallSearch):
            return best
        # By Cantelli's inequality, a plan whose mean cost is this far past the means has a smaller chance.
        variance = sum(
            max((p.variance for p in problem.prospects_of(n)), default=0) for n in range(len(problem.prices))
        )
        means = problem.coin + sum(max(way.stock for way in ways) for ways in problem.makers)
        means = min(
            means,
            np.inf if problem.budget is None else problem.budget + sum(w[0].aside for w in problem.makers),
        )
        worst = min(
            best.cost if best.reaches(confidence) else beyond, means + sqrt(variance * (1 / floor - 1)) + 1e-6
        )
        plans, is_whole = searcher.every(self._risk(floor), worst)
        tries = 0
        for cost, risk, plan in plans:
            self._tick()
            if best.reaches(confidence) and cost >= best.cost - 1e-9:
                break
            if risk <= self._risk(max(min(best.readiness.chance, confidence), _HOPELESS)):
                if (tries := tries + 1) > _MOST_TRIED:
                    return best
                best = max(best, self.tried(plan()), key=lambda outcome: _merit(outcome, confidence))
        return best._replace(is_optimal=is_whole)

    def _plainest(self, best: Outcome, confidence: float) -> Outcome:
        """Do without any helper or haste that the plan can spare at no cost."""
        for place, load in enumerate(best.plan):
            others = [*best.plan[:place], *best.plan[place + 1 :]]
            busy = {person for other in others for person in other.way.people}
            ways = [way for way in self.problem.ways if way.maker == load.way.maker]
            plainer_ways = ways[: ways.index(load.way) + 1]
            for way in (each for w in plainer_ways for each in (w.calmer and w.calmer(), w) if each):
                plan = (*others[:place], Load(way, load.wants), *others[place:])
                is_free = busy.isdisjoint(way.people) and all(way.prospects[want] for want in load.wants)
                is_as_cheap = is_free and cost_of(self.problem, plan) <= best.cost + 1e-9
                if is_as_cheap and (plainer := self.tried(plan)).reaches(confidence):
                    best = best._replace(plan=plan, cost=plainer.cost, readiness=plainer.readiness)
                    break
        return best


def _merit(outcome: Outcome, confidence: float) -> tuple[float, float, float]:
    """Of plans that the money rules out alike, the better is one that would at least be in time."""
    found = outcome.readiness
    chance = confidence if outcome.reaches(confidence) else round(found.chance, 10)
    return chance, 0 if chance else min(found.in_time_chance, confidence), -outcome.cost
