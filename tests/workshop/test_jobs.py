"""A workshop job, one answer at a time: what it asks for, what is due, and the working of its result."""

from fractions import Fraction

import pytest

from craftwright.core.needs import Roll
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
    WINE,
    WORKSHOP,
    changed,
    line,
    lines,
    planned,
    played,
    refusal,
)

BOW = SWORD | {"trade": "bow"}
CREW = {"crew": [{"count": 4}]}


def questions(plan, *answers):
    """What is asked before each of these answers. They must finish the job."""
    assert played(plan, *answers).need is None
    return [str(played(plan, *answers[:given]).need) for given in range(len(answers))]


def test_a_job_gives_no_result_early_and_takes_no_answer_late():
    with refusal("This job is not finished. It waits for this: Roll d100 for Metalcraft, against 50."):
        _ = played(planned(POT)).result
    with refusal("This job is settled. Start another."):
        played(planned(POT), MF, MF)


def test_the_ladder_runs_from_flawed_to_five_diamonds():
    job = played(planned(POT))
    assert [job.grade(sv) for sv in range(2, 7)] == ["flawed", "sound", "sound", "masterwork", "masterwork"]
    assert [job.diamonds_for(sv) for sv in (2, 4, 5, 6, 9, 10)] == [0, 0, 1, 2, 5, 5]


def test_diamonds_go_on_speed_or_on_masterwork_rolls():
    assert questions(planned(POT, 90), MS, "3", [1, 1]) == [
        "Roll d100 for Metalcraft, against 90",
        "5 diamonds to spend. How many go on speed?",
        "Roll 2d10 for masterwork, against 3 stars",
    ]
    assert played(planned(POT, 90), MS).need.options == ("0", "1", "2", "3")
    assert played(planned(POT), MS).need.options == ("0", "1")
    assert played(planned(POT), MS, "1").need is played(planned(ALE), MS, "0").need is None
    rolled_only_to_mend = changed(WORKSHOP, {"trades.metalwork.masterwork_rolls": False})
    for activity, need in (("repair", "masterwork"), ("craft", None)):
        job = played(planned(POT, rules=rolled_only_to_mend, activity=activity, lost=1), MS, "0")
        assert (job.need and job.need.purpose) == need


def test_fate_may_shift_a_roll_three_steps_either_way():
    plan = planned(POT, hands={"fate": True, "shift": 1})
    need = played(plan, MF).need
    assert need.question == "The roll is 99. By how many steps does Fate or the GM shift it?"
    assert need.options == ("-3", "-2", "-1", "0", "1", "2", "3")
    assert [played(plan, MF, steps).reading.level for steps in ("-2", "0", "1")] == ["CF", "MS", "CS"]


def test_the_test_falls_at_the_earliest_possible_finish():
    plan = planned(SWORD)
    due = [played(plan, *answers).hours_due for answers in ([], [MS], [MS, "1"], [MF], [CF])]
    assert due == [70, 70, 90, 100, 150]
    assert played(planned(SWORD, rules=changed(WORKSHOP, {"masterwork.diamonds": 2}))).hours_due == 80
    assert played(planned(BOMB)).hours_due == 10


def test_a_masterwork_shows_every_step():
    job = played(planned(SWORD, 90), MS, "2", [3, 4, 1])
    assert lines(job.working()) == [
        "EML 90 = 90 Weaponcraft",
        "Roll 1 = marginal success against 90",
        "SV 9 = Index 9",
        "Diamonds 5 = 2 on speed, 3 on masterwork",
        "Successes 2 = 3, 4, 1 against 3 stars",
        "Quality 13 = 12 base + 1 for 2 successes †",
        "Time 80 h = 100 h listed × 0.8 speed",
        "Materials 12d = as listed",
        "Value 360d = 120d listed × 3 for 2 successes",
    ]
    assert (job.result.diamonds, job.result.fast, job.result.mws, job.result.modifier_change) == (5, 2, 2, 1)


