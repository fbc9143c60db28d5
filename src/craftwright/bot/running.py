"""Starting the bot, and what its terminal says."""

import logging
from contextlib import closing

import aiohttp
import discord
from platformdirs import user_data_path

from craftwright.app.backups import interrupt_when_told_to_stop, keeping_backups
from craftwright.app.campaign import Campaign
from craftwright.app.channels import Channels
from craftwright.bot.client import Bot
from craftwright.core.errors import Illegal


def run(token: str, campaign: Campaign | None) -> None:
    """Serve until Ctrl-C. The host's own `campaign` is bound by whoever gives the printed code."""
    with closing(Channels(user_data_path("craftwright", appauthor=False) / "discord", campaign)) as channels:

        def greet(invitation: str) -> None:
            print(f"Invite the bot to your server with this link:\n  {invitation}")
            if campaign:
                print(f"To play {campaign.path.name} in a channel, type there: /gm bind {channels.code}")
            print(
                f"Campaigns made in Discord are kept in {channels.folder}\nCtrl-C stops the bot.", flush=True
            )

        interrupt_when_told_to_stop()
        try:
            with keeping_backups(channels.paths):
                Bot(channels, greet).run(token, log_level=logging.ERROR)
        except discord.LoginFailure:
            raise Illegal("Discord does not accept that token.", "Reset it on the Bot page.") from None
        except (aiohttp.ClientError, OSError):
            raise Illegal("Discord cannot be reached.", "Check this machine's connection.") from None
