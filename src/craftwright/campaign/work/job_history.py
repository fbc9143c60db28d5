"""What the log says about jobs: which rolls still count, when hours were worked, and which jobs ended."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from craftwright.campaign.state.events import HANDOVER, Event
from craftwright.campaign.state.records import ZERO, Character, JobRecord, Settings, kind_of
from craftwright.campaign.state.view import View
from craftwright.core.model import Document, Model


def _superseded(events: Iterable[tuple[int, Event]]) -> set[int]:
    """Return the numbers of one job's events that a later correction has replaced.

    A choice belongs to the roll logged before it, and is replaced along with that roll.
    """
    by_roll: dict[int, list[int]] = defaultdict(list)
    endings: list[int] = []
    found, roll = set[int](), 0
    for number, event in events:
        if event.throw:
            roll = event.throw.turn or roll
            by_roll[roll].append(number)
        elif event.kind == HANDOVER:  # Each crafter's rolls have numbers of their own.
            by_roll.clear()
        elif event.kind == "finish":
            endings.append(number)
        elif event.correction:
            found.update(endings, *(by_roll[replaced] for replaced in event.correction.replaced))
    return found


def superseded(view: View, jobs: Iterable[str | None]) -> set[int]:
    """Find the rolls, choices and finishes of these jobs that a correction has replaced.

    Args:
        view: The campaign.
        jobs: Job ids, which may repeat. Any None is skipped.

    Returns:
        The events' numbers in the log.
    """
    found: set[int] = set()
    for job in set(filter(None, jobs)):
        record = view.maybe(job)
        if isinstance(record, JobRecord) and record.corrections:
            found |= _superseded(view.storage.job_events(job))
    return found


class JobHistory:
    """One job's events, among those that changed the campaign's settings or some other `records`.

    Attributes:
        own: The job's own events, oldest first. If it has changed crafter, they begin at the last handover,
            since what went before was another person's dice, hours and coin.
        answers: Those of them that hold a roll or a choice that still counts.
        downtime: The number of the downtime in which the job was last worked, if it was in one.
        recent: The hours that each person has given the job in the present stretch of time.
        unused: If that downtime has closed, the hours that each character had left in it.
    """

    def __init__(self, view: View, job: str, records: Sequence[str] = ()) -> None:
        self._ids = (Settings.kind, job, *records)
        numbered = list(view.storage.job_events(job, (Settings.kind, *records)))
        self._events = [event for _, event in numbered]
        handovers = [at for at, e in enumerate(self._events) if e.job == job and e.kind == HANDOVER]
        self._first = max(handovers, default=0)
        own = [(number, event) for number, event in numbered[self._first :] if event.job == job]
        replaced = _superseded(own)
        self.own = [event for _, event in own]
        self.answers = [event for number, event in own if event.throw and number not in replaced]
        self.downtime: int | None = None
        self.recent: dict[str, Fraction] = {}
        self.unused: dict[str, Fraction] | None = None
        self._count_hours(job)

    def walk(self) -> Iterator[tuple[Event, dict[str, Document]]]:
        """Yield each event, with the stored fields of the records as they stood just after it."""
        documents: dict[str, Document] = {record_id: {} for record_id in self._ids}
        for at, event in enumerate(self._events):
            for record_id in event.edits.keys() & documents.keys():
                documents[record_id] = event.edits[record_id].applied(documents[record_id])
            if at >= self._first:
                yield event, documents

    def _count_hours(self, job: str) -> None:
        for event in self._events[self._first :]:
            if event.job == job and event.kind == "stint":
                self.downtime, self.unused = event.downtime, None
                self.recent |= {who: self.recent.get(who, ZERO) + event.hours for who in event.who}
            elif event.job == job and event.correction:
                for who, hours in event.correction.hours.items():
                    if self.recent:
                        self.recent[who] = max(self.recent.get(who, ZERO) + hours, ZERO)
                    elif self.unused is not None:
                        self.unused[who] = max(self.unused.get(who, ZERO) - hours, ZERO)
            elif event.kind in ("downtime", "time"):
                self.recent = {}
                if self.downtime and event.downtime == self.downtime and event.unused is not None:
                    self.unused = dict(event.unused)
                elif self.downtime and self.unused is None:
                    self.unused = {}


_LATEST_EVENTS = 5_000
"""How far back the log is searched, so that a long campaign's pages stay quick."""


class ReturnedTime(Model):
    """News about a `job` that has ended, shown to its helper `to` until they dismiss it by its `entry`."""

    job: str
    text: str
    to: str
    entry: int


def returned_time(view: View) -> Iterator[ReturnedTime]:
    """Yield the news for each helper who still has time left in the open downtime, the oldest first.

    It is read from the log and not stored, so undoing the end of the job takes the news back too.
    """
    stored = view.as_stored()
    if not stored.settings.downtime:
        return
    for job_id, entry, is_finished in stored.storage.ended_jobs(stored.downtime_number, _LATEST_EVENTS):
        job = stored.get(JobRecord, job_id)
        if not job.gone:  # A correction has reopened it.
            continue
        ending = "is finished" if is_finished else "was abandoned"
        text = f"{stored.name(job.owner)}'s work on {job.name} {ending}."
        text += " Any of your time that it did not use is free again."
        for who in job.helpers:
            if kind_of(who) == Character.kind and stored.hours_left(stored.get(Character, who)):
                yield ReturnedTime(job=job.id, text=text, to=who, entry=entry)
