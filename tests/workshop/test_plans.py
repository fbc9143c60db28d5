"""What a plan works out before any die is rolled, and the plans that are refused."""

import pytest

from craftwright.core.needs import Roll
from craftwright.rulesets.workshop.rules.article import read_skills
from craftwright.rulesets.workshop.rules.plan import with_hands
from craftwright.rulesets.workshop.rules.skill_test import Hands, least_to_assist, success_throws, target_for
from tests.bare_rules import (
    ALE,
    ARROW,
    BOAT,
    BOMB,
    CF,
    CS,
    LOCK,
    MF,
    MS,
    POT,
    RING,
    SWORD,
    TONIC,
    TOWER,
    WALL,
    WORKSHOP,
    changed,
    lines,
    planned,
    refusal,
)

SALTED = changed(
    WORKSHOP,
    {
        "trades.metalwork.options": {
            "sea-salt": {"ingredient": "Salt", "sv": 2, "up_to": 3},
            "oil": {"ingredient": "Oil", "sv": -1},
            "slow": {"time": 2},
        }
    },
)


def target(ml=50, test="Lore", rules=WORKSHOP, change=0, others=None, **hands):
    given = Hands(skills={"lore": ml} | (others or {}), **hands)
    return target_for(rules.test, read_skills(test), given, change)


@pytest.mark.parametrize(
    ("asked", "index", "working"),
    [
        ({"ml": 59}, 5, "EML 59 = 59 Lore"),
        ({"ml": 95}, 9, "EML 95 = 95 Lore"),
        ({"ml": 96}, 9, "EML 95 = 96, held within 5–95"),
        ({"ml": 4}, 0, "EML 5 = 4, held within 5–95"),
        ({"modifier": 1}, 5, "EML 51 = 50 + 1 modifier"),
        ({"modifier": -1}, 5, "EML 49 = 50 − 1 modifier"),
        ({"change": -20}, 3, "EML 30 = 50 − 20 to the ML"),
        ({"change": -60}, 0, "EML 5 = 50 − 50 to the ML, held within 5–95"),
        ({"test": "Lore (Art, Law)", "others": {"art": 79, "law": 49}}, 5, "EML 55 = 50 + 10 Art − 5 Law"),
        ({"test": "Lore (Art)", "others": {"art": 90}, "proxies": {"ART": 30}}, 5, "EML 40 = 50 − 10 Art"),
        ({"assistants": [25, 39]}, 5, "EML 55 = 50 + 5 help"),
        ({"assistants": [60, 60]}, 5, "EML 60 = 50 + 10 help"),
        ({"crew": [{"count": 2, "ml": 30}, {"count": 1}]}, 3, "EML 36 = 36 crew average"),
        ({"ml": 0, "crew": [{"count": 2, "ml": 30}]}, 3, "EML 30 = 30 crew average"),
    ],
)
def test_the_eml_is_a_sum_that_shows_its_terms(asked, index, working):
    found = target(**asked)
    assert (found.index, str(found.working)) == (index, working)


def test_assistants_are_few_and_need_half_the_crafters_ml():
    assert [least_to_assist(WORKSHOP.test, ml) for ml in (0, 50, 51)] == [1, 25, 26]
    with refusal("At most 2 may assist, not 3. Keep the best of them.", "assistants"):
        target(assistants=[50] * 3)
    cause = "An assistant with Lore 24 is not qualified to help a crafter with 50."
    with refusal(f"{cause} An assistant needs at least ML 25.", "assistants"):
        target(assistants=[24, 10])


def test_a_missing_skill_is_named_with_what_would_supply_it():
    proxy = ", or have someone else supply a secondary skill as a proxy."
    for crew in ([], [{"count": 2, "ml": 30}, {"count": 1}]):
        with refusal("The test is Lore, and the crafter lacks Lore. Give the crafter's ML in it.", "skills"):
            target(0, crew=crew)
    for test, crew in (
        ("Lore (Art)", []),
        ("Lore (Art)", [{"count": 2, "ml": 30}]),
        ("Lore (Song)", [{"count": 2, "ml": 30}]),
    ):
        cause = f"The test is {test}, and the crafter lacks {test[6:-1]}."
        with refusal(f"{cause} Give the crafter's ML in it{proxy}", "skills"):
            target(test=test, crew=crew)
    cause = "The test is Masonry (Milling), and the crafter lacks Masonry and Milling."
    with refusal(f"{cause} Did “masonri” mean Masonry? Give the crafter's ML in each{proxy}", "skills"):
        target(test="Masonry (Milling)", others={"masonrie": 0, "masonri": 40, "miling": 40})


