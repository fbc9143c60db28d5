"""Price lists as people really keep them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

from pydantic import ValidationError

from craftwright import rulesets
from craftwright.core.errors import Ambiguous, Malformed, Refusal, listed, quoted
from craftwright.core.files import File, PathLike
from craftwright.core.model import refusal_for
from craftwright.core.names import label, visible
from craftwright.core.numbers import Typed, exact
from craftwright.engine.findings import Findings, some
from craftwright.engine.pack import Pack
from craftwright.engine.rules import Article
from craftwright.exchange.columns import Header, Hints, is_header, offers, price_heading, read_header
from craftwright.exchange.sheets import COIN_TITLE, HEADER_WITHIN, MAX_BYTES, Row, Sheet, read_sheets, text_of

_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_DIGIT = re.compile(r"\d")
_RANGE = re.compile(r"\d\D{0,8}?(?:[-–—~]|\bto\b|\bor\b)\D{0,3}\d")
_DOTTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.(\d{3})(?![\d.,])")
_DECIMAL = re.compile(r"\d*[.,]\d+")
_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d{1,2}")
_INITIALS = re.compile(r"\b([a-z])\.([a-z])\b\.?", re.IGNORECASE)
_MAY_BE_NOTED = re.compile(r"[(/]| per ")
_NOTED = re.compile(r"(.*\d[^(/]*)(?:\(([^()]+)\)|(?:/| per ) ?([^\W\d][\w .]+))")
_DOUBT = re.compile(r"\b(?:or|more|less|up|min\w*|var\w+|from|free|priceless|special)\b|\+", re.IGNORECASE)
_BARE = re.compile(r"[\d.,' ]+")
_WORD = re.compile(r"£|[^\W\d]+")
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|Err:\d+")
_BLANK = re.compile(r"[-–—?\s]*|n/?a|none|tb[dc]", re.IGNORECASE)


@dataclass
class _Bare:
    """What a file shows of the coin that its bare numbers are in."""

    tables: "list[_Rows]"
    seen: bool = False
    doubt: str = ""


def read_price_list(source: File | PathLike, pack: Pack, hints: Hints) -> Findings:
    coins, bare = pack.rules.coins, _Bare([])
    hints = hints._replace(coin=(hints.coin or "").strip().casefold())
    if hints.coin and hints.coin not in coins.units:
        raise Malformed(
            f"{quoted(hints.coin)} is not a known coin.", f"Use {listed(coins.root, 'or')}.", "coin"
        )
    file, reading = File.read(source, MAX_BYTES), Findings()
    sheets, hints = _sheets(file, hints._replace(coins=frozenset(coins.units)))
    found, headed = list[tuple[str, Article]](), False
    for sheet in sheets:
        at = _header_at(sheet, hints)
        if sheet.hidden:
            reading.notes.append(f"The sheet {quoted(sheet.name)} is hidden, and was passed over.")
        elif at is not None:
            if (unnamed := _unnamed_above(sheet, at, hints)) is not None:
                raise _no_header(file, [sheet._replace(rows=sheet.rows[unnamed:at])], hints)
            headed = True
            where = f" of {sheet.name}" if len(sheets) > 1 else ""
            found += _read_sheet(file, sheet, at, pack, where, reading, hints, bare)
        elif len(sheets) > 1 and any(map(any, sheet.rows)):
            note = f"The sheet {quoted(sheet.name)} has no name and price columns, and was passed over."
            reading.notes.append(note)
    if not headed:
        raise _no_header(file, sheets, hints)
    if any(table.has_larger and not table.has_bare for table in bare.tables):
        bare.doubt = bare.doubt or "another of its tables is in a larger coin"
    if bare.seen and bare.doubt:
        cause = (
            f"{file.name} has prices with no coin, and {bare.doubt}, so they may not be in {coins.symbol}."
        )
        raise Ambiguous(cause, "Say which coin they are in.", "coin")
    if bare.seen:
        assumed = f"No coin is named, so bare numbers were read as {coins.symbol}."
        reading.assumed.append(f"{assumed} If that is wrong, give their coin.")
    reading.add_articles(found, "rows ")
    if not (reading.articles or reading.problems):
        raise Malformed(f"{file.name} has a header but no priced rows.", "Check that this is the whole list.")
    return reading


def headings_of(file: File, hints: Hints) -> list[str]:
    """The headings that a user could choose a list's columns by."""
    return _headings(*_sheets(file, hints))


