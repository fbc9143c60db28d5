"""Lists as people type them into one field or option."""

import re
from collections.abc import Iterable

from craftwright.core.errors import Ambiguous, Malformed, quoted
from craftwright.core.names import key


def split(value: object) -> tuple[str, ...]:
    """Read a list, or one text with commas between its entries."""
    if isinstance(value, Iterable) and not isinstance(value, str | dict):
        return tuple(word for entry in value for word in split(str(entry)))
    text = str(value).replace(";", ",")
    # Numbers may be parted by spaces alone; in names, a space stays inside the name.
    return tuple(entries([re.sub(r"\s+", ",", text) if re.search(r"\d", text) else text]))


def entries(texts: Iterable[str]) -> list[str]:
    """Read a list that may be given in several parts, each with commas or line breaks."""
    return [part.strip() for text in texts for part in re.split(r"[,\n]", text) if part.strip()]


def pairs(texts: Iterable[str], example: str) -> dict[str, str]:
    """Read names with values, like `weaponcraft=72` or `Weaponcraft 72, Metalcraft 61`."""
    found: dict[str, tuple[str, str]] = {}
    # A number ends an entry, whether or not a comma follows it.
    for text in entries(re.sub(r";|(?<=\d)\s+(?=[^\W\d])", ",", whole) for whole in texts):
        if re.search(r"\s[−-]\s+\d+$", text):
            cause = f"The dash in {quoted(text)} could be a minus sign."
            raise Ambiguous(cause, f"Write it like {example}, and put any sign next to its number.")
        # However a sign is spaced, as in “+ 2” or “+=2”, it belongs to the number.
        spelt = re.sub(r"[\s=:]*(\+|[−-](?==))[\s=]*(?=\d+$)", r"=\1", text)
        name, _, value = spelt.partition("=") if "=" in spelt else spelt.replace(":", " ").rpartition(" ")
        if not (name.strip() and value.strip()):
            raise Malformed(f"{quoted(text)} is not a name and a value.", f"Write it like {example}.")
        if key(name) in found:
            raise Malformed(f"{quoted(name)} is given twice.", "Give it once.")
        found[key(name)] = name.strip(), value.strip()
    return dict(found.values())
