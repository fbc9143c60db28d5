"""A plan: what is made or repaired, who does it, and the rules that the job keeps."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import Literal

from craftwright.core.errors import Illegal, listed, quoted
from craftwright.core.names import key
from craftwright.core.numbers import counted
from craftwright.engine.recipe import NO_RECIPE, Component, Recipe
from craftwright.rulesets.workshop.rules.article import MAX_BATCH, MAX_QUALITY, Skills, WorkshopArticle
from craftwright.rulesets.workshop.rules.batches import IndexBatch, batch_of
from craftwright.rulesets.workshop.rules.expense import ByCrew, ByOunce, Expense
from craftwright.rulesets.workshop.rules.figures import Ladder, WorkshopRules
from craftwright.rulesets.workshop.rules.skill_test import ML, Hands, Target, target_for
from craftwright.rulesets.workshop.rules.trade import Trade, TradeOption

Activity = Literal["craft", "repair", "field-repair"]


@dataclass(frozen=True)
class WorkshopPlan:
    """What is to be done, by whom and under which rules. `check_plan` says whether it can be."""

    rules: WorkshopRules
    article: WorkshopArticle
    hands: Hands
    activity: Activity = "craft"
    options: dict[str, ML | None] = field(default_factory=dict)  # Each with any supplier's ML, or a count.
    lost: int = 0  # For a repair.
    item_count: int | None = None  # How many are repaired or made, if not one listed batch.
    ingredients_cost: Fraction = Fraction(0)  # Counted as materials in a one-off job, which has no stock.

    @cached_property
    def trade(self) -> Trade:
        return self.rules.trades[self.article.trade]

    @cached_property
    def ladder(self) -> Ladder:
        return self.rules.ladder_of(self.trade)

    @cached_property
    def chosen(self) -> dict[str, TradeOption]:
        return {name: self.trade.options[name] for name in self.options}

    def times_taken(self, name: str) -> int:
        """Return how many of a chosen option's ingredient the job uses."""
        return (self.options[name] or 1) if self.chosen[name].up_to else 1

    @cached_property
    def options_sv(self) -> tuple[int, str]:
        """What the chosen options add to the SV, and their names."""
        adding = {}
        for name, option in self.chosen.items():
            if option.sv:
                times, label = self.times_taken(name), name.replace("-", " ")
                adding[f"{label} (×{times})" if times > 1 else label] = option.sv * times
        return sum(adding.values()), " and ".join(adding)

    @cached_property
    def tests(self) -> tuple[Skills, ...]:
        """The tests that can make the article, with any secondaries that the chosen options add."""
        added = [option.secondary for option in self.chosen.values() if option.secondary]
        return tuple(
            Skills(test.tested, tuple(dict.fromkeys([*test.secondaries, *added])))
            for test in self.rules.tests_of(self.article)
        )

    @cached_property
    def recipe(self) -> Recipe:
        """What the whole job uses up and needs, with the ingredients of the chosen options."""
        if self.activity != "craft":
            return NO_RECIPE
        added = [
            Component(name=option.ingredient, count=self.times_taken(name))
            for name, option in self.chosen.items()
            if option.ingredient
        ]
        return self.article.recipe.plus(*added)

    @property
    def count(self) -> int:
        """How many are made or repaired."""
        return self.item_count or self.article.batch

    @property
    def most_made(self) -> int:
        """The largest batch that this crafter can make in one job."""
        size = self.trade.batch_size
        if isinstance(size, IndexBatch):
            return size.most(self.target.index)
        return MAX_BATCH if size else self.article.batch

    @cached_property
    def expense(self) -> Expense:
        return self.rules.expense_of(self.article)

    @cached_property
    def sized(self) -> Callable[[int, int], tuple[WorkshopArticle, Expense | None]]:
        """A function from rolled ounces and days (0 if unrolled) to the article and its expense, if known."""

        @cache
        def at(ounces: int, days: int) -> tuple[WorkshopArticle, Expense | None]:
            rolled = {name: Fraction(n) for name, n in (("ounces", ounces), ("days", days)) if n}
            article = self.article.model_copy(update=rolled)
            return article, self.rules.listed_expense(article)

        return at

    @cached_property
    def cap(self) -> tuple[int, str]:
        return self.rules.cap_of(self.article)

    @cached_property
    def target_hands(self) -> Hands:
        """The hands as the test sees them: with any supplier's skills, and with a crew under its master."""
        hands, supplied = self.hands, dict[str, int]()
        for name, option in self.chosen.items():
            if ml := self.options[name]:
                supplied |= dict.fromkeys(filter(None, (option.supplies, option.secondary)), ml)
        if supplied:
            hands = hands.model_copy(update={"proxies": supplied | hands.proxies})
        if not self.is_under_master:
            return hands
        first_secondary = self.rules.tests_of(self.article)[0].secondaries[:1]
        lent = {skill: hands.crew_average(hands.secondary(skill)) for skill in first_secondary}
        others = {skill: ml for skill, ml in hands.proxies.items() if key(skill) not in map(key, lent)}
        return hands.model_copy(update={"crew": (), "proxies": others | lent})

    @property
    def is_under_master(self) -> bool:
        return isinstance(self.trade.expense, ByCrew) and self.trade.expense.tested == "master"

    @property
    def crew_skill(self) -> str:
        """The skill that a crew brings."""
        usual = self.rules.tests_of(self.article)[0]
        return usual.secondaries[0] if self.is_under_master and usual.secondaries else self.test.tested

    @property
    def design_skills(self) -> list[str]:
        """Every skill that the design uses."""
        test, rule = self.article.design_test, self.trade.expense
        if not (test and isinstance(rule, ByCrew)):
            return []
        return [*test.every, *filter(None, [rule.design_skill])]

    @cached_property
    def design_hands(self) -> Hands:
        skills = self.hands.designer or self.hands.skills
        return self.hands.model_copy(update={"crew": (), "assistants": (), "skills": skills})

    @cached_property
    def test(self) -> Skills:
        """The usual test, or the first other that the crafter can make."""
        tests = self.tests
        if self.activity == "field-repair":
            tests = tuple(Skills(test.tested) for test in tests)
        return next((test for test in tests if not self.target_hands.lacks(test)), tests[0])

    @cached_property
    def target(self) -> Target:
        ml_change = sum(option.ml for option in self.chosen.values())
        return target_for(self.rules.test, self.test, self.target_hands, ml_change)

    @cached_property
    def design_target(self) -> Target | None:
        test = self.article.design_test
        return target_for(self.rules.test, test, self.design_hands) if test and self.is_built else None

    @property
    def is_built(self) -> bool:
        return isinstance(self.trade.expense, ByCrew)

    @property
    def needs_workshop(self) -> bool:
        return self.activity != "field-repair" and self.trade.workshop != "none"

    @property
    def stars(self) -> int:
        return self.hands.stars or 0

    @cached_property
    def time_factors(self) -> list[tuple[Fraction, str]]:
        """What multiplies the listed time before any die is rolled."""
        cast = self.rules.is_cast(self.article) and not self.trade.prices_casting
        factors = [(self.rules.casting.time, "cast")] if cast else []
        return factors + [(option.time, name.replace("-", " ")) for name, option in self.chosen.items()]


