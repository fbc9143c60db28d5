"""An hourly job's prospect, for the party's plan."""

from collections.abc import Sequence

import numpy as np

from craftwright.core.errors import Refusal
from craftwright.engine.distribution import Distribution
from craftwright.engine.prospect import Joint, Prospect
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Walk, hour_cost
from craftwright.rulesets.hourly.odds.forecast import Forecast
from craftwright.rulesets.hourly.options import HourlyGoal
from craftwright.rulesets.hourly.rules.job import HourlyJob


def prospect(job: HourlyJob, standing: Sequence[str], mint: bool, owed: int = 0) -> Prospect | None:
    """Return a job's odds for the planner, with `owed` added to its cost.

    Return None if the job would never end, or if `mint` is wanted and impossible.
    """
    try:
        forecast = Forecast(job, standing, HourlyGoal())
        hours, chain = forecast.hours, Chain.taking(job, standing, mint)
        is_steady = not chain.dearest  # Bad Things are free, so the cost is proportional to the hours.
        values, chances = np.array(hours.values), np.array(hours.chances)
        cost = hours if is_steady else forecast.cost
    except Refusal:
        return None
    rate = hour_cost(job) if is_steady else 1
    costs, odds, mean = np.array(cost.values) * rate, np.array(cost.chances), cost.mean * rate
    good = spectrum.joint(Walk.of(chain, ["hours"]), [hours], mint) if mint else chances
    if (fills := min(float(good.sum()), 1) if mint else 1) < 1e-9:
        return None

    def joint() -> Joint:
        if is_steady:
            return Joint(values.tolist(), (costs + owed).tolist(), good.tolist())
        grid = spectrum.joint(Walk.of(chain, ["hours", "cost"]), [hours, forecast.cost], mint)
        a, b = np.nonzero(grid > 1e-15)
        return Joint(values[a].tolist(), (costs[b] + owed).tolist(), grid[a, b].tolist())

    given = hours
    if mint:
        given = Distribution(hours.values, (good / fills).tolist(), float(values @ good / fills))
    variance = float((costs - mean) ** 2 @ odds)
    return Prospect(given, fills, mean + owed, variance, float(costs[-1]) + owed, joint)
