"""A workshop job in a campaign: materials first, then hours up to each test, then the rest."""

from fractions import Fraction
from math import floor

from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN, ZERO, Character, Worker
from craftwright.campaign.stint import Halt, Stint
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.model import Document
from craftwright.core.needs import Need
from craftwright.core.numbers import show
from craftwright.rulesets.workshop.campaign.records import (
    Hireling,
    Workshop,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopRecord,
    WorkshopSettings,
)
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import with_hands
from craftwright.rulesets.workshop.rules.skill_test import Gang, Hands, mastery
from craftwright.rulesets.workshop.rules.wording import result_card, step_text, verdict
from craftwright.rulesets.workshop.saved import SavedHands


def ml_of(view: View, worker_id: str, skill: str) -> int:
    worker = view.get(Worker, worker_id)
    if isinstance(worker, Hireling):
        return worker.ml
    return mastery(view.get(WorkshopCharacter, worker_id).skills, skill)


def hands_now(view: View, record: WorkshopRecord, tested: str) -> Hands:
    """The job's hands as its people and workshop stand today."""
    hands, crew = record.hands.hands, [(view.get(Worker, i), ml_of(view, i, tested)) for i in record.crew]
    if unskilled := [worker.name for worker, ml in crew if not ml]:
        raise Illegal(f"{unskilled[0]} has no {tested}.", "A crew needs the tested skill.", "crew")
    now: Document = {
        "assistants": tuple(ml_of(view, i, tested) for i in record.assistants),
        "crew": tuple(Gang(count=getattr(worker, "count", 1), ml=ml) for worker, ml in crew),
        "stars": view.get(Workshop, record.place).stars if record.place else hands.stars,
    }
    if "design" not in record.answers:  # What the design's roll rested on stays as it was.
        now["skills"] = view.get(WorkshopCharacter, record.owner).skills
        now["proxies"] = {skill: ml_of(view, i, skill) for skill, i in record.proxies.items()}
        now["fate"] = hands.fate or view.get(WorkshopSettings, WorkshopSettings.kind).fate
    return hands.model_copy(update=now)


def job_as_stored(view: View, record: WorkshopRecord) -> WorkshopJob:
    return record.job_of(view.rulebook(record.rulebook))


def job_now(view: View, record: WorkshopRecord) -> WorkshopJob:
    """The job as it stands. Until its test is rolled, it follows changes to its people and workshop."""
    job = job_as_stored(view, record)
    if "test" not in record.answers and dict(hands := hands_now(view, record, job.plan.test.tested)) != dict(
        job.plan.hands
    ):
        return job_for(with_hands(job.plan, hands), record.answers)
    return job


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


def hourly_wages(workers: list[Worker], job: WorkshopJob) -> Fraction:
    daily = sum((w.wage * w.count for w in workers if isinstance(w, Hireling)), ZERO)
    return daily / job.plan.rules.calendar.day_hours


def hindrance(view: View, record: WorkshopRecord, job: WorkshopJob) -> Refusal | None:
    """What stops the work, if anything does."""
    crafter, coins = view.get(Character, record.owner), job.plan.rules.coins
    gap, due = job.hours_due - record.worked, (job.materials_due or ZERO) - record.paid
    if gap > 0 and record.place and not view.is_at_hand(record.place):
        cause = f"{record.title} needs {view.name(record.place)}, which is not at hand."
        return Illegal(cause, "Move the job to another workshop.")
    wages = hourly_wages(_present(view, record, job), job) * max(ZERO, min(gap, Fraction(1)))
    if (short := max(due, ZERO) + wages - crafter.coin) > 0:
        what = f"{coins.show(due)} of materials" if due > crafter.coin else "the wages"
        cause = f"{crafter.name} cannot pay {what} for {record.title}."
        return Illegal(cause, f"Find {coins.show(short)} more first.")
    return None


def pay_materials(draft: Draft, record: WorkshopRecord, job: WorkshopJob) -> Fraction:
    """Pay what the materials have come to, or take back what a structure turned out not to need."""
    due = (job.materials_due or ZERO) - record.paid
    draft.move(record.owner, COIN, -due, "materials")
    draft.change(record, paid=record.paid + due, queued=False)
    return due


