"""The kinds of expense: how a trade works out an article's materials, time and price."""

from fractions import Fraction
from typing import Annotated, ClassVar, Literal, NamedTuple, Self, TypeVar

from pydantic import Field, model_validator

from craftwright.core.calendar import Calendar, show_hours
from craftwright.core.dice import DicePlus
from craftwright.core.errors import Illegal, KeysAtFault, about, listed
from craftwright.core.model import Exact, Label, Model, Positive
from craftwright.core.money import Coinage
from craftwright.core.names import pick
from craftwright.core.numbers import counted, show
from craftwright.rulesets.workshop.rules.article import Test, WorkshopArticle

T = TypeVar("T")


class Expense(NamedTuple):
    """An article's listed figures, each with how it was reached. None is unknown."""

    materials: Fraction | None
    hours: Fraction
    price: Fraction | None
    materials_how: str = "listed"
    hours_how: str = "listed"
    price_how: str = "listed"
    unworked: Fraction = Fraction(0)  # The part of the price that fine work does not multiply.


def needed(article: WorkshopArticle, field: str, value: T | None, hint: str = "") -> T:
    if value is None:
        words = field.replace("_", " ")
        raise Illegal(f"{article.name} has no {words} to reckon by.", f"Give its {words}{hint}.", field)
    return value


def _material(article: WorkshopArticle, table: dict[str, T]) -> T:
    name = needed(article, "material", article.material, f": {listed(table, 'or')}")
    with about("material"):
        return pick(name, table, "material")


class Listed(Model):
    """Each article lists its own materials and hours."""

    kind: Literal["listed"]
    inputs: ClassVar[tuple[str, ...]] = ()

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        materials = needed(article, "materials", article.materials, " and hours")
        return Expense(materials, needed(article, "hours", article.hours), article.price)


class ByPrice(Model):
    """Time follows from the price, and materials from the time or the weight."""

    kind: Literal["by-price"]
    price: Positive = Field(description="How much of the price is made in `hours`.")
    hours: Positive | None = Field(default=None, description="If left out, one working day.")
    materials_a_day: Exact = Field(default=Fraction(0), description="Materials used each day.")
    materials_a_pound: Exact = Field(Fraction(0), description="Materials for each pound that it weighs.")
    per_area: bool = Field(default=False, description="Whether articles are priced by the square foot.")

    @property
    def inputs(self) -> tuple[str, ...]:
        return ("area",) if self.per_area else ()

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        area = article.area or Fraction(1)
        each = needed(article, "price", article.price or None)
        price = each * area
        days = price / self.price * (self.hours / calendar.day_hours if self.hours else 1)
        materials, parts = days * self.materials_a_day, []
        if self.materials_a_day:
            parts.append(f"{counted(days, 'day')} × {coins.plain(self.materials_a_day)}")
        if self.materials_a_pound and article.materials is None:
            weight = needed(article, "weight", article.weight, " in pounds") * area
            materials += weight * self.materials_a_pound
            parts.append(f"{show(weight)} lb at {coins.plain(1)} for {show(1 / self.materials_a_pound)} lb")
        pace = show_hours(self.hours) if self.hours else "a day"
        hours_how = f"{coins.plain(price)} at {pace} for {coins.plain(self.price)}"
        price_how = f"{show(area)} ft² × {coins.plain(each)}" if self.per_area else "listed"
        materials_how = " + ".join(parts) or "none"
        return Expense(materials, days * calendar.day_hours, price, materials_how, hours_how, price_how)


class ByArea(Model):
    """Time follows from the area. Materials and price are as the GM gives them."""

    kind: Literal["by-area"]
    hours: Positive = Field(description="Hours for each square foot.")
    inputs: ClassVar[tuple[str, ...]] = ("area",)

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        area = article.area or Fraction(1)
        how = f"{show(area)} ft² × {show_hours(self.hours)}"
        return Expense(None, area * self.hours, article.price, hours_how=how)


class Covering(Model):
    rate: Positive = Field(description="The plain price of covering a whole body.")
    cap: int = Field(ge=0, description="The most masterwork successes that it takes.")
    test: Test


class Labour(Model):
    materials_share: Exact = Field(description="The part of a plain price that is materials.")
    day_rate: Positive = Field(description="What a day of this work is worth.")

    @model_validator(mode="after")
    def _leaves_some_labour(self) -> Self:
        if self.materials_share >= 1:
            raise KeysAtFault("{} must be below 1: write 0.45 for 45%.", "materials_share")
        return self


class ByCoverage(Model):
    """The expense follows from the material and how much of the body is covered."""

    kind: Literal["by-coverage"]
    materials: dict[Label, Covering] = Field(description="What an article can be made of.")
    labour: dict[Label, Labour] = Field(description="By tested skill.")
    locations: dict[Label, Positive] = Field(description="Each location's share of the body.")
    inputs: ClassVar[tuple[str, ...]] = ("coverage", "covers")

    def covering(self, article: WorkshopArticle) -> Covering:
        return _material(article, self.materials)

    def coverage(self, article: WorkshopArticle) -> Fraction:
        with about("covers"):
            summed = sum(pick(at, self.locations, "body location") * n for at, n in article.covers.items())
        return needed(article, "coverage", summed or article.coverage, ", or the locations that it covers")

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        covering, coverage = self.covering(article), self.coverage(article)
        with about("test"):
            rates = pick((article.test or covering.test).tested, self.labour, "labour rate")
        plain = coverage * covering.rate
        price = article.price or plain
        labour = (1 - rates.materials_share) * min(price, plain)
        lesser = f"{coins.plain(plain)} plain price" if plain < price else coins.plain(price)
        share, hours = show(100 - 100 * rates.materials_share), labour / rates.day_rate * calendar.day_hours
        cost_how = f"{coins.plain(price)} − {coins.plain(labour)} labour ({share}% of {lesser})"
        hours_how = f"{coins.plain(labour)} labour at {coins.plain(rates.day_rate)} a day"
        price_how = "listed" if article.price else f"{show(coverage)} coverage × {coins.plain(covering.rate)}"
        return Expense(price - labour, hours, price, cost_how, hours_how, price_how)


