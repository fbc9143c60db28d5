"""A page shows what a command will do before it is done, and then does only that."""

import re

import pytest

from craftwright import commands as c
from tests.support import state, who
from tests.web.serving import client_for, confirm, hidden, submit

BOW = "/plan?name=bow&price=20"


def buttons(page, form):
    (body,) = re.findall(rf'<form method="post"[^>]* id="{form}".*?</form>', page, re.DOTALL)
    return re.findall(r"<button(?![^>]*(?:hidden|formmethod))[^>]*>(.*?)</button>", body)


def takes_from_mira(response):
    return re.search(r"Takes from (?:Mira|you)</p>\s*<ul><li>(.*?)</li>", response.text)[1]


@pytest.fixture
def seated(tmp_path):
    """Return a function that opens a character's link in a new browser."""

    def open_link(campaign, name):
        client, site = client_for(campaign, tmp_path / "keys.json")
        client.get(f"/join/{site.seats.token('', who(campaign, name).id)}")
        return client

    return open_link


@pytest.fixture
def town(hourly):
    hourly.do(c.SetArticle(name="bow", price=60))
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    return hourly


def order_a_bow(client):
    return submit(client, "/items", "commission", name="bow", who="Mira", by="Osric")


def test_a_commission_shows_its_fee_first_and_a_double_tap_pays_it_once(town, seated):
    client, before = seated(town, "Mira"), state(town)
    asked = order_a_bow(client)
    assert (takes_from_mira(asked) == "60 cp", state(town)) == (True, before)
    assert buttons(asked.text, "confirm") == ["Pay and order", "Go back"]
    assert [confirm(client, asked).status_code for _ in range(2)] == [200, 200]
    assert who(town, "Mira").coin == 440


def test_a_fee_that_changed_is_shown_again_before_it_is_paid(town, seated):
    client = seated(town, "Mira")
    asked = order_a_bow(client)
    town.do(c.EditArtisan(artisan="Osric", fee=2))
    again = confirm(client, asked)
    assert (again.status_code, who(town, "Mira").coin) == (409, 500)
    assert "Things have changed" in again.text
    assert takes_from_mira(again) == "120 cp"
    confirm(client, again)
    assert who(town, "Mira").coin == 380


def test_going_back_or_a_refusal_returns_to_the_form_as_it_was_typed(town, seated):
    client = seated(town, "Mira")
    asked = order_a_bow(client)
    back = confirm(client, asked, go_back="true")
    assert who(town, "Mira").coin == 500
    town.do(c.Adjust(who="Mira", coin="-490", reason="robbed"))
    refused = confirm(client, asked)
    assert (back.status_code, refused.status_code) == (200, 422)
    for page in (back, refused):
        assert re.search(r'id="fold-commission" open>.*?value="bow"', page.text, re.DOTALL)


@pytest.mark.parametrize(
    ("path", "form"), [("/desk", "close"), ("/job/1", "abandon"), ("/items/1", "salvage")]
)
def test_what_cannot_be_had_back_is_confirmed_first(hourly, path, form):
    hourly.do(c.OpenDowntime(days=2))
    hourly.do(c.AddItem(who="Tobin", name="helm", value=80))
    hourly.do(c.Start(who="Mira", name="bow", price=20))
    client, before = client_for(hourly)[0], state(hourly)
    asked = submit(client, path, form)
    assert state(hourly) == before
    assert confirm(client, asked).status_code == 200
    assert state(hourly) != before


def test_a_button_that_did_not_say_propose_asks_first_and_names_whom(town, seated):
    client = seated(town, "Mira")
    asked = submit(client, "/items", "buy", who="Mira", name="bow", price="5")
    assert (buttons(asked.text, "confirm")[0], town.status().proposals) == ("Propose it to the GM", [])
    confirm(client, asked)
    assert takes_from_mira(client.get("/")) == "5 cp"


def test_a_button_that_says_propose_takes_one_tap(hourly, seated):
    hourly.do(c.AddItem(who="Mira", name="helm", value=80))
    client = seated(hourly, "Mira")
    assert buttons(client.get("/items/1").text, "sell") == ["Propose it to the GM"]
    submit(client, "/items/1", "sell", price="70")
    assert [proposal.needs for proposal in hourly.status().proposals] == [("gm",)]


def test_the_planner_starts_in_one_tap_but_only_the_job_that_it_showed(town, seated):
    client = seated(town, "Mira")
    assert buttons(client.get(BOW).text, "plan") == ["Propose it to the GM"]
    page = client.get("/plan?name=bow").text
    assert buttons(page, "plan") == ["Start this job"]
    tap = hidden(page, "plan") | {"who": "Mira", "name": "bow"}
    town.do(c.SetArticle(name="bow", price=400))
    stale = client.post("/plan", data=tap)
    assert (stale.status_code, "400 cp" in stale.text, who(town, "Mira").jobs) == (409, True, [])
    town.do(c.SetArticle(name="bow", price=60))
    assert client.post("/plan", data=tap).url.path == "/bench/1"
    assert len(who(town, "Mira").jobs) == 1


def test_the_partys_plan_says_propose_only_if_it_will_wait(hourly, seated):
    hourly.do(c.SetArticle(name="bow", price=20))
    hourly.do(c.SetArticle(name="helm", price=20))
    client, plan = seated(hourly, "Mira"), "/outfit?plan=1&within=1+hour&wants={} (for Mira)"
    page = client.get(plan.format("bow")).text
    assert buttons(page, "start") == ["Start it all"]
    for _ in range(2):
        assert client.post("/outfit", data=hidden(page, "start")).url.path == "/"
    assert (who(hourly, "Mira").coin, hourly.status().proposals) == (480, [])
    page = client.get(plan.format("helm")).text
    assert buttons(page, "start") == ["Propose it to the GM"]
    assert "wish list, which would lose bow" in page


def test_an_answer_stays_until_it_is_read_and_a_later_one_is_not_lost_with_it(hourly, seated):
    client = seated(hourly, "Mira")
    for name in ("ring", "cloak"):
        hourly.as_player("Mira").do(c.Buy(who="Mira", name=name, price=5))
    hourly.do(c.Decline(proposal="1"))
    submit(client, "/items", "materials", who="Mira", amount="5")
    page = client.get("/items").text
    assert "declines proposal 1" in page
    hourly.do(c.Decline(proposal="2"))
    after = client.post("/", data=hidden(page, "got-it"), headers={"referer": "http://127.0.0.1:8000/items"})
    assert after.url.path == "/items"
    assert ("declines proposal 1" in after.text, "declines proposal 2" in after.text) == (False, True)


@pytest.mark.parametrize("order", [("Mira", "Tobin"), ("Tobin", "Mira")])
def test_each_seat_sees_only_its_own_answers_whoever_looks_first(hourly, seated, order):
    def answers(client):
        return re.findall(r"<p>The GM declines proposal (\d)", client.get("/items").text)

    for number, name in enumerate(order, 1):
        hourly.as_player(name).do(c.Buy(who=name, name="pin", price=0))
        hourly.do(c.Decline(proposal=str(number)))
    first, second = (seated(hourly, name) for name in order)
    gm = client_for(hourly)[0]
    assert [answers(client) for client in (first, second, gm)] == [["1"], ["2"], []]
    submit(first, "/items", "got-it")
    assert [answers(client) for client in (first, second, gm)] == [[], ["2"], []]
