"""Starting the server: where it listens, and what it tells the GM."""

import hashlib
import ipaddress
import logging
import os
import re
import socket
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

import ifaddr
import segno
import uvicorn

from craftwright.app.background.workers import running_workers
from craftwright.app.backups import interrupt_when_told_to_stop, keeping_backups
from craftwright.app.campaign import Campaign
from craftwright.app.demo import make_demos
from craftwright.app.server.channels import Channels
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.host_log import logging_for_host
from craftwright.app.server.limits import Limits
from craftwright.app.server.page_links import PageLinks
from craftwright.app.server.seats import Seats
from craftwright.app.server.tokens import Tokens
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Malformed, Refusal, quoted
from craftwright.core.files import disk_errors
from craftwright.store.connection import stopping
from craftwright.web.application import create_app
from craftwright.web.health import HealthCheck
from craftwright.web.page_process import PageProcess
from craftwright.web.request_log import RequestLog
from craftwright.web.scheduler import keep_pauses_short
from craftwright.web.site import Site

USUAL_PORTS = range(8000, 8020)
# A proxy is on this computer, or on a private network if we are in a container. Only it may name the visitor.
_PROXIES = ["127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"]
_OPEN_FILES = 10_240  # The most that macOS grants.
log = logging.getLogger("craftwright")
StartBot = Callable[
    [Callable[[str], None], Callable[[Channels], PageLinks]], AbstractContextManager[Callable[[], str]]
]
"""Runs the bot, given functions that print for the host and make links. Yields a getter of its state."""


@dataclass(frozen=True)
class Serving:
    """The options of `serve`. `home` is the data folder."""

    home: Path
    demo: bool
    lan: bool
    public_url: str | None
    listen: str | None
    port: int | None
    new_links: bool
    is_open: bool
    limits: Limits
    log: bool
    browser: bool


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, ready: Callable[[], None]) -> None:
        super().__init__(config)
        self._ready = ready

    async def main_loop(self) -> None:
        # Only now does Ctrl-C stop it cleanly, so only now is anyone told to press that.
        self._ready()
        await super().main_loop()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        stopping.set()
        await super().shutdown(sockets)


def run(campaign: Campaign | None, serving: Serving, start_bot: StartBot | None = None) -> None:
    """Serve the pages, and the bot if there is one, until interrupted."""
    public = None if serving.public_url is None else _origin(serving.public_url)
    home, demo, lan = serving.home, serving.demo, serving.lan
    with ExitStack() as stack, suppress(KeyboardInterrupt):
        listener = stack.enter_context(_listen(_interface(serving), serving.port))
        interface, port = listener.getsockname()
        stack.enter_context(logging_for_host(with_activity=serving.log))
        stack.enter_context(running_workers())
        if demo:
            home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        tokens = Tokens(links_file(home, campaign), serving.new_links)
        local = not (lan or public or serving.is_open)
        seats = Seats(
            campaign or CampaignFolder(home / "campaigns"), tokens, local, serving.is_open, serving.limits
        )
        site = Site(seats, address=f"http://127.0.0.1:{port}", demo=demo)
        if demo and seats.folder:
            make_demos(seats.folder.folder)
        else:
            stack.enter_context(keeping_backups(seats.paths))
        if public:
            site.address, site.hosts = public, frozenset({urlsplit(public).hostname or ""})
        elif lan:
            addresses, name = _own_addresses(), socket.gethostname().lower()
            site.address = f"http://{addresses[0]}:{port}"
            site.hosts = frozenset({*addresses, name, f"{name}.local"})
        first_page = f"{site.address}/" if seats.local else site.link("", GM, "").url
        out = stack.enter_context(_open_links_file(home / "links.txt")) if serving.log else sys.stdout
        site.tell_host = say = partial(print, file=out, flush=True)
        page_process = PageProcess() if site.is_shared and not demo and sys.platform == "linux" else None
        health = HealthCheck(
            RequestLog(create_app(site, page_process)), campaign.path.parent if campaign else home
        )

        def ready() -> None:
            keep_pauses_short()
            _announce(site, first_page, f"{interface}:{port}", out)
            if start_bot:
                links = partial(PageLinks, seats=seats, url_of=site.url if public or lan else None)
                health.discord = stack.enter_context(start_bot(say, links))
            out.flush()
            if serving.log:
                version = metadata.version("craftwright")
                log.info("Craftwright %s is serving %s from %s:%d.", version, site.address, interface, port)
                log.info("Your link is in %s.", home / "links.txt")
                stack.callback(log.info, "Craftwright is stopping.")
            else:
                say("Press Ctrl-C to stop.")
            if serving.browser:  # Some launchers wait for their page, which this thread is to serve.
                threading.Thread(target=webbrowser.open, args=[first_page], daemon=True).start()

        # A page gives up the interpreter at each query, and should not then wait long behind a forecast.
        sys.setswitchinterval(0.001)
        _make_room_for_many_pages()
        interrupt_when_told_to_stop()
        # Uvicorn's access log is off, because an address may hold a token. Of its parsers, h11 is the one
        # that limits the size of a request's headers.
        config = uvicorn.Config(
            health,
            http="h11",
            log_config=None,
            access_log=False,
            log_level="warning",
            server_header=False,
            proxy_headers=site.public,
            forwarded_allow_ips=_PROXIES,
            timeout_graceful_shutdown=3,
        )
        _Server(config, ready).run(sockets=[listener])


