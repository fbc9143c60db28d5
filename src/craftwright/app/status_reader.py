"""Reading a campaign's status from its records."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache

from craftwright.app.status import HolderStatus, ProposalStatus, Status, prompt_of, status_card
from craftwright.campaign.commands.proposals import waiting_for
from craftwright.campaign.commands.time import downtime_text
from craftwright.campaign.records import COIN, MATERIALS, Character, Holder, JobRecord, Proposal, Stash
from craftwright.campaign.view import View
from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.model import Document
from craftwright.engine.charts import Outlook


@dataclass(frozen=True)
class _Forecast:
    """A job's forecast, still to be worked out. Those that would come out alike are equal."""

    key: object
    work_out: Callable[[], Outlook] = field(compare=False)


@lru_cache(maxsize=2048)
def _worked_out(forecast: _Forecast) -> Document:
    try:
        outlook = forecast.work_out()
    except Refusal as refusal:
        return {"forecast": refusal.cause}
    return {"forecast": outlook.text, "mean_hours_left": outlook.hours.mean}


def _holdings(view: View, holder: Holder) -> Document:
    lots = [lot for lot in holder.purse if lot not in (COIN, MATERIALS)]
    restricted = {view.name(lot): holder.purse[lot] for lot in lots}
    return {key: getattr(holder, key) for key in ("id", "name", "coin", "materials")} | {
        "restricted": restricted
    }


class StatusReader:
    """What `status` needs, taken within a transaction. The forecasts are worked out after it has ended."""

    def __init__(self, view: View, forecasts: bool) -> None:
        settings, jobs = view.settings, dict[str, list[JobRecord]]()
        for record in view.jobs():
            jobs.setdefault(record.owner, []).append(record)
        self._forecasts: dict[str, _Forecast] = {}
        for record in view.jobs() if forecasts else ():
            with suppress(Refusal):  # The hindrance says why.
                self._forecasts[record.id] = _Forecast(*view.bench.outlook(view, record))
        self._characters = [self._character(view, c, jobs.get(c.id, [])) for c in view.all(Character)]
        facts, self._tables = view.bench.campaign_facts(view)
        self._abilities = view.bench.abilities_heading
        self._fields: Document = facts | {
            **{name: getattr(settings, name) for name in ("name", "ruleset", "downtimes", "virtual_only")},
            "pack": view.in_force.name,
            "version": view.storage.last_entry(),
            "day": view.today,
            "downtime": settings.downtime and downtime_text(view, settings.downtime),
            "rules": view.rules,
            "keeps_stock": view.bench.keeps_stock,
            "stash": HolderStatus(**_holdings(view, view.get(Stash, Stash.kind))),
            "proposals": [self._proposal(view, proposal) for proposal in view.all(Proposal)],
        }

    def _proposal(self, view: View, proposal: Proposal) -> ProposalStatus:
        return ProposalStatus(
            id=proposal.id,
            number=int(proposal.number),
            by=proposal.owner,
            detail=proposal.detail,
            needs=proposal.needs,
            waits_for=waiting_for(view, proposal),
            price=proposal.command.get("price"),
        )

    def _character(self, view: View, character: Character, records: list[JobRecord]) -> Document:
        return {
            **_holdings(view, character),
            **view.bench.character_facts(character),
            "number": int(character.number),
            "hours_worked": character.hours_worked,
            "hours_left": view.hours_left(character),
            "day": view.day_at(view.cursor(character)),
            "real_dice": character.real_dice,
            "jobs": [self._job(view, record, first=record is records[0]) for record in records],
        }

    def _job(self, view: View, record: JobRecord, first: bool) -> Document:
        (fraction, progress), prompt = view.bench.progress(view, record), prompt_of(view, record)
        refusal = view.bench.hindrance(view, record) if not prompt and (first or not record.queued) else None
        return {
            "id": record.id,
            "number": int(record.number),
            "name": record.name,
            "fraction": fraction,
            "progress": progress,
            "queued": record.queued,
            "helpers": {helper: view.name(helper) for helper in record.helpers},
            "waits": refusal and str(refusal),
            "prompt": prompt,
        }

    def status(self) -> Status:
        def forecast(job: Document) -> Document:
            return job | (_worked_out(self._forecasts[job["id"]]) if job["id"] in self._forecasts else {})

        people = [c | {"jobs": list(map(forecast, c["jobs"]))} for c in self._characters]
        status = Status.model_validate(self._fields | {"card": Card(""), "characters": people})
        return status.model_copy(update={"card": status_card(status, self._abilities, self._tables)})
