"""The other plans that a party might choose: cheaper and less sure, or dearer and surer."""

from craftwright.core.model import Model
from craftwright.planner.search import Outcome, Search
from craftwright.planner.small import MAX_WANTS

_NOTICEABLE, _WORTH_SHOWING = 5e-4, 0.01


class Tradeoff(Model):
    """One of the plans on offer. Ask again with its number as `pick` to see it in full, or to start it."""

    pick: int
    is_shown: bool
    p_ready: float
    p_in_time: float
    p_money: float | None
    mean_cost: float


def _chances_to_try(search: Search, best: Outcome, confidence: float) -> list[float]:
    is_short = len(search.problem.prices) <= MAX_WANTS
    usual = (0.5, 0.9, 0.99) if is_short else (0.5, 0.99)
    chances = [chance for chance in usual if chance != confidence]
    if not best.reaches(confidence):
        # The last point or two of the likeliest plan's chance is often most of its cost.
        shares = (0.99, 0.95, 0.8) if is_short else (0.95,)
        chances += [best.readiness.in_time_chance * share for share in shares]
        chances.append(confidence)
    return sorted(chance for chance in chances if chance >= _WORTH_SHOWING)


def _adds_something(outcome: Outcome, cheaper: list[Outcome]) -> bool:
    """Return whether a plan is likelier than each cheaper one, or would be if the money could be found."""
    found = outcome.readiness
    return found.in_time_chance > _WORTH_SHOWING and all(
        found.chance > each.readiness.chance + _NOTICEABLE
        or found.in_time_chance > each.readiness.in_time_chance + _NOTICEABLE
        for each in cheaper
    )


def tradeoffs(search: Search, best: Outcome, confidence: float) -> list[Outcome]:
    """Return the best plan and the cheapest plans at some other chances, the cheapest first."""
    found = [best, *filter(None, map(search.quick_best, _chances_to_try(search, best, confidence)))]
    if None not in search.problem.prices:
        found.append(search.evaluate(()))
    rows: list[Outcome] = []
    for outcome in sorted(found, key=lambda each: (round(each.cost, 6), -each.readiness.chance)):
        if outcome is best or (abs(outcome.cost - best.cost) > 1e-6 and _adds_something(outcome, rows)):
            rows.append(outcome)
    return rows
