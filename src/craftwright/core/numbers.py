"""Exact numbers, read as people type them and shown as people read them."""

import math
import re
import unicodedata
from collections.abc import Mapping
from fractions import Fraction

from craftwright.core.errors import Ambiguous, Malformed, TooLarge, quoted

Typed = str | int | float | Fraction
"""An amount as a caller gives it: a number, or text such as `2½d` or `3 days`."""

MAX_AMOUNT = 10**12
_MAX_TEXT = 80

_GLYPHS = {glyph: " " + unicodedata.normalize("NFKC", glyph).replace("⁄", "/") for glyph in "¼½¾⅓⅔⅛⅜⅝⅞"}
_SPELLED = str.maketrans(_GLYPHS | {"⁄": "/", "’": "'"})
_QUARTERS = {Fraction(1, 4): "¼", Fraction(1, 2): "½", Fraction(3, 4): "¾"}

_NUMBER = r"(?:\d+ )?\d+/\d+|[.,]?\d+(?:[.,']\d+| \d{3}(?![\d/]))*"
_TERM = re.compile(
    rf"(?P<before>[^\W\d]+\.? ?|[^\w\s.,+&-] ?)?(?P<number>{_NUMBER})(?![\d/]) ?"
    r"(?(before)(?![^\W\d])|(?P<after>[^\W\d]+(?: (?!and\b)[^\W\d]+)?|[^\w\s.,+&/-](?! ?\d))?)"
    r"\.?(?:,? and |[,+& ]*)"
)
_PERCENT = re.compile(r"(.+?)(?:%|per ?cent)\s*", re.IGNORECASE)
_MIXED = re.compile(r"(?:(\d+) )?(\d+)/(\d+)")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,' ])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_DOT_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(?:\.\d{3})+,\d+|(?:\.\d{3}){2,})")


def tidy(text: str) -> str:
    """Normalise typed text: lower case, single spaces, and `½` written as `1/2`."""
    if len(text) > _MAX_TEXT:
        raise Malformed(f"{quoted(text)} is too long to be an amount.", "Give just the amount.")
    return " ".join((text if text.isascii() else text.translate(_SPELLED)).casefold().split())


def exact(value: Typed) -> Fraction:
    """Read one number. A comma before exactly three digits groups thousands; any other is a decimal mark."""
    if type(value) is Fraction:
        number = value
    elif isinstance(value, str):
        text = tidy(value).replace("−", "-")
        number = Fraction(-_unsigned(text[1:]) if text.startswith("-") else _unsigned(text.removeprefix("+")))
    elif isinstance(value, float) and math.isfinite(value):
        # Fifteen digits are what a double holds: a spreadsheet's 0.1 + 0.2 is read as 0.3.
        number = Fraction(f"{value:.15g}")
    elif isinstance(value, int) and not isinstance(value, bool):
        number = Fraction(value)
    else:
        raise Malformed(f"{quoted(value)} is not a number.", "Write one such as 12, 2.5 or 2½.")
    top, bottom = number.as_integer_ratio()
    if abs(top) >= MAX_AMOUNT * bottom:
        raise TooLarge("That number is too large.", f"Keep it below {MAX_AMOUNT:,}.")
    return number


def _unsigned(text: str) -> Fraction | int:
    if text.isdecimal():
        return int(text)
    if (mixed := _MIXED.fullmatch(text)) and int(mixed[3]):
        return Fraction(int(mixed[1] or 0) * int(mixed[3]) + int(mixed[2]), int(mixed[3]))
    if grouped := _GROUPED.fullmatch(text):
        digits = text.replace(grouped[1], "")
        return int(digits) if digits.isdecimal() else Fraction(digits.replace(",", "."))
    if _DOT_GROUPED.fullmatch(text):
        return Fraction(text.replace(".", "").replace(",", "."))
    if re.fullmatch(r"\d*,\d{3}", text):
        cause = f"The comma in {quoted(text)} could group thousands or mark decimals."
        raise Ambiguous(cause, "Leave it out, or write a point for decimals.")
    if re.fullmatch(r"\d*[.,]\d+", text):
        return Fraction(text.replace(",", "."))
    raise Malformed(f"{quoted(text)} is not a number.", "Write one such as 12, 2.5 or 2½.")


