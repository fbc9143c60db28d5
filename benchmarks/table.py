import http.client
import json
import os
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from statistics import quantiles
from urllib.parse import urlencode

from benchmarks.campaigns import PLAYERS, played
from benchmarks.timing import CRAFTWRIGHT

TAPS = 25
LARGE_ODDS = (
    "/planner?rules=hourly&name=ship&price=1000000&edu=1&dex=1&choices.bad_thing=waste&"
    "choices.within_hours=692400&choices.budget=1298000"
)


class Phone:
    """One player's connection to the server on loopback."""

    def __init__(self, port, token):
        self._connection = http.client.HTTPConnection("127.0.0.1", port, timeout=600)
        self._token, self.times = token, {"GET": [], "POST": []}

    def another(self):
        """A new connection for the same player, with no times recorded."""
        return Phone(self._connection.port, self._token)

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

    def do(self, command):
        """Give a command through the JSON API."""
        headers = {"authorization": f"Bearer {self._token}", "content-type": "application/json"}
        body = json.dumps(command.model_dump(mode="json", exclude_defaults=True))
        self._connection.request("POST", f"/api/commands/{command.verb}", body, headers)
        response = self._connection.getresponse()
        answer = response.read()
        assert response.status == 200, answer

    def work_an_hour(self, number):
        """Post the bench's form, and load the page that follows."""
        work = {"verb": "work", "who": f"character:{number}", "hours": 1, "request_id": time.time_ns()}
        self.fetch(self.fetch(f"/bench/{number}", work))

    def play(self, number, taps):
        """Work an hour, then look at the party; never pause."""
        for _ in range(taps):
            self.work_an_hour(number)
            self.fetch("/")


@contextmanager
def served(path):
    """Serve a campaign on loopback. Yields a phone for the GM, and then one for each player."""
    line = [*CRAFTWRIGHT, "-c", path, "serve", "--public-url", "https://table.example", "--port", "0"]
    environment = os.environ | {"XDG_DATA_HOME": str(path.parent)}
    with subprocess.Popen(line, env=environment, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            said = ""
            while "Ctrl-C" not in said and (printed := server.stdout.readline()):
                said += printed
            port = int(re.search(r"127\.0\.0\.1:(\d+)", said)[1])
            yield [Phone(port, token) for token in re.findall(r"https://\S+/(\S+)", said)]
        finally:
            server.terminate()


def p95(times):
    return quantiles(times, n=20)[-1] * 1e3


def measure(folder):
    campaign = played(folder, 100_000)
    before = [character.hours_worked for character in campaign.status().characters]
    with served(campaign.path) as (gm, *phones):
        gm.play(1, 1)  # Loads the templates.
        with ThreadPoolExecutor(len(phones)) as pool:
            list(pool.map(lambda n: phones[n].play(n + 1, TAPS), range(len(phones))))
        thinker, bystander = gm.another(), phones[0].another()
        (thinking := threading.Thread(target=thinker.fetch, args=[LARGE_ODDS])).start()
        while thinking.is_alive():
            bystander.fetch("/")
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
