"""Browsing and searching a catalogue."""

from fractions import Fraction

from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Refusal, listed
from craftwright.core.model import Model, Number, Report
from craftwright.core.names import key, no_match, search
from craftwright.core.numbers import counted, show
from craftwright.engine.pack import Article, Pack
from craftwright.packs.load import PackSource, open_pack
from craftwright.rulesets.workshop.rules.article import WorkshopArticle
from craftwright.rulesets.workshop.rules.expense import ByComplexity, ByOunce
from craftwright.rulesets.workshop.rules.figures import WorkshopRules


class Entry(Model):
    """An article's listed figures, for its whole batch.

    `missing` says what must be given before it can be made.
    """

    name: str
    price: Number | None
    trade: str | None = None
    test: str | None = None
    materials_d: Number | None = None
    hours: Number | None = None
    quality: int | None = None
    cap: int | None = None
    batch: int = 1
    missing: str | None = None


class Catalogue(Report):
    articles: list[Entry]
    total: int


def entry_of(pack: Pack, article: Article) -> Entry:
    if not isinstance(article, WorkshopArticle):
        return Entry(name=article.name, price=Fraction(article.price))
    rules = pack.rules_for(WorkshopRules)
    known = {
        "name": article.name,
        "trade": article.trade or None,
        "quality": article.quality,
        "batch": article.batch,
    }
    if not article.trade:
        return Entry.model_validate(known | {"price": article.price, "missing": "trade"})
    try:
        expense, tests, cap = rules.listed_expense(article), rules.tests_of(article), rules.cap_of(article)[0]
    except Refusal as refusal:
        figures = {"price": article.price, "materials_d": article.materials, "hours": article.hours}
        return Entry.model_validate(
            known | figures | {"missing": (refusal.field or "figures").replace("_", " ")}
        )
    known |= {"test": listed(tests, "or"), "cap": None if article.worker_months else cap}
    if expense is None:
        return Entry.model_validate(known | {"price": article.price})
    return Entry.model_validate(
        known | {"price": expense.price, "materials_d": expense.materials, "hours": expense.hours}
    )


def entry_table(pack: Pack, entries: list[Entry], title: str = "") -> Table:
    def money(amount: Fraction | None) -> str:
        return "—" if amount is None else pack.rules.coins.show(amount)

    if pack.rules.ruleset == "hourly":
        return Table(title, ("Article", "Price"), tuple((e.name, money(e.price)) for e in entries))
    rows = tuple(
        (
            e.name + (f" (×{e.batch})" if e.batch > 1 else ""),
            f"needs its {e.missing}" if e.missing else e.test or "",
            money(e.materials_d),
            "—" if e.hours is None else show(e.hours),
            money(e.price),
            "—" if e.cap is None else str(e.cap),
        )
        for e in entries
    )
    return Table(title, ("Article", "Test", "Materials", "Hours", "Price", "Cap"), rows)


def articles(
    text: str = "", *, trade: str | None = None, limit: int = 1000, pack: PackSource = None
) -> Catalogue:
    """The articles whose name or trade holds these words."""
    chosen = open_pack(pack or "workshop")
    found = list(chosen.articles.values())
    if trade:
        wanted = chosen.rules_for(WorkshopRules).trade_named(trade)
        found = [a for a in found if getattr(a, "trade", None) == wanted]
    if text.strip():
        by_text = {f"{a.name} {getattr(a, 'trade', '')}": a for a in found}
        if not (hits := search(text, by_text)):
            raise no_match(text, [a.name for a in found], "article")
        found = sorted(
            (by_text[hit] for hit in hits),
            key=lambda a: (key(a.name) != key(text), not search(text, [a.name])),
        )
    entries = [entry_of(chosen, article) for article in found[:limit]]
    if len(found) == 1 and isinstance(found[0], WorkshopArticle) and not entries[0].missing:
        return Catalogue(
            card=_article_card(chosen.rules_for(WorkshopRules), found[0], entries[0]),
            articles=entries,
            total=1,
        )
    lead = counted(len(found), "article") + (
        f"; the first {limit:,} are shown." if len(found) > limit else "."
    )
    tables = (entry_table(chosen, entries),) if entries else ()
    return Catalogue(card=Card("Articles", lead, tables=tables), articles=entries, total=len(found))


def _article_card(rules: WorkshopRules, article: WorkshopArticle, entry: Entry) -> Card:
    trade, coins, expense = rules.trades[article.trade], rules.coins, rules.listed_expense(article)
    facts = [Figure("Trade", article.trade), Figure("Test", entry.test or "")]

    def how(text: str) -> str:
        return "" if text == "listed" else text

    if expense:
        facts.append(Figure("Time", rules.calendar.show(expense.hours), how(expense.hours_how)))
        for label, amount, text in (
            ("Materials", expense.materials, expense.materials_how),
            ("Price", expense.price, expense.price_how),
        ):
            facts.append(
                Figure(label, "not listed")
                if amount is None
                else Figure(label, coins.show(amount), how(text))
            )
    more = {
        "Base quality": article.quality,
        "Batch": article.batch if article.batch > 1 else None,
        "Modifier": trade.modifier and trade.modifier.show(1) + " a point",
        "Cast": f"takes × {show(rules.casting.time)} the time" if rules.is_cast(article) else None,
        "Design": article.design_days and f"{counted(article.design_days, 'day')} of {article.design_test}",
        "Options": listed(trade.options) or None,
    }
    facts += [Figure(label, str(value)) for label, value in more.items() if value is not None]
    facts += [] if entry.cap is None else [Figure("Cap", str(entry.cap), rules.cap_of(article)[1])]
    rule, tables = trade.expense, []
    if isinstance(rule, ByComplexity):
        rows = tuple(
            (str(n), coins.show(cost), show(rule.hours[n - 1]), coins.show(rule.price(n)))
            for n, cost in enumerate(rule.costs, 1)
        )
        tables.append(Table("", ("Complexity", "Materials", "Hours", "Price"), rows))
    if isinstance(rule, ByOunce):
        for head, prices in (
            (("Material", "An ounce"), rule.materials),
            (("Stone", "× carats²"), rule.stones),
        ):
            tables.append(Table("", head, tuple((name, coins.show(price)) for name, price in prices.items())))
    return Card(article.name, facts=tuple(facts), tables=tuple(tables))
