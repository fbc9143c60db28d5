"""Carrying out an order to work: each crafter's jobs in turn, until time runs out or a question comes up."""

from fractions import Fraction

from craftwright.campaign.goods.market import offer
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import ZERO, Character, JobRecord, Order, Worker
from craftwright.campaign.state.view import View
from craftwright.campaign.work.stint import Halt, Stint, WorkSession
from craftwright.core.calendar import hours_in_words
from craftwright.core.dice import Cup
from craftwright.core.errors import Illegal, Refusal, listed
from craftwright.core.needs import Need, Roll
from craftwright.engine.driver import still_asked
from craftwright.engine.findings import some

Halts = dict[str, Halt]


def live_order(view: View, record: JobRecord) -> Order | None:
    """Return the work order that a job paused in. If its downtime has ended, the order has no hours left."""
    if (order := record.waiting) is None or order.period == view.period:
        return order
    return order.model_copy(update={"hours": ZERO, "others": {}})


def question(view: View, record: JobRecord) -> Need | None:
    """Return the roll or choice that a job is waiting for, leaving out any dice that were already typed."""
    if (order := record.waiting) is None or (order.period != view.period and view.bench.rolls_ahead(record)):
        return None
    try:
        need = view.bench.job(view, record).need
    except Refusal:
        return None
    return need and still_asked(need, len(order.faces))


def work_party(session: WorkSession, order: Order, halts: Halts) -> Halts:
    """Work each crafter in the order who has not yet stopped, and then retry those who waited for another."""
    draft, resuming, events = session.draft, bool(halts), -1
    # Joint work goes first, or a helper would have spent the hours asked for on a job of their own.
    party = sorted(order.others, key=lambda who: (not any(j.helpers for j in draft.jobs(who)), len(who), who))
    while events < (events := len(draft.events)):
        for who in [who for who in party if who not in halts or halts[who].waits]:
            crafter, until = draft.get(Character, who), order.others[who]
            asked = (question(draft, job) for job in draft.jobs(who) if resuming)
            helped = (j for j in draft.jobs() if who in j.helpers and (j.waiting or j.id in session.asked))
            if need := next(filter(None, asked), None):
                halts[who] = Halt(need=need)
            elif until is not None and (job := next(helped, None)):
                cause = f"{crafter.name} is helping with {job.title}, which waits for an answer."
                halts[who] = Halt(Illegal(cause), waits=True)
            elif draft.jobs(who):
                hours = until and max(until - crafter.hours_worked, ZERO)
                halts[who] = work_crafter(session, crafter, order.model_copy(update={"hours": hours}), Cup())
    return halts


def _uses_real_dice(view: View, crafter: Character, order: Order) -> bool:
    """Whether to use real dice when the order does not say.

    They are used if the crafter prefers them, or is resuming work that was begun with them.
    """
    if view.settings.virtual_only or order.seed is not None:
        return False
    asked = next((record for record in view.jobs(crafter.id) if record.waiting and record.waiting.real), None)
    was_asked = asked is not None and (order.hours is None or isinstance(question(view, asked), Roll))
    return crafter.real_dice or was_asked


def work_crafter(session: WorkSession, crafter: Character, order: Order, cup: Cup, first: str = "") -> Halt:
    """Work through a crafter's jobs in turn, and return why the work stopped.

    If a job without helpers is blocked, jobs that are already under way may go on, but queued ones wait.
    """
    draft = session.draft
    if order.real is None and not cup.by_outcome and _uses_real_dice(draft, crafter, order):
        order = order.model_copy(update={"real": True})
    cup.real |= bool(order.real and not cup.by_outcome)
    stint, blocked = Stint(session, draft.get(Character, crafter.id), order, cup), Halts()
    for job in draft.jobs(crafter.id):
        draft.change(job, waiting=None, prompt=None)
    while record := _next_job(session, crafter, order, first, blocked):
        if blocked and draft.bench.yields(record):  # Move it to the front, so that it is finished first.
            record = draft.change(record, rank=min(job.rank for job in draft.jobs(crafter.id)) - 1)
        first, halt = "", stint.work(record)
        if halt is None:
            offer(draft, draft.get(JobRecord, record.id))
            blocked.clear()  # What it yielded may be what another job lacked.
        elif halt.refusal:
            blocked[record.id] = halt
            if halt.holds and not record.is_booked:
                break
        else:
            if halt.need:
                session.asked[record.id] = halt.need, stint.rest()
            return halt
    return min(blocked.values(), key=lambda halt: not halt.waits, default=Halt())


