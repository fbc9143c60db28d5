"""The first page of a server that has a shelf of campaigns."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.app.folder import CampaignFolder
from craftwright.core.errors import Refusal, about
from craftwright.web.page import PageRequest, page

router = APIRouter()


def _shelf(visit: PageRequest) -> CampaignFolder:
    visit.check_gm()
    assert visit.hall.shelf is not None
    return visit.hall.shelf


def _create(visit: PageRequest) -> Response:
    hourly = visit.field("rules") == "hourly"
    dice = (visit.field("preset") or None, visit.field("bands")) if hourly else (None, "")
    slug = _shelf(visit).create(
        visit.field("name"), visit.field("rules"), *dice, request_id=visit.field("request_id")
    )
    return RedirectResponse(f"{visit.hall.base(slug)}/", 303)


def _receive(visit: PageRequest) -> Response:
    with about("file"):
        slug = _shelf(visit).receive(visit.files("file")[0], request_id=visit.field("request_id"))
    return RedirectResponse(f"{visit.hall.base(slug)}/", 303)


@page(router, "/", post=_create)
def lobby(visit: PageRequest) -> Response:
    if not visit.seat.is_gm:
        return RedirectResponse(f"{visit.hall.base(visit.seat.slug)}/", 303)
    shelf, campaigns, unreadable = _shelf(visit), [], []
    for slug in shelf.slugs():
        try:
            campaigns.append((visit.hall.base(slug), shelf.campaign(slug).status(forecasts=False)))
        except Refusal as refusal:
            unreadable.append(refusal)
    return visit.render("lobby.html", campaigns=campaigns, unreadable=unreadable, folder=shelf.folder)


page(router, "/upload/campaign", post=_receive, slow=True)(lobby)