def test_sound_work_shows_only_what_applies():
    assert lines(played(planned(SWORD), MF).working())[3:] == [
        "Quality 12 = 12 base †",
        "Time 100 h = as listed",
        "Materials 12d = as listed",
        "Value 120d = as listed",
    ]
    assert line(played(planned(SWORD), MS, "1"), "Successes") is None
    assert lines(played(planned({"name": "Map", "trade": "drawing"}), MF).working())[3:] == [
        "Time 4 h = 1 ft² × 4 h"
    ]


def test_the_cap_is_shown_only_when_it_bites():
    plan = planned(ARROW, 70)
    capped = played(plan, MS, "0", [1, 1, 1])
    assert (capped.result.mws, capped.result.value, line(capped, "Cap")) == (2, 72, "Cap 2 = the trade's")
    assert (
        line(played(plan, MS, "0", [1, 1, 9]), "Cap") is line(played(plan, MS, "0", [1, 9, 9]), "Cap") is None
    )


@pytest.mark.parametrize(
    ("figures", "ml", "answers", "changes", "flaw", "value"),
    [
        (SWORD, 30, [MF], (-1, -1), "−1 = 1 for each SV below 3", "110d = 120d listed × 0.92 for the flaw †"),
        (SWORD, 20, [CF], (-3, -3), "−3 = 1 for each SV below 3", "90d = 120d listed × ¾ for the flaw †"),
        (SWORD | {"quality": 2}, 20, [CF], (-2, -3), "−3 = 1 for each SV below 3", None),
        (POT, 30, [CF], (-1, 0), "−1 = 1 for a flaw †", "36d = 40d listed × 0.9 for the flaw †"),
        (
            POT,
            20,
            [CF],
            (-2, 0),
            "−2 = 1 for a flaw × 2 at SV 0 or less †",
            "32d = 40d listed × 0.8 for the flaw †",
        ),
        (
            POT,
            10,
            [CF],
            (-2, 0),
            "−2 = 1 for a flaw × 2 at SV 0 or less †",
            "32d = 40d listed × 0.8 for the flaw †",
        ),
        (BOW, 30, [MF, 2], (-2, -2), "−2 = 2 on 1d2", "100d = 120d listed × 0.83 for the flaw †"),
        (
            BOW,
            20,
            [CF, 2],
            (-4, -4),
            "−4 = 2 on 1d2 × 2 at SV 0 or less",
            "80d = 120d listed × 0.67 for the flaw †",
        ),
        (ALE, 30, [CF], (0, 0), None, "4d = 8d listed × ½ poor †"),
    ],
)
def test_a_flaw_costs_what_its_trade_says(figures, ml, answers, changes, flaw, value):
    job = played(planned(figures, ml), *answers)
    assert (job.result.quality_change, job.result.modifier_change) == changes
    assert (line(job, "Flaw"), line(job, "Value")) == (flaw and f"Flaw {flaw}", value and f"Value {value}")
    assert job.result.value >= 0
    assert not job.result.junk


def test_a_pack_may_make_flaws_dearer_or_spare_the_value():
    rules = changed(WORKSHOP, {"trades.weapon.flaw.points": 3, "ladder.flaw_lowers_value": False})
    job = played(planned(SWORD, 30, rules), CF)
    assert (job.quality, line(job, "Quality")) == (6, "Quality 6 = 12 base − 6 for the flaw †")
    assert line(job, "Value") == "Value 120d = as listed †"
    assert line(played(planned(SWORD, 30), MF), "Quality") == "Quality 11 = 12 base − 1 for the flaw †"


def test_a_poor_brew_keeps_its_modifier_and_has_no_quality():
    rules = changed(WORKSHOP, {"trades.brewing.modifier": {"name": "strength"}})
    poor = played(planned(ALE | {"quality": 9}, 30, rules), MF)
    assert (poor.quality, poor.result.modifier_change, poor.result.value) == (None, 0, 4)
    assert played(planned(ALE | {"price": None}, 30), MF).result.value is None


