"""The JSON API: the same use cases as the pages, for bots."""

import operator
from collections.abc import AsyncIterator
from functools import reduce
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Body, Depends, Header, Query, Request, UploadFile
from pydantic import BaseModel, Field, create_model
from starlette.responses import PlainTextResponse, Response

from craftwright import rulesets
from craftwright.api import Odds, Ranking, Result
from craftwright.app.access import check_gm
from craftwright.app.campaign import Campaign, Verified
from craftwright.app.house_rules import adoption, balance_in_force
from craftwright.app.import_offers import importing
from craftwright.app.importing.import_options import KEEP, NAMESAKES, HighQuality, ListOptions
from craftwright.app.importing.import_tables import ListTable
from craftwright.app.importing.imports import Understood, list_tables
from craftwright.app.outfit.report import OutfitPlan
from craftwright.app.outfit.request import Outfit
from craftwright.app.pack_checks.balance import Balance
from craftwright.app.play import advise, forecast, play, play_to_choice
from craftwright.app.previews.preview import Preview
from craftwright.app.reports import catalogue, inventory
from craftwright.app.reports.accounts import Money
from craftwright.app.reports.can_make import CanMake
from craftwright.app.reports.done import Done
from craftwright.app.reports.log import Feed, Log
from craftwright.app.reports.sheets import Sheets
from craftwright.app.reports.status import Status
from craftwright.app.reports.story import Story
from craftwright.app.reports.town_guide import TownGuide
from craftwright.campaign.commands.base import Command
from craftwright.campaign.work.stint import MAX_ROLLED_HOURS
from craftwright.core.model import Document, Report, build_all
from craftwright.core.names import no_match
from craftwright.engine.choices import Advice
from craftwright.engine.options import given
from craftwright.engine.ruleset import Job
from craftwright.exchange.markdown import to_markdown
from craftwright.packs.load import builtin
from craftwright.rulesets.combined import Choices
from craftwright.rulesets.commands import VERBS, Rank, Repair, Start
from craftwright.web.api_route import CAMPAIGN, ApiRoute
from craftwright.web.page import PageRequest, files_of


class Refused(BaseModel):
    cause: str
    remedy: str
    field: str | None = Field(description="The input at fault, if it is one.")


class TermsChanged(Refused):
    preview: Preview = Field(description="What the command would do now.")


async def _limit_slow_calls(request: Request) -> AsyncIterator[None]:
    async with request.app.state.scheduler.slow(request.state.seat):
        yield


def _campaign(request: Request) -> Campaign:
    page = PageRequest(request)
    campaign = page.campaign
    if (name := request.state.seat_asked) is None:
        return campaign
    with campaign.view() as view:
        seat = view.character(name, "seat").id
    for held in page.held:  # One link may open several characters.
        if held.who == seat and held.belongs_to(page.slug):
            return page.site.seats.campaign(page.slug, held)
    return campaign if seat == campaign.seat else campaign.seated(seat)


REFUSALS: dict[Any, Any] = {"4XX": {"model": Refused, "description": "A refusal. Nothing was changed."}}
router = APIRouter(prefix="/api", tags=[CAMPAIGN], route_class=ApiRoute, responses=REFUSALS)
alone = APIRouter(prefix="/api", tags=["no campaign"], route_class=ApiRoute, responses=REFUSALS)

Table = Annotated[Campaign, Depends(_campaign)]
_RETRY = "A retry with the same key acts once."
Key = Annotated[str | None, Header(alias="Idempotency-Key", description=_RETRY)]
SLOW = [Depends(_limit_slow_calls)]
_SHOWN = "The `terms` of a preview. The call then acts only if that preview still holds."
Shown = Annotated[str | None, Query(min_length=1, max_length=100, description=_SHOWN)]
_CHANGED: dict[Any, Any] = {
    409: {"model": TermsChanged, "description": "The preview no longer holds. Nothing was changed."}
}


def _one_off(rolled: bool) -> Any:
    """Return the type of a one-off job's body: the options of any ruleset, told apart by `rules`."""
    models = [
        create_model(
            f"{ruleset.name.capitalize()}{'Play' if rolled else 'OneOff'}",
            __base__=(ruleset.any_task, ruleset.rolling) if rolled else ruleset.any_task,
            rules=(Literal[ruleset.name], ...),  # type: ignore[arg-type]
            choices=(Choices, Field(default_factory=Choices)),
        )
        for ruleset in rulesets.every()
    ]
    return Annotated[reduce(operator.or_, models), Body(discriminator="rules")]


