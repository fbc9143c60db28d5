"""Jobs that pass to another crafter, heirs, shares of the stash and notes on items."""

import random

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import data, ok, state, who


def held(campaign, name):
    return [(item.name, item.count) for item in campaign.items(name).items]


@pytest.fixture
def half_a_bow(hourly):
    hourly.do(c.Adjust(who="Tobin", materials=50, reason="stock"))
    hourly.do(c.Start(who="Mira", name="bow", price=30))
    hourly.do(c.Work(who="Mira", hours=2, dice="4,4,5,5"))
    return hourly


def test_the_new_crafter_finishes_the_job_with_their_own_hours_and_stock(half_a_bow):
    progress = who(half_a_bow, "Mira").jobs[0].progress
    ok("-c hourly.craft job bow --crafter tobin")
    assert who(half_a_bow, "Tobin").jobs[0].progress == progress
    half_a_bow.do(c.Work(who="Tobin", seed=1, choices={"bad_thing": "injury"}))
    mira, tobin = who(half_a_bow, "Mira"), who(half_a_bow, "Tobin")
    assert (mira.jobs, mira.hours_worked, mira.materials) == ([], 2, 298)
    assert tobin.materials == 50 - tobin.hours_worked < 50
    assert held(half_a_bow, "Tobin") == [("bow", 1)]
    ok("-c hourly.craft verify")


@pytest.mark.parametrize(("asks", "agrees"), [("Mira", "Tobin"), ("Tobin", "Mira")])
def test_a_job_passes_only_when_both_crafters_agree(half_a_bow, asks, agrees):
    half_a_bow.as_player(asks).do(c.EditJob(job="bow", crafter="Tobin"))
    assert half_a_bow.status().proposals[0].waits_for == agrees
    assert not who(half_a_bow, "Tobin").jobs
    half_a_bow.as_player(agrees).do(c.Approve(proposal="1"))
    assert who(half_a_bow, "Tobin").jobs
    assert "already" in str(half_a_bow.check(c.EditJob(job="bow", crafter="Tobin")))


def test_a_bad_thing_cannot_be_passed_on(half_a_bow):
    half_a_bow.do(c.Work(who="Mira", hours=1, dice="1,1"))
    assert "Bad Thing" in str(half_a_bow.check(c.EditJob(job="bow", crafter="Tobin")))


def test_correcting_the_new_crafters_roll_leaves_the_earlier_work_alone(half_a_bow):
    half_a_bow.do(c.EditJob(job="bow", crafter="Tobin"))
    half_a_bow.do(c.Work(who="Tobin", hours=2, dice="6,6,4,4"))
    right = who(half_a_bow, "Tobin").jobs[0].progress
    half_a_bow.do(c.Undo())
    half_a_bow.do(c.Work(who="Tobin", hours=2, dice="3,3,4,4"))
    assert who(half_a_bow, "Tobin").jobs[0].progress != right
    half_a_bow.do(c.Correct(who="Tobin", dice="6,6", roll=1))
    assert who(half_a_bow, "Tobin").jobs[0].progress == right
    assert (who(half_a_bow, "Mira").hours_worked, who(half_a_bow, "Tobin").hours_worked) == (2, 2)
    assert "passed to another crafter" in str(half_a_bow.check(c.Correct(who="Mira", dice="6,6", roll=1)))


def test_undoing_a_handover_lets_the_first_crafter_correct_again(half_a_bow):
    before = state(half_a_bow)
    half_a_bow.do(c.EditJob(job="bow", crafter="Tobin"))
    half_a_bow.do(c.Undo())
    assert state(half_a_bow) == before
    assert half_a_bow.check(c.Correct(who="Mira", dice="6,6", roll=1)) is None


def test_the_test_is_made_on_the_new_crafters_skill(workshop):
    workshop.do(c.EditCharacter(who="Isolde", skills={"mineralogy": 30}))
    own = workshop.forecast(c.Start(who="Isolde", name="dagger"))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Work(who="Brand", hours=2))
    workshop.do(c.EditJob(job="dagger", crafter="Isolde"))
    assert who(workshop, "Isolde").jobs[0].helpers == {}
    assert data("-c workshop.craft odds dagger")["p_flawed"] == own.p_flawed
    workshop.do(c.Work(who="Isolde", real=True))
    workshop.do(c.Answer(who="Isolde", answer="41"))
    workshop.do(c.Correct(who="Isolde", dice="42"))
    assert (who(workshop, "Brand").hours_worked, who(workshop, "Isolde").coin) == (2, 100)
    ok("-c workshop.craft verify")


def test_a_job_cannot_pass_after_its_test_or_to_someone_without_the_skill(workshop):
    workshop.do(c.AddCharacter(name="Pip", skills={"fletching": 40}))
    workshop.do(c.Start(who="Brand", name="dagger"))
    assert "Pip cannot take over" in str(workshop.check(c.EditJob(job="dagger", crafter="Pip")))
    workshop.do(c.Work(who="Brand", real=True))
    workshop.do(c.Answer(who="Brand", answer="5"))
    assert "has been rolled" in str(workshop.check(c.EditJob(job="dagger", crafter="Isolde")))


