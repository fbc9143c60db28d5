"""Logged sentences as pages show them. A page has links, so no one needs a number to type."""

import re

_NUMBERS = re.compile(r" It is item \d+\.|(?<=proposes) \(#\d+\)|(?<=\S) #\d+\b")


def without_numbers(text: str) -> str:
    """Return a sentence without the numbers of its items, jobs and proposals."""
    return _NUMBERS.sub("", text)
