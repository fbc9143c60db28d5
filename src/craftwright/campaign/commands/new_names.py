"""Read the name typed for a new thing as a wish list would, so that a count never becomes part of it."""

import re
from collections.abc import Mapping

from craftwright.campaign.commands.base import MOST
from craftwright.campaign.goods.want_text import WantReader
from craftwright.campaign.state.view import View
from craftwright.core.errors import Malformed, quoted
from craftwright.core.model import Document

_PART_NAMES = {
    "count": "a count",
    "mint": "Mint",
    "quality": "a quality",
    "price": "a price",
    "price_is_for": "a note on the price",
    "make_only": "“make only”",
}

# How each command is told what does not belong in a name.
_COUNT_AND_PRICE = {"count": "Say how many with --count.", "price": "Give the price with --price."}
WHEN_STARTING = _COUNT_AND_PRICE | {"mint": "Under the hourly rules, --mint aims for Mint."}
WHEN_ORDERING = _COUNT_AND_PRICE | {"mint": "An artisan cannot aim for Mint."}
WHEN_BUYING = _COUNT_AND_PRICE | dict.fromkeys(("mint", "quality"), "The GM can then edit the item.")
WHEN_ADDING = {
    "mint": "Under the hourly rules, add --condition mint.",
    "quality": "Under the workshop rules, give that with --quality.",
    "price": "Give its worth with --value.",
}


def _parts(view: View, text: str) -> Document:
    if view.pack.listed(text):
        return {"name": text}
    reader = WantReader(lambda name: bool(view.pack.listed(name)), lambda _: False)
    try:
        # Only a line with a price may have an unlisted name with a bracket, such as “Sword (old)”.
        parts = reader.read(text if "=" in text else f"{text}=1")
    except Malformed:
        return {"name": text}
    if "=" not in text:
        parts.pop("price", None)
    elif not parts.get("price", "")[:1].isdecimal():
        return {"name": text}
    # In “3 legged stool” and “A Fine Hat”, nothing is plural and so nothing is counted.
    is_as_typed = text.lower().endswith(parts["name"].lower()) and not view.pack.listed(parts["name"])
    if is_as_typed and not re.match(r"\d+ ?(x |×)|[x×] ?\d", text, re.IGNORECASE):
        parts.pop("count", None)
    return parts if parts.keys() & _PART_NAMES.keys() else {"name": text}


def _refuse_parts(text: str, parts: Document, remedies: Mapping[str, str]) -> None:
    for part, what in _PART_NAMES.items():
        if part in parts:
            remedy = f"Name it {quoted(parts['name'])}. {remedies.get(part, '')}".strip()
            raise Malformed(f"{quoted(text)} has {what} in its name.", remedy, "name")


def check_plain_name(view: View, text: str, remedies: Mapping[str, str]) -> None:
    """Refuse a name that holds a count, a price or a condition. `remedies` say how to give each instead."""
    _refuse_parts(text, _parts(view, text), remedies)


def name_and_count(
    view: View, text: str, count: int | None, remedies: Mapping[str, str]
) -> tuple[str, int | None]:
    """Read “3 daggers” as three of “dagger”, and refuse any other part as `check_plain_name` does."""
    parts = _parts(view, text)
    typed = parts.pop("count", count)
    _refuse_parts(text, parts, remedies)
    if count not in (None, typed):
        raise Malformed(
            f"{quoted(text)} and the count of {count:,} disagree.", "Give the count once.", "count"
        )
    if typed != count and typed > MOST:
        raise Malformed(f"{quoted(text)} is too many.", f"Give up to {MOST:,}.", "name")
    return parts["name"], typed