def test_a_skill_is_given_once():
    with refusal(
        "“{'lore': 1, 'Lore': 2}” will not do for the skills. One skill is given twice. Give each once.",
        "skills",
    ):
        Hands(skills={"lore": 1, "Lore": 2})


def test_a_roll_succeeds_at_or_under_the_eml_and_each_fifth_is_critical():
    assert [target(52).level(roll) for roll in (50, 51, 52, 53, 55)] == ["CS", "MS", "MS", "MF", "CF"]
    assert target(52).throws() == [((1,), 0.42), ((5,), 0.1), ((53,), 0.38), ((55,), 0.1)]


@pytest.mark.parametrize(
    ("asked", "roll", "sv"),
    [
        ((MS,), "marginal success against 50", "5 = Index 5"),
        ((MF, 1), "marginal failure against 50, shifted 1 step up", "5 = Index 5"),
        ((MS, -1), "marginal success against 50, shifted 1 step down", "4 = Index 5 − 1 marginal failure"),
        (
            (CS, 2),
            "critical success against 50, shifted 2 steps up",
            "12 = Index 5 + 1 critical success + 6 shifted past CS",
        ),
        (
            (MF, -2),
            "marginal failure against 50, shifted 2 steps down",
            "0 = Index 5 − 2 critical failure − 3 shifted past CF",
        ),
        (
            (CF, 0, (1, "luck"), 3),
            "critical failure against 50",
            "1 = Index 5 − 2 critical failure − 3 in this trade + 1 luck",
        ),
        ((CF,), "critical failure against 50", "3 = Index 5 − 2 critical failure"),
        ((MF, 0, (0, ""), 3), "marginal failure against 50", "4 = Index 5 − 1 marginal failure"),
        ((CS, 0, (0, ""), 3), "critical success against 50", "6 = Index 5 + 1 critical success"),
    ],
)
def test_the_sv_is_a_sum_that_shows_its_terms(asked, roll, sv):
    rules = WORKSHOP.model_copy(update={"test": WORKSHOP.test.model_copy(update={"past_critical": 3})})
    assert lines(target(rules=rules).read(*asked).working) == [f"Roll {asked[0]} = {roll}", f"SV {sv}"]


def test_the_odds_take_one_throw_for_each_number_of_successes():
    two = Roll("masterwork", 2, 10, "")
    assert success_throws(two, 3) == [((10, 10), 0.49), ((1, 10), 0.42), ((1, 1), 0.09)]
    assert success_throws(two, 12) == [((1, 1), 1)]
    assert success_throws(two, 0) == [((10, 10), 1)]


def test_an_option_adds_its_sv_and_ingredient_each_time_it_is_taken():
    def taking(**options):
        plan = planned(POT, rules=SALTED, options=options)
        return plan.options_sv, lines(plan.recipe.ingredients)

    assert taking(**{"Sea salt": 3, "oil": 1, "slow": 9}) == (
        (5, "sea salt (×3) and oil"),
        ["3 × Salt", "Oil"],
    )
    assert taking(**{"sea-salt": 2}) == ((4, "sea salt (×2)"), ["2 × Salt"])
    assert taking(**{"sea-salt": None}) == taking(**{"sea-salt": 1}) == ((2, "sea salt"), ["Salt"])
    assert planned(POT, rules=SALTED, options={"slow": 9}).options == {"slow": None}


@pytest.mark.parametrize(
    ("figures", "options", "message"),
    [
        (POT, {"sea-salt": 4}, "One job takes at most 3 × Salt. Ask for 1 to 3, like sea-salt=3."),
        (POT, {"sea-salt": 0}, "One job takes at most 3 × Salt. Ask for 1 to 3, like sea-salt=3."),
        (POT, {"oil": 2}, "One job takes at most 1 × Oil. Leave out the number."),
        (POT, {"fast": None}, "The metalwork trade has no option “fast”. It offers sea-salt, oil and slow."),
        (SWORD, {"fast": None}, "The weapon trade has no option “fast”. Leave it out."),
        (
            BOAT,
            {"border": None, "foreign": None},
            "The options foreign and border cannot both be taken. Choose one.",
        ),
        (
            ARROW,
            {"bought-heads": None},
            "The option bought-heads takes its Metalcraft from the supplier. Give the supplier's ML.",
        ),
    ],
)
def test_an_option_that_cannot_be_taken_is_refused(figures, options, message):
    with refusal(message, "options"):
        planned(figures, rules=SALTED, options=options)


