"""The page behind the group's link, where a player picks or makes a character and waits for the GM."""

import asyncio
import hashlib
from contextlib import suppress

from fastapi import APIRouter, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from craftwright.app.server.joining import Joining, JoinRequest, request_in
from craftwright.app.server.seats import IssuedLink
from craftwright.core.errors import Malformed, Refusal
from craftwright.rulesets.commands import AddCharacter
from craftwright.store.connection import stopping
from craftwright.web.acting_seat import acting_seat
from craftwright.web.cookies import bare_token, remember
from craftwright.web.forms import read_form
from craftwright.web.page import PageRequest, route
from craftwright.web.updates import HOLD_SECONDS

_LOOK_EVERY_SECONDS = 0.7

router = APIRouter()


def _joining(page: PageRequest) -> Joining:
    if page.seat.is_player:
        page.site.seats.campaign(page.slug, page.seat)  # Refuses a link whose character has gone.
    return Joining(page.site.seats, page.slug)


def _own_links(page: PageRequest) -> list[IssuedLink]:
    tokens = {bare_token(token) for token in page.held.values()}
    return [link for link in page.site.seats.issued(page.slug) if link.token in tokens]


def _own_request(page: PageRequest) -> tuple[IssuedLink, JoinRequest] | tuple[None, None]:
    for link in reversed(_own_links(page)):
        if asked := request_in(link):
            return link, asked
    return None, None


def _own_player_link(page: PageRequest) -> IssuedLink | None:
    return next((link for link in _own_links(page) if any(seat.is_player for seat in link.seats)), None)


def links_mark(page: PageRequest) -> str:
    """Return a hash that changes when someone asks to join or is answered. A player's covers only theirs."""
    links = page.site.seats.issued(page.slug) if page.seat.is_gm_of(page.slug) else _own_links(page)
    shown = [(link.holder, link.seats, link.label) for link in links]
    return hashlib.sha256(ascii(shown).encode()).hexdigest()[:16]


def _ask(page: PageRequest) -> Response:
    joining, response = _joining(page), RedirectResponse(f"{page.base}/joining", 303)
    earlier, _ = _own_request(page)
    character: str | AddCharacter = page.field("character")
    if page.field("form") == "make":
        character = read_form(AddCharacter, page.posted)
    elif not character:
        raise Malformed("No character was chosen.", "Choose one, or make a new one.", "character")
    own = _own_player_link(page)
    player = own.label if own and own.label else page.field("player")
    link = joining.ask(player, character, own.holder if own else "", page.field("request_id"))
    if earlier and earlier.holder != link.holder:
        joining.withdraw(earlier.holder)
    return remember(response, page.request, link.token)


@route(router, "/joining", post=_ask)
def joining_page(page: PageRequest) -> Response:
    joining = _joining(page)
    mark = links_mark(page)
    name, ruleset = joining.name_and_rules()
    playing = []
    for seat in page.held:
        if seat.is_player and seat.slug == page.slug:
            with suppress(Refusal):  # The character has gone.
                playing.append(page.site.seats.names(seat)[0])
    return page.render(
        "joining.html",
        ruleset,
        campaign_name=name,
        asked=_own_request(page)[1],
        own=_own_player_link(page),
        playing=list(dict.fromkeys(playing)),
        characters=[c for c in page.site.seats.players(page.slug) if c.name not in playing],
        mark=mark,
    )


@router.get("/joining/version", include_in_schema=False)
async def changes(request: Request) -> Response:
    """Answer with the `links_mark`: at once, or with `after`, when it is no longer that one."""
    page = PageRequest(request, seat=acting_seat(request, FormData()))
    shown = request.query_params.get("after")
    for _ in range(int(HOLD_SECONDS / _LOOK_EVERY_SECONDS)):
        mark = await run_in_threadpool(links_mark, page)
        if mark != shown or stopping.is_set() or await request.is_disconnected():
            break
        await asyncio.sleep(_LOOK_EVERY_SECONDS)
    return PlainTextResponse(mark)
