"""Commissions, the party's plan, the odds and the ranking all count ingredients and tools."""

import random
import re
from collections import Counter

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.recipe_packs import HOURLY, give_daggers_a_recipe, hourly_party


@pytest.fixture
def party(tmp_path):
    return hourly_party(tmp_path / "party.craft")


def carried(campaign, who=None):
    counts = Counter()
    for item in campaign.items(who).items:
        counts[item.name] += item.count
    return counts


def supplies(plan):
    return [row for table in plan.card.tables if table.title == "Ingredients and tools" for row in table.rows]


def test_a_client_brings_the_ingredients_and_pays_only_for_the_work(party):
    party.do(c.AddArtisan(name="Osric", edu=2, dex=2))
    order = c.Commission(who="Mira", name="Scale shield", by="Osric")
    with pytest.raises(cw.Refusal, match="has to bring the ingredients"):
        party.do(order)
    party.do(c.AddItem(who="Mira", name="Wyvern scale", count=4))
    (offer,) = party.town("Scale shield", who="Mira").artisans
    assert (offer.fee, "You bring 3 × Wyvern scale." in offer.terms) == (200 - 30, True)
    party.do(order)
    assert (carried(party)["Wyvern scale"], party.status().characters[0].coin) == (1, 1000 - 170)
    party.do(c.Undo())
    assert carried(party)["Wyvern scale"] == 4


def test_a_plan_uses_what_the_party_carries_and_buys_the_rest_with_one_set_of_tools(party):
    party.do(c.AddItem(who="stash", name="Wyvern scale", count=4))
    plan = party.outfit("2 x Scale shield (make only)", within="200 days")
    plain = party.outfit("2 x Plain shield (make only)", within="200 days")
    assert plan.mean_cost == pytest.approx(plain.mean_cost + 2 * 10 + 25)
    assert supplies(plan) == [
        ("4 × Wyvern scale", "Mira", "from Party stash"),
        ("Rivet set", "Mira", "bought for 25 cp"),
        ("2 × Wyvern scale", "Mira", "bought for 20 cp"),
    ]
    party.start_plan(plan)
    party.do(c.Work(who="Mira", hours=2000, seed=1))
    assert carried(party) == {"Scale shield": 2, "Rivet set": 1}


def test_two_jobs_cannot_count_on_the_same_rare_ingredient(party):
    party.do(c.AddItem(who="Mira", name="Dragon tooth"))
    plan = party.outfit("2 x Tooth knife", within="200 days")
    assert sorted(line.how for line in plan.lines) == ["buy", "make"]
    with pytest.raises(cw.Refusal, match="takes Dragon tooth, and the party has too few"):
        party.outfit("2 x Tooth knife (make only)", within="200 days")


def test_a_plan_leaves_alone_what_a_queued_job_needs_and_what_is_wished_for(party):
    party.do(c.AddItem(who="Mira", name="Dragon tooth", count=2))
    party.do(c.Start(who="Mira", name="Tooth knife", queue=True, recipient="stash"))
    plan = party.outfit("Dragon tooth", "Tooth knife (for Mira)", within="200 days")
    assert [line.how for line in plan.lines] == ["have", "buy"]


def test_a_plan_neither_makes_what_is_only_bought_nor_buys_what_is_only_found(party):
    assert [line.how for line in party.outfit("Rivet set", within="200 days").lines] == ["buy"]
    with pytest.raises(cw.Refusal, match="No one can make Dragon tooth"):
        party.outfit("Dragon tooth", within="200 days")


def test_materials_do_not_pay_for_ingredients(party):
    party.do(c.Give(who="Mira", to="stash", coin=1000))
    party.do(c.Buy(who="stash", name="Plain shield", count=5))
    plan = party.outfit("Scale shield (make only)", within="200 days")
    assert plan.p_ready == 0
    with pytest.raises(cw.Refusal, match="lacks 55 cp"):
        plan.check_can_start(None)


