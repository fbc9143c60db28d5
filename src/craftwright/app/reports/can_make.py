"""What can be made from what the party carries."""

from fractions import Fraction

from craftwright.campaign.commands.bench import bench_of
from craftwright.campaign.commands.jobs import BaseStart
from craftwright.campaign.goods.supplies import Supply, buying_cost, party_lacks, shortfall
from craftwright.campaign.state.records import Character
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Table
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.numbers import counted
from craftwright.engine.recipe import Component
from craftwright.engine.rules import Article


class Makeable(Model):
    """One recipe, against everything that the party carries.

    Attributes:
        jobs: How many times the party's ingredients would make it. None if it takes only tools.
        who: The crafter who is best placed to make it.
        to_hand_over: What that crafter has to get from the rest of the party, for one job.
        missing: What the whole party lacks, for one job.
        cost: What buying the missing things costs. None if some are not for sale here.
        why_not: Why the crafter could not start it, even with all of its ingredients and tools.
    """

    name: str
    jobs: int | None
    who: str
    who_id: str
    to_hand_over: list[str]
    missing: list[str]
    cost: Number | None
    why_not: str | None
    summary: str


class CanMake(Report):
    """The recipes that the party has everything for, those that it has some of, and those it cannot work."""

    ready: list[Makeable]
    nearly: list[Makeable]
    unable: list[Makeable]

    @property
    def groups(self) -> dict[str, list[Makeable]]:
        return _titled(self.ready, self.nearly, self.unable)


def _titled(*groups: list[Makeable]) -> dict[str, list[Makeable]]:
    titles = "You have everything for these", "You have part of these", "These need another crafter or place"
    return {title: group for title, group in zip(titles, groups, strict=True) if group}


def _in_party(supply: Supply) -> int:
    return supply.held + sum(supply.others.values())


def _why_not(view: View, crafter: Character, article: Article) -> str | None:
    start = bench_of(view).command(BaseStart.verb, {"who": crafter.id, "name": article.name})
    assert isinstance(start, BaseStart)
    try:
        start.planned(view)
    except Refusal as refusal:
        return refusal.cause
    return None


def _handovers(view: View, supply: Supply) -> list[str]:
    """Return who would give a crafter how many of one thing."""
    lines, needed = [], supply.missing
    for giver, count in supply.others.items():
        if given := min(count, needed):
            lines.append(f"{Component(name=supply.name, count=given)} from {view.name(giver)}")
            needed -= given
    return lines


def _makeable(view: View, crafters: list[Character], article: Article) -> Makeable | None:
    """Compare one recipe with what the party carries. Return None if it has no part of it."""
    pooled = shortfall(view, None, article.recipe)
    ingredients = [supply for supply in pooled.supplies if not supply.is_tool]
    if not any(map(_in_party, ingredients or pooled.supplies)):
        return None
    reasons = {each.id: _why_not(view, each, article) for each in crafters}
    lacks = {each.id: shortfall(view, each.id, article.recipe).missing for each in crafters}
    who = min(reasons, key=lambda who: (bool(reasons[who]), sum(supply.missing for supply in lacks[who])))
    short = party_lacks(pooled)
    costs = [buying_cost(view, each) for each in short]
    found = Makeable(
        name=article.name,
        jobs=min((_in_party(supply) // supply.needed for supply in ingredients), default=None),
        who=view.name(who),
        who_id=who,
        to_hand_over=[line for supply in lacks[who] for line in _handovers(view, supply)],
        missing=[str(each) for each in short],
        cost=None if None in costs else sum(filter(None, costs), Fraction(0)),
        why_not=reasons[who],
        summary="",
    )
    return found.model_copy(update={"summary": _summary(view, found, getattr(article, "batch", 1))})


def _summary(view: View, found: Makeable, batch: int) -> str:
    if found.why_not:
        return found.why_not
    if found.missing:
        if found.cost is None:
            return f"The party lacks {listed(found.missing)}, and cannot buy it all here."
        return f"The party lacks {listed(found.missing)}. That costs {view.rules.coins.show(found.cost)}."
    enough = f"There is enough for {found.jobs * batch:,}. " if found.jobs else ""
    if found.to_hand_over:
        return f"{enough}{found.who} needs {listed(found.to_hand_over)} to start."
    return f"{enough}{found.who} has what it takes to start."


def can_make(view: View, who: str | None) -> CanMake:
    """List what the party's ingredients and tools would make.

    Args:
        view: The campaign.
        who: The name or id of the crafter. None means whoever in the party is best placed.
    """
    crafters = [view.character(who)] if who else view.all(Character)
    stating = (article for field in ("ingredients", "tools") for article in view.pack.articles.stating(field))
    recipes = {article.name: article for article in stating if article.recipe and article.craftable}
    each = (_makeable(view, crafters, recipes[name]) for name in sorted(recipes) if crafters)
    found = list(filter(None, each))
    ready = [each for each in found if not (each.why_not or each.missing)]
    nearly = [each for each in found if each.missing and not each.why_not]
    unable = [each for each in found if each.why_not]
    nearly.sort(key=lambda each: (each.cost is None, each.cost or 0))
    if ready:
        maker = crafters[0].name if who else "The party"
        lead = f"{maker} can make {counted(len(ready), 'thing')} from what you all carry."
        lead += " Each count is for making only that thing." if ready[1:] else ""
    elif recipes:
        lead = "Nothing can be made from what the party carries yet."
    else:
        lead = "No article has a recipe yet. The GM can write one in the catalogue."
    tables = tuple(
        Table(title, ("Article", "How it stands"), tuple((each.name, each.summary) for each in group))
        for title, group in _titled(ready, nearly, unable).items()
    )
    notes = ("Articles with no recipe are not listed: they take only time and materials.",)
    card = Card("What you can make", lead, tables=tables, notes=notes)
    return CanMake(card=card, ready=ready, nearly=nearly, unable=unable)