def _sheets(file: File, hints: Hints) -> tuple[list[Sheet], Hints]:
    """A file's sheets, and the hints to read them by. Beside a plain price list, "Name, Gold" is not one."""
    sheets, strict = read_sheets(file, partial(is_header, hints=hints)), hints._replace(is_loose=False)
    is_plain = any(_header_at(sheet, strict) is not None for sheet in sheets if not sheet.hidden)
    return sheets, strict if is_plain else hints


def _header_at(sheet: Sheet, hints: Hints) -> int | None:
    return next((i for i, row in enumerate(sheet.rows[:HEADER_WITHIN]) if is_header(row, hints)), None)


def _unnamed_above(sheet: Sheet, at: int, hints: Hints) -> int | None:
    """The header of any priced table that stands above the first whole one, and would pass for a title."""
    for index, (row, below) in enumerate(pairwise(filter(any, sheet.rows[:at]))):
        price = price_heading(row, hints)
        if price and price.index < len(below) and _DIGIT.search(text_of(below[price.index])):
            return sheet.rows.index(row, index)
    return None


def _headings(sheets: list[Sheet], hints: Hints) -> list[str]:
    """Each sheet's header. Where none is known, it is the first row with two cells, if they are words."""
    found: list[str] = []
    for sheet in sheets:
        if not sheet.hidden:
            at = _header_at(sheet, hints) or 0
            unnamed = _unnamed_above(sheet, at, hints)
            rows = sheet.rows[at if unnamed is None else unnamed : HEADER_WITHIN]
            filled = (list(filter(None, map(text_of, row))) for row in rows)
            texts = next((texts for texts in filled if texts[1:]), [])
            found += [] if any(text[0].isdigit() for text in texts) else texts
    return list(dict.fromkeys(found))


def _no_header(file: File, sheets: list[Sheet], hints: Hints) -> Refusal:
    headings = _headings(sheets, hints)
    known = {heading.casefold() for heading in headings}
    choice = f" Or say which is which of {some(list(map(quoted, headings)))}." if headings else ""
    for field, chosen in (("name_column", hints.name), ("price_column", hints.price)):
        if headings and chosen and text_of(chosen).casefold() not in known:
            remedy = f"Its headings are {some(list(map(quoted, headings)))}."
            return Malformed(f"{file.name} has no column headed {quoted(chosen)}.", remedy, field)
    cause = f"{file.name} has no header row with both a name column and a price column."
    remedy = f"Head one column Name or Item, and another Price, Cost or Value.{choice}"
    if not headings:
        return Malformed(cause, remedy)
    lacking = [field for field in ("name", "price") if field not in offers(headings, hints)] or ["name"]
    to_type = "Give --price-column as well as the name's." if lacking[1:] else ""
    return Malformed(cause, remedy, f"{lacking[0]}_column", to_type)


def _read_sheet(
    file: File, sheet: Sheet, at: int, pack: Pack, where: str, reading: Findings, hints: Hints, bare: _Bare
) -> Iterator[tuple[str, Article]]:
    """Each row is read by the nearest header above it."""
    titles, passed = sheet.rows[:at], []
    own = hints

    def under_header() -> _Rows:
        return _Rows(read_header(file.name, sheet, at, titles, pack.rules, own), pack, sheet.separator, bare)

    reader, is_unnamed = under_header(), False
    last = next(i for i in reversed(range(len(sheet.rows))) if any(map(text_of, sheet.rows[i])))
    priced, units, unpriced = True, pack.rules.coins.units.keys(), ""
    for index in range(at + 1, last + 1):
        row, place = sheet.rows[index], f"{index + sheet.first_row}{where}"
        if reader.header.coin_columns and not price_heading(row, hints):
            row = reader.with_coins_joined(row)
        texts = list(map(text_of, row))
        columns = reader.header.columns.items()
        cells = {field: texts[c.index] for field, c in columns if c.index < len(row) and texts[c.index]}
        name, filled = cells.get("name", ""), len(texts) - texts.count("")
        if not filled or index < reader.header.first:
            continue
        is_heading = filled == 1 and "price" not in cells and index < last
        has_figure = _DIGIT.search(cells.get("price", ""))
        if (
            filled == 1
            and (titled := COIN_TITLE.search(max(texts)))
            and (titled[1] or titled[2]).casefold() in units
        ):
            titles = [row]
            reader = under_header()
        elif not has_figure and (headed := _as_header(sheet, index, reader.header, hints)):
            at, own, priced, is_unnamed = index, headed, True, False
            reader = under_header()
        elif not has_figure and price_heading(row, hints):
            is_unnamed = True
            remedy = "Head one Name or Item, or say which it is."
            reading.problems.append(
                f"the table at row {place}: No column is known to hold its names. {remedy}"
            )
        elif is_unnamed:
            continue
        elif filled > 1 and index < last and _begins_table(sheet, index, cells.get("price", "")):
            priced = False
            unpriced = f"The table at row {place} ({quoted(name)}) has no price column, and was passed over."
        elif not priced and units.isdisjoint(re.findall(r"[^\W\d]+", cells.get("price", "").casefold())):
            reading.notes += [unpriced] if unpriced else []
            unpriced = ""
        elif name.casefold().rstrip(":") in _TOTALS or is_heading:
            passed.append(f"row {place} ({quoted(max(texts))})")
        else:
            try:
                yield place, reader.article(row, texts, cells)
            except (Refusal, ValidationError) as error:
                refusal = error if isinstance(error, Refusal) else refusal_for(error)
                reading.problems.append(f"row {place}{f' ({quoted(name)})' if name else ''}: {refusal}")
    if passed:
        reading.notes.append(f"Passed over as headings or totals: {some(passed)}.")