@pytest.mark.parametrize("seed", range(4))
def test_any_plan_that_is_started_supplies_all_of_its_jobs(party, seed):
    dice = random.Random(seed)
    party.do(c.AddCharacter(name="Tobin", edu=2, dex=1))
    party.do(c.AddArtisan(name="Osric", edu=2, dex=2, fee="0.2" if seed % 2 else "1"))
    for name in ["Wyvern scale"] * 3 + ["Dragon tooth", "Rivet set"]:
        party.do(c.AddItem(who=dice.choice(["Mira", "Tobin", "stash"]), name=name, count=dice.randint(1, 2)))
    wants = "3 x Scale shield", "2 x Tooth knife"
    party.start_plan(party.outfit(*wants, within=f"{dice.randint(8, 30)} days"))
    assert not any("is missing" in note for note in party.outfit().card.notes)


def ranked(campaign, name):
    ranking = campaign.rank("Brand")
    return next((each for each in [*ranking.articles, *ranking.implausible] if each.name == name), None)


def test_rank_and_the_odds_take_ingredients_off_the_profit(workshop):
    start = c.Start(who="Brand", name="Dagger")
    rank_before, odds_before = ranked(workshop, "Dagger"), workshop.forecast(start)
    give_daggers_a_recipe(workshop)
    rank, odds = ranked(workshop, "Dagger"), workshop.forecast(start)
    assert rank.profit_a_day == pytest.approx(rank_before.profit_a_day - 6 / (rank.hours / 10))
    assert odds.mean_profit_d == pytest.approx(odds_before.mean_profit_d - 6)
    assert odds.ingredients_worth == 6


def test_rank_leaves_out_what_the_party_cannot_supply(workshop):
    give_daggers_a_recipe(workshop, found=["Wyvern tooth"])
    assert ranked(workshop, "Dagger") is None
    workshop.do(c.AddItem(who="Isolde", name="Wyvern tooth", count=2))
    assert ranked(workshop, "Dagger").to_buy == 0


def test_making_is_compared_with_buying_after_ingredients(party):
    pack = cw.File("wyverns.toml", HOURLY.encode())

    def alone(name):
        return cw.forecast(cw.load_job(cw.dump_job(cw.hourly_craft(name, edu=2, dex=2, pack=pack))))

    def in_campaign(name):
        return party.forecast(c.Start(who="Mira", name=name))

    for odds in (alone, in_campaign):
        plain, scaled = (
            re.search(r"saves about (\d+)", str(odds(n))) for n in ("Plain shield", "Scale shield")
        )
        assert int(plain[1]) - int(scaled[1]) == 30


def test_a_plan_and_a_commission_for_one_potion_take_one_herb(workshop):
    workshop.do(c.AddCharacter(name="Wren", skills={"herblore": 64}, coin=100))
    workshop.do(c.AddArtisan(name="Sage", skills={"herblore": 80}))
    workshop.do(c.AddItem(who="stash", name="Mild herb", count=2))
    workshop.start_plan(workshop.outfit("Mild potion (make only)", within="5 days", confidence=0.1))
    assert carried(workshop) == {"Mild herb": 1}
    workshop.do(c.Commission(who="stash", name="Mild potion", by="Sage", fee=0))
    assert carried(workshop) == {"Mild potion": 1}


def test_can_make_pools_what_everyone_carries(party):
    assert party.can_make().groups == {}
    party.do(c.AddItem(who="Mira", name="Wyvern scale", count=2))
    (shield,) = party.can_make().nearly
    assert (shield.missing, shield.cost) == (["Wyvern scale", "Rivet set"], 35)
    party.do(c.AddItem(who="stash", name="Wyvern scale", count=5))
    party.do(c.AddItem(who="Mira", name="Rivet set"))
    (shield,) = party.can_make("Mira").ready
    assert (shield.jobs, shield.to_hand_over) == (2, ["Wyvern scale from Party stash"])


def test_can_make_finds_the_crafter_who_has_the_skill(workshop):
    workshop.do(c.AddCharacter(name="Wren", skills={"herblore": 64}))
    workshop.do(c.AddItem(who="Brand", name="Mild herb", count=3))
    assert [(each.name, each.who) for each in workshop.can_make().ready] == [("Mild potion", "Wren")]
    assert [each.name for each in workshop.can_make("Brand").unable] == ["Mild potion"]
