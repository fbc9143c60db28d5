"""What the headings of a price list's columns mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

from craftwright.exchange.sheets import Row, text_of
from craftwright.exchange.tables import TableChoice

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
FIELDS = tuple(_HEADINGS)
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
MONEY = ("price", "materials")
_PER = re.compile(r"(?:\bper[ _]|/ ?)(\w[\w ]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """A column and what its heading says. In "Price (gp) per night", `unit` is gp and `per` is night."""

    index: int
    heading: str
    unit: str
    per: str = ""


class Hints(NamedTuple):
    """What the user says of a list: the coin of bare numbers, two columns, and `tables` by number.

    `coins` are the game's words for its coins. With `is_loose`, vague headings count too: a coin's name for
    the prices, and any heading with "name" in it for the names.
    """

    coin: str | None = None
    name: str | None = None
    price: str | None = None
    coins: frozenset[str] = frozenset()
    is_loose: bool = True
    tables: Mapping[int, TableChoice] = MappingProxyType({})

    def is_coin(self, word: str) -> bool:
        return word.casefold() in _COINS or word.casefold() in self.coins


def is_header(row: Row, hints: Hints) -> bool:
    """Return whether a row has a name column and another for the price."""
    found = offers(row, hints)
    return any(
        name.index != price.index for name in found.get("name", ()) for price in found.get("price", ())
    )


def price_heading(row: Row, hints: Hints) -> Column | None:
    """Return a row's price column if the row is surely a header, even one with no name column."""
    texts = list(filter(None, map(text_of, row)))
    if len(texts) < 2 or any(text[0].isdigit() for text in texts):
        return None
    plain = (c for c in offers(row, hints).get("price", ()) if len(c.unit) <= 2 or hints.is_coin(c.unit))
    return next(plain, None)


def offers(row: Row, hints: Hints) -> dict[str, list[Column]]:
    """Return, for each field, the columns whose headings in this row suit it best."""
    ranked: dict[str, dict[int, list[Column]]] = {}
    for index, heading in enumerate(map(text_of, row)):
        rest, per = _split_per(heading[:100], hints)
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_()\[\],:./*-]", " ", rest)
        if found := _HEADING.fullmatch(" ".join(spaced.casefold().split())):
            field, rank = _RANKS[found[1]]
            unit = "days" if found[1] == "days" else "" if found[2] in _NO_UNIT else found[2]
            # "Item type" is no name, and "Price notes" is a price only for want of a better.
            if not (unit or per) or field in (*MONEY, "hours", "weight"):
                rank += 2 * bool(per or (len(unit) > 2 and not re.search(r"[(\[]| in ", heading)))
                ranked.setdefault(field, {}).setdefault(rank, []).append(Column(index, heading, unit, per))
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
            if chosen and not heading.isdecimal() and text_of(chosen).casefold() == heading.casefold():
                unit = found[2] if found and found[2] not in _NO_UNIT else ""
                unit = said[-1] if said and hints.is_coin(said[-1]) else unit
                ranked.setdefault(field, {}).setdefault(-1, []).append(Column(index, heading, unit, per))
    return {field: ranks[min(ranks)] for field, ranks in ranked.items()}


def _split_per(heading: str, hints: Hints) -> tuple[str, str]:
    """Split "Price (gp) per day" into the rest of the heading and "day"."""
    found = _PER.search(heading)
    per = found[1].strip().casefold() if found else ""
    if not found or hints.is_coin(per) or " in " in per:
        return heading, ""
    is_one = per in _RANKS or per in _NO_UNIT  # "Price per item" and "Price/Cost" say nothing more.
    return heading[: found.start()] + heading[found.end() :], "" if is_one else per
