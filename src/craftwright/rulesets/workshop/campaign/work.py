"""A workshop job in a campaign: materials first, then hours up to each test, then the rest."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import cast

from craftwright.campaign.goods.stacks import Picked, size
from craftwright.campaign.goods.supplies import is_being_made_for, lack_of_supplies, take_ingredients
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import COIN, ZERO, Character, Worker
from craftwright.campaign.state.view import View
from craftwright.campaign.work.deadlines import choices_of
from craftwright.campaign.work.stint import Halt, Stint
from craftwright.core.calendar import is_short, show_hours
from craftwright.core.errors import Illegal, Refusal, listed
from craftwright.core.model import Document, Keyed
from craftwright.core.needs import Need
from craftwright.core.numbers import show
from craftwright.engine.timing import Outlook
from craftwright.rulesets.workshop.campaign.records import (
    Hireling,
    Workshop,
    WorkshopCharacter,
    WorkshopItem,
    WorkshopRecord,
    WorkshopSettings,
)
from craftwright.rulesets.workshop.odds.endings import Rates
from craftwright.rulesets.workshop.odds.summaries import outlook
from craftwright.rulesets.workshop.options import WorkshopChoices
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.craft import CraftJob
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan, with_hands
from craftwright.rulesets.workshop.rules.skill_test import Gang, mastery
from craftwright.rulesets.workshop.rules.wording import is_nothing, result_card, result_text, step_text
from craftwright.rulesets.workshop.saved import SavedHands, WorkshopWork

_WORK_FIELDS = set(WorkshopWork.model_fields) - {"hands"}


def ml_of(view: View, worker_id: str, skill: str) -> int:
    worker = view.get(Worker, worker_id)
    if isinstance(worker, Hireling):
        return worker.ml
    return mastery(view.get(WorkshopCharacter, worker_id).skills, skill)


def figures_now(view: View, record: WorkshopRecord, plan: WorkshopPlan) -> Document:
    """Return the fields of the job's hands that follow changes to its people and workshop."""
    hands, tested, skill = record.hands, plan.test.tested, plan.crew_skill
    crew = [(view.get(Worker, i), ml_of(view, i, skill)) for i in record.crew]
    if unskilled := [worker.name for worker, ml in crew if not ml]:
        raise Illegal(f"{unskilled[0]} has no {skill}.", "This crew needs that skill.", "crew")
    now: Document = {
        "assistants": tuple(ml_of(view, i, tested) for i in record.assistants),
        "crew": tuple(Gang(count=getattr(worker, "count", 1), ml=ml) for worker, ml in crew),
        "stars": view.get(Workshop, record.place).stars if record.place else hands.stars,
    }
    if "design" not in record.answers:  # Once the design is rolled, the skills behind it are fixed.
        now["skills"] = view.get(WorkshopCharacter, record.owner).skills
        now["proxies"] = {skill: ml_of(view, i, skill) for skill, i in record.proxies.items()}
        if record.designer:
            now["designer"] = {skill: ml_of(view, record.designer, skill) for skill in plan.design_skills}
        now["fate"] = hands.fate or view.get(WorkshopSettings, WorkshopSettings.kind).fate
    return now


def job_as_stored(view: View, record: WorkshopRecord) -> WorkshopJob:
    rules = view.rulebook(record.rulebook)
    # The cache holds the record and the rules, so nothing else can come to have their ids.
    return _job_of(Keyed((id(record), id(rules)), (record, rules)))


@lru_cache(maxsize=256)
def _job_of(stored: Keyed[tuple[WorkshopRecord, WorkshopRules]]) -> WorkshopJob:
    """Build a record's job. It is cached because one action and its pages ask for it some twenty times."""
    record, rules = stored.value
    return record.job_of(rules)


def job_now(view: View, record: WorkshopRecord) -> WorkshopJob:
    """Return the job as it is now. Until its test is rolled, it follows changes to people and workshop."""
    job = job_as_stored(view, record)
    if "test" in record.answers:
        return job
    hands, now = job.plan.hands, figures_now(view, record, job.plan)
    if all(getattr(hands, name) == figure for name, figure in now.items()):
        return job
    return job_for(with_hands(job.plan, hands.model_copy(update=now)), record.answers)


def expected_hours(job: WorkshopJob) -> Fraction:
    return job.usual_hours if job.need else job.hours_due


