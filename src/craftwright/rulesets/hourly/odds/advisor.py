"""Which Bad Thing to take: the best for the goal over the whole rest of the job, and then the cheapest."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Mark, Mode, Walk, check_length, first_allowed
from craftwright.rulesets.hourly.odds.limited import TIE, Limited
from craftwright.rulesets.hourly.odds.spectrum import Array
from craftwright.rulesets.hourly.odds.unlimited import MAX_DISTANCES, Unlimited
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob

# Among options that are equal in every figure, the one that does the least lasting harm comes first.
_GENTLEST = ("noise", "mar", "injury", "tools", "waste")


class BadThingOption(NamedTuple):
    """`chance` of any goal, and the `cost` still to come if the rest is played for cheapness."""

    name: str
    chance: float | None
    cost: float


def obstacle(job: HourlyJob, goal: HourlyGoal) -> str | None:
    """Why the goal cannot be met whatever the dice, if it cannot."""
    plan, progress, coins = job.plan, job.progress, job.plan.rules.coins
    chances = plan.chances()
    stride = 1 if plan.activity == "gather" else max(plan.work[outcome] for outcome in chances)
    fewest = -(-max(job.remaining, 0) // stride)
    least = progress.cost + fewest * plan.attempt_cost
    if goal.mint and (plan.activity != "craft" or not plan.take_mint):
        return "This job makes nothing that can be Mint."
    if goal.mint and progress.marred:
        return "The item is marred, so it can never be Mint."
    if goal.mint and not progress.excelled and not (fewest and "complete-success" in chances):
        return "Mint needs a complete success, and this crafter cannot roll one."
    if goal.hours is not None and progress.hours + fewest > goal.hours:
        return f"Even with perfect rolls the job takes {counted(progress.hours + fewest, 'hour')}."
    if goal.budget is not None and least > goal.budget:
        return f"Even with perfect rolls the job costs {coins.show(least)}."
    return None


class Advisor:
    """Solves a job once, from where it stands. With `record` it can then choose at any later point.

    `standing` may put other Bad Things before "best": those are taken while they are allowed.
    """

    def __init__(self, job: HourlyJob, goal: HourlyGoal, standing: Sequence[str], record: bool) -> None:
        check_length(job, standing)
        self.job, self.goal, self._standing, self._record = job, goal, standing, record
        self.obstacle = obstacle(job, goal)
        self.chain = self.explore(goal.mint)
        hours, budget = (None, None) if self.obstacle else self._binding_limits()
        # A goal that is too large is refused here, before anything is solved.
        self.problem = None if hours is None else Limited(self.chain, hours, budget, goal.mint)
        if job.remaining > MAX_DISTANCES:  # These may refuse too, and must do so before any roll.
            _ = self._cheapest, self._mint

    @cached_property
    def _limited(self) -> Limited | None:
        return self.problem.solve(self._record) if self.problem else None

    @cached_property
    def _cheapest(self) -> Unlimited:
        return Unlimited(self.chain)

    @cached_property
    def _mint(self) -> Unlimited | None:
        return Unlimited(self.chain, mint=True) if self.goal.mint and not self.obstacle else None

    def explore(self, watched: bool) -> Chain:
        def allowed(options: Sequence[str]) -> list[str]:
            if (first := first_allowed(self._standing, options)) != "best":
                return [first]
            noisy = self.goal.noise_price is not None
            return [thing for thing in _GENTLEST if thing in options and (noisy or thing != "noise")]

        return Chain(self.job, allowed, watched, self.goal.noise_price or 0)

    def _binding_limits(self) -> tuple[int | None, int | None]:
        """The hours and money left, without a limit that no way of playing could come near."""
        job, goal, rate = self.job, self.goal, self.job.plan.attempt_cost

        def most(mark: Mark, things: Sequence[str]) -> int:
            walks = (Walk.of(Chain.standing(job, [thing]), [mark]) for thing in things)
            return max(int(spectrum.distribution(walk).values[-1]) for walk in walks)

        hours = None if goal.hours is None else int(goal.hours) - job.progress.hours
        budget = None if goal.budget is None else goal.budget - job.progress.cost
        longest = 0 if hours is None and budget is None else most("hours", ["injury", "tools"])
        noises = longest * (goal.noise_price or 0)
        if budget is not None and budget > most("cost", ["injury", "waste", "tools"]) + noises:
            budget = None
        if hours is not None and hours > longest:
            hours = None
        if hours is None and budget is not None:
            hours = budget // rate if rate else longest
        return hours, budget

    def options(self) -> list[BadThingOption]:
        """Every option at the choice where the job stands, the best first."""
        mode, remaining = self.chain.start, np.array(self.job.remaining)
        names, costs = list(self.chain.penalties[mode]), self._cheapest.losses(mode, remaining).tolist()
        chances = [float(not self.obstacle) if self.goal.is_set else None] * len(names)
        if self._limited:
            chances = list(self._limited.options)
        elif self._mint:
            chances = (1 - self._mint.losses(mode, remaining)).tolist()
        top = max(chance or 0 for chance in chances)
        options = [BadThingOption(*figures) for figures in zip(names, chances, costs, strict=True)]
        return sorted(options, key=lambda o: (-min(o.chance or 0, top - TIE), round(o.cost - min(costs), 9)))

    def picks(self, mode: Mode, remaining: Array, hours: int, cost: Array) -> Array:
        """The best option's index for a grid of later states. Hours and cost count from this start."""
        costs = self._cheapest.losses(mode, remaining)
        costs = np.round(costs - costs.min(axis=0), 9)
        good: Array = np.array(True)
        if self._limited:
            good = self._limited.best(mode, remaining, hours, cost)
        elif self._mint:
            misses = self._mint.losses(mode, remaining)
            good = misses <= misses.min(axis=0) + TIE
        return np.asarray(np.where(good, costs, np.inf).argmin(axis=0))

    def choose(self, job: HourlyJob, noise_taken: int = 0) -> str:
        """The best Bad Thing at a later point of the same job."""
        start, now, mode = self.job.progress, job.progress, self.chain.mode(job.progress)
        spent = now.cost - start.cost + noise_taken * (self.goal.noise_price or 0)
        pick = self.picks(mode, np.array([[job.remaining]]), now.hours - start.hours, np.array([[spent]]))
        return list(self.chain.penalties[mode])[int(pick.item())]