def test_a_severe_flaw_ruins_a_brew_which_then_does_not_keep():
    ale = ALE | {"keeps": "4 + 2d2"}
    for ml in (10, 20):
        ruined = played(planned(ale, ml), CF)
        assert (ruined.result.junk, ruined.result.value, ruined.result.complexity) == (True, 0, None)
        assert lines(ruined.working())[3:] == [
            "Time 30 h = 20 h listed × 1½ critical failure †",
            "Materials 2d = as listed",
        ]
    assert questions(planned(ale, 30), CF, [1, 2])[1] == "Roll 2d2 for the days that it keeps, plus 4"
    assert line(played(planned(ale, 30), CF, [1, 2]), "Keeps") == "Keeps 7 days = rolled on 4 + 2d2"


def test_each_success_adds_a_fixed_amount_to_wine():
    plan = planned(WINE, 60)
    assert line(played(plan, MS, "0", [1, 1]), "Value") == "Value 30d = 20d + 5d × 2 successes"
    assert line(played(plan, MS, "0", [9, 9]), "Value") == "Value 20d = as listed"
    assert played(plan, MS, "0", [1, 1]).result.quality_change == 0
    assert played(planned(WINE | {"price": None}), MS, "0", 1).result.value is None


def test_a_flawed_lock_is_junk_and_loses_days():
    plan = planned(LOCK | {"quality": 9}, 30)
    assert questions(plan, MF, [2, 3])[1] == "Roll 2d6 for the days lost"
    junk = played(plan, MF, [2, 3])
    assert (junk.result.junk, junk.result.value, junk.result.complexity) == (True, 0, 0)
    assert lines(junk.working())[3:] == [
        "Time 450 h = Complexity 6 + 5 days lost †",
        "Materials 24d = Complexity 6 †",
    ]
    assert questions(planned(BOW, 30), MF, 1)[1] == "Roll d2 for the flaw"


@pytest.mark.parametrize(
    ("faces", "successes", "complexity", "value"),
    [([9, 9, 9], "0 successes", 4, 36), ([1, 9, 9], "1 success", 5, 72), ([1, 1, 1], "3 successes", 6, 144)],
)
def test_a_lock_gains_complexity_up_to_what_was_aimed_for(faces, successes, complexity, value):
    job = played(planned(LOCK, 70), MS, "0", faces)
    assert (
        line(job, "Complexity") == f"Complexity {complexity} = the lesser of 6 chosen and 4 + {successes} †"
    )
    assert line(job, "Value") == f"Value {value}d = 6 × the cost of Complexity {complexity}"
    assert job.result.quality_change == 0


def test_a_lock_with_an_ordinary_flaw_loses_quality_and_not_complexity():
    own = {
        "trades.lock.flaw": None,
        "trades.lock.modifier": {"name": "strength"},
        "trades.lock.success_value": 1,
    }
    rules = changed(WORKSHOP, own)
    result = played(planned(LOCK, 30, rules), MF).result
    assert (result.quality_change, result.modifier_change, result.complexity, result.value) == (-1, -1, 4, 36)
    assert played(planned(LOCK, 50, rules), MS, "0", 1).result.value == 72


def test_a_jewel_costs_nothing_until_its_size_is_rolled_and_its_stones_are_not_multiplied():
    plan = planned(RING | {"stones": [{"name": "pearl", "carats": 3}]})
    answers = [[1, 1], [1, 1, 2], MS, "0", 1]
    assert questions(plan, *answers)[:2] == [
        "Roll 2d6 for the weight in ounces",
        "Roll 3d6 for the days of work",
    ]
    jobs = [played(plan, *answers[:given]) for given in range(3)]
    assert [(job.usual_hours, job.materials_due) for job in jobs] == [(0, 0), (0, 0), (40, 130)]
    value = "Value 330d = 120d (2 oz silver × 60d) × 2 for 1 success + 90d stones †"
    assert line(played(plan, *answers), "Value") == value


