"""The odds of making one item on a wish list, in the form that the planner needs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from craftwright.engine.distribution import Distribution


class Joint(NamedTuple):
    """The joint distribution of a job's hours and cost, over the endings that give what is wanted."""

    hours: Sequence[float]
    costs: Sequence[float]
    chances: Sequence[float]


@dataclass(frozen=True, eq=False)
class Prospect:
    """The odds of one job, in the form that the planner needs.

    Attributes:
        hours: How long it takes, given that it makes what is wanted.
        fills: The chance that it makes what is wanted.
        cost: Its mean cost in coin, whether or not it does.
        variance: The variance of that cost.
        most: A cost that is exceeded less than once in 10¹⁰ times.
        work_out: A function that computes `joint`, which is called only if that is needed.
    """

    hours: Distribution
    fills: float
    cost: float
    variance: float
    most: float
    work_out: Callable[[], Joint]

    @cached_property
    def joint(self) -> Joint:
        return self.work_out()

    @classmethod
    def of(cls, endings: Sequence[tuple[float, float, float, bool]]) -> "Prospect | None":
        """Build a prospect from each ending's hours, cost, chance and whether it gives what is wanted.

        Return None if no ending does.
        """
        good = [ending[:3] for ending in endings if ending[3] and ending[2] > 0]
        if (fills := sum(chance for *_, chance in good)) <= 0:
            return None
        hours = Distribution.of((hours, chance / fills) for hours, _, chance in good)
        mean = sum(cost * chance for _, cost, chance, _ in endings)
        variance = sum((cost - mean) ** 2 * chance for _, cost, chance, _ in endings)
        most = max(cost for _, cost, _, _ in endings)
        return cls(hours, min(fills, 1), mean, variance, most, lambda: Joint(*zip(*good, strict=True)))

    def in_exactly(self, hours: float) -> "Prospect":
        """Return the same chance of filling the want, in a time that is certain and at no cost."""
        certain = Distribution.of([(hours, 1.0)])
        return Prospect(certain, self.fills, 0, 0, 0, lambda: Joint([hours], [0], [self.fills]))

    def costing_more(self, amount: float) -> "Prospect":
        """Return the same job, with a sum that is paid however it goes."""

        def work_out() -> Joint:
            return self.joint._replace(costs=[cost + amount for cost in self.joint.costs])

        return replace(self, cost=self.cost + amount, most=self.most + amount, work_out=work_out)

    def for_fee(self, fee: float) -> "Prospect":
        """Return the same job with a fixed fee as its whole cost."""
        hours, chances = self.hours, [chance * self.fills for chance in self.hours.chances]
        joint = Joint(hours.values, [fee] * len(chances), chances)
        return Prospect(hours, self.fills, fee, 0, fee, lambda: joint)