def _as_header(sheet: Sheet, index: int, last: Header, hints: Hints) -> Hints | None:
    """The hints by which a later row is a header, if it is. Its names may come first, as before."""
    if is_header(row := sheet.rows[index], hints):
        return hints
    price = price_heading(row, hints)
    if price and price.index and not last.columns["name"].index and text_of(row[0]):
        below = next((text_of(each[0]) for each in sheet.rows[index + 1 : index + 4] if any(each)), "")
        return hints._replace(name=text_of(row[0])) if below[:1].isalpha() else None
    return None


def _begins_table(sheet: Sheet, index: int, price: str) -> bool:
    """Whether a row is some other table's header: all words, after a gap."""
    if any(map(text_of, sheet.rows[index - 1])) or _BLANK.fullmatch(price) or _DOUBT.search(price):
        return False
    return not any(_DIGIT.search(text_of(cell)) for cell in sheet.rows[index])


class _Rows:
    """Reads the rows under one header."""

    def __init__(self, header: Header, pack: Pack, separator: str, bare: _Bare) -> None:
        self._bare, self.has_bare, self.has_larger = bare, False, header.coins["price"] != 1
        bare.tables.append(self)
        self._larger = {word for word, worth in pack.rules.coins.units.items() if worth > 1}
        self.header, self._pack, self._separator = header, pack, separator
        self._model = rulesets.named(pack.rules.ruleset).article
        # Lists repeat their prices and trades, so each is read once.
        self._figure = lru_cache(maxsize=None, typed=True)(self._read)

    def with_coins_joined(self, row: Row) -> Row:
        """A row that has a column for each coin, with its whole price in the first of them."""
        cells = [*row, *[""] * (self.header.width - len(row))]
        parts = [(text_of(cells[column.index]), column.unit) for column in self.header.coin_columns]
        sums = [
            f"{n} {coin}" if coin.isalpha() else coin + n
            for n, coin in reversed(parts)
            if not _BLANK.fullmatch(n)
        ]
        with suppress(Refusal):  # Some lists show one price in every coin.
            sums = sums[:1] if len(set(map(self._pack.rules.coins.read, sums))) == 1 else sums
        cells[self.header.columns["price"].index] = " ".join(sums)
        return cells

    def article(self, row: Row, texts: list[str], cells: dict[str, str]) -> Article:
        if self._separator:
            self._check_quoting(row, texts, cells)
        price = cells.get("price", "")
        if "name" in cells and _MAY_BE_NOTED.search(price) and (noted := _NOTED.fullmatch(price[:200])):
            note = noted[2] or f"per {noted[3]}"
            if _DOUBT.search(note) or note.casefold().strip("0123456789 ") in self._pack.rules.coins.units:
                raise Ambiguous(f"{quoted(cells['price'])} is not one price.", "Give one figure.")
            at = self.header.columns["price"].index
            row = [*row[:at], noted[1], *row[at + 1 :]]
            cells |= {"name": f"{cells['name']} ({note})", "price": noted[1]}
        name, coin, figures = visible(label(cells.pop("name", ""))), self._coin(cells.pop("coin", "")), {}
        for field in cells:
            if (value := self._figure(field, row[self.header.columns[field].index], coin)) is not None:
                figures[field] = value
        if "price" not in figures:
            raise Malformed("It has no price.", "Give one, or delete the row.")
        if not (coin or self.header.names_coin) and _BARE.fullmatch(cells["price"]):
            self._bare.seen = self.has_bare = True
        elif not self.has_larger:
            self.has_larger = (coin or 1) > 1 or not self._larger.isdisjoint(_WORD.findall(price.casefold()))
        if _ERROR.fullmatch(name):
            raise Malformed("Its name is a spreadsheet's error.", "Mend that cell.")
        return self._model.from_row(self._pack.listed(name), name, figures)

    def _check_quoting(self, row: Row, texts: list[str], cells: dict[str, str]) -> None:
        columns, remedy = self.header.columns, f"Put quotes round any cell that holds “{self._separator}”."
        if any(texts[self.header.width :]):
            raise Ambiguous("It has more cells than the header.", remedy)
        if "name" in cells and "\n" in (name := str(row[columns["name"].index])) and self._separator in name:
            raise Ambiguous("Its name runs on into the rows below.", "Look for a stray quotation mark.")
        price, after = cells.get("price", ""), columns["price"].index + 1
        may_be_cut = self._separator == "," and price[-1:].isdigit() and after < len(texts)
        if may_be_cut and after != getattr(columns.get("materials"), "index", 0):
            rest = re.fullmatch(r"(\d+) ?(.*)", texts[after].casefold())
            if rest and (rest[2] in self._pack.rules.coins.units or re.fullmatch(r"0\d\d", rest[0])):
                whole = f"{price},{texts[after]}"
                raise Ambiguous(f"{quoted(whole)} looks like one price cut in two.", remedy)

    def _coin(self, text: str) -> Fraction | None:
        """The coin that a row's own column names. A column headed Unit may also hold “dozen” or “ft”."""
        coin = self._pack.rules.coins.units.get(text.casefold().rstrip(".")) if text else None
        if text and coin is None and not self.header.columns["coin"].heading.casefold().startswith("unit"):
            raise Malformed(f"{quoted(text)} is not a known coin.", "Use one of the game's.")
        return coin

    def _read(self, field: str, cell: object, coin: Fraction | None) -> Any:
        if isinstance(cell, str) and _BLANK.fullmatch(cell):
            return None
        rules, unit = self._pack.rules, self.header.columns[field].unit
        if field == "trade":
            return rules.trade_named(text_of(cell))
        if field == "test":
            return text_of(cell)
        value = self._number(cell)
        if field == "price" and not (coin or self.header.names_coin) and _DECIMAL.fullmatch(str(value)):
            self._doubt_fraction(value)
        if field in self.header.coins:
            read = rules.price if field == "price" else rules.money
            return read(value, coin or self.header.coins[field])
        if field in ("hours", "weight"):
            bare = not re.search(r"[^\W\d¼½¾]", str(value))
            measure = rules.hours if field == "hours" else rules.weight
            return measure(f"{value} {unit}" if bare and unit else value) or None
        return int(number) if (number := exact(value)).denominator == 1 else number

    def _doubt_fraction(self, value: Typed) -> None:
        """Note a bare price that no coins could pay, which shows that the list counts in a larger one."""
        coins = self._pack.rules.coins
        if coins.payable(cost := coins.read(value)) != cost:
            self._bare.seen, self._bare.doubt = True, f"{quoted(value)} is a fraction"

    def _number(self, cell: object) -> Typed:
        if isinstance(cell, bool) or not isinstance(cell, str | int | float):
            cause = f"The spreadsheet holds {quoted(cell)}, a date or the like."
            raise Malformed(cause, "Type it again as text.")
        if not isinstance(cell, str):
            return cell
        text = text_of(cell).removeprefix("'")
        text = _INITIALS.sub(r"\1\2", text) if "." in text else text
        if _EXPONENT.fullmatch(text):
            return float(text.replace(",", "."))
        if _RANGE.search(text) or text.endswith("+"):
            raise Ambiguous(f"{quoted(text)} is a range.", "Give one figure.")
        # Eighths such as 2.125 are surely decimals; anything else may be a continental 1.500.
        dotted = "." in text and _DOTTED.search(text)
        if dotted and (self._separator == ";" or dotted[1] not in ("125", "375", "625", "875")):
            cause = f"The point in {quoted(text)} could group thousands or mark decimals."
            raise Ambiguous(cause, "Write it without.")
        return text
