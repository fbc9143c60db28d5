"""Advised work is rehearsed outside the write lock. What others do meanwhile must not be lost."""

from contextlib import contextmanager

import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.campaign.state.rehearsal import Rehearsal
from tests.support import state

MEANWHILE = {
    "other work": c.Work(who="Tobin", hours=2, seed=1),
    "work that makes an item": c.Work(who="Tobin", seed=1),
    "the same crafter's work": c.Work(who="Mira", hours=1, dice=(4, 4)),
    "a gift": c.Give(who="Mira", to="Tobin", coin=7),
}


@pytest.mark.parametrize("meanwhile", MEANWHILE.values(), ids=MEANWHILE)
def test_a_command_given_during_a_rehearsal_comes_out_as_if_it_were_first(hourly, monkeypatch, meanwhile):
    hourly.do(c.OpenDowntime(days=30))
    hourly.do(c.Give(who="Mira", to="Tobin", materials=30))
    hourly.do(c.Start(who="Tobin", name="cup", price=9, choices=cw.Choices(bad_thing="injury")))
    hourly.do(c.Start(who="Mira", name="bow", price=60, choices=cw.Choices(bad_thing="best")))
    hourly.backup("in-turn.craft")
    in_turn, advised = cw.Campaign("in-turn.craft"), c.Work(who="Mira", seed=3)
    in_turn.do(meanwhile)
    in_turn.do(advised)

    under_way, waiting = Rehearsal.under_way, [meanwhile]

    @contextmanager
    def interrupted(rehearsal):
        with under_way(rehearsal):
            yield
        if waiting:
            hourly.do(waiting.pop())

    monkeypatch.setattr(Rehearsal, "under_way", interrupted)
    hourly.do(advised)
    assert not waiting
    assert state(hourly) == state(in_turn)
    hourly.verify()
