"""Links to the web pages for the people who play in a chat channel."""

from collections.abc import Callable
from contextlib import suppress

from craftwright.app.server.channels import Binding, Channels
from craftwright.app.server.seats import Seats
from craftwright.campaign.state.records import GM
from craftwright.core.errors import Illegal, Refusal

_HOLDER = "chat-"


class PageLinks:
    """Joins the channels to the pages, where each user's one link opens the seats that they have in chat.

    The pages serve the chat's campaigns from where they are, and the two share the server's limits.

    Args:
        channels: The chat's campaigns.
        seats: The pages' campaigns.
        url_of: Returns the address that a token opens. It is None if no other machine can reach the pages.
    """

    def __init__(self, channels: Channels, seats: Seats, url_of: Callable[[str], str] | None) -> None:
        self._channels, self._seats, self._url_of = channels, seats, url_of
        channels.pages, channels.room = self, seats.room
        if seats.folder:
            seats.folder.when_deleted = channels.forget_deleted
        for binding in channels.served:  # Seats may have changed while the bot ran without the pages.
            with suppress(Refusal):
                self.follow(binding)

    def _slug(self, binding: Binding) -> str | None:
        """Return the pages' name for a campaign, or None if they serve one other campaign only."""
        if self._seats.folder:
            return binding.page_slug
        return "" if self._channels.path(binding) == self._seats.path("") else None

    def link(self, binding: Binding, user: int, name: str, renew: bool = False) -> str:
        """Return a user's link. Renewing it revokes the old one."""
        if self._url_of is None:
            raise no_pages()
        binding.seat(user)  # Refuses someone who has none.
        if (slug := self._slug(binding)) is None:
            remedy = "Whoever runs the bot can serve every campaign by leaving out -c FILE."
            raise Illegal("The web pages serve another campaign, and not this one.", remedy)
        holder = f"{_HOLDER}{user}"
        link = self._seats.issue(slug, _seats_of(binding, user), f"{name} (Discord)", holder)
        return self._url_of((self._seats.renew(slug, holder) if renew else link).token)

    def follow(self, binding: Binding) -> None:
        """Make the links given out agree with the channel's seats. Someone with no seat loses theirs."""
        if (slug := self._slug(binding)) is None:
            return
        if self._seats.folder:
            self._seats.folder.elsewhere[slug] = self._channels.path(binding)
        for link in self._seats.issued(slug):
            if link.holder.startswith(_HOLDER):
                user = int(link.holder.removeprefix(_HOLDER))
                if seats := _seats_of(self._channels.with_true_seats(binding), user):
                    self._seats.issue(slug, seats, link.label, link.holder)
                else:
                    self._seats.revoke(slug, link.holder)

    def forget(self, binding: Binding) -> None:
        """Stop serving a campaign that has gone."""
        if self._seats.folder:
            self._seats.revoke_all(binding.page_slug)
            self._seats.folder.forget(binding.page_slug)


def no_pages() -> Illegal:
    """Return the refusal for a link that no one could open."""
    remedy = "Whoever runs the bot can start it with: craftwright serve --discord --public-url …"
    return Illegal("This bot has no web pages that you could reach.", remedy)


def _seats_of(binding: Binding, user: int) -> list[str]:
    return [GM] if user in binding.gms else binding.characters(user)
