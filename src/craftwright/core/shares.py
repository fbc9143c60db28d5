"""Parts of a whole, which people write as percentages as often as decimals."""

import re
from fractions import Fraction

from craftwright.core.numbers import Typed, exact

_PERCENT = re.compile(r"(.+?)(?:%|per ?cent)\s*", re.IGNORECASE)


def read_share(typed: Typed) -> Fraction:
    """Read `60%`, `0.6` or `3/5` as the same exact number."""
    if isinstance(typed, str) and (found := _PERCENT.fullmatch(typed)):
        return exact(found[1].strip()) / 100
    return exact(typed)
