"""The hours of a run of jobs. Forecasts and their sums are cached, as the pages ask for them often."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from statistics import NormalDist

from craftwright.core.effort import count_step
from craftwright.core.errors import Refusal
from craftwright.core.model import Keyed
from craftwright.engine.distribution import Distribution
from craftwright.engine.timing import LeftOver, Outlook

Forecast = Keyed[Callable[[], Outlook]]
"""A function that computes a job's forecast, with its cache key."""

ROUNDING = 1e-9
_ALWAYS_EXACT = 8
_CACHE_SIZE = 4_000  # Enough for the jobs of a thousand parties, at some tens of kilobytes each.


@lru_cache(maxsize=_CACHE_SIZE)
def _outlook_alone(forecast: Forecast) -> Outlook | Refusal:
    try:
        return forecast.value()
    except Refusal as refusal:
        return refusal


@dataclass(frozen=True, eq=False)
class Total:
    """The hours of a run of jobs, done one after another.

    Exact sums are slow for a long queue. So once the first few jobs are sure to outlast the downtime and
    every deadline, later ones add only their mean and variance. That affects their days and no chance.

    Attributes:
        hours: The distribution of the hours of the jobs that were summed exactly.
        jobs: How many jobs there are.
        later_mean: The mean hours of the other jobs.
        later_variance: The variance of those hours.
    """

    hours: Distribution
    jobs: int = 0
    later_mean: float = 0
    later_variance: float = 0

    @property
    def mean(self) -> float:
        return self.hours.mean + self.later_mean

    def chance_within(self, hours: float) -> float:
        return self.hours.at_most(hours + ROUNDING)

    def percentile(self, percent: int) -> float:
        if not self.later_mean:
            return self.hours.percentile(percent)
        spread = sqrt(self.hours.variance + self.later_variance)
        return max(self.mean + spread * NormalDist().inv_cdf(percent / 100), 0)

    def then(self, forecast: Forecast, only_opens: bool, horizon: float) -> "Total":
        """Return the total with one more job.

        Args:
            forecast: The job's forecast.
            only_opens: Whether to count only the hours of its design.
            horizon: The most hours for which a chance will be asked.
        """
        is_exact = not self.later_mean and (self.jobs < _ALWAYS_EXACT or self.hours.values[0] <= horizon)
        return _then(self, forecast, only_opens, is_exact)


NOTHING = Total(Distribution.of([(0, 1.0)]))


@lru_cache(maxsize=_CACHE_SIZE)
def outlook_after(total: Total, forecast: Forecast) -> Outlook | Refusal:
    """Return the forecast of a job that waits for this much other work."""
    outlook = _outlook_alone(forecast)
    if isinstance(outlook, Refusal) or not (outlook.after and total.jobs):
        return outlook
    try:
        return outlook.after(total.hours)
    except Refusal as refusal:
        return refusal


@lru_cache(maxsize=512)
def left_over_after(total: Total, forecast: Forecast, hours_left: float) -> LeftOver | None:
    """Return how far a job gets in a downtime after this much other work, if that can be worked out."""
    outlook = outlook_after(total, forecast)
    if isinstance(outlook, Outlook) and outlook.left_over:
        with suppress(Refusal):
            return outlook.left_over(hours_left, total.hours if total.jobs else None)
    return None


@lru_cache(maxsize=_CACHE_SIZE)
def _then(total: Total, forecast: Forecast, only_opens: bool, is_exact: bool) -> Total:
    count_step()
    outlook = outlook_after(total, forecast)
    if isinstance(outlook, Refusal):
        return total
    hours = outlook.opening if only_opens and outlook.opening else outlook.hours
    if total is NOTHING and not outlook.end and isinstance(hours.values, range):
        return Total(hours, 1)  # Whole hours need no rounding, so a sum would be only a larger copy.
    if is_exact:
        return Total(outlook.end or total.hours.plus(hours), total.jobs + 1)
    return Total(
        total.hours, total.jobs + 1, total.later_mean + hours.mean, total.later_variance + hours.variance
    )
