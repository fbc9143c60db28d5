"""The bot's backups, and its seats and buttons after one is put back."""

import shutil
from contextlib import suppress
from pathlib import Path

import craftwright as cw
from craftwright import commands as c
from craftwright.app.backups import dated_backups, keep_backup, put_back
from craftwright.app.server.channels import Channels
from craftwright.bot import running
from tests.bot.server import on_a_server
from tests.store.test_putting_back import DAY, FIXTURES, UNNOTICED, play
from tests.support import state, who


async def table(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    await server.say(server.gm, "gm character", name="Mira", edu="1", dex="2", coin="5 gp")
    await server.seat(server.ann, "Mira")
    server.campaign.backup("old.craft")
    await server.say(server.gm, "gm character", name="Eve", edu="0", dex="0", coin="5 gp")
    await server.seat(server.bob, "Eve")
    return server.campaign


@on_a_server
async def test_a_seat_does_not_pass_to_the_next_character_with_that_number(server):
    game = await table(server)
    shutil.copy("old.craft", game.path)
    game.path.with_name(f".{game.path.name}.numbers").unlink()  # As when a whole folder is put back.
    game.do(c.AddCharacter(name="Wren", edu=0, dex=0, coin=500))
    assert who(game, "Wren").id == "character:2"
    await server.restart()
    assert "You have no character" in (await server.attempt(server.bob, "item buy", materials="5")).text
    await server.say(server.ann, "item buy", materials="5")
    await server.seat(server.bob, "Wren")
    await server.say(server.bob, "item buy", materials="5")
    assert who(server.campaign, "Wren").materials == 5


@on_a_server
async def test_the_gm_hears_once_of_a_damaged_file_and_the_channel_hears_of_the_restore(server):
    game = await table(server)
    keep_backup(game.path, DAY)
    UNNOTICED["a page"](game.path)
    with suppress(cw.Refusal):
        keep_backup(game.path, DAY)
    for _ in range(2):
        await server.wait()
    assert server.heard().count(f"The last good backup is from {DAY}") == 1
    assert str(game.path.parent) not in server.heard()
    put_back("old.craft", game.path)
    await server.wait()
    assert "A backup was put back" in server.heard()


def test_a_seat_from_an_earlier_release_is_kept_only_for_a_character_of_that_time():
    game = cw.Campaign(shutil.copy(FIXTURES / "v2/undone-waits.craft", "game.craft"))
    game.do(c.AddCharacter(name="Wren", edu=0, dex=0))
    channels = Channels(Path("discord"), game)
    binding = channels.bind(1, 2, 3, channels.code, None)
    channels.change(binding, players={"character:1": 4, "character:2": 5})
    assert [channels.bound(2).seats for _ in range(2)] == [{4: "character:1"}] * 2
    channels.close()


def test_the_bot_keeps_dated_backups_of_every_campaign_that_it_serves(hourly, tmp_path, monkeypatch):
    def serve(bot, token, **options):
        bot.channels.bind(1, 2, 3, "Saltmarsh", "hourly")
        play(hourly)

    monkeypatch.setattr(running.Bot, "run", serve)
    running.run("token", tmp_path, hourly)
    assert state(cw.Campaign(dated_backups(hourly.path)[0])) == state(hourly)
    assert len(dated_backups(tmp_path / "discord/1/saltmarsh.craft")) == 1
