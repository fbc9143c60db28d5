"""From an empty lobby to a first finished item."""

import pytest

import craftwright as cw
from craftwright.app.server.folder import CampaignFolder
from tests.web.browsing import check
from tests.web.serving import client_for, link_of, serving_pages, submit

MOST_TAPS = 12


@pytest.mark.browser
@pytest.mark.parametrize("rules", ["Hourly rules", "Workshop rules"])
def test_a_first_broadsword_takes_twelve_taps_at_most_and_no_typing(open_page, tmp_path, rules):
    with serving_pages(CampaignFolder(tmp_path / "campaigns"), with_links=True) as site:
        page, taps = open_page(link_of(site, "GM")), []

        def tap(target):
            taps.append(target.first.inner_text())
            assert len(taps) <= MOST_TAPS, taps
            with page.expect_navigation():
                target.first.click()

        check(page)
        tap(page.locator(".picks a", has_text=rules))
        check(page)
        tap(page.get_by_role("button", name="Set up"))
        tap(page.get_by_role("button", name="Start this job"))
        (path,) = tmp_path.rglob("*.craft")
        while not (items := cw.Campaign(path).items().items):
            if page.locator(".option").count():
                # The dice are virtual, so the same question may come any number of times.
                if (always := page.locator("[name=always][type=checkbox]")).count():
                    always.check()
                    taps.append("Keep to this")
                tap(page.locator(".option"))
            else:
                tap(page.get_by_role("button", name="Until it is done"))
        assert [item.name for item in items] == ["Broadsword"]


def test_a_refused_start_keeps_what_was_typed_and_makes_no_campaign(tmp_path):
    client, _ = client_for(folder := CampaignFolder(tmp_path / "campaigns"))
    typed = {"name": "Ours", "add-character.name": "Ann", "add-workshop.name": " ", "add-workshop.stars": "3"}
    page = submit(client, "/start?rules=workshop", "start", **typed)
    assert page.status_code == 422 and 'value="Ann"' in page.text
    assert 'name="add-workshop.name" aria-invalid' in page.text
    assert folder.slugs() == []
