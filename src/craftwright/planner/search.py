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

_HOPELESS, _MOST_TRIED, _TOLERANCE = 1e-6, 400, 1e-11
_LADDER = (0.999, 0.99, 0.95, 0.9, 0.75, 0.5, 0.2)  # Other chances to aim for, when money is short.


class Outcome(NamedTuple):
    """A plan, its mean cost and its chance. No plan with the chance asked for costs less than `bound`."""

    plan: Plan
    cost: float
    readiness: Readiness
    is_optimal: bool = False
    bound: float | None = None

    def reaches(self, confidence: float) -> bool:
        return self.readiness.chance >= confidence - _TOLERANCE


class Search:
    """The planner's entry point, which chooses and runs the searches for one problem.

    The searches take account of time but not of money, so `readiness` checks each plan that they find.
    """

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
        """Return the most risk that new work can add while the plan keeps this chance."""
        return log(max(self._idle, 1e-300) / chance) + _TOLERANCE

    def _searcher(self, risk: float, safest: bool = False) -> tuple[SmallSearch | LargeSearch, float]:
        """Return the search that suits the list's length, and the penalty for a want that is left unmet.

        The penalty is more than the value of any complete plan.
        """
        penalty = 2 * (risk if safest else self._dearest) + 1
        unmade = np.array(
            [penalty if price is None else 0 if safest else price for price in self.problem.prices]
        )
        if len(unmade) > MAX_WANTS:
            search = LargeSearch(self.problem, unmade, safest, self._tick)
            return self._large.setdefault(safest, search), penalty
        if safest:
            return self._exact_search(unmade, risk, safest), penalty
        if not self._small or self._small[0] < risk:
            self._small = risk, self._exact_search(unmade, risk, safest)
        return self._small[1], penalty

    def _exact_search(self, unmade: Array, risk: float, safest: bool) -> SmallSearch:
        known = every_load(self.problem, risk, self._tick)
        return SmallSearch(self.problem, unmade, known, safest, self._tick)

    def _best(self, chance: float, safest: bool = False, is_quick: bool = False) -> Found:
        if (risk := self._risk(chance)) < 0:
            return Found(None, 0, True)
        if not (self.problem.ways and self.problem.prices):
            return Found(None if None in self.problem.prices else (), cost_of(self.problem, ()), True)
        searcher, penalty = self._searcher(risk, safest)
        return searcher.best(risk, penalty, is_quick)

    def evaluate(self, plan: Plan) -> Outcome:
        """Return a plan with its mean cost and its exact chance."""
        return Outcome(plan, cost_of(self.problem, plan), readiness(self.problem, plan))

    def last_resort_plan(self) -> Plan:
        """Return a last-resort plan: what cannot be bought goes to whoever would be least late with it."""
        given: dict[Way, list[int]] = {ways[0]: [] for ways in self.problem.makers}

        def lateness(way: Way, want: int) -> float:
            return sum(p.hours.mean for p in Load(way, (*given[way], want)).queue) - way.hours

        for want in (want for want, price in enumerate(self.problem.prices) if price is None):
            if able := [way for way in given if way.prospects[want]]:
                given[min(able, key=partial(lateness, want=want))].append(want)
        return tuple(Load(way, tuple(wants)) for way, wants in given.items() if wants)

    def quick_best(self, confidence: float) -> Outcome | None:
        """Quickly find a cheap plan that is in time with this chance, without proving it the cheapest."""
        plan = self._best(confidence, is_quick=True).plan
        return None if plan is None else self.evaluate(plan)

    def best(self, confidence: float) -> Outcome | None:
        """Return the cheapest plan that is ready with this chance, or else the likeliest plan.

        Returns None if no plan has any real chance.
        """
        found = self._best(confidence)
        if found.plan is not None and (first := self.evaluate(found.plan)).reaches(confidence):
            return self._simplified(first._replace(is_optimal=found.is_proved, bound=found.bound), confidence)
        if (safest := self._best(_HOPELESS, safest=True)).plan is None:
            return None
        likeliest = self.evaluate(safest.plan)
        chance = likeliest.readiness.in_time_chance
        if not likeliest.reaches(confidence) and likeliest.reaches(chance):  # Time alone is what is short.
            nearly = chance * (1 - 1e-9)
            cheapest = self._best(nearly)
            if cheapest.plan is not None and (equal := self.evaluate(cheapest.plan)).reaches(nearly):
                likeliest = equal
            return likeliest._replace(is_optimal=safest.is_proved and cheapest.is_proved)
        known = [likeliest, *([] if found.plan is None else [first])]
        with suppress(TooLarge):
            ladder = _LADDER if len(self.problem.prices) <= MAX_WANTS else _LADDER[1::2]
            known += filter(None, map(self.quick_best, reversed(ladder)))
        best = self._try_every_plan(max(known, key=lambda outcome: _merit(outcome, confidence)), confidence)
        if not best.reaches(confidence):
            return best
        bound = best.cost if best.is_optimal else found.bound
        return self._simplified(best._replace(bound=bound), confidence)

    def _try_every_plan(self, best: Outcome, confidence: float) -> Outcome:
        """Check every plan that could beat `best`, cheapest first. This is for when money is short."""
        problem, floor = self.problem, max(min(best.readiness.chance, confidence), _HOPELESS)
        if not problem.ways or not problem.prices or self._risk(floor) < 0:
            return best._replace(is_optimal=True)
        searcher, penalty = self._searcher(self._risk(floor))
        if not isinstance(searcher, SmallSearch):
            return best
        # By Cantelli's inequality, a plan whose mean cost is too far past the funds has a smaller chance.
        variance = sum(
            max((p.variance for p in problem.prospects_of(n)), default=0) for n in range(len(problem.prices))
        )
        funds = problem.coin + sum(max(way.stock for way in ways) for ways in problem.makers)
        if problem.budget is not None:
            funds = min(funds, problem.budget + sum(ways[0].aside for ways in problem.makers))
        affordable = funds + sqrt(variance * (1 / floor - 1)) + 1e-6
        worst = min(best.cost if best.reaches(confidence) else penalty, affordable)
        plans, is_complete = searcher.every(self._risk(floor), worst)
        tries = 0
        for cost, risk, plan in plans:
            self._tick()
            if best.reaches(confidence) and cost >= best.cost - 1e-9:
                break
            if risk <= self._risk(max(min(best.readiness.chance, confidence), _HOPELESS)):
                if (tries := tries + 1) > _MOST_TRIED:
                    return best
                best = max(best, self.evaluate(plan()), key=lambda outcome: _merit(outcome, confidence))
        return best._replace(is_optimal=is_complete)

    def _simplified(self, best: Outcome, confidence: float) -> Outcome:
        """Return the plan without any helper or haste that it can spare at no cost."""
        for place, load in enumerate(best.plan):
            others = [*best.plan[:place], *best.plan[place + 1 :]]
            busy = {person for other in others for person in other.way.people}
            ways = [way for way in self.problem.ways if way.maker == load.way.maker]
            plainer_ways = ways[: ways.index(load.way) + 1]
            for way in (each for w in plainer_ways for each in (w.calmer and w.calmer(), w) if each):
                plan = (*others[:place], Load(way, load.wants), *others[place:])
                is_free = busy.isdisjoint(way.people) and all(way.prospects[want] for want in load.wants)
                is_as_cheap = is_free and cost_of(self.problem, plan) <= best.cost + 1e-9
                if is_as_cheap and (plainer := self.evaluate(plan)).reaches(confidence):
                    best = best._replace(plan=plan, cost=plainer.cost, readiness=plainer.readiness)
                    break
        return best


def _merit(outcome: Outcome, confidence: float) -> tuple[float, float, float]:
    """Return a sort key for plans: the likelier is better, up to the chance asked for, and then the cheaper.

    Among plans that cannot be paid for, one that would at least be in time is better.
    """
    found = outcome.readiness
    chance = confidence if outcome.reaches(confidence) else round(found.chance, 10)
    return chance, 0 if chance else min(found.in_time_chance, confidence), -outcome.cost
