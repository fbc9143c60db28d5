"""Choosing the Bad Thing that gives the best chance of the goal, with ties going to the cheapest."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.across import Losses, limited
from craftwright.rulesets.hourly.odds.chain import Chain, Mode, Walk, first_allowed, hour_cost, spent
from craftwright.rulesets.hourly.odds.forecast import with_simplest_pace
from craftwright.rulesets.hourly.odds.limited import TIE, Limited
from craftwright.rulesets.hourly.odds.opening import Array
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob

# Among options that are equal in every figure, the one that does the least lasting harm comes first.
_GENTLEST = ("noise", "mar", "injury", "tools", "waste")
# Past this many doubled hours, which is over a year of days, advice does not look ahead to their end.
MAX_DOUBLED_HOURS = 4_000


class BadThingOption(NamedTuple):
    """A Bad Thing, with the `chance` of the aim after it and the least mean `cost` still to come."""

    name: str
    chance: float | None
    cost: float
    is_advisable: bool = True


def _fewest_hours(job: HourlyJob) -> int:
    """Return how long the rest of a job takes with perfect rolls."""
    plan, remaining, doubled_hours = job.plan, max(job.remaining, 0), job.progress.doubled_hours
    if plan.activity == "gather":
        return remaining
    stride = max(plan.work[outcome] for outcome in plan.chances())
    if doubled_hours and remaining > doubled_hours * stride:
        return doubled_hours - (-(remaining - doubled_hours * stride) * plan.rules.downtime_factor // stride)
    return -(-remaining // stride)


def obstacle(job: HourlyJob, goal: HourlyGoal) -> str | None:
    """Return why no rolls could meet the goal, or None if some could."""
    plan, progress, coins = job.plan, job.progress, job.plan.rules.coins
    chances, fewest = plan.chances(), _fewest_hours(job)
    least = spent(job) + fewest * hour_cost(job)
    if goal.mint and (plan.activity != "craft" or not plan.take_mint):
        return "This job makes nothing that can be Mint."
    if goal.mint and progress.marred:
        return "The item is marred, so it can never be Mint."
    if goal.mint and not progress.excelled and not (fewest and "complete-success" in chances):
        return "Mint needs a complete success, and this crafter cannot roll one."
    if goal.hours is not None and progress.hours + fewest > goal.hours:
        what = "the rest" if progress.hours else "the job"
        return f"Even with perfect rolls {what} takes {counted(fewest, 'hour')}."
    if goal.budget is not None and least > goal.budget:
        return f"Even with perfect rolls the job costs {coins.show(least)}."
    return None


def _aims(job: HourlyJob, goal: HourlyGoal) -> list[HourlyGoal]:
    """Return the goal, followed by the lesser aims to fall back on if it is out of reach.

    Mint is given up last. Of a deadline and a budget, the looser one is given up first.
    """
    limits = [goal, replace(goal, hours=None), replace(goal, budget=None)]
    if goal.hours is not None and goal.budget is not None:
        repairs = job.plan.chances().get("complete-failure", 0) * job.plan.rules.bad_things.tools_cost
        if goal.budget >= goal.hours * (hour_cost(job) + repairs):
            limits[1:] = limits[:0:-1]
    limits.append(replace(goal, hours=None, budget=None))
    aims = [*limits, *(replace(aim, mint=False) for aim in limits)]
    return [aim for aim in dict.fromkeys(aims) if aim.is_set]


class Advisor:
    """Finds the best Bad Thing at any point of a job, from now to its end.

    It pursues the first of its `aims` that is still possible and small enough to solve. Any Bad Things
    listed before "best" in `standing` are taken whenever they are allowed. It never picks a `barred` one.
    """

    def __init__(
        self, job: HourlyJob, goal: HourlyGoal, standing: Sequence[str], barred: Collection[str] = ()
    ) -> None:
        self.goal, self.aims = goal, _aims(job, goal)
        job, self._first_hour = with_simplest_pace(job), job.progress.hours
        self.sees_doubling_end = (job.progress.doubled_hours or 0) <= MAX_DOUBLED_HOURS
        if not self.sees_doubling_end:
            job = job.under_lasting_conditions()

        def allowed(options: Sequence[str]) -> list[str]:
            if (first := first_allowed(standing, options)) != "best":
                return [first]
            things = [thing for thing in _GENTLEST if thing in options and thing not in barred]
            return [thing for thing in things if goal.noise_price is not None or thing != "noise"]

        self.chains = {mint: Chain(job, allowed, mint, goal.noise_price or 0) for mint in (False, True)}
        self._solved: dict[HourlyGoal, tuple[HourlyJob, Limited]] = {}

    @cached_property
    def cheapest(self) -> Losses:
        return Losses(self.chains[False])

    @cached_property
    def _mint(self) -> Losses:
        return Losses(self.chains[True], mint=True)

    def _losses(self, of: Losses, job: HourlyJob, mode: Mode, remaining: Array, hours: int = 0) -> Array:
        return of.of_options(mode, remaining, job.progress.hours - self._first_hour + hours)

    def settled(self, aim: HourlyGoal | None) -> bool:
        """Return whether the answer is exact. For a very long job with no limits, it may be extrapolated."""
        return self.cheapest.settled and (not aim or aim.has_limits or self._mint.settled)

    def _problem(self, job: HourlyJob, aim: HourlyGoal) -> Limited | None:
        """Set up the problem for an aim with a deadline or budget. Return None if it is too large."""
        chain = self.chains[aim.mint].at(job)
        budget = None if aim.budget is None else aim.budget - spent(job)
        try:
            if aim.hours is not None:
                hours = int(aim.hours) - job.progress.hours
                if budget is not None and budget >= (hours + 1) * (chain.rate + chain.dearest):
                    budget = None
            elif budget is not None and chain.rate:
                hours = budget // chain.rate
            elif job.plan.activity == "gather":
                hours = max(job.remaining, 0)
            else:
                Limited(chain, chain.length // chain.reach, budget, aim.mint)  # Refuses a huge job quickly.
                slowest = Walk.of(Chain.taking(job, ["injury"]), ["hours"])
                hours = int(spectrum.distribution(slowest).values[-1])
            return limited(chain, hours, budget, aim.mint)
        except TooLarge:
            return None

    def too_large(self, job: HourlyJob) -> list[HourlyGoal]:
        """Return the aims that may be possible, but are too large to solve from this point."""
        limited = (aim for aim in self.aims if aim.has_limits and not obstacle(job, aim))
        return [aim for aim in limited if not self._problem(job, aim)]

    def _among_best(
        self, job: HourlyJob, aim: HourlyGoal, mode: Mode, left: Array, hours: int, cost: Array
    ) -> Array:
        """Return whether each option (first axis) is among the best for an aim that is still possible."""
        if not aim.has_limits:
            misses = self._losses(self._mint, job, mode, left, hours)
            return np.asarray((misses <= misses.min(axis=0) + TIE) & (misses.min(axis=0) < 1 - TIE))
        if aim not in self._solved:
            if not (problem := self._problem(job, aim)) or obstacle(job, aim):
                return np.zeros((1, 1, 1), bool)
            self._solved[aim] = job, problem.solve(record=True)
        start, solved = self._solved[aim]
        hours += job.progress.hours - start.progress.hours
        return solved.best(mode, left, hours, cost + spent(job) - spent(start))

    def picks(self, job: HourlyJob, mode: Mode, remaining: Array, hours: int, cost: Array) -> Array:
        """Return the best option's index for a grid of states, whose hours and cost count from now."""
        costs = self._losses(self.cheapest, job, mode, remaining, hours)
        advisable = np.array(self.chains[True].advisable(mode))
        costs[~advisable] = np.inf
        costs = np.round(costs - costs.min(axis=0), 9)
        good: Array = np.zeros((1, 1, 1), bool)
        for aim in self.aims:
            if not (aim.mint and mode.marred):
                serves = self._among_best(job, aim, mode, remaining, hours, cost) & advisable[:, None, None]
                good = good | (~good.any(axis=0) & serves)
            if good.any(axis=0).all():
                break
        return np.asarray(np.where(good | ~good.any(axis=0), costs, np.inf).argmin(axis=0))

    def choose(self, job: HourlyJob) -> str:
        """Return the best Bad Thing for the choice that the job is waiting for."""
        mode = self.chains[True].mode(job.progress)
        pick = self.picks(job, mode, np.array([[job.remaining]]), 0, np.array([[0]]))
        return list(self.chains[True].penalties[mode])[int(pick.item())]

    def _chances(self, job: HourlyJob, aim: HourlyGoal, mode: Mode) -> list[float]:
        if obstacle(job, aim):
            return []
        if not aim.has_limits:
            return list((1 - self._losses(self._mint, job, mode, np.array(job.remaining))).tolist())
        problem = self._problem(job, aim)
        return problem.solve().options if problem else []

    def options(self, job: HourlyJob) -> tuple[HourlyGoal | None, list[BadThingOption]]:
        """Return the aim being pursued, and every option for the job's present choice with the best first."""
        mode = self.chains[True].mode(job.progress)
        names = list(self.chains[True].penalties[mode])
        costs = self._losses(self.cheapest, job, mode, np.array(job.remaining)).tolist()
        advisable = self.chains[True].advisable(mode)
        tried = ((aim, self._chances(job, aim, mode)) for aim in self.aims)
        in_reach = (pair for pair in tried if max(compress(pair[1], advisable), default=0) > TIE)
        aim, chances = next(in_reach, (None, []))
        top = max(compress(chances, advisable), default=0)
        found = [
            BadThingOption(name, chances[i] if aim else None, costs[i], advisable[i])
            for i, name in enumerate(names)
        ]
        found.sort(key=lambda o: (-min(o.chance or 0, top - TIE), round(o.cost - min(costs), 9)))
        return aim, sorted(found, key=lambda option: not option.is_advisable)
