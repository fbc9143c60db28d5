import csv

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import state, who


@pytest.fixture
def bow(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30, choices={"bad_thing": "waste"}))
    return hourly


def rolls(campaign):
    return [
        (line.throw.answer, line.void, line.throw.again)
        for line in campaign.log(limit=500).events
        if line.throw and line.throw.turn
    ]


def test_undo_restores_everything_and_redo_keeps_the_dice(bow):
    before = state(bow)
    bow.do(c.Work(who="Mira"))
    after, rolled = state(bow), rolls(bow)
    bow.do(c.Undo())
    assert state(bow) == before
    assert {void for _, void, _ in rolls(bow)} == {"undone"}
    bow.do(c.Redo())
    assert (state(bow), rolls(bow)) == (after, rolled)
    assert [line.kind for line in bow.log(limit=2).events] == ["undo", "redo"]


def test_a_roll_made_again_after_an_undo_is_marked_even_on_a_new_job(bow):
    bow.do(c.Work(who="Mira", hours=1, dice="3,3"))
    for command in (
        c.Undo(),
        c.Undo(),
        c.Start(who="Mira", name="bow", price=30),
        c.Work(who="Mira", hours=2, dice="6,6,5,5"),
    ):
        bow.do(command)
    assert [again for *_, again in rolls(bow)] == [False, True, False]


def test_typed_and_virtual_dice_are_told_apart(bow):
    bow.do(c.Work(who="Mira", hours=1, dice="3,3"))
    bow.do(c.Work(who="Mira", hours=1, seed=0))
    assert [line.marks for line in bow.log().events if line.throw] == [["typed roll 1"], ["virtual roll 2"]]


def test_an_earlier_command_can_be_undone_unless_a_later_one_built_on_it(bow):
    gift = bow.do(c.Adjust(who="Tobin", coin="+9", reason="found")).command
    worked = bow.do(c.Work(who="Mira", hours=1, dice="3,3")).command
    bow.do(c.Undo(command=gift))
    assert (who(bow, "Tobin").coin, who(bow, "Mira").hours_worked) == (0, 1)
    later = bow.do(c.Work(who="Mira", hours=1, dice="3,3")).command
    with pytest.raises(cw.Illegal, match=f"{later}: Mira's 1 hour of work on bow"):
        bow.do(c.Undo(command=worked))


def test_what_a_job_relies_on_cannot_be_undone_from_under_it(workshop):
    hired = workshop.do(c.Hire(name="Tam", ml=50, wage=1)).command
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Tam"]))
    for command in (hired, hired - 2):
        assert "takes on Dagger" in str(workshop.check(c.Undo(command=command)))


def test_redo_is_refused_once_things_have_moved_on(bow):
    bow.do(c.Adjust(who="Tobin", coin="+9", reason="found"))
    spent = bow.do(c.BuyMaterials(who="Tobin", amount=9)).command
    bow.do(c.Undo())
    bow.do(c.Undo())
    assert "9 cp more than Tobin has" in str(bow.check(c.Redo(command=spent)))
    bow.do(c.Redo())
    bow.do(c.Give(who="Tobin", to="Mira", coin=9))
    assert "9 cp more than Tobin has" in str(bow.check(c.Redo()))


def test_undoing_a_rename_cannot_make_two_of_one_name(hourly):
    renamed = hourly.do(c.EditCharacter(who="Mira", name="Mirabel")).command
    hourly.do(c.AddCharacter(name="mira", edu=0, dex=0))
    assert "mira joins" in str(hourly.check(c.Undo(command=renamed)))


def test_the_founding_of_a_campaign_cannot_be_undone(tmp_path):
    assert "nothing to undo" in str(cw.Campaign.new(tmp_path / "c.craft", "hourly").check(c.Undo()))


