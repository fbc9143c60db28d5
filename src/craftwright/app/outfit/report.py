"""The party's plan, as a report."""

import hashlib
from itertools import groupby
from math import ceil

from pydantic import Field, InstanceOf

from craftwright.app.outfit import gap
from craftwright.app.outfit.lines import PlanLine, WishStatus, in_words
from craftwright.app.outfit.situation import Maker, Situation
from craftwright.app.outfit.steps import start_command
from craftwright.campaign.commands.outfit import StartPlan
from craftwright.campaign.records import COIN, Want
from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Model, Report
from craftwright.core.numbers import counted, percent, show
from craftwright.engine.findings import some
from craftwright.planner.problem import Problem, Tick, purchases
from craftwright.planner.readiness import readiness
from craftwright.planner.search import Outcome, Search
from craftwright.planner.small import MAX_WANTS


class Tradeoff(Model):
    p_ready: float
    mean_cost: float


class OutfitPlan(Report):
    """The party's plan. No plan that has the chance asked for can cost less than `bound`.

    Where it falls short, any one of `more_days`, `more_coin` and leaving out `without` would do. `token`
    tells this plan from any other, so that the one that was seen is the one that is started.
    """

    p_ready: float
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
        if token and token != self.token and self.command.steps:
            raise Illegal("Things have changed, and so has the best plan.", "Look at the new one first.")
        if self.unpaid:
            raise Illegal(f"The party lacks {self.unpaid} to buy these.", "Find it, or want less.")


def want_text(want: Want, names: dict[str, str]) -> str:
    tags = ["Mint"] if want.mint else [f"quality {want.quality}"] if want.quality else []
    tags += [f"for {names.get(want.owner, 'someone')}"] if want.owner else []
    return f"{want.name} ({', '.join(tags)})" if tags else want.name


def _day(situation: Situation, maker: Maker, hours: float) -> int:
    clock = float(maker.first_hour) + hours / float(maker.pace)
    return situation.day + max(ceil(clock / int(situation.rules.calendar.day_hours) - 1e-9) - 1, 0)


def _lines(situation: Situation, outcome: Outcome) -> list[PlanLine]:
    """One for each line of the list."""
    found = [PlanLine(name=line.want.name, how="have", count=line.want.count) for line in situation.lines]

    def fill(place: int, **fields: object) -> None:
        found[place] = found[place].model_copy(update=fields)

    for n, price in zip(situation.open, situation.prices, strict=True):
        fill(n, how="buy", mean_cost=float(price or 0))
    jobs, loads = [line.job for line in situation.lines], {load.way.maker: load for load in outcome.plan}
    for number, maker in enumerate(situation.makers):
        ours = [
            jobs.index(j.id) if j.id in jobs and j.owner == maker.id else None
            for j, _ in situation.ahead(maker)
        ]
        queue, hours = (
            [(n, p, "under way") for n, (_, p) in zip(ours, situation.ahead(maker), strict=True)],
            0.0,
        )
        if load := loads.get(number):
            offers = situation.offers[load.way][1].offers
            terms = [offer.terms for want in load.wants if (offer := offers[want])]
            queue += zip([situation.open[want] for want in load.wants], load.prospects, terms, strict=True)
        for place, prospect, said in queue:
            hours += prospect.hours.mean
            if place is not None:
                fill(
                    place,
                    how="commission" if maker.fees else "make",
                    who=maker.name,
                    terms=said,
                    fills=prospect.fills,
                )
                fill(place, mean_hours=prospect.hours.mean, mean_cost=prospect.cost)
                fill(place, finish_day=_day(situation, maker, hours) if prospect.fills else None)
    return found


def _merged(situation: Situation, lines: list[PlanLine]) -> list[tuple[Want, PlanLine]]:
    """A want of several is one line for each way in which some of it is had."""
    merged = []
    for want, run in groupby(
        zip((line.want for line in situation.lines), lines, strict=True), lambda pair: pair[0]
    ):
        alike: dict[object, list[PlanLine]] = {}
        for _, line in run:
            alike.setdefault((line.how, line.who, line.terms), []).append(line)
        for same in alike.values():
            sums = {
                name: sum(getattr(n, name) for n in same) for name in ("count", "mean_hours", "mean_cost")
            }
            merged.append((want, same[-1].model_copy(update=sums)))
    return merged


