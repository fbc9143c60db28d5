"""A plan line by line: who gets each thing, by when, and at what cost."""

from itertools import groupby
from math import ceil

from craftwright.app.outfit.lines import PlanLine
from craftwright.app.outfit.situation import Maker, Situation
from craftwright.campaign.state.records import Want
from craftwright.core.errors import listed
from craftwright.planner.search import Outcome


def _day(situation: Situation, maker: Maker, hours: float) -> int:
    clock = float(maker.first_hour) + hours / float(maker.pace)
    return situation.day + max(ceil(clock / int(situation.rules.calendar.day_hours) - 1e-9) - 1, 0)


def plan_lines(situation: Situation, outcome: Outcome) -> list[PlanLine]:
    """Return a line for each want on the list, in order."""
    found = [PlanLine(name=line.want.name, how="have", count=line.want.count) for line in situation.lines]

    def fill(place: int, **fields: object) -> None:
        found[place] = found[place].model_copy(update=fields)

    for held, items in situation.held.items():
        holders = listed(dict.fromkeys(situation.names.get(item.owner, "someone") for item, _ in items))
        fill(held, terms=f"on order for {holders}" if held in situation.on_order else f"held by {holders}")
    for n, price in zip(situation.open, situation.prices, strict=True):
        fill(n, how="buy", mean_cost=float(price or 0))
    jobs, loads = [line.job for line in situation.lines], {load.way.maker: load for load in outcome.plan}
    for number, maker in enumerate(situation.makers):
        queue, hours = [], 0.0
        for job, prospect in situation.ahead(maker):
            is_wanted = job.id in jobs and job.owner == maker.id
            queue.append((jobs.index(job.id) if is_wanted else None, prospect, "under way"))
        if load := loads.get(number):
            offers = situation.offers[load.way][1].offers
            terms = [offer.terms for want in load.wants if (offer := offers[want])]
            queue += zip([situation.open[want] for want in load.wants], load.prospects, terms, strict=True)
        for place, prospect, said in queue:
            hours += prospect.hours.mean
            if place is not None:
                fill(place, how="commission" if maker.fees else "make", who=maker.name, terms=said)
                fill(place, mean_hours=prospect.hours.mean, mean_cost=prospect.cost, fills=prospect.fills)
                fill(place, finish_day=_day(situation, maker, hours) if prospect.fills else None)
    return found


def merged_lines(situation: Situation, lines: list[PlanLine]) -> list[tuple[Want, PlanLine]]:
    """Merge the lines of a want such as “3 x bow”, where the same person gets them in the same way."""
    merged = []
    wants = [line.want for line in situation.lines]
    for want, run in groupby(zip(wants, lines, strict=True), lambda pair: pair[0]):
        alike: dict[object, list[PlanLine]] = {}
        for _, line in run:
            alike.setdefault((line.how, line.who, line.terms), []).append(line)
        for same in alike.values():
            sums = {
                name: sum(getattr(n, name) for n in same) for name in ("count", "mean_hours", "mean_cost")
            }
            merged.append((want, same[-1].model_copy(update=sums)))
    return merged
