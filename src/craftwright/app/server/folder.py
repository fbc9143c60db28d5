"""A folder of campaigns, each known by a short name that is safe in a path or an address."""

import os
import re
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from craftwright.app.backups import delete_with_backups, sound_file
from craftwright.app.campaign import Campaign
from craftwright.core.bounded import BoundedCache
from craftwright.core.errors import Refusal, Unknown, about, quoted
from craftwright.core.files import File, disk_errors, free_path
from craftwright.core.names import key, label, words
from craftwright.rulesets.commands import Configure
from craftwright.store.copies import place_copy

SUFFIX = ".craft"
MOST_OPEN_FILES = 50
_LONGEST_FILE_NAME = 255
_LONGEST_STEM = 80  # Leaves room in a name for “(restored 2)”.


class CampaignFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.namesakes: dict[str, str] = {}
        self.elsewhere: dict[str, Path] = {}  # Campaigns made in chat, which stay in their own folders.
        self._open: dict[str, Campaign] = {}
        self._in_use: BoundedCache[str, Campaign] = BoundedCache(MOST_OPEN_FILES)
        self._added: dict[tuple[str, str], str] = {}
        self._adding = threading.Lock()
        self.when_added: Callable[[str], None] = lambda slug: None
        self.when_deleted: Callable[[], None] = lambda: None
        with disk_errors(folder):
            folder.mkdir(parents=True, exist_ok=True)

    def slugs(self) -> list[str]:
        return sorted({*(path.stem for path in self.paths()), *self.elsewhere})

    def paths(self) -> list[Path]:
        return list(self.folder.glob(f"*{SUFFIX}"))

    def path(self, slug: str) -> Path:
        path = self.folder / f"{slug}{SUFFIX}"
        is_file_name = path.stem == slug and len(os.fsencode(path.name)) <= _LONGEST_FILE_NAME
        path = self.elsewhere.get(slug, path)
        if slug not in self._open and not (is_file_name and path.is_file()):
            raise Unknown(f"There is no campaign called {quoted(slug)}.", "Choose one from the first page.")
        return path

    def campaign(self, slug: str) -> Campaign:
        """Return a campaign. Only those that were used last keep their files open."""
        campaign = self._open.get(slug) or self._open.setdefault(slug, Campaign(self.path(slug)))
        if idle := self._in_use.put(slug, campaign):
            idle.release()
        return campaign

    def delete(self, slug: str) -> None:
        """Delete a campaign for good, with its backups."""
        delete_with_backups(self.path(slug))
        self.forget(slug)
        self.when_deleted()

    def forget(self, slug: str) -> None:
        """Close and forget a campaign whose file has gone."""
        if campaign := self._open.pop(slug, None):
            campaign.release()
        self.namesakes.pop(slug, None)
        self.elsewhere.pop(slug, None)

    def _add(self, name: str, request_id: str, make: Callable[[Path], Campaign], private: bool) -> str:
        """Make a campaign, once for each request.

        A `private` one's address has a random ending, so that it tells nothing of other groups' campaigns.
        """
        with self._adding:
            if not request_id or (request_id, name) not in self._added:
                stem = re.sub(r"[^a-z0-9]+", "-", " ".join(words(name))).strip("-")[:40] or "campaign"
                if private:
                    stem = f"{stem}-{secrets.token_hex(4)}"
                self._added[request_id, name] = make(free_path(self.folder, stem, SUFFIX)).path.stem
                self.when_added(self._added[request_id, name])
            return self._added[request_id, name]

    def create(
        self,
        name: str,
        rules: str,
        request_id: str = "",
        prepare: Callable[[Campaign], None] | None = None,
        private: bool = False,
        **setup: object,
    ) -> str:
        """Start a campaign. If `prepare` is refused, the folder is left as it was."""
        with about("name"):
            name = label(name)

        def make(path: Path) -> Campaign:
            if prepare is None:
                return Campaign.new(path, rules, name=name, pack=None, **setup)
            with TemporaryDirectory() as scratch:
                prepare(trial := Campaign.new(Path(scratch, path.name), rules, name=name, pack=None, **setup))
                return Campaign.restore(trial.path, path)

        return self._add(name, request_id, make, private)

    def receive(self, file: File, request_id: str = "", private: bool = False) -> str:
        """Take in a campaign file or an export, if it is sound.

        If the folder has a campaign of the same name, the new one is renamed and noted in `namesakes`.
        A `private` one belongs to another group than the rest, so it keeps its name.
        """

        def make(path: Path) -> Campaign:
            taken = {} if private else self._slugs_by_name()
            place_copy(arrived.path, path, like=None)
            campaign = Campaign(path)
            if original := taken.get(key(name)):
                endings = chain(["restored"], (f"restored {number}" for number in count(2)))
                names = (f"{name[:_LONGEST_STEM]} ({ending})" for ending in endings)
                campaign.do(Configure(name=next(each for each in names if key(each) not in taken)))
                self.namesakes[path.stem] = original
            return campaign

        with TemporaryDirectory() as scratch:  # Its address comes from its name, which is inside it.
            arrived = Campaign.restore(sound_file(file), Path(scratch, f"arrived{SUFFIX}"))
            name = _name_of(arrived)
            arrived.release()
            return self._add(name, request_id, make, private)

    def _slugs_by_name(self) -> dict[str, str]:
        found = {}
        for slug in self.slugs():
            with suppress(Refusal):  # A campaign that cannot be read is listed by its file.
                found[key(_name_of(self.campaign(slug)))] = slug
        return found


def _name_of(campaign: Campaign) -> str:
    with campaign.view() as view:
        return view.settings.name
