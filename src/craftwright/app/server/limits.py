"""How much a server for many groups lets each of them use."""

import math
import shutil
import time
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from craftwright.core.bounded import BoundedCache
from craftwright.core.errors import Refusal
from craftwright.core.files import MEGABYTE, disk_errors
from craftwright.core.numbers import counted

if TYPE_CHECKING:  # Every command reads the default limits for its help, and must start quickly.
    from craftwright.app.server.folder import CampaignFolder

_MINUTE, _HOUR = 60, 3_600
_MOST_COUNTED = 20_000
_TOO_MANY = "Too many requests have come in the last minute."


class NoRoom(Refusal):
    """A limit on campaigns or on disk has been reached. Waiting will not help."""


class TooOften(Refusal):
    """Too much was asked in a short time. The same request may succeed after `seconds`."""

    def __init__(self, cause: str, remedy: str, seconds: int) -> None:
        super().__init__(cause, remedy)
        self.seconds = seconds


@dataclass(frozen=True)
class Limits:
    """The limits of one server. The manual lists them."""

    campaigns: int = 2_000
    campaign_megabytes: int = 50
    free_megabytes: int = 200
    uninvited_campaigns_an_hour: int = 120
    address_campaigns_an_hour: int = 50
    seat_requests_a_minute: int = 600
    group_requests_a_minute: int = 1_500
    group_uploads_at_once: int = 2
    spare_copies: int = 3

    @property
    def upload_megabytes(self) -> int:
        """A little more than a campaign may hold, so that a full one can still be put back."""
        return self.campaign_megabytes + 5


class RateLimit:
    """A token bucket for each key. All that is allowed in one period of `seconds` may come at once."""

    def __init__(self, allowed: int, seconds: int = _MINUTE, cause: str = _TOO_MANY) -> None:
        self._interval, self._period, self._cause = seconds / allowed, seconds, cause
        self._full_at: BoundedCache[Hashable, float] = BoundedCache(_MOST_COUNTED)

    def take(self, key: Hashable) -> None:
        now = time.monotonic()
        until_full = max((self._full_at.get(key) or now) - now, 0) + self._interval
        if until_full > self._period:
            wait = math.ceil(until_full - self._period)
            remedy = f"Wait {counted(wait, 'second')}, and try again."
            raise TooOften(self._cause, remedy, wait)
        self._full_at[key] = now + until_full


class Room:
    """Enforces a server's limits. The pages and the bot share one."""

    def __init__(self, folder: "CampaignFolder", limits: Limits) -> None:
        self._folder, self.limits = folder, limits
        self._uninvited: deque[float] = deque(maxlen=limits.uninvited_campaigns_an_hour)
        self._seats = RateLimit(limits.seat_requests_a_minute)
        self._groups = RateLimit(limits.group_requests_a_minute)
        too_many = "Too many campaigns have been started from your network in the last hour."
        self._starts = RateLimit(limits.address_campaigns_an_hour, _HOUR, too_many)

    def count_request(self, seat: Hashable, group: Hashable) -> None:
        """Count a request against one person and their group, and refuse it if either has made too many."""
        self._seats.take(seat)
        self._groups.take(group)

    def count_try_to_start(self, address: str) -> None:
        """Keep one address from using up the campaigns that everyone may start without an invitation."""
        self._starts.take(address)

    def free_bytes(self) -> int:
        with disk_errors(self._folder.folder):
            return shutil.disk_usage(self._folder.folder).free

    def check_disk(self) -> None:
        """Keep the last of the disk for the play of the campaigns that are here already."""
        if self.free_bytes() < self.limits.free_megabytes * MEGABYTE:
            raise NoRoom("This server's disk is nearly full.", "Tell the host, and try again later.")

    def check_new_campaign(self, is_invited: bool) -> None:
        if len(self._folder.slugs()) >= self.limits.campaigns:
            cause = f"This server is full. It holds at most {counted(self.limits.campaigns, 'campaign')}."
            raise NoRoom(cause, "Ask the host to make room.")
        self.check_disk()
        if not is_invited and len(self._uninvited) == self._uninvited.maxlen:
            wait = int(self._uninvited[0] + _HOUR - time.monotonic())
            if wait > 0:
                remedy = f"Try again in {counted(wait // 60 + 1, 'minute')}, or ask for an invitation."
                raise TooOften("Too many campaigns have been started here in the last hour.", remedy, wait)

    def count_new_campaign(self, is_invited: bool) -> None:
        if not is_invited:
            self._uninvited.append(time.monotonic())

    def check_may_grow(self, campaign: Path) -> None:
        with disk_errors(campaign.name):
            is_full = campaign.stat().st_size >= self.limits.campaign_megabytes * MEGABYTE
        if is_full:
            cause = f"This campaign has reached the server's limit of {self.limits.campaign_megabytes} MB."
            raise NoRoom(cause, "The GM can ask the host for more room, or download it and play elsewhere.")
