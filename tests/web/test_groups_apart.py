"""On one server, no group can see or change anything of another's."""

import re
from types import SimpleNamespace

import pytest
from fastapi import routing

from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import GUEST
from craftwright.core.files import File
from craftwright.web.acting_seat import mark_of
from craftwright.web.site import RecentThings
from tests.web.serving import client_for

MIRA = "character:1"
SECRET = "Zanzibar"


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture
def club(tmp_path):
    """An open server with our group and theirs. Everything of theirs has `SECRET` in its name."""
    folder = CampaignFolder(tmp_path / "campaigns")
    client, site = client_for(folder, tmp_path / "links")
    seats = site.seats
    seats.is_open, client.follow_redirects = True, False
    ours, theirs = (seats.start(seats.invite(n).seats[0], n, "hourly") for n in ("Ours", SECRET))
    seats.invite(f"For {SECRET}")
    for started, name in ((ours, "Mira"), (theirs, f"{SECRET} Jo")):
        folder.campaign(started.slug).do(c.AddCharacter(name=name, edu=0, dex=0))
    tokens = {
        "gm": ours.token,
        "player": seats.token(ours.slug, MIRA),
        "guest": seats.token(ours.slug, GUEST),
        "invited": seats.invite().token,
        "visitor": "",
    }
    club = SimpleNamespace(client=client, seats=seats, folder=folder, ours=ours, theirs=theirs, tokens=tokens)
    with client:  # One event loop for all the requests is much faster than one for each.
        yield club


def every_route(app):
    """Return the method and address of each route, including those that the API's description hides."""
    flatten = getattr(routing, "iter_route_contexts", list)  # Older FastAPIs keep one flat list.
    found = flatten(app.routes)
    routes = sorted({(verb, route.path) for route in found for verb in getattr(route, "methods", None) or ()})
    assert {("POST", "/c/{slug}/api/commands/undo"), ("GET", "/c/{slug}/desk"), ("GET", "/")} <= set(routes)
    return routes


def address(path, slug):
    return re.sub(r"\{[^}]+\}", "1", path.replace("{slug}", slug))


def everything_of(club, slug):
    links = club.seats.issued(slug), club.seats.token(slug, "gm"), club.seats.token(slug, MIRA)
    return club.folder.campaign(slug).export_text(), links


@pytest.mark.parametrize("who", ["gm", "player", "guest", "invited", "visitor"])
def test_every_route_of_another_campaign_is_refused_as_if_there_were_none(club, who):
    headers = bearer(club.tokens[who]) if club.tokens[who] else {}
    before = everything_of(club, club.theirs.slug)
    for method, path in every_route(club.client.app):
        if path.startswith("/c/{slug}"):
            real, missing = (
                club.client.request(method, address(path, slug), headers=headers)
                for slug in (club.theirs.slug, "no-such-campaign")
            )
            assert real.status_code == (401 if who == "visitor" else 403), path
            assert (real.status_code, real.text) == (missing.status_code, missing.text), path
    assert everything_of(club, club.theirs.slug) == before


@pytest.mark.parametrize("who", ["gm", "player", "guest", "invited", "visitor"])
def test_no_other_route_names_or_changes_another_campaign(club, who):
    headers = bearer(club.tokens[who]) if club.tokens[who] else {}
    slug, host = club.theirs.slug, club.seats.token("", "gm")
    before, invitations = everything_of(club, slug), club.seats.invitations()
    hidden = [SECRET.lower(), host.lower(), club.theirs.token.lower(), str(club.folder.folder).lower()]
    for method, path in every_route(club.client.app):
        is_ours = path.startswith("/c/{slug}")
        if is_ours and (method != "GET" or who not in ("gm", "guest")):
            continue
        fields = {"slug": slug, "campaign": slug} if method == "POST" else None
        asked = address(path, club.ours.slug if is_ours else slug)
        answer = club.client.request(method, asked, headers=headers, data=fields)
        shown = f"{answer.text} {answer.headers}".replace(asked, "").lower()
        assert [word for word in hidden if word in shown] == [], (method, path)
    assert (everything_of(club, slug), club.seats.invitations()) == (before, invitations)


def test_a_gm_who_plays_in_another_campaign_is_not_its_gm(club):
    for token in (club.ours.token, club.seats.token(club.theirs.slug, MIRA)):
        club.client.get(f"/join/{token}")
    base, as_gm = f"/c/{club.theirs.slug}", {"x-acting-as": mark_of(club.seats.seat(club.ours.token))}
    assert club.client.get(f"{base}/").status_code == 200
    for page in ("desk", "desk/backups", "desk/links", "desk/backup"):
        for headers in ({}, as_gm):
            assert club.client.get(f"{base}/{page}", headers=headers).status_code == 403
    assert club.client.get(f"/c/{club.ours.slug}/desk").status_code == 200


def test_a_campaigns_name_and_address_tell_nothing_of_the_others(club):
    theirs = club.folder.campaign(club.theirs.slug)
    copy = club.seats.receive(club.seats.invite().seats[0], File(f"{SECRET}.craft", theirs.backup()))
    assert club.folder.campaign(copy.slug).status().name == SECRET
    assert re.fullmatch(r"zanzibar-[0-9a-f]{8}", copy.slug)


def test_visitors_who_send_the_same_key_get_different_campaigns(club):
    asked = {"json": {"name": "Ours", "rules": "hourly"}, "headers": {"idempotency-key": "1"}}
    first, second = (club.client.post("/api/campaigns", **asked).json() for _ in range(2))
    assert first["prefix"] != second["prefix"]


def test_a_gm_of_a_removed_file_is_not_gm_of_the_next_campaign_at_its_address(tmp_path):
    _, site = client_for(folder := CampaignFolder(tmp_path / "campaigns"), tmp_path / "links")
    old = site.seats.token("greyford", "gm")
    assert folder.create("Greyford", "hourly") == "greyford"
    assert site.seats.seat(old) is None


def test_a_ticket_is_good_only_in_its_campaign_and_outlasts_a_busy_neighbour():
    things = RecentThings(each=4, in_all=4)
    quiet = things.put("quiet", "ours")
    busy = [things.put("busy", "theirs") for _ in range(10)]
    assert (things.get("quiet", quiet, str), things.get("busy", quiet, str)) == ("ours", None)
    assert sum(things.get("busy", ticket, str) is not None for ticket in busy) == 3
