"""Reading a campaign's status from its records."""

from collections.abc import Callable
from functools import partial

from craftwright.app.forecasts.queues import Queues
from craftwright.app.outfit.deadline import is_followed
from craftwright.app.outfit.lines import WishListStatus
from craftwright.app.reports.proposals import proposal_facts, unread_deliveries
from craftwright.app.reports.status import HolderStatus, Status, prompt_of, status_card
from craftwright.app.reports.timeline_reader import TimelineReader
from craftwright.campaign.commands.time import downtime_text, loose_ends
from craftwright.campaign.goods.deliveries import first_free_day
from craftwright.campaign.goods.towns import belonging_to
from craftwright.campaign.state.records import (
    COIN,
    GM,
    MATERIALS,
    Artisan,
    Character,
    Holder,
    JobRecord,
    Stash,
    Town,
)
from craftwright.campaign.state.view import View
from craftwright.campaign.work.schedule import Schedule
from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.model import Document, fields_named


def _holdings(view: View, holder: Holder) -> Document:
    lots = {view.name(lot): holder.purse[lot] for lot in holder.purse if lot not in (COIN, MATERIALS)}
    return fields_named(holder, "id", "name", "coin", "materials") | {"restricted": lots}


def _commissions(view: View, seat: str) -> Document:
    client = Stash.kind if seat == GM else seat

    def facts(artisan: Artisan) -> Document:
        stored = fields_named(artisan, "id", "number", "name", "abilities", "fee", "town")
        return stored | {"free_from": int(first_free_day(view, artisan, client))}

    orders = [
        {"item": i.id, "title": i.title, "owner_name": view.name(i.owner), "due": i.due, "state": state}
        for i in view.items_with_due_days()
        if (state := view.on_order(i))
    ]
    return {
        "artisans": list(map(facts, view.here(Artisan))),
        "artisans_elsewhere": list(map(facts, view.elsewhere(Artisan))),
        "on_order": orders,
        "deliveries": unread_deliveries(view),
    }


def _wishes(view: View) -> Callable[[], WishListStatus | None]:
    # These load NumPy, which only a campaign with a wish list needs here.
    from craftwright.app.outfit.report import wish_status
    from craftwright.app.outfit.situation import Situation

    return partial(wish_status, Situation(view, None))


def _town_facts(view: View) -> Document:
    """Return the status's fields about where the party is, and where it could go."""
    towns = [
        fields_named(town, "id", "number", "name", "friendly", "tools", "market")
        | {
            "is_here": town.id == view.settings.town,
            "conditions": view.bench.town_conditions(town),
            "has": [record.name for record in belonging_to(view, town)],
        }
        for town in view.all(Town)
    ]
    return {
        "town": view.town.name if view.town else None,
        "towns": towns,
        "market": view.market,
        "market_everywhere": view.settings.market,
    }


class StatusReader:
    """Reads the status in a transaction. Call `status` after that has ended, because forecasts are slow."""

    def __init__(self, view: View, seat: str, forecasts: bool) -> None:
        self._seat = seat
        settings, self._jobs, self._schedule = view.settings, view.jobs(), Schedule(view)
        self._queues = Queues(view, self._jobs if forecasts else [])
        self._timeline = TimelineReader(view) if forecasts else None
        self._characters = [self._character(view, character) for character in view.all(Character)]
        self._wishes = _wishes(view) if forecasts and is_followed(view) else lambda: None
        facts, self._tables = view.bench.campaign_facts(view)
        self._abilities = view.bench.abilities_heading
        self._fields: Document = facts | {
            **fields_named(settings, "name", "ruleset", "downtimes", "virtual_only"),
            **_commissions(view, seat),
            **_town_facts(view),
            "pack": view.in_force.name,
            "version": view.storage.last_entry(),
            "day": view.today,
            "date": view.date(view.today),
            "dates": settings.dates,
            "downtime": settings.downtime and downtime_text(view, settings.downtime),
            "downtime_number": view.downtime_number,
            "free_time": settings.free_time,
            "loose_ends": loose_ends(view),
            "rules": view.rules,
            "keeps_stock": view.bench.keeps_stock,
            "stash": HolderStatus(**_holdings(view, view.get(Stash, Stash.kind))),
            **proposal_facts(view),
        }

    def _character(self, view: View, character: Character) -> Document:
        jobs = [job for job in self._jobs if job.owner == character.id]
        first_own = next((job for job in jobs if not job.is_booked), None)
        return {
            **_holdings(view, character),
            **view.bench.character_facts(character),
            "number": int(character.number),
            "hours_worked": character.hours_worked,
            "hours_left": view.hours_left(character),
            "hours_booked": self._schedule.held(character.id),
            "day_hours": view.day_hours(character),
            "day": view.day_at(view.spent_to(character)),
            "real_dice": character.real_dice,
            "jobs": [self._job(view, job, is_next=job is jobs[0] or job is first_own) for job in jobs],
            "helping": [self._help(view, job) for job in self._jobs if character.id in job.helpers],
        }

    def _help(self, view: View, job: JobRecord) -> Document:
        hours = self._schedule.booked(job)
        return {"job": job.id, "title": job.title, "crafter": view.name(job.owner), "hours_booked": hours}

    def _job(self, view: View, job: JobRecord, is_next: bool) -> Document:
        (fraction, progress), prompt = view.bench.progress(view, job), prompt_of(view, job)
        refusal = view.bench.hindrance(view, job) if not prompt and (is_next or not job.queued) else None
        if is_next and not (prompt or refusal):
            allowance = self._schedule.allowance(job)
            refusal = allowance.why if allowance.waits and not allowance.hours else None
        return {
            "id": job.id,
            "number": int(job.number),
            "name": job.name,
            "fraction": fraction,
            "progress": progress,
            "queued": job.queued,
            "helpers": {helper: view.name(helper) for helper in job.helpers},
            "waits": refusal and str(refusal),
            "prompt": prompt,
        }

    def _forecast(self, job: Document) -> Document:
        if isinstance(outlook := self._queues.outlook(job["id"]), Refusal | None):
            return job | {"forecast": outlook and outlook.cause}
        figures: Document = {"mean_hours_left": outlook.hours.mean, "mean_cost_left": outlook.cost}
        if timing := self._queues.timing(job["id"]):
            figures |= {"timing": timing, "finish_day": timing.end_days.get(50), "p_done": timing.p_done}
        return job | figures | {"forecast": outlook.text}

    def _with_forecasts(self, character: Document) -> Document:
        found = character | {"jobs": list(map(self._forecast, character["jobs"]))}
        if queue := self._queues.queue(character["id"]):
            found |= {"queue_hours": queue.hours, "queue_cost": queue.cost, "queue": queue.text}
            found["queue_fits"] = not queue.warnings
        return found

    def status(self, card: bool) -> Status:
        """Return the status. Without `card`, its card holds only the campaign's name."""
        title, people = Card(self._fields["name"]), list(map(self._with_forecasts, self._characters))
        status = Status.model_validate(
            self._fields | {"card": title, "characters": people, "wishes": self._wishes()}
        )
        if self._timeline:
            status = status.model_copy(update={"timeline": self._timeline.timeline(status)})
        if not card:
            return status
        return status.model_copy(
            update={"card": status_card(status, self._seat, self._abilities, self._tables)}
        )
