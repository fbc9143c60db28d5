"""Tables of the hours, cost and Mint still to come from every state of a job at one pace.

They do not depend on a job's price or progress, so crafters with the same odds share them.
"""

from dataclasses import replace
from functools import cached_property, lru_cache
from math import ceil, sqrt

import numpy as np

from craftwright.core.bounded import BoundedCache
from craftwright.core.model import Keyed
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Walk
from craftwright.rulesets.hourly.odds.opening import Array, rolling_modes

_NEGLIGIBLE = 1e-17
_BLOCK = 128

_Blocks = list[tuple[int, Array]]
"""For each block of lengths: the first hour that matters, and the chances by mode, length and hour."""

_hour_tables: BoundedCache[object, tuple[int, _Blocks]] = BoundedCache(8)  # Each takes up to about 10 MB.


class Pace:
    """The tables of one chain under a standing choice.

    A job's state is a mode and a length still to cover. `states` holds the chance of each, with the mode
    and the length less one as its last two axes.
    """

    def __init__(self, chain: Chain) -> None:
        self._chain = chain
        self._walk = Walk.of_one_pace(chain, ["hours"])
        self._modes = rolling_modes(self._walk)
        self.hours_a_length = self._walk.hours_a_length()

    @staticmethod
    def of(chain: Chain) -> "Pace":
        """Return the pace of a chain from `Chain.taking`."""
        return _shared_pace(Keyed(id(chain.hours), chain))  # The cache holds the chain, so the id is its own.

    def walk(self, length: int) -> Walk:
        """Return the walk of a job of this length."""
        return replace(self._walk, length=length)

    def most_hours(self, length: int) -> float:
        """Return about how many hours a table must run to, to hold all the chances for this length."""
        return (length + 8 * sqrt(length) + 40) * self.hours_a_length

    def start(self, length: int) -> Array:
        """Return the states of a job of this length, once any Bad Thing that is waiting has been taken."""
        states = np.zeros((len(self._modes), length))
        states[self._modes.index(self._chain.penalty_at(self._chain.start).to), -1] = 1
        return states

    def hours(self, states: Array) -> Array:
        """Return the chance of taking each number of hours, from 0 up."""
        length, key = states.shape[-1], (self._moves.shape, self._moves.tobytes())
        longest, blocks = _hour_tables.get(key) or (0, [])
        if longest < length:
            longest = _rounded_up(length)
            blocks = _hours_from_every_state(self._moves, longest)
            _hour_tables[key] = longest, blocks
        blocks = blocks[: ceil(length / _BLOCK)]
        chances = np.zeros((*states.shape[:-2], max(first + block.shape[2] for first, block in blocks)))
        for at, (first, block) in zip(range(0, length, _BLOCK), blocks, strict=True):
            part = states[..., at : at + _BLOCK]
            if part.any():
                for mode, table in enumerate(block[:, : part.shape[-1]]):
                    chances[..., first : first + table.shape[1]] += part[..., mode, :] @ table
        return chances

    def cost(self, states: Array) -> Array:
        """Return the mean cost of finishing."""
        return _weighed(states, self._costs(_rounded_up(states.shape[-1])))

    def endings(self, states: Array) -> Array:
        """Return the chance of finishing Mint, and the chance of finishing at all."""
        return np.array([_weighed(states, table) for table in self._endings(_rounded_up(states.shape[-1]))])

    @lru_cache(maxsize=256)  # noqa: B019 (Paces are kept in any case.)
    def _costs(self, longest: int) -> Array:
        return spectrum.mean_by_state(Walk.of_one_pace(self._chain, ["cost"]), longest)

    @lru_cache(maxsize=256)  # noqa: B019
    def _endings(self, longest: int) -> list[Array]:
        return [spectrum.chance_by_state(self._walk, longest, mint) for mint in (True, False)]

    @cached_property
    def _moves(self) -> Array:
        """The chance of each hour's step, by its distance, the mode that it leaves and the next mode."""
        rows = self._walk.rows(lambda chance, *_: float(chance))
        moves = np.zeros((self._walk.reach + 1, len(self._modes), len(self._modes)))
        for row, mode in enumerate(self._modes):
            for (distance, to), chance in rows[mode].items():
                moves[distance, row, self._modes.index(to)] = chance
        return moves


@lru_cache(maxsize=512)
def _shared_pace(chain: Keyed[Chain]) -> Pace:
    return Pace(chain.value)


def _rounded_up(length: int) -> int:
    """Return the length of the table that serves a job: the next of 2, 3, 4, 6, 8, 12 and so on."""
    step = 1 << max(length.bit_length() - 2, 0)
    return ceil(length / step) * step


def _weighed(states: Array, table: Array) -> Array:
    return np.asarray((states * table[:, : states.shape[-1]]).sum(axis=(-2, -1)))


def _hours_from_every_state(moves: Array, longest: int) -> _Blocks:
    """Return the chance of finishing in each number of hours from every state, in trimmed blocks.

    It does not call `count_step`, because its size is limited and its result serves every like job.
    """
    reach, distances = len(moves) - 1, np.flatnonzero(moves.any(axis=(1, 2))).tolist()
    # The first `reach` columns are the lengths that are already covered, which take no hours.
    state = np.zeros((moves.shape[1], reach + longest))
    state[:, :reach] = 1
    by_hour: list[Array] = [np.zeros((moves.shape[1], longest))]
    unfinished = np.ones(moves.shape[1])
    while (unfinished > 0.5).any() or by_hour[-1].max() > _NEGLIGIBLE:
        steps = (moves[far] @ state[:, reach - far :][:, :longest] for far in distances)
        by_hour.append(np.asarray(sum(steps)))
        state[:, :reach], state[:, reach:] = 0, by_hour[-1]
        unfinished -= by_hour[-1][:, -1]
    blocks = []
    for at in range(0, longest, _BLOCK):
        block = np.array([chances[:, at : at + _BLOCK] for chances in by_hour])
        first, last = np.flatnonzero(block.max(axis=(1, 2)) > _NEGLIGIBLE)[[0, -1]]
        blocks.append((int(first), block[first : last + 1].transpose(1, 2, 0).copy()))
    return blocks
