"""The API's calls for hosting: inviting groups, and starting, moving or deleting theirs."""

from datetime import date
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, UploadFile
from pydantic import BaseModel, ConfigDict, Field
from starlette.responses import JSONResponse, Response

from craftwright import rulesets
from craftwright.app.server.seats import Started
from craftwright.campaign.state.records import GM
from craftwright.core.errors import about
from craftwright.core.names import label
from craftwright.web import desk
from craftwright.web.api import REFUSALS, SLOW, Key
from craftwright.web.asker import with_workers
from craftwright.web.host_pages import check_first_gm, check_host, hosting_of
from craftwright.web.page import PageRequest, files_of
from craftwright.web.site import Site

router = APIRouter(prefix="/api", tags=["hosting"], responses=REFUSALS)
of_campaign = APIRouter(prefix="/api", tags=["hosting"], responses=REFUSALS)


class HostedCampaign(BaseModel):
    prefix: str
    name: str
    rules: str
    size: Annotated[int, Field(description="The size of its file, in bytes.")]
    changed: date
    trouble: Annotated[str, Field(description="Why it cannot be read or backed up. Usually empty.")]


class HostedCampaigns(BaseModel):
    campaigns: list[HostedCampaign]
    count: Annotated[int, Field(description="How many match, including those that are not listed.")]


class UnusedInvitation(BaseModel):
    id: str
    label: str
    made: date
    link: str


class InvitationAsked(BaseModel):
    model_config = ConfigDict(extra="forbid")
    label: Annotated[str, Field(description="Whom it is for. Only the host sees this.")] = ""


class NewLink(BaseModel):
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


def _hosts_page(request: Request) -> PageRequest:
    check_host(page := PageRequest(request))
    return page


ByHost = Annotated[PageRequest, Depends(_hosts_page)]


def _new_campaign(site: Site, started: Started) -> NewCampaign:
    return NewCampaign(prefix=site.base(started.slug), token=started.token, link=site.url(started.token))


@router.get("/host/campaigns", dependencies=SLOW)
def list_campaigns(
    page: ByHost,
    search: str = "",
    skip: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> HostedCampaigns:
    """List the campaigns, the one changed last first. Only the host may."""
    found, count = hosting_of(page).campaigns(search.strip(), skip, limit)
    listed = [HostedCampaign(prefix=page.site.base(each.slug), **each._asdict()) for each in found]
    return HostedCampaigns(campaigns=listed, count=count)


@router.post("/host/link")
def replace_host_link(page: ByHost) -> NewLink:
    """Give the host a new link, and stop the old one from working. Only the host may."""
    token = page.site.replace_host_link()
    return NewLink(token=token, link=page.site.url(token))


@router.get("/invitations")
def list_invitations(page: ByHost) -> list[UnusedInvitation]:
    """List the invitations that have not been used. Only the host may."""
    return [
        UnusedInvitation(
            id=each.holder,
            label=each.label,
            made=date.fromisoformat(each.made),
            link=page.site.url(each.token),
        )
        for each in page.site.seats.invitations()
    ]


@router.delete("/invitations/{id}", status_code=204)
def withdraw_invitation(page: ByHost, id: str) -> None:
    """Make an invitation stop working. Only the host may."""
    page.site.seats.revoke("", id)


@router.post("/upload/campaign", response_model=NewCampaign)
async def move_in(request: Request, file: UploadFile, key: Key = None) -> Response:
    """Start a campaign from a backup or an export, and become its GM. This uses up an invitation."""
    page = PageRequest(request)

    def receive() -> Response:
        with about("file"):
            started = page.site.seats.receive(page.seat, files_of([file])[0], key or "")
        return JSONResponse(_new_campaign(page.site, started).model_dump())

    return await with_workers(request, lambda: request.app.state.scheduler.slowly(page.seat, receive))


@of_campaign.get("/backup", dependencies=SLOW, response_class=Response)
def download_campaign(request: Request, slug: str) -> Response:
    """Download the campaign's file, which any other server can take in."""
    return desk.backup(PageRequest(request))


@of_campaign.post("/gm-link")
def replace_gm_link(page: ByHost, slug: str) -> NewLink:
    """Give the first GM a new link, and stop the old one from working. Only the host may."""
    page.site.seats.path(slug)  # Refuses a campaign that does not exist.
    token = page.site.seats.token(slug, GM, renew=True)
    return NewLink(token=token, link=page.site.url(token))


@of_campaign.delete("/campaign", status_code=204)
def delete_campaign(request: Request, slug: str, name: str) -> None:
    """Delete the campaign for good, with its backups and links. Give its `name` to confirm."""
    check_first_gm(page := PageRequest(request))
    hosting_of(page).delete(slug, name)


@router.post("/invitations")
def invite(page: ByHost, asked: InvitationAsked | None = None) -> NewLink:
    """Make an invitation, with which someone can start one campaign. Only the host may."""
    with about("label"):
        token = page.site.seats.invite(label(asked.label) if asked and asked.label else "").token
    return NewLink(token=token, link=page.site.url(token))


@router.post("/campaigns")
def start_campaign(request: Request, asked: CampaignAsked, key: Key = None) -> NewCampaign:
    """Start a campaign, and become its GM. This needs an invitation's token, unless the server is open."""
    site: Site = request.app.state.site
    with about("rules"):
        rules = rulesets.named(asked.rules).name
    return _new_campaign(site, site.seats.start(request.state.seat, asked.name, rules, key or ""))
