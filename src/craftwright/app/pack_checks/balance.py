"""For rule designers: what each trade earns under a pack, and how two packs differ."""

from collections.abc import Iterator
from typing import Any

from craftwright import rulesets
from craftwright.app.background.workers import in_worker
from craftwright.app.pack_checks.named_articles import check_option_ingredients, check_sets
from craftwright.core.card import Card, Figure, Table, with_rows
from craftwright.core.files import File, PathLike
from craftwright.core.model import Model, Report
from craftwright.core.numbers import counted
from craftwright.engine.pack import Pack
from craftwright.packs.changes import figures_of
from craftwright.packs.load import builtin, open_pack, resolve

_MAX_ROWS = 40

ByRow = dict[str, dict[str, float | None]]


class Change(Model):
    key: str
    before: Any
    after: Any


class Balance(Report):
    """How much each trade earns under a pack.

    Attributes:
        profit_a_day: The expected profit a day, by trade and then by skill.
        losses: The articles whose materials cost more than their price.
        moved: `profit_a_day` minus that of the pack it was compared with, if any.
        changes: The figures that differ from that pack's.
    """

    profit_a_day: ByRow
    losses: list[str]
    moved: ByRow | None
    changes: list[Change] | None


class PackCheck(Report):
    """A pack that passed its checks, and the `changes` that it makes to the built-in rules."""

    name: str
    ruleset: str
    changes: list[Change]


def check_pack(source: Pack | File | PathLike) -> PackCheck:
    """Check a pack for mistakes, and raise a `Refusal` if it has any.

    Args:
        source: The pack, or its file.

    Returns:
        What it changes in the built-in rules.
    """
    pack = open_pack(source)
    ruleset = pack.rules.ruleset
    check_sets(pack, builtin(ruleset))
    check_option_ingredients(pack)
    changes = _changes(builtin(ruleset), pack)
    lead = f"The pack is sound. It makes {counted(len(changes), 'change')} to the built-in {ruleset} rules."
    card = Card(pack.name, lead, tables=with_rows(_change_table(changes)))
    return PackCheck(card=card, name=pack.name, ruleset=ruleset, changes=changes)


@in_worker
def balance(
    source: Pack | File | PathLike,
    against: Pack | File | PathLike | None = None,
    *,
    stars: int | None = None,
    each: bool = False,
) -> Balance:
    """Report how much each trade earns under a pack, so that its designer can spot what is out of balance.

    Args:
        source: The pack, or its file.
        against: Another pack to compare it with.
        stars: The workshop's stars to assume. For the workshop rules only.
        each: Give a row to each article instead of each trade. For the workshop rules only.

    Returns:
        The expected profit a day at each level of skill, and any differences from `against`.
    """
    pack = open_pack(source)
    coins, ruleset = pack.rules.coins, rulesets.named(pack.rules.ruleset)
    heading, profits, method, losses = ruleset.profits(pack, stars, each)
    title = "Profit a day" + (f", with {counted(stars, 'star')}" if stars else "")
    rows = tuple((name, coins.show(cost), coins.show(price)) for name, cost, price in losses)
    tables = [Table("Materials cost more than the price", ("Article", "Materials", "Price"), rows)]
    moved: ByRow | None = None
    changes = None
    if against is not None:
        other = resolve(open_pack(against), pack.rules.ruleset)
        before, changes = ruleset.profits(other, stars, each).a_day, _changes(other, pack)
        moved, shifted = {}, {}
        for row, cells in profits.items():
            moved[row] = {c: _minus(v, before.get(row, {}).get(c)) for c, v in cells.items()}
            if any(v is None or abs(v) > 1e-9 for v in moved[row].values()):
                shifted[row] = moved[row]
        tables += [
            _profit_table(f"Moved from {other.name}", heading, pack, shifted, "+"),
            _change_table(changes),
        ]
    facts = (Figure("Figures that differ", str(len(changes))),) if changes is not None else ()
    shown = _profit_table(title, heading, pack, profits, ""), *with_rows(*tables)
    card = Card(f"Balance: {pack.name}", facts=facts, tables=shown, notes=(method,))
    losers = [name for name, *_ in losses]
    return Balance(card=card, profit_a_day=profits, losses=losers, moved=moved, changes=changes)


def _minus(after: float | None, before: float | None) -> float | None:
    return None if after is None or before is None else after - before


def _profit_table(title: str, heading: str, pack: Pack, profits: ByRow, plus: str) -> Table:
    def cell(amount: float | None) -> str:
        if amount is None:
            return "—"
        return f"{plus if amount > 0 else ''}{pack.rules.coins.plain(round(amount, 9))}"

    head = (heading, *next(iter(profits.values()), {}))
    return Table(title, head, tuple((row, *map(cell, cells.values())) for row, cells in profits.items()))


def _changes(old: Pack, new: Pack) -> list[Change]:
    def figures(pack: Pack) -> dict[str, Any]:
        articles = {a.name: a.model_dump(mode="json", exclude={"name"}) for a in pack.articles.values()}
        return dict(figures_of(pack.rules), articles=articles)

    def differences(before: Any, after: Any, path: str) -> Iterator[Change]:
        if isinstance(before, dict) and isinstance(after, dict):
            for name in before | after:
                yield from differences(before.get(name), after.get(name), f"{path}.{name}".lstrip("."))
        elif before != after:
            yield Change(key=path, before=before, after=after)

    return list(differences(figures(old), figures(new), ""))


def _change_table(changes: list[Change]) -> Table:
    def cell(value: Any) -> str:
        return "an entry" if isinstance(value, dict) else str("—" if value is None else value)

    rows = [(change.key, cell(change.before), cell(change.after)) for change in changes[:_MAX_ROWS]]
    rows += [(f"and {len(changes) - _MAX_ROWS:,} more", "", "")] if len(changes) > _MAX_ROWS else []
    return Table("Figures that differ", ("Key", "Before", "After"), tuple(rows))
