"""Recipes against what is carried. Scales cost 10 cp and rivet sets 25 cp. No tooth is for sale."""

import pytest

from craftwright.campaign.goods import supplies
from craftwright.campaign.state.records import Item, Market, Promise
from craftwright.engine.recipe import Component, Recipe
from craftwright.engine.recipe_book import RecipeCost
from tests.sketches import ANN, BO, CY, STASH

SCALE, RIVETS, TOOTH = "Wyvern scale", "Rivet set", "Dragon tooth"
SHIELD = Recipe(ingredients=[Component(name=SCALE, count=3)], tools=[Component(name=RIVETS)])
KNIFE = Recipe(ingredients=[Component(name=TOOTH)])


@pytest.mark.parametrize(
    ("fields", "as_ingredient", "as_tool"),
    [
        ({}, True, True),
        ({"conditions": ["dented"]}, False, True),
        ({"pool": 3}, False, False),
        ({"due": 5, "commission": Promise(artisan="artisan:1", ends=5)}, False, False),
    ],
)
def test_what_can_serve_in_a_recipe(sketch, fields, as_ingredient, as_tool):
    items = [sketch.item(**fields), sketch.item()]
    sketch.new_job(item=items[1].id)
    assert supplies.usable(sketch, items) == items[:1] * as_ingredient
    assert supplies.usable(sketch, items, is_tool=True) == items[:1] * as_tool


def test_an_ingredient_serves_until_its_date(forge_sketch):
    forge_sketch.set("campaign", day=4)
    fresh, stale = forge_sketch.item(keeps=3), forge_sketch.item(keeps=2)
    assert supplies.usable(forge_sketch, [fresh, stale]) == [fresh]


def test_each_missing_thing_is_told_with_where_to_get_it(sketch):
    sketch.item(SCALE), sketch.item(SCALE, count=4, conditions=["dented"])
    sketch.item(SCALE, owner=BO), sketch.item(SCALE, owner=STASH, count=2), sketch.item(SCALE, owner=STASH)
    sketch.new_job(SCALE, owner=CY), sketch.new_job(SCALE, owner=BO, sell=True)
    lack = supplies.shortfall(sketch, ANN, SHIELD)
    assert supplies.missing_lines(sketch, lack) == [
        "Wyvern scale: has 1 of 3. 4 cannot be used (damaged, too old, on a bench or on order). "
        f"{sketch.name(STASH)} has 3 and Bo has 1. More is being made by Cy. Buying 2 costs 20 cp.",
        "Rivet set (tool): has 0 of 1. No one else in the party has any. Buying 1 costs 25 cp.",
    ]
    assert (lack.cost, supplies.party_lacks(lack)) == (45, [Component(name=RIVETS)])


@pytest.mark.parametrize("scales", [3, 4])
def test_nothing_is_missing_for_someone_who_has_enough(sketch, scales):
    sketch.item(SCALE, count=scales), sketch.item(RIVETS, conditions=["dented"])
    lack = supplies.shortfall(sketch, ANN, SHIELD)
    assert (bool(lack), lack.cost, [(s.missing, s.cost) for s in lack.supplies]) == (False, 0, [(0, 0)] * 2)
    assert supplies.party_lacks(supplies.shortfall(sketch, BO, SHIELD)) == []


def test_only_what_is_listed_for_sale_can_be_bought_and_only_where_goods_are_sold(sketch):
    def costs():
        return [
            supplies.buying_cost(sketch, Component(name=name, count=2)) for name in (SCALE, TOOTH, "Moon")
        ]

    assert costs() == [20, None, None]
    assert supplies.missing_lines(sketch, supplies.shortfall(sketch, ANN, KNIFE))[0].endswith(
        "not for sale here."
    )
    for sells, cost in ((True, 20), (False, None)):
        sketch.set("campaign", market=Market(pays=1, takes=1, sells=sells))
        assert costs() == [cost, None, None]


def test_a_recipe_costs_what_the_whole_party_lacks(sketch):
    sketch.item(SCALE, owner=BO)
    articles = map(sketch.pack.listed, ("Scale shield", "Tooth knife", "Plain shield"))
    assert supplies.recipe_costs(sketch, articles) == {SHIELD: RecipeCost(30, 45)}


def test_queued_jobs_add_only_the_same_ingredients_that_they_have_yet_to_take(sketch):
    for fields in ({}, {"has_ingredients": True}, {"owner": BO}, {"recipe": KNIFE}):
        sketch.new_job(**{"recipe": SHIELD} | fields)
    assert supplies.with_queued_needs(sketch, ANN, SHIELD) == SHIELD.times(2)


def test_the_remedy_for_missing_supplies_fits_the_job(sketch):
    shield, knife = sketch.new_job("Shield", recipe=SHIELD), sketch.new_job("Knife", recipe=KNIFE)
    to_type = [supplies.lack_of_supplies(sketch, job, is_starting=True).to_type for job in (shield, knife)]
    assert to_type == ["Add --buy-missing or --queue.", "Add --queue."]
    sketch.new_job(SCALE, owner=BO)
    waits = supplies.lack_of_supplies(sketch, shield)
    assert waits.headline == "Ann is missing 3 × Wyvern scale and Rivet set for Shield."
    assert waits.remedy == "The work goes on once Ann has what is missing."
    sketch.new_job(SCALE)
    waits = supplies.lack_of_supplies(sketch, shield)
    assert (waits.remedy, waits.to_type) == ("Put Wyvern scale #4 first.", "That is `job 4 --first`.")


@pytest.mark.parametrize(
    ("maker", "recipient", "is_coming"),
    [(BO, ANN, True), (BO, CY, False), (BO, None, False), (ANN, ANN, False)],
)
def test_a_job_waits_only_for_what_another_is_making_for_its_crafter(sketch, maker, recipient, is_coming):
    sketch.new_job(TOOTH, owner=maker, recipient=recipient)
    assert supplies.is_being_made_for(sketch, sketch.new_job(recipe=KNIFE)) is is_coming


def test_the_cheapest_and_oldest_are_used_once_and_those_for_market_last(sketch):
    sketch.item(SCALE, value=1, offered_by="job:9"), sketch.item(SCALE, value=1, owner=BO)
    sketch.item(SCALE, value=9), sketch.item(SCALE, value=9), sketch.item(SCALE, value=14, count=2)
    job, plain = sketch.new_job("Shield", recipe=SHIELD, queued=True), sketch.new_job(queued=True)
    assert supplies.recipe_worth(sketch, job) == 30
    for each in (job, job, plain):
        supplies.take_ingredients(sketch, each)
    assert [item.number for item in sketch.all(Item)] == ["1", "2", "4"]
    assert sketch.told == ["Ann uses 3 × Wyvern scale for Shield #1."]
    job = sketch.job("1")
    assert (supplies.recipe_worth(sketch, job), job.queued, sketch.job("2").queued) == (23, False, True)


def test_a_client_brings_an_artisan_ingredients_but_no_tools(sketch):
    assert supplies.to_bring(sketch, "Scale shield") == Recipe(ingredients=SHIELD.ingredients)
    assert not supplies.to_bring(sketch, "Moon")
