"""One row of a price list as an article."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Any

from craftwright import rulesets
from craftwright.core.errors import Ambiguous, Malformed, Refusal, quoted
from craftwright.core.names import label, visible
from craftwright.core.numbers import Typed, exact
from craftwright.engine.pack import Pack
from craftwright.engine.rules import Article
from craftwright.exchange.headers import Header
from craftwright.exchange.layout import BLANK, DOUBT, SheetTable, holds_money
from craftwright.exchange.sheets import Row, text_of

_RANGE = re.compile(r"\d\D{0,8}?(?:[-–—~]|\bto\b|\bor\b)\D{0,3}\d")
_PLAIN = re.compile(r"\d[\d,¼½¾]*(?: ?[cgps]p| ?[sd])?(?: \d+(?: ?[cgps]p| ?[sd]))?")
_DOTTED = re.compile(r"(?<![\d.,])[1-9]\d{0,2}\.(\d{3})(?![\d.,])")
_DECIMAL = re.compile(r"\d*[.,]\d+")
_EXPONENT = re.compile(r"\d+(?:[.,]\d+)?[eE][+-]?\d{1,2}")
_INITIALS = re.compile(r"\b([a-z])\.([a-z])\b\.?", re.IGNORECASE)
_MAY_BE_NOTED = re.compile(r"[(/]| per ")
_NOTED = re.compile(r"(.*\d(?:/[-–—=])?[^(/]*)(?:\(([^()]+)\)|(?:/| per ) ?([^\W\d][\w .]+))")
_DITTO = re.compile(r"""(?:["”“〃]|''|do\.|ditto)(?:[ ,][^"”]*)?""", re.IGNORECASE)
_BARE = re.compile(r"[\d.,' ]+")
_WORD = re.compile(r"£|[^\W\d]+")
_ERROR = re.compile(r"#(?:N/A|[A-Z/0]+[!?])|Err:\d+")
_STROKED = re.compile(
    r"(?:£ ?(\d+)[ /])?(?:(\d+)s?|[-–—]) ?/ ?(?:((?:1[01]|0?\d)[¼½¾]?|[¼½¾]) ?d?\.?|[-–—=]{1,2})"
)
_FRACTIONS = frozenset({"1/2", "1/4", "3/4"})


@dataclass
class BareNumbers:
    """Whether a file has prices with no coin (`seen`), and any reason to `doubt` the usual coin."""

    tables: "list[RowReader]"
    seen: bool = False
    doubt: str = ""


class RowReader:
    """Reads the rows under one header."""

    def __init__(self, header: Header, table: SheetTable, pack: Pack, bare: BareNumbers) -> None:
        self._bare, self.has_bare, self.has_larger = bare, False, header.coins["price"] != 1
        bare.tables.append(self)
        self._larger = {word for word, worth in pack.rules.coins.units.items() if worth > 1}
        self.header, self._table, self._pack, self._separator = header, table, pack, table.sheet.separator
        self._has_shillings = {"s", "d"} <= pack.rules.coins.units.keys()
        self._model = rulesets.named(pack.rules.ruleset).article
        # Lists repeat their prices and trades, so each is read once.
        self._figure = lru_cache(maxsize=None, typed=True)(self._read)

    def _with_coins_joined(self, row: Row) -> Row:
        """Return a row with the counts in its coin columns joined into one price, in the first of them."""
        cells, coins, sums = [*row, *[""] * (self._table.width - len(row))], self._pack.rules.coins, []
        for column in reversed(self.header.coin_columns):
            count, coin = text_of(cells[column.index]), column.unit
            if BLANK.fullmatch(count):
                continue
            if coin not in coins.units:  # The game lacks this coin, and the user has given its worth.
                count, coin = str(exact(count) * coins.read(coin)), coins.symbol
            sums.append(f"{count} {coin}" if coin.isalpha() else coin + count)
        with suppress(Refusal):  # Some lists show one price in every coin.
            sums = sums[:1] if len(set(map(self._pack.rules.coins.read, sums))) == 1 else sums
        cells[self.header.columns["price"].index] = " ".join(sums)
        return cells

    def article(self, row: Row, texts: list[str], cells: dict[str, str]) -> Article:
        """Read one row. `cells` holds the text of each field that is filled in."""
        if self._separator:
            self._check_quoting(row, texts, cells)
        if _DITTO.fullmatch(cells.get("name", "")):
            raise Ambiguous("Its name is a ditto of the row above.", "Write the name in full.")
        columns = self.header.columns
        column = columns["price"]
        if self.header.coin_columns:
            row = self._with_coins_joined(row)
            cells["price"] = str(row[column.index])
        price, note = cells.get("price", ""), column.per and f"per {column.per}"
        if _MAY_BE_NOTED.search(price) and (noted := _NOTED.fullmatch(price[:200])):
            note, units = noted[2] or f"per {noted[3]}", self._pack.rules.coins.units
            if DOUBT.search(note) or note.casefold() in units or holds_money(note, units):
                raise Ambiguous(f"{quoted(price)} is a range, or more than one price.", "Give one figure.")
            row = [*row[: column.index], noted[1], *row[column.index + 1 :]]
            cells["price"] = noted[1]
        if note and "name" in cells:
            cells["name"] += f" ({note})"
        name, coin, figures = visible(label(cells.pop("name", ""))), self._coin(cells.pop("coin", "")), {}
        for field in cells:
            if (value := self._figure(field, row[columns[field].index], coin)) is not None:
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
        if self._table.head and any(texts[len(self._table.head) :]):
            raise Ambiguous("It has more cells than the header.", remedy)
        if "name" in cells and "\n" in (name := str(row[columns["name"].index])) and self._separator in name:
            raise Ambiguous("Its name runs on into the rows below.", "Look for a stray quotation mark.")
        price, after = cells.get("price", ""), columns["price"].index + 1
        may_be_cut = self._separator == "," and price[-1:].isdigit() and after < len(texts)
        is_money_next = self.header.coin_columns or after == getattr(columns.get("materials"), "index", 0)
        if may_be_cut and not is_money_next:
            rest = re.fullmatch(r"(\d+) ?(.*)", texts[after].casefold())
            if rest and (rest[2] in self._pack.rules.coins.units or re.fullmatch(r"0\d\d", rest[0])):
                whole = f"{price},{texts[after]}"
                raise Ambiguous(f"{quoted(whole)} looks like one price cut in two.", remedy)

    def _coin(self, text: str) -> Fraction | None:
        """Return the worth of the coin that a row names. A column headed Unit may say “dozen” instead."""
        coin = self._pack.rules.coins.units.get(text.casefold().rstrip(".")) if text else None
        if text and coin is None and not self.header.columns["coin"].heading.casefold().startswith("unit"):
            raise Malformed(f"{quoted(text)} is not a known coin.", "Use one of the game's.")
        return coin

    def _read(self, field: str, cell: object, coin: Fraction | None) -> Any:
        if isinstance(cell, str) and BLANK.fullmatch(cell):
            return None
        rules, unit = self._pack.rules, self.header.columns[field].unit
        if field == "trade":
            return rules.trade_named(text_of(cell))
        if field == "test":
            return text_of(cell)
        if isinstance(cell, str) and "/" in cell and self._has_shillings and field in self.header.coins:
            cell = self._without_stroke(text_of(cell), field, coin)
        value = self._number(cell)
        if field in self.header.doubtful and not coin and _BARE.fullmatch(str(value)):
            self._bare.seen, self._bare.doubt = True, "its title names more than one coin"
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

    def _without_stroke(self, text: str, field: str, coin: Fraction | None) -> str:
        """Spell out shillings and pence that are written with a stroke: `2/6` becomes `2s 6d`."""
        units = self._pack.rules.coins.units
        if text in _FRACTIONS and (coin or self.header.names_coin) and not self._uses_strokes:
            return text
        if text in _FRACTIONS and not self._uses_strokes:
            cause = f"{quoted(text)} could be part of a penny, or shillings and pence."
            raise Ambiguous(cause, f"Write {text}d or {text.replace('/', 's ')}d.")
        found = _STROKED.fullmatch(text.removeprefix("'"))
        is_in_other_coin = (coin or self.header.coins[field]) not in (units["s"], units["d"])
        if not found or text.rstrip("d. ") in _FRACTIONS - {text} or is_in_other_coin:
            return text
        pounds, shillings, pence = (part or "0" for part in found.groups())
        return f"£{pounds} {shillings}s {pence}d".removeprefix("£0 ")

    @cached_property
    def _uses_strokes(self) -> bool:
        """Whether another price in the table, such as `3/-`, shows that `1/4` means 1s 4d."""
        prices = (text.partition(" (")[0] for text in self._table.cells(self.header.columns["price"].index))
        return any(_STROKED.fullmatch(text) and text.rstrip("d. ") not in _FRACTIONS for text in prices)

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
        if _PLAIN.fullmatch(cell):  # Most cells are, and need none of the checks below.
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
