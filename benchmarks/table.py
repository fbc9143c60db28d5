import http.client
import os
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import quantiles
from urllib.parse import urlencode, urlsplit

from benchmarks.campaigns import PLAYERS, played
from benchmarks.timing import CRAFTWRIGHT

TAPS = 25
LARGE_ODDS = (
    "/planner?rules=hourly&name=ship&price=1000000&edu=1&dex=1&choices.bad_thing=waste&"
    "choices.within_hours=692400&choices.budget=1298000"
)


class Phone:
    """One player's connection to the server on loopback."""

    def __init__(self, link):
        self._connection = http.client.HTTPConnection("127.0.0.1", urlsplit(link).port, timeout=120)
        self._token, self.times = link.rpartition("/")[2], {"GET": [], "POST": []}

    def fetch(self, path, form=None):
        method, start = "POST" if form else "GET", time.perf_counter()
        headers = {
            "authorization": f"Bearer {self._token}",
            "content-type": "application/x-www-form-urlencoded",
        }
        self._connection.request(method, path, form and urlencode(form), headers)
        response = self._connection.getresponse()
        response.read()
        self.times[method].append(time.perf_counter() - start)
        assert response.status == (303 if form else 200), response.status
        return response.getheader("location")

    def play(self, number, taps):
        """Work an hour and load the page that follows, then look at the party; never pause."""
        for tap in range(taps):
            work = {
                "verb": "work",
                "who": f"character:{number}",
                "hours": 1,
                "request_id": f"{time.time()}-{tap}",
            }
            self.fetch(self.fetch(f"/bench/{number}", work))
            self.fetch("/")


def p95(times):
    return quantiles(times, n=20)[-1] * 1e3


def measure(folder):
    campaign = played(folder, 100_000)
    before = [character.hours_worked for character in campaign.status().characters]
    line = [*CRAFTWRIGHT, "-c", campaign.path, "serve", "--lan", "--port", "0"]
    with subprocess.Popen(
        line, env=os.environ | {"XDG_DATA_HOME": str(folder)}, stdout=subprocess.PIPE, encoding="utf-8"
    ) as server:
        try:
            said = ""
            while "Ctrl-C" not in said and (printed := server.stdout.readline()):
                said += printed
            gm, *links = re.findall(r"http://\S+", said)
            Phone(gm).play(1, 1)  # Loads the templates.
            phones = [Phone(link) for link in links]
            with ThreadPoolExecutor(len(phones)) as pool:
                list(pool.map(lambda n: phones[n].play(n + 1, TAPS), range(len(phones))))
            thinker, bystander = Phone(gm), Phone(links[0])
            (thinking := threading.Thread(target=thinker.fetch, args=[LARGE_ODDS])).start()
            while thinking.is_alive():
                bystander.fetch("/")
        finally:
            server.terminate()
    worked = sum(c.hours_worked for c in campaign.status().characters) - sum(before) - 1
    pages, posts = (p95([t for phone in phones for t in phone.times[method]]) for method in ("GET", "POST"))
    text = (
        f"95th-percentile page {pages:.0f} ms, and post {posts:.0f} ms; "
        f"{worked} of {TAPS * len(PLAYERS)} hours recorded"
    )
    yield (
        "20 players at once, with no pauses",
        text,
        "150 ms; none lost",
        max(pages, posts) < 150 and worked == TAPS * len(PLAYERS),
    )
    beside = p95(bystander.times["GET"])
    yield (
        f"Pages during a {thinker.times['GET'][0]:.1f} s forecast",
        f"95th percentile {beside:.0f} ms",
        "150 ms",
        beside < 150,
    )
