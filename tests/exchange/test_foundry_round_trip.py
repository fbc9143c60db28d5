"""Playing in Foundry and here by turns: nothing counts twice, and nothing is guessed."""

import random
import re
from pathlib import Path

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.exchange.test_foundry import actor, gear, held, kit, part, skill
from tests.support import ROOT, data, ok, run, state, who
from tests.web.serving import client_for, hidden

PLAYED_ON = kit(pence=68, darts=6)


def take(campaign, file, **options):
    return campaign.store(campaign.read(file, **options))


def coin_and_darts(campaign):
    darts = sum(count for name, count, _ in held(campaign) if name == "Dart")
    return who(campaign, "Hild").coin, darts


def to_change(campaign):
    return [change.instruction for change in campaign.sheet("Hild").characters[0].changes]


def spend_a_downtime(campaign):
    """Hild arrives with 50d and 20 darts, and ends with 58d and 8."""
    take(campaign, kit(pence=50, darts=20))
    campaign.do(c.Sell(who="Hild", item="dart", count=12, price=8))


@pytest.fixture
def played(workshop):
    spend_a_downtime(workshop)
    return workshop


def test_figures_that_changed_on_both_sides_are_asked_about(played):
    before, understood = state(played), played.read(PLAYED_ON)
    assert {each.id: each.figures for each in understood.unanswered} == {
        "hild-coin": {"sheet": "5s 8d", "here": "4s 10d", "both": "6s 4d"},
        "hild-dart-quantity": {"sheet": "6", "here": "8", "both": "0"},
    }
    with pytest.raises(cw.Ambiguous, match="hild-coin was 4s 2d"):
        played.store(understood)
    with pytest.raises(cw.Ambiguous, match="hild-dart-quantity"):
        take(played, PLAYED_ON, keep="hild-coin=sheet")
    assert state(played) == before


@pytest.mark.parametrize(
    ("keep", "expected"),
    [("sheet", (68, 6)), ("here", (58, 8)), ("both", (76, 0)), ("Hild coin = Both, sheet", (76, 6))],
)
def test_the_answer_is_applied_once_and_can_be_undone(played, keep, expected):
    take(played, PLAYED_ON, keep=keep)
    assert coin_and_darts(played) == expected
    assert take(played, PLAYED_ON, keep=keep).command is None
    played.do(c.Undo())
    assert (coin_and_darts(played), len(played.read(PLAYED_ON).unanswered)) == ((58, 8), 2)
    played.verify()


@pytest.mark.parametrize("keep", ["mine", "sheet, hild-con=here", "sheet, here"])
def test_a_mistyped_answer_is_refused(played, keep):
    with pytest.raises(cw.Refusal) as refusal:
        played.read(PLAYED_ON, keep=keep)
    assert refusal.value.field == "keep"


def test_an_answer_does_not_cover_a_change_made_since(played):
    understood = played.read(PLAYED_ON, keep="sheet")
    played.do(c.Sell(who="Hild", item="knife", price=100))
    with pytest.raises(cw.Illegal, match="changed since"):
        played.store(understood)


def test_skills_names_and_qualities_are_asked_about_too(workshop):
    take(workshop, actor(skill("Cookery", 40), gear("a", "Knife")))
    workshop.do(c.EditCharacter(who="Hild", skills={"Cookery": 42}))
    workshop.do(c.EditItem(item="knife", name="Sting", quality=14))
    file = actor(skill("Cookery", 43), gear("a", "Biter", durability=8))
    assert [each.id for each in workshop.read(file, keep="both").unanswered] == [
        "hild-knife-name",
        "hild-knife-quality",
    ]
    take(workshop, file, keep="both, hild-knife-name=here, hild-knife-quality=sheet")
    assert (who(workshop, "Hild").skills, held(workshop)) == ({"Cookery": 45}, [("Sting", 1, 8)])
    assert to_change(workshop) == ["Cookery ML: change 43 to 45.", "Biter name: change Biter to Sting."]


def test_things_made_here_and_partly_used_in_foundry_are_asked_about(workshop):
    take(workshop, actor())
    workshop.do(c.AddItem(who="Hild", name="Dart", count=12, value=12, quality=9))
    assert to_change(workshop) == ["Add 12 × Dart (quality 9, worth 1d each)."]
    file = actor(gear("a", "Dart", 7))
    assert workshop.read(file).unanswered[0].figures == {"sheet": "7", "here": "12", "both": "19"}
    take(workshop, file, keep="sheet")
    assert (held(workshop), to_change(workshop)) == ([("Dart", 7, 9)], [])


@pytest.mark.parametrize(("keep", "qualities"), [("sheet", [12]), ("here", [14]), ("both", [12, 14])])
def test_a_sword_made_here_and_worn_in_foundry_is_not_assumed_to_be_another(workshop, keep, qualities):
    take(workshop, actor())
    workshop.do(c.AddItem(who="Hild", name="Broadsword", value=624, quality=14))
    file = actor(gear("a", "Broadsword", value=624, durability=10, gain=2))
    assert [each.id for each in workshop.read(file).unanswered] == ["hild-broadsword"]
    take(workshop, file, keep=keep)
    assert held(workshop) == [("Broadsword", 1, quality) for quality in qualities]
    assert take(workshop, file).command is None


