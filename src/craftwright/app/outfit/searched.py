"""The search for one situation's best plan."""

from functools import cached_property

from craftwright.app.outfit import gap
from craftwright.app.outfit.itemised import plan_lines
from craftwright.app.outfit.situation import Situation
from craftwright.planner.problem import Plan, Tick
from craftwright.planner.search import Search


class Searched:
    """The search of one situation, with the best plan that it found."""

    def __init__(self, situation: Situation, tick: Tick) -> None:
        self.situation, self.problem, self._tick = situation, situation.problem(tick), tick
        self.search = Search(self.problem, tick)
        best = self.search.best(situation.confidence)
        if best is None:  # No plan has a real chance, so show the one that more time would bring.
            best = self.search.tried(self._longer[1] if self._longer else self.search.anyhow())
        self.best = best
        self.cost_under_way = sum(line.mean_cost for line in plan_lines(situation, best)) - best.cost

    @property
    def merit(self) -> tuple[float, float]:
        chance = 1 if self.best.reaches(self.situation.confidence) else round(self.best.readiness.chance, 9)
        return chance, -round(self.best.cost + self.cost_under_way, 6)

    @cached_property
    def _day_hours(self) -> dict[int, float]:
        situation, day = self.situation, self.situation.rules.calendar.day_hours
        return {number: float(maker.pace * day) for number, maker in enumerate(situation.makers)}

    @cached_property
    def _longer(self) -> tuple[int, Plan] | None:
        return gap.more_days(self.problem, self._day_hours, self.situation.confidence, self._tick)

    def gap(self) -> gap.Gap:
        situation, confidence = self.situation, self.situation.confidence
        sizes = [float(situation.list_prices[n] or 0) for n in situation.open]
        alone = gap.Gap(
            self._longer and self._longer[0],
            gap.more_coin(self.problem, confidence, self._tick),
            gap.one_fewer(self.problem, sizes, confidence, self._tick),
        )
        if alone.days or alone.coin or alone.without is not None:
            return alone
        return gap.Gap(both=gap.days_and_coin(self.problem, self._day_hours, confidence, self._tick))
