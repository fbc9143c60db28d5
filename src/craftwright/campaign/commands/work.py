"""The commands that work on jobs: `work`, and `answer` when the work has stopped at a question."""

from contextlib import suppress
from fractions import Fraction
from typing import Annotated

from pydantic import Field

from craftwright.campaign.commands.base import Command, Consents, Serial, Who, check_downtime
from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import check_choices, choices_in
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import GM, ZERO, Character, JobRecord, Order
from craftwright.campaign.state.view import View
from craftwright.campaign.work import orders
from craftwright.campaign.work.deadlines import fix_deadline
from craftwright.campaign.work.stint import Halt, WorkSession
from craftwright.core.dice import Cup
from craftwright.core.errors import Forbidden, Illegal, Malformed, Refusal, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.needs import Choice, Need, Roll
from craftwright.engine.driver import read_reply
from craftwright.engine.findings import some
from craftwright.engine.options import Argument, Option, Words
from craftwright.engine.ruleset import Rolling

_HOURS = Option(
    "How many hours, or like “2 days”. By default, the rest of the downtime or of the jobs.", "TIME"
)
_DOWNTIME = Option("Work only if this downtime is the open one (0 for none).")
_LAST_JOB = Option("Leave alone any job with a higher number than this.", "NUMBER")
_HOLD = Option("Keep unused faces for after a question, instead of refusing them.", panel="Dice")
_KEEP = Option("Make real or virtual dice, as given here, the crafter's habit.", panel="Dice")
_PROMPT = Option("The question's id. If it has moved on, the answer is refused.", "ID")
_ANSWER = Argument("The faces, an option, “best”, “virtual”, “roll the rest” or “stop”.")
STOP, ROLL_THE_REST = "stop", "roll the rest"


def check_dice_allowed(view: View) -> None:
    if view.settings.virtual_only:
        raise Forbidden("The GM requires virtual dice.", "Let Craftwright roll.", "answer")


class Working(Command):
    """A command that rolls."""

    subject, rights, confirm, is_agreed_already = "jobs", "own", "never", True

    def describe(self, trial: Draft) -> str:
        jobs = [trial.get(JobRecord, job) for job in dict.fromkeys(e.job for e in trial.events) if job]
        if not jobs:
            return "The work still waits."
        people = list(dict.fromkeys(trial.name(job.owner) for job in jobs))
        return f"{listed(people)} {'work' if people[1:] else 'works'} on {some([job.name for job in jobs])}."