def test_a_roll_adds_the_plus_of_its_dice():
    dice = {
        "trades.jewellery.expense.ounces": "d6+1",
        "trades.jewellery.expense.days": "d6+2",
        "trades.bow.flaw.dice": "d2+3",
    }
    rules = changed(WORKSHOP, dice)
    made = played(planned(RING, rules=rules), 1, 1).article
    assert (made.ounces, made.days) == (2, 3)
    assert played(planned(BOW, 30, rules), MF, 1).quality == 8


def test_the_odds_are_told_which_rolls_only_set_an_amount():
    def amounts(figures, *purposes):
        return [played(planned(figures)).amount(Roll(purpose, 1, 6, "")) for purpose in purposes]

    assert amounts(RING, "ounces", "days", "test", "flaw") == ["money", "hours", None, "quality"]
    assert amounts(LOCK, "flaw", "masterwork", "keeps") == ["delay", None, None]


def test_the_odds_branch_on_each_roll_against_its_own_target():
    def throws(plan, *answers):
        job = played(plan, *answers)
        return job.throws(job.need)

    assert throws(planned(POT)) == [((1,), 0.4), ((5,), 0.1), ((51,), 0.4), ((55,), 0.1)]
    assert throws(planned(POT), MS, "0") == [((10,), 0.7), ((1,), 0.3)]
    assert throws(planned(ALE | {"keeps": "2d2"}), MF) == [((1, 1), 1)]
    tower = planned(TOWER, 75)
    assert throws(tower) == throws(planned(POT))
    assert throws(tower, MS) == [((10,), 0.5), ((1,), 0.5)]
    assert throws(tower, MF) == [((1,), 0.6), ((5,), 0.15), ((76,), 0.2), ((80,), 0.05)]


def test_options_and_ingredients_show_in_the_time_and_materials():
    plan = planned(
        ARROW | {"ingredients": ["2 x Feather"]}, options={"bought-heads": 50}, ingredients_cost=Fraction(3)
    )
    assert line(played(plan, MF), "Time") == "Time 30 h = 60 h listed × ½ bought heads"
    assert (
        line(played(plan, CF), "Time") == "Time 45 h = 60 h listed × ½ bought heads × 1½ critical failure †"
    )
    assert (
        line(played(plan, MF), "Materials")
        == "Materials 15d = 12d (6d listed × 2 bought heads) + 3d for 2 × Feather"
    )
    herbal = planned(TONIC | {"ingredients": ["Herb"]}, ingredients_cost=Fraction(3))
    assert line(played(herbal, MS), "Materials") == "Materials 3d = 3d for 2 × Herb"


def test_a_trade_may_have_its_own_cost_of_a_critical_failure():
    rules = changed(WORKSHOP, {"trades.metalwork.failure_penalty": 2, "trades.metalwork.failure_time": 3})
    result = played(planned(POT, rules=rules), CF).result
    assert (result.reading.sv, result.hours) == (1, 60)


def test_an_effect_is_the_sv_times_the_articles_factor_rounded_down():
    job = played(planned(TONIC | {"effect_per_sv": 1.5, "keeps": "d6"}), MS, 2)
    assert lines(job.working())[3:] == [
        "Bonus or penalty 7 = SV 5 × 1½",
        "Time 2 h = as listed",
        "Materials 0d = as listed",
        "Value 32d = as listed",
        "Keeps 7 days = rolled on 1d6 + Index 5",
    ]
    assert (
        line(played(planned(TONIC | {"effect_per_sv": 0.5}), CS), "Bonus or penalty")
        == "Bonus or penalty 3 = SV 6 × ½"
    )
    assert lines(played(planned(BOMB), CF).working())[3:5] == [
        "Target Number 3 = the SV",
        "Time 10 h = as listed",
    ]


def test_below_its_lowest_sv_an_effect_makes_nothing():
    def made(figures, ml):
        result = played(planned(figures, ml), CF).result
        return result.junk, result.effect, result.value, result.may_be_dud

    assert made(TONIC, 30) == (False, 1, 16, False)
    assert made(TONIC, 20) == made(TONIC, 10) == (True, None, 0, False)
    assert made(TONIC | {"price": None}, 20) == (True, None, None, False)
    assert made(BOMB, 10) == (False, -1, None, True)
    assert not any(played(planned(BOMB), roll).result.may_be_dud for roll in (CS, MS, MF))


