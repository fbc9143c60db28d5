"""A plan's lines, and the kept wish list, as reports give them."""

from math import floor
from typing import Literal

from craftwright.core.errors import listed
from craftwright.core.model import Model
from craftwright.core.numbers import counted, percent


class PlanLine(Model):
    """How one want is to be had. `fills` is the chance that it comes out as wanted, in time or not."""

    name: str
    how: Literal["make", "buy", "commission", "have"]
    who: str | None = None
    count: int = 1
    terms: str = ""
    mean_hours: float = 0
    mean_cost: float = 0
    fills: float = 1
    finish_day: int | None = None


def in_words(chance: float) -> str:
    """A chance as players say it, never rounded up: `19 times in 20`."""
    if chance >= 1 - 1e-9:
        return "for certain"
    out_of = next((n for n in (1000, 100, 50, 20) if chance >= 1 - 1 / n), 10 if chance >= 0.1 else 100)
    if 0.85 <= chance < 0.9:  # Just short of the usual aim, which "8 times in 10" would overstate as a miss.
        out_of = 20
    if not (times := min(floor(chance * out_of + 1e-9), out_of - 1)):
        return "hardly ever" if chance else "never"
    return f"{counted(times, 'time')} in {out_of:,}"


class WishStatus(Model):
    """The kept wish list. `missing` has what came out wrong, late or not at all."""

    due_day: int
    p_ready: float
    have: int
    wanted: int
    missing: list[str]
    lines: list[PlanLine]

    def __str__(self) -> str:
        if self.have == self.wanted:
            return "Everything is in hand or on order."
        text = f"{self.have} of {self.wanted} in hand or on order; "
        if self.missing:
            return f"{text}{listed(dict.fromkeys(self.missing))} must be planned again."
        return f"{text}ready for day {self.due_day:,}, {in_words(self.p_ready)} ({percent(self.p_ready)})."
