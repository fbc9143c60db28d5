"""Discord's limits, and the bot's terminal."""

import threading

import discord
import pytest

import craftwright as cw
from craftwright import commands as c
from craftwright.bot import client, play
from craftwright.bot.client import Bot
from tests.bot.server import Said, on_a_server, size
from tests.support import ok, refused


def characters_of(command):
    """The size of a command, once each of its parts is known to fit."""
    assert 1 <= size(command["name"]) <= 32
    assert 1 <= size(command["description"]) <= 100
    options = command.get("options", [])
    assert max(len(options), len(command.get("choices", []))) <= 25
    return size(command["name"] + command["description"]) + sum(map(characters_of, options))


@on_a_server
async def test_the_commands_fit_and_no_intent_is_privileged(server):
    bot = server.env.bot
    sizes = [characters_of(command.to_dict(bot.tree)) for command in bot.tree.get_commands()]
    assert 0 < len(sizes) <= 100
    assert max(sizes) <= 8000
    assert not (bot.intents.members or bot.intents.presences or bot.intents.message_content)


@on_a_server
async def test_a_crowded_campaign_with_long_names_fits(server):
    await server.say(server.gm, "gm bind", campaign="🐉" * 50 + "a", rules="hourly")
    for n in range(40):
        name = f"{n} " + "_🐉" * 30
        server.campaign.do(c.AddCharacter(name=name, edu=0, dex=0))
        server.campaign.do(c.Start(who=name, name="*" * 80 + "bow", price=10))
    status = await server.say(server.gm, "status")
    assert len(status.messages) > 1
    choices = await server.gm.autocomplete(server.channel, "work", "job", "")
    assert len(choices) == 25
    assert all(size(choice["name"]) <= 100 and size(choice["value"]) <= 100 for choice in choices)


@on_a_server
async def test_slow_odds_are_acknowledged_in_time_and_hold_up_no_one(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    free, forecast, campaign = threading.Event(), play.forecast, server.campaign

    def slow(*arguments):
        """It ends only once it has been acknowledged, and another player's command is done."""
        while not (odds.acknowledged and added.acknowledged and campaign.version > 1):
            assert not free.wait(0.01)
        return forecast(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(play, "forecast", slow)
        async with server.at_once():
            job = {"name": "bow", "price": "90", "edu": "1", "dex": "1"}
            odds = await server.ann.slash(server.channel, "odds", **job)
            added = await server.gm.slash(server.channel, "gm character", name="Mira", edu="1", dex="1")
            (three_seconds := threading.Timer(3, free.set)).start()
    three_seconds.cancel()
    assert "Mira" in Said(added).text
    assert not Said(odds).is_refusal


@on_a_server
async def test_an_ordinary_command_that_is_held_up_is_put_off_and_then_answered(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    assert client._DIRECT_SECONDS < 1.5
    free, status = threading.Event(), cw.Campaign.status

    def held_up(*arguments, **options):
        while not asked.acknowledged:
            assert not free.wait(0.01)
        return status(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cw.Campaign, "status", held_up)
        patch.setattr(
            client, "_DIRECT_SECONDS", 0
        )  # The simulator's clock stands still while a thread works.
        async with server.at_once():
            asked = await server.gm.slash(server.channel, "status")
            (patience := threading.Timer(20, free.set)).start()
    patience.cancel()

    assert "Saltmarsh" in Said(asked).text


@on_a_server
async def test_a_player_is_offered_only_commands_that_they_could_give(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")

    async def offered(user, text):
        return [choice["value"] for choice in await user.autocomplete(server.channel, "do", "command", text)]

    assert (await offered(server.gm, "configure"), await offered(server.gm, "hire")) == (["configure"], [])
    assert (await offered(server.ann, "configure"), await offered(server.ann, "abandon")) == ([], ["abandon"])
    assert (await offered(server.gm, "sheet"), await offered(server.gm, "items")) == ([], ["items"])


@on_a_server
async def test_a_double_press_acts_once(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    await server.say(server.gm, "gm character", name="Mira", edu="1", dex="1", materials="900")
    await server.say(server.gm, "job plan", name="coach", price="900", who="Mira", more="--bad-thing injury")
    for label in ("Start it", "Mira works a day"):
        (message, custom_id), version = server.offer(server.gm, label), server.campaign.version
        async with server.at_once():
            presses = [await server.gm.click(message, custom_id=custom_id) for _ in range(3)]
        assert server.campaign.version == version + 1
        assert sorted(Said(press, is_press=True).is_refusal for press in presses) == [False, True, True]


def test_with_no_token_it_says_how_to_get_one(monkeypatch):
    monkeypatch.delenv("CRAFTWRIGHT_DISCORD_TOKEN", raising=False)
    assert "discord.com/developers" in refused("discord")


def test_the_token_is_never_shown(monkeypatch, tmp_path):
    def log_in(bot, token, **options):
        if token != "right.secret":
            raise discord.LoginFailure(token)

    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(Bot, "run", log_in)
    for token in ("wrong.secret", "a secret\twith spaces"):
        monkeypatch.setenv("CRAFTWRIGHT_DISCORD_TOKEN", token)
        assert "secret" not in refused("discord")
    monkeypatch.setenv("CRAFTWRIGHT_DISCORD_TOKEN", '"right.secret"\n')
    assert "secret" not in ok("discord")
