"""One server for a thousand groups: their pages follow along, they act, and one of them asks for too much.

Each group has two pages open. One player works at their bench, and another watches the Party page. At the end
the server is killed in mid-stride, and every hour that it acknowledged is looked for in the files.
"""

import asyncio
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, quantiles
from urllib.parse import urlencode

import craftwright as cw
from benchmarks.pages import ABILITIES, PLACES
from benchmarks.table import LARGE_ODDS
from benchmarks.timing import CRAFTWRIGHT
from craftwright import commands as c
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.engine.options import given
from craftwright.web.server import links_file

PARTY = ("Mira", "Tobin", "Brand", "Wren")
# Workers have low priority, so on a busy machine the heavy neighbour may rightly be refused.
WORKERS_LIMIT = re.compile(rb"so it was stopped|Too much is being worked out")
LONG_GATHERING = (
    c.CloseDowntime(),
    c.Configure(free_time=True),
    c.AddCharacter(name="Ash", **ABILITIES["hourly"]),
    c.AddSource(name="Driftwood"),
    c.Gather(who="Ash", source="Driftwood", hours=100_000, choices=cw.Choices(bad_thing="injury")),
    c.Work(who="Ash", hours=100_000),
)


def new_campaign(path, ruleset):
    """Make a party of four, each with a job under way in a downtime."""
    campaign = cw.Campaign.new(path, ruleset)
    for name in PARTY:
        campaign.do(c.AddCharacter(name=name, coin=100_000, **ABILITIES[ruleset]))
        if ruleset == "workshop":
            campaign.do(c.AddWorkshop(name=f"{name}'s forge", stars=3, kinds=["weaponcraft"]))
    campaign.do(c.OpenDowntime(days=21, **PLACES[ruleset]))
    return campaign


def start_jobs(campaign, ruleset, chance):
    for name in PARTY:
        if ruleset == "hourly":  # Prices differ, so that one group's odds are seldom cached for another.
            job = {"name": "Sword", "price": chance.randrange(200, 700), "choices": {"bad_thing": "injury"}}
        else:
            job = {"name": "Broadsword", "choices": {"fast": 0}}
        campaign.do(c.Start(who=name, **job))


def new_groups(data, count):
    """Fill a data folder, half with each ruleset. Return the groups."""
    seats = Seats(CampaignFolder(data / "campaigns"), Tokens(links_file(data)))
    chance, groups = random.Random(1), []
    blanks = [new_campaign(data / f"{ruleset}.blank", ruleset).path for ruleset in ABILITIES]
    for number in range(count):
        slug, blank = f"group-{number}", blanks[number % 2]
        path = Path(shutil.copy(blank, seats.folder.folder / f"{slug}.craft"))
        start_jobs(cw.Campaign(path), blank.stem, chance)
        worker, watcher = (Browser(f"/c/{slug}", seats.token(slug, f"character:{n}")) for n in (1, 2))
        groups.append(Group(path, worker, watcher))
    groups[0].gm = Browser("/c/group-0", seats.token("group-0", GM))
    return groups


class Browser:
    """One person's requests. It is a bare client, since it shares the machine with the server."""

    port = 0

    def __init__(self, base, token):
        self.base, self._token, self._spare = base, token, None

    async def fetch(self, path, form=None):
        """Return a response's status, head and body."""
        return await self.send(path, urlencode(form or {}), "application/x-www-form-urlencoded")

    async def send(self, path, body, media_type):
        """As `fetch`, with a body of any type."""
        request = (
            f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nhost: 127.0.0.1\r\n"
            f"authorization: Bearer {self._token}\r\ncontent-type: {media_type}\r\n"
            f"content-length: {len(body)}\r\n\r\n{body}"
        )
        reader, writer = await self._connection()
        try:
            writer.write(request.encode())
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            answer = await reader.readexactly(int(re.search(r"content-length: (\d+)", head)[1]))
        except BaseException:
            writer.close()
            raise
        self._spare = reader, writer, time.monotonic()
        return int(head.split()[1]), head, answer

    async def _connection(self):
        spare, self._spare = self._spare, None
        if spare and time.monotonic() - spare[2] < 1:
            return spare[:2]
        if spare:
            spare[1].close()
        return await asyncio.open_connection("127.0.0.1", self.port)


