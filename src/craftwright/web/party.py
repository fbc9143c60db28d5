"""The pages that everyone at the table uses."""

from contextlib import suppress
from itertools import islice

from fastapi import APIRouter
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from craftwright.campaign.commands import Repair
from craftwright.campaign.records import JobRecord
from craftwright.core.errors import Refusal, Unknown
from craftwright.engine.choices import STANDING, Choices
from craftwright.exchange.markdown import to_markdown
from craftwright.web.forms import Attempt, read_form
from craftwright.web.page import PageRequest, download, page
from craftwright.web.planner import SUGGESTED

router = APIRouter()


@page(router, "/version", post=None)
def version(visit: PageRequest) -> Response:
    return PlainTextResponse(str(visit.campaign.version))


@page(router, "/")
def party(visit: PageRequest) -> Response:
    return visit.render("party.html", status=visit.status(forecasts=True))


@page(router, "/bench", post=None)
def own_bench(visit: PageRequest) -> Response:
    characters = visit.status().characters
    mine = [c for c in characters if c.id == visit.seat.who] or sorted(
        characters, key=lambda c: (not any(j.prompt for j in c.jobs), not c.jobs)
    )
    return RedirectResponse(f"{visit.base}/bench/{mine[0].number}" if mine else f"{visit.base}/", 303)


@page(router, "/bench/{number:int}")
def bench(visit: PageRequest) -> Response:
    campaign, status = visit.campaign, visit.status(forecasts=True)
    crafter = next((c for c in status.characters if c.number == visit.request.path_params["number"]), None)
    if crafter is None:
        raise Unknown("That character is not in the party.", "Go back to the party.")
    prompt = next((job.prompt for job in crafter.jobs if job.prompt), None)
    advice = None
    if prompt and prompt.purpose in STANDING:
        aim = Attempt("aim", visit.request.query_params)
        try:
            advice = campaign.advise(prompt.job, read_form(Choices, aim.fields))
        except Refusal as refusal:
            aim.refusal = refusal
        visit.attempt = visit.attempt or aim
    recent = campaign.log(who=crafter.id, limit=12).events
    return visit.render(
        "bench.html", status=status, crafter=crafter, prompt=prompt, advice=advice, recent=recent
    )


@page(router, "/job/{number:int}", slow=True)
def job(visit: PageRequest) -> Response:
    campaign, number = visit.campaign, str(visit.request.path_params["number"])
    with campaign.view() as view:
        record = view.owned(JobRecord, number, gone=True)
    if record.gone:
        return RedirectResponse(f"{visit.base}/log?job={number}", 303)
    odds = trouble = None
    try:
        odds = campaign.forecast(number)
    except Refusal as refusal:
        trouble = refusal
    status = visit.status()
    crafter = next(c for c in status.characters if c.id == record.owner)
    shown = next(job for job in crafter.jobs if job.id == record.id)
    return visit.render(
        "job.html",
        status=status,
        crafter=crafter,
        job=shown,
        choices=record.choices,
        odds=odds,
        trouble=trouble,
    )


@page(router, "/items")
def items(visit: PageRequest) -> Response:
    campaign = visit.campaign
    names = [article.name for article in islice(campaign.pack.articles.values(), SUGGESTED)]
    return visit.render("items.html", status=visit.status(), items=campaign.items().items, names=names)


@page(router, "/items/{number:int}")
def item(visit: PageRequest) -> Response:
    campaign = visit.campaign
    shown, status, repairs = (
        campaign.item(str(visit.request.path_params["number"])),
        visit.status(),
        [],
    )
    if shown.item.lost and not shown.item.gone:
        for crafter in (c for c in status.characters if visit.acts_for(c.id)):
            for field in (True, False):
                with suppress(Refusal):
                    repairs.append(
                        (
                            crafter,
                            field,
                            campaign.forecast(
                                Repair(who=crafter.id, item=shown.item.id, field=field)
                            ).card.lead,
                        )
                    )
    return visit.render("item.html", status=status, shown=shown, item=shown.item, repairs=repairs)


@page(router, "/log")
def log(visit: PageRequest) -> Response:
    campaign, who, job_name, day = visit.campaign, visit.query("who"), visit.query("job"), visit.number("day")
    entries = money = None
    narrowing = Attempt("filter", visit.request.query_params)
    try:
        if visit.query("money"):
            money = campaign.money(who=who, job=job_name, day=day)
        else:
            entries = campaign.log(who=who, job=job_name, day=day, before=visit.number("before"), limit=200)
    except Refusal as refusal:
        narrowing.refusal = refusal
    visit.attempt = visit.attempt or narrowing
    filters = {"who": who or "", "job": job_name or "", "day": day or ""}
    return visit.render("log.html", status=visit.status(), log=entries, money=money, filters=filters)


@page(router, "/report", post=None)
def report(visit: PageRequest) -> Response:
    status = visit.status()
    card = visit.campaign.report(visit.number("number")).card if status.downtimes else None
    return visit.render("report.html", status=status, card=card, markdown=card and to_markdown(card))


@page(router, "/ledger.csv", post=None)
def ledger(visit: PageRequest) -> Response:
    return download(visit.campaign.ledger().encode("utf-8-sig"), "ledger.csv", "text/csv; charset=utf-8")
