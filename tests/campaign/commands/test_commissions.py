"""What an artisan charges and promises, and what is said about an order."""

from fractions import Fraction

import pytest

from craftwright import commands as c
from craftwright.campaign.commands.bench import bench_of
from tests.campaign.commands.asking import add_shield_recipe, cause, held, notes, refusal, said
from tests.support import SMITH


@pytest.fixture
def town(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1, fee="1.5"))
    return hourly


def order(**more):
    return c.Commission(**{"who": "Mira", "by": "Osric"} | more)


def test_an_artisan_may_work_for_nothing_but_not_for_less(town):
    assert refusal(town, c.EditArtisan(artisan="Osric", fee=-1)) == ("A fee cannot be below zero.", "fee")
    assert said(town, c.EditArtisan(artisan="Osric", fee=0)) == "Osric: fee now 0."
    assert town.preview(order(name="bow", price=10)).coin == {}


def test_an_artisans_town_is_told_by_name(town):
    town.do(c.AddTown(name="Ash"))
    assert said(town, c.EditArtisan(artisan="Osric", town="ash")) == "Osric: now in Ash."
    assert said(town, c.EditArtisan(artisan="Osric", name="Oz")) == "Osric: name now Oz."
    town.do(c.Travel(town="Ash"))
    assert "It must be collected in Ash." in notes(town, order(by="Oz", name="bow", price=10))
    assert said(town, c.EditArtisan(artisan="Oz", town="everywhere")) == "Oz: now everywhere."
    assert not any("collected" in line for line in notes(town, order(by="Oz", name="bow", price=10)))


def test_an_order_is_for_one_article_or_one_repair(town):
    for wrong in (order(), order(name="bow", mend="1")):
        assert refusal(town, wrong) == ("A commission is for one thing.", "name")
    assert town.check(order(name="bow", price=10, count=1)) is None
    assert refusal(town, order(name="bow", price=10, count=2))[1] == "count"
    assert cause(town, order(name="2 x bow", price=10)) == "“2 x bow” has a count in its name."


def test_an_agreed_fee_replaces_the_usual_one_and_the_item_is_numbered_once_ordered(town):
    assert town.preview(order(name="bow", price=11)).coin == {"Mira": -17}
    bow = order(name="bow", price=1, fee=7)
    shown = town.preview(bow)
    assert shown.summary == "Mira pays Osric 7 cp to make bow. It is due on day 2."
    assert "The dice decide how well it is made, when it is delivered." in shown.notes
    assert said(town, bow) == "Mira pays Osric 7 cp to make bow. It is item 1, due on day 2."


def test_mending_takes_a_day_an_item_behind_earlier_orders(town):
    town.do(c.AddItem(who="Mira", name="cup", count=2, value=16, conditions=["dented"]))
    town.do(c.AddItem(who="Mira", name="pot", conditions=["dented"]))
    assert "Mira leaves 2 × cup with Osric to be mended." in notes(town, order(mend="cup", count=2))
    told = said(town, order(mend="cup", count=2))
    assert told == "Mira pays Osric 6 cp to mend 2 × cup. The order is item 1, due on day 3."
    assert refusal(town, order(mend="pot")) == ("There is no price to reckon the fee by.", "price")
    assert (
        said(town, order(mend="pot", price=40))
        == "Mira pays Osric 15 cp to mend pot. It is item 2, due on day 4."
    )


def test_the_client_brings_the_ingredients_and_pays_only_for_the_work(town):
    add_shield_recipe(town, new={"Scale": 2, "Rivets": 5})
    assert cause(town, order(name="shield")).startswith(
        "Mira has to bring the ingredients of Shield, and is missing"
    )
    town.do(c.AddItem(who="Mira", name="scale", count=4))
    assert said(town, order(name="shield")).startswith(
        "Mira pays Osric 21 cp to make Shield, from 3 × Scale. It is"
    )
    assert ("Scale", 1, 2) in held(town, "Mira")


def test_an_agreed_fee_is_rounded_up_to_a_coin(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH))
    assert workshop.preview(order(who="Brand", name="dagger", fee="2.6")).coin == {"Brand": Fraction("-2.75")}


def test_several_potions_are_paid_for_as_work_on_each(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills={"herblore": 70}))
    workshop.do(c.AddItem(who="Brand", name="mild herb", count=3))
    assert workshop.preview(order(who="Brand", name="mild potion", count=2)).coin == {"Brand": -30}
    assert workshop.preview(order(who="Brand", name="mild potion", count=2, price=11)).coin == {"Brand": -20}


def test_an_artisan_keeps_the_choices_given_with_the_order(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH))
    workshop.do(c.Commission(who="Brand", name="dagger", by="Osric", choices={"fast": 1}))
    with workshop.view() as view:
        assert view.maybe("item:1").commission.choices == {"fast": 1}


def test_a_quote_leaves_out_the_price_of_the_ingredients(town):
    add_shield_recipe(town, new={"Scale": 2, "Rivets": 5})
    with town.view() as view:
        command = bench_of(view).command("commission", order(name="shield"))
        fee, _ = command.quote(view, view.maybe("artisan:1"), "character:1", "Shield")
    assert fee == 21
