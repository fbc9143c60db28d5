"""The tokens that a browser holds, the last one chosen first.

A token that opens several characters is kept as `TOKEN~NUMBER`, with the number of the one chosen.
"""

from starlette.requests import Request
from starlette.responses import Response

from craftwright.app.server.seats import Seat, Seats

_PREFIX = "craftwright-"
_MOST = 40


def _own_name(request: Request) -> str:
    # Cookies ignore ports, and two servers on one machine must not overwrite each other's.
    return f"{_PREFIX}{(request.scope.get('server') or ('', 0))[1]}"


def held_tokens(request: Request) -> list[str]:
    """Return the tokens in the cookies of every port, since a server may restart on another port."""
    own = _own_name(request)
    names = sorted((name for name in request.cookies if name.startswith(_PREFIX)), key=lambda n: n != own)
    tokens = (token for name in names for token in request.cookies[name].split(".") if token)
    return list(dict.fromkeys(tokens))[:_MOST]


def bare_token(token: str) -> str:
    """Return a token without the number of the character chosen."""
    return token.partition("~")[0]


def seats_opened(seats: Seats, tokens: list[str]) -> dict[Seat, str]:
    """Return the seats that tokens open, most recently chosen first, each with the token that chooses it."""
    held: dict[Seat, str] = {}
    for token in tokens:
        opened = seats.seats_of(bare_token(token))
        if len(opened) == 1:
            held.setdefault(opened[0], bare_token(token))
            continue
        choices = {seat: f"{bare_token(token)}~{seat.who.rpartition(':')[2]}" for seat in opened}
        for seat in sorted(choices, key=lambda seat: choices[seat] != token):
            held.setdefault(seat, choices[seat])
    return held


def remember(response: Response, request: Request, token: str) -> Response:
    """Make a token the browser's current one. The others are kept, as they may open other campaigns."""
    tokens = [token, *(other for other in held_tokens(request) if bare_token(other) != bare_token(token))]
    return _store(response, request, _own_name(request), tokens[:_MOST])


def forget(response: Response, request: Request, token: str) -> Response:
    for name, value in request.cookies.items():
        tokens = value.split(".")
        kept = [other for other in tokens if bare_token(other) != bare_token(token)]
        if name.startswith(_PREFIX) and kept != tokens:
            _store(response, request, name, kept)
    return response


def _store(response: Response, request: Request, name: str, tokens: list[str]) -> Response:
    secure = request.app.state.site.public
    response.set_cookie(name, ".".join(tokens), 365 * 86_400, httponly=True, samesite="lax", secure=secure)
    return response
