"""The desk's import: its preview asks what the files leave in doubt, and only what it showed is stored."""

import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from tests.exchange.test_foundry import actor, skill
from tests.support import state, who
from tests.web.browsing import check
from tests.web.serving import client_for, hidden, serving_pages

FRENCH = "Tarif\nNom;Prix\nAlène;3\nÉpingle;0,5\nFilet;2-5\n".encode()


def test_a_choice_changed_since_the_preview_is_shown_before_it_is_stored(hourly):
    client, before = client_for(hourly)[0], state(hourly)
    rows = "Name,Price\n" + "".join(f"Pin {n},3\n" for n in range(60))
    page = client.post("/upload/import", files={"files": ("a.csv", rows.encode())}).text
    assert len(re.findall(r"<td>Pin \d+</td>", page)) == 60
    in_gold = {"store": "true", "coin": "gp"}
    page = client.post("/upload/import", data=hidden(page, "confirm") | in_gold).text
    assert ("300 cp" in page, state(hourly)) == (True, before)
    client.post("/upload/import", data=hidden(page, "confirm") | in_gold)
    assert {article.price for article in hourly.articles().articles} == {300}


def test_the_api_takes_the_same_choices(workshop):
    client = client_for(workshop)[0]
    files = [("files", ("a.csv", FRENCH)), ("files", ("b.json", actor(name="Brand").data))]
    query = "name_column=Nom&price_column=Prix&coin=s&skip_unclear=true"
    assert client.post(f"/api/upload/read?{query}", files=files).json()["namesakes"] == ["Brand"]
    assert client.post(f"/api/upload/import?{query}", files=files).json()["field"] == "namesakes"
    assert client.post(f"/api/upload/import?{query}&namesakes=Brand=same", files=files).json()["command"]
    assert workshop.articles("epingle").articles[0].price == 6


def test_an_import_that_is_sent_again_with_its_key_gets_the_same_answer(hourly):
    client, files = client_for(hourly)[0], {"files": ("a.csv", b"Name,Price\nPin,3 cp")}
    first, second = (
        client.post("/api/upload/import", files=files, headers={"Idempotency-Key": "k"}) for _ in "12"
    )
    assert first.json()["command"]
    assert second.json() == first.json()


def upload(page, name, content):
    page.goto(urljoin(page.url, "/desk"))
    page.get_by_text("Import a price list").click()
    page.get_by_label("Files").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})
    page.get_by_role("button", name="Read", exact=True).click()


@pytest.mark.browser
def test_a_gm_says_what_the_files_leave_in_doubt(workshop, open_page):
    with serving_pages(workshop) as site:
        page = open_page(site.address)
        upload(page, "tarif.csv", FRENCH)
        check(page)
        page.get_by_label("Nom", exact=True).select_option(label="Name")
        page.get_by_label("Prix", exact=True).select_option(label="Price")
        page.get_by_label("Bare numbers are in").select_option(label="s")
        page.get_by_role("button", name="Go on").click()
        expect(page.get_by_role("status")).to_contain_text("is a range")
        page.get_by_label("Leave out unclear rows").check()
        page.get_by_role("button", name="Go on").click()
        check(page)
        page.get_by_role("button", name="Import").dblclick()
        expect(page.get_by_text("2 articles added")).to_be_visible()

        upload(page, "clear.csv", b"Name,Price\nPin,3d")
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("1 article added")).to_be_visible()

        upload(page, "brand.json", actor(skill("Cookery", 40), name="Brand").data)
        expect(page.get_by_role("button", name="Import")).to_have_count(0)
        page.get_by_label("The same person").check()
        check(page)
        page.get_by_role("button", name="Go on").click()
        page.get_by_role("button", name="Import").click()
        expect(page.get_by_text("Cookery now 40")).to_be_visible()
    assert workshop.articles("epingle").articles[0].price == 6
    assert who(workshop, "Brand").skills["Cookery"] == 40
