"""Which column of a table holds what, and in which coin. What the user says comes before any heading."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice, takewhile
from typing import NamedTuple

from craftwright import rulesets
from craftwright.core.errors import Ambiguous, Malformed, Refusal, about, listed, quoted
from craftwright.engine.rules import Rules
from craftwright.exchange.columns import FIELDS, MONEY, Column, Hints, offers
from craftwright.exchange.layout import BLANK, SheetTable
from craftwright.exchange.sheets import Row, text_of
from craftwright.exchange.tables import IGNORE, TableChoice

_SAMPLED = 50
_NUMBER = re.compile(r"[\d.,¼½¾ ]+")
_NO_COIN = re.compile(r"#|(?:lbs?|kg|oz|wt|qty|quantity|stock|id|no|roll|d\d+|page|level)\.?", re.IGNORECASE)
_TITLE_COINS = re.compile(r"(?:\bin |[(\[])(£|[^\W\d]+)(?:,? (?:and|or) (£|(?!in\b)[^\W\d]+))?")


class Roles(NamedTuple):
    """The columns that could hold each field, and the role that the user gave to some, by index.

    A price `is_in_parts` if each of its columns counts one coin. `skipped` is 1 if a row of units
    follows the header.
    """

    offered: dict[str, list[Column]]
    said: dict[int, str]
    is_in_parts: bool = False
    skipped: int = 0


class Header(NamedTuple):
    """A table's column for each field.

    `coins` has the worth of a bare number in each money field. For the `doubtful` fields it is a guess.
    """

    columns: dict[str, Column]
    coins: dict[str, Fraction]
    names_coin: bool
    coin_columns: list[Column]
    doubtful: set[str]


def fields_of(rules: Rules) -> list[str]:
    """Return the fields that a column can hold under these rules."""
    known = rulesets.named(rules.ruleset).article.model_fields
    return [field for field in FIELDS if field == "coin" or field in known]


def coin_named(word: str, rules: Rules) -> str:
    """Return a coin's name as the reader spells it, or refuse one that the game lacks."""
    coin = word.strip().casefold()
    if coin not in rules.coins.units:
        raise Malformed(f"{quoted(word)} is not a known coin.", f"Use {listed(rules.coins.root, 'or')}.")
    return coin


def find_roles(table: SheetTable, rules: Rules, hints: Hints, choice: TableChoice) -> Roles:
    """Find the columns that could hold each field. Only a mistake in the user's choice is refused."""
    with about("tables"):
        said = {_index(table, column): _role(role, rules) for column, role in choice.columns.items()}
    for field, chosen in (("name", hints.name), ("price", hints.price)):
        number = (chosen or "").strip()
        if number in map(str, range(1, table.width + 1)) and field not in said.values():
            said.setdefault(int(number) - 1, field)
    fields = fields_of(rules)
    unsaid = ["" if index in said else heading for index, heading in enumerate(table.head)]
    offered = {
        field: [column for column in columns if column.index not in said]
        for field, columns in offers(unsaid, hints).items()
        if field in fields and field not in said.values()
    }
    if "trade" in offered:
        offered["trade"] = [column for column in offered["trade"] if _holds_trades(table, column, rules)]
    parts = []
    for index, role in said.items():
        heading = table.heading(index)
        if role in fields:
            headed = offers([heading], hints._replace(price=heading) if role == "price" else hints).get(role)
            column = replace(headed[0], index=index) if headed else Column(index, heading, "")
            offered.setdefault(role, []).append(column)
        elif role != IGNORE:
            parts.append(Column(index, heading, role))
    prices = offered.get("price", [])
    if parts:
        parts += [column for column in prices if column.unit or column.index in said]
        offered["price"] = prices = sorted(parts, key=lambda column: column.index)
    is_in_parts = bool(parts) or (len(prices) > 1 and all(hints.is_coin(c.heading) for c in prices))
    roles = Roles({field: columns for field, columns in offered.items() if columns}, said, is_in_parts)
    return _with_units_row(table, roles, rules)


def _index(table: SheetTable, column: str) -> int:
    """Return the index of a column that the user gave by its number or heading."""
    wanted = text_of(column).casefold()
    if wanted in (numbers := [str(index + 1) for index in range(table.width)]):
        return numbers.index(wanted)
    found = [index for index, heading in enumerate(table.head) if heading.casefold() == wanted]
    if len(found) != 1:
        cause = f"The table has {'more than one' if found else 'no'} column {quoted(column)}."
        raise Malformed(cause, f"Give the column's number, from 1 to {table.width}.")
    return found[0]


def _role(role: str, rules: Rules) -> str:
    word, roles = text_of(role).casefold(), [*fields_of(rules), IGNORE]
    if word in roles or word in rules.coins.units:
        return word
    with suppress(Refusal):
        if rules.coins.read(word):
            return word
    remedy = f"Use {listed(roles, 'or')}. For a column of coins, give the coin or what one is worth."
    raise Malformed(f"A column cannot hold {quoted(role)}.", remedy)


def _holds_trades(table: SheetTable, column: Column, rules: Rules) -> bool:
    """Return whether a column names trades. One headed Skill may be the skill that a weapon is used with."""
    if column.heading.casefold() != "skill":
        return True
    for text in islice(dict.fromkeys(table.cells(column.index)), _SAMPLED):
        with suppress(Refusal):
            return bool(rules.trade_named(text))
    return False


