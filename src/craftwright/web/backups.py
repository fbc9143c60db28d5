"""The GM's page of backups. It does not read the campaign, so it works when the file is damaged."""

from pathlib import Path
from urllib.parse import urlencode

from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.app.backups import dated_backups, drop_spare_copies, put_back, sound_file
from craftwright.core.errors import Unknown, about
from craftwright.core.files import File
from craftwright.web.page import PageRequest, route

router = APIRouter()


def _label(backup: Path) -> str:
    day, _, later = backup.stem.partition("-before-restore")
    if day == backup.stem:
        return day
    return f"{day}, before a backup was put back{later.replace('-', ', number ')}"


def _chosen(page: PageRequest, path: Path) -> File | Path:
    if not page.field("backup"):
        return page.files("file")[0]
    for backup in dated_backups(path):
        if backup.name == page.field("backup"):
            return backup
    raise Unknown("That backup is no longer kept.", "Choose another.", "backup")


def _put_back(page: PageRequest) -> Response:
    path, request_id = page.site.seats.path(page.slug), page.field("request_id")
    # A form that is sent twice must not wipe out what was played in between.
    with page.site.restoring[page.slug]:
        if not request_id or (page.slug, request_id) not in page.site.restored:
            with about("backup" if page.field("backup") else "file"):
                page.site.restored[page.slug, request_id] = put_back(sound_file(_chosen(page, path)), path)
            if page.site.is_shared and (room := page.site.seats.room):
                drop_spare_copies(path, room.limits.spare_copies)
        kept = page.site.restored[page.slug, request_id]
    query = urlencode({"done": page.site.news.put(page.slug, kept)})
    return RedirectResponse(f"{page.base}/desk/backups?{query}", 303)


@route(router, "/upload/backup", post=_put_back, gm=True, slow=True)
@route(router, "/desk/backups", post=_put_back, gm=True, slow=True)
def backups(page: PageRequest) -> Response:
    found = [(backup.name, _label(backup)) for backup in dated_backups(page.site.seats.path(page.slug))]
    page.home = f"{page.base}/desk/backups"
    return page.render(
        "backups.html", backups=found, kept=page.site.news.get(page.slug, page.query("done"), Path)
    )
