"""Replaying an hourly job after a roll is corrected, with each hour in its original conditions."""

from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise

from craftwright.campaign.state.events import HANDOVER, Event
from craftwright.campaign.state.records import COIN, MATERIALS, Settings
from craftwright.campaign.work.rework import Rework, with_spare_dice
from craftwright.core.model import Document
from craftwright.rulesets.hourly.campaign.aftermath import SLIGHT_CLEARED, record_noise
from craftwright.rulesets.hourly.campaign.records import HourlyCharacter, HourlyItem, HourlyRecord
from craftwright.rulesets.hourly.campaign.work import Means, crafted_fields, job_now, logged_as
from craftwright.rulesets.hourly.rules.figures import MAX_EDGE
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan, Progress
from craftwright.rulesets.hourly.rules.wording import caption, step_text
from craftwright.rulesets.hourly.saved import progress_fields


@dataclass
class _Hour:
    """One hour's roll, with the conditions that it was rolled in.

    Attributes:
        plan: The job's plan with the stats and the doubling of that hour.
        edge: Favour less slight, as it was rolled.
        favour: The favour that was part of that.
        was_injured: Whether the hour before had ended in an injury when this one was rolled.
        follows: Whether the crafter's roll before this one was on the same job.
        granted: Work that the GM added or took away by hand, just before it.
        is_last: Whether no logged hour comes after it.
        answers: The hour's latest roll, Bad Thing and waste dice, whether or not they still count.
    """

    plan: HourlyPlan
    edge: int = 0
    favour: int = 0
    was_injured: bool = False
    follows: bool = True
    granted: int = 0
    is_last: bool = True
    answers: dict[str, Event] = field(default_factory=dict)

    @property
    def is_injury(self) -> bool:
        throws = {purpose: event.throw for purpose, event in self.answers.items() if event.throw}
        failed = throws["attempt"].outcome in ("complete-failure", None)
        return failed and "bad-thing" in throws and throws["bad-thing"].answer == "injury"

    def edge_after(self, is_injured: bool) -> int:
        """Return this roll's favours less slights, given whether the hour before now ends in an injury."""
        slight = self.plan.rules.bad_things.injury_slight
        if not self.follows or is_injured == self.was_injured:
            return self.edge
        if is_injured:
            return max(self.edge - slight, -MAX_EDGE)
        return min(self.edge + slight, self.favour)


class _LoggedHours:
    """A job's hours, read from the log. `granted` and `follows` describe the next hour, as in `_Hour`."""

    def __init__(self, rework: Rework, record: HourlyRecord) -> None:
        self.start, self.hours = Progress(), list[_Hour]()
        self.granted, self.follows = 0, True
        self._record, self._plan, self._favour = record, job_now(rework.draft, record).plan, 0
        by_roll: dict[int | None, _Hour] = {}
        added: tuple[int, ...] = ()
        hour = None
        for event, documents in rework.history.walk():
            throw = event.throw if event.job == record.id else None
            if throw and throw.purpose == "attempt":
                if throw.turn not in by_roll:
                    by_roll[throw.turn] = self._begin(throw.answer, documents, throw.turn in added)
                hour = by_roll[throw.turn]
            if throw and hour:
                hour.answers[throw.purpose] = with_spare_dice(event, hour.answers.get(throw.purpose))
            if record.owner in event.edits or (event.kind, event.job) == (HANDOVER, record.id):
                self._favour = documents[record.owner].get("favour", 0)
            if event.job != record.id:
                self.follows &= event.kind not in ("stint", SLIGHT_CLEARED)
            elif event.correction:
                added = event.correction.added
            elif event.kind in ("start", HANDOVER):
                stored = documents[record.id]
                self.start = Progress(**{k: stored[k] for k in progress_fields(self.start) if k in stored})
            elif event.kind == "edit" and (edit := event.edits.get(record.id)):
                self.granted += (edit.after or {}).get("work", 0) - (edit.before or {}).get("work", 0)

    def _begin(self, answer: tuple[int, ...] | str, documents: dict[str, Document], is_added: bool) -> _Hour:
        """Add an hour with its conditions. An hour that a correction added copies those of the one before."""
        if is_added:
            hour = _Hour(self.hours[-1].plan, granted=self.granted)
        else:
            was_injured = bool(self.hours) and self.follows and self.hours[-1].is_injury
            edge = self._favour - was_injured * self._plan.rules.bad_things.injury_slight
            if isinstance(answer, tuple):  # The number of dice shows how large the edge really was.
                edge = (len(answer) - self._plan.dice.size) * (1 if edge > 0 else -1)
            hour = _Hour(
                self._plan_then(documents), edge, self._favour, was_injured, self.follows, self.granted
            )
            self.follows, self._favour = True, 0
        if self.hours:
            self.hours[-1].is_last = False
        self.hours.append(hour)
        self.granted = 0
        return hour

    def _plan_then(self, documents: dict[str, Document]) -> HourlyPlan:
        record, downtime = self._record, documents[Settings.kind].get("downtime") or {}
        doubled = bool(downtime.get("friendly") and downtime.get("tools"))
        if record.place:
            doubled &= documents[record.place].get("in_community", False)
        edu, dex = (documents[record.owner].get(stat, 0) for stat in ("edu", "dex"))
        if (edu, dex, doubled) != (self._plan.edu, self._plan.dex, self._plan.doubled):
            self._plan = replace(self._plan, edu=edu, dex=dex, doubled=doubled)
        return self._plan