def _tables(situation: Situation, outcome: Outcome, lines: list[tuple[Want, PlanLine]]) -> list[Table]:
    coins, tables = situation.rules.coins, []

    def named(want: Want, line: PlanLine) -> str:
        return (f"{line.count:,} × " if line.count > 1 else "") + want_text(want, situation.names)

    for number, maker in enumerate(situation.makers):
        own = sorted(
            (pair for pair in lines if pair[1].who == maker.name), key=lambda pair: pair[1].finish_day or 0
        )
        rows: tuple[tuple[str, ...], ...] = tuple(
            (
                named(want, n),
                f"day {n.finish_day or '?'}",
                f"{show(n.mean_hours)} h",
                coins.show(n.mean_cost),
                n.terms,
            )
            for want, n in own
        )
        if rows:
            title = f"{maker.name}{', on commission' if maker.fees else ''}: {show(maker.hours)} h in hand, "
            title += f"ready {percent(outcome.readiness.in_time.get(number, 1))}"
            tables.append(Table(title, ("Makes", "By about", "Mean time", "Cost", "How"), rows))
    rows = tuple((named(*pair), coins.show(pair[1].mean_cost)) for pair in lines if pair[1].how == "buy")
    held = tuple((named(*pair),) for pair in lines if pair[1].how == "have")
    others = Table("To buy", ("What", "Cost"), rows), Table("In hand or on order", ("",), held)
    return tables + [table for table in others if table.rows]


def _weakest(situation: Situation, outcome: Outcome, lines: list[PlanLine]) -> str:
    found = outcome.readiness
    links = [(found.chance / found.without_money if found.without_money else 1, "the money, which lasts")]
    for number, chance in found.in_time.items():
        name, fills = situation.makers[number].name, 1.0
        for line in (line for line in lines if line.who == name):
            fills *= line.fills
            links.append((line.fills, f"{name}'s {line.name}, which comes out as wanted"))
        links.append((chance / fills if fills else 1, f"{name}, who is done in time"))
    chance, link = min(links)
    return f"The weakest link is {link} {percent(chance)} of the time." if chance < 0.9995 else ""


def _tradeoffs(search: Search, best: Outcome, confidence: float) -> list[Outcome]:
    """The cheapest plans at some other chances, without any that another beats."""
    problem = search.problem
    chances = (0.5, 0.9, 0.99) if len(problem.prices) <= MAX_WANTS else (0.5, 0.99)
    found = [best, *filter(None, (search.roughly(chance) for chance in chances if chance != confidence))]
    found += [] if None in problem.prices else [search.tried(())]
    kept: list[Outcome] = []
    for outcome in sorted(found, key=lambda each: (round(each.cost, 6), each is not best)):
        chance = outcome.readiness.chance
        if outcome is best or (chance > 0.01 and all(chance > each.readiness.chance + 5e-4 for each in kept)):
            is_repeat = outcome is not best and abs(outcome.cost - best.cost) < 1e-6
            kept += [] if is_repeat else [outcome]
    return kept


def _short_of(
    situation: Situation, problem: Problem, best: Outcome | None, search: Search, tick: Tick
) -> tuple[Outcome, gap.Gap]:
    confidence, day = situation.confidence, situation.rules.calendar.day_hours
    day_hours = {number: float(maker.pace * day) for number, maker in enumerate(situation.makers)}
    longer = gap.more_days(problem, day_hours, confidence, tick)
    if best is None:  # No plan has a real chance, so the one to show is the one that more time would bring.
        best = search.tried(longer[1] if longer else search.anyhow())
    sizes = [float(situation.list_prices[n] or 0) for n in situation.open]
    coin = gap.more_coin(problem, confidence, tick)
    return best, gap.Gap(longer and longer[0], coin, gap.one_fewer(problem, sizes, confidence, tick))


