"""Deciding `work` and `answer`: each crafter's jobs in turn, until the hours run out or
someone must speak.
"""

from dataclasses import replace
from fractions import Fraction

from craftwright.campaign.commands import Answer, Work
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import handle, only
from craftwright.campaign.records import AnyJob, Character, HourlyRecord, JobRecord, Order
from craftwright.campaign.stint import Halt, Stint, Tape
from craftwright.campaign.view import View
from craftwright.core import needs
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Malformed, Refusal, TooLarge, about, listed
from craftwright.core.needs import Choice, Need, Roll
from craftwright.core.numbers import show
from craftwright.engine.choices import STANDING, Choices, Job
from craftwright.odds.chooser import Chooser
from craftwright.rulesets.hourly.campaign import work as hourly_bench
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.campaign import work as workshop_bench
from craftwright.rulesets.workshop.rules.begin import job_for

MAX_ROLLED_HOURS = 100_000


def machine(view: View, record: AnyJob) -> Job:
    return (
        hourly_bench.machine(view, record)
        if isinstance(record, HourlyRecord)
        else workshop_bench.machine(view, record)
    )


def hindrance(view: View, record: AnyJob) -> Refusal | None:
    return (
        hourly_bench.hindrance(view, record)
        if isinstance(record, HourlyRecord)
        else workshop_bench.hindrance(view, record)
    )


def question(view: View, record: AnyJob) -> Need | None:
    """What a job has stopped to ask. Faces that were already typed are not asked for again."""
    if record.waiting is None:
        return None
    try:
        need = machine(view, record).need
    except Refusal:
        return None
    held = len(record.waiting.faces)
    return (
        replace(need, count=need.count - held, outcomes=())
        if isinstance(need, Roll) and 0 < held < need.count
        else need
    )


@handle.register
def work(command: Work, draft: Draft, tape: Tape | None = None) -> None:
    only(draft, "hourly", command, "outcomes", "buy")
    if command.who is None and (command.dice or command.outcomes or command.job):
        raise Malformed("Typed dice, or one job, belong to one crafter.", "Name the crafter.", "who")
    crafters = [draft.character(command.who)] if command.who else draft.all(Character)
    with about("hours"):
        hours = None if command.hours is None else Fraction(draft.rules.hours(command.hours))
    if draft.rules.ruleset == "hourly" and (hours or 0) * len(crafters) > MAX_ROLLED_HOURS:
        raise TooLarge(f"One command rolls at most {MAX_ROLLED_HOURS:,} hours.", "Work it in parts.", "hours")
    busy = [crafter for crafter in crafters if draft.jobs(crafter.id)]
    if not busy:
        raise Illegal(
            f"{crafters[0].name + ' has no' if command.who else 'No one has a'} job.", "Start one first."
        )
    first = draft.jobs(busy[0].id)[0]
    command.choices.goal(HourlyJob(first.plan) if isinstance(first, HourlyRecord) else job_for(first.plan))
    job = draft.job(command.job, busy[0].id).id if command.job else None
    cup = Cup(command.dice, command.outcomes, real=bool(command.real), seed=command.seed)
    halts: dict[str, Halt] = {}
    before = _waiting(draft, busy)
    # Joint work goes first, or a helper would have spent the hours on a job of their own.
    for crafter in sorted(busy, key=lambda c: not any(j.helpers for j in draft.jobs(c.id))):
        others = [] if command.who else draft.jobs()
        if asking := next((j for j in others if j.waiting and crafter.id in j.helpers), None):
            halts[crafter.id] = Halt(
                Illegal(f"{crafter.name} is helping with {asking.title}, which waits for an answer.")
            )
            continue
        order = _order(draft, command, crafter, hours, job)
        own_cup = Cup(real=True) if order.real and not cup.real else cup
        halts[crafter.id] = _run(draft, crafter, Stint(draft, order, own_cup, tape=tape))
    if not tape and not (command.hold_dice and any(halt.need for halt in halts.values())):
        if cup.faces and isinstance(need := next(iter(halts.values())).need, Roll):
            raise Malformed(
                f"The faces ran out part-way through {need.dice} {need.reason}.",
                "Give the rest of that roll, or none of it.",
                "dice",
            )
        cup.check_empty(_why_left(halts))
    if (
        not tape
        and all(event.kind == "wait" for event in draft.events)
        and _waiting(draft, busy) == before
        and draft.events
    ):
        draft.events.clear()  # The same questions stand, so there is nothing to log or to undo.
    draft.request = command.model_dump(mode="json", exclude_defaults=True) | {
        "who": command.who and busy[0].id,
        "job": job,
    }
    _conclude(draft, halts)


def _waiting(view: View, crafters: list[Character]) -> dict[str, Order]:
    return {record.id: record.waiting for c in crafters for record in view.jobs(c.id) if record.waiting}


def _order(view: View, command: Work, crafter: Character, hours: Fraction | None, job: str | None) -> Order:
    """One crafter's part of a command.

    What it leaves unsaid is as it was when they were last asked something.
    """
    asked = next((record for record in view.jobs(crafter.id) if record.waiting), None)
    earlier = asked.waiting if asked else None
    real = bool(command.dice or command.real)
    if (
        command.real is None
        and not command.outcomes
        and command.seed is None
        and not view.settings.virtual_only
    ):
        resumes = (
            asked and earlier and earlier.real and (hours is None or isinstance(question(view, asked), Roll))
        )
        real = real or crafter.real_dice or bool(resumes)
    if earlier and command.who and hours is None and job is None:
        hours, job = earlier.hours, earlier.job
    return Order(hours=hours, job=job, choices=command.choices, buy=command.buy, real=real, seed=command.seed)


