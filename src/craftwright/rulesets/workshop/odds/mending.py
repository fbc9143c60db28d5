"""What it takes to make a damaged item whole, one repair after another."""

from dataclasses import replace
from functools import cache
from math import fsum
from typing import NamedTuple

from craftwright.rulesets.workshop.odds.endings import Endings, endings
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.begin import job_for


class Mending(NamedTuple):
    """The mean totals until an item is whole. `coin` is wages, rent, and materials if they are known."""

    attempts: float
    hours: float
    coin: float


def mending(first: Endings, choices: WorkshopChoices) -> Mending | None:
    """Add up this repair and all that must follow it, or return None if the item may never be whole."""
    plan = first.job.plan

    def totals_from(ends: Endings, outcomes: dict[int, float], tries: float) -> Mending | None:
        """Add up `tries` attempts at a repair, and the repairs of the lost points that it may leave."""
        coin = sum(spread.mean for spread in (ends.materials, ends.wages, ends.rents) if spread)
        parts = [(Mending(1, ends.hours.mean, coin), 1.0)]
        for lost, chance in outcomes.items():
            if (rest := totals_for(lost)) is None:
                return None
            parts.append((rest, chance))
        return Mending(*(tries * fsum(part[n] * chance for part, chance in parts) for n in range(3)))

    @cache
    def totals_for(lost: int) -> Mending | None:
        if not lost:
            return Mending(0, 0, 0)
        job = job_for(replace(plan, lost=lost))
        ends = replace(endings(job, choices.fast, goal_of(job, choices)), wage=first.wage, rent=first.rent)
        better = {left: chance for left, chance in _points_left(ends).items() if left < lost}
        # An attempt that restores nothing is made again, so the tries are geometric.
        return totals_from(ends, better, 1 / fsum(better.values())) if better else None

    return totals_from(first, _points_left(first), 1)


def _points_left(ends: Endings) -> dict[int, float]:
    left = ends.of(lambda result: ends.job.plan.lost - (result.restored or 0))
    assert left
    return {int(points): chance for points, chance in left.as_table().items() if chance}
