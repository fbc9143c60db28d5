"""Giving an order to work, and answering its questions."""

import pytest

from craftwright import commands as c
from tests.campaign.commands.asking import cause, needs, refusal, said, status
from tests.support import character


@pytest.fixture
def busy(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=100))
    return hourly


def answer(words, **more):
    return c.Answer(who="Mira", answer=words, **more)


def test_work_needs_a_job(hourly):
    assert str(hourly.check(c.Work())) == "No one has a job. Start one first."
    assert str(hourly.check(c.Work(who="Mira"))) == "Mira has no job. Start one first."
    assert cause(hourly, answer("4,4")) == "Mira has not been asked anything."
    assert cause(hourly, answer("4,4", prompt="1.1")) == "That question has been answered, or has moved on."


def test_a_helper_is_pointed_to_the_first_three_jobs_that_they_help_with(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"], count=4))
    assert refusal(workshop, c.Work(who="Isolde", job="1")) == ("Dagger #1 is Brand's to work.", "job")
    jobs = "Brand's Dagger #1, Brand's Dagger #2 and Brand's Dagger #3"
    assert (
        workshop.check(c.Work(who="Isolde")).remedy == f"Their help with {jobs} is spent when that is worked."
    )


def test_typed_dice_a_job_and_a_habit_belong_to_one_crafter(busy):
    for options in ({"dice": "4,4"}, {"outcomes": "success"}, {"job": "bow"}):
        assert refusal(busy, c.Work(**options)) == ("Typed dice, or one job, belong to one crafter.", "who")
    for options in ({"who": "Mira"}, {"real": True}):
        assert refusal(busy, c.Work(keep_dice=True, **options))[1] == "keep_dice"
    busy.do(c.Work(who="Mira", real=True, keep_dice=True))
    assert character(busy, "Mira").real_dice


def test_an_order_for_one_downtime_is_refused_in_another(busy):
    assert busy.check(c.Work(downtime=0, hours=1)) is None
    assert cause(busy, c.Work(downtime=1)) == "That downtime is over."
    busy.do(c.OpenDowntime(days=1))
    assert cause(busy, c.Work(downtime=0)) == "A downtime has opened since then."


def test_the_preview_names_who_works_on_what(busy):
    busy.do(c.Give(who="Mira", to="Tobin", materials=5))
    busy.do(c.Start(who="Tobin", name="cup", price=5))
    assert busy.preview(c.Work(who="Mira", hours=1)).summary == "Mira works on bow."
    assert busy.preview(c.Work(hours=1)).summary == "Mira and Tobin work on bow and cup."


def test_a_day_of_work_is_each_crafters_own_day(busy):
    busy.do(c.Adjust(who="Tobin", materials="+50", reason="loot"))
    busy.do(c.EditCharacter(who="Tobin", day_hours=3))
    busy.do(c.Start(who="Tobin", name="cup", price=100))
    for _ in range(2):
        busy.do(c.Work(hours="1 day", seed=1, choices={"bad_thing": "injury"}))
    assert [each.hours_worked for each in status(busy).characters] == [16, 6]


def test_a_player_may_not_type_or_roll_real_dice_if_the_gm_requires_virtual_ones(busy):
    busy.do(c.OpenDowntime(days=1))
    busy.do(c.Work(who="Mira", real=True))
    busy.do(c.Configure(virtual_only=True))
    mira = busy.as_player("Mira")
    typed = [c.Work(who="Mira", **how) for how in ({"dice": "4,4"}, {"outcomes": "success"}, {"real": True})]
    for command in (*typed, answer("4,4")):
        assert cause(mira, command) == "The GM requires virtual dice."
    for command in (c.Work(who="Mira", real=False), answer("virtual"), answer("stop"), answer("Rest")):
        assert mira.check(command) is None


def test_between_downtimes_a_player_may_only_resume_without_asking(busy):
    resume = c.Work(who="Mira")
    assert needs(busy, "Mira", resume) == ["gm"]
    busy.do(c.Work(who="Mira", real=True, hours=2))
    assert needs(busy, "Mira", resume) == []
    for more in ({"hours": 1}, {"job": "bow"}):
        assert needs(busy, "Mira", c.Work(who="Mira", **more)) == ["gm"]
    busy.do(c.OpenDowntime(days=1))
    busy.do(c.CloseDowntime())
    assert needs(busy, "Mira", resume) == ["gm"]
    busy.do(c.Configure(free_time=True))
    assert needs(busy, "Mira", resume) == []


def test_resumed_work_keeps_its_hours_unless_new_ones_are_given(busy):
    steady = {"who": "Mira", "real": False, "seed": 1, "choices": {"bad_thing": "injury"}}
    for hours, total in ((None, 2), (5, 7)):
        busy.do(c.Work(who="Mira", real=True, hours=2))
        busy.do(c.Work(**steady, hours=hours))
        assert character(busy, "Mira").hours_worked == total


def test_asking_the_same_question_again_logs_nothing(busy):
    order = c.Work(who="Mira", real=True, hours=2)
    assert busy.do(order).command
    again = busy.do(order)
    assert (again.command, again.summary) == (None, "The work still waits.")
    assert busy.do(c.Work(who="Mira", real=True, hours=3)).command


def test_faces_that_cannot_be_used_are_refused_with_the_reason(busy):
    def fault(dice, hours):
        return str(busy.check(c.Work(who="Mira", dice=dice, hours=hours)))

    assert fault("4,4,4", 2).startswith("The faces ran out part-way through 2d6")
    assert "The work stopped at a choice" in fault("1,1,4,4", 2)
    assert "The work ended before they were needed." in fault("4,4,4,4", 1)
    assert busy.check(c.Work(who="Mira", dice="4,4,4,4", hours=1, hold_dice=True))


def test_held_faces_are_used_after_the_question_and_any_left_over_are_named(busy):
    busy.do(c.Work(who="Mira", dice="1,1,4,4,5,6", hours=2, hold_dice=True))
    assert "These were typed but never needed: 5, 6." in said(busy, answer("tools"))
    assert character(busy, "Mira").hours_worked == 2


def test_a_choice_is_kept_only_when_asked(busy):
    busy.do(c.Work(who="Mira", dice="1,1", hours=4))
    assert refusal(busy, answer("roll-the-rest")) == ("bow #1 waits for a choice, not for dice.", "answer")
    busy.do(answer("tools"))
    assert [prompt.kind for prompt in busy.do(answer("1,1")).prompts] == ["choice"]
    busy.do(answer("tools", always=True))
    assert [prompt.kind for prompt in busy.do(answer("1,1")).prompts] == ["roll"]
    assert character(busy, "Mira").coin == 470


def test_the_rest_is_rolled_on_request(busy):
    busy.do(c.Work(who="Mira", real=True, hours=3, choices={"bad_thing": "injury"}))
    assert busy.do(answer("Roll the rest")).prompts == []
    assert character(busy, "Mira").hours_worked == 3


def test_stopping_withdraws_a_roll_but_a_bad_thing_must_still_be_settled(busy):
    stops = "Mira stops work on bow #1."
    busy.do(c.Work(who="Mira", real=True, hours=3))
    assert busy.preview(answer("stop")).summary == stops
    assert (said(busy, answer("STOP")), status(busy).prompts) == (stops, [])
    busy.do(c.Work(who="Mira", dice="1,1", hours=2))
    assert said(busy, answer("stop")) == f"{stops} The last question still needs an answer."
    busy.do(answer("waste"))
    assert refusal(busy, answer("stop")) == ("The work stops as soon as this is answered.", "answer")
    assert busy.do(answer("1,1,1")).prompts == []
    assert character(busy, "Mira").hours_worked == 1


def test_an_answer_after_its_downtime_settles_the_question_and_does_no_more_work(busy):
    busy.do(c.OpenDowntime(days=1))
    busy.do(c.Work(who="Mira", dice="1,1"))
    busy.do(c.CloseDowntime())
    assert busy.do(answer("tools")).waits == [
        "That work began in a downtime that is over, so it stops here. Start working again to go on."
    ]


def test_work_that_the_gm_agrees_to_leaves_out_jobs_started_since(hourly):
    for name in ("bow", "cup"):
        hourly.do(c.Start(who="Mira", name=name, price=2, choices={"bad_thing": "injury"}))
    hourly.as_player("Mira").do(c.Work(who="Mira", seed=1))
    hourly.do(c.Start(who="Mira", name="pot", price=2))
    hourly.do(c.Approve(proposal="1"))
    assert [job.name for job in character(hourly, "Mira").jobs] == ["pot"]


def test_the_preview_of_work_that_waits_at_the_same_question_still_names_the_job(busy):
    order = c.Work(who="Mira", real=True, hours=2)
    busy.do(order)
    assert busy.preview(order).summary == "Mira works on bow."


def test_a_goal_is_checked_against_the_job_that_is_worked_first(workshop):
    workshop.do(c.EditCharacter(who="Brand", skills={"herblore": 60}))
    for name in ("dagger", "mild potion"):
        workshop.do(c.Start(who="Brand", name=name, queue=True))
    assert workshop.check(c.Work(who="Brand", hours=1, choices={"quality": 12})) is None
    assert refusal(workshop, c.Work(who="Brand", hours=1, choices={"quality": "fine"}))[1] == "quality"


def test_always_taking_the_best_choice_is_kept_as_such(busy):
    busy.do(c.Work(who="Mira", dice="1,1", hours=1))
    busy.do(answer("best", always=True))
    with busy.view() as view:
        assert view.job("bow").choices == {"bad_thing": ["best"]}


def test_a_player_answers_an_ordinary_choice_without_the_gm(busy):
    busy.do(c.Work(who="Mira", dice="1,1", hours=1))
    busy.do(c.Configure(virtual_only=True))
    assert needs(busy, "Mira", answer("tools")) == []


def test_a_player_needs_the_gm_to_shift_a_roll_but_not_to_leave_it(workshop):
    workshop.do(c.Configure(fate=True))
    workshop.do(c.Start(who="Brand", name="dagger"))
    workshop.do(c.Work(who="Brand", dice="35"))
    assert needs(workshop, "Brand", c.Answer(who="Brand", answer="0")) == []
    assert needs(workshop, "Brand", c.Answer(who="Brand", answer="+1")) == ["gm"]


def test_undo_takes_back_an_order_together_with_its_answers(busy):
    order = busy.do(c.Work(who="Mira", real=True, hours=1))
    assert busy.do(answer("4,4")).command == order.command
    busy.do(c.Undo())
    assert (character(busy, "Mira").hours_worked, status(busy).prompts) == (0, [])


def test_the_log_keeps_what_was_asked_with_ids_in_place_of_names(busy):
    busy.do(c.OpenDowntime(days=1))
    asked = []
    for order in (c.Work(who="mira", job="bow", real=True), c.Work(hours=1, seed=1)):
        number = busy.do(order).command
        with busy.view() as view:
            ((entry, _),) = view.storage.entries(number)
        asked.append(entry.request)
    assert asked == [
        {"who": "character:1", "job": "job:1", "real": True, "downtime": 1},
        {"who": None, "job": None, "hours": 1, "seed": 1, "downtime": 1},
    ]
