"""Makes a job's choices by the player's standing orders."""

from typing import TYPE_CHECKING

from craftwright.core.needs import Choice
from craftwright.engine.choices import Choices, Job
from craftwright.rulesets.hourly.odds.chain import first_allowed
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.odds.endings import fast_choice

if TYPE_CHECKING:
    from craftwright.rulesets.hourly.odds import advisor


class Chooser:
    """Serves one job. For "best", the job is solved once, at its first choice."""

    def __init__(self, job: Job, choices: Choices) -> None:
        self._fast, self._standing, self._goal = choices.fast, choices.standing, choices.goal(job)
        self._noises = 0
        self._advisor: advisor.Advisor | None = None
        if "best" in self._standing and isinstance(job, HourlyJob):
            from craftwright.rulesets.hourly.odds.advisor import (
                Advisor,  # NumPy is loaded only for those who ask for it.
            )

            self._advisor = Advisor(job, self._goal, self._standing, record=True)

    def choose(self, job: Job, need: Choice) -> str | None:
        """The answer, or None if the standing orders do not give one."""
        if not isinstance(job, HourlyJob):
            stands = need.purpose == "fast" and self._fast is not None
            return fast_choice(job, need, self._fast, self._goal) if stands else None
        if not self._standing:
            return None
        thing = first_allowed(self._standing, need.options)
        if thing == "best" and self._advisor:
            thing = self._advisor.choose(job, self._noises)
        self._noises += thing == "noise"
        return thing


def default_answer(need: Choice) -> str:
    """What is chosen when nobody can be asked."""
    return first_allowed((), need.options) if need.purpose == "bad-thing" else "0"