def progress_text(record: WorkshopRecord, job: WorkshopJob) -> str:
    if not (total := expected_hours(job)):
        return "its size is still to be rolled"
    total = max(total, record.worked)
    worked = round(record.worked * 60) if is_short(total) else record.worked
    about = "about " if job.need and not job.plan.trade.effect else ""
    return f"{show(worked)} of {about}{show_hours(total)}"


def hourly_wages(workers: list[Worker], rules: WorkshopRules) -> Fraction:
    daily = sum((w.wage * w.count for w in workers if isinstance(w, Hireling)), ZERO)
    return daily / rules.calendar.day_hours


def _wages(view: View, record: WorkshopRecord, workers: list[Worker]) -> Fraction:
    """Return an hour's wages for these workers, leaving out a crew whose pay is in the listed cost."""
    rules = view.rulebook(record.rulebook)
    is_paid = getattr(rules.trades[record.article.trade].expense, "includes_wages", False)
    return hourly_wages([worker for worker in workers if not (is_paid and worker.id in record.crew)], rules)


def _spendable(view: View, record: WorkshopRecord, reserve: Fraction = ZERO) -> Fraction:
    """Return what the job can spend: its credit, and the crafter's whole coins above the `reserve`."""
    coin = max(view.get(Character, record.owner).coin - reserve, ZERO)
    return record.credit - Fraction(view.rules.coins.payable(-coin))


def _affordable(record: WorkshopRecord, gap: Fraction, rate: Fraction, coin: Fraction) -> Fraction:
    """Return how many of the `gap` hours the coin pays for. If not all, work stops on a whole hour."""
    return gap if rate * gap <= coin else max(floor(record.worked + coin / rate) - record.worked, ZERO)


def _next_stretch(view: View, record: WorkshopRecord, job: WorkshopJob) -> tuple[list[Worker], Fraction]:
    """Return who works next, and the hours until the design ends or the job needs a roll or a choice."""
    until, people = job.hours_due, (record.owner, *record.builders)
    if isinstance(job, BuildJob) and record.worked < job.design_hours:
        until, people = min(until, job.design_hours), record.drafters
    return [view.get(Worker, i) for i in dict.fromkeys(people)], until - record.worked


def release_designers(draft: Draft) -> None:
    """Free each designer whose design is drawn, so that the rest of the job books none of their time."""
    for record in draft.all(WorkshopRecord):
        job = job_as_stored(draft, record) if record.designer else None
        if isinstance(job, BuildJob) and job.is_design_rolled and record.worked >= job.design_hours:
            draft.change(record, designer=None)


def design_wage(view: View, record: WorkshopRecord) -> Fraction:
    """Return the wages for an hour of design."""
    if not record.article.design_test:
        return ZERO
    return _wages(view, record, [view.get(Worker, i) for i in record.drafters])


def rent_an_hour(view: View, record: WorkshopRecord) -> Fraction:
    daily = view.get(Workshop, record.place).rent if record.place else ZERO
    return daily / int(view.rulebook(record.rulebook).calendar.day_hours)


def cost_an_hour(view: View, record: WorkshopRecord) -> Fraction:
    """Return the wages and rent for an hour of work after any design."""
    helpers = [view.get(Worker, i) for i in record.builders]
    return _wages(view, record, helpers) + rent_an_hour(view, record)


def rates_of(view: View, record: WorkshopRecord) -> Rates:
    return Rates(design_wage(view, record), cost_an_hour(view, record))


def _rent_now(view: View, record: WorkshopRecord, job: WorkshopJob) -> Fraction:
    """Return the rent for the next hour. A design is drawn without the workshop, so it has none."""
    is_designing = isinstance(job, BuildJob) and record.worked < job.design_hours
    return ZERO if is_designing else rent_an_hour(view, record)


def odds_key(record: WorkshopRecord, job: WorkshopJob) -> object:
    """Return a cache key that is equal for jobs with the same odds. `job` is the record's `job_now`."""
    return record.rulebook, record.model_dump_json(include=_WORK_FIELDS), job.plan.hands.model_dump_json()


def outlook_of(view: View, record: WorkshopRecord, job: WorkshopJob) -> tuple[object, Callable[[], Outlook]]:
    """Return a cache key, and a function that computes the job's forecast for the status."""
    choices, rates = cast(WorkshopChoices, choices_of(view, record)), rates_of(view, record)
    amounts = tuple(map(str, (record.worked, record.paid, *rates)))  # Fractions are slow to hash.
    key = odds_key(record, job), choices.model_dump_json(), amounts
    return key, lambda: outlook(job, choices, record.worked, record.paid, rates)


@lru_cache(maxsize=256)
def _likely_cost(forecast: Keyed[Callable[[], Outlook]]) -> float:
    return forecast.value().cost


