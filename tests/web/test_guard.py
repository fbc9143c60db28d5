import pytest

from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from tests.support import state, who
from tests.web.serving import client_for, submit

BUY = {"verb": "buy-materials", "who": "Mira", "amount": "5"}


@pytest.mark.parametrize("host", ["evil.example", "127.0.0.1.evil.example", "evil.example:8000", ""])
def test_a_foreign_host_is_refused(hourly, host):
    response = client_for(hourly)[0].get("/", headers={"host": host})
    assert (response.status_code, "Mira" in response.text) == (400, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:9"},
        {"referer": "http://evil.example/x"},
        {"sec-fetch-site": "cross-site"},
        {"origin": "http://["},
    ],
)
def test_a_post_from_another_origin_gets_403(hourly, headers):
    client, before = client_for(hourly)[0], state(hourly)
    assert client.post("/", data=BUY, headers=headers).status_code == 403
    assert client.post("/api/commands/undo", json={}, headers=headers).status_code == 403
    assert state(hourly) == before
    assert client.post("/", data=BUY, headers={"origin": "http://127.0.0.1:8000"}).status_code == 200


def test_a_body_has_a_size_limit_whether_or_not_it_is_declared(hourly):
    client, _ = client_for(hourly)
    form = {"content-type": "application/x-www-form-urlencoded"}
    assert client.post("/", data={"x": "y" * 200_000}).status_code == 413
    assert client.post("/", content=iter([b"x=" + b"y" * 200_000]), headers=form).status_code == 413
    assert (
        client.post(
            "/api/commands/undo", content=iter([b" " * 200_000]), headers={"content-type": "application/json"}
        ).status_code
        == 413
    )


def test_every_call_that_takes_files_allows_more_than_a_form(hourly):
    client, _ = client_for(hourly)
    calls = client.get("/openapi.json").json()["paths"]
    paths = [path for path, call in calls.items() if "multipart/form-data" in str(call)]
    assert {"/api/preview/pack", "/api/preview/import"} <= set(paths)
    for path in paths:
        assert client.post(path, files={"other": ("a.txt", b"#" * 200_000)}).status_code == 422, path
    pack = b'extends = "hourly"\n[coins]\n' + b"# A long remark.\n" * 10_000
    previewed, adopted = (
        client.post(f"/api/{step}/pack", files={"pack": ("a.toml", pack)}) for step in ("preview", "upload")
    )
    assert previewed.status_code == adopted.status_code == 200, previewed.text


@pytest.mark.parametrize("name", ["Upload", "API"])
def test_a_campaigns_name_does_not_change_how_its_pages_are_guarded(tmp_path, name):
    folder = CampaignFolder(tmp_path)
    response = client_for(folder)[0].post(f"/c/{folder.create(name, 'hourly')}/", data={"x": "y" * 200_000})
    assert (response.status_code, response.headers["content-type"]) == (413, "text/html; charset=utf-8")


@pytest.fixture
def lan(hourly, tmp_path):
    return client_for(hourly, tmp_path / "keys.json")


@pytest.mark.parametrize(
    "path",
    [
        "/",
        "/version",
        "/api/status",
        "/openapi.json",
        "/planner",
        "/static/table.css",
        "/desk/backup",
        "/join/guess",
        "/join/",
    ],
)
def test_on_a_network_a_request_with_no_token_sees_nothing(lan, path):
    response = lan[0].get(path)
    assert (response.status_code, "Mira" in response.text) == (401, False)


def test_a_players_link_gives_their_seat_alone_until_it_is_revoked(lan, hourly):
    client, site = lan
    token, gm = site.seats.token("", "character:1"), {"authorization": f"Bearer {site.seats.token('', 'gm')}"}
    joined = client.get(f"/join/{token}")
    assert (joined.url.path, token in joined.text, "HttpOnly" in joined.history[0].headers["set-cookie"]) == (
        "/",
        False,
        True,
    )
    assert submit(client, "/items", "materials", who="Mira", amount="5").status_code == 200
    forbidden = [
        client.post("/", data=BUY | {"who": "Tobin"}),
        client.post("/log", data={"verb": "undo"}),
        client.post("/desk/links", data={"who": "gm"}),
        client.post("/upload/import", files={"files": ("a.csv", b"x")}),
    ]
    forbidden += [
        client.get(path) for path in ("/desk", "/desk/links", "/desk/backup", "/desk/export", "/api/export")
    ]
    assert ({response.status_code for response in forbidden}, who(hourly, "Mira").materials) == ({403}, 305)
    client.post("/desk/links", data={"who": "character:1"}, headers=gm)
    assert client.get("/").status_code == 401


def test_tokens_outlast_a_restart_but_are_in_no_log_export_or_backup(lan, hourly, tmp_path):
    token = lan[1].seats.token("", "character:1")
    client, _ = client_for(hourly, tmp_path / "keys.json")
    assert (
        client.post(
            "/api/commands/buy-materials",
            json={"who": "Mira", "amount": 1},
            headers={"authorization": f"Bearer {token}"},
        ).status_code
        == 200
    )
    assert (len(token) >= 32, token in hourly.export_text(), token.encode() in hourly.backup()) == (
        True,
        False,
        False,
    )
    assert (tmp_path / "keys.db").stat().st_mode & 0o077 == 0


def test_a_link_is_for_one_campaign_of_a_shelf(tmp_path):
    shelf = CampaignFolder(tmp_path / "shelf")
    for name in ("one", "two"):
        shelf.campaign(shelf.create(name, "hourly")).do(c.AddCharacter(name=f"Of {name}", edu=0, dex=0))
    client, site = client_for(shelf, tmp_path / "keys.json")
    assert "Of one" in client.get(f"/join/{site.seats.token('one', 'character:1')}").text
    assert (
        client.get("/c/two/").status_code,
        client.get("/").url.path,
        client.get("/api/campaigns").json(),
    ) == (403, "/c/one/", ["/c/one"])


def test_a_retired_characters_link_sees_nothing(lan, hourly):
    client, site = lan
    client.get(f"/join/{site.seats.token('', 'character:2')}")
    hourly.do(c.Remove(character="Tobin"))
    assert [client.get(path).status_code for path in ("/", "/api/status")] == [403, 403]
