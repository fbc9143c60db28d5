"""Price lists as people really keep them.

Every row and every column is either read or named as left out. `layout` cuts a sheet into tables, `headers`
settles what each table's columns hold, and `price_rows` reads a row. This module joins them.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from pydantic import ValidationError

from craftwright.core.errors import Ambiguous, Malformed, Refusal, about, listed, quoted
from craftwright.core.files import File, PathLike
from craftwright.core.model import refusal_for
from craftwright.engine.findings import some
from craftwright.engine.pack import Pack
from craftwright.engine.rules import Article
from craftwright.exchange.columns import Column, Hints, is_header, offers
from craftwright.exchange.headers import Roles, coin_named, column_name, fields_of, find_roles, read_header
from craftwright.exchange.layout import SheetTable, filled, find_tables, holds_money, is_coin_title
from craftwright.exchange.price_rows import BareNumbers, RowReader
from craftwright.exchange.sheets import HEADER_WITHIN, MAX_BYTES, Sheet, read_sheets, text_of
from craftwright.exchange.tables import IGNORE, FoundColumn, FoundTable, PriceList, TableChoice

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_SUB_ROW = re.compile(r"(?:[~↳└]+|[-–—]+ ) ?(?=\w)")
_SAMPLES = 3


def read_price_list(source: File | PathLike, pack: Pack, hints: Hints) -> PriceList:
    """Read a price list, and name whatever is left out.

    A table that is in doubt becomes one of the result's problems. If no table can be read, the first doubt
    is raised instead.
    """
    return _ListReader(File.read(source, MAX_BYTES), pack, hints).finished()


def tables_of(file: File, pack: Pack, hints: Hints) -> list[FoundTable]:
    """Return a list's tables for the user to point at, even if `read_price_list` would ask a question."""
    return _ListReader(file, pack, hints).result.tables


def _sheets(file: File, hints: Hints) -> tuple[list[Sheet], Hints]:
    """Return a file's sheets and hints. The hints accept vague headers only if it has no clear one."""
    sheets, strict = read_sheets(file, partial(is_header, hints=hints)), hints._replace(is_loose=False)
    tops = (row for sheet in sheets if not sheet.hidden for row in sheet.rows[:HEADER_WITHIN])
    return sheets, strict if any(is_header(row, strict) for row in tops) else hints


