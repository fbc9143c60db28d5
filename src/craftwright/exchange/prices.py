"""Price lists as people really keep them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pydantic import ValidationError

from craftwright.core.errors import Ambiguous, Malformed, Refusal, listed, quoted
from craftwright.core.files import File, PathLike
from craftwright.core.model import refusal_for
from craftwright.core.names import label
from craftwright.core.numbers import Typed, exact
from craftwright.exchange.reading import Reading, some
from craftwright.exchange.sheets import HEADER_WITHIN, MAX_BYTES, Row, Sheet, read_sheets
from craftwright.hourly import rules as hourly
from craftwright.packs.pack import Article, Pack
from craftwright.workshop import rules as workshop
from craftwright.workshop.article import Article as WorkshopArticle
from craftwright.workshop.design import pounds

# A field's headings, in groups: one from an earlier group wins over any from a later one.
_HEADINGS = {
    "name": ("name|item name|article name|product name", "item|items|article|articles|product|goods"),
    "price": (
        "price|prices|unit price|base price|list price|sale price",
        "cost|value|unit cost|item price|item cost",
    ),
    "trade": ("trade", "craft|skill"),
    "test": ("test",),
    "materials": ("materials|materials cost|material cost",),
    "hours": ("hours|days", "time|labour|labor"),
    "quality": ("quality|base quality|durability",),
    "weight": ("weight",),
    "batch": ("batch",),
}
_RANKS = {
    word: (field, rank)
    for field, groups in _HEADINGS.items()
    for rank, g in enumerate(groups)
    for word in g.split("|")
}
_HEADING = re.compile(rf"({'|'.join(sorted(_RANKS, key=len, reverse=True))})(?![a-z])(?: ?(?:in )?(.*))")
_NO_UNIT = ("", "each", "ea", "per unit", "per item", "apiece")
_TOTALS = ("total", "totals", "subtotal", "grand total", "sum")
_RANGE = re.compile(r"\d\D{0,8}?(?:[-–—~]|\bto\b|\bor\b)\D{0,3}\d")
_DOTTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.(\d{3})(?![\d.,])")
_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d{1,2}")
_BLANK = re.compile(r"[-–—?\s]*|n/?a|none|tb[dc]", re.IGNORECASE)


@dataclass(frozen=True)
class _Column:
    index: int
    heading: str
    unit: str


def read_price_list(source: File | PathLike, pack: Pack) -> Reading:
    file, reading = File.read(source, MAX_BYTES), Reading()
    sheets = read_sheets(file, lambda row: {"name", "price"} <= _columns(row).keys())
    found: list[tuple[str, Article]] = []
    lists = 0
    for sheet in sheets:
        at = next(
            (
                i
                for i, row in enumerate(sheet.rows[:HEADER_WITHIN])
                if {"name", "price"} <= _columns(row).keys()
            ),
            None,
        )
        if at is not None:
            lists += 1
            found += _List(file, sheet, at, pack, f" of {sheet.name}" if len(sheets) > 1 else "").read(
                reading
            )
        elif len(sheets) > 1 and any(map(any, sheet.rows)):
            reading.notes.append(
                f"The sheet {quoted(sheet.name)} has no name and price columns, and was passed over."
            )
    if not lists:
        raise Malformed(
            f"{file.name} has no header row with both a name column and a price column.",
            "Head one column Name or Item, and another Price, Cost or Value.",
        )
    reading.add_articles(found, "rows ")
    if not (reading.articles or reading.problems):
        raise Malformed(f"{file.name} has a header but no priced rows.", "Check that this is the whole list.")
    return reading


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    if isinstance(cell, str) and cell.isalnum():
        return cell
    return " ".join(str(cell).replace("\u200b", "").replace("\ufeff", "").split())


def _columns(row: Row) -> dict[str, list[_Column]]:
    """The columns that a header row offers for each field, the likeliest only."""
    offers: dict[str, dict[int, list[_Column]]] = {}
    for index, cell in enumerate(row):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_()\[\],:./*-]", " ", _text(cell)[:100])
        if found := _HEADING.fullmatch(" ".join(spaced.casefold().split())):
            field, rank = _RANKS[found[1]]
            unit = "days" if found[1] == "days" else "" if found[2] in _NO_UNIT else found[2]
            # "Item type" is no name, and "Price notes" is a price only for want of a better.
            if not unit or field in ("price", "materials", "hours", "weight"):
                rank += 2 * (len(unit) > 2 and not re.search(r"[(\[]| in ", _text(cell)))
                offers.setdefault(field, {}).setdefault(rank, []).append(_Column(index, _text(cell), unit))
    return {field: ranks[min(ranks)] for field, ranks in offers.items()}


class _List:
    """The rows under one header."""

    def __init__(self, file: File, sheet: Sheet, header: int, pack: Pack, where: str) -> None:
        self._sheet, self._header, self._pack, self._where = sheet, header, pack, where
        self._headings = [_text(cell) for cell in sheet.rows[header]]
        wanted = ("name", "price") if pack.rules.ruleset == "hourly" else _HEADINGS
        offers = {
            field: columns for field, columns in _columns(sheet.rows[header]).items() if field in wanted
        }
        for field, columns in offers.items():
            if len(columns) > 1:
                names = listed(quoted(column.heading) for column in columns)
                raise Ambiguous(
                    f"In {file.name}, {names} could each be the {field}.", "Rename all but the right one."
                )
        self._columns = {field: columns[0] for field, columns in offers.items()}
        self._take_units_row()
        self._coins: dict[str, Fraction] = {
            f: self._coin(file, self._columns[f]) for f in ("price", "materials") if f in self._columns
        }
        # Lists repeat their prices and trades, so each is read once.
        self._figure = lru_cache(maxsize=None, typed=True)(self._read)

    def _take_units_row(self) -> None:
        """A nameless row under the header may hold the columns' units."""
        below = [
            _text(cell).casefold().strip("()[]")
            for row in self._sheet.rows[self._header + 1 :][:1]
            for cell in row
        ]
        units = {field: "".join(below[column.index :][:1]) for field, column in self._columns.items()}
        if not units["name"] and units["price"] in self._pack.rules.coins.units:
            self._columns = {
                f: replace(column, unit=units[f] or column.unit) for f, column in self._columns.items()
            }
            self._header += 1

    def _coin(self, file: File, column: _Column) -> Fraction:
        units = self._pack.rules.coins.units
        remedy = (
            f"Name one of the game's coins in the heading, like “Price ({self._pack.rules.coins.symbol})”."
        )
        if column.unit and column.unit not in units:
            raise Ambiguous(
                f"In {file.name}, the unit in {quoted(column.heading)} is not a known coin.", remedy
            )
        if not column.unit and (
            shown := sorted(word for word in self._sheet.formats if units.get(word, 1) != 1)
        ):
            raise Ambiguous(
                f"In {file.name}, {quoted(shown[0])} is only a cell format, which is no part of a value.",
                remedy,
            )
        return units.get(column.unit, Fraction(1))

    def read(self, reading: Reading) -> Iterator[tuple[str, Article]]:
        sheet, passed = self._sheet, []
        header = self._headings
        last = max(i for i, row in enumerate(sheet.rows) if any(cell != "" for cell in row))
        for index in range(self._header + 1, last + 1):
            row, place = sheet.rows[index], f"{index + sheet.first_row}{self._where}"
            texts = [_text(cell) for cell in row]
            filled = [text for text in texts if text]
            if not filled or texts == header:
                continue
            cells = {
                f: row[c.index] for f, c in self._columns.items() if c.index < len(row) and texts[c.index]
            }
            name = _text(cells.get("name", ""))
            if name.casefold().rstrip(":") in _TOTALS or (
                len(filled) == 1 and "price" not in cells and index < last
            ):
                passed.append(f"row {place} ({quoted(filled[0])})")
                continue
            try:
                if sheet.separator and any(texts[len(header) :]):
                    raise Ambiguous(
                        "It has more cells than the header.",
                        f"Put quotes round any that holds {quoted(sheet.separator)}.",
                    )
                yield place, self._article(name, cells)
            except (Refusal, ValidationError) as error:
                refusal = error if isinstance(error, Refusal) else refusal_for(error)
                reading.problems.append(f"row {place}{f' ({quoted(name)})' if name else ''}: {refusal}")
        if passed:
            reading.notes.append(f"Passed over as headings or totals: {some(passed)}.")

    def _article(self, name: str, cells: dict[str, object]) -> Article:
        name, rules = label(name), self._pack.rules
        figures = {field: self._figure(field, cell) for field, cell in cells.items() if field != "name"}
        figures = {field: value for field, value in figures.items() if value is not None}
        if "price" not in figures:
            raise Malformed("It has no price.", "Give one, or delete the row.")
        if isinstance(rules, hourly.Rules):
            return hourly.Article(name=name, price=figures["price"])
        known = self._pack.listed(name)
        same = (
            isinstance(known, WorkshopArticle)
            and known.trade
            and figures.get("trade", known.trade) == known.trade
        )
        return WorkshopArticle.model_validate((dict(known) if same and known else {"name": name}) | figures)

    def _read(self, field: str, cell: object) -> Any:
        if isinstance(cell, str) and _BLANK.fullmatch(cell):
            return None
        rules, unit = self._pack.rules, self._columns[field].unit
        if field == "trade" and isinstance(rules, workshop.Rules):
            return rules.trade_named(_text(cell))
        if field == "test":
            return _text(cell)
        value = self._number(cell)
        if field == "price" and isinstance(rules, hourly.Rules):
            return rules.price(value, self._coins[field])
        if field in self._coins:
            return rules.money(value, self._coins[field])
        if field in ("hours", "weight"):
            bare = not re.search(r"[^\W\d¼½¾]", str(value))
            return (rules.hours if field == "hours" else pounds)(
                f"{value} {unit}" if bare and unit else value
            ) or None
        return int(number) if (number := exact(value)).denominator == 1 else number

    def _number(self, cell: object) -> Typed:
        if isinstance(cell, bool) or not isinstance(cell, str | int | float):
            raise Malformed(
                f"The spreadsheet holds {quoted(cell)}, a date or the like.", "Type it again as text."
            )
        if not isinstance(cell, str):
            return cell
        text = _text(cell).removeprefix("'")
        if _EXPONENT.fullmatch(text):
            return float(text.replace(",", "."))
        if _RANGE.search(text):
            raise Ambiguous(f"{quoted(text)} is a range.", "Give one figure.")
        # Eighths such as 2.125 are surely decimals; anything else may be a continental 1.500.
        dotted = "." in text and _DOTTED.search(text)
        if dotted and (self._sheet.separator == ";" or dotted[1] not in ("125", "375", "625", "875")):
            raise Ambiguous(
                f"The point in {quoted(text)} could group thousands or mark decimals.", "Write it without."
            )
        return text
