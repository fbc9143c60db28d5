"""Noise waits for the GM, and a player can clear a slight that they used elsewhere."""

import pytest

import craftwright as cw
from craftwright import commands as c
from tests.support import ok, who


@pytest.fixture(autouse=True)
def _a_bow_is_started(hourly):
    hourly.do(c.Start(who="Mira", name="bow", price=30))


def fail(campaign, bad_thing):
    campaign.do(c.Work(who="Mira", hours=1, dice="1,1", choices={"bad_thing": bad_thing}))


def noises(campaign):
    return [(noise.job, noise.times) for noise in campaign.status(forecasts=False).noises]


def test_noise_outlasts_its_job_until_the_gm_clears_it(hourly):
    fail(hourly, "noise")
    hourly.do(c.Work(who="Mira", hours=1, dice="1,1"))
    hourly.do(c.Answer(who="Mira", answer="noise"))
    hourly.do(c.Abandon(job="bow"))
    assert noises(hourly) == [(1, 2)]
    assert "Noise for the GM" in ok("-c hourly.craft status")
    assert isinstance(hourly.as_player("Mira").check(c.ClearNoise()), cw.Forbidden)
    ok("-c hourly.craft noise clear bow")
    assert noises(hourly) == []
    assert "No noise" in str(hourly.check(c.ClearNoise()))
    hourly.do(c.Undo())
    assert noises(hourly) == [(1, 2)]


def test_only_new_noise_is_listed_after_a_clearing(hourly):
    fail(hourly, "noise")
    hourly.do(c.ClearNoise())
    fail(hourly, "noise")
    assert noises(hourly) == [(1, 1)]
    hourly.do(c.Undo())
    assert noises(hourly) == []


def test_a_correction_takes_noise_off_the_list_or_puts_it_on(hourly):
    fail(hourly, "noise")
    hourly.do(c.Correct(who="Mira", dice="4,4"))
    assert noises(hourly) == []
    hourly.do(c.Correct(who="Mira", dice="1,1"))
    assert noises(hourly) == [(1, 1)]
    ok("-c hourly.craft verify")


def test_a_cleared_slight_leaves_the_next_roll_plain(hourly):
    fail(hourly, "injury")
    hourly.do(c.Work(who="Mira", hours=1, real=True))
    (old,) = hourly.status().prompts
    assert isinstance(hourly.as_player("Tobin").check(c.ClearSlight(who="Mira")), cw.Forbidden)
    hourly.as_player("Mira").do(c.ClearSlight(who="Mira"))
    (new,) = hourly.status().prompts
    assert (old.count, new.count, who(hourly, "Mira").slight) == (3, 2, 0)
    assert old.id != new.id
    assert "no slight" in str(hourly.check(c.ClearSlight(who="Mira")))


def test_a_correction_does_not_bring_back_a_cleared_slight(hourly):
    fail(hourly, "injury")
    hourly.do(c.Adjust(who="Mira", favour=1, reason="luck"))
    hourly.do(c.ClearSlight(who="Mira"))
    hourly.do(c.Work(who="Mira", hours=1, dice="1,6,6"))
    progress = who(hourly, "Mira").jobs[0].progress
    hourly.do(c.Correct(who="Mira", dice="2,6,6"))
    assert (who(hourly, "Mira").jobs[0].progress, who(hourly, "Mira").slight) == (progress, 0)
