"""The chance that a queued job meets both a deadline and a budget, when waiting uses up its doubled hours."""

from collections import defaultdict
from math import ceil

import numpy as np

from craftwright.core.effort import count_step
from craftwright.core.errors import TooLarge
from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds.chain import Chain
from craftwright.rulesets.hourly.odds.limited import GOAL_TOO_LARGE, MAX_STATES, Tables


def chance_after_waiting(chain: Chain, ahead: Distribution, hours: int, budget: int, mint: bool) -> float:
    """Carry the chance of each cost and amount of work forward, hour by hour, to the deadline.

    Args:
        chain: The job under a standing choice.
        ahead: The hours of the work that comes first.
        hours: The deadline, in hours from now.
        budget: The most that the rest of the job may cost.
        mint: Whether it must also be Mint.
    """
    remaining, rows = chain.job.remaining, budget + 1
    if hours * rows * remaining > MAX_STATES:
        raise TooLarge(*GOAL_TOO_LARGE)
    starts: dict[int, float] = defaultdict(float)
    for wait, chance in ahead.as_table().items():
        starts[ceil(wait)] += chance
    met, grids = 0.0, {mode: np.zeros((rows, remaining + chain.reach)) for mode in chain.modes}
    for clock in range(min(starts), hours + 1):
        count_step()
        grids[chain.start][0, 0] += starts[clock]
        for mode in chain.penalties:
            penalty = chain.penalty_at(mode)
            for cost, chance in penalty.costs.items():
                grids[penalty.to][cost:] += chance * grids[mode][: max(rows - cost, 0)]
        met += sum(grids[mode][:, remaining:].sum() for mode in chain.hours if mode.mint or not mint)
        pace = chain.later if chain.later and clock >= chain.doubled_hours else chain
        after: Tables = {mode: np.zeros_like(grid) for mode, grid in grids.items()}
        for mode, outcomes in pace.hours.items():
            paid = grids[mode][: max(rows - chain.rate, 0), :remaining]
            for hour in outcomes:
                after[hour.to][chain.rate :, hour.distance : hour.distance + remaining] += (
                    float(hour.chance) * paid
                )
        grids = after
    return min(float(met), 1.0)
