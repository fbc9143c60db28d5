"""The timeline on the Party page and in the party's plan."""

from craftwright.rulesets import commands as c
from tests.web.serving import client_for


def test_the_party_page_gives_each_bar_in_words_and_keeps_names_as_text(hourly):
    hourly.do(c.OpenDowntime(days=10, friendly=True, tools=True))
    hourly.do(c.Start(who="Mira", name="<b>Bow</b>", price=100))
    end = hourly.status().characters[0].jobs[0].finish_day
    client, _ = client_for(hourly)
    page = client.get("/", follow_redirects=True).text
    assert 'aria-label="Timeline: Days 1 to 10"' in page
    assert f"Expected: Days 1 to {end}." in page
    assert "&lt;b&gt;Bow" in page and "<b>Bow" not in page


def test_a_proposed_plan_is_drawn_as_a_timeline(hourly):
    hourly.do(c.OpenDowntime(days=10, friendly=True, tools=True))
    hourly.do(c.SetArticle(name="Lantern", price=35))
    client, _ = client_for(hourly)
    party = str(client.get("/", follow_redirects=True).url)
    page = client.get(f"{party}outfit", params={"plan": 1, "wants": "Lantern"}).text
    assert 'aria-label="Timeline: Days 1 to 10"' in page
    assert "The deadline is day 10." in page
