"""Looking after the campaigns on a server: listing them, and deleting one."""

from contextlib import suppress
from datetime import date
from typing import NamedTuple

from craftwright.app.backups import backup_warning
from craftwright.app.server.folder import CampaignFolder
from craftwright.app.server.seats import Seats
from craftwright.core.errors import Malformed, Refusal, quoted
from craftwright.core.files import marks
from craftwright.core.names import key


class Hosted(NamedTuple):
    """A campaign as its host sees it. One that cannot be read is named after its file, and has no `rules`."""

    slug: str
    name: str
    rules: str
    size: int
    changed: date
    trouble: str


class Hosting:
    """The campaigns in a server's folder. The caller checks who may use each method."""

    def __init__(self, seats: Seats, folder: CampaignFolder) -> None:
        self._seats, self._folder = seats, folder
        self._read: dict[str, tuple[object, Hosted]] = {}

    def describe(self, slug: str) -> Hosted:
        """Describe a campaign. Its file is opened only if it has changed since the last time."""
        path = self._folder.path(slug)
        now, known = marks(path), self._read.get(slug)
        if known and known[0] == now:
            return known[1]
        stat = path.stat()
        found = Hosted(slug, slug, "", stat.st_size, date.fromtimestamp(stat.st_mtime), "")
        try:
            with self._folder.campaign(slug).view() as view:
                found = found._replace(name=view.settings.name, rules=view.settings.ruleset)
        except Refusal:
            return found._replace(trouble="Its file cannot be read.")
        self._read[slug] = now, found
        return found

    def campaigns(self, search: str = "", skip: int = 0, limit: int = 50) -> tuple[list[Hosted], int]:
        """Return some campaigns, the one changed last first, and how many there are in all.

        Args:
            search: Part of a campaign's name or address.
            skip: How many to leave out from the start.
            limit: The most to return. Without a search, only these are opened.
        """
        changed = {}
        for slug in self._folder.slugs():
            with suppress(OSError, Refusal):  # It was deleted a moment ago.
                if not search or self._matches(slug, search):
                    changed[slug] = self._folder.path(slug).stat().st_mtime
        found = []
        for slug in sorted(changed, key=changed.__getitem__, reverse=True)[skip : skip + limit]:
            with suppress(OSError, Refusal):
                hosted, warning = self.describe(slug), backup_warning(self._folder.path(slug))
                found.append(hosted._replace(trouble=warning.headline) if warning else hosted)
        return found, len(changed)

    def _matches(self, slug: str, search: str) -> bool:
        return search.lower() in slug.lower() or key(search) in key(self.describe(slug).name)

    def delete(self, slug: str, name: str) -> None:
        """Delete a campaign for good, with every copy of it and every link to it.

        Args:
            slug: The campaign.
            name: Its name, as whoever asked has typed it to show that they mean this one.
        """
        if key(name) != key(real := self.describe(slug).name):
            remedy = f"To delete it, type {quoted(real)}."
            raise Malformed("That is not this campaign's name.", remedy, "name")
        # The links go first. If the server stops halfway, the host still sees the campaign in the list.
        self._seats.revoke_all(slug)
        self._folder.delete(slug)
        self._read.pop(slug, None)
