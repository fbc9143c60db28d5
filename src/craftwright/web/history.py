"""The Log page: the story so far, every roll, and where the money went."""

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.core.errors import Refusal
from craftwright.web.forms import FilledForm
from craftwright.web.page import PageRequest, route

router = APIRouter()


@route(router, "/log")
def log(page: PageRequest) -> Response:
    campaign, who, job, day = page.campaign, page.query("who"), page.query("job"), page.query("day")
    story = events = money = None
    view = next((name for name in ("money", "rolls") if page.query(name)), None)
    narrowing = FilledForm("filter", page.request.query_params)
    try:
        if view == "money":
            money = campaign.money(who=who, job=job, day=day)
        elif view == "rolls":
            events = campaign.log(who=who, job=job, day=day, before=page.number("before"), limit=200)
        else:
            story = campaign.story(who=who, job=job, day=day, before=page.number("before"))
    except Refusal as refusal:
        narrowing.refusal = refusal
    page.filled = page.filled or narrowing
    filters = {name: value for name, value in (("who", who), ("job", job), ("day", day)) if value}
    return page.render(
        "log.html", status=page.status(), view=view, story=story, log=events, money=money, filters=filters
    )
