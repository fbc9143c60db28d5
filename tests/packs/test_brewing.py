"""Brewing, and the pack keys that it rests on."""

import pytest

import craftwright as cw
from craftwright import commands as c


def brew(name, ml, stars=3):
    return cw.workshop_craft(name, {"brewing": ml}, stars=stars)


@pytest.mark.parametrize(
    ("name", "ml", "dice", "figures", "keeps"),
    [
        ("wine", 72, "11,1,2,9,2,3,4,5", (7, 30, 18, 30), "90 days"),
        ("ale", 15, "99", (0, 20, 2, 0), None),
        ("ale", 25, "11,1,2", (2, 20, 2, 4), "3 days"),
        ("spirits", 72, "11,2,2", (7, 20, 92, 120), "8 days"),
    ],
)
def test_a_batch_has_a_value_and_a_life_but_no_quality(name, ml, dice, figures, keeps):
    made = cw.play(brew(name, ml), dice=dice, choices=cw.Choices(fast=0))
    assert (made.sv, made.hours, made.materials_d, made.value_d) == figures
    assert (made.quality, made.quality_change) == (None, 0)
    assert {fact.label: fact.value for fact in made.card.facts}.get("Keeps") == keeps


def test_a_finished_batch_shows_the_day_that_it_keeps_until(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "inn.craft", "workshop")
    campaign.do(c.AddCharacter(name="Ann", skills={"brewing": 45}, coin="£1"))
    campaign.do(c.AddWorkshop(name="Cellar", stars=3))
    campaign.do(c.Start(who="Ann", name="spirits"))
    campaign.do(c.Work(who="Ann", dice="11,2,2"))
    assert "keeps until day 10" in str(campaign.item("spirits").card)


def test_the_odds_of_wine_add_value_for_each_success():
    # A success on the test gives SV 7 (58%) or 8 (14%); a failure gives 6 (22%) or 5 (6%).
    diamonds = 3 * 0.58 + 4 * 0.14 + 2 * 0.22 + 1 * 0.06
    odds = cw.forecast(brew("wine", 72), cw.Choices(fast=0))
    assert odds.value.mean == pytest.approx(20 + 5 * 0.3 * diamonds)


def test_the_party_s_plan_brews_what_is_cheaper_to_brew(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "inn.craft", "workshop")
    campaign.do(c.AddCharacter(name="Ann", skills={"brewing": 72}, coin="£1"))
    campaign.do(c.AddWorkshop(name="Cellar", stars=3))
    plan = campaign.outfit("mead", "ale", within="10 days")
    assert [line.who for line in plan.lines] == ["Ann", "Ann"]