def hindrance(
    view: View, record: WorkshopRecord, job: WorkshopJob, reserve: Fraction = ZERO
) -> Refusal | None:
    """Return why the job cannot be worked now, or None if it can."""
    workers, gap = _next_stretch(view, record, job)
    if gap > 0 and record.place and not view.is_at_hand(record.place):
        shop = view.get(Workshop, record.place)
        where = "not at hand" if view.is_here(shop) else f"in {view.name(shop.town or '')}"
        cause = f"{record.title} needs {shop.name}, which is {where}."
        return Illegal(cause, "Move the job to another workshop.")
    if (gap > 0 or record.queued) and (lack := lack_of_supplies(view, record)):
        return lack
    due = (job.materials_due or ZERO) - record.paid
    coin = _spendable(view, record, reserve) - due
    rate = _wages(view, record, workers) + _rent_now(view, record, job)
    if coin >= 0 and (gap <= 0 or _affordable(record, gap, rate, coin)):
        return None
    purse, needed_now = coin + due, due + rate * max(min(gap, Fraction(1)), ZERO)
    return _cannot_pay(view, record, job, purse, needed_now)


def _cannot_pay(
    view: View, record: WorkshopRecord, job: WorkshopJob, purse: Fraction, needed_now: Fraction
) -> Refusal:
    """Say what the rest of a stalled job costs, and how much the `purse` lacks.

    Wages and rent depend on the dice, so they are taken from the job's forecast, to agree with the status.
    """
    coins, due = view.rules.coins, (job.materials_due or ZERO) - record.paid
    rates, rent = rates_of(view, record), rent_an_hour(view, record)
    cause = f"{view.name(record.owner)} cannot pay for the rest of {record.title}"
    if not any(rates):
        cause += f": {coins.show(coins.payable(due - record.credit))} of materials."
        return Illegal(cause, f"Find {coins.show(coins.payable(due - purse))} more.")
    parts = {"materials": due > 0, "wages": rates.making > rent or design_wage(view, record), "rent": rent}
    cost = _likely_cost(Keyed(*outlook_of(view, record, job)))
    cause += f": about {coins.estimate(cost)} in {listed(name for name, part in parts.items() if part)}."
    lack = max(cost - purse, float(coins.payable(needed_now - purse)))
    return Illegal(cause, f"Find about {coins.estimate(lack)} more.")


def pay(draft: Draft, record: WorkshopRecord, cost: Fraction, why: str) -> Fraction:
    """Pay a cost in whole coins and return what was paid. The job's credit keeps rounding from adding up."""
    credit = draft.get(WorkshopRecord, record.id).credit
    coin = Fraction(draft.rules.coins.payable(cost - credit)) if cost else ZERO
    draft.move(record.owner, COIN, -coin, why)
    draft.change(record, credit=credit + coin - cost)
    return coin


def pay_materials(draft: Draft, record: WorkshopRecord, job: WorkshopJob) -> Fraction:
    """Pay what the materials have come to, or take back what a structure turned out not to need."""
    draft.change(record, paid=job.materials_due or ZERO, queued=False)
    return pay(draft, record, (job.materials_due or ZERO) - record.paid, "materials")


def made_fields(job: WorkshopJob) -> Document:
    """Return the fields of the item that a finished job has made, except its name."""
    plan, result = job.plan, job.result
    article = job.article if isinstance(job, CraftJob) else plan.article
    return {
        "count": article.batch,
        "value": result.value,
        "working": tuple(job.working()),
        "article": article,
        "options": tuple(plan.options),
        "grade": None if plan.is_built else result.grade,
        "quality": job.quality if isinstance(job, CraftJob) else article.quality,
        "keeps": job.total("keeps") or None,
        "quality_change": result.quality_change,
        "modifier": result.modifier_change,
        "measure": plan.trade.modifier if result.modifier_change else None,
        "complexity": result.complexity or None,
        "effect": result.effect,
        "effect_rule": plan.trade.effect,
        "may_be_dud": result.may_be_dud,
    }


