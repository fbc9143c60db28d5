"""The bench on a phone: what is in view after a stint, and what it remembers."""

import re

import pytest
from playwright.sync_api import expect

import craftwright as cw
from craftwright.web.workpiece import workpiece
from tests.support import who
from tests.web.browsing import check, press, roll
from tests.web.serving import client_for, serving_pages, submit

c = cw.commands


@pytest.mark.browser
def test_the_question_and_then_the_item_are_in_view(phone, hourly):
    hourly.do(c.Start(who="Mira", name="Knife", price=12, choices={"within_hours": 12}))
    hourly.do(c.Work(who="Mira", hours=4, dice="2,2,3,3,4,5,6,6"))
    with serving_pages(hourly) as site:
        phone.goto(f"{site.address}/bench/1")
        phone.get_by_label("I roll my own").check()
        press(phone, "An hour")
        roll(phone, 1, 1)
        expect(phone.locator("#turn .option").first).to_be_in_viewport(ratio=1)
        expect(phone.locator(".aims")).to_contain_text("Chance to finish by 4 hours into day 2")
        expect(phone.locator(".aims")).to_contain_text("Mint (the best condition): earned")
        expect(phone.locator(".last-roll .pips-1")).to_have_count(2)
        outcomes = ["failure", "partial", "success", "complete success", "complete failure"]
        told = [f"Hour {hour}: {outcome}" for hour, outcome in enumerate(outcomes, 1)]
        expect(phone.locator(".strip .unseen")).to_have_text(told)
        check(phone)
        press(phone, "Injury")
        expect(phone.get_by_label("I roll my own")).to_be_checked()
        press(phone, "Until it is done")
        roll(phone, 6, 6, 1)
        expect(phone.locator(".strip .unseen").last).to_have_text("Hour 6: partial")
        roll(phone, 6, 6)
        expect(phone.get_by_role("link", name="See the item")).to_be_in_viewport(ratio=1)
        check(phone)
        phone.get_by_role("link", name="See the item").click()
        expect(phone.get_by_role("heading", level=1)).to_have_text("Knife")


def test_the_kind_of_dice_outlasts_a_stint_with_no_roll(workshop):
    workshop.do(c.Start(who="Brand", name="Dagger"))
    client, _ = client_for(workshop)
    page = submit(client, "/bench/1", "work", real="true", hours="1").text
    assert 'name="real" value="true" checked' in page
    submit(client, "/bench/1", "work", real="false", job="1")
    assert not who(workshop, "Brand").real_dice


def test_a_workshop_item_is_linked_when_it_is_finished(workshop):
    workshop.do(c.Start(who="Brand", name="Dagger", choices={"fast": 0}))
    client, _ = client_for(workshop)
    page = submit(client, "/bench/1", "work", real="false", job="1", seed="1").text
    assert page.index('href="/items/1">See the item') < page.index('id="turn"')


def test_keeping_dice_needs_a_crafter_and_a_kind(hourly):
    hourly.do(c.Start(who="Mira", name="Knife", price=12))
    with pytest.raises(cw.Refusal, match="no kind of dice"):
        hourly.do(c.Work(real=True, keep_dice=True))


@pytest.mark.parametrize("choices", [{"bad_thing": "injury"}, {"bad_thing": "best", "mint": True}, {}])
def test_the_benchs_chance_of_mint_is_that_of_the_full_odds(hourly, choices):
    hourly.do(c.Start(who="Mira", name="Buckle", price=12, choices=choices))
    piece = workpiece(hourly, hourly.status().characters[0])
    assert 0 < piece.chance_of_best == piece.odds.p_mint < 1


@pytest.mark.parametrize(
    ("ruleset", "form", "typed"),
    [
        ("hourly", "source", {"name": "Old mine"}),
        ("workshop", "workshop", {"name": "Old mine", "stars": "2"}),
        ("workshop", "hire", {"name": "Old Tam", "ml": "40", "wage": "3d"}),
    ],
)
def test_a_player_proposes_what_is_lacking_from_a_link_on_the_bench(request, tmp_path, ruleset, form, typed):
    campaign = request.getfixturevalue(ruleset)
    client, site = client_for(campaign, tmp_path / "keys.json")
    client.get(f"/join/{site.seats.token('', 'character:1')}")
    assert 'href="/bench/1/add">Propose ' in client.get("/bench/1").text
    page = submit(client, "/bench/1/add", form, **typed).text
    (proposal,) = campaign.status().proposals
    assert typed["name"] in proposal.plain_summary
    assert 'href="/bench/1">Back to the bench' in page


def test_the_last_roll_is_shown_as_it_was_rolled_whatever_the_names(hourly):
    client, _ = client_for(hourly)

    def last_roll():
        shown = client.get("/bench/1").text.partition('class="last-roll"')[2].partition("</p>")[0]
        return " ".join(re.sub("<.*?>", " ", shown.rpartition("<p>")[2]).split())

    hourly.do(c.Start(who="Mira", name="Dial, hour 2: No. 1", price=50, choices={"bad_thing": "waste"}))
    hourly.do(c.Work(who="Mira", hours=1, dice="4,2"))
    hourly.do(c.EditCharacter(who="Mira", edu=3, dex=3))
    assert last_roll() == "Partial success, +1 cp of work Rolled 4 + 2 + 1 bonus = 7"
    hourly.do(c.Correct(who="Mira", roll=1, dice="5,4"))
    assert last_roll() == "Success, +3 cp of work Rolled 5 + 4 + 1 bonus = 10"
    hourly.do(c.Work(who="Mira", hours=1, outcomes="failure"))
    assert last_roll() == "Failure No dice were rolled"
    hourly.do(c.Work(who="Mira", hours=1, outcomes="complete-failure", seed=1))
    assert re.fullmatch(r"[\d +]+ = \d+ cp wasted", last_roll())
