"""Where the tables of a sheet begin and end. Every row belongs to a table, or is listed as loose."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from craftwright.exchange.columns import Hints, is_header, offers, price_heading
from craftwright.exchange.sheets import COIN_TITLE, HEADER_WITHIN, Row, Sheet, text_of

DIGIT = re.compile(r"\d")
DOUBT = re.compile(r"\b(?:or|more|less|up|min\w*|var\w+|from|free|priceless|special)\b|\+", re.IGNORECASE)
BLANK = re.compile(r"[-–—?\s]*|n/?a|none|tb[dc]", re.IGNORECASE)
_BESIDE_NUMBER = re.compile(r"(?<=[\d¼½¾]) ?([^\W\d]+)|(£|\b[^\W\d]{2}) ?(?=\d)")


@dataclass(frozen=True)
class SheetTable:
    """A block of a sheet's rows. It begins at index `at`, with its `head` if it has one.

    `titles` are the rows above it that may name its coin. `side` counts tables that stand side by side.
    """

    sheet: Sheet
    at: int
    head: list[str]
    rows: Sequence[Row]
    titles: Sequence[Row]
    side: int = 0

    @property
    def first(self) -> int:
        """The index in the sheet of the first of `rows`."""
        return self.at + bool(self.head)

    @cached_property
    def width(self) -> int:
        return max(map(len, [self.head, *self.rows]))

    def heading(self, column: int) -> str:
        return self.head[column] if column < len(self.head) else ""

    def cells(self, column: int) -> Iterator[str]:
        """Yield the text of each cell of a column that is filled in."""
        return filter(None, (text_of(row[column]) for row in self.rows if column < len(row)))


def holds_money(text: str, coins: Container[str]) -> bool:
    """Return whether a text has a number with a coin beside it."""
    return any((after or before) in coins for after, before in _BESIDE_NUMBER.findall(text.casefold()))


def is_coin_title(text: str, hints: Hints) -> bool:
    """Return whether a text is like "Food (prices in sp)"."""
    found = COIN_TITLE.search(text)
    return found is not None and (found[1] or found[2]).casefold() in hints.coins


def filled(row: Row) -> list[str]:
    return list(filter(None, map(text_of, row)))


def find_tables(sheet: Sheet, hints: Hints) -> tuple[list[SheetTable], list[int]]:
    """Cut a sheet into tables.

    Returns:
        The tables, and the indexes of the loose rows: titles above the first table, and any line of prose
        that seems to hold a price.
    """
    rows, loose = list(sheet.rows), []
    for index in sheet.prose:
        line = text_of(rows[index][0])
        rows[index] = [line] if is_coin_title(line, hints) else []
        if not rows[index] and holds_money(line, hints.coins):
            loose.append(index)
    while rows and not filled(rows[-1]):
        rows.pop()
    tables: list[SheetTable] = []
    titles: Sequence[Row] = []
    above, has_header = 0, False
    for at, end in pairwise([*_starts(sheet, rows, hints), len(rows)]):
        is_known = _is_known(rows[at], hints)
        head = list(map(text_of, rows[at])) if is_known or not _has_digit(rows[at]) else []
        body = rows[at + bool(head) : end]
        if not (tables or is_header(head, hints) or any(filled(row)[1:] for row in body)):
            continue  # It is only a title with a comma in it.
        if not tables:
            loose += [index for index in range(at) if index not in sheet.prose and filled(rows[index])]
        if not has_header:
            titles = sheet.rows[:at]
        elif latest := _latest_title(rows[above:at], hints):
            titles = latest
        above, has_header = at, has_header or is_known
        tables += _side_by_side(SheetTable(sheet, at, head, body, titles), hints)
    if not tables:
        loose += [index for index, row in enumerate(rows) if filled(row)]
    return tables, sorted(loose)


def _is_known(row: Row, hints: Hints) -> bool:
    return is_header(row, hints) or price_heading(row, hints) is not None


def _has_digit(row: Row) -> bool:
    return any(DIGIT.search(str(cell)) for cell in row)


def _latest_title(rows: Sequence[Row], hints: Hints) -> list[Row]:
    for row in reversed(rows):
        if len(texts := filled(row)) == 1 and is_coin_title(texts[0], hints):
            return [row]
    return []


def _starts(sheet: Sheet, rows: list[Row], hints: Hints) -> list[int]:
    """Return the indexes of the rows that begin tables: known headers, and unusual rows after a gap."""
    starts: list[int] = []
    priced: list[int] = []
    for index, row in enumerate(rows):
        has_moved = False
        if priced and not any(rows[index - 1]):
            top = rows[starts[-1] : min(index, starts[-1] + HEADER_WITHIN)]
            has_moved = _has_moved(row, top, priced, hints)
        if index not in sheet.starts and not has_moved:
            if priced and priced[0] < len(row) and str(row[priced[0]])[:1].isdigit():
                continue  # Most rows end here, which keeps a long list quick.
            prices = "".join([str(row[column]) for column in priced if column < len(row)])
            if DIGIT.search(prices) or len(texts := filled(row)) < 2:
                continue
            if not _has_digit(texts):
                is_new = not filled(rows[index - 1]) and index < len(rows) - 1
                if priced:
                    is_new = is_new and not (BLANK.fullmatch(prices) or DOUBT.search(prices))
                elif starts == [index - 1]:  # The row above may be a title, with fewer cells than its table.
                    is_new = len(texts) > len(filled(rows[index - 1]))
                is_new = is_new or _is_known(row, hints)
            else:
                is_new = (bool(priced) or index < HEADER_WITHIN) and _is_known(row, hints)
            if starts and not is_new:
                continue
        starts.append(index)
        priced = [column.index for column in offers(row, hints).get("price", ()) if _is_known(row, hints)]
    return starts


def _has_moved(row: Row, above: list[Row], priced: list[int], hints: Hints) -> bool:
    """Return whether a row has its only price in a column where the table above it has none."""
    texts = enumerate(map(text_of, row))
    money = [at for at, text in texts if text[:1].isdigit() and holds_money(text, hints.coins)]
    if len(money) != 1 or (at := money[0]) in priced or at >= len(above[0]) or offers([above[0][at]], hints):
        return False
    return not any(holds_money(text_of(each[at]), hints.coins) for each in above if at < len(each))


def _side_by_side(table: SheetTable, hints: Hints) -> list[SheetTable]:
    """Split a table wherever an empty or name column stands between two price columns."""
    head, strict = table.head, hints._replace(is_loose=False)
    fields = [offers([heading], strict).keys() for heading in head]
    prices = [index for index, offered in enumerate(fields) if "price" in offered]
    cuts = [0]
    for left, right in pairwise(prices):
        between = range(left + 1, right)
        gaps = [index + 1 for index in between if not head[index] and not any(table.cells(index))]
        names = [index for index in between if "name" in fields[index]]
        if prices[0] == 0:  # Each name follows its price.
            names = [right] if names else []
        for cut in [*gaps, *names]:
            if price_heading(head[cuts[-1] : cut], strict) and price_heading(head[cut:], strict):
                cuts.append(cut)
                break
    if len(cuts) == 1:
        return [table]
    return [
        replace(table, head=head[start:end], rows=[row[start:end] for row in table.rows], side=side)
        for side, (start, end) in enumerate(pairwise([*cuts, None]), 1)
    ]
