"""Posts a campaign's notices in its channel, and copes with Discord's refusals.

A notice counts as told only once Discord has taken it, so a failure neither loses it nor repeats the ones
before it.
"""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeVar

import aiohttp
import discord

from craftwright.app.backups import backup_warning
from craftwright.app.server.channels import Binding, Channels
from craftwright.bot.embeds import cut, messages
from craftwright.bot.reply import POST, Post
from craftwright.bot.waiting import backup_notices, notices
from craftwright.core.card import Card
from craftwright.core.errors import Refusal
from craftwright.core.files import marks

SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
"""What sending a message raises when Discord refuses it or cannot be reached."""
# Discord bans a bot that is refused too often, so the pause doubles after each failure, up to this.
_MOST_POLLS_SKIPPED = 64
_CHANNELS_AT_ONCE = 4
_UNKNOWN_CHANNEL, _THREAD_IS_ARCHIVED, _THREAD_IS_LOCKED = 10003, 50083, 160005
log = logging.getLogger("craftwright")
T = TypeVar("T")


@dataclass
class _Route:
    """One channel's state: its `pause` after failures, and its campaign file's marks when last `seen`."""

    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    is_new: bool = True
    seen: object = None
    pause: int = 0
    polls_to_skip: int = 0


def _is_message_at_fault(error: discord.HTTPException) -> bool:
    """Return whether Discord will never take this message, although it would take others."""
    return error.status in (400, 413) and error.code not in (_THREAD_IS_ARCHIVED, _THREAD_IS_LOCKED)


def _stand_in(post: Post) -> Post:
    """Return a short post to send in place of one that Discord will not take."""
    lead = "Discord would not show the rest of this message. Use /status or /job log to read it."
    return replace(post, card=Card(cut(post.card.title, 100), lead), buttons=())


class Courier:
    """Keeps every bound channel up to date."""

    def __init__(self, client: discord.Client, channels: Channels) -> None:
        self._client, self._channels = client, channels
        self._routes: dict[int, _Route] = defaultdict(_Route)
        self._threads = ThreadPoolExecutor(_CHANNELS_AT_ONCE + 2)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work)

    def is_failing(self, channel: int) -> bool:
        """Return whether the last try to post in a channel failed."""
        return self._routes[channel].pause > 0

    async def post_later(self, binding: Binding, posts: list[Post]) -> None:
        """Store replies that could not be sent, so that the channel gets them with its next notices."""
        documents = [POST.dump_python(post, mode="json") for post in posts]
        await self._in_thread(lambda: self._channels.add_unsent(binding, documents))

    def _with_news(self) -> list[tuple[Binding, object]]:
        """Return the channels that may have something to hear, each with its campaign file's marks.

        No campaign is opened, and it makes no difference who made a change.
        """
        found: list[tuple[Binding, object]] = []
        for binding in self._channels.bindings:
            route, path = self._routes[binding.channel], self._channels.path(binding)
            try:
                looks = marks(path), backup_warning(path)
            except OSError:  # The host may be about to put it back.
                continue
            if looks != route.seen or route.pause or binding.unsent or binding.is_behind:
                found.append((binding, looks))
        return found

    async def poll(self) -> None:
        """Catch up the channels that have news, except those that are pausing after a failure."""
        due = iter(await self._in_thread(self._with_news))

        async def visit() -> None:
            for binding, looks in due:
                route = self._routes[binding.channel]
                if route.polls_to_skip:
                    route.polls_to_skip -= 1
                elif not route.lock.locked():
                    route.seen = looks
                    await self.catch_up(binding, after_restart=route.is_new)

        await asyncio.gather(*(visit() for _ in range(_CHANNELS_AT_ONCE)))

    async def catch_up(
        self, binding: Binding, present: int | None = None, after_restart: bool = False
    ) -> None:
        """Tell a channel what it has not heard. The last two arguments are those of `notices`."""
        channel = binding.channel
        route = self._routes[channel]
        async with route.lock:
            route.is_new = False
            try:
                await self._tell(binding, present, after_restart)
            except (Refusal, *SEND_ERRORS) as error:
                if isinstance(error, discord.NotFound) and error.code == _UNKNOWN_CHANNEL:
                    log.warning("Channel %s was deleted. Its campaign can be bound to another.", channel)
                    await self._in_thread(lambda: self._channels.unbind(channel))
                elif not route.pause:
                    log.warning("Channel %s will be told later: %s", channel, error)
            except Exception:  # One campaign's fault must not stop the other channels' notices.
                log.exception("The notices of channel %s could not be written.", channel)
            else:
                route.pause = route.polls_to_skip = 0
                return
            route.polls_to_skip = route.pause
            route.pause = min(2 * route.pause or 1, _MOST_POLLS_SKIPPED)

    async def _tell(self, binding: Binding, present: int | None, after_restart: bool) -> None:
        channels, channel = self._channels, binding.channel
        # The warning about backups goes first, because a damaged campaign has no other notices.
        for write in (backup_notices, lambda channels, now: notices(channels, now, present, after_restart)):
            now = channels.latest(binding)
            if now is None or now.channel != channel:
                return
            for notice in await self._in_thread(partial(write, channels, now)):
                if notice.post:
                    await self._send(channel, notice.post)
                await self._in_thread(notice.mark_told)

    async def _send(self, channel: int, post: Post) -> None:
        """Send a post or, failing that, its stand-in. Give up if Discord will take neither."""
        for version in (post, _stand_in(post)):
            try:
                for message in messages(version):
                    await self._client.get_partial_messageable(channel).send(**message)
            except discord.HTTPException as error:
                if not _is_message_at_fault(error):
                    raise
                log.warning("Discord will not take a message for channel %s: %s", channel, error)
            else:
                return
