"""How a workshop job's steps and result are put in words."""

from fractions import Fraction

import pytest

from craftwright.rulesets.workshop.rules import wording
from tests.bare_rules import (
    ALE,
    ARROW,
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
    WINE,
    WORKSHOP,
    article,
    changed,
    lines,
    planned,
    played,
)

ALL_ON_SPEED = "Every diamond went on speed, so none was left to {} it."
ALL_MISSED = "The masterwork rolls all missed. Each had to be at or under the workshop's stars."
NOTHING_TO_ADD = "The masterwork rolls succeeded, but could add nothing to this article."
UNSOUND = "The test gave SV {}, and sound work needs 3."
FAILED_REPAIR = "failed", "The repair failed, and restored nothing."
NO_BASE = "Its base quality is unknown, so only the change is given."
UNPRICED = {"price": None}


def card(figures, *answers, ml=50, wages=0, rent=0, **asked):
    return wording.result_card(
        played(planned(figures, ml, **asked), *answers), Fraction(wages), Fraction(rent)
    )


def test_a_description_adds_what_the_name_leaves_out():
    def described(figures, *options):
        return wording.description(WORKSHOP, article(figures), options)

    stones = [{"name": "pearl", "carats": 8}, {"name": "opal", "carats": 1}]
    assert (
        described(POT)
        == described(RING | {"name": "Silver ring"})
        == described(RING | {"name": "Silver"})
        == ""
    )
    assert (
        described(RING | {"ounces": 3, "stones": stones})
        == "3 oz silver, set with pearl (8 carats) and opal (1 carat)"
    )
    assert (
        described(POT | {"material": "Brass", "area": 2}, "bought-heads") == "cast 2 ft² brass, bought heads"
    )


def test_an_article_is_ordinary_unless_it_has_gained_something():
    def is_ordinary(figures, quality=0, modifier=0, complexity=None):
        return wording.is_ordinary(WORKSHOP, figures and article(figures), quality, modifier, complexity)

    assert all(
        [
            is_ordinary(POT),
            is_ordinary(None),
            is_ordinary(LOCK, complexity=4),
            is_ordinary(LOCK, complexity=3),
        ]
    )
    assert not any([is_ordinary(POT, quality=1), is_ordinary(POT, modifier=1), is_ordinary(WINE)])
    assert not any([is_ordinary(LOCK, complexity=5), is_ordinary(POT, complexity=1)])


def test_a_job_is_named_with_its_count():
    plans = [
        planned(POT),
        planned(ARROW),
        planned(POT, activity="repair", lost=1, item_count=2),
        planned(POT, activity="field-repair", lost=1),
    ]
    assert [wording.job_name(plan) for plan in plans] == [
        "Pot",
        "12 × Arrow",
        "Repair of 2 × Pot",
        "Field repair of Pot",
    ]


def test_each_step_is_told_with_what_it_means():
    job, told = played(planned(POT | {"keeps": "d6"}, 70, hands={"fate": True})), []
    for answer in ([MS], "1", "2", [1, 9], [4]):
        job, step = job.step(answer)
        told.append(wording.step_text(job, step))
    assert told == [
        "1 on d100 for Metalcraft, against 70: marginal success, SV 7",
        "shifted by +1",
        "2 diamonds on speed",
        "1, 9 on 2d10 for masterwork, against 3 stars: 1 success",
        "4 on d6 for the days that it keeps",
    ]


