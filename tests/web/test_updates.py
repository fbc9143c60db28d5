"""Open pages hear of a change by asking for the version, and waiting for the answer."""

import asyncio
import shutil
from functools import partial

import httpx
import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.store.connection import stopping
from craftwright.web import updates
from tests.web.serving import client_for


def while_waiting(app, version, happen, pages=1, headers=None):
    """Let something happen while pages wait for a change, and return what each is then told."""

    async def run():
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(
            transport=transport, base_url="http://127.0.0.1", headers=headers
        ) as web:
            await web.get("/version")
            waits = [asyncio.create_task(web.get(f"/version?after={version}")) for _ in range(pages)]
            await asyncio.sleep(0.2)
            assert (await asyncio.wait_for(web.get("/api/status"), 20)).status_code == 200
            assert not any(wait.done() for wait in waits)
            happen()
            return await asyncio.wait_for(asyncio.gather(*waits), 20)

    return asyncio.run(run())


def test_a_page_that_is_behind_is_answered_at_once(hourly):
    client, _ = client_for(hourly)
    assert client.get("/version?after=0").text == client.get("/version").text == str(hourly.version)


def test_a_wait_with_no_change_ends_with_the_same_version(hourly, monkeypatch):
    monkeypatch.setattr(updates, "HOLD_SECONDS", 0.05)
    assert client_for(hourly)[0].get(f"/version?after={hourly.version}").text == str(hourly.version)


def test_waiting_pages_hear_of_a_change_by_another_program(hourly):
    before, other = hourly.version, cw.Campaign(hourly.path)
    told = while_waiting(
        client_for(hourly)[0].app, before, lambda: other.do(c.Configure(name="New")), pages=3
    )
    assert [answer.text for answer in told] == [str(before + 1)] * 3


def test_a_waiting_page_hears_of_a_backup_put_back(hourly, tmp_path):
    backup = shutil.copy(hourly.path, tmp_path / "backup.craft")
    hourly.do(c.Configure(name="New"))
    before = hourly.version
    (told,) = while_waiting(
        client_for(hourly)[0].app, before, lambda: cw.Campaign.restore(backup, hourly.path, replace=True)
    )
    assert told.text == str(hourly.version) != str(before)


def test_waits_end_when_the_server_stops(hourly):
    try:
        (told,) = while_waiting(client_for(hourly)[0].app, hourly.version, stopping.set)
    finally:
        stopping.clear()
    assert told.text == str(hourly.version)


@pytest.fixture
def as_ann(hourly, tmp_path):
    hourly.do(c.AddCharacter(name="Ann", edu=1, dex=1))
    client, site = client_for(hourly, tmp_path / "keys.json")
    token = site.seats.token("", hourly.as_player("Ann").seat)
    return client.app, {"authorization": f"Bearer {token}"}


def test_a_removed_characters_page_is_turned_away(hourly, as_ann):
    app, headers = as_ann
    (told,) = while_waiting(app, hourly.version, lambda: hourly.do(c.Undo()), headers=headers)
    assert told.status_code in (401, 403)


def test_a_players_waiting_pages_hold_up_none_of_their_requests(hourly, as_ann):
    app, headers = as_ann
    told = while_waiting(app, hourly.version, lambda: hourly.do(c.Configure(name="New")), 12, headers)
    assert {answer.text for answer in told} == {str(hourly.version)}


def test_a_waiting_page_has_to_ask_again_when_its_link_is_replaced(hourly, tmp_path):
    client, site = client_for(hourly, tmp_path / "keys.json")
    link = {"authorization": f"Bearer {site.seats.token('', 'character:1')}"}
    replace = partial(site.seats.token, "", "character:1", renew=True)
    (told,) = while_waiting(client.app, hourly.version, replace, headers=link)
    assert told.text == str(hourly.version)
    assert client.get(f"/version?after={told.text}", headers=link).status_code == 401
