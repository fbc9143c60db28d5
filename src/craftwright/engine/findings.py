"""The articles, characters and problems that were found in imported files."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from craftwright.core.errors import Ambiguous, first_few, listed, quoted
from craftwright.core.names import key
from craftwright.engine.rules import Article

_MAX_LISTED = 20
QualityMeans = Literal["ordinary", "whole", "bonus"]
"""What a Foundry user meant by a Quality that is too high to be a masterwork's gain."""


@dataclass(frozen=True)
class Gear:
    """Something that an imported character carries. `value` is for one."""

    id: str
    name: str
    count: int
    value: Fraction | None
    quality: int | None


@dataclass(frozen=True)
class Actor:
    """A character read from another program.

    `is_same_person` is the GM's answer to whether this is the existing character of the same name.
    """

    id: str
    name: str
    coin: Fraction
    skills: dict[str, int]
    gear: tuple[Gear, ...]
    coin_ids: tuple[str, ...] = ()  # Of the pieces that were counted as coin.
    is_same_person: bool | None = None


@dataclass
class Findings:
    """What imported files hold.

    `problems` are the parts that were unclear, `assumed` lists the assumptions made in reading them,
    and `notes` are other remarks.
    """

    articles: list[Article] = field(default_factory=list)
    actors: list[Actor] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)

    def add_articles(self, found: Iterable[tuple[str, Article]], plural: str = "") -> None:
        """Add articles, each given with where it was found, and count exact repeats once.

        If one name appears with different figures, that is a problem and none of them is added.
        """
        by_name: dict[str, list[tuple[str, Article]]] = {}
        for place, article in found:
            by_name.setdefault(key(article.name), []).append((place, article))
        repeats = []
        for (_, first), *others in by_name.values():
            if all(other.model_copy(update={"name": first.name}) == first for _, other in others):
                self.articles.append(first)
                repeats += [place for place, _ in others]
            else:
                places = listed(place for place, _ in by_name[key(first.name)][:_MAX_LISTED])
                what = "prices" if any(a.price != first.price for _, a in others) else "sets of figures"
                self.problems.append(
                    f"{plural}{places}: one name, {quoted(first.name)}, with different {what}. Keep one."
                )
        if repeats:
            places = some([plural.replace("s ", " ") + place for place in repeats])
            self.notes.append(f"Counted once, as exact repeats: {places}.")

    def check_clear(self, origin: str, to_type: str = "") -> None:
        if self.problems:
            lines = first_few(self.problems)
            cause = f"Part of {origin} is unclear, so nothing was stored:"
            remedy = "Mend those, or leave out the unclear rows and take the rest."
            raise Ambiguous("\n  ".join([cause, *lines]) + "\n", remedy, "skip_unclear", to_type)


def some(things: list[str]) -> str:
    """Return a list as prose, cut short if it is long."""
    return listed(first_few(things, rest="{:,} more"))
