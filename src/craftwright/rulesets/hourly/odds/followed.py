"""The odds of an hourly job whose player follows the advice.

The best choice changes with the work, time and money left, so no short recurrence holds. The chance
of every state is carried forward instead, hour by hour, over just the states that still matter.
"""

from collections import defaultdict

import numpy as np

from craftwright.core.effort import count_step
from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.advisor import Advisor, obstacle
from craftwright.rulesets.hourly.odds.chain import Mode, rough_hours, spent
from craftwright.rulesets.hourly.odds.forecast import in_time
from craftwright.rulesets.hourly.odds.limited import Tables
from craftwright.rulesets.hourly.odds.opening import Array
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob

MAX_FOLLOWED_HOURS = 5_000
MAX_LIMITED_HOURS = 500
QUICK_HOURS, QUICK_HOURS_WITH_BUDGET = 150, 50
_MAX_EFFORT = 800_000_000
_NEGLIGIBLE = 1e-14


def is_quick(job: HourlyJob, goal: HourlyGoal) -> bool:
    """Return whether the odds of following the advice are quick enough to work out for the status."""
    return rough_hours(job, ["tools"]) <= (QUICK_HOURS if goal.budget is None else QUICK_HOURS_WITH_BUDGET)


class BestForecast:
    """Like `Forecast`, for a player who always follows the advice. Any price of noise counts as cost.

    If `first` is given, that Bad Thing is taken at the choice that the job is waiting for.
    """

    def __init__(
        self, job: HourlyJob, advisor: Advisor, ahead: Distribution | None = None, first: str | None = None
    ) -> None:
        goal = advisor.goal
        self._job, self._goal, self._advisor, self._ahead, self._first = job, goal, advisor, ahead, first
        aiming = any(not obstacle(job, aim) for aim in advisor.aims)
        limit = MAX_LIMITED_HOURS if aiming else MAX_FOLLOWED_HOURS
        self._too_large = TooLarge("This job is too large to follow the advice through.", "Name a Bad Thing.")
        if rough_hours(job, ["tools"]) > limit or advisor.too_large(job):
            raise self._too_large
        self._chain = advisor.chains[True]
        self._ends = {mark: defaultdict[float, float](float) for mark in ("hours", "cost", "work")}
        self.p_mint = self._within = self._met = 0.0
        self._run()
        self.hours, self.cost, self.work = (Distribution.of(ends.items()) for ends in self._ends.values())
        self.p_mint = min(self.p_mint, 1.0)
        self.p_within = min(self._within, 1.0) if goal.has_limits else None
        self.p_goal = min(self._met, 1.0) if goal.mint else self.p_within

    def _run(self) -> None:
        job, chain, dearest = self._job, self._chain, self._chain.dearest
        stride = max(hour.work for hours in chain.hours.values() for hour in hours)
        # Each mode's grid holds the chance of each (work done, cost of Bad Things), from a corner that moves.
        grids: Tables = {chain.start: np.ones((1, 1))}
        least_work = least_extra = hours = effort = 0
        while True:
            count_step()
            height, width = next(iter(grids.values())).shape
            if (effort := effort + height * (width + dearest) * len(chain.modes)) > _MAX_EFFORT:
                raise self._too_large
            work = least_work + np.arange(height)
            cost = least_extra + hours * chain.rate + np.arange(width + dearest)
            remaining = job.remaining - (np.full(height, hours) if job.plan.activity == "gather" else work)
            grids = self._choose(grids, remaining[:, None], hours, cost[None, :width])
            if (done := remaining <= 0).any():
                for mode, grid in grids.items():
                    self._finish(mode, grid[done], hours, work[done], cost)
                    grid[done] = 0
            total = sum(grids.values(), np.zeros(1))
            rows, columns = (np.flatnonzero(total.sum(axis=axis) > _NEGLIGIBLE) for axis in (1, 0))
            if not (rows.size and columns.size):
                return
            box = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
            grids = self._roll({mode: grid[box] for mode, grid in grids.items()}, stride, hours)
            least_work += int(rows[0])
            least_extra += int(columns[0])
            hours += 1

    def _choose(self, grids: Tables, remaining: Array, hours: int, cost: Array) -> Tables:
        width = cost.size
        after: Tables = defaultdict(lambda: np.zeros((remaining.size, width + self._chain.dearest)))
        paid = cost[:, :1] if self._goal.budget is None else cost
        for mode, grid in grids.items():
            if mode in self._chain.hours:
                after[mode][:, :width] += grid
                continue
            if self._first and not hours:
                picks = np.array(list(self._chain.penalties[mode]).index(self._first))
            else:
                picks = self._advisor.picks(self._job, mode, remaining, hours, paid)
            for index, penalty in enumerate(self._chain.penalties[mode].values()):
                if (picked := picks == index).any():
                    share = grid * picked
                    for extra, chance in penalty.costs.items():
                        after[penalty.to][:, extra : extra + width] += chance * share
        return after

    def _roll(self, grids: Tables, stride: int, hours: int) -> Tables:
        chain = self._chain
        if chain.later and hours >= chain.doubled_hours:
            chain = chain.later
        height, width = next(iter(grids.values())).shape
        after: Tables = defaultdict(lambda: np.zeros((height + stride, width)))
        for mode, grid in grids.items():
            for hour in chain.hours[mode]:
                after[hour.to][hour.work : hour.work + height] += float(hour.chance) * grid
        return after

    def _finish(self, mode: Mode, grid: Array, hours: int, work: Array, cost: Array) -> None:
        goal, job, by_cost = self._goal, self._job, grid.sum(axis=0)
        ended = (np.array([hours]), grid.sum().reshape(1)), (cost, by_cost), (work, grid.sum(axis=1))
        for ends, (values, chances) in zip(self._ends.values(), ended, strict=True):
            reached = chances != 0
            for value, chance in zip(values[reached].tolist(), chances[reached].tolist(), strict=True):
                ends[value] += chance
        affordable = by_cost if goal.budget is None else by_cost[spent(job) + cost <= goal.budget]
        within = float(affordable.sum() * in_time(job, goal, np.array([hours]), self._ahead)[0])
        self._within += within
        if mode.mint:
            self.p_mint += float(by_cost.sum())
            self._met += within
