"""Odds are cached for the whole process, so the same job under other rules must not be given them.

Each test asks under the built-in rules first, which fills the caches.
"""

import pytest

import craftwright as cw
from craftwright import commands as c

CHOICES = {"hourly": {"bad_thing": "injury"}, "workshop": {"fast": 0}}
# Every roll does 5 work, so a job of 60 takes exactly 12 hours.
STEADY = b"""extends = "hourly"
[work]
complete_failure = 5
failure = 5
partial = 5
success = 5
complete_success = 5
"""
# No test is a failure that takes longer, so a job takes exactly its listed hours.
PROMPT = b'extends = "workshop"\n[ladder]\nfailure_time = 1'
HOUSE_RULES = {"hourly": STEADY, "workshop": PROMPT}


def party(ruleset, house_rules=None):
    """A campaign with one crafter, and a want that takes them 12 hours under the house rules."""
    pack = cw.File("house.toml", house_rules) if house_rules else None
    game = cw.Campaign.new("house.craft" if pack else "usual.craft", ruleset, pack=pack)
    if ruleset == "hourly":
        game.do(c.AddCharacter(name="Ann", edu=0, dex=0, coin=500, materials=100))
        game.do(c.SetArticle(name="Pin", price=60))
    else:
        game.do(c.AddCharacter(name="Ann", skills={"metalcraft": 40}, coin=500))
        game.do(c.AddWorkshop(name="Forge", stars=3, kinds=["metalcraft"], rent=10))
        game.do(
            c.SetArticle(name="Pin", price=60, design={"trade": "metalwork", "materials": 1, "hours": 12})
        )
    return game


def hours_left(game):
    game.do(c.Start(who="Ann", name="Pin", choices=CHOICES[game.status().ruleset]))
    return game.status().characters[0].jobs[0].mean_hours_left


def planned_cost(game):
    plan = game.outfit("Pin (make)", within="30 days", choices=CHOICES[game.status().ruleset])
    return plan.lines[0].mean_cost


@pytest.mark.parametrize("ruleset", HOUSE_RULES)
def test_a_job_under_way_is_forecast_by_its_own_rules(ruleset):
    assert hours_left(party(ruleset)) > 12.5
    assert hours_left(party(ruleset, HOUSE_RULES[ruleset])) == pytest.approx(12)


# An hour costs one coin under both rulesets, and the workshop's pin takes one more for materials.
@pytest.mark.parametrize(("ruleset", "cost"), [("hourly", 12), ("workshop", 13)])
def test_a_wish_list_is_planned_by_its_own_rules(ruleset, cost):
    assert planned_cost(party(ruleset)) > cost + 0.5
    assert planned_cost(party(ruleset, HOUSE_RULES[ruleset])) == pytest.approx(cost)
