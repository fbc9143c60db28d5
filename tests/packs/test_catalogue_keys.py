import re

import pytest

import craftwright as cw
from tests.packs.test_packs import pack
from tests.support import ok


def test_all_armour_is_built_in():
    assert cw.articles(trade="armour").total == 311


def test_a_weapon_has_its_own_price_and_the_expense_of_what_it_is_made_as():
    bow = cw.articles("Longbow 50").articles[0]
    assert (bow.price, bow.quality, bow.materials_d, bow.hours) == (36, 10, 20, 30)


def test_mistakes_in_rules_and_articles_are_reported_together():
    with pytest.raises(cw.Refusal, match=r"(?s)2 mistakes.*day_hors.*Club.qualty"):
        pack("[calendar]\nday_hors = 8\n[articles]\nClub = { qualty = 3 }")


def test_a_mistake_in_the_rules_hides_none_in_an_articles_trade_or_price():
    text = """
        calendar.day_hors = 8
        trades.pottery = { test = "Ceramics", expense.kind = "listd" }
        articles.Jug = { trade = "pottery", price = 2, materials = 1, hours = 3 }
        articles.Pin = { trade = "metlwork", price = 2, materials = 1, hours = 3 }
        articles.Club.price = "3 groats"
    """
    with pytest.raises(cw.Refusal, match=r"(?s)4 mistakes.*day_hors.*pottery.*Club.price.*Pin.trade"):
        pack(text)


def test_every_mistake_in_one_article_is_listed_and_no_false_one():
    text = """
        articles.Beer = { trade = "brewing", price = "3 zz", materials = "x", hours = "1 yy" }
        trades.ship.expense.results = [{ sv = 0, time = 1 }]
    """
    with pytest.raises(cw.Refusal, match=r"(?s)4 mistakes.*0.cost.*Beer.price.*Beer.materials.*Beer.hours"):
        pack(text)


def test_balance_on_the_command_line_names_its_stars():
    assert re.search(r"(?s)with 5 stars.*Broadsword", ok("pack balance workshop --stars 5 --each"))


def test_the_built_in_catalogue_is_sound_and_the_same_as_a_pack_that_changes_nothing():
    assert cw.articles(pack=pack("")).articles == cw.articles().articles


def test_a_no_break_space_is_named():
    with pytest.raises(cw.Refusal, match="no-break space is on line 2"):
        pack('name\u00a0= "Ours"')


def test_balance_takes_stars_and_shows_each_article():
    poor, fine = (cw.balance("workshop", stars=n, each=True).profit_a_day["Broadsword"] for n in (1, 5))
    assert poor["ML 90"] < fine["ML 90"]


def test_an_article_has_a_description_and_other_names():
    house = pack('[articles]\nClub = { description = "Oak.", other_names = ["Shillelagh"] }')
    assert house.article("shillelagh").name == "Club"
    assert "Oak." in cw.articles("shillelagh", pack=house).card.notes
