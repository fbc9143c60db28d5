"""The party's plan as a timeline."""

from collections import defaultdict
from math import ceil
from typing import TYPE_CHECKING

from craftwright.app.reports.status import Status
from craftwright.app.reports.timeline import Lane, Timeline, TimelineRow, few_lanes

if TYPE_CHECKING:
    from craftwright.app.outfit.report import OutfitPlan


def plan_timeline(plan: "OutfitPlan", status: Status) -> Timeline | None:
    """Return a row for each person who makes something in a plan, or None if nothing is to be made."""
    people = {person.name: person for person in status.characters}
    deadline_day, lanes = plan.due_day - 1, defaultdict[str, list[Lane]](list)
    days: list[int] = []
    for line in sorted(plan.lines, key=lambda line: line.finish_day or 0):
        if line.who is None or line.finish_day is None:
            continue
        person = people.get(line.who) if line.how == "make" else None
        day_hours = person.day_hours if person else status.rules.calendar.day_hours
        start = max(line.finish_day - max(ceil(line.mean_hours / day_hours), 1) + 1, 1)
        lane = Lane(
            kind="own" if line.how == "make" else "order",
            title=f"{line.count} × {line.name}" if line.count > 1 else line.name,
            text=f"ends about {status.dates.show(line.finish_day)}",
            likely=(start, line.finish_day),
            deadline_day=deadline_day,
            is_at_risk=line.finish_day > deadline_day,
        )
        lanes[line.who].append(lane)
        days += [start, line.finish_day]
    if not lanes:
        return None
    rows = [TimelineRow(name=name, lanes=few_lanes(theirs)) for name, theirs in lanes.items()]
    return Timeline(first_day=min(status.day, *days), last_day=max(deadline_day, *days), rows=rows)
