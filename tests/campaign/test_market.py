"""Selling at the market, and working in a rented workshop."""

from fractions import Fraction

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, ok, state, who
from tests.web.serving import client_for, confirm, submit


@pytest.fixture
def town():
    game = cw.Campaign.new("town.craft", "workshop")
    for name in ("Ann", "Bo"):
        game.do(c.AddCharacter(name=name, skills=SMITH, coin=1000))
        game.do(c.AddItem(who=name, name="Vase", count=9, value=63))
    game.do(c.AddWorkshop(name="Shed", stars=1, kinds=["weaponcraft"]))
    game.do(c.SetMarket(pays="33%", takes=2))
    return game


def daggers(game):
    return sum(item.count for item in game.items().items if item.name == "Dagger")


def test_each_player_sells_unasked_up_to_the_weeks_limit(town):
    for name in ("Ann", "Bo"):
        town.as_player(name).do(c.Sell(who=name, item="Vase", count=2))
        assert who(town, name).coin == Fraction("1004.5")
    with pytest.raises(cw.Illegal, match="no more of Vase from Ann this week"):
        town.do(c.Sell(who="Ann", item="Vase", count=1))
    town.do(c.PassTime(days=10))
    town.do(c.Sell(who="Ann", item="Vase", count=2))
    town.do(c.OpenDowntime(days=11))
    with pytest.raises(cw.Illegal, match="only 4 more"):
        town.do(c.Sell(who="Ann", item="Vase"))


def test_a_listed_batch_counts_as_one_article_against_the_limit(town):
    town.do(c.AddItem(who="Ann", name="Standard Arrow", count=30, value=30))  # They are listed by the dozen.
    with pytest.raises(cw.Illegal, match="only 24 more"):
        town.do(c.Sell(who="Ann", item="Standard Arrow", count=25))
    town.do(c.Sell(who="Ann", item="Standard Arrow", count=20))
    with pytest.raises(cw.Illegal, match="only 4 more"):
        town.do(c.Sell(who="Ann", item="Standard Arrow", count=5))


def test_the_gm_is_told_the_listed_price_of_the_part_of_a_batch_that_is_sold(town):
    town.do(c.SetArticle(name="Standard Arrow", price=6))
    town.do(c.AddItem(who="Ann", name="Standard Arrow", count=12))
    town.as_player("Ann").do(c.Sell(who="Ann", item="Standard Arrow", count=8, price=9))
    assert "The listed price is 4d for 8." in town.status().proposals[0].detail


def test_a_job_sells_as_it_finishes_and_can_be_undone(town):
    town.do(c.Start(who="Ann", name="dagger", sell=True))
    before = state(town)
    town.do(c.Work(seed=1, choices=cw.Choices(fast=0)))
    assert daggers(town) == 0
    town.do(c.Undo())
    assert state(town) == before


def test_a_downtime_sells_at_its_close_and_keeps_the_rest(town):
    town.do(c.SetMarket(takes=1))
    town.do(c.OpenDowntime(days=7))
    town.do(c.EditCharacter(who="Ann", skills=dict.fromkeys(SMITH, 95)))
    town.do(c.SetArticle(name="Dagger", design=cw.Design(hours=8)))
    town.do(c.Start(who="Ann", name="dagger", sell=True, count=3))
    town.do(c.Work(seed=1, choices=cw.Choices(fast=0)))
    assert daggers(town) == 3
    town.do(c.CloseDowntime())
    assert daggers(town) == 2
    assert town.verify()


def test_an_implausible_price_waits_for_the_gm(town):
    town.do(c.SetArticle(name="Dagger", price=90_000))
    town.do(c.Start(who="Ann", name="dagger", sell=True))
    town.do(c.Work(seed=1, choices=cw.Choices(fast=0)))
    town.as_player("Ann").do(c.Sell(who="Ann", item="Dagger"))
    assert (daggers(town), len(town.status().proposals)) == (1, 1)


def test_a_market_with_no_goods_refuses_a_players_purchase(town):
    ok("-c town.craft market --no-goods")
    assert "pays 33% of value" in ok("-c town.craft status")
    with pytest.raises(cw.Illegal, match="nothing to sell"):
        town.as_player("Ann").do(c.Buy(who="Ann", name="dagger"))


def test_rank_counts_the_share_the_limit_and_the_rent(town):
    def sword():
        return next(p for p in town.rank("Ann").articles if p.name == "Broadsword")

    town.do(c.SetMarket(pays="100%", takes=1))
    whole = sword()
    town.do(c.SetMarket(pays="50%"))
    assert sword().value == pytest.approx(whole.value / 2)
    week = town.status().rules.calendar.week_days
    assert all(
        p.profit_a_day <= max(p.value - p.materials, 0) / week + 1e-9 for p in town.rank("Ann").articles
    )
    town.do(c.AddWorkshop(name="Forge", stars=5, kinds=["weaponcraft"], rent="¼d"))
    assert sword().workshop == "Forge"
    town.do(c.EditWorkshop(workshop="Forge", rent=500))
    assert sword().workshop == "Shed"


def test_rent_is_paid_only_by_choice_and_the_odds_count_it(town):
    town.do(c.AddWorkshop(name="Forge", stars=5, kinds=["weaponcraft"], rent="¼d"))
    free = town.forecast(c.Start(who="Ann", name="broadsword"))
    assert free.mean_rent_d == 0
    assert any("Forge would earn more" in note for note in free.card.notes)
    day = town.status().rules.calendar.day_hours
    town.do(c.EditWorkshop(workshop="Forge", rent=day))
    start = c.Start(who="Ann", name="broadsword", workshop="Forge")
    assert town.forecast(start).mean_rent_d == pytest.approx(town.forecast(start).mean_hours)
    town.do(start)
    town.do(c.Work(hours=5, seed=1))
    assert town.money().by_reason["rent"] == -5


def test_the_desk_sets_the_market_and_an_item_page_sells_there(town):
    client, _ = client_for(town)
    assert 'value="33%"' in client.get("/desk").text
    submit(client, "/desk", "set-market", pays="100%", takes="1")
    assert not town.status().market.sells
    confirm(client, submit(client, "/items/1", "sell-at-market", count="1"))
    assert who(town, "Ann").coin == 1007
    submit(client, "/desk", "close-market")
    assert town.status().market is None
