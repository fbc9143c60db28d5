"""The first page of a server that has a folder of campaigns."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright import rulesets
from craftwright.app.folder import CampaignFolder
from craftwright.core.errors import Refusal, about
from craftwright.engine.options import given
from craftwright.web.forms import read_form
from craftwright.web.page import PageRequest, parts_of, route

router = APIRouter()


def _folder(page: PageRequest) -> CampaignFolder:
    page.check_gm()
    assert page.site.seats.folder is not None
    return page.site.seats.folder


def _create(page: PageRequest) -> Response:
    ruleset = rulesets.named(page.field("rules"))
    setup = given(read_form(ruleset.setup, page.posted))
    slug = _folder(page).create(page.field("name"), ruleset.name, page.field("request_id"), **setup)
    return RedirectResponse(f"{page.site.base(slug)}/", 303)


def _receive(page: PageRequest) -> Response:
    with about("file"):
        slug = _folder(page).receive(page.files("file")[0], request_id=page.field("request_id"))
    return RedirectResponse(f"{page.site.base(slug)}/", 303)


@route(router, "/upload/campaign", post=_receive, slow=True)
@route(router, "/", post=_create)
def lobby(page: PageRequest) -> Response:
    if not page.seat.is_gm:
        return RedirectResponse(f"{page.site.base(page.seat.slug)}/", 303)
    folder, campaigns, unreadable = _folder(page), [], []
    for slug in folder.slugs():
        try:
            campaigns.append((page.site.base(slug), folder.campaign(slug).status(forecasts=False)))
        except Refusal as refusal:
            unreadable.append(refusal)
    return page.render(
        "lobby.html", campaigns=campaigns, unreadable=unreadable, folder=folder.folder, parts_of=parts_of
    )
