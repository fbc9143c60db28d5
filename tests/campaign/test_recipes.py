"""Ingredients are used up when a job begins, and tools are held while it is worked, in both rulesets."""

import html
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH
from tests.web.serving import client_for

SHIELD = {
    "hourly": "price = 20",
    "workshop": 'trade = "metalwork"\nprice = 20\nmaterials = 2\nhours = 6\nquality = 10',
}
PACK = """extends = "{ruleset}"
[articles."Wyvern scale"]
price = 12
other_names = ["Drake scale"]
craftable = false
[articles."Rivet set"]
price = 5
[articles."Star iron"]
price = 90
for_sale = false
[articles."Scale shield"]
{shield}
ingredients = ["3 x Wyvern scale"]
tools = ["Rivet set"]
[articles."Scale tower"]
{shield}
ingredients = ["Scale shield"]
[articles."Star boss"]
{shield}
ingredients = ["Star iron"]
"""


@pytest.fixture(params=["hourly", "workshop"])
def party(request, tmp_path):
    ruleset, pack = request.param, tmp_path / "wyverns.toml"
    pack.write_text(PACK.format(ruleset=ruleset, shield=SHIELD[ruleset]), encoding="utf-8")
    campaign = cw.Campaign.new(tmp_path / "party.craft", ruleset)
    campaign.adopt(pack)
    able = {"skills": SMITH} if ruleset == "workshop" else {"edu": 2, "dex": 2, "materials": 300}
    for name in ("Brand", "Tam"):
        campaign.do(c.AddCharacter(name=name, coin=200, **able))
    if ruleset == "workshop":
        campaign.do(c.AddWorkshop(name="Forge", stars=3, kinds=["metalcraft"]))
    yield campaign
    campaign.verify()


def give(party, who="Brand", scales=3, tool=True):
    party.do(c.AddItem(who=who, name="Wyvern scale", count=scales))
    if tool:
        party.do(c.AddItem(who=who, name="Rivet set"))


def held(party, name="Wyvern scale", who="Brand"):
    return sum(item.count for item in party.items(who).items if item.name == name)


def shield(**options):
    return c.Start(who="Brand", name="scale shield", **options)


def work(party, who="Brand", **options):
    """Work on seeded dice, with a standing choice for anything that would be asked."""
    choices = {"bad_thing": "injury"} if party.rules.ruleset == "hourly" else {"fast": 0}
    return party.do(c.Work(who=who, seed=1, choices=choices, **options))


def test_a_refused_start_says_what_is_missing_who_has_it_and_what_it_costs(party):
    give(party, scales=1, tool=False)
    give(party, "Tam", scales=5)
    before = party.version
    with pytest.raises(cw.Illegal) as refused:
        party.do(shield())
    price = party.rules.coins.show(24)
    assert "Brand is missing 2 × Wyvern scale and Rivet set" in refused.value.cause
    assert f"Wyvern scale: has 1 of 3. Tam has 5. Buying 2 costs {price}." in refused.value.cause
    assert party.version == before


def test_ingredients_are_previewed_taken_at_the_start_and_returned_by_undo(party):
    give(party, scales=4)
    preview = party.preview(shield())
    assert [(item.name, item.count) for item in preview.items] == [("Wyvern scale", -3)]
    assert preview.needs_confirming
    party.do(shield())
    assert (held(party), held(party, "Rivet set")) == (1, 1)
    party.do(c.Undo())
    assert held(party) == 4


def test_a_finished_job_keeps_its_tool_and_reports_what_its_ingredients_were_worth(party):
    give(party)
    party.do(shield())
    assert [job.ingredients_worth for job in work(party).finished] == [36]
    assert (held(party), held(party, "Rivet set")) == (0, 1)


def test_queued_jobs_take_their_ingredients_in_turn_and_stop_when_they_run_out(party):
    give(party, scales=7)
    assert "Wyvern scale: has 7 of 9" in " ".join(party.preview(shield(count=3)).warnings)
    party.do(shield(count=3, queue=True))
    assert held(party) == 7
    done = work(party)
    assert (len(done.finished), held(party)) == (2, 1)
    assert "missing 2 × Wyvern scale" in party.status().characters[0].jobs[0].waits
    party.do(c.Undo())
    assert held(party) == 7


