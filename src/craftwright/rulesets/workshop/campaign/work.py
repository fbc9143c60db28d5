"""A workshop job in a campaign: materials first, then hours up to each test, then the rest."""

from fractions import Fraction
from math import floor

from craftwright.campaign.draft import Draft
from craftwright.campaign.records import (
    COIN,
    ZERO,
    Character,
    Hireling,
    Item,
    Worker,
    Workshop,
    WorkshopRecord,
)
from craftwright.campaign.stint import Halt, Stint
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.needs import Need
from craftwright.core.numbers import show
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import with_hands
from craftwright.rulesets.workshop.rules.skill_test import Gang, Hands, mastery
from craftwright.rulesets.workshop.rules.wording import result_card, step_text, verdict


def ml_of(view: View, worker_id: str, skill: str) -> int:
    worker = view.get(Worker, worker_id)
    return (
        worker.ml if isinstance(worker, Hireling) else mastery(view.get(Character, worker_id).skills, skill)
    )


def hands_now(view: View, record: WorkshopRecord, tested: str) -> Hands:
    """The job's hands as its people and workshop stand today."""
    hands, crew = record.plan.hands, [(view.get(Worker, i), ml_of(view, i, tested)) for i in record.crew]
    if unskilled := [worker.name for worker, ml in crew if not ml]:
        raise Illegal(f"{unskilled[0]} has no {tested}.", "A crew needs the tested skill.", "crew")
    now: dict[str, object] = {
        "assistants": tuple(ml_of(view, i, tested) for i in record.assistants),
        "crew": tuple(Gang(count=getattr(worker, "count", 1), ml=ml) for worker, ml in crew),
        "stars": view.get(Workshop, record.workshop).stars if record.workshop else hands.stars,
        "fate": hands.fate or view.settings.fate,
    }
    if "design" not in record.answers:
        now["skills"] = view.get(Character, record.owner).skills
        now["proxies"] = {skill: ml_of(view, i, skill) for skill, i in record.proxies.items()}
    elif not hands.fate:
        now["fate"] = False  # Too late for the design's roll, so not for this job.
    return hands.model_copy(update=now)


def machine(view: View, record: WorkshopRecord) -> WorkshopJob:
    """The job as it stands. Until its test is rolled, it follows changes to its people and workshop."""
    plan = record.plan
    if "test" not in record.answers and (hands := hands_now(view, record, plan.test.tested)) != plan.hands:
        plan = with_hands(plan, hands)
    return job_for(plan, record.answers)


def expected_hours(job: WorkshopJob) -> Fraction:
    return job.usual_hours if job.need else job.hours_due


def progress_text(record: WorkshopRecord, job: WorkshopJob) -> str:
    if not (total := expected_hours(job)):
        return "its size is still to be rolled"
    return f"{show(record.worked)} of {'about ' if job.need else ''}{show(max(total, record.worked))} h"


def _present(view: View, record: WorkshopRecord, job: WorkshopJob) -> list[Worker]:
    designing = isinstance(job, BuildJob) and record.worked < job.design_hours
    helpers = tuple(record.proxies.values()) if designing else record.helpers
    return [view.get(Worker, i) for i in dict.fromkeys((record.owner, *helpers))]


def _hourly_wages(workers: list[Worker], job: WorkshopJob) -> Fraction:
    daily = sum((w.wage * w.count for w in workers if isinstance(w, Hireling)), Fraction(0))
    return daily / job.plan.rules.calendar.day_hours


def wage_of(view: View, record: WorkshopRecord) -> Fraction:
    """What a job's hired help costs an hour."""
    return _hourly_wages([view.get(Worker, i) for i in record.helpers], job_for(record.plan))


def hindrance(view: View, record: WorkshopRecord) -> Refusal | None:
    """What stops the work, if anything does."""
    try:
        job = machine(view, record)
    except Refusal as refusal:
        return refusal
    crafter, coins, downtime = view.get(Character, record.owner), job.plan.rules.coins, view.settings.downtime
    gap, due = job.hours_due - record.worked, (job.materials_due or ZERO) - record.paid
    if (
        gap > 0
        and record.workshop
        and downtime
        and downtime.workshops is not None
        and record.workshop not in downtime.workshops
    ):
        return Illegal(
            f"{record.title} needs {view.name(record.workshop)}, which is not at hand.",
            "Move the job to another workshop.",
        )
    wages = _hourly_wages(_present(view, record, job), job) * max(ZERO, min(gap, Fraction(1)))
    if (short := max(due, ZERO) + wages - crafter.coin) > 0:
        what = f"{coins.show(due)} of materials" if due > crafter.coin else "the wages"
        return Illegal(
            f"{crafter.name} cannot pay {what} for {record.title}.", f"Find {coins.show(short)} more first."
        )
    return None


