"""The planner's fields: which of them belong to one article, and the articles set aside to compare."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from urllib.parse import parse_qsl, urlencode

from craftwright.core.names import key
from craftwright.engine.pack import Pack
from craftwright.web.forms import Fields, Pairs

_SLOTS = ("compare.1", "compare.2")
# These describe one article. Every other field is about the crafter or the goal.
_OF_ARTICLE = ("name", "price", "design.", "designer", "crew", "proxies.", "workshop", "choices.quality")
_NOT_IN_LINKS = ("drawn_", "news", "request_id", "acting_as", "previewed", "go_back", "verb", "form", "then")
# How alike two names must be, from 0 to 1, for the second to be a correction of the first.
_ALIKE = 0.75


def _without(fields: Pairs, prefixes: tuple[str, ...]) -> Pairs:
    return [pair for pair in fields if not pair[0].startswith(prefixes)]


def current_fields(given: Fields, pack: Pack) -> Pairs:
    """Return the fields that were sent, less any that were typed for an earlier article or crafter."""
    fields = _without([(field, str(value)) for field, value in given.multi_items()], _NOT_IN_LINKS)
    # The crafter has no box among the helpers, so a tick made before they were chosen goes.
    crafter = given.get("who")
    fields = [(f, v) for f, v in fields if v != crafter or not f.startswith(("assistants", "proxies."))]
    if "drawn_for" not in given or _is_same(str(given["drawn_for"]), str(given.get("name", "")), pack):
        return fields
    # A price that differs from the one on the page was typed together with the new name.
    is_new_price = "drawn_price" in given and given["drawn_price"] != given.get("price")
    stays = ("name", "price") if is_new_price else ("name",)
    return [(f, v) for f, v in fields if f in stays or not f.startswith(_OF_ARTICLE)]


def _is_same(before: str, now: str, pack: Pack) -> bool:
    """Return whether a name still means the same article: it is unchanged, being typed out, or corrected."""
    if key(before) == key(now):
        return True
    if any(name.strip() and pack.listed(name.strip()) for name in (before, now)):
        return False
    return key(now).startswith(key(before)) or SequenceMatcher(None, key(before), key(now)).ratio() >= _ALIKE


@dataclass(frozen=True)
class Shortlist:
    """The article being planned, and those set aside to compare with it. All are kept in the page's address.

    Attributes:
        shared: The fields about the crafter and the goal, which every article uses.
        current: The fields of the article being planned.
        aside: The fields of each article that was set aside.
    """

    shared: Pairs
    current: Pairs
    aside: list[Pairs]

    @classmethod
    def read(cls, fields: Pairs) -> "Shortlist":
        current = [(field, value) for field, value in fields if field.startswith(_OF_ARTICLE) and value]
        stored = (parse_qsl(dict(fields).get(slot, "")) for slot in _SLOTS)
        aside = [[pair for pair in article if pair[0].startswith(_OF_ARTICLE)] for article in stored]
        named = [article for article in aside if dict(article).get("name")]
        return cls(_without(fields, (*_OF_ARTICLE, "compare.")), current, named)

    @property
    def hidden(self) -> Pairs:
        """The form's hidden fields, which hold the articles set aside."""
        return list(zip(_SLOTS, map(urlencode, self.aside), strict=False))

    @property
    def link(self) -> str:
        return "?" + urlencode(self.shared + self.current + self.hidden)

    @property
    def has_room(self) -> bool:
        return len(self.aside) < len(_SLOTS)

    def link_to(self, name: str) -> str:
        """Return the link that plans another article in place of the current one."""
        return Shortlist(self.shared, [("name", name)], self.aside).link

    def link_setting_aside(self) -> str:
        """Return the link that sets the current article aside, and asks for the next."""
        return Shortlist(self.shared, [], [*self.aside, self.current]).link

    def link_choosing(self, index: int) -> str:
        """Return the link that swaps an article set aside with the current one."""
        others = self._others(index) + ([self.current] if dict(self.current).get("name") else [])
        return Shortlist(self.shared, self.aside[index], others).link

    def link_removing(self, index: int) -> str:
        return Shortlist(self.shared, self.current, self._others(index)).link

    def _others(self, index: int) -> list[Pairs]:
        return self.aside[:index] + self.aside[index + 1 :]
