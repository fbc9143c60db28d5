"""Two sample campaigns, made by the same commands that a real group would give."""

from pathlib import Path

from craftwright.app.campaign import Campaign
from craftwright.rulesets import commands as c
from craftwright.rulesets.combined import Choices


def make_demos(folder: Path) -> list[Campaign]:
    forge = Campaign.new(folder / "stonebridge.craft", "workshop", name="The forge at Stonebridge")
    village = Campaign.new(folder / "millbrook.craft", "hourly", name="Winter in Millbrook")
    for campaign, commands in ((forge, _workshop()), (village, _hourly())):
        for command in commands:
            campaign.do(command)
    return [forge, village]


def _hourly() -> list[c.Command]:
    prices = {
        "Arrows, a dozen": 12,
        "Walking staff": 8,
        "Hunting knife": 20,
        "Lantern": 35,
        "Hunting bow": 100,
        "Leather jerkin": 150,
        "Longsword": 300,
    }
    injury = Choices(bad_thing="injury")
    return [
        *(c.SetArticle(name=name, price=price) for name, price in prices.items()),
        c.AddCharacter(name="Mira", edu=1, dex=2, coin="3 gp", materials=60),
        c.AddCharacter(name="Tobin", edu=2, dex=2, coin="2 gp 5 sp", materials=40),
        c.AddCharacter(name="Wren", edu=0, dex=1, coin="8 sp"),
        c.AddCharacter(name="Edda", edu=1, dex=1, coin="2 gp", materials=30),
        c.AddArtisan(name="Old Harl", edu=2, dex=2),
        c.AddSource(name="The old wood", suits=["bow", "staff", "arrows"], in_community=True),
        c.AddItem(who="Wren", name="Longsword", conditions="dented", reason="Taken from a bandit"),
        c.SetMarket(pays="50%", takes=3),
        c.OpenDowntime(days=14, place="Millbrook", friendly=True, tools=True),
        c.Start(who="Mira", name="Hunting bow"),
        c.Work(who="Mira", hours=16, seed=3, choices=injury),
        c.Start(who="Tobin", name="Lantern"),
        c.Start(who="Tobin", name="Leather jerkin"),
        c.Work(who="Tobin", hours=24, seed=5, choices=injury),
        c.Commission(who="Edda", name="Hunting bow", by="Old Harl"),
        c.Start(who="Edda", name="Lantern", choices=Choices(within_hours="3 days")),
        c.Gather(who="Wren", source="The old wood", hours=8),
        c.Work(who="Wren", dice="5,4,6,5,1,2"),
    ]


def _workshop() -> list[c.Command]:
    smith = {"Weaponcraft": 72, "Metalcraft": 61, "Mineralogy": 48}
    bowyer = {"Fletching": 64, "Woodworking": 58, "Timbercraft": 41, "Metalcraft": 30}
    tanner = {"Hideworking": 55, "Ceramics": 47, "Weaponcraft": 40}
    return [
        c.AddCharacter(name="Brand", skills=smith, coin="£2 10s"),
        c.AddCharacter(name="Isolde", skills=bowyer, coin="15s"),
        c.AddCharacter(name="Osric", skills=tanner, coin="8s 6d"),
        c.AddCharacter(name="Maud", skills={"Weaponcraft": 45, "Woodworking": 40}, coin="12s"),
        c.AddArtisan(name="Gerent", skills=smith, stars=3),
        c.AddWorkshop(name="The forge", stars=3, kinds=["Weaponcraft", "Metalcraft"]),
        c.AddWorkshop(name="The bowyer's loft", stars=4, kinds=["Fletching", "Woodworking"]),
        c.Hire(name="Apprentice", ml=45, wage="1d"),
        c.AddItem(who="Osric", name="Spear", reason="Carried since the border war"),
        c.Damage(who="Osric", item="Spear", points=1),
        c.SetMarket(pays="50%", takes=3),
        c.OpenDowntime(days=35, place="Stonebridge"),
        c.Start(who="Brand", name="Dagger"),
        c.Work(who="Brand", dice="35,2,9,3,7", choices=Choices(fast=0)),
        c.Start(who="Brand", name="Broadsword", assistants=["Maud"]),
        c.Work(who="Brand", hours="6 days"),
        c.Commission(who="Osric", name="Spear", by="Gerent"),
        c.Start(who="Isolde", name="Longbow, 3 lb", choices=Choices(within_hours="21 days")),
        c.Start(who="Isolde", name="Heavy broad arrow", count=24, queue=True),
        c.Work(who="Isolde", dice="20"),
    ]
