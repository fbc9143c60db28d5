"""Where the money went: as sums, and as a ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction
from operator import itemgetter

from craftwright.app.log import what_moved
from craftwright.campaign.records import COIN, JobRecord
from craftwright.campaign.view import View
from craftwright.core.card import Card, Table
from craftwright.core.errors import listed
from craftwright.core.model import Number, Report
from craftwright.exchange.ledger import to_csv
from craftwright.store.tables import Logged


class Money(Report):
    """Coin in (+) and out (−), by reason and by job."""

    by_reason: dict[str, Number]
    by_job: dict[str, Number]
    balance: Number


def money_report(view: View, found: Iterable[Logged], who: str | None, whole: bool) -> Money:
    by_reason: dict[str, Fraction] = defaultdict(Fraction)
    by_job: dict[str, Fraction] = defaultdict(Fraction)
    for *_, event in found:
        for move in event.moves:
            if move.what == COIN and who in (None, move.holder):
                by_reason[move.why] += move.amount
                if event.job:
                    by_job[event.job] += move.amount
    coins, total = view.rules.coins, sum(by_reason.values(), Fraction())
    reasons = {why: amount for why, amount in sorted(by_reason.items(), key=itemgetter(1)) if amount}
    jobs = {view.get(JobRecord, job).title: n for job, n in sorted(by_job.items(), key=itemgetter(1))}
    spent = [f"{coins.show(-amount)} on {why}" for why, amount in reasons.items() if amount < 0]
    tables = []
    for title, head, amounts in (("In and out", "Reason", reasons), ("By job", "Job", jobs)):
        if rows := tuple((name, ("+" if n > 0 else "") + coins.show(n)) for name, n in amounts.items()):
            tables.append(Table(title, (head, "Coin"), rows))
    title = f"Where {view.name(who)}'s money went" if who else "Where the money went"
    outcome = f"{'That leaves' if whole else 'The net change is'} {coins.show(total)}"
    card = Card(title, f"Spent {listed(spent) or 'nothing'}. {outcome}.", tables=tuple(tables))
    return Money(card=card, by_reason=reasons, by_job=jobs, balance=total)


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
