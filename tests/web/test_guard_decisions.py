"""Exactly what the guard lets through, and as whom. A page that says only "ok" stands behind it."""

import asyncio
import json
from types import SimpleNamespace

import pytest
from starlette.datastructures import FormData, Headers
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

import craftwright as cw
from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.limits import Limits
from craftwright.app.server.seats import GUEST, VISITOR, Seat, Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.core.files import MEGABYTE
from craftwright.web.acting_seat import FIELD, HEADER, acting_seat, mark_of, stay_seated
from craftwright.web.guard import Guard, campaign_and_page, is_api, is_upload, network_address, refuse
from craftwright.web.site import Site

MIRA, PUBLIC = "character:1", "https://table.example"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = CampaignFolder(tmp_path_factory.mktemp("campaigns"))
    folder.campaign(folder.create("one", "hourly")).do(c.AddCharacter(name="Mira", edu=0, dex=0))
    return folder


def scope_for(path="/", method="GET", headers=None, site=None, **more):
    path, _, query = path.partition("?")
    return {
        "type": "http",
        "scheme": "http",
        "method": method,
        "path": path,
        "query_string": query.encode(),
        "headers": Headers({"host": "127.0.0.1"} | (headers or {})).raw,
        "client": ("203.0.113.1", 1),
        "app": SimpleNamespace(state=SimpleNamespace(site=site)),
    } | more


class Table:
    """A guard, called in this process. Requests for an address with `slow` in it wait for `finish`."""

    def __init__(self, source, address="http://127.0.0.1", **options):
        self.seats = Seats(source, Tokens(), **options)
        self.site = Site(self.seats, address, frozenset({"table.example"}))
        self.guard, self.finish, self.running = Guard(self._page, self.site), asyncio.Event(), 0

    async def _page(self, scope, receive, send):
        await Request(scope, receive).body()
        if "slow" in scope["path"]:
            self.running += 1
            await self.finish.wait()
        await Response("ok", 404 if "missing" in scope["path"] else 200)(scope, receive, send)

    async def send(self, path="/", *tokens, method="GET", chunks=(b"",), **headers):
        headers = {name.replace("_", "-"): str(value) for name, value in headers.items()}
        headers["cookie"] = f"craftwright-0={'.'.join(tokens)}"
        scope, sent, waiting = scope_for(path, method, headers, self.site), [], list(chunks)

        async def receive():
            return {"type": "http.request", "body": waiting.pop(0), "more_body": bool(waiting)}

        async def keep(message):
            sent.append(message)

        await self.guard(scope, receive, keep)
        return SimpleNamespace(
            status=sent[0]["status"],
            headers=Headers(raw=sent[0]["headers"]),
            text=sent[1]["body"].decode(),
            seat=scope.get("state", {}).get("seat"),
            url=str(Request(scope).url),
        )

    def ask(self, *arguments, **options):
        return asyncio.run(self.send(*arguments, **options))


@pytest.fixture
def local(folder):
    return Table(folder, local=True)


@pytest.mark.parametrize(
    ("request_", "status"),
    [
        ({"host": "LOCALHOST:8000"}, 200),
        ({"host": "[::1]:8000"}, 200),
        ({"host": "[::1]"}, 200),
        ({"host": "table.example:8000"}, 200),
        ({"host": "[::2]:8000"}, 400),
        ({"host": "other.example"}, 400),
        ({"x_forwarded_for": "203.0.113.9"}, 403),
        ({"path": "/" + "x" * 999}, 200),
        ({"path": "/" + "x" * 1000}, 414),
        ({"content_length": 100_000}, 200),
        ({"content_length": 100_001}, 413),
        ({"content_length": 100_001, "host": "other.example"}, 400),
        ({"content_length": "many"}, 200),
        ({"origin": "http://other.example"}, 200),
        ({"origin": "http://other.example", "method": "HEAD"}, 200),
        ({"origin": "http://other.example", "method": "POST"}, 403),
        ({"origin": "https://127.0.0.1", "method": "POST"}, 403),
        ({"origin": "http://[", "method": "POST"}, 403),
        ({"referer": "HTTP://127.0.0.1/items?who=1", "method": "POST"}, 200),
        ({"origin": "http://127.0.0.1", "referer": "http://other.example", "method": "POST"}, 200),
        ({"sec_fetch_site": "none", "method": "POST"}, 200),
        ({"sec_fetch_site": "same-site", "method": "POST"}, 403),
        ({"authorization": "Bearer wrong"}, 401),
        ({"path": "/join/anything"}, 200),
    ],
    ids=lambda value: str(value)[:50],
)
def test_what_a_table_on_one_computer_lets_through(local, request_, status):
    assert local.ask(**request_).status == status


