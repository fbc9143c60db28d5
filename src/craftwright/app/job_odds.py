"""The full odds of one job in a campaign, with the same timing as the status gives it."""

from dataclasses import replace

from craftwright.app.queues import Queues
from craftwright.campaign.deadlines import choices_of
from craftwright.campaign.records import JobRecord
from craftwright.campaign.view import View
from craftwright.core.model import Report
from craftwright.core.numbers import counted
from craftwright.engine.timing import Odds


class OddsReader:
    """What a job's odds need, taken within a transaction. They are worked out after it has ended."""

    def __init__(self, view: View, jobs: list[JobRecord]) -> None:
        """Read one job, or several like ones that would be started together."""
        self._jobs, self._queues = jobs, Queues.around(view, jobs)
        self._work_out = view.bench.forecast(view, jobs[0], choices_of(view, jobs[0]))
        self._day_hours = view.calendar(*jobs[0].people).day_hours
        self._is_part_day = self._day_hours < view.rules.calendar.day_hours

    def odds(self) -> Report:
        ahead, timing = self._queues.ahead(self._jobs[0].id), self._queues.timing(self._jobs[-1].id)
        odds = self._work_out(ahead)
        lead, is_several = odds.card.lead, len(self._jobs) > 1
        if timing and timing.is_overdue and isinstance(odds, Odds) and odds.goal_odds:
            # The timing says that the deadline has passed, so the goal's chance would only repeat it.
            lead = lead.replace(f" {odds.goal_odds.text}", "")
        if is_several:
            lead = f"For each of the {len(self._jobs)}: {lead[:1].lower()}{lead[1:]}"
        sentences = [lead]
        if self._is_part_day:
            sentences.append(f"Those are full days of work; this goes at {self._day_hours} h a day.")
        if ahead:
            sentences.append(f"Other work comes first, for about {counted(ahead.mean, 'hour')}.")
        if timing:
            # The lead has the chance of one job's deadline already, unless its goal asks for more than that.
            is_said = timing.is_overdue
            if timing.p_deadline is not None and not (is_said or is_several):
                is_said = not timing.p_deadline or timing.lines[-1].rstrip(".") in lead
            if timing.is_overdue:
                sentences.insert(0, timing.lines[-1])
            sentences += ["For the last of them:"] if is_several else []
            sentences += timing.lines[:-1] if is_said else timing.lines
        return odds.model_copy(
            update={"card": replace(odds.card, lead=" ".join(sentences)), "timing": timing}
        )
