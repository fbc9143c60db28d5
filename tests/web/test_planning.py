"""The Plan page answers first, compares articles, and offers only what can work."""

import html
import re
from urllib.parse import parse_qsl, urlencode

import pytest
from playwright.sync_api import expect

from craftwright import commands as c
from tests.web.browsing import check, press
from tests.web.serving import client_for
from tests.web.test_forms_keep_what_they_were_given import text_of, visit  # noqa: F401


def link(page, words):
    (address,) = re.findall(rf'href="(\?[^"]*)"[^>]*{words}', page)
    return address


def follow(campaign, path, words, **typed):
    """Return the address of a link on a page, with more fields filled in."""
    address = html.unescape(link(client_for(campaign)[0].get(path).text, words))
    return "/plan?" + urlencode(dict(parse_qsl(address[1:])) | typed)


def row(page, label):
    return re.findall(
        r"<td>(.*?)</td>", re.search(rf'<th scope="row">{re.escape(label)}</th>(.*?)</tr>', page)[1]
    )


def test_few_chances_are_shown_until_they_are_asked_for(workshop):
    page = text_of(workshop, "/plan?name=broadsword")
    unfolded = page[page.index('id="odds"') : page.index('id="fold-charts"')]
    assert "Making it saves about" in unfolded
    assert 2 <= len(re.findall(r"\d%", unfolded)) <= 4


def test_only_qualified_assistants_are_offered(workshop):
    workshop.do(c.AddCharacter(name="Novice", skills={"Weaponcraft": 5}))
    workshop.do(c.AddCharacter(name="Adept", skills={"Weaponcraft": 60}))
    page = text_of(workshop, "/plan?name=broadsword")
    offered = re.findall(r'name="assistants"[^>]*> (\w+)', page)
    assert "Adept" in offered
    assert "Novice" not in offered


def test_three_articles_are_compared_each_at_its_own_price(hourly):
    path = follow(hourly, "/plan?name=bow&price=100", "\\s*>Compare", name="axe", price="40")
    path = follow(hourly, path, "\\s*>Compare", name="pot", price="10")
    page = text_of(hourly, path)
    assert row(page, "Price to buy") == ["100 cp", "40 cp", "10 cp"]
    alone = hourly.forecast(c.Start(who="Mira", name="axe", price=40)).card.facts
    assert [row(page, fact.label)[1] for fact in alone] == [fact.value for fact in alone]
    assert "Compare with another" not in page
    chosen = text_of(hourly, follow(hourly, path, 'label="Choose bow"'))
    assert row(chosen, "Price to buy") == ["40 cp", "10 cp", "100 cp"]
    fewer = text_of(hourly, follow(hourly, path, 'label="Remove bow"'))
    assert row(fewer, "Price to buy") == ["40 cp", "10 cp"]


def test_the_start_button_says_which_compared_article_it_starts(workshop):
    page = text_of(workshop, "/plan?" + urlencode({"name": "dagger", "compare.1": "name=broadsword"}))
    assert re.search(r'class="gist"[^>]*>Dagger: \w', page)


def test_a_name_with_several_matches_asks_for_a_choice(workshop):
    page = text_of(workshop, "/plan?name=cottage")
    assert "Cottage, small" in page
    assert "Choose one of the matches" in page
    assert "None of these: describe “cottage” yourself" in page


def test_a_compared_article_that_cannot_be_made_says_why(workshop):
    page = text_of(workshop, "/plan?" + urlencode({"name": "dagger", "compare.1": "name=ale"}))
    assert row(page, "Time")[0] == "—"
    assert re.search(r'class="flag">ale: .*Brewing', page)


@pytest.mark.parametrize(
    ("before", "now", "stays"),
    [
        ("longsword", "chainmail", False),
        ("longswrod", "longsword", True),
        ("", "b", True),
        ("b", "bow", True),
    ],
)
def test_a_price_stays_only_while_the_name_means_the_same_article(hourly, before, now, stays):
    page = text_of(hourly, f"/plan?drawn_for={before}&drawn_price=77&name={now}&price=77")
    assert ("Price to buy" in page) == stays


def test_a_price_typed_with_the_new_name_stays(hourly):
    assert "(55 cp)" in text_of(hourly, "/plan?drawn_for=longsword&drawn_price=77&name=chainmail&price=55")


def test_an_unlisted_articles_figures_go_with_its_name(workshop):
    figures = "design.trade=weapon&design.hours=30&design.materials=7&price=99"
    page = text_of(workshop, f"/plan?drawn_for=zweihander&name=chainmail&{figures}")
    assert 'value="99"' not in page
    assert "Odds: chainmail" not in page


@pytest.mark.parametrize("left_over", ["drawn_for=cottage&designer=character:2", "designer=character:2"])
def test_a_field_that_has_gone_causes_no_error(workshop, left_over):
    workshop.do(c.EditCharacter(who="Brand", skills={"brewing": 60, "perception": 50, "herblore": 50}))
    page = text_of(workshop, f"/plan?name=ale&{left_over}")
    assert "Odds: " in page
    assert 'class="error"' not in page


@pytest.mark.parametrize(
    ("name", "field"),
    [
        ("small keep", "workshop"),
        ("small keep", "design.cast"),
        ("ale", "choices.fast"),
        ("ale", "choices.quality"),
    ],
)
def test_a_choice_that_could_only_fail_is_not_offered(workshop, name, field):
    assert f'name="{field}"' in text_of(workshop, "/plan?name=dagger")
    assert f'name="{field}"' not in text_of(workshop, f"/plan?name={name}")


def test_only_workshops_that_serve_the_trade_are_offered(workshop):
    workshop.do(c.AddWorkshop(name="Kiln", stars=5, kinds=["Ceramics"]))
    offered = re.search(r'name="workshop".*?</select>', text_of(workshop, "/plan?name=dagger"), re.DOTALL)[0]
    assert ("Forge" in offered, "Kiln" in offered) == (True, False)


@pytest.mark.browser
@pytest.mark.parametrize("screen", ["phone", "desktop"])  # Only a phone has Start in a bar of its own.
def test_start_stays_on_the_screen_with_large_text_and_starts_the_chosen_article(workshop, visit, screen):  # noqa: F811
    page = visit(workshop, "/plan?name=broadsword", screen)
    page.get_by_role("link", name="Compare with another article").click()
    page.get_by_label("What to make").fill("dagger")
    expect(page.locator(".compared thead th")).to_have_count(2)
    check(page)
    if screen == "phone":
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        expect(page.get_by_role("button", name="Start this job")).to_be_in_viewport(ratio=1)
    press(page, "Start this job")
    assert [job.name for job in workshop.status().characters[0].jobs] == ["Dagger"]
