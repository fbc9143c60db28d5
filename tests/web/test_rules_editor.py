"""The rules editor reads what GMs type and says where a mistake is; the catalogue asks for what it needs."""

import html
import re
from fractions import Fraction

import pytest

import craftwright as cw
from craftwright.app.server.folder import CampaignFolder
from craftwright.packs.changes import figures_of
from craftwright.rulesets.commands import AddCharacter
from craftwright.web.schema_form import SchemaForm
from tests.web.serving import client_for, hidden, submit
from tests.web.test_house_rules import confirm, edit, table


def errors(response):
    """Each error that is beside a field, by the field's id."""
    found = re.findall(r'<p class="error" id="([^"]+)-why">(.*?)</p>', response.text)
    return {field: html.unescape(text) for field, text in found}


@pytest.mark.parametrize(
    ("rules", "leads"),
    [
        ("hourly", ["Dice", "The working day", "Coins"]),
        ("workshop", ["Dice", "The working day", "Coins", "Trades"]),
    ],
)
def test_the_editor_leads_with_what_gms_change(tmp_path, rules, leads):
    page = table(tmp_path, rules)[1].get("/desk/rules").text
    assert re.findall(r"<b>(.*?)</b>", page)[: len(leads)] == leads


@pytest.mark.parametrize(
    ("rules", "key", "typed", "stored"),
    [
        ("hourly", "salvage.mint", "60%", "3/5"),
        ("hourly", "salvage.mint", "0,6", "3/5"),
        ("hourly", "salvage.mint", "100 %", 1),
        ("hourly", "attempt_cost", "2 cp", 2),
        ("hourly", "bad_things.tools_cost", "1 gp 5 sp", 150),
        ("hourly", "calendar.day_hours", "10 hours", 10),
        ("hourly", "calendar.week_days", "6 days", 6),
        ("hourly", "coins.gp.value", "20 sp", 200),
        ("workshop", "test.die", "d20", 20),
        ("workshop", "casting.time", "×1.5", "3/2"),
        ("workshop", "casting.time", "150%", "3/2"),
        ("workshop", "trades.pottery.expense.price", "1s 2½d", "29/2"),
        ("workshop", "trades.armour.expense.locations.neck", "2.5%", "1/40"),
    ],
)
def test_a_figure_is_read_as_people_write_it(tmp_path, rules, key, typed, stored):
    campaign, client = table(tmp_path, rules)
    steps = key.split(".")
    confirm(client, edit(client, "&".join(f"at={step}" for step in steps[:-1]), {key: typed}))
    figure = figures_of(campaign.rules)
    for step in steps:
        figure = figure[step]
    assert figure == stored


@pytest.mark.parametrize("rules", ["hourly", "workshop"])
def test_every_page_opens_and_every_figure_reads_back_as_it_is_shown(tmp_path, rules):
    campaign, client = table(tmp_path, rules)
    figures, paths, in_force = figures_of(campaign.rules), [()], campaign.rules
    for path in paths:
        top, _ = SchemaForm(in_force, {}).page(figures, path)
        paths += [p.path for p in top.walk() if p is not top and (p.control == "link" or p.takes_entries)]
        fields = [part for part in top.walk() if part.is_field and part.text]
        retyped = {p.name: p.text for p in fields} | {f"was{p.name}": "?" for p in fields}
        again, edited = SchemaForm(in_force, retyped).page(figures, path)
        assert [part.error for part in again.walk() if part.error] == []
        assert type(in_force).model_validate(edited) == type(in_force).model_validate(figures)
        assert client.get("/desk/rules", params={"at": path}).status_code == 200


def test_every_mistake_is_beside_its_own_field(tmp_path):
    _, client = table(tmp_path, "hourly")
    typed = {"salvage.mint": "60", "salvage.dented": "lots", "salvage.broken": "", "salvage.intact": "120%"}
    found = errors(edit(client, "at=salvage", typed))
    assert found.keys() == {key.replace(".", "/") for key in typed}
    assert "Write it with a % sign" in found["salvage/mint"]
    assert found["salvage/intact"].startswith("A share is at most 100%.")
    assert found["salvage/broken"] == "Fill this in."


def test_a_clash_of_two_figures_names_them_by_their_labels(tmp_path):
    _, client = table(tmp_path, "workshop")
    found = errors(edit(client, "at=test", {"test.lowest": "99"}))
    assert found == {"test/lowest": "“Lowest EML” must not pass “Highest EML”."}