def test_an_option_may_bring_a_skill_but_a_proxy_comes_first():
    assert planned(ARROW, options={"bought-heads": 80}).target.eml == 65
    assert (
        planned(ARROW, options={"bought-heads": 80}, hands={"proxies": {"Metalcraft": 30}}).target.eml == 40
    )
    herbal = planned(ALE, options={"mild-herb": 70})
    assert (str(herbal.test), herbal.target.eml, lines(herbal.recipe.ingredients)) == (
        "Brewing (Herblore)",
        60,
        ["Mild herb"],
    )
    assert planned(BOAT, 70, options={"foreign": None}).target.index == 3


def test_the_crafter_makes_the_first_test_that_they_can():
    either = POT | {"other_tests": ["Ceramics", "Drawing"]}
    assert str(planned(either).test) == "Metalcraft"
    assert str(planned(either, 0).test) == "Ceramics"
    with refusal(
        "The test is Metalcraft, and the crafter lacks Metalcraft. Give the crafter's ML in it.", "skills"
    ):
        planned(either, hands={"skills": {}})


def test_a_repair_uses_no_recipe_and_in_the_field_needs_no_secondary_or_workshop():
    sword = SWORD | {"ingredients": ["Ore"]}
    field = planned(sword, activity="field-repair", lost=1, hands={"stars": None})
    bench = planned(sword, activity="repair", lost=1)
    assert (str(field.test), field.needs_workshop, field.stars) == ("Weaponcraft", False, 0)
    assert (len(bench.test.secondaries), bench.needs_workshop, bench.stars) == (2, True, 3)
    assert [len(plan.recipe.ingredients) for plan in (field, bench, planned(sword))] == [0, 0, 1]


def test_a_batch_is_by_default_the_most_that_the_index_allows_or_one_listed_batch():
    plans = [
        planned(TONIC, 70),
        planned(TONIC, 70, item_count=1),
        planned(BOMB | {"batch": 2}),
        planned(ARROW),
    ]
    assert [(plan.count, plan.most_made) for plan in plans] == [(3, 3), (1, 3), (2, 10_000), (12, 12)]
    assert planned(BOMB, item_count=10_000).expense.materials == 120_000


@pytest.mark.parametrize(
    ("figures", "ml", "count", "message"),
    [
        (TONIC, 40, 3, "With Herblore Index 4, one job makes at most 2. Ask for 1 to 2."),
        (TONIC, 40, 0, "With Herblore Index 4, one job makes at most 2. Ask for 1 to 2."),
        (TONIC, 30, 2, "With Herblore Index 3, one job makes at most 1. Ask for 1."),
        (BOMB, 50, 10_001, "One job makes at most 10,000. Ask for 1 to 10,000."),
    ],
)
def test_a_batch_past_its_limit_is_refused(figures, ml, count, message):
    with refusal(message, "count"):
        planned(figures, ml, item_count=count)


def test_other_hands_are_checked_as_the_first_were():
    plan = planned(TONIC, 70)
    assert with_hands(plan, Hands(skills={"herblore": 60})).target.eml == 60
    with refusal("With Herblore Index 5, one job makes at most 2. Ask for 1 to 2.", "count"):
        with_hands(plan, Hands(skills={"herblore": 59}))


@pytest.mark.parametrize(
    ("figures", "hands", "field", "message"),
    [
        (POT, {"crew": [{"count": 2}]}, "crew", "Pot is not built by a crew. Use assistants instead."),
        (BOAT | {"cast": True}, {}, "cast", "Boat is built, and one table sets its time. It cannot be cast."),
        (POT, {"stars": None}, "stars", "This work needs a workshop. Give its stars, from 1 to 5."),
        (TONIC, {"stars": 6}, "stars", "No workshop has 6 stars. Give 1 to 5."),
        (WALL, {"designer": {"Engineering": 50}}, "designer", "Wall has no design. Leave the designer out."),
        (
            POT,
            {"proxies": {"Metalcraft": 50, "Lore": 50}},
            "proxies",
            "“Metalcraft” is not a secondary skill of Metalcraft. A proxy can supply only a secondary.",
        ),
        (
            BOAT,
            {"skills": {"Shipwright": 50}},
            "crew",
            "The crew needs Woodworking, and has no ML in it. "
            "Give a crew with its ML, or give the master that skill.",
        ),
        (LOCK | {"complexity": 10}, {}, "complexity", "There is no Complexity 10. Choose 1 to 9."),
    ],
)
def test_work_that_could_not_go_on_is_refused_at_the_start(figures, hands, field, message):
    with refusal(message, field):
        planned(figures, hands=hands)


