"""The pages and the API send long work to the workers, and stop it when the asker leaves."""

import asyncio
import sys
from pathlib import Path

import pytest

from craftwright.app.background.worker_pool import WorkLimits
from craftwright.app.background.workers import running_workers
from craftwright.web import api
from tests.web.serving import client_for
from tests.worker_jobs import hold

BOW = {"rules": "hourly", "name": "bow", "price": 90, "edu": 1, "dex": 1}
PLAN = "/plan?name=bow&price=90"


def test_odds_are_the_same_from_a_worker(hourly):
    client, _ = client_for(hourly)
    expected = client.post("/api/odds", json=BOW).json()
    with running_workers():
        assert client.post("/api/odds", json=BOW).json() == expected
    assert expected["card"]["lead"]


def test_a_full_pool_refuses_odds_and_nothing_else(hourly):
    client, _ = client_for(hourly)
    with running_workers(WorkLimits(requests=0)):
        refused = client.post("/api/odds", json=BOW)
        assert (refused.status_code, refused.json()["remedy"]) == (429, "Try again in a minute.")
        assert "Too much is being worked out" in client.get(PLAN).text
        assert client.post("/api/commands/give", json={"who": "Mira", "to": "Tobin", "coin": 1}).is_success


def test_the_party_page_opens_without_forecasts_that_the_workers_refuse(hourly, monkeypatch):
    monkeypatch.setattr("craftwright.app.campaign._QUICK_STATUS_SECONDS", -1)
    hourly.status()
    client, _ = client_for(hourly)
    with running_workers(WorkLimits(requests=0)):
        assert client.get("/api/status").status_code == 429
        page = client.get("/")
    assert page.status_code == 200
    assert "Mira" in page.text


@pytest.mark.skipif(sys.platform != "linux", reason="It looks for the worker in /proc.")
def test_closing_the_connection_stops_the_work(hourly, tmp_path, monkeypatch):
    gate, log = tmp_path / "gate", tmp_path / "gate.log"
    monkeypatch.setattr(api, "balance_in_force", lambda table: hold(gate))
    client, _ = client_for(hourly)
    arriving, sent = [{"type": "http.request", "body": b""}], []

    async def receive():
        if arriving:
            return arriving.pop()
        while not (log.exists() and log.read_text()):
            await asyncio.sleep(0.01)
        return {"type": "http.disconnect"}

    async def send(message):
        sent.append(message)

    scope = {"type": "http", "method": "GET", "scheme": "http", "path": "/api/balance", "query_string": b""}
    scope |= {"headers": [(b"host", b"127.0.0.1:8000")], "client": ("127.0.0.1", 1)}
    with running_workers():
        asyncio.run(client.app(scope, receive, send))
    assert sent[0]["status"] == 503
    assert not Path(f"/proc/{int(log.read_text())}").exists()
