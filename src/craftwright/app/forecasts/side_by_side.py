"""The odds of several jobs, laid out as rows with a column for each job."""

from collections.abc import Sequence

from craftwright.core.dates import Dates
from craftwright.core.numbers import percent
from craftwright.engine.timing import Odds


def side_by_side(jobs: Sequence[Odds | None], dates: Dates | None = None) -> dict[str, list[str]]:
    """Return the label of each figure, with its value for every job, or a dash where a job has none.

    Args:
        jobs: The odds of each job. None stands for a job that cannot be made.
        dates: The campaign's calendar, to say when each job would be finished.
    """
    columns = [_figures(odds, dates) if odds else {} for odds in jobs]
    labels = dict.fromkeys(label for column in columns for label in column)
    return {label: [column.get(label, "—") for column in columns] for label in labels}


def _figures(odds: Odds, dates: Dates | None) -> dict[str, str]:
    figures = {}
    if dates and odds.timing and odds.timing.end_days:
        figures["Likely finish"] = dates.show(odds.timing.end_days[50])
    figures |= {fact.label: fact.value for fact in odds.card.facts}
    if odds.goal_odds:
        figures["Chance of your goal"] = percent(odds.goal_odds.chance)
    return figures