if TYPE_CHECKING:
    from typing import Any as OneOff
    from typing import Any as Play
else:
    OneOff, Play = _one_off(rolled=False), _one_off(rolled=True)

build_all()


def _job(body: OneOff) -> Job:
    task = rulesets.named(body.rules).any_task
    return task.model_validate(given(body, *task.model_fields)).job(builtin(body.rules))


def _dice(body: Play) -> Document:
    return given(body, *rulesets.named(body.rules).rolling.model_fields)


@alone.post("/odds", dependencies=SLOW, response_model=Odds)
def one_off_odds(body: OneOff) -> Report:
    """The exact odds of a job."""
    return forecast(_job(body), body.choices)


@alone.post("/play", dependencies=SLOW, response_model=Result)
def one_off_play(body: Play) -> Report:
    """Play a job to its end."""
    return play(_job(body), choices=body.choices, most_hours=MAX_ROLLED_HOURS, **_dice(body))


@alone.post("/advice", dependencies=SLOW)
def one_off_advice(body: Play) -> Advice:
    """Advice on the choice that a job has come to, after any dice that are given."""
    return advise(play_to_choice(_job(body), **_dice(body)), body.choices)


@alone.get("/catalogue")
def builtin_articles(search: str = "", trade: str | None = None) -> catalogue.Catalogue:
    """Search the built-in articles."""
    return catalogue.articles(search, trade=trade)


@alone.get("/campaigns")
def campaigns(request: Request) -> list[str]:
    """The address under which each campaign that you may see has its `/api`."""
    site, seat = request.app.state.site, request.state.seat
    return [site.base(slug) for slug in site.seats.slugs_for(seat)]


@router.get("/status")
def status(table: Table) -> Status:
    """Everyone's coin, stock, hours and jobs, and every open prompt and proposal."""
    return table.status()


@router.get("/log")
def log(
    table: Table,
    who: str | None = None,
    job: str | None = None,
    day: str | None = None,
    before: int | None = None,
    limit: Annotated[int, Query(le=1000)] = 40,
) -> Log:
    return table.log(who=who, job=job, day=day, before=before, limit=limit)


@router.get("/story")
def story(
    table: Table,
    who: str | None = None,
    job: str | None = None,
    day: str | None = None,
    before: int | None = None,
    limit: Annotated[int, Query(le=200)] = 30,
) -> Story:
    """The log as a line for each thing done, grouped by day."""
    return table.story(who=who, job=job, day=day, before=before, limit=limit)


@router.get("/town")
def town(table: Table, name: str | None = None, who: str | None = None) -> TownGuide:
    """The artisans, market and places to work. With an article's `name`, each artisan's fee and day."""
    return table.town(name, who=who)


@router.get("/events")
def events(table: Table, after: int = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 200) -> Feed:
    """What has happened since event `after`. Send `last` as the next call's `after`."""
    return table.events(after, limit=limit)


@router.get("/money", dependencies=SLOW)
def money(table: Table, who: str | None = None, job: str | None = None, day: str | None = None) -> Money:
    return table.money(who=who, job=job, day=day)


@router.get("/items")
def items(table: Table, who: str | None = None) -> inventory.Inventory:
    return table.items(who)


@router.get("/items/{item}")
def item(table: Table, item: str) -> inventory.ItemCard:
    return table.item(item)


@router.get("/sheet")
def sheet(table: Table, who: str | None = None) -> Sheets:
    """What to change on each character's Foundry sheet since it was last imported."""
    return table.sheet(who)


@router.get("/articles")
def articles(table: Table, search: str = "", trade: str | None = None) -> catalogue.Catalogue:
    return table.articles(search, trade=trade)


@router.get("/can-make")
def can_make(table: Table, who: str | None = None) -> CanMake:
    """What can be made from the ingredients and tools that the party carries."""
    return table.can_make(who)


@router.get("/rank", dependencies=SLOW, response_model=Ranking)
def rank(table: Table, asked: Annotated[Rank, Query()]) -> Any:
    return table.rank(**given(asked))


@router.post("/plan", dependencies=SLOW, response_model=Odds)
def plan(table: Table, command: Start) -> Any:
    """The odds of the job that `start` would begin."""
    return table.forecast(command)


