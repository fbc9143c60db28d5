"""What each trade or article in a pack earns a day, for a rule designer to compare."""

from collections import defaultdict
from statistics import median

from craftwright.core.numbers import counted
from craftwright.engine.recipe_book import ingredients_value, listed_costs
from craftwright.engine.ruleset import Profits
from craftwright.rulesets.workshop.design import WorkshopPack
from craftwright.rulesets.workshop.odds.ranking import earners, priced
from craftwright.rulesets.workshop.rules.skill_test import Hands

_MASTERY = (30, 50, 70, 90)


def profits(pack: WorkshopPack, stars: int | None = None, each: bool = False) -> Profits:
    rules, found = pack.rules, list(priced(pack.rules, pack.articles.values()))
    if stars is None:
        stars = (rules.masterwork.stars + 1) // 2
    rules.masterwork.check_stars(stars)
    articles = [article for article, *_ in found]
    skills = {s for a in articles for test in rules.tests_of(a) for s in test.every}
    rows = [candidate.name for candidate in found] if each else list(rules.trades)
    a_day: dict[str, dict[str, float | None]] = {row: {f"ML {ml}": None for ml in _MASTERY} for row in rows}
    costs = listed_costs(pack, articles)
    for ml in _MASTERY:
        by_row = defaultdict(list)
        hands = Hands.model_construct(skills=dict.fromkeys(skills, ml), stars=stars)
        for prospect in earners(rules, found, hands, costs):
            if each or not prospect.implausible:
                by_row[prospect.name if each else prospect.trade].append(prospect.profit_a_day)
        for row, amounts in by_row.items():
            a_day[row][f"ML {ml}"] = median(amounts)
    a_day = {row: cells for row, cells in a_day.items() if set(cells.values()) != {None}}
    whole = ((p.name, p.materials + ingredients_value(pack, p.article.recipe), p.price) for p in found)
    losses = tuple((name, cost, price) for name, cost, price in whole if cost > price)
    what = "Each article" if each else "The median over each trade's plausible articles"
    how = f"with every skill at that ML, a workshop of {counted(stars, 'star')} and no diamonds on speed"
    return Profits("Article" if each else "Trade", a_day, f"{what}, {how}.", losses)
