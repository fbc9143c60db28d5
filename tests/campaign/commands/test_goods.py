"""Adding, buying, selling, giving, using, damaging and mending items."""

from fractions import Fraction

import craftwright as cw
from craftwright import commands as c
from tests.campaign.commands.asking import cause, held, needs, notes, refusal, said, status
from tests.support import character

SHOP = b"""extends = "hourly"
[articles.Lamp]
price = 8
scarce = true
[articles.Relic]
price = 90
for_sale = false
[articles.Rope]
price = 4
"""


def test_a_listed_batch_is_priced_in_proportion(workshop):
    assert (
        said(workshop, c.AddItem(who="Brand", name="standard arrow")) == "Brand gains 12 × Standard Arrow #1."
    )
    told = said(workshop, c.AddItem(who="Isolde", name="standard arrow", count=6, reason="loot"))
    assert told == "Isolde gains 6 × Standard Arrow #2 (loot)."
    assert held(workshop, "Brand") == [("Standard Arrow", 12, Fraction("2.64"))]
    assert held(workshop, "Isolde") == [("Standard Arrow", 6, Fraction("1.32"))]
    assert [workshop.item(number).item.how for number in "12"] == ["Given by the GM", "loot"]


def test_an_edited_value_is_for_the_items_picked_and_is_spread_over_them(hourly):
    for _ in range(2):
        hourly.do(c.AddItem(who="Mira", name="cup", count=2, value=10))
    assert cause(hourly, c.EditItem(item="cup", value=20)).startswith("That would change nothing about")
    assert said(hourly, c.EditItem(item="cup", value=40, reason="gilt")).endswith(": value now 40 cp (gilt).")
    assert held(hourly, "Mira") == [("cup", 4, 40)]
    hourly.do(c.EditItem(item="cup", count=3, name="mug"))
    assert sorted(held(hourly, "Mira")) == [("cup", 1, 10), ("mug", 3, 30)]
    assert said(hourly, c.EditItem(item="mug", remove=True)).endswith(": removed.")
    assert held(hourly, "Mira") == [("cup", 1, 10)]


def test_an_item_on_a_bench_stays_but_one_on_order_can_be_removed(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", value=100))
    hourly.do(c.Salvage(who="Mira", item="cup"))
    for command in (c.EditItem(item="1", remove=True), c.Use(who="Mira", item="1", count=1)):
        assert "cup #1" in cause(hourly, command)
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.Commission(who="Mira", name="bow", price=10, by="Osric"))
    for command in (c.NoteItem(item="2", note="mine"), c.Damage(who="Mira", item="2", condition="dented")):
        assert "on order" in cause(hourly, command)
    assert said(hourly, c.EditItem(item="2", remove=True)) == "bow #2: removed."