@pytest.mark.parametrize("count", [1, 5])
def test_damage_that_was_copied_to_the_sheet_counts_once(workshop, count):
    take(workshop, actor(gear("a", "Dagger", count)))
    workshop.do(c.Damage(who="Hild", item="dagger", count=1))
    before = held(workshop)
    quality = min(quality for _, _, quality in before)
    assert to_change(workshop)[0].startswith(f"Dagger quality: change 9 to {quality}")
    sound = [gear("a", "Dagger", count - 1)] if count > 1 else []
    take(workshop, actor(*sound, gear("b" if sound else "a", "Dagger", durability=quality)))
    assert (held(workshop), to_change(workshop)) == (before, [])


def test_the_list_is_empty_once_it_has_been_copied_and_imported(played):
    assert to_change(played) == ["Coin: change 4s 2d to 4s 10d.", "Dart quantity: change 20 to 8."]
    assert [sheet.name for sheet in played.sheet().characters] == ["Hild"]
    assert "no Foundry sheet on record for Brand" in played.sheet("Brand").card.lead
    take(played, kit(pence=58, darts=8))
    assert (coin_and_darts(played), to_change(played)) == ((58, 8), [])


def test_a_group_that_copies_the_list_always_ends_with_the_sheets_figures(workshop):
    dice, pence, darts = random.Random(4), 500, 60
    take(workshop, kit(pence, darts))
    for _ in range(12):
        if dice.random() < 0.5:
            workshop.do(c.Sell(who="Hild", item="dart", count=dice.randint(1, 3), price=dice.randint(1, 9)))
        else:
            workshop.do(c.AddItem(who="Hild", name="Dart", count=2, value=2, quality=9))
        assert f"Dart quantity: change {darts} to {coin_and_darts(workshop)[1]}." in to_change(workshop)
        last = pence, darts
        pence, darts = (int(figure) + dice.randint(-2, 2) for figure in coin_and_darts(workshop))
        # A sheet that is back at its old figure looks as if it was never touched.
        pence, darts = pence + (pence == last[0]), darts + (darts == last[1])
        take(workshop, kit(pence, darts), keep="sheet")
        assert (coin_and_darts(workshop), to_change(workshop)) == ((pence, darts), [])


def test_a_character_imported_by_the_last_release_is_asked_about():
    game = cw.Campaign.restore(ROOT / "tests/store/fixtures/v2/workshop-export.json", "old.craft")
    game.do(c.Sell(who="Hild", item="staff", price=24))
    assert "Staff quantity: change 1 to 0." in to_change(game)
    purse = actor(part("miscgear", "Pence", quantity=900, valueBase=1))
    file = cw.File("hild.json", purse.data.replace(b'"a1"', b'"hild0001"'))
    assert [(each.id, each.was) for each in game.read(file).unanswered] == [("hild-coin", "3s 1d")]


def test_the_terminal_lists_the_changes_and_takes_the_answers(played):
    Path("hild.json").write_bytes(PLAYED_ON.data)
    assert "Dart quantity: change 20 to 8." in ok(f"-c {played.path} sheet Hild")
    assert "--keep" in run(f"-c {played.path} import hild.json").stderr
    assert data(f"-c {played.path} import hild.json --keep sheet --keep hild-coin=here")["command"]
    assert coin_and_darts(played) == (58, 6)


def test_the_api_lists_the_changes_and_takes_the_answers(played):
    client, files = client_for(played)[0], {"files": ("hild.json", PLAYED_ON.data)}
    assert client.get("/api/sheet?who=Hild").json()["characters"][0]["changes"][1]["now"] == "8"
    assert client.post("/api/upload/read", files=files).json()["conflicts"][0]["id"] == "hild-coin"
    assert client.post("/api/upload/import", files=files).json()["field"] == "keep"
    client.post("/api/upload/import?keep=sheet&keep=hild-coin=both", files=files)
    assert coin_and_darts(played) == (76, 6)


def test_the_page_asks_again_if_a_figure_changes_before_it_is_stored(played):
    client, answers = (
        client_for(played)[0],
        {"keep.1": "hild-coin=sheet", "keep.2": "hild-dart-quantity=here"},
    )
    assert "Dart quantity: change 20 to 8." in client.get("/items").text

    def send(page, **fields):
        return client.post("/upload/import", data=hidden(page, "confirm") | answers | fields).text

    page = client.post("/upload/import", files={"files": ("hild.json", PLAYED_ON.data)}).text
    assert "5s 8d, as on the Foundry sheet" in page
    assert not re.search('name="store"|required checked', page)
    page = send(page)
    played.do(c.Sell(who="Hild", item="knife", price=2))
    page = send(page, store="true")
    assert ("5s, as in Craftwright" in page, coin_and_darts(played)) == (True, (60, 8))
    send(send(page), store="true")
    assert coin_and_darts(played) == (68, 8)
