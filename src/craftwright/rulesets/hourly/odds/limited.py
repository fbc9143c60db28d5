"""The best Bad Things under a deadline, a budget or both."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import compress

import numpy as np

from craftwright.core.errors import TooLarge
from craftwright.rulesets.hourly.odds.chain import Chain, Mode, Penalty
from craftwright.rulesets.hourly.odds.opening import Array

Tables = dict[Mode, Array]
Moves = dict[tuple[int, Mode], float]

MAX_STATES = 60_000_000
MAX_HOURS_SOLVED = 20_000
GOAL_TOO_LARGE = "This goal is too large to solve exactly.", "Drop the deadline or the budget."
TIE = 1e-10
_BLOCK = 96


class Limited:
    """The best chance of the goal from every state, by backward induction over the hours left.

    A state is (hours left, slack, distance left, mode). Slack is the budget beyond what the hours
    left would use: an ordinary hour leaves it alone, so it stays a short axis. A Bad Thing that
    costs more than the slack eats into the hours that can still be paid for.

    Each mode has a table. Its rows run from a deficit of the dearest Bad Thing up to the most
    slack, and its columns from the finish back to the start.
    """

    def __init__(
        self,
        chain: Chain,
        hours: int,
        budget: int | None,
        mint: bool,
        most: int = MAX_STATES,
        pays_by_the_hour: bool = True,
    ) -> None:
        """Size the problem, and refuse one that is too large. `solve` does the work."""
        self._chain, self._hours, self._budget, self._mint = chain, hours, budget, mint
        self._rate = chain.rate if pays_by_the_hour else 0
        self._last, self._spare = (int(n) for n in self._left_and_slack(0, np.array(0)))
        self._reach, self._length = chain.reach // chain.unit, chain.length
        self._width = 1 if budget is None else max(self._spare + 1, self._rate)
        self._deficit = 0 if budget is None else chain.dearest
        # A row costs more for each total that a Bad Thing can roll, and a deficit's rows are only copied.
        totals = max((len(p.costs) for row in chain.penalties.values() for p in row.values()), default=0)
        rows = self._width * (1 + min(totals, self._deficit) // 50) + self._deficit // 20
        states = max(self._last, 100) * rows * max(self._length, self._reach)
        if states > most or self._last > MAX_HOURS_SOLVED:
            raise TooLarge(*GOAL_TOO_LARGE)
        self._scratch = np.zeros((self._width, self._reach + self._length))
        self._bands: dict[Penalty, Array] = {}
        self._ties: Tables = {}
        self.chance = 0.0
        self.options = [0.0] * len(chain.penalties.get(chain.start, ()))

    def solve(self, record: bool = False) -> "Limited":
        """Set `chance` and the chances in `options`. With `record`, also keep what `best` needs."""
        *_, tables = self._tables(record)
        if self._chain.start in tables:
            self.chance = min(float(tables[self._chain.start][self._deficit + self._spare, -1]), 1.0)
        return self

    def chances_at_the_start(self, costs: Array, remaining: Array, record: bool) -> Tables:
        """Solve, and return each mode's chances at the first hour, by the cost so far and the work left."""
        lefts, slacks = self._left_and_slack(0, costs)
        columns = self._reach - 1 - (-np.maximum(remaining, 0) // self._chain.unit)
        found: Tables = defaultdict(lambda: np.zeros((len(costs), len(remaining))))
        for left, tables in enumerate(self._tables(record)):
            if (rows := np.flatnonzero(lefts == left)).size:
                for mode, table in tables.items():
                    found[mode][rows] = table[np.ix_(self._deficit + slacks[rows], columns)]
        return found

    def _tables(self, record: bool) -> Iterator[Tables]:
        """Yield the tables for no hours left, then one, and so on. Later ones reuse their memory."""
        chain, shape = self._chain, (self._deficit + self._width, self._reach + self._length)
        live = [mode for mode in chain.modes if not (self._mint and mode.marred)]
        now, before = ({mode: np.zeros(shape) for mode in live} for _ in range(2))
        rolling = {mode: _moves(chain, mode, live) for mode in live if mode in chain.hours}
        choosing = [mode for mode in live if mode in chain.penalties]
        if record:
            every_state = self._last + 1, self._width, self._length + 1
            self._ties = {mode: np.zeros(every_state, np.uint8) for mode in choosing}
        for left in range(self._last + 1):
            now, before = before, now
            for mode, moves in rolling.items():
                self._roll(mode, moves, left, now[mode], before)
            for mode in choosing:
                self._choose(mode, left, now)
            yield now

    def _roll(self, mode: Mode, moves: Moves, left: int, table: Array, before: Tables) -> None:
        deficit, reach = self._deficit, self._reach
        # Flat slices are contiguous, and what spills between rows lands on the finish, which is set next.
        flat, part = table[deficit:].reshape(-1), self._scratch.reshape(-1)[reach:]
        flat[:] = 0
        for (distance, to), chance in moves.items():
            source = before[to][deficit:].reshape(-1)[reach - distance : flat.size - distance]
            flat[reach:] += np.multiply(source, chance, out=part)
        table[deficit:, :reach] = mode.mint or not self._mint
        if self._rate:  # A deficit is one hour fewer, with that hour's cost as slack.
            table[:deficit] = before[mode][self._rate : self._rate + deficit]

    def _choose(self, mode: Mode, left: int, now: Tables) -> None:
        values = [self._after(penalty, now) for penalty in self._chain.penalties[mode].values()]
        best = now[mode][self._deficit :]
        best[:], *others = compress(values, self._chain.advisable(mode))
        for value in others:
            np.maximum(best, value, out=best)
        if mode in self._ties:
            good_enough = np.subtract(best, TIE, out=self._scratch)
            good_enough[good_enough <= 0] = 2  # No option serves a goal that is lost.
            for bit, value in enumerate(values):
                self._ties[mode][left] |= (value >= good_enough)[:, self._reach - 1 :].view(np.uint8) << bit
        if left == self._last and mode == self._chain.start:
            self.options = [min(float(value[self._spare, -1]), 1.0) for value in values]

    def _after(self, penalty: Penalty, now: Tables) -> Array:
        """Return the chances after paying for a Bad Thing, averaged over its possible costs."""
        deficit, width = self._deficit, self._width
        if penalty.to not in now:
            return np.broadcast_to(0.0, self._scratch.shape)
        table = now[penalty.to]
        if self._budget is None:
            return table
        if len(penalty.costs) == 1:
            return table[deficit - min(penalty.costs) :][:width]
        most = max(penalty.costs)
        if penalty not in self._bands:
            band = self._bands[penalty] = np.zeros((_BLOCK, _BLOCK + most))
            for cost, chance in penalty.costs.items():
                np.fill_diagonal(band[:, most - cost :], chance)
        band, blocks = self._bands[penalty], [(at, min(_BLOCK, width - at)) for at in range(0, width, _BLOCK)]
        parts = [band[:n, : n + most] @ table[deficit - most + at :][: n + most] for at, n in blocks]
        return np.asarray(parts[0] if len(parts) == 1 else np.concatenate(parts))

    def _left_and_slack(self, hours: int, cost: Array) -> tuple[Array, Array]:
        """Return the hours left and the slack, once these hours and costs are spent."""
        left = np.full_like(cost, self._hours - hours)
        if self._budget is None:
            return left, np.zeros_like(cost)
        money = self._budget - cost
        left = np.minimum(left, money // self._rate) if self._rate else np.where(money < 0, -1, left)
        return left, money - self._rate * left

    def best(self, mode: Mode, remaining: Array, hours: int, cost: Array) -> Array:
        """Return whether each option (first axis) is among the best. For a lost goal, none is."""
        mode = self._chain.mode(mode)
        bits = np.arange(len(self._chain.penalties[mode])).reshape(-1, 1, 1)
        ties = np.full(np.broadcast(remaining, cost).shape, 0)
        if mode in self._ties:
            left, slack = self._left_and_slack(hours, cost)
            column = -(-np.maximum(remaining, 0) // self._chain.unit)
            recorded = self._ties[mode][np.maximum(left, 0), np.clip(slack, 0, self._width - 1), column]
            ties = np.where(left < 0, ties, recorded)
        return np.asarray((ties >> bits) & 1, bool)


def _moves(chain: Chain, mode: Mode, live: list[Mode]) -> Moves:
    moves: Moves = defaultdict(float)
    for hour in chain.hours[mode]:
        if hour.to in live:
            moves[hour.distance // chain.unit, hour.to] += float(hour.chance)
    return moves
