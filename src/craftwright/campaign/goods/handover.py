"""Passing a job to another crafter, and everything that a character has to an heir."""

from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.events import HANDOVER
from craftwright.campaign.state.records import Character, Holder, Item, JobRecord, WishList
from craftwright.core.errors import Illegal

_NO_QUESTION = {"waiting": None, "prompt": None}


def pass_job(draft: Draft, job: JobRecord, crafter: Character, field: str, why: str = "") -> JobRecord:
    """Put a job at the end of another crafter's queue, with its work and all that has been paid for it.

    Args:
        draft: The command being decided.
        job: The unfinished job.
        crafter: Who takes it on. If they were helping with it, they stop being a helper.
        field: The option that a refusal is about.
        why: Words to add to the log's line.

    Returns:
        The job as it now stands.
    """
    if draft.bench.is_urgent(job):
        cause = f"{job.title} has a Bad Thing to settle."
        raise Illegal(cause, f"Answer {draft.name(job.owner)}'s question first.", field)
    if job.item and draft.bench.yields(job):  # What is being salvaged goes to whoever gets the materials.
        draft.change(draft.get(Item, job.item), owner=crafter.id)
    rank = max((other.rank for other in draft.jobs(crafter.id)), default=0) + 1
    fields = job.without_helper(crafter.id) | _NO_QUESTION
    passed = draft.change(job, owner=crafter.id, rank=rank, priority=0, **fields)
    text = f"{crafter.name} takes over {job.title} from {draft.name(job.owner)}{why}."
    text += f" Work so far: {draft.bench.progress(draft, passed)[1]}."
    draft.note(HANDOVER, text, crafter.id, job.owner, job=job.id)
    return passed


def leave_everything(draft: Draft, giver: Character, heir: Holder) -> None:
    """Give an heir a character's jobs, coin, materials and items, and whatever is being made for them.

    The jobs are logged here. The rest is left on the draft, for the caller's own line in the log.
    """
    if heir.id == giver.id:
        raise Illegal(f"{giver.name} cannot be their own heir.", "Name someone else, or the stash.", "heir")
    for job in draft.jobs(giver.id):
        if not isinstance(heir, Character):
            cause = f"The stash cannot work on {job.title}."
            raise Illegal(cause, "Name a character as the heir, or abandon that job first.", "heir")
        pass_job(draft, job, heir, "heir")
    for job in draft.jobs():
        if giver.id in job.helpers:
            draft.change(job, **job.without_helper(giver.id), **_NO_QUESTION)
            draft.note("leave", f"{job.title} goes on without {giver.name}.", job.owner, job=job.id)
    for job in draft.jobs():
        if job.recipient == giver.id:
            draft.change(job, recipient=heir.id)
    for item in draft.all(Item, giver.id):
        draft.change(item, owner=heir.id)
    for what, amount in giver.purse.items():
        draft.move(giver.id, what, -amount, "inheritance")
        draft.move(heir.id, what, amount, "inheritance")
    _redirect_wishes(draft, giver.id, heir.id)


def _redirect_wishes(draft: Draft, giver: str, heir: str) -> None:
    for wishes in draft.all(WishList):
        lines = list(wishes.lines)
        for number, line in enumerate(lines):
            if line.want.owner == giver:
                lines[number] = line.model_copy(update={"want": line.want.model_copy(update={"owner": heir})})
        draft.change(wishes, lines=tuple(lines))
