"""The host's page of campaigns and invitations, and the page where a campaign is moved or deleted."""

from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import HTMLResponse, RedirectResponse, Response

from craftwright.app.server.hosting import Hosting
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Forbidden, Malformed, about
from craftwright.core.names import label
from craftwright.web.cookies import forget, remember
from craftwright.web.lobby import welcome
from craftwright.web.page import PageRequest, route
from craftwright.web.templating import TEMPLATES

CAMPAIGNS_ON_A_PAGE = 50

router = APIRouter()
of_campaign = APIRouter()


def hosting_of(page: PageRequest) -> Hosting:
    hosting: Hosting = page.request.app.state.hosting
    return hosting


def check_host(page: PageRequest) -> None:
    if not page.seat.is_host:
        raise Forbidden("Only the host can do that.", "Ask whoever runs this server.")


def check_first_gm(page: PageRequest) -> None:
    """Refuse anyone but the host and the GM whom the campaign belongs to."""
    page.check_gm()
    if not page.seat.is_first_gm:
        raise Forbidden("Only the first GM can do that.", "Ask them, or the host.")


def _change_links(page: PageRequest) -> Response:
    check_host(page)
    seats = page.site.seats
    if page.field("do") == "replace-link":
        token = page.site.replace_host_link()
        return remember(RedirectResponse("/host?replaced=1", 303), page.request, token)
    if page.field("withdraw"):
        seats.revoke("", page.field("withdraw"))
    else:
        with about("label"):
            whose = label(page.field("label"))
        if all(link.label != whose for link in seats.invitations()):  # A double tap makes one.
            seats.invite(whose)
    return RedirectResponse("/host#invitations", 303)


@route(router, "/host", post=_change_links, slow=True)
def host_page(page: PageRequest) -> Response:
    check_host(page)
    search, skip = page.query("search") or "", page.number("skip") or 0
    campaigns, count = hosting_of(page).campaigns(search, skip, CAMPAIGNS_ON_A_PAGE)
    following = skip + CAMPAIGNS_ON_A_PAGE
    return page.render(
        "host.html",
        campaigns=campaigns,
        count=count,
        search=search,
        older=following < count and urlencode({"search": search, "skip": following}),
        host_url=not page.site.seats.local and page.site.url(page.held[page.seat]),
        invitations=page.site.seats.invitations()[::-1],
        room=page.site.seats.room,
    )


def _leave(page: PageRequest, headline: str, detail: str) -> Response:
    """Draw a goodbye page that needs no link, since this browser's link has just stopped working."""
    response = HTMLResponse(TEMPLATES.get_template("goodbye.html").render(headline=headline, detail=detail))
    return forget(response, page.request, page.held[page.seat])


def _change_campaign(page: PageRequest) -> Response:
    check_first_gm(page)
    seats, name = page.site.seats, hosting_of(page).describe(page.slug).name
    match page.field("do"):
        case "delete":
            hosting_of(page).delete(page.slug, page.field("name"))
            if page.seat.is_host:
                return RedirectResponse("/host?deleted=1", 303)
            return _leave(page, f"{name} has been deleted.", "Its backups and links are gone too.")
        case "hand-over":
            heir = seats.hand_over(page.slug, page.field("holder"))
            if not page.seat.is_host:
                detail = f"Your link no longer works. {heir} keeps theirs, and will be reminded to save it."
                return _leave(page, f"{name} now belongs to {heir}.", detail)
        case "replace-link":
            check_host(page)
            seats.token(page.slug, GM, renew=True)
        case _:
            raise Malformed("That form asks for nothing that this page does.", "Reload it, and try again.")
    return RedirectResponse(f"{page.base}/desk/campaign?replaced=1", 303)


@route(of_campaign, "/desk/campaign", post=_change_campaign, gm=True, slow=True)
def campaign_page(page: PageRequest) -> Response:
    """Draw the page for handing over or deleting a campaign. It works even if the file is damaged."""
    site, hosted = page.site, hosting_of(page).describe(page.slug)
    is_for_host = page.seat.is_host and not site.seats.local
    return page.render(
        "campaign.html",
        hosted=hosted,
        other_gms=[(link.holder, link.label) for link in site.seats.other_gms(page.slug)],
        gm_url=is_for_host and site.url(site.seats.token(page.slug, GM)),
        room=site.seats.room,
    )


def _move_in(page: PageRequest) -> Response:
    with about("file"):
        file = page.files("file")[0]
        started = page.site.seats.receive(page.seat, file, page.field("request_id"))
    if page.seat.is_host:
        return RedirectResponse(f"{page.site.base(started.slug)}/desk/campaign", 303)
    return welcome(page, started)


@route(router, "/upload/move", post=_move_in, slow=True)
@route(router, "/move", post=None)
def move_page(page: PageRequest) -> Response:
    return page.render("move.html", may_start=page.site.seats.may_start(page.seat))
