"""How a finished job came out, so that no screen shows a failure as a success."""

from typing import Literal, NamedTuple

Outcome = Literal["fine", "sound", "flawed", "failed"]
"""Better than ordinary, as intended, worse than intended, or with nothing to show for the work."""

BAD_OUTCOMES = ("flawed", "failed")


class Verdict(NamedTuple):
    """A finished job's `outcome`, with a sentence that says it and any `reason` for a disappointment."""

    outcome: Outcome
    text: str
    reason: str = ""
