"""The result of a one-off hourly job, with its working."""

from collections import Counter

from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import listed
from craftwright.core.model import Report
from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.rules import wording
from craftwright.rulesets.hourly.rules.figures import OUTCOMES
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, Step

_HOURS_SHOWN = 16
_NOTABLE = {"complete-success": 1, "complete-failure": 5}  # How many of each a longer job shows.


class HourlyResult(Report):
    """The result of a finished hourly job.

    Attributes:
        hours: The hours that it took.
        materials_cp: The materials that it used, in copper pieces.
        coin_cp: The coin that it cost.
        mint: Whether a crafted item is Mint.
        outcomes: How many times each outcome was rolled.
        bad_things: How many times each Bad Thing was taken.
    """

    name: str
    hours: int
    materials_cp: int
    coin_cp: int
    work: int | None  # Before any excess is dropped.
    mint: bool | None
    gained_cp: int | None  # Before any waste.
    outcomes: dict[str, int]
    bad_things: dict[str, int]


class HourlyTally:
    """Counts a job's steps. It keeps only a few of them, unless the whole log is wanted."""

    def __init__(self, start: HourlyJob, keep_all: bool) -> None:
        self.start, self._keep_all = start, keep_all
        self.outcomes: Counter[str] = Counter()
        self.bad_things: Counter[str] = Counter()
        self._first: list[tuple[int, Step]] = []
        self._notable: list[tuple[int, Step]] = []
        self._last: tuple[int, Step] | None = None
        self._noting = False

    def record(self, job: HourlyJob, step: Step) -> None:
        entry = self._last = job.progress.hours, step
        if isinstance(step, Attempt):
            self.outcomes[step.outcome] += 1
            self._noting = self.outcomes[step.outcome] <= _NOTABLE.get(step.outcome, 0)
        elif not step.faces:
            self.bad_things[step.thing] += 1
        if self._noting:
            self._notable.append(entry)
        if self._keep_all or entry[0] - self.start.progress.hours <= _HOURS_SHOWN:
            self._first.append(entry)

    def _table(self) -> Table:
        plan, rows = self.start.plan, list[tuple[str, str, str]]()
        whole = self._keep_all or self.outcomes.total() <= _HOURS_SHOWN
        entries = self._first if whole else self._notable
        if not whole and self._last and self._last not in entries and isinstance(self._last[1], Attempt):
            entries = [*entries, self._last]
        for hour, step in entries:
            if isinstance(step, Attempt):
                outcome = step.outcome.replace("-", " ") + (f", +{step.work}" if step.work else "")
                rows.append((f"{hour:,}", wording.roll_text(plan, step), outcome))
            else:
                rows.append(("", "", wording.step_text(plan, step)))
        return Table("Hour by hour" if whole else "Notable hours", ("Hour", "Roll", "Outcome"), tuple(rows))

    def result(self, job: HourlyJob, defaulted: bool) -> HourlyResult:
        plan, progress, crafted = job.plan, job.progress, job.plan.activity == "craft"
        coins, time = plan.rules.coins, plan.rules.calendar.show(progress.hours)
        if crafted:
            look = wording.look_of(job)
            verb = "looks" if look == "amateurish" else "is"
            lead = f"Finished in {time} for {coins.show(progress.cost)}. It {verb} {look}."
            facts = [Figure("Condition", look)]
        else:
            lead = f"{coins.show(progress.work)} of materials in {time}"
            lead += f", less {coins.show(progress.cost)} for Bad Things." if progress.cost else "."
            facts = [Figure("Gained", coins.show(progress.work))]
        spent = {"Materials spent": progress.materials, "Coin spent": progress.coin}
        facts += [Figure("Time", time), *(Figure(what, coins.show(n)) for what, n in spent.items())]
        notes = ["No standing choice was given, so each Bad Thing was an injury."] if defaulted else []
        if noises := self.bad_things["noise"]:
            notes.append(f"For the GM: the noise drew attention {counted(noises, 'time')}.")
        title, working = (
            wording.hourly_title(plan),
            (*wording.roll_working(plan), *_totals_working(job, self)),
        )
        return HourlyResult(
            card=Card(title, lead, tuple(facts), working, tables=(self._table(),), notes=tuple(notes)),
            name=plan.name,
            hours=progress.hours,
            materials_cp=progress.materials,
            coin_cp=progress.coin,
            work=progress.work if crafted else None,
            mint=job.mint if crafted else None,
            gained_cp=None if crafted else progress.work,
            outcomes={outcome: self.outcomes[outcome] for outcome in OUTCOMES},
            bad_things=dict(self.bad_things),
        )


def _totals_working(job: HourlyJob, tally: HourlyTally) -> list[Figure]:
    plan, progress, start, coins = job.plan, job.progress, tally.start.progress, job.plan.rules.coins
    seen = [outcome for outcome in reversed(OUTCOMES) if tally.outcomes[outcome]]

    def total(earlier: int, terms: list[str]) -> str:
        return " + ".join(([f"{earlier:,} before"] if earlier else []) + terms) or "none"

    hours = total(start.hours, [f"{tally.outcomes[o]:,} {o.replace('-', ' ')}" for o in seen])
    work = total(start.work, [f"{tally.outcomes[o]:,} × {plan.work[o]}" for o in seen if plan.work[o]])
    work += " (raised by downtime)" if plan.doubled else ""
    capped = start.work + sum(tally.outcomes[o] * plan.work[o] for o in seen) > progress.work
    excess = plan.activity == "craft" and progress.work > plan.target
    if capped:
        work += ", held to the pool"
    elif excess:
        work += f"; the {progress.work - plan.target} over is lost"
    figures = [Figure("Hours", f"{progress.hours:,}", hours)]
    figures.append(Figure("Work", coins.show(progress.work), work, capped or excess))
    used = tally.outcomes.total() * plan.attempt_cost
    if progress.materials:
        wasted = progress.materials - start.materials - used
        terms = [f"{tally.outcomes.total():,} h × {coins.plain(plan.attempt_cost)}"] if used else []
        terms += [f"{coins.plain(wasted)} wasted"] if wasted else []
        figures.append(Figure("Materials", coins.show(progress.materials), total(start.materials, terms)))
    if repairs := tally.bad_things["tools"]:
        how = total(start.coin, [f"{repairs:,} × {coins.plain(plan.rules.bad_things.tools_cost)} for tools"])
        figures.append(Figure("Coin", coins.show(progress.coin), how))
    if tally.bad_things:
        taken = listed(f"{count:,} {thing}" for thing, count in tally.bad_things.items())
        figures.append(Figure("Bad Things", f"{tally.bad_things.total():,}", taken))
    return figures
