"""Servers for the tests: in this process, or as a real one on loopback."""

import html
import re
import subprocess
from contextlib import contextmanager

from starlette.testclient import TestClient

from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.web.application import create_app
from craftwright.web.site import Site
from tests.support import CRAFTWRIGHT, ENVIRONMENT


def client_for(source, keys=None, address="http://127.0.0.1:8000"):
    site = Site(Seats(source, keys and Tokens(keys)), address, frozenset({"table.example"}))
    return TestClient(create_app(site), base_url=address), site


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
