"""Keeps a page, and each form on it, with the seat that the page was drawn for.

One browser may hold several people's links, and its cookie says only which was chosen last. So each form
names its seat in a hidden field, and the script that refreshes an open page names it in a header.
"""

import hashlib

from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response

from craftwright.app.server.seats import Seat, another_campaign
from craftwright.core.errors import Forbidden
from craftwright.web.cookies import remember

FIELD = "acting_as"
HEADER = "x-acting-as"


def mark_of(seat: Seat) -> str:
    """Return a short name for a seat. It is no secret, and gives no rights without the seat's token."""
    return hashlib.sha256(ascii(tuple(seat)).encode()).hexdigest()[:16]


def acting_seat(request: Request, posted: FormData) -> Seat:
    """Return the seat that a request acts as.

    Raises:
        Forbidden: The request names a seat that the browser does not hold, or it is a form that names none
            and the browser holds several.
    """
    usual: Seat = request.state.seat
    held: list[Seat] = list(request.state.held) or [usual]
    named = posted.get(FIELD) or request.headers.get(HEADER)
    if not named:
        if request.method == "POST" and len(held) > 1:
            raise Forbidden(
                "Nothing was changed. This browser holds several seats, and that form names no seat.",
                "Reload the page, and try again.",
            )
        return usual
    for seat in held:
        if mark_of(seat) == named:
            slug = request.path_params.get("slug")
            if slug is not None and not seat.belongs_to(slug):
                raise another_campaign()
            return seat
    raise Forbidden(
        "Nothing was changed. That page was opened with a link that this browser no longer holds.",
        "Open that person's link again. If it was revoked, ask the GM for the new one.",
    )


def stay_seated(response: Response, request: Request, seat: Seat) -> Response:
    """Make a posted form's seat the browser's current one, so that the next page is for the same person."""
    if seat == request.state.seat or "set-cookie" in response.headers:
        return response
    return remember(response, request, request.state.held[seat])