def test_a_corrected_roll_does_not_keep_the_old_loss(bow):
    bow.do(c.Work(who="Mira", hours=3, dice="4,4,1,1,6,6,6,5,5"))
    wrong = state(bow)
    assert who(bow, "Mira").materials == 279
    assert "Mira gets 18 cp of materials" in bow.do(c.Correct(who="Mira", dice="6,6", roll=2)).lines[-1]
    assert (who(bow, "Mira").materials, who(bow, "Mira").jobs[0].progress) == (297, "9 of 30 cp")
    assert bow.money().by_reason == {"starting out": 500}
    bow.do(c.Correct(who="Mira", dice="3,3"))
    assert who(bow, "Mira").jobs[0].progress == "7 of 30 cp"
    bow.do(c.Undo())
    bow.do(c.Undo())
    assert state(bow) == wrong
    assert bow.verify()


def test_correcting_a_test_reworks_the_item(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", choices={"fast": 0}))
    workshop.do(c.Work(who="Brand", dice="90,1"))
    assert "Roll 2d10 more" in workshop.check(c.Correct(who="Brand", dice="09", roll=1)).cause
    workshop.do(c.Correct(who="Brand", dice="09", roll=1, then="1,9"))
    assert (who(workshop, "Brand").hours_worked, [item.value for item in workshop.items().items]) == (
        35,
        [72],
    )


def test_virtual_dice_cannot_be_corrected(bow):
    bow.do(c.Work(who="Mira", hours=1))
    assert "no typed roll" in str(bow.check(c.Correct(who="Mira", dice="6,6")))


def test_the_log_filters_by_character_job_and_day_through_a_rename(bow):
    bow.do(c.Work(who="Mira", hours=9, outcomes=["partial"] * 9))
    bow.do(c.EditCharacter(who="Mira", name="Mirabel"))
    assert len(bow.log(who="Tobin").events) == 1
    assert len(bow.log(who="Mirabel").events) == 14
    assert [line.kind for line in bow.log(job="bow", day=2).events] == ["roll", "stint"]


def test_the_ledger_adds_up_and_names_stay_text(hourly):
    for name in ('=HYPERLINK("x")', "007"):
        hourly.do(c.AddCharacter(name=name, edu=0, dex=0, coin=5))
    hourly.do(c.BuyMaterials(who="Mira", amount=20))
    hourly.do(c.Give(who="Mira", to="Tobin", coin=1))
    hourly.do(c.Undo())
    rows = list(csv.DictReader(hourly.ledger().splitlines()))
    assert [(r["holder"], r["amount (cp)"], r["balance (cp)"]) for r in rows if r["what"] == "coin"] == [
        ("Mira", "500", "500"),
        ('\'=HYPERLINK("x")', "5", "5"),
        ("'007", "5", "5"),
        ("Mira", "-20", "480"),
    ]
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_a_repeated_request_acts_once(bow):
    first, second = (bow.do(c.Work(who="Mira", hours=1), request_id="tap") for _ in range(2))
    assert (first.lines, who(bow, "Mira").hours_worked) == (second.lines, 1)


def test_a_correction_reaches_through_the_answers_that_followed(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(c.Work(who="Mira", hours=3, dice="1,1"))
    for answer in ("tools", "3,3", "5,5"):
        hourly.do(c.Answer(who="Mira", answer=answer))
    wrong = state(hourly)
    hourly.do(c.Correct(who="Mira", dice="6,6", roll=1))
    assert (who(hourly, "Mira").coin, who(hourly, "Mira").jobs[0].progress) == (500, "9 of 30 cp")
    assert hourly.verify()
    hourly.do(c.Undo())
    assert (state(hourly), hourly.money().by_reason["tools"]) == (wrong, -10)


def test_a_corrected_item_keeps_its_number(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=3))
    hourly.do(c.Work(who="Mira", dice="5,5"))
    hourly.do(c.Correct(who="Mira", dice="6,6"))
    assert [(item.number, item.conditions) for item in hourly.items().items] == [(1, ("mint",))]


def test_a_prompt_for_real_dice_outlasts_another_work_which_logs_nothing(bow):
    asked = bow.do(c.Work(who="Mira", hours=3, real=True)).prompts
    again = bow.do(c.Work(who="Mira"))
    assert (again.command, again.prompts) == (None, asked)
    assert (bow.do(c.Work()).prompts[0].kind, who(bow, "Mira").hours_worked) == ("roll", 0)
