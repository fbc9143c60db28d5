"""What other people's bots rely on: the feed, strict queries, figures, seats and Markdown."""

import re
from collections import Counter

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import who
from tests.web.serving import api_description, client_for


def dagger(workshop):
    workshop.do(c.Start(who="Brand", name="dagger"))
    return {"who": "Brand", "dice": "35,1,9,1,1", "choices": {"fast": 0}}


@pytest.mark.parametrize("limit", [1, 3, 1000])
def test_the_feed_gives_each_event_once_across_undo_and_pages(workshop, limit):
    client, _ = client_for(workshop)
    seen, last = [], 0

    def read():
        nonlocal last
        page = client.get("/api/events", params={"after": last, "limit": limit}).json()
        seen.extend(page["events"])
        last = page["last"]
        return page["more"]

    for command in (c.Work(**dagger(workshop)), c.Undo(), c.Redo(), c.Undo(), c.Undo()):
        workshop.do(command)
        read()
    while read():
        pass
    assert not read()
    log = workshop.log(limit=1000).events
    assert [(e["seq"], e["text"]) for e in seen] == [(e.seq, e.text) for e in log]
    work = next(e["command"] for e in seen if e["kind"] == "finish")
    assert [e["targets"] for e in seen if e["targets"]] == [[work], [work], [work], [work - 1]]
    coin = Counter()
    for move in (move for event in seen for move in event["moves"]):
        coin[move["holder_id"]] += move["amount"]
    assert coin == {person.id: person.coin for person in workshop.status().characters}


def test_a_player_is_fed_what_the_log_shows_them(workshop):
    workshop.do(c.Work(**dagger(workshop)))
    player = workshop.as_player("Isolde")
    assert player.events().events == player.log().events


@pytest.mark.parametrize("after", ["-1", "999", "9" * 30, "soon"])
def test_a_place_that_is_not_in_the_log_is_refused(hourly, after):
    response = client_for(hourly)[0].get(f"/api/events?after={after}")
    assert (response.status_code, response.json()["field"]) == (422, "after")


def test_every_call_refuses_an_unknown_query_parameter(hourly):
    client, _ = client_for(hourly)
    paths = api_description()["paths"]
    calls = [(method, re.sub("{.*}", "1", path)) for path in paths for method in paths[path]]
    assert len(calls) > 50
    assert {client.request(method, f"{path}?zzz=1").json()["field"] for method, path in calls} == {"zzz"}
    assert {"after", "seat", "format"} < {p["name"] for p in paths["/api/events"]["get"]["parameters"]}


@pytest.mark.parametrize(
    ("path", "near"), [("events?afer=1", "after"), ("rank?whoo=Brand", "who"), ("status?saet=Brand", "seat")]
)
def test_a_mistyped_parameter_is_told_the_near_one(workshop, path, near):
    assert client_for(workshop)[0].get(f"/api/{path}").json()["remedy"] == f"Did you mean “{near}”?"


@pytest.mark.parametrize("query", ["format=html", "seat=Nobody", "seat=", "sate=Mira"])
def test_a_command_with_a_bad_query_changes_nothing(hourly, query):
    version = hourly.version
    response = client_for(hourly)[0].post(f"/api/commands/undo?{query}", json={})
    assert (response.status_code, hourly.version) == (422, version)


def test_a_finished_job_has_numbers_and_its_item(workshop):
    client, _ = client_for(workshop)
    (job,) = client.post("/api/commands/work", json=dagger(workshop)).json()["finished"]
    assert (job["job"], job["hours"], job["cost"]) == ("job:1", 35, 240 - who(workshop, "Brand").coin)
    assert (job["item"]["id"], job["item"]["value"]) == ("item:1", 96)
    assert client.get(f"/api/items/{job['item']['id']}").json()["item"] == job["item"]
    assert [e["finished"] for e in client.get("/api/events").json()["events"] if e["finished"]] == [job]
    workshop.do(c.Undo())
    assert not any(event.finished for event in workshop.events().events)


def test_finished_hourly_jobs_have_what_they_cost_and_gained(hourly):
    hourly.do(c.Start(who="Mira", name="Bow", price=20))
    (made,) = hourly.do(c.Work(who="Mira", hours=200, seed=1, choices={"bad_thing": "waste"})).finished
    mira = who(hourly, "Mira")
    assert (made.hours, made.cost, made.gained) == (mira.hours_worked, 800 - mira.coin - mira.materials, 0)
    assert (made.item.id, made.item.name) == ("item:1", "Bow")
    hourly.do(c.Salvage(who="Mira", item="Bow"))
    (taken,) = hourly.do(c.Work(who="Mira", hours=200, seed=1, choices={"bad_thing": "injury"})).finished
    assert taken.gained == who(hourly, "Mira").materials - mira.materials > 0


def test_a_local_bot_can_take_a_players_seat(hourly):
    client, _ = client_for(hourly)
    assert client.get("/api/export?seat=Mira").status_code == 403
    assert client.post("/api/commands/undo?seat=Mira", json={}).status_code == 403
    bow = {"who": "Mira", "name": "Bow", "price": 20}
    assert client.post("/api/commands/start?seat=Tobin", json=bow).status_code == 403
    assert client.post("/api/commands/start?seat=character:1", json=bow).status_code == 200


def test_a_players_token_can_name_only_its_own_seat(hourly, tmp_path):
    client, site = client_for(hourly, tmp_path / "keys")
    client.headers["authorization"] = f"Bearer {site.seats.token('', 'character:1')}"
    assert [client.get(f"/api/status?seat={name}").status_code for name in ("Mira", "Tobin")] == [200, 403]


def test_every_card_can_be_had_as_markdown(workshop):
    client, _ = client_for(workshop)
    done = client.post("/api/commands/work?format=markdown", json=dagger(workshop))
    assert done.headers["content-type"].startswith("text/markdown")
    assert "**Dagger**" in done.text
    assert client.get("/api/status?format=markdown").text == cw.to_markdown(workshop.status().card)
    for path in ("log", "events", "money", "items", "items/1", "articles", "sets", "verify", "catalogue"):
        body = client.get(f"/api/{path}?format=discord").json()
        assert body["messages"][0].replace("\\", "").startswith(f"**{body['card']['title']}**")
    assert client.get("/api/rank?who=Brand&format=markdown").text.startswith("**")
    bow = {"rules": "hourly", "price": 20, "edu": 1, "dex": 2}
    for path in ("odds", "play", "advice"):
        assert client.post(f"/api/{path}?format=markdown", json=bow).text.startswith("**")
    workshop.do(c.Start(who="Brand", name="dagger"))
    asked = client.post("/api/commands/work?format=discord", json={"who": "Brand", "dice": [35]}).json()
    assert asked["prompts"]
    assert "**Waiting**" in asked["messages"][0]
    assert client.get("/api/export?format=markdown").json()["field"] == "format"


def test_a_correction_voids_the_rolls_and_the_finish_that_it_replaces(workshop):
    workshop.do(c.Work(**dagger(workshop)))
    workshop.do(c.VERBS["correct"](who="Brand", dice="1,9,2,2"))
    assert {event.kind for event in workshop.events().events if event.void} == {"test", "finish"}
    assert [event.finished.job for event in workshop.events().events if event.finished] == ["job:1"]


def test_two_seats_are_refused(workshop):
    assert client_for(workshop)[0].get("/api/status?seat=Brand&seat=Isolde").json()["field"] == "seat"