def _next_job(
    session: WorkSession, crafter: Character, order: Order, first: str, blocked: Halts
) -> JobRecord | None:
    view = session.draft
    jobs = view.jobs(crafter.id)
    is_stuck = any(job.id in blocked and not job.is_booked for job in jobs)
    urgent = [job for job in jobs if job.id == first or view.bench.is_urgent(job)]
    wanted = [job for job in jobs if order.job in (None, job.id) and job.id not in blocked]
    if order.last_job:
        wanted = [job for job in wanted if int(job.number) <= order.last_job]
    return next(iter(urgent + [job for job in wanted if not (is_stuck and job.queued)]), None)


def put_questions(session: WorkSession, halts: Halts) -> None:
    """Store each unanswered question on its job, with the work to resume once it is answered.

    That includes the work of any other crafter who may be waiting for this one.
    """
    draft = session.draft
    joint = {who for job in draft.jobs() if job.is_booked for who in job.people}
    held = {who for who, halt in halts.items() if halt.waits or (halt.need and who in joint)}
    for job_id, (need, order) in session.asked.items():
        record = draft.get(JobRecord, job_id)
        order = order.model_copy(update={"others": {w: n for w, n in order.others.items() if w in held}})
        draft.change(record, waiting=order, prompt=draft.new_prompt_id(record))
        wanted = need.dice if isinstance(need, Roll) else "a choice"
        text = f"{draft.name(record.owner)}, {record.title}: waits for {wanted}."
        day = next((event.day for event in reversed(draft.events) if record.owner in event.who), None)
        draft.note("wait", text, record.owner, job=record.id, day=day)
    if draft.dry_run:
        _note_what_is_undecided(session, held)


def _note_what_is_undecided(session: WorkSession, held_up: set[str]) -> None:
    """In a dry run, record the most hours that the work could take once its questions are answered."""
    draft = session.draft
    for job_id, (_, order) in session.asked.items():
        draft.dice_decide = True
        limits = {who: until for who, until in order.others.items() if who in held_up}
        hours = {
            who: until and until - draft.get(Character, who).hours_worked for who, until in limits.items()
        }
        for crafter, asked in (hours | {draft.get(JobRecord, job_id).owner: order.hours}).items():
            _add_most_hours(draft, crafter, asked)


def _add_most_hours(draft: Draft, crafter: str, asked: Fraction | None) -> None:
    """Add the hours asked of a crafter to `draft.most_hours`, for them and each character who helps."""
    for who in dict.fromkeys(who for job in draft.jobs(crafter) for who in job.people):
        if isinstance(person := draft.get(Worker, who), Character):
            so_far = draft.most_hours.get(who, ZERO)
            wanted = None if asked is None or so_far is None else so_far + max(asked, ZERO)
            limits = [hours for hours in (wanted, draft.hours_left(person)) if hours is not None]
            if (most := min(limits, default=None)) != 0:
                draft.most_hours[who] = most


def conclude(session: WorkSession, halts: Halts) -> None:
    """Write the command's summary. Refuse the command if no work was done and no one is waiting."""
    draft, refusals = session.draft, [halt.refusal for halt in halts.values() if halt.refusal]
    waiting = any(halt.need or halt.waits for halt in halts.values())
    if not draft.events and refusals and not waiting:
        raise refusals[0] if len(refusals) == 1 else Illegal("\n".join(map(str, refusals)))
    draft.amend()
    if draft.has_changes or not (draft.events or waiting):
        draft.note("wait", "The work stops.")
    draft.facts["waits"] = {who: str(halt.refusal or "") for who, halt in halts.items()}
    if stints := [event for event in draft.events if event.kind == "stint"]:
        names = dict.fromkeys(draft.name(event.who[0]) for event in stints)
        hours = sum(event.hours for event in stints)
        jobs = dict.fromkeys(draft.get(JobRecord, event.job).name for event in stints if event.job)
        time = hours_in_words(hours) + (" in all" if len(names) > 1 else "")
        verb = "works" if len(names) == 1 else "work"
        draft.facts["summary"] = f"{listed(names)} {verb} {time} on {some(list(jobs))}."
