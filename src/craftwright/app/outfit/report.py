"""The party's plan, as a report."""

import hashlib
from collections.abc import Sequence

from pydantic import Field, InstanceOf

from craftwright.app.outfit import gap, wording
from craftwright.app.outfit.itemised import merged_lines, plan_lines
from craftwright.app.outfit.lines import PlanLine, WishListStatus
from craftwright.app.outfit.provisions import supply_rows
from craftwright.app.outfit.searched import Searched
from craftwright.app.outfit.situation import Situation
from craftwright.app.outfit.steps import start_command
from craftwright.app.outfit.tradeoffs import Tradeoff, tradeoffs
from craftwright.campaign.commands.outfit import StartPlan
from craftwright.core.card import Card, Table, with_rows
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Document, Report
from craftwright.planner.problem import Tick, paid_at_once
from craftwright.planner.readiness import Readiness, readiness
from craftwright.planner.search import Outcome


class OutfitPlan(Report):
    """A plan to equip the party: who makes what, and what to buy.

    Attributes:
        p_ready: The chance that the plan succeeds, which is `p_in_time` times `p_money`.
        p_in_time: The chance that the work is done in time and is as good as was asked.
        p_money: The chance that the money then lasts, or None if the plan is never in time.
        mean_cost: The expected cost.
        bound: A lower bound on the cost of any plan that has the chance asked for.
        more_days: If the plan falls short, the extra days that would be enough.
        more_coin: The extra coin that would be enough instead.
        without: What could be left off the list instead.
        token: Identifies this plan, so that `Campaign.start_plan` starts only the one that was shown.
    """

    p_ready: float
    p_in_time: float
    p_money: float | None
    due_day: int
    mean_cost: float
    optimal: bool
    lines: list[PlanLine]
    reaches: bool
    bound: float | None
    buy_all: float | None
    more_days: int | None
    more_coin: float | None
    without: str | None
    tradeoffs: list[Tradeoff]
    token: str
    command: InstanceOf[StartPlan] = Field(exclude=True, repr=False)
    unpaid: str = Field(exclude=True, repr=False)

    def check_can_start(self, token: str | None) -> None:
        """Raise a `Refusal` if the plan has changed since it was shown, or the party cannot pay for it.

        Args:
            token: The `token` of the plan that was shown, or None to skip that check.
        """
        if token and token != self.token and self.command.steps:
            raise Illegal("Things have changed, and so has the best plan.", "Look at the new one first.")
        if self.unpaid:
            raise Illegal(f"The party lacks {self.unpaid} to buy these.", "Find it, or want less.")


def _picked(rows: list[Outcome], pick: int) -> Outcome:
    if not 1 <= pick <= len(rows):
        remedy = f"Pick one from 1 to {len(rows)}." if rows[1:] else "There is only plan 1."
        raise Illegal(f"There is no plan {pick}.", remedy, "pick")
    return rows[pick - 1]


def plan_report(situations: Sequence[Situation], tick: Tick) -> OutfitPlan:
    """Return the best plan for any of these situations, or the one that was picked instead of it."""
    searched = max((Searched(each, tick) for each in situations), key=lambda each: each.merit)
    situation, problem, under_way = searched.situation, searched.problem, searched.cost_under_way
    coins, rows = situation.rules.coins, tradeoffs(searched.search, searched.best, situation.confidence)
    rows = [
        row if row is searched.best else searched.settled(row) for row in rows if searched.can_supply(row)
    ]
    shown = searched.best if situation.pick is None else _picked(rows, situation.pick)
    offers = [
        Tradeoff(pick=n, is_shown=row is shown, mean_cost=row.cost + under_way, **_chances(row.readiness))
        for n, row in enumerate(rows, 1)
    ]
    each, reaches = plan_lines(situation, shown), shown.reaches(situation.confidence)
    lines, cost = merged_lines(situation, each), sum(line.mean_cost for line in each)
    prices = [price for price, line in zip(situation.list_prices, each, strict=True) if line.how != "have"]
    buy_all = None if None in prices else float(sum(coins.payable(price) for price in prices))
    lead, changes = wording.lead_text(searched, shown, buy_all), wording.change_notes(situation)
    doings = wording.who_does_what(lines)
    told = [f"The party's plan: {listed(doings)}."] if doings else []
    command, transfers = start_command(situation, problem, shown, " ".join([*told, lead, *changes]))
    short, without = gap.Gap(), None
    if not reaches and situation.pick is None:
        short = searched.gap()
        if short.without is not None:
            without = wording.want_text(situation.wants[short.without], situation.names)
        lead += f" {wording.shortfall_text(situation, shown, short, without)}"
    supplies = supply_rows(situation.provision(shown.plan), situation.names, coins)
    tables = [
        *wording.line_tables(situation, shown, lines),
        Table("Ingredients and tools", ("What", "For", "How"), supplies),
        *(wording.transfer_table(situation, what, moves) for what, moves in transfers.items()),
        wording.tradeoff_table(situation, offers),
    ]
    notes = [
        *situation.how_read,
        *changes,
        *situation.left_behind,
        wording.bargain_note(situation, offers),
        wording.biggest_risk(situation, shown, each),
        *wording.caveats(situation, shown),
    ]
    facts = wording.plan_facts(situation, shown.readiness, each)
    lack = paid_at_once(problem, shown.plan) - problem.spendable
    return OutfitPlan(
        card=Card(
            "The party's plan", lead, facts, tables=with_rows(*tables), notes=tuple(filter(None, notes))
        ),
        **_chances(shown.readiness),
        due_day=situation.due,
        mean_cost=cost,
        optimal=shown.is_optimal,
        lines=[line for _, line in lines],
        reaches=reaches,
        bound=None if shown.bound is None else min(shown.bound, shown.cost) + under_way,
        buy_all=buy_all,
        more_days=short.days,
        more_coin=short.coin,
        without=without,
        tradeoffs=offers,
        token=hashlib.sha256(repr(command.steps).encode()).hexdigest()[:16],
        command=command,
        unpaid=coins.show(lack) if lack > 1e-9 else "",
    )


def _chances(found: Readiness) -> Document:
    return {"p_ready": found.chance, "p_in_time": found.in_time_chance, "p_money": found.money_chance}


def wish_status(situation: Situation) -> WishListStatus:
    """Report how the stored wish list is going, without planning anything new."""
    found = readiness(situation.problem(), ())
    every_line = plan_lines(situation, Outcome((), 0, found))
    lines = [line for place, line in enumerate(every_line) if place not in situation.open]
    return WishListStatus(
        due_day=situation.due,
        deadline=situation.due_text,
        is_due=situation.is_past_due,
        p_ready=0 if situation.open else found.chance,
        p_in_time=0 if situation.open else found.in_time_chance,
        p_money=None if situation.open else found.money_chance,
        have=sum(line.how == "have" for line in lines),
        wanted=len(situation.lines),
        missing=[want.name for want in situation.wants],
        lines=lines,
        paid_in=situation.what,
        left_behind=situation.left_behind,
    )
