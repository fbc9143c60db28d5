"""Servers for the tests: in this process, or as a real one on loopback."""

import html
import logging
import re
import socket
import subprocess
import threading
from contextlib import contextmanager
from functools import cache
from logging.handlers import BufferingHandler
from pathlib import Path
from tempfile import TemporaryDirectory

import uvicorn
from starlette.testclient import TestClient

from craftwright import Campaign
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.store.connection import stopping
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.support import CRAFTWRIGHT, ENVIRONMENT


def client_for(source, keys=None, address="http://127.0.0.1:8000"):
    site = Site(Seats(source, keys and Tokens(keys)), address, frozenset({"table.example"}))
    return TestClient(create_app(site), base_url=address), site


@cache
def api_description():
    """What a server on loopback says of its API. It takes a second to make, so the tests share one."""
    with TemporaryDirectory() as folder:
        return client_for(Campaign.new(Path(folder, "any.craft"), "hourly"))[0].get("/openapi.json").json()


def submit(client, path, form, **typed):
    """Fill in a form of a page as a browser would, with its hidden fields."""
    return client.post(path, data=hidden(client.get(path).text, form) | typed)


def confirm(client, asked, **pressed):
    """Press the button on a confirmation page."""
    return client.post(asked.url, data=hidden(asked.text, "confirm") | pressed)


def hidden(page, form):
    (body,) = re.findall(rf'<form method="post"[^>]* id="{form}".*?</form>', page, re.DOTALL)
    return {
        name: html.unescape(value)
        for name, value in re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', body)
    }


@contextmanager
def serving_pages(source, with_links=False):
    """Serve a campaign or a folder on loopback, from a thread and with no workers. Yields its `Site`.

    This starts much sooner than `serving`. With links, a visitor needs one, as under `--lan`.
    """
    logged = BufferingHandler(capacity=1000)
    logged.setLevel(logging.WARNING)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        site = Site(
            Seats(source, Tokens(), local=not with_links), f"http://127.0.0.1:{listener.getsockname()[1]}"
        )
        config = uvicorn.Config(create_app(site), http="h11", log_config=None, timeout_graceful_shutdown=3)
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        logging.root.addHandler(logged)
        thread.start()
        try:
            yield site
        finally:
            server.should_exit = True
            stopping.set()  # This ends the open pages' requests for updates.
            thread.join()
            stopping.clear()
            logging.root.removeHandler(logged)
    assert [record.getMessage() for record in logged.buffer] == [], "The server logged something."


def link_of(site, name):
    """The link of the GM, or of the player of the character with this name."""
    if name == "GM":
        return site.link("", GM, name).url
    return next(link.url for link in site.player_links("") if link.name == name)


@contextmanager
def serving(home, *arguments, **variables):
    """A real server, with any more environment variables. Yields what it printed."""
    environment = ENVIRONMENT | {"XDG_DATA_HOME": str(home)} | variables
    with subprocess.Popen(
        [*CRAFTWRIGHT, *map(str, arguments), "--port", "0"],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ) as server:
        try:
            said = ""
            while "Ctrl-C" not in said and (line := server.stdout.readline()):
                said += line
            yield said
        finally:
            server.terminate()
            assert server.stdout.read() == "", "The server logged something."


def links(said):
    """Each name's link, pointed at loopback."""
    return {
        name: f"http://127.0.0.1:{rest}"
        for name, rest in re.findall(r"^(.+?): http://[\d.]+:(\S+)$", said, re.MULTILINE)
    }
