"""The table behind a proxy: who is let in, as whom, and with what share."""

import asyncio
import shlex
import threading
from datetime import date, timedelta

import pytest
from starlette.responses import Response

import craftwright as cw
from craftwright import commands as c
from craftwright.app.backups import keep_backup
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import Seat
from craftwright.app.server.tokens import Tokens
from craftwright.web.guard import MAX_OPEN, MAX_RUNNING, Guard
from craftwright.web.scheduler import Scheduler
from tests.support import refused, state
from tests.web.serving import client_for, serving, submit

HOME = "https://table.example"
MIRA, TOBIN = "character:1", "character:2"


@pytest.fixture
def public(hourly, tmp_path):
    return client_for(hourly, tmp_path / "keys.json", HOME)


def bearer(site, who):
    return {"authorization": f"Bearer {site.seats.token('', who)}"}


def join(client, site, who, slug=""):
    return client.get(f"/join/{site.seats.token(slug, who)}")


@pytest.mark.parametrize(
    "header", ["Forwarded", "X-Forwarded-For", "X-Forwarded-Port", "X-Real-IP", "Via", "CF-Connecting-IP"]
)
def test_plain_serve_refuses_a_forwarded_request(hourly, header):
    response = client_for(hourly)[0].get("/api/export", headers={header: "127.0.0.1"})
    assert (response.status_code, "--public-url" in response.json()["remedy"]) == (403, True)


def test_on_plain_serve_a_token_has_only_its_own_rights(hourly):
    client, site = client_for(hourly)
    assert site.seats.token("", MIRA) in client.get("/desk/links").text
    sent = [{}, bearer(site, MIRA), {"authorization": "Bearer wrong"}]
    assert [client.get("/api/export", headers=headers).status_code for headers in sent] == [200, 403, 401]


@pytest.mark.parametrize("host", ["table.example", "127.0.0.1:8000"])
def test_behind_a_proxy_only_the_public_origin_posts_and_only_with_a_token(public, hourly, host):
    (client, site), before = public, state(hourly)
    assert client.get("/", headers={"host": host}).status_code == 401
    headers = bearer(site, "gm") | {"host": host, "x-forwarded-for": "127.0.0.1"}

    def undo(origin):
        return client.post("/api/commands/undo", json={}, headers=headers | {"origin": origin}).status_code

    assert {undo(origin) for origin in (f"http://{host}", f"{HOME}:8443", "https://other.example")} == {403}
    assert state(hourly) == before
    assert undo(HOME) == 200
    assert client.get("/log/", headers=headers, follow_redirects=False).headers["location"] == f"{HOME}/log"


def test_wrong_tokens_lock_no_one_out(public):
    client, site = public
    assert {client.get(f"/join/wrong{n}").status_code for n in range(2 * MAX_OPEN)} == {401}
    assert join(client, site, MIRA).status_code == 200


def test_a_gm_who_opens_a_players_link_keeps_the_desk_until_it_is_forgotten(public):
    client, site = public
    join(client, site, "gm")
    assert "You are Mira here" in join(client, site, MIRA).text
    assert [client.get(path).status_code for path in ("/desk", "/api/export")] == [200, 403]
    assert site.seats.token("", "gm") not in client.get("/seats").text
    assert "You are the GM here" in submit(client, "/seats", "sit-2").text
    submit(client, "/seats", "leave-1")
    assert [client.get(path).status_code for path in ("/", "/desk")] == [200, 403]
    assert client.post("/seats", data={"seat": "gm  "}).status_code == 422


def test_a_player_keeps_two_campaigns_of_one_server(tmp_path):
    shelf = CampaignFolder(tmp_path / "shelf")
    client, site = client_for(shelf, tmp_path / "keys.json", HOME)
    for name in ("one", "two"):
        shelf.campaign(shelf.create(name, "hourly")).do(c.AddCharacter(name=f"Of {name}", edu=0, dex=0))
        join(client, site, MIRA, name)
    for name in ("one", "two"):
        assert f"You are Of {name} here" in client.get(f"/c/{name}/").text


