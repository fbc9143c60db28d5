"""What a helper is told, and what becomes of their own work, when a joint job moves."""

import pytest

from craftwright import commands as c
from tests.support import state, who

PLOUGHSHARE = c.Start(who="Sela", name="ploughshare", assistants=["Brand"])


@pytest.fixture
def forge(workshop):
    workshop.do(c.AddCharacter(name="Sela", skills={"metalcraft": 60}, coin="£2"))
    workshop.do(c.OpenDowntime(days=30))
    return workshop


def test_a_helper_is_told_the_hours_that_agreeing_books(forge):
    forge.as_player("Sela").do(PLOUGHSHARE)
    assert "up to 90 hours of Brand's time" in forge.status().proposals[0].detail


def test_a_joint_job_ends_no_later_for_its_helpers_own_work(forge):
    forge.do(PLOUGHSHARE)
    forge.do(c.Start(who="Brand", name="broadsword"))
    day = who(forge, "Sela").jobs[0].finish_day
    forge.do(c.Work(who="Brand", dice="35"))
    assert who(forge, "Sela").jobs[0].finish_day == day == 6


def test_a_crafters_own_work_leaves_the_coin_that_their_booked_job_may_need(workshop):
    workshop.do(c.AddCharacter(name="Sela", skills={"metalcraft": 60}, coin=37))
    workshop.do(c.AddWorkshop(name="Smithy", stars=3, kinds=["metalcraft"], rent=10))  # 1d an hour.
    workshop.do(c.SetArticle(name="Pin", design={"trade": "metalwork", "materials": 10, "hours": 10}))
    workshop.do(c.OpenDowntime(days=2))
    workshop.do(c.Start(who="Brand", name="broadsword", assistants=["Isolde"]))
    # The first pin waits for Brand. At worst it takes 15 hours, so it holds 15d for rent.
    workshop.do(c.Start(who="Sela", name="pin", workshop="Smithy", assistants=["Brand"]))
    workshop.do(c.Start(who="Sela", name="pin", workshop="Smithy"))
    workshop.do(c.Work(who="Sela", seed=1))
    sela = who(workshop, "Sela")
    assert (sela.coin, sela.hours_worked) == (15, 2)


def finish_both(forge, ploughshare):
    """Brand's diamonds wait while Sela finishes, and his sword then takes the hours that she released."""
    forge.do(PLOUGHSHARE)
    forge.do(c.Start(who="Brand", name="broadsword"))
    forge.do(c.Work(who="Brand", dice="35"))
    forge.do(c.Work(who="Sela", dice=ploughshare, choices={"fast": 3}))
    forge.do(c.Answer(who="Brand", answer="0"))
    forge.do(c.Answer(who="Brand", answer="1,2,3,9"))


def test_a_correction_keeps_the_dice_of_a_helpers_own_job(forge):
    finish_both(forge, "11")
    sword = forge.item("broadsword").item
    forge.do(c.Correct(who="Sela", dice="12"))
    assert forge.item("broadsword").item == sword
    forge.verify()


def test_a_correction_that_takes_a_helpers_hours_needs_their_word_and_leaves_their_items(forge):
    forge.do(c.CloseDowntime())
    forge.do(c.OpenDowntime(days=60))
    forge.do(PLOUGHSHARE)
    forge.do(c.Start(who="Brand", name="broadsword"))
    forge.do(c.Start(who="Brand", name="glaive"))
    forge.do(c.Work(who="Sela", dice="15", choices={"fast": 3}))
    forge.do(c.Work(who="Brand", dice="35,1,35,1", choices={"fast": 3}))
    forge.as_player("Sela").do(c.Correct(who="Sela", dice="100"))
    (proposal,) = forge.status().proposals
    assert proposal.waits_for == "the GM and Brand"
    items = forge.items("Brand").items
    forge.do(c.Approve(proposal="1"))
    forge.as_player("Brand").do(c.Approve(proposal="1"))
    assert (len(items), forge.items("Brand").items) == (2, items)