class BaseWork(Rolling, Working):
    """Work through one crafter's jobs, or everyone's, stopping only for dice, a choice or an empty purse."""

    verb = "work"
    examples = ["Mira --hours 8 --dice 4,5,6,6,3,2,1,4,5,5,2,6,3,3,6,1", "--bad-thing best"]
    who: Annotated[Label | None, Argument("A character. By default, the whole party.")] = None
    hours: Annotated[Amount | None, _HOURS] = None
    job: Annotated[Label | None, Option("Work only on this job.", "NAME")] = None
    downtime: Annotated[Annotated[int, Field(ge=0)] | None, _DOWNTIME] = None
    last_job: Annotated[Serial | None, _LAST_JOB] = None
    hold_dice: Annotated[bool, _HOLD] = False
    keep_dice: Annotated[bool, _KEEP] = False

    def options(self, hours: Fraction | None, crafters: int) -> Document:
        """Return the ruleset's own fields of the order to work."""
        return {}

    def consents(self, view: View, seat: str) -> Consents:
        if self.dice or self.named_outcomes or self.real:
            check_dice_allowed(view)
        has_time = view.settings.downtime or view.settings.free_time or self._only_resumes(view)
        return {} if has_time else {GM: []}

    def _only_resumes(self, view: View) -> bool:
        """Return whether this only resumes work that stopped at a question, and so needs no new hours."""
        if self.who is None or self.hours is not None or self.job:
            return False
        stopped = (job.waiting for job in view.jobs(view.character(self.who).id))
        return any(order and order.period == view.period for order in stopped)

    def jobs_worked(self, view: View) -> list[JobRecord]:
        who = view.character(self.who).id if self.who else None
        if self.job:
            return [view.job(self.job, who)]
        return [job for job in view.jobs(who) if int(job.number) <= (self.last_job or int(job.number))]

    def pinned(self, view: View) -> Document:
        who = view.character(self.who).id if self.who else None
        job = self.job and view.job(self.job, who).id
        pinned: Document = {"who": who, "job": job, "downtime": view.downtime_number}
        if not (job or view.settings.downtime):  # With no downtime to end it, a later job would add days.
            pinned["last_job"] = max((int(each.number) for each in self.jobs_worked(view)), default=None)
        return pinned

    def _hours(self, view: View, crafter: Character) -> Fraction | None:
        """Return the hours asked for, counting a day as the hours that this crafter works."""
        if self.hours is None:
            return None
        with about("hours"):
            return Fraction(view.rules.hours(view.calendar(crafter.id).read(self.hours)))

    def apply(self, draft: Draft) -> None:
        check_downtime(draft, self.downtime)
        if self.who is None and (self.dice or self.named_outcomes or self.job):
            raise Malformed("Typed dice, or one job, belong to one crafter.", "Name the crafter.", "who")
        crafters = [draft.character(self.who)] if self.who else draft.all(Character)
        if self.job and (job := _helped(draft, crafters[0], self.job)):
            cause = f"{job.title} is {draft.name(job.owner)}'s to work."
            raise Illegal(cause, f"That spends {crafters[0].name}'s hours too.", "job")
        if not (busy := [crafter for crafter in crafters if draft.jobs(crafter.id)]):
            if self.who:
                raise _no_job(draft, crafters[0])
            raise Illegal("No one has a job.", "Start one first.")
        if self.keep_dice:
            if self.who is None or self.real is None:
                remedy = "Name the crafter, and say whether the dice are real."
                raise Malformed("There is no kind of dice to keep to.", remedy, "keep_dice")
            busy = [draft.change(busy[0], real_dice=self.real)]
        asked = {crafter.id: self._hours(draft, crafter) for crafter in busy}
        hours, first_job = asked[busy[0].id], draft.jobs(busy[0].id)[0]
        until = {c.id: hours and c.hours_worked + (asked[c.id] or 0) for c in busy}
        order = Order(
            period=draft.period,
            hours=hours,
            job=draft.job(self.job, busy[0].id).id if self.job else None,
            **fix_deadline(draft, first_job, choices_in(self) or {}),
            options=self.options(hours, len(busy)),
            real=True if self.dice else self.real,
            seed=self.seed,
            others={} if self.who else until,
            last_job=self.last_job,
        )
        cup, session, before = self.cup(), WorkSession(draft, bench_of(draft).work), _waiting(draft)
        if order.choices and not draft.bench.hindrance(draft, first_job):
            check_choices(draft, first_job, order.choices)
        if self.who:
            halts = {busy[0].id: orders.work_crafter(session, busy[0], _resumed(draft, busy[0], order), cup)}
        else:
            halts = orders.work_party(session, order, {})
        orders.put_questions(session, halts)
        if not (self.hold_dice and session.asked) and not session.stopped_early:
            _check_used(cup, next(iter(halts.values())))
        only_waits = all(event.kind == "wait" for event in draft.events)
        if only_waits and not draft.dry_run and _waiting(draft) == before:
            draft.discard()  # The same questions stand, so there is nothing to log or to undo.
        orders.conclude(session, halts)
        named = {"who": self.who and busy[0].id, "job": order.job, "downtime": draft.downtime_number}
        draft.facts["request"] = self.model_dump(mode="json", exclude_defaults=True) | named