def test_a_field_repair_needs_sv_one_and_no_materials():
    def mended(ml, figures=SWORD, **more):
        return played(planned(figures, ml, activity="field-repair", lost=1, **more), CF)

    assert [mended(ml).result.restored for ml in (20, 30, 40)] == [0, 1, 1]
    assert (mended(30).hours_due, mended(30).result.hours, mended(30).result.materials) == (10, 10, 0)
    assert lines(mended(30).working())[3:] == [
        "Restored 1 = SV 1 or better mends it",
        "Time 10 h = 100 h listed × 0.1 in the field †",
    ]
    assert (
        line(mended(30, item_count=3), "Time")
        == "Time 30 h = 100 h listed × 0.1 in the field × 3 for 3 items †"
    )
    one_of_two = mended(30, SWORD | {"batch": 2}, item_count=1)
    assert (
        line(one_of_two, "Time") == "Time 5 h = 100 h listed × 0.1 in the field × ½ for 1 of a batch of 2 †"
    )


def test_a_workshop_repair_restores_what_its_rolls_gain_and_no_more_than_was_lost():
    def mended(lost):
        return played(planned(SWORD, 70, activity="repair", lost=lost), MS, "1", [1, 1, 1, 9])

    assert lines(mended(5).working())[2:] == [
        "SV 9 = Index 7 + 2 for repair",
        "Diamonds 5 = 1 on speed, 4 on masterwork",
        "Successes 3 = 1, 1, 1, 9 against 3 stars",
        "Restored 2 = 2 for 3 successes, and at most the 5 lost †",
        "Time 45 h = 100 h listed × ½ for 5 lost points × 0.9 speed †",
        "Materials 6d = 12d listed × ½ for 5 lost points †",
    ]
    assert mended(1).result.restored == 1


def test_a_building_shows_its_design_and_then_its_construction():
    plan = planned(
        TOWER,
        50,
        hands=CREW | {"designer": {"Engineering": 90, "Mathematics": 49}},
        ingredients_cost=Fraction(5),
    )
    answers = [MS, [1, 2, 3, 4, 5], MS]
    assert questions(plan, *answers) == [
        "Roll d100 for the design, against 90",
        "Roll 5d10 for the design, against Mathematics Index 4",
        "Roll d100 for Masonry, against 50",
    ]
    assert lines(played(plan, *answers).working()) == [
        "Design EML 90 = 90 Engineering",
        "Design Roll 1 = marginal success against 90",
        "Design SV 9 = Index 9",
        "Design successes 4 = 1, 2, 3, 4, 5 against Mathematics Index 4",
        "Design 8 days = 10 days listed × 0.8 for spare successes",
        "EML 50 = 50 crew average †",
        "Roll 1 = marginal success against 50",
        "SV 7 = Index 5 + 2 design",
        "Building 12 days = 2 months × 24 days ÷ 4 workers × 1 at SV 7 †",
        "Materials 8s 9d = as listed, with the crew's wages, and 5d for ingredients",
    ]
    jobs = [played(plan, *answers[:given]) for given in range(4)]
    assert [job.is_design_rolled for job in jobs] == [False, False, True, True]
    assert [job.hours_due for job in jobs] == [70, 70, 80 + 60, 80 + 120]
    assert [job.usual_hours for job in jobs] == [220, 220, 200, 200]
    assert lines(jobs[0].design_test_working()) == ["Design EML 90 = 90 Engineering"]


