"""Small campaigns whose catalogues have recipes."""

import craftwright as cw
from craftwright import commands as c

HOURLY = """
extends = "hourly"
name = "Wyvern country"

[articles]
"Wyvern scale" = { price = 10, craftable = false }
"Rivet set" = { price = 25, craftable = false }
"Dragon tooth" = { price = 5, craftable = false, for_sale = false }
"Plain shield" = { price = 200 }
"Scale shield" = { price = 200, ingredients = ["3 x Wyvern scale"], tools = ["Rivet set"] }
"Tooth knife" = { price = 60, ingredients = ["Dragon tooth"] }
"""


def hourly_party(path):
    campaign = cw.Campaign.new(path, "hourly", pack=cw.File("wyverns.toml", HOURLY.encode()))
    campaign.do(c.AddCharacter(name="Mira", edu=2, dex=2, coin=1000, materials=500))
    return campaign


def give_daggers_a_recipe(workshop, **more):
    """Make a dagger from two wyvern teeth, at 3d each."""
    workshop.do(c.SetRecipe(name="Dagger", ingredients=["2 x Wyvern tooth"], new={"Wyvern tooth": 3}, **more))
