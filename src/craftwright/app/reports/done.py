"""What one command did."""

from collections import Counter, defaultdict

from pydantic import Field

from craftwright.app.forecasts.queues import Queues
from craftwright.app.reports.finished import Finished, finished_by, verdict_of
from craftwright.app.reports.status import Prompt, prompt_of
from craftwright.campaign.state.events import Entry, Event
from craftwright.campaign.state.records import Character, Item, JobRecord, Proposal, kind_of
from craftwright.campaign.state.view import View
from craftwright.core.calendar import show_hours
from craftwright.core.card import Card, bullets, with_rows
from craftwright.core.errors import listed
from craftwright.core.model import Report
from craftwright.core.numbers import counted
from craftwright.core.verdict import BAD_OUTCOMES, Outcome

_BRIEF, _FEW = 24, 3
_ROUTINE = ("roll", "mishap", "payment", "ingredients")
_OF_A_JOB = (*_ROUTINE, "test", "stint", "finish")
_OF_A_STINT = ("roll", "test", "stint", "mishap", "finish", "wait")
_NEVER_SHOWN = ("wait", "day")


class Done(Report):
    """What a command did.

    Attributes:
        command: Its number in the log, or None if it changed nothing.
        summary: What it did, in one sentence.
        lines: What happened, in more detail.
        waits: Why each crafter who stopped work did so.
        prompts: The rolls and choices that are now waiting for an answer.
        results: The cards of the jobs that it finished, for those that have one.
        finished: The figures of each job that it finished.
        pending: Whether it left a proposal waiting for someone to agree.
    """

    command: int | None
    summary: str
    lines: list[str]
    waits: list[str]
    warnings: list[str] = []
    prompts: list[Prompt]
    results: list[Card]
    finished: list[Finished] = []
    proposed: bool = False
    pending: bool = False
    is_work: bool = Field(default=False, exclude=True, repr=False)
    result_outcomes: list[Outcome] = Field(default=[], exclude=True, repr=False)

    @property
    def went_badly(self) -> bool:
        """Whether a job that it finished came out flawed, or failed."""
        return any(job.outcome in BAD_OUTCOMES for job in self.finished)

    @property
    def results_to_show(self) -> list[Card]:
        """The results, unless they are a batch, which `lines` sum up."""
        return self.results if len(self.results) <= _FEW else []


class DoneReader:
    """Reads what a command did, in its transaction. Call `done` after that ends, as forecasts are slow."""

    def __init__(self, view: View, entry: Entry | None, events: list[Event], waits: dict[str, str]) -> None:
        people = dict.fromkeys([*waits, *(who for event in events for who in event.who)])
        self._entry, self._waits = entry, list(dict.fromkeys(filter(None, waits.values())))
        self._prompts = [asked for who in people for job in view.jobs(who) if (asked := prompt_of(view, job))]
        self._is_work = any(event.kind in _OF_A_STINT for event in events)
        events = [event for event in events if event.kind not in _NEVER_SHOWN]
        self._lines, self._results = _lines(view, events), [event.card for event in events if event.card]
        self._finished = [job for event in events if (job := finished_by(view, event))]
        verdicts = (verdict_of(view, event) for event in events if event.card)
        self._outcomes: list[Outcome] = [verdict.outcome if verdict else "sound" for verdict in verdicts]
        started = [view.get(JobRecord, e.job) for e in events if e.kind == "start" and e.job]
        self._queues = Queues.around(view, started) if started else None
        edited = (i for event in events if event.kind == "proposal" for i in event.edits)
        self._pending = any(isinstance(p := view.maybe(i), Proposal) and not p.gone for i in edited)
        self._people = [who for who in people if kind_of(who) == Character.kind]

    def done(self) -> Done:
        entry, lines, waits, prompts = self._entry, self._lines, self._waits, self._prompts
        queues = [self._queues.queue(who) for who in self._people] if self._queues else []
        warnings = [warning for queue in queues if queue for warning in queue.warnings]
        if entry:
            summary = entry.summary
        elif prompts or waits:
            summary = "The work still waits."
        else:
            summary = "Nothing new: the campaign has all of that already."
        details = bullets("", [line for line in lines if line != summary])
        tables = with_rows(details, bullets("Waiting", [*waits, *map(str, prompts)]))
        return Done(
            card=Card(summary, tables=tables, notes=tuple(warnings)),
            command=entry.command if entry else None,
            summary=summary,
            lines=lines,
            waits=waits,
            warnings=warnings,
            prompts=prompts,
            results=self._results,
            result_outcomes=self._outcomes,
            finished=self._finished,
            proposed=entry is not None and entry.verb == "propose",
            pending=self._pending,
            is_work=self._is_work,
        )


def _lines(view: View, events: list[Event]) -> list[str]:
    """Return a line for each event. Long work keeps only its notable events, and a batch is summed up."""
    finished = {event.job for event in events if event.kind == "finish" and event.job}
    shown, lines = events if len(events) <= _BRIEF else [e for e in events if e.kind not in _ROUTINE], []
    if len(finished) > _FEW:
        lines = _batch_lines(view, [event for event in events if event.job in finished])
        shown = [event for event in shown if event.job not in finished or event.kind not in _OF_A_JOB]
    starts = _by_crafter_and_name(view, [event for event in shown if event.kind == "start"])
    batch_of = {event.job: batch for batch in starts.values() if len(batch) > _FEW for event in batch}
    for event in shown:
        if event.kind != "start" or not (batch := batch_of.get(event.job)):
            again = " (Rolled again after an undo.)" if event.throw and event.throw.again else ""
            lines.append(event.text + again)
        elif event is batch[0]:
            lines += [event.text, f"{len(batch) - 1:,} more like it are queued."]
    if len(shown) < len(events):
        rolls = sum(bool(event.throw and event.throw.turn) for event in events)
        lines.append(f"The log has all {counted(rolls, 'roll')}.")
    return lines


def _by_crafter_and_name(view: View, events: list[Event]) -> dict[tuple[str, str], list[Event]]:
    """Group the events of jobs by the id of the job's crafter and the job's name."""
    jobs = {job: view.get(JobRecord, job) for job in {event.job for event in events} if job}
    groups = defaultdict(list)
    for event in events:
        if event.job:
            groups[jobs[event.job].owner, jobs[event.job].name].append(event)
    return groups


def _batch_lines(view: View, events: list[Event]) -> list[str]:
    """Return a line for each crafter's finished jobs of one name: what they took, and how they came out."""
    lines = []
    for (owner, name), own in _by_crafter_and_name(view, events).items():
        ends = [view.get(JobRecord, event.job) for event in own if event.kind == "finish" and event.job]
        items = [view.get(Item, job.item) for job in ends if job.item]
        states = Counter(view.bench.item_facts(view, item)["state"] for item in items if not item.gone)
        kinds = "; ".join(
            f"{count:,} {state}" if ends[1:] else state for state, count in states.most_common()
        )
        spent = -sum(move.amount for event in own for move in event.moves if move.holder == owner)
        took = [
            show_hours(sum(event.hours for event in own if event.hours)),
            *([view.rules.coins.show(spent)] if spent > 0 else []),
        ]
        what = f"{len(ends):,} × {name}" if ends[1:] else ends[0].title
        lines.append(
            f"{view.name(owner)} finishes {what}, for {listed(took)}{f': {kinds}' if kinds else ''}."
        )
    return lines
