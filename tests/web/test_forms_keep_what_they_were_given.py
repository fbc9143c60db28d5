"""Forms send only what was edited, pages stay true, and only what can be done is offered."""

import html
import re
from contextlib import ExitStack
from urllib.parse import parse_qsl, urljoin

import pytest
from playwright.sync_api import expect

import craftwright as cw
from craftwright import commands as c
from tests.support import state, who
from tests.web.browsing import check, each_screen, fill, press, sees
from tests.web.serving import client_for, hidden, link_of, serving_pages, submit

in_a_browser = pytest.mark.browser


@pytest.fixture
def visit(open_page):
    """Serves a campaign, and opens one of its pages as the GM."""
    with ExitStack() as stack:

        def opened(campaign, path, screen="phone"):
            site = stack.enter_context(serving_pages(campaign, with_links=True))
            page = open_page(link_of(site, "GM"), screen)
            page.goto(urljoin(page.url, path))
            return page

        yield opened


def text_of(campaign, path):
    return html.unescape(client_for(campaign)[0].get(path).text)


@in_a_browser
def test_a_form_changes_only_what_was_edited(hourly, visit):
    hourly.do(c.Start(who="Mira", name="bow", price=60, choices={"bad_thing": "mar,waste", "noise_price": 5}))
    hourly.do(c.AddItem(who="Mira", name="pot", value=20, conditions="dented,broken"))
    page = visit(hourly, "/job/1")
    fill(page, "choices", "Save")
    sees(page, "That would change nothing")
    page.get_by_label("Budget").fill("90")
    press(page, "Save")
    with hourly.view() as view:
        assert view.job("1").choices == {"bad_thing": ["mar", "waste"], "noise_price": "5", "budget": "90"}
    page.goto(urljoin(page.url, "/items/1"))
    fill(page, "edit", "Save", name="pan")
    assert (hourly.item("pan").item.state) == "broken, dented"


@in_a_browser
def test_a_panel_that_is_typed_in_follows_the_campaign(hourly, visit):
    page = visit(hourly, "/desk")
    page.locator("#fold-character-1 > summary").click()
    page.locator("#character-1-edu").fill("3")
    hourly.do(c.EditCharacter(who="Mira", dex=0))
    expect(page.locator("#character-1-dex")).to_have_value("0")
    expect(page.locator("#character-1-edu")).to_be_focused()
    fill(page, "character-1", "Save")
    assert (who(hourly, "Mira").edu, who(hourly, "Mira").dex) == (3, 0)


def test_a_stale_form_leaves_another_s_edit_alone(hourly):
    client = client_for(hourly)[0]
    drawn = hidden(client.get("/desk").text, "character-1")
    hourly.do(c.EditCharacter(who="Mira", dex=0, real_dice=True))
    client.post("/desk", data=drawn | {"name": "Mira", "edu": "3", "dex": "2"})
    mira = who(hourly, "Mira")
    assert (mira.edu, mira.dex, mira.real_dice) == (3, 0, True)


@in_a_browser
def test_the_planner_keeps_skills_and_shows_no_stale_odds(workshop, visit):
    skills = "skills.Weaponcraft=72&skills.Metalcraft=61&skills.Mineralogy=48"
    page = visit(workshop, f"/planner?name=broadsword&{skills}")
    page.get_by_label("What to make").fill("ma")
    expect(page.locator("#suggestions")).to_be_visible()
    page.get_by_label("What to make").press_sequentially("ce")
    expect(page.locator("#odds .answers")).to_contain_text("62%")
    page.context.set_offline(True)
    page.get_by_label("Weaponcraft ML").fill("90")
    expect(page.locator("#odds")).to_contain_text("there are no odds")
    page.context.set_offline(False)
    expect(page.locator("#odds .lead")).to_be_visible()


