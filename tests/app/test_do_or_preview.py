"""A command that is given with its preview acts on the campaign as it stands when it is stored."""

import pytest

from craftwright import commands as c
from craftwright.app.previews.preview import Changed
from craftwright.app.running import AT_ONCE
from tests.support import who


def ready_to_work(campaign):
    campaign.do(c.OpenDowntime(days=7))
    campaign.do(c.Start(who="Mira", name="Sword", price=300, choices={"bad_thing": "injury"}))
    return campaign.as_player("Mira"), c.Work(who="Mira", hours=1)


def test_nothing_is_done_while_the_preview_must_be_seen(hourly):
    mira, work = ready_to_work(hourly)
    assert mira.do_or_preview(work, lambda _: True) == mira.preview(work)
    assert who(hourly, "Mira").hours_worked == 0
    assert not mira.do_or_preview(work, lambda _: False).proposed
    assert who(hourly, "Mira").hours_worked == 1


def test_work_needs_the_gm_if_the_downtime_closes_just_after_its_preview(hourly):
    mira, work = ready_to_work(hourly)

    def close_meanwhile(preview):
        assert not preview.needs
        hourly.do(c.CloseDowntime())
        return False

    assert mira.do_or_preview(work, close_meanwhile).proposed
    assert who(hourly, "Mira").hours_worked == 0


def test_work_that_is_to_be_done_at_once_never_becomes_a_proposal(hourly):
    mira, work = ready_to_work(hourly)
    assert not mira.do(work, terms=AT_ONCE).proposed
    hourly.do(c.CloseDowntime())
    version = hourly.version
    with pytest.raises(Changed) as change:
        mira.do(work, terms=AT_ONCE)
    assert change.value.preview.needs == ["gm"]
    assert (hourly.version, who(hourly, "Mira").hours_worked) == (version, 1)
