"""The JSON API: the same use cases as the pages, for bots."""

import inspect
from collections.abc import AsyncIterator
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Header, Query, Request, UploadFile
from pydantic import BaseModel, Field
from starlette.responses import PlainTextResponse, Response

from craftwright.app import accounts, catalogue, inventory
from craftwright.app import log as logbook
from craftwright.app.balance import Balance, balance
from craftwright.app.campaign import Campaign, Verified
from craftwright.app.imports import Understood
from craftwright.app.odds import Advice, advise, forecast
from craftwright.app.play import play, play_to_choice
from craftwright.app.sketch import Sketch
from craftwright.app.status import Status
from craftwright.campaign.commands import VERBS, Command, Repair, Start
from craftwright.campaign.work import MAX_ROLLED_HOURS
from craftwright.core.errors import TooLarge
from craftwright.core.files import File
from craftwright.core.model import Report, Words, build_all
from craftwright.core.names import no_match
from craftwright.engine.choices import Choices
from craftwright.exchange.markdown import to_markdown
from craftwright.rulesets.hourly.odds.chain import rough_hours
from craftwright.rulesets.hourly.odds.report import HourlyOdds
from craftwright.rulesets.hourly.results import HourlyResult, WorkshopResult
from craftwright.rulesets.hourly.rules.job import HourlyJob
from craftwright.rulesets.workshop.odds import ranking
from craftwright.rulesets.workshop.odds.report import WorkshopOdds
from craftwright.web.page import PageRequest


class Refused(BaseModel):
    cause: str
    remedy: str
    field: str | None = Field(description="The input at fault, if it is one.")


async def _take_turn(request: Request) -> AsyncIterator[None]:
    async with request.app.state.lanes.slow:
        yield


def _campaign(request: Request) -> Campaign:
    return PageRequest(request).campaign


_REFUSALS: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refused, "description": "A refusal. Nothing was changed."}
}
router = APIRouter(prefix="/api", tags=["campaign"], responses=_REFUSALS)
alone = APIRouter(prefix="/api", tags=["no campaign"], responses=_REFUSALS)

Table = Annotated[Campaign, Depends(_campaign)]
Key = Annotated[
    str | None, Header(alias="Idempotency-Key", description="A retry with the same key acts once.")
]
Odds = HourlyOdds | WorkshopOdds
SLOW = [Depends(_take_turn)]


class Play(Sketch):
    dice: Words = ()
    outcomes: Words = ()
    seed: int | None = None


build_all()


@alone.post("/odds", dependencies=SLOW)
def one_off_odds(sketch: Sketch) -> Odds:
    """The exact odds of a job."""
    return forecast(sketch.job(), sketch.choices)


@alone.post("/play", dependencies=SLOW)
def one_off_play(sketch: Play) -> HourlyResult | WorkshopResult:
    """Play a job to its end."""
    job = sketch.job()
    if isinstance(job, HourlyJob) and job.plan.can_progress and rough_hours(job, ()) > MAX_ROLLED_HOURS:
        raise TooLarge(
            f"The server plays jobs of up to {MAX_ROLLED_HOURS:,} hours.",
            "Play this one from the command line.",
        )
    return play(job, dice=sketch.dice, outcomes=sketch.outcomes, seed=sketch.seed, choices=sketch.choices)


@alone.post("/advice", dependencies=SLOW)
def one_off_advice(sketch: Play) -> Advice:
    """Which Bad Thing to take, or how to split the diamonds of the roll in `dice`."""
    job = sketch.job()
    return advise(job if isinstance(job, HourlyJob) else play_to_choice(job, sketch.dice), sketch.choices)


@alone.get("/catalogue")
def builtin_articles(search: str = "", trade: str | None = None) -> catalogue.Catalogue:
    """Search the built-in articles."""
    return catalogue.articles(search, trade=trade)


@alone.get("/campaigns")
def campaigns(request: Request) -> list[str]:
    """The address under which each campaign that you may see has its `/api`."""
    visit = PageRequest(request)
    return [
        visit.hall.base(slug) for slug in visit.hall.slugs() if visit.seat.is_gm or visit.seat.slug == slug
    ]


