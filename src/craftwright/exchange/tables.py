"""The tables of a price list: what a user can say about each, and what the reader made of each."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from craftwright.engine.findings import Findings

IGNORE = "ignore"
"""The role of a column that is left out."""


@dataclass(frozen=True)
class TableChoice:
    """What a user says about one table. Whatever is not said is worked out from the table's headings.

    Attributes:
        columns: The role of each column, by its heading or its number from 1. A role is `name`, `price`,
            `ignore` or another of `FoundTable.roles`. A column that counts one coin of the price has that
            coin as its role (`sp`), or the coin's worth if the game lacks it (`5 cp`).
        coin: The coin of the table's bare numbers.
        is_left_out: Whether to leave out the whole table.
    """

    columns: Mapping[str, str] = field(default_factory=dict)
    coin: str | None = None
    is_left_out: bool = False


@dataclass(frozen=True)
class FoundColumn:
    """A column, with its first few cells. Its `role` is empty while its table is in doubt and it has none."""

    number: int
    heading: str
    samples: tuple[str, ...]
    role: str


@dataclass(frozen=True)
class FoundTable:
    """A table as the reader found it.

    Attributes:
        number: Its place among the file's tables, from 1. Choices are given by this number.
        place: Where it begins, such as "row 7 of Market".
        columns: Every column that holds anything.
        roles: The roles that a column can have under these rules, apart from coins.
        rows_read: How many of its rows were read as articles.
        question: What the user must say before it can be read. Empty if nothing is in doubt.
        is_left_out: Whether it was left out, by choice or because it has no price column.
    """

    number: int
    place: str
    columns: tuple[FoundColumn, ...]
    roles: tuple[str, ...]
    rows_read: int = 0
    question: str = ""
    is_left_out: bool = False


@dataclass
class PriceList(Findings):
    """What a price list holds. Its `notes` and `problems` name every row and column that was left out."""

    tables: list[FoundTable] = field(default_factory=list)
