"""The party's plan, as a report."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from math import ceil

from pydantic import Field, InstanceOf

from craftwright.app.outfit import gap
from craftwright.app.outfit.lines import PlanLine, WishStatus, whole_percent
from craftwright.app.outfit.situation import Maker, Situation
from craftwright.app.outfit.steps import start_command
from craftwright.app.outfit.tradeoffs import tradeoffs
from craftwright.campaign.commands.outfit import StartPlan
from craftwright.campaign.records import COIN, Want
from craftwright.core.card import Card, Figure, Table
from craftwright.core.errors import Illegal, listed
from craftwright.core.model import Document, Model, Report
from craftwright.core.numbers import counted, percent, show
from craftwright.engine.findings import some
from craftwright.planner.problem import Plan, Tick, purchases
from craftwright.planner.readiness import Readiness, readiness
from craftwright.planner.search import Outcome, Search


class Tradeoff(Model):
    """One of the plans on offer. Ask again with its number as `pick` to see it in full, or to start it."""

    pick: int
    is_shown: bool
    p_ready: float
    p_in_time: float
    p_money: float | None
    mean_cost: float


class OutfitPlan(Report):
    """The party's plan. No plan that has the chance asked for can cost less than `bound`.

    `p_ready` is `p_in_time`, the chance of the work being done in time and as wanted, times `p_money`,
    the chance that the money then lasts. That is None for a plan that is never in time.

    Where it falls short, any one of `more_days`, `more_coin` and leaving out `without` would do. `token`
    tells this plan from any other, so that the one that was seen is the one that is started.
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

    for place, items in situation.held.items():
        holders = listed(dict.fromkeys(situation.names.get(item.owner, "someone") for item, _ in items))
        fill(place, terms=f"on order for {holders}" if place in situation.on_order else f"held by {holders}")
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
                situation.date(n.finish_day) if n.finish_day else "?",
                f"{show(n.mean_hours)} h",
                coins.show(n.mean_cost),
                n.terms,
            )
            for want, n in own
        )
        if rows:
            title = f"{maker.name}{', on commission' if maker.fees else ''}: {show(maker.hours)} h to work, "
            title += f"{whole_percent(outcome.readiness.in_time.get(number, 1))} to be in time"
            tables.append(Table(title, ("Makes", "By about", "Mean time", "Cost", "How"), rows))
    rows = tuple((named(*pair), coins.show(pair[1].mean_cost)) for pair in lines if pair[1].how == "buy")
    held = tuple((named(*pair), pair[1].terms) for pair in lines if pair[1].how == "have")
    others = Table("To buy", ("What", "Cost"), rows), Table("The party already has", ("What", "Where"), held)
    return tables + [table for table in others if table.rows]


def _weakest(situation: Situation, outcome: Outcome, lines: list[PlanLine]) -> str:
    found = outcome.readiness
    links = [(1.0, "")]
    for number, chance in found.in_time.items():
        name, fills = situation.makers[number].name, 1.0
        for line in (line for line in lines if line.who == name):
            fills *= line.fills
            links.append((line.fills, f"{name}'s {line.name}, which comes out as wanted"))
        links.append((chance / fills if fills else 1, f"{name}, who is done in time"))
    chance, link = min(links)
    return f"The weakest link is {link} {whole_percent(chance)} of the time." if chance < 0.99 else ""


class _Searched:
    """The search of one situation, with the best plan that it found."""

    def __init__(self, situation: Situation, tick: Tick) -> None:
        self.situation, self.problem, self._tick = situation, situation.problem(tick), tick
        self.search = Search(self.problem, tick)
        best = self.search.best(situation.confidence)
        if best is None:  # No plan has a real chance, so show the one that more time would bring.
            best = self.search.tried(self._longer[1] if self._longer else self.search.anyhow())
        self.best = best
        self.cost_under_way = sum(line.mean_cost for line in _lines(situation, best)) - best.cost

    @property
    def merit(self) -> tuple[float, float]:
        chance = 1 if self.best.reaches(self.situation.confidence) else round(self.best.readiness.chance, 9)
        return chance, -round(self.best.cost + self.cost_under_way, 6)

    @cached_property
    def _longer(self) -> tuple[int, Plan] | None:
        situation, day = self.situation, self.situation.rules.calendar.day_hours
        day_hours = {number: float(maker.pace * day) for number, maker in enumerate(situation.makers)}
        return gap.more_days(self.problem, day_hours, situation.confidence, self._tick)

    def gap(self) -> gap.Gap:
        situation, confidence = self.situation, self.situation.confidence
        sizes = [float(situation.list_prices[n] or 0) for n in situation.open]
        return gap.Gap(
            self._longer and self._longer[0],
            gap.more_coin(self.problem, confidence, self._tick),
            gap.one_fewer(self.problem, sizes, confidence, self._tick),
        )


