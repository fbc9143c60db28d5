"""A short job's hours and cost for every number of doubled hours that it might get.

In a long queue, dozens of jobs may be the one during which doubling ends. Like jobs share this table, and
each weighs its rows by its own wait. The figures are those of a `Forecast`, which also serves longer jobs.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from craftwright.core.effort import count_step
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import Chain, Walk, rough_hours
from craftwright.rulesets.hourly.odds.opening import Array, Chances, rolling_modes
from craftwright.rulesets.hourly.rules.job import HourlyJob

_MOST_HOURS = 300
_NEGLIGIBLE, _TAIL = 1e-15, 2.5e-13


class AfterWaiting(NamedTuple):
    """A job's own hours, the hours until it ends with the wait before it, and its mean cost."""

    hours: Distribution
    end: Distribution
    cost: float


def is_short(job: HourlyJob) -> bool:
    """Return whether a `ShortJob` can be made of this job."""
    if not job.progress.doubled_hours or job.progress.pending or job.remaining <= 0:
        return False
    return job.plan.activity != "gather" and rough_hours(job.undoubled(), ["injury"]) <= _MOST_HOURS


class ShortJob:
    """A job whose doubling ends, under a standing choice."""

    def __init__(self, job: HourlyJob, standing: Sequence[str]) -> None:
        self._ordinary = Walk.of(Chain.taking(job, standing), ["cost"])
        assert self._ordinary.opening
        self._opening = self._ordinary.opening
        self._states = Chances.after(self._opening.walk, dict.fromkeys(range(self._opening.hours + 1)))
        self._unfinished = self._states.grids.sum(axis=(1, 2))

    def _waits(self, ahead: Distribution) -> tuple[Array, Array, Array]:
        """Return each wait, its chance, and the doubled hours that it leaves, as far as they can be used."""
        waits = np.ceil(ahead.values).astype(int)
        doubled = np.clip(self._opening.hours - waits, 0, len(self._unfinished) - 1)
        return waits, np.array(ahead.chances), doubled

    def p_unfinished(self, ahead: Distribution) -> float:
        """Return the chance that the job outlasts the doubled hours that the work `ahead` leaves."""
        _, chances, doubled = self._waits(ahead)
        return float(chances @ self._unfinished[doubled])

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """For each number of doubled hours: the chance of taking each number of hours, and the mean cost."""
        grids, (going, costs) = self._states.grids, _from_every_state(self._ordinary)
        covered = (self._states.first + np.arange(grids.shape[2])) * self._opening.unit
        later = np.tensordot(grids, going[:, :, covered], ((1, 2), (1, 2)))
        unfinished = np.zeros((len(grids), len(grids) + len(going)))
        for doubled, row in enumerate(later):
            unfinished[doubled, :doubled] = self._unfinished[:doubled]
            unfinished[doubled, doubled : doubled + len(row)] = row
        hourly = grids.sum(axis=2) @ _hour_costs(self._opening.walk)
        cost = hourly.cumsum() - hourly + np.tensordot(grids, costs[:, covered], 2)
        return np.maximum(-np.diff(unfinished, prepend=1), 0), cost

    def after(self, ahead: Distribution) -> AfterWaiting:
        """Return the job's figures when the work `ahead` comes first."""
        (waits, chances, doubled), (table, costs) = self._waits(ahead), self._table
        chances = chances / chances.sum()
        joint = chances[:, None] * table[doubled]
        ends = np.bincount((waits[:, None] + np.arange(table.shape[1])).ravel(), joint.ravel())
        return AfterWaiting(_trimmed(joint.sum(axis=0)), _trimmed(ends), float(chances @ costs[doubled]))


def _hour_costs(walk: Walk) -> Array:
    """Return the mean cost of an hour that begins in each mode."""
    rows = walk.rows(
        lambda chance, marks, dice: (
            float(chance)
            * (marks[0] + (dice.price * dice.pool.size * (dice.pool.sides + 1) / 2 if dice else 0))
        )
    )
    return np.array([sum(rows[mode].values()) for mode in rolling_modes(walk)])


def _from_every_state(walk: Walk) -> tuple[Array, Array]:
    """Return the chance of being unfinished after each hour, and the mean cost, by mode and distance."""
    modes, rows = rolling_modes(walk), walk.rows(lambda chance, *_: float(chance))
    moves = np.zeros((walk.reach + 1, len(modes), len(modes)))
    for row, mode in enumerate(modes):
        for (far, to), chance in rows[mode].items():
            moves[far, row, modes.index(to)] = chance
    distances = np.flatnonzero(moves.any(axis=(1, 2))).tolist()
    # The first layer is the chance of being unfinished so many hours on, and the second is that hour's cost.
    state = np.zeros((2, len(modes), walk.length + walk.reach))
    live = state[:, :, : walk.length]
    live[0], live[1] = 1, _hour_costs(walk)[:, None]
    going, costs = [], np.zeros(live.shape[1:])
    while live[0].max() > _NEGLIGIBLE:
        count_step()
        going.append(live[0].copy())
        costs += live[1]
        live[:] = sum(moves[far] @ state[:, :, far : far + walk.length] for far in distances)
    return np.array(going), costs


def _trimmed(chances: Array) -> Distribution:
    low = int(np.argmax(chances.cumsum() > _TAIL))
    high = len(chances) - int(np.argmax(chances[::-1].cumsum() > _TAIL))
    mean = float(chances @ np.arange(len(chances)))
    return Distribution(range(low, high), chances[low:high].tolist(), mean)
