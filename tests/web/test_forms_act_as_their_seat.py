"""A browser may hold several people's links. Each form acts as the person whose page it was on."""

import html
import re

import pytest
from playwright.sync_api import expect

from craftwright import commands as c
from craftwright.web.page import PageRequest
from tests.support import state, who
from tests.web.serving import client_for, hidden, link_of, serving_pages

FIRST, SECOND = "character:1", "character:2"
PAGES = ["/", "/bench/1", "/bench/1/add", "/job/1", "/items", "/items/1", "/log", "/seats"]
GM_PAGES = ["/desk", "/desk/links", "/desk/rules", "/desk/catalogue", "/desk/backups"]


def open_links(client, site, *seats):
    for seat in seats:
        client.get(f"/join/{site.seats.token('', seat)}")


def forms_on(client, path):
    """Yield where each form on a page posts to, and its hidden fields."""
    page = client.get(path)
    assert page.status_code == 200, path
    found = re.findall(r'<form method="post"([^>]*)>', page.text)
    assert len(found) == page.text.count('method="post"')
    for attributes in found:
        named = dict(re.findall(r'(\w+)="([^"]*)"', attributes))
        yield page.url.join(html.unescape(named.get("action", ""))), hidden(page.text, named["id"])


@pytest.mark.parametrize(("ruleset", "seat"), [("hourly", "gm"), ("hourly", FIRST), ("workshop", "gm")])
def test_every_form_acts_as_its_own_seat_or_not_at_all(request, tmp_path, monkeypatch, ruleset, seat):
    campaign = request.getfixturevalue(ruleset)
    name, job = ("Mira", {"price": 5}) if ruleset == "hourly" else ("Brand", {})
    campaign.do(c.AddItem(who=name, name="dagger", value=20))
    campaign.do(c.Start(who=name, name="dagger", **job))
    campaign.as_player(name).do(c.Buy(who=name, name="odd ring", price=2))
    client, site = client_for(campaign, tmp_path / "keys.json")
    wanted = "dagger=5" if job else "dagger"
    paths = [
        *PAGES,
        f"/plan?name=dagger{'&price=5' if job else ''}",
        f"/outfit?plan=1&within=9+days&wants={wanted}",
    ]
    with client:
        open_links(client, site, seat)
        forms = [form for path in paths + GM_PAGES * (seat == "gm") for form in forms_on(client, path)]
        assert len(forms) > 20

        client.cookies.clear()
        open_links(client, site, SECOND)
        before = state(campaign)
        for address, fields in forms:
            refused = client.post(address, data=fields)
            assert (refused.status_code, "no longer holds" in refused.text) == (403, True), fields
        assert state(campaign) == before

        # Stop each request where its handler first reads the form, and note whose it is by then.
        def stop(page, _):
            raise InterruptedError(page.seat.who)

        open_links(client, site, "gm", FIRST, SECOND)
        for reader in ("field", "query"):
            monkeypatch.setattr(PageRequest, reader, stop)
        for address, fields in forms:
            with pytest.raises(InterruptedError, match=f"^{seat}$"):
                client.post(address, data=fields)


def test_agreeing_at_the_desk_is_the_gms_word_though_a_players_link_was_opened_since(hourly, tmp_path):
    hourly.as_player("Mira").do(c.Buy(who="Mira", name="ring", price=20))
    client, site = client_for(hourly, tmp_path / "keys.json")
    open_links(client, site, "gm", FIRST)
    after = client.post("/", data=hidden(client.get("/desk").text, "price-1"))
    assert who(hourly, "Mira").coin == 480
    assert "You are the GM here" in after.text


def test_a_form_that_names_no_seat_is_taken_only_where_there_is_no_doubt(hourly, tmp_path):
    client, site = client_for(hourly, tmp_path / "keys.json")
    buy = {"verb": "give", "who": "Mira", "to": "Tobin", "coin": "5"}
    open_links(client, site, FIRST)
    assert client.post("/", data=buy).status_code == 200
    open_links(client, site, "gm")
    assert "names no seat" in client.post("/", data=buy).text
    assert who(hourly, "Tobin").coin == 5


@pytest.mark.browser
def test_an_open_page_keeps_its_seat_when_another_tab_opens_a_players_link(hourly, open_page):
    with serving_pages(hourly, with_links=True) as site:
        gm = open_page(link_of(site, "GM"))
        gm.context.new_page().goto(link_of(site, "Mira"))
        gm.bring_to_front()
        hourly.as_player("Mira").do(c.Buy(who="Mira", name="ring", price=20))
        gm.get_by_role("button", name="Agree", exact=True).click()
        expect(gm.get_by_text("You are the GM here")).to_be_visible()
    assert who(hourly, "Mira").coin == 480
