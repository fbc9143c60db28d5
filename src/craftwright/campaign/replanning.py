"""Deciding commands that change or abandon a job under way."""

from dataclasses import replace
from typing import Any

from craftwright.campaign.commands import Abandon, EditJob, Leave
from craftwright.campaign.draft import Draft
from craftwright.campaign.handlers import described, given, handle, money, note_changes, only
from craftwright.campaign.planning import hours_on_paper, workshop_for
from craftwright.campaign.records import HourlyRecord, Source, WorkshopRecord
from craftwright.campaign.view import View
from craftwright.campaign.work import machine
from craftwright.core.errors import Illegal, listed
from craftwright.core.numbers import counted
from craftwright.rulesets.workshop.campaign import work as workshop_bench


@handle.register
def edit_job(command: EditJob, draft: Draft) -> None:
    only(draft, "hourly", command, "take_mint", "allow", "done", "owed")
    only(draft, "workshop", command, "workshop", "modifier", "shift", "worked")
    record = draft.job(command.job)
    fields = (
        _hourly_edits(draft, record, command)
        if isinstance(record, HourlyRecord)
        else _workshop_edits(draft, record, command)
    )
    changes = described(given(command, "take_mint", "done", "owed", "modifier", "shift", "worked"))
    changes += [f"moved to {draft.name(fields['workshop'])}"] if "workshop" in fields else []
    changes += (
        [f"may use materials from {listed(map(draft.name, fields['allowed']))}"]
        if "allowed" in fields
        else []
    )
    if command.first:
        fields["rank"] = min(job.rank - (job.id != record.id) for job in draft.jobs(record.owner))
        changes.append("put first")
    if command.choices is not None:
        command.choices.goal(machine(draft, record))
        fields["choices"] = command.choices
        changes.append("new standing choices")
    if fields.keys() - {"rank", "choices"}:
        fields |= {"waiting": None, "prompt": None}  # The question may have changed; `work` asks it afresh.
    draft.change(record, **fields)
    note_changes(draft, record.title, changes, command.reason, record.owner, job=record.id)


def _hourly_edits(view: View, record: HourlyRecord, command: EditJob) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if command.take_mint is not None:
        fields["plan"] = replace(record.plan, take_mint=command.take_mint)
    if command.allow:
        fields["allowed"] = tuple(
            dict.fromkeys((*record.allowed, *(view.find(Source, s, "allow").id for s in command.allow)))
        )
    if command.owed is not None:
        fields["owed"] = int(money(view, command.owed, "owed"))
    if command.done is not None:
        if record.plan.activity != "craft":
            raise Illegal(
                "Only crafting has work product to adjust.", "Adjust the crafter's materials instead.", "done"
            )
        fields["progress"] = replace(record.progress, work=int(money(view, command.done, "done")))
    return fields


def _workshop_edits(view: View, record: WorkshopRecord, command: EditJob) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if command.workshop:
        if not record.plan.needs_workshop:
            raise Illegal(f"{record.title} needs no workshop.", "Leave it out.", "workshop")
        fields["workshop"] = workshop_for(view, record.plan, command.workshop).id
    if changes := given(command, "modifier", "shift"):
        if record.answers.keys() & {"test", "design"}:
            raise Illegal(
                f"The test of {record.title} is rolled.",
                "Undo it first, or adjust the item afterwards.",
                "modifier",
            )
        fields["plan"] = replace(record.plan, hands=record.plan.hands.model_copy(update=changes))
    if command.worked is not None:
        fields["worked"] = hours_on_paper(view, record, command.worked)
    return fields


@handle.register
def leave(command: Leave, draft: Draft) -> None:
    record, helper = draft.job(command.job), draft.worker(command.who, "who")
    if not isinstance(record, WorkshopRecord) or helper.id not in record.helpers:
        raise Illegal(
            f"{helper.name} is not helping with {record.title}.", "Check the job and the name.", "who"
        )
    if "test" in record.answers:
        raise Illegal(
            f"The test of {record.title} was made with {helper.name}'s help, so the rest needs it too.",
            "Finish the job together, or abandon it.",
        )
    if helper.id in record.crew and record.worked:
        raise Illegal(
            f"{record.title} is under way, and its time is reckoned by its crew.", "Finish it, or abandon it."
        )
    record = draft.change(
        record,
        assistants=tuple(i for i in record.assistants if i != helper.id),
        crew=tuple(i for i in record.crew if i != helper.id),
        proxies={skill: i for skill, i in record.proxies.items() if i != helper.id},
        waiting=None,
        prompt=None,
    )
    eml = workshop_bench.machine(draft, record).plan.target.eml
    draft.note(
        "leave",
        f"{helper.name} leaves {record.title}. Its EML is now {eml}.",
        record.owner,
        helper.id,
        job=record.id,
    )


@handle.register
def abandon(command: Abandon, draft: Draft) -> None:
    record = draft.job(command.job)
    if isinstance(record, HourlyRecord) and record.progress.pending:
        raise Illegal(
            f"{record.title} has a Bad Thing to settle.", "Settle it first: work the job, and answer."
        )
    hours = record.progress.hours if isinstance(record, HourlyRecord) else record.worked
    draft.change(record, gone=True, waiting=None, prompt=None)
    text = f"{draft.name(record.owner)} abandons {record.title} after {counted(hours, 'hour')}."
    draft.note("abandon", text, record.owner, job=record.id)
