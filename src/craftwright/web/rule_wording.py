"""How the rules editor words each field, and how it shows and reads a figure in its unit.

The words come from the `editor.toml` files, and are added to the rules' JSON Schema. Each table there is
named after a model of the rules, and each key after one of its fields. A field may have:

- `label` and `description`;
- `unit`, which is one of those that `read_figure` knows;
- `choices`, the names of its choices, and `blank`, the name of the empty one;
- `missing`, what to say if it is left empty;
- `noun`, what one entry of a table is called;
- `rare`, to fold it away, or `lead`, a number that puts its section among the first.
"""

import re
import tomllib
from fractions import Fraction
from functools import cache
from pathlib import Path

from craftwright import rulesets
from craftwright.core.errors import Ambiguous, quoted
from craftwright.core.model import Document
from craftwright.core.numbers import exact, measure, read_share, show
from craftwright.engine.rules import Rules


@cache
def editor_schema(ruleset: str) -> Document:
    """Return the schema that the editor's forms are drawn from."""
    chosen = rulesets.named(ruleset)
    schema = chosen.rules.model_json_schema()
    models = schema["$defs"] | {"Rules": schema}
    for folder in (Path(__file__).parent, chosen.folder):
        wording = tomllib.loads((folder / "editor.toml").read_text(encoding="utf-8"))
        for model, fields in wording.items():
            for name, words in fields.items():
                models[model]["properties"][name] |= words
    return schema


def show_figure(number: Fraction, unit: str, rules: Rules) -> str:
    """Write a figure in its unit, as a fraction if the usual form would round it."""
    if unit == "share" and (percent := _decimal(number * 100)):
        return f"{percent}%"
    if unit in ("money", "coin"):
        is_exact = exact(show(number)) == number
        return rules.coins.plain(number) if is_exact else f"{number} {rules.coins.symbol}"
    return _decimal(number) or str(number)


def read_figure(text: str, unit: str, rules: Rules) -> Fraction:
    """Read a figure as a GM types it: `60%`, `2 cp`, `×1.5`, `10 hours` or `7 days`."""
    if unit == "money":
        return Fraction(rules.money(text))
    if unit == "coin":  # A new coin may be worth less than the smallest that the rules count today.
        return rules.coins.read(text)
    if unit == "hours":
        return rules.calendar.read(text)
    if unit == "days":
        return measure(text, dict.fromkeys(("d", "day", "days"), Fraction(1)), Fraction(1), "days", "7 days")
    if unit == "sides":
        return exact(re.sub(r"^1?d", "", text.lower()))
    if unit == "factor":
        return read_share(re.sub(r"^[x×]|[x×]$", "", text.lower()).strip())
    if unit != "share":
        return exact(text)
    share = read_share(text)
    if share >= 1 and text[-1].isdecimal():
        cause = f"{quoted(text)} could mean {show(share)}% or {show(share * 100)}%."
        raise Ambiguous(cause, "Write it with a % sign.")
    return share


def _decimal(number: Fraction) -> str:
    """Return a number as a short decimal, or an empty string if that would not be exact."""
    text = str(number) if number.denominator == 1 else f"{float(number):g}"
    return text if Fraction(text) == number else ""
