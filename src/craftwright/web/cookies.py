"""The tokens that a browser holds, the last one chosen first."""

from starlette.requests import Request
from starlette.responses import Response

_PREFIX = "craftwright-"
_MOST = 40


def _own_name(request: Request) -> str:
    # Cookies ignore ports, and two servers on one machine must not overwrite each other's.
    return f"{_PREFIX}{(request.scope.get('server') or ('', 0))[1]}"


def held_tokens(request: Request) -> list[str]:
    """Those of every port, since a campaign may be served on another one next time."""
    own = _own_name(request)
    names = sorted((name for name in request.cookies if name.startswith(_PREFIX)), key=lambda n: n != own)
    tokens = (token for name in names for token in request.cookies[name].split(".") if token)
    return list(dict.fromkeys(tokens))[:_MOST]


def remember(response: Response, request: Request, token: str) -> Response:
    """Put a token first. Unknown ones are kept: they may be another campaign's."""
    tokens = list(dict.fromkeys([token, *held_tokens(request)]))
    return _store(response, request, _own_name(request), tokens[:_MOST])


def forget(response: Response, request: Request, token: str) -> Response:
    for name, value in request.cookies.items():
        if name.startswith(_PREFIX) and token in (tokens := value.split(".")):
            _store(response, request, name, [other for other in tokens if other != token])
    return response


def _store(response: Response, request: Request, name: str, tokens: list[str]) -> Response:
    secure = request.app.state.site.public
    response.set_cookie(name, ".".join(tokens), 365 * 86_400, httponly=True, samesite="lax", secure=secure)
    return response