def read_share(typed: Typed) -> Fraction:
    """Read `60%`, `0.6` or `3/5` as the same exact number."""
    if isinstance(typed, str) and (found := _PERCENT.fullmatch(typed)):
        return exact(found[1].strip()) / 100
    return exact(typed)


def measure(value: Typed, units: Mapping[str, Fraction], bare: Fraction, what: str, example: str) -> Fraction:
    """Read a sum of amounts with units, such as `£2 10s`. A lone number counts in units of `bare`."""
    remedy = f"Write it like {example}."
    text = tidy(value) if isinstance(value, str) else None
    if exact(value) < 0 if text is None else text.startswith(("-", "−")):
        raise Malformed(f"{quoted(value)} is below zero.", remedy)
    if text is None:
        return exact(exact(value) * bare)
    if not (terms := _terms(text)):
        raise Malformed(f"{quoted(value)} cannot be read as {what}.", remedy)
    # Adding with ints is several times quicker than with Fractions, which matters in a long price list.
    top, bottom = 0, 1
    for digits, unit in terms:
        if not unit and len(terms) > 1:
            raise Ambiguous(f"Part of {quoted(value)} has no unit.", remedy)
        if unit and unit not in units:
            raise Malformed(f"{quoted(value)} has the unknown unit {quoted(unit)}.", remedy)
        count, per = _unsigned(digits).as_integer_ratio()
        worth, share = units.get(unit, bare).as_integer_ratio()
        top, bottom = top * per * share + count * worth * bottom, bottom * per * share
    return exact(Fraction(top, bottom))


def _terms(text: str) -> list[tuple[str, str]]:
    terms, position = [], 0
    while position < len(text):
        if not (term := _TERM.match(text, position)):
            return []
        terms.append((term["number"], (term["before"] or term["after"] or "").strip(". ")))
        position = term.end()
    return terms


def show(number: Fraction | int | float) -> str:
    """Write a number with up to four decimals if that is exact, and otherwise two. Quarters become ¼ ½ ¾."""
    if isinstance(number, float):  # A float is an estimate, so it gets two or three figures.
        places = 0 if abs(number) >= 20 else 1 if abs(number) >= 2 else 2
        return f"{round(number, places) + 0:,.12g}".replace("-", "−")
    if number.denominator == 1:
        return f"{number.numerator:,}".replace("-", "−")
    if number < 0:
        return "−" + show(-number)
    whole, part = divmod(number, 1)
    if part in _QUARTERS:
        return f"{f'{whole:,}' if whole else ''}{_QUARTERS[Fraction(part)]}"
    places = 4 if (part * 10_000).denominator == 1 else 2
    return f"{float(number):,.{places}f}".rstrip("0").rstrip(".")


def signed(number: Fraction | int | float) -> str:
    """Show a change, always with its sign."""
    return show(number) if number < 0 else "+" + show(number)


def percent(chance: float) -> str:
    """Write a chance as a whole percentage. A near certainty is `over 99%`, never `100%`."""
    if 1e-12 <= chance < 0.01 - 1e-12:
        return "under 1%"
    if 0.99 + 1e-12 < chance <= 1 - 1e-12:
        return "over 99%"
    return f"{abs(chance):.0%}"


def precise_percent(chance: float) -> str:
    """Show a chance to a tenth of a percent, for working that a reader may want to check."""
    if chance < 1e-12:
        return "0%"
    if chance > 1 - 1e-12:
        return "100%"
    if not 0.001 <= chance <= 0.999:
        return "under 0.1%" if chance < 0.5 else "over 99.9%"
    return f"{chance:.1%}".replace(".0%", "%")


def counted(number: Fraction | int | float, noun: str, plural: str = "") -> str:
    """Show a count with its noun: `1 day`, `3 days`."""
    text = show(number)
    return f"{text} {noun if text in ('1', '¼', '½', '¾') else plural or noun + 's'}"
