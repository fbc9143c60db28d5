"""Reading a campaign's status from its records."""

from contextlib import suppress
from typing import Any

from craftwright.app.outlook import outlook
from craftwright.app.status import (
    CharacterStatus,
    HolderStatus,
    JobStatus,
    Prompt,
    ProposalStatus,
    Status,
    status_card,
)
from craftwright.campaign.places import downtime_text
from craftwright.campaign.proposals import waiting_for
from craftwright.campaign.records import (
    COIN,
    MATERIALS,
    AnyJob,
    Character,
    Hireling,
    Holder,
    HourlyRecord,
    Proposal,
    RulesInForce,
    Source,
    Stash,
    Workshop,
)
from craftwright.campaign.view import View
from craftwright.campaign.work import hindrance, machine, question
from craftwright.core.card import Card, Figure
from craftwright.core.errors import Refusal
from craftwright.core.needs import Roll
from craftwright.engine.choices import Job
from craftwright.rulesets.hourly.campaign import work as hourly_bench
from craftwright.rulesets.hourly.results import roll_working
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.workshop.campaign import work as workshop_bench
from craftwright.rulesets.workshop.rules.begin import job_for


def prompt_of(view: View, record: AnyJob) -> Prompt | None:
    if not (need := question(view, record)):
        return None
    asked = (
        {"count": need.count, "sides": need.sides, "options": need.outcomes}
        if isinstance(need, Roll)
        else {"options": need.options}
    )
    place = {
        "id": record.prompt,
        "who": record.owner,
        "name": view.name(record.owner),
        "job": record.id,
        "job_title": record.title,
    }
    return Prompt.model_validate(
        place
        | asked
        | {
            "kind": need.kind,
            "purpose": need.purpose,
            "question": str(need),
            "working": _working(machine(view, record)),
        }
    )


def _working(job: Job) -> list[Figure]:
    """The numbers that the question rests on."""
    if isinstance(job, hourly.HourlyJob):
        return roll_working(job.plan)
    return [job.plan.target.working, *(job.reading.working if "test" in job.answers else ())]


Known = dict[str, tuple[object, CharacterStatus]]
"""Each character's last status with forecasts, beside the records that it came from."""


class Snapshot:
    """What `status` needs, taken within a transaction. The forecasts are worked out after it has ended."""

    def __init__(self, view: View, known: Known) -> None:
        self._known, self._fresh = known, dict[str, object]()
        self._setting = view.settings, view.rules, view.all(Workshop), view.all(Source)
        self._jobs: dict[str, tuple[Job, AnyJob]] = {}
        settings, by_owner = view.settings, dict[str, list[AnyJob]]()
        for record in view.jobs():
            by_owner.setdefault(record.owner, []).append(record)
        self._status = Status(
            card=Card(settings.name),
            name=settings.name,
            ruleset=view.rules.ruleset,
            pack=view.name(RulesInForce.kind),
            version=view.book.last_entry(),
            day=view.today,
            downtime=downtime_text(view) if settings.downtime else None,
            downtimes=settings.downtimes,
            rules=view.rules,
            fate=settings.fate,
            virtual_only=settings.virtual_only,
            characters=[self._character(view, c, by_owner.get(c.id, [])) for c in view.all(Character)],
            stash=HolderStatus(**_holdings(view, view.get(Stash, Stash.kind))),
            proposals=[
                ProposalStatus(
                    id=p.id,
                    number=int(p.number),
                    by=p.owner,
                    detail=p.detail,
                    needs=p.needs,
                    waits_for=waiting_for(view, p),
                    price=p.command.get("price"),
                )
                for p in view.all(Proposal)
            ],
            workshops=view.all(Workshop),
            sources=view.all(Source),
            hirelings=view.all(Hireling),
        )

    def _character(self, view: View, character: Character, records: list[AnyJob]) -> CharacterStatus:
        # A command changes one or two characters, and the rest need not be worked out again.
        inputs = (
            character,
            records,
            self._setting,
            [view.maybe(i) for record in records for i in record.helpers],
        )
        if (known := self._known.get(character.id)) and known[0] == inputs:
            return known[1]
        self._fresh[character.id], stats = inputs, view.rules.ruleset == "hourly"
        return CharacterStatus(
            **_holdings(view, character),
            **{
                name: getattr(character, name)
                for name in ("hours_worked", "skills", "slight", "favour", "tools_owed", "real_dice")
            },
            number=int(character.number),
            hours_left=view.hours_left(character),
            day=view.day_at(view.cursor(character)),
            edu=character.edu if stats else None,
            dex=character.dex if stats else None,
            jobs=[self._job(view, record, first=record is records[0]) for record in records],
        )

    def _job(self, view: View, record: AnyJob, first: bool) -> JobStatus:
        with suppress(Refusal):  # The hindrance says why.
            self._jobs[record.id] = machine(view, record), record
        if isinstance(record, HourlyRecord):
            fraction = (
                1 - max(hourly.HourlyJob(record.plan, record.progress).remaining, 0) / record.plan.target
            )
            progress = hourly_bench.progress_text(record)
        else:
            job = job_for(record.plan, record.answers)
            fraction = min(1.0, float(record.worked / (workshop_bench.expected_hours(job) or 1)))
            progress = workshop_bench.progress_text(record, job)
        prompt = prompt_of(view, record)
        refusal = hindrance(view, record) if not prompt and (first or not record.queued) else None
        return JobStatus(
            id=record.id,
            number=int(record.number),
            name=record.name,
            fraction=fraction,
            progress=progress,
            queued=record.queued,
            helpers={helper: view.name(helper) for helper in record.helpers},
            waits=str(refusal) if refusal else None,
            prompt=prompt,
        )

    def status(self, forecasts: bool = True) -> Status:
        status = self._status
        if forecasts:
            characters = [self._with_forecasts(c) if c.id in self._fresh else c for c in status.characters]
            status = status.model_copy(update={"characters": characters})
        return status.model_copy(update={"card": status_card(status)})

    def _with_forecasts(self, status: CharacterStatus) -> CharacterStatus:
        status = status.model_copy(update={"jobs": [self._forecast(job) for job in status.jobs]})
        self._known[status.id] = self._fresh[status.id], status
        return status

    def _forecast(self, status: JobStatus) -> JobStatus:
        if status.id not in self._jobs:
            return status
        job, record = self._jobs[status.id]
        text, hours = outlook(job, record.choices, float(getattr(record, "worked", 0)))
        return status.model_copy(update={"forecast": text, "mean_hours_left": hours})


def _holdings(view: View, holder: Holder) -> dict[str, Any]:
    restricted = {
        view.name(lot): amount for lot, amount in holder.purse.items() if lot not in (COIN, MATERIALS)
    }
    return {
        "id": holder.id,
        "name": holder.name,
        "coin": holder.coin,
        "materials": holder.materials,
        "restricted": restricted,
    }
