"""How long a search may take where other people share the machine."""

import time
from collections.abc import Callable
from functools import partial

from craftwright.core.errors import TooLarge

_MOST_SECONDS = 30


def patience() -> Callable[[], None]:
    """Stops a search that would keep everyone else's odds waiting."""
    return partial(_stop_after, time.monotonic() + _MOST_SECONDS)


def _stop_after(end: float) -> None:
    if time.monotonic() > end:
        raise TooLarge(f"The search was stopped after {_MOST_SECONDS} s.", "Plan fewer things at once.")
