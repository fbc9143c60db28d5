"""Starting the bot, alone or beside the pages, and what it tells its host."""

import asyncio
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import aiohttp
import discord

from craftwright.app.background.workers import running_workers
from craftwright.app.backups import interrupt_when_told_to_stop, keeping_backups
from craftwright.app.campaign import Campaign
from craftwright.app.server.channels import Channels
from craftwright.app.server.host_log import logging_for_host
from craftwright.app.server.page_links import PageLinks
from craftwright.bot.client import Bot
from craftwright.core.errors import Illegal

FIRST_WAIT_SECONDS, LONGEST_WAIT_SECONDS = 5.0, 300.0
_STOP_SECONDS = 5
_FAILURES = (discord.DiscordException, aiohttp.ClientError, OSError)
log = logging.getLogger("craftwright")


def run(token: str, home: Path, campaign: Campaign | None) -> None:
    """Run the bot alone until Ctrl-C. The host's own `campaign` goes to whoever gives the printed code."""
    with closing(Channels(home / "discord", campaign)) as channels, logging_for_host():

        def greet(invitation: str) -> None:
            print(f"{_greeting(channels, campaign, invitation)}\nCtrl-C stops the bot.", flush=True)

        interrupt_when_told_to_stop()
        try:
            with keeping_backups(channels.paths), running_workers():
                Bot(channels, greet).run(token, log_handler=None)
        except _FAILURES as error:
            raise _explain(error) from None


@contextmanager
def beside_pages(
    token: str,
    home: Path,
    campaign: Campaign | None,
    say: Callable[[str], None],
    links: Callable[[Channels], PageLinks] | None = None,
) -> Iterator[Callable[[], str]]:
    """Run the bot in a thread during this block. Trouble with Discord is logged, and never stops the pages.

    Args:
        token: The bot's token.
        home: The server's data folder.
        campaign: The one campaign that the pages serve, if they serve only one.
        say: Shows the host the bot's invitation, which may hold a secret code.
        links: Joins the bot's campaigns to the pages, for `/link` and the server's limits.

    Yields:
        A function that returns "connecting", "connected" or "stopped".
    """
    with closing(Channels(home / "discord", campaign)) as channels:
        if links:
            links(channels)

        def greet(invitation: str) -> None:
            say(_greeting(channels, campaign, invitation))

        def own_paths() -> list[Path]:
            return [path for path in channels.paths() if path.is_relative_to(channels.folder)]

        thread = _BotThread(token, partial(Bot, channels, greet))
        with keeping_backups(own_paths):
            thread.start()
            try:
                yield lambda: thread.state
            finally:
                thread.stop()


class _BotThread(threading.Thread):
    """The bot has an event loop of its own, so that nothing it waits for holds up a page."""

    def __init__(self, token: str, new_bot: Callable[[], Bot]) -> None:
        super().__init__(name="discord", daemon=True)
        self.state = "connecting"
        self._token, self._new_bot = token, new_bot
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(self._keep_connected())

    def run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop), suppress(asyncio.CancelledError):
                self._loop.run_until_complete(self._task)
        except Exception:
            log.exception("The Discord bot has stopped. The pages still work.")
        finally:
            self.state = "stopped"

    def stop(self) -> None:
        with suppress(RuntimeError):  # Its loop is closed if it has already stopped.
            self._loop.call_soon_threadsafe(self._task.cancel)
        self.join(_STOP_SECONDS)

    async def _keep_connected(self) -> None:
        """Try until Discord answers. Once the bot has logged in, discord.py reconnects by itself."""
        wait = FIRST_WAIT_SECONDS
        while True:
            try:
                await self._connect()
            except discord.LoginFailure as error:
                log.error("%s The pages still work.", _explain(error))
                return
            except _FAILURES as error:
                log.warning("%s The bot will try again in %d seconds.", _explain(error), wait)
            self.state = "connecting"
            await asyncio.sleep(wait)
            wait = min(2 * wait, LONGEST_WAIT_SECONDS)

    async def _connect(self) -> None:
        async with self._new_bot() as bot:

            @bot.event
            async def on_connect() -> None:
                self.state = "connected"
                log.info("The bot is connected to Discord.")

            @bot.event
            async def on_resumed() -> None:
                self.state = "connected"

            @bot.event
            async def on_disconnect() -> None:
                self.state = "connecting"

            await bot.start(self._token)


def _greeting(channels: Channels, campaign: Campaign | None, invitation: str) -> str:
    lines = [f"Invite the bot to your server with this link:\n  {invitation}"]
    if campaign:
        lines.append(f"To play {campaign.path.name} in a channel, type there: /gm bind {channels.code}")
    return "\n".join([*lines, f"Campaigns made in Discord are kept in {channels.folder}"])


def _explain(error: Exception) -> Illegal:
    """Say why the bot could not connect, and what its host can do about it."""
    if isinstance(error, discord.LoginFailure):
        return Illegal("Discord does not accept that token.", "Reset it on the Bot page, and start again.")
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        return Illegal(
            "Discord answered, but this computer does not trust its certificate.",
            "Check the computer's date. On a Mac, run Install Certificates.command in Python's folder. "
            "On Linux, install ca-certificates. If your network inspects HTTPS, "
            "set SSL_CERT_FILE to its certificate.",
        )
    if isinstance(error, discord.HTTPException):
        if error.status >= 500:
            cause = f"Discord is having trouble of its own (error {error.status})."
            return Illegal(cause, "Nothing is wrong with your set-up. See https://discordstatus.com.")
        if error.status == 429:
            return Illegal("Discord has had too many requests from this address.", "That passes with time.")
        cause = f"Discord refused the bot's request (error {error.status})."
        return Illegal(cause, "Check the application at https://discord.com/developers/applications.")
    if isinstance(error, discord.DiscordException):
        return Illegal("Discord closed the bot's connection.", "Check that its token has not been reset.")
    return Illegal("Discord cannot be reached.", "Check this machine's connection.")