class _ListReader:
    """Reads one file, table by table."""

    def __init__(self, file: File, pack: Pack, hints: Hints) -> None:
        self._file, self._pack, self._rules = file, pack, pack.rules
        with about("coin"):
            coin = coin_named(hints.coin, pack.rules) if hints.coin and hints.coin.strip() else None
        self._sheets, self._hints = _sheets(
            file, hints._replace(coin=coin, coins=frozenset(pack.rules.coins.units))
        )
        self.result = PriceList()
        self._tables: list[SheetTable] = []
        self._found: list[tuple[str, Article]] = []
        self._bare = BareNumbers([])
        self._passed: list[str] = []
        self._mistakes: list[Refusal] = []
        self._questions: list[Refusal] = []
        self._last_read: Roles | None = None
        self._has_names_first = False
        self._read()

    def _read(self) -> None:
        for sheet in self._sheets:
            if sheet.hidden:
                self.result.notes.append(f"The sheet {quoted(sheet.name)} is hidden, and was passed over.")
                continue
            tables, loose = find_tables(sheet, self._hints)
            self._tables += tables
            for index in loose:
                self._pass_over(f"{index + sheet.first_row}{self._of(sheet)}", filled(sheet.rows[index]))
        self._has_names_first = any("name" in offers(t.head[:1], self._hints) for t in self._tables)
        self.result.tables = [self._read_table(number, t) for number, t in enumerate(self._tables, 1)]

    def finished(self) -> PriceList:
        """Return what was read, or refuse if the file as a whole is in doubt."""
        result, name = self.result, self._file.name
        if strays := self._hints.tables.keys() - range(1, len(self._tables) + 1):
            remedy = f"Its tables are numbered from 1, and it has {len(self._tables)}."
            raise Malformed(f"{name} has no table {min(strays)}.", remedy, "tables")
        if self._mistakes:
            raise self._mistakes[0]
        if self._last_read is None:
            raise self._questions[0] if self._questions else self._no_header(self._tables)
        self._check_bare_numbers()
        if self._passed:
            result.notes.append(f"Passed over as headings or totals: {listed(self._passed)}.")
        result.add_articles(self._found, "rows ")
        if not (result.articles or result.problems):
            raise Malformed(f"{name} has a header but no priced rows.", "Check that this is the whole list.")
        return result

    def _check_bare_numbers(self) -> None:
        bare, symbol = self._bare, self._rules.coins.symbol
        if any(table.has_larger and not table.has_bare for table in bare.tables):
            bare.doubt = bare.doubt or "another of its tables is in a larger coin"
        if bare.seen and bare.doubt:
            cause = f"{self._file.name} has prices with no coin, and {bare.doubt}"
            cause += f", so they may not be in {symbol}."
            raise Ambiguous(cause, "Say which coin they are in.", "coin")
        if bare.seen:
            assumed = f"No coin is named, so bare numbers were read as {symbol}."
            self.result.assumed.append(f"{assumed} If that is wrong, give their coin.")

    def _read_table(self, number: int, table: SheetTable) -> FoundTable:
        """Read one table, or say why it was left out."""
        place = self._place(table)
        found = FoundTable(number, place, (), (*fields_of(self._rules), IGNORE))
        choice = self._hints.tables.get(number, TableChoice())
        try:
            with about("tables"):
                coin = coin_named(choice.coin, self._rules) if choice.coin else ""
            roles = self._completed(table, find_roles(table, self._rules, self._hints, choice))
        except Refusal as mistake:
            self._mistakes.append(Malformed(f"Table {number}: {mistake.cause}", mistake.remedy, "tables"))
            return replace(found, columns=self._columns(table, Roles({}, {}), ""), question=str(mistake))
        if choice.is_left_out or "price" not in roles.offered:
            why = "has no price column, and was passed over"
            if choice.is_left_out:
                why = "was left out, as you asked"
            self.result.notes.append(f"{self._title(table)} {why}.{_contents(table)}")
            return replace(found, columns=self._columns(table, roles, IGNORE), is_left_out=True)
        try:
            if "name" not in roles.offered:
                raise self._no_header([table], "name")
            articles = list(self._read_rows(table, roles, coin))
        except Refusal as question:
            self._questions.append(question)
            self.result.problems.append(f"table {number}, at {place}: {question}{_contents(table)}")
            return replace(found, columns=self._columns(table, roles, ""), question=str(question))
        self._found += articles
        self._last_read = roles
        columns = self._columns(table, roles, IGNORE)
        if unread := [column_name(table, c.number - 1) for c in columns if c.role == IGNORE and c.samples]:
            of_table = f" from the table at {place}" if len(self._tables) > 1 else ""
            self.result.notes.append(f"Left out{of_table}: {listed(unread)}.")
        return replace(found, columns=columns, rows_read=len(articles))

    def _completed(self, table: SheetTable, roles: Roles) -> Roles:
        """Fill in a table's name and price columns from the file's other tables, where its cells agree."""
        offered = roles.offered
        if "price" not in offered and self._last_read and not roles.said:
            name, price = (self._last_read.offered[field][0].index for field in ("name", "price"))
            is_free = all(column.index != price for columns in offered.values() for column in columns)
            if is_free and holds_money(next(table.cells(price), ""), self._hints.coins):
                offered = {"name": [Column(name, table.heading(name), "")], **offered}
                offered["price"] = [Column(price, table.heading(price), "")]
                self.result.assumed.append(
                    f"{self._title(table)} has no price heading, so its "
                    f"{column_name(table, price)} was read as prices."
                )
        taken = {column.index for columns in offered.values() for column in columns} | roles.said.keys()
        could_be_names = self._has_names_first and 0 not in taken and next(table.cells(0), "")[:1].isalpha()
        if "name" not in offered and "price" in offered and could_be_names:
            offered = {"name": [Column(0, table.heading(0), "")], **offered}
        return roles._replace(offered=offered)

    def _read_rows(self, table: SheetTable, roles: Roles, coin: str) -> Iterator[tuple[str, Article]]:
        """Yield each row's article with its place. Any other row is passed over by name, or is a problem."""
        header_under = partial(
            read_header, self._file.name, table, roles, rules=self._rules, hints=self._hints, coin=coin
        )
        reader = RowReader(header_under(table.titles), table, self._pack, self._bare)
        columns = [(field, column.index) for field, column in reader.header.columns.items()]
        price_columns = [column.index for column in roles.offered["price"]]
        where, parent = self._where(table), ""
        last = next(i for i in reversed(range(len(table.sheet.rows))) if filled(table.sheet.rows[i]))
        for index, row in enumerate(table.rows[roles.skipped :], table.first + roles.skipped):
            texts = list(map(text_of, row))
            if not (count := len(texts) - texts.count("")):
                continue
            cells = {field: texts[at] for field, at in columns if at < len(texts) and texts[at]}
            name, place = cells.get("name", ""), f"{index + table.sheet.first_row}{where}"
            if not name[:1].isalpha() and (mark := _SUB_ROW.match(name)):
                name = cells["name"] = ", ".join(filter(None, (parent, name[mark.end() :])))
            elif name:
                parent = name.rstrip(":")
            if count == 1 and is_coin_title(max(texts), self._hints):
                reader, parent = RowReader(header_under([row]), table, self._pack, self._bare), ""
                self._pass_over(place, [max(texts)])
            elif count == 1 and index < last and texts.index(max(texts)) not in price_columns:
                self._pass_over(place, [max(texts)])
            elif name.casefold().rstrip(":") in _TOTALS:
                self._pass_over(place, [name])
            else:
                try:
                    yield place, reader.article(row, texts, cells)
                except (Refusal, ValidationError) as error:
                    refusal = error if isinstance(error, Refusal) else refusal_for(error)
                    named = f" ({quoted(name)})" if name else ""
                    self.result.problems.append(f"row {place}{named}: {refusal}")

    def _pass_over(self, place: str, texts: list[str]) -> None:
        self._passed.append(f"row {place} ({quoted(', '.join(texts))})")

    def _place(self, table: SheetTable) -> str:
        return f"row {table.at + table.sheet.first_row}{self._where(table)}"

    def _title(self, table: SheetTable) -> str:
        """Name a table by its place and its headings, which may really be a row with no price."""
        headings = f" ({quoted(', '.join(filled(table.head)))})" if table.head else ""
        return f"The table at {self._place(table)}{headings}"

    def _of(self, sheet: Sheet) -> str:
        return f" of {sheet.name}" if len(self._sheets) > 1 else ""

    def _where(self, table: SheetTable) -> str:
        """Return the sheet and block, to follow a row's number in a message."""
        return self._of(table.sheet) + (f" in block {table.side}" if table.side else "")

    def _columns(self, table: SheetTable, roles: Roles, otherwise: str) -> tuple[FoundColumn, ...]:
        """Describe a table's columns. One with no certain role is given the role `otherwise`."""
        coins, known = self._rules.coins, dict[int, str]()
        symbols = {coin.value: symbol for symbol, coin in coins.root.items()}
        for field, columns in roles.offered.items():
            if field == "price" and roles.is_in_parts:
                known |= {c.index: symbols[coins.units[c.unit]] for c in columns if c.unit in coins.units}
            elif len(columns) == 1:
                known[columns[0].index] = field
        known |= roles.said
        samples = [tuple(islice(table.cells(index), _SAMPLES)) for index in range(table.width)]
        return tuple(
            FoundColumn(index + 1, table.heading(index), cells, known.get(index, otherwise))
            for index, cells in enumerate(samples)
            if cells or table.heading(index)
        )

    def _no_header(self, tables: list[SheetTable], lacking: str = "") -> Refusal:
        """Return the question to ask about tables whose names or prices could not be found."""
        name, hints = self._file.name, self._hints
        headings = list(dict.fromkeys(heading for table in tables for heading in table.head if heading))
        shown, known = some(list(map(quoted, headings))), {heading.casefold() for heading in headings}
        if self.result.tables and len(tables) == sum(choice.is_left_out for choice in hints.tables.values()):
            return Malformed(f"Every table of {name} was left out.", "Keep at least one.", "tables")
        width = max((table.width for table in tables), default=0)
        known.update(map(str, range(1, width + 1)))
        for field, chosen in (("name_column", hints.name), ("price_column", hints.price)):
            if tables and chosen and text_of(chosen).casefold() not in known:
                remedy = f"Its headings are {shown}." if headings else f"Give a number from 1 to {width}."
                return Malformed(f"{name} has no column headed {quoted(chosen)}.", remedy, field)
        cause = f"{name} has no header row with both a name column and a price column."
        remedy = "Head one column Name or Item, and another Price, Cost or Value."
        if lacking:
            cause, remedy = f"In {name}, no column is known to hold the names.", "Head one Name or Item."
        if not tables:
            return Malformed(cause, remedy)
        remedy += f" Or say which is which of {shown}." if headings else " Or say which is which by number."
        has_name = not lacking and (hints.name or "name" in offers(headings, hints))
        to_type = "" if has_name or lacking else "Give --price-column as well as the name's."
        return Malformed(cause, remedy, "price_column" if has_name else "name_column", to_type)


def _contents(table: SheetTable) -> str:
    """Return a sentence that names the rows of a table that was not read."""
    rows = {
        index + table.sheet.first_row: row for index, row in enumerate(table.rows, table.first) if filled(row)
    }
    if not rows:
        return ""
    span = f"Row {min(rows)} was" if len(rows) == 1 else f"Rows {min(rows)} to {max(rows)} were"
    names = (", ".join(filled(row)) for row in rows.values())
    return f" {span} left out: {some(list(map(quoted, names)))}."
