"""The house rules editor, its previews and the catalogue."""

import html
import json
import re

import pytest
from playwright.sync_api import expect

import craftwright as cw
from craftwright.packs.changes import figures_of
from craftwright.packs.load import load_pack
from craftwright.web.schema_form import SchemaForm
from tests.web.browsing import check
from tests.web.serving import client_for, hidden, serving_pages, submit

LONG_DAY = b'extends = "hourly"\n[calendar]\nday_hours = 10\n'


def table(tmp_path, rules, **setup):
    campaign = cw.Campaign.new(tmp_path / "a.craft", rules, name="Salt Marsh", **setup)
    return campaign, client_for(campaign)[0]


def confirm(client, preview):
    assert preview.status_code == 200, re.findall(r'role="alert">.*', preview.text)
    return client.post("/desk/confirm", data=hidden(preview.text, "confirm"))


def edit(client, address, typed):
    fields = {json.dumps(key.split(".")): text for key, text in typed.items()}
    return submit(client, f"/desk/rules?{address}", "rules", **fields)


def upload(client, text):
    return client.post("/upload/pack", files={"pack": ("p.toml", text)})


def test_a_pack_keeps_the_dice_and_edits_that_it_does_not_mention(tmp_path):
    campaign, client = table(tmp_path, "hourly", preset="2d10")
    confirm(client, edit(client, "at=work", {"work.success": "4"}))
    preview = upload(client, LONG_DAY)
    assert "It makes 1 change " in preview.text
    confirm(client, preview)
    rules = campaign.rules
    assert (rules.preset, rules.work.success, rules.calendar.day_hours) == ("2d10", 4, 10)
    campaign.adopt(cw.File("q.toml", b'extends = "hourly"\npreset = "2d6"'))
    rules = campaign.rules
    assert (rules.preset, rules.work.success, rules.calendar.day_hours) == ("2d6", 4, 8)


def test_a_table_of_results_is_edited_as_rows_of_figures(tmp_path):
    campaign, client = table(tmp_path, "workshop")
    assert "4, 1.3, 1.2\n5, 1.2, 1.1" in client.get("/desk/rules?at=trades&at=ship").text
    short = edit(client, "at=trades&at=ship", {"trades.ship.expense.results": "3, 1.5"})
    assert "Line 1, cost: It is missing" in short.text
    confirm(
        client, edit(client, "at=trades&at=ship", {"trades.ship.expense.results": "3, 1.5, 1\r\n7 1 0.9\r\n"})
    )
    rows = campaign.rules.trades["ship"].expense.results
    assert [(row.sv, float(row.time), float(row.cost)) for row in rows] == [(3, 1.5, 1), (7, 1, 0.9)]


def test_going_back_to_the_built_in_rules_says_what_changes(tmp_path):
    campaign, _ = table(tmp_path, "hourly", preset="2d10")
    assert "preset (2d10 to 2d6)" in campaign.adopt("hourly").summary


def test_an_import_tapped_twice_says_the_same_and_outlasts_a_preview(tmp_path):
    _, client = table(tmp_path, "hourly")
    preview = client.post("/upload/import", files={"files": ("l.csv", b"name,price\nbow,60 cp\n")})
    for _ in range(2):
        stored = client.post("/upload/import", data=hidden(preview.text, "confirm") | {"store": "true"})
        assert "1 article added" in stored.text
    assert "articles.bow" not in upload(client, LONG_DAY).text


def test_a_preview_refuses_what_adopt_would(tmp_path):
    _, client = table(tmp_path, "hourly")
    submit(client, "/desk", "open", days="3")
    for refused in (upload(client, LONG_DAY), edit(client, "at=calendar", {"calendar.day_hours": "10"})):
        assert refused.status_code == 422 and "a downtime is open" in refused.text


def test_a_stale_preview_undoes_no_later_change(tmp_path):
    campaign, client = table(tmp_path, "hourly")
    stale = edit(client, "at=work", {"work.success": "4"})
    confirm(client, edit(client, "at=work", {"work.partial": "2"}))
    assert "have changed since" in confirm(client, stale).text
    assert campaign.rules.work.partial == 2


