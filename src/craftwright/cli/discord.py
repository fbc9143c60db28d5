"""The command that runs the Discord bot."""

import os
from importlib.util import find_spec

from craftwright.cli.frame import Line, line
from craftwright.cli.session import Session
from craftwright.core.errors import Illegal

LINES: list[Line] = []
_TOKEN = "CRAFTWRIGHT_DISCORD_TOKEN"
_HOW = f"""To get one:
1. Open https://discord.com/developers/applications and choose New Application.
2. On its Bot page, choose Reset Token and copy it. Turn Public Bot off, so that only you can invite it.
3. Put it in the environment variable {_TOKEN}, and run this again."""


@line(LINES, "discord", "Start here", "discord", "-c game.craft discord")
def discord(out: Session) -> None:
    """Run a Discord bot, so that the group can play from home."""
    if not find_spec("discord"):
        raise Illegal("The bot needs discord.py.", 'In Craftwright\'s folder, run: pip install ".[discord]"')
    if not (token := os.environ.get(_TOKEN, "").strip().strip("\"'")):
        raise Illegal("The bot has no token.", _HOW)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Illegal(f"What is in {_TOKEN} is not a token.", _HOW)
    from craftwright.bot.running import run

    run(token, out.open() if out.campaign else None)
