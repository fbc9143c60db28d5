"""A design: an article as a user asks for it, by name and with any figures of their own."""

import re
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError

from craftwright.core.errors import Illegal, Malformed, about, quoted
from craftwright.core.lists import entries
from craftwright.core.model import Amount, Document, Label, Request, refusal_for
from craftwright.core.numbers import exact, read_share
from craftwright.engine.options import Entries, Option, given, pairs_like
from craftwright.engine.pack import RulePack
from craftwright.rulesets.workshop.rules.article import Stone, WorkshopArticle, pounds, read_skills
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.skill_test import ML

WorkshopPack = RulePack[WorkshopRules, WorkshopArticle]
_DERIVED = {"by-complexity": ("price",), "by-ounce": ("price", "hours")}
BY_TRADE = ("area", "complexity", "coverage", "covers", "ounces", "days", "stones", "worker_months")
_Covers = Annotated[dict[Label, Amount], pairs_like("thorax=1")]
_work = partial(Option, panel="The work")
_own = partial(Option, panel="Figures of your own", gm="agrees")


def _read_options(value: Any) -> Any:
    texts = [value] if isinstance(value, str) else value
    if not isinstance(texts, list | tuple):
        return value
    chosen: dict[str, str | None] = {}
    for name, _, number in (text.partition("=") for text in entries(map(str, texts))):
        if name in chosen:
            raise ValueError(f"{quoted(name)} is given twice. Give it once, with any count, like {name}=2.")
        chosen[name] = number or None
    return chosen


