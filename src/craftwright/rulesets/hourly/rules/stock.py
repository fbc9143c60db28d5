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
    """Return a word together with its possible singulars."""
    return {word, *(re.sub(f"{end}$", one, word) for end, ones in _PLURALS.items() for one in ones)}


def suits(kinds: Sequence[str], item: str) -> bool:
    """Return whether a source's materials can be used for an item, given the `kinds` that it suits.

    Whole words are matched, singular or plural, so `bows` suits `Hunting bow`. It does not suit
    `Longbow`, because it would then also suit `Elbow guard`. `long bow` and `longbow` match each other.
    """
    parts = words(item)
    named = {form for word in (*parts, *map("".join, pairwise(parts))) for form in _forms(word)}
    return not kinds or any(
        all(named & _forms(word) for word in phrase) or named & _forms("".join(phrase))
        for phrase in map(words, kinds)
    )