def plan_report(situation: Situation, tick: Tick) -> OutfitPlan:
    problem, coins, confidence = situation.problem(tick), situation.rules.coins, situation.confidence
    search, short = Search(problem, tick), gap.Gap()
    if (best := search.best(confidence)) is None or not best.reaches(confidence):
        best, short = _short_of(situation, problem, best, search, tick)
    each, chance, reaches = _lines(situation, best), best.readiness.chance, best.reaches(confidence)
    lines, cost = _merged(situation, each), sum(line.mean_cost for line in each)
    prices = [price for price, line in zip(situation.list_prices, each, strict=True) if line.how != "have"]
    buy_all = None if None in prices else float(sum(coins.payable(price) for price in prices))
    when = (
        f"for day {situation.due:,},"
        if situation.keeps_time
        else f"in {situation.rules.calendar.show(situation.hours)}"
    )
    lead = f"Ready {when} {in_words(chance)}" if chance >= 0.01 else f"Not ready {when.rstrip(',')}"
    lead += f", for about {coins.show(cost)}"
    lead += f" against {coins.show(buy_all)} to buy it all." if buy_all else "."
    told = f"The party's plan: {listed(_doings(lines))}. {lead}"
    without = None if short.without is None else want_text(situation.wants[short.without], situation.names)
    if not reaches:
        lead += (
            f" No plan {'reaches' if best.is_optimal else 'was found that reaches'} {percent(confidence)}."
        )
        ways = [counted(short.days, "more day")] if short.days else []
        noun = "" if situation.what == COIN else " in materials"
        ways += [f"{coins.show(short.coin)} more{noun}"] if short.coin else []
        ways += [f"leaving out {without}"] if without else []
        lead += f" It would take {listed(ways, 'or')}." if ways else " It would take more than one change."
    replaced = _replaced(situation)
    command, transfers = start_command(situation, problem, best, " ".join([told, *replaced]))
    tradeoffs, tables = _tradeoffs(search, best, situation.confidence), _tables(situation, best, lines)
    rows = tuple((situation.names[a], situation.names[b], coins.show(n)) for a, b, n in transfers)
    tables += (
        [Table(f"{situation.what.capitalize()} to hand over", ("From", "To", "Amount"), rows)] if rows else []
    )
    under_way = cost - best.cost
    rows = tuple(
        (percent(o.readiness.chance), coins.show(o.cost + under_way), "this plan" if o is best else "")
        for o in tradeoffs
    )
    tables += [Table("Cost against certainty", ("Ready", "Mean cost", ""), rows)] if rows[1:] else []
    facts = [Figure("Ready", percent(chance)), Figure("Mean cost", coins.show(cost))]
    facts += [Figure("Work in all", f"{show(hours)} h")] if (hours := sum(n.mean_hours for n in each)) else []
    notes = [*situation.how_read, *replaced, _weakest(situation, best, each), *_caveats(situation, best)]
    return OutfitPlan(
        card=Card(
            "The party's plan", lead, tuple(facts), tables=tuple(tables), notes=tuple(filter(None, notes))
        ),
        p_ready=chance,
        mean_cost=cost,
        optimal=best.is_optimal,
        lines=[line for _, line in lines],
        reaches=reaches,
        bound=None if best.bound is None else min(best.bound, best.cost) + under_way,
        buy_all=buy_all,
        more_days=short.days,
        more_coin=short.coin,
        without=without,
        tradeoffs=[Tradeoff(p_ready=o.readiness.chance, mean_cost=o.cost + under_way) for o in tradeoffs],
        token=hashlib.sha256(repr(command.steps).encode()).hexdigest()[:16],
        command=command,
        unpaid=coins.show(lack) if (lack := purchases(problem, best.plan) - problem.coin) > 1e-9 else "",
    )


def _replaced(situation: Situation) -> list[str]:
    """That starting the plan would put another wish list in the kept one's place, if it would."""
    kept = [line.want for line in situation.kept.lines] if situation.kept and not situation.kept.gone else []
    wanted = [line.want for line in situation.lines]
    if dropped := list(dict.fromkeys(want.name for want in kept if want not in wanted)):
        return [f"It replaces the kept wish list, which then no longer tracks {some(dropped)}."]
    return []


def _doings(lines: list[tuple[Want, PlanLine]]) -> list[str]:
    by_who: dict[str, list[str]] = {}
    for _, line in (pair for pair in lines if pair[1].how != "have"):
        by_who.setdefault(f"{line.who} makes" if line.who else "the party buys", []).append(line.name)
    return [
        f"{who} {listed(names) if len(names) < 4 else counted(len(names), 'thing')}"
        for who, names in by_who.items()
    ]


def _caveats(situation: Situation, best: Outcome) -> list[str]:
    notes = [] if situation.sells else ["Nothing is sold here, so everything must be made."]
    notes += (
        ["The downtime ends before the deadline, so only its hours count."] if situation.is_cut_short else []
    )
    if best.bound and not best.is_optimal:
        notes.append(f"No plan can be more than {percent(1 - best.bound / best.cost)} cheaper.")
    return notes


def wish_status(situation: Situation) -> WishStatus:
    found = readiness(situation.problem(), ())
    lines = [
        n for place, n in enumerate(_lines(situation, Outcome((), 0, found))) if place not in situation.open
    ]
    return WishStatus(
        due_day=situation.due,
        p_ready=0 if situation.open else found.chance,
        have=sum(line.how == "have" for line in lines),
        wanted=len(situation.lines),
        missing=[want.name for want in situation.wants],
        lines=lines,
    )
