"""An hourly job in a campaign: the job's own steps, paid for from a character's stock, coin and hours."""

from dataclasses import replace
from fractions import Fraction

from craftwright.campaign.draft import Draft
from craftwright.campaign.records import COIN, MATERIALS, Character, HourlyRecord, Item, Source
from craftwright.campaign.stint import Halt, Stint
from craftwright.campaign.view import View
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.numbers import counted
from craftwright.rulesets.hourly.rules.figures import MAX_EDGE, HourlyRules
from craftwright.rulesets.hourly.rules.job import Attempt, HourlyJob, HourlyPlan, Step
from craftwright.rulesets.hourly.rules.stock import draw, suits
from craftwright.rulesets.hourly.rules.wording import step_text


def is_doubled(view: View, source: str | None = None) -> bool:
    downtime = view.settings.downtime
    well_found = downtime is not None and downtime.friendly and downtime.tools
    return well_found and (source is None or view.get(Source, source).in_community)


def machine(view: View, record: HourlyRecord) -> HourlyJob:
    """The job as its crafter would roll it here and now."""
    crafter = view.get(Character, record.owner)
    plan = replace(record.plan, edu=crafter.edu, dex=crafter.dex, doubled=is_doubled(view, record.source))
    return HourlyJob(plan, replace(record.progress, edge=crafter.favour - crafter.slight))


def progress_text(record: HourlyRecord) -> str:
    plan, progress, coins = record.plan, record.progress, record.plan.rules.coins
    if plan.activity == "gather":
        return f"{progress.hours} of {counted(plan.target, 'hour')}, {coins.show(progress.work)} gathered"
    return f"{min(progress.work, plan.target):,} of {coins.show(plan.target)}"


def _lots(view: View, record: HourlyRecord) -> list[str]:
    """The stock that serves a job, the restricted first."""
    restricted = sorted(view.get(Character, record.owner).purse.keys() - {COIN, MATERIALS})
    if record.plan.activity == "craft":
        restricted = [
            s for s in restricted if s in record.allowed or suits(view.get(Source, s).suits, record.name)
        ]
    return [*restricted, MATERIALS]


def _buys(view: View, buy: bool | None) -> bool:
    downtime = view.settings.downtime
    return downtime.friendly and buy is not False if downtime else bool(buy)


def _payment(view: View, record: HourlyRecord, amount: int, buy: bool | None) -> dict[str, Fraction] | None:
    """What would pay for so much of materials, or None if nothing can."""
    crafter = view.get(Character, record.owner)
    taken = draw(crafter.purse, _lots(view, record), amount)
    if short := amount - sum(taken.values()):
        taken[COIN] = Fraction(short * view.pack.rules_for(HourlyRules).materials_price)
        if not _buys(view, buy) or taken[COIN] > crafter.coin:
            return None
    return taken


def hindrance(view: View, record: HourlyRecord, buy: bool | None = None) -> Refusal | None:
    """What stops the next hour's work, if anything does."""
    crafter, plan, coins = view.get(Character, record.owner), record.plan, record.plan.rules.coins
    if crafter.tools_owed > crafter.coin:
        cause = f"{crafter.name}'s tools need {coins.show(crafter.tools_owed)} of repairs."
        return Illegal(cause, f"Find {coins.show(crafter.tools_owed - crafter.coin)} more in coin.")
    if plan.activity == "craft" and _payment(view, record, record.owed + plan.attempt_cost, buy) is None:
        cause = f"{crafter.name} has no materials for {record.title}."
        if record.owed:
            cause = (
                f"{crafter.name} owes {coins.show(record.owed)} of wasted materials on {record.title}, "
                "and has too little to go on."
            )
        if _buys(view, buy):
            return Illegal(
                cause, "There is not the coin to buy them either: find some, or gather or salvage."
            )
        return Illegal(
            cause,
            "Gather or salvage some."
            if view.settings.downtime and buy is not False
            else "Buy, gather or salvage some.",
        )
    return None


def work(draft: Draft, record: HourlyRecord, shift: Stint) -> Halt | None:
    """Work until the job is done (None) or must halt."""
    plan, began = machine(draft, record).plan, record.progress.hours
    halt: Halt | None = None
    while True:
        record = _settle(draft, record, shift.order.buy)
        crafter = draft.get(Character, record.owner)
        job = HourlyJob(plan, replace(record.progress, edge=crafter.favour - crafter.slight))
        if (need := job.need) is None:
            break
        if need.purpose == "attempt":
            if not shift.room([crafter]):
                halt = shift.out_of_time([crafter])
            elif refusal := hindrance(draft, record, shift.order.buy) or _hopeless(
                plan, record.progress.hours == began
            ):
                halt = Halt(refusal)
            if halt:
                break
        if (answer := shift.answer(record, job, need)) is None:
            halt = Halt(need=need)
            break
        after, step = job.step(answer)
        record = _book(draft, record, job, after, step, shift)
    if hours := record.progress.hours - began:
        text = f"{crafter.name} works {counted(hours, 'hour')} on {record.title}: {progress_text(record)}."
        draft.note(
            "stint",
            text,
            crafter.id,
            job=record.id,
            hours=hours,
            progress=progress_text(record),
            day=draft.events[-1].day,
        )
    if halt is None:
        _finish(draft, record, job)
    return halt


