"""What a helper is told, and what becomes of their own work, when a joint job moves."""

import pytest

from craftwright import commands as c
from tests.support import who

PLOUGHSHARE = c.Start(who="Sela", name="ploughshare", assistants=["Brand"])


@pytest.fixture
def forge(workshop):
    workshop.do(c.AddCharacter(name="Sela", skills={"metalcraft": 60}, coin="£2"))
    workshop.do(c.OpenDowntime(days=30))
    return workshop


def test_a_helper_is_told_the_hours_that_agreeing_books(forge):
    forge.as_player("Sela").do(PLOUGHSHARE)
    assert "books up to 90 h for Brand" in forge.status().proposals[0].detail


def test_a_joint_job_ends_no_later_for_its_helpers_own_work(forge):
    forge.do(PLOUGHSHARE)
    forge.do(c.Start(who="Brand", name="broadsword"))
    day = who(forge, "Sela").jobs[0].finish_day
    forge.do(c.Work(who="Brand", dice="35"))
    assert who(forge, "Sela").jobs[0].finish_day == day == 7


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


def test_a_correction_that_would_drop_anothers_dice_needs_their_word(forge):
    forge.do(PLOUGHSHARE)
    forge.do(c.Start(who="Brand", name="broadsword"))
    forge.do(c.Start(who="Brand", name="glaive"))
    forge.do(c.Work(who="Sela", dice="15", choices={"fast": 3}))
    forge.do(c.Work(who="Brand", dice="35,1,35,1", choices={"fast": 3}))
    forge.as_player("Sela").do(c.Correct(who="Sela", dice="100"))
    (proposal,) = forge.status().proposals
    assert proposal.waits_for == "the GM and Brand"
    assert "of Brand's no longer fitted" in proposal.detail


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
    assert "no longer tracks bow" in plan.card.notes[0]
    tobin.start_plan(plan)
    detail = hourly.status().proposals[0].detail
    assert all(part in detail for part in ("Mira hands 45 cp to Tobin", "plate 45 cp", "replaces the kept"))
