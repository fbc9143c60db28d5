"""A design: an article as a user asks for it, by name and with any figures of their own."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pydantic import Field, ValidationError

from craftwright.core.errors import Illegal, Malformed, about, quoted
from craftwright.core.model import Amount, Label, Request, refusal_for
from craftwright.core.numbers import Typed, exact, measure
from craftwright.rulesets.workshop.rules.article import Stone, WorkshopArticle, read_skills
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.skill_test import ML

_POUNDS = {word: Fraction(1) for word in ("lb", "lbs", "pound", "pounds")} | {"oz": Fraction(1, 16)}
_DERIVED = {"by-complexity": ("price",), "by-ounce": ("price", "hours")}
_BY_TRADE = ("area", "complexity", "coverage", "covers", "ounces", "days", "stones", "worker_months")


class Design(Request):
    """Choices about an article, and figures that replace its listed ones.

    With `trade`, the article need be in no table.
    """

    cast: bool | None = None
    options: dict[Label, ML | None] = Field(
        default={}, description="The trade's options, each with any supplier's ML."
    )
    complexity: int | None = None
    area: Amount | None = None
    material: Label | None = None
    ounces: Amount | None = None
    days: Amount | None = None
    stones: tuple[str, ...] | list[str] = Field(default=(), description="Each like `pearl=8`, in carats.")
    trade: Label | None = None
    test: Label | None = None
    price: Amount | None = None
    materials: Amount | None = None
    hours: Amount | None = None
    quality: int | None = None
    weight: Amount | None = None
    batch: int | None = None
    coverage: Amount | None = None
    covers: dict[Label, Amount] = {}
    worker_months: Amount | None = None

    def article(self, rules: WorkshopRules, name: str, listed: WorkshopArticle | None) -> WorkshopArticle:
        """The listed article with these changes, or a new one if another trade is given."""
        trade = rules.trade_named(self.trade) if self.trade else listed and listed.trade
        if not trade:
            remedy = "Give its trade, with its materials and hours unless the trade reckons those."
            raise Illegal(f"The trade that makes {name} is not known.", remedy, "trade")
        base: dict[str, Any] = dict(listed) if listed and listed.trade in ("", trade) else {"name": name}
        base["trade"] = trade
        if "coverage" in rules.trades[trade].expense.inputs and (
            self.material or self.coverage or self.covers
        ):
            base["price"] = None  # The listed price was for the listed material and coverage.
        if self.coverage is not None:
            base["covers"] = {}
        try:
            article = WorkshopArticle.model_validate(base | self._figures(rules))
        except ValidationError as error:
            raise refusal_for(error) from None
        inputs = rules.trades[article.trade].expense.inputs
        for field in _BY_TRADE:
            if field not in inputs and getattr(article, field):
                raise Illegal(
                    f"The {article.trade} trade does not reckon by {field}.", "Leave it out.", field
                )
        for field in _DERIVED.get(rules.trades[trade].expense.kind, ()):
            if getattr(self, field) is not None:
                raise Illegal(f"The {trade} trade works out the {field} itself.", "Leave it out.", field)
        if self.test:
            with about("test"):
                article = article.model_copy(update={"test": read_skills(self.test), "other_tests": ()})
        return article

    def _figures(self, rules: WorkshopRules) -> dict[str, Any]:
        readers: dict[str, Callable[[Any], Any]] = {
            "price": rules.money,
            "materials": rules.money,
            "hours": rules.hours,
            "days": lambda days: rules.calendar.read(days, bare_days=True) / rules.calendar.day_hours,
            "weight": pounds,
            "ounces": lambda ounces: measure(ounces, _POUNDS, _POUNDS["oz"], "a weight", "3 oz") * 16,
            "stones": lambda stones: [_stone(text) for text in stones],
        }
        figures = {}
        for field in Design.model_fields.keys() - {"options", "trade", "test"}:
            if (value := getattr(self, field)) not in (None, (), [], {}):
                with about(field):
                    figures[field] = readers[field](value) if field in readers else value
        return figures


def pounds(weight: Typed) -> Fraction:
    return measure(weight, _POUNDS, Fraction(1), "a weight", "24 lb")


def _stone(text: str) -> Stone:
    found = re.fullmatch(
        r"\s*([^\W\d][^=:\d]{0,60}?)[\s=:]+([\d¼½¾][^a-z]*)(?:ct|carats?)?\s*", text.lower()[:100]
    )
    if not found or not exact(found[2]):
        raise Malformed(f"{quoted(text)} is not a stone.", "Give its name and carats, like pearl=8.")
    return Stone(name=found[1], carats=exact(found[2]))
