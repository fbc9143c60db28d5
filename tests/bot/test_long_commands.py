"""The bot shares the workers, and one user's long commands hold up no one else."""

import threading

import pytest

from craftwright.app.background.worker_pool import WorkLimits
from craftwright.app.background.workers import running_workers
from craftwright.bot import play
from tests.bot.server import Said, on_a_server

BOW = {"name": "bow", "price": "90", "edu": "1", "dex": "1"}


@on_a_server
async def test_rolls_and_odds_go_to_the_workers(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    with running_workers(WorkLimits(requests=0)):
        for command in ("roll", "odds"):
            said = Said(await server.ann.slash(server.channel, command, **BOW))
            assert "Too much is being worked out" in said.text


@on_a_server
async def test_one_users_many_rolls_hold_up_no_one(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    given_up, real_play, campaign = threading.Event(), play.play, server.campaign

    def long_play(*arguments, **options):
        """It ends only once the GM's command is done."""
        while campaign.version == 1:
            assert not given_up.wait(0.01)
        return real_play(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(play, "play", long_play)
        async with server.at_once():
            rolls = [await server.ann.slash(server.channel, "roll", **BOW) for _ in range(30)]
            added = await server.gm.slash(server.channel, "gm character", name="Mira", edu="1", dex="1")
            (timer := threading.Timer(20, given_up.set)).start()
    timer.cancel()
    assert not given_up.is_set()
    assert "Mira" in Said(added).text
    assert not any(Said(roll).is_refusal for roll in rolls)
