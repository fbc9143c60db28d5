import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, state, who
from tests.web.serving import client_for, confirm, submit


@pytest.fixture(params=["hourly", "workshop"])
def town(request):
    campaign = request.getfixturevalue(request.param)
    figures = {"edu": 1, "dex": 1} if request.param == "hourly" else {"skills": SMITH}
    campaign.do(c.AddCharacter(name="Ann", coin=300, **figures))
    campaign.do(c.AddArtisan(name="Osric", fee="1.5", **figures))
    return campaign


def order(**more):
    return c.Commission(**{"who": "Ann", "name": "Dagger", "by": "Osric", "price": 40, "seed": 1} | more)


def test_a_commission_takes_the_fee_and_none_of_the_partys_time(town):
    town.do(order())
    status, item = town.status(), town.item("1").item
    assert (status.day, who(town, "Ann").coin) == (1, 240)
    assert (item.state, item.value, item.quality) == (f"on order, due on day {item.due}", None, None)
    assert [each.due for each in status.on_order] == [item.due]


def test_an_item_on_order_is_out_of_reach_until_it_is_due(town):
    town.do(order())
    sale = c.Sell(who="Ann", item="1", price=1)
    for command in (sale, c.Use(who="Ann", item="1"), c.Give(who="Ann", to="stash", item="1")):
        with pytest.raises(cw.Illegal, match="on order"):
            town.do(command)
    town.do(c.PassTime(days=town.item("1").item.due - 1))
    assert town.item("1").item.value is not None
    town.do(sale)


def test_commissions_wait_for_earlier_ones(hourly):
    hourly.do(c.AddCharacter(name="Ann", edu=0, dex=0, coin=300))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    for _ in range(3):
        hourly.do(order())
    first, _, last = (item.due - 1 for item in hourly.items("Ann").items)
    assert first < last <= 3 * first


def test_an_artisan_mends_an_item_until_it_is_whole(town):
    town.do(c.AddItem(who="Ann", name="Dagger", value=20))
    damage = {"condition": "dented"} if town.status().ruleset == "hourly" else {"points": 2}
    town.do(c.Damage(who="Ann", item="1", **damage))
    town.do(order(name=None, price=None, mend="1"))
    town.do(c.PassTime(days=town.item("1").item.due - 1))
    # One and a half times a quarter of 20, or times two tenths of the listed 24; each is rounded up.
    fee = 8 if town.status().ruleset == "hourly" else 7.25
    assert (town.item("1").item.damaged, who(town, "Ann").coin) == (False, 300 - fee)


def test_a_players_own_price_waits_for_the_gm(town):
    assert town.as_player("Ann").do(order(seed=None)).proposed
    assert who(town, "Ann").coin == 300


@pytest.mark.parametrize("change", [{"price": 400}, {"name": None}, {"mend": "1"}, {"by": "Nobody"}])
def test_a_refused_commission_changes_nothing(town, change):
    before = state(town)
    with pytest.raises(cw.Refusal):
        town.do(order(**change))
    assert state(town) == before


def test_the_pages_add_an_artisan_and_order_from_them(hourly):
    client, _ = client_for(hourly)
    submit(client, "/desk", "add-artisan", name="Osric", edu="1", dex="1")
    confirm(client, submit(client, "/items", "commission", who="Mira", name="Bow", by="Osric", price="100"))
    assert "It is on order" in client.get("/items/1").text
    assert "Remove Osric" in client.get("/desk").text
