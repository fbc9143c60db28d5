"""The party's plan where materials are not sold, or where an order was left behind."""

import re

import pytest

from craftwright import commands as c
from tests.app.test_outfit import party
from tests.support import who


def test_a_plan_buys_what_a_player_could_buy_outside_a_friendly_community():
    game = party([1], coin=25, friendly=False)
    plan = game.outfit("knife=25")
    assert ([line.how for line in plan.lines], plan.p_ready, plan.mean_cost) == (["buy"], 1, 25)
    game.start_plan(plan)
    assert (who(game, "Mira").coin, game.status().wishes.have) == (0, 1)


def test_a_plan_commissions_outside_a_friendly_community():
    game = party([1], days=30, coin=20, friendly=False)
    game.do(c.AddArtisan(name="Osric", edu=2, dex=2, fee="0.5"))
    plan = game.outfit("knife=30")
    assert ([line.how for line in plan.lines], plan.reaches) == (["commission"], True)
    game.start_plan(plan)
    assert who(game, "Mira").coin == 5


def stocked(coin, materials, days=20):
    game = party([1], coin=coin + materials)
    game.do(c.Buy(who="Mira", materials=materials))
    game.do(c.CloseDowntime())
    game.do(c.OpenDowntime(days=days, friendly=False))
    return game


def test_coin_pays_for_purchases_and_materials_for_work():
    game = stocked(coin=25, materials=60, days=40)
    assert game.outfit("axe=26", within="1 h").unpaid == "1 cp"
    plan = game.outfit("bow=100 (make only)", "knife=25")
    assert [line.how for line in plan.lines] == ["make", "buy"]
    game.start_plan(plan)
    assert who(game, "Mira").coin == 0


@pytest.mark.parametrize("size", [3, 12, 24])
def test_a_long_list_is_bought_when_there_is_nothing_to_make_it_from(size):
    game = party([1, 0], days=60, coin=1000, friendly=False)
    plan = game.outfit(*(f"thing {n}={20 + n}" for n in range(size)))
    assert (plan.p_ready, {line.how for line in plan.lines}) == (1, {"buy"})


def test_the_kept_list_says_when_it_is_materials_that_may_run_out():
    game = stocked(coin=0, materials=30)
    game.start_plan(game.outfit("bow=60"))
    assert "The chance that the materials last is" in str(game.status().wishes)


def test_a_plan_short_of_time_and_money_says_how_much_of_each_would_do():
    game = party([1], days=60, coin=5)
    lead = game.outfit("bow=60 (make only)", within="1 day").card.lead
    days, coin = map(int, re.search(r"both (\d+) more days? and (\d+) cp more", lead).groups())
    game.do(c.AddCharacter(name="Patron", edu=-3, dex=-3, coin=coin))
    assert game.outfit("bow=60 (make only)", within=f"{1 + days} days").reaches


def test_an_order_counts_only_while_the_party_is_where_it_waits(hourly):
    for town in ("Kaldor", "Tashal"):
        hourly.do(c.AddTown(name=town, friendly=True))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, town="Kaldor"))
    hourly.do(c.Travel(town="Kaldor"))
    hourly.do(c.Commission(who="Mira", name="knife", by="Osric", price=25))
    hourly.start_plan(hourly.outfit("knife=25", within="30 days"))
    hourly.do(c.Travel(town="Tashal"))
    wishes, note = hourly.status().wishes, "The order for knife counts only once the party is back in Kaldor."
    assert (wishes.have, wishes.p_in_time) == (0, 0)
    assert note in str(wishes)
    assert note in hourly.outfit().card.notes
    hourly.do(c.Travel(town="Kaldor"))
    assert hourly.status().wishes.have == 1
