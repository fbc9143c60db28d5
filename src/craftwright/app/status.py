"""Where the party stands: coin, stock, hours, jobs and their forecasts, and what waits on whom."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any, Literal

from pydantic import Field, InstanceOf

from craftwright.app.charts import usually
from craftwright.app.jobs import dump_job, load_job
from craftwright.app.results import roll_working
from craftwright.campaign import hourly_bench, workshop_bench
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
from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.needs import Roll
from craftwright.core.numbers import counted, percent, show, signed
from craftwright.hourly import job as hourly
from craftwright.hourly.rules import Rules as HourlyRules
from craftwright.odds.distribution import Distribution
from craftwright.odds.endings import endings
from craftwright.odds.goal import Choices, Goal, Job
from craftwright.packs.pack import Rules
from craftwright.workshop.begin import job_for
from craftwright.workshop.rules import Rules as WorkshopRules


class Prompt(Model):
    """A question that a job has stopped at. Answer it with its `id`."""

    id: str
    who: str
    name: str
    job: str
    job_title: str
    kind: Literal["roll", "choice"]
    purpose: str
    question: str
    working: tuple[Figure, ...] = ()
    count: int = 0
    sides: int = 0
    options: tuple[str, ...] = ()


class JobStatus(Model):
    id: str
    number: int
    name: str
    fraction: float
    progress: str
    queued: bool
    helpers: dict[str, str]
    waits: str | None
    prompt: Prompt | None
    forecast: str | None = None
    mean_hours_left: float | None = None


class HolderStatus(Model):
    """`materials` is all the stock; `restricted` the part that suits only some items, by source."""

    id: str
    name: str
    coin: Number
    materials: Number
    restricted: dict[str, Number]


class CharacterStatus(HolderStatus):
    number: int
    hours_worked: Number
    hours_left: Number | None
    day: int
    edu: int | None
    dex: int | None
    skills: dict[str, int]
    slight: int
    favour: int
    tools_owed: int
    real_dice: bool
    jobs: list[JobStatus]

    @property
    def abilities(self) -> str:
        if self.edu is not None and self.dex is not None:
            return f"EDU {signed(self.edu)}, DEX {signed(self.dex)}"
        best = sorted(self.skills, key=self.skills.__getitem__, reverse=True)
        return ", ".join(
            [f"{name} {self.skills[name]}" for name in best[:4]] + [f"{len(best) - 4} more"] * bool(best[4:])
        )

    @property
    def marks(self) -> list[str]:
        marks = [counted(n, name) for n, name in ((self.slight, "slight"), (self.favour, "favour")) if n]
        return marks + ["damaged tools"] * bool(self.tools_owed)


class ProposalStatus(Model):
    id: str
    number: int
    by: str
    detail: str
    needs: tuple[str, ...]
    waits_for: str


class Status(Report):
    """`version` rises with every change to the campaign."""

    name: str
    ruleset: str
    pack: str
    version: int
    day: int
    downtime: str | None
    downtimes: int
    fate: bool
    virtual_only: bool
    characters: list[CharacterStatus]
    stash: HolderStatus
    proposals: list[ProposalStatus]
    workshops: list[Workshop]
    sources: list[Source]
    hirelings: list[Hireling]
    rules: InstanceOf[HourlyRules] | InstanceOf[WorkshopRules] = Field(exclude=True, repr=False)

    @property
    def prompts(self) -> list[Prompt]:
        return [job.prompt for character in self.characters for job in character.jobs if job.prompt]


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
    if isinstance(job, hourly.Job):
        return roll_working(job.plan)
    return [job.plan.target.working, *(job.reading.working if "test" in job.answers else ())]


class Snapshot:
    """What `status` needs, taken within a transaction. The forecasts are worked out after it has ended."""

    def __init__(self, view: View) -> None:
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
                )
                for p in view.all(Proposal)
            ],
            workshops=view.all(Workshop),
            sources=view.all(Source),
            hirelings=view.all(Hireling),
        )

    def _character(self, view: View, character: Character, records: list[AnyJob]) -> CharacterStatus:
        stats = view.rules.ruleset == "hourly"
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
            fraction = 1 - max(hourly.Job(record.plan, record.progress).remaining, 0) / record.plan.target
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
            characters = [
                c.model_copy(update={"jobs": [self._forecast(job) for job in c.jobs]})
                for c in status.characters
            ]
            status = status.model_copy(update={"characters": characters})
        return status.model_copy(update={"card": _card(status)})

    def _forecast(self, status: JobStatus) -> JobStatus:
        if status.id not in self._jobs:
            return status
        job, record = self._jobs[status.id]
        if isinstance(job, hourly.Job):
            # Only what bears on the future is kept, so that like jobs share a forecast.
            rest = replace(job.plan, name="", target=max(job.remaining, 0))
            job = hourly.Job(rest, replace(job.progress, hours=0, work=0, materials=0, coin=0))
        text, hours = _forecast(
            dump_job(job), record.choices.model_dump_json(), float(getattr(record, "worked", 0))
        )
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


@lru_cache(maxsize=2048)
def _forecast(saved_job: str, saved_choices: str, worked: float) -> tuple[str | None, float | None]:
    job, choices = load_job(saved_job), Choices.model_validate_json(saved_choices)
    coins, calendar = job.plan.rules.coins, job.plan.rules.calendar
    if not isinstance(job, hourly.Job):
        ends = endings(job, choices.fast, choices.goal(job))
        hours = Distribution.of(
            (max(float(result.hours) - worked, 0), chance) for result, chance in ends.results
        )
        finer = ends.chance(lambda result: not result.junk and ends.gain(result) > 0)
        luck = (
            ""
            if job.plan.is_built
            else f"; {percent(finer)} to {'be finer than plain' if job.plan.activity == 'craft' else 'restore quality'}"
        )
        time = usually(hours, calendar, " more")
        if choices.fast is None and job.need and job.need.purpose == "fast":
            time = f"At most {calendar.roughly(hours.mean)} more"
        return f"{time}{luck}.", hours.mean
    from craftwright.app.hourly_odds import plain_standing
    from craftwright.odds.forecast import Forecast

    try:
        forecast = Forecast(job, plain_standing(choices), Goal())
        if job.plan.activity == "gather":
            return f"About {coins.show(forecast.mean('work'))} more to come.", float(job.remaining)
        cost = f"; about {coins.show(forecast.mean('cost'))} more" if job.plan.activity == "craft" else ""
        return f"{usually(forecast.hours, calendar, ' more')}{cost}.", forecast.hours.mean
    except Refusal as refusal:
        return refusal.cause, None


def _card(status: Status) -> Card:
    rules = status.rules
    coins, stats = rules.coins, status.ruleset == "hourly"
    lead = f"Day {status.day}. " + (
        f"Downtime: {status.downtime}." if status.downtime else "No downtime is open."
    )
    if not status.characters:
        return Card(status.name, lead, notes=("No one is here yet. Add a character.",))
    head = (
        "Name",
        "Stats" if stats else "Skills",
        "Coin",
        *(["Materials"] * stats),
        "Worked",
        "Left" if status.downtime else "Day",
    )
    people = tuple(
        (
            ", ".join([c.name, *c.marks]),
            c.abilities,
            coins.show(c.coin),
            *([stock_text(c, rules)] * stats),
            f"{show(c.hours_worked)} h",
            str(c.day) if c.hours_left is None else f"{show(c.hours_left)} h",
        )
        for c in status.characters
    )
    jobs = [(c, job) for c in status.characters for job in c.jobs]
    lists = {
        ("Party", head): people,
        ("Jobs", ("Job", "Crafter", "Progress", "Forecast")): tuple(
            (
                f"{j.name} #{j.number}",
                listed([c.name, *j.helpers.values()]),
                "queued" if j.queued else j.progress,
                j.forecast or "",
            )
            for c, j in jobs
        ),
        ("Waiting", ("Who", "For")): tuple(
            (c.name, j.prompt.question if j.prompt else j.waits or "") for c, j in jobs if j.prompt or j.waits
        )
        + tuple((p.waits_for, f"Proposal {p.number}: {p.detail}") for p in status.proposals),
        ("Workshops", ("Name", "Stars", "Kind")): tuple(
            (w.name, str(w.stars), listed(w.kinds) or "general") for w in status.workshops
        ),
        ("Sources", ("Name", "Suits", "In the community")): tuple(
            (s.name, listed(s.suits) or "anything", "yes" if s.in_community else "no") for s in status.sources
        ),
        ("Hirelings", ("Name", "ML", "Count", "Wage a day")): tuple(
            (h.name, str(h.ml), str(h.count), coins.show(h.wage)) for h in status.hirelings
        ),
    }
    stash = status.stash
    holds = [coins.show(stash.coin)] * bool(stash.coin) + [f"{stock_text(stash, rules)} of materials"] * bool(
        stash.materials
    )
    facts = (Figure("Party stash", listed(holds)),) if holds else ()
    return Card(
        status.name, lead, facts, tables=tuple(Table(*key, rows) for key, rows in lists.items() if rows)
    )


def stock_text(holder: HolderStatus, rules: Rules) -> str:
    parts = [f"{rules.coins.show(amount)} from {source}" for source, amount in holder.restricted.items()]
    return rules.coins.show(holder.materials) + (f" ({listed(parts)})" if parts else "")
