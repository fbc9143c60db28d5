"""Raw materials, some of which suit only certain items."""

import re
from collections.abc import Sequence
from itertools import pairwise

from craftwright.core.names import words

# A plural's ending, and what it may stand for. Spelling cannot tell which, so all are tried.
_PLURALS = {
    "(?<!s)s": ("",),
    "(?<=[sxzho])es": ("",),
    "ies": ("y",),
    "ves": ("f", "fe", "ff"),
    "men": ("man",),
    "teeth": ("tooth",),
    "feet": ("foot",),
    "geese": ("goose",),
    "^mice": ("mouse",),
    "^dice": ("die",),
    "^oxen": ("ox",),
    "^children": ("child",),
}


def _forms(word: str) -> set[str]:
    """A word, and each singular that it could be the plural of."""
    return {word, *(re.sub(f"{end}$", one, word) for end, ones in _PLURALS.items() for one in ones)}


def suits(kinds: Sequence[str], item: str) -> bool:
    """Whether a source that lists these kinds serves an item, by whole words, singular or plural.

    `bows` suits `Hunting bow` and not `Longbow`, for it would then suit `Elbow guard`. `long bow` and
    `longbow` suit each other.
    """
    parts = words(item)
    named = {form for word in (*parts, *map("".join, pairwise(parts))) for form in _forms(word)}
    return not kinds or any(
        all(named & _forms(word) for word in phrase) or named & _forms("".join(phrase))
        for phrase in map(words, kinds)
    )