@pytest.mark.parametrize("rules", ["hourly", "workshop"])
def test_every_form_left_untouched_changes_nothing(tmp_path, rules):
    campaign, _ = table(tmp_path, rules)
    figures, paths = figures_of(campaign.rules), [()]
    form = SchemaForm(campaign.rules, {})
    for path in paths:
        top, edited = form.page(figures, path)
        assert type(campaign.rules).model_validate(edited) == type(campaign.rules).model_validate(figures)
        paths += [part.path for part in top.parts if part.control in ("link", "group")]
    assert ("calendar",) in paths


@pytest.mark.parametrize("rules", ["hourly", "workshop"])
def test_the_downloaded_rules_read_back_as_they_are(tmp_path, rules):
    campaign, client = table(tmp_path, rules)
    confirm(client, edit(client, "at=calendar", {"calendar.week_days": "10"}))
    pack = load_pack(cw.File("r.toml", client.get("/desk/rules.toml").content))
    assert (pack.rules, dict(pack.articles)) == (campaign.rules, dict(campaign.pack.articles))


def test_a_trade_is_added_changed_and_removed(tmp_path):
    campaign, client = table(tmp_path, "workshop")
    confirm(client, edit(client, "at=trades&at=bells&like=weapon", {"trades.bells.test": "Metalcraft"}))
    assert str(campaign.rules.trades["bells"].test) == "Metalcraft"
    rolled = {"trades.bells.flaw.kind": "rolled"}
    assert 'flaw/dice-why">Fill this in' in edit(client, "at=trades&at=bells", rolled).text
    confirm(client, edit(client, "at=trades&at=bells", rolled | {"trades.bells.flaw.dice": "1d4"}))
    assert campaign.rules.trades["bells"].flaw.kind == "rolled"
    confirm(client, submit(client, "/desk/rules?at=trades", "rules", **{'remove["trades", "weapon"]': "on"}))
    assert campaign.pack.listed("broadsword") is None


def test_a_pruned_article_stays_out_under_another_pack(tmp_path):
    campaign, client = table(tmp_path, "workshop")
    assert "Removed from" in submit(client, "/desk/catalogue?q=sword", "prune", names="Broadsword").text
    preview = upload(client, b'extends = "workshop"\ncalendar.week_days = 9')
    assert "It makes 1 change " in preview.text
    confirm(client, preview)
    assert campaign.pack.listed("broadsword") is None
    campaign.verify()


def test_a_page_names_its_own_control_and_no_flag(tmp_path):
    _, client = table(tmp_path, "hourly")
    page = client.post("/upload/import", files={"files": ("l.csv", b"name,price\nbow,60\naxe,5-9\n")}).text
    assert "Leave out unclear rows" in html.unescape(page) and "--skip" not in page


def test_a_backup_bears_its_campaigns_name_and_a_cut_one_says_so(tmp_path):
    backup = table(tmp_path, "workshop")[1].get("/desk/backup")
    assert 'filename="salt-marsh-2' in backup.headers["content-disposition"]
    for lost in (100, 512, 3072, 4096, 50_000):
        with pytest.raises(cw.Refusal, match="is damaged: it is cut off"):
            cw.Campaign.restore(cw.File("cut.craft", backup.content[:-lost]), tmp_path / "b.craft")


@pytest.mark.browser
def test_a_gm_changes_the_bands_and_the_catalogue_with_no_text_editor(tmp_path, open_page):
    campaign, _ = table(tmp_path, "hourly", preset="2d10")
    with serving_pages(campaign) as site:
        page = open_page(f"{site.address}/desk")
        page.get_by_role("link", name="Edit the house rules").click()
        page.get_by_role("link", name="Dice").click()
        page.get_by_role("group", name="2d10").get_by_label("Totals needed").fill("8, 12, 18, 22")
        check(page)
        page.get_by_role("button", name="Preview the change").click()
        expect(page.get_by_text("It makes 1 change")).to_be_visible()
        page.get_by_role("button", name="Adopt these rules").click()
        page.get_by_role("link", name="Catalogue").click()
        page.get_by_text("Add an article").click()
        page.get_by_label("Name", exact=True).fill("Lute")
        page.get_by_label("Price").fill("90")
        page.get_by_role("button", name="Save the article").click()
        page.get_by_label("Remove Lute").check()
        check(page)
        page.get_by_role("button", name="Remove those ticked").click()
        expect(page.get_by_text("No article is listed yet")).to_be_visible()
    assert campaign.rules.presets[campaign.rules.preset].bands == (8, 12, 18, 22)
