"""A player's first page says what needs them, who waits for them, and what they have left."""

import html
import re

import pytest
from playwright.sync_api import expect

import craftwright as cw
from craftwright import commands as c
from tests.support import SMITH, who
from tests.web.serving import client_for, link_of, serving_pages


def party_page(campaign, name):
    client, site = client_for(campaign, campaign.path.with_name("keys.json"))
    with client:
        client.get(f"/join/{site.seats.token('', who(campaign, name).id)}")
        return client.get("/").text


def home(campaign, name):
    """Return the words of the panel at the top of a player's Party page."""
    (panel,) = re.findall(r'<section class="panel home".*?</section>', party_page(campaign, name), re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", panel)).split())


@pytest.fixture
def asked(workshop):
    """Brand has asked Isolde to help with a dagger."""
    workshop.do(c.OpenDowntime(days=30))
    workshop.as_player("Brand").do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    return workshop


def test_with_nothing_waiting_a_player_sees_their_time_and_coin_and_a_next_step(hourly):
    hourly.do(c.OpenDowntime(days=5))
    words = home(hourly, "Mira")
    assert words.startswith("Mira, no one is waiting for you Your time left 40 h Your coin 500 cp")
    assert "Find something to make" in words


def test_a_proposal_says_what_it_takes_from_the_reader(asked):
    words = home(asked, "Isolde")
    assert "Brand is waiting for you to agree." in words
    assert re.search(r"Takes from you Up to \d+ hours Gives you Nothing", words)
    assert "Your proposal waits for Isolde." in home(asked, "Brand")


def test_a_players_own_proposal_is_on_the_page_once(asked):
    assert party_page(asked, "Brand").count("Your proposal waits") == 1


def test_a_crafter_is_told_whose_time_they_hold_up(asked):
    asked.as_player("Isolde").do(c.Approve(proposal="1"))
    assert "Isolde is waiting for you to work on Dagger" in home(asked, "Brand")
    assert "of your time is set aside" in home(asked, "Isolde")


@pytest.mark.parametrize(
    ("ending", "told"),
    [
        (c.Work(who="Brand", seed=1, choices=cw.Choices(fast=0)), "is finished"),
        (c.Abandon(job="dagger"), "was abandoned"),
    ],
)
def test_a_helper_hears_that_their_time_is_back_until_they_dismiss_it(asked, ending, told):
    asked.as_player("Isolde").do(c.Approve(proposal="1"))
    asked.do(ending)
    assert f"Brand's work on Dagger {told}. Any of your time" in home(asked, "Isolde")
    assert "free again" not in home(asked, "Brand")
    asked.do(c.Undo())
    assert not asked.status().returned_time
    asked.do(c.Redo())
    assert asked.status().returned_time
    asked.as_player("Isolde").do(c.Dismiss())
    assert "free again" not in home(asked, "Isolde")


def test_the_reply_to_a_proposal_to_work_says_its_hours(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    done = hourly.as_player("Mira").do(c.Work(who="Mira", hours=6))
    assert done.pending and "6 hours" in done.summary


def test_agreeing_asks_again_when_a_commissions_due_day_has_moved(workshop):
    workshop.do(c.AddArtisan(name="Osric", skills=SMITH))
    workshop.as_player("Brand").do(c.Commission(who="Brand", name="dagger", by="Osric", fee=20))
    (shown,) = workshop.status().proposals
    workshop.do(c.Commission(who="Brand", name="broadsword", by="Osric", fee=20))
    with pytest.raises(cw.Illegal, match="have changed since you saw them"):
        workshop.do(c.Approve(proposal="1", terms=shown.terms))
    (moved,) = workshop.status().proposals
    assert moved.summary != shown.summary
    workshop.do(c.Approve(proposal="1", terms=moved.terms))
    status = workshop.status()
    assert len(status.on_order) == 2 and moved.summary in status.answers[0].text


@pytest.mark.browser
def test_a_proxys_error_shows_that_the_page_is_out_of_touch(hourly, open_page):
    with serving_pages(hourly, with_links=True) as site:
        page = open_page(link_of(site, "Mira"))
        page.route("**/version*", lambda route: route.fulfill(status=502, body="Bad gateway"))
        page.reload()
        expect(page.locator("#offline")).to_be_visible()
        page.unroute("**/version*")
        expect(page.locator("#offline")).to_be_hidden()
