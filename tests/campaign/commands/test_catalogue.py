"""Changing the rules, the catalogue, recipes and named sets."""

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.commands.rules import Prune
from tests.campaign.commands.asking import add_shield_recipe, cause, notes, refusal, said, status


def pack(text, name="House"):
    return cw.File("house.toml", f'extends = "hourly"\nname = "{name}"\n{text}'.encode())


def price_list(**prices):
    rows = "".join(f"{name},{price} cp\n" for name, price in prices.items())
    return cw.File("list.csv", f"name,price\n{rows}".encode())


def prices(game):
    return {article.name: article.price for article in game.pack.articles.values()}


def test_an_article_is_added_changed_and_added_again_after_it_is_pruned(hourly):
    assert said(hourly, c.SetArticle(name="Rope", price=4)) == "Rope is added to the catalogue."
    assert cause(hourly, c.SetArticle(name="rope", price=4)) == "Rope is listed so already."
    assert said(hourly, c.SetArticle(name="rope", price=5)) == "Rope is changed in the catalogue."
    assert said(hourly, Prune(names=("rope", "Rope"))) == "Removed from the catalogue: Rope."
    assert said(hourly, c.SetArticle(name="Rope", price=5)) == "Rope is added to the catalogue."


def test_an_import_counts_what_it_adds_and_changes(hourly):
    assert hourly.store(hourly.read(price_list(Rope=4, Lamp=8, Cup=1))).lines == [
        "From list.csv: 3 articles added."
    ]
    hourly.do(Prune(names=("Cup",)))
    done = hourly.store(hourly.read(price_list(Rope=5, Lamp=9, Cup=1)))
    assert done.lines == ["From list.csv: 1 article added and 2 articles changed."]
    assert done.summary == "Imported list.csv."


def test_a_new_pack_replaces_the_old_packs_articles_and_keeps_the_tables_own(hourly):
    hourly.adopt(
        pack("[articles]\nRope = {price = 4}\nLamp = {price = 8}\nCup = {price = 1}\nPot = {price = 2}")
    )
    hourly.do(c.SetArticle(name="Lamp", price=9))
    hourly.do(c.SetArticle(name="Gong", price=7))
    hourly.do(Prune(names=("Pot",)))
    hourly.adopt(pack("[articles]\nRope = {price = 5}\nLamp = {price = 8}\nPot = {price = 2}"))
    assert prices(hourly) == {"Rope": 5, "Lamp": 9, "Gong": 7}


def test_adopting_a_pack_lists_the_figures_that_change(hourly):
    kept = "Jobs under way keep the rules that they began with."
    assert hourly.adopt(pack("")).summary == f"The campaign adopts House. {kept}"
    assert cause(hourly, hourly.adopting(pack(""))) == "The campaign is already played under House."
    stale = hourly.adopting(pack("attempt_cost = 2"))
    done = hourly.adopt(pack('[work]\nsuccess = 4\n[sets]\nKit = ["cup=1"]'))
    assert done.summary == f"The campaign adopts House. That changes sets and work.success (3 to 4). {kept}"
    assert cause(hourly, stale) == "The rules have changed since this was previewed."


def test_the_length_of_a_day_changes_between_downtimes_and_outdates_what_was_read(hourly):
    longer, understood = pack("[calendar]\nday_hours = 10"), hourly.read(price_list(Rope=4))
    hourly.do(c.OpenDowntime(days=1))
    assert (
        cause(hourly, hourly.adopting(longer))
        == "The length of a day cannot change while a downtime is open."
    )
    assert hourly.check(hourly.adopting(pack("attempt_cost = 2"))) is None
    hourly.do(c.CloseDowntime())
    hourly.adopt(longer)
    assert status(hourly).day == 2
    with pytest.raises(cw.Illegal, match="was read with other coins or days"):
        hourly.store(understood)


def test_what_was_read_for_other_rules_is_not_stored(hourly, workshop):
    with pytest.raises(
        cw.Illegal, match="is for the hourly rules, and this campaign uses the workshop rules"
    ):
        workshop.store(hourly.read(price_list(Rope=4)))


