"""Finding what a plan that falls short would need: more days, more coin or a shorter list."""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil, inf
from typing import NamedTuple, TypeVar

from craftwright.planner.problem import Load, Plan, Problem, Tick
from craftwright.planner.readiness import readiness
from craftwright.planner.search import Outcome, Search

T = TypeVar("T")
_MOST_DAYS, _MOST_LEFT_OUT = 400, 4


class Gap(NamedTuple):
    """Remedies that would each be enough: more `days`, more `coin`, or a list `without` one want.

    If none is enough alone, `both` has the days and the coin that are enough together.
    """

    days: int | None = None
    coin: float | None = None
    without: int | None = None
    both: tuple[int, float] | None = None


def _plan_with_chance(problem: Problem, confidence: float, tick: Tick) -> Outcome | None:
    """Find a plan with this chance. If money may run out too, ask for more certainty of time to make up."""
    search = Search(problem, tick)
    for chance in (confidence, confidence**0.5, confidence**0.05):
        if (outcome := search.quick_best(chance)) is None or outcome.reaches(confidence):
            return outcome
        if outcome.readiness.chance < confidence * outcome.readiness.in_time_chance / 2:
            break  # The money is far too short, and a safer plan is dearer still.
    return None


def _with_more_days(problem: Problem, day_hours: dict[int, float], days: int) -> Problem:
    """Return the problem with a later deadline. Its ways keep their order."""
    ways = [replace(way, hours=way.hours + days * day_hours[way.maker]) for way in problem.ways]
    return replace(problem, ways=ways)


def more_days(
    problem: Problem, day_hours: dict[int, float], confidence: float, tick: Tick
) -> tuple[int, Plan] | None:
    """Find the fewest extra days that are enough, and that plan, expressed in this problem's ways."""

    def plan_for(days: int) -> Plan | None:
        longer = _with_more_days(problem, day_hours, days)
        outcome = _plan_with_chance(longer, confidence, tick)
        return outcome and tuple(
            Load(problem.ways[longer.ways.index(way)], wants) for way, wants in outcome.plan
        )

    few, many = 0, 1
    while (plan := plan_for(many)) is None:
        few, many = many, many * 4
        if few >= _MOST_DAYS:
            return None
    while many - few > 1:
        if (found := plan_for(middle := (few + many) // 2)) is None:
            few = middle
        else:
            many, plan = middle, found
    return many, plan


def more_coin(problem: Problem, confidence: float, tick: Tick) -> float | None:
    """Find the least extra coin and budget with which a cheap plan that is in time has this chance."""
    search, unit = Search(replace(problem, coin=inf, budget=None), tick), problem.smallest_coin

    def least_for(outcome: Outcome) -> float:
        short, enough = 0, ceil((outcome.cost + sum(outcome.readiness.purses.values()) + aside) / unit)
        while enough - short > 1:
            more = (middle := (short + enough) // 2) * unit
            budget = None if problem.budget is None else problem.budget + more
            richer = replace(problem, coin=problem.coin + more, budget=budget)
            if readiness(richer, outcome.plan).chance >= confidence:
                enough = middle
            else:
                short = middle
        return enough * unit

    aside = sum(ways[0].aside for ways in problem.makers) - min(problem.budget or 0, 0)
    timely = filter(None, (search.quick_best(confidence**power) for power in (0.9, 0.4, 0.05)))
    return min((least_for(outcome) for outcome in timely if outcome.reaches(confidence)), default=None)


def days_and_coin(
    problem: Problem, day_hours: dict[int, float], confidence: float, tick: Tick
) -> tuple[int, float] | None:
    """Find the fewest extra days that are enough with unlimited coin, and the coin that is then needed."""
    longer = more_days(replace(problem, coin=inf, budget=None), day_hours, confidence**0.9, tick)
    if longer is None:
        return None
    coin = more_coin(_with_more_days(problem, day_hours, longer[0]), confidence, tick)
    return (longer[0], coin) if coin else None


def one_fewer(problem: Problem, sizes: list[float], confidence: float, tick: Tick) -> int | None:
    """Find a want, as small as possible, that could be left out so that the rest would be ready."""

    def will_do(want: int) -> bool:
        ways = [replace(way, prospects=_without(way.prospects, want), opening=None) for way in problem.ways]
        return bool(
            _plan_with_chance(
                replace(problem, prices=_without(problem.prices, want), ways=ways), confidence, tick
            )
        )

    order = sorted(range(len(sizes)), key=sizes.__getitem__)
    hardest = [want for want in reversed(order) if problem.prices[want] is None][:_MOST_LEFT_OUT]
    if len(order) < 2 or (found := next(filter(will_do, dict.fromkeys([order[-1], *hardest])), None)) is None:
        return None
    smaller = order[: order.index(found)]
    return next(filter(will_do, smaller[:: len(smaller) // _MOST_LEFT_OUT + 1]), found)


def _without(each: Sequence[T], place: int) -> list[T]:
    return [*each[:place], *each[place + 1 :]]