def test_a_body_that_comes_in_parts_is_counted_to_the_byte(local):
    assert local.ask(method="POST", chunks=[b"x" * 50_000] * 2).status == 200
    with pytest.raises(HTTPException) as refused:
        local.ask(method="POST", chunks=[b"x" * 50_000, b"x" * 50_001])
    assert (refused.value.status_code, refused.value.detail) == (
        413,
        "That is more than the 100,000 bytes allowed here.",
    )


@pytest.mark.parametrize(
    ("address", "megabytes", "who", "path", "limit", "in_words"),
    [
        (PUBLIC, 1, ("one", GM), "/c/one/upload/pack", 6 * MEGABYTE, "6 MB"),
        (PUBLIC, 1, ("", GM), "/c/one/upload/pack", 100 * MEGABYTE, "100 MB"),
        (PUBLIC, 200, ("", GM), "/upload/campaign", 205 * MEGABYTE, "205 MB"),
        ("http://127.0.0.1", 1, ("one", GM), "/c/one/upload/pack", 100 * MEGABYTE, "100 MB"),
        (PUBLIC, 1, ("one", GM), "/c/one/desk", 100_000, "100,000 bytes"),
        (PUBLIC, 1, ("one", GM), "/upload/campaign", 100_000, "100,000 bytes"),
        (PUBLIC, 1, ("one", MIRA), "/c/one/upload/pack", 100_000, "100,000 bytes"),
    ],
)
def test_only_those_who_may_upload_can_send_much(folder, address, megabytes, who, path, limit, in_words):
    table = Table(folder, address, limits=Limits(campaign_megabytes=megabytes))
    at, past = (table.ask(path, table.seats.token(*who), content_length=n) for n in (limit, limit + 1))
    assert (at.status, past.status) == (200, 413)
    assert f"more than the {in_words} allowed here." in past.text


def test_only_a_versioned_file_that_was_found_is_kept_by_the_browser(local):
    paths = "/static/a.css?v=1", "/static/a.css", "/static/missing.css?v=1", "/items?v=1"
    assert [local.ask(path).headers["cache-control"] for path in paths] == [
        "private, max-age=31536000, immutable",
        "no-cache",
        "no-cache",
        "no-store",
    ]


def test_behind_a_proxy_a_request_is_seen_at_the_public_address(folder):
    table = Table(folder, PUBLIC)
    host = table.seats.token("", GM)
    assert table.ask("/items", host, via="proxy").url == f"{PUBLIC}/items"
    posts = [table.ask("/", host, method="POST", origin=origin) for origin in (PUBLIC, "http://127.0.0.1")]
    assert [post.status for post in posts] == [200, 403]


def test_a_link_seats_the_browser_and_leads_to_its_campaign(folder):
    table = Table(folder)
    token = table.seats.token("one", MIRA)
    joined = table.ask(f"/join/{token}")
    assert (joined.status, joined.headers["location"]) == (303, "/c/one/")
    assert token in joined.headers["set-cookie"]
    assert [table.ask(path, token).status for path in ("/", "/c/one/", "/c/two/")] == [200, 200, 403]