@pytest.mark.parametrize(
    ("figures", "ml", "answers", "verdict"),
    [
        (SWORD, 60, [MS, "0", [1, 1]], ("fine", "Masterwork, +1 quality, +1 impact.", "")),
        (SWORD, 50, [MS, "0", 1], ("fine", "Masterwork, +1 quality.", "")),
        (SWORD, 50, [MS, "0", 9], ("sound", "Sound.", ALL_MISSED)),
        (SWORD, 50, [MS, "1"], ("sound", "Sound.", ALL_ON_SPEED.format("improve"))),
        (SWORD | {"quality": 8}, 50, [MS, "0", 1], ("sound", "Sound.", NOTHING_TO_ADD)),
        (SWORD, 50, [MF], ("sound", "Sound.", "")),
        (SWORD, 30, [MF], ("flawed", "Flawed, −1 quality, −1 impact.", UNSOUND.format(2))),
        (LOCK, 50, [MS, "0", 1], ("fine", "Masterwork, Complexity 5.", "")),
        (LOCK | {"complexity": 4}, 50, [MS, "0", 1], ("sound", "Sound, Complexity 4.", NOTHING_TO_ADD)),
        (LOCK, 30, [MF, [1, 1]], ("failed", "Junk.", UNSOUND.format(2))),
        (ALE, 50, [MS, "0"], ("sound", "Sound.", "In this trade, diamonds buy only speed.")),
        (ALE, 30, [MF], ("flawed", "Flawed, poor.", UNSOUND.format(2))),
        (ALE, 20, [CF], ("failed", "It came to nothing.", UNSOUND.format(0))),
        (WINE, 60, [MS, "0", [1, 1]], ("fine", "Masterwork, +10d value.", "")),
        (WINE, 50, [MS, "0", 9], ("sound", "Sound.", ALL_MISSED)),
        (WINE, 50, [MF], ("sound", "Sound.", "")),
        (TONIC, 50, [CS], ("sound", "Bonus or penalty 6.", "")),
        (
            TONIC,
            20,
            [CF],
            ("failed", "It came to nothing.", "The test gave SV 0, and it takes 1 to make anything."),
        ),
        (
            BOMB,
            50,
            [CF],
            (
                "flawed",
                "Target Number 3, may be a dud.",
                "The test was a critical failure, so a miss on the roll for its use is a dud.",
            ),
        ),
        (WALL, 90, [CS], ("sound", "Built.", "")),
        (WALL, 20, [CF], ("sound", "Built.", "")),
    ],
)
def test_a_finished_craft_is_judged_and_any_disappointment_explained(figures, ml, answers, verdict):
    assert wording.verdict(played(planned(figures, ml), *answers)) == verdict


def test_a_dud_with_no_roll_for_its_use_is_left_in_doubt():
    rules = changed(WORKSHOP, {"trades.potion.effect.duds": True})
    assert (
        wording.verdict(played(planned(TONIC, rules=rules), CF)).reason
        == "The test was a critical failure, so it may be a dud."
    )


def test_junk_has_no_gains():
    for job in (played(planned(ALE, 20), CF), played(planned(TONIC, 20), CF)):
        assert wording.gains(job.plan, job.result) == []


@pytest.mark.parametrize(
    ("activity", "ml", "answers", "verdict"),
    [
        ("field-repair", 30, [CF], ("sound", "1 of 1 lost point restored.", "")),
        ("field-repair", 20, [CF], (*FAILED_REPAIR, "The test gave SV 0, and a field repair needs 1.")),
        ("repair", 30, [MS, "0", 1], ("sound", "1 of 1 lost point restored.", "")),
        ("repair", 30, [MF], (*FAILED_REPAIR, "The test gave SV 4, and a repair needs at least 5.")),
        ("repair", 30, [MS, "1"], (*FAILED_REPAIR, ALL_ON_SPEED.format("repair"))),
        (
            "repair",
            30,
            [MS, "0", 9],
            (
                *FAILED_REPAIR,
                "A repair restores quality through its masterwork rolls, and too few of them succeeded.",
            ),
        ),
    ],
)
def test_a_repair_says_what_it_restored_or_why_it_failed(activity, ml, answers, verdict):
    assert wording.verdict(played(planned(SWORD, ml, activity=activity, lost=1), *answers)) == verdict


def test_what_a_use_does_depends_on_the_die_and_the_effect():
    def use(effect, may_be_dud=False, trade="incendiary", **effects):
        return wording.use_text(WORKSHOP.trades[trade].effect, article(BOMB | effects), effect, may_be_dud)

    assert use(-1) == use(0) == "No roll of a d10 is low enough, so it is weak."
    assert use(1) == "Roll a d10. On 1 or less, it has its full effect. Otherwise, it is weak."
    assert use(10) == use(11) == "Any roll of a d10 is low enough, so it has its full effect."
    told = {"full_effect": "it burns.", "weak_effect": "it smokes."}
    assert use(9, **told) == "Roll a d10. On 9 or less, it burns. Otherwise, it smokes."
    assert use(9, True, **told) == "Roll a d10. On 9 or less, it burns. Otherwise, it is a dud."
    assert use(5, trade="potion") == ""
    assert use(5, True, "potion", full_effect="It heals.") == "It heals. The GM decides whether it is a dud."


