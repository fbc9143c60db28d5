"""Workshop articles as the catalogue shows them, and the skills that they call for."""

from collections.abc import Iterable
from fractions import Fraction

from craftwright.core.calendar import is_short, show_hours
from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Refusal, Unknown, listed, quoted
from craftwright.core.model import Document
from craftwright.core.names import key, nearest
from craftwright.core.numbers import counted, show
from craftwright.engine.pack import CatalogueEntry
from craftwright.rulesets.workshop.design import WorkshopPack
from craftwright.rulesets.workshop.rules.article import Skills, WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByComplexity, ByOunce
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.trade import Trade


def tests_in(pack: WorkshopPack) -> list[Skills]:
    """Return every test that a pack's trades and articles name."""
    tests = [t for a in pack.articles.stating("test") for t in (a.test, a.design_test, *a.other_tests)]
    return list(dict.fromkeys([*pack.rules.trades_tests(), *filter(None, tests)]))


def _skills_of(tests: list[Skills]) -> dict[str, str]:
    return {key(skill): skill for test in tests for skill in test.every}


def workshop_kinds(pack: WorkshopPack) -> list[str]:
    """Return every kind of workshop that some article could need."""
    own = [name for name, trade in pack.rules.trades.items() if trade.workshop == "own"]
    return sorted({test.tested for test in tests_in(pack)}) + own


def check_spelling(pack: WorkshopPack, skills: Iterable[str]) -> None:
    """Refuse a skill that looks like a misspelt or shortened one from the pack. Any other is allowed."""
    usual = _skills_of(pack.rules.trades_tests())
    others = [skill for skill in skills if key(skill) not in usual]
    known = _skills_of(tests_in(pack)) if others else {}  # That reads the whole catalogue.
    for skill in others:
        begun = [name for whole, name in known.items() if len(skill) > 4 and whole.startswith(key(skill))]
        if key(skill) not in known and (close := begun or nearest(skill, list(known.values()), cutoff=85)):
            raise Unknown(f"There is no skill called {quoted(skill)}.", f"Did you mean {close[0]}?", "skills")


def entry(rules: WorkshopRules, article: WorkshopArticle) -> CatalogueEntry:
    known: Document = {
        "name": article.name,
        "price": article.price,
        "quality": article.quality,
        "batch": article.batch,
    }
    if not article.craftable:
        return CatalogueEntry(**known, craftable=False)
    if not article.trade:
        return CatalogueEntry(**known, missing="trade")
    known["trade"] = article.trade
    try:
        expense, tests, cap = rules.listed_expense(article), rules.tests_of(article), rules.cap_of(article)[0]
    except Refusal as refusal:
        missing = (refusal.field or "figures").replace("_", " ")
        return CatalogueEntry(**known, materials_d=article.materials, hours=article.hours, missing=missing)
    if expense:
        known |= {"price": expense.price, "materials_d": expense.materials, "hours": expense.hours}
    has_cap = not (article.worker_months or rules.trades[article.trade].effect)
    return CatalogueEntry(**known, test=listed(tests, "or"), cap=cap if has_cap else None)


def _hours_cell(hours: Fraction | None) -> str:
    if hours is None:
        return "—"
    return show_hours(hours) if is_short(hours) else show(hours)


def _effect_facts(trade: Trade, article: WorkshopArticle) -> dict[str, str | None]:
    """Say how an article's effect, batch and keeping are worked out."""
    facts: dict[str, str | None] = {}
    if trade.effect:
        factor = article.effect_per_sv
        facts[trade.effect.name] = "the SV" if factor == 1 else f"SV × {show(factor)}"
        facts["Full effect" if trade.effect.use_die else "When used"] = article.full_effect or None
        facts["Weak effect"] = article.weak_effect or None
    if trade.batch_size:
        facts["One job makes"] = trade.batch_size.describe()
    if article.keeps:
        facts["Keeps"] = f"{article.keeps}{' + Index' if trade.keeps_plus_index else ''} days"
    return facts


def entry_table(rules: WorkshopRules, entries: list[CatalogueEntry], title: str) -> Table:
    def money(amount: Fraction | None) -> str:
        return "—" if amount is None else rules.coins.show(amount)

    rows = []
    for e in entries:
        name = e.name + (f" (×{e.batch})" if e.batch > 1 else "")
        test = f"needs its {e.missing}" if e.missing else e.test or "cannot be made"
        hours, cap = _hours_cell(e.hours), "—" if e.cap is None else str(e.cap)
        rows.append((name, money(e.price), money(e.materials_d), hours, test, cap))
    return Table(title, ("Article", "Price", "Materials", "Hours", "Test", "Cap"), tuple(rows))


def article_card(rules: WorkshopRules, article: WorkshopArticle) -> Card | None:
    if (row := entry(rules, article)).missing or not article.craftable:
        return None
    trade, coins, expense = rules.trades[article.trade], rules.coins, rules.listed_expense(article)
    facts = [Figure("Trade", article.trade), Figure("Test", row.test or "")]
    if expense:
        for label, amount, how in (
            ("Time", expense.hours, expense.hours_how),
            ("Materials", expense.materials, expense.materials_how),
            ("Price", expense.price, expense.price_how),
        ):
            text = rules.calendar.show if label == "Time" else coins.show
            shown = "not listed" if amount is None else text(amount)
            facts.append(Figure(label, shown, "" if how == "listed" or amount is None else how))
    more = {
        "Base quality": article.quality,
        "Batch": article.batch if article.batch > 1 else None,
        "Modifier": trade.modifier and trade.modifier.show(1) + " a point",
        "Cast": f"takes × {show(rules.casting.time)} the time" if rules.is_cast(article) else None,
        "Design": article.design_days and f"{counted(article.design_days, 'day')} of {article.design_test}",
        "Options": listed(trade.options) or None,
        **_effect_facts(trade, article),
    }
    facts += [Figure(label, str(value)) for label, value in more.items() if value is not None]
    facts += [] if row.cap is None else [Figure("Cap", str(row.cap), rules.cap_of(article)[1])]
    rule, tables = trade.expense, []
    if isinstance(rule, ByComplexity):
        rows = tuple(
            (str(n), coins.show(cost), show(rule.hours[n - 1]), coins.show(rule.price(n)))
            for n, cost in enumerate(rule.costs, 1)
        )
        tables.append(Table("", ("Complexity", "Materials", "Hours", "Price"), rows))
    if isinstance(rule, ByOunce):
        for head, prices in (("Material", "An ounce"), rule.materials), (("Stone", "× carats²"), rule.stones):
            tables.append(Table("", head, tuple((name, coins.show(price)) for name, price in prices.items())))
    return Card(article.name, facts=tuple(facts), tables=tuple(tables))
