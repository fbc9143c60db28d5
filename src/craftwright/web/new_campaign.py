"""The page where someone with an invitation, or anyone on an open server, starts a campaign."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright import rulesets
from craftwright.app.campaign import Campaign
from craftwright.app.server.seats import INVITED, Started
from craftwright.core.errors import about
from craftwright.engine.options import given
from craftwright.rulesets.commands import OpenDowntime
from craftwright.web.cookies import remember
from craftwright.web.forms import read_form
from craftwright.web.links import remind_to_save
from craftwright.web.page import TEMPLATES, PageRequest, parts_of, route

router = APIRouter()


def welcome(page: PageRequest, started: Started) -> Response:
    """Seat the GM of a new campaign in this browser, and show them the link that they must keep."""
    response = RedirectResponse(f"{page.site.base(started.slug)}/desk/welcome", 303)
    remind_to_save(response, page.site, started.slug)
    return remember(response, page.request, started.token)


def _start(page: PageRequest) -> Response:
    with about("rules"):
        ruleset = rulesets.named(page.field("rules"))

    def open_downtime(campaign: Campaign) -> None:
        campaign.do(read_form(OpenDowntime, page.posted))

    prepare = open_downtime if page.field("days").strip() else None
    setup = given(read_form(ruleset.setup, page.posted))
    name, request_id = page.field("name"), page.field("request_id")
    started = page.site.seats.start(page.seat, name, ruleset.name, request_id, prepare, **setup)
    return welcome(page, started)


@route(router, "/new", post=_start)
def front_page(page: PageRequest) -> Response:
    return page.render(
        "new_campaign.html",
        may_start=page.site.seats.may_start(page.seat),
        is_invited=page.seat.who == INVITED,
        has_campaigns=any(seat.slug for seat in page.held),
        parts_of=parts_of,
        pitches={name: TEMPLATES.get_template(f"{name}/start.html").module for name in rulesets.NAMES},
    )