def test_the_sv_of_a_building_scales_its_time_and_cost():
    plan = planned(WALL | {"price": 500}, ingredients_cost=Fraction(5))
    done = played(plan, MF)
    assert (played(plan).materials_due, played(plan).hours_due) == (105, 240)
    assert (done.materials_due, done.hours_due, done.result.value, done.result.design_hours) == (
        125,
        624,
        500,
        0,
    )
    unpaid = changed(WORKSHOP, {"trades.structure.expense.includes_wages": False})
    assert lines(played(planned(WALL, rules=unpaid), MF).working()) == [
        "EML 50 = 50 Masonry",
        "Roll 99 = marginal failure against 50",
        "SV 4 = Index 5 − 1 marginal failure",
        "Building 62.4 days = 2 months × 24 days ÷ 1 worker × 1.3 at SV 4 †",
        "Materials 10s = 8s 4d listed × 1.2 at SV 4",
    ]
    assert line(played(planned(WALL | {"materials": 0}), MF), "Materials").startswith(
        "Materials 0d = 0d listed"
    )
    slow = played(planned(TOWER, hands=CREW), MF, MF)
    assert line(slow, "Building") == "Building 15.6 days = 2 months × 24 days ÷ 4 workers × 1.3 at SV 4 †"
    assert line(slow, "Design") == "Design 10 days = as listed"


def test_a_design_adds_to_the_building_or_takes_from_it():
    rules = changed(WORKSHOP, {"trades.structure.options": {"scaffold": {"sv": 3}}})

    def bonus(engineering, *answers, options=None):
        hands = {"designer": {"Engineering": engineering, "Mathematics": 50}}
        return played(planned(TOWER, rules=rules, hands=hands, options=options or {}), *answers).sv_bonus

    assert bonus(30, MF) == (-1, "flawed design")
    assert bonus(30, MS) == bonus(50, MS, 6) == (0, "design")
    assert bonus(50, MS, 5) == (1, "design")
    assert bonus(30, MF, options={"scaffold": None}) == (2, "flawed design and scaffold")


def test_spare_successes_cut_a_design_to_no_less_than_nothing():
    rules = changed(WORKSHOP, {"trades.structure.expense.design_cut": 0.4})
    plan = planned(TOWER, rules=rules, hands={"designer": {"Engineering": 90, "Mathematics": 50}})
    hours = [played(plan, MS, [1] * hits + [10] * (5 - hits)).design_hours for hits in range(6)]
    assert hours == [100, 100, 100, 60, 20, 0]


def test_fate_shifts_a_design_and_a_trade_with_no_design_skill_rolls_no_diamonds():
    assert played(planned(TOWER, hands={"fate": True}), MS, "-1").design.sv == 4
    designed = BOAT | {"design_days": 1, "design_test": "Engineering"}
    assert played(planned(designed), CS).need.purpose == "test"


def test_a_flawed_jewels_working_counts_its_stones():
    def value(changes):
        jewel = RING | {"ounces": 2, "days": 1, "stones": [{"name": "pearl", "carats": 3}]}
        return line(played(planned(jewel, 30, changed(WORKSHOP, changes)), MF), "Value")

    whole = "2 oz silver × 60d + 90d stones"
    assert value({}) == f"Value 189d = 210d ({whole}) × 0.9 for the flaw †"
    assert value({"ladder.flaw": {"kind": "poor", "share": 0.5}}) == f"Value 105d = 210d ({whole}) × ½ poor †"
    assert value({"ladder.flaw_lowers_value": False}) == f"Value 210d = {whole} †"


def test_a_flaw_that_costs_no_value_leaves_the_price_of_plain_work():
    rules = changed(WORKSHOP, {"ladder.flaw_lowers_value": False, "masterwork.value": [0.5, 2, 3, 4, 5, 6]})
    assert (
        line(played(planned(POT, 30, rules), MF), "Value") == "Value 20d = 40d listed × ½ for 0 successes †"
    )


def test_the_index_is_added_only_to_the_days_that_an_article_keeps():
    rules = changed(
        WORKSHOP, {"trades.bow.keeps_plus_index": True, "trades.jewellery.keeps_plus_index": True}
    )
    bow = played(planned(BOW | {"keeps": "d6"}, 30, rules), MF, 1, 2)
    assert (bow.quality, bow.total("keeps")) == (11, 5)
    assert played(planned(RING, rules=rules), [1, 1]).article.ounces == 2
