"""A plan's lines, and the kept wish list, as reports give them."""

from typing import Literal

from craftwright.campaign.state.records import COIN
from craftwright.core.errors import listed
from craftwright.core.model import Model
from craftwright.core.numbers import percent


class PlanLine(Model):
    """How the party gets one want. `fills` is the chance that it comes out as wanted, in time or not."""

    name: str
    how: Literal["make", "buy", "commission", "have"]
    who: str | None = None
    count: int = 1
    terms: str = ""
    mean_hours: float = 0
    mean_cost: float = 0
    fills: float = 1
    finish_day: int | None = None


def lasting(paid_in: str) -> str:
    """Return the words for having enough of what work is paid in."""
    return "money lasts" if paid_in == COIN else "materials last"


class WishListStatus(Model):
    """The kept wish list, up to the day that it is due. `missing` has what nothing serves any longer.

    `p_ready` is `p_in_time`, the chance of the work being done in time and as wanted, times `p_money`,
    the chance that the money then lasts. Where materials are not sold, work is `paid_in` them instead.
    `left_behind` tells of orders that wait in other towns.
    """

    due_day: int
    deadline: str = ""
    is_due: bool = False
    p_ready: float
    p_in_time: float = 1
    p_money: float | None = 1
    have: int
    wanted: int
    missing: list[str]
    lines: list[PlanLine]
    paid_in: str = COIN
    left_behind: list[str] = []

    def __str__(self) -> str:
        if self.have == self.wanted:
            return "The party has everything, or has it on order."
        text = f"The party has {self.have} of {self.wanted}."
        if self.is_due:
            return f"Time ran out at {self.deadline}. {text}"
        if self.missing:
            again = f"Plan again for {listed(dict.fromkeys(self.missing))}."
            return " ".join([text, *self.left_behind, again])
        text += f" The chance of being done by {self.deadline} is {percent(self.p_in_time)}."
        if self.p_money is not None and self.p_money < 0.99:
            text += f" The chance that the {lasting(self.paid_in)} is {percent(self.p_money)}."
        return text
