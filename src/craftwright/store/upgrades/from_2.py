"""The upgrade from format 2 to format 3."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction

from craftwright.campaign.state.events import REVERSALS, Edit, Fold
from craftwright.campaign.state.records import Item, JobRecord, kind_of
from craftwright.core.calendar import Calendar
from craftwright.core.model import Document
from craftwright.store.replay import StoredLog


class From2:
    """Replays the old log, upgrades each record that an event changes, and logs the new differences.

    It also mends a fault of the upgrade from format 1. That gave a waiting job its latest `period` even when
    an undo had put back an earlier wait, so the commands before it could no longer be undone.
    """

    def __init__(self) -> None:
        self._old = Fold(lambda _: None)
        self._new: dict[str, Document | None] = {}
        self._deadlines = _OldDeadlines(self._old.__getitem__)
        self._mended_periods: dict[str, str] = {}
        self._periods_before: dict[int, dict[str, str | None]] = defaultdict(dict)
        self._undone_by: dict[int, int] = {}

    def log(self, old: StoredLog) -> StoredLog:
        for entry, events in old:
            yield entry, self._events(entry, events)

    def record(self, record_id: str, old: Document) -> Document:
        """Return a record as format 3 stores it. Remove or rename fields here, and the log follows."""
        if old.get("waiting") and (period := self._mended_periods.get(record_id)):
            old = old | {"waiting": old["waiting"] | {"period": period}}
        if kind_of(record_id) == JobRecord.kind:
            old = self._deadlines.fixed(old)
        if kind_of(record_id) == Item.kind and old["how"].startswith("Bought for"):
            old = old | {"was_bought": True}
        return old

    def _events(self, entry: Document, events: Iterable[Document]) -> Iterator[Document]:
        for event in events:
            edits = {i: Edit(**edit) for i, edit in event.get("edits", {}).items()}
            for record_id, edit in edits.items():
                if kind_of(record_id) == JobRecord.kind:
                    self._note_period(entry["command"], record_id, edit)
                    if edit.before is None and edit.after and event["kind"] not in REVERSALS:
                        self._deadlines.note_start(edit.after)
            if event["kind"] in REVERSALS:
                for job, period in self._periods_put_back(entry).items():
                    if period and self._old[job]:
                        edits.setdefault(job, Edit({}, {}))
                    if period:
                        self._mended_periods[job] = period
            changes = {i: self._edit(i, edit) for i, edit in edits.items()}
            changes = {i: e for i, e in changes.items() if e.before or e.after or i in event.get("edits", ())}
            yield event | {"edits": {i: {"before": e.before, "after": e.after} for i, e in changes.items()}}

    def _note_period(self, command: int, job: str, edit: Edit) -> None:
        if "waiting" in (edit.before or {}) | (edit.after or {}):
            waiting = (self._new.get(job) or {}).get("waiting") or {}
            self._periods_before[command].setdefault(job, waiting.get("period"))
            self._mended_periods.pop(job, None)

    def _periods_put_back(self, entry: Document) -> dict[str, str | None]:
        """Return each job's period from before the commands that an undo, redo or correction reverses."""
        commands = list(entry.get("replaces", ()))
        if entry["verb"] == "undo":
            commands, self._undone_by[entry["target"]] = [entry["target"]], entry["command"]
        elif entry["verb"] == "redo":
            commands = [self._undone_by[entry["target"]]]
        periods: dict[str, str | None] = {}
        for command in sorted(commands, reverse=True):
            periods |= self._periods_before[command]
        for job in periods:
            waiting = (self._new.get(job) or {}).get("waiting") or {}
            self._periods_before[entry["command"]].setdefault(job, waiting.get("period"))
        return periods

    def _edit(self, record_id: str, edit: Edit) -> Edit:
        old_before, new_before = self._old[record_id], self._new.get(record_id)
        self._old.apply({record_id: edit}, ())
        old = self._old[record_id]
        new = self._new[record_id] = old and self.record(record_id, old)
        if (new_before, new) == (old_before, old):
            return edit
        return Edit.between(new_before, new)


class _OldDeadlines:
    """Puts each old deadline on the calendar, counting from the moment at which its job was started.

    Format 2 kept a deadline as hours of the job's own work.
    """

    def __init__(self, old_record: Callable[[str], Document | None]) -> None:
        self._old_record = old_record
        self._starts: dict[str, tuple[Fraction, Calendar]] = {}

    def note_start(self, job: Document) -> None:
        """Remember where the calendar stands for the crafter of a job that has just been started."""
        settings, crafter = (self._old_record(i) or {} for i in ("campaign", job["owner"]))
        rules = (self._old_record(job["rulebook"]) or {})["rules"]
        calendar = Calendar.model_validate(rules["calendar"])
        hours_gone = Fraction(crafter.get("spent_to", 0)) - Fraction(settings.get("hour", 0))
        start = settings.get("day", 1) + max(hours_gone, Fraction(0)) / calendar.day_hours
        day_hours = min(crafter.get("day_hours") or calendar.day_hours, calendar.day_hours)
        self._starts[job["id"]] = start, calendar.model_copy(update={"day_hours": day_hours})

    def fixed(self, job: Document) -> Document:
        """Return a stored job with its deadline, and that of any order that it waits in, on the calendar."""
        if job.get("waiting"):
            job = job | {"waiting": self._fixed(job["id"], job["waiting"])}
        return self._fixed(job["id"], job)

    def _fixed(self, job_id: str, holder: Document) -> Document:
        choices = dict(holder.get("choices", {}))
        if (within := choices.pop("within_hours", None)) is None:
            return holder
        start, calendar = self._starts[job_id]
        deadline = start + calendar.read(within) / calendar.day_hours
        new = {name: value for name, value in holder.items() if name != "choices"}
        new["deadline"] = int(deadline) if deadline.denominator == 1 else str(deadline)
        return new | {"choices": choices} if choices else new
