"""A loaded pack: the rules of one ruleset, and a catalogue of articles."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeVar

from craftwright.core.errors import Illegal, about
from craftwright.core.names import find, key
from craftwright.hourly import rules as hourly
from craftwright.workshop import rules as workshop
from craftwright.workshop.article import Article as WorkshopArticle
from craftwright.workshop.design import Design

Ruleset = Literal["hourly", "workshop"]
Rules = hourly.Rules | workshop.Rules
Article = hourly.Article | WorkshopArticle
R = TypeVar("R", hourly.Rules, workshop.Rules)


@dataclass(frozen=True)
class Pack:
    """`articles` is keyed by `names.key`. A campaign supplies one that reads them only as they are asked for."""

    name: str
    rules: Rules
    articles: Mapping[str, Article]

    def rules_for(self, kind: type[R]) -> R:
        """The rules, where the caller needs one ruleset's."""
        if not isinstance(self.rules, kind):
            wanted = kind.model_fields["ruleset"].default
            raise Illegal(
                f"That belongs to the {wanted} rules, but {self.name} uses the {self.rules.ruleset} rules.",
                f"Use a pack or campaign of the {wanted} rules.",
            )
        return self.rules

    def listed(self, name: str) -> Article | None:
        return self.articles.get(key(name))

    def article(self, name: str, remedy: str = "") -> Article:
        """The article of this name, or a refusal with suggestions."""
        with about("name"):
            return (
                self.listed(name)
                or self.articles[
                    key(find(name, (article.name for article in self.articles.values()), "article", remedy))
                ]
            )

    def designed(self, name: str, design: Design | None = None) -> WorkshopArticle:
        """The workshop article that a name and a design come to."""
        design, remedy = design or Design(), "For an article that is in no table, give its trade and figures."
        listed = self.listed(name) if design.trade else self.article(name, remedy)
        assert not isinstance(listed, hourly.Article)
        return design.article(self.rules_for(workshop.Rules), listed.name if listed else name, listed)