def check_plan(asked: WorkshopPlan) -> WorkshopPlan:
    """Return a plan that is ready to work, or refuse it now for anything that would stop the work later.

    In a trade with a `batch_size`, `item_count` is how many to make, and the returned article is that whole
    batch. By default it is the most that the Index allows, or one listed batch if they are paid for.
    """
    article, trade = asked.article, asked.trade
    chosen = dict(_option(article, trade, name, ml) for name, ml in asked.options.items())
    plan = replace(asked, options=chosen)
    for name, option in plan.chosen.items():
        if clash := next((other for other in option.excludes if other in chosen), None):
            raise Illegal(f"The options {name} and {clash} cannot both be taken.", "Choose one.", "options")
    if plan.activity != "craft":
        _check_repair(plan)
    elif isinstance(trade.expense, ByOunce):
        unrolled = {"ounces": article.ounces or Fraction(1), "days": article.days or Fraction(1)}
        plan.rules.expense_of(article.model_copy(update=unrolled))
    else:
        _ = plan.expense
    _check_hands(plan)
    return _with_batch(plan)


def _with_batch(plan: WorkshopPlan) -> WorkshopPlan:
    """Scale the plan's article to the number asked for, in a trade where that number can vary."""
    if plan.activity != "craft" or not plan.trade.batch_size:
        return plan
    count, most = plan.item_count, plan.most_made
    is_by_index = isinstance(plan.trade.batch_size, IndexBatch)
    if count is None:
        count = most if is_by_index else plan.article.batch
    if not 1 <= count <= most:
        limit = f"With {plan.test.tested} Index {plan.target.index}, one job" if is_by_index else "One job"
        remedy = f"Ask for 1 to {most:,}." if most > 1 else "Ask for 1."
        raise Illegal(f"{limit} makes at most {most:,}.", remedy, "count")
    return replace(plan, article=batch_of(plan.article, count), item_count=count)


