"""The report of a finished one-off workshop job."""

from dataclasses import replace

from craftwright.core.model import Number, Report
from craftwright.rulesets.workshop.rules.figures import Level
from craftwright.rulesets.workshop.rules.job import Grade, WorkshopJob
from craftwright.rulesets.workshop.rules.wording import is_nothing, result_card


class WorkshopResult(Report):
    """A finished job. A figure that does not apply, or is unknown, is None."""

    name: str
    eml: int
    roll: int
    level: Level
    sv: int
    hours: Number
    materials_d: Number | None
    result: Grade | None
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
    count: int
    effect: int | None
    keeps_days: int | None
    may_be_dud: bool


class WorkshopTally:
    """Reports a finished job. A workshop job keeps its own rolls, so no step needs recording."""

    def record(self, job: WorkshopJob, step: object) -> None:
        pass

    def result(self, job: WorkshopJob, defaulted: bool) -> WorkshopResult:
        result, article, card = job.result, job.plan.article, result_card(job)
        if defaulted:
            note = "No standing choice was given, so no diamond went on speed."
            card = replace(card, notes=(*card.notes, note))
        is_rated = result.restored is None and not result.junk and job.plan.trade.has_quality
        same_names = vars(result).keys() & WorkshopResult.model_fields.keys()
        return WorkshopResult(
            card=card,
            name=article.name,
            eml=job.plan.target.eml,
            roll=result.reading.roll,
            level=result.reading.level,
            sv=result.reading.sv,
            materials_d=result.materials,
            result=result.grade,
            quality=article.quality + result.quality_change
            if is_rated and article.quality is not None
            else None,
            value_d=result.value,
            count=0 if is_nothing(job.plan, result) else job.plan.count,
            keeps_days=job.total("keeps") or None,
            **{name: getattr(result, name) for name in same_names},
        )
