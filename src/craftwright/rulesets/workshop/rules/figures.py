"""The figures of the workshop rules, as a pack gives them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from craftwright.core.errors import Illegal, KeysAtFault, Malformed, Refusal, about
from craftwright.core.model import Exact, Label, Model, Positive
from craftwright.core.names import find, key, words
from craftwright.core.numbers import Typed, counted
from craftwright.engine.rules import Rules
from craftwright.rulesets.workshop.rules.article import Skills, WorkshopArticle, pounds
from craftwright.rulesets.workshop.rules.expense import ByCoverage, ByOunce, Expense
from craftwright.rulesets.workshop.rules.trade import Flaw, Points, Trade

Level = Literal["CF", "MF", "MS", "CS"]
LEVELS: tuple[Level, ...] = get_args(Level)
Small = Annotated[int, Field(ge=-100, le=100)]
# All that can be said of an article that is only bought or found.
_WITHOUT_A_TRADE = {"name", "price", "description", "other_names", "craftable", "for_sale"}
_WITHOUT_A_TRADE |= {"weight", "quality", "batch", "scarce"}
_CHOSEN = {"by-complexity": ("complexity",), "by-ounce": ("material", "ounces", "days")}


class LevelValues(Model):
    """What each level of success adds to the Index."""

    CF: Small = Field(description="A critical failure.")
    MF: Small = Field(description="A marginal failure.")
    MS: Small = Field(description="A marginal success.")
    CS: Small = Field(description="A critical success.")


class TestRules(Model):
    __test__ = False  # Not a test class, whatever pytest makes of the name.

    die: int = Field(ge=2, le=100, description="Sides of the die.")
    critical_every: int = Field(ge=1, description="A roll that is a multiple of this is critical.")
    index_step: int = Field(ge=1, description="ML for each point of Index.")
    secondary_par: Small = Field(description="The Index at which a secondary skill adds nothing.")
    secondary_step: Small = Field(description="EML for each point of Index above or below par.")
    lowest: Small = Field(description="The lowest EML.")
    highest: Small = Field(description="The highest EML.")
    assistants: int = Field(ge=0, le=20, description="The most assistants.")
    assistant_share: Exact = Field(description="The part of the crafter's ML that an assistant needs.")
    assistance: int = Field(ge=0, description="The most that assistants add together.")
    values: LevelValues
    past_critical: Points = Field(1, description="SV for each step that a level is shifted past a critical.")

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if self.lowest > self.highest:
            raise KeysAtFault("{} must not pass {}.", "lowest", "highest")
        return self


class Ladder(Model):
    sound: Small = Field(description="The lowest sound SV.")
    masterwork: Small = Field(description="The lowest masterwork SV, which gives one diamond.")
    severe: Small = Field(description="At or below this SV, a flaw is severe.")
    severe_factor: int = Field(ge=1, le=10, description="Multiplies a severe flaw.")
    flaw: Flaw = Field(description="The flaw of a trade that states none.")
    failure_time: Positive = Field(description="Multiplies the time on a critical failure.")
    flaw_lowers_value: bool = Field(
        False, description="Whether a flawed article loses value with its quality."
    )
    usual_quality: int = Field(
        10, ge=1, le=100, description="Stands in for an unknown base quality, for that."
    )


class Masterwork(Model):
    die: int = Field(ge=2, le=100, description="Rolled for each diamond, against the workshop's stars.")
    stars: int = Field(ge=1, le=20, description="The most stars that a workshop has.")
    diamonds: int = Field(ge=1, le=10, description="The most diamonds that a test gives.")
    quality: tuple[Points, ...] = Field(description="Gained, from 0 successes up.")
    modifier: tuple[Small, ...] = Field(description="Gained, from 0 successes up.")
    value: tuple[Positive, ...] = Field(description="Multiplies the price, from 0 successes up.")
    fast_cut: Exact = Field(description="Time saved by each diamond spent on speed.")
    fast_diamonds: int = Field(ge=0, le=10, description="The most diamonds spent on speed.")

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not len(self.quality) == len(self.modifier) == len(self.value) > self.diamonds:
            needed = self.diamonds + 1
            wording = "{}, {} and {} each need {needed} entries, from 0 up."
            raise KeysAtFault(wording, "quality", "modifier", "value", needed=needed)
        if self.fast_cut * self.fast_diamonds >= 1:
            raise KeysAtFault(
                "{} × {} must be below 1, or the work would take no time.", "fast_cut", "fast_diamonds"
            )
        return self

    def check_stars(self, stars: int) -> None:
        if not 1 <= stars <= self.stars:
            raise Illegal(f"No workshop has {counted(stars, 'star')}.", f"Give 1 to {self.stars}.", "stars")


class Casting(Model):
    time: Positive = Field(description="Multiplies the time of cast work.")
    metals: tuple[Label, ...] = Field(description="An article of one of these is cast.")


class RepairRules(Model):
    field_points: int = Field(ge=0, le=100, description="The most lost points that a field repair mends.")
    field_time: Positive = Field(description="The part of the listed time that a field repair takes.")
    field_sv: Small = Field(description="The lowest SV at which a field repair works.")
    bonus: Small = Field(description="Added to the SV in a workshop.")
    time: Positive = Field(description="The part of the listed time for each lost point.")
    materials: Exact = Field(description="The part of the listed materials for each lost point.")


class WorkshopRules(Rules):
    """Every figure of the workshop rules."""

    ruleset: Literal["workshop"] = "workshop"
    test: TestRules = Field(description="The roll against a skill, and what helps it.")
    ladder: Ladder = Field(description="Which results are flawed, sound and masterwork.")
    masterwork: Masterwork = Field(description="What diamonds buy: quality, value and speed.")
    casting: Casting = Field(description="Which metals are cast, and how much longer that takes.")
    repair: RepairRules = Field(description="The time and cost of mending.")
    plausible_earnings: Positive = Field(description="The most that a plain article plausibly earns a day.")
    trades: dict[Label, Trade] = Field(description="Each trade's test, workshop, expense and flaws.")

    @model_validator(mode="after")
    def _ladders_rise(self) -> Self:
        if self.ladder.failure_time < 1:
            raise KeysAtFault("{} must be 1 or more.", "ladder.failure_time")
        for name, trade in self.trades.items():
            ladder = self.ladder_of(trade)
            if ladder.sound > ladder.masterwork:
                wording = "For the trade {name}, {} passes {}. Lower one or raise the other."
                raise KeysAtFault(wording, "sound", "masterwork", name=name)
        return self

    def money(self, amount: Typed, bare: Fraction = Fraction(1)) -> Fraction:
        return self.coins.read(amount, bare)

    def weight(self, weight: Typed) -> Fraction:
        return pounds(weight)

    def checked(self, article: WorkshopArticle) -> WorkshopArticle:
        if not article.trade:
            if not article.model_fields_set <= _WITHOUT_A_TRADE:
                raise Malformed("A new article needs its trade.", "Add it.", "trade")
            return article.model_copy(update={"craftable": False})
        if article.trade not in self.trades:
            article = article.model_copy(update={"trade": self.trade_named(article.trade)})
        self.listed_expense(article)
        self._check_effect(article)
        return article

    def _check_effect(self, article: WorkshopArticle) -> None:
        """Refuse a key that the article's trade would ignore."""
        effect = self.trades[article.trade].effect
        if effect is None and (article.effect_per_sv != 1 or article.full_effect):
            cause = f"{article.name} has an effect, but its trade has no `effect`."
            raise Illegal(cause, "Add one to the trade.", "trade")
        if article.weak_effect and not (effect and effect.use_die):
            cause = f"{article.name} has a weak effect, but nothing is rolled when it is used."
            raise Illegal(cause, "Add `use_die` to its trade's `effect`.", "weak_effect")

    def hours(self, time: Typed) -> Fraction:
        if not (hours := self.calendar.read(time)):
            raise Illegal("No work is done in no time.", "Give more than 0 hours.")
        return hours

    def meanings(self) -> list[tuple[str, str]]:
        # A jewel's metal and stones are chosen with the job, so no article's name holds them.
        found = super().meanings()
        for name, trade in self.trades.items():
            if isinstance(trade.expense, ByOunce):
                found += [(word, name) for word in (*trade.expense.materials, *trade.expense.stones)]
        return found

    def typical(self, word: str, catalogue: Callable[[], Iterable[WorkshopArticle]]) -> list[WorkshopArticle]:
        # A search for a trade's name is not meant for the clothes that are made of its cheapest material.
        for name, trade in self.trades.items():
            if key(name) == key(word) and isinstance(trade.expense, ByCoverage):
                rates = {material: covering.rate for material, covering in trade.expense.materials.items()}
                cheapest = min(rates.values(), default=0)
                clothes = [material for material, rate in rates.items() if rate == cheapest]
                found = [a for a in catalogue() if a.trade == name and a.material not in clothes]
                return sorted(found, key=lambda article: -rates.get(article.material or "", 0))
        return []

    def ingredients_named(self) -> dict[tuple[str, ...], str]:
        return {
            ("trades", title, "options", name, "ingredient"): option.ingredient
            for title, trade in self.trades.items()
            for name, option in trade.options.items()
            if option.ingredient
        }

    def trades_tests(self) -> list[Skills]:
        """Return every test that a trade, or one of its materials, names."""
        tests = [trade.test for trade in self.trades.values()]
        for trade in self.trades.values():
            if isinstance(trade.expense, ByCoverage):
                tests += [covering.test for covering in trade.expense.materials.values()]
        return list(filter(None, tests))

    def skill_names(self) -> list[str]:
        """Return the skills that the trades use, in alphabetical order."""
        return sorted({skill for test in self.trades_tests() for skill in test.every})

    def has_trade(self, trade: str) -> bool:
        return trade in self.trades

    def trade_for(self, article: WorkshopArticle | None) -> Trade | None:
        """Return an article's trade, or None if there is no article or these rules lack its trade."""
        return self.trades.get(article.trade) if article else None

    def ladder_of(self, trade: Trade) -> Ladder:
        """Return the ladder, with any figures that the trade sets for itself."""
        names = ("sound", "masterwork", "flaw", "failure_time")
        own = {name: value for name in names if (value := getattr(trade, name)) is not None}
        return self.ladder.model_copy(update=own)

    def trade_named(self, name: str) -> str:
        """Find a trade by its name, or by the skill that it usually tests."""
        by_skill = {trade.test.tested: title for title, trade in reversed(self.trades.items()) if trade.test}
        names = by_skill | {title: title for title in self.trades}
        with about("trade"):
            return names[find(name, names, "trade", f"The trades are {', '.join(self.trades)}.")]

    def tests_of(self, article: WorkshopArticle) -> tuple[Skills, ...]:
        """Return the tests that can make an article, the usual one first."""
        trade = self.trades[article.trade]
        usual = article.test or trade.test
        if article.test is None and isinstance(trade.expense, ByCoverage):
            usual = trade.expense.covering(article).test
        if usual is None:
            raise Illegal(f"{article.name} has no test, nor has its trade.", "Give its test.", "test")
        return (usual, *article.other_tests)

    def expense_of(self, article: WorkshopArticle) -> Expense:
        """Work out an article's materials, time and price. Its own figures win over its trade's formula."""
        rule = self.trades[article.trade].expense
        if rule.kind == "by-price" and not article.price and article.hours and article.materials is not None:
            return Expense(article.materials, article.hours, article.price)
        expense = rule.reckon(article, self.calendar, self.coins)
        if rule.kind == "listed":
            return expense
        if article.materials is not None:
            expense = expense._replace(materials=article.materials, materials_how="listed")
        if article.hours is not None:
            expense = expense._replace(hours=article.hours, hours_how="listed")
        return expense

    def listed_expense(self, article: WorkshopArticle) -> Expense | None:
        """Check a catalogue entry and return its expense, or None if the crafter has yet to choose a size."""
        self.tests_of(article)
        chosen = _CHOSEN.get(self.trades[article.trade].expense.kind, ())
        return self.expense_of(article) if all(getattr(article, field) for field in chosen) else None

    def known_expense(self, article: WorkshopArticle) -> Expense | None:
        """Return an article's expense, or None if a figure that it needs is missing."""
        try:
            return self.listed_expense(article) if article.trade in self.trades else None
        except Refusal:
            return None

    def cap_of(self, article: WorkshopArticle) -> tuple[int, str]:
        """Return the most masterwork successes that count for an article, and the reason."""
        most = self.masterwork.diamonds
        cap, why = self.trades[article.trade].stated_cap(article) or (most, "none stated")
        return max(0, min(cap, most)), why

    def is_cast(self, article: WorkshopArticle) -> bool:
        if article.cast is not None:
            return article.cast
        return not set(map(key, self.casting.metals)).isdisjoint(words(article.material or article.name))
