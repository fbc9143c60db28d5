"""A GM writes a recipe in the browser, and the party sees what it can make."""

import pytest

from craftwright import commands as c
from tests.recipe_packs import hourly_party
from tests.web.serving import client_for, confirm, hidden

PAGE = "/desk/recipe?name=Plain+shield"


@pytest.fixture
def party(tmp_path):
    return hourly_party(tmp_path / "party.craft")


def recipe(campaign, name="Plain shield"):
    with campaign.view() as view:
        article = view.pack.article(name)
        return article.ingredients, article.tools


def press(client, page, **fields):
    return client.post(PAGE, data=hidden(page.text, "recipe") | fields)


def save(client, page, **fields):
    answer = press(client, page, save="1", **fields)
    return confirm(client, answer) if 'id="confirm"' in answer.text else answer


def test_rows_come_from_the_search_and_nothing_changes_until_they_are_saved(party):
    client, _ = client_for(party)
    page = press(client, client.get(PAGE), q="wyvrn", search="1")
    assert 'name="add" value="Wyvern scale"' in page.text
    page = press(client, press(client, page, add="Wyvern scale"), add="Rivet set")
    assert recipe(party) == ((), ())
    save(client, page, **{"part.0.count": "4", "part.1.count": "1", "part.1.use": "tool"})
    assert recipe(party) == (("4 x Wyvern scale",), ("Rivet set",))
    save(client, press(client, client.get(PAGE), remove="0"), **{"part.0.count": "1", "part.0.use": "tool"})
    assert recipe(party) == ((), ("Rivet set",))


def test_a_new_ingredient_joins_the_catalogue_and_one_undo_takes_back_both(party):
    client, _ = client_for(party)
    page = press(client, client.get(PAGE), add="Troll hide")
    assert "Troll hide is new, and has no price yet" in save(client, page, **{"part.0.count": "2"}).text
    save(client, page, **{"part.0.count": "2", "part.0.price": "3 sp", "part.0.found": "on"})
    with party.view() as view:
        hide = view.pack.article("Troll hide")
    assert (hide.price, hide.for_sale, hide.craftable) == (30, False, False)
    party.do(c.Undo())
    with party.view() as view:
        assert not (view.pack.listed("Troll hide") or view.pack.article("Plain shield").recipe)


@pytest.mark.parametrize(
    ("name", "count", "said"),
    [
        ("Wyvern scale", "1.5", "Give a whole number"),
        ("Plain shield", "1", "Nothing can be made from itself"),
    ],
)
def test_a_recipe_that_makes_no_sense_is_refused_and_its_rows_are_kept(party, name, count, said):
    client, _ = client_for(party)
    answer = save(client, press(client, client.get(PAGE), add=name), **{"part.0.count": count})
    assert (answer.status_code, said in answer.text) == (422, True)
    assert hidden(answer.text, "recipe")["part.0.name"] == name
    assert recipe(party) == ((), ())


def test_the_page_and_the_api_say_what_the_party_can_make(party):
    party.do(c.AddItem(who="Mira", name="Dragon tooth", count=2))
    client, _ = client_for(party)
    assert "There is enough for 2. Mira has what it takes to start." in client.get("/can-make").text
    assert [each["name"] for each in client.get("/api/can-make?who=Mira").json()["ready"]] == ["Tooth knife"]