@router.post("/outfit", dependencies=SLOW)
def outfit(table: Table, asked: Outfit) -> OutfitPlan:
    """The party's plan. Nothing is stored."""
    options = given(asked)
    return table.outfit(*options.pop("wants", ()), **options)


@router.post("/outfit/start", dependencies=SLOW, responses=_CHANGED)
def start_outfit(
    table: Table, asked: Outfit, token: str | None = None, terms: Shown = None, key: Key = None
) -> Done:
    """Start the party's plan. With the `token` of a plan that was shown, any other is refused."""
    (found := outfit(table, asked)).check_can_start(token)
    return table.do(found.command, request_id=key, terms=terms)


@router.post("/preview/outfit", dependencies=SLOW)
def preview_outfit(table: Table, asked: Outfit, token: str | None = None) -> Preview:
    """What starting the party's plan would do. Nothing is stored."""
    (found := outfit(table, asked)).check_can_start(token)
    return table.preview(found.command)


@router.get("/sets")
def sets(table: Table) -> catalogue.Sets:
    return table.sets()


@router.post("/plan-repair", dependencies=SLOW, response_model=Odds)
def plan_repair(table: Table, command: Repair) -> Any:
    return table.forecast(command)


@router.post("/jobs/{job}/odds", dependencies=SLOW, response_model=Odds)
def job_odds(table: Table, job: str, choices: Choices | None = None) -> Any:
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
    return balance_in_force(table)


class _ImportQuery(ListOptions):
    quality_means: HighQuality = None
    namesakes: Annotated[list[str], NAMESAKES] = []  # A query has no mappings.
    keep: Annotated[list[str], KEEP] = []


class _ImportOnTerms(_ImportQuery):
    terms: Annotated[str | None, Field(min_length=1, max_length=100, description=_SHOWN)] = None


Importing = Annotated[_ImportQuery, Query()]


@router.post("/upload/read", dependencies=SLOW)
def read_files(table: Table, files: list[UploadFile], asked: Importing) -> Understood:
    """Show what price lists or Foundry files hold. Nothing is stored."""
    return table.read(*files_of(files), **given(asked))


@router.post("/upload/tables", dependencies=SLOW)
def find_tables(
    table: Table, files: list[UploadFile], asked: Annotated[ListOptions, Query()]
) -> list[ListTable]:
    """List the tables and columns of price lists, with any question about each. Nothing is stored."""
    check_gm(table.seat)
    return list_tables(files_of(files), table.pack, asked)


@router.post("/upload/import", dependencies=SLOW, responses=_CHANGED)
def import_files(
    table: Table, files: list[UploadFile], asked: Annotated[_ImportOnTerms, Query()], key: Key = None
) -> Done:
    command = importing(table, files_of(files), given(asked, *_ImportQuery.model_fields))
    return table.do(command, request_id=key, terms=asked.terms)


@router.post("/preview/import", dependencies=SLOW)
def preview_import(table: Table, files: list[UploadFile], asked: Importing) -> Preview:
    """What importing these files would do. Nothing is stored."""
    return table.preview(importing(table, files_of(files), given(asked)))


@router.post("/upload/pack", dependencies=SLOW, responses=_CHANGED)
def adopt(table: Table, pack: UploadFile, terms: Shown = None, key: Key = None) -> Done:
    return table.do(adoption(table, files_of([pack])[0]), request_id=key, terms=terms)


@router.post("/preview/pack", dependencies=SLOW)
def preview_pack(table: Table, pack: UploadFile) -> Preview:
    """What adopting this pack would do. Nothing is stored."""
    return table.preview(adoption(table, files_of([pack])[0]))


for verb, model in VERBS.items():

    def endpoint(table: Table, command: Command, terms: Shown = None, key: Key = None) -> Done:
        return table.do(command, request_id=key, terms=terms)

    def preview(table: Table, command: Command) -> Preview:
        return table.preview(command)

    endpoint.__annotations__["command"] = preview.__annotations__["command"] = model
    router.post(f"/commands/{verb}", name=verb, description=model.summary(), responses=_CHANGED)(endpoint)
    about = f"What `{verb}` would do. Nothing is stored, and no dice are rolled."
    router.post(f"/preview/{verb}", name=f"preview-{verb}", description=about)(preview)


@router.post("/preview/{verb}", include_in_schema=False)
@router.post("/commands/{verb}", include_in_schema=False)
def unknown_command(verb: str) -> None:
    raise no_match(verb, list(VERBS), "command")
