"""Nothing is lost or repeated when Discord refuses a message, or cannot be reached."""

from unittest.mock import patch

import aiohttp
import discord

from craftwright import commands as c
from craftwright.bot import client
from tests.bot.server import Said, on_a_server
from tests.support import who

NOTICES, REPLIES, FOLLOW_UPS = "/channels/*/messages", "/interactions/*/callback", "/webhooks/*"


async def table(server):
    await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    for name in ("Mira", "Tobin"):
        server.campaign.do(c.AddCharacter(name=name, edu=1, dex=1, coin=500))
    await server.seat(server.ann, "Mira")
    return server.campaign.seated(server.campaign.seat)  # As at the web table, which tells no channel.


def propose(game, name, count):
    for number in range(count):
        assert game.as_player(name).do(c.Start(who=name, name=f"cup {number}", price=20)).proposed


async def polls(server, count):
    for _ in range(count):
        await server.env.advance_time(client.POLL_SECONDS)


def count_sends():
    send = discord.PartialMessageable.send
    return patch.object(discord.PartialMessageable, "send", autospec=True, side_effect=send)


def deny(server, **permissions):
    """Return a new channel where the bot lacks some permissions."""
    overwrites = {server.env.bot.user: discord.PermissionOverwrite(**permissions)}
    return server.guild.create_text_channel("private", overwrites=overwrites)


@on_a_server
async def test_binding_names_the_missing_permissions_and_changes_nothing(server):
    server.channel = deny(server, embed_links=False)
    said = await server.attempt(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    assert "It needs Embed Links." in said.text
    server.channel = deny(server, view_channel=False)
    said = await server.attempt(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
    assert "It needs View Channel" in said.text
    assert not server.env.bot.channels.names(server.guild.id)


@on_a_server
async def test_notices_wait_while_a_permission_is_missing_and_a_command_says_which(server):
    game = await table(server)
    channel = server.env.bot.get_channel(server.channel.id)
    await channel.set_permissions(channel.guild.me, send_messages=False)
    propose(game, "Mira", 1)
    with count_sends() as send:
        await polls(server, 20)
    assert 1 < send.call_count <= 6
    assert "It needs Send Messages" in (await server.say(server.gm, "status")).text
    server.env.backend.delete_overwrite(server.channel.id, channel.guild.me.id)
    assert "It needs" not in (await server.say(server.gm, "status")).text
    assert server.heard().count("Proposal 1,") == 1


@on_a_server
async def test_a_refused_notice_is_sent_later_once(server):
    game = await table(server)
    for number, (status, code) in enumerate([(403, 50001), (503, 0), (429, 0), (400, 50083)], 1):
        server.env.inject_error("POST", NOTICES, status=status, code=code, times=2)
        game.as_player("Mira").do(c.Start(who="Mira", name=f"cup {number}", price=20))
        await polls(server, 1)
        assert f"Proposal {number}," not in server.heard()
        await polls(server, 5)
        assert server.heard().count(f"Proposal {number},") == 1
    assert "would not show" not in server.heard()


@on_a_server
async def test_all_twelve_proposals_are_posted_once_though_the_connection_drops_among_them(server):
    game = await table(server)
    propose(game, "Mira", 6)
    propose(game, "Tobin", 6)
    send, calls = discord.PartialMessageable.send, []

    async def drops_the_fourth(channel, **message):
        calls.append(message)
        if len(calls) == 4:
            raise aiohttp.ServerDisconnectedError
        return await send(channel, **message)

    with patch.object(discord.PartialMessageable, "send", drops_the_fourth):
        await polls(server, 4)
    assert [server.heard().count(f"Proposal {number},") for number in range(1, 13)] == [1] * 12
    assert server.heard().count("Meanwhile") == 1


@on_a_server
async def test_a_message_that_discord_will_never_take_is_shortened_and_then_given_up(server):
    game = await table(server)
    server.env.inject_error("POST", NOTICES, status=400, code=50035)
    game.do(c.Buy(who="Mira", materials=5))
    await polls(server, 1)
    assert "Use /status or /job log" in server.heard()
    server.env.inject_error("POST", NOTICES, status=400, code=50035, times=None)
    game.do(c.Buy(who="Mira", materials=6))
    with count_sends() as send:
        await polls(server, 10)
    assert send.call_count == 2


@on_a_server
async def test_a_deleted_channel_is_unbound_and_its_campaign_is_kept(server):
    game = await table(server)
    server.env.inject_error("POST", NOTICES, status=404, code=10003)
    propose(game, "Mira", 1)
    await polls(server, 1)
    assert not server.env.bot.channels.bindings
    server.channel = server.guild.create_text_channel("new")
    await server.say(server.gm, "gm bind", campaign="Saltmarsh")
    assert "Proposal 1," in server.heard()
    await server.say(server.ann, "item buy", materials="5")


@on_a_server
async def test_a_purchase_whose_reply_fails_is_posted_in_the_channel_even_after_a_restart(server):
    game = await table(server)
    server.env.inject_error("POST", REPLIES, status=404, code=10062)
    server.env.inject_error("POST", NOTICES, status=503)
    await server.ann.slash(server.channel, "item buy", materials="37")
    assert who(game, "Mira").materials == 37
    assert "37 cp" not in server.heard()
    await server.restart()
    await polls(server, 2)
    assert "37 cp" in server.heard()
    assert not server.env.bot.channels.bound(server.channel.id).unsent


@on_a_server
async def test_a_slow_purchase_that_cannot_be_acknowledged_is_posted_once(server):
    await table(server)
    server.env.inject_error("POST", REPLIES, status=404, code=10062)
    with patch.object(client, "_DIRECT_SECONDS", 0):
        await server.ann.slash(server.channel, "item buy", materials="37")
    await polls(server, 2)
    assert sum("37 cp" in (message.embeds[0].title or "") for message in server.channel.history()) == 1


@on_a_server
async def test_a_press_whose_reply_fails_is_posted_and_a_private_reply_never_is(server):
    await table(server)
    await server.say(server.gm, "job plan", name="helm", price="20", who="Mira")
    message, custom_id = server.offer(server.gm, "Start it")
    server.env.inject_error("POST", FOLLOW_UPS, status=500)
    assert not Said(await server.gm.click(message, custom_id=custom_id), is_press=True).messages
    assert "helm" in (heard := server.heard())
    server.env.inject_error("*", FOLLOW_UPS, status=500)
    await server.ann.slash(server.channel, "status")
    await polls(server, 1)
    assert server.heard() == heard


@on_a_server
async def test_a_purchase_stored_just_before_the_bot_stopped_is_told_when_it_starts(server):
    await table(server)
    with patch.object(client.Bot, "_tell_channel"):
        server.env.inject_error("POST", REPLIES, status=500)
        await server.ann.slash(server.channel, "item buy", materials="37")
    await server.restart()
    await polls(server, 2)
    assert server.heard().count("37 cp of") == 1
