"""What a finished one-off job comes to."""

from collections import Counter
from dataclasses import replace

from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import listed
from craftwright.core.model import Number, Report
from craftwright.core.numbers import counted, show, signed
from craftwright.rulesets.hourly.rules.figures import OUTCOMES
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, HourlyPlan, Step
from craftwright.rulesets.hourly.rules.wording import roll_text, step_text
from craftwright.rulesets.workshop.rules import job as workshop
from craftwright.rulesets.workshop.rules.figures import Level
from craftwright.rulesets.workshop.rules.wording import result_card

_SHORT = 16
_NOTABLE = 10


class HourlyResult(Report):
    """`materials_cp` and `coin_cp` were spent.

    `work` is before any excess is dropped; `gained_cp` before any waste.
    """

    name: str
    hours: int
    materials_cp: int
    coin_cp: int
    work: int | None
    mint: bool | None
    gained_cp: int | None
    outcomes: dict[str, int]
    bad_things: dict[str, int]


class WorkshopResult(Report):
    name: str
    eml: int
    roll: int
    level: Level
    sv: int
    hours: Number
    materials_d: Number | None
    result: workshop.Grade | None
    diamonds: int
    fast: int
    mws: int
    quality: int | None
    quality_change: int
    modifier_change: int
    value_d: Number | None
    complexity: int | None
    restored: int | None
    design_hours: Number | None


class Tally:
    """Counts a job's steps. It keeps only a few of them, unless the whole log is wanted."""

    def __init__(self, start: HourlyJob, keep_all: bool) -> None:
        self.start, self._keep_all = start, keep_all
        self.outcomes: Counter[str] = Counter()
        self.bad_things: Counter[str] = Counter()
        self._first: list[tuple[int, Step]] = []
        self._notable: list[tuple[int, Step]] = []
        self._last: tuple[int, Step] | None = None
        self._noting = False

    def add(self, job: HourlyJob, step: Step) -> None:
        entry = self._last = job.progress.hours, step
        if isinstance(step, Attempt):
            self.outcomes[step.outcome] += 1
            self._noting = (step.outcome == "complete-success" and self.outcomes[step.outcome] == 1) or (
                step.outcome == "complete-failure" and self.outcomes[step.outcome] <= _NOTABLE // 2
            )
        elif not step.faces:
            self.bad_things[step.thing] += 1
        if self._noting:
            self._notable.append(entry)
        if self._keep_all or entry[0] - self.start.progress.hours <= _SHORT:
            self._first.append(entry)

    @property
    def is_whole(self) -> bool:
        return self._keep_all or self.outcomes.total() <= _SHORT

    def table(self) -> Table:
        plan, rows = self.start.plan, list[tuple[str, str, str]]()
        last = (
            [self._last]
            if self._last and self._last not in self._notable and isinstance(self._last[1], Attempt)
            else []
        )
        for hour, step in self._first if self.is_whole else self._notable + last:
            if isinstance(step, Attempt):
                gain = f", +{step.work}" if step.work else ""
                rows.append((f"{hour:,}", roll_text(plan, step), step.outcome.replace("-", " ") + gain))
            else:
                rows.append(("", "", step_text(plan, step)))
        return Table(
            "Hour by hour" if self.is_whole else "Notable hours", ("Hour", "Roll", "Outcome"), tuple(rows)
        )


def hourly_title(plan: HourlyPlan) -> str:
    amount = plan.rules.coins.show(plan.target)
    return {
        "craft": f"{plan.name} ({amount})",
        "gather": f"Gathering for {counted(plan.target, 'hour')}",
        "salvage": f"Salvage of {plan.name} ({amount} to recover)",
    }[plan.activity]


def roll_working(plan: HourlyPlan) -> list[Figure]:
    bands = ", ".join(
        f"{low}+ {outcome.replace('-', ' ')}" for low, outcome in zip(plan.bands, OUTCOMES[1:], strict=True)
    )
    return [
        Figure(
            "Roll",
            f"{plan.dice}{signed(plan.bonus)}",
            f"the worse of EDU {show(plan.edu)} and DEX {show(plan.dex)}",
        ),
        Figure("Bands", "/".join(map(str, plan.bands)), bands, ruling=True),
    ]


