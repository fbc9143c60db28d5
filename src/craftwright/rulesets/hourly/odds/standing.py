"""Picking a Bad Thing as the player decided in advance."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from craftwright.core.needs import Choice
from craftwright.rulesets.hourly.odds.chain import first_allowed
from craftwright.rulesets.hourly.options import HourlyChoices, goal_of
from craftwright.rulesets.hourly.rules.job import HourlyJob

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.odds.advisor import Advisor


class BadThingChooser:
    """Picks one job's Bad Things. `unpaid` returns those that the crafter cannot afford at the time."""

    def __init__(
        self,
        job: HourlyJob,
        choices: HourlyChoices,
        unpaid: Callable[[HourlyJob], Mapping[str, str]] = lambda _: {},
    ) -> None:
        self._standing, self._unpaid = choices.standing, unpaid
        self._goal = goal_of(job, choices)
        self._advisors: dict[tuple[str, ...], Advisor] = {}

    def __call__(self, job: HourlyJob, need: Choice) -> str | None:
        if not self._standing:
            return None
        if (thing := first_allowed(self._standing, need.options)) != "best":
            return thing
        if (barred := tuple(self._unpaid(job))) not in self._advisors:
            from craftwright.rulesets.hourly.odds.advisor import Advisor  # Only this needs NumPy.

            self._advisors[barred] = Advisor(job, self._goal, self._standing, barred)
        return self._advisors[barred].choose(job)