@dataclass
class Group:
    path: Path
    worker: Browser
    watcher: Browser
    gm: Browser | None = None
    bench: asyncio.Task | None = None
    is_acting: bool = False
    acknowledged: int = 0
    unseen: list[tuple[float, int]] = field(default_factory=list)
    """When each action was sent that the watcher has yet to see, and the version that it came after."""
    version: int = 0


class Load:
    """What the groups do, and how long it takes."""

    def __init__(self):
        self.pages, self.actions, self.arrivals, self.waits, self.heavy = [], [], [], [], []
        self.refused = self.bulk_stored = 0
        self._tasks = set()

    def start(self, work):
        async def until_the_server_dies():
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                await work

        self._tasks.add(task := asyncio.create_task(until_the_server_dies()))
        task.add_done_callback(lambda _: work.close())  # It may be cancelled before it has begun.
        return task

    async def finish(self):
        await asyncio.wait(self._tasks)
        for task in self._tasks:
            if not task.cancelled():
                task.result()

    async def page(self, browser, path):
        """Load a page, and return the version that it shows."""
        began = time.monotonic()
        status, _, body = await browser.fetch(path)
        assert status == 200, (status, path)
        self.pages.append(time.monotonic() - began)
        return int(re.search(rb'data-version="(\d+)"', body)[1])

    async def follow(self, browser, path, version, seen=lambda version: None):
        """Keep a page up to date, as its script does."""
        while True:
            began = time.monotonic()
            status, _, body = await browser.fetch(f"{browser.base}/version?after={version}")
            assert status == 200, status
            if int(body) == version:
                self.waits.append(time.monotonic() - began)
            else:
                seen(version := await self.page(browser, path))

    async def open_pages(self, group):
        def seen(version):
            self.arrivals += [time.monotonic() - sent for sent, after in group.unseen if after < version]
            group.unseen = [(sent, after) for sent, after in group.unseen if after >= version]

        party = f"{group.watcher.base}/"
        self.start(self.follow(group.watcher, party, await self.page(group.watcher, party), seen))
        await self.open_bench(group, f"{group.worker.base}/bench/1")

    async def open_bench(self, group, path):
        group.version = await self.page(group.worker, path)
        group.bench = self.start(self.follow(group.worker, path, group.version))

    async def act(self, group):
        """Press “An hour”, and load the page that follows."""
        group.bench.cancel()
        form = {"verb": "work", "who": "character:1", "hours": 1, "request_id": time.time_ns()}
        group.unseen.append((began := time.monotonic(), group.version))
        status, head, _ = await group.worker.fetch(f"{group.worker.base}/bench/1", form)
        assert status == 303, status
        group.acknowledged += 1
        self.actions.append(time.monotonic() - began)
        await self.open_bench(group, re.search(r"location: (\S+)", head)[1])
        group.is_acting = False

    async def keep_acting(self, groups, rate, seconds):
        """Actions come at random moments, and do not slow down when the server does."""
        chance, began, due = random.Random(2), time.monotonic(), 0
        while (due := due + chance.expovariate(rate)) < seconds:
            await asyncio.sleep(began + due - time.monotonic())
            if free := [group for group in chance.sample(groups, min(len(groups), 9)) if not group.is_acting]:
                free[0].is_acting = True
                self.start(self.act(free[0]))
            else:
                self.refused += 1

    async def ask_too_much(self, browser):
        """Ask for the largest odds, again and again, with a new price each time."""
        for price in range(1_000_000, 0, -1):
            began = time.monotonic()
            status, _, body = await browser.fetch(LARGE_ODDS.replace("price=1000000", f"price={price}"))
            assert status == 200 or WORKERS_LIMIT.search(body), status
            if status == 200:
                self.heavy.append(time.monotonic() - began)

    async def store_too_much(self, gm):
        """Import 20,000 rows, and then gather for 100,000 hours in one command."""

        async def post(path, body, media_type="application/json"):
            status, _, answer = await gm.send(f"{gm.base}/api/{path}", body, media_type)
            assert status == 200 or WORKERS_LIMIT.search(answer), (path, status, answer)
            return status == 200

        rows = "".join(f"Thing {number},{number + 1} cp\n" for number in range(20_000))
        part = 'content-disposition: form-data; name="files"; filename="prices.csv"'
        upload = f"--cut\r\n{part}\r\n\r\nItem,Price\n{rows}\r\n--cut--\r\n"
        self.bulk_stored += await post("upload/import", upload, "multipart/form-data; boundary=cut")
        for command in LONG_GATHERING:
            is_stored = await post(f"commands/{command.verb}", json.dumps(given(command)))
        self.bulk_stored += is_stored


