"""The chance that a maker is done in time, for every set of some wants at once.

A *risk* is the negative logarithm of a chance, so that the makers' risks add up.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from craftwright.engine.distribution import TICKS
from craftwright.engine.prospect import Prospect
from craftwright.planner.problem import Array, Way

_MOST_CELLS, _FEW_ENDINGS = 1 << 14, 12
_QUICK_LENGTHS = sorted(factor << power for factor in (4, 5, 6) for power in range(2, 15))


class Loads(NamedTuple):
    """Sets of wants as bit masks, each with its mean cost and its risk."""

    masks: Array
    costs: Array
    risks: Array


class TimeGrid:
    """A way's hours as equal steps, so that adding a job's time to a queue is a convolution.

    Times that do not fall on the grid are rounded down, so the chance of being in time is optimistic.
    """

    def __init__(self, way: Way, most_cells: int = _MOST_CELLS) -> None:
        jobs = filter(None, (*way.prospects, *way.ahead))
        ticks = {job: np.rint(np.array(job.hours.values) * TICKS).astype(int) for job in jobs}
        limit = round(way.hours * TICKS)
        step = (
            int(np.gcd.reduce(np.concatenate([[0], *(t[t <= limit] for t in ticks.values())]))) or limit + 1
        )
        step = max(step, limit // most_cells + 1)
        self.size = limit // step + 1
        self._chances = {}
        for prospect, times in ticks.items():
            chances = np.array(prospect.hours.chances)[times <= limit]
            self._chances[prospect] = np.bincount(times[times <= limit] // step, chances, 1)
        self._spectra: dict[Prospect, Array] = {}

    def begun(self, queue: Iterable[Prospect]) -> Array:
        """Return one row: for each step, the chance that these jobs all fill their wants and end then."""
        row = np.eye(1, self.size)
        for prospect in queue:
            row = self.after(row, prospect) * prospect.fills
        return row

    def after(self, rows: Array, prospect: Prospect) -> Array:
        """Return the rows with one more job's time added. Endings after the deadline are dropped."""
        chances, size = self._chances[prospect], self.size
        if len(times := np.flatnonzero(chances)) <= _FEW_ENDINGS:
            later = np.zeros_like(rows)
            for time in times:
                later[:, time:] += chances[time] * rows[:, : size - time]
            return later
        length = next(n for n in _QUICK_LENGTHS if n >= size + len(chances))
        if prospect not in self._spectra:
            self._spectra[prospect] = np.fft.rfft(chances, length)
        return np.fft.irfft(np.fft.rfft(rows, length) * self._spectra[prospect], length)[:, :size]


def risk_of(chance: Array | float) -> Array:
    """Return the negative logarithm of a chance, or of each in an array."""
    found: Array = -np.log(np.clip(chance, 1e-300, 1))
    return found


def _subsets(
    way: Way, grid: TimeGrid, start: Array, wants: Sequence[int], least: float
) -> tuple[Array, Array, Array]:
    """Return the rows, masks and costs of the sets of these wants whose chance is at least `least`."""
    rows, masks, costs = start, np.zeros(1, int), np.zeros(1)
    for bit, want in enumerate(wants):
        if prospect := way.prospects[want]:
            more = grid.after(rows, prospect) * prospect.fills
            kept = more.sum(1) >= least
            rows, masks = np.vstack([rows, more[kept]]), np.append(masks, masks[kept] | 1 << bit)
            costs = np.append(costs, costs[kept] + prospect.cost)
    return rows, masks, costs


def loads(
    way: Way, grid: TimeGrid, wants: Sequence[int], most_risk: float, kept: Sequence[int] = ()
) -> Loads:
    """Return every set of these wants that a way can add to those `kept`, within `most_risk`.

    The risk that the maker has with no new work is not counted. The method is meet in the middle.
    """
    least, middle = way.idle * np.exp(-most_risk), len(wants) // 2
    start = grid.begun(filter(None, [*way.ahead, *(way.prospects[want] for want in kept)]))
    # The two halves of the list meet in one product of matrices.
    low, low_masks, low_costs = _subsets(way, grid, start, wants[:middle], least)
    high, high_masks, high_costs = _subsets(way, grid, grid.begun(()), wants[middle:], least)
    used = np.flatnonzero(low.any(0))
    chances = low[:, used] @ high.cumsum(1)[:, grid.size - 1 - used].T
    if not kept:
        chances[0, 0] = way.idle
    a, b = np.nonzero(chances >= least)
    risks = risk_of(chances[a, b] / way.idle)
    return Loads(low_masks[a] | high_masks[b] << middle, low_costs[a] + high_costs[b], risks)
