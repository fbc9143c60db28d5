"""How long each page takes to draw, for a party of six after 50 downtimes."""

from statistics import median

from fastapi.testclient import TestClient

import craftwright as cw
from benchmarks.timing import seconds
from craftwright import commands as c
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.web.application import create_app
from craftwright.web.site import Site

PARTY = ("Brand", "Isolde", "Osric", "Mira", "Tobin", "Wren")
DOWNTIMES = 50
ROUNDS = 5
TARGET = 0.1
SMITH = {"weaponcraft": 72, "metalcraft": 61, "mineralogy": 48}
ABILITIES = {"hourly": {"edu": 1, "dex": 1}, "workshop": {"skills": SMITH}}
PLACES = {"hourly": {"friendly": True, "tools": True}, "workshop": {}}
JOBS = {
    "hourly": {"name": "Dagger", "choices": {"bad_thing": "injury"}},
    "workshop": {"name": "Dagger", "choices": {"fast": 0}},
}
GM_PAGES = ("/desk", "/desk/rules", "/desk/catalogue", "/desk/links", "/desk/backups")


def played(path, ruleset):
    """Return a campaign in which everyone made a dagger in each downtime, and is part way through another."""
    campaign = cw.Campaign.new(path, ruleset)
    campaign.do(c.SetMarket(pays="50%", takes=5))
    campaign.do(c.AddArtisan(name="Hob", **ABILITIES[ruleset]))
    if ruleset == "hourly":
        campaign.do(c.SetArticle(name="Dagger", price=40))
    for name in PARTY:
        campaign.do(c.AddCharacter(name=name, coin=100_000, **ABILITIES[ruleset]))
        if ruleset == "workshop":
            campaign.do(c.AddWorkshop(name=f"{name}'s forge", stars=3, kinds=["weaponcraft"]))
    for number in range(DOWNTIMES + 1):
        campaign.do(c.OpenDowntime(days=21, **PLACES[ruleset]))
        for name in PARTY:
            campaign.do(c.Start(who=name, **JOBS[ruleset]))
        if number < DOWNTIMES:
            campaign.do(c.Work(seed=number))
            campaign.do(c.CloseDowntime())
    campaign.do(c.Work(hours=4, seed=0))
    return campaign


def page_times(campaign, keys):
    """Return the median time of each page, by seat and address.

    The campaign changes before each request, so that no page is drawn from what an earlier one has read.
    """
    site = Site(Seats(campaign, Tokens(keys)))
    crafter = campaign.status().characters[0]
    pages = ("/", "/plan", "/plan?name=Dagger", "/outfit", "/bench/1", f"/job/{crafter.jobs[0].number}")
    pages += ("/items", "/items/1", "/town", "/log", "/log?money=1", "/report", "/actions", "/actions/give")
    times = {}
    for seat, paths in ((GM, pages + GM_PAGES), (crafter.id, pages)):
        with TestClient(create_app(site), base_url=site.address) as client:
            client.get(site.link("", seat, "").url)
            for path in paths:
                rounds = []
                for _ in range(ROUNDS):
                    campaign.do(c.Adjust(who=crafter.id, coin="+1", reason="Found"))
                    rounds.append(seconds(lambda p=path, get=client.get: get(p).raise_for_status()))
                times[seat, path] = median(rounds)
    return times


def measure(folder):
    for ruleset in JOBS:
        times = page_times(played(folder / f"pages-{ruleset}.craft", ruleset), folder / f"{ruleset}.keys")
        (_, path), worst = max(times.items(), key=lambda pair: pair[1])
        found = f"{worst * 1e3:.0f} ms at worst (`{path}`); median {median(times.values()) * 1e3:.0f} ms"
        name = f"Pages for a party of six after {DOWNTIMES} downtimes, {ruleset}"
        yield name, found, f"{TARGET * 1e3:.0f} ms", worst < TARGET
