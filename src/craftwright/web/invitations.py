"""The API's calls that let a new group in: an invitation, and the campaign that is started with it."""

from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import BaseModel, ConfigDict, Field

from craftwright import rulesets
from craftwright.core.errors import Forbidden, about
from craftwright.core.names import label
from craftwright.web.api import REFUSALS, Key
from craftwright.web.site import Site

router = APIRouter(prefix="/api", tags=["no campaign"], responses=REFUSALS)


class InvitationAsked(BaseModel):
    model_config = ConfigDict(extra="forbid")
    label: Annotated[str, Field(description="Whom it is for. Only the host sees this.")] = ""


class Invitation(BaseModel):
    token: str
    link: str


class CampaignAsked(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: str
    rules: Annotated[str, Field(description=" or ".join(rulesets.NAMES))]


class NewCampaign(BaseModel):
    prefix: Annotated[str, Field(description="The address under which the campaign has its pages and API.")]
    token: Annotated[str, Field(description="The GM's token. Keep it: it is the only way back in.")]
    link: Annotated[str, Field(description="The GM's link, which holds that token.")]


@router.post("/invitations")
def invite(request: Request, asked: InvitationAsked | None = None) -> Invitation:
    """Make an invitation, with which someone can start one campaign. Only the host may."""
    site: Site = request.app.state.site
    if not request.state.seat.is_host:
        raise Forbidden("Only the host can make an invitation.", "Ask whoever runs this server for one.")
    with about("label"):
        token = site.seats.invite(label(asked.label) if asked and asked.label else "").token
    return Invitation(token=token, link=site.url(token))


@router.post("/campaigns")
def start_campaign(request: Request, asked: CampaignAsked, key: Key = None) -> NewCampaign:
    """Start a campaign, and become its GM. This needs an invitation's token, unless the server is open."""
    site: Site = request.app.state.site
    with about("rules"):
        rules = rulesets.named(asked.rules).name
    slug, token = site.seats.start(request.state.seat, asked.name, rules, key or "")
    return NewCampaign(prefix=site.base(slug), token=token, link=site.url(token))
