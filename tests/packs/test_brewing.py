"""Brewing, and the pack keys that it rests on."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.packs.test_packs import pack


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


@pytest.fixture
def inn(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "inn.craft", "workshop")
    campaign.do(c.AddCharacter(name="Ann", skills={"brewing": 45}, coin="£1"))
    campaign.do(c.AddWorkshop(name="Cellar", stars=3))
    return campaign


def test_a_finished_batch_shows_the_day_that_it_keeps_until(inn):
    inn.do(c.Start(who="Ann", name="spirits"))
    inn.do(c.Work(who="Ann", dice="11,2,2"))
    batch = inn.item("spirits").item
    assert (batch.keeps_until, batch.state) == (10, "sound, keeps until day 10")
    inn.do(c.PassTime(days=9))
    assert inn.item("spirits").item.state == "sound, kept until day 10"


def test_a_commissioned_batch_keeps_from_the_day_that_it_is_due(inn):
    inn.do(c.AddArtisan(name="Osric", skills={"brewing": 80}))
    inn.do(c.Commission(who="Ann", name="mead", by="Osric", seed=1))
    assert inn.item("mead").item.keeps_until is None
    inn.do(c.PassTime(days=3))
    batch = inn.item("mead").item
    assert 30 <= batch.keeps_until - batch.day <= 60


def test_a_batch_that_comes_to_nothing_leaves_no_item(inn):
    inn.do(c.SetMarket(pays="50%", takes=1))
    inn.do(c.EditCharacter(who="Ann", skills={"brewing": 15}))
    inn.do(c.Start(who="Ann", name="ale", sell=True))
    done = inn.do(c.Work(who="Ann", dice="99"))
    assert "came to nothing" in done.lines[-1]
    assert done.finished[0].outcome == "failed"
    assert (inn.items().items, done.finished[0].item, done.finished[0].cost) == ([], None, 2)
    inn.verify()


def test_a_drink_has_no_quality_to_lose(inn):
    inn.do(c.Buy(who="Ann", name="ale"))
    with pytest.raises(cw.Illegal, match="no quality"):
        inn.do(c.Damage(who="Ann", item="ale"))


def test_a_trade_with_no_quality_refuses_one():
    with pytest.raises(cw.Illegal, match="no quality"):
        cw.workshop_craft("ale", {"brewing": 50}, stars=3, design=cw.Design(quality=9))
    listed_with_one = cw.workshop_craft(
        "ale", {"brewing": 50}, stars=3, pack=pack("articles.Ale.quality = 9")
    )
    assert cw.play(listed_with_one, seed=1).quality is None


def test_a_jewels_dice_may_add_a_constant():
    ours = pack('trades.jewellery.expense = { ounces = "1d2 + 3", days = "2 + 1d2" }')
    silver = cw.Design(material="silver")
    ring = cw.workshop_craft("ring", {"jewelcraft": 40}, stars=1, design=silver, pack=ours)
    plays = [cw.play(ring, dice=f"{a},{b},11") for a in (1, 2) for b in (1, 2)]
    assert [made.hours for made in plays] == [30, 40, 30, 40]
    assert plays[2].materials_d / plays[0].materials_d == pytest.approx(5 / 4)
    assert cw.forecast(ring).mean_materials_d == pytest.approx(float(sum(p.materials_d for p in plays)) / 4)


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
