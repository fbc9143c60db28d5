"""The tables of imported price lists: reading what a user says of each, and showing how each was read.

A table is known by its number. With several lists in one import, "2.1" is the second list's first table.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from craftwright.app.importing.import_options import ListOptions
from craftwright.core.card import Table
from craftwright.core.errors import Malformed, quoted
from craftwright.core.model import Model, fields_named
from craftwright.core.numbers import counted
from craftwright.exchange.tables import IGNORE, FoundTable, TableChoice

_TABLE = r"(?:([1-9]\d{0,3})\.)?([1-9]\d{0,3})"
_COLUMN_CHOICE = re.compile(rf"(?:{_TABLE} ?:)?(.+)=(.+)")
_COIN_CHOICE = re.compile(rf"{_TABLE} ?[=:](.+)")


class ListColumn(Model):
    """A column, with its first few cells. Its `role` is what it holds, "ignore", or empty if in doubt."""

    number: int
    heading: str
    samples: list[str]
    role: str

    @property
    def label(self) -> str:
        return self.heading or f"Column {self.number}"

    @property
    def may_be_a_coin(self) -> bool:
        """Whether it holds numbers whose meaning is in doubt."""
        return not self.role and any(sample[0].isdigit() for sample in self.samples)

    @property
    def read_as(self) -> str:
        return {IGNORE: "left out", "": "not known"}.get(self.role, self.role)


class ListTable(Model):
    """A table of a price list, and how it was read.

    Options name it by its `id`. `roles` are what a column can hold, apart from coins. `question` is what the
    user must say before it can be read, if anything.
    """

    id: str
    file: str
    place: str
    columns: list[ListColumn]
    roles: list[str]
    rows_read: int
    question: str
    is_left_out: bool

    @property
    def title(self) -> str:
        return f"Table {self.id}, at {self.place}" + (f" in {self.file}" if "." in self.id else "")

    @property
    def outcome(self) -> str:
        if self.question:
            return "needs your answer"
        if self.is_left_out:
            return "left out"
        return f"{counted(self.rows_read, 'row')} read"

    def drawn(self) -> Table:
        """Return its columns as a card shows them."""
        rows = tuple(
            (str(column.number), column.heading, "; ".join(column.samples), column.read_as)
            for column in self.columns
        )
        return Table(self.title, ("Column", "Heading", "Begins with", "Read as"), rows)


def overview(tables: Sequence[ListTable]) -> Table:
    """Return a row for each table, which says what became of it and of each of its columns."""
    rows = []
    for table in tables:
        columns = ", ".join(f"{column.label}: {column.read_as}" for column in table.columns)
        rows.append((table.id, table.place, table.outcome, "" if table.is_left_out else columns))
    return Table("How it was read", ("Table", "Begins at", "Result", "Columns"), tuple(rows))


def described(table: FoundTable, file: str, list_number: int | None) -> ListTable:
    """Describe a table for the user. `list_number` is None if the import has only one list."""
    return ListTable(
        id=f"{list_number}.{table.number}" if list_number else str(table.number),
        file=file,
        columns=[
            ListColumn(**fields_named(c, "number", "heading", "samples", "role")) for c in table.columns
        ],
        **fields_named(table, "place", "roles", "rows_read", "question", "is_left_out"),
    )


def table_choices(asked: ListOptions, lists: int) -> list[dict[int, TableChoice]]:
    """Sort what the user said by the table that it concerns.

    Args:
        asked: The options. If two of them concern one column or one coin, the later one holds.
        lists: How many price lists the import has.

    Returns:
        For each list, the choices by table number.
    """
    choices: list[dict[int, TableChoice]] = [{} for _ in range(lists)]

    def locate(
        text: str, pattern: re.Pattern[str], field: str, example: str
    ) -> tuple[dict[int, TableChoice], int, list[str]]:
        if not (found := pattern.fullmatch(text.strip())):
            raise Malformed(f"{quoted(text)} cannot be read.", f"Write it like {example}.", field)
        list_number, number = int(found[1] or 1), int(found[2] or 1)
        if list_number > lists:
            cause = f"{quoted(text)} is about price list {list_number}, which this import does not have."
            raise Malformed(cause, "Use a table's number from the preview.", field)
        tables = choices[list_number - 1]
        tables.setdefault(number, TableChoice())
        return tables, number, [part.strip() for part in found.groups()[2:]]

    for text in asked.columns:
        tables, number, (column, role) = locate(
            text, _COLUMN_CHOICE, "columns", "3=price, or 2:Cost=price for table 2"
        )
        tables[number] = replace(tables[number], columns={**tables[number].columns, column: role.casefold()})
    for text in asked.table_coins:
        tables, number, (coin,) = locate(text, _COIN_CHOICE, "table_coins", "2=gp for table 2")
        tables[number] = replace(tables[number], coin=coin.casefold())
    for text in asked.skip_tables:
        tables, number, _ = locate(text, re.compile(_TABLE), "skip_tables", "2 for table 2")
        tables[number] = replace(tables[number], is_left_out=True)
    return choices
