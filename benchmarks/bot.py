"""Fifty players in ten campaigns press a button at once, on a simulated Discord."""

import asyncio
import time
from unittest.mock import patch

import discord
import simcord

from craftwright import commands as c
from craftwright.app.server.channels import Channels
from craftwright.bot.client import Bot
from tests.bot.server import Said, Server

CAMPAIGNS, PLAYERS = 10, 5


async def seated(env):
    """Each player, with a job and the button that works a day on it."""
    for _ in range(CAMPAIGNS):
        server = Server(env)
        await server.say(server.gm, "gm bind", campaign="Saltmarsh", rules="hourly")
        server.campaign.do(c.Configure(free_time=True))
        for number in range(PLAYERS):
            name, player = f"Crafter {number}", server.guild.add_member(env.create_user(f"Player {number}"))
            await server.say(server.gm, "gm character", name=name, edu="1", dex="2", materials="5000")
            await server.seat(player, name)
            await server.say(
                server.gm, "job plan", name="coach", price="2000", who=name, more="--bad-thing waste"
            )
            await server.press(server.gm, "Start it")
            yield server, player, *server.offer(player, f"{name} works")


async def crowd(folder):
    acknowledged, defer = [], discord.InteractionResponse.defer

    async def timed(response, **options):
        await defer(response, **options)
        acknowledged.append(time.perf_counter())

    async with simcord.run(Bot(Channels(folder / "discord"))) as env:
        players = [each async for each in seated(env)]
        servers = list({server: None for server, *_ in players})
        before = sum(server.campaign.version for server in servers)
        with patch.object(discord.InteractionResponse, "defer", timed):
            async with servers[0].at_once():
                presses = [
                    await player.click(message, custom_id=name) for _, player, message, name in players
                ]
                start = time.perf_counter()
        took = time.perf_counter() - start
        answered = sum(not Said(press, is_press=True).is_refusal for press in presses)
        stored = sum(server.campaign.version for server in servers) - before
    return max(acknowledged) - start, took, min(answered, stored, len(acknowledged))


def measure(folder):
    slowest, took, done = asyncio.run(crowd(folder))
    count = CAMPAIGNS * PLAYERS
    yield (
        f"Discord: {count} players in {CAMPAIGNS} campaigns press at once",
        f"all acknowledged in {slowest:.2f} s and answered in {took:.2f} s; {done} of {count} recorded",
        "1 s; none lost",
        slowest < 1 and done == count,
    )
