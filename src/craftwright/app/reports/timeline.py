"""The timeline: who is busy on which days. Pages draw it as a chart, and cards as a line of text for each."""

from math import ceil
from typing import Literal

from craftwright.core.card import Table
from craftwright.core.dates import Dates
from craftwright.core.model import Model

Days = tuple[int, int]
MOST_LANES = 4
_MOST_MARKS = 28
TEXT_KEY = "In the timeline, █ is work done, ▒ is work to come, ░ is how long it may run and ! is a deadline."


class Lane(Model):
    """One bar of the timeline. Each pair of days is a first and a last, and includes both.

    Attributes:
        kind: Someone's own job, a job that several people share, an artisan's work, or free days.
        title: What the bar stands for.
        text: When it ends, in a few words.
        job: The job's number, if the bar stands for a single job.
        done: The days that have been worked.
        likely: The days that are expected to be worked, or to be free.
        spread: The days between which it ends 8 times in 10.
        deadline_day: The last day on which work can meet its deadline.
        is_at_risk: Whether it is held up, or will probably miss its deadline or the downtime's end.
    """

    kind: Literal["own", "joint", "order", "free"]
    title: str
    text: str
    job: int | None = None
    done: list[Days] = []
    likely: Days | None = None
    spread: Days | None = None
    deadline_day: int | None = None
    is_at_risk: bool = False


class TimelineRow(Model):
    """One person's bars. `number` is the character's, and `day` is the day that they have reached.

    Both are None in a row of artisans' work or of a plan.
    """

    name: str
    number: int | None = None
    day: int | None = None
    lanes: list[Lane]


class Timeline(Model):
    """A row for each person, from `first_day` to `last_day`. A bar may run on past the last day."""

    first_day: int
    last_day: int
    rows: list[TimelineRow]

    @property
    def days(self) -> int:
        return self.last_day - self.first_day + 1

    @property
    def lanes(self) -> list[Lane]:
        return [lane for row in self.rows for lane in row.lanes]

    def place(self, day: float) -> float:
        """Return how far across the chart a day begins, from 0 to 100."""
        return round(min(max(day - self.first_day, 0), self.days) * 100 / self.days, 2)


def few_lanes(lanes: list[Lane]) -> list[Lane]:
    """Return at most `MOST_LANES` lanes. The last one stands for all that there is no room for."""
    if len(lanes) <= MOST_LANES:
        return lanes
    kept, rest = lanes[: MOST_LANES - 1], lanes[MOST_LANES - 1 :]
    return [*kept, joined(rest, f"{len(rest)} more")]


def joined(lanes: list[Lane], title: str) -> Lane:
    """Return one lane that covers several, and ends as the last of them does."""
    ahead = [lane.likely for lane in lanes if lane.likely]
    last = max(reversed(lanes), key=lambda lane: lane.likely[1] if lane.likely else 0)
    return Lane(
        kind=last.kind,
        title=title,
        text=f"last one {last.text}",
        done=[days for lane in lanes for days in lane.done],
        likely=(min(ahead)[0], last.likely[1]) if last.likely else None,
        spread=last.spread,
        deadline_day=min((lane.deadline_day for lane in lanes if lane.deadline_day), default=None),
        is_at_risk=any(lane.is_at_risk for lane in lanes),
    )


def _mark(lanes: list[Lane], first: int, last: int) -> str:
    """Return the character that stands for these days, as `TEXT_KEY` explains."""

    def touches(days: Days | None) -> bool:
        return days is not None and days[0] <= last and first <= days[1]

    if any(lane.deadline_day and first <= lane.deadline_day <= last for lane in lanes):
        return "!"
    if any(touches(days) for lane in lanes for days in lane.done):
        return "█"
    if any(touches(lane.likely) for lane in lanes):
        return "▒"
    if any(touches(lane.spread) for lane in lanes):
        return "░"
    return "·"


def timeline_table(timeline: Timeline, dates: Dates) -> Table:
    """Return the timeline as a row of marks for each person. In a long one, a mark covers several days."""
    step, rows = ceil(timeline.days / _MOST_MARKS), []
    for row in timeline.rows:
        busy = [lane for lane in row.lanes if lane.kind != "free"]
        days = range(timeline.first_day, timeline.last_day + 1, step)
        marks = "".join(_mark(busy, day, min(day + step - 1, timeline.last_day)) for day in days)
        rows.append((row.name, marks, next((lane.text for lane in row.lanes if lane.kind == "free"), "")))
    return Table("Timeline", ("Who", dates.span(timeline.first_day, timeline.last_day), "Free"), tuple(rows))
