"""The GM's pages: the desk, uploads and backups."""

import json
from collections.abc import Callable
from datetime import date
from functools import partial

from fastapi import APIRouter
from starlette.responses import Response

from craftwright.app import house_rules
from craftwright.app.background.deferred import Deferred
from craftwright.app.base_rules import LATEST
from craftwright.campaign.commands.rules import Adopt
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, about
from craftwright.packs.authoring import pack_schema, starter_pack
from craftwright.web.page import PageRequest, attachment, route

router = APIRouter()


@route(router, "/desk", gm=True)
def desk(page: PageRequest) -> Response:
    page.home = f"{page.base}/desk"
    with page.campaign.view() as view:
        facts, own_pack = view.bench.desk_facts(view), bool(view.in_force.source)
    return page.render("desk.html", status=page.status(), facts=facts, own_pack=own_pack)


def _read_pack(page: PageRequest) -> Response:
    ruleset = page.campaign.rules.ruleset
    with about("pack"):
        if page.field("latest"):
            return preview_adoption(page, partial(page.campaign.adopting, LATEST))
        source = ruleset if page.field("builtin") else page.files("pack")[0]
        return preview_adoption(page, partial(house_rules.adopting, page.campaign, source))


def preview_adoption(page: PageRequest, build: Callable[[], Adopt]) -> Response:
    cards, command = house_rules.offer(page.campaign, build)
    return _preview(page, cards, command, "Adopt these rules")


def _preview(page: PageRequest, cards: list[Card], upload: object = None, action: str = "") -> Response:
    ticket = None if upload is None else page.site.uploads.put(page.slug, upload)
    return page.render("preview.html", status=page.status(), shown=cards, ticket=ticket, action=action)


def _confirm(page: PageRequest) -> Response:
    ticket = page.field("ticket")
    if (adopt := page.site.uploads.get(page.slug, ticket, Deferred)) is None:
        raise Illegal("That preview is no longer held.", "Choose the file, or make the change, again.")
    return page.tell(page.campaign.do(adopt, request_id=ticket), f"{page.base}/desk")


route(router, "/upload/pack", post=_read_pack, gm=True, slow=True)(desk)
route(router, "/desk/confirm", post=_confirm, gm=True)(desk)


@route(router, "/desk/balance", post=None, gm=True, slow=True)
def balance_report(page: PageRequest) -> Response:
    return _preview(page, [house_rules.balance_in_force(page.campaign).card])


@route(router, "/desk/verify", post=None, gm=True, slow=True)
def verify(page: PageRequest) -> Response:
    return _preview(page, [page.campaign.verify().card])


@route(router, "/desk/backup", post=None, slow=True)
def backup(page: PageRequest) -> Response:
    return page.download(page.campaign.backup(), f"{date.today()}.craft", "application/vnd.sqlite3")


@route(router, "/desk/export", post=None, slow=True)
def export(page: PageRequest) -> Response:
    return page.download(page.campaign.export_text(), f"{date.today()}.json", "application/json")


@route(router, "/desk/starter", post=None)
def starter(page: PageRequest) -> Response:
    with page.campaign.view() as view:
        text = view.in_force.source or starter_pack(view.settings.ruleset)
    return attachment(text, "house-rules.toml", "application/toml")


@route(router, "/desk/schema", post=None)
def schema(page: PageRequest) -> Response:
    text = json.dumps(pack_schema(page.campaign.rules.ruleset), indent=2)
    return attachment(text, "pack.schema.json", "application/json")
