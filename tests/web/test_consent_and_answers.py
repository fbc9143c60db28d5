"""A bargain between the GM and a player, each on whatever page they happen to be."""

import pytest
from playwright.sync_api import expect

from craftwright import commands as c
from tests.support import who
from tests.web.browsing import check, tab
from tests.web.serving import client_for, link_of, serving_pages, submit


@pytest.mark.browser
@pytest.mark.parametrize(("button", "screen"), [("Offer it", "phone"), ("Agree", "desktop")])
def test_changed_terms_and_answers_reach_any_page(hourly, open_page, button, screen):
    with serving_pages(hourly, with_links=True) as site:
        gm, mira = open_page(link_of(site, "GM"), screen), open_page(link_of(site, "Mira"), screen)
        tab(gm, "Log")
        tab(mira, "Items")
        hourly.as_player("Mira").do(c.Buy(who="Mira", name="ring", price="2 gp"))
        gm.get_by_role("link", name="Mira is waiting for you to agree.").click()
        gm.get_by_label("Another price").fill("4 gp")
        check(gm)
        gm.get_by_role("button", name=button, exact=True).click()
        expect(gm.get_by_role("button", name="Agree for Mira, who is absent")).to_be_visible()
        mira.get_by_role("link", name="Your proposal, on new terms, is waiting").click()
        expect(mira.locator("#for-you")).to_contain_text("ring for 400 cp")
        mira.get_by_role("button", name="Decline").click()
        expect(gm.locator("#for-you")).to_contain_text("Mira declines proposal 1")
        expect(gm.locator("main")).not_to_contain_text("is waiting for")
        tab(gm, "Log")
        gm.get_by_role("button", name="Got it").click()
        expect(gm.locator("#for-you")).to_be_empty()
        assert gm.url.endswith("/log")
    assert who(hourly, "Mira").coin == 500


@pytest.mark.parametrize("form", ["day-1", "work-all"])
def test_the_partys_buttons_buy_for_a_crafter_with_only_coin(hourly, form):
    hourly.do(c.Give(who="Mira", to="Tobin", materials=300))
    hourly.do(c.Start(who="Mira", name="bow", price=5, choices={"bad_thing": "injury"}))
    client, _ = client_for(hourly)
    with client:
        assert submit(client, "/", form).status_code == 200
    assert who(hourly, "Mira").hours_worked > 0
