"""Slow, plain answers to check the solvers against. They know a job only through its need and its steps."""

from collections import defaultdict
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np

import craftwright as cw

NEGLIGIBLE = 1e-16  # A chance too small to follow. The tests compare chances to about 1e-11.


@cache
def _throws(count, sides):
    throws = defaultdict(float)
    for faces in product(range(1, sides + 1), repeat=count):
        throws[tuple(sorted(faces))] += sides**-count
    return throws


def _at(job, progress):
    """The job at a later point, by which its doubling may have ended."""
    ended = job.progress.doubled_hours and not progress.doubled_hours
    return replace(job.undoubled() if ended else job, progress=progress)


_DISTINCT = {}


def _distinct_throws(job):
    """One throw for each different thing that the dice can do here, with the chance of all that do it."""
    key = job.need, job.progress.edge, job.plan.bonus, job.plan.bands
    if key not in _DISTINCT:
        examples, chances = {}, defaultdict(float)
        for faces, chance in _throws(job.need.count, job.need.sides).items():
            effect = getattr(job.step(faces)[1], "outcome", sum(faces))
            chances[examples.setdefault(effect, faces)] += chance
        _DISTINCT[key] = chances
    return _DISTINCT[key]


def branches(job):
    """Where each throw leads, with its chance."""
    after = defaultdict(float)
    for faces, chance in _distinct_throws(job).items():
        after[job.advance(faces).progress] += chance
    return [(_at(job, progress), chance) for progress, chance in after.items()]


def endings(job, choose, dearest=600):
    """The chance of every finished state, found by carrying every state forward.

    Costs ride along as a row of chances, so `choose` sees none; all of a cost comes back as coin.
    """

    states = []  # They go by number, which is much quicker to look up.

    @cache
    def number_of(progress):
        states.append(progress)
        return len(states) - 1

    @cache
    def steps(state):
        """Each next state, with what it costs to get there and its chance. A finished state has none."""
        here = _at(job, states[state])
        if here.need is None:
            return []
        nexts = [(here.advance(choose(here)), 1)] if here.need.kind == "choice" else branches(here)
        return [(number_of(_free(after.progress)), after.progress.cost, chance) for after, chance in nexts]

    live = {number_of(_free(job.progress)): np.eye(1, dearest, job.progress.cost)[0]}
    ended = defaultdict(lambda: np.zeros(dearest))
    while live:
        before, live = live, defaultdict(lambda: np.zeros(dearest))
        for state, costs in before.items():
            if costs.sum() < NEGLIGIBLE:
                continue
            if not steps(state):
                ended[states[state]] += costs
            for after, paid, chance in steps(state):
                live[after][paid:] += chance * costs[: dearest - paid]
    return {
        replace(progress, coin=cost): float(costs[cost])
        for progress, costs in ended.items()
        for cost in np.flatnonzero(costs >= NEGLIGIBLE).tolist()
    }


def _free(progress):
    return replace(progress, materials=0, coin=0)


def standing(things):
    return lambda job: next((thing for thing in things.split(",") if thing in job.need.options), "injury")


def best_chance(job, hours, budget, mint, things=("injury", "waste", "tools")):
    """The chance of a goal when every later choice is the best, by searching the whole tree."""

    @cache
    def value(progress):
        here = _at(job, progress)
        if progress.hours > hours or progress.cost > budget:
            return 0
        if here.need is None:
            return float(here.mint or not mint)
        if isinstance(here.need, cw.Choice):
            return max(value(here.advance(thing).progress) for thing in things if thing in here.need.options)
        return sum(chance * value(after.progress) for after, chance in branches(here))

    return value(job.progress)
