"""Short forecasts of a job, and where they fall on a campaign's calendar."""

from collections.abc import Callable
from typing import NamedTuple

from pydantic import Field

from craftwright.core.model import Model, Report
from craftwright.engine.distribution import Distribution

LIKELY = 0.5


class LeftOver(Model):
    """What a job that outlasts its downtime will come to, on average.

    Attributes:
        done: The share of the job that is done when the downtime ends, from 0 to 1.
        hours: The hours that the rest would take in another downtime like it.
        cost: What the rest would cost there.
    """

    done: float
    hours: float
    cost: float


class Outlook(NamedTuple):
    """A job's short forecast, for the status.

    Attributes:
        text: The forecast in words.
        hours: The hours that the job has left.
        cost: The mean coin still to pay.
        opening: The part of those hours that any design takes.
        left_over: Returns how far the job gets, given the downtime's hours and those of earlier work.
        after: Returns the forecast after some hours of earlier work, if a later start slows the job.
        end: In a forecast from `after`, the hours of the earlier work and this job together.
    """

    text: str
    hours: Distribution
    cost: float = 0
    opening: Distribution | None = None
    left_over: Callable[[float, Distribution | None], LeftOver | None] | None = None
    after: Callable[[Distribution], "Outlook"] | None = None
    end: Distribution | None = None
    assumes: str = ""  # Like ", taking injury", for a job that will really follow the advice.


class Timing(Model):
    """When a job should start and end, if its people work through their queues without a break.

    Attributes:
        start_days: The day by which its turn comes 10, 50 and 90 times in 100. It is empty, as `end_days`
            is, for a job with helpers that cannot go on.
        end_days: The day by which it is finished 10, 50 and 90 times in 100.
        p_done: The chance that it is finished in the open downtime, if one is open.
        left_over: How far it gets, if it will be worked in this downtime but probably not finished.
        deadline_day: The last day on which work can meet its deadline, if it has one.
        p_deadline: The chance that it meets that deadline.
        is_overdue: Whether the deadline has passed.
        lines: All of that in a few sentences. Any about the deadline comes last.
    """

    start_days: dict[int, int] = {}
    end_days: dict[int, int] = {}
    p_done: float | None = None
    left_over: LeftOver | None = None
    deadline_day: int | None = None
    p_deadline: float | None = None
    is_overdue: bool = False
    lines: list[str] = []

    @property
    def will_not_fit(self) -> bool:
        """Whether the job will probably outlast the open downtime. The first of the `lines` then says so."""
        return self.p_done is not None and self.p_done < LIKELY


class GoalOdds(Model):
    """The odds of a job's goal.

    Attributes:
        chance: The chance that the goal is met.
        is_only_a_deadline: Whether the goal asks for nothing but a date.
        lead_without: The lead of the job's card, without its sentence about the goal.
    """

    chance: float
    is_only_a_deadline: bool
    lead_without: str


class Odds(Report):
    """The odds of a job. In a campaign, `timing` is the same as that of the job in the status."""

    name: str
    timing: Timing | None = None
    ingredients_worth: float = 0
    goal_odds: GoalOdds | None = Field(default=None, exclude=True, repr=False)
