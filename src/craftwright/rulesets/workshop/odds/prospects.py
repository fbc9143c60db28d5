"""What to make: a catalogue ranked by expected profit a day."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from craftwright.core.names import key
from craftwright.rulesets.workshop.odds.endings import Fast, merged_endings
from craftwright.rulesets.workshop.options import WorkshopGoal
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.begin import job_for
from craftwright.rulesets.workshop.rules.expense import ByComplexity, Expense
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.plan import WorkshopPlan
from craftwright.rulesets.workshop.rules.skill_test import Hands


@dataclass(frozen=True)
class Prospect:
    """An article's expected figures in one crafter's hands."""

    name: str
    trade: str
    materials: float
    hours: float
    value: float
    profit_a_day: float
    implausible: bool


def priced(
    rules: WorkshopRules, articles: Iterable[WorkshopArticle]
) -> Iterator[tuple[WorkshopArticle, Expense, Fraction, Fraction]]:
    """The articles whose price and materials are known, with those. A graded one comes at each Complexity."""
    for listed in articles:
        rule, variants = listed.trade and rules.trades[listed.trade].expense, [listed]
        if isinstance(rule, ByComplexity) and not listed.complexity:
            grades = range(1, len(rule.costs) + 1)
            changes = ({"name": f"{listed.name}, Complexity {n}", "complexity": n} for n in grades)
            variants = [listed.model_copy(update=change) for change in changes]
        for article in variants:
            expense = rules.known_expense(article)
            if expense and expense.price and expense.materials is not None:
                yield article, expense, expense.price, expense.materials


def prospects(
    rules: WorkshopRules, articles: Iterable[WorkshopArticle], hands: Hands, fast: Fast = None
) -> list[Prospect]:
    """Everything that these hands can make and sell, the most profitable first."""
    day, found = rules.calendar.day_hours, []
    # Articles that share a test and a cap differ only in scale, so one of each kind is played out.
    factors: dict[object, tuple[float, float] | None] = {}
    for article, expense, price, materials in priced(rules, articles):
        plan = WorkshopPlan(rules, article, hands)
        unscaled = plan.ladder.flaw.kind == "junk" or article.complexity or expense.unworked or plan.is_built
        kind: object = key(article.name)
        if not unscaled:
            kind = article.trade, rules.tests_of(article), rules.cap_of(article)[0], rules.is_cast(article)
        if kind not in factors:
            factors[kind] = _factors(plan, fast, price)
        if scale := factors[kind]:
            hours, value = float(expense.hours) * scale[0], float(price) * scale[1]
            implausible = (price - materials) / expense.hours * day > rules.plausible_earnings
            cost = float(materials)
            profit = (value - cost) / hours * day
            found.append(Prospect(article.name, article.trade, cost, hours, value, profit, implausible))
    return sorted(found, key=lambda prospect: (-round(prospect.profit_a_day, 9), prospect.name))


def _factors(plan: WorkshopPlan, fast: Fast, price: Fraction) -> tuple[float, float] | None:
    """The mean time and value as multiples of the listed ones, or None if a skill is lacking."""
    if any(test and plan.hands.lacks(test) for test in (plan.test, plan.article.design_test)):
        return None
    ends = merged_endings(job_for(plan), fast, WorkshopGoal(per_day=True))
    value = ends.value
    return ends.hours.mean / float(plan.expense.hours), (value.mean if value else 0) / float(price)
