"""The ingredients and tools that a plan's jobs need: which are handed over, and which are bought."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from craftwright.campaign.goods.supplies import buying_cost, items_called, still_needed, usable
from craftwright.campaign.state.records import ZERO, Item, JobRecord, Stash, Want
from craftwright.campaign.state.view import View
from craftwright.core.errors import listed
from craftwright.core.money import Coinage
from craftwright.engine.recipe import NO_RECIPE, Component, Recipe
from craftwright.engine.recipe_book import listed_value


class OutfitTask(NamedTuple):
    """The making of one want. `who` must hold its ingredients: the crafter, or an artisan's client."""

    want: int
    who: str
    is_commission: bool


class Handover(NamedTuple):
    """Some of an item, passed to whoever needs them."""

    item: Item
    taker: str
    quantity: int


class Purchase(NamedTuple):
    """Ingredients or tools that someone has to buy."""

    buyer: str
    what: Component
    cost: Fraction


@dataclass
class Provision:
    """How some tasks are supplied. `costs` has what each spends on that, or None if it cannot be supplied."""

    handovers: list[Handover] = field(default_factory=list)
    purchases: list[Purchase] = field(default_factory=list)
    costs: dict[OutfitTask, Fraction | None] = field(default_factory=dict)


@dataclass
class _Tally:
    """By item id, how many are used up or handed over, and how many their owner keeps as tools."""

    taken: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    tools: Counter[tuple[str, str]] = field(default_factory=Counter)  # By holder and name.

    def copy(self) -> "_Tally":
        return _Tally(self.taken.copy(), self.kept.copy(), self.tools.copy())

    def free(self, item: Item) -> int:
        return item.count - self.taken[item.id] - self.kept[item.id]


class Stores:
    """The ingredients and tools that the party can spare. Make it in a transaction, and use it afterwards."""

    def __init__(
        self, view: View, wants: Sequence[Want], jobs: Iterable[JobRecord], wished: Iterable[tuple[Item, int]]
    ) -> None:
        """Read the stores.

        Args:
            view: The campaign.
            wants: What the plan has yet to get.
            jobs: The jobs that go on whatever is planned. What they still need is set aside first.
            wished: The items that are themselves on the wish list, with how many of each.
        """
        articles = [view.pack.listed(want.name) for want in wants]
        self.recipes = [article.recipe if article else NO_RECIPE for article in articles]
        self._coins: Coinage = view.rules.coins
        needs = [(job, still_needed(job)) for job in jobs if job.recipe]
        recipes = [*self.recipes, *(recipe for _, recipe in needs)]
        self._items: dict[tuple[str, bool], list[Item]] = {}
        self._prices: dict[str, Fraction | None] = {}
        for name, is_tool in {(each.name, is_tool) for r in recipes for each, is_tool in _parts(r)}:
            self._items[name, is_tool] = usable(view, items_called(view, name), is_tool)
            one = Component(name=name)
            self._prices[name] = None if buying_cost(view, one) is None else listed_value(view.pack, one)
        self._tally = _Tally()
        for item, count in wished:
            self._tally.taken[item.id] += count
        self.stalled: list[tuple[JobRecord, str]] = []
        for job, recipe in needs:
            found = [self._draw(self._tally, job.owner, *part, own_only=True) for part in _parts(recipe)]
            if missing := [str(lack) for _, lack in found if lack]:
                self.stalled.append((job, listed(missing)))

    def _draw(
        self, tally: _Tally, who: str, part: Component, is_tool: bool, own_only: bool = False
    ) -> tuple[list[Handover], Component | None]:
        """Take one ingredient or tool: their own, then the stash's, then anyone's. Return what is missing."""
        needed, handovers = part.count, []
        if is_tool:
            needed = max(needed - tally.tools[who, part.name], 0)
            tally.tools[who, part.name] += needed
        items = [item for item in self._items[part.name, is_tool] if item.owner == who or not own_only]
        for item in sorted(items, key=lambda item: (item.owner != who, item.owner != Stash.kind)):
            if (count := min(tally.free(item), needed)) > 0:
                needed -= count
                (tally.kept if is_tool else tally.taken)[item.id] += count
                if item.owner != who:
                    handovers.append(Handover(item, who, count))
        return handovers, Component(name=part.name, count=needed) if needed else None

    def _recipe(self, task: OutfitTask) -> Recipe:
        recipe = self.recipes[task.want]
        return Recipe(ingredients=recipe.ingredients) if task.is_commission else recipe

    def provide(self, tasks: Iterable[OutfitTask]) -> Provision:
        """Supply these tasks in turn, from what the party carries and then from the shops."""
        provision, tally = Provision(), self._tally
        for task in tasks:
            trial = tally.copy()
            found = [self._draw(trial, task.who, *part) for part in _parts(self._recipe(task))]
            missing = [lack for _, lack in found if lack]
            if any(self._prices[lack.name] is None for lack in missing):
                provision.costs[task] = None
                continue
            tally, purchases = trial, [Purchase(task.who, lack, self._cost(lack)) for lack in missing]
            provision.handovers += [each for handovers, _ in found for each in handovers]
            provision.purchases += purchases
            provision.costs[task] = sum((each.cost for each in purchases), ZERO)
        return provision

    def _cost(self, part: Component) -> Fraction:
        return Fraction(self._coins.payable((self._prices[part.name] or ZERO) * part.count))

    def least_cost(self, task: OutfitTask) -> Fraction | None:
        """Return what a task spends if it has first pick, and shares each new tool with all that need it."""
        alone = self.provide([task])
        if alone.costs[task] is None:
            return None
        tools = {each.name for each in self.recipes[task.want].tools}
        users = Counter(each.name for recipe in self.recipes for each in recipe.tools if each.name in tools)
        return sum((each.cost / max(users[each.what.name], 1) for each in alone.purchases), ZERO)

    def not_for_sale(self, want: int) -> list[str]:
        """Return the ingredients and tools of a want that cannot be bought here."""
        return [str(part) for part, _ in _parts(self.recipes[want]) if self._prices[part.name] is None]


def _parts(recipe: Recipe) -> list[tuple[Component, bool]]:
    """Return each ingredient and tool, and whether it is a tool."""
    return [*((each, False) for each in recipe.ingredients), *((each, True) for each in recipe.tools)]


def supply_rows(provision: Provision, names: dict[str, str], coins: Coinage) -> tuple[tuple[str, ...], ...]:
    """Return a row for each thing that someone is handed or buys: what, for whom, and how."""
    handed = Counter[tuple[str, str, str]]()
    for item, taker, count in provision.handovers:
        handed[item.name, taker, item.owner] += count
    bought: dict[tuple[str, str], list[Purchase]] = defaultdict(list)
    for purchase in provision.purchases:
        bought[purchase.what.name, purchase.buyer].append(purchase)
    rows = [
        (str(Component(name=name, count=count)), names[taker], f"from {names[giver]}")
        for (name, taker, giver), count in handed.items()
    ]
    for (name, buyer), same in bought.items():
        what = Component(name=name, count=sum(each.what.count for each in same))
        rows.append((str(what), names[buyer], f"bought for {coins.show(sum(each.cost for each in same))}"))
    return tuple(rows)
