"""A price that the GM has agreed to is not asked about again."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import state, who

BOW = c.Start(who="Mira", name="bow", price=100)


def agree(campaign, command, **terms):
    assert campaign.as_player(command.who).do(command).pending
    return campaign.do(c.Approve(proposal=campaign.status().proposals[-1].id, **terms))


def listed_price(campaign, name):
    with campaign.view() as view:
        article = view.pack.listed(name)
        return article and article.price


@pytest.mark.parametrize("price", [None, 100, "1 gp"])
def test_the_same_bow_is_approved_once_for_everyone(hourly, price):
    agree(hourly, BOW)
    assert not hourly.as_player("Tobin").do(c.Start(who="Tobin", name="Bow", price=price)).pending
    assert [job.progress for job in who(hourly, "Tobin").jobs] == ["0 of 100 cp"]


def test_the_gm_is_told_before_and_after(hourly):
    hourly.as_player("Mira").do(BOW)
    assert "the catalogue will list bow at 100 cp" in hourly.status().proposals[0].detail
    hourly.do(c.Approve(proposal="1"))
    assert hourly.log().events[-1].text == "The catalogue now lists bow at 100 cp."


def test_another_price_still_needs_the_gm_and_is_for_that_time_only(hourly):
    agree(hourly, BOW)
    agree(hourly, c.Start(who="Mira", name="bow", price=5))
    assert listed_price(hourly, "bow") == 100


def test_the_gms_own_price_is_remembered_once_the_player_takes_it(hourly):
    agree(hourly, BOW, price=120)
    assert listed_price(hourly, "bow") is None
    hourly.as_player("Mira").do(c.Approve(proposal="1"))
    assert listed_price(hourly, "bow") == 120


def test_a_declined_price_is_not_remembered(hourly):
    hourly.as_player("Mira").do(BOW)
    hourly.do(c.Decline(proposal="1"))
    assert listed_price(hourly, "bow") is None


def test_undoing_the_approval_forgets_the_price(hourly):
    hourly.as_player("Mira").do(BOW)
    before = state(hourly)
    hourly.do(c.Approve(proposal="1"))
    hourly.do(c.Undo())
    assert (state(hourly), listed_price(hourly, "bow")) == (before, None)


def test_a_listed_price_does_not_carry_other_options_past_the_gm(hourly):
    agree(hourly, BOW)
    assert hourly.as_player("Mira").do(c.Start(who="Mira", name="bow", price=100, done=90)).pending


@pytest.mark.parametrize(("ruleset", "buyer"), [("hourly", "Mira"), ("workshop", "Brand")])
def test_a_purchase_is_remembered_as_the_price_of_one(request, ruleset, buyer):
    campaign = request.getfixturevalue(ruleset)
    agree(campaign, c.Buy(who=buyer, name="kite", count=3, price=12))
    player, coin = campaign.as_player(buyer), who(campaign, buyer).coin
    player.do(c.Buy(who=buyer, name="kite"))
    player.do(c.Buy(who=buyer, name="kite", count=2, price=8))
    assert who(campaign, buyer).coin == coin - 12
    assert player.do(c.Buy(who=buyer, name="kite", count=2, price=4)).pending


@pytest.mark.parametrize("price", [0, 10])
def test_a_gift_or_a_sum_that_does_not_divide_sets_no_price(hourly, price):
    agree(hourly, c.Buy(who="Mira", name="kite", count=3, price=price))
    assert listed_price(hourly, "kite") is None


def test_the_price_of_a_commission_is_remembered(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    agree(hourly, c.Commission(who="Mira", name="helm", by="Osric", price=30))
    assert listed_price(hourly, "helm") == 30


def test_the_prices_in_a_plan_are_remembered(hourly):
    mira = hourly.as_player("Mira")
    assert mira.do(mira.outfit("helm=30 (for Mira)", within="1 h", confidence=1).command).pending
    hourly.do(c.Approve(proposal="1"))
    assert listed_price(hourly, "helm") == 30


def test_a_workshop_design_is_remembered_with_its_figures(workshop):
    def pin(hours):
        design = cw.Design(trade="weaponcraft", materials=2, hours=hours, quality=8)
        return c.Start(who="Brand", name="Cloak pin", price=18, design=design, queue=True)

    agree(workshop, pin(5))
    brand = workshop.as_player("Brand")
    assert not brand.do(pin(5)).pending
    assert not brand.do(c.Start(who="Brand", name="cloak pin", queue=True)).pending
    assert brand.do(pin(1)).pending
