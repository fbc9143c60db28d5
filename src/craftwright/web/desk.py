"""The GM's pages: the desk, uploads, backups and links."""

import json
from datetime import date

import segno
from fastapi import APIRouter
from starlette.responses import RedirectResponse, Response

from craftwright.app.balance import balance, check_pack
from craftwright.app.imports import Understood
from craftwright.campaign.records import GM
from craftwright.core.card import Card
from craftwright.core.errors import Illegal, about
from craftwright.engine.pack import Pack
from craftwright.packs.authoring import pack_schema, starter_pack
from craftwright.packs.load import resolve
from craftwright.web.guard import remember
from craftwright.web.page import PageRequest, download, page

router = APIRouter()


@page(router, "/desk")
def desk(visit: PageRequest) -> Response:
    visit.check_gm()
    status = visit.status()
    kinds = (
        sorted({test.tested for test in visit.campaign.pack.tests}) if status.ruleset == "workshop" else []
    )
    return visit.render("desk.html", status=status, kinds=kinds, home=f"{visit.base}/desk")


def _read_files(visit: PageRequest) -> Response:
    visit.check_gm()
    with about("files"):
        understood = visit.campaign.read(
            *visit.files("files"), skip_unclear=visit.field("skip_unclear") == "true"
        )
    return _preview(visit, understood, [understood.card], "Import")


def _read_pack(visit: PageRequest) -> Response:
    visit.check_gm()
    current = visit.campaign.pack
    with about("pack"):
        pack = resolve(
            current.rules.ruleset if visit.field("builtin") else visit.files("pack")[0],
            current.rules.ruleset,
        )
    return _preview(visit, pack, [check_pack(pack).card, balance(pack, current).card], "Adopt these rules")


def _preview(visit: PageRequest, upload: object, cards: list[Card], action: str) -> Response:
    ticket = visit.hall.uploads.put(upload)
    return visit.render(
        "preview.html",
        status=visit.status(),
        shown=cards,
        ticket=ticket,
        action=action,
    )


def _confirm(visit: PageRequest) -> Response:
    visit.check_gm()
    uploads, ticket = visit.hall.uploads, visit.field("ticket")
    if understood := uploads.get(ticket, Understood):
        done = visit.campaign.store(understood)
    elif pack := uploads.get(ticket, Pack):
        done = visit.campaign.adopt(pack, request_id=ticket)
    else:
        raise Illegal("That upload is no longer held.", "Choose the file again.")
    return visit.tell(done, f"{visit.base}/desk")


page(router, "/upload/import", post=_read_files, slow=True)(desk)
page(router, "/upload/pack", post=_read_pack, slow=True)(desk)
page(router, "/desk/confirm", post=_confirm)(desk)


@page(router, "/desk/balance", post=None, slow=True)
def balance_report(visit: PageRequest) -> Response:
    visit.check_gm()
    cards = [balance(visit.campaign.pack).card]
    return visit.render("preview.html", status=visit.status(), shown=cards, ticket=None)


@page(router, "/desk/verify", post=None, slow=True)
def verify(visit: PageRequest) -> Response:
    visit.check_gm()
    cards = [visit.campaign.verify().card]
    return visit.render("preview.html", status=visit.status(), shown=cards, ticket=None)


@page(router, "/desk/backup", post=None, slow=True)
def backup(visit: PageRequest) -> Response:
    return download(visit.campaign.backup(), f"campaign-{date.today()}.craft", "application/vnd.sqlite3")


@page(router, "/desk/export", post=None, slow=True)
def export(visit: PageRequest) -> Response:
    return download(visit.campaign.export_text(), f"campaign-{date.today()}.json", "application/json")


@page(router, "/desk/starter", post=None)
def starter(visit: PageRequest) -> Response:
    return download(starter_pack(visit.campaign.rules.ruleset), "house-rules.toml", "application/toml")


@page(router, "/desk/schema", post=None)
def schema(visit: PageRequest) -> Response:
    return download(
        json.dumps(pack_schema(visit.campaign.rules.ruleset), indent=2),
        "pack.schema.json",
        "application/json",
    )


def _revoke(visit: PageRequest) -> Response:
    visit.check_gm()
    response, who = RedirectResponse(f"{visit.base}/desk/links", 303), visit.field("who")
    if visit.hall.keys is None:
        return response
    if who == GM:
        return remember(response, visit.request, visit.hall.token(visit.slug, GM, renew=True))
    visit.hall.token(visit.slug, visit.campaign.as_player(who).seat, renew=True)
    return response


@page(router, "/desk/links", post=_revoke)
def links(visit: PageRequest) -> Response:
    visit.check_gm()
    hall = visit.hall
    found = [*hall.player_links(visit.slug), hall.link(visit.slug, GM, "The GM")] if hall.keys else []
    coded = [(link, segno.make(link.url).svg_data_uri(scale=5, light="white")) for link in found]
    return visit.render("links.html", status=visit.status(), links=coded)
