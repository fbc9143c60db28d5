"""The workshop rules' figures: what a pack may say, and what is looked up in it."""

from fractions import Fraction
from types import SimpleNamespace

import pydantic
import pytest

from craftwright.core.errors import Malformed
from craftwright.rulesets.workshop.rules.article import Skills, WorkshopArticle, pounds, read_skills
from craftwright.rulesets.workshop.rules.batches import IndexBatch, PaidBatch, batch_of
from tests.bare_rules import (
    BOMB,
    LOCK,
    POT,
    RING,
    SWORD,
    TONIC,
    WORKSHOP,
    article,
    changed,
    fault_in,
    refusal,
)

TRADES = WORKSHOP.trades
HERB = "trades.potion.options"
SHIP = "trades.ship.expense"
ROW = {"time": 1, "cost": 1}
TABLES = "`quality`, `modifier` and `value` each need {} entries, from 0 up."


@pytest.mark.parametrize(
    ("key", "allowed", "refused", "message"),
    [
        ("test.lowest", 95, 96, "`lowest` must not pass `highest`."),
        ("ladder.failure_time", 1, 0.99, "`ladder.failure_time` must be 1 or more."),
        ("trades.bow.failure_time", 1, 0.99, "`failure_time` must be 1 or more."),
        ("trades.bow.sound", 5, 6, "For the trade bow, `sound` passes `masterwork`."),
        ("trades.bow.masterwork", 3, 2, "For the trade bow, `sound` passes `masterwork`."),
        ("masterwork.diamonds", 4, 6, TABLES.format(7)),
        ("masterwork.diamonds", 5, 7, TABLES.format(8)),
        ("masterwork.quality", [0] * 6, [0] * 7, TABLES.format(6)),
        ("masterwork.quality", [0] * 6, [0] * 5, TABLES.format(6)),
        ("masterwork.value", [1] * 6, [1] * 7, TABLES.format(6)),
        ("masterwork.modifier", [0] * 6, [0] * 7, TABLES.format(6)),
        ("masterwork.fast_cut", 0.33, "1/3", "`fast_cut` × `fast_diamonds` must be below 1"),
        ("masterwork.fast_diamonds", 9, 10, "`fast_cut` × `fast_diamonds` must be below 1"),
        ("masterwork.fast_cut", 0, 0.5, "`fast_cut` × `fast_diamonds` must be below 1"),
        ("trades.brewing.flaw.share", 1, 1.01, "`share` must be 1 or less."),
        ("trades.armour.expense.labour.Hideworking.materials_share", 0.99, 1, "`materials_share` must be"),
        ("trades.armour.expense.labour.Hideworking.materials_share", 0, 45, "`materials_share` must be"),
        ("trades.lock.expense.costs", [1] * 9, [1] * 8, "`costs` and `hours` must be equally long."),
        ("trades.lock.expense.costs", [1] * 9, [1] * 10, "`costs` and `hours` must be equally long."),
        (f"{SHIP}.tested_at", 0.8, 0.81, "`tested_at` must not pass the shortest time in `results`."),
        (f"{SHIP}.results", [ROW | {"sv": 1}], [ROW | {"sv": 1}] * 2, "List `results` by rising `sv`."),
        (f"{SHIP}.results", [ROW | {"sv": 1}], [ROW | {"sv": 2}, ROW | {"sv": 1}], "List `results` by"),
        ("trades.glass.effect", None, {"name": "Shine"}, "A trade with an `effect` or a `batch_size` needs"),
        ("trades.glass.batch_size", None, {"kind": "paid-for"}, "A trade with an `effect` or a `batch_size`"),
        (
            "trades.bow.effect",
            None,
            {"name": "Pull"},
            "A trade with an `effect` has no ladder. Leave out `flaw`.",
        ),
        (
            "trades.bow.cap",
            None,
            {"kind": "by-material"},
            'A "by-material" cap needs a "by-coverage" expense',
        ),
        ("trades.ship.options.border.excludes", ["foreign"], ["far", "near"], "An option excludes “far”"),
        (
            HERB,
            {"a": {"up_to": 2, "ingredient": "Salt"}},
            {"a": {"up_to": 2}},
            "`up_to` counts an ingredient.",
        ),
        *[
            (
                HERB,
                {"a": {skill: "Herblore", "ingredient": "Salt"}},
                {"a": {skill: "Herblore", "ingredient": "Salt", "up_to": 2}},
                "An option with `up_to` cannot bring a skill.",
            )
            for skill in ("secondary", "supplies")
        ],
    ],
)
def test_a_pack_is_refused_just_past_what_makes_sense(key, allowed, refused, message):
    changed(WORKSHOP, {key: allowed})
    assert fault_in(WORKSHOP, {key: refused}).startswith(message)