class Design(Request):
    """Choices about an article, and figures to replace its own. With `trade`, it need be in no table."""

    cast: Annotated[bool | None, _work("Cast work takes a quarter longer.", flag="--cast/--wrought")] = None
    decorated: Annotated[bool, _work("Make the textile a decorated one.")] = False
    bought_heads: Annotated[ML | None, _work("Buy the heads from a smith.", "SMITH_ML", gm="agrees")] = None
    options: Annotated[
        dict[Label, ML | None],
        BeforeValidator(_read_options),
        _work("An option of the trade, with any count or supplier's ML.", "NAME[=N]", "--option"),
    ] = {}
    complexity: Annotated[int | None, _work("A lock's Complexity.")] = None
    area: Annotated[Amount | None, _work("Square feet of glazing or drawing.")] = None
    material: Annotated[Label | None, _work("What a jewel or armour is made of.", "NAME")] = None
    ounces: Annotated[Amount | None, _work("A jewel's weight; else it is rolled.")] = None
    days: Annotated[Amount | None, _work("Days spent on a jewel; else they are rolled.", gm="agrees")] = None
    stones: Annotated[Entries, _work("A stone to set, like pearl=8.", "NAME=CARATS", "--stone")] = ()
    trade: Annotated[Label | None, _own("The trade, for an article in no table.", "NAME")] = None
    test: Annotated[Label | None, _own("The test, like “Metalcraft (Woodworking)”.", "SKILLS")] = None
    price: Annotated[Amount | None, _own("What it sells for.", "MONEY")] = None
    materials: Annotated[Amount | None, _own("What its materials cost.", "MONEY")] = None
    hours: Annotated[Amount | None, _own("Its listed time, in hours or like “2 days”.", "TIME")] = None
    quality: Annotated[int | None, _own("Its base quality.")] = None
    weight: Annotated[Amount | None, _own("Its weight in pounds.", "LB")] = None
    batch: Annotated[int | None, _own("How many one job makes.")] = None
    coverage: Annotated[Amount | None, _own("The share of the body that armour covers.", "0.24")] = None
    covers: Annotated[_Covers, _own("Or the locations: thorax=1,shoulder=2.", "LIST")] = {}
    worker_months: Annotated[Amount | None, _own("A structure's months for one worker.")] = None

    @property
    def chosen(self) -> dict[str, int | None]:
        """The trade's options that are asked for, however they were named."""
        heads = {} if self.bought_heads is None else {"bought-heads": self.bought_heads}
        return self.options | ({"decorated": None} if self.decorated else {}) | heads

    def priced(self, price: Any) -> "Design":
        """Set the article's price.

        Args:
            price: The price, or None to keep the present one.

        Returns:
            A design with that price.
        """
        return self if price is None else Design.model_validate(given(self) | {"price": price})

    def article_in(self, pack: WorkshopPack, name: str) -> WorkshopArticle:
        """Look an article up, and apply this design to it.

        Args:
            pack: The pack whose catalogue is searched.
            name: The article's name. It need not be listed if the design gives a `trade`.

        Returns:
            The article to make.
        """
        remedy = "For an article that is in no table, give its trade and figures."
        listed = pack.listed(name) if self.trade else pack.article(name, remedy)
        if listed and (listed.trade or not self.trade):
            listed.check_craftable()
        return self.article(pack.rules, listed.name if listed else name, listed)

    def article(self, rules: WorkshopRules, name: str, listed: WorkshopArticle | None) -> WorkshopArticle:
        """Apply this design to an article that has already been looked up.

        Args:
            rules: The rules in force.
            name: The article's name.
            listed: Its entry in the catalogue, if it has one.

        Returns:
            The listed article with the design's changes, or a new article if the design names another trade.
        """
        trade = rules.trade_named(self.trade) if self.trade else listed and listed.trade
        if not trade:
            remedy = "Give its trade, with its materials and hours unless the trade reckons those."
            raise Illegal(f"The trade that makes {name} is not known.", remedy, "trade")
        base: Document = dict(listed) if listed and listed.trade in ("", trade) else {"name": name}
        if listed:
            base |= listed.wording | {"craftable": listed.craftable or not listed.trade}
        base["trade"], expense = trade, rules.trades[trade].expense
        if "coverage" in expense.inputs and (self.material or self.coverage or self.covers):
            base["price"] = None  # The listed price was for the listed material and coverage.
        if self.coverage is not None:
            base["covers"] = {}
        try:
            article = WorkshopArticle.model_validate(base | self._figures(rules))
        except ValidationError as error:
            raise refusal_for(error) from None
        for field in BY_TRADE:
            if field not in expense.inputs and getattr(article, field):
                raise Illegal(f"The {trade} trade does not reckon by {field}.", "Leave it out.", field)
        for field in _DERIVED.get(expense.kind, ()):
            if getattr(self, field) is not None:
                raise Illegal(f"The {trade} trade works out the {field} itself.", "Leave it out.", field)
        if self.quality is not None and not rules.trades[trade].has_quality:
            raise Illegal(f"What the {trade} trade makes has no quality.", "Leave it out.", "quality")
        if self.test:
            with about("test"):
                article = article.model_copy(update={"test": read_skills(self.test), "other_tests": ()})
        return article

    def _figures(self, rules: WorkshopRules) -> Document:
        readers: dict[str, Callable[[Any], Any]] = {
            "price": rules.money,
            "materials": rules.money,
            "hours": rules.hours,
            "days": lambda days: rules.calendar.read(days, bare_days=True) / rules.calendar.day_hours,
            "weight": pounds,
            "coverage": read_share,
            "ounces": lambda ounces: pounds(ounces, "oz") * 16,
            "stones": lambda stones: [_stone(text) for text in stones],
        }
        figures = {}
        for field, value in given(self).items():
            if field in WorkshopArticle.model_fields and field not in ("trade", "test"):
                with about(field):
                    figures[field] = readers[field](value) if field in readers else value
        return figures


def _stone(text: str) -> Stone:
    pattern = r"\s*([^\W\d][^=:\d]{0,60}?)[\s=:]+([\d¼½¾][^a-z]*)(?:ct|carats?)?\s*"
    found = re.fullmatch(pattern, text.lower()[:100])
    if not found or not exact(found[2]):
        raise Malformed(f"{quoted(text)} is not a stone.", "Give its name and carats, like pearl=8.")
    return Stone(name=found[1], carats=exact(found[2]))
