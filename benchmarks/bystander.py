"""How long one player's action takes while another player's slow work is going on.

Tobin is the bystander. Mira's slow work runs in another thread of the same program, or in another process.
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import median

import craftwright as cw
from benchmarks.table import served
from benchmarks.timing import seconds, side_by_side
from craftwright import commands as c

TARGET_SECONDS, PAUSE_SECONDS, READING_SECONDS = 0.15, 0.05, 3
TOBINS_HOUR = c.Work(who="Tobin", hours=1)


def new_campaign(path, commissions, commission_price):
    campaign = cw.Campaign.new(path, "hourly")
    for name in ("Mira", "Tobin"):
        campaign.do(c.AddCharacter(name=name, edu=1, dex=1, coin=10**6, materials=10**6))
    campaign.do(c.SetArticle(name="Breastplate", price=500))
    campaign.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    campaign.do(c.OpenDowntime(days=3000))
    campaign.do(c.Start(who="Tobin", name="Longship", price=30_000, choices=cw.Choices(bad_thing="injury")))
    for n in range(commissions):
        order = c.Commission(who="Mira", name=f"Galley {n}", by="Osric", price=commission_price + n)
        assert campaign.as_player("Mira").do(order).proposed
    assert len(campaign.status(forecasts=False).proposals) == commissions
    return campaign


def slow_work(do, read_party, jobs):
    """Mira starts advised jobs and works through them. With no jobs, she keeps reading the party's page."""
    for n in range(jobs):
        # No two budgets are alike, so that no job's advice is a cached answer to another's.
        goal = cw.Choices(bad_thing="best", mint=True, within_hours=370, budget=450 + n)
        do(c.Start(who="Mira", name="Breastplate", choices=goal))
    if jobs:
        do(c.Work(who="Mira"))
    until = time.monotonic() + READING_SECONDS
    while not jobs and time.monotonic() < until:
        read_party()


def in_library(campaign, jobs):
    mira = campaign.as_player("Mira")
    slow_work(mira.do, mira.status, jobs)


def in_another_process(path, jobs):
    subprocess.run([sys.executable, "-m", __name__, path, str(jobs)], check=True)


@contextmanager
def in_the_library(campaign):
    """Yields Tobin's action, and what does Mira's work in the same program."""
    yield partial(campaign.as_player("Tobin").do, TOBINS_HOUR), partial(in_library, campaign)


@contextmanager
def on_a_served_page(campaign):
    """Yields Tobin's action, and what does Mira's work in the same server."""
    with served(campaign.path) as (_, mira, tobin):
        yield partial(tobin.work_an_hour, 2), partial(slow_work, mira.do, partial(mira.fetch, "/"))


def times_beside(action, slow):
    """The time of each repeat of an action while the slow work lasts, and how long that lasted."""
    action()  # Loads the templates and modules.
    with ThreadPoolExecutor(1) as pool:
        working, times = pool.submit(seconds, slow), []
        while not (times and working.done()):
            times.append(seconds(action))
            time.sleep(PAUSE_SECONDS)
        return times, working.result()


def measure(folder, jobs=20, commissions=5, commission_price=50_000):
    loads = {
        f"{jobs} advised jobs": (jobs, 0),
        f"readers of {commissions} large proposals": (0, commissions),
    }
    fronts = {"Library call": in_the_library, "Served page": on_a_served_page}
    cases = [(load, front, where) for load in loads for front in fronts for where in ("thread", "process")]
    for number, (load, front, where) in enumerate(cases):
        advised, proposals = loads[load]
        campaign = new_campaign(folder / f"bystander-{number}.craft", proposals, commission_price)
        with fronts[front](campaign) as (action, slow):
            if where == "process":
                slow = partial(in_another_process, campaign.path)
            times, lasted = times_beside(action, partial(slow, advised))
        mira, tobin = campaign.status(forecasts=False).characters
        assert tobin.hours_worked == len(times) + 1, "An hour of Tobin's was lost."
        assert not mira.jobs, "Mira did not finish her jobs."
        yield (
            f"{front} beside {load} in another {where}",
            f"slowest {max(times) * 1e3:,.0f} ms, median {median(times) * 1e3:,.0f} ms, "
            f"of {len(times):,} in {lasted:.1f} s",
            "150 ms",
            max(times) < TARGET_SECONDS,
        )
    with served(new_campaign(folder / "party.craft", commissions, commission_price).path) as (*_, tobin):
        # A page is cached until the campaign changes, so each reading follows an hour of work.
        _, taken = side_by_side(partial(tobin.do, TOBINS_HOUR), partial(tobin.fetch, "/"), rounds=5)
    measured = f"The Party page, with {commissions} large proposals"
    yield measured, f"{taken * 1e3:,.0f} ms", "150 ms", taken < TARGET_SECONDS


if __name__ == "__main__":  # This is the other process.
    in_library(cw.Campaign(sys.argv[1]), int(sys.argv[2]))
