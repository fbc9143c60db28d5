"""The odds of the rest of an hourly job whose Bad Things are chosen in advance."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.across import limited
from craftwright.rulesets.hourly.odds.chain import (
    Chain,
    Mark,
    Walk,
    check_length,
    hour_cost,
    rough_hours,
    spent,
)
from craftwright.rulesets.hourly.odds.opening import Array
from craftwright.rulesets.hourly.odds.queued import chance_after_waiting
from craftwright.rulesets.hourly.odds.short import ShortJob
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob

_CERTAIN = 1e-12
FEW_STATES = 20_000_000


@dataclass(frozen=True)
class Forecast:
    """A job's odds, each worked out when it is first read. Any price of noise counts as cost."""

    job: HourlyJob
    standing: Sequence[str]
    goal: HourlyGoal
    rough: bool = False
    ahead: Distribution | None = None  # The hours of other work, which use up any doubled hours first.

    def __post_init__(self) -> None:
        check_length(self.job, self.standing)

    def _chain(self, watched: bool = False) -> Chain:
        return Chain.taking(self.job, self.standing, watched, self.goal.noise_price or 0)

    def _walk(self, marks: Sequence[Mark], watched: bool = False) -> Walk:
        return Walk.of(self._chain(watched), marks, self.rough, self.ahead)

    def mean(self, mark: Mark) -> float:
        """Return a mean, which is quicker than working out the whole distribution."""
        return spectrum.mean(self._walk([mark]))

    @cached_property
    def hours(self) -> Distribution:
        return spectrum.distribution(self._walk(["hours"]))

    @cached_property
    def end(self) -> Distribution:
        """The hours until the job is finished, with the work ahead of it."""
        if self._depends_on_the_wait:
            return spectrum.distribution(self._walk(["end"]))
        return self.ahead.plus(self.hours) if self.ahead else self.hours

    @property
    def _depends_on_the_wait(self) -> bool:
        """Whether a later start leaves the job fewer doubled hours, so that it also takes longer."""
        return bool(self.ahead and self.job.progress.doubled_hours and self.job.remaining > 0)

    @cached_property
    def cost(self) -> Distribution:
        return spectrum.distribution(self._walk(["cost"]))

    @cached_property
    def work(self) -> Distribution:
        """For gathering, the yield before any waste."""
        return spectrum.distribution(self._walk(["work"]))

    @cached_property
    def p_mint(self) -> float:
        if not self._depends_on_the_wait and (short := ShortJob.of(self.job, self.standing, watched=True)):
            return short.p_mint()
        walk = self._walk(["hours"], watched=True)
        mint, total = (spectrum.transform(walk, np.zeros((1, 1)), only)[0].real for only in (True, False))
        return float(min(mint / total, 1))

    @cached_property
    def p_within(self) -> float | None:
        """The chance to keep within the goal's deadline and budget."""
        limits = replace(self.goal, mint=False)
        return self._chance(limits) if limits.is_set else None

    @cached_property
    def p_goal(self) -> float | None:
        return self._chance(self.goal) if self.goal.mint else self.p_within

    def _chance(self, goal: HourlyGoal) -> float:
        weights: dict[Mark, Array] = {}
        limits: dict[Mark, int] = {}
        if goal.hours is not None and self._depends_on_the_wait:
            limits["end"] = int(goal.hours) - self.job.progress.hours
            weights["end"] = np.array(self.end.values) <= limits["end"]
        elif goal.hours is not None:
            limits["hours"] = int(goal.hours) - self.job.progress.hours
            weights["hours"] = in_time(self.job, goal, np.array(self.hours.values), self.ahead)
        if goal.budget is not None:
            limits["cost"] = goal.budget - spent(self.job)
            weights["cost"] = np.array(self.cost.values) <= limits["cost"]
        alone = {mark: _weighed(getattr(self, mark), weight) for mark, weight in weights.items()}
        binding = [mark for mark in limits if alone[mark] < 1 - _CERTAIN]
        chances = [alone[mark] for mark in binding] + ([self.p_mint] if goal.mint else [])
        if len(chances) < 2 or min(chances) < _CERTAIN:
            return float(min(chances, default=1.0))
        walk, rate = self._walk(binding, goal.mint), hour_cost(self.job)
        steps = (step for row in walk.steps.values() for step in row)
        if binding == ["hours", "cost"] and all(h * rate == c and not dice for _, _, (h, c), dice in steps):
            # The cost is proportional to the hours, so the budget is just another deadline.
            binding = ["hours"]
            weights["hours"] = weights["hours"] * (np.array(self.hours.values) * rate <= limits["cost"])
            if not goal.mint:
                return _weighed(self.hours, weights["hours"])
            walk = self._walk(binding, goal.mint)
        if len(binding) == 2 and not self.ahead:
            chain = self._chain(goal.mint)
            # `spectrum` is slow for a small price or doubling that ends, so `limited` may do more there.
            keeps_most = bool(chain.later) or self.job.remaining <= min(20 * chain.reach, 200)
            most = FEW_STATES * (20 if keeps_most else 1)
            with suppress(TooLarge):
                return limited(chain, limits["hours"], limits["cost"], goal.mint, most).solve().chance
        if len(binding) == 2 and self.ahead and self._depends_on_the_wait:
            chain = self._chain(goal.mint)
            return chance_after_waiting(chain, self.ahead, limits["end"], limits["cost"], goal.mint)
        marginals = [getattr(self, mark) for mark in binding]
        return spectrum.expected(walk, marginals, [weights[mark] * 1.0 for mark in binding], goal.mint)


def with_simplest_pace(
    job: HourlyJob, ahead: Distribution | None = None, short: Callable[[], ShortJob | None] = lambda: None
) -> HourlyJob:
    """Return the job as always doubled or never doubled, if one of those is certain.

    `short` may return a `ShortJob` for taking injuries, which speeds up the test.
    """
    if not (doubled_hours := job.progress.doubled_hours):
        return job
    if ahead and ahead.values[0] >= doubled_hours:
        return job.undoubled()
    if ahead and (table := short()):
        return job if table.p_unfinished(ahead) > _CERTAIN else job.under_lasting_conditions()
    if rough_hours(job, ["injury"]) > doubled_hours:
        return job
    slowest = Walk.of(Chain.taking(job, ["injury"]), ["hours"], ahead=ahead).opening
    return job if slowest and slowest.p_unfinished > _CERTAIN else job.under_lasting_conditions()


def in_time(job: HourlyJob, goal: HourlyGoal, hours: Array, ahead: Distribution | None) -> Array:
    """Return the chance of meeting the deadline for each number of further hours, after the work `ahead`."""
    if goal.hours is None:
        return np.ones(len(hours))
    spare = float(goal.hours) - job.progress.hours - hours
    if not ahead:
        return np.asarray(spare >= 0, float)
    return np.array([ahead.at_most(limit + 1e-9) for limit in spare.tolist()])


def _weighed(distribution: Distribution, weights: Array) -> float:
    return 1.0 if weights.min() == 1 else min(float(weights @ np.array(distribution.chances)), 1.0)
