"""Links to the web pages for the people who play in a chat channel."""

import os
from collections.abc import Callable
from contextlib import suppress

from craftwright.app.server.channels import Binding, Channels
from craftwright.app.server.folder import SUFFIX
from craftwright.app.server.seats import Seats
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Illegal, Refusal
from craftwright.core.files import disk_errors

_HOLDER = "chat-"


class PageLinks:
    """Gives each user one link, which opens whatever seats they have in the channel.

    A campaign that was made in chat stays in its server's folder, and the pages reach it by a symbolic link.

    Args:
        channels: The chat's campaigns.
        seats: The pages' campaigns.
        url_of: Returns the address that a token opens.
    """

    def __init__(self, channels: Channels, seats: Seats, url_of: Callable[[str], str]) -> None:
        self._channels, self._seats, self._url_of = channels, seats, url_of
        if seats.folder:
            seats.folder.when_deleted = channels.forget_deleted
        for binding in channels.bindings:  # Seats may have changed while the bot ran without the pages.
            with suppress(Refusal):
                self.follow(binding)

    def _slug(self, binding: Binding) -> str | None:
        """Return the pages' name for a campaign, or None if they serve one other campaign only."""
        if self._seats.folder:
            return f"{binding.slug}-{binding.mark}"
        return "" if self._channels.path(binding) == self._seats.path("") else None

    def link(self, binding: Binding, user: int, name: str, renew: bool = False) -> str:
        """Return a user's link. Renewing it revokes the old one."""
        binding.seat(user)  # Refuses someone who has none.
        if (slug := self._slug(binding)) is None:
            remedy = "Whoever runs the bot can serve every campaign by leaving out -c FILE."
            raise Illegal("The web pages serve another campaign, and not this one.", remedy)
        if folder := self._seats.folder:
            with disk_errors(path := folder.folder / f"{slug}{SUFFIX}"), suppress(FileExistsError):
                path.symlink_to(os.path.relpath(self._channels.path(binding), folder.folder))
        holder = f"{_HOLDER}{user}"
        link = self._seats.issue(slug, _seats_of(binding, user), f"{name} (Discord)", holder)
        return self._url_of((self._seats.renew(slug, holder) if renew else link).token)

    def follow(self, binding: Binding) -> None:
        """Make the links given out agree with the channel's seats. Someone with no seat loses theirs."""
        if (slug := self._slug(binding)) is None:
            return
        for link in self._seats.issued(slug):
            if link.holder.startswith(_HOLDER):
                user = int(link.holder.removeprefix(_HOLDER))
                if seats := _seats_of(self._channels.with_true_seats(binding), user):
                    self._seats.issue(slug, seats, link.label, link.holder)
                else:
                    self._seats.revoke(slug, link.holder)


def _seats_of(binding: Binding, user: int) -> list[str]:
    return [GM] if user in binding.gms else binding.characters(user)