def crafted_fields(view: View, record: WorkshopRecord, job: WorkshopJob) -> Document:
    """Return the fields of an item that a character has made, including its name and how it was made."""
    place = f" at {view.name(record.place)}" if record.place else ""
    return made_fields(job) | {
        "name": f"{record.name[:110]} (junk)" if job.result.junk else record.name,
        "note": record.item_note,
        "how": f"Made{place} in {job.plan.rules.calendar.show(job.result.hours)}",
    }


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
        job, need = self._stint.drive(job, self._store_answer, self._work_until_needed)
        if halt := Halt(need=need) if need else self._halt:
            return halt
        self._finish(job)
        return None

    def _work_until_needed(self, job: WorkshopJob) -> bool:
        """Pay and work until the job needs a roll or a choice, or ends. Return False if it halts first."""
        draft, stint = self._draft, self._stint
        while self._halt is None:
            record, reserve = self._record, stint.allowance.reserve
            workers, gap = _next_stretch(draft, record, job)
            if record.queued and not stint.room():
                self._halt = stint.held_up()
            elif (
                (gap > 0 or record.queued) and stint.hours != 0 and (lack := lack_of_supplies(draft, record))
            ):
                self._halt = Halt(lack, waits=is_being_made_for(draft, record))
            elif hindered := hindrance(draft, record, job, reserve):
                self._halt = Halt() if stint.hours == 0 else Halt(hindered)
                if reserve and stint.hours != 0 and (not record.place or draft.is_at_hand(record.place)):
                    self._halt = stint.short_of_coin()
            elif record.recipe.ingredients and not record.has_ingredients:
                take_ingredients(draft, record)
            elif paid := pay_materials(draft, record, job):
                amount = f"{'pays' if paid > 0 else 'saves'} {job.plan.rules.coins.show(abs(paid))}"
                text = f"{self._name} {amount} on materials for {record.title}."
                draft.note("payment", text, record.owner, job=record.id)
            elif gap <= 0:
                return True
            elif stint.room():
                self._work_stretch(job, workers, gap)
            else:
                self._halt = stint.held_up()
        return False

    def _work_stretch(self, job: WorkshopJob, workers: list[Worker], gap: Fraction) -> None:
        draft, stint, record = self._draft, self._stint, self._record
        wage, rent = _wages(draft, record, workers), _rent_now(draft, record, job)
        coin = _spendable(draft, record, stint.allowance.reserve)
        hours = stint.room(_affordable(record, gap, wage + rent, coin))
        day, costs = stint.spend(workers, hours), {"wages": wage * hours, "rent": rent * hours}
        paid = {why: pay(draft, record, cost, why) for why, cost in costs.items()}
        totals = {why: getattr(record, why) + cost for why, cost in costs.items()}
        record = draft.change(record, worked=record.worked + hours, **totals)
        company = f" with {' and '.join(w.name for w in workers[1:])}" if workers[1:] else ""
        sums = "".join(f" {why.title()}: {job.plan.rules.coins.show(n)}." for why, n in paid.items() if n)
        if sums and workers[0].id != record.owner:  # Everyone in a stint's event has worked its hours.
            draft.note("payment", f"{self._name} pays for {record.title}.{sums}", job=record.id, day=day)
            sums = ""
        text = f"{workers[0].name} works {show_hours(hours)} on {record.title}{company}"
        text += f": {progress_text(record, job)}.{sums}"
        draft.note("stint", text, *(worker.id for worker in workers), job=record.id, hours=hours, day=day)

    def _store_answer(self, job: WorkshopJob, need: Need) -> None:
        record, given = self._record, job.answers[need.purpose]
        self._draft.change(record, hands=SavedHands.of(job.plan.hands), answers=job.answers)
        text = f"{self._name}, {record.title}: {step_text(job, need)}."
        self._stint.log("test", text, given if need.kind == "roll" else str(given[0]), self._day)
        self._draft.amend()

    def _finish(self, job: WorkshopJob) -> None:
        draft, record, plan, result = self._draft, self._record, job.plan, job.result
        item, hint, text = None, "", f"{self._name} finishes {record.title}: {result_text(plan, result)}."
        if record.item:
            items = [draft.get(WorkshopItem, each) for each in record.item_ids]
            for each in items:
                draft.change(each, lost=max(0, each.lost - (result.restored or 0)))
            item, what = items[0], Picked(list(items), size(items)).label
            text = f"{self._name} finishes repairing {what}: {result_text(plan, result)}."
        elif not is_nothing(plan, result):
            fields = crafted_fields(draft, record, job) | {"maker": record.owner, "day": self._day}
            item = draft.add(WorkshopItem, owner=record.recipient or record.owner, **fields)
            hint = f" It is item {item.number}."
        draft.change(record, gone=True, item=item.id if item else None)
        card = result_card(job, record.wages, record.rent)
        draft.note(
            "finish", text + hint, record.owner, job=record.id, day=self._day, card=card, number_hint=hint
        )