class Answer(Working):
    """Give the dice or the choice that a job waits for, and carry on. Or stop, or have the rest rolled."""

    verb, examples = "answer", ["Mira waste", "Brand 35", "Mira stop", "Mira roll the rest"]
    who: Who
    answer: Annotated[Words, _ANSWER] = ()
    always: Annotated[bool, Option("Keep to this choice for the rest of the job.")] = False
    prompt: Annotated[str | None, _PROMPT] = None

    @property
    def _said(self) -> str:
        said = " ".join(" ".join(self.answer).lower().replace("-", " ").split())
        return ROLL_THE_REST if said == "rest" else said

    def describe(self, trial: Draft) -> str:
        return trial.events[0].text if self._said == STOP else super().describe(trial)

    def _asked(self, view: View) -> tuple[JobRecord, Order, Need]:
        crafter = view.character(self.who)
        for record in view.jobs(crafter.id):
            order = orders.live_order(view, record)
            if order and self.prompt in (None, record.prompt) and (need := orders.question(view, record)):
                return record, order, need
        if self.prompt:
            cause = "That question has been answered, or has moved on."
            raise Illegal(cause, "Look again at what is asked now.")
        raise Illegal(f"{crafter.name} has not been asked anything.", "Work a job first.")

    def consents(self, view: View, seat: str) -> Consents:
        record, _, need = self._asked(view)
        if self._said in (STOP, ROLL_THE_REST):
            return {}
        answer = read_reply(view.bench.job(view, record), need, self.answer).answer
        if isinstance(need, Roll) and answer is not None:
            check_dice_allowed(view)
        is_gms = isinstance(need, Choice) and not need.standing and answer != need.default
        return {GM: [f"{need.purpose} {answer}"]} if is_gms else {}

    def pinned(self, view: View) -> Document:
        record = self._asked(view)[0]
        return {"who": record.owner, "prompt": record.prompt}

    def apply(self, draft: Draft) -> None:
        record, order, need = self._asked(draft)
        if self._said == STOP:
            _stop(draft, record, order, need)
            return
        cup, said = Cup(order.faces, order.outcomes), self.answer
        if self._said == ROLL_THE_REST:
            if not isinstance(need, Roll):
                raise Illegal(f"{record.title} waits for a choice, not for dice.", "Choose first.", "answer")
            order, cup.real, said = order.model_copy(update={"real": False}), False, ("virtual",)
        reply = read_reply(draft.bench.job(draft, record), need, said)
        if isinstance(need, Choice) and need.standing and (self.always or reply.always):
            standing = draft.bench.ruleset.read_choices({need.standing: reply.answer or "best"})
            kept = standing.model_dump(mode="json", exclude_defaults=True)
            draft.change(record, choices=record.choices | kept)
        crafter, session = draft.get(Character, record.owner), WorkSession(draft, bench_of(draft).work, said)
        halts = {crafter.id: orders.work_crafter(session, crafter, order, cup, first=record.id)}
        if not session.asked and (left := cup.faces or cup.outcomes):
            draft.note("notice", f"These were typed but never needed: {', '.join(left)}.", record.owner)
        # Those of a party who waited for this answer now have the rest of their time.
        orders.work_party(session, order.model_copy(update={"real": None}), halts)
        orders.put_questions(session, halts)
        orders.conclude(session, halts)
        if order.period != draft.period:
            why = (
                "That work began in a downtime that is over, so it stops here. Start working again to go on."
            )
            draft.facts["waits"][crafter.id] = why
        else:
            draft.part_of = draft.storage.command_of(int((record.prompt or "0").partition(".")[0]))
        draft.facts["request"] = self.model_dump(mode="json") | {"who": record.owner, "prompt": record.prompt}


def _stop(draft: Draft, record: JobRecord, order: Order, need: Need) -> None:
    """Cancel the hours not yet worked. A question that an earlier roll raised must still be answered."""
    text = f"{draft.name(record.owner)} stops work on {record.title}."
    if isinstance(need, Roll) and not draft.bench.is_urgent(record):
        draft.change(record, waiting=None, prompt=None)
    elif order.hours == 0:
        raise Illegal("The work stops as soon as this is answered.", str(need), "answer")
    else:
        draft.change(record, waiting=order.model_copy(update={"hours": ZERO, "others": {}}))
        text += " The last question still needs an answer."
    draft.note("notice", text, record.owner, job=record.id)


def _helped(view: View, crafter: Character, name: str) -> JobRecord | None:
    """Return the job with this name if the crafter is one of its helpers."""
    with suppress(Refusal):
        return job if crafter.id in (job := view.job(name)).helpers else None
    return None


def _no_job(view: View, crafter: Character) -> Refusal:
    helped = [f"{view.name(j.owner)}'s {j.title}" for j in view.jobs() if crafter.id in j.helpers]
    remedy = f"Their help with {listed(helped[:3])} is spent when that is worked." if helped else ""
    return Illegal(f"{crafter.name} has no job.", remedy or "Start one first.")


def _resumed(view: View, crafter: Character, order: Order) -> Order:
    """Return the order, with the hours and job of the crafter's interrupted work if it names neither."""
    earlier = next((record.waiting for record in view.jobs(crafter.id) if record.waiting), None)
    if earlier and earlier.period == order.period and order.hours is None and order.job is None:
        limits = {"hours": earlier.hours, "job": earlier.job, "last_job": earlier.last_job}
        return order.model_copy(update=limits)
    return order


def _waiting(view: View) -> dict[str, Order]:
    return {record.id: record.waiting for record in view.jobs() if record.waiting}


def _check_used(cup: Cup, halt: Halt) -> None:
    if cup.faces and isinstance(halt.need, Roll):
        cause = f"The faces ran out part-way through {halt.need.dice} {halt.need.reason}."
        raise Malformed(cause, "Give the rest of that roll, or none of it.", "dice")
    if halt.need:
        cup.check_empty(f"The work stopped at a choice: {halt.need}")
    if halt.refusal:
        cup.check_empty(f"The work would stop before they were needed. At that point: {halt.refusal.cause}")
    cup.check_empty()
