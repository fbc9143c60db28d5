"""A loaded pack: the rules of one ruleset, and a catalogue of articles."""

import heapq
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any, Generic, TypeVar

from craftwright.core.errors import Refusal, Unknown, about
from craftwright.core.model import Model, Number
from craftwright.core.names import find, key, nearest, no_match, search_words, words
from craftwright.engine.rules import Article, Rules, trade_of

R = TypeVar("R", bound=Rules, covariant=True)
A = TypeVar("A", bound=Article, covariant=True)
_MOST_COMPARED = 2_000
_MOST_FUZZY_WORDS = 8
_TYPO_SCORE = 80  # The least similarity, out of 100, that counts as a typo: one letter wrong in five.
_SHORT_WORD = 3  # A word of so few letters turns up by chance inside others, as “ale” does in “scale”.


def search_text(name: str, trade: str) -> str:
    """Return the text that a search looks in: the name, a space and the trade, each with no spaces."""
    return f"{''.join(words(name))} {''.join(words(trade))}"


def _has_word(name_key: str, word: str) -> bool:
    """Return whether a name holds this whole word, or its plural."""
    return f" {word} " in f" {name_key} " or f" {word}s " in f" {name_key} "


def _respellings(word: str, known: list[str]) -> list[str]:
    """Return the known words that this one may be a typo for, at most one letter longer or shorter."""
    return nearest(word, [each for each in known if abs(len(each) - len(word)) <= 1], _TYPO_SCORE, keyed=True)


class Articles(Mapping[str, A]):
    """A catalogue, keyed by `names.key`. A campaign has a subclass that loads articles on demand."""

    def __init__(self, articles: Mapping[str, A]) -> None:
        self._articles = articles

    def __getitem__(self, name_key: str) -> A:
        return self._articles[name_key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._articles)

    def __len__(self) -> int:
        return len(self._articles)

    def holding(self, parts: list[str], trade: str | None) -> Iterable[tuple[str, str]]:
        """Return the key and search text of each article whose search text contains all of `parts`."""
        wanted = ((k, article) for k, article in self.items() if trade in (None, trade_of(article)))
        texts = ((k, search_text(article.name, trade_of(article))) for k, article in wanted)
        return [(k, text) for k, text in texts if all(part in text for part in parts)]

    def stating(self, word: str) -> Iterable[A]:
        """Return the articles that set a field whose name contains `word`. Others may be included."""
        return self.values()

    def search(self, text: str, trade: str | None = None, limit: int = 1000) -> tuple[list[A], int]:
        """Return the best matches and the number of all matches. A match by name beats one by trade."""
        if not (text.strip() or trade):
            return [self[k] for k in islice(self, limit)], len(self)
        parts, exact = search_words(text) if text.strip() else [], key(text)
        hits = list(self.holding(parts, trade))

        def distance(hit: tuple[str, str]) -> int:
            if hit[0] == exact:
                return 0
            if any(part not in hit[1].partition(" ")[0] for part in parts):
                return 3
            # “hat” finds the Straw Hat before the Hatchet, and “arrow” the arrows before the Wheelbarrow.
            return 1 if all(_has_word(hit[0], part) for part in parts) else 2

        return [self[k] for k, _ in heapq.nsmallest(limit, hits, key=distance)], len(hits)

    def names_like(self, name: str) -> list[str]:
        """Return the names to compare with an unknown one: all, or the closest in a large catalogue."""
        if len(self) <= _MOST_COMPARED:
            return [article.name for article in self.values()]
        like = self.search(name, limit=100)[0] or map(self.get, nearest(key(name), list(self), keyed=True))
        return [article.name for article in like if article]

    def no_match(self, name: str) -> Refusal:
        return no_match(name, self.names_like(name), "article")


