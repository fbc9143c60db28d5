"""How a downtime's hours are shared out, so that it comes out the same whoever works first.

A job with helpers is *booked*. Booked jobs take, in turn, the earliest times at which all their people
are free, and each holds the most hours and coin that it could still need. Everything else is a
crafter's own work, which fills whatever those leave. Dice only ever release what was held, so no one
is given an hour that another order of play would have denied them.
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
class _Diary:
    """One person's bookings so far.

    `open` is an earlier job whose length the dice have yet to decide. `busy` is exact only if there is none.
    """

    left: Fraction
    busy: Spans = field(default_factory=list)
    length: Fraction = ZERO
    hours: Fraction = ZERO
    coin: Fraction = ZERO
    open: JobRecord | None = None


def _merged(spans: Iterable[tuple[Fraction, Fraction]]) -> Spans:
    merged: Spans = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def _earliest(busy: Spans, length: Fraction) -> Iterator[tuple[Fraction, Fraction]]:
    """The first free spans that add up to this length."""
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
        self._diaries: dict[str, _Diary] = {}
        self._allowances: dict[str, Allowance] = {}
        self._booked: dict[str, Fraction] = {}
        self._to_lay = self._lay_out()

    def allowance(self, job: JobRecord) -> Allowance:
        if self._closing is None:
            return Allowance()
        if not job.is_booked:
            diary = self._whole_diary(job.owner)
            waits = diary.open if diary.hours else None
            why = self._booked_for(job.owner, waits) if waits else self._spent(job, job.owner)
            return Allowance(max(diary.left - diary.hours, ZERO), diary.coin, why, bool(waits))
        while job.id not in self._allowances:
            next(self._to_lay)
        return self._allowances[job.id]

    def booked(self, job: JobRecord) -> Fraction:
        """Return the hours that a job reserves from each person who works on it."""
        self.allowance(job)
        return self._booked.get(job.id, ZERO)

    def held(self, who: str) -> Fraction:
        """Return how many of a person's hours are reserved for booked jobs."""
        return ZERO if self._closing is None else min((diary := self._whole_diary(who)).hours, diary.left)

    def _whole_diary(self, who: str) -> _Diary:
        for _ in self._to_lay:
            pass
        return self._diary(who)

    def _diary(self, who: str) -> _Diary:
        if who not in self._diaries:
            self._diaries[who] = _Diary(self._view.hours_left(self._view.get(Worker, who)) or ZERO)
        return self._diaries[who]

    def _lay_out(self) -> Iterator[None]:
        view, past = self._view, defaultdict[str, dict[str, Fraction]](dict)
        for worker in view.workers():
            for job_id, length in view.shared_time(worker).items():
                past[job_id][worker.id] = length
        jobs = {job.id: job for job in view.jobs() if job.is_booked}
        ended = [view.get(JobRecord, job_id) for job_id in past.keys() - jobs.keys()]
        for job in sorted([*jobs.values(), *ended], key=lambda job: job.booking_order):
            self._lay(job, past[job.id], is_live=job.id in jobs)
            yield

    def _lay(self, job: JobRecord, past: dict[str, Fraction], is_live: bool) -> None:
        people = job.people if is_live else ()
        diaries = [self._diary(who) for who in dict.fromkeys((*people, *past))]
        behind = next((diary.open for diary in diaries if diary.open), None)
        busy = _merged(span for diary in diaries for span in diary.busy)
        length, hours, coin = max(past.values(), default=ZERO), ZERO, ZERO
        if is_live:
            # Until the jobs ahead are settled, count on none of them overlapping another.
            taken = sum(diary.length for diary in diaries) if behind else sum(b - a for a, b in busy)
            hours, coin = self._book(job, length, Fraction(taken), behind)
            length += hours / self._view.pace(*people)
        spans = list(_earliest(busy, length))
        for diary in diaries:
            diary.busy, diary.length = _merged([*diary.busy, *spans]), diary.length + length
            diary.open = diary.open or (job if hours else behind if length else None)
        for who in people:
            self._diary(who).hours += hours
        self._diary(job.owner).coin += coin

    def _book(
        self, job: JobRecord, worked: Fraction, taken: Fraction, behind: JobRecord | None
    ) -> tuple[Fraction, Fraction]:
        """Settle a job's allowance, and return the hours and coin that it holds."""
        view, diaries = self._view, {who: self._diary(who) for who in job.people}
        whole = ((self._closing or ZERO) - view.settings.hour - worked) * view.pace(*job.people)
        scarcest = min(diaries, key=lambda who: diaries[who].left - diaries[who].hours)
        free = diaries[scarcest].left - diaries[scarcest].hours
        room = max(ZERO, min(whole - taken * view.pace(*job.people), free))
        most = max(ZERO, min(whole, *(diary.left for diary in diaries.values()))) if behind else room
        if waits := behind if most > room else None:
            cause = f"{job.title} waits for {view.name(waits.owner)} to work on {waits.title}."
            why: Refusal = Illegal(cause, "That was booked first.")
        else:
            why = self._spent(job, scarcest if free == room else None)
        self._allowances[job.id] = Allowance(room, diaries[job.owner].coin, why, bool(waits))
        # What cannot go on holds nobody up, unless an earlier job may yet give back the coin that it lacks.
        if not most or (not diaries[job.owner].coin and view.bench.hindrance(view, job)):
            return ZERO, ZERO
        hours, coin = view.bench.most_needed(view, job)
        self._booked[job.id] = min(hours, most)
        return min(hours, most), coin if hours else ZERO

    def _spent(self, job: JobRecord, who: str | None) -> Refusal:
        name = self._view.name
        cause = f"The people of {job.title} have no more hours together in this downtime."
        if who:
            subject = name(who) if who == job.owner else f"{name(job.owner)} needs {name(who)}, who"
            cause = f"{subject} has no hours left in this downtime."
        return Illegal(cause, "The work goes on when the GM grants more time.")

    def _booked_for(self, who: str, job: JobRecord) -> Refusal:
        name, hours = self._view.name, show(self.held(who))
        cause = f"{hours} h of {name(who)}'s time is booked, and waits on {job.title}."
        return Illegal(cause, f"What is not needed is released once {name(job.owner)} has worked on that.")