def rework_job(rework: Rework) -> None:
    """Work an hourly job out again, and change the records by the difference."""
    draft = rework.draft
    record = draft.get(HourlyRecord, rework.record.id)
    past = _LoggedHours(rework, record)
    job = _replay(rework, record, past)
    now = job.progress
    rework.change_hours({record.owner: Fraction(now.hours - record.hours)})
    if past.follows:
        _change_slight(rework, job)
    _change_noise(rework, record)
    _settle(rework, record, job)
    _change_item(rework, record, job)
    draft.change(record, gone=job.need is None, **progress_fields(now))
    rework.awaits_answer = now.pending is not None


def _replay(rework: Rework, record: HourlyRecord, past: _LoggedHours) -> HourlyJob:
    """Replay the logged hours until the job is finished, adding new hours if it must be. Return the job."""
    job = HourlyJob(past.hours[0].plan, past.start)
    for hour in past.hours:
        if (job := _with_work(job, hour.granted)).need is None:
            return job
        job = _replay_hour(rework, job, hour, may_wait=hour.is_last and not record.gone)
    if job.need:
        job = _with_work(job, past.granted)
    # An item that cannot go back on the bench has to be finished with new dice.
    why = rework.why_item_stays()
    while job.need and not job.progress.pending and (why or rework.has_new_answers):
        job = _replay_hour(rework, job, _Hour(job.plan), may_wait=not record.gone, why=why)
    return job


def _with_work(job: HourlyJob, work: int) -> HourlyJob:
    return HourlyJob(job.plan, replace(job.progress, work=max(job.progress.work + work, 0)))


def _replay_hour(rework: Rework, job: HourlyJob, hour: _Hour, may_wait: bool, why: str = "") -> HourlyJob:
    """Replay one hour's roll and any Bad Thing that follows, and return the job."""
    edge = hour.edge_after(job.progress.edge < 0)
    job, number = HourlyJob(hour.plan, replace(job.progress, edge=edge)), job.progress.hours + 1
    prefix = f"{rework.draft.name(rework.record.owner)}, {rework.record.title}, hour {number}"
    when = f" in hour {number}" + (f", because {why} and so must be finished" if why else "")
    rework.groups.append([])
    while (need := job.need) and (job.progress.hours < number or job.progress.pending):
        throw = rework.answer(job, need, hour.answers.get(need.purpose), when, may_wait)
        if throw is None:
            break
        job, step = job.step(throw.answer)
        kind, answer, outcome = logged_as(step)
        throw = replace(throw, answer=answer, outcome=outcome)
        rework.keep(kind, f"{prefix}: {step_text(job.plan, step)}.", throw)
        if hour.is_last and throw.turn:
            rework.groups[-1][-1].caption = caption(job.plan, step)
    return job


def _change_slight(rework: Rework, job: HourlyJob) -> None:
    """Add or remove the slight from an injury in the job's last hour, which no roll has yet used."""
    throws = [event.throw for event in rework.history.answers if event.throw]
    last = max(throw.turn or 0 for throw in throws if throw.purpose == "attempt")
    choice = next((b.answer for a, b in pairwise(throws) if a.turn == last), None)
    change = ((job.progress.edge < 0) - (choice == "injury")) * job.plan.rules.bad_things.injury_slight
    crafter = rework.draft.get(HourlyCharacter, rework.record.owner)
    slight = min(max(crafter.slight + change, 0), MAX_EDGE)
    if slight != crafter.slight:
        rework.draft.change(crafter, slight=slight)
        has = "now has" if change > 0 else "no longer has"
        rework.notes.append(f"{crafter.name} {has} slight on the next roll.")


