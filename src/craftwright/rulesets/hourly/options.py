"""The options of the hourly rules: choices, dice and one-off jobs."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Annotated, Any, cast

from craftwright.core.errors import Illegal, Malformed, about, listed
from craftwright.core.model import Amount, Label, Request
from craftwright.core.names import find
from craftwright.engine.choices import CHOOSING, BaseChoices
from craftwright.engine.options import Argument, Option, Words, given, narrowed
from craftwright.engine.pack import Pack
from craftwright.engine.recipe_book import ingredients_value
from craftwright.engine.ruleset import Rolling, Setup, Task
from craftwright.rulesets.hourly.rules.figures import BAD_THINGS, Count, HourlyRules, Stat, read_conditions
from craftwright.rulesets.hourly.rules.job import Activity, HourlyJob, HourlyPlan, Progress

MAX_NOISE_PRICE = 1_000
EDU, DEX = Option("The crafter's EDU.", gm="only"), Option("The crafter's DEX.", gm="only")
CONDITIONS = Option("mint, intact, dented, broken, damaged or destroyed.", "LIST", "--condition")
TAKE_MINT = Option("Whether to take Mint, if it is earned.", flag="--take-mint/--no-mint")
_BAD_THING = Option("Bad Things in order of preference, like mar,injury; or best.", "LIST", panel=CHOOSING)
_MINT = Option("Aim for Mint.", flag="--mint/--any-condition", panel=CHOOSING)
_NOISE = Option("Let advice use noise, at this price (0 for free).", "MONEY", panel=CHOOSING, gm="agrees")
_OUTCOMES = "Outcomes instead of dice: complete-failure, failure, partial, success, complete-success."
_PRESET = Option("The dice: 2d6 (the default) or 2d10.", "DICE", panel="Rules")
_BANDS = Option("The lowest total of each outcome from failure up.", "5,7,10,12", panel="Rules")
_HOURS = Option("How long to gather, like 8 or “2 days”.", "TIME", "--hours --gather")
_ACTIVITY = Option("craft, gather or salvage. By default, what the other options imply.", "NAME")
_under_way = partial(Option, panel="Under way", gm="agrees")


@dataclass(frozen=True)
class HourlyGoal:
    """A deadline, a budget or Mint. Limits count from the job's start. An empty goal means least cost."""

    hours: Fraction | None = None
    budget: int | None = None
    mint: bool = False
    noise_price: int | None = None
    due: str = field(default="", compare=False)  # The deadline in the words of a campaign's calendar.

    @property
    def is_set(self) -> bool:
        """Whether the goal asks for anything besides least cost."""
        return self.mint or self.has_limits

    @property
    def has_limits(self) -> bool:
        return (self.hours, self.budget) != (None, None)

    def text(self, rules: HourlyRules) -> str:
        is_dated = self.hours is not None and self.due
        limits = [] if self.hours is None or is_dated else [rules.calendar.show(self.hours)]
        limits += [] if self.budget is None else [rules.coins.show(self.budget)]
        parts = ["Mint"] if self.mint else []
        parts += [f"by {self.due}"] if is_dated else []
        parts += [f"within {listed(limits)}"] if limits else []
        return ", ".join(parts)


class BadThingChoice(Request):
    bad_thing: Annotated[Words, _BAD_THING] = ()


class HourlyChoices(BadThingChoice, BaseChoices):
    budget: Annotated[Amount | None, Option("The most that it may cost.", "MONEY", panel=CHOOSING)] = None
    mint: Annotated[bool | None, _MINT] = None
    noise_price: Annotated[Amount | None, _NOISE] = None

    @property
    def standing(self) -> tuple[str, ...]:
        with about("bad_thing"):
            return tuple(find(name, (*BAD_THINGS, "best"), "Bad Thing") for name in self.bad_thing)

    @property
    def takes_advice(self) -> bool:
        return "best" in self.standing


def goal_of(job: HourlyJob, choices: HourlyChoices) -> HourlyGoal:
    rules, _ = job.plan.rules, choices.standing  # Reading `standing` refuses an unknown Bad Thing.
    with about("within_hours"):
        hours = None if choices.within_hours is None else rules.calendar.read(choices.within_hours)
    with about("budget"):
        budget = None if choices.budget is None else int(rules.coins.read(choices.budget))
    with about("noise_price"):
        noise = None if choices.noise_price is None else rules.money(choices.noise_price)
        if noise is not None and noise > MAX_NOISE_PRICE:
            remedy = f"Leave the price out, or keep it within {MAX_NOISE_PRICE:,}."
            raise Illegal("Noise at that price is never worth it.", remedy)
    return HourlyGoal(hours, budget, bool(choices.mint), noise, choices.due)


class WithOutcomes(Rolling):
    outcomes: Annotated[Words, Option(_OUTCOMES, "LIST", panel="Dice")] = ()

    @property
    def named_outcomes(self) -> Iterable[str]:
        return self.outcomes


class HourlyRolling(WithOutcomes):
    log: Annotated[bool, Option("Show every hour.", panel="Output")] = False


