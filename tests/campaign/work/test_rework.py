"""The parts of a correction that every ruleset shares."""

from fractions import Fraction
from types import SimpleNamespace

import pytest

from craftwright.campaign.state.events import Edit, Event, Throw
from craftwright.campaign.work.rework import NeedsAnswer, Rework, with_spare_dice
from craftwright.core.needs import Choice, Roll
from tests.sketches import ANN, BO, refusal

ROLL = Roll("waste", 3, 6, "for the waste")
CHOICE = Choice("bad-thing", ("noise", "tools"), "Which is it?", standing="bad_thing")
ASKED = "With that correction, the work on Bow needs something new in hour 2. "
OVER = "Hours saved in time that is already over cannot be used again."
UNUSED, TODAY = (
    f"The extra hours come out of {time}." for time in ("time that went unused back then", "today's time")
)


def logged(answer, turn=2, day=1, downtime=None):
    return Event("roll", "", day, downtime, throw=Throw("waste", answer, "typed", ANN, 6, turn, again=True))


def rework(sketch, dice="", then="", recent=None, unused=None, own=(), **fields):
    """Begin to correct roll 1 of a job, which was typed as 1, 1, 1."""
    history = SimpleNamespace(recent=recent or {}, unused=unused, own=own)
    return Rework(sketch, sketch.new_job(**fields), history, logged((1, 1, 1), 1), dice.split(), then.split())


def answer(correction, need, event=None, may_wait=False):
    job = correction.draft.bench.job(correction.draft, correction.record)
    return correction.answer(job, need, event, " in hour 2", may_wait)


@pytest.mark.parametrize(
    ("earlier", "kept"),
    [(None, (1,)), (logged((4, 5, 6)), (1, 5, 6)), (logged((4, 5), 3), (1,)), (logged("success"), (1,))],
)
def test_only_the_same_roll_keeps_its_spare_dice(earlier, kept):
    assert with_spare_dice(logged((1,)), earlier).throw.answer == kept


@pytest.mark.parametrize(
    ("was", "then", "now"),
    [((4, 5, 6), "", (4, 5, 6)), ((4, 5, 6, 1), "", (4, 5, 6)), ((4,), "2 3", (4, 2, 3)), ("ok", "", "ok")],
)
def test_another_roll_keeps_as_many_of_its_dice_as_are_needed(sketch, was, then, now):
    throw = answer(rework(sketch, then=then), ROLL, logged(was))
    assert (throw.answer, throw.turn, throw.again) == (now, 2, False)


def test_the_mistyped_roll_must_become_something_else_that_the_dice_can_show(sketch):
    wrong, correction = logged((1, 1, 1), 1), rework(sketch, "2 3 4")
    assert (
        answer(correction, ROLL, wrong) == correction.right == Throw("waste", (2, 3, 4), "typed", ANN, 6, 1)
    )
    for dice, cause in (
        ("1 1 1", "Roll 1 already shows 1, 1 and 1."),
        ("1 1 7", "A d6 cannot show “7”."),
        ("virtual", "A correction cannot leave that to Craftwright."),
    ):
        refused = refusal(answer, rework(sketch, dice), ROLL, wrong)
        assert (refused.cause, refused.field) == (cause, "dice")


@pytest.mark.parametrize(
    ("need", "event", "question", "remedy", "example"),
    [
        (ROLL, None, "Roll 3d6 for the waste.", "Roll real dice, and give what they show.", "FACE,FACE,FACE"),
        (
            ROLL,
            logged((4, 5)),
            "Roll d6 more for the waste, to add to roll 2 (4 and 5).",
            "Roll real",
            "FACE",
        ),
        (CHOICE, None, "Which is it?", "Choose noise or tools.", "CHOICE"),
        (CHOICE, logged("injury"), "Which is it?", "Choose noise or tools.", "CHOICE"),
    ],
)
def test_what_was_never_rolled_or_chosen_is_asked_for(sketch, need, event, question, remedy, example):
    correction = rework(sketch, then="tools", choices={"bad_thing": "best"})
    assert answer(correction, CHOICE).answer == "tools"
    with pytest.raises(NeedsAnswer) as asked:
        answer(correction, need, event)
    assert (asked.value.cause, asked.value.remedy.startswith(remedy)) == (ASKED + question, True)
    assert asked.value.to_type == f"Give the same correction again with --then tools,{example}."


def test_a_job_that_can_wait_does_so_only_once_the_answers_given_are_used(sketch):
    sketch.set(ANN, rolls=4)
    correction = rework(sketch, then="1 2 3 tools 4 5 6", choices={"bad_thing": "best"})
    assert answer(correction, CHOICE, logged("noise"), may_wait=True).answer == "noise"
    assert refusal(correction.check_all_used).cause == "The corrected job has no use for “1,2,3,tools,4,5,6”."
    throws = [answer(correction, need, may_wait=True) for need in (ROLL, CHOICE, ROLL, ROLL, CHOICE)]
    found = [throw and (throw.answer, throw.turn) for throw in throws]
    assert found == [((1, 2, 3), 5), ("tools", None), ((4, 5, 6), 6), None, None]
    assert (correction.added, sketch.character("Ann").rolls, correction.has_new_answers) == ([5, 6], 6, False)


