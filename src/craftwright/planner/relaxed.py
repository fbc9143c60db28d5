"""The plan as a linear programme, in which a maker may take a share of several loads.

Its shadow prices give a bound that no true plan can beat, and tell which loads are worth trying.
"""

import numpy as np

from craftwright.planner.problem import Array

_TINY, _MOST_PIVOTS = 1e-9, 2_000


class Packing:
    """The least of `values · x` with `columns · x ≤ limits`, by the simplex method. Columns can be added."""

    def __init__(self, limits: Array) -> None:
        size = len(limits)
        # Uneven limits keep the method from circling.
        self._limits = limits + np.random.default_rng(0).uniform(1e-7, 1e-6, size)
        self.columns, self.values, self.basis = np.eye(size), np.zeros(size), np.arange(size)
        self.shares = self._limits.copy()

    def solve(self, columns: Array, values: Array) -> Array:
        """Add columns, one to a row, and return the shadow price of each limit."""
        self.columns, self.values = np.vstack([self.columns, columns]), np.append(self.values, values)
        inverse = np.linalg.inv(self.columns[self.basis].T)
        self.shares, enough = inverse @ self._limits, _TINY * max(np.abs(self.values).max(), 1)
        for _ in range(_MOST_PIVOTS):
            reduced = self.values - self.columns @ (self.values[self.basis] @ inverse)
            if reduced[entering := reduced.argmin()] > -enough:
                break
            direction = inverse @ self.columns[entering]
            ratios = np.where(direction > 1e-7, self.shares / np.maximum(direction, 1e-7), np.inf)
            leaving = ratios.argmin()
            pivot = inverse[leaving] / direction[leaving]
            inverse -= np.outer(direction, pivot)
            inverse[leaving], self.basis[leaving] = pivot, entering
            self.shares = inverse @ self._limits
        prices: Array = np.maximum(-self.values[self.basis] @ inverse, 0)
        return prices
