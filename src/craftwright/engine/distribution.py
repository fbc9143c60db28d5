"""A distribution: every value that a quantity can take, with its chance."""

from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import fsum
from typing import Self

_FEW_PAIRS = 5_000
# A large sum is taken on a grid. It is exact unless the values need more cells, and then errs upwards.
TICKS, _MOST_CELLS = 72_000, 1 << 18


@dataclass(frozen=True)
class Distribution:
    """Every value that a quantity can take, with its chance.

    Attributes:
        values: The values in rising order. Extremes whose chances total less than 1e-12 may be left off.
        chances: The chance of each value.
        mean: The expected value.
    """

    values: Sequence[float] = field(repr=False)
    chances: Sequence[float] = field(repr=False)
    mean: float

    @classmethod
    def of(cls, pairs: Iterable[tuple[Fraction | float, float]]) -> Self:
        """Build a distribution.

        Args:
            pairs: Each value with its chance, in any order.

        Returns:
            The distribution, in which the chances of equal values are added together.
        """
        merged: dict[float, float] = defaultdict(float)
        for value, chance in pairs:
            merged[float(value)] += chance
        values = sorted(merged)
        return cls(values, [merged[v] for v in values], fsum(v * p for v, p in merged.items()))

    def plus(self, other: "Distribution") -> "Distribution":
        """Add another quantity to this one.

        Args:
            other: A quantity that is independent of this one.

        Returns:
            The distribution of their sum.
        """
        if len(self.values) * len(other.values) <= _FEW_PAIRS:
            mine, theirs = (list(zip(d.values, d.chances, strict=True)) for d in (self, other))
            return Distribution.of((round(a + b, 6), p * q) for a, p in mine for b, q in theirs)
        import numpy as np  # Most sums are too small to be worth its loading.

        ticks = [np.rint((np.array(d.values) - d.values[0]) * TICKS).astype(int) for d in (self, other)]
        step = max(
            int(np.gcd.reduce(np.concatenate(ticks))), (ticks[0][-1] + ticks[1][-1]) // _MOST_CELLS + 1
        )
        cells = [np.bincount(-(-t // step), d.chances) for t, d in zip(ticks, (self, other), strict=True)]
        size = 1 << (len(cells[0]) + len(cells[1])).bit_length()
        chances = np.fft.irfft(np.fft.rfft(cells[0], size) * np.fft.rfft(cells[1], size), size)
        kept = np.flatnonzero(chances > 1e-15)
        values = np.round(self.values[0] + other.values[0] + kept * step / TICKS, 6)
        return Distribution(values.tolist(), chances[kept].tolist(), self.mean + other.mean)

    @cached_property
    def _running(self) -> Sequence[float]:
        return array("d", accumulate(self.chances))  # A quarter of a list's memory, and many are cached.

    @cached_property
    def variance(self) -> float:
        """The mean squared distance from the mean."""
        return fsum((v - self.mean) ** 2 * p for v, p in zip(self.values, self.chances, strict=True))

    def as_table(self) -> dict[float, float]:
        """Return a dictionary from each value to its chance, with whole values as integers."""
        return {int(v) if v == int(v) else v: p for v, p in zip(self.values, self.chances, strict=True)}

    def at_most(self, limit: float) -> float:
        """Find the chance of staying within a limit.

        Args:
            limit: The highest value that counts.

        Returns:
            The chance, from 0 to 1.
        """
        count = bisect_right(self.values, limit)
        if count == len(self.values):
            return 1.0
        return min(self._running[count - 1], 1.0) if count else 0.0

    def percentile(self, percent: float) -> float:
        """Find the value that the quantity stays within a given share of the time.

        Args:
            percent: That share, from 0 to 100.

        Returns:
            The lowest value for which `at_most` reaches that share.
        """
        return self.values[min(bisect_left(self._running, percent / 100 - 1e-12), len(self.values) - 1)]
