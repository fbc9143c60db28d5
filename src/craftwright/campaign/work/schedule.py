"""How a downtime's hours are shared out, so that it comes out the same whoever works first.

A job with helpers is *booked*. Booked jobs take, in turn, the earliest times at which all their people
are free. Each reserves the most hours and coin that it could still need, and a crafter's other jobs get
what is left. A roll can only shrink a reservation, so no one is given an hour that they would have been
refused if the players had worked in another order.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from craftwright.campaign.state.records import ZERO, JobRecord, Worker
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.numbers import show

Spans = list[tuple[Fraction, Fraction]]


class Allowance(NamedTuple):
    """How much work a job may do now.

    Attributes:
        hours: The most hours that it may work, or None if there is no limit.
        reserve: The coin that its owner must keep for booked jobs.
        why: The refusal to show once those hours are used up.
        waits: Whether the limit comes from another job, which may yet release some hours.
    """

    hours: Fraction | None = None
    reserve: Fraction = ZERO
    why: Refusal | None = None
    waits: bool = False


@dataclass
class _Bookings:
    """One person's bookings so far.

    `left` is their hours left in the downtime. Jobs reserve `hours` and `coin` of theirs, and take the `busy`
    spans, which add up to `length`. Those spans are exact only if no earlier job is `undecided` by the dice.
    """

    left: Fraction
    busy: Spans = field(default_factory=list)
    length: Fraction = ZERO
    hours: Fraction = ZERO
    coin: Fraction = ZERO
    undecided: JobRecord | None = None


def _merged(spans: Iterable[tuple[Fraction, Fraction]]) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _earliest(busy: Spans, length: Fraction) -> Iterator[tuple[Fraction, Fraction]]:
    """Yield the earliest gaps between the busy spans that add up to this length."""
    now = ZERO
    for start, end in busy:
        if (taken := min(length, start - now)) > 0:
            yield now, now + taken
            length -= taken
        now = end
    if length:
        yield now, now + length


class Schedule:
    """The bookings of the open downtime. They are computed lazily, in the order in which they were made."""

    def __init__(self, view: View) -> None:
        self._view, self._closing = view, view.closing
        self._bookings: dict[str, _Bookings] = {}
        self._allowances: dict[str, Allowance] = {}
        self._reserved_hours: dict[str, Fraction] = {}
        self._placing = self._place_jobs()

    def allowance(self, job: JobRecord) -> Allowance:
        if self._closing is None:
            return Allowance()
        if not job.is_booked:
            booked = self._all_bookings_of(job.owner)
            waits = booked.undecided if booked.hours else None
            why = self._hours_reserved(job.owner, waits) if waits else self._out_of_hours(job, job.owner)
            return Allowance(max(booked.left - booked.hours, ZERO), booked.coin, why, bool(waits))
        while job.id not in self._allowances:
            next(self._placing)
        return self._allowances[job.id]

    def booked(self, job: JobRecord) -> Fraction:
        """Return the hours that a job reserves from each person who works on it."""
        self.allowance(job)
        return self._reserved_hours.get(job.id, ZERO)

    def held(self, who: str) -> Fraction:
        """Return how many of a person's hours are reserved for booked jobs."""
        if self._closing is None:
            return ZERO
        booked = self._all_bookings_of(who)
        return min(booked.hours, booked.left)

    def _all_bookings_of(self, who: str) -> _Bookings:
        for _ in self._placing:
            pass
        return self._bookings_of(who)

    def _bookings_of(self, who: str) -> _Bookings:
        if who not in self._bookings:
            self._bookings[who] = _Bookings(self._view.hours_left(self._view.get(Worker, who)) or ZERO)
        return self._bookings[who]

    def _place_jobs(self) -> Iterator[None]:
        view, past = self._view, defaultdict[str, dict[str, Fraction]](dict)
        for worker in view.workers():
            for job_id, length in view.shared_time(worker).items():
                past[job_id][worker.id] = length
        jobs = {job.id: job for job in view.jobs() if job.is_booked}
        ended = [view.get(JobRecord, job_id) for job_id in past.keys() - jobs.keys()]
        for job in sorted([*jobs.values(), *ended], key=lambda job: job.booking_order):
            self._place(job, past[job.id], is_live=job.id in jobs)
            yield

    def _place(self, job: JobRecord, past: dict[str, Fraction], is_live: bool) -> None:
        """Book a job into its people's time, after the jobs before it. `past` is the time that it has had."""
        people = job.people if is_live else ()
        everyone = [self._bookings_of(who) for who in dict.fromkeys((*people, *past))]
        behind = next((booked.undecided for booked in everyone if booked.undecided), None)
        busy = _merged(span for booked in everyone for span in booked.busy)
        length, hours, coin = max(past.values(), default=ZERO), ZERO, ZERO
        if is_live:
            # Until the dice have decided the earlier jobs, assume that none of them overlap.
            taken = sum(booked.length for booked in everyone) if behind else sum(b - a for a, b in busy)
            hours, coin = self._book(job, length, Fraction(taken), behind)
            length += hours / self._view.pace(*people)
        spans = list(_earliest(busy, length))
        for booked in everyone:
            booked.busy, booked.length = _merged([*booked.busy, *spans]), booked.length + length
            booked.undecided = booked.undecided or (job if hours else behind if length else None)
        for who in people:
            self._bookings_of(who).hours += hours
        self._bookings_of(job.owner).coin += coin

    def _book(
        self, job: JobRecord, worked: Fraction, taken: Fraction, behind: JobRecord | None
    ) -> tuple[Fraction, Fraction]:
        """Work out a job's allowance, and return the hours and coin that it reserves."""
        view, everyone = self._view, {who: self._bookings_of(who) for who in job.people}
        whole = ((self._closing or ZERO) - view.settings.hour - worked) * view.pace(*job.people)
        scarcest = min(everyone, key=lambda who: everyone[who].left - everyone[who].hours)
        free = everyone[scarcest].left - everyone[scarcest].hours
        room = max(ZERO, min(whole - taken * view.pace(*job.people), free))
        most = max(ZERO, min(whole, *(booked.left for booked in everyone.values()))) if behind else room
        if waits := behind if most > room else None:
            cause = f"{job.title} waits for {view.name(waits.owner)} to work on {waits.title}."
            why: Refusal = Illegal(cause, "That was booked first.")
        else:
            why = self._out_of_hours(job, scarcest if free == room else None)
        self._allowances[job.id] = Allowance(room, everyone[job.owner].coin, why, bool(waits))
        # A job that cannot go on reserves nothing, unless an earlier job may yet release coin for it.
        if not most or (not everyone[job.owner].coin and view.bench.hindrance(view, job)):
            return ZERO, ZERO
        hours, coin = view.bench.most_needed(view, job)
        self._reserved_hours[job.id] = min(hours, most)
        return min(hours, most), coin if hours else ZERO

    def _out_of_hours(self, job: JobRecord, who: str | None) -> Refusal:
        name = self._view.name
        cause = f"The people of {job.title} have no more hours together in this downtime."
        if who:
            subject = name(who) if who == job.owner else f"{name(job.owner)} needs {name(who)}, who"
            cause = f"{subject} has no hours left in this downtime."
        return Illegal(cause, "The work goes on when the GM grants more time.")

    def _hours_reserved(self, who: str, job: JobRecord) -> Refusal:
        name, hours = self._view.name, show(self.held(who))
        cause = f"{hours} h of {name(who)}'s time is booked, and waits on {job.title}."
        return Illegal(cause, f"What is not needed is released once {name(job.owner)} has worked on that.")
