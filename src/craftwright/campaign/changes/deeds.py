"""Sum a command's events up as the things that were done, for the log and for undo."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from craftwright.campaign.state.events import REVERSALS, Event, Move
from craftwright.campaign.state.records import COIN, ZERO, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.calendar import hours_in_words
from craftwright.core.errors import listed

_WORK = ("stint", "roll", "test", "wait", "finish")
_ALONG_WITH_WORK = ("mishap", "noise", "payment", "day")
_MOST_NAMED = 3


class Deed(NamedTuple):
    """One thing that was done.

    Attributes:
        text: What was done, in a sentence or two.
        events: The events that it sums up, oldest first.
        work: For work on a job, a phrase that names it: "Mira's 8 hours of work on Axe".
    """

    text: str
    events: Sequence[Event]
    work: str = ""

    @property
    def day(self) -> int:
        return max(event.day for event in self.events)


def deeds_of(view: View, events: Sequence[Event]) -> list[Deed]:
    """Return the things that one command did, in order. A crafter's jobs of the same name count as one."""
    if correction := next((event for event in events if event.correction), None):
        return [Deed(correction.text, events)]
    worked = {event.job for event in events if event.kind in _WORK and event.job}
    groups: dict[tuple[object, ...], list[Event]] = defaultdict(list)
    for position, event in enumerate(events):
        if event.job in worked and event.kind in _WORK + _ALONG_WITH_WORK:
            groups["work", *_job_key(view, event)].append(event)
        elif event.kind == "start":
            groups["start", *_job_key(view, event)].append(event)
        elif event.kind != "wait" or len(events) == 1:
            groups["other", position].append(event)
    tell = {"work": _work, "start": _start, "other": _as_logged}
    return [tell[str(key[0])](view, own) for key, own in groups.items()]


def _job(view: View, event: Event) -> JobRecord | None:
    """Return the event's job, unless its start has been undone."""
    job = view.maybe(event.job) if event.job else None
    return job if isinstance(job, JobRecord) else None


def _job_key(view: View, event: Event) -> tuple[str | None, ...]:
    job = _job(view, event)
    return (job.owner, job.name) if job else (event.job,)


def _as_logged(view: View, events: Sequence[Event]) -> Deed:
    return Deed(events[0].text, events)


def _start(view: View, events: Sequence[Event]) -> Deed:
    if (job := _job(view, events[0])) is None:
        return _as_logged(view, events)
    crafter, *helpers = map(view.name, events[0].who)
    what = f"{len(events):,} × {job.name}" if events[1:] else job.name
    return Deed(f"{crafter} takes on {what}{f', with {listed(helpers)}' if helpers else ''}.", events)


def _work(view: View, events: Sequence[Event]) -> Deed:
    job = _job(view, events[0])
    # The job may have changed hands since, so its crafter is read from the events.
    last = next((event for event in reversed(events) if event.kind != "stint"), events[-1])
    crafter, name = view.name(last.who[0]), job.name if job else "a job that was later undone"
    hours = sum((event.hours for event in events if event.kind == "stint"), ZERO)
    time = hours_in_words(hours)
    finishes = [event for event in events if event.kind == "finish"]
    jobs = len({event.job for event in events})
    what = f"{jobs:,} × {name}" if jobs > 1 else name
    if finishes and jobs == 1:
        text = finishes[-1].text
    elif finishes:
        text = f"{crafter} works {time} on {name}, and finishes {len(finishes):,}."
    elif hours:
        helpers = {who: view.name(who) for event in events for who in event.who if who != last.who[0]}
        text = f"{crafter} works {time} on {what}{f', with {listed(helpers.values())}' if helpers else ''}."
    elif any(event.throw for event in events):
        text = f"{crafter} carries on with {what}."
    else:
        return Deed(
            f"{crafter} gets ready to work on {what}.", events, f"{crafter}'s order to work on {what}"
        )
    amount = f"{time} of work" if hours else "rolls and choices"
    return Deed(text, events, f"{crafter}'s {amount} on {what}")


def name_for_undo(deeds: Sequence[Deed], summary: str) -> str:
    """Return a phrase that names a whole command, to follow "Undo". Anything but work is quoted."""
    work = [deed.work for deed in deeds if deed.work]
    if not work:
        return f"“{(deeds[0].text if len(deeds) == 1 else summary).removesuffix('.')}”"
    if len(work) > _MOST_NAMED:
        work = [*work[: _MOST_NAMED - 1], f"the work on {len(work) - _MOST_NAMED + 1:,} other jobs"]
    return listed(work)


def payments(view: View, moves: Iterable[Move]) -> list[str]:
    """Return a sentence for what went into or out of each purse, for each reason."""
    totals: dict[tuple[str, bool, str], Fraction] = defaultdict(Fraction)
    for move in moves:
        totals[move.holder, move.what == COIN, move.why] += move.amount
    sentences = []
    for (holder, is_coin, why), amount in totals.items():
        if not amount:
            continue
        what = view.rules.coins.show(abs(amount)) + ("" if is_coin else " of materials")
        if why == "undo":
            verb = "gets back" if amount > 0 else "gives up"
        elif amount > 0:
            verb = "gets"
        else:
            verb = "pays" if is_coin else "uses"
        is_obvious = why in REVERSALS or (why == "materials" and not is_coin)
        sentences.append(f"{view.name(holder)} {verb} {what}{'' if is_obvious else f' ({why})'}.")
    return sentences