def _picked(rows: list[Outcome], pick: int) -> Outcome:
    if not 1 <= pick <= len(rows):
        remedy = f"Pick one from 1 to {len(rows)}." if rows[1:] else "There is only plan 1."
        raise Illegal(f"There is no plan {pick}.", remedy, "pick")
    return rows[pick - 1]


def _money_text(searched: _Searched, outcome: Outcome) -> str:
    """Return a sentence on whether the money lasts, or "" if there is no real doubt."""
    problem, coins = searched.problem, searched.situation.rules.coins
    bought, chance = purchases(problem, outcome.plan), outcome.readiness.money_chance
    if bought - problem.coin > 1e-9:
        return f"The party is {coins.show(bought - problem.coin)} short of what it has to buy."
    over = 0 if problem.budget is None else outcome.cost + searched.cost_under_way - problem.budget
    if over > 1e-9 and (chance or 0) < 0.01:
        return f"That is {coins.show(over)} over the budget."
    if chance is None or chance >= 0.99:
        return ""
    return f"The chance that the money lasts is {whole_percent(chance)}."


def _lead(searched: _Searched, outcome: Outcome, buy_all: float | None) -> str:
    """Return the answer in words: first the time, and then the money."""
    situation, chance = searched.situation, outcome.readiness.in_time_chance
    if len(situation.held) == len(situation.lines):
        return f"The party has everything on the list{', or has it on order' if situation.on_order else ''}."
    due, coins = situation.due_text, situation.rules.coins
    if chance >= 1 - 1e-9:
        time = f"This plan is done by {due}."
    elif chance < 0.01:
        time = f"This will not be done by {due}."
    else:
        time = f"The chance of being done by {due} is {whole_percent(chance)}."
    cost = outcome.cost + searched.cost_under_way
    is_bought = not outcome.plan and not searched.cost_under_way
    sentences = [time, f"It {'costs' if is_bought else 'should cost about'} {coins.show(cost)}."]
    sentences.append(_money_text(searched, outcome))
    if buy_all and not is_bought:
        sentences.append(f"Buying everything would cost {coins.show(buy_all)}.")
    return " ".join(filter(None, sentences))


def _shortfall(situation: Situation, best: Outcome, short: gap.Gap, without: str | None) -> str:
    verb = "has" if best.is_optimal else "was found that has"
    text = f"No plan {verb} the {percent(situation.confidence)} chance that you asked for."
    ways = [counted(short.days, "more day")] if short.days else []
    noun = "" if situation.what == COIN else " in materials"
    ways += [f"{situation.rules.coins.show(short.coin)} more{noun}"] if short.coin else []
    ways += [f"leaving out {without}"] if without else []
    return f"{text} It would take {listed(ways, 'or') if ways else 'more than one change'}."


def _tradeoff_table(situation: Situation, offers: list[Tradeoff]) -> Table:
    rows = tuple(
        (
            f"{each.pick} (shown)" if each.is_shown else str(each.pick),
            percent(each.p_in_time),
            "" if each.p_money is None else percent(each.p_money),
            situation.rules.coins.show(each.mean_cost),
        )
        for each in offers
    )
    head = "Plan", "In time", "Money lasts", "Cost"
    return Table("Cost against certainty: pick any plan", head, rows if rows[1:] else ())


def _bargain(situation: Situation, offers: list[Tradeoff]) -> str:
    """Point out a plan that is much cheaper than the one shown, and very nearly as likely."""
    shown = next(each for each in offers if each.is_shown)
    for each in offers:
        if each.p_ready >= max(shown.p_ready - 0.02, 0.01) and each.mean_cost < 0.9 * shown.mean_cost:
            saving = situation.rules.coins.show(shown.mean_cost - each.mean_cost)
            return f"Plan {each.pick} is nearly as likely, and costs about {saving} less."
    return ""


