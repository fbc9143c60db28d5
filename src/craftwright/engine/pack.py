"""A loaded pack: the rules of one ruleset, and a catalogue of articles."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

from craftwright.core.errors import Illegal, Unknown, about, quoted
from craftwright.core.names import find, key, nearest
from craftwright.rulesets.hourly.rules import figures as hourly
from craftwright.rulesets.workshop.design import Design
from craftwright.rulesets.workshop.rules import figures as workshop
from craftwright.rulesets.workshop.rules.article import Skills, WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByCoverage

Ruleset = Literal["hourly", "workshop"]
Rules = hourly.HourlyRules | workshop.WorkshopRules
Article = hourly.HourlyArticle | WorkshopArticle
R = TypeVar("R", hourly.HourlyRules, workshop.WorkshopRules)


@dataclass(frozen=True)
class Pack:
    """`articles` is keyed by `names.key`.

    A campaign supplies one that reads them only as they are asked for.
    """

    name: str
    rules: Rules
    articles: Mapping[str, Article]

    def rules_for(self, kind: type[R]) -> R:
        """The rules, where the caller needs one ruleset's."""
        if not isinstance(self.rules, kind):
            wanted = kind.model_fields["ruleset"].default
            raise Illegal(
                f"The {wanted} rules are needed here, but {self.name} is for the {self.rules.ruleset} rules.",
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

    @property
    def workshop_articles(self) -> list[WorkshopArticle]:
        return [article for article in self.articles.values() if isinstance(article, WorkshopArticle)]

    @cached_property
    def tests(self) -> list[Skills]:
        """Every test that a workshop pack names."""
        trades = self.rules_for(workshop.WorkshopRules).trades.values()
        tests = [test for a in self.workshop_articles for test in (a.test, a.design_test, *a.other_tests)]
        tests += [
            covering.test
            for t in trades
            if isinstance(t.expense, ByCoverage)
            for covering in t.expense.materials.values()
        ]
        return list(dict.fromkeys(filter(None, [*(trade.test for trade in trades), *tests])))

    def check_spelling(self, skills: Iterable[str]) -> None:
        """Any skill may be recorded, but one a letter or two from a skill of these rules is surely a slip."""
        known = list(
            dict.fromkeys(skill for test in self.tests for skill in (test.tested, *test.secondaries))
        )
        for skill in skills:
            if key(skill) not in map(key, known) and (close := nearest(skill, known, cutoff=85)):
                raise Unknown(
                    f"There is no skill called {quoted(skill)}.", f"Did you mean {close[0]}?", "skills"
                )

    def designed(self, name: str, design: Design | None = None) -> WorkshopArticle:
        """The workshop article that a name and a design come to."""
        design, remedy = design or Design(), "For an article that is in no table, give its trade and figures."
        listed = self.listed(name) if design.trade else self.article(name, remedy)
        assert not isinstance(listed, hourly.HourlyArticle)
        return design.article(self.rules_for(workshop.WorkshopRules), listed.name if listed else name, listed)
