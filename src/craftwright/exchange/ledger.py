"""Rows as CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

# What a spreadsheet would take for a formula, a number, a date or a truth value.
_NOT_TEXT = re.compile(
    r"[=+\-@＝＋－＠\t\r].*|[\d\s.,/:%eE$£€()-]*\d[\d\s.,/:%eE$£€()-]*|true|false", re.IGNORECASE | re.DOTALL
)


def to_csv(head: Sequence[str], rows: Iterable[Sequence[str | int | Fraction]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(head)
    writer.writerows([_cell(value) for value in row] for row in rows)
    return out.getvalue()


def _cell(value: str | int | Fraction) -> str | int | Decimal:
    if isinstance(value, str):
        return f"'{value}" if _NOT_TEXT.fullmatch(value) else value
    return int(value) if value.denominator == 1 else Decimal(f"{float(value):.15g}")
