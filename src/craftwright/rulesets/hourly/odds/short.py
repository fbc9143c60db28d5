"""A quicker way to the figures of a `Forecast`, for a job that is short enough for the tables in `pace`.

A job whose doubling ends is worked out as if it were always doubled. That is then corrected for the
states in which it is still unfinished when doubling ends.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import Chain
from craftwright.rulesets.hourly.odds.opening import Array, Chances
from craftwright.rulesets.hourly.odds.pace import Pace
from craftwright.rulesets.hourly.rules.job import HourlyJob

_MOST_HOURS, _MOST_CELLS = 3_000, 1_500_000
_MOST_HOURS_IN_A_QUEUE = 300
_TAIL = 2.5e-13


class Figures(NamedTuple):
    """A job's own hours, the hours until it ends with any wait before it, and its mean cost."""

    hours: Distribution
    end: Distribution | None
    cost: float


class _Change(NamedTuple):
    """A job's unfinished states after each number of doubled `hours`, in the lengths of each pace."""

    hours: list[int]
    doubled: Array
    ordinary: Array


class ShortJob:
    """A job under a standing choice. `ShortJob.of` makes one, if the job is short enough."""

    def __init__(self, chain: Chain) -> None:
        self._chain, self._last = chain, chain.later or chain
        self._pace, self._last_pace = Pace.of(chain), Pace.of(self._last)

    @classmethod
    def of(cls, job: HourlyJob, standing: Sequence[str], watched: bool = False) -> "ShortJob | None":
        """Return the job as a short one, or None. It must pass `check_length` first."""
        if job.remaining <= 0 or job.plan.activity == "gather":
            return None
        short = cls(Chain.taking(job, standing, watched))
        hours = short._last_pace.most_hours(short._last.length)
        return short if hours <= _MOST_HOURS and hours * short._last.length <= _MOST_CELLS else None

    @property
    def suits_a_queue(self) -> bool:
        """Whether to use `after`: the job's doubling ends, and it is quick to solve for every wait."""
        hours = self._last.length * self._last_pace.hours_a_length
        return bool(self._chain.later) and hours <= _MOST_HOURS_IN_A_QUEUE

    def alone(self) -> Figures:
        """Return the job's figures when it is worked on at once."""
        change = self._change_if_alone()
        (hours,), (cost,) = self._hours(change), self._costs(change)
        return Figures(_trimmed(hours), None, float(cost))

    def p_mint(self) -> float:
        """Return the chance of Mint when the job is worked on at once."""
        mint, total = self._sum(Pace.endings, self._change_if_alone()).ravel()
        return float(min(max(mint / total, 0), 1))

    def p_unfinished(self, ahead: Distribution) -> float:
        """Return the chance that the job outlasts the doubled hours that the work `ahead` leaves."""
        _, chances, doubled = self._waits(ahead)
        return float(chances @ self._unfinished[doubled])

    def after(self, ahead: Distribution) -> Figures:
        """Return the job's figures when the work `ahead` comes first."""
        (waits, chances, doubled), (table, costs) = self._waits(ahead), self._table
        chances = chances / chances.sum()
        joint = chances[:, None] * table[doubled]
        ends = np.bincount((waits[:, None] + np.arange(table.shape[1])).ravel(), joint.ravel())
        return Figures(_trimmed(joint.sum(axis=0)), _trimmed(ends), float(chances @ costs[doubled]))

    # In a long queue, dozens of jobs may be the one during which doubling ends. Like jobs share these rows,
    # one for each number of doubled hours, and each weighs them by its own wait.

    @cached_property
    def _every_stop(self) -> Chances:
        return self._unfinished_after(range(self._chain.doubled_hours + 1))

    @cached_property
    def _unfinished(self) -> Array:
        return np.asarray(self._every_stop.grids.sum(axis=(1, 2)))

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        change = self._change(self._every_stop)
        return self._hours(change), self._costs(change)

    def _waits(self, ahead: Distribution) -> tuple[Array, Array, Array]:
        """Return each wait, its chance, and the doubled hours that it leaves, as far as they can be used."""
        waits = np.ceil(ahead.values).astype(int)
        doubled = np.clip(self._chain.doubled_hours - waits, 0, len(self._unfinished) - 1)
        return waits, np.array(ahead.chances), doubled

    def _unfinished_after(self, hours: Sequence[int]) -> Chances:
        return Chances.after(self._pace.walk(self._chain.length), dict.fromkeys(hours))

    def _change_if_alone(self) -> _Change | None:
        if not self._chain.later:
            return None
        return self._change(self._unfinished_after([self._chain.doubled_hours]))

    def _change(self, found: Chances) -> _Change | None:
        """Return where the job stands when doubling ends, or None if it is sure to be finished."""
        if not found.hours:
            return None
        covered = found.first + np.arange(found.grids.shape[2])
        doubled, ordinary = (np.zeros((*found.grids.shape[:2], c.length)) for c in (self._chain, self._last))
        doubled[:, :, -1 - covered] = found.grids
        ordinary[:, :, -1 - covered * (self._chain.unit // self._last.unit)] = found.grids
        return _Change(found.hours, doubled, ordinary)

    def _hours(self, change: _Change | None) -> Array:
        """Return the chance of taking each number of hours, in a row for each hour at which doubling ends."""
        unchanged = self._pace.hours(self._pace.start(self._chain.length))
        if not change:
            return unchanged[None]
        later = self._last_pace.hours(change.ordinary)
        table = np.zeros((len(later), change.hours[-1] + later.shape[1]))
        for row, doubled_hours, rest in zip(table, change.hours, later, strict=True):
            row[doubled_hours : doubled_hours + len(rest)] = rest
            sooner = unchanged[: doubled_hours + 1]
            row[: len(sooner)] = sooner
        return table

    def _costs(self, change: _Change | None) -> Array:
        return self._sum(Pace.cost, change) + self._chain.penalty_at(self._chain.start).mean

    def _sum(self, figure: Callable[[Pace, Array], Array], change: _Change | None) -> Array:
        """Return a mean or a chance, for each hour at which doubling ends."""
        total = figure(self._pace, self._pace.start(self._chain.length)[None])
        if change:
            total = total + figure(self._last_pace, change.ordinary) - figure(self._pace, change.doubled)
        return total


def _trimmed(chances: Array) -> Distribution:
    low = int(np.argmax(chances.cumsum() > _TAIL))
    high = len(chances) - int(np.argmax(chances[::-1].cumsum() > _TAIL))
    mean = float(chances @ np.arange(len(chances)))
    return Distribution(range(low, high), array("d", chances[low:high].tobytes()), mean)
