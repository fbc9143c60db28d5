"""The GM's import: choose files, say how they are to be read, see every row, and store them."""

from typing import NamedTuple

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.app.background.deferred import Deferred
from craftwright.app.import_offers import offer_import
from craftwright.app.importing.import_options import ImportOptions
from craftwright.app.importing.imports import list_tables
from craftwright.core.errors import Illegal, Refusal, about
from craftwright.core.files import File
from craftwright.engine.options import given
from craftwright.web.desk import desk
from craftwright.web.forms import Fields, FilledForm, read_form
from craftwright.web.page import PageRequest, route

router = APIRouter()


class _Upload(NamedTuple):
    """Files that are held for their preview, how they were read, and any command that would store them."""

    files: list[File]
    asked: ImportOptions
    command: Deferred | None


def _with_worths(posted: Fields) -> Fields:
    """Return the posted fields, with each `worth.COLUMN` field also given as that column's role."""
    roles = [
        (f"columns.{place}", f"{place}={worth}")
        for name, value in posted.items()
        if (place := name.removeprefix("worth.")) != name and (worth := str(value).strip())
    ]
    return Fields([*posted.multi_items(), *roles])


def _import(page: PageRequest) -> Response:
    asked, ticket = read_form(ImportOptions, _with_worths(page.posted)), page.field("ticket")
    if not ticket:
        return _preview(page, page.files("files"), asked)
    if (held := page.site.uploads.get(page.slug, ticket, _Upload)) is None:
        raise Illegal("That preview is no longer held.", "Choose the file again.")
    # Only what was shown is stored, so a choice that was changed since is previewed first.
    is_as_shown = asked.model_dump(mode="json") == held.asked.model_dump(mode="json")
    if page.field("store") and held.command and is_as_shown:
        try:
            return page.tell(page.campaign.do(held.command, request_id=ticket), f"{page.base}/desk")
        except Refusal as refusal:
            if refusal.field != "keep":
                raise
            # A figure has changed since the preview, so the questions are put afresh.
            return _preview(page, held.files, asked.model_copy(update={"keep": ()}))
    return _preview(page, held.files, asked)


def _preview(page: PageRequest, files: list[File], asked: ImportOptions) -> Response:
    understood = command = doubt = None
    try:
        with about("files"):
            understood, command = offer_import(page.campaign, files, given(asked))
    except Refusal as refusal:
        if refusal.field not in ImportOptions.model_fields:
            raise
        doubt = refusal
    page.filled = FilledForm("confirm", page.posted)
    return page.render(
        "import.html",
        status=page.status(),
        ticket=page.site.uploads.put(page.slug, _Upload(files, asked, command)),
        understood=understood,
        doubt=doubt,
        tables=understood.tables if understood else list_tables(files, page.campaign.pack, asked),
        namesakes=[*asked.namesakes, *(understood.namesakes if understood else [])],
    )


route(router, "/upload/import", post=_import, gm=True, slow=True)(desk)
