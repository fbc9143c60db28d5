"""Format 2 kept a deadline as hours of the job's own work. Format 3 keeps a point on the calendar."""

from collections.abc import Callable
from fractions import Fraction

from craftwright.core.calendar import Calendar
from craftwright.core.model import Document


class OldDeadlines:
    """Fixes each old deadline on the calendar, counting from the moment at which its job was started."""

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
