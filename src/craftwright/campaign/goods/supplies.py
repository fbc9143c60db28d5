"""A recipe against what the party carries: what is missing, and the using up of ingredients.

A job takes only from its own crafter. What others have, the stash included, has to be handed over first.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from craftwright.campaign.goods.stacks import Picked, size, take
from craftwright.campaign.state.draft import Draft
from craftwright.campaign.state.records import ZERO, Item, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.errors import Illegal, Refusal, listed
from craftwright.core.names import key
from craftwright.engine.recipe import Component, Recipe
from craftwright.engine.recipe_book import RecipeCost, ingredients_value, listed_value
from craftwright.engine.rules import Article


@dataclass(frozen=True)
class Supply:
    """One ingredient or tool of a recipe, and how well a crafter is supplied with it.

    Attributes:
        needed: How many the recipe calls for.
        held: How many the crafter has that can be used.
        unfit: How many more they have that are damaged, past their date, on a bench or yet to arrive.
        others: How many usable ones each other holder has, by id. The stash is a holder.
        cost: What buying the missing ones takes from a purse, or None if they are not for sale here.
    """

    name: str
    is_tool: bool
    needed: int
    held: int
    unfit: int
    others: dict[str, int]
    cost: Fraction | None

    @property
    def missing(self) -> int:
        return max(self.needed - self.held, 0)


@dataclass(frozen=True)
class Shortfall:
    """Every ingredient and tool of a recipe, for one crafter. It is false if nothing is missing."""

    supplies: tuple[Supply, ...]

    @property
    def missing(self) -> list[Supply]:
        return [supply for supply in self.supplies if supply.missing]

    @property
    def cost(self) -> Fraction | None:
        """What buying everything that is missing costs, or None if some of it is not for sale here."""
        costs = [supply.cost for supply in self.missing]
        return None if None in costs else sum(filter(None, costs), ZERO)

    @property
    def missing_text(self) -> str:
        """What is missing, in words: `3 × Scale and Awl`."""
        return listed(str(Component(name=each.name, count=each.missing)) for each in self.missing)

    def __bool__(self) -> bool:
        return bool(self.missing)


def items_called(view: View, name: str) -> list[Item]:
    """Return everyone's items that are this article, under its name or any of its other names."""
    article = view.pack.listed(name)
    names = {key(each) for each in (name, *(article.other_names if article else ()))}
    return [item for item in view.all(Item) if key(item.name) in names]


def usable(view: View, items: list[Item], is_tool: bool = False) -> list[Item]:
    """Return the items that can serve in a recipe. A damaged tool still serves, unless it is scrap."""
    benched = {item for job in view.jobs() for item in job.item_ids}
    items = [item for item in items if not (item.id in benched or view.on_order(item) or item.why_whole)]
    if is_tool:
        return items
    return [i for i in items if not (i.is_damaged or i.is_past_its_date(view.day_of(i.owner)))]


def buying_cost(view: View, component: Component) -> Fraction | None:
    """Return what buying so many takes from a purse, or None if they are not for sale where the party is."""
    article, value = view.pack.listed(component.name), listed_value(view.pack, component)
    if value is None or not (article and article.for_sale) or (view.market and not view.market.sells):
        return None
    return Fraction(view.rules.coins.payable(value))


def _supply(view: View, who: str | None, component: Component, is_tool: bool) -> Supply:
    items = items_called(view, component.name)
    counts: Counter[str] = Counter()
    for item in usable(view, items, is_tool):
        counts[item.owner] += item.count
    held = counts.pop(who or "", 0)
    unfit = size(item for item in items if item.owner == who) - held
    cost: Fraction | None = ZERO
    if held < component.count:
        cost = buying_cost(view, Component(name=component.name, count=component.count - held))
    return Supply(component.name, is_tool, component.count, held, unfit, dict(counts.most_common()), cost)


def shortfall(view: View, who: str | None, recipe: Recipe) -> Shortfall:
    """Compare a recipe with what someone carries. Nothing is changed.

    Args:
        view: The campaign.
        who: The crafter's id, or None for someone who has nothing.
        recipe: An article's `recipe`. For several jobs, give `recipe.times(jobs)`.

    Returns:
        Each ingredient and tool, with how many are missing, who else has some, and what they cost.
    """
    ingredients = [_supply(view, who, each, is_tool=False) for each in recipe.ingredients]
    return Shortfall((*ingredients, *(_supply(view, who, each, is_tool=True) for each in recipe.tools)))


def _jobs_making(view: View, name: str) -> list[JobRecord]:
    return [job for job in view.jobs() if key(job.name) == key(name) and not job.sell]


def recipe_costs(view: View, articles: Iterable[Article]) -> dict[Recipe, RecipeCost]:
    """Return the cost of each article's recipe, if the party carries or can buy everything in it."""
    costs = {}
    for recipe in {article.recipe for article in articles if article.recipe}:
        prices = [buying_cost(view, each) for each in party_lacks(shortfall(view, None, recipe))]
        if None not in prices:
            costs[recipe] = RecipeCost(ingredients_value(view.pack, recipe), sum(filter(None, prices), ZERO))
    return costs


def party_lacks(lack: Shortfall) -> list[Component]:
    """Return what would still be missing if everyone handed over all that they have."""
    short = ((each.name, each.missing - sum(each.others.values())) for each in lack.missing)
    return [Component(name=name, count=count) for name, count in short if count > 0]


