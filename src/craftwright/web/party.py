"""The pages that everyone at the table uses: Party, Bench, Items, Town, Log and Report."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.app.server.seats import GUEST
from craftwright.campaign.state.records import Character, JobRecord
from craftwright.campaign.work.deadlines import as_typed
from craftwright.core.errors import Refusal, Unknown
from craftwright.core.model import Document
from craftwright.exchange.markdown import to_messages
from craftwright.rulesets.combined import Choices
from craftwright.web.forms import read_form
from craftwright.web.page import PageRequest, attachment, route
from craftwright.web.planner import suggestions
from craftwright.web.workpiece import workpiece

router = APIRouter()


@route(router, "/", busy=True)
def party(page: PageRequest) -> Response:
    if page.seat.who == GUEST:
        return RedirectResponse(f"{page.base}/joining", 303)
    return page.render("party.html", status=page.status(forecasts=True))


@route(router, "/bench", post=None)
def own_bench(page: PageRequest) -> Response:
    with page.campaign.view() as view:
        everyone, jobs = view.all(Character), view.jobs()
    asked, busy = {job.owner for job in jobs if job.prompt}, {job.owner for job in jobs}
    first = min(
        everyone, key=lambda c: (c.id != page.seat.who, c.id not in asked, c.id not in busy), default=None
    )
    return RedirectResponse(f"{page.base}/bench/{first.number}" if first else f"{page.base}/", 303)


@route(router, "/bench/{number:int}", busy=True)
def bench(page: PageRequest) -> Response:
    campaign, status = page.campaign, page.status(forecasts=True)
    crafter = next((c for c in status.characters if c.number == page.request.path_params["number"]), None)
    if crafter is None:
        raise Unknown("That character is not in the party.", "Go back to the party.")
    prompt = next((job.prompt for job in crafter.jobs if job.prompt), None)
    advice = None
    if prompt and prompt.advised:
        with (aim := page.query_form("aim")).catching_refusal():
            advice = campaign.advise(prompt.job, read_form(Choices, aim.fields))
    recent = campaign.log(who=crafter.id, limit=12).events
    shown: Document = {"crafter": crafter, "prompt": prompt, "advice": advice, "recent": recent}
    news = page.news if page.request.method == "GET" else None
    # The bench shows the result of work itself, in place of the usual banner.
    shown |= {"news": None, "stint": news} if news and news.is_work else {"stint": None}
    return page.render("bench.html", status=status, piece=workpiece(campaign, crafter), **shown)


@route(router, "/bench/{number:int}/add")
def bench_additions(page: PageRequest) -> Response:
    """Draw the forms that are too seldom used to be drawn on the bench after every roll."""
    number = page.request.path_params["number"]
    return page.render("bench_additions.html", status=page.status(), number=number)


@route(router, "/job/{number:int}", slow=True)
def job(page: PageRequest) -> Response:
    campaign, number = page.campaign, str(page.request.path_params["number"])
    with campaign.view() as view:
        record = view.owned(JobRecord, number, gone=True)
        typed = as_typed(view, record)
    if record.gone:
        return RedirectResponse(f"{page.base}/log?job={number}", 303)
    odds = trouble = None
    try:
        odds = campaign.forecast(number)
    except Refusal as refusal:
        trouble = refusal
    status = page.status()
    crafter = next(c for c in status.characters if c.id == record.owner)
    shown = next(job for job in crafter.jobs if job.id == record.id)
    choices = Choices.model_validate(typed)
    facts: Document = {"record": record, "choices": choices, "odds": odds, "trouble": trouble}
    return page.render("job.html", status=status, crafter=crafter, job=shown, **facts)


@route(router, "/items")
def items(page: PageRequest) -> Response:
    with page.campaign.view() as view:
        names = suggestions(view.pack)
    sheets = {sheet.id: sheet.changes for sheet in page.campaign.sheet().characters}
    held = page.campaign.items().items
    return page.render("items.html", status=page.status(), items=held, names=names, sheets=sheets)


@route(router, "/items/{number:int}")
def item(page: PageRequest) -> Response:
    shown = page.campaign.item(str(page.request.path_params["number"]))
    return page.render("item.html", status=page.status(), shown=shown, item=shown.item)


@route(router, "/report", post=None)
def report(page: PageRequest) -> Response:
    status = page.status()
    card = page.campaign.report(page.number("number")).card if status.downtimes else None
    return page.render("report.html", status=status, card=card, messages=card and to_messages(card))


@route(router, "/ledger.csv", post=None)
def ledger(page: PageRequest) -> Response:
    return attachment(page.campaign.ledger().encode("utf-8-sig"), "ledger.csv", "text/csv; charset=utf-8")


@route(router, "/log")
def log(page: PageRequest) -> Response:
    campaign, who, job, day = page.campaign, page.query("who"), page.query("job"), page.query("day")
    story = events = money = None
    view = next((name for name in ("money", "rolls") if page.query(name)), None)
    with page.query_form("filter").catching_refusal():
        if view == "money":
            money = campaign.money(who=who, job=job, day=day)
        elif view == "rolls":
            events = campaign.log(who=who, job=job, day=day, before=page.number("before"), limit=200)
        else:
            story = campaign.story(who=who, job=job, day=day, before=page.number("before"))
    filters = {name: value for name, value in (("who", who), ("job", job), ("day", day)) if value}
    return page.render(
        "log.html", status=page.status(), view=view, story=story, log=events, money=money, filters=filters
    )


@route(router, "/town")
def town(page: PageRequest) -> Response:
    campaign, status = page.campaign, page.status()
    clients = [character for character in status.characters if page.acts_for(character.id)]
    client = next((each for each in clients if each.id == page.query("who")), next(iter(clients), None))
    who, guide = client.id if client else None, None
    with page.query_form("quote").catching_refusal():
        guide = campaign.town(page.query("name"), who=who)
    guide = guide or campaign.town(who=who)
    with campaign.view() as view:
        names = suggestions(view.pack) if guide.artisans else []
    return page.render("town.html", status=status, guide=guide, clients=clients, client=client, names=names)