@pytest.mark.parametrize(
    ("allowed", "refused", "limit"),
    [
        ({"coverage": 1}, {"coverage": 1.01}, 1),
        ({"covers": {"hand": 2}}, {"covers": {"hand": 2.5}}, 2),
        ({"effect_per_sv": 1000}, {"effect_per_sv": 1001}, 1000),
    ],
)
def test_an_article_has_limits(allowed, refused, limit):
    article(POT | allowed)
    with pytest.raises(pydantic.ValidationError, match=f"It must be at most {limit}."):
        article(POT | refused)


def test_a_test_is_a_skill_with_any_secondaries_in_brackets():
    assert read_skills(" Smithing ( Mining ,Lore )") == Skills("Smithing", ("Mining", "Lore"))
    assert [str(read_skills(text)) for text in ("Lore", Skills("A", ("B", "C")))] == ["Lore", "A (B, C)"]
    for text in ("A, B", "A (B", 12):
        with pytest.raises(Malformed, match="is not a test"):
            read_skills(text)


def test_weights_are_read_in_pounds():
    assert [pounds(3), pounds(8, "oz"), WORKSHOP.weight("1 lb 4 oz")] == [3, Fraction(1, 2), Fraction(5, 4)]


def test_a_price_list_keeps_an_articles_figures_unless_it_changes_its_trade():
    def quality_after(known, **row):
        return WorkshopArticle.from_row(known, "Sword", {"price": 9} | row).quality

    sword = article(SWORD)
    assert quality_after(sword) == quality_after(sword, trade="weapon") == 12
    assert quality_after(sword, trade="armour") is quality_after(sword, trade="woodwork") is None
    assert quality_after(None) is quality_after(article(SWORD | {"trade": ""})) is None


def test_an_article_with_no_trade_can_only_be_bought_or_found():
    whole = {"name": "Gem", "price": 1, "description": "Red.", "other_names": [], "craftable": True}
    whole |= {"for_sale": True, "weight": 1, "quality": 1, "batch": 1, "scarce": True}
    assert not WORKSHOP.checked(article(whole)).craftable
    assert not WORKSHOP.checked(article({"name": "Gem"})).craftable
    with refusal("A new article needs its trade. Add it.", "trade"):
        WORKSHOP.checked(article({"name": "Gem", "hours": 1}))


def test_a_trade_is_found_by_its_name_or_its_skill():
    assert [WORKSHOP.trade_named(name) for name in ("Bow", "fletching", "glassworking")] == [
        "bow",
        "bow",
        "glass",
    ]
    assert WORKSHOP.checked(article(POT | {"trade": "Metalcraft"})) == article(POT)
    assert (WORKSHOP.has_trade("bow"), WORKSHOP.has_trade("magic")) == (True, False)
    assert WORKSHOP.trade_for(article(POT)) == TRADES["metalwork"]
    assert WORKSHOP.trade_for(None) is WORKSHOP.trade_for(article(POT | {"trade": "magic"})) is None


