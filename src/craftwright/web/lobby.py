"""The first page of a server with a folder of campaigns, and the pages that start a new one."""

from typing import Any
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright import rulesets
from craftwright.app.campaign import Campaign
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import INVITED, Started
from craftwright.core.errors import Refusal, about
from craftwright.core.model import Document
from craftwright.engine.options import given
from craftwright.rulesets.commands import VERBS, OpenDowntime
from craftwright.web.cookies import remember
from craftwright.web.forms import read_form
from craftwright.web.links import remind_to_save
from craftwright.web.page import PageRequest, route
from craftwright.web.templating import guide_of

router = APIRouter()


def _folder(page: PageRequest) -> CampaignFolder:
    page.check_gm()
    assert page.site.seats.folder is not None
    return page.site.seats.folder


def _ruleset_and_setup(page: PageRequest) -> tuple[str, Document]:
    """Return the name of the ruleset that a form chose, and the options that it gave for that ruleset."""
    with about("rules"):
        ruleset = rulesets.named(page.field("rules"))
    return ruleset.name, given(read_form(ruleset.setup, page.posted))


def _create_for_host(page: PageRequest) -> Response:
    rules, setup = _ruleset_and_setup(page)
    slug = _folder(page).create(page.field("name"), rules, page.field("request_id"), **setup)
    return RedirectResponse(f"{page.site.base(slug)}/", 303)


def _finish_guided_start(page: PageRequest) -> Response:
    rules, setup = _ruleset_and_setup(page)

    def prepare(campaign: Campaign) -> None:
        for verb in guide_of(rules).verbs:
            try:
                campaign.do(read_form(VERBS[verb], page.posted, f"{verb}."))
            except Refusal as refusal:
                if refusal.field == "name":  # Several commands have a name, so say whose is at fault.
                    refusal.field = verb
                raise

    slug = _folder(page).create(page.field("name"), rules, page.field("request_id"), prepare, **setup)
    job = {field: text for field in ("name", "price") if (text := page.field(f"job.{field}").strip())}
    return RedirectResponse(f"{page.site.base(slug)}/plan?{urlencode(job)}", 303)


@route(router, "/start", post=_finish_guided_start, gm=True)
def start(page: PageRequest) -> Response:
    ruleset = rulesets.named(page.field("rules") or page.query("rules") or rulesets.WITH_CATALOGUE)
    return page.render("start.html", ruleset.name, chosen=ruleset.name, guide=guide_of(ruleset.name))


def _receive(page: PageRequest) -> Response:
    with about("file"):
        slug = _folder(page).receive(page.files("file")[0], request_id=page.field("request_id"))
    if slug in _folder(page).namesakes:
        return RedirectResponse(f"/?{urlencode({'restored': slug})}", 303)
    return RedirectResponse(f"{page.site.base(slug)}/", 303)


@route(router, "/upload/campaign", post=_receive, slow=True)
@route(router, "/", post=_create_for_host)
def lobby(page: PageRequest) -> Response:
    if page.seat.slug:
        return RedirectResponse(f"{page.site.base(page.seat.slug)}/", 303)
    if not page.seat.is_host:
        return front_page(page)
    if page.site.is_shared and page.request.method == "GET" and not page.query("restored"):
        return RedirectResponse("/host", 303)
    folder, campaigns, unreadable = _folder(page), [], []
    for slug in folder.slugs():
        try:
            campaigns.append((page.site.base(slug), folder.campaign(slug).status(forecasts=False)))
        except Refusal as refusal:
            unreadable.append((page.site.base(slug), refusal))
    found: dict[str, Any] = {"campaigns": campaigns, "unreadable": unreadable, "folder": folder.folder}
    restored = page.query("restored") or ""
    original = folder.namesakes.get(restored)
    found["namesakes"] = original and (page.site.base(restored), page.site.base(original))
    return page.render("lobby.html", **found)


def welcome(page: PageRequest, started: Started) -> Response:
    """Seat the GM of a new campaign in this browser, and show them the link that they must keep."""
    response = RedirectResponse(f"{page.site.base(started.slug)}/desk/welcome", 303)
    remind_to_save(response, page.site, started.slug)
    return remember(response, page.request, started.token)


def _start_for_new_group(page: PageRequest) -> Response:
    rules, setup = _ruleset_and_setup(page)

    def open_downtime(campaign: Campaign) -> None:
        # The form has every ruleset's fields, so read only those of the chosen one.
        campaign.do(read_form(rulesets.bench(rules).verbs[OpenDowntime.verb], page.posted))

    prepare = open_downtime if page.field("days").strip() else None
    name, request_id = page.field("name"), page.field("request_id")
    started = page.site.seats.start(page.seat, name, rules, request_id, prepare, **setup)
    return welcome(page, started)


@route(router, "/new", post=_start_for_new_group)
def front_page(page: PageRequest) -> Response:
    return page.render(
        "new_campaign.html",
        may_start=page.site.seats.may_start(page.seat),
        is_invited=page.seat.who == INVITED,
        has_campaigns=any(seat.slug for seat in page.held),
    )