def _with_units_row(table: SheetTable, roles: Roles, rules: Rules) -> Roles:
    """Take units from a nameless row under the header, where "Price" may span a column for each coin."""
    if not (table.rows and {"name", "price"} <= roles.offered.keys()):
        return roles
    below = [text_of(cell).casefold().strip("()[]") for cell in table.rows[0]]
    below += [""] * (table.width - len(below))
    units, price = rules.coins.units, roles.offered["price"][-1].index
    if below[roles.offered["name"][0].index] or below[price] not in units:
        return roles
    offered = {
        field: [
            c if c.unit == roles.said.get(c.index) else replace(c, unit=below[c.index] or c.unit) for c in cs
        ]
        for field, cs in roles.offered.items()
    }
    spanned = list(
        takewhile(
            lambda n: not table.heading(n) and below[n] in units and n not in roles.said,
            range(price + 1, len(below)),
        )
    )
    offered["price"] += [Column(n, below[n], below[n]) for n in spanned]
    return Roles(offered, roles.said, roles.is_in_parts or bool(spanned), 1)


def read_header(
    origin: str, table: SheetTable, roles: Roles, titles: Sequence[Row], rules: Rules, hints: Hints, coin: str
) -> Header:
    """Settle a table's columns and coins, or refuse with the question that the user must answer.

    A bare number is in the `coin` given for this table. Failing that, it is in the coin of its heading, then
    of the `titles` ("All prices in gp"), and then the one given for the whole file.
    """
    _check_one_each(origin, roles)
    _check_coin_columns(origin, table, roles, rules, hints)
    units, columns = rules.coins.units, {field: offered[0] for field, offered in roles.offered.items()}
    title = " ".join(text_of(cell) for row in titles for cell in row).casefold()
    titled = {units[word] for words in _TITLE_COINS.findall(title) for word in words if word in units}
    remedy = f"Name one of the game's coins in the heading, like “Price ({rules.coins.symbol})”."
    coins, doubtful = {}, set()
    for field in columns.keys() & MONEY:
        column = columns[field]
        if field == "price" and roles.is_in_parts:
            coins[field] = units.get(column.unit, Fraction(1))
        elif coin and (field == "price" or column.unit not in units):
            coins[field] = units[coin]
        elif column.unit in units:
            coins[field] = units[column.unit]
        elif column.unit:
            cause = f"In {origin}, the unit in {quoted(column.heading)} is not a known coin."
            raise Ambiguous(cause, f"{remedy} Or say which coin the table is in.", "tables")
        elif len(titled) == 1:
            (coins[field],) = titled
        else:
            coins[field] = units[hints.coin] if hints.coin else Fraction(1)
            if titled and not hints.coin:
                doubtful.add(field)
    formats = table.sheet.formats
    if stray := sorted(word for word in formats if word in units and units[word] not in coins.values()):
        cause = f"In {origin}, {quoted(stray[0])} is only a cell format, which is no part of a value."
        raise Ambiguous(cause, f"{remedy} If the coins differ from row to row, save the list as CSV.")
    names_coin = bool(columns["price"].unit or coin or len(titled) == 1 or hints.coin)
    return Header(columns, coins, names_coin, roles.offered["price"] if roles.is_in_parts else [], doubtful)


def column_name(table: SheetTable, index: int) -> str:
    """Return a column's name for a message: its heading, or else its number."""
    heading = table.heading(index)
    if heading and sum(table.heading(other) == heading for other in range(table.width)) > 1:
        return f"column {index + 1} ({quoted(heading)})"
    return f"column {quoted(heading) if heading else index + 1}"


def _check_one_each(origin: str, roles: Roles) -> None:
    for field, offered in roles.offered.items():
        if len(offered) > 1 and not (field == "price" and roles.is_in_parts):
            names = listed(quoted(c.heading) if c.heading else f"column {c.index + 1}" for c in offered)
            has_option = field in ("name", "price") and field not in roles.said.values()
            cause = f"In {origin}, {names} could each be the {field}."
            remedy = "Rename all but the right one, or choose it."
            raise Ambiguous(cause, remedy, f"{field}_column" if has_option else "tables")


def _check_coin_columns(origin: str, table: SheetTable, roles: Roles, rules: Rules, hints: Hints) -> None:
    """Refuse a column of numbers beside the coin columns, since it may count an unknown coin."""
    prices = roles.offered["price"]
    if not (roles.is_in_parts or roles.skipped or hints.is_coin(prices[0].heading)):
        return
    taken = {column.index for columns in roles.offered.values() for column in columns} | roles.said.keys()
    parts = prices if roles.is_in_parts else []
    unknown = [c.index for c in parts if c.index not in roles.said and c.unit not in rules.coins.units]
    for index in range(max(prices[0].index - 1, 0), min(prices[-1].index + 2, table.width)):
        heading = table.heading(index)
        if index in taken or _NO_COIN.fullmatch(heading) or offers([heading], hints._replace(is_loose=False)):
            continue
        cells = [text for text in table.cells(index) if not BLANK.fullmatch(text)]
        if cells and 2 * sum(bool(_NUMBER.fullmatch(text)) for text in cells) >= len(cells):
            unknown.append(index)
    if unknown:
        cause = f"In {origin}, {column_name(table, unknown[0])} may be a coin, but it is not a known coin."
        raise Ambiguous(cause, "Say what one of them is worth, or that the column can be ignored.", "tables")
