"""Whether a rented workshop would repay its rent."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from craftwright.campaign.state.view import View
from craftwright.rulesets.workshop.campaign.jobs import suitable
from craftwright.rulesets.workshop.campaign.records import WorkshopRecord
from craftwright.rulesets.workshop.campaign.work import cost_an_hour, job_now
from craftwright.rulesets.workshop.odds.endings import endings
from craftwright.rulesets.workshop.options import WorkshopChoices, goal_of
from craftwright.rulesets.workshop.rules.job import WorkshopJob


def rent_advice(view: View, record: WorkshopRecord, choices: WorkshopChoices) -> Callable[[], list[str]]:
    """Return a function that names a rented workshop in which the job would earn more, if there is one."""
    if not record.place or record.item or record.answers:
        return list
    plan, market = job_now(view, record).plan, view.market
    rented = [shop for shop in suitable(view, plan) if shop.rent and shop.id != record.place]
    moved = {shop.name: record.model_copy(update={"place": shop.id}) for shop in rented}
    cases = {name: (job_now(view, r), cost_an_hour(view, r)) for name, r in ({"": record} | moved).items()}

    def a_day(job: WorkshopJob, cost: Fraction) -> float:
        ends = replace(endings(job, choices.fast, goal_of(job, choices)), wage=cost)
        if not (ends.profit and ends.value):
            return 0
        unpaid = ends.value.mean * float(1 - market.pays) if market else 0
        return (ends.profit.mean - unpaid) / ends.hours.mean * plan.rules.calendar.day_hours

    def notes() -> list[str]:
        earned = {name: a_day(*case) for name, case in cases.items()}
        if not (best := max(earned, key=earned.__getitem__)):
            return []
        there, here = (plan.rules.coins.show(earned[name]) for name in (best, ""))
        prices = " at the market's prices" if market else ""
        return [f"{best} would earn more after its rent: about {there} a day{prices}, against {here}."]

    return notes if rented else list
