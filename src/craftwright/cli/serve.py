"""The commands that keep running for a group: the web pages and the Discord bot."""

import os
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import platformdirs

from craftwright.app.server.limits import Limits
from craftwright.cli.frame import Line, line
from craftwright.cli.session import Session
from craftwright.core.errors import Illegal
from craftwright.engine.options import Option

LINES: list[Line] = []
DataFolder = Annotated[str | None, Option("The folder for campaigns, links and Discord's seats.", "FOLDER")]
_TOKEN = "CRAFTWRIGHT_DISCORD_TOKEN"
_HOW = f"""To get one:
1. Open https://discord.com/developers/applications and choose New Application.
2. On its Installation page, set Install Link to None, and save.
3. On its Bot page, turn Public Bot off and save, so that only you can invite it.
4. On the same page, choose Reset Token and copy the token.
5. Put it in the environment variable {_TOKEN}, and run this again."""


@line(LINES, "serve", "Start here", "serve --demo", "-c game.craft serve --lan")
def serve(
    out: Session,
    demo: Annotated[bool, Option("Open throwaway sample campaigns.")] = False,
    lan: Annotated[bool, Option("Let phones on this network in, each by its own link.")] = False,
    public_url: Annotated[
        str | None, Option("The https:// address of a proxy or tunnel in front.", "ADDRESS")
    ] = None,
    max_campaigns: Annotated[
        int, Option("The most campaigns on a server for many groups.")
    ] = Limits.campaigns,
    max_megabytes: Annotated[int, Option("The most that each of them may hold.")] = Limits.campaign_megabytes,
    data: DataFolder = None,
    is_open: Annotated[bool, Option("Let anyone start a campaign, and use the odds.", flag="--open")] = False,
    discord: Annotated[bool, Option("Run the Discord bot too.")] = False,
    log: Annotated[bool, Option("Print a log, and put the links in links.txt in the data folder.")] = False,
    listen: Annotated[str | None, Option("The IPv4 address that the proxy connects to.", "ADDRESS")] = None,
    port: Annotated[int | None, Option("By default, 8000 or the next one free.")] = None,
    new_links: Annotated[bool, Option("Revoke every link given out before.")] = False,
    browser: Annotated[bool, Option("Whether to open a browser.", flag="--browser/--no-browser")] = True,
) -> None:
    """Open the table: a web page for the whole group."""
    from craftwright.web.server import Serving, run

    if demo and out.campaign:
        raise Illegal("The demo has campaigns of its own.", "Leave out -c FILE, or --demo.")
    if demo and (data or discord or log):
        raise Illegal("The demo keeps nothing.", "Leave out --data, --discord and --log, or --demo.")
    if listen is not None and public_url is None:
        raise Illegal("--listen is for a server behind a proxy.", "Add --public-url, or use --lan instead.")
    if lan and public_url is not None:
        raise Illegal("A table behind HTTPS is not also served as plain HTTP.", "Leave out --lan.")
    if is_open and out.campaign:
        raise Illegal("--open is for a server with many campaigns.", "Leave out -c FILE, or --open.")
    if port not in (None, *range(65_536)):
        raise Illegal(f"There is no port {port}.", "Give one from 0 to 65535.", "port")
    for field, limit in (("max_campaigns", max_campaigns), ("max_megabytes", max_megabytes)):
        if limit < 1:
            raise Illegal(f"A limit of {limit} leaves no room.", "Give 1 or more.", field)
    serving = Serving(
        home=_data_folder(data),
        demo=demo,
        lan=lan,
        public_url=public_url,
        listen=listen,
        port=port,
        new_links=new_links,
        is_open=is_open,
        limits=Limits(campaigns=max_campaigns, campaign_megabytes=max_megabytes),
        log=log,
        browser=browser and out.can_ask and not log,
    )
    campaign, bot = out.open() if out.campaign else None, None
    if discord:
        token = _bot_token()
        from craftwright.bot.running import beside_pages

        bot = partial(beside_pages, token, serving.home, campaign)
    run(campaign, serving, bot)


@line(LINES, "discord", "Start here", "discord", "-c game.craft discord")
def discord(out: Session, data: DataFolder = None) -> None:
    """Run a Discord bot, so that the group can play from home."""
    token = _bot_token()
    from craftwright.bot.running import run

    run(token, _data_folder(data), out.open() if out.campaign else None)


def _data_folder(given: str | None) -> Path:
    """Return the folder that `--data` names, or else this user's usual one."""
    if given is None:
        return platformdirs.user_data_path("craftwright", appauthor=False)
    if not given.strip():
        raise Illegal("The data folder has no name.", "Give a folder after --data.", "data")
    return Path(os.path.expanduser(given)).absolute()  # noqa: PTH111 - Path's own raises for an unknown user.


def _bot_token() -> str:
    """Return the bot's token, or refuse with what is missing before the bot can run."""
    if not find_spec("discord"):
        raise Illegal("The bot needs discord.py.", 'In Craftwright\'s folder, run: pip install ".[discord]"')
    if not (token := os.environ.get(_TOKEN, "").strip().strip("\"'")):
        raise Illegal("The bot has no token.", _HOW)
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise Illegal(f"What is in {_TOKEN} is not a token.", _HOW)
    return token