def test_a_named_outcome_is_one_word_however_many_dice_it_stands_for(sketch):
    correction = rework(sketch, then="success 4 5")
    need = sketch.bench.job(sketch, correction.record).need
    assert [answer(correction, need).answer for _ in range(2)] == ["success", (4, 5)]
    assert not correction.awaits_answer


def test_a_new_answer_is_dated_like_the_one_before_it(sketch):
    correction = rework(sketch, then="1 2 3")
    correction.groups += [[], []]
    for event in (logged((4, 5, 6), day=7, downtime=2), None):
        correction.keep("roll", "", answer(correction, ROLL, event))
    assert [(event.day, event.downtime) for event in correction.groups[1]] == [(7, 2)] * 2


@pytest.fixture
def busy(sketch):
    """Ann has worked 20 hours in all, and has 2 hours left of a downtime that began at hour 8."""
    sketch.set("campaign", day=2, hour=Fraction(8))
    sketch.open_downtime(1)
    sketch.set(ANN, spent_to=Fraction(14), hours_worked=Fraction(20))
    return sketch


@pytest.mark.parametrize(
    ("change", "history", "clock", "notes"),
    [
        (0, {}, 14, []),
        (2, {"recent": {ANN: 4}}, 16, []),
        (1, {"recent": {ANN: 4}}, 15, []),
        (-4, {"recent": {ANN: 4}}, 10, []),
        (-5, {"recent": {ANN: 4}}, 10, [OVER]),
        (-9, {"recent": {ANN: 9}}, 8, []),
        (-1, {"unused": {}}, 14, [OVER]),
        (-25, {}, 14, [OVER]),
        (1, {}, 14, [UNUSED]),
        (3, {"unused": {ANN: 3}}, 14, [UNUSED]),
        (2, {"unused": {ANN: 1}}, 16, [TODAY]),
        (1, {"unused": {}}, 15, [TODAY]),
    ],
)
def test_where_changed_hours_come_from_and_go_to(busy, change, history, clock, notes):
    correction = rework(busy, **history)
    correction.change_hours({ANN: Fraction(change), BO: Fraction(0)})
    ann = busy.character("Ann")
    assert (ann.hours_worked, ann.spent_to, correction.notes) == (max(20 + change, 0), clock, notes)
    assert correction.hours == ({ANN: change} if change else {})


def test_hours_that_the_downtime_no_longer_has_are_refused(busy):
    correction = rework(busy, recent={ANN: 4})
    assert [correction.had_time_for({ANN: hours}) for hours in (2, 3)] == [True, False]
    assert refusal(correction.change_hours, {BO: 1, ANN: 3}).cause == (
        "The corrected job takes 3 h more, and Ann has too little of this downtime left."
    )


@pytest.mark.parametrize(("change", "clock", "shared"), [(1, 16, 5), (-1, 12, 1), (-2, 10, 0)])
def test_an_hour_of_a_half_day_moves_the_clock_by_two(busy, change, clock, shared):
    busy.set(ANN, day_hours=4, shared={"job:1": 3, "job:9": 1}, shared_in=1)
    rework(busy, recent={ANN: 4}).change_hours({ANN: Fraction(change)})
    ann = busy.character("Ann")
    assert (ann.spent_to, ann.shared) == (clock, {"job:1": shared, "job:9": 1})


def test_a_correction_may_take_all_that_the_crafter_has_and_no_more(sketch):
    correction = rework(sketch)
    for what, held, amount in (("coin", 100, "1 cp"), ("materials", 50, "1 cp of materials")):
        correction.check_can_pay(what, held)
        refused = refusal(correction.check_can_pay, what, held + 1)
        assert refused.cause == f"That correction would take {amount} more than Ann has now."


MADE = [Event("finish", "", 1, edits={"item:1": Edit(None, {"name": "Vase"})})]


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({}, ""),
        ({"gone": True}, "the finished Vase has been sold, used up or divided"),
        ({"count": 2}, "the finished Vase has been sold, used up or divided"),
        ({"owner": BO}, "the finished Vase now belongs to Bo"),
        ({"conditions": ["dented"]}, "the finished Vase has been damaged or worked on since"),
    ],
)
def test_a_finished_item_becomes_unfinished_only_if_it_is_as_it_was_made(sketch, fields, why):
    item = sketch.item(**fields).id
    assert rework(sketch, own=MADE, item=item, gone=True).why_item_stays() == why
    assert rework(sketch, item=item, gone=True).why_item_stays() == ""


def test_an_item_on_another_jobs_bench_stays_finished(sketch):
    sketch.new_job(item=sketch.item(count=2).id)
    assert "worked on since" in rework(sketch, own=MADE, item="item:1", gone=True).why_item_stays(2)
    assert "divided" in rework(sketch, own=MADE, item="item:1", gone=True).why_item_stays(3)


def test_an_item_is_made_on_the_last_day_of_work_for_whoever_it_was_meant_for(sketch):
    days = [Event("stint", "", 2), Event("stint", "", 4), Event("finish", "", 9)]
    rework(sketch, own=days, recipient=BO).make_item({"name": "Bow", "how": "made"})
    item = sketch.maybe(sketch.job("1").item)
    assert (item.day, item.owner, item.maker) == (4, BO, ANN)
    rework(sketch, own=MADE, item=item.id).unmake_item()
    assert (sketch.maybe(item.id).gone, sketch.job("2").item) == (True, None)
