"""Made-up problems for the planner, and slow but plain ways to work out their answers."""

import random
from functools import cache
from itertools import product
from math import log, prod

import numpy as np

from craftwright.engine.prospect import Prospect
from craftwright.planner.problem import Load, Problem, Way

RICH = 10_000


def never_stop():
    """A tick that lets a search run to its end."""


def job(hours, cost):
    """A job that is sure to succeed, in exactly these hours and at exactly this cost."""
    return Prospect.of([(hours, cost, 1.0, True)])


def gamble(*endings):
    """A job with these endings, each as its hours, cost and chance. Otherwise it fails, at no cost."""
    fails = 1 - sum(chance for *_, chance in endings)
    return Prospect.of([*((*ending, True) for ending in endings), *([(1, 0, fails, False)] * (fails > 1e-9))])


def flaky(chance, cost, hours=1):
    """A job that takes these hours and costs this much, and gives what is wanted with this chance."""
    return Prospect.of([(hours, cost, chance, True), (hours, cost, 1 - chance, False)])


def alone(*jobs, hours=10, maker=0, **fields):
    """The way of a maker who has no helper, with one job for each want."""
    return Way(maker, (maker,), hours, list(jobs), **fields)


def random_job(rng):
    hours, cost, slow = rng.randint(1, 6), rng.randint(2, 20), rng.uniform(0.05, 0.4)
    fills = rng.choice([1, 1, rng.uniform(0.9, 1)])
    later = hours + rng.randint(1, 4), cost + rng.randint(1, 12), slow * fills
    return gamble((hours, cost, (1 - slow) * fills), later)


def random_problem(seed, wants=4, makers=2, coin=RICH):
    """Makers who may each use the one helper. The first has work in hand, and some wants are beyond a way."""
    rng, ways = random.Random(seed), []
    for maker in range(makers):
        hours, ahead = rng.randint(8, 13), (random_job(rng),) if maker == 0 else ()
        for people in (maker,), (maker, makers):
            jobs = [random_job(rng) if rng.random() < 0.85 else None for _ in range(wants)]
            ways.append(Way(maker, people, hours, jobs, ahead=ahead, budgeted=ahead))
    return Problem([rng.randint(15, 60) for _ in range(wants)], ways, coin)


@cache
def endings_in_time(queue, hours):
    """Each way in which a queue can be done in time and as wanted, as its cost and its chance."""
    every = product(*(zip(*each.joint, strict=True) for each in queue))
    timely = (endings for endings in every if sum(ending[0] for ending in endings) <= hours)
    return [(sum(e[1] for e in endings), prod(e[2] for e in endings)) for endings in timely]


def chance_in_time(queue, hours):
    return sum(chance for _, chance in endings_in_time(tuple(queue), hours))


def risk_of_plan(plan):
    chance = prod(chance_in_time(load.queue, load.way.hours) for load in plan)
    return -log(chance) if chance else np.inf


def made_by(plan):
    return sorted(want for load in plan for want in load.wants)


def is_legal(plan):
    """Whether no want and no person is in two loads, and each way can make what it is given."""
    people, made = [person for load in plan for person in load.way.people], made_by(plan)
    is_able = all(load.way.prospects[want] for load in plan for want in load.wants)
    return is_able and len(set(people)) == len(people) and len(set(made)) == len(made)


def mean_cost(problem, plan):
    bought = sum(price for want, price in enumerate(problem.prices) if want not in made_by(plan))
    return bought + sum(load.way.prospects[want].cost for load in plan for want in load.wants)


def every_plan(problem):
    """Every legal plan, each as its mean cost, its risk and itself, the cheapest first."""
    found = []
    for ways in product(*problem.makers):
        for given in product([*ways, None], repeat=len(problem.prices)):
            loads = [Load(way, tuple(n for n, to in enumerate(given) if to is way)) for way in ways]
            if is_legal(plan := tuple(load for load in loads if load.wants)):
                found.append(plan)
    priced = [(mean_cost(problem, plan), risk_of_plan(plan), plan) for plan in dict.fromkeys(found)]
    return sorted(priced, key=lambda each: each[:2])


@cache
def solved(seed, wants=4, makers=2):
    """A random problem, with every plan for it."""
    problem = random_problem(seed, wants, makers)
    return problem, every_plan(problem)


def least_cost(plans, most_risk):
    return next(cost for cost, risk, _ in plans if risk <= most_risk)


def prices_of(problem):
    return np.array(problem.prices, float)


def given(plan):
    """A plan as the wants that each team of people makes."""
    return {load.way.people: load.wants for load in plan}
