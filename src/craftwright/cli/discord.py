"""The command that runs the Discord bot."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import platformdirs

from craftwright.cli.frame import Line, line
from craftwright.cli.session import Session
from craftwright.core.errors import Illegal
from craftwright.engine.options import Option

LINES: list[Line] = []
DataFolder = Annotated[str | None, Option("The folder for campaigns, links and Discord's seats.")]
_TOKEN = "CRAFTWRIGHT_DISCORD_TOKEN"
_HOW = f"""To get one:
1. Open https://discord.com/developers/applications and choose New Application.
2. On its Installation page, set Install Link to None, and save.
3. On its Bot page, turn Public Bot off and save, so that only you can invite it.
4. On the same page, choose Reset Token and copy the token.
5. Put it in the environment variable {_TOKEN}, and run this again."""


@line(LINES, "discord", "Start here", "discord", "-c game.craft discord")
def discord(out: Session, data: DataFolder = None) -> None:
    """Run a Discord bot, so that the group can play from home."""
    token = bot_token()
    from craftwright.bot.running import run

    run(token, data_folder(data), out.open() if out.campaign else None)


def data_folder(given: str | None) -> Path:
    """Return the folder that `--data` names, or else this user's usual one."""
    if given is None:
        return platformdirs.user_data_path("craftwright", appauthor=False)
    if not given.strip():
        raise Illegal("The data folder has no name.", "Give a folder after --data.", "data")
    return Path(os.path.expanduser(given)).absolute()  # noqa: PTH111 - Path's own raises for an unknown user.


def bot_token() -> str:
    """Return the bot's token, or refuse with what is missing before the bot can run."""
    if not find_spec("discord"):
        raise Illegal("The bot needs discord.py.", 'In Craftwright\'s folder, run: pip install ".[discord]"')
    if not (token := os.environ.get(_TOKEN, "").strip().strip("\"'")):
        raise Illegal("The bot has no token.", _HOW)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Illegal(f"What is in {_TOKEN} is not a token.", _HOW)
    return token
