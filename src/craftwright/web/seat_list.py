"""The page where a browser that holds several seats chooses one."""

from contextlib import suppress

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.core.errors import Illegal, Refusal
from craftwright.web.cookies import forget, remember
from craftwright.web.page import PageRequest, route

router = APIRouter()


def _choose(page: PageRequest) -> Response:
    for seat, token in page.held.items():
        if " ".join(seat) == page.field("seat"):
            if page.field("leave"):
                return forget(RedirectResponse("/seats", 303), page.request, token)
            return remember(RedirectResponse(f"{page.site.base(seat.slug)}/", 303), page.request, token)
    raise Illegal("This browser does not hold that seat.", "Open its link again.")


@route(router, "/seats", post=_choose)
def seats(page: PageRequest) -> Response:
    named = []
    for seat in page.held:
        with suppress(Refusal):  # Its character or its campaign is gone.
            named.append((seat, *page.site.seats.names(seat)))
    return page.render("seats.html", seats=named)