def test_an_open_server_lets_a_visitor_see_only_its_own_pages(folder):
    table = Table(folder, PUBLIC, is_open=True)
    assert table.ask("/").seat == Seat(VISITOR, origin="203.0.113.1")
    for refused, cause in (
        (table.ask("/c/one/"), "This table needs your own link."),
        (table.ask("/join/wrong"), "That link does not work."),
        (table.ask("/", authorization="bearer wrong"), "That link does not work."),
        (Table(folder).ask("/"), "This table needs your own link."),
    ):
        assert (refused.status, f"<h1>{cause}</h1>" in refused.text) == (401, True)


@pytest.mark.parametrize(
    ("path", "held", "chosen"),
    [
        ("/c/one/", "player gm", "player"),
        ("/c/one/", "gm player", "gm"),
        ("/c/one/desk", "player gm", "gm"),
        ("/c/one/upload/pack", "player gm", "gm"),
        ("/c/one/", "guest player", "player"),
        ("/c/one/desk", "guest player", "player"),
        ("/c/one/", "neighbour guest", "guest"),
        ("/c/three/", "player gm", "player"),
        ("/", "player host", "host"),
        ("/", "player invited host", "invited"),
        ("/", "player gm", "player"),
        ("/", "spent player", "player"),
        ("/", "spent", "spent"),
    ],
)
def test_a_browser_with_several_links_uses_the_latest_that_suits_the_page(folder, path, held, chosen):
    table = Table(folder)
    tokens = {
        "player": table.seats.token("one", MIRA),
        "gm": table.seats.token("one", GM),
        "guest": table.seats.token("one", GUEST),
        "neighbour": table.seats.token("two", GM),
        "host": table.seats.token("", GM),
        "invited": table.seats.invite().token,
        "spent": table.seats.token("", "invited"),
    }
    assert table.ask(path, *map(tokens.get, held.split())).seat == table.seats.seat(tokens[chosen])


@pytest.mark.parametrize(
    ("slug", "method", "path", "at_once", "refused"),
    [
        ("one", "GET", "/c/one/slow", 6, 1),
        ("one", "POST", "/c/one/slow/version", 6, 1),
        ("one", "GET", "/c/one/slow/version", 100, 1),
        ("one", "GET", "/static/slow", 101, 0),
        ("", "GET", "/c/one/slow", 101, 0),
    ],
)
def test_one_seat_has_six_requests_running_and_a_hundred_open(folder, slug, method, path, at_once, refused):
    table = Table(folder)
    token, other = table.seats.token(slug, GM), table.seats.token("one", MIRA)

    async def flood():
        table.finish, table.running = asyncio.Event(), 0
        await table.send("/", token)
        requests = [asyncio.create_task(table.send(path, token, method=method)) for _ in range(101)]
        await asyncio.sleep(0)
        running, neighbour = table.running, await table.send("/", other)
        table.finish.set()
        return running, neighbour.status, [each.status for each in await asyncio.gather(*requests)].count(429)

    assert [asyncio.run(flood()) for _ in range(2)] == [(at_once, 200, refused)] * 2


def test_a_request_that_ends_does_not_free_the_turns_of_those_still_running(folder):
    table = Table(folder)
    token = table.seats.token("one", GM)

    async def flood():
        requests = []
        for _ in range(5):
            requests.append(asyncio.create_task(table.send("/slow", token)))
            await asyncio.sleep(0)
            await table.send("/", token)
        requests += [asyncio.create_task(table.send("/slow", token)) for _ in range(5)]
        await asyncio.sleep(0)
        running = table.running
        table.finish.set()
        await asyncio.gather(*requests)
        return running

    assert asyncio.run(flood()) == 6


def test_only_starting_and_stopping_pass_without_being_a_web_request(local):
    passed = []

    async def page(scope, receive, send):
        passed.append(scope["type"])

    for kind in ("lifespan", "websocket"):
        asyncio.run(Guard(page, local.site)({"type": kind}, None, None))
    assert passed == ["lifespan"]