@contextmanager
def hosted(data):
    """Serve a data folder on loopback, and yield the server's process."""
    line = [*CRAFTWRIGHT, "serve", "--data", data, "--public-url", "https://table.example", "--port", "0"]
    said = data / "said.txt"
    with said.open("w") as out, subprocess.Popen(line, stdout=out, stderr=out) as server:
        try:
            while "Ctrl-C" not in said.read_text(encoding="utf-8"):
                assert server.poll() is None, said.read_text(encoding="utf-8")
                time.sleep(0.1)
            Browser.port = int(re.search(r"127\.0\.0\.1:(\d+)", said.read_text(encoding="utf-8"))[1])
            yield server
        finally:
            server.kill()


def megabytes(pid):
    """Return the memory of a process and all its descendants. What they share is counted once."""
    with suppress(OSError):  # A worker may have just ended.
        own = int(re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M)[1])
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own * 1024 / 1e6 + sum(
            megabytes(child) for each in lists for child in each.read_text().split()
        )
    return 0


def processor_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


async def play(server, groups, rate, seconds):
    """Open every page, run the load, and kill the server. Return the load, the memory and the busy time."""
    load, (neighbour, *others), memory = Load(), groups, []
    for group in groups:
        await load.open_pages(group)
    load.pages.clear()
    before = processor_seconds(server.pid)
    load.start(load.ask_too_much(neighbour.worker))
    load.start(load.store_too_much(neighbour.gm))
    acting = load.start(load.keep_acting(others, rate, seconds))
    while not acting.done():
        memory.append(await asyncio.to_thread(megabytes, server.pid))
        await asyncio.wait([acting], timeout=2)
    busy = processor_seconds(server.pid) - before
    server.kill()
    load.arrivals += [age for g in groups for sent, _ in g.unseen if (age := time.monotonic() - sent) > 1]
    await load.finish()
    return load, max(memory), busy


def hours_lost(group):
    """Check a group's file, and return how many acknowledged hours it lacks."""
    campaign = cw.Campaign(group.path)
    campaign.verify()
    return max(group.acknowledged - campaign.status(forecasts=False).characters[0].hours_worked, 0)


def p95(times):
    return quantiles(times, n=20)[-1]


def measure(folder, campaigns=1000, rate=50, seconds=60):
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    groups = new_groups(data := folder / "hosting", campaigns)
    os.sync()  # Otherwise the server would wait for the disk to take in the new files.
    with hosted(data) as server:
        load, memory, busy = asyncio.run(play(server, groups, rate, seconds))
    page, action, arrival = p95(load.pages), p95(load.actions), p95(load.arrivals)
    yield (
        f"{campaigns:,} campaigns, {2 * campaigns:,} pages, {rate} actions a second, a heavy neighbour",
        f"95th-percentile page {page * 1e3:,.0f} ms, and action {action * 1e3:,.0f} ms; "
        f"{len(load.actions) / seconds:.0f} actions a second, {len(load.heavy)} of the largest odds, "
        f"and {load.bulk_stored} of the 2 largest commands",
        "100 ms",
        max(page, action) < 0.1 and not load.refused,
    )
    each = f"{busy / len(load.actions) * 1e3:.1f} ms for each action and its pages"
    yield (
        "The server's own processor time",
        f"{busy / seconds:.0%} of a core: {each}",
        "One core",
        busy < seconds,
    )
    yield "Its peak memory, workers included", f"{memory:.0f} MB", "600 MB", memory < 600
    found = f"95th percentile {arrival:.2f} s; slowest {max(load.arrivals):.2f} s"
    yield "From an action to another player's redrawn page", found, "1 s", arrival < 1
    if load.waits:  # A short run ends before any wait does.
        hourly = 3600 / mean(load.waits)
        yield "Requests from an idle page", f"{hourly:.0f} an hour", "150", hourly < 150
    lost, acknowledged = sum(map(hours_lost, groups)), sum(group.acknowledged for group in groups)
    yield "The server killed under that load", f"{lost} of {acknowledged:,} actions lost", "None", not lost


if __name__ == "__main__":  # A smaller run: the campaigns, the actions a second, and the seconds.
    with tempfile.TemporaryDirectory() as scratch:
        for row in measure(Path(scratch), *map(int, sys.argv[1:])):
            print(*row, sep=" | ")
