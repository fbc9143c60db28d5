"""The Town page: who makes things here, what the market pays, and where to work."""

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.core.errors import Refusal
from craftwright.web.forms import FilledForm
from craftwright.web.page import PageRequest, route
from craftwright.web.planner import suggestions

router = APIRouter()


@route(router, "/town")
def town(page: PageRequest) -> Response:
    campaign, status = page.campaign, page.status()
    clients = [character for character in status.characters if page.acts_for(character.id)]
    client = next((each for each in clients if each.id == page.query("who")), next(iter(clients), None))
    who, asking = client.id if client else None, FilledForm("quote", page.request.query_params)
    try:
        guide = campaign.town(page.query("name"), who=who)
    except Refusal as refusal:
        guide, asking.refusal = campaign.town(who=who), refusal
    page.filled = page.filled or asking
    with campaign.view() as view:
        names = suggestions(view.pack) if guide.artisans else []
    return page.render("town.html", status=status, guide=guide, clients=clients, client=client, names=names)
