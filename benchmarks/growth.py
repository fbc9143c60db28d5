"""Whether cost grows no faster than the job: long stints, large catalogues and long queues."""

from fastapi.testclient import TestClient

import craftwright as cw
from benchmarks.timing import CRAFTWRIGHT, peak_megabytes, process, seconds, side_by_side
from craftwright import commands as c
from craftwright.app.server.seats import Seats
from craftwright.web.application import create_app
from craftwright.web.site import Site

INJURY = cw.Choices(bad_thing="injury")
SMITH = {"weaponcraft": 72, "metalcraft": 61, "mineralogy": 48, "jewelcraft": 66}


def gathered(path, hours):
    """A campaign of one long stint, and the time that the stint took."""
    campaign = cw.Campaign.new(path, "hourly")
    campaign.do(c.AddCharacter(name="Mira", edu=1, dex=1))
    campaign.do(c.AddSource(name="Wood"))
    campaign.do(c.Gather(who="Mira", source="Wood", hours=hours, choices=INJURY))
    return seconds(lambda: campaign.do(c.Work(who="Mira", seed=1)))


def long_stints(folder):
    short, long = folder / "short.craft", folder / "long.craft"
    gathered(short, 4_000)
    taken = min(gathered(path, 40_000) for path in (folder / "a.craft", folder / "b.craft", long))
    job = cw.hourly_gather(40_000, edu=1, dex=1)
    alone = min(seconds(lambda: cw.play(job, seed=1, choices=INJURY)) for _ in range(3))
    text = f"{taken:.2f} s against {alone:.2f} s: {taken / alone:.1f}×"
    yield "`work` of 40,000 hours, against the same one-off", text, "5×", taken <= 5 * alone
    size = (long.stat().st_size - short.stat().st_size) / 36_000
    yield "The file, for each rolled hour", f"{size:.0f} B", "300 B", size <= 300
    for verb in ("verify", "export"):
        few, many = (
            peak_megabytes(*CRAFTWRIGHT, "-c", path, verb, *([f"{path}.json"] if verb == "export" else []))
            for path in (short, long)
        )
        text = f"{many:.0f} MB against {few:.0f} MB: {many / few:.2f}×"
        yield f"Peak memory of `{verb}`, 40,000 hours against 4,000", text, "1.5×", many <= 1.5 * few


def large_catalogue(folder):
    campaign = cw.Campaign.new(folder / "catalogue.craft", "workshop")
    rows = (f"Thing {n},{n}s 6d,metalwork,{n}d,{n % 90 + 1}" for n in range(1, 50_001))
    prices = "\n".join(["name,price,trade,materials,hours", *rows]).encode()
    campaign.store(campaign.read(cw.File("prices.csv", prices)))
    campaign.do(c.AddCharacter(name="Brand", skills=SMITH, coin="£9"))
    campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["metalcraft"]))
    with TestClient(create_app(Site(Seats(campaign))), base_url="http://127.0.0.1") as client:
        paths = ("/plan", "/plan?name=Thing+777", "/plan?name=thing+12", "/api/articles?search=thing+4071")
        worst = max(side_by_side(*(lambda p=p: client.get(p).raise_for_status() for p in paths), rounds=5))
    yield "`/plan` or a search, with 50,000 articles", f"{worst:.3f} s at worst", "0.1 s", worst < 0.1


def many_rings(folder):
    campaign = cw.Campaign.new(folder / "rings.craft", "workshop")
    campaign.do(c.AddCharacter(name="Brand", skills=SMITH, coin="£90"))
    campaign.do(c.AddWorkshop(name="Bench", stars=3, kinds=["jewelcraft"]))
    for n in range(20):
        design = cw.Design(trade="jewellery", material="gold", stones=f"pearl={n + 1}")
        campaign.do(c.Start(who="Brand", name=f"Ring {n}", design=design, queue=True))
    (taken,) = side_by_side(process(*CRAFTWRIGHT, "-c", campaign.path, "status"))
    yield "`status` process, 20 different queued rings", f"{taken:.2f} s", "0.5 s", taken < 0.5


def measure(folder):
    for part in (long_stints, large_catalogue, many_rings):
        yield from part(folder)