def test_an_effect_needs_a_trade_that_uses_it():
    for figures in ({"effect_per_sv": 2}, {"effect_per_sv": 0.5}, {"full_effect": "it glows"}):
        WORKSHOP.checked(article(TONIC | figures))
        with refusal("Pot has an effect, but its trade has no `effect`. Add one to the trade.", "trade"):
            WORKSHOP.checked(article(POT | figures))
    WORKSHOP.checked(article(BOMB | {"weak_effect": "it fizzes"}))
    for figures in (POT, TONIC):
        cause = f"{figures['name']} has a weak effect, but nothing is rolled when it is used."
        with refusal(f"{cause} Add `use_die` to its trade's `effect`.", "weak_effect"):
            WORKSHOP.checked(article(figures | {"weak_effect": "it fizzes"}))


def test_a_trade_with_an_effect_has_no_quality():
    assert not changed(WORKSHOP, {"trades.potion.has_quality": True}).trades["potion"].has_quality


def test_money_and_time_may_be_fractions():
    assert (WORKSHOP.money(2.5), WORKSHOP.money(2, Fraction(12)), WORKSHOP.hours("30 min")) == (2.5, 24, 0.5)
    with refusal("No work is done in no time. Give more than 0 hours."):
        WORKSHOP.hours(0)


def test_a_workshop_has_one_to_five_stars():
    for stars in (1, 5):
        WORKSHOP.masterwork.check_stars(stars)
    for stars in (0, 6):
        with refusal(f"No workshop has {stars} stars. Give 1 to 5.", "stars"):
            WORKSHOP.masterwork.check_stars(stars)


def test_an_articles_test_comes_before_its_materials_and_its_trades():
    def tests(figures):
        return [str(test) for test in WORKSHOP.tests_of(article(figures))]

    vest = {"name": "Vest", "trade": "armour", "material": "Leather"}
    assert tests(POT | {"other_tests": ["Ceramics"]}) == ["Metalcraft", "Ceramics"]
    assert tests(POT | {"test": "Ceramics"}) == tests(vest | {"test": "Ceramics"}) == ["Ceramics"]
    assert tests(vest) == ["Hideworking"]
    with refusal("Pot has no test, nor has its trade. Give its test.", "test"):
        changed(WORKSHOP, {"trades.metalwork.test": None}).tests_of(article(POT))


def test_the_rules_list_the_skills_ingredients_and_words_that_they_use():
    rules = changed(WORKSHOP, {"trades.armour.expense.materials.Cloth.test": "Weaving (Acrobatics)"})
    assert rules.skill_names() == ["Acrobatics", *sorted([*WORKSHOP.skill_names(), "Weaving"])]
    named = WORKSHOP.ingredients_named()
    assert (len(named), named["trades", "brewing", "options", "mild-herb", "ingredient"]) == (6, "Mild herb")
    assert {("armor", "armour"), ("gold", "jewellery"), ("ruby", "jewellery")} <= set(WORKSHOP.meanings())


def test_typical_armour_is_the_dearest_first_and_is_not_clothes():
    materials = ("Leather", None, "Cloth", "Plate")
    catalogue = [article({"name": "Vest", "trade": "armour", "material": each}) for each in materials]
    catalogue += [article(SWORD), article(TONIC | {"trade": "alchemy"})]
    assert [each.material for each in WORKSHOP.typical("Armour", lambda: catalogue)] == [
        "Plate",
        "Leather",
        None,
    ]
    for word in ("weapon", "aardvark", "zebra"):
        assert WORKSHOP.typical(word, lambda: catalogue) == []


def test_an_expense_is_unknown_until_its_size_is_chosen():
    assert WORKSHOP.known_expense(article(LOCK)).hours == 400
    assert WORKSHOP.known_expense(article(RING | {"ounces": 1, "days": 2})).hours == 20
    for figures in (
        LOCK | {"complexity": None},
        RING | {"ounces": 1},
        POT | {"hours": None},
        POT | {"trade": "x"},
    ):
        assert WORKSHOP.known_expense(article(figures)) is None


