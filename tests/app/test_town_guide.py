"""What players are told about the place where they are."""

import pytest

from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, confirm, submit


@pytest.fixture
def town(workshop):
    skills = {"weaponcraft": 80, "metalcraft": 70, "mineralogy": 50}
    workshop.do(c.AddArtisan(name="Osric", skills=skills, fee="1.5"))
    workshop.do(c.AddArtisan(name="Maud", skills={"ceramics": 60}))
    return workshop


def test_a_quote_is_the_fee_and_day_that_an_order_then_gets(town):
    for _ in range(2):  # The second order waits behind the first.
        offer, before = town.as_player("Brand").town("dagger").artisans[0], who(town, "Brand").coin
        town.do(c.Commission(who="Brand", name="dagger", by="Osric"))
        assert before - who(town, "Brand").coin == offer.fee
        assert max(order.due for order in town.status().on_order) == offer.due


def test_an_artisan_without_the_skill_says_so(town):
    offer = town.town("dagger").artisans[1]
    assert offer.fee is None and offer.terms == "Cannot make it." and "Weaponcraft" in offer.why_not


def test_the_guide_gives_fees_rents_and_the_market_of_this_town_only(town):
    town.do(c.AddTown(name="Kaldor"))
    town.do(c.AddWorkshop(name="Guild hall", stars=5, rent="2d", town="Kaldor"))
    town.do(c.SetMarket(pays="40%", takes=3, town="Kaldor"))
    away = town.town()
    assert away.artisans[0].terms == "Charges 50% more than the catalogue's price. Can start at once."
    assert "no market" in away.market[0] and "Guild hall" not in str(away.amenities)
    assert away.elsewhere == ["Kaldor has Guild hall and a market that pays 40%."]
    town.do(c.Travel(town="Kaldor"))
    assert town.town().amenities[0].rows[0] == ("Guild hall", "5 stars", "2d a day", "general work")
    assert "40%" in town.town().market[0]


def test_the_hourly_guide_lists_where_to_gather(hourly):
    hourly.do(c.AddSource(name="Yew grove", suits=["bow"]))
    assert "Yew grove" in client_for(hourly)[0].get("/town").text


def test_an_order_can_be_placed_from_a_quote(town):
    client = client_for(town)[0]
    assert "Dagger" in client.get("/town?name=daggr").text.split('class="error"')[1][:300]
    confirm(client, submit(client, "/town?name=dagger&who=character:2", "order-1"))
    assert [order.owner_name for order in town.status().on_order] == ["Isolde"]


def test_an_artisan_quotes_for_a_few_articles_unasked(town):
    examples = town.town().artisans[0].examples
    assert len(examples) == 3
    name, _, quote = examples[0].rpartition(": ")
    assert town.town(name).artisans[0].terms == f"Will make it for {quote}."
