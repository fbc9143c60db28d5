"""The search for one situation's best plan."""

from functools import cached_property

from craftwright.app.outfit import gap
from craftwright.app.outfit.itemised import plan_lines
from craftwright.app.outfit.situation import Situation
from craftwright.planner.problem import Load, Plan, Tick
from craftwright.planner.search import Outcome, Search

_MOST_SEARCHES = 4


class Searched:
    """The search of one situation, with the best plan that it found."""

    def __init__(self, situation: Situation, tick: Tick) -> None:
        self.situation, self._tick = situation, tick
        self._set_up_search()
        best, searches = self._find_best(), 1
        # Jobs compete for ingredients and share tools, so the search is repeated with what that costs.
        while searches < _MOST_SEARCHES or None in situation.provision(best.plan).costs.values():
            if not situation.learn_supply_costs(best.plan):
                break
            self._set_up_search()
            best, searches = self._find_best()._replace(is_optimal=False, bound=None), searches + 1
        self.best = best = self.settled(best)
        self.cost_under_way = sum(line.mean_cost for line in plan_lines(situation, best)) - best.cost

    def _set_up_search(self) -> None:
        self.problem = self.situation.problem(self._tick)
        self.search = Search(self.problem, self._tick)
        vars(self).pop("_with_more_days", None)

    def _find_best(self) -> Outcome:
        if best := self.search.best(self.situation.confidence):
            return best
        # No plan has a real chance, so show the one that more time would bring.
        return self.search.evaluate(
            self._with_more_days[1] if self._with_more_days else self.search.last_resort_plan()
        )

    def can_supply(self, outcome: Outcome) -> bool:
        """Return whether there are ingredients and tools enough for all of a plan's jobs together."""
        return None not in self.situation.provision(outcome.plan).costs.values()

    def settled(self, outcome: Outcome) -> Outcome:
        """Return a plan's cost and chance with exactly what its ingredients and tools cost."""
        if not self.situation.provision(outcome.plan).costs:
            return outcome
        self.situation.learn_supply_costs(outcome.plan)
        plan = tuple(Load(self.situation.repriced(way), wants) for way, wants in outcome.plan)
        exact = self.search.evaluate(plan)
        return outcome if abs(exact.cost - outcome.cost) < 1e-9 else exact

    @property
    def merit(self) -> tuple[float, float]:
        """A sort key that is higher for a likelier plan, and then for a cheaper one."""
        chance = 1 if self.best.reaches(self.situation.confidence) else round(self.best.readiness.chance, 9)
        return chance, -round(self.best.cost + self.cost_under_way, 6)

    @cached_property
    def _day_hours(self) -> dict[int, float]:
        situation, day = self.situation, self.situation.rules.calendar.day_hours
        return {number: float(maker.pace * day) for number, maker in enumerate(situation.makers)}

    @cached_property
    def _with_more_days(self) -> tuple[int, Plan] | None:
        return gap.more_days(self.problem, self._day_hours, self.situation.confidence, self._tick)

    def gap(self) -> gap.Gap:
        """Work out what would give a plan the chance that was asked for."""
        situation, confidence = self.situation, self.situation.confidence
        sizes = [float(situation.list_prices[n] or 0) for n in situation.open]
        alone = gap.Gap(
            self._with_more_days and self._with_more_days[0],
            gap.more_coin(self.problem, confidence, self._tick),
            gap.one_fewer(self.problem, sizes, confidence, self._tick),
        )
        if alone.days or alone.coin or alone.without is not None:
            return alone
        return gap.Gap(both=gap.days_and_coin(self.problem, self._day_hours, confidence, self._tick))