@pytest.mark.parametrize("port", [8000, 8001])
def test_a_player_keeps_two_servers_of_one_host_even_if_they_change_ports(hourly, workshop, tmp_path, port):
    def visit(campaign, port, cookies):
        client, site = client_for(
            campaign, tmp_path / f"{campaign.path.stem}.json", f"http://127.0.0.1:{port}"
        )
        client.cookies = cookies
        return client, site

    cookies = {}
    for campaign, at in ((hourly, 8000), (workshop, port)):
        client, site = visit(campaign, at, cookies)
        join(client, site, MIRA)
        cookies = client.cookies
    assert "Mira" in visit(hourly, port, cookies)[0].get("/").text
    assert "Brand" in visit(workshop, 8000, cookies)[0].get("/").text


def test_a_cookie_of_the_first_release_still_opens_its_seat(hourly, tmp_path):
    (tmp_path / "keys.json").write_text('{"gm": "old-token"}')
    client, _ = client_for(hourly, tmp_path / "keys.json")
    assert client.get("/desk", headers={"cookie": "craftwright-8000=old-token"}).status_code == 200


def test_a_second_server_does_not_bring_back_a_revoked_token(tmp_path):
    first = Tokens(tmp_path / "keys.json")
    old, second = first.token("a"), Tokens(tmp_path / "keys.json")
    first.token("a", renew=True)
    second.token("b")
    assert Tokens(tmp_path / "keys.json").find(old) is None


@pytest.mark.parametrize("greedy", [Seat(), Seat(MIRA)])
def test_one_seats_slow_work_leaves_room_for_anothers(greedy):
    async def play():
        scheduler, release = Scheduler(), threading.Event()
        heavy = [asyncio.ensure_future(scheduler.slowly(greedy, release.wait)) for _ in range(10)]
        await asyncio.sleep(0)
        try:
            return await asyncio.wait_for(scheduler.slowly(Seat(TOBIN), lambda: "odds"), 30)
        finally:
            release.set()
            await asyncio.gather(*heavy)

    assert asyncio.run(play()) == "odds"


def test_a_players_flood_waits_behind_itself(public):
    site, started, answers = public[1], [], []

    async def play():
        release = asyncio.Event()

        async def app(scope, receive, send):
            started.append(scope["state"]["seat"].who)
            await release.wait()
            await Response()(scope, receive, send)

        async def send(message):
            answers.append(message.get("status"))

        def ask(who):
            headers = [
                (b"host", b"table.example"),
                (b"authorization", bearer(site, who)["authorization"].encode()),
            ]
            scope = {"type": "http", "method": "GET", "path": "/", "headers": headers}
            return asyncio.ensure_future(guard(scope, None, send))

        guard = Guard(app, site)
        asked = [ask(who) for who in [MIRA] * (MAX_OPEN + 3) + [TOBIN]]
        await asyncio.sleep(0)
        assert started == [MIRA] * MAX_RUNNING + [TOBIN]
        release.set()
        await asyncio.gather(*asked)
        await ask(MIRA)

    asyncio.run(play())
    assert (answers.count(429), answers.count(200)) == (3, MAX_OPEN + 2)


@pytest.mark.parametrize(
    "options", [["http://table.example"], [f"{HOME}/game"], [f"{HOME}:99999"], [""], [HOME, "--lan"]]
)
def test_an_address_that_cannot_be_served_is_refused(tmp_path, monkeypatch, options):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    said = refused(shlex.join(["serve", "--port", "0", "--public-url", *options]))
    assert "https://table.example." in said or "Leave out --lan" in said
    assert list(tmp_path.iterdir()) == []


def test_a_server_prints_links_under_its_public_address_and_makes_a_backup(hourly, tmp_path):
    with serving(tmp_path, "-c", hourly.path, "serve", "--public-url", "https://Table.example:443/") as said:
        assert f"GM: {HOME}/join/" in said
    (backup,) = (tmp_path / "hourly.craft.backups").iterdir()
    assert state(cw.Campaign(backup)) == state(hourly)


def test_the_last_seven_days_with_a_change_are_kept(hourly, tmp_path):
    folder, first = tmp_path / "hourly.craft.backups", date(2030, 1, 1)
    folder.mkdir()
    (folder / "1-mine.craft").touch()
    for day in range(9):
        hourly.do(c.BuyMaterials(who="Mira", amount=1))
        keep_backup(hourly.path, first + timedelta(day))
    keep_backup(hourly.path, first + timedelta(9))
    assert sorted(path.stem for path in folder.iterdir()) == [
        "1-mine",
        *(f"2030-01-0{n}" for n in range(3, 10)),
    ]