def test_a_jewel_is_planned_before_its_size_is_rolled():
    made, expense = planned(RING).sized(2, 0)
    assert (made.ounces, made.days, expense) == (2, None, None)
    assert planned(RING | {"days": 3}).sized(2, 0)[1][:3] == (40, 30, 120)


def test_a_masters_crew_stands_in_for_the_first_secondary_alone():
    boat = BOAT | {"test": "Shipwright (Woodworking, Metalcraft)"}
    crew = [{"count": 3, "ml": 20}, {"count": 1}]
    plan = planned(boat, 70, hands={"crew": crew, "proxies": {"woodworking": 60, "metalcraft": 90}})
    assert str(plan.target.working) == "EML 80 = 70 − 10 Woodworking + 20 Metalcraft"
    assert planned(boat, 70, hands={"crew": crew}).target.eml == 55
    assert [each.crew_skill for each in (plan, planned(WALL), planned(BOAT | {"test": "Shipwright"}))] == [
        "Woodworking",
        "Masonry",
        "Shipwright",
    ]


def test_a_design_is_tested_on_the_designer_alone():
    helped = {"crew": [{"count": 9, "ml": 20}], "assistants": [50], "proxies": {"Mathematics": 70}}
    assert planned(TOWER, hands=helped).design_target.eml == 50
    plan = planned(TOWER, hands=helped | {"designer": {"Engineering": 80}})
    assert (plan.design_target.eml, plan.design_skills) == (80, ["Engineering", "Mathematics"])
    assert planned(TOWER | {"trade": "ship"}).design_skills == ["Engineering"]
    for undesigned in (planned(WALL), planned(POT | {"design_test": "Engineering"})):
        assert (undesigned.design_target, undesigned.design_skills) == (None, [])
    assert (
        planned(
            TOWER | {"design_test": "Engineering (Milling)"}, hands={"proxies": {"Milling": 70}}
        ).design_target.eml
        == 60
    )


def test_casting_takes_longer_unless_the_trade_allows_for_it():
    priced = changed(WORKSHOP, {"trades.metalwork.prices_casting": True})
    assert planned(POT | {"cast": True}).time_factors == [(1.25, "cast")]
    assert planned(POT).time_factors == planned(POT | {"cast": True}, rules=priced).time_factors == []


@pytest.mark.parametrize(
    ("figures", "most"),
    [
        (SWORD, 14),
        (SWORD | {"quality": 10}, 11),
        (SWORD | {"quality": 11}, 13),
        (SWORD | {"quality": 8}, 8),
        (POT, 103),
    ],
)
def test_no_more_can_be_lost_than_the_finest_article_has(figures, most):
    assert planned(figures, activity="repair", lost=most).lost == most
    with refusal(
        f"{figures['name']} cannot have lost {most + 1} points. The finest has only {most}.", "lost"
    ):
        planned(figures, activity="repair", lost=most + 1)


def test_a_repair_that_cannot_be_made_is_refused():
    with refusal("Boat has no quality to repair. Build what is missing as a job of its own."):
        planned(BOAT, activity="repair", lost=1)
    with refusal("Ale has no quality to repair. Make it afresh."):
        planned(ALE, activity="repair", lost=1)
    with refusal("Pot has lost nothing. Repair needs at least 1 lost point.", "lost"):
        planned(POT, activity="repair")
    with refusal("A field repair mends only 1 lost point, not 2. Repair it in a workshop.", "lost"):
        planned(POT, activity="field-repair", lost=2)
    with refusal(
        "This work needs a workshop. Give its stars, from 1 to 5, or repair it in the field.", "stars"
    ):
        planned(POT, activity="repair", lost=1, hands={"stars": None})


def test_an_option_that_may_be_taken_twice_says_so():
    rules = changed(SALTED, {"trades.metalwork.options.sea-salt.up_to": 2})
    with refusal("One job takes at most 2 × Salt. Ask for 1 to 2, like sea-salt=2.", "options"):
        planned(POT, rules=rules, options={"sea-salt": 3})


def test_a_crew_brings_the_skill_of_the_usual_test_whichever_is_made():
    boat = BOAT | {"other_tests": ["Shipwright (Metalcraft)"]}
    plan = planned(boat, hands={"crew": [{"count": 2, "ml": 70}]})
    assert (plan.crew_skill, plan.target.eml) == ("Woodworking", 60)


def test_only_making_is_done_in_a_batch_of_the_trades_size():
    rules = changed(WORKSHOP, {"trades.metalwork.batch_size": {"kind": "by-index"}})
    assert planned(POT, rules=rules).count == 5
    assert planned(POT, rules=rules, activity="repair", lost=1).count == 1
    assert planned(POT).item_count is None
