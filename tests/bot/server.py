"""A simulated Discord server with the bot in it. Every message that passes is held to Discord's limits."""

import asyncio
from contextlib import asynccontextmanager
from functools import wraps
from pathlib import Path
from unittest.mock import patch

import discord
import simcord

from craftwright.app.server.channels import Channels
from craftwright.bot.client import POLL_SECONDS, Bot


def size(text):
    return len((text or "").encode("utf-16-le")) // 2


def buttons(message):
    rows = [row if isinstance(row, dict) else row.to_dict() for row in message.components]
    return [button for row in rows for button in row["components"]]


def text_of(message):
    """All that a message says, once it is known to fit."""
    assert size(message.content) <= 2000
    assert len(message.embeds) <= 10
    parts = []
    for embed in message.embeds:
        assert len(embed.fields) <= 25
        parts += [(embed.title, 256), (embed.description, 4096)]
        parts += [part for field in embed.fields for part in ((field.name, 256), (field.value, 1024))]
        parts.append((embed.footer.text, 2048))
    assert sum(size(text) for text, _ in parts) <= 6000
    assert len(message.components) <= 5
    for button in buttons(message):
        assert size(button.get("custom_id")) <= 100
        parts.append((button["label"], 80))
    assert all(size(text) <= most for text, most in parts)
    return "\n".join(filter(None, [message.content, *(text for text, _ in parts)]))


class Said:
    """The answer to one command or press."""

    def __init__(self, result, is_press=False):
        assert result.acknowledged
        self.result = result
        self.messages = [*([] if is_press else [result.response]), *result.followups]
        self.text = "\n".join(map(text_of, self.messages))
        self.is_private = all(message.ephemeral for message in self.messages)
        self.is_refusal = self.text.startswith("Nothing was changed")
        assert self.is_private or not self.is_refusal
        assert "Something went wrong" not in self.text


class Server:
    def __init__(self, env):
        self.env, self.guild = env, env.create_guild()
        self.channel = self.guild.create_text_channel("downtime")
        managers = self.guild.create_role("Managers", permissions=discord.Permissions(manage_guild=True))
        self.gm = self.guild.add_member(env.create_user("Gwen"), roles=[managers])
        self.ann, self.bob = (self.guild.add_member(env.create_user(name)) for name in ("Ann", "Bob"))

    @property
    def campaign(self):
        channels = self.env.bot.channels
        return channels.campaign(channels.bound(self.channel.id))

    async def attempt(self, user, words, /, **options):
        return Said(await user.slash(self.channel, words, **options))

    async def say(self, user, words, /, **options):
        said = await self.attempt(user, words, **options)
        assert not said.is_refusal, said.text
        return said

    def offer(self, user, label):
        """The latest message in which a user sees a button that starts so, and that button's id."""
        for message in reversed(self.channel.history(viewer=user)):
            for button in buttons(message):
                if button["label"].startswith(label):
                    return message, button["custom_id"]
        raise AssertionError(f"No button says {label}.")

    async def press(self, user, label):
        message, custom_id = self.offer(user, label)
        return Said(await user.click(message, custom_id=custom_id), is_press=True)

    @asynccontextmanager
    async def at_once(self):
        """Hold back what users do, and then let it all reach the bot together."""
        held = []
        with patch.object(self.env.backend, "emit", lambda *event: held.append(event)):
            yield
        for event in held:
            self.env.backend.emit(*event)
        await self.env.settle(timeout=60)

    async def seat(self, user, character):
        await self.say(user, "claim", character=character)
        assert not (await self.press(self.gm, "Agree")).is_refusal

    async def restart(self, campaign=None):
        self.env.bot.channels.close()
        await self.env.restart_bot(Bot(Channels(Path("discord"), campaign)))

    async def wait(self):
        await self.env.advance_time(POLL_SECONDS + 1)

    def heard(self):
        """What everyone can read."""
        public = (message for message in self.channel.history() if not message.flags.ephemeral)
        return "\n\n".join(map(text_of, public))


def on_a_server(test):
    """Run an async test, whose first argument is a new server."""

    async def play():
        async with simcord.run(Bot(Channels(Path("discord")))) as env:
            try:
                await test(Server(env))
            finally:
                env.bot.channels.close()

    @wraps(test)
    def run():
        asyncio.run(play())

    del run.__wrapped__  # Or pytest would look for a fixture.
    return run