def test_a_card_gives_the_facts_of_the_article_made():
    made = card(SWORD | {"material": "Steel", "keeps": "d6"}, MS, "0", 1, 4)
    assert made.lead == "Masterwork, +1 quality. It took 10 days and 1s of materials. It is worth £1."
    assert lines(made.facts) == [
        "Result masterwork, +1 quality",
        "Description steel",
        "Keeps 4 days",
        "Quality 13",
        "Time 10 days",
        "Materials 1s",
        "Value £1",
    ]
    assert made.notes == ()
    assert str(card(BOMB, MS).facts[1]).startswith("When used Roll a d10. On 5 or less")
    assert (
        card(ALE, CF, ml=20).lead
        == "It came to nothing. It took 3 days and 2d of materials. It is worth nothing."
    )


def test_a_card_gives_a_quality_only_where_one_was_made():
    rated = {"quality": 9}
    cards = [
        card(ALE | rated, MF),
        card(LOCK | rated, MF),
        card(LOCK | rated, MF, [1, 1], ml=30),
        card(WALL | rated, MF),
        card(SWORD, MF, activity="field-repair", lost=1),
        card(TONIC, CF, ml=20),
        card(TONIC, MS),
    ]
    for each in cards:
        assert not {"Quality", "When used"} & {fact.label for fact in each.facts}


def test_a_card_says_what_the_work_cost():
    def cost(figures, **more):
        return card(figures | UNPRICED, MF, **more).lead.partition(" and ")[2]

    salted = {"ingredients": ["2 x Salt", "Egg"]}
    assert cost(POT, wages=3) == "4d of materials, with 3d in wages."
    assert cost(POT, rent=2) == "4d of materials, with 2d in rent."
    assert cost(POT, wages=3, rent=2) == "4d of materials, with 3d in wages and 2d in rent."
    assert cost(POT | {"materials": 0}) == "no materials."
    assert cost(POT | salted | {"materials": 0}) == "2 × Salt and Egg."
    assert cost(POT | salted | {"materials": 1}) == "1d of materials."
    assert cost({"name": "Map", "trade": "drawing"} | salted) == "unknown materials."
    assert "Materials unknown" in lines(card({"name": "Map", "trade": "drawing"}, MF).facts)
    assert "Ingredients 2 × Salt and Egg" in lines(card(POT | salted, MF).facts)
    assert "Ingredients" not in [
        fact.label for fact in card(POT | salted, MF, ingredients_cost=Fraction(1)).facts
    ]


def test_a_cards_costs_add_up_to_what_left_the_purse():
    facts = card(POT | UNPRICED | {"materials": "11/10"}, MF, wages="11/10", rent="11/10").facts
    assert lines(facts)[-3:] == ["Materials 1¼d", "Wages 1d", "Rent 1¼d"]
    assert "Wages 1d" in lines(card({"name": "Map", "trade": "drawing"}, MF, wages=1).facts)


def test_a_card_notes_what_is_unknown():
    sword = SWORD | UNPRICED
    multiplies = "Its price is unknown; this result multiplies it by {}."
    assert card(POT, MF).notes == (NO_BASE,)
    assert card(sword, MS, "0", 1).notes == (multiplies.format(2),)
    assert card(sword, MF).notes == (multiplies.format(1),)
    assert card(sword, MF, ml=30).notes == (UNSOUND.format(2),)
    spared = changed(WORKSHOP, {"ladder.flaw_lowers_value": False})
    assert card(sword, MF, ml=30, rules=spared).notes == (UNSOUND.format(2), multiplies.format(1))
    assert card(TOWER, MF, MF).notes == card(sword, MF, activity="field-repair", lost=1).notes == ()


def test_where_a_result_does_not_multiply_the_price_an_unknown_one_is_only_noted():
    rules = changed(WORKSHOP, {"trades.winemaking.flaw": None})
    for figures in (BOMB, WINE, ALE):
        assert card(figures | UNPRICED, MF, rules=rules).notes == ("Its price is unknown.",)


def test_a_designs_roll_is_told_as_it_fell():
    job, step = played(planned(TOWER)).step([MF])
    assert wording.step_text(job, step) == "99 on d100 for the design, against 50"