def test_work_stops_while_the_tool_is_lent_out(party):
    give(party)
    party.do(shield())
    party.do(c.Give(who="Brand", to="Tam", item="Rivet set"))
    with pytest.raises(cw.Illegal, match=r"missing Rivet set.*\n.*Tam has 1"):
        work(party)
    party.do(c.Give(who="Tam", to="Brand", item="Rivet set"))
    assert len(work(party).finished) == 1


def test_abandoning_loses_only_ingredients_that_were_taken(party):
    give(party, scales=6)
    party.do(shield(count=2))
    assert "ingredients are lost" not in " ".join(party.preview(c.Abandon(job="2")).lines)
    assert "Its ingredients are lost: 3 × Wyvern scale." in party.preview(c.Abandon(job="1")).lines
    party.do(c.Abandon(job="2"))
    party.do(c.Abandon(job="1"))
    assert held(party) == 3


def test_buying_what_is_missing_allows_for_jobs_already_queued(party):
    give(party, scales=1, tool=False)
    assert party.preview(shield(queue=True, buy_missing=True)).coin == {"Brand": -29}
    party.do(shield(queue=True, buy_missing=True))
    party.do(shield(queue=True, buy_missing=True))
    assert (held(party), held(party, "Rivet set")) == (6, 1)


def test_the_cheapest_are_used_first_and_another_name_counts(party):
    party.do(c.AddItem(who="Brand", name="Wyvern scale", value=100))
    give(party, scales=2)
    party.do(c.AddItem(who="Brand", name="Drake scale", value=1))
    party.do(shield())
    assert [item.value for item in party.items("Brand").items if "scale" in item.name] == [Fraction(100)]


def test_a_damaged_ingredient_does_not_count(party):
    give(party)
    damage = {"conditions": ["broken"]} if party.rules.ruleset == "hourly" else {"lost": 1}
    party.do(c.EditItem(item="Wyvern scale", count=1, **damage))
    assert "has 2 of 3. 1 cannot be used" in party.check(shield()).cause


def test_a_job_from_paper_has_used_its_ingredients_already(party):
    give(party)
    party.do(shield(worked=1))
    assert (len(work(party).finished), held(party)) == (1, 3)


def test_a_job_waits_for_what_another_crafter_is_making_for_it(party):
    give(party, "Tam")
    party.do(c.Start(who="Brand", name="Scale tower", queue=True))
    party.do(c.Start(who="Tam", name="Scale shield", recipient="Brand"))
    party.do(c.OpenDowntime(days=10))
    assert [job.name for job in work(party, who=None).finished] == ["Scale shield", "Scale tower"]


def test_a_corrected_roll_takes_no_more_ingredients(party):
    give(party, scales=9)
    party.do(shield(queue=True))
    is_hourly = party.rules.ruleset == "hourly"
    party.do(c.Work(who="Brand", **({"hours": 1, "dice": "4,4"} if is_hourly else {"dice": "41"})))
    party.do(c.Correct(who="Brand", roll=1, dice="6,6" if is_hourly else "42"))
    work(party)
    assert held(party) == 6


def test_some_articles_cannot_be_made_and_some_cannot_be_bought(party):
    assert party.check(c.Start(who="Brand", name="Wyvern scale")).cause == "Wyvern scale cannot be made."
    assert party.check(c.Buy(who="Brand", name="Star iron")).cause == "Star iron is not for sale."
    assert "cannot be bought" in party.check(c.Start(who="Brand", name="Star boss", buy_missing=True)).cause
    assert party.as_player("Brand").preview(c.Buy(who="Brand", name="Star iron", price=90)).needs == ["gm"]


def test_a_new_price_keeps_the_recipe(party):
    party.do(c.SetArticle(name="Scale shield", price=30))
    assert "Making it uses up 3 × Wyvern scale." in party.articles("Scale shield").card.notes


def test_the_plan_page_lists_what_is_missing_and_offers_to_buy_it(party):
    give(party, "Tam")
    client = client_for(party)[0]
    page = html.unescape(client.get("/plan?name=Scale+shield").text)
    assert page.count("Tam has 3.") == 1
    assert f"Buy what is missing for {party.rules.coins.show(41)}" in page
    assert 'name="previewed"' not in page
    assert 'name="previewed"' in client.get("/plan?name=Scale+shield&buy_missing=true").text
