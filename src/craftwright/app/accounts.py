"""Where the money went: as sums, and as a ledger."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from fractions import Fraction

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
    reasons = {why: amount for why, amount in sorted(by_reason.items(), key=lambda pair: pair[1]) if amount}
    jobs = {
        view.get(JobRecord, job).title: amount
        for job, amount in sorted(by_job.items(), key=lambda pair: pair[1])
    }
    spent = [f"{coins.show(-amount)} on {why}" for why, amount in reasons.items() if amount < 0]
    tables = [
        Table(
            title,
            (head, "Coin"),
            tuple((name, ("+" if n > 0 else "") + coins.show(n)) for name, n in amounts.items()),
        )
        for title, head, amounts in (("In and out", "Reason", reasons), ("By job", "Job", jobs))
        if amounts
    ]
    title = f"Where {view.name(who)}'s money went" if who else "Where the money went"
    card = Card(
        title,
        f"Spent {listed(spent) or 'nothing'}. {'That leaves' if whole else 'The net change is'} "
        f"{coins.show(total)}.",
        tables=tuple(tables),
    )
    return Money(card=card, by_reason=reasons, by_job=jobs, balance=total)


def ledger_csv(view: View, found: Iterable[Logged]) -> str:
    def rows() -> Iterator[tuple[str | int | Fraction, ...]]:
        balances: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
        for _, command, _, event in found:
            for move in event.moves:
                balances[move.holder, move.what] += move.amount
                job, balance = view.name(event.job) if event.job else "", balances[move.holder, move.what]
                yield (
                    command,
                    event.day,
                    view.name(move.holder),
                    what_moved(view, move),
                    move.amount,
                    balance,
                    move.why,
                    job,
                    event.text,
                )

    unit = view.rules.coins.symbol
    return to_csv(
        (
            "command",
            "day",
            "holder",
            "what",
            f"amount ({unit})",
            f"balance ({unit})",
            "reason",
            "job",
            "event",
        ),
        rows(),
    )
