"""The best Bad Things under a deadline, a budget or both."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from craftwright.core.errors import TooLarge
from craftwright.odds.chain import Chain, Mode

Array = NDArray[Any]

MAX_STATES = 60_000_000
MAX_HOURS = 20_000
TIE = 1e-12
_BLOCK = 96


class Limited:
    """The best chance of the goal from every state, by backward induction over the hours left.

    A state is (hours left, slack, distance left, mode). Slack is the budget beyond what the hours
    left would use: an ordinary hour leaves it alone, so it stays a short axis. A Bad Thing that
    costs more than the slack eats into the hours that can still be paid for.
    """

    def __init__(
        self,
        chain: Chain,
        hours: int,
        budget: int | None,
        mint: bool,
        record: bool = False,
        most: int = MAX_STATES,
    ) -> None:
        self._chain, self._hours, self._budget = chain, hours, budget
        self._rate = rate = chain.job.plan.attempt_cost
        last, spare = (int(n) for n in self._place(0, np.array(0)))
        unit = chain.unit
        reach, length = chain.reach // unit, -(-max(chain.job.remaining, 0) // unit)
        width = 1 if budget is None else max(spare + 1, rate)
        if last * width * length > most or last > MAX_HOURS:
            raise TooLarge(
                "This goal is too large to solve exactly.",
                f"Hours × work left × (budget − hours) must be within {most:,}, and hours within "
                f"{MAX_HOURS:,}. Drop the deadline or the budget, or ask again nearer the end.",
            )
        dearest = (
            0
            if budget is None
            else max(
                (max(p.costs) for options in chain.penalties.values() for p in options.values()), default=0
            )
        )
        # Rows run from a deficit of `dearest` up to the most slack; columns from the finish back to the start.
        shape = (dearest + width, reach + length)
        live = [mode for mode in chain.modes if not (mint and mode.marred)]
        now, before = ({mode: np.zeros(shape) for mode in live} for _ in range(2))
        scratch, nothing = np.zeros((width, shape[1])), np.zeros((width, shape[1]))
        payers = (
            {
                p: _Payer(p, dearest)
                for p in {tuple(p.costs.items()) for o in chain.penalties.values() for p in o.values()}
            }
            if dearest
            else {}
        )
        moves = {mode: _moves(chain, mode, live) for mode in live if mode in chain.hours}
        self._ties: dict[Mode, Array] = {
            mode: np.zeros((last + 1, width, length + 1), np.uint8)
            for mode in live
            if record and mode in chain.penalties
        }
        self.options: list[float] = [0.0] * len(chain.penalties.get(chain.start, ()))
        for left in range(last + 1):
            now, before = before, now
            for mode, steps in moves.items():
                # Flat slices are contiguous, and what spills between rows lands on the finish, set next.
                flat, part = now[mode][dearest:].reshape(-1), scratch.reshape(-1)[reach:]
                flat[:] = 0
                for (distance, to), chance in steps.items() if left else ():
                    source = before[to][dearest:].reshape(-1)
                    flat[reach:] += np.multiply(
                        source[reach - distance : flat.size - distance], chance, out=part
                    )
                now[mode][dearest:, :reach] = mode.mint or not mint
                if rate and left and dearest:  # A deficit is one hour fewer, with that hour's cost as slack.
                    now[mode][:dearest] = before[mode][rate : rate + dearest]
            for mode in live:
                if mode not in chain.penalties:
                    continue
                values = [
                    nothing
                    if p.to not in now
                    else payers[tuple(p.costs.items())](now[p.to])
                    if dearest
                    else now[p.to]
                    for p in chain.penalties[mode].values()
                ]
                best = now[mode][dearest:]
                best[:] = values[0]
                for value in values[1:]:
                    np.maximum(best, value, out=best)
                if record:
                    np.subtract(best, TIE, out=scratch)
                    for bit, value in enumerate(values):
                        self._ties[mode][left] |= (value >= scratch)[:, reach - 1 :].view(np.uint8) << bit
                if left == last and mode == chain.start:
                    self.options = [float(value[spare, -1]) for value in values]
        self.chance = float(now[chain.start][dearest + spare, -1]) if chain.start in now else 0.0

    def _place(self, hours: int, cost: Array) -> tuple[Array, Array]:
        """The hours left and the slack, after these hours and costs."""
        left = np.full_like(cost, self._hours - hours)
        if self._budget is None:
            return left, np.zeros_like(cost)
        money = self._budget - cost
        left = np.minimum(left, money // self._rate) if self._rate else np.where(money < 0, -1, left)
        return left, money - self._rate * left

    def best(self, mode: Mode, remaining: Array, hours: int, cost: Array) -> Array:
        """Whether each option (first axis) is as good as any. Once the goal is lost, all are."""
        mode = self._chain.mode(mode)
        bits = np.arange(len(self._chain.penalties[mode])).reshape(-1, 1, 1)
        ties = np.full(np.broadcast(remaining, cost).shape, 255)
        if mode in self._ties:
            table, (left, slack) = self._ties[mode], self._place(hours, cost)
            column = -(-np.maximum(remaining, 0) // self._chain.unit)
            ties = np.where(
                left < 0, ties, table[np.maximum(left, 0), np.clip(slack, 0, table.shape[1] - 1), column]
            )
        return np.asarray((ties >> bits) & 1, bool)


def _moves(chain: Chain, mode: Mode, live: list[Mode]) -> dict[tuple[int, Mode], float]:
    moves: dict[tuple[int, Mode], float] = {}
    for hour in chain.hours[mode]:
        if hour.to in live:
            way = hour.distance // chain.unit, hour.to
            moves[way] = moves.get(way, 0) + float(hour.chance)
    return moves


class _Payer:
    """Averages a table's rows over what one Bad Thing may cost."""

    def __init__(self, costs: tuple[tuple[int, Fraction], ...], dearest: int) -> None:
        self._costs: Mapping[int, Fraction] = dict(costs)
        self._dearest = dearest
        self._band = sum(float(p) * np.eye(_BLOCK, _BLOCK + dearest, dearest - cost) for cost, p in costs)

    def __call__(self, table: Array) -> Array:
        dearest = self._dearest
        width = len(table) - dearest
        if len(self._costs) == 1:
            return table[dearest - min(self._costs) :][:width]
        blocks = [(at, min(_BLOCK, width - at)) for at in range(0, width, _BLOCK)]
        parts = [np.asarray(self._band)[:n, : n + dearest] @ table[at : at + n + dearest] for at, n in blocks]
        return np.asarray(parts[0] if len(parts) == 1 else np.concatenate(parts))
