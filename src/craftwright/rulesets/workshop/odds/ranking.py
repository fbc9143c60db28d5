"""What to make: a catalogue ranked for one crafter, by expected profit a day."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, NamedTuple

from pydantic import Field

from craftwright.core.card import Card, Table
from craftwright.core.errors import Illegal, about
from craftwright.core.model import Amount, Report
from craftwright.core.numbers import counted
from craftwright.engine.options import Option
from craftwright.engine.recipe import Recipe
from craftwright.engine.recipe_book import RecipeCost, listed_costs
from craftwright.engine.ruleset import Query
from craftwright.rulesets.workshop.catalogue import check_spelling
from craftwright.rulesets.workshop.design import WorkshopPack
from craftwright.rulesets.workshop.odds.endings import endings
from craftwright.rulesets.workshop.options import SMITH, Crafter, Fast, WorkshopGoal
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.batches import IndexBatch
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.expense import ByComplexity, Expense
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import Hands
from craftwright.rulesets.workshop.rules.trade import Trade

Costs = Mapping[Recipe, RecipeCost]
"""What recipes cost. An article whose recipe is not among them cannot be made."""
Top = Annotated[int, Field(ge=1), Option("How many to show. By default, 15.")]


@dataclass(frozen=True)
class Earner:
    """What one crafter can expect from making an article.

    `name` is what to show: the catalogue's `article`, with the `complexity` if that is the crafter's choice.
    `ingredients` is what those are worth, and `to_buy` is the cost of missing ingredients and tools.
    Where the Index sets a batch's size, the figures are for the largest, which is `batches` listed ones.
    `workshop` is named only if some workshop charges rent.
    """

    name: str
    trade: str
    materials: float
    hours: float
    value: float
    profit_a_day: float
    implausible: bool
    rent: float = 0
    workshop: str = ""
    ingredients: float = 0
    to_buy: float = 0
    batches: float = 1
    article: str = ""
    complexity: int | None = None


class Priced(NamedTuple):
    """An article whose price and materials are known. `complexity` is one that the crafter could choose."""

    article: WorkshopArticle
    expense: Expense
    price: Fraction
    materials: Fraction
    complexity: int | None

    @property
    def name(self) -> str:
        return self.article.name + (f", Complexity {self.complexity}" if self.complexity else "")


class Premises(NamedTuple):
    """A workshop in which articles could be made, with its rent for a day."""

    stars: int
    kinds: tuple[str, ...]
    rent: Fraction = Fraction(0)
    name: str = ""


_NO_WORKSHOP = Premises(0, (), name="None needed")


class Demand(NamedTuple):
    """The share of value that buyers pay, and how many of an article they take a day."""

    share: float = 1
    a_day: float = float("inf")


class Ranking(Report):
    """The `articles` worth making, by expected profit a day.

    Articles whose price is too good to be true are listed apart, in `implausible`.
    """

    articles: list[Earner]
    implausible: list[Earner]


class RankQuery(Crafter, Query):
    """What to make: the catalogue, by expected profit a day."""

    examples = [f"{SMITH} --stars 3 --days 20 --coin 2s"]
    days: Annotated[Amount | None, Option("The days at hand, or like “3 weeks”.", "TIME")] = None
    coin: Annotated[Amount | None, Option("The coin at hand.", "MONEY")] = None
    fast: Fast = None
    top: Top = 15

    def answer(self, pack: WorkshopPack) -> Ranking:
        rules, hands = pack.rules, self.hands
        if not 1 <= (hands.stars or 0) <= rules.masterwork.stars:
            remedy = f"Give its stars, from 1 to {rules.masterwork.stars}."
            raise Illegal("Ranking needs a workshop.", remedy, "stars")
        check_spelling(pack, [*hands.skills, *hands.proxies])
        if hands.crew:
            cause = "A crew builds structures, which have no price to rank by."
            raise Illegal(cause, "Leave it out.", "crew")
        if hands.designer:
            cause = "A designer plans structures, which have no price to rank by."
            raise Illegal(cause, "Leave it out.", "designer")
        if self.fate:
            raise Illegal("Ranking makes no roll to stop after.", "Give a shift to count on instead.", "fate")
        with about("days"):
            hours = None if self.days is None else rules.calendar.read(self.days, bare_days=True)
        with about("coin"):
            purse = None if self.coin is None else rules.money(self.coin)
        articles = pack.articles.values()
        found = earners(rules, priced(rules, articles), hands, listed_costs(pack, articles), self.fast)
        return ranking_of(rules, found, hours, purse, self.top)


def priced(rules: WorkshopRules, articles: Iterable[WorkshopArticle]) -> Iterator[Priced]:
    """Yield the articles that can be ranked. One whose Complexity is open is yielded at each Complexity."""
    for listed in (article for article in articles if article.craftable):
        rule = listed.trade and rules.trades[listed.trade].expense
        choices = len(rule.costs) if isinstance(rule, ByComplexity) and not listed.complexity else 0
        for complexity in range(1, choices + 1) or [None]:
            article = listed.model_copy(update={"complexity": complexity}) if complexity else listed
            expense = rules.known_expense(article)
            if expense and expense.price and expense.materials is not None:
                yield Priced(article, expense, expense.price, expense.materials, complexity)


def is_implausible(rules: WorkshopRules, expense: Expense, ingredients: Fraction) -> bool:
    if not expense.price or expense.materials is None:
        return False
    margin = expense.price - expense.materials - ingredients
    return margin / expense.hours * rules.calendar.day_hours > rules.plausible_earnings


def earners(
    rules: WorkshopRules, candidates: Iterable[Priced], hands: Hands, costs: Costs, fast: Fast = None
) -> list[Earner]:
    """Return what this crafter can expect from each article that they can make, most profitable first."""
    day, found = rules.calendar.day_hours, []
    # Articles that share a test and a cap differ only in scale, so one of each kind is played out.
    factors: dict[object, tuple[float, float] | None] = {}
    for candidate in candidates:
        article, expense, price, materials, complexity = candidate
        if (recipe := costs.get(article.recipe) if article.recipe else RecipeCost()) is None:
            continue
        plan = WorkshopPlan(rules, article, hands)
        unscaled = plan.ladder.flaw.kind == "junk" or article.complexity or expense.unworked or plan.is_built
        unscaled = unscaled or plan.trade.success_value is not None
        kind: object = candidate.name
        if not unscaled:
            kind = article.trade, rules.tests_of(article), rules.cap_of(article)[0], rules.is_cast(article)
        if kind not in factors:
            factors[kind] = _factors(plan, fast, price)
        if scale := factors[kind]:
            batches = plan.most_made / article.batch if isinstance(plan.trade.batch_size, IndexBatch) else 1
            hours, value = float(expense.hours) * scale[0], float(price) * scale[1] * batches
            implausible = is_implausible(rules, expense, recipe.worth)
            cost, worth = float(materials) * batches, float(recipe.worth) * batches
            profit = (value - cost - worth) / hours * day
            earner = Earner(candidate.name, article.trade, cost, hours, value, profit, implausible)
            earner = replace(earner, article=article.name, complexity=complexity)
            found.append(replace(earner, ingredients=worth, to_buy=float(recipe.to_buy), batches=batches))
    return sorted(found, key=lambda prospect: (-round(prospect.profit_a_day, 9), prospect.name))


def _factors(plan: WorkshopPlan, fast: Fast, price: Fraction) -> tuple[float, float] | None:
    """Return the mean time and value as multiples of the listed ones, or None if a skill is lacking."""
    if any(test and plan.hands.lacks(test) for test in (plan.test, plan.article.design_test)):
        return None
    ends = endings(job_for(plan), fast, WorkshopGoal(per_day=True), apart=())
    value = ends.value
    return ends.hours.mean / float(plan.expense.hours), (value.mean if value else 0) / float(price)


def _is_made_anywhere(trade: Trade) -> bool:
    return trade.workshop == "none" and trade.effect is not None


def earns_without_a_workshop(
    rules: WorkshopRules, articles: Iterable[WorkshopArticle], skills: dict[str, int]
) -> bool:
    """Return whether these skills can make anything that has a price and needs no workshop."""
    return any(
        _is_made_anywhere(rules.trades[article.trade])
        and not Hands(skills=skills).lacks(rules.tests_of(article)[0])
        for article, *_ in priced(rules, articles)
    )


def earners_at(
    rules: WorkshopRules,
    articles: Iterable[WorkshopArticle],
    skills: dict[str, int],
    shops: list[Premises],
    demand: Demand,
    costs: Costs,
) -> list[Earner]:
    """Return what each article earns in whichever suitable workshop pays best, most profitable first."""
    by_shop: dict[Premises, list[Priced]] = {}
    by_stars = sorted(shops, key=lambda shop: shop.stars)
    for candidate in priced(rules, articles):
        article = candidate.article
        trade, tested = rules.trades[article.trade], rules.tests_of(article)[0].tested
        serving = trade.best_fitted(article.trade, tested, by_stars)
        if _is_made_anywhere(trade):
            serving = [_NO_WORKSHOP]
        for shop in {shop.rent: shop for shop in serving}.values():  # The most stars at each rent.
            by_shop.setdefault(shop, []).append(candidate)
    found, any_rent = [], any(shop.rent for shop in shops)
    for shop, group in by_shop.items():
        for p in earners(rules, group, Hands(skills=skills, stars=shop.stars or None), costs):
            days = p.hours / rules.calendar.day_hours
            value, rent = p.value * demand.share, float(shop.rent) * days
            profit = value - p.materials - p.ingredients - rent
            a_day = min(profit / days, profit * demand.a_day / p.batches) if profit > 0 else profit / days
            name = shop.name if any_rent else ""
            found.append(replace(p, value=value, rent=rent, profit_a_day=a_day, workshop=name))
    best: dict[str, Earner] = {}
    for p in sorted(found, key=lambda p: (-round(p.profit_a_day, 9), p.name, p.rent)):
        best.setdefault(p.name, p)
    return list(best.values())


def ranking_of(
    rules: WorkshopRules,
    found: list[Earner],
    hours: Fraction | None,
    purse: Fraction | None,
    top: int,
    notes: tuple[str, ...] = (),
) -> Ranking:
    in_time = [p for p in found if hours is None or p.hours <= float(hours)]
    fitting = [p for p in in_time if purse is None or p.materials + p.to_buy + p.rent <= float(purse)]
    sound, doubtful = ([p for p in fitting if p.implausible == flag] for flag in (False, True))
    money, time = rules.coins.show, rules.calendar.roughly

    def cells(p: Earner) -> tuple[str, ...]:
        where = (p.workshop, money(p.rent)) if p.workshop else ()
        cost = money(p.materials + p.ingredients)
        name = p.name if p.batches == 1 else f"{p.name} (×{p.batches:g})"
        return name, money(p.profit_a_day), cost, time(p.hours), money(p.value), *where

    if sound:
        lead = f"{sound[0].name} pays best, at about {money(sound[0].profit_a_day)} a day. "
        lead += f"{counted(len(sound), 'article')} can be made."
    elif found:
        lead = "Nothing plausible can be made within that time and coin."
    else:
        lead = "This crafter can make nothing that has a price: each article needs every skill of its test."
    limit = rules.coins.plain(rules.plausible_earnings)
    note = f"A price is implausible if the plain article would earn over {limit} a day."
    where = ("Workshop", "Mean rent") if any(p.workshop for p in found) else ()
    head = ("Article", "Profit a day", "Materials", "Mean time", "Mean value", *where)
    if any(p.ingredients for p in [*sound[:top], *doubtful[:top]]):
        notes = (*notes, "Materials include a recipe's ingredients, at their listed prices.")
    groups = {"": sound, "Listed apart: implausible prices": doubtful}
    tables = [Table(title, head, tuple(map(cells, rows[:top]))) for title, rows in groups.items() if rows]
    card = Card("What to make", lead, tables=tuple(tables), notes=(*notes, note) if doubtful else notes)
    return Ranking(card=card, articles=sound, implausible=doubtful)
