"""The first hours of a job, carried forward one at a time to see where the job stands when they run out."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwright.core.effort import count_step
from craftwright.core.errors import TooLarge
from craftwright.core.model import Keyed
from craftwright.rulesets.hourly.odds.chain import Mode, Walk, Weigh

Array = NDArray[Any]

_NEGLIGIBLE = 1e-18
_TRIM_EVERY = 8
_MOST_SHARED_HOURS, _HOURS_SHARED_AT_ONCE = 500, 16
_MAX_EFFORT = 1_500_000_000


class Unfinished(NamedTuple):
    """The weight of each unfinished state after some hours.

    The axes of `grid` are the frequency, the mode and the distance covered, which counts from `first`.
    `alive` says which frequencies the first axis still holds. The others have died away.
    """

    hours: int
    alive: Array
    first: int
    grid: Array


def rolling_modes(walk: Walk) -> list[Mode]:
    """The modes in which an hour can begin, in the order of a grid's second axis."""
    return sorted(mode for mode in walk.steps if not mode.pending)


def unfinished(walk: Walk, weigh: Weigh, stops: Mapping[int, object]) -> Iterator[Unfinished]:
    """Yield where a walk stands after each number of hours in `stops`, for as long as it may be unfinished.

    A Bad Thing that is waiting at the start is taken first, and its weight is left out.
    """
    modes, rows = rolling_modes(walk), walk.rows(weigh)
    steps = [(mode, far, to, weight) for mode in modes for (far, to), weight in rows[mode].items()]
    moves = [(modes.index(mode), far, modes.index(to)) for mode, far, to, _ in steps]
    weights = np.array([weight for *_, weight in steps]).reshape(len(moves), -1, 1)
    # No hour multiplies a frequency's total weight by more than this, so most can be ruled out at once.
    growth = np.max([sum(np.abs(weight) for weight in rows[mode].values()) for mode in modes], axis=0)
    alive = np.flatnonzero(growth ** min(stops) > _NEGLIGIBLE)
    weights, first, effort, last = weights[:, alive], 0, 0, max(stops)
    grid = np.zeros((len(alive), len(modes), 1), weights.dtype)
    grid[:, modes.index(next(iter(rows[walk.start]))[1] if walk.start.pending else walk.start)] = 1
    for hours in count():
        count_step()
        if hours in stops:
            yield Unfinished(hours, alive, first, grid)
        if hours == last:
            return
        width = grid.shape[2]
        if (effort := effort + len(moves) * (len(alive) * width + 1000)) > _MAX_EFFORT:
            cause = "This job and this downtime are too long to work out exactly."
            raise TooLarge(cause, "Ask about a smaller job.")
        after = np.zeros((len(alive), len(modes), width + walk.reach), grid.dtype)
        for (mode, far, to), weight in zip(moves, weights, strict=True):
            after[:, to, far : far + width] += weight * grid[:, mode]
        grid = after[:, :, : walk.length - first]
        if (hours + 1) % _TRIM_EVERY == 0:
            matters: Array = np.abs(grid).max(axis=1) > _NEGLIGIBLE
            kept, columns = matters.any(axis=1), np.flatnonzero(matters.any(axis=0))
            if not columns.size:
                return
            grid, first = grid[kept, :, columns[0] : columns[-1] + 1], first + int(columns[0])
            alive, weights = alive[kept], weights[:, kept]


def _plain_chance(chance: Fraction, *_: object) -> float:
    return float(chance)


@lru_cache(maxsize=128)
def _if_endless(walk: Keyed[Walk], first: int) -> list[Unfinished]:
    """Return an endless walk's states for a run of hours from `first`, since the next is soon wanted too."""
    stops = range(first, first + _HOURS_SHARED_AT_ONCE)
    endless = replace(walk.value, length=stops.stop * walk.value.reach)
    states = unfinished(endless, _plain_chance, dict.fromkeys(stops))
    return [state._replace(grid=state.grid.copy()) for state in states]


def _shared(walk: Walk, hours: int) -> list[Unfinished]:
    """Like `unfinished` for one stop, but cached so that jobs of different lengths share the work.

    A walk never goes backwards, so its states are those of an endless walk that fall short of its end.
    """
    rows = tuple((mode, tuple(row.items())) for mode, row in walk.rows(_plain_chance).items())
    later = hours % _HOURS_SHARED_AT_ONCE
    state = _if_endless(Keyed((walk.start, rows), walk), hours - later)[later]
    grid = state.grid[:, :, : max(walk.length - state.first, 0)]
    return [state._replace(grid=grid)] if (grid > _NEGLIGIBLE).any() else []


class Chances(NamedTuple):
    """The chance of each unfinished state: by the `hours` worked, the mode, and the distance from `first`."""

    hours: list[int]
    first: int
    grids: Array

    @classmethod
    def after(cls, walk: Walk, stops: Mapping[int, object]) -> "Chances":
        """Carry a walk forward to each number of hours in `stops`, except those by which it is finished."""
        if len(stops) == 1 and (hours := max(stops)) <= _MOST_SHARED_HOURS:
            found = _shared(walk, hours)
        else:
            found = list(unfinished(walk, _plain_chance, stops))
        first = min((state.first for state in found), default=0)
        end = max((state.first + state.grid.shape[2] for state in found), default=0)
        grids = np.zeros((len(found), len(rolling_modes(walk)), end - first))
        for grid, state in zip(grids, found, strict=True):
            grid[:, state.first - first :][:, : state.grid.shape[2]] = state.grid[0]
        return cls([state.hours for state in found], first, grids)

    def total(self, weights: Mapping[int, float]) -> Array:
        """The chance of each mode and distance, given the chance of each number of hours."""
        return np.tensordot(np.array([weights[hours] for hours in self.hours]), self.grids, 1)
