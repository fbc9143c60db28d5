"""`work` and `answer`: each crafter's jobs in turn, until the hours run out or someone must speak."""

from fractions import Fraction
from typing import Annotated

from craftwright.campaign.commands.base import Command, Consents, Who
from craftwright.campaign.commands.jobs import choices_in
from craftwright.campaign.draft import Draft
from craftwright.campaign.records import GM, Character, JobRecord, Order
from craftwright.campaign.stint import Halt, Sitting, Stint, Tape
from craftwright.campaign.view import View
from craftwright.core.dice import Cup
from craftwright.core.errors import Forbidden, Illegal, Malformed, Refusal, about, listed
from craftwright.core.model import Amount, Document, Label
from craftwright.core.needs import Choice, Need, Roll
from craftwright.core.numbers import show
from craftwright.engine.driver import read_reply, still_asked
from craftwright.engine.options import Argument, Option, Words
from craftwright.engine.ruleset import Rolling


def question(view: View, record: JobRecord) -> Need | None:
    """What a job has stopped to ask. Faces that were already typed are not asked for again."""
    try:
        need = view.bench.job(view, record).need if record.waiting else None
    except Refusal:
        return None
    return still_asked(need, len(record.waiting.faces)) if need and record.waiting else None


def _check_dice_allowed(view: View) -> None:
    if view.settings.virtual_only:
        raise Forbidden("The GM requires virtual dice.", "Let Craftwright roll.", "answer")


class Working(Command):
    """A command that rolls. A correction works it again from a `tape` of its answers."""

    subject, rights = "jobs", "own"

    def run(self, draft: Draft, tape: Tape | None) -> None:
        raise NotImplementedError

    def apply(self, draft: Draft) -> None:
        self.run(draft, None)

    def proposed(self, trial: Draft) -> tuple[str, Document]:
        # Its trial must not give the dice away.
        return f"{trial.name(trial.by)} works on.", trial.facts["request"]


class BaseWork(Rolling, Working):
    """Work through one crafter's jobs, or everyone's, stopping only for dice, a choice or an empty purse."""

    verb = "work"
    examples = ["Mira --hours 8 --dice 4,5,6,6,3,2,1,4,5,5,2,6,3,3,6,1", "--bad-thing best"]
    who: Annotated[Label | None, Argument("A character. By default, the whole party.")] = None
    hours: Annotated[
        Amount | None, Option("How long. By default, the rest of the downtime or of the jobs.", "TIME")
    ] = None
    job: Annotated[Label | None, Option("Work only on this job.", "NAME")] = None
    hold_dice: Annotated[
        bool, Option("Keep unused faces for after a question, instead of refusing them.", panel="Dice")
    ] = False

    def options(self, hours: Fraction | None, crafters: int) -> Document:
        """The ruleset's own part of the order."""
        return {}

    def consents(self, view: View, seat: str) -> Consents:
        if self.dice or self.named_outcomes or self.real:
            _check_dice_allowed(view)
        return {}

    def run(self, draft: Draft, tape: Tape | None) -> None:
        if self.who is None and (self.dice or self.named_outcomes or self.job):
            raise Malformed("Typed dice, or one job, belong to one crafter.", "Name the crafter.", "who")
        crafters = [draft.character(self.who)] if self.who else draft.all(Character)
        with about("hours"):
            hours = None if self.hours is None else Fraction(draft.rules.hours(self.hours))
        if not (busy := [crafter for crafter in crafters if draft.jobs(crafter.id)]):
            cause = f"{crafters[0].name + ' has no' if self.who else 'No one has a'} job."
            raise Illegal(cause, "Start one first.")
        order = Order(
            hours=hours,
            job=draft.job(self.job, busy[0].id).id if self.job else None,
            choices=choices_in(self) or {},
            options=self.options(hours, len(busy)),
            real=True if self.dice else self.real,
            seed=self.seed,
            others={} if self.who else {c.id: hours and c.hours_worked + hours for c in busy},
        )
        cup, sitting, before = self.cup(), Sitting(draft, tape=tape), _waiting(draft)
        _check_choices(draft, draft.jobs(busy[0].id)[0], order)
        if self.who:
            halts = {busy[0].id: _run(sitting, busy[0], self._resumed(draft, busy[0], order), cup)}
        else:
            halts = _run_party(sitting, order, cup, {})
        if not tape and not (self.hold_dice and any(halt.need for halt in halts.values())):
            _check_used(cup, next(iter(halts.values())))
        if not tape and all(event.kind == "wait" for event in draft.events) and _waiting(draft) == before:
            draft.discard()  # The same questions stand, so there is nothing to log or to undo.
        named = {"who": self.who and busy[0].id, "job": order.job}
        _conclude(draft, halts, self.model_dump(mode="json", exclude_defaults=True) | named)

    def _resumed(self, view: View, crafter: Character, order: Order) -> Order:
        """What the order leaves unsaid is as it was when the crafter was last asked something."""
        earlier = next((record.waiting for record in view.jobs(crafter.id) if record.waiting), None)
        if earlier and order.hours is None and order.job is None:
            return order.model_copy(update={"hours": earlier.hours, "job": earlier.job})
        return order


