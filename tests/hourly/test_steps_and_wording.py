"""An hourly job, one answer at a time, and how each step is put in words."""

from dataclasses import replace
from fractions import Fraction

import pytest

from craftwright.rulesets.hourly.rules import wording
from craftwright.rulesets.hourly.rules.job import HourlyJob, HourlyPlan, Progress, read_outcome
from tests.bare_rules import HOURLY, changed, lines, refusal


def job(activity="craft", target=10, edu=1, dex=2, rules=HOURLY, edge=0, **more):
    return HourlyJob(HourlyPlan(rules, activity, "Bow", target, edu, dex, **more), Progress(edge=edge))


def after(begun, *answers):
    for answer in answers:
        begun = begun.advance(answer)
    return begun


def said(begun, answer):
    return wording.step_text(begun.plan, begun.step(answer)[1])


def test_each_band_begins_at_its_own_total():
    outcomes = [job().plan.outcome(total) for total in (4, 5, 6, 7, 9, 10, 11, 12)]
    assert outcomes == [
        "complete-failure",
        *["failure"] * 2,
        *["partial"] * 2,
        *["success"] * 2,
        "complete-success",
    ]
    assert [read_outcome(name) for name in ("Partial success", "success")] == ["partial", "success"]


def test_the_chances_count_the_bonus_and_any_edge():
    plan = job().plan
    in_36 = {"complete-failure": 3, "failure": 7, "partial": 16, "success": 7, "complete-success": 3}
    assert plan.chances() == {outcome: Fraction(ways, 36) for outcome, ways in in_36.items()}
    assert plan.chances(1)["complete-success"] == Fraction(43, 216)
    assert plan.chances(-1)["complete-success"] == Fraction(4, 216)


@pytest.mark.parametrize(("edu", "dex", "field"), [(-6, 0, "edu"), (-6, -6, "edu"), (0, -6, "dex")])
def test_a_hopeless_crafter_is_told_which_stat_to_raise(edu, dex, field):
    why = job(edu=edu, dex=dex).plan.why_hopeless()
    assert why.cause.endswith("the best roll of 2d6−6 is 6, a failure, which yields no work.")
    assert why.field == field
    assert job(edu=-5, dex=-5).plan.why_hopeless() is None


def test_only_crafting_uses_materials_and_only_salvage_stops_at_its_target():
    ends = {each: after(job(each, 4), "success", "success") for each in ("craft", "salvage", "gather-amount")}
    assert {each: (end.progress.work, end.progress.materials, end.need) for each, end in ends.items()} == {
        "craft": (6, 2, None),
        "salvage": (4, 0, None),
        "gather-amount": (6, 0, None),
    }
    gathering = after(job("gather", 3), "complete-success", "failure")
    assert (gathering.remaining, gathering.need.purpose) == (1, "attempt")
    with refusal("This job is finished. Start another."):
        after(gathering, "failure", "failure")


def test_each_bad_thing_has_its_own_cost():
    failed = after(job(rules=changed(HOURLY, {"bad_things.injury_slight": 2})), "complete-failure")
    plain = Progress(hours=1, materials=1)
    assert after(failed, "noise").progress == plain
    assert after(failed, "injury").progress == replace(plain, edge=-2)
    assert after(failed, "mar").progress == replace(plain, marred=True)
    assert after(failed, "waste", [2, 3, 6]).progress == replace(plain, materials=12)
    twice = after(failed, "tools", "complete-failure", "tools").progress
    assert (twice.coin, twice.cost) == (20, 22)
    assert after(failed, "injury", "failure").progress.edge == 0


def test_only_an_unmarred_craft_can_be_marred():
    failed = after(job(), "complete-failure")
    assert "mar" in failed.need.options
    again = after(failed, "mar", "complete-failure")
    assert "mar" not in again.need.options
    assert after(again, "noise").progress.marred
    assert "mar" not in after(job("salvage"), "complete-failure").need.options


def test_doubling_lasts_for_the_hours_given():
    doubled = job(target=99, doubled=True)
    assert after(doubled.doubled_for(2), *["success"] * 3).progress.work == 6 + 6 + 3
    assert after(doubled.doubled_for(1), *["success"] * 2).progress.work == 6 + 3
    assert doubled.doubled_for(0) == doubled.doubled_for(-1) == job(target=99)
    assert doubled.doubled_for(1).under_lasting_conditions() == doubled
    assert job().doubled_for(5) == job()


def test_a_forecast_keeps_what_bears_on_later_rolls():
    progress = Progress(hours=1, work=2, materials=3, coin=4, edge=-1, excelled=True)
    assert progress.without_totals() == Progress(edge=-1, excelled=True)