class HourlySetup(Setup):
    preset: Annotated[Label | None, _PRESET] = None
    bands: Annotated[Words, _BANDS] = ()

    def applied(self, rules: HourlyRules) -> HourlyRules:
        return rules.with_dice(self.preset, self.bands) if self.preset or self.bands else rules

    def caveat(self, pack: Pack) -> str:
        if self.bands or pack.source:
            return ""
        dice = pack.rules.presets[pack.rules.preset]
        assumed = f"{dice.dice}, bands {','.join(map(str, dice.bands))}"
        return f"The dice ({assumed}) are our assumption: --bands or a pack sets your table's own."


def priced(pack: Pack, name: str, price: Any) -> tuple[str, int]:
    """Return an item's name and price. If no price is given, both come from the catalogue."""
    if price is not None:
        return name, pack.rules.price(price)
    if not pack.articles:
        raise Malformed(f"{name} has no price.", f"Give its price, like {pack.rules.coins.example}.", "price")
    article = pack.article(name, "For anything unlisted, give its price.")
    return article.name, article.price


def priced_to_make(pack: Pack, name: str, price: Any) -> tuple[str, int]:
    """As `priced`, but refuse an article that is only bought or found."""
    name, target = priced(pack, name, price)
    if article := pack.listed(name):
        article.check_craftable()
    return name, target


class Crafting(Request):
    """The options of an item to be crafted, in a campaign or not."""

    take_mint: Annotated[bool, TAKE_MINT] = True
    done: Annotated[Amount | None, _under_way("Work product already made.", "MONEY")] = None
    excelled: Annotated[bool, _under_way("A complete success has been rolled.")] = False
    marred: Annotated[bool, _under_way("The item is marred.")] = False

    def progress(self, rules: HourlyRules, price: int, hours: int = 0) -> Progress:
        with about("done"):
            if (work := rules.money(self.done or 0)) >= price:
                remedy = f"Give less than {rules.coins.show(price)}."
                raise Illegal("That much work has finished it already.", remedy)
        return Progress(hours, work, hours * rules.attempt_cost, excelled=self.excelled, marred=self.marred)


class HourlyTask(Task, HourlySetup):
    edu: Annotated[Stat, EDU]
    dex: Annotated[Stat, DEX]
    downtime: Annotated[bool, Option("Downtime, in a friendly community, with proper tools.")] = False
    slight: Annotated[Count, Option("Slights on the first roll.")] = 0
    favour: Annotated[Count, Option("Favours on the first roll.")] = 0

    def _job(
        self, pack: Pack, activity: Activity, name: str, target: int, take_mint: bool = True
    ) -> HourlyJob:
        rules = self.applied(pack.rules)
        plan = HourlyPlan(rules, activity, name, target, self.edu, self.dex, self.downtime, take_mint)
        return HourlyJob(plan, Progress(edge=self.favour - self.slight))


class _OnAnItem(HourlyTask):
    name: Annotated[Label, Argument("Any label for the item.")] = "Item"
    price: Annotated[Amount | None, Option("Its price, like 300 or “3 gp”.", "MONEY")] = None


class CraftTask(Crafting, _OnAnItem):
    """Craft an item."""

    examples = ["bow --price 100 --edu 1 --dex 2", "knife --price 2sp --edu 1 --dex 1 --real"]

    def job(self, pack: Pack) -> HourlyJob:
        name, price = priced_to_make(pack, self.name, self.price)
        job = self._job(pack, "craft", name, price, take_mint=self.take_mint)
        plan = job.plan
        if article := pack.listed(name):
            plan = replace(plan, ingredients_cost=ingredients_value(pack, article.recipe))
        return HourlyJob(plan, replace(self.progress(pack.rules, price), edge=job.progress.edge))


class GatherTask(HourlyTask):
    """Gather materials from a natural source."""

    examples = ['--hours "2 days" --edu 0 --dex 1']
    hours: Annotated[Amount | None, _HOURS] = None

    def job(self, pack: Pack) -> HourlyJob:
        with about("hours"):
            if self.hours is None:
                raise Malformed("Gathering needs its hours.", "Say how long, like 8 or “2 days”.")
            return self._job(pack, "gather", "Gathering", pack.rules.hours(self.hours))


class SalvageTask(_OnAnItem):
    """Recover materials from an object."""

    examples = ["sword --price 300 --condition dented --edu 1 --dex 2"]
    condition: Annotated[Words, CONDITIONS] = ()

    def job(self, pack: Pack) -> HourlyJob:
        name, price = priced(pack, self.name, self.price)
        return self._job(pack, "salvage", name, pack.rules.pool(price, read_conditions(self.condition)))


TASKS: dict[str, type[HourlyTask]] = {"craft": CraftTask, "gather": GatherTask, "salvage": SalvageTask}


class AnyHourlyTask(CraftTask, SalvageTask, GatherTask):
    """Exact odds of crafting, of salvage (with --condition) or of gathering (with --gather)."""

    examples = [
        'bow --price 100 --edu 1 --dex 2 --within "9 days"',
        "sword --price 300 --condition dented --edu 1 --dex 2",
        "--gather 16 --edu 0 --dex 1",
    ]
    activity: Annotated[Activity | None, _ACTIVITY] = None

    def job(self, pack: Pack) -> HourlyJob:
        options = given(self)
        implied = "salvage" if self.condition else "craft"
        activity = options.pop("activity", implied if self.hours is None else "gather")
        if activity == "gather":
            options.pop("name", None)  # It is only a label, and gathering has its own.
        return cast(HourlyJob, narrowed(TASKS[activity], options, "hourly").job(pack))