@pytest.mark.parametrize(
    ("figures", "cap"),
    [
        (SWORD, (4, "base quality 12 − 8")),
        (SWORD | {"quality": 7}, (0, "base quality 7 − 8")),
        (SWORD | {"quality": 14}, (5, "base quality 14 − 8")),
        (SWORD | {"quality": None}, (5, "none stated")),
        (SWORD | {"trade": "projectile"}, (2, "the trade's")),
        (SWORD | {"trade": "armour", "material": "Gambeson"}, (2, "for Gambeson")),
        (POT, (5, "none stated")),
    ],
)
def test_the_cap_is_the_trades_and_is_held_within_the_diamonds(figures, cap):
    assert WORKSHOP.cap_of(article(figures)) == cap


def test_an_article_is_cast_if_it_says_so_or_is_of_a_cast_metal():
    cast = [{"cast": True}, {"name": "Brass pot"}, {"material": "Pewter"}]
    wrought = [{}, {"name": "Brass pot", "cast": False}, {"name": "Brass pot", "material": "iron"}]
    assert [WORKSHOP.is_cast(article(POT | each)) for each in cast + wrought] == [True] * 3 + [False] * 3


def test_a_modifier_is_shown_in_its_unit():
    shown = [
        TRADES[trade].modifier.show(points) for trade, points in (("weapon", -1), ("bow", 2), ("spanner", 3))
    ]
    assert shown == ["−1 impact", "+60 ft range", "+30% draw"]
    for unit, text in (("m²x", "+30 m²x range"), ("f/s", "+30 f/s range"), ("%x", "+30%x range")):
        assert TRADES["bow"].modifier.model_copy(update={"unit": unit}).show(1) == text


def test_a_trade_takes_the_workshops_that_are_fitted_for_it_or_else_any_that_will_serve():
    def best(trade, skill, *kinds):
        shops = [SimpleNamespace(kinds=each) for each in kinds]
        return [shop.kinds for shop in TRADES[trade].best_fitted(trade, skill, shops)]

    assert best("weapon", "Weaponcraft", (), ("weapon",), ("weaponcraft", "bow")) == [("weaponcraft", "bow")]
    assert best("bow", "Fletching", (), ("Bow",), ("fletching",), ("lock",)) == [("Bow",), ("fletching",)]
    assert best("glass", "Glassworking", (), ("glass",), ("lock",)) == [(), ("glass",)]
    assert best("glass", "Glassworking", ("lock",)) == [("lock",)]
    assert best("bow", "Fletching", (), ("lock",)) == []


def test_a_batch_is_limited_by_the_index_or_the_purse():
    whole, half = (IndexBatch(kind="by-index", divide_by=each) for each in (1, 2))
    assert [half.most(index) for index in (0, 1, 3, 4, 7)] == [1, 1, 1, 2, 3]
    described = [each.describe() for each in (whole, half, PaidBatch(kind="paid-for"))]
    assert described == ["up to the Index", "up to Index ÷ 2", "as many as are paid for"]


def test_a_batch_scales_all_but_its_time_and_rounds_ingredients_up():
    listed = article(POT | {"batch": 4, "weight": 2, "ingredients": ["3 x Salt", "Egg"]})
    six = batch_of(listed, 6)
    assert (six.batch, six.price, six.materials, six.weight, six.hours) == (6, 60, 6, 3, 20)
    assert six.ingredients == ("5 x Salt", "2 x Egg")
    assert (batch_of(listed, 1).price, batch_of(listed, 4), batch_of(article(BOMB), 2).price) == (
        10,
        listed,
        None,
    )


def test_a_batch_uses_at_most_ten_thousand_of_an_ingredient():
    salted = article(POT | {"ingredients": ["2 x Salt"]})
    assert batch_of(salted, 5000).ingredients == ("10000 x Salt",)
    cause = "One job uses at most 10,000 of an ingredient, and this needs 10,002 × Salt."
    with refusal(f"{cause} Make fewer at a time.", "count"):
        batch_of(salted, 5001)