def test_a_recipe_says_what_it_adds_uses_and_needs(hourly):
    assert add_shield_recipe(hourly) == (
        "Added to the catalogue: Scale and Rivets. Shield is made from 3 × Scale. "
        "Whoever makes Shield must hold Rivets."
    )
    same = {"name": "shield", "ingredients": ["3 x scale"], "tools": ["rivets"]}
    assert cause(hourly, c.SetRecipe(**same)) == "Shield has that recipe already."
    assert hourly.check(c.SetRecipe(**same, new={"Glue": 1})) is None
    assert (
        said(hourly, c.SetRecipe(name="shield", tools=["rivets"])) == "Whoever makes Shield must hold Rivets."
    )
    assert said(hourly, c.SetRecipe(name="shield")) == "Shield needs no ingredients or tools."


def test_a_recipes_new_things_are_really_new_and_cannot_be_made(hourly):
    add_shield_recipe(hourly)
    assert refusal(hourly, c.SetRecipe(name="shield", new={"scale": 1})) == (
        "Scale is already in the catalogue.",
        "new",
    )
    assert refusal(hourly, c.SetRecipe(name="shield", found=["Glue", "Wax"])) == (
        "Glue is not one of the new things.",
        "found",
    )
    for lines in ({"ingredients": ["Rivets"]}, {"tools": ["Rivets"]}):
        assert "Scale" in cause(hourly, c.SetRecipe(name="scale", **lines))
    assert cause(hourly, c.SetRecipe(name="scale")) == "Scale has that recipe already."


def test_changing_a_recipe_warns_only_of_its_own_jobs(hourly):
    add_shield_recipe(hourly)
    warning = "Jobs that are started or queued keep their old recipe."
    hourly.do(c.Start(who="Mira", name="bow", price=5))
    assert warning not in notes(hourly, c.SetRecipe(name="shield"))
    hourly.do(c.Start(who="Mira", name="shield", queue=True))
    assert warning in notes(hourly, c.SetRecipe(name="shield"))


def test_a_set_is_named_replaced_and_forgotten(hourly):
    assert refusal(hourly, c.AddSet(name="Kit")) == ("Kit holds nothing.", "wants")
    assert (
        said(hourly, c.AddSet(name="Kit", wants=["2 x cup=1", "pot=2"]))
        == "The set Kit holds 2 x cup=1 and pot=2."
    )
    assert (
        cause(hourly, c.AddSet(name="Big", wants=["kit"])) == "kit is a set, and one set cannot hold another."
    )
    assert said(hourly, c.AddSet(name="kit", wants=["cup=1"])) == "The set kit holds cup=1."
    assert said(hourly, c.AddSet(name="KIT")) == "The set kit is forgotten."
    assert cause(hourly, c.AddSet(name="Kit")) == "Kit holds nothing."
    hourly.do(c.SetArticle(name="Rope", price=4))
    assert refusal(hourly, c.AddSet(name="rope", wants=["cup=1"])) == ("rope is an article.", "name")


def test_a_new_length_of_day_begins_at_the_next_dawn(hourly):
    hourly.do(c.Adjust(who="Mira", hours="+3", reason="errand"))
    hourly.adopt(pack("attempt_cost = 2"))
    assert status(hourly).day == 1
    hourly.adopt(pack("[calendar]\nday_hours = 10"))
    assert status(hourly).day == 2


def test_a_trade_stays_while_the_tables_own_articles_need_it(workshop):
    trade = '[trades.wax]\ntest = "Wax"\nworkshop = "none"\nexpense = { kind = "listed" }'
    plain = cw.File("plain.toml", b'extends = "workshop"\nname = "Plain"')
    workshop.adopt(cw.File("wax.toml", f'extends = "workshop"\n{trade}'.encode()))
    understood = workshop.read(cw.File("list.csv", b"name,trade,price,materials,hours\nSeal,wax,3d,1d,2\n"))
    workshop.store(understood)
    assert (
        cause(workshop, workshop.adopting(plain))
        == "Plain lacks the wax trade, which makes the campaign's own Seal."
    )
    workshop.do(Prune(names=("Seal",)))
    workshop.adopt(plain)
    with pytest.raises(cw.Illegal, match="now has no wax trade, which makes Seal"):
        workshop.store(understood)


def test_what_was_imported_outlasts_a_change_of_pack(hourly):
    hourly.store(hourly.read(price_list(Rope=4)))
    add_shield_recipe(hourly)
    hourly.adopt(pack(""))
    assert prices(hourly) == {"Rope": 4, "Shield": 20, "Scale": 12, "Rivets": 5}


def test_the_first_packs_articles_go_when_it_is_replaced(tmp_path):
    game = cw.Campaign.new(tmp_path / "first.craft", "hourly", pack=pack("[articles.Rope]\nprice = 4"))
    game.adopt(pack("", name="Second"))
    assert prices(game) == {}
