"""What a campaign needs of the place where it is stored."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple, Protocol

from craftwright.campaign.state.events import Correction, Entry, Event
from craftwright.core.model import Document


class LoggedCommand(NamedTuple):
    """A command in the log, and what has become of it."""

    number: int
    verb: str
    summary: str
    undone_by: int | None
    corrected_by: int | None


class WorkEvent(NamedTuple):
    """The part of a job's event that says who worked when. It is much quicker to read than the whole."""

    kind: str
    job: str
    day: int
    who: list[str]
    hours: Fraction | int
    correction: Correction | None


class Storage(Protocol):
    def text(self, record_id: str) -> str | None:
        """Return a record's JSON, or None if there is no such record."""

    def document(self, record_id: str) -> Document | None: ...

    def texts(
        self, kind: str, owner: str | None = None, gone: bool = False, holding: str = ""
    ) -> Iterator[tuple[str, str]]:
        """Yield the id and JSON of each record of a kind whose JSON contains `holding`, oldest first."""

    def count_articles(self) -> int: ...

    def articles(self, parts: Sequence[str] = (), trade: str | None = None) -> Iterator[tuple[str, str]]:
        """Yield the key and search text of each article whose text contains all of these `parts`."""

    def last_number(self, kind: str) -> int:
        """The highest number ever given to a record of this kind."""

    def last_entry(self) -> int: ...

    def last_command(self) -> int: ...

    def command_of(self, entry: int) -> int | None: ...

    def last_turn(self, character: str) -> int:
        """The most rolls that a character has ever had, undone ones included."""

    def logged_command(self, command: int) -> LoggedCommand | None: ...

    def latest(self, undone: bool) -> LoggedCommand | None:
        """Return the last command that was done, or the last that was undone."""

    def entries(self, command: int) -> list[tuple[Entry, list[Event]]]: ...

    def entries_between(self, after: int, last: int) -> list[Entry]: ...

    def later(self, command: int, touches: dict[str, bool] | None = None) -> list[LoggedCommand]:
        """Return the later commands, not undone, that depend on what this one changed.

        Given `touches`, as from `Entry.touches`, return those that conflict with these records instead.
        """

    def unsettled(self, command: int) -> list[LoggedCommand]:
        """Return the commands that have changed an undone command's records since, and so block its redo."""

    def typed_rolls(self, character: str, turn: int | None) -> Iterator[tuple[int, str]]:
        """The number and job of a character's typed rolls, latest first, or of just the roll given."""

    def ended_jobs(self, downtime: int, latest: int) -> list[tuple[str, int, bool]]:
        """Each job that ended in a downtime, its log entry, and whether it was finished.

        Only the `latest` so many events are searched.
        """

    def downtime_work(self) -> Iterator[WorkEvent]:
        """The open downtime's stints, corrections and finishes that are still in force, oldest first."""

    def job_events(self, job: str, records: Sequence[str] = ()) -> Iterator[tuple[int, Event]]:
        """A job's events that are still in force, oldest first, each with its number in the log.

        Among them come the events of every command that changed one of `records`, if they edit anything.
        """
