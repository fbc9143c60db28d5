"""What a correction says, before and after, and which rolls can be corrected."""

from craftwright import commands as c
from tests.campaign.commands.asking import cause, notes, refusal, said, status
from tests.support import character


def bow(game, dice, price=30, **order):
    game.do(c.Start(who="Mira", name="bow", price=price))
    game.do(c.Work(who="Mira", dice=dice, **order))


def fix(dice, **more):
    return c.Correct(who="Mira", dice=dice, **more)


def test_only_a_typed_roll_of_a_job_that_goes_on_is_corrected(hourly):
    assert refusal(hourly, fix("4,4")) == ("Mira has no typed roll to correct.", "roll")
    bow(hourly, "4,4", hours=1)
    assert cause(hourly, fix("5,5", roll=2)) == "Mira has no typed roll numbered 2 to correct."
    hourly.do(c.Abandon(job="bow"))
    assert cause(hourly, fix("5,5")) == "bow #1 was abandoned, so it cannot be worked out again."


def test_a_roll_from_before_a_handover_stays_as_it_is(hourly):
    bow(hourly, "4,4", hours=1)
    hourly.do(c.EditJob(job="bow", crafter="Tobin"))
    assert cause(hourly, fix("5,5")) == "bow #1 has passed to another crafter since roll 1."


def test_a_roll_that_an_earlier_correction_dropped_no_longer_counts(hourly):
    bow(hourly, "4,4", price=3, hours=1)
    hourly.do(c.EditJob(job="bow", crafter="Tobin"))
    hourly.do(c.EditJob(job="bow", crafter="Mira"))
    hourly.do(c.Work(who="Mira", dice="4,4,4,4"))
    hourly.do(fix("6,6", roll=2))
    assert (
        cause(hourly, fix("5,5", roll=3))
        == "Mira's roll 3 no longer counts, because of an earlier correction."
    )
    assert cause(hourly, fix("5,5", roll=1)) == "bow #1 has passed to another crafter since roll 1."


def test_the_preview_and_the_log_give_the_old_and_new_roll_and_progress(hourly):
    bow(hourly, "4,4,3,4", hours=2)
    shown = hourly.preview(fix("6,6", roll=1))
    assert shown.summary == "Mira's roll 1, for bow, changes from 4 and 4 to 6 and 6."
    before, after, progress = shown.lines[:3]
    assert (before[:7], "4 + 4" in before, after[:6], "6 + 6" in after) == ("Before:", True, "After:", True)
    assert progress == "The job will stand at 6 of 30 cp, instead of 2 of 30 cp."
    done = hourly.do(fix("6,6", roll=1))
    assert done.summary == "Mira's roll 1 was 6 and 6, not 4 and 4."
    assert done.lines[2:] == ["The job now stands at 6 of 30 cp. It was at 2 of 30 cp."]


def test_a_correction_to_the_same_outcome_makes_no_difference(hourly):
    bow(hourly, "4,4", hours=1)
    assert not any("will stand" in line for line in notes(hourly, fix("3,4")))
    assert hourly.do(fix("3,4")).lines[-1] == "That makes no difference to bow #1."


def test_a_correction_finishes_a_job_and_another_reopens_it(hourly):
    bow(hourly, "4,4,4,4", price=3, hours=2)
    assert "The job will be finished." in notes(hourly, fix("5,5", roll=1))
    assert hourly.do(fix("5,5", roll=1)).lines[-2:] == [
        "The job is now finished. Mira worked 1 h less. Mira gets 1 cp of materials.",
        "Mira finishes bow #1 in 1 h. Item 1 is intact, amateurish, worth 3 cp.",
    ]
    assert "The job will stand at 2 of 3 cp." in notes(hourly, fix("4,4", roll=1))
    assert hourly.do(fix("4,4", roll=1)).lines[-1] == (
        "The job is not finished after all. It stands at 2 of 3 cp. Mira no longer has bow #1. "
        "Mira worked 1 h more. Mira pays 1 cp of materials."
    )


