"""The GM's pages about people: their own link, the group's link, who asks to join, and the other GMs."""

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.app.server.joining import Joining
from craftwright.app.server.seats import GUEST
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Forbidden, Illegal, Malformed, about
from craftwright.core.names import label
from craftwright.web.cookies import remember
from craftwright.web.joining import links_mark
from craftwright.web.page import PageRequest, route
from craftwright.web.site import Site
from craftwright.web.templating import TEMPLATES

MOST_OTHER_GMS = 10
_UNSAVED_COOKIE = "unsaved-gm-link"

router = APIRouter()


def remind_to_save(response: Response, site: Site, slug: str) -> None:
    """Have a campaign's pages remind this browser to save its GM's link, until they say that they have."""
    path = f"{site.base(slug)}/"
    response.set_cookie(_UNSAVED_COOKIE, "1", 365 * 86_400, path=path, httponly=True, secure=site.public)


def _must_save_link(page: PageRequest) -> bool:
    return page.seat.is_gm and (_UNSAVED_COOKIE in page.request.cookies or page.site.seats.is_heir(page.seat))


def _asking_to_join(page: PageRequest) -> list[str]:
    """Return the names of those who wait for this page's GM to let them in."""
    if not page.seat.is_gm:
        return []
    return [asked.player for asked in Joining(page.site.seats, page.slug).requests().values()]


TEMPLATES.globals.update(must_save_link=_must_save_link, asking_to_join=_asking_to_join)


def _gm_url(page: PageRequest) -> str:
    token = page.site.seats.token(page.slug, GM) if page.seat.is_first_gm else page.held[page.seat]
    return page.site.url(token)


def _add_gm(page: PageRequest) -> None:
    if not page.seat.is_first_gm:
        raise Forbidden("Only the first GM can add another.", "Ask them to do it.")
    with about("name"):
        name = label(page.field("name"))
    others = page.site.seats.other_gms(page.slug)
    if any(link.label == name for link in others):
        raise Illegal(f"{name} is already a GM.", "Their link is on this page.", "name")
    if len(others) >= MOST_OTHER_GMS:
        raise Illegal(f"A campaign can have {MOST_OTHER_GMS} other GMs at most.", "Remove one first.")
    page.site.seats.issue(page.slug, [GM], name)


def _replace_own_link(page: PageRequest, response: Response) -> Response:
    seats = page.site.seats
    if not page.seat.is_first_gm:
        return remember(response, page.request, seats.renew(page.slug, page.seat.origin).token)
    token = seats.token(page.slug, GM, renew=True)
    if page.seat.is_host and page.slug:  # The host replaces someone else's link, and stays the host.
        return response
    remind_to_save(response, page.site, page.slug)
    return remember(response, page.request, token)


def _change(page: PageRequest) -> Response:
    seats, holder, who = page.site.seats, page.field("holder"), page.field("who")
    joining, response = Joining(seats, page.slug), RedirectResponse(f"{page.base}/desk/links", 303)
    # Only the first GM handles other GMs' links. Otherwise a GM who is removed could keep a copy of one.
    if not page.seat.is_first_gm and any(link.holder == holder for link in seats.other_gms(page.slug)):
        raise Forbidden("Only the first GM can change a GM's link.", "Ask them to do it.")
    match page.field("do") or "replace":
        case "agree":
            joining.agree(holder)
        case "decline":
            joining.decline(holder)
        case "characters":
            joining.set_characters(holder, [str(each) for each in page.posted.getlist("characters")])
        case "add-gm":
            _add_gm(page)
        case "remove":
            seats.revoke(page.slug, holder)
        case "replace" if holder:
            seats.renew(page.slug, holder)
        case "replace" if who == GUEST:
            joining.replace_group_link()
        case "replace" if who == GM:
            return _replace_own_link(page, response)
        case "replace":
            seats.token(page.slug, page.campaign.as_player(who).seat, renew=True)
        case _:
            raise Malformed("That form asks for nothing that this page does.", "Reload it, and try again.")
    return response


@route(router, "/desk/links", post=_change, gm=True)
def links(page: PageRequest) -> Response:
    site, joining, mark = page.site, Joining(page.site.seats, page.slug), links_mark(page)
    return page.render(
        "links.html",
        status=page.status(),
        joining=joining,
        mark=mark,
        group_url=site.url(site.seats.token(page.slug, GUEST)),
        gm_url=_gm_url(page),
        is_first_gm=page.seat.is_first_gm,
        other_gms=page.site.seats.other_gms(page.slug),
        character_links=site.player_links(page.slug),
    )


def _saved(page: PageRequest) -> Response:
    response = RedirectResponse(f"{page.base}/desk/links", 303)
    page.site.seats.note_link_saved(page.seat)
    response.delete_cookie(_UNSAVED_COOKIE, path=f"{page.base}/")
    return response


@route(router, "/desk/welcome", post=_saved, gm=True)
def keep_your_link(page: PageRequest) -> Response:
    return page.render("welcome.html", status=page.status(), gm_url=_gm_url(page))


@route(router, "/desk/my-link", post=None, gm=True)
def link_as_a_file(page: PageRequest) -> Response:
    warning = "Keep it private: anyone who opens it is the GM."
    text = f"Your GM link for {page.status().name} on Craftwright. {warning}\n\n{_gm_url(page)}\n"
    return page.download(text, "gm-link.txt", "text/plain")
