"""Forecasts for a campaign: when each job should end, and the time and cost of each person's queue."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from math import ceil, floor
from typing import NamedTuple

from craftwright.app.forecasts import forecast_text
from craftwright.app.forecasts.queue_hours import (
    NOTHING,
    ROUNDING,
    Forecast,
    Total,
    left_over_after,
    outlook_after,
)
from craftwright.campaign.state.records import Character, JobRecord, Worker
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import deadline_text, hours_gone, hours_until, last_day, under_order
from craftwright.core.errors import Refusal
from craftwright.core.model import Keyed
from craftwright.engine.distribution import Distribution
from craftwright.engine.timing import LIKELY, Outlook, Timing

_PERCENTILES = (10, 50, 90)


class Queue(NamedTuple):
    """The mean hours and cost of all that one character is making or helping with."""

    hours: float
    cost: float
    text: str
    warnings: list[str]


class _Person(NamedTuple):
    """Someone who works, with the hours that they have `left` in any downtime and their `means` to pay."""

    name: str
    left: float | None
    means: float


class _Deadline(NamedTuple):
    day: int
    text: str
    hours_away: float


class _Job(NamedTuple):
    """The facts of a job that its forecast needs.

    Attributes:
        gone: The hours that pass before it can next be worked.
        day_hours: How long its people work each day.
        stalled: Whether its helpers, workshop or source stop it. It then has no end day, and delays no one.
    """

    record: JobRecord
    people: tuple[str, ...]
    forecast: Forecast
    gone: float
    day_hours: int
    deadline: _Deadline | None
    stalled: bool


class _Place(NamedTuple):
    """A job in its queue: the hours `before` it starts, its own forecast, and the hours `until` it ends."""

    before: Total
    outlook: Outlook | Refusal
    until: Total


class Queues:
    """The queues of these jobs' people. Make it in a transaction, and call its methods after that ends."""

    def __init__(self, view: View, jobs: Iterable[JobRecord]) -> None:
        self._rules, self._day, self._dates = view.rules, view.settings.day, view.settings.dates
        self._earliest_day, self._keeps_stock = view.day_of(None), view.bench.keeps_stock
        self._jobs: dict[str, _Job] = {}
        for record in sorted(jobs, key=lambda job: job.order):
            with suppress(Refusal):  # The job's hindrance says why.
                self._jobs[record.id] = _read_job(view, record)
        people = {who for job in self._jobs.values() for who in job.people}
        self._people = {who: _read_person(view, who) for who in people}
        limits = [person.left for person in self._people.values() if person.left]
        limits += [job.deadline.hours_away for job in self._jobs.values() if job.deadline]
        self._horizon = max(limits, default=0)

    @classmethod
    def around(cls, view: View, jobs: list[JobRecord]) -> "Queues":
        """Read the queues that these jobs are in or would join, and any others that can delay those."""
        found, everything = {job.id: job for job in jobs}, view.jobs() if jobs else []
        while True:
            people = {who for job in found.values() for who in job.people}
            more = {j.id: j for j in everything if j.id not in found and not people.isdisjoint(j.people)}
            if not more:
                return cls(view, found.values())
            found |= more

    def _then(self, total: Total, job: _Job, who: str) -> Total:
        return total.then(job.forecast, job.record.only_opens(who), self._horizon)

    @cached_property
    def _places(self) -> dict[str, _Place]:
        places, going = {}, list[_Job]()
        totals = dict.fromkeys(self._people, NOTHING)
        for job in self._jobs.values():
            record, before = job.record, totals[job.record.owner]
            if record.helpers:
                # Where two people both have work ahead, none of it is counted on to overlap.
                before = NOTHING
                for other in going:
                    if not set(other.people).isdisjoint(job.people):
                        before = self._then(before, other, record.owner)
            until = self._then(before, job, record.owner)
            places[record.id] = _Place(before, outlook_after(before, job.forecast), until)
            if not job.stalled:
                going.append(job)
                totals |= {who: self._then(totals[who], job, who) for who in job.people}
        return places

    def outlook(self, job: str) -> Outlook | Refusal | None:
        return self._places[job].outlook if job in self._places else None

    def ahead(self, job: str) -> Distribution | None:
        """Return the hours of other work that come before a job, if any do."""
        place = self._places.get(job)
        return place.before.hours if place and place.before.jobs else None

    def _hours_left(self, job: _Job) -> float | None:
        lefts = [self._people[who].left for who in job.people]
        return min((left for left in lefts if left is not None), default=None)

    def _days(self, job: _Job, total: Total) -> dict[int, float]:
        """Return the days from this dawn until a job's people have worked these hours, by percentile."""
        gone = job.gone / self._rules.calendar.day_hours
        return {percent: gone + total.percentile(percent) / job.day_hours for percent in _PERCENTILES}

    def timing(self, job_id: str) -> Timing | None:
        """Return where a job falls on the calendar, or None if it has no forecast."""
        if not isinstance(outlook := self.outlook(job_id), Outlook):
            return None
        job, (before, _, until) = self._jobs[job_id], self._places[job_id]
        timing, left = Timing(), self._hours_left(job)
        if not job.stalled:
            ends = {
                p: self._day + max(ceil(days - ROUNDING) - 1, 0) for p, days in self._days(job, until).items()
            }
            starts = {p: self._day + floor(days + ROUNDING) for p, days in self._days(job, before).items()}
            chance = left_over = None
            if left is not None:
                chance = until.chance_within(left)
                if chance < LIKELY and before.percentile(50) < left:
                    left_over = left_over_after(before, job.forecast, left)
            # Someone who lags has hours to catch up on, but whatever they do with them happens today.
            ends = {p: max(day, self._earliest_day) for p, day in ends.items()}
            starts = {p: min(max(day, self._earliest_day), ends[p]) for p, day in starts.items()}
            timing = Timing(start_days=starts, end_days=ends, p_done=chance, left_over=left_over)
        if due := job.deadline:
            in_time = None if job.stalled else until.chance_within(due.hours_away)
            is_overdue = due.hours_away <= 0 and not in_time
            timing = timing.model_copy(
                update={"deadline_day": due.day, "p_deadline": in_time, "is_overdue": is_overdue}
            )
        need = forecast_text.TimeNeeded(until.percentile(50), left or 0, job.day_hours, bool(before.jobs))
        lines = forecast_text.end_lines(timing, need, self._dates, self._rules)
        if due:
            lines.append(forecast_text.deadline_line(timing, due.text, outlook.assumes))
        return timing.model_copy(update={"lines": lines})

    def _jobs_of(self, who: str) -> list[tuple[_Job, Outlook]]:
        """Return each job that someone works on and that has a forecast, in order."""
        found = ((job, self.outlook(i)) for i, job in self._jobs.items() if who in job.people)
        return [(job, outlook) for job, outlook in found if isinstance(outlook, Outlook)]

    def _cost(self, who: str) -> float:
        return sum(outlook.cost for job, outlook in self._jobs_of(who) if job.record.owner == who)

    def queue(self, who: str) -> Queue | None:
        """Return the total of someone's jobs and help, or None if they have none."""
        going, cost = [job for job, _ in self._jobs_of(who) if not job.stalled], self._cost(who)
        if not going and not cost:
            return None
        person, total = self._people[who], NOTHING
        for job in going:
            total = self._then(total, job, who)
        time, warnings = forecast_text.queue_time(total.mean, person.left), []
        if not going:
            time = forecast_text.ALL_STALLED
        elif person.left is not None:
            chances = [
                self._places[job.record.id].until.chance_within(self._hours_left(job) or 0)
                for job in going
                if not job.record.only_opens(who)
            ]
            if min(chances, default=total.chance_within(person.left)) < LIKELY:
                warnings.append(f"{person.name}'s work does not fit this downtime. {time}")
        if not cost:
            return Queue(total.mean, cost, time, warnings)
        money = forecast_text.queue_money(cost, person.name, person.means, self._rules, self._keeps_stock)
        if cost > person.means + ROUNDING:
            warnings.append(f"{person.name}'s work costs more than they have. {money}")
        return Queue(total.mean, cost, f"{time} {money}", warnings)

    def warnings_for(self, job_id: str, pays_by_the_day: bool) -> list[str]:
        """Return what would stop a new job part-way: wages that outrun the purse, or a helper with no hours.

        Args:
            job_id: The job, or the last of several that are started together.
            pays_by_the_day: Whether it pays wages or rent as it goes.
        """
        if job_id not in self._jobs:
            return []
        record, warnings = self._jobs[job_id].record, list[str]()
        if not (pays_by_the_day or record.helpers):
            return warnings
        crafter, cost = self._people[record.owner], self._cost(record.owner)
        if pays_by_the_day and cost > crafter.means + ROUNDING:
            warnings.append(forecast_text.coin_runs_out(crafter.name, cost, crafter.means, self._rules))
        for who in record.helpers:
            if (left := self._people[who].left) is None:
                continue
            before = NOTHING
            for job, _ in self._jobs_of(who):
                if job.record.order < record.order and not job.stalled:
                    before = self._then(before, job, who)
            free = max(left - before.percentile(50), 0)
            needed = self._then(NOTHING, self._jobs[job_id], who).percentile(50)
            if not free or free < min(needed, crafter.left or 0):
                warnings.append(forecast_text.helper_is_short(self._people[who].name, free, needed))
        return warnings


def _read_job(view: View, record: JobRecord) -> _Job:
    forecast, deadline = Keyed(*view.bench.outlook(view, record)), None
    if (due := under_order(record, record.waiting).deadline) is not None:
        deadline = _Deadline(last_day(due), deadline_text(view, due), float(hours_until(view, record, due)))
    is_out_of_reach = record.place and not view.is_at_hand(record.place)
    stalled = bool((record.helpers or is_out_of_reach) and view.bench.hindrance(view, record))
    day_hours = view.shortest_day(*record.people)
    return _Job(
        record, record.people, forecast, float(hours_gone(view, record)), day_hours, deadline, stalled
    )


def _read_person(view: View, who: str) -> _Person:
    worker = view.get(Worker, who)
    left = view.hours_left(worker)
    means = view.bench.means(view, worker) if isinstance(worker, Character) else 0
    return _Person(worker.name, None if left is None else float(left), float(means))
