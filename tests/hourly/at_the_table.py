"""Short ways to set up and play an hourly campaign in a test.

Mira rolls 2d6+1 and Tobin 2d6. Dice of 1,1 fail completely, 4,4 do 1 of work, 5,5 do 3 and 6,6 do 5.
"""

from pathlib import Path

from craftwright import commands as c
from craftwright.rulesets.hourly.campaign.records import HourlyRecord
from tests.support import character

TOWN = c.OpenDowntime(days=3, friendly=True, tools=True)
WILDS = c.OpenDowntime(days=3, friendly=False, tools=False)
DEAR_MATERIALS = "materials_price = 3\nattempt_cost = 2"


def house_rules(campaign, text):
    Path("house.toml").write_text(f'extends = "hourly"\nname = "Ours"\n{text}\n', encoding="utf-8")
    campaign.adopt("house.toml")


def add_ace(campaign, price=None, **purse):
    """Add a crafter whose every roll does 5 of work, and start a bow if it has a price."""
    campaign.do(c.AddCharacter(name="Ace", edu=20, dex=20, **purse))
    if price:
        campaign.do(c.Start(who="Ace", name="bow", price=price))


def work(campaign, name, hours, dice=None, taking="", **more):
    rolls = {"dice": dice} if dice else {}
    return campaign.do(c.Work(who=name, hours=hours, choices={"bad_thing": taking}, **rolls, **more))


def said(done):
    return " ".join([done.summary, *done.lines])


def refusal(campaign, command):
    """Why a command would be refused, in full, and the field at fault."""
    found = campaign.check(command)
    return found and (str(found), found.field)


def purse(campaign, name):
    found = character(campaign, name)
    return found.coin, found.materials


def job_record(campaign, number=1):
    with campaign.view() as view:
        return view.get(HourlyRecord, f"job:{number}")


def logged(campaign, *kinds):
    return [event for event in campaign.log(limit=500).events if event.kind in kinds and not event.void]
