"""How far a job gets in the hours that a downtime has left, and what the rest would take in another."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from craftwright.engine.distribution import Distribution
from craftwright.rulesets.hourly.odds import spectrum
from craftwright.rulesets.hourly.odds.chain import Chain, Walk, hours_after_waiting
from craftwright.rulesets.hourly.odds.opening import Chances
from craftwright.rulesets.hourly.rules.job import HourlyJob


class Carryover(NamedTuple):
    """What is left of a job when its downtime ends. The means are for the cases in which it is unfinished.

    Attributes:
        chance: The chance that the job is unfinished.
        done: How much of its target has been reached by then, counting from the start of the job.
        hours: The hours that the rest would take under the same conditions as now.
        cost: What the rest would cost under those conditions.
    """

    chance: float
    done: float
    hours: float
    cost: float


def carryover(
    job: HourlyJob, standing: Sequence[str], hours_left: int, ahead: Distribution | None = None
) -> Carryover | None:
    """Work out what a job will carry over into the next downtime.

    Args:
        job: The job as it stands.
        standing: The Bad Things that the crafter takes, in order of preference.
        hours_left: The hours that the crafter has left in this downtime.
        ahead: The hours of other work that the crafter does first.

    Returns:
        The figures, or None if the job is all but certain to be finished.
    """
    if job.remaining <= 0:
        return None
    chain = Chain.taking(job.under_lasting_conditions(), standing)
    by_hours, by_cost = Walk.of(chain, ["hours"]), Walk.of(chain, ["cost"])
    worked = hours_after_waiting(hours_left, ahead)
    chances = Chances.after(by_hours, worked)
    grid = chances.total(worked)
    if (chance := float(grid.sum())) < 1e-9:
        return None
    covered = float(grid.sum(axis=0) @ (chances.first + np.arange(grid.shape[1]))) / chance
    done = job.plan.target - job.remaining + covered * chain.unit
    hours, cost = (spectrum.mean_onward(walk, chances.first, grid) for walk in (by_hours, by_cost))
    return Carryover(min(chance, 1.0), done, hours, cost)