def test_a_correction_says_how_the_item_changes_only_if_it_does(hourly):
    bow(hourly, "5,5", price=3)
    assert "is now" not in said(hourly, fix("5,4"))
    assert "Item 1 is now Mint, worth 3 cp. It was intact, amateurish, worth 3 cp." in said(
        hourly, fix("6,6")
    )


def test_an_item_that_a_correction_finishes_goes_to_market_once(hourly):
    hourly.do(c.SetMarket(pays="100%", takes=3))
    hourly.do(c.Start(who="Mira", name="bow", price=3, sell=True))
    hourly.do(c.Work(who="Mira", dice="4,4", hours=1))
    hourly.do(fix("5,5"))
    assert character(hourly, "Mira").coin == 503
    told = said(hourly, fix("5,4"))
    assert (character(hourly, "Mira").coin, "market" in told, "Item 1 is intact" in told) == (
        503,
        False,
        False,
    )


def test_work_that_waits_for_dice_asks_again_with_a_new_question(hourly):
    bow(hourly, "4,4", hours=2)
    (old,) = status(hourly).prompts
    (new,) = hourly.do(fix("5,5")).prompts
    assert new.id != old.id
    assert hourly.do(c.Answer(who="Mira", answer="4,4", prompt=new.id)).prompts == []


def test_no_roll_is_asked_for_once_the_hours_or_the_downtime_are_over(hourly):
    hourly.do(c.OpenDowntime(days="1 hour"))
    bow(hourly, "1,1")
    assert hourly.do(fix("4,4")).prompts == []
    hourly.do(c.ExtendDowntime(days=1))
    hourly.do(c.Work(who="Mira", dice="4,4"))
    hourly.do(c.CloseDowntime())
    assert hourly.do(fix("5,5")).prompts == []


def test_a_proposed_correction_keeps_to_the_roll_that_was_last(hourly):
    bow(hourly, "4,4", hours=1)
    assert "For the GM to allow: dice 3, 4." in notes(hourly.as_player("Mira"), fix("3,4"))
    hourly.as_player("Mira").do(fix("3,4"))
    hourly.do(c.Start(who="Mira", name="cup", price=30))
    hourly.do(c.Work(who="Mira", job="cup", dice="5,5", hours=1))
    assert "Mira's roll 1 was 3 and 4, not 4 and 4." in said(hourly, c.Approve(proposal="1"))


def test_a_new_bad_thing_on_the_last_roll_asks_for_real_dice_and_adds_no_hours(hourly):
    bow(hourly, "4,4", hours=1)
    hourly.do(fix("1,1"))
    assert [prompt.count for prompt in hourly.do(c.Answer(who="Mira", answer="waste")).prompts] == [3]
    assert hourly.do(c.Answer(who="Mira", answer="1,1,1")).prompts == []
    assert character(hourly, "Mira").hours_worked == 1


def test_only_the_rolls_that_change_are_shown_and_logged_again(hourly):
    bow(hourly, "4,4,3,4,5,5", hours=3)
    shown = [
        line for line in hourly.preview(fix("6,6", roll=2)).lines if line.startswith(("Before", "After"))
    ]
    assert ["hour 2" in line for line in shown] == [True, True]
    hourly.do(fix("6,6", roll=2))
    rolls = [(event.throw.answer, bool(event.void)) for event in hourly.log().events if event.throw]
    assert rolls == [((4, 4), False), ((3, 4), True), ((5, 5), False), ((6, 6), False)]


def test_a_choice_is_shown_with_the_roll_that_raised_it(hourly):
    bow(hourly, "1,1", hours=1)
    hourly.do(c.Answer(who="Mira", answer="tools"))
    headings = [line.partition(":")[0] for line in hourly.preview(fix("4,4")).lines]
    assert headings[:3] == ["Before", "Before", "After"]


def test_no_roll_is_asked_for_after_the_work_was_stopped(hourly):
    bow(hourly, "1,1", hours=3)
    hourly.do(c.Answer(who="Mira", answer="stop"))
    assert hourly.do(fix("4,4")).prompts == []