class WorkshopLabour:
    """One stint's work on one job."""

    def __init__(self, draft: Draft, record: WorkshopRecord, stint: Stint) -> None:
        self._draft, self._id, self._stint, self._name = draft, record.id, stint, draft.name(record.owner)
        self._halt: Halt | None = None

    @property
    def _record(self) -> WorkshopRecord:
        return self._draft.get(WorkshopRecord, self._id)

    @property
    def _day(self) -> int:
        return self._stint.day(self._draft.get(Character, self._record.owner))

    def work(self) -> Halt | None:
        try:
            job = job_now(self._draft, self._record)
        except Refusal as refusal:
            return Halt(refusal)
        job, need = self._stint.drive(self._record, job, self._keep, self._ready)
        if halt := Halt(need=need) if need else self._halt:
            return halt
        self._finish(job)
        return None

    def _ready(self, job: WorkshopJob) -> bool:
        """Pay and work up to the job's next need, or to its end."""
        draft, stint = self._draft, self._stint
        while self._halt is None:
            record = self._record
            workers, gap = _present(draft, record, job), job.hours_due - record.worked
            if isinstance(job, BuildJob) and record.worked < job.design_hours:
                gap = min(gap, job.design_hours - record.worked)
            if record.queued and not stint.room(workers):
                self._halt = stint.out_of_time(workers)
            elif hindered := hindrance(draft, record, job):
                self._halt = Halt(hindered) if stint.hours != 0 else Halt()
            elif paid := pay_materials(draft, record, job):
                amount = f"{'pays' if paid > 0 else 'saves'} {job.plan.rules.coins.show(abs(paid))}"
                text = f"{self._name} {amount} on materials for {record.title}."
                draft.note("payment", text, record.owner, job=record.id)
            elif gap <= 0:
                return True
            elif hours := stint.room(workers, gap):
                self._labour(job, workers, hours)
            else:
                self._halt = stint.out_of_time(workers)
        return False

    def _labour(self, job: WorkshopJob, workers: list[Worker], hours: Fraction) -> None:
        draft, record, rate = self._draft, self._record, hourly_wages(workers, job)
        if rate * hours > (coin := draft.get(Character, record.owner).coin):
            hours = Fraction(floor(coin / rate))
        day = self._stint.spend(workers, hours)
        draft.move(record.owner, COIN, -rate * hours, "wages")
        record = draft.change(record, worked=record.worked + hours)
        company = f" with {' and '.join(w.name for w in workers[1:])}" if workers[1:] else ""
        wages = f" Wages: {job.plan.rules.coins.show(rate * hours)}." if rate else ""
        text = f"{self._name} works {show(hours)} h on {record.title}{company}"
        text += f": {progress_text(record, job)}.{wages}"
        draft.note("stint", text, *(worker.id for worker in workers), job=record.id, hours=hours, day=day)

    def _keep(self, job: WorkshopJob, need: Need) -> None:
        record, given = self._record, job.answers[need.purpose]
        self._draft.change(record, hands=SavedHands.of(job.plan.hands), answers=job.answers)
        text = f"{self._name}, {record.title}: {step_text(need, job)}."
        self._stint.log(record, "test", text, given if need.kind == "roll" else str(given[0]), self._day)
        self._draft.amend()

    def _finish(self, job: WorkshopJob) -> None:
        draft, record, plan, result = self._draft, self._record, job.plan, job.result
        if record.item:
            item = draft.get(WorkshopItem, record.item)
            draft.change(item, lost=max(0, item.lost - (result.restored or 0)))
            text = f"{self._name} finishes repairing {item.title}: {verdict(plan, result)}."
        else:
            article = job.article if isinstance(job, CraftJob) else plan.article
            place = f" at {draft.name(record.place)}" if record.place else ""
            item = draft.add(
                WorkshopItem,
                name=f"{record.name[:110]} (junk)" if result.junk else record.name,
                owner=record.owner,
                count=article.batch,
                value=result.value,
                maker=record.owner,
                day=self._day,
                how=f"Made{place} in {plan.rules.calendar.show(result.hours)}",
                working=tuple(job.working()),
                article=article,
                grade=None if plan.is_built else result.grade,
                quality=None if article.quality is None else article.quality + result.quality_change,
                quality_change=result.quality_change,
                modifier=result.modifier_change,
                measure=plan.trade.modifier if result.modifier_change else None,
                complexity=result.complexity or None,
            )
            text = f"{self._name} finishes {record.title}: {verdict(plan, result)}. It is item {item.number}."
        draft.change(record, gone=True, item=item.id)
        draft.note("finish", text, record.owner, job=record.id, day=self._day, card=result_card(job))
