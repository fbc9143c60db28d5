"""Starting the bot, alone and beside the pages, against a stand-in for Discord on loopback."""

import json
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace

import aiohttp
import discord
import pytest

from craftwright.app.server.host_log import logging_for_host
from craftwright.bot import running
from tests.support import refused

TOKEN = "made.up.secret"


class Failing(BaseHTTPRequestHandler):
    def do_GET(self):
        body = json.dumps({"message": "No", "code": 0}).encode()
        self.send_response(self.server.statuses.pop(0))
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def statuses(monkeypatch):
    """The errors that the stand-in will answer with, in order."""
    monkeypatch.setenv("CRAFTWRIGHT_DISCORD_TOKEN", TOKEN)
    monkeypatch.setattr(running, "FIRST_WAIT_SECONDS", 0.01)
    monkeypatch.setattr(running, "interrupt_when_told_to_stop", lambda: None)
    with HTTPServer(("127.0.0.1", 0), Failing) as server:
        server.statuses = []
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.statuses
        server.shutdown()


def wait_for(state, wanted):
    deadline = time.monotonic() + 30
    while state() != wanted:
        assert time.monotonic() < deadline, state()
        time.sleep(0.01)


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        (503, "trouble of its own (error 503)"),
        (401, "does not accept that token"),
        (403, "refused the bot's request"),
        (429, "too many requests"),
    ],
)
def test_an_error_at_the_start_is_explained(statuses, status, cause):
    statuses.append(status)
    said = " ".join(refused("discord --data data").split())
    assert cause in said
    assert TOKEN not in said


def test_a_certificate_error_is_not_blamed_on_the_connection(statuses, monkeypatch):
    async def untrusted(bot, token):
        where = SimpleNamespace(host="127.0.0.1", port=443, is_ssl=True)
        raise aiohttp.ClientConnectorCertificateError(where, ssl.SSLCertVerificationError())

    monkeypatch.setattr(running.Bot, "login", untrusted)
    said = refused("discord --data data")
    assert "certificate" in said
    assert "connection" not in said


@pytest.mark.parametrize("command", ["discord", "serve --discord"])
def test_the_set_up_text_clears_the_install_link_before_public_bot(monkeypatch, command):
    monkeypatch.delenv("CRAFTWRIGHT_DISCORD_TOKEN", raising=False)
    said = " ".join(refused(command).split())
    assert said.index("Install Link to None") < said.index("Public Bot off")


def test_beside_the_pages_an_outage_is_waited_out_but_a_wrong_token_is_not(statuses, tmp_path, capsys):
    statuses += [503, 503, 401]
    with logging_for_host(), running.beside_pages(TOKEN, tmp_path, None, print) as state:
        wait_for(state, "stopped")
    *outages, last = capsys.readouterr().err.splitlines()
    assert ["will try again" in line for line in outages] == [True, True]
    assert "does not accept that token" in last


def test_beside_the_pages_the_bot_connects_and_is_closed_with_them(statuses, tmp_path, monkeypatch):
    bots, closed = [], threading.Event()

    async def start(bot, token):
        bots.append(bot)
        bot.dispatch("connect")
        await bot.wait_for("never")

    async def close(bot):
        closed.set()

    monkeypatch.setattr(running.Bot, "start", start)
    monkeypatch.setattr(running.Bot, "close", close)
    with running.beside_pages(TOKEN, tmp_path, None, print) as state:
        wait_for(state, "connected")
        assert bots[0].channels.folder == tmp_path / "discord"
        assert not closed.is_set()
    assert (closed.is_set(), state()) == (True, "stopped")
