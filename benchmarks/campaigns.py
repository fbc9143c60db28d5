import shutil

import craftwright as cw
from benchmarks.timing import CRAFTWRIGHT, process, side_by_side
from craftwright import commands as c

PLAYERS = [f"Player {n}" for n in range(1, 21)]
INJURY = cw.Choices(bad_thing="injury")


def played(folder, events):
    """A copy of a campaign in which twenty players have made, and mostly sold, one small
    thing after another.
    """
    path = folder / f"{events}.craft"
    if not path.exists():
        campaign = cw.Campaign.new(path, "hourly")
        campaign.do(c.Configure(free_time=True))
        for name in PLAYERS:
            campaign.do(c.AddCharacter(name=name, edu=1, dex=1, coin=1000, materials=10**6))
        made = 0
        while campaign.log(limit=1).events[0].seq < events:
            name, made = PLAYERS[made % len(PLAYERS)], made + 1
            campaign.do(c.Start(who=name, name=f"Thing {made}", price=40, choices=INJURY))
            campaign.do(c.Work(who=name, seed=made))
            if made % 5:
                campaign.do(c.Sell(who=name, item=str(made), price=40))
        for name in PLAYERS:
            campaign.do(c.Start(who=name, name="Longship", price=3000, choices=INJURY))
    return cw.Campaign(shutil.copy(path, folder / f"copy-{events}.craft"))


def measure(folder):
    both = played(folder, 1_000), played(folder, 100_000)
    hour = c.Work(who=PLAYERS[0], hours=1)
    calls = {"status": lambda campaign: campaign.status, "work": lambda campaign: lambda: campaign.do(hour)}
    for name, arguments in (("status", ["status"]), ("work", ["work", PLAYERS[0], "--hours", 1])):
        few, many = side_by_side(
            *(process(*CRAFTWRIGHT, "-c", campaign.path, *arguments) for campaign in both)
        )
        inner = side_by_side(*map(calls[name], both), rounds=41)
        text = (
            f"{many:.2f} s against {few:.2f} s: {many / few:.2f}× (as a library call, "
            f"{inner[1] * 1e3:.1f} ms: {inner[1] / inner[0]:.2f}×)"
        )
        yield (
            f"`{name}` at 100,000 events, against 1,000",
            text,
            "1.5×",
            max(many / few, inner[1] / inner[0]) <= 1.5,
        )
