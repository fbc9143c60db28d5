"""The best Bad Things for a job whose doubling ends part of the way through.

The ordinary hours are solved as any job is. The doubled hours are then solved backwards from there.
"""

from dataclasses import dataclass

import numpy as np

from craftwright.rulesets.hourly.odds.chain import Chain, Mode
from craftwright.rulesets.hourly.odds.limited import MAX_STATES, Limited, Moves, Tables
from craftwright.rulesets.hourly.odds.opening import Array
from craftwright.rulesets.hourly.odds.unlimited import Unlimited, hour_model

_KEPT_CELLS = 8_000_000


def limited(chain: Chain, hours: int, budget: int | None, mint: bool, most: int = MAX_STATES) -> Limited:
    """Set up the problem of meeting a deadline and a budget, allowing for doubling that ends first."""
    paid_for = budget // chain.rate if budget is not None and chain.rate else hours
    if chain.later and chain.doubled_hours < min(hours, paid_for):
        return _LimitedAcross(chain, chain.later, hours, budget, mint, most)
    return Limited(chain, hours, budget, mint, most)


class _LimitedAcross(Limited):
    """The doubled hours of a goal with limits.

    Here the clock matters as well as the money, so one cannot stand in for the other. A table's row is the
    budget less the Bad Things so far, and the hours are paid for when the job or its doubling ends.
    """

    def __init__(
        self, chain: Chain, later: Chain, hours: int, budget: int | None, mint: bool, most: int
    ) -> None:
        doubled = chain.doubled_hours
        super().__init__(chain, doubled, budget, mint, most, pays_by_the_hour=False)
        rest = None if budget is None else budget - doubled * chain.rate
        self._later = Limited(later, hours - doubled, rest, mint, most)
        self._at_the_change: Tables = {}

    def solve(self, record: bool = False) -> Limited:
        extras = np.arange(self._width)[::-1]
        covered = np.arange(self._length)[::-1] * self._chain.unit
        remaining = np.concatenate([np.zeros(self._reach, int), self._chain.job.remaining - covered])
        self._at_the_change = self._later.chances_at_the_start(extras, remaining, record)
        return super().solve(record)

    def _roll(self, mode: Mode, moves: Moves, left: int, table: Array, before: Tables) -> None:
        if not left:
            table[self._deficit :] = self._at_the_change[mode]
            return
        super()._roll(mode, moves, left, table, before)
        if self._budget is not None:
            table[: self._deficit + (self._hours - left) * self._chain.rate, : self._reach] = 0

    def best(self, mode: Mode, remaining: Array, hours: int, cost: Array) -> Array:
        doubled, rate = self._hours, self._chain.rate
        if hours >= doubled:
            return self._later.best(mode, remaining, hours - doubled, cost - doubled * rate)
        return super().best(mode, remaining, hours, cost - hours * rate)


@dataclass
class Losses:
    """The least expected loss, as `Unlimited` defines it, for a job whose doubling may end."""

    chain: Chain
    mint: bool = False

    def __post_init__(self) -> None:
        self._lasting = Unlimited(self.chain.later or self.chain, self.mint)
        self.settled = self._lasting.settled
        self._tables: dict[int, Array] = {}

    def of_options(self, mode: Mode, remaining: Array, hours: int) -> Array:
        """Return each option's expected loss (first axis), after `hours` and with `remaining` work left."""
        chain = self.chain
        if not chain.later or hours >= chain.doubled_hours:
            return self._lasting.of_options(mode, self._lasting.values(remaining))
        if hours not in self._tables:
            self._solve_back_to(hours)
        table, distance = self._tables[hours], -(-np.maximum(remaining, 0) // chain.unit)
        return self._lasting.of_options(mode, table[np.clip(chain.length - distance, 0, len(table) - 1)])

    def _solve_back_to(self, wanted: int) -> None:
        """Solve backwards to hour `wanted`, and keep as many hours' tables from there on as memory allows."""
        chain, lasting = self.chain, self._lasting
        (moves, hour_losses), reach = hour_model(chain, self.mint), chain.reach // chain.unit
        furthest = min(chain.length, chain.doubled_hours * reach)
        table = lasting.values(chain.job.remaining - np.arange(furthest + 1) * chain.unit)
        finished, last_kept = lasting.values(np.array(0)), wanted + _KEPT_CELLS // table.size
        self._tables = {}
        for hours in reversed(range(wanted, chain.doubled_hours)):
            covered = np.arange(min(chain.length, hours * reach) + 1)
            onward = (table[np.minimum(covered + far, chain.length)] @ move.T for far, move in moves.items())
            table = hour_losses + sum(onward)
            table[chain.length :] = finished
            for mode in chain.penalties:
                losses = lasting.of_options(mode, table)
                table[:, chain.modes.index(mode)] = losses[chain.advisable(mode)].min(axis=0)
            if hours <= last_kept:
                self._tables[hours] = table
