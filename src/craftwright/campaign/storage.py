"""What deciding a command needs to know of a stored campaign."""

from typing import NamedTuple, Protocol

from craftwright.campaign.events import Document, Entry
from craftwright.campaign.records import Record


class Standing(NamedTuple):
    """A command in the log, and what has become of it."""

    number: int
    verb: str
    summary: str
    undone_by: int | None
    corrected_by: int | None


class Storage(Protocol):
    def document(self, record_id: str) -> Document | None: ...

    def record(self, record_id: str) -> Record | None: ...

    def records(self, kind: str, owner: str | None = None, gone: bool = False) -> list[Record]:
        """The records of a kind, oldest first."""

    def last_number(self, kind: str) -> int:
        """The highest number ever given to a record of this kind."""

    def last_entry(self) -> int: ...

    def last_command(self) -> int: ...

    def last_turn(self, character: str) -> int:
        """The most rolls that a character has ever had, undone ones included."""

    def standing(self, command: int) -> Standing | None: ...

    def latest(self, undone: bool) -> Standing | None:
        """The command most lately done, or most lately undone."""

    def entries(self, command: int) -> list[Entry]: ...

    def later(self, command: int, part: Entry | None = None) -> list[Standing]:
        """Later commands in force that touched what this one wrote, or that clash with a
        further `part` of it.
        """

    def unsettled(self, command: int) -> list[Standing]:
        """The commands that have been done or undone under an undone command, so that it no longer fits."""

    def typed_roll(self, character: str, turn: int | None) -> int | None:
        """The command in force that holds a character's typed roll of this number, or else their latest."""
