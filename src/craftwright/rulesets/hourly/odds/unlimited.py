"""The best Bad Things when there is no deadline or budget: for the least cost, or the best chance of Mint."""

from collections import defaultdict
from functools import cache, partial
from itertools import compress
from typing import Any

import numpy as np

from craftwright.core.effort import count_step
from craftwright.rulesets.hourly.odds.chain import Chain, Mode, Penalty
from craftwright.rulesets.hourly.odds.opening import Array

MAX_DISTANCES = 20_000


def hour_model(chain: Chain, mint: bool) -> tuple[dict[int, Array], Array]:
    """Return one hour's transition matrix for each distance, and each mode's mean loss in that hour."""
    at, plan = {mode: i for i, mode in enumerate(chain.modes)}, chain.job.plan
    moves: dict[int, Array] = defaultdict(lambda: np.zeros((len(at), len(at))))
    losses = np.zeros(len(at))
    for mode, hours in chain.hours.items():
        for hour in hours:
            moves[hour.distance // chain.unit][at[mode], at[hour.to]] += float(hour.chance)
            loss = -hour.work * plan.rules.materials_price if plan.activity == "gather" else chain.rate
            losses[at[mode]] += 0 if mint else float(hour.chance) * loss
    return moves, losses


class Unlimited:
    """The least expected loss from each mode, for each distance left.

    Loss is cost (less the yield, when gathering), or for Mint the chance of missing it. An hour
    with no progress leaves the distance the same, so each distance is a small decision problem of
    its own, solved by policy iteration. Far from the end, each further unit adds the same loss to
    every mode; the table stops there and continues as a straight line. It does so at `MAX_DISTANCES`
    even if it has not `settled`.
    """

    def __init__(self, chain: Chain, mint: bool = False) -> None:
        self._chain, self._mint = chain, mint
        self._at = at = {mode: i for i, mode in enumerate(chain.modes)}
        size, (moves, losses) = len(at), hour_model(chain, mint)
        self._advisable = {
            mode: list(compress(options.values(), chain.advisable(mode)))
            for mode, options in chain.penalties.items()
        }

        @cache
        def inverse(policy: tuple[Penalty, ...], finished: bool) -> Array:
            matrix = np.eye(size) - (0 if finished else moves[0])
            matrix[choosing, [at[penalty.to] for penalty in policy]] -= 1
            return np.linalg.inv(matrix)

        policy = tuple(options[0] for options in self._advisable.values())
        choosing = [at[mode] for mode in chain.penalties]
        table: list[Array] = []
        self._slope, steady, self.settled = 0.0, 0, True
        for distance in range(chain.length + 1):
            count_step()
            if distance > MAX_DISTANCES:
                self.settled = False
                break
            if distance:
                known = losses + sum(move @ table[max(0, distance - d)] for d, move in moves.items() if d)
            else:
                known = np.array([float(mint and not mode.mint) for mode in at])
            while True:
                known[choosing] = [0.0 if mint else penalty.mean for penalty in policy]
                values = inverse(policy, not distance) @ known
                better = tuple(map(partial(self._improved, values), chain.penalties, policy))
                if better == policy:
                    break
                policy = better
            table.append(values)
            if distance:
                rise = values - table[-2]
                slope = 0.0 if mint else float(rise[0])
                drift = max(np.abs(rise - slope).max(), abs(slope - self._slope))
                steady = steady + 1 if drift <= 1e-14 * (1 + np.abs(values).max()) else 0
                self._slope = slope
                if steady > 2 * max(moves):
                    break
        self._table = np.array(table)

    def _improved(self, values: Array, mode: Mode, current: Penalty) -> Penalty:
        loss = partial(self._loss, values)
        best, now = min(self._advisable[mode], key=loss), loss(current)
        return best if loss(best) < now - 1e-13 * (1 + abs(now)) else current

    def _loss(self, values: Array, penalty: Penalty) -> Any:
        return (0.0 if self._mint else penalty.mean) + values[..., self._at[penalty.to]]

    def values(self, remaining: Array) -> Array:
        """Return the least expected loss from each mode (last axis), with this much work remaining."""
        distance = -(-np.maximum(remaining, 0) // self._chain.unit)
        beyond = np.maximum(distance - (len(self._table) - 1), 0)
        return np.asarray(self._table[distance - beyond] + (beyond * self._slope)[..., None])

    def of_options(self, mode: Mode, values: Array) -> Array:
        """The expected loss of each option (first axis), given the `values` of the modes it leads to."""
        options = self._chain.penalties[self._chain.mode(mode)]
        return np.array([self._loss(values, penalty) for penalty in options.values()])
