"""Building the party's timeline from the open downtime's log and the jobs' forecasts."""

from collections import defaultdict
from fractions import Fraction
from itertools import groupby
from math import ceil
from typing import NamedTuple

from craftwright.app.reports.status import CharacterStatus, JobStatus, Status
from craftwright.app.reports.timeline import Days, Lane, Timeline, TimelineRow, few_lanes, joined
from craftwright.campaign.state.records import Character, JobRecord
from craftwright.campaign.state.storage import WorkEvent
from craftwright.campaign.state.view import View
from craftwright.core.errors import listed
from craftwright.core.numbers import counted, percent


class _Worked(NamedTuple):
    record: JobRecord
    days: list[Days]


def _days_worked(view: View, person: Character, events: list[WorkEvent]) -> dict[str, _Worked]:
    """Return the days on which someone has worked each job in the open downtime."""
    opening, day_hours = view.settings.day, view.day_hours(person)
    hours: Fraction | int = 0
    spans: dict[str, list[Days]] = defaultdict(list)
    for event in events:
        if event.kind == "stint" and person.id in event.who:
            first = max(opening + int(hours // day_hours), event.day - ceil(event.hours / day_hours))
            spans[event.job].append((min(first, event.day), event.day))
            hours += event.hours
        elif event.correction and spans.get(event.job):
            change = event.correction.hours.get(person.id, 0)
            first, last = spans[event.job].pop()
            last += ceil((hours + change) / day_hours) - ceil(hours / day_hours)
            earlier = [(start, min(end, last)) for start, end in spans[event.job]]
            spans[event.job] = [days for days in [*earlier, (first, last)] if days[0] <= days[1]]
            hours += change
    return {job: _Worked(view.get(JobRecord, job), days) for job, days in spans.items() if days}


def _order_lanes(view: View) -> list[Lane]:
    lanes = []
    for item in sorted(filter(view.on_order, view.items_with_due_days()), key=lambda item: item.due or 0):
        due = item.due or 0
        # The row's heading says "On order", so a bar says more only if the item is in another town.
        text = f"due on {view.date(due)}" if view.is_where_ordered(item) else view.on_order(item)
        title = f"{item.name} for {view.name(item.owner)}"
        lanes.append(Lane(kind="order", title=title, text=text, likely=(min(view.day_of(None), due), due)))
    return lanes


def _merge_alike(lanes: list[Lane]) -> list[Lane]:
    merged = []
    for (title, *_), run in groupby(lanes, lambda lane: (lane.title, lane.deadline_day, not lane.likely)):
        alike = list(run)
        merged.append(joined(alike, f"{len(alike)} × {title}") if alike[1:] else alike[0])
    return merged


class TimelineReader:
    """Reads the work done so far in a transaction. `timeline` adds the forecasts after that has ended."""

    def __init__(self, view: View) -> None:
        settings = view.settings
        self._dates, self._first_day = settings.dates, view.day_of(None)
        self._closing_day = settings.day + settings.downtime.days - 1 if settings.downtime else None
        events = list(view.storage.downtime_work()) if settings.downtime else []
        self._finished = {event.job for event in events if event.kind == "finish"}
        characters = view.all(Character)
        self._names = {person.id: person.name for person in characters}
        self._worked = {person.id: _days_worked(view, person, events) for person in characters}
        self._jobs = [(job, job.people) for job in view.jobs()]
        self._orders = _order_lanes(view)

    def timeline(self, status: Status) -> Timeline | None:
        """Return the timeline, or None if no downtime is open and no work is under way."""
        jobs = {job.id: job for person in status.characters for job in person.jobs}
        rows = [self._row(person, jobs) for person in status.characters]
        if self._orders:
            rows.append(TimelineRow(name="On order", lanes=few_lanes(_merge_alike(self._orders))))
        lanes = [lane for row in rows for lane in row.lanes]
        if not lanes:
            return None
        ends = [days[1] for lane in lanes for days in (lane.likely, lane.spread) if days]
        ends += [lane.deadline_day for lane in lanes if lane.deadline_day]
        last_day = self._closing_day or max([self._first_day, *ends])
        return Timeline(first_day=self._first_day, last_day=last_day, rows=rows)

    def _row(self, person: CharacterStatus, jobs: dict[str, JobStatus]) -> TimelineRow:
        worked = dict(self._worked[person.id])
        ahead = []
        for record, people in self._jobs:
            if person.id in people:
                done = worked.pop(record.id).days if record.id in worked else []
                ahead.append(self._job_lane(person.id, record, jobs[record.id], done))
        past = _merge_alike([self._past_lane(each) for each in worked.values()])
        if past[2:]:
            past = [joined(past, counted(len(worked), "earlier job"))]
        lanes = [*past, *few_lanes(_merge_alike(ahead)), *self._free_lanes(person, ahead)]
        # A helper's work lies on the days of the job's crafter, which may be later than their own.
        day = max([person.day, *(last for lane in lanes for _, last in lane.done)])
        return TimelineRow(name=person.name, number=person.number, day=day, lanes=lanes)

    def _past_lane(self, worked: _Worked) -> Lane:
        record, day = worked.record, self._dates.show(worked.days[-1][1])
        text = f"ended on {day}" if record.gone and record.id in self._finished else f"left on {day}"
        return Lane(kind="own", title=record.name, text=text, job=int(record.number), done=worked.days)

    def _job_lane(self, who: str, record: JobRecord, job: JobStatus, done: list[Days]) -> Lane:
        others = [(self._names | job.helpers)[each] for each in record.people if each != who]
        timing = job.timing
        lane = Lane(
            kind="joint" if others else "own",
            title=f"{job.name}, with {listed(others)}" if others else job.name,
            text="held up" if job.waits else "no end in sight",
            job=job.number,
            done=done,
            deadline_day=timing.deadline_day if timing else None,
            is_at_risk=True,
        )
        if not (timing and timing.end_days):
            return lane
        start, ends = timing.start_days[50], timing.end_days
        if record.only_opens(who):  # A designer is free again long before the building is done.
            return lane.model_copy(update={"text": "only designs it", "is_at_risk": False})
        parts = [f"ends about {self._dates.show(ends[50])}"]
        is_at_risk = self._closing_day is not None and ends[50] > self._closing_day
        if is_at_risk:
            parts = ["unlikely to end in this downtime"]
        if timing.is_overdue:
            parts.append("deadline missed")
            is_at_risk = True
        elif timing.p_deadline is not None and timing.p_deadline < 0.99:
            parts.append(f"{percent(timing.p_deadline)} chance to be in time")
            is_at_risk |= timing.p_deadline < 0.5
        forecast = {"likely": (start, ends[50]), "spread": (ends[10], ends[90]), "is_at_risk": is_at_risk}
        return lane.model_copy(update=forecast | {"text": "; ".join(parts)})

    def _free_lanes(self, person: CharacterStatus, ahead: list[Lane]) -> list[Lane]:
        """Return a lane for the whole days that someone should have to spare, if there are any."""
        if self._closing_day is None or person.hours_left is None:
            return []
        hours = float(person.hours_left)
        if any(lane.likely is None for lane in ahead):
            hours -= person.queue_hours
        first = self._closing_day + 1 - int(hours // person.day_hours)
        first = max([first, *(lane.likely[1] + 1 for lane in ahead if lane.likely)])
        if first > self._closing_day:
            return []
        days = counted(self._closing_day - first + 1, "day")
        text = f"from about {self._dates.show(first)}" if ahead else f"now, for {days}"
        return [Lane(kind="free", title="Free", text=text, likely=(first, self._closing_day))]