def _why_left(halts: dict[str, Halt]) -> str:
    halt = next(iter(halts.values()))
    if halt.need:
        return f"The work stopped at a choice: {halt.need}"
    return halt.refusal.cause if halt.refusal else "The work ended before they were needed."


@handle.register
def answer(command: Answer, draft: Draft, tape: Tape | None = None) -> None:
    crafter = draft.character(command.who)
    asked = [job for job in draft.jobs(crafter.id) if job.waiting and command.prompt in (None, job.prompt)]
    need = question(draft, asked[0]) if asked else None
    if need is None or (order := asked[0].waiting) is None:
        if command.prompt:
            raise Illegal(
                "That question has been answered, or has moved on.", "Look again at what is asked now."
            )
        raise Illegal(f"{crafter.name} has not been asked anything.", "Work a job first.")
    words = list(command.answer)
    if isinstance(need, Choice) and need.purpose in STANDING:
        text = " ".join(words).lower()
        standing = Choices.answering(need, text)
        if text == "best":
            job = machine(draft, asked[0])
            words = [Chooser(job, standing.over(asked[0].choices_now)).choose(job, need) or ""]
        if command.always:
            draft.change(asked[0], choices=standing.over(asked[0].choices))
    first = _read_answer(need, order, words)
    faces = order.faces if isinstance(need, Choice) else ()
    cup = Cup(
        faces,
        order.outcomes,
        real=order.real and not order.outcomes,
        seed=None if order.real else order.seed,
        drawn=order.drawn,
    )
    halt = _run(draft, crafter, Stint(draft, order, cup, first, tape), first=asked[0].id)
    if not halt.need and (left := cup.faces or cup.outcomes) and not tape:
        draft.note("notice", f"These were typed but never needed: {', '.join(left)}.", crafter.id)
    draft.request = command.model_dump(mode="json") | {"who": crafter.id, "prompt": asked[0].prompt}
    _conclude(draft, {crafter.id: halt})


def _read_answer(need: Need, order: Order, words: list[str]) -> tuple[needs.Answer, str]:
    text = " ".join(words)
    try:
        if isinstance(need, Choice):
            return need.check(text), "chosen"
        if text.lower() == "virtual":
            return [*map(need.face, order.faces), *Cup().roll(need)], "typed" if order.faces else "virtual"
        if need.outcomes and text[:1].isalpha():
            return text, "typed"
        return [*map(need.face, order.faces), *need.check([need.face(word) for word in words])], "typed"
    except Refusal as refusal:
        refusal.field = "answer"
        raise


def _run(draft: Draft, crafter: Character, shift: Stint, first: str | None = None) -> Halt:
    """Work a crafter's jobs. One that is hindered is passed over, but only for another that is under way."""
    if capped := shift.hours is None and draft.rules.ruleset == "hourly":
        shift.hours = Fraction(MAX_ROLLED_HOURS)
    for job in draft.jobs(crafter.id):
        draft.change(job, waiting=None, prompt=None)
    hindered: dict[str, Halt] = {}
    while record := _next_job(draft, crafter, shift.order.job, first, hindered):
        first = None
        halt = (
            hourly_bench.work(draft, record, shift)
            if isinstance(record, HourlyRecord)
            else workshop_bench.work(draft, record, shift)
        )
        if halt is None:
            hindered.clear()  # What it yielded may be what another job lacked.
        elif halt.refusal:
            hindered[record.id] = halt
        else:
            if halt.need:
                _ask(
                    draft,
                    record,
                    shift.rest().model_copy(update={"hours": None} if capped else {}),
                    halt.need,
                )
            elif capped:
                return Halt(
                    TooLarge(f"One command rolls at most {MAX_ROLLED_HOURS:,} hours.", "Work again to go on.")
                )
            return halt
    return next(iter(hindered.values()), Halt())


def _next_job(
    view: View, crafter: Character, only_job: str | None, first: str | None, hindered: dict[str, Halt]
) -> AnyJob | None:
    jobs = view.jobs(crafter.id)
    # A Bad Thing is settled before any other hour is worked.
    urgent = [j for j in jobs if j.id == first or (isinstance(j, HourlyRecord) and j.progress.pending)]
    open_jobs = [
        j for j in jobs if only_job in (None, j.id) and j.id not in hindered and not (hindered and j.queued)
    ]
    return next(iter(urgent + open_jobs), None)


def _ask(draft: Draft, record: JobRecord, order: Order, need: Need) -> None:
    prompt = f"{draft.book.last_entry() + 1}.{record.number}"
    draft.change(record, waiting=order, prompt=prompt)
    text = (
        f"{draft.name(record.owner)}, {record.title}: "
        f"waits for {need.dice if isinstance(need, Roll) else 'a choice'}."
    )
    draft.note("wait", text, record.owner, job=record.id, day=draft.events[-1].day if draft.events else None)


def _conclude(draft: Draft, halts: dict[str, Halt]) -> None:
    refusals = [halt.refusal for halt in halts.values() if halt.refusal]
    asking = any(halt.need for halt in halts.values())
    if not draft.events and refusals and not asking:
        raise refusals[0] if len(refusals) == 1 else Illegal("\n".join(map(str, refusals)))
    if draft.has_changes or not (draft.events or asking):
        draft.note("wait", "The work stops.")
    draft.waits = {crafter: str(halt.refusal or "") for crafter, halt in halts.items()}
    hours = sum(event.hours for event in draft.events)
    names = listed(map(draft.name, halts))
    draft.summary = f"{names} {'works' if len(halts) == 1 else 'work'} {show(hours)} h." if hours else ""
