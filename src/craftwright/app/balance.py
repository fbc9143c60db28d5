"""For rule designers: what a pack pays, what loses money, and what moves between two packs."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import median
from typing import Any

from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Refusal
from craftwright.core.files import File, PathLike
from craftwright.core.model import Model, Report
from craftwright.core.numbers import counted, signed
from craftwright.engine.choices import Goal
from craftwright.engine.pack import Pack
from craftwright.packs.load import builtin, open_pack, resolve
from craftwright.rulesets.hourly.rules import job as hourly
from craftwright.rulesets.hourly.rules.figures import HourlyRules
from craftwright.rulesets.workshop.odds.prospects import priced, prospects
from craftwright.rulesets.workshop.rules.figures import WorkshopRules
from craftwright.rulesets.workshop.rules.skill_test import Hands

_MASTERY = (30, 50, 70, 90)
_BONUSES = (-1, 0, 1, 2, 3)
_PRICE = 100
_MAX_ROWS = 40
Profits = dict[str, dict[str, float | None]]


class Change(Model):
    key: str
    before: Any
    after: Any


class Balance(Report):
    """`profit_a_day` is by trade and then skill. `moved` is the same less the other pack's."""

    profit_a_day: Profits
    losses: list[str]
    moved: Profits | None
    changes: list[Change] | None


class PackCheck(Report):
    name: str
    ruleset: str
    changes: list[Change]


def check_pack(source: Pack | File | PathLike) -> PackCheck:
    """Read a pack, and say what it changes."""
    pack = open_pack(source)
    changes = _changes(builtin(pack.rules.ruleset), pack)
    lead = (
        f"The pack is sound. It makes {counted(len(changes), 'change')} to the built-in "
        f"{pack.rules.ruleset} rules."
    )
    return PackCheck(
        card=Card(pack.name, lead, tables=_change_table(changes)),
        name=pack.name,
        ruleset=pack.rules.ruleset,
        changes=changes,
    )


def balance(source: Pack | File | PathLike, against: Pack | File | PathLike | None = None) -> Balance:
    """Report on a pack, and on what moves from another."""
    pack = open_pack(source)
    coins, profits = pack.rules.coins, _profits(pack)
    tables = [_profit_table("Profit a day", pack, profits, "")]
    losses = []
    if isinstance(pack.rules, WorkshopRules):
        losses = [
            (a.name, cost, price)
            for a, _, price, cost in priced(pack.rules, pack.workshop_articles)
            if cost > price
        ]
        rows = tuple((name, coins.show(cost), coins.show(price)) for name, cost, price in losses)
        tables += (
            [Table("Materials cost more than the price", ("Article", "Materials", "Price"), rows)]
            if rows
            else []
        )
        method = (
            "The median over each trade's plausible articles, with every skill at that ML, "
            "a middling workshop and no diamonds on speed."
        )
    else:
        method = f"For an item of {coins.show(_PRICE)}, sold at its price, with injury as every Bad Thing."
    moved = changes = None
    if against is not None:
        other = resolve(open_pack(against), pack.rules.ruleset)
        before, changes = _profits(other), _changes(other, pack)
        moved = {
            row: {c: _minus(v, before.get(row, {}).get(c)) for c, v in cells.items()}
            for row, cells in profits.items()
        }
        shifted = {
            row: cells
            for row, cells in moved.items()
            if any(v is None or abs(v) > 1e-9 for v in cells.values())
        }
        tables += [_profit_table(f"Moved from {other.name}", pack, shifted, "+")] if shifted else []
        tables += _change_table(changes)
    facts = (Figure("Figures that differ", str(len(changes))),) if changes is not None else ()
    card = Card(f"Balance: {pack.name}", facts=facts, tables=tuple(tables), notes=(method,))
    return Balance(
        card=card, profit_a_day=profits, losses=[name for name, *_ in losses], moved=moved, changes=changes
    )


def _minus(after: float | None, before: float | None) -> float | None:
    return None if after is None or before is None else after - before


def _profits(pack: Pack) -> Profits:
    rules = pack.rules
    if isinstance(rules, HourlyRules):
        return {
            name: {signed(bonus): _hourly_profit(rules, bonus, doubled) for bonus in _BONUSES}
            for name, doubled in (("ordinary", False), ("downtime", True))
        }
    articles = [article for article, *_ in priced(rules, pack.workshop_articles)]
    skills = {
        skill for a in articles for test in rules.tests_of(a) for skill in (test.tested, *test.secondaries)
    }
    profits: Profits = defaultdict(dict)
    for ml in _MASTERY:
        by_trade = defaultdict(list)
        hands = Hands.model_construct(
            skills=dict.fromkeys(skills, ml), stars=(rules.masterwork.stars + 1) // 2
        )
        for prospect in prospects(rules, articles, hands):
            if not prospect.implausible:
                by_trade[prospect.trade].append(prospect.profit_a_day)
        for trade in filter(by_trade.get, rules.trades):
            profits[trade][f"ML {ml}"] = median(by_trade[trade])
    return dict(profits)


def _hourly_profit(rules: HourlyRules, bonus: int, doubled: bool) -> float | None:
    from craftwright.rulesets.hourly.odds.forecast import Forecast

    try:
        forecast = Forecast(
            hourly.HourlyJob(hourly.HourlyPlan(rules, "craft", "item", _PRICE, bonus, bonus, doubled)),
            (),
            Goal(),
        )
    except Refusal:
        return None
    return (
        (_PRICE - forecast.mean("cost") * rules.materials_price)
        / forecast.mean("hours")
        * rules.calendar.day_hours
    )


def _profit_table(title: str, pack: Pack, profits: Profits, plus: str) -> Table:
    def cell(amount: float | None) -> str:
        return (
            "—" if amount is None else (plus if amount > 0 else "") + pack.rules.coins.plain(round(amount, 9))
        )

    head = ("Work" if pack.rules.ruleset == "hourly" else "Trade", *next(iter(profits.values()), {}))
    return Table(title, head, tuple((row, *map(cell, cells.values())) for row, cells in profits.items()))


def _changes(old: Pack, new: Pack) -> list[Change]:
    def figures(pack: Pack) -> dict[str, Any]:
        articles = {a.name: a.model_dump(mode="json", exclude={"name"}) for a in pack.articles.values()}
        return pack.rules.model_dump(mode="json") | {"articles": articles}

    def differences(before: Any, after: Any, path: str) -> Iterator[Change]:
        if isinstance(before, dict) and isinstance(after, dict):
            for name in before | after:
                yield from differences(before.get(name), after.get(name), f"{path}.{name}".lstrip("."))
        elif before != after:
            yield Change(key=path, before=before, after=after)

    return list(differences(figures(old), figures(new), ""))


def _change_table(changes: list[Change]) -> tuple[Table, ...]:
    def cell(value: Any) -> str:
        return "—" if value is None else "an entry" if isinstance(value, dict) else str(value)

    rows = [(change.key, cell(change.before), cell(change.after)) for change in changes[:_MAX_ROWS]]
    rows += [(f"and {len(changes) - _MAX_ROWS:,} more", "", "")] if len(changes) > _MAX_ROWS else []
    return (Table("Figures that differ", ("Key", "Before", "After"), tuple(rows)),) if rows else ()
