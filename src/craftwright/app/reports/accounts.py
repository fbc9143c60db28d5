"""Where the money went: as sums, and as a ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from operator import itemgetter

from craftwright.app.reports.log import what_moved
from craftwright.campaign.state.events import Move
from craftwright.campaign.state.records import COIN, JobRecord
from craftwright.campaign.state.view import View
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import listed
from craftwright.core.model import Number, Report
from craftwright.exchange.ledger import to_csv
from craftwright.store.tables import Logged

_STOCK_REASONS = {"materials": "used in jobs", "waste": "wasted"}
_USED_UP = ("materials", "waste")


class Money(Report):
    """Coin in (+) and out (−), by reason and by job, and the same for the stock of materials.

    `materials_used` is the stock that jobs used up or wasted, whether it was bought, gathered or given.
    """

    by_reason: dict[str, Number]
    by_job: dict[str, Number]
    balance: Number
    materials_by_reason: dict[str, Number] = {}
    materials_by_job: dict[str, Number] = {}
    materials_used: Number = Fraction(0)


class _Sums:
    """The movements of coin, or of materials, added up by reason and by job."""

    def __init__(self) -> None:
        self._by_reason: dict[str, Fraction] = defaultdict(Fraction)
        self._by_job: dict[str, Fraction] = defaultdict(Fraction)

    def add(self, move: Move, job: str | None) -> None:
        self._by_reason[move.why] += move.amount
        if job:
            self._by_job[job] += move.amount

    def by_reason(self) -> dict[str, Fraction]:
        return {why: amount for why, amount in sorted(self._by_reason.items(), key=itemgetter(1)) if amount}

    def by_job(self, view: View) -> dict[str, Fraction]:
        return {
            view.get(JobRecord, job).title: n for job, n in sorted(self._by_job.items(), key=itemgetter(1))
        }


def _table(view: View, title: str, head: str, columns: dict[str, dict[str, Fraction]]) -> Table:
    """Lay sums out with a row for each name, leaving out any column that is empty."""
    columns = {label: amounts for label, amounts in columns.items() if amounts}

    def cell(amount: Fraction | None) -> str:
        return "" if amount is None else ("+" if amount > 0 else "") + view.rules.coins.show(amount)

    names = dict.fromkeys(name for amounts in columns.values() for name in amounts)
    rows = tuple((name, *(cell(amounts.get(name)) for amounts in columns.values())) for name in names)
    return Table(title, (head, *columns), rows)


def money_report(view: View, found: Iterable[Logged], who: str | None, whole: bool) -> Money:
    """Add up the coin and materials that these events moved, for one holder or for everyone.

    `whole` says that no event was left out, so that the sums are what is held now.
    """
    coin, stock, coins = _Sums(), _Sums(), view.rules.coins
    for *_, event in found:
        for move in event.moves:
            if who in (None, move.holder):
                (coin if move.what == COIN else stock).add(move, event.job)
    reasons, jobs = coin.by_reason(), coin.by_job(view)
    stock_reasons, stock_jobs = stock.by_reason(), stock.by_job(view)
    total, stock_total = sum(reasons.values(), Fraction()), sum(stock_reasons.values(), Fraction())
    used = -sum((stock_reasons.get(why, Fraction()) for why in _USED_UP), Fraction())

    spent = [f"{coins.show(-amount)} on {why}" for why, amount in reasons.items() if amount < 0]
    lead = [f"Spent {listed(spent) or 'no coin'}."]
    if used > 0:
        bought = ", counting any that were bought" if "bought" in stock_reasons else ""
        lead.insert(1 if spent else 0, f"Used {coins.show(used)} of materials{bought}.")
    left = coins.show(total)
    if stock_reasons:
        left += f" in coin and {coins.show(stock_total)} of materials"
    lead.append(f"{'That leaves' if whole else 'The net change is'} {left}.")

    stock_rows = {_STOCK_REASONS.get(why, why): amount for why, amount in stock_reasons.items()}
    tables = (
        _table(view, "In and out", "Reason", {"Coin": reasons}),
        _table(view, "The stock of materials", "Reason", {"Materials": stock_rows}),
        _table(view, "By job", "Job", {"Coin": jobs, "Materials": stock_jobs}),
    )
    title = f"Where {view.name(who)}'s money went" if who else "Where the money went"
    return Money(
        card=Card(title, " ".join(lead), tables=with_rows(*tables)),
        by_reason=reasons,
        by_job=jobs,
        balance=total,
        materials_by_reason=stock_reasons,
        materials_by_job=stock_jobs,
        materials_used=used,
    )


def ledger_csv(view: View, found: Iterable[Logged]) -> str:
    has_dates = bool(view.settings.dates.months)

    def rows() -> Iterator[tuple[str | int | Fraction, ...]]:
        balances: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
        for _, command, _, event in found:
            for move in event.moves:
                balances[move.holder, move.what] += move.amount
                job, balance = view.name(event.job) if event.job else "", balances[move.holder, move.what]
                holder, what = view.name(move.holder), what_moved(view, move)
                date = [view.date(event.day)] if has_dates else []
                row = command, event.day, holder, what, move.amount, balance, move.why, job, event.text
                yield *row, *date

    unit = view.rules.coins.symbol
    amount, balance = f"amount ({unit})", f"balance ({unit})"
    head = ("command", "day", "holder", "what", amount, balance, "reason", "job", "event")
    return to_csv((*head, "date") if has_dates else head, rows())
