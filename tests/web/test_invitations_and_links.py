"""The host invites a GM, and a GM gives out links."""

import json

import pytest

from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.tokens import Tokens
from craftwright.core.errors import Malformed
from tests.web.serving import client_for, submit

GREYFORD = {"name": "Greyford", "rules": "hourly"}
MIRA, TOBIN = "character:1", "character:2"


def bearer(token):
    return {"authorization": f"Bearer {token}"}


@pytest.fixture
def server(tmp_path):
    client, site = client_for(CampaignFolder(tmp_path / "campaigns"), tmp_path / "links")
    return client, site.seats


@pytest.fixture
def slug(server):
    _, seats = server
    slug = seats.start(seats.invite().seats[0], "Greyford", "hourly").slug
    for name in ("Mira", "Tobin", "Wren"):
        seats.folder.campaign(slug).do(c.AddCharacter(name=name, edu=0, dex=0))
    return slug


def test_an_invitation_starts_one_campaign(server):
    client, seats = server
    invitation = client.post("/api/invitations", headers=bearer(seats.token("", "gm"))).json()
    assert invitation["link"].endswith(f"/join/{invitation['token']}")

    def start(key, **changes):
        headers = bearer(invitation["token"]) | {"idempotency-key": key}
        return client.post("/api/campaigns", json=GREYFORD | changes, headers=headers)

    assert start("a", rules="chess").json()["field"] == "rules"
    assert start("a", name=" ").json()["field"] == "name"
    made = start("a").json()
    assert start("a").json() == made
    assert start("b").json()["cause"] == "This invitation has been used."
    assert (len(seats.slugs()), seats.invitations()) == (1, [])
    gm = bearer(made["token"])
    assert client.get(f"{made['prefix']}/api/status", headers=gm).json()["name"] == "Greyford"
    assert client.get("/api/campaigns", headers=gm).json() == [made["prefix"]]
    assert client.post("/api/invitations", headers=gm).status_code == 403
    assert client.post("/api/campaigns", json=GREYFORD, headers=gm).status_code == 403


@pytest.mark.parametrize(("is_open", "code"), [(False, 401), (True, 200)])
def test_only_an_open_server_lets_in_someone_with_no_link(server, is_open, code):
    client, seats = server
    seats.is_open = is_open
    assert client.post("/api/campaigns", json=GREYFORD).status_code == code
    assert client.get("/planner").status_code == code
    assert client.post("/api/campaigns", json=GREYFORD, headers=bearer("wrong")).status_code == 401


def test_each_gm_is_revoked_alone(server, slug):
    client, seats = server
    ann, bo = (seats.issue(slug, ["gm"], name) for name in ("Ann", "Bo"))
    seats.revoke(slug, ann.holder)
    tokens = ann.token, bo.token, seats.token(slug, "gm")
    assert [client.get(f"/c/{slug}/desk", headers=bearer(t)).status_code for t in tokens] == [401, 200, 200]
    assert [link.label for link in seats.issued(slug)] == ["Bo"]


def test_one_link_opens_several_characters(server, slug):
    client, seats = server
    link = seats.issue(slug, [MIRA], "Sam")
    client.get(f"/join/{link.token}")
    assert seats.issue(slug, [MIRA, TOBIN], holder=link.holder).token == link.token
    assert "You are Mira here" in client.get(f"/c/{slug}/").text
    assert "You are Tobin here" in submit(client, "/seats", "sit-2").text
    asked = (f"/c/{slug}/api/status?seat={name}" for name in ("Mira", "Tobin", "Wren"))
    assert [client.get(path, headers=bearer(link.token)).status_code for path in asked] == [200, 200, 403]


def test_a_released_file_of_links_is_moved_in_and_its_gm_is_the_host(tmp_path):
    (released := tmp_path / "links.json").write_text(json.dumps({"gm": "old-token"}))
    for _ in range(2):
        _, site = client_for(CampaignFolder(tmp_path / "campaigns"), released)
        assert site.seats.seat("old-token").is_host
    assert not released.exists()


@pytest.mark.parametrize("name", ["links.json", "links.db"])
def test_damaged_links_are_reported_and_can_be_renewed(tmp_path, name):
    (path := tmp_path / name).write_text("Not what it should be. " * 20)
    with pytest.raises(Malformed, match="--new-links"):
        Tokens(path)
    tokens = Tokens(path, renew=True)
    assert tokens.find(tokens.token("gm")).name == "gm"
