"""A price list's header: which column holds what, and in which unit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from craftwright import rulesets
from craftwright.core.errors import Ambiguous, listed, quoted
from craftwright.engine.rules import Rules
from craftwright.exchange.sheets import Row, Sheet, text_of

# A field's headings, in groups: one from an earlier group wins over any from a later one.
_HEADINGS = {
    "name": ("name|item name|article name|product name", "item|items|article|articles|product|goods"),
    "price": (
        "price|prices|unit price|base price|list price|sale price",
        "cost|value|unit cost|item price|item cost",
    ),
    "coin": ("currency|coin|denomination|price unit|cost unit", "unit|units"),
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
    for rank, group in enumerate(groups)
    for word in group.split("|")
}
_HEADING = re.compile(rf"({'|'.join(sorted(_RANKS, key=len, reverse=True))})(?![a-z])(?: ?(?:in )?(.*))")
_NO_UNIT = ("", "each", "ea", "per unit", "per item", "apiece")
# Known here even if the game lacks them, so that such a column is refused and never ignored.
_COINS = ("cp", "sp", "ep", "gp", "pp", "copper", "silver", "electrum", "gold", "platinum")
_SERIAL = re.compile(r"^$|#|\d|(?:^|[\W_])(?:id|no|nr|num|number|code|key|index|roll)\b", re.IGNORECASE)
_SELLERS = frozenset({"shop", "store", "vendor", "merchant", "seller", "owner", "town", "category"})
_MONEY = ("price", "materials")


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    unit: str


class Hints(NamedTuple):
    """What the user says of a list: the coin of bare numbers, and the headings of two columns.

    `coins` are the game's words for its coins. Where it `is_loose`, one of those may head the prices, and any
    heading with "name" in it the names.
    """

    coin: str | None = None
    name: str | None = None
    price: str | None = None
    coins: frozenset[str] = frozenset()
    is_loose: bool = True

    def is_coin(self, word: str) -> bool:
        return word.casefold() in _COINS or word.casefold() in self.coins


class Header(NamedTuple):
    """`coins` is the worth of a bare number in each money column. The list begins at row `first`."""

    columns: dict[str, Column]
    coins: dict[str, Fraction]
    width: int
    first: int
    names_coin: bool
    coin_columns: list[Column]


def is_header(row: Row, hints: Hints) -> bool:
    """Whether a row has a name column and another for the price. One cell, such as a title, is not both."""
    found = offers(row, hints)
    return any(
        name.index != price.index for name in found.get("name", ()) for price in found.get("price", ())
    )


def price_heading(row: Row, hints: Hints) -> Column | None:
    """The price column of a row that is surely a header, whether or not a name column is known in it."""
    texts = list(filter(None, map(text_of, row)))
    if len(texts) < 2 or any(text[0].isdigit() for text in texts):
        return None
    plain = (c for c in offers(row, hints).get("price", ()) if len(c.unit) <= 2 or hints.is_coin(c.unit))
    return next(plain, None)


def offers(row: Row, hints: Hints) -> dict[str, list[Column]]:
    """The columns that a row offers for each field, the likeliest only."""
    ranked: dict[str, dict[int, list[Column]]] = {}
    for index, heading in enumerate(map(text_of, row)):
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_()\[\],:./*-]", " ", heading[:100])
        if found := _HEADING.fullmatch(" ".join(spaced.casefold().split())):
            field, rank = _RANKS[found[1]]
            unit = "days" if found[1] == "days" else "" if found[2] in _NO_UNIT else found[2]
            # "Item type" is no name, and "Price notes" is a price only for want of a better.
            if not unit or field in (*_MONEY, "hours", "weight"):
                rank += 2 * (len(unit) > 2 and not re.search(r"[(\[]| in ", heading))
                ranked.setdefault(field, {}).setdefault(rank, []).append(Column(index, heading, unit))
        said = spaced.casefold().split()
        if hints.is_loose and "name" in (*said[:1], *said[-1:]) and _SELLERS.isdisjoint(said):
            names = ranked.setdefault("name", {}).setdefault(9, [])
            if index and not names and not _SERIAL.search(first := text_of(row[0])):
                names.append(Column(0, first, ""))  # In "Gear, Maker name" it is not the one so called.
            names.append(Column(index, heading, ""))
        if hints.is_loose and hints.is_coin(heading):
            ranked.setdefault("price", {}).setdefault(9, []).append(
                Column(index, heading, heading.casefold())
            )
        for field, chosen in (("name", hints.name), ("price", hints.price)):
            if chosen and text_of(chosen).casefold() == heading.casefold():
                unit = found[2] if found and found[2] not in _NO_UNIT else ""
                unit = heading.casefold() if hints.is_coin(heading) else unit
                ranked.setdefault(field, {}).setdefault(-1, []).append(Column(index, heading, unit))
    return {field: ranks[min(ranks)] for field, ranks in ranked.items()}


def read_header(
    origin: str, sheet: Sheet, at: int, titles: Sequence[Row], rules: Rules, hints: Hints
) -> Header:
    """A unit may be in a heading, a nameless row under it, or the `titles` above: “All prices in gp”."""
    units, columns, coin_columns = rules.coins.units, {}, []
    for field, offered in offers(sheet.rows[at], hints).items():
        if field == "coin" or field in rulesets.named(rules.ruleset).article.model_fields:
            if len(offered) > 1 and all(hints.is_coin(column.heading) for column in offered):
                coin_columns = offered
            elif len(offered) > 1:
                names = listed(quoted(column.heading) for column in offered)
                cause = f"In {origin}, {names} could each be the {field}."
                if field in ("name", "price") and len({c.heading.casefold() for c in offered}) > 1:
                    raise Ambiguous(cause, "Rename all but the right one, or choose it.", f"{field}_column")
                raise Ambiguous(
                    cause, "Rename all but the right one. Put side-by-side tables one under another."
                )
            columns[field] = offered[0]
    below = [text_of(cell).casefold().strip("()[]") for row in sheet.rows[at + 1 : at + 2] for cell in row]
    under = {field: "".join(below[column.index : column.index + 1]) for field, column in columns.items()}
    if has_units_row := not under["name"] and under["price"] in units:
        columns = {field: replace(c, unit=under[field] or c.unit) for field, c in columns.items()}
        headings = [*map(text_of, sheet.rows[at]), *[""] * len(below)]
        spanned = takewhile(
            lambda n: not headings[n] and below[n] in units, range(columns["price"].index + 1, len(below))
        )
        if more := [Column(n, below[n], below[n]) for n in spanned]:
            coin_columns = [columns["price"], *more]
    title = " ".join(text_of(cell) for row in titles for cell in row).casefold()
    titled = {units[word] for word in re.findall(r"(?:\bin |[(\[])(£|[^\W\d]+)", title) if word in units}
    remedy = f"Name one of the game's coins in the heading, like “Price ({rules.coins.symbol})”."
    coins, bare = {}, units[hints.coin] if hints.coin else Fraction(1)
    for field in columns.keys() & _MONEY:
        column = columns[field]
        if column.unit and column.unit not in units:
            raise Ambiguous(f"In {origin}, the unit in {quoted(column.heading)} is not a known coin.", remedy)
        if not column.unit and len(titled) > 1:
            raise Ambiguous(f"The title of {origin} names more than one coin.", remedy)
        coins[field] = units[column.unit] if column.unit else min(titled, default=bare)
    if stray := sorted(word for word in sheet.formats if word in units and units[word] not in coins.values()):
        cause = f"In {origin}, {quoted(stray[0])} is only a cell format, which is no part of a value."
        raise Ambiguous(cause, f"{remedy} If the coins differ from row to row, save the list as CSV.")
    names_coin = bool(columns["price"].unit or titled or hints.coin)
    return Header(columns, coins, len(sheet.rows[at]), at + 1 + has_units_row, names_coin, coin_columns)