def test_a_note_is_for_the_owner_to_write_or_anyone_if_it_is_in_the_stash(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup"))
    hourly.do(c.AddItem(who="stash", name="map"))
    mira, tobin = hourly.as_player("Mira"), hourly.as_player("Tobin")
    assert cause(tobin, c.NoteItem(item="cup", note="Mine")) == "You act only for Tobin."
    assert tobin.check(c.NoteItem(item="map", note="Torn")) is None
    assert said(mira, c.NoteItem(item="cup", note="Mine")) == "cup #1: noted “Mine”."
    assert cause(mira, c.NoteItem(item="cup", note="Mine")) == "That would change nothing about cup #1."
    assert said(mira, c.NoteItem(item="cup")) == "cup #1: note removed."


def test_a_purchase_needs_a_name_and_a_price_and_a_bargain_keeps_its_listed_value(hourly):
    hourly.adopt(cw.File("shop.toml", SHOP))
    assert refusal(hourly, c.Buy(who="Mira")) == ("Nothing was named to buy.", "name")
    assert refusal(hourly, c.Buy(who="Mira", name="relic")) == ("Relic is not for sale.", "price")
    for game in (hourly, hourly.as_player("Mira")):
        assert "give its price" in game.check(c.Buy(who="Mira", name="gong")).remedy
    assert said(hourly, c.Buy(who="Mira", name="rope", count=3, price=7)) == "Mira buys 3 × Rope #1 for 7 cp."
    assert said(hourly, c.Buy(who="Mira", name="gong", price=3)) == "Mira buys gong #2 for 3 cp."
    assert sorted(held(hourly, "Mira")) == [("Rope", 3, 12), ("gong", 1, 3)]
    assert character(hourly, "Mira").coin == 490
    with hourly.view() as view:
        assert view.maybe("item:1").was_bought


def test_a_price_finer_than_a_farthing_is_rounded_against_the_party(workshop):
    assert workshop.preview(c.Buy(who="Brand", name="standard arrow")).coin == {"Brand": Fraction("-2.75")}
    workshop.do(c.AddItem(who="Brand", name="cup"))
    assert workshop.preview(c.Sell(who="Brand", item="cup", price="2.64")).coin == {"Brand": Fraction("2.5")}
    gift = workshop.check(c.Give(who="Brand", to="Isolde", coin="2.64"))
    assert str(gift) == "That amount is finer than the smallest coin. Make it 2½d or 2¾d."


def test_a_player_buys_at_once_unless_it_is_scarce_or_the_market_has_no_goods(hourly):
    hourly.adopt(cw.File("shop.toml", SHOP))
    mira, rope = hourly.as_player("Mira"), c.Buy(who="Mira", name="rope")
    hourly.do(c.SetMarket(pays="50%", takes=3))
    assert mira.preview(rope).needs == []
    assert "For the GM to allow: buying Lamp, which is scarce." in notes(mira, c.Buy(who="Mira", name="lamp"))
    hourly.do(c.SetMarket(goods=False))
    assert refusal(mira, rope) == ("The market here has nothing to sell.", "name")
    assert mira.check(c.Buy(who="Mira", materials=5)) is None


def test_a_sale_with_no_price_says_what_the_items_are_worth(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", count=2, value=10))
    hourly.do(c.AddItem(who="Mira", name="bow", value=40, conditions=["dented"]))
    hourly.do(c.AddItem(who="Mira", name="map"))
    for sale, worth in (
        ({"item": "cup"}, " 2 × cup are worth 10 cp."),
        ({"item": "cup", "count": 1}, " It is worth 5 cp."),
        ({"item": "bow"}, " It is worth 30 cp with the damage."),
        ({"item": "map"}, ""),
    ):
        assert refusal(hourly, c.Sell(who="Mira", **sale)) == (f"A sale needs its price.{worth}", "price")
    assert said(hourly, c.Sell(who="Mira", item="cup", price=7)) == "Mira sells 2 × cup for 7 cp."


def test_the_gm_must_agree_to_a_damaged_item_going_to_market(hourly):
    hourly.do(c.SetMarket(pays="50%", takes=3))
    hourly.do(c.AddItem(who="Mira", name="cup", value=10))
    hourly.do(c.AddItem(who="Mira", name="bow", value=40, conditions=["dented"]))
    mira = hourly.as_player("Mira")
    assert "For the GM to allow: a sale at market although it is damaged." in notes(
        mira, c.Sell(who="Mira", item="bow")
    )
    assert "For the GM to allow: price 9 cp." in notes(mira, c.Sell(who="Mira", item="bow", price=9))
    assert said(mira, c.Sell(who="Mira", item="cup")) == "Mira sells cup #1 at market for 5 cp."


def test_the_sale_of_a_heap_of_salvage_says_what_it_was(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", value=100))
    hourly.do(c.Salvage(who="Mira", item="cup"))
    hourly.do(c.Abandon(job="1"))
    assert refusal(hourly, c.Mend(who="Mira", item="1")) == (
        "cup #1 is marked for salvage, and past mending.",
        "item",
    )
    told = said(hourly, c.Sell(who="Mira", item="1", price=9))
    assert told == "Mira sells cup #1, destroyed for salvage and worth 40 cp, for 9 cp."


def test_a_proposed_sale_or_gift_leaves_out_items_that_arrive_later(hourly):
    mira = hourly.as_player("Mira")
    hourly.do(c.AddItem(who="Mira", name="nail", count=100_000))
    hourly.do(c.AddItem(who="stash", name="cup", count=2))
    mira.do(c.Sell(who="Mira", item="nail", price=5))
    mira.do(c.Give(who="stash", to="Mira", item="cup"))
    hourly.do(c.AddItem(who="Mira", name="nail"))
    hourly.do(c.AddItem(who="stash", name="cup"))
    assert mira.check(c.Sell(who="Mira", item="nail", price=6)) is None
    for number in "12":
        hourly.do(c.Approve(proposal=number))
    assert sorted(held(hourly, "Mira")) == [("cup", 2, None), ("nail", 1, None)]


def test_a_gift_is_of_something_that_the_giver_has_to_someone_else(hourly):
    def gift(**what):
        return c.Give(who="Mira", to="Tobin", **what)

    assert refusal(hourly, c.Give(who="Mira", to="mira", coin=1)) == ("Mira has it already.", "to")
    assert refusal(hourly, gift(coin=501)) == ("Mira has only 500 cp.", "coin")
    assert refusal(hourly, gift(materials=301)) == ("Mira has only 300 cp of materials.", "materials")
    assert cause(hourly, c.Give(who="stash", to="Mira", coin=1)).endswith("has only 0 cp.")
    assert cause(hourly, gift()) == cause(hourly, gift(coin=0)) == "Nothing was given."
    hourly.do(c.AddItem(who="Mira", name="cup"))
    told = said(hourly, gift(coin=500, materials="All", item="cup"))
    assert told == "Mira gives Tobin 500 cp and 300 cp of materials and cup #1."
    purses = [(each.coin, each.materials) for each in status(hourly).characters]
    assert (purses, held(hourly, "Tobin")) == ([(0, 0), (500, 300)], [("cup", 1, None)])


def test_using_takes_one_sound_item_and_a_count_uses_some_up(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", conditions=["dented"]))
    hourly.do(c.AddItem(who="Mira", name="cup", count=3, conditions=["mint"]))
    assert said(hourly, c.Use(who="Mira", item="cup")).endswith(", which is Mint no longer.")
    counts = {item.state: item.count for item in hourly.items().items}
    assert counts == {"dented": 1, "Mint": 2, "intact": 1}
    assert said(hourly, c.Use(who="Mira", item="1", count=1)) == "Mira uses up cup #1."
    assert sum(item.count for item in hourly.items().items) == 3


def test_damage_says_how_many_were_spared(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", count=6))
    for count, ending in (
        (2, " are now dented. The other 4 are unchanged."),
        (2, " are now dented. The other 2 are unchanged."),
        (None, " is now dented. The other is unchanged."),
        (1, " is now dented."),
    ):
        assert said(hourly, c.Damage(who="Mira", item="cup", count=count, condition="dented")).endswith(
            ending
        )


def test_mending_costs_the_usual_fee_for_each_item_rounded_up(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", count=4, value=40, conditions=["dented"]))
    assert hourly.preview(c.Mend(who="Mira", item="cup")).coin == {"Mira": -3}
    assert not any("usual fee" in line for line in notes(hourly, c.Mend(who="Mira", item="cup")))
    assert "The usual fee is 5 cp." in notes(hourly, c.Mend(who="Mira", item="cup", count=2, price=1))
    assert refusal(hourly, c.Mend(who="Mira", item="cup", price=501))[1] == "price"
    assert said(hourly, c.Mend(who="Mira", item="cup", count="all")) == "Mira has 4 × cup mended for 10 cp."
    assert refusal(hourly, c.Mend(who="Mira", item="cup")) == ("cup #1 is not damaged.", "item")


def test_mending_something_with_no_value_needs_a_price(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", conditions=["dented"]))
    fault = refusal(hourly, c.Mend(who="Mira", item="cup"))
    assert fault == ("cup has no value from which to work out a fee.", "price")
    assert not any("usual fee" in line for line in notes(hourly, c.Mend(who="Mira", item="cup", price=4)))


def test_a_players_mending_waits_for_the_gm_at_its_price(hourly):
    hourly.do(c.AddItem(who="Mira", name="cup", value=40, conditions=["dented"]))
    assert needs(hourly, "Mira", c.Mend(who="Mira", item="cup")) == ["gm"]
    for price in (None, 4):
        hourly.as_player("Mira").do(c.Mend(who="Mira", item="cup", price=price))
    assert [proposal.summary for proposal in status(hourly).proposals] == [
        "Mira has cup #1 mended for 10 cp.",
        "Mira has cup #1 mended for 4 cp.",
    ]
    assert hourly.do(c.Approve(proposal="1", price=12)).pending


def test_a_count_in_a_name_must_agree_and_be_within_the_limit(hourly):
    def add(name, count=None):
        return c.AddItem(who="Mira", name=name, count=count)

    assert refusal(hourly, add("3 cups", 2)) == ("“3 cups” and the count of 2 disagree.", "count")
    assert refusal(hourly, add("100001 cups")) == ("“100001 cups” is too many.", "name")
    for name, count, gains in (
        ("100000 cups", None, "100,000 × cup"),
        ("3 cups", 3, "3 × cup"),
        ("3 x cup", None, "3 × cup"),
        ("x3 cup", None, "3 × cup"),
        ("3 legged stool", None, "3 legged stool"),
        ("A Fine Hat", None, "A Fine Hat"),
        ("Sword (old)", None, "Sword (old)"),
        ("Ring (mnit)", None, "Ring (mnit)"),
        ("Gift for Nobody", None, "Gift for Nobody"),
        ("E=mc2", None, "E=mc2"),
    ):
        assert hourly.preview(add(name, count)).summary == f"Mira gains {gains}."
    priced = hourly.check(add("cup=5 sp"))
    assert str(priced) == "“cup=5 sp” has a price in its name. Name it “cup”. Give its worth with --value."


def test_a_preview_is_shown_first_only_for_a_sum_that_was_not_typed_or_a_loss(hourly):
    hourly.do(c.SetArticle(name="Rope", price=4))
    hourly.do(c.AddItem(who="Mira", name="cup", value=100))
    for command, is_shown in (
        (c.Buy(who="Mira", name="rope"), True),
        (c.Buy(who="Mira", name="rope", price=3), False),
        (c.Give(who="Mira", to="Tobin", item="cup"), False),
        (c.Start(who="Mira", name="rope"), False),
        (c.Salvage(who="Mira", item="cup"), True),
        (c.Undo(), False),
    ):
        assert hourly.preview(command).needs_confirming == is_shown, command


def test_a_number_means_its_own_items_unless_the_whole_stack_is_asked_for(hourly):
    for _ in range(2):
        hourly.do(c.AddItem(who="Mira", name="cup", count=2))
    for stack, count in ((False, 2), (True, 4)):
        assert hourly.preview(c.Sell(who="Mira", item="1", price=1, stack=stack)).items[0].count == -count


def test_materials_that_suit_anything_are_given_before_the_rest(hourly):
    hourly.do(c.AddSource(name="Wood", suits=["bow"]))
    hourly.do(c.Adjust(who="Mira", materials="+20", source="Wood", reason="found"))
    hourly.do(c.Give(who="Mira", to="Tobin", materials=305))
    purses = [(each.materials, sum(each.restricted.values())) for each in status(hourly).characters]
    assert purses == [(15, 15), (305, 5)]


def test_using_some_up_does_not_guess_between_sound_and_damaged_items(hourly):
    for conditions in (["dented"], []):
        hourly.do(c.AddItem(who="Mira", name="cup", conditions=conditions))
    assert isinstance(hourly.check(c.Use(who="Mira", item="cup", count=1)), cw.Ambiguous)
    assert said(hourly, c.Use(who="Mira", item="cup")) == "Mira uses cup #2."