@router.get("/status")
def status(table: Table) -> Status:
    """Everyone's coin, stock, hours and jobs, and every open prompt and proposal."""
    return table.status()


@router.get("/log")
def log(
    table: Table,
    who: str | None = None,
    job: str | None = None,
    day: int | None = None,
    before: int | None = None,
    limit: Annotated[int, Query(le=1000)] = 40,
) -> logbook.Log:
    return table.log(who=who, job=job, day=day, before=before, limit=limit)


@router.get("/money", dependencies=SLOW)
def money(
    table: Table, who: str | None = None, job: str | None = None, day: int | None = None
) -> accounts.Money:
    return table.money(who=who, job=job, day=day)


@router.get("/items")
def items(table: Table, who: str | None = None) -> inventory.Inventory:
    return table.items(who)


@router.get("/items/{item}")
def item(table: Table, item: str) -> inventory.ItemCard:
    return table.item(item)


@router.get("/articles")
def articles(table: Table, search: str = "", trade: str | None = None) -> catalogue.Catalogue:
    return table.articles(search, trade=trade)


@router.get("/rank", dependencies=SLOW)
def rank(table: Table, who: str, stars: int | None = None) -> ranking.Ranking:
    return table.rank(who, stars=stars)


@router.post("/plan", dependencies=SLOW)
def plan(table: Table, command: Start) -> Odds:
    """The odds of the job that `start` would begin."""
    return table.forecast(command)


@router.post("/plan-repair", dependencies=SLOW)
def plan_repair(table: Table, command: Repair) -> Odds:
    return table.forecast(command)


@router.post("/jobs/{job}/odds", dependencies=SLOW)
def job_odds(table: Table, job: str, choices: Choices | None = None) -> Odds:
    return table.forecast(job, choices)


@router.post("/jobs/{job}/advice", dependencies=SLOW)
def job_advice(table: Table, job: str, choices: Choices | None = None) -> Advice:
    return table.advise(job, choices)


@router.get("/report")
def report(table: Table, number: int | None = None) -> Report:
    return table.report(number)


@router.get("/report.md", response_class=PlainTextResponse)
def report_markdown(table: Table, number: int | None = None) -> str:
    return to_markdown(table.report(number).card)


@router.get("/ledger.csv", response_class=Response, dependencies=SLOW)
def ledger(table: Table) -> Response:
    return Response(table.ledger(), media_type="text/csv; charset=utf-8")


@router.get("/export", dependencies=SLOW)
def export(table: Table) -> Response:
    return Response(table.export_text(), media_type="application/json")


@router.get("/verify", dependencies=SLOW)
def verify(table: Table) -> Verified:
    return table.verify()


@router.get("/balance", dependencies=SLOW)
def balance_report(table: Table) -> Balance:
    return balance(table.pack)


def _files(uploads: list[UploadFile]) -> list[File]:
    return [File(upload.filename or "upload", upload.file.read()) for upload in uploads]


@router.post("/upload/read", dependencies=SLOW)
def read_files(table: Table, files: list[UploadFile], skip_unclear: bool = False) -> Understood:
    """Show what price lists or Foundry files hold. Nothing is stored."""
    return table.read(*_files(files), skip_unclear=skip_unclear)


@router.post("/upload/import", dependencies=SLOW)
def import_files(table: Table, files: list[UploadFile], skip_unclear: bool = False) -> logbook.Done:
    return table.store(table.read(*_files(files), skip_unclear=skip_unclear))


@router.post("/upload/pack", dependencies=SLOW)
def adopt(table: Table, pack: UploadFile, key: Key = None) -> logbook.Done:
    return table.adopt(_files([pack])[0], request_id=key)


def _add_command(verb: str, model: type[Command]) -> None:
    def endpoint(table: Table, command: Command, key: Key = None) -> logbook.Done:
        return table.do(command, request_id=key)

    endpoint.__annotations__["command"] = model
    router.add_api_route(
        f"/commands/{verb}", endpoint, methods=["POST"], name=verb, description=inspect.getdoc(model)
    )


for name, command_model in VERBS.items():
    _add_command(name, command_model)


@router.post("/commands/{verb}", include_in_schema=False)
def unknown_command(verb: str) -> None:
    raise no_match(verb, list(VERBS), "command")