@dataclass(frozen=True)
class RulePack(Generic[R, A]):
    """A set of rules and a catalogue of articles. `source` is its TOML text, if a user wrote it."""

    name: str
    rules: R
    articles: Articles[A]
    source: str = ""

    def listed(self, name: str) -> A | None:
        """Look an article up by its whole name.

        Args:
            name: Its name, or an alternative name that no other article shares.

        Returns:
            The article, or None.
        """
        if article := self.articles.get(key(name)):
            return article
        called = self.also_called(name)
        return called[0] if len(called) == 1 else None

    @cached_property
    def _by_other_name(self) -> dict[str, list[A]]:
        found: dict[str, list[A]] = {}
        for article in self.articles.stating("other_names"):
            for name_key in set(map(key, article.other_names)):
                found.setdefault(name_key, []).append(article)
        return found

    def also_called(self, name: str) -> list[A]:
        """Look articles up by an alternative name.

        Args:
            name: The alternative name.

        Returns:
            Every article that has it.
        """
        return list(self._by_other_name.get(key(name), ()))

    def of_kind(self, text: str) -> list[A]:
        """Find typical articles of a general kind.

        Args:
            text: A word such as "armour".

        Returns:
            The articles that the rules single out for that word, if any.
        """
        meant = {key(other): meaning for other, meaning in self.rules.other_names.items()}
        word = meant.get(key(text), text)
        return self.rules.typical(word, self.articles.values)

    def like(self, text: str, trade: str | None = None, limit: int = 1000) -> tuple[list[A], int]:
        """Search the catalogue, allowing for misspellings and synonyms.

        Args:
            text: The words to look for.
            trade: Search only this trade's articles.
            limit: The most articles to return.

        Returns:
            The best matches, and how many articles match in all.
        """
        if called := [a for a in self.also_called(text) if trade in (None, trade_of(a))]:
            return called[:limit], len(called)
        meanings: dict[str, list[str]] = {}
        for other, meant in self.rules.meanings():
            meanings.setdefault("".join(words(other)), []).append("".join(words(meant)))
        typed = words(text)
        if (joined := "".join(typed)) in meanings:
            typed = [joined]
        if len(typed) > _MOST_FUZZY_WORDS:
            return [], 0
        hits = list(self.articles.holding([], trade))
        known = {word for name_key, _ in hits for word in name_key.split()} | meanings.keys()
        known |= {held.partition(" ")[2] for _, held in hits}
        spellings = sorted(word for word in known if word.isalpha())
        for word in typed:
            spelt = [word] if word in known else [word, *_respellings(word, spellings)]
            senses = [meaning for each in spelt for meaning in meanings.get(each, ())]
            whole = [meaning for meaning in senses if len(meaning) <= _SHORT_WORD]
            parts = [*search_words(word), *spelt, *(meaning for meaning in senses if meaning not in whole)]
            holds = re.compile("|".join(map(re.escape, parts))).search
            hits = [hit for hit in hits if holds(hit[1]) or any(_has_word(hit[0], each) for each in whole)]
        # The shortest names hold the least that was not asked for.
        best = heapq.nsmallest(limit, hits, key=lambda hit: len(hit[0]))
        return [self.articles[name_key] for name_key, _ in best], len(hits)

    def article(self, name: str, remedy: str = "") -> A:
        """Find the article that a user means, or raise a `Refusal` that suggests some.

        Args:
            name: The name as it was typed.
            remedy: What the refusal should tell the user to do.

        Returns:
            The article.
        """
        with about("name"):
            if listed := self.listed(name):
                return listed
            names = self.articles.names_like(name)
            try:
                return self.articles[key(find(name, names, "article", remedy))]
            except Unknown:
                like = [article.name for article in self.like(name, limit=5)[0]]
                raise no_match(name, names, "article", remedy, like) from None


Pack = RulePack[Any, Any]


class CatalogueEntry(Model):
    """An article's listed figures, for its whole batch. `missing` must be given before it can be made."""

    name: str
    price: Number | None
    trade: str | None = None
    test: str | None = None
    materials_d: Number | None = None
    hours: Number | None = None
    quality: int | None = None
    cap: int | None = None
    batch: int = 1
    missing: str | None = None
    craftable: bool = True
