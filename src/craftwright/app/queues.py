"""Each person's queue: what it comes to, when each job should end, and whether it fits the downtime."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import ceil
from typing import NamedTuple

from craftwright.campaign.records import Character, JobRecord, Worker
from craftwright.campaign.view import View
from craftwright.core.errors import Refusal
from craftwright.core.model import Keyed
from craftwright.core.numbers import percent, show
from craftwright.engine.charts import Outlook
from craftwright.engine.distribution import Distribution

_FITS = 0.5


_Forecast = Keyed[Callable[[], Outlook]]


@lru_cache(maxsize=2048)
def _worked_out(forecast: _Forecast) -> Outlook | Refusal:
    try:
        return forecast.value()
    except Refusal as refusal:
        return refusal


@dataclass(frozen=True, eq=False)
class _Total:
    """The hours of a run of jobs, by which the next total is looked up."""

    hours: Distribution


_NOTHING = _Total(Distribution.of([(0, 1.0)]))


@lru_cache(maxsize=2048)
def _then(total: _Total, forecast: _Forecast, only_opens: bool) -> _Total:
    outlook = _worked_out(forecast)
    return total if isinstance(outlook, Refusal) else _Total(total.hours.plus(_part(outlook, only_opens)))


def _part(outlook: Outlook, only_opens: bool) -> Distribution:
    return outlook.opening if only_opens and outlook.opening else outlook.hours


class Turn(NamedTuple):
    """When a job should end, and the chance that the open downtime has the hours for it."""

    day: int
    chance: float | None


class Queue(NamedTuple):
    """One character's jobs and help in all, by their means."""

    hours: float
    cost: float
    text: str
    warnings: list[str]


class _Person(NamedTuple):
    name: str
    spent: float
    shared: float
    pace: float
    left: float | None
    means: float