def _hopeless(plan: HourlyPlan, first_hour: bool) -> Refusal | None:
    try:
        if first_hour:
            plan.check_can_progress()
    except Illegal as refusal:
        return refusal
    return None


def _pay(draft: Draft, record: HourlyRecord, payment: dict[str, Fraction], why: str) -> None:
    for what, amount in payment.items():
        draft.move(record.owner, what, -amount, why)
        if what == COIN:  # What is bought on the spot passes through the stock, so that the ledger shows it.
            bought = amount / draft.pack.rules_for(HourlyRules).materials_price
            draft.move(record.owner, MATERIALS, bought, "bought")
            draft.move(record.owner, MATERIALS, -bought, why)


def _book(
    draft: Draft, record: HourlyRecord, was: HourlyJob, now: HourlyJob, step: Step, shift: Stint
) -> HourlyRecord:
    """Record one step, with all that it does to the crafter."""
    crafter, plan = draft.get(Character, record.owner), was.plan
    spent, owed = now.progress.materials - was.progress.materials, record.owed
    if isinstance(step, Attempt):
        day = shift.spend([crafter], Fraction(1))
        _pay(draft, record, _payment(draft, record, spent, shift.order.buy) or {}, "materials")
        draft.change(crafter, slight=0, favour=0)
        if plan.activity != "craft":
            _gain(draft, record, step.work)
        answer: tuple[int, ...] | str = step.faces or step.outcome
    else:
        day, owed, answer = shift.day(crafter), owed + spent, step.faces or step.thing
        slight = min(crafter.slight + was.progress.edge - now.progress.edge, MAX_EDGE)
        draft.change(
            crafter, slight=slight, tools_owed=crafter.tools_owed + now.progress.coin - was.progress.coin
        )
    record = draft.change(record, progress=replace(now.progress, edge=0), owed=owed, queued=False)
    kind = "roll" if isinstance(step, Attempt) else "noise" if step.thing == "noise" else "mishap"
    shift.note(
        record,
        kind,
        f"{crafter.name}, {record.title}, hour {now.progress.hours}: {step_text(plan, step)}.",
        answer,
        day,
    )
    return record


def _gain(draft: Draft, record: HourlyRecord, amount: int) -> None:
    source = draft.get(Source, record.source) if record.source else None
    lot = source.id if source and source.suits else MATERIALS
    draft.move(record.owner, lot, amount, "gathered" if source else "salvaged")
    if record.item:
        item = draft.get(Item, record.item)
        draft.change(item, pool=(item.pool or 0) - amount)


def _settle(draft: Draft, record: HourlyRecord, buy: bool | None) -> HourlyRecord:
    """Pay for Bad Things as soon as they can be paid for."""
    crafter, coins, paid = draft.get(Character, record.owner), record.plan.rules.coins, []
    if 0 < crafter.tools_owed <= crafter.coin:
        draft.move(crafter.id, COIN, -crafter.tools_owed, "tools")
        draft.change(crafter, tools_owed=0)
        paid.append(f"{coins.show(crafter.tools_owed)} to repair the tools")
    if amount := record.owed:
        if record.plan.activity != "craft":  # What stock cannot cover comes out of later yield.
            amount = min(amount, int(crafter.materials))
        if payment := _payment(draft, record, amount, buy):
            _pay(draft, record, payment, "waste")
            record = draft.change(record, owed=record.owed - amount)
            paid.append(f"{coins.show(amount)} for wasted materials")
    if paid:
        draft.note("payment", f"{crafter.name} pays {' and '.join(paid)}.", crafter.id, job=record.id)
    return record


def _finish(draft: Draft, record: HourlyRecord, job: HourlyJob) -> None:
    crafter, plan, progress, coins = (
        draft.get(Character, record.owner),
        job.plan,
        job.progress,
        job.plan.rules.coins,
    )
    day, made = draft.events[-1].day if draft.events else draft.today, record.item
    if plan.activity == "craft":
        spent = f"in {counted(progress.hours, 'hour')} for {coins.show(progress.cost)}"
        item = draft.add(
            Item,
            name=record.name,
            owner=crafter.id,
            value=plan.target,
            conditions=("mint",) if job.mint else ("intact",),
            amateurish=not progress.excelled,
            maker=crafter.id,
            day=day,
            how=f"Crafted {spent}{', and marred' if progress.marred else ''}",
        )
        made, look = item.id, "Mint" if job.mint else "sound but amateurish" if item.amateurish else "intact"
        text = f"{crafter.name} finishes {record.title}: {look}, {spent}. It is item {item.number}."
    else:
        if record.item:
            draft.change(draft.get(Item, record.item), gone=True)
        text = f"{crafter.name} finishes {record.title}, with {coins.show(progress.work)} of materials."
    draft.change(record, gone=True, item=made)
    draft.note("finish", text, crafter.id, job=record.id, day=day)
