"""A distribution: every value that a quantity can take, with its chance."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import accumulate
from math import fsum
from typing import Self


@dataclass(frozen=True)
class Distribution:
    """Rising `values` and their `chances`. Tails that hold less than 1e-12 in all may be left off."""

    values: Sequence[float] = field(repr=False)
    chances: Sequence[float] = field(repr=False)
    mean: float

    @classmethod
    def of(cls, pairs: Iterable[tuple[Fraction | float, float]]) -> Self:
        """Gather (value, chance) pairs."""
        merged: dict[float, float] = defaultdict(float)
        for value, chance in pairs:
            merged[float(value)] += chance
        values = sorted(merged)
        return cls(values, [merged[v] for v in values], fsum(v * p for v, p in merged.items()))

    @cached_property
    def _running(self) -> list[float]:
        return list(accumulate(self.chances))

    def as_table(self) -> dict[float, float]:
        """Each value's chance, with whole values as integers."""
        return {int(v) if v == int(v) else v: p for v, p in zip(self.values, self.chances, strict=True)}

    def at_most(self, limit: float) -> float:
        """The chance of this value or less."""
        count = bisect_right(self.values, limit)
        return 1.0 if count == len(self.values) else min(self._running[count - 1], 1.0) if count else 0.0

    def percentile(self, percent: float) -> float:
        """The least value that is not passed this often."""
        return self.values[min(bisect_left(self._running, percent / 100 - 1e-12), len(self.values) - 1)]