def test_a_new_trade_asks_three_things_and_needs_one(tmp_path):
    campaign, client = table(tmp_path, "workshop")
    address = "at=trades&at=candles"
    unfolded = client.get(f"/desk/rules?{address}").text.partition("More options")[0]
    assert re.findall(r"<label for.*?>(.*?)<", unfolded) == [
        "Skill tested",
        "Time and cost",
        "Workshop needed",
    ]
    assert errors(edit(client, address, {})) == {
        "trades/candles/expense/kind": "Choose how this trade works out its time and cost."
    }
    confirm(client, edit(client, address, {"trades.candles.expense.kind": "listed"}))
    assert "candles" in campaign.rules.trades


def test_the_dice_are_chosen_on_the_page_that_shows_them(tmp_path):
    campaign, client = table(tmp_path, "hourly")
    confirm(client, edit(client, "at=presets", {"preset": "2d10"}))
    assert campaign.rules.preset == "2d10"


@pytest.mark.parametrize(
    ("at", "typed", "field"),
    [
        ("presets", {"presets.2d6.bands": "20, 30, 40, 50"}, "presets/2d6/bands"),
        ("presets", {"presets.2d6.dice": "1d4"}, "presets/2d6/bands"),
        ("work", {"work.partial": "0", "work.success": "0", "work.complete_success": "0"}, "work/success"),
    ],
)
def test_dice_on_which_no_one_can_progress_are_refused(tmp_path, at, typed, field):
    _, client = table(tmp_path, "hourly")
    assert "No one could make progress" in errors(edit(client, f"at={at}", typed))[field]


def test_hard_dice_are_allowed_once_someone_in_the_party_can_meet_them(tmp_path):
    campaign, _ = table(tmp_path, "hourly")
    hard = cw.File("hard.toml", b'extends = "hourly"\npresets.2d6.bands = [15, 17, 20, 22]')
    campaign.do(AddCharacter(name="Mira", edu=9, dex=4))
    with pytest.raises(cw.Refusal, match=r"2d6\+4 is 16"):
        campaign.adopt(hard)
    campaign.do(AddCharacter(name="Tobin", edu=5, dex=5))
    campaign.adopt(hard)
    assert campaign.rules.presets["2d6"].bands[1] == 17


ANSWERS = {"price": "12d", "materials": "3d", "hours": "5", "weight": "2", "coverage": "24%"}
ANSWERS |= {"worker_months": "6", "test": "Masonry", "material": "Mail"}


def test_an_article_of_every_trade_can_be_added_from_the_fields_in_view(tmp_path):
    campaign, client = table(tmp_path, "workshop")
    for trade in campaign.rules.trades:
        address = f"/desk/catalogue?trade={trade}"
        in_view = client.get(address).text.partition("More figures")[0]
        answers = ANSWERS | ({"material": "gold"} if trade == "jewellery" else {})
        asked = re.findall(r' name="((?:design\.)?(\w+))"', in_view)
        typed = {field: answers[name] for field, name in asked if name in answers}
        saved = submit(client, address, "article", name=f"New {trade}", **typed)
        assert "is added to the catalogue" in saved.text, (trade, errors(saved))
    assert campaign.pack.listed("new armour").coverage == Fraction(6, 25)
    assert campaign.pack.listed("new ship").worker_months == 6


def test_adding_an_article_never_changes_a_listed_one(tmp_path):
    campaign, client = table(tmp_path, "hourly")
    lute = hidden(client.get("/desk/catalogue").text, "article") | {"name": "Lute", "price": "90"}
    for _ in range(2):
        assert "is added to the catalogue" in client.post("/desk/catalogue", data=lute).text
    again = submit(client, "/desk/catalogue", "article", name=" lute", price="5")
    assert "Lute is already in the catalogue" in errors(again)["article-name"]
    assert 'href="?edit=Lute"' in again.text
    assert campaign.pack.listed("lute").price == 90
    submit(client, "/desk/catalogue?edit=Lute", "article", price="5")
    assert campaign.pack.listed("lute").price == 5


def test_a_backup_opened_beside_its_original_gets_another_name_and_says_so(tmp_path):
    folder = CampaignFolder(tmp_path / "games")
    backup = folder.campaign(folder.create("Salt Marsh", "hourly")).backup()
    client, _ = client_for(folder)
    for _ in range(2):
        page = client.post("/upload/campaign", files={"file": ("old.craft", backup)}).text
        assert "You already have a campaign called Salt Marsh." in page
    names = {folder.campaign(slug).status().name for slug in folder.slugs()}
    assert names == {"Salt Marsh", "Salt Marsh (restored)", "Salt Marsh (restored 2)"}