def plan_report(situations: Sequence[Situation], tick: Tick) -> OutfitPlan:
    """Return the best plan for any of these situations, or the one that was picked instead of it."""
    searched = max((_Searched(each, tick) for each in situations), key=lambda each: each.merit)
    situation, problem, under_way = searched.situation, searched.problem, searched.cost_under_way
    coins, rows = situation.rules.coins, tradeoffs(searched.search, searched.best, situation.confidence)
    shown = searched.best if situation.pick is None else _picked(rows, situation.pick)
    offers = [
        Tradeoff(pick=n, is_shown=row is shown, mean_cost=row.cost + under_way, **_chances(row.readiness))
        for n, row in enumerate(rows, 1)
    ]
    each, reaches = _lines(situation, shown), shown.reaches(situation.confidence)
    lines, cost = _merged(situation, each), sum(line.mean_cost for line in each)
    prices = [price for price, line in zip(situation.list_prices, each, strict=True) if line.how != "have"]
    buy_all = None if None in prices else float(sum(coins.payable(price) for price in prices))
    lead, doings, changes = _lead(searched, shown, buy_all), _doings(lines), _changes(situation)
    told = [f"The party's plan: {listed(doings)}."] if doings else []
    command, transfers = start_command(situation, problem, shown, " ".join([*told, lead, *changes]))
    short, without = gap.Gap(), None
    if not reaches and situation.pick is None:
        short = searched.gap()
        without = (
            None if short.without is None else want_text(situation.wants[short.without], situation.names)
        )
        lead += f" {_shortfall(situation, shown, short, without)}"
    gifts = tuple((situation.names[a], situation.names[b], coins.show(n)) for a, b, n in transfers)
    tables = [
        *_tables(situation, shown, lines),
        Table(f"{situation.what.capitalize()} to hand over", ("From", "To", "Amount"), gifts),
        _tradeoff_table(situation, offers),
    ]
    notes = [*situation.how_read, *changes, _bargain(situation, offers), _weakest(situation, shown, each)]
    return OutfitPlan(
        card=Card(
            "The party's plan",
            lead,
            _facts(situation, shown.readiness, each) if doings else (),
            tables=tuple(table for table in tables if table.rows),
            notes=tuple(filter(None, [*notes, *_caveats(situation, shown)])),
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
        unpaid=coins.show(lack) if (lack := purchases(problem, shown.plan) - problem.coin) > 1e-9 else "",
    )


def _chances(found: Readiness) -> Document:
    return {"p_ready": found.chance, "p_in_time": found.in_time_chance, "p_money": found.money_chance}


def _facts(situation: Situation, found: Readiness, lines: list[PlanLine]) -> tuple[Figure, ...]:
    facts = [Figure("In time", whole_percent(found.in_time_chance))]
    if found.money_chance is not None and found.money_chance < 0.99:
        facts.append(Figure("Money lasts", whole_percent(found.money_chance)))
    facts.append(Figure("Mean cost", situation.rules.coins.show(sum(line.mean_cost for line in lines))))
    if hours := sum(line.mean_hours for line in lines):
        facts.append(Figure("Work in all", f"{show(hours)} h"))
    return tuple(facts)


def _changes(situation: Situation) -> list[str]:
    """Return a sentence for each way in which starting the plan would change the kept list or its jobs."""
    kept = [line.want for line in situation.kept.lines] if situation.kept else []
    wanted, notes = [line.want for line in situation.lines], []
    if dropped := list(dict.fromkeys(want.name for want in kept if want not in wanted)):
        notes.append(f"It replaces the kept wish list, which then no longer tracks {some(dropped)}.")
    if situation.moved_from:
        notes.append(f"It moves the deadline from {situation.moved_from} to {situation.due_text}.")
    for job in situation.needless:
        fate = "It is taken off the queue." if job.queued else "The job goes on unless it is abandoned."
        notes.append(f"The list no longer needs {situation.names[job.owner]}'s {job.name}. {fate}")
    return notes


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
    got = {line.item for line in situation.kept.lines} if situation.kept else set()
    if owned := [n.want.name for n in situation.lines if n.item and n.item not in got]:
        names = some(list(dict.fromkeys(owned)))
        notes.append(f"What the party already has counts towards {names}. To get more, ask for more.")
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
        deadline=situation.due_text,
        is_due=situation.is_past_due,
        p_ready=0 if situation.open else found.chance,
        p_in_time=0 if situation.open else found.in_time_chance,
        p_money=None if situation.open else found.money_chance,
        have=sum(line.how == "have" for line in lines),
        wanted=len(situation.lines),
        missing=[want.name for want in situation.wants],
        lines=lines,
    )
