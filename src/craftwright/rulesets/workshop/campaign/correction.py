"""Working a job out again after a roll is corrected, with the people and workshop that it had then."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from craftwright.campaign.goods.stacks import size
from craftwright.campaign.state.events import HANDOVER, Event
from craftwright.campaign.state.records import COIN, ZERO
from craftwright.campaign.work.rework import Rework, with_spare_dice
from craftwright.core.errors import Illegal
from craftwright.core.numbers import counted
from craftwright.rulesets.workshop.campaign.records import WorkshopItem, WorkshopRecord
from craftwright.rulesets.workshop.campaign.work import crafted_fields, job_as_stored, pay
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.build import BuildJob
from craftwright.rulesets.workshop.rules.job import WorkshopJob
from craftwright.rulesets.workshop.rules.wording import is_nothing, result_card, step_text


class _Stage(NamedTuple):
    """The design or the making: who worked on it, and what each hour cost in wages and rent."""

    people: tuple[str, ...]
    wages: Fraction = ZERO
    rent: Fraction = ZERO


Changes = list[tuple[_Stage, Fraction]]


def rework_job(rework: Rework) -> None:
    """Work a workshop job out again, and change the records by the difference."""
    draft = rework.draft
    record = draft.get(WorkshopRecord, rework.record.id)
    old = job_as_stored(draft, record)
    job = _replayed(rework, record, old)
    changes = _hour_changes(rework, record, old, job)
    rework.change_hours(_by_person(changes))
    worked = record.worked + sum(hours for _, hours in changes)
    is_done = job.need is None and worked >= job.hours_due
    _pay_difference(rework, record, old, job, changes)
    change = _change_item if job.plan.activity == "craft" else _change_repair
    change(rework, record, old, job if is_done else None)
    record = draft.change(record, answers=job.answers, worked=worked, gone=is_done)
    if is_done:
        rework.card = result_card(job, record.wages, record.rent)
    else:
        rework.notes.append(_what_is_to_come(old, job))
    rework.awaits_answer = job.need is not None and worked >= job.hours_due


def _what_is_to_come(old: WorkshopJob, job: WorkshopJob) -> str:
    """Say that a correction matters to an unfinished job, although it has no result yet."""
    if "test" in old.answers and "test" in job.answers:
        was, now = (each.diamonds_for(each.reading.sv) for each in (old, job))
        if now != was:
            return f"The test earns {counted(now, 'diamond')}, instead of {was}."
    return "The rest of the job will follow from the corrected roll."


def _replayed(rework: Rework, record: WorkshopRecord, old: WorkshopJob) -> WorkshopJob:
    """Replay the job with the logged answers that it still needs, and ask for any new ones."""
    logged: dict[str, Event] = {}
    for event in rework.history.own:
        if event.throw:
            logged[event.throw.purpose] = with_spare_dice(event, logged.get(event.throw.purpose))
    job = job_for(old.plan, _inherited(rework, record))
    prefix = f"{rework.draft.name(record.owner)}, {record.title}"
    rework.groups.append([])
    while need := job.need:
        was_next = old.need is not None and old.need.purpose == need.purpose
        may_wait = not record.gone and (was_next or record.worked <= job.hours_due)
        if may_wait and need.purpose not in logged and record.worked < job.hours_due:
            break  # There are hours to work before this is asked.
        if (throw := rework.answer(job, need, logged.get(need.purpose), "", may_wait)) is None:
            break
        job = job.advance(throw.answer)
        rework.keep("test", f"{prefix}: {step_text(job, need)}.", throw)
    return job


def _inherited(rework: Rework, record: WorkshopRecord) -> dict[str, tuple[int, ...]]:
    """Return the rolls and choices already made when the job was taken over from another crafter."""
    for event, documents in rework.history.walk():
        if event.job == record.id and event.kind == HANDOVER:
            return {need: tuple(answer) for need, answer in documents[record.id].get("answers", {}).items()}
    return {}


def _design_hours(job: WorkshopJob) -> Fraction:
    return job.design_hours if isinstance(job, BuildJob) else ZERO


def _stages(rework: Rework, record: WorkshopRecord) -> tuple[_Stage, _Stage]:
    """Return who worked on the design and the making, and at what rates, as the log records them."""
    stints, wages, rent = list[_Stage](), ZERO, ZERO
    for event, documents in rework.history.walk():
        if event.job == record.id and event.kind in ("stint", "adjustment", HANDOVER):
            totals = [Fraction(documents[record.id].get(name, 0)) for name in ("wages", "rent")]
            if event.hours:
                rates = (totals[0] - wages) / event.hours, (totals[1] - rent) / event.hours
                stints.append(_Stage(event.who, *rates))
            wages, rent = totals
    stints = stints or [_Stage((record.owner, *record.builders))]
    return stints[0], stints[-1]


def _hour_changes(rework: Rework, record: WorkshopRecord, old: WorkshopJob, job: WorkshopJob) -> Changes:
    """Return the hours added to or taken from each stage. A finished job stays so if there was time."""
    design, making = _stages(rework, record)
    designed = min(record.worked, _design_hours(old))
    made, to_design = record.worked - designed, min(_design_hours(job), job.hours_due)
    to_make = job.hours_due - to_design
    if not made:
        return [(design, min(to_design - designed, ZERO))]
    changes = [
        (design, to_design - designed),
        (making, (to_make if record.gone else min(made, to_make)) - made),
    ]
    if rework.had_time_for(_by_person(changes)) or (record.gone and _why_not_reopened(rework, record, old)):
        return changes
    return [(making, min(job.hours_due - record.worked, ZERO))]


def _why_not_reopened(rework: Rework, record: WorkshopRecord, old: WorkshopJob) -> str:
    """Say why a finished job cannot be reopened, or return "" if it can."""
    if old.plan.activity == "craft":
        return rework.why_item_stays(old.plan.article.batch)
    on_a_bench = {item for job in rework.draft.jobs() for item in job.item_ids}
    items = _repaired(rework, record)
    return next((f"{item.title} has moved on" for item in items if item.gone or item.id in on_a_bench), "")


def _by_person(changes: Changes) -> dict[str, Fraction]:
    hours: dict[str, Fraction] = defaultdict(Fraction)
    for stage, change in changes:
        for who in stage.people:
            hours[who] += change
    return hours


def _pay_difference(
    rework: Rework, record: WorkshopRecord, old: WorkshopJob, job: WorkshopJob, changes: Changes
) -> None:
    """Pay or refund the difference in materials, wages and rent."""
    materials = job.materials_due or ZERO
    if record.paid < (old.materials_due or ZERO):  # It was waiting for coin, and pays when it is next worked.
        materials = min(materials, record.paid)
    wages = max(sum((stage.wages * hours for stage, hours in changes), ZERO), -record.wages)
    rent = max(sum((stage.rent * hours for stage, hours in changes), ZERO), -record.rent)
    costs = {"materials": materials - record.paid, "wages": wages, "rent": rent}
    rework.check_can_pay(COIN, rework.draft.rules.coins.payable(sum(costs.values()) - record.credit))
    for why in sorted(costs, key=costs.__getitem__):
        pay(rework.draft, record, costs[why], why)
    rework.draft.change(record, paid=materials, wages=record.wages + wages, rent=record.rent + rent)


def _change_item(rework: Rework, record: WorkshopRecord, old: WorkshopJob, done: WorkshopJob | None) -> None:
    """Make, change or take away the job's item. `done` is the corrected job, if that is finished."""
    draft, item = rework.draft, rework.made_item()
    if done is None or is_nothing(done.plan, done.result):
        if why := rework.why_item_stays(old.plan.article.batch):
            cause = f"With that correction, {record.title} makes nothing, but {why}."
            raise Illegal(cause, "Undo that first, or make an adjustment instead.")
        rework.unmake_item()
    elif isinstance(item, WorkshopItem):
        was, made = crafted_fields(draft, record, old), crafted_fields(draft, record, done)
        # Only what the roll changes is set, so that a new name or a GM's figure otherwise stays.
        changes = {name: value for name, value in made.items() if value != was[name]}
        # Some of a batch may have been damaged or given away since, and have records of their own.
        held = [each for each in draft.all(WorkshopItem) if each.origin == item.id]
        if held and size(held) < made["count"]:
            rework.notes.append(f"Only the {size(held):,} that the party still has are changed.")
        for each in held or [item]:
            own = dict(changes)
            if changes.get("value"):
                own["value"] = changes["value"] * each.count / made["count"]
            if changes.get("quality") is not None:
                own["lost"] = min(each.lost, changes["quality"])
            rework.remake_item(each, **own)
    else:
        rework.make_item(crafted_fields(draft, record, done))


def _repaired(rework: Rework, record: WorkshopRecord) -> list[WorkshopItem]:
    return [rework.draft.get(WorkshopItem, item) for item in record.item_ids]


def _change_repair(
    rework: Rework, record: WorkshopRecord, old: WorkshopJob, done: WorkshopJob | None
) -> None:
    """Change the quality that a repair has put back. `done` is the corrected job, if that is finished."""
    before = (old.result.restored or 0) if record.gone else 0
    after = (done.result.restored or 0) if done else 0
    for item in _repaired(rework, record):
        lost = max(item.lost + before - after, 0)
        rework.remake_item(item, lost=lost if item.quality is None else min(lost, item.quality))
