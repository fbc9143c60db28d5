"""The odds of an hourly job, from wherever it stands."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Mark, Walk, check_length
from craftwright.rulesets.hourly.odds.limited import Limited
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob

_CERTAIN = 1e-12
FEW_STATES = 20_000_000


@dataclass(frozen=True)
class Forecast:
    """What is to come under a standing choice, worked out on demand. Any price of noise counts as cost."""

    job: HourlyJob
    standing: Sequence[str]
    goal: HourlyGoal
    rough: bool = False

    def __post_init__(self) -> None:
        check_length(self.job, self.standing)

    def _chain(self, watched: bool = False) -> Chain:
        return Chain.standing(self.job, self.standing, watched, self.goal.noise_price or 0)

    def _walk(self, marks: Sequence[Mark], watched: bool = False) -> Walk:
        return Walk.of(self._chain(watched), marks, self.rough)

    def mean(self, mark: Mark) -> float:
        """A mean alone, which is quicker than its distribution."""
        return spectrum.mean(self._walk([mark]))

    @cached_property
    def hours(self) -> Distribution:
        return spectrum.distribution(self._walk(["hours"]))

    @cached_property
    def cost(self) -> Distribution:
        return spectrum.distribution(self._walk(["cost"]))

    @cached_property
    def work(self) -> Distribution:
        """For gathering, the yield before any waste."""
        return spectrum.distribution(self._walk(["work"]))

    @cached_property
    def p_mint(self) -> float:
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
        progress = self.job.progress
        limits: dict[Mark, int] = {}
        if goal.hours is not None:
            limits["hours"] = int(goal.hours) - progress.hours
        if goal.budget is not None:
            limits["cost"] = goal.budget - progress.cost
        alone = {mark: getattr(self, mark).at_most(limit) for mark, limit in limits.items()}
        binding = [mark for mark in limits if alone[mark] < 1 - _CERTAIN]
        chances = [alone[mark] for mark in binding] + ([self.p_mint] if goal.mint else [])
        if len(chances) < 2 or min(chances) < _CERTAIN:
            return float(min(chances, default=1.0))
        walk = self._walk(binding, goal.mint)
        rate = self.job.plan.attempt_cost
        steps = (step for row in walk.steps.values() for step in row)
        if len(binding) == 2 and all(h * rate == c and not dice for _, _, (h, c), dice in steps):
            # Cost is only the hours in another coin, so the tighter limit decides.
            binding = [min(binding, key=alone.__getitem__)]
            if not goal.mint:
                return float(alone[binding[0]])
            walk = self._walk(binding, goal.mint)
        if len(binding) == 2:
            chain = self._chain(goal.mint)
            # A small price keeps every frequency, and then its states are the fewer.
            most = FEW_STATES * (20 if self.job.remaining <= min(20 * chain.reach, 200) else 1)
            with suppress(TooLarge):
                return Limited(chain, limits["hours"], limits["cost"], goal.mint, most).solve().chance
        marginals = [getattr(self, mark) for mark in binding]
        return spectrum.chance_within(walk, marginals, [limits[mark] for mark in binding], goal.mint)