def with_hands(plan: WorkshopPlan, hands: Hands) -> WorkshopPlan:
    """Return the same plan with other people or another workshop, or refuse it if they cannot do it."""
    changed = replace(plan, hands=hands)
    _check_hands(changed)
    return _with_batch(changed)


def _option(article: WorkshopArticle, trade: Trade, name: str, ml: int | None) -> tuple[str, int | None]:
    names = {key(each): each for each in trade.options}
    if key(name) not in names:
        remedy = f"It offers {listed(trade.options)}." if trade.options else "Leave it out."
        raise Illegal(f"The {article.trade} trade has no option {quoted(name)}.", remedy, "options")
    name = names[key(name)]
    option = trade.options[name]
    skill = option.supplies
    if option.ingredient and ml is not None and not (skill or option.secondary):
        most = option.up_to or 1
        if not 1 <= ml <= most:
            remedy = f"Ask for 1 to {most}, like {name}={most}." if most > 1 else "Leave out the number."
            raise Illegal(f"One job takes at most {most} × {option.ingredient}.", remedy, "options")
        return name, ml
    if skill and not ml:
        cause = f"The option {name} takes its {skill} from the supplier."
        raise Illegal(cause, "Give the supplier's ML.", "options")
    return name, ml if skill or option.secondary else None


def _check_hands(plan: WorkshopPlan) -> None:
    hands, most = plan.hands, plan.rules.masterwork.stars
    if hands.crew and not plan.is_built:
        raise Illegal(f"{plan.article.name} is not built by a crew.", "Use assistants instead.", "crew")
    if plan.is_built and plan.article.cast:
        cause = f"{plan.article.name} is built, and one table sets its time."
        raise Illegal(cause, "It cannot be cast.", "cast")
    if plan.needs_workshop and hands.stars is None:
        other = ", or repair it in the field" if plan.activity == "repair" else ""
        raise Illegal("This work needs a workshop.", f"Give its stars, from 1 to {most}{other}.", "stars")
    if hands.stars is not None:
        plan.rules.masterwork.check_stars(hands.stars)
    tests = [*plan.tests, *filter(None, [plan.article.design_test])]
    secondaries = {key(skill) for test in tests for skill in test.secondaries}
    if isinstance(plan.trade.expense, ByCrew) and plan.trade.expense.design_skill:
        secondaries.add(key(plan.trade.expense.design_skill))
    if hands.designer and not plan.design_skills:
        raise Illegal(f"{plan.article.name} has no design.", "Leave the designer out.", "designer")
    if spare := [skill for skill in hands.proxies if key(skill) not in secondaries]:
        cause = f"{quoted(spare[0])} is not a secondary skill of {plan.test}."
        raise Illegal(cause, "A proxy can supply only a secondary.", "proxies")
    if plan.is_under_master and plan.test.secondaries and not plan.target_hands.secondary(plan.crew_skill):
        cause = f"The crew needs {plan.crew_skill}, and has no ML in it."
        remedy = "Give a crew with its ML, or give the master that skill."
        raise Illegal(cause, remedy, "crew", "A crew is written like 20@40.")
    _ = plan.design_target, plan.target


def _check_repair(plan: WorkshopPlan) -> None:
    name, quality, lost, rules = plan.article.name, plan.article.quality, plan.lost, plan.rules
    if plan.is_built:
        raise Illegal(f"{name} has no quality to repair.", "Build what is missing as a job of its own.")
    if not plan.trade.has_quality:
        raise Illegal(f"{name} has no quality to repair.", "Make it afresh.")
    if lost < 1:
        raise Illegal(f"{name} has lost nothing.", "Repair needs at least 1 lost point.", "lost")
    most = (MAX_QUALITY if quality is None else quality) + max(rules.masterwork.quality[: plan.cap[0] + 1])
    if lost > most:
        raise Illegal(f"{name} cannot have lost {lost} points.", f"The finest has only {most}.", "lost")
    if plan.activity == "field-repair" and lost > rules.repair.field_points:
        cause = f"A field repair mends only {counted(rules.repair.field_points, 'lost point')}, not {lost}."
        raise Illegal(cause, "Repair it in a workshop.", "lost")
    _ = plan.expense
