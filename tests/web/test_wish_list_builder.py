"""The wish list is built from the catalogue's search, a row at a time, with no grammar to learn."""

import html
import re

import pytest
from playwright.sync_api import expect

import craftwright as cw
from craftwright import commands as c
from tests.support import who
from tests.web.serving import client_for, link_of, serving_pages


@pytest.fixture
def smithy(tmp_path):
    campaign = cw.Campaign.new(tmp_path / "smithy.craft", "workshop")
    skills = {"Weaponcraft": 90, "Metalcraft": 70, "Mineralogy": 60}
    campaign.do(c.AddCharacter(name="Brand", coin="£9", skills=skills))
    campaign.do(c.AddWorkshop(name="Forge", stars=4, kinds=["Weaponcraft"]))
    return campaign


def form(*rows, **others):
    fields = {f"wish.{n}.{part}": value for n, row in enumerate(rows) for part, value in row.items()}
    return {"plan": "1", "has_rows": "1", "within": "60 days"} | fields | others


def page_for(campaign, *rows, **others):
    return client_for(campaign)[0].get("/outfit", params=form(*rows, **others)).text


def test_rows_give_the_same_plan_as_typed_lines(smithy):
    dagger = {"name": "Dagger", "count": "2", "owner": who(smithy, "Brand").id, "make_only": "on"}
    pole = {"name": "10 foot pole (ash)", "count": "3", "price": "2d", "price_is_for": "each"}
    typed = smithy.outfit("2 daggers (make only, for Brand)", "3 x pole=2d each", within="60 days")
    page = page_for(smithy, dagger, pole)
    assert typed.card.lead in page
    assert "3 × 10 foot pole (ash)" in page


@pytest.mark.parametrize(
    ("row", "part"),
    [({"name": "Dagger", "count": "a few"}, "count"), ({"name": "Lute", "count": "1"}, "price")],
)
def test_a_fault_is_shown_in_its_own_row(smithy, row, part):
    page = page_for(smithy, {"name": "Knife", "count": "1"}, row)
    assert f'name="wish.1.{part}" aria-invalid="true"' in page
    assert "Start it all" not in page


def test_removing_a_row_keeps_the_others(smithy):
    page = page_for(smithy, {"name": "Knife", "count": "1"}, {"name": "Dagger", "count": "7"}, remove="0")
    assert 'name="wish.0.name" value="Dagger"' in page
    assert 'name="wish.0.count" value="7"' in page
    assert "wish.1." not in page


def test_an_emptied_list_does_not_plan_the_kept_one(smithy):
    smithy.start_plan(smithy.outfit("dagger", within="60 days"))
    assert "The wish list is empty." in page_for(smithy)


def test_only_qualities_that_can_be_made_are_offered(smithy):
    assert "+1 or better" in page_for(smithy, add_wish="Broadsword")
    assert "wish.0.quality" not in page_for(smithy, add_wish="Ale")


def test_a_kept_list_comes_back_as_rows_that_mean_the_same(smithy):
    lines = (
        "dagger (for Brand)",
        "knife (for stash)",
        "standard arrow",
        "2 x lute=9d in all",
        "Traveller's kit",
    )
    smithy.start_plan(smithy.outfit(*lines, within="60 days"))
    client = client_for(smithy)[0]
    page = client.get("/outfit").text
    names = re.findall(r'name="wish.\d.name" value="([^"]*)"', page)
    assert list(map(html.unescape, names)) == ["Dagger", "Knife", "Standard Arrow", "lute", lines[4]]
    assert '<option value="stash" selected>' in page
    assert "Price of them all" in page
    assert 'class="error"' not in page


@pytest.mark.browser
@pytest.mark.parametrize("scripts", [True, False])
def test_a_list_is_built_and_planned_on_a_phone(smithy, browser, scripts):
    server = serving_pages(smithy, with_links=True)
    with server as site, browser.new_context(java_script_enabled=scripts) as context:
        page = context.new_page()
        page.goto(link_of(site, "GM"))
        page.get_by_role("link", name="Plan", exact=True).click()
        page.get_by_role("link", name="Equip the party").click()
        page.get_by_label("Add a thing").fill("dager")
        if not scripts:
            page.get_by_role("button", name="Search").click()
        page.get_by_role("button", name="Dagger").click()
        page.get_by_label("How many").fill("3")
        page.get_by_label("For", exact=True).select_option(label="Brand")
        page.get_by_label("Needed within").fill("60 days")
        page.get_by_role("button", name="Find the best plan").click()
        expect(page.locator("#result")).to_contain_text("Dagger (for Brand)")


def test_an_article_typed_but_not_added_is_planned_too(smithy):
    page = page_for(smithy, q="dagger", within="30 days")
    assert 'name="wish.0.name" value="Dagger"' in page
    assert 'name="token"' in page
    assert 'name="wish.0.name"' not in page_for(smithy, q="dagger", enter="1")