class Answer(Working):
    """Give the dice or the choice that a job waits for, and carry on."""

    verb, examples = "answer", ["Mira waste", "Brand 35"]
    who: Who
    answer: Annotated[Words, Argument("The faces, an option, “best” or “virtual”.")] = ()
    always: Annotated[bool, Option("Keep to this choice for the rest of the job.")] = False
    prompt: Annotated[
        str | None, Option("The question's id. If it has moved on, the answer is refused.", "ID")
    ] = None

    def _asked(self, view: View) -> tuple[JobRecord, Order, Need]:
        crafter = view.character(self.who)
        for record in view.jobs(crafter.id):
            if record.waiting and self.prompt in (None, record.prompt) and (need := question(view, record)):
                return record, record.waiting, need
        if self.prompt:
            cause = "That question has been answered, or has moved on."
            raise Illegal(cause, "Look again at what is asked now.")
        raise Illegal(f"{crafter.name} has not been asked anything.", "Work a job first.")

    def consents(self, view: View, seat: str) -> Consents:
        record, _, need = self._asked(view)
        answer = read_reply(view.bench.job(view, record), need, self.answer).answer
        if isinstance(need, Roll) and answer is not None:
            _check_dice_allowed(view)
        is_gms = isinstance(need, Choice) and not need.standing and answer != need.default
        return {GM: [f"{need.purpose} {answer}"]} if is_gms else {}

    def run(self, draft: Draft, tape: Tape | None) -> None:
        record, order, need = self._asked(draft)
        reply = read_reply(draft.bench.job(draft, record), need, self.answer)
        if isinstance(need, Choice) and need.standing and (self.always or reply.always):
            standing = draft.bench.ruleset.read_choices({need.standing: reply.answer or "best"})
            kept = standing.model_dump(mode="json", exclude_defaults=True)
            draft.change(record, choices=record.choices | kept)
        real = bool(order.real and not order.outcomes)
        cup = Cup(
            order.faces, order.outcomes, real=real, seed=None if order.real else order.seed, drawn=order.drawn
        )
        sitting = Sitting(draft, None if tape else self.answer, tape)
        halts = {record.owner: _run(sitting, draft.get(Character, record.owner), order, cup, first=record.id)}
        if not halts[record.owner].need and (left := cup.faces or cup.outcomes) and not tape:
            draft.note("notice", f"These were typed but never needed: {', '.join(left)}.", record.owner)
        if order.others:  # Those who waited for this answer now have the rest of their time.
            _run_party(
                sitting, order.model_copy(update={"real": None}), Cup(seed=order.seed, drawn=cup.drawn), halts
            )
        _conclude(draft, halts, self.model_dump(mode="json") | {"who": record.owner, "prompt": record.prompt})


def _waiting(view: View) -> dict[str, Order]:
    return {record.id: record.waiting for record in view.jobs() if record.waiting}


def _check_choices(view: View, record: JobRecord, order: Order) -> None:
    if not view.bench.hindrance(view, record):
        view.bench.ruleset.goal(view.bench.job(view, record), view.bench.ruleset.read_choices(order.choices))


def _check_used(cup: Cup, halt: Halt) -> None:
    if cup.faces and isinstance(halt.need, Roll):
        cause = f"The faces ran out part-way through {halt.need.dice} {halt.need.reason}."
        raise Malformed(cause, "Give the rest of that roll, or none of it.", "dice")
    if halt.need:
        cup.check_empty(f"The work stopped at a choice: {halt.need}")
    cup.check_empty(halt.refusal.cause if halt.refusal else "The work ended before they were needed.")