@in_a_browser
def test_a_first_job_needs_no_other_page(tmp_path, visit):
    page = visit(cw.Campaign.new(tmp_path / "new.craft", "workshop"), "/plan?name=broadsw")
    expect(page.get_by_label("Skill 2", exact=True)).to_be_hidden()
    page.get_by_label("Skill 1", exact=True).fill("Weaponcraft")
    page.get_by_label("ML of skill 1", exact=True).fill("72")
    expect(page.get_by_label("Skill 2", exact=True)).to_be_visible()
    fill(page, "add-character", "Add character", name="Brand", coin="£2")
    page.locator("#suggestions").get_by_role("link", name="Broadsword").first.click()
    form = page.locator("#crafter-1")
    expect(form.get_by_label("Weaponcraft")).to_have_value("72")
    for row, skill, ml in (1, "Metalcraft", "61"), (2, "Mineralogy", "48"):
        form.get_by_label(f"Skill {row}", exact=True).fill(skill)
        form.get_by_label(f"ML of skill {row}", exact=True).fill(ml)
    fill(page, "crafter-1", "Save")
    for _ in each_screen(page):
        expect(page.get_by_role("button", name="Start this job")).to_be_in_viewport()
    page.get_by_text("How it is worked out").click()
    sees(page, "Success Value")
    check(page)
    fill(page, "add-workshop", "Add the workshop")
    press(page, "Start this job")
    sees(page, "at The workshop")


def test_an_assistant_who_is_made_the_crafter_no_longer_assists(workshop):
    page = text_of(workshop, "/plan?name=dagger&who=character:1&assistants=character:1")
    assert '<button class="big">Start this job' in page


def test_a_new_name_is_asked_about_without_an_error(hourly, workshop):
    for campaign in (hourly, workshop):
        page = text_of(campaign, "/plan?name=zzyzx")
        assert "its price?" in page
        assert 'class="error"' not in page


def test_a_job_that_could_not_be_worked_is_not_offered(workshop):
    workshop.do(c.AddCharacter(name="Pia", skills={"jewelcraft": 60}))
    ring = text_of(workshop, "/plan?name=ring&who=character:3&design.material=gold")
    workshop.do(c.OpenDowntime(days=7, workshops=["Loft"]))
    away = text_of(workshop, "/plan?name=dagger&workshop=workshop:1")
    for page, why in ((ring, "The materials cost at least"), (away, "Forge is not at hand")):
        assert why in page
        assert "disabled>Start this job" in page


def test_a_looted_lock_is_repaired_once_its_complexity_is_given(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills={"lockcraft": 60}))
    workshop.do(c.AddItem(who="Brand", name="lock", quality=10))
    workshop.do(c.Damage(who="Brand", item="lock"))
    assert "Its Complexity" in text_of(workshop, "/items/1")
    page = submit(client_for(workshop)[0], "/items/1", "repair", who="Brand", stars=3, complexity=2)
    assert "Brand starts Repair" in page.text


def test_a_design_roll_shows_the_design_s_eml(workshop):
    workshop.do(
        c.AddCharacter(
            name="Ada",
            skills={"engineering": 70, "masonry": 50, "woodworking": 50, "mathematics": 50},
            coin="£90000",
        )
    )
    workshop.do(c.Start(who="Ada", name="Castle, large"))
    workshop.do(c.Work(who="Ada", real=True))
    prompt = who(workshop, "Ada").jobs[0].prompt
    (tile,) = prompt.working
    assert tile.label == "Design EML"
    assert f"against {tile.value}" in prompt.question


def test_the_kept_wish_list_fills_its_form(hourly):
    hourly.start_plan(hourly.outfit("bow=20", "cup=5", within="9 days", budget="90 cp"))
    page = text_of(hourly, "/outfit")
    assert re.findall(r'name="wish.\d.(?:name|price)" value="([^"]*)"', page) == ["bow", "20", "cup", "5"]
    assert 'value="90 cp"' in page


def test_emptying_the_kept_lists_budget_clears_it(hourly):
    hourly.start_plan(hourly.outfit("bow=60", within="9 days", budget=70, confidence=0.5))
    client = client_for(hourly)[0]
    drawn = html.unescape(re.search(r'name="drawn" value="([^"]*)"', client.get("/outfit").text)[1])
    form = dict(parse_qsl(drawn, keep_blank_values=True)) | {"plan": "1", "drawn": drawn}
    assert form["budget"] == "70"
    start = hidden(client.get("/outfit", params=form | {"budget": ""}).text, "start")
    assert re.findall(r'role="alert">.*', client.post("/outfit", data=start).text) == []
    kept = next(record for record in state(hourly).values() if "asked" in record)["asked"]
    assert ("budget" in kept, kept["confidence"]) == (False, 0.5)