def pay_materials(draft: Draft, record: WorkshopRecord, job: WorkshopJob) -> tuple[WorkshopRecord, Fraction]:
    """Pay what the materials have come to, or take back what a structure turned out not to need."""
    due = (job.materials_due or ZERO) - record.paid
    draft.move(record.owner, COIN, -due, "materials")
    return draft.change(record, paid=record.paid + due, queued=False), due


def work(draft: Draft, record: WorkshopRecord, shift: Stint) -> Halt | None:
    """Work until the job is done (None) or must halt."""
    while True:
        crafter = draft.get(Character, record.owner)
        try:
            job = machine(draft, record)
        except Refusal as refusal:
            return Halt(refusal)
        workers, gap, need = _present(draft, record, job), job.hours_due - record.worked, job.need
        if record.queued and not shift.room(workers):
            return shift.out_of_time(workers)
        if hindered := hindrance(draft, record):
            return Halt(hindered) if shift.hours != 0 else Halt()
        record, paid = pay_materials(draft, record, job)
        if paid:
            verb = "pays" if paid > 0 else "saves"
            text = (
                f"{crafter.name} {verb} {job.plan.rules.coins.show(abs(paid))} on materials for "
                f"{record.title}."
            )
            draft.note("payment", text, crafter.id, job=record.id)
        elif gap > 0:
            if isinstance(job, BuildJob) and record.worked < job.design_hours:
                gap = min(gap, job.design_hours - record.worked)
            if not (hours := shift.room(workers, gap)):
                return shift.out_of_time(workers)
            record = _labour(draft, record, job, workers, hours, shift)
        elif need is None:
            _finish(draft, record, job, shift.day(crafter))
            return None
        elif not _answer(draft, record, job, need, shift):
            return Halt(need=need)
        record = draft.get(WorkshopRecord, record.id)


def _labour(
    draft: Draft,
    record: WorkshopRecord,
    job: WorkshopJob,
    workers: list[Worker],
    hours: Fraction,
    shift: Stint,
) -> WorkshopRecord:
    crafter, rate = draft.get(Character, record.owner), _hourly_wages(workers, job)
    if rate * hours > crafter.coin:
        hours = Fraction(floor(crafter.coin / rate))
    day = shift.spend(workers, hours)
    draft.move(crafter.id, COIN, -rate * hours, "wages")
    record = draft.change(record, worked=record.worked + hours)
    company = f" with {' and '.join(w.name for w in workers[1:])}" if workers[1:] else ""
    wages = f" Wages: {job.plan.rules.coins.show(rate * hours)}." if rate else ""
    text = (
        f"{crafter.name} works {show(hours)} h on {record.title}{company}: "
        f"{progress_text(record, job)}.{wages}"
    )
    draft.note(
        "stint",
        text,
        *(worker.id for worker in workers),
        job=record.id,
        hours=hours,
        progress=progress_text(record, job),
        day=day,
    )
    return record


def _answer(draft: Draft, record: WorkshopRecord, job: WorkshopJob, need: Need, shift: Stint) -> bool:
    if (answer := shift.answer(record, job, need)) is None:
        return False
    after, crafter = job.advance(answer), draft.get(Character, record.owner)
    given = after.answers[need.purpose]
    draft.change(record, plan=after.plan, answers=after.answers)
    text = f"{crafter.name}, {record.title}: {step_text(need, after)}."
    shift.note(record, "test", text, given if need.kind == "roll" else str(given[0]), shift.day(crafter))
    return True


def _finish(draft: Draft, record: WorkshopRecord, job: WorkshopJob, day: int) -> None:
    crafter, plan, result = draft.get(Character, record.owner), job.plan, job.result
    if record.item:
        item = draft.get(Item, record.item)
        draft.change(item, lost=max(0, item.lost - (result.restored or 0)))
        text = f"{crafter.name} finishes repairing {item.title}: {verdict(plan, result)}."
    else:
        article = job.article if isinstance(job, CraftJob) else plan.article
        modifier = (
            plan.trade.modifier.show(result.modifier_change)
            if plan.trade.modifier and result.modifier_change
            else ""
        )
        place = f" at {draft.name(record.workshop)}" if record.workshop else ""
        item = draft.add(
            Item,
            name=f"{record.name[:110]} (junk)" if result.junk else record.name,
            owner=crafter.id,
            count=article.batch,
            value=result.value,
            maker=crafter.id,
            day=day,
            how=f"Made{place} in {plan.rules.calendar.show(result.hours)}",
            working=tuple(job.working()),
            article=article,
            grade=None if plan.is_built else result.grade,
            quality=None if article.quality is None else article.quality + result.quality_change,
            quality_change=result.quality_change,
            modifier=f"Complexity {result.complexity}" if result.complexity else modifier,
        )
        text = f"{crafter.name} finishes {record.title}: {verdict(plan, result)}. It is item {item.number}."
    draft.change(record, gone=True, item=item.id)
    draft.note("finish", text, crafter.id, job=record.id, day=day, card=result_card(job))