def links_file(home: Path, campaign: Campaign | None = None) -> Path:
    """Return where the tokens are kept for one campaign, or for all those of a data folder."""
    served = str(campaign.path.resolve() if campaign else "shelf").encode(errors="replace")
    return home / "links" / f"{hashlib.sha256(served).hexdigest()[:16]}.json"


def _make_room_for_many_pages() -> None:
    if sys.platform != "win32":
        import resource

        # Each open page holds a connection, and many systems allow only 1,024 files unless asked.
        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if most == resource.RLIM_INFINITY else min(most, _OPEN_FILES)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _origin(url: str) -> str:
    """Return a public address as a browser writes it in an Origin header, or refuse it."""
    found = re.fullmatch(r"https://([a-z0-9.-]+|\[[0-9a-f:]+\])(?::([1-9][0-9]{0,4}))?/?", url.lower())
    if not found or int(found[2] or 443) > 65_535:
        remedy = "Give https:// and a host, with no path, such as https://table.example."
        raise Malformed(f"The table cannot be served at {quoted(url)}.", remedy, "public_url")
    return found[0].removesuffix("/").removesuffix(":443")


def _interface(serving: Serving) -> str:
    """Return the address to listen on."""
    if serving.listen is None:
        return "0.0.0.0" if serving.lan else "127.0.0.1"
    try:
        return str(ipaddress.IPv4Address(serving.listen.strip()))
    except ValueError:
        remedy = "Give an IPv4 address with no port. In a container, give 0.0.0.0."
        raise Malformed(f"The server cannot listen on {quoted(serving.listen)}.", remedy, "listen") from None


def _listen(host: str, port: int | None) -> socket.socket:
    for candidate in USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate))
        except OSError as error:
            reason = os.strerror(error.errno or 0)
        else:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise Refusal(f"Port {candidate} cannot be used: {reason}.", "Choose another.", "port")


def _own_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, the likeliest to be on the home network first."""

    def unlikeliness(text: str) -> tuple[bool, ...]:
        ip = ipaddress.ip_address(text)
        return ip.is_loopback, ip.is_link_local, not text.startswith("192.168."), not text.startswith("10.")

    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if isinstance(ip.ip, str)]
    return sorted(found, key=unlikeliness) or ["127.0.0.1"]


def _open_links_file(path: Path) -> TextIO:
    """Start a file that only this user can read, for the links that must stay out of a log."""
    with disk_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w", encoding="utf-8")


def _announce(site: Site, first_page: str, listening: str, out: TextIO) -> None:
    """Write where the server is, and its links, starting with that of whoever runs it."""
    if site.demo:
        demo = "This is a throwaway demo, with a sample campaign for each ruleset. Nothing in it is kept."
        print(demo, file=out)
    elif site.seats.folder:
        print(f"Campaigns are kept in {site.seats.folder.folder}", file=out)
    if site.seats.local:
        print(f"Craftwright is at {first_page} (this computer only; --lan lets phones in).", file=out)
        return
    if site.public:
        print(f"Point your proxy or tunnel at {listening}. Each link is its holder's key.", file=out)
    else:
        print("This is plain HTTP, for a network that you trust. Each link is its holder's key.", file=out)
    if site.is_shared:  # Each group's GM hands out that group's links.
        _write_link("Host", first_page, out)
        return
    _write_link("GM", first_page, out)
    for slug in site.seats.slugs():
        with suppress(Refusal):  # The first page says why a campaign cannot be read.
            for link in site.player_links(slug):
                _write_link(f"{link.name} ({slug})" if slug else link.name, link.url, out)


def _write_link(name: str, url: str, out: TextIO) -> None:
    print(f"\n{name}: {url}", file=out)
    segno.make(url, error="l").terminal(out, compact=True)