def _change_noise(rework: Rework, record: HourlyRecord) -> None:
    before = [event for event in rework.history.answers if event.kind == "noise"]
    after = [event for group in rework.groups for event in group if event.kind == "noise"]
    if change := len(after) - len(before):
        record_noise(rework.draft, record, change, (after or before)[-1].day)


def _settle(rework: Rework, record: HourlyRecord, job: HourlyJob) -> None:
    """Pay or refund the difference in tools, materials and yield. What cannot be paid is owed, as in play."""
    draft, now = rework.draft, job.progress
    paid = Counter[tuple[str, str]]()
    for move in (move for event in rework.history.own for move in event.moves):
        paid[move.what, move.why] -= int(move.amount)
    means = Means(draft, record, buy=True if paid[MATERIALS, "bought"] else None)
    if record.activity != "craft":
        rework.check_can_pay(means.yield_lot, record.work - now.work)
        means.move(means.yield_lot, now.work - record.work, "gathered" if record.place else "salvaged")

    means.tools_owed += now.coin - record.coin
    if means.tools_owed < 0:
        means.move(COIN, -means.tools_owed, "tools")
        means.tools_owed = 0
    for_hours = (now.hours - record.hours) * job.plan.attempt_cost
    means.owed += now.materials - record.materials - for_hours
    _refund(means, paid, max(-means.owed, 0), "waste")
    _refund(means, paid, max(-for_hours, 0), "materials")
    means.owed = max(means.owed, 0)
    if for_hours > 0:
        if not means.can_pay(for_hours):
            raise rework.cannot_pay(for_hours - means.stock, " of materials")
        means.pay(for_hours, "materials")
    if means.owed > record.owed or now.coin > record.coin:
        means.settle()
    if job.need is None and record.activity == "craft" and means.owed:
        raise rework.cannot_pay(means.owed - means.stock, " of materials")

    means.write_moves(draft)
    name, coins = means.crafter.name, means.rules.coins
    if means.tools_owed != means.crafter.tools_owed:
        rework.notes.append(f"{name} now owes {coins.show(means.tools_owed)} to repair the tools.")
    if means.owed != record.owed:
        rework.notes.append(f"{name} now owes {coins.show(means.owed)} for wasted materials.")
    draft.change(means.crafter, tools_owed=means.tools_owed)
    draft.change(record, owed=means.owed)


def _refund(means: Means, paid: Counter[tuple[str, str]], amount: int, why: str) -> None:
    """Refund materials in the form in which they were paid: coin first, then plain stock, then the rest."""
    price = means.rules.materials_price
    if bought := min(amount, max(paid[COIN, why], 0) // price):
        means.move(COIN, bought * price, why)
        means.move(MATERIALS, -bought, "bought")
    for lot in dict.fromkeys([MATERIALS, *(what for what, _ in paid if what != COIN)]):
        part = min(amount, max(paid[lot, why], 0))
        means.move(lot, part, why)
        amount -= part
    means.move(MATERIALS, amount, why)


def _change_item(rework: Rework, record: HourlyRecord, job: HourlyJob) -> None:
    draft, is_done = rework.draft, job.need is None
    if record.activity != "craft":
        if record.item:
            heap = draft.get(HourlyItem, record.item)
            draft.change(heap, pool=(heap.pool or 0) + record.work - job.progress.work, gone=is_done)
    elif not is_done:
        rework.unmake_item()
    elif isinstance(item := rework.made_item(), HourlyItem):
        made = crafted_fields(job)
        changes = {name: made[name] for name in ("amateurish", "how")}
        if job.mint != job_now(draft, record).mint:
            (grade,) = made["conditions"]  # It replaces Mint or intact. Any damage since then stays.
            conditions = (grade if each in ("mint", "intact") else each for each in item.conditions)
            changes["conditions"] = tuple(dict.fromkeys(conditions))
        rework.remake_item(item, **changes)
    else:
        rework.make_item(crafted_fields(job))