class ByComplexity(Model):
    """The crafter aims for a Complexity, and masterwork decides how much of it is reached."""

    kind: Literal["by-complexity"]
    costs: tuple[Exact, ...] = Field(min_length=1, description="Materials, from Complexity 1 up.")
    hours: tuple[Positive, ...] = Field(description="Hours, from Complexity 1 up.")
    plain: int = Field(ge=1, description="The Complexity reached with no masterwork success.")
    markup: Positive = Field(description="The price as a multiple of the cost of the Complexity delivered.")
    inputs: ClassVar[tuple[str, ...]] = ("complexity",)

    @model_validator(mode="after")
    def _rows_match(self) -> Self:
        if len(self.costs) != len(self.hours):
            raise KeysAtFault("{} and {} must be equally long.", "costs", "hours")
        return self

    def price(self, complexity: int) -> Fraction:
        return self.costs[complexity - 1] * self.markup

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        aim = needed(article, "complexity", article.complexity, f", from 1 to {len(self.costs)}")
        if aim > len(self.costs):
            raise Illegal(f"There is no Complexity {aim}.", f"Choose 1 to {len(self.costs)}.", "complexity")
        how = f"Complexity {aim}"
        return Expense(self.costs[aim - 1], self.hours[aim - 1], self.price(aim), how, how, how)


class ByOunce(Model):
    """A form worth its weight, set with stones worth the square of their carats."""

    kind: Literal["by-ounce"]
    ounces: DicePlus = Field(description="Rolled for the weight, unless it is chosen.")
    days: DicePlus = Field(description="Rolled for the days, unless they are chosen.")
    cost_share: Exact = Field(description="The part of the form's worth that it costs.")
    materials: dict[Label, Positive] = Field(description="Worth of an ounce.")
    stones: dict[Label, Positive] = Field(description="Worth of a one-carat stone.")
    inputs: ClassVar[tuple[str, ...]] = ("ounces", "days", "stones")

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        rate = _material(article, self.materials)
        with about("stones"):
            stones = Fraction(sum(s.carats**2 * pick(s.name, self.stones, "stone") for s in article.stones))
        ounces, days = needed(article, "ounces", article.ounces), needed(article, "days", article.days)
        form = ounces * rate
        cost, hours = form * self.cost_share + stones, days * calendar.day_hours
        cost_how = f"{self.cost_share} of the {coins.plain(form)} form"
        cost_how += f" + {coins.plain(stones)} stones" if stones else ""
        price_how = f"{show(ounces)} oz {article.material} × {coins.plain(rate)}"
        return Expense(cost, hours, form + stones, cost_how, counted(days, "day"), price_how, stones)


class Building(Model):
    sv: int = Field(description="The lowest SV of this row. The first row also takes all below it.")
    time: Positive = Field(description="Multiplies the listed time.")
    cost: Positive = Field(description="Multiplies the listed cost.")


class ByCrew(Model):
    """A crew builds it, after any design, and one table scales the whole job."""

    kind: Literal["by-crew"]
    results: tuple[Building, ...] = Field(
        min_length=1, description="From each SV up, what multiplies the time and the cost."
    )
    tested_at: Positive = Field(description="The part of the listed time that is worked before the test.")
    tested: Literal["crew", "master"] = Field(
        "crew", description="Whose ML is tested. Under a master, the crew's average is the first secondary."
    )
    includes_wages: bool = Field(False, description="Whether the listed cost pays the crew.")
    design_skill: Label | None = Field(
        None, description="Its Index is the target of the designer's diamonds."
    )
    design_penalty: int = Field(0, ge=0, description="Taken off the construction SV by a flawed design.")
    design_bonuses: int = Field(0, ge=0, description="How many successes add 1 to the construction SV.")
    design_cut: Exact = Field(Fraction(0), description="The design time saved by each further success.")
    inputs: ClassVar[tuple[str, ...]] = ("worker_months",)

    @model_validator(mode="after")
    def _is_ordered(self) -> Self:
        if [row.sv for row in self.results] != sorted({row.sv for row in self.results}):
            raise KeysAtFault("List {} by rising {}.", "results", "sv")
        if self.tested_at > min(row.time for row in self.results):
            raise KeysAtFault("{} must not pass the shortest time in {}.", "tested_at", "results")
        return self

    def row(self, sv: int) -> Building:
        return next((row for row in reversed(self.results) if row.sv <= sv), self.results[0])

    def reckon(self, article: WorkshopArticle, calendar: Calendar, coins: Coinage) -> Expense:
        months = needed(article, "worker_months", article.worker_months)
        if (article.design_days is None) != (article.design_test is None):
            remedy = "Give design days and a design test, or neither."
            raise Illegal(f"{article.name} has half a design.", remedy)
        hours = months * calendar.month_days * calendar.day_hours
        how = f"{counted(months, 'month')} × {calendar.month_days} days"
        return Expense(needed(article, "materials", article.materials), hours, article.price, hours_how=how)


ExpenseRule = Annotated[
    Listed | ByPrice | ByArea | ByCoverage | ByComplexity | ByOunce | ByCrew, Field(discriminator="kind")
]
