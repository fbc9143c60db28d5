"""Taking Bad Things by a standing choice."""

from craftwright.core.needs import Choice
from craftwright.rulesets.hourly.odds.chain import first_allowed
from craftwright.rulesets.hourly.options import HourlyChoices, goal_of
from craftwright.rulesets.hourly.rules.job import HourlyJob


class BadThingChooser:
    """One job's standing choice. For "best", the job is solved once, at its first choice."""

    def __init__(self, job: HourlyJob, choices: HourlyChoices) -> None:
        self._standing, self._noises, self._advisor = choices.standing, 0, None
        if "best" in self._standing:
            from craftwright.rulesets.hourly.odds.advisor import Advisor  # Only this needs NumPy.

            self._advisor = Advisor(job, goal_of(job, choices), self._standing, record=True)

    def __call__(self, job: HourlyJob, need: Choice) -> str | None:
        if not self._standing:
            return None
        thing = first_allowed(self._standing, need.options)
        if thing == "best" and self._advisor:
            thing = self._advisor.choose(job, self._noises)
        self._noises += thing == "noise"
        return thing
