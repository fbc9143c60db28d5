"""Cards: answers laid out for people, which each front end draws in its own way."""

from collections.abc import Iterable
from dataclasses import dataclass

RULING_MARK = "†"
RULING_NOTE = (
    f"{RULING_MARK} rests on a ruling, where the rules are silent; the manual gives each one's reason."
)


@dataclass(frozen=True)
class Figure:
    """A number and the working behind it: `EML 82 = 72 + 10 help`."""

    label: str
    value: str
    working: str = ""
    ruling: bool = False

    @property
    def explanation(self) -> str:
        return f"{self.working} {RULING_MARK if self.ruling else ''}".strip()

    @property
    def after_value(self) -> str:
        """Everything that is printed after the value, such as ` = 72 + 10 help`."""
        return f"{' =' if self.working else ''} {self.explanation}".rstrip()

    def __str__(self) -> str:
        return f"{self.label} {self.value}{self.after_value}".strip()


@dataclass(frozen=True)
class Table:
    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


def bullets(title: str, lines: Iterable[str]) -> Table:
    """Return sentences as a table of one column, which front ends draw as a list."""
    return Table(title, ("",), tuple((line,) for line in lines))


def with_rows(*tables: Table) -> tuple[Table, ...]:
    """Return the tables that are not empty."""
    return tuple(table for table in tables if table.rows)


@dataclass(frozen=True)
class Bar:
    label: str
    chance: float


@dataclass(frozen=True)
class Chart:
    """The chance of each range of some quantity."""

    title: str
    axis: str
    bars: tuple[Bar, ...]


@dataclass(frozen=True)
class Card:
    """An answer laid out for people to read, in a form that every front end can draw.

    Attributes:
        title: The heading.
        lead: The answer in a sentence or two.
        facts: The labelled figures that a player wants first.
        working: The steps by which those figures were reached.
        charts: Any charts of the odds.
        tables: Any tables.
        notes: Remarks that go at the end.
    """

    title: str
    lead: str = ""
    facts: tuple[Figure, ...] = ()
    working: tuple[Figure, ...] = ()
    charts: tuple[Chart, ...] = ()
    tables: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def footnotes(self) -> tuple[str, ...]:
        ruled = any(figure.ruling for figure in self.facts + self.working)
        return (*self.notes, RULING_NOTE) if ruled else self.notes