def test_a_correction_leaves_later_jobs_and_later_coin_out_of_it(hourly):
    hourly.do(c.OpenDowntime(days=5, friendly=True))
    hourly.do(c.Adjust(who="Tobin", materials=2, reason="found"))
    hourly.do(c.Start(who="Tobin", name="bow", price=50))
    hourly.do(c.Work(who="Tobin", dice="4,4,4,4"))
    hourly.do(c.Start(who="Mira", name="knife", price=4))
    hourly.do(c.Work(who="Mira", dice="6,4,4,4"))
    hourly.do(c.Start(who="Mira", name="bow", price=50))
    hourly.do(c.Give(who="Mira", to="Tobin", coin=20))
    hourly.do(c.Correct(who="Mira", dice="6,6"))
    hourly.do(c.Correct(who="Tobin", dice="6,6"))
    assert (hourly.item("knife").item.state, hourly.status().prompts) == ("Mint", [])
    assert [(who(hourly, name).hours_worked, who(hourly, name).coin) for name in ("Mira", "Tobin")] == [
        (2, 480),
        (2, 20),
    ]


def test_a_correction_leaves_the_jobs_that_were_booked_since(forge):
    forge.do(c.Start(who="Brand", name="broadsword", choices={"fast": 0}))
    forge.do(c.Work(who="Brand", dice="35,1,2,3,9"))
    forge.do(c.Adjust(who="Sela", coin=500, reason="a loan"))
    forge.do(c.Start(who="Sela", name="ploughshare", count=3, assistants=["Brand"]))
    before, value = who(forge, "Sela"), forge.item("broadsword").item.value
    forge.do(c.Correct(who="Brand", dice="1,1,1,1"))
    assert who(forge, "Sela") == before
    assert forge.item("broadsword").item.value > value


def test_what_was_just_undone_can_be_redone(hourly):
    for name, price in (("knife", 4), ("bow", 9)):
        hourly.do(c.Start(who="Mira", name=name, price=price))
    for command in (c.Work(who="Mira", real=True), c.Abandon(job="bow"), c.Answer(who="Mira", answer="6,6")):
        hourly.do(command)
    before = state(hourly)
    hourly.do(c.Undo())
    hourly.do(c.Redo())
    assert state(hourly) == before


def test_a_joint_job_that_cannot_be_paid_for_delays_no_forecast(forge):
    forge.do(c.Give(who="Sela", to="Brand", coin="all"))
    forge.do(PLOUGHSHARE.model_copy(update={"queue": True, "count": 9}))
    assert forge.do(c.Start(who="Brand", name="dagger", choices={"fast": 0})).warnings == []
    dagger = who(forge, "Brand").jobs[0]
    assert (dagger.finish_day, dagger.p_done) == (4, pytest.approx(1))


def test_planning_again_gives_no_worse_a_plan(forge):
    forge.do(c.Give(who="Isolde", to="Sela", coin="all"))
    forge.do(c.Remove(character="Isolde"))
    forge.do(c.EditCharacter(who="Brand", skills={"metalcraft": 45}))
    first = forge.outfit("ploughshare (make only)", "spade (+1)")
    forge.start_plan(first)
    assert forge.outfit().p_ready == pytest.approx(first.p_ready)


def test_advice_marks_the_splits_that_overrun_the_downtime(workshop):
    workshop.do(c.OpenDowntime(days=21))
    workshop.do(c.Start(who="Brand", name="broadsword"))
    workshop.do(c.Work(who="Brand", dice="35"))
    late = [option.answer for option in workshop.advise("broadsword").options if "too long" in option.figures]
    assert late == ["0", "1"]


def test_a_proposed_plan_says_who_pays_and_which_list_it_replaces(hourly):
    hourly.start_plan(hourly.outfit("bow=60", within="20 days"))
    tobin = hourly.as_player("Tobin")
    plan = tobin.outfit("plate=45 (for Tobin)", within="1 h")
    assert "would lose bow" in plan.card.notes[0]
    tobin.start_plan(plan)
    detail = hourly.status().proposals[0].detail
    for part in ("Mira pays 45 cp.", "Tobin gets plate", "wish list, which would lose bow"):
        assert part in detail