def test_the_roll_says_which_dice_will_be_dropped():
    assert [str(job(edge=edge).need) for edge in (0, 1, -1, -2)] == [
        "Roll 2d6 for the hour",
        "Roll 3d6 for the hour (1 favour: the lowest will be dropped)",
        "Roll 3d6 for the hour (1 slight: the highest will be dropped)",
        "Roll 4d6 for the hour (2 slights: the highest will be dropped)",
    ]


def test_an_hour_is_told_as_a_sum():
    assert said(job(), [6, 2]) == "Partial success, +1 cp of work. Rolled 6 + 2 + 1 bonus = 9"
    assert said(job(edu=0), [1, 2]) == "Complete failure. Rolled 1 + 2 = 3"
    assert said(job(edu=-1), [4, 2]) == "Failure. Rolled 4 + 2 − 1 penalty = 5"
    assert said(job(edge=1), [6, 1, 3]) == "Success, +3 cp of work. Rolled 6 + 3 + 1 bonus = 10 (dropped 1)"
    assert said(job(edge=-1), [6, 1, 3]) == "Failure. Rolled 1 + 3 + 1 bonus = 5 (dropped 6)"
    assert said(job(edge=-2), [4, 6, 1, 3]) == "Failure. Rolled 1 + 3 + 1 bonus = 5 (dropped 6, 4)"
    assert said(job("salvage"), "success") == "Success, +3 cp of materials. No dice were rolled"
    assert said(job("gather"), "success") == "Success, +3 cp of materials. No dice were rolled"
    assert wording.roll_text(job().plan, job().step("success")[1]) == "outcome given"


def test_a_bad_thing_is_told_with_its_cost():
    failed = after(job(), "complete-failure")
    assert said(failed, "tools") == "tools: 10 cp to repair the tools"
    assert said(failed, "waste") == "waste: 3d6 cp of materials lost"
    assert said(after(failed, "waste"), [2, 3, 6]) == "2 + 3 + 6 = 11 cp wasted"


@pytest.mark.parametrize(
    ("slights", "text"),
    [
        (0, "a hurt that does not affect the next roll"),
        (1, "a slight on the next roll (add a die, drop the highest)"),
        (2, "2 slights on the next roll (add 2 dice, drop the highest 2)"),
    ],
)
def test_an_injury_is_told_with_the_slights_that_the_pack_gives_it(slights, text):
    assert wording.effect(changed(HOURLY, {"bad_things.injury_slight": slights}), "injury") == text


def test_a_job_is_titled_by_what_it_does():
    activities = ("craft", "gather", "gather-amount", "salvage")
    assert [wording.hourly_title(job(each).plan) for each in activities] == [
        "Bow (10 cp)",
        "Gathering for 10 hours",
        "Gathering 10 cp of materials",
        "Salvage of Bow (10 cp to recover)",
    ]
    assert lines(wording.roll_working(job().plan)) == [
        "Roll 2d6+1 = the worse of EDU 1 and DEX 2",
        "Bands 5/7/10/12 = 5+ failure, 7+ partial, 10+ success, 12+ complete success †",
    ]


@pytest.mark.parametrize(
    ("take_mint", "answers", "outcome", "text", "look"),
    [
        (True, ["complete-success", "partial"], "fine", "Mint condition.", "Mint"),
        (False, ["complete-success", "partial"], "sound", "Sound.", "intact"),
        (True, ["success", "success"], "sound", "Sound, but it looks amateurish.", "amateurish"),
        (
            True,
            ["complete-failure", "mar", *["complete-success"] * 2],
            "sound",
            "Sound, but marred.",
            "marred",
        ),
    ],
)
def test_a_craft_is_judged_by_its_best_hour_and_any_mar(take_mint, answers, outcome, text, look):
    done = after(job(target=6, take_mint=take_mint), *answers)
    assert (*wording.verdict(done)[:2], wording.look_of(done)) == (outcome, text, look)


def test_gathering_is_judged_by_what_it_gained():
    def judged(*answers):
        return wording.verdict(after(job("gather", 2), *answers))

    wasteful = ["complete-success", "complete-failure", "waste"]
    brought = "It brought in 5 cp of materials."
    assert judged("failure", "failure") == ("failed", "The work brought in nothing.", "")
    assert judged(*wasteful, [1, 1, 2]) == ("sound", brought, "")
    assert judged(*wasteful, [1, 1, 3]) == ("flawed", brought, "Bad Things cost 5 cp, so nothing was gained.")
    assert judged(*wasteful, [6, 6, 6]).outcome == "flawed"
    for activity in ("gather", "salvage"):
        assert not after(job(activity), "complete-success").mint
