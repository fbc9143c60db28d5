"""The health check, for whatever watches the server: a monitor, a proxy or a container engine."""

import asyncio
import logging
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

PATH = "/health"
RECHECK_SECONDS = 5
log = logging.getLogger("craftwright")


class HealthCheck:
    """Answer `GET /health`, and pass every other request on.

    It needs no token and answers to any host name, so it says nothing about any campaign. A bot that has
    lost Discord is reported but does not fail the check, because the pages still work.

    Args:
        app: The rest of the server.
        folder: Where campaigns are stored. The check fails if nothing can be written there.

    Attributes:
        discord: Returns a word for the state of the bot.
    """

    def __init__(self, app: ASGIApp, folder: Path) -> None:
        self._app, self._folder = app, folder
        self.discord: Callable[[], str] = lambda: "off"
        self._can_write, self._checked_at = True, float("-inf")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != PATH or scope["method"] not in ("GET", "HEAD"):
            await self._app(scope, receive, send)
            return
        if time.monotonic() - self._checked_at >= RECHECK_SECONDS:  # Anyone may ask, so spare the disk.
            self._checked_at = time.monotonic()
            self._can_write = await asyncio.to_thread(self._try_writing)
        body = {"status": "ok" if self._can_write else "cannot write", "discord": self.discord()}
        response = JSONResponse(body, 200 if self._can_write else 503, {"cache-control": "no-store"})
        await response(scope, receive, send)

    def _try_writing(self) -> bool:
        try:
            with tempfile.TemporaryFile(dir=self._folder, buffering=0) as file:
                file.write(bytes(4096))
                os.fsync(file.fileno())
        except OSError as error:
            if self._can_write:
                log.error("Nothing can be saved in %s: %s.", self._folder, error.strerror)
            return False
        return True