def test_an_heir_gets_everything_in_one_step_that_can_be_undone(half_a_bow):
    half_a_bow.do(c.AddItem(who="Mira", name="arrow", count=5))
    half_a_bow.do(c.Start(who="Tobin", name="cup", price=1, recipient="Mira"))
    before = state(half_a_bow)
    assert data("-c hourly.craft character remove Mira --heir Tobin --preview")["coin"]["Tobin"] == 500
    ok("-c hourly.craft character remove Mira --heir Tobin")
    (tobin,) = half_a_bow.status().characters
    assert (tobin.coin, tobin.materials, [job.name for job in tobin.jobs]) == (500, 348, ["cup", "bow"])
    half_a_bow.do(c.Work(who="Tobin", seed=1, choices={"bad_thing": "injury"}))
    assert held(half_a_bow, "Tobin") == [("arrow", 5), ("cup", 1), ("bow", 1)]
    ok("-c hourly.craft verify")
    half_a_bow.do(c.Undo())
    half_a_bow.do(c.Undo())
    assert state(half_a_bow) == before


def test_a_job_goes_on_when_its_helper_dies(workshop):
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Remove(character="Isolde", heir="stash"))
    assert (workshop.status().stash.coin, who(workshop, "Brand").jobs[0].helpers) == (100, {})
    workshop.do(c.Work(who="Brand", seed=1, choices={"fast": 0}))
    assert not who(workshop, "Brand").jobs


def test_an_heir_without_the_skill_keeps_the_job_to_pass_on(workshop):
    workshop.do(c.AddCharacter(name="Pip", skills={"fletching": 40}))
    workshop.do(c.OpenDowntime(days=5))
    workshop.do(c.EditCharacter(who="Isolde", skills={"mineralogy": 30}))
    workshop.do(c.Start(who="Brand", name="dagger", assistants=["Isolde"]))
    workshop.do(c.Remove(character="Brand", heir="Pip"))
    assert "lacks Weaponcraft" in who(workshop, "Pip").jobs[0].waits
    workshop.do(c.EditJob(job="dagger", crafter="Isolde"))
    assert who(workshop, "Isolde").jobs[0].waits is None


@pytest.mark.parametrize(("heir", "cause"), [("Mira", "own heir"), ("stash", "cannot work"), ("Zed", "Zed")])
def test_an_heir_who_cannot_inherit_is_refused(half_a_bow, heir, cause):
    assert cause in str(half_a_bow.check(c.Remove(character="Mira", heir=heir)))


def test_shares_are_equal_whole_coins_and_the_remainder_stays(workshop):
    rng = random.Random(1)
    workshop.do(c.AddCharacter(name="Pip", skills={"fletching": 40}))
    for _ in range(8):
        workshop.do(c.Adjust(who="stash", coin=rng.randint(3, 999) / 4, reason="loot"))
        before = workshop.status(forecasts=False)
        workshop.do(c.Share())
        after = workshop.status(forecasts=False)
        (each,) = {new.coin - old.coin for old, new in zip(before.characters, after.characters, strict=True)}
        assert divmod(before.stash.coin * 4, 3) == (each * 4, after.stash.coin * 4)


def test_a_players_share_waits_for_the_gm_and_keeps_to_the_sum_proposed(hourly):
    hourly.do(c.Adjust(who="stash", coin=11, reason="loot"))
    assert "only 11 cp" in str(hourly.check(c.Share(coin=12)))
    assert "too little" in str(hourly.check(c.Share(coin=1)))
    hourly.as_player("Tobin").do(c.Share())
    hourly.do(c.Adjust(who="stash", coin=100, reason="more loot"))
    hourly.do(c.Approve(proposal="1"))
    assert (who(hourly, "Tobin").coin, hourly.status().stash.coin) == (5, 101)


def test_a_note_sets_an_item_apart_and_goes_with_it(hourly):
    hourly.do(c.AddItem(who="Mira", name="dagger", count=3, value=30))
    assert isinstance(hourly.as_player("Tobin").check(c.NoteItem(item="dagger", note="Mine")), cw.Forbidden)
    hourly.as_player("Mira").do(c.NoteItem(item="dagger", note="Poisoned", count=1))
    assert [(item.count, item.note) for item in hourly.items().items] == [(2, ""), (1, "Poisoned")]
    assert "Poisoned" in str(hourly.check(c.Give(who="Mira", to="Tobin", item="dagger")))
    hourly.do(c.Give(who="Mira", to="Tobin", item="2"))
    assert "Poisoned" in ok("-c hourly.craft item show 2")
    hourly.do(c.Give(who="Tobin", to="Mira", item="2"))
    ok("-c hourly.craft item note 2")
    assert held(hourly, "Mira") == [("dagger", 3)]


def test_a_commission_and_a_wish_go_to_the_heir(hourly):
    hourly.do(c.AddArtisan(name="Osric", edu=1, dex=1))
    hourly.do(c.Commission(who="Mira", name="cup", price=10, by="Osric"))
    hourly.do(hourly.outfit("bow=60 (make only, for Mira)", within="3 weeks").command)
    hourly.do(c.Remove(character="Mira", heir="Tobin"))
    assert hourly.status().wishes
    hourly.do(c.Work(who="Tobin", seed=1, choices={"bad_thing": "injury"}))
    hourly.do(c.PassTime(days=30))
    assert sorted(held(hourly, "Tobin")) == [("bow", 1), ("cup", 1)]
    assert "Mira" not in hourly.outfit().model_dump_json()