class Queues:
    """The queues of these jobs' people. It is read in a transaction, and worked out after that has ended."""

    def __init__(self, view: View, jobs: Iterable[JobRecord]) -> None:
        self._jobs = sorted(jobs, key=lambda job: job.order)
        self._rules, self._day = view.rules, view.settings.day
        self._length = float((view.closing or 0) - view.settings.hour)
        self._forecasts: dict[str, _Forecast] = {}
        for job in self._jobs:
            with suppress(Refusal):  # The job's hindrance says why.
                self._forecasts[job.id] = Keyed(*view.bench.outlook(view, job))
        # A booked job that cannot go on holds no one up.
        self._stalled = {job.id for job in self._jobs if job.helpers and view.bench.hindrance(view, job)}
        self._people = {who: _person(view, who) for who in {who for job in self._jobs for who in job.people}}

    @classmethod
    def around(cls, view: View, jobs: list[JobRecord]) -> "Queues":
        """The queues that these jobs are in or would join, and any that those wait on in turn."""
        found, everything = {job.id: job for job in jobs}, view.jobs() if jobs else []
        while True:
            people = {who for job in found.values() for who in job.people}
            more = {j.id: j for j in everything if j.id not in found and not people.isdisjoint(j.people)}
            if not more:
                return cls(view, found.values())
            found |= more

    def outlook(self, job: str) -> Outlook | Refusal | None:
        return self._outlooks.get(job)

    @cached_property
    def _outlooks(self) -> dict[str, Outlook | Refusal]:
        return {job: _worked_out(forecast) for job, forecast in self._forecasts.items()}

    def _mean(self, job: JobRecord, who: str) -> tuple[float, float]:
        """The hours that someone gives to a job, and what it costs."""
        outlook = self.outlook(job.id)
        return (
            (_part(outlook, job.only_opens(who)).mean, outlook.cost)
            if isinstance(outlook, Outlook)
            else (0, 0)
        )

    def _ahead(self, job: JobRecord) -> list[JobRecord]:
        earlier = self._jobs[: [each.id for each in self._jobs].index(job.id)]
        going = (other for other in earlier if other.id not in self._stalled)
        return [other for other in going if not set(other.people).isdisjoint(job.people)]

    def _total(
        self, jobs: list[JobRecord], who: str, total: _Total = _NOTHING, limit: float | None = None
    ) -> _Total:
        for job in jobs:
            if job.id in self._forecasts and (limit is None or total.hours.values[0] <= limit):
                total = _then(total, self._forecasts[job.id], job.only_opens(who))
        return total

    def ahead(self, job: JobRecord) -> Distribution | None:
        """The hours of other work that come before a job, if any do."""
        return self._total(jobs, job.owner).hours if (jobs := self._ahead(job)) else None

    @cached_property
    def turns(self) -> dict[str, Turn]:
        day, turns = self._rules.calendar.day_hours, {}
        busy = {who: person.spent for who, person in self._people.items()}
        joint = {who: person.shared for who, person in self._people.items()}
        totals = dict.fromkeys(self._people, _NOTHING)
        for job in (job for job in self._jobs if job.id not in self._stalled):
            people, hours = {who: self._people[who] for who in job.people}, self._mean(job, job.owner)[0]
            for who, person in people.items():
                busy[who] += self._mean(job, who)[0] / person.pace
            end = busy[job.owner]
            if job.is_booked:
                end = max(map(joint.__getitem__, people)) + hours / min(p.pace for p in people.values())
                joint |= dict.fromkeys(people, end)
                end = max(end, busy[job.owner])
            chance = None
            if lefts := [person.left for person in people.values() if person.left is not None]:
                for who, person in people.items():
                    totals[who] = self._total([job], who, totals[who], person.left)
                # Where two people both have work ahead, none of it is counted on to overlap.
                total = totals[job.owner]
                if job.helpers:
                    total = self._total([*self._ahead(job), job], job.owner, limit=min(lefts))
                chance = total.hours.at_most(min(lefts) + 1e-9)
                if chance >= _FITS:  # A rare long delay can put the mean past an end that is likely met.
                    end = min(end, self._length)
            if isinstance(self.outlook(job.id), Outlook):
                turns[job.id] = Turn(self._day + max(ceil(end / day - 1e-9) - 1, 0), chance)
        return turns

    def queue(self, who: str) -> Queue | None:
        theirs = [j for j in self._jobs if who in j.people and isinstance(self.outlook(j.id), Outlook)]
        cost = sum(self._mean(job, who)[1] for job in theirs if job.owner == who)
        if not (jobs := [job for job in theirs if job.id in self.turns]) and not cost:
            return None
        person, coins = self._people[who], self._rules.coins
        hours = sum(self._mean(job, who)[0] for job in jobs)

        time, warnings = f"about {show(float(hours))} h", []
        if person.left is not None:
            chances = (self.turns[job.id].chance or 0 for job in jobs if not job.only_opens(who))
            if (chance := min(chances, default=None)) is None:
                chance = self._total(jobs, who).hours.at_most(person.left + 1e-9)
            time += f" of the {show(person.left)} h left ({percent(chance)} to fit)"
            if chance < _FITS:
                warnings.append(f"{person.name}'s queue does not fit this downtime: {time}.")
        money = f"about {coins.show(float(cost))} to pay, with {coins.show(person.means)} in hand"
        if cost > person.means + 1e-9:
            warnings.append(f"{person.name}'s queue costs more than they have: {money}.")
        return Queue(hours, cost, f"{time}; {money}" if cost else time, warnings)


def _person(view: View, who: str) -> _Person:
    worker = view.get(Worker, who)
    left, spent = view.hours_left(worker), float(view.spent_to(worker) - view.settings.hour)
    means = view.bench.means(view, worker) if isinstance(worker, Character) else 0
    # In a downtime, joint jobs come first, however much of their own work someone has entered.
    shared = spent if left is None else float(sum(view.shared_time(worker).values()))
    return _Person(
        worker.name, spent, shared, float(view.pace(who)), None if left is None else float(left), float(means)
    )
