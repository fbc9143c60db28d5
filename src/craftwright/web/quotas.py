"""Refuses a request that is past one of a shared server's limits, before its body is read."""

from collections import Counter
from collections.abc import Hashable

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from craftwright.app.server.limits import NoRoom, Room, TooOften
from craftwright.app.server.seats import INVITED, Seat
from craftwright.core.errors import Unknown
from craftwright.web.guard import campaign_and_page, is_upload, network_address, refuse
from craftwright.web.page import status_of
from craftwright.web.site import Site

_STARTS_A_CAMPAIGN = ("/new", "/upload/move", "/api/campaigns", "/api/upload/campaign")
# A full campaign can still be read, put back, handed over and deleted.
_API_THAT_ADDS = ("/api/commands/", "/api/outfit/start", "/api/upload/import", "/api/upload/pack")
_FORMS_THAT_ADD_NOTHING = (
    "/desk/campaign",
    "/desk/backups",
    "/desk/links",
    "/desk/welcome",
    "/upload/backup",
)


class Quotas:
    """Runs after the guard, which has found the seat. A visitor with no link has a seat for their address."""

    def __init__(self, app: ASGIApp, site: Site, room: Room) -> None:
        self._app, self._site, self._room = app, site, room
        self._uploading: Counter[Hashable] = Counter()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"].startswith("/static/") or scope["state"]["seat"].is_host:
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        seat: Seat = request.state.seat
        group = seat.slug or seat
        has_files = request.method == "POST" and is_upload(scope["path"])
        try:
            self._room.count_request(seat, group)
            if has_files:
                self._check_upload(group)
            if request.method == "POST":
                self._check_room(scope["path"], seat)
                if scope["path"] in _STARTS_A_CAMPAIGN and seat.who != INVITED:
                    self._room.count_try_to_start(network_address(request))
        except (NoRoom, TooOften) as refusal:
            response = refuse(request, status_of(refusal), refusal.cause, refusal.remedy)
            if isinstance(refusal, TooOften):
                response.headers["retry-after"] = str(refusal.seconds)
            await response(scope, receive, send)
            return
        uploads = Counter([group] if has_files else [])
        self._uploading += uploads
        try:
            await self._app(scope, receive, send)
        finally:
            self._uploading -= uploads

    def _check_upload(self, group: Hashable) -> None:
        if self._uploading[group] >= self._room.limits.group_uploads_at_once:
            raise TooOften("Other files are still being uploaded.", "Try again when they have arrived.", 5)
        self._room.check_disk()

    def _check_room(self, path: str, seat: Seat) -> None:
        slug, _ = campaign_and_page(path, in_folder=True)
        if slug is None:
            if is_upload(path):
                self._room.check_new_campaign(is_invited=seat.who == INVITED)
        elif _may_add(path.removeprefix(f"/c/{slug}")):
            try:
                campaign = self._site.seats.path(slug)
            except Unknown:  # The page itself says that the campaign is gone.
                return
            self._room.check_may_grow(campaign)


def _may_add(page: str) -> bool:
    """Return whether a post to this address of a campaign can make its file larger."""
    if page.startswith("/api/"):
        return page.startswith(_API_THAT_ADDS)
    return page not in _FORMS_THAT_ADD_NOTHING