@pytest.mark.parametrize(
    ("client", "address"),
    [
        (None, ""),
        (("203.0.113.1", 1), "203.0.113.1"),
        (("::ffff:203.0.113.1", 1), "203.0.113.1"),
        (("2001:db8:1:3:ffff::1", 1), "2001:db8:1:3::/64"),
    ],
)
def test_one_home_has_one_network_address(client, address):
    assert network_address(Request(scope_for(client=client))) == address


@pytest.mark.parametrize(
    ("path", "in_folder", "parts"),
    [
        ("/desk/links", False, ("", "desk")),
        ("/c/one/desk", False, ("", "c")),
        ("/c/one/desk/links", True, ("one", "desk")),
        ("/c/one", True, ("one", "")),
        ("/c", True, ("", "")),
        ("/api/campaigns", True, (None, "api")),
    ],
)
def test_an_address_is_split_into_its_campaign_and_page(path, in_folder, parts):
    assert campaign_and_page(path, in_folder) == parts


def test_a_program_is_refused_in_json_and_a_person_with_a_page():
    assert [is_api(path) for path in ("/api/x", "/c/one/api/x", "/c/api/x")] == [True, True, False]
    assert [is_upload(path) for path in ("/upload/x", "/c/upload/x")] == [True, False]
    for field in ("who", None):
        answer = refuse(Request(scope_for("/api/status")), 403, "No.", "Ask.", field)
        assert json.loads(answer.body) == {"cause": "No.", "remedy": "Ask.", "field": field}
    assert b"<h1>No.</h1><p>Ask.</p>" in refuse(Request(scope_for()), 403, "No.", "Ask.").body


PLAYER, OWNER, NEIGHBOUR = Seat(MIRA, slug="one"), Seat(GM, slug="one"), Seat(GM, slug="two")


def holding(*seats, method="POST", headers=None, **path_params):
    state = {"seat": PLAYER, "held": {seat: f"token-{mark_of(seat)}" for seat in seats}}
    site = SimpleNamespace(public=False)
    return Request(scope_for("/", method, headers, site, state=state, path_params=path_params))


def naming(seat):
    return FormData({FIELD: mark_of(seat)})


def test_a_request_acts_as_the_seat_that_it_names():
    header = {HEADER: mark_of(OWNER)}
    assert acting_seat(holding(PLAYER, OWNER, slug="one"), naming(OWNER)) == OWNER
    assert acting_seat(holding(PLAYER, NEIGHBOUR), naming(NEIGHBOUR)) == NEIGHBOUR
    assert acting_seat(holding(PLAYER, OWNER, headers=header), FormData()) == OWNER
    assert acting_seat(holding(PLAYER, OWNER, headers=header), naming(PLAYER)) == PLAYER
    assert acting_seat(holding(), naming(PLAYER)) == PLAYER


def test_only_a_form_from_a_browser_with_several_seats_must_name_one():
    for request in (holding(), holding(PLAYER), holding(PLAYER, OWNER, method="GET")):
        assert acting_seat(request, FormData()) == PLAYER
    with pytest.raises(cw.Forbidden, match="names no seat"):
        acting_seat(holding(PLAYER, OWNER), FormData())


def test_naming_a_seat_gives_no_rights_that_the_browser_lacks():
    with pytest.raises(cw.Forbidden, match="no longer holds"):
        acting_seat(holding(PLAYER), naming(OWNER))
    with pytest.raises(cw.Forbidden, match="no working link to this campaign"):
        acting_seat(holding(PLAYER, NEIGHBOUR, slug="one"), naming(NEIGHBOUR))


def test_a_form_for_another_seat_moves_the_browser_there_unless_the_page_has_set_its_own_cookie():
    request, leaving = holding(PLAYER, OWNER), Response(headers={"set-cookie": "gone="})
    assert "set-cookie" not in stay_seated(Response(), request, PLAYER).headers
    assert mark_of(OWNER) in stay_seated(Response(), request, OWNER).headers["set-cookie"]
    assert stay_seated(leaving, request, OWNER).headers.getlist("set-cookie") == ["gone="]
