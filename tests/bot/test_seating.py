"""Threads, several GMs, and players with several characters."""

from craftwright import commands as c
from tests.bot.server import on_a_server
from tests.bot.test_playing import hourly_table
from tests.support import who


async def enter_a_thread(server):
    """Have later commands given in a new thread, and return its channel."""
    channel = server.channel
    server.env.backend.create_thread(channel.id, "side", server.gm.id)
    await server.env.settle()
    server.channel = channel.threads[-1]
    return channel


@on_a_server
async def test_a_thread_plays_its_channels_campaign_and_binding_it_leaves_the_channel_bound(server):
    await hourly_table(server)
    game, channel = server.campaign, await enter_a_thread(server)
    await server.say(server.ann, "item buy", materials="5")
    assert "part of its channel" in (await server.say(server.gm, "gm bind", campaign="Saltmarsh")).text
    await server.say(server.ann, "job plan", name="knife", price="20")
    await server.press(server.ann, "Propose it")
    await server.say(server.gm, "gm bind", campaign="Side quest", rules="hourly")
    assert "Side quest" in (await server.say(server.gm, "status")).text
    server.channel = channel
    assert "Proposal 1," in server.heard()
    await server.say(server.ann, "item buy", materials="5")
    assert who(game, "Mira").materials == 310


@on_a_server
async def test_a_second_gm_joins_the_first_and_both_are_asked(server):
    await hourly_table(server)
    gwen, bob = server.gm, server.bob
    server.env.bot.channels.bind(server.guild.id, server.channel.id, bob.id, "Saltmarsh", None)
    await server.restart()
    await server.say(server.ann, "job plan", name="knife", price="20")
    await server.press(server.ann, "Propose it")
    assert {user.id for user in server.channel.last_message.mentions} == {gwen.id, bob.id}
    assert not (await server.press(bob, "Agree")).is_refusal
    await server.say(gwen, "gm close")


@on_a_server
async def test_only_a_gm_adds_or_removes_a_gm_and_the_last_one_stays(server):
    await hourly_table(server)
    gwen, ann = server.gm, server.ann
    assert (await server.attempt(ann, "gms add", member=ann.mention)).is_refusal
    assert (await server.attempt(ann, "gms remove", member=gwen.mention)).is_refusal
    assert "pick them" in (await server.attempt(gwen, "gms add", member="Ann")).text
    assert "at least one" in (await server.attempt(gwen, "gms remove", member=gwen.mention)).text
    await server.say(gwen, "gms add", member=ann.mention)
    await server.say(ann, "gm extend", days="1")
    await server.say(gwen, "gms remove", member=ann.mention)
    assert (await server.attempt(ann, "gm extend", days="1")).is_refusal
    await server.say(ann, "item buy", materials="5")


@on_a_server
async def test_a_player_keeps_both_characters_and_acts_for_either(server):
    await hourly_table(server)
    game, ann = server.campaign, server.ann
    game.do(c.AddCharacter(name="Pip", edu=0, dex=0, coin=100))
    await server.seat(ann, "Pip")
    await server.restart()
    await server.say(ann, "item buy", materials="1")
    await server.say(ann, "item buy", materials="2", who="Mira")
    assert "You now play Mira" in (await server.say(ann, "claim", character="Mira")).text
    await server.say(ann, "item buy", materials="4")
    assert (who(game, "Pip").materials, who(game, "Mira").materials) == (1, 306)
    assert (await server.attempt(ann, "item buy", materials="1", who="Tobin")).is_refusal
    assert (await server.attempt(server.bob, "release", character="Pip")).is_refusal
    await server.say(ann, "release", character="Pip")
    assert (await server.attempt(ann, "item buy", materials="1", who="Pip")).is_refusal


@on_a_server
async def test_a_player_answers_for_the_character_that_they_are_not_playing_now(server):
    await hourly_table(server)
    game, ann = server.campaign, server.ann
    game.do(c.AddCharacter(name="Pip", edu=0, dex=0, coin=100))
    await server.seat(ann, "Pip")
    game.do(c.Start(who="Mira", name="bow", price=100))
    assert "Mira works a day" in (await server.say(ann, "status")).text
    await server.say(ann, "work", who="Mira", dice="1 1", hours="1")
    assert not (await server.press(ann, "Injury")).is_refusal
    game.do(c.Start(who="Tobin", name="cup", price=20))
    await server.say(server.bob, "job edit", job="cup", crafter="Mira")
    assert game.status().proposals
    assert not (await server.press(ann, "Agree")).is_refusal
    assert not game.status().proposals