def hourly_result(job: HourlyJob, tally: Tally, defaulted: bool) -> HourlyResult:
    plan, progress, crafted = job.plan, job.progress, job.plan.activity == "craft"
    coins, time = plan.rules.coins, plan.rules.calendar.show(progress.hours)
    if crafted:
        look = (
            "Mint"
            if job.mint
            else "marred"
            if progress.marred
            else "intact"
            if progress.excelled
            else "amateurish"
        )
        lead = (
            f"Finished in {time} for {coins.show(progress.cost)}. "
            f"It {'looks' if look == 'amateurish' else 'is'} {look}."
        )
        facts = [Figure("Condition", look)]
    else:
        lead = f"{coins.show(progress.work)} of materials in {time}"
        lead += f", less {coins.show(progress.cost)} for Bad Things." if progress.cost else "."
        facts = [Figure("Gained", coins.show(progress.work))]
    facts += [
        Figure("Time", time),
        Figure("Materials spent", coins.show(progress.materials)),
        Figure("Coin spent", coins.show(progress.coin)),
    ]
    notes = ["No standing choice was given, so each Bad Thing was an injury."] if defaulted else []
    if noises := tally.bad_things["noise"]:
        notes.append(f"For the Director: the noise drew attention {counted(noises, 'time')}.")
    card = Card(
        hourly_title(plan),
        lead,
        tuple(facts),
        (*roll_working(plan), *_sums(job, tally)),
        tables=(tally.table(),),
        notes=tuple(notes),
    )
    return HourlyResult(
        card=card,
        name=plan.name,
        hours=progress.hours,
        materials_cp=progress.materials,
        coin_cp=progress.coin,
        work=progress.work if crafted else None,
        mint=job.mint if crafted else None,
        gained_cp=None if crafted else progress.work,
        outcomes={outcome: tally.outcomes[outcome] for outcome in OUTCOMES},
        bad_things=dict(tally.bad_things),
    )


def _sums(job: HourlyJob, tally: Tally) -> list[Figure]:
    plan, progress, start, coins = job.plan, job.progress, tally.start.progress, job.plan.rules.coins
    seen = [outcome for outcome in reversed(OUTCOMES) if tally.outcomes[outcome]]

    def total(earlier: int, terms: list[str]) -> str:
        return " + ".join(([f"{earlier:,} before"] if earlier else []) + terms) or "none"

    hours = total(start.hours, [f"{tally.outcomes[o]:,} {o.replace('-', ' ')}" for o in seen])
    work = total(start.work, [f"{tally.outcomes[o]:,} × {plan.work[o]}" for o in seen if plan.work[o]])
    work += " (raised by downtime)" if plan.doubled else ""
    capped = start.work + sum(tally.outcomes[o] * plan.work[o] for o in seen) > progress.work
    excess = plan.activity == "craft" and progress.work > plan.target
    work += (
        ", held to the pool"
        if capped
        else f"; the {progress.work - plan.target} over is lost"
        if excess
        else ""
    )
    figures = [
        Figure("Hours", f"{progress.hours:,}", hours),
        Figure("Work", coins.show(progress.work), work, capped or excess),
    ]
    used = tally.outcomes.total() * plan.attempt_cost
    if progress.materials:
        wasted = progress.materials - start.materials - used
        terms = [f"{tally.outcomes.total():,} h × {coins.plain(plan.attempt_cost)}"] * bool(used) + [
            f"{coins.plain(wasted)} wasted"
        ] * bool(wasted)
        figures.append(Figure("Materials", coins.show(progress.materials), total(start.materials, terms)))
    if repairs := tally.bad_things["tools"]:
        how = total(start.coin, [f"{repairs:,} × {coins.plain(plan.rules.bad_things.tools_cost)} for tools"])
        figures.append(Figure("Coin", coins.show(progress.coin), how))
    if tally.bad_things:
        taken = listed(f"{count:,} {thing}" for thing, count in tally.bad_things.items())
        figures.append(Figure("Bad Things", f"{tally.bad_things.total():,}", taken))
    return figures


def workshop_result(job: workshop.WorkshopJob, defaulted: bool = False) -> WorkshopResult:
    result, article, card = job.result, job.plan.article, result_card(job)
    if defaulted:
        card = replace(
            card, notes=(*card.notes, "No standing choice was given, so no diamond went on speed.")
        )
    made = result.restored is None and not result.junk and article.quality is not None
    return WorkshopResult(
        card=card,
        name=article.name,
        eml=job.plan.target.eml,
        roll=result.reading.roll,
        level=result.reading.level,
        sv=result.reading.sv,
        materials_d=result.materials,
        result=result.grade,
        quality=(article.quality or 0) + result.quality_change if made else None,
        value_d=result.value,
        **{
            name: getattr(result, name)
            for name in (
                "hours",
                "diamonds",
                "fast",
                "mws",
                "quality_change",
                "modifier_change",
                "complexity",
                "restored",
                "design_hours",
            )
        },
    )