def _run_party(sitting: Sitting, order: Order, cup: Cup, halts: dict[str, Halt]) -> dict[str, Halt]:
    """Work everyone in an order who has no halt yet. After an answer, that is those with no question open."""
    draft, resuming = sitting.draft, bool(halts)
    # Joint work goes first, or a helper would have spent the hours on a job of their own.
    for who in sorted(
        order.others.keys() - halts.keys(),
        key=lambda c: (not any(j.helpers for j in draft.jobs(c)), len(c), c),
    ):
        crafter, until = draft.get(Character, who), order.others[who]
        if resuming and (need := next(filter(None, (question(draft, job) for job in draft.jobs(who))), None)):
            halts[who] = Halt(need=need)
        elif asking := next((job for job in draft.jobs() if job.waiting and who in job.helpers), None):
            halts[who] = Halt(
                Illegal(f"{crafter.name} is helping with {asking.title}, which waits for an answer.")
            )
        elif draft.jobs(who):
            hours = until and max(until - crafter.hours_worked, Fraction(0))
            halts[who] = _run(sitting, crafter, order.model_copy(update={"hours": hours}), cup)
    return halts


def _rolls_own(view: View, crafter: Character, order: Order) -> bool:
    """Whether an order that does not say is worked on real dice: as the crafter likes, or was last asked."""
    if view.settings.virtual_only or order.seed is not None:
        return False
    asked = next((record for record in view.jobs(crafter.id) if record.waiting and record.waiting.real), None)
    return crafter.real_dice or bool(
        asked and (order.hours is None or isinstance(question(view, asked), Roll))
    )


def _run(sitting: Sitting, crafter: Character, order: Order, cup: Cup, first: str | None = None) -> Halt:
    """Work a crafter's jobs. One that is hindered is passed over, but only for another that is under way."""
    draft = sitting.draft
    if order.real is None and not cup.by_outcome and _rolls_own(draft, crafter, order):
        order, cup = order.model_copy(update={"real": True}), Cup(real=True)
    stint, hindered = Stint(sitting, draft.get(Character, crafter.id), order, cup), dict[str, Halt]()
    for job in draft.jobs(crafter.id):
        draft.change(job, waiting=None, prompt=None)
    while record := _next_job(draft, crafter, order.job, first, hindered):
        first, halt = None, draft.bench.work(draft, record, stint)
        if halt is None:
            hindered.clear()  # What it yielded may be what another job lacked.
        elif halt.refusal:
            hindered[record.id] = halt
        else:
            if halt.need:
                _ask(draft, record, stint.rest(), halt.need)
            return halt
    return next(iter(hindered.values()), Halt())


def _next_job(
    view: View, crafter: Character, only_job: str | None, first: str | None, hindered: dict[str, Halt]
) -> JobRecord | None:
    jobs = view.jobs(crafter.id)
    urgent = [j for j in jobs if j.id == first or view.bench.is_urgent(j)]
    open_jobs = [
        j for j in jobs if only_job in (None, j.id) and j.id not in hindered and not (hindered and j.queued)
    ]
    return next(iter(urgent + open_jobs), None)


def _ask(draft: Draft, record: JobRecord, order: Order, need: Need) -> None:
    draft.change(record, waiting=order, prompt=f"{draft.storage.last_entry() + 1}.{record.number}")
    wanted = need.dice if isinstance(need, Roll) else "a choice"
    text = f"{draft.name(record.owner)}, {record.title}: waits for {wanted}."
    draft.note("wait", text, record.owner, job=record.id, day=draft.events[-1].day if draft.events else None)


def _conclude(draft: Draft, halts: dict[str, Halt], request: Document) -> None:
    refusals = [halt.refusal for halt in halts.values() if halt.refusal]
    asking = any(halt.need for halt in halts.values())
    if not draft.events and refusals and not asking:
        raise refusals[0] if len(refusals) == 1 else Illegal("\n".join(map(str, refusals)))
    draft.amend()
    if draft.has_changes or not (draft.events or asking):
        draft.note("wait", "The work stops.")
    waits = {who: str(halt.refusal or "") for who, halt in halts.items()}
    draft.facts |= {"request": request, "waits": waits}
    if stints := [event for event in draft.events if event.kind == "stint"]:
        names = dict.fromkeys(draft.name(event.who[0]) for event in stints)
        hours = sum(event.hours for event in stints)
        draft.facts["summary"] = f"{listed(names)} {'works' if len(names) == 1 else 'work'} {show(hours)} h."