def where_to_get(view: View, supply: Supply) -> str:
    """Say who has something that is missing, and what it costs."""
    holders = [f"{view.name(who)} has {count:,}" for who, count in supply.others.items()]
    sentences = [f"{listed(holders)}." if holders else "No one else in the party has any."]
    if makers := dict.fromkeys(view.name(job.owner) for job in _jobs_making(view, supply.name)):
        sentences.append(f"More is being made by {listed(makers)}.")
    if supply.unfit:
        sentences.insert(0, f"{supply.unfit:,} cannot be used (damaged, too old, on a bench or on order).")
    if supply.cost is None:
        sentences.append("It is not for sale here.")
    else:
        sentences.append(f"Buying {supply.missing:,} costs {view.rules.coins.show(supply.cost)}.")
    return " ".join(sentences)


def missing_lines(view: View, lack: Shortfall) -> list[str]:
    """Describe each missing ingredient or tool in a line."""
    lines = []
    for supply in lack.missing:
        what = f"{supply.name} (tool)" if supply.is_tool else supply.name
        lines.append(f"{what}: has {supply.held:,} of {supply.needed:,}. {where_to_get(view, supply)}")
    return lines


def recipe_worth(view: View, record: JobRecord) -> Fraction:
    """Return what a job's ingredients are worth: those that it took, or else at their listed prices."""
    return record.ingredients_worth or ingredients_value(view.pack, record.recipe)


def still_needed(record: JobRecord) -> Recipe:
    """Return what a job has yet to find: its tools, and its ingredients until it has taken them."""
    return Recipe(tools=record.recipe.tools) if record.has_ingredients else record.recipe


def with_queued_needs(view: View, who: str, recipe: Recipe) -> Recipe:
    """Add to a recipe what a crafter's queued jobs have yet to take of the same ingredients."""
    if not (names := {key(each.name) for each in recipe.ingredients}):
        return recipe
    queued = (each for job in view.jobs(who) for each in still_needed(job).ingredients)
    return recipe.plus(*(each for each in queued if key(each.name) in names))


class MissingSupplies(Illegal):
    """A job lacks ingredients or tools. The cause is the `headline`, and then a line about each of them."""

    def __init__(self, headline: str, lines: list[str], remedy: str, to_type: str = "") -> None:
        super().__init__("\n".join([headline, *lines]), remedy, to_type=to_type)
        self.headline = headline


def lack_of_supplies(view: View, record: JobRecord, is_starting: bool = False) -> Refusal | None:
    """Return why a job cannot start or go on for want of ingredients or tools, or None if it has them all."""
    if not (record.recipe and (lack := shortfall(view, record.owner, still_needed(record)))):
        return None
    crafter = view.name(record.owner)
    refusal = partial(
        MissingSupplies,
        f"{crafter} is missing {lack.missing_text} for {record.name}.",
        missing_lines(view, lack),
    )
    if is_starting:
        to_type = "Add --queue." if lack.cost is None else "Add --buy-missing or --queue."
        return refusal("Get what is missing first, or queue the job until then.", to_type=to_type)
    making = (job for each in lack.missing for job in _jobs_making(view, each.name))
    if own := next((job for job in making if job.owner == record.owner), None):
        return refusal(f"Put {own.title} first.", to_type=f"That is `job {own.number} --first`.")
    return refusal(f"The work goes on once {crafter} has what is missing.")


def is_being_made_for(view: View, record: JobRecord) -> bool:
    """Return whether someone else is making, for this job's crafter, a thing that the job needs."""
    missing = shortfall(view, record.owner, still_needed(record)).missing
    making = (job for each in missing for job in _jobs_making(view, each.name))
    return any(job.recipient == record.owner != job.owner for job in making)


def _order_of_use(item: Item) -> tuple[bool, Fraction, int]:
    """Order items so that a job uses the cheapest and oldest first, and last any meant for market."""
    return bool(item.offered_by), (item.worth or ZERO) / item.count, int(item.number)


def use_up(draft: Draft, who: str, recipe: Recipe) -> Fraction:
    """Take a recipe's ingredients from someone who has them all, and return what they were worth."""
    worth = ZERO
    for component in recipe.ingredients:
        own = [item for item in items_called(draft, component.name) if item.owner == who]
        picked = Picked(sorted(usable(draft, own), key=_order_of_use), component.count)
        worth += sum((item.worth or ZERO for item in take(draft, picked, gone=True)), ZERO)
    return worth


def to_bring(view: View, name: str) -> Recipe:
    """Return what a client brings to an artisan for an article. Artisans have their own tools."""
    article = view.pack.listed(name)
    return Recipe(ingredients=article.recipe.ingredients if article else ())


def take_ingredients(draft: Draft, record: JobRecord) -> None:
    """Use up a job's ingredients, if it has not already. The caller has checked that they are there."""
    record = draft.get(JobRecord, record.id)
    if record.has_ingredients or not record.recipe.ingredients:
        return
    worth = use_up(draft, record.owner, record.recipe)
    draft.change(record, has_ingredients=True, ingredients_worth=worth, queued=False)
    used = listed(record.recipe.ingredients)
    text = f"{draft.name(record.owner)} uses {used} for {record.title}."
    draft.note("ingredients", text, record.owner, job=record.id)
